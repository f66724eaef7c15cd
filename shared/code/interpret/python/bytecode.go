package python

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/formats/marshal"
)

// bytecode is a code object that is ready to run.
type bytecode struct {
	*marshal.Code
	steps       []marshal.Instruction
	constants   interpret.Args
	isGenerator bool
}

func (p *interpreter) decoded(code *marshal.Code) *bytecode {
	if p.codes[code] == nil {
		p.AllocEach(len(code.Bytecode), 16)
		constants, _ := p.fromMarshal(marshal.Tuple(code.Constants)).(tuple)
		b := &bytecode{Code: code, steps: slices.Collect(code.Instructions()), constants: interpret.Args(constants)}
		b.isGenerator = slices.ContainsFunc(b.steps, func(in marshal.Instruction) bool { return in.Name == "YIELD_VALUE" })
		p.codes[code] = b
	}
	return p.codes[code]
}

func (p *interpreter) compiledFunction(code *marshal.Code, outer *scope) *function {
	return p.register(&function{code: code, outer: outer, parameters: code.Locals[:min(max(code.Arguments, 0), len(code.Locals))]})
}

// absent fills the slot beside a callable that takes no receiver.
type absent struct{}

// course is a way through bytecode.
type course struct {
	place int
	stack []Value
}

// frame runs one code object. Variables are kept by their names, as for source. An exception ends the course at hand.
type frame struct {
	*interpreter
	*bytecode
	course
	// pending holds the other way of each choice that was not known, and forks how often each was met.
	pending  []course
	forks    map[int]int
	keywords tuple
	results  []Value
	waiting  patience
}

func (p *interpreter) runCode(code *marshal.Code) Value {
	f := &frame{interpreter: p, bytecode: p.decoded(code), pending: []course{{}}, forks: map[int]int{}}
	if code.Version < 306 || !code.Version.HasOpcodes() {
		return interpret.Unknown{}
	}
	for len(f.pending) > 0 {
		f.course, f.pending = f.pending[0], f.pending[1:]
		p.catch(func() {
			for f.place < len(f.steps) {
				p.pay(2)
				f.place++
				f.step(f.steps[f.place-1])
			}
		})
	}
	if len(f.results) == 1 {
		return f.results[0]
	}
	return p.oneOf(f.results)
}

func (f *frame) push(values ...Value) {
	const maxStack = 1 << 20
	if len(f.stack) > maxStack {
		panic(stopped("memory"))
	}
	f.stack = append(f.stack, values...)
}

// top returns the slot of a value, counted from one.
func (f *frame) top(depth int) *Value {
	if depth < 1 || depth > len(f.stack) {
		raise("SystemError")
	}
	return &f.stack[len(f.stack)-depth]
}

func (f *frame) pop() Value {
	value := *f.top(1)
	f.stack = f.stack[:len(f.stack)-1]
	return value
}

func (f *frame) popMany(count int) []Value {
	if count > 0 {
		f.top(count)
	}
	f.pay(count / 8)
	values := slices.Clone(f.stack[len(f.stack)-count:])
	f.stack = f.stack[:len(f.stack)-count]
	return values
}

func nameAt(names []string, at int) string {
	if at >= len(names) {
		raise("SystemError")
	}
	return names[at]
}

func (f *frame) end() { f.place = len(f.steps) }

func (f *frame) step(in marshal.Instruction) {
	if !f.access(in.Name, in.Argument) && !f.shuffle(in.Name, in.Argument) && !f.branch(in) && !f.compute(in.Name, in.Argument) &&
		!f.build(in.Name, in.Argument) && !f.invocation(in.Name, in.Argument) {
		f.NotEvaluated("the instruction " + in.Name)
		f.results = append(f.results, interpret.Unknown{})
		f.end()
	}
}

// target returns the place of the instruction that a jump leads to.
func (f *frame) target(in marshal.Instruction) int {
	distance, after := in.Argument, in.Offset+2
	if f.Version >= 310 {
		distance *= 2
	}
	for f.Version >= 311 && after < len(f.Bytecode) && f.Bytecode[after] == 0 {
		after += 2
	}
	offset := after + distance
	if strings.Contains(in.Name, "BACKWARD") {
		offset = after - distance
	} else if f.Version < 311 && in.Name != "JUMP_FORWARD" && in.Name != "FOR_ITER" {
		offset = distance
	}
	at, _ := slices.BinarySearchFunc(f.steps, offset, func(in marshal.Instruction, offset int) int { return in.Offset - offset })
	return at
}

func (f *frame) jumpTo(at int) {
	isLeft := at < f.place && f.steps[at].Name != "FOR_ITER" && f.waiting.isSpent(f.interpreter)
	f.place = at
	if isLeft {
		f.end()
	}
}

func (f *frame) branch(in marshal.Instruction) bool {
	switch name := in.Name; {
	case name == "RETURN_VALUE":
		f.results = append(f.results, f.saw(f.pop()))
		f.end()
	case name == "RETURN_CONST":
		f.results = append(f.results, f.constants.At(in.Argument))
		f.end()
	case name == "RAISE_VARARGS" || name == "RERAISE":
		f.end()
	case name == "FOR_ITER":
		if item, ok := f.iterate(*f.top(1))(); ok {
			f.push(item)
			break
		}
		if f.Version >= 312 {
			f.push(nil)
		} else {
			f.pop()
		}
		f.place = f.target(in)
	case strings.Contains(name, "JUMP") && strings.Contains(name, "_IF_"):
		f.choose(in)
	case strings.HasPrefix(name, "JUMP"):
		f.jumpTo(f.target(in))
	default:
		return false
	}
	return true
}

func (f *frame) choose(in marshal.Instruction) {
	value := f.pop()
	isTrue, isKnown := f.truth(value)
	if strings.HasSuffix(in.Name, "NONE") {
		isTrue = value == nil
	}
	taken := course{f.target(in), f.stack}
	if strings.HasSuffix(in.Name, "OR_POP") {
		taken.stack = append(slices.Clip(f.stack), value)
	}
	if isKnown {
		if isTrue != (strings.Contains(in.Name, "FALSE") || strings.Contains(in.Name, "NOT")) {
			f.stack = taken.stack
			f.jumpTo(taken.place)
		}
		return
	}
	f.doubts++
	f.forks[f.place]++
	if f.forks[f.place] > 1 {
		f.end()
		return
	}
	f.AllocEach(len(taken.stack), interpret.ItemSize)
	f.pending = append(f.pending, course{taken.place, slices.Clone(taken.stack)})
}
