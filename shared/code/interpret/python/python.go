// Package python interprets Python 3, as source or as marshalled bytecode, on the shared core.
//
// What has no model gives an unknown value, and both ways are taken at a choice that depends on one. After the module has run,
// the functions that nothing called are called with unknown arguments.
package python

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pattern"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/marshal"
	"tribunal/shared/text/keyword"
)

// Value is one of the core's values, a *big.Int, or one of this package's types.
type Value = interpret.Value

const (
	// smallSource is the size up to which every function is tried.
	smallSource = 4 << 10
	// maxTokens keeps the syntax tree within memory. It counts marks, since one long string costs little.
	maxTokens = 2 << 20
	// maxDepth counts nested expressions and calls.
	maxDepth               = 20_000
	minKept                = 8
	manyDoubts, maxChoices = 200, 10_000
)

type interpreter struct {
	*interpret.Machine
	scope *scope
	line  int
	// allowance is the steps that are left for the statement or the trial at hand.
	allowance, depth int
	// doubts counts choices by something unknown, and unsure how many of them are still open.
	doubts, unsure int
	// loopsLeft counts the loops that were given up because they wait or doubt.
	loopsLeft int
	// isUnwinding is set while a limit ends the statement at hand.
	isUnwinding bool
	// choices counts the statements of which both ways were taken, and unsureSteps what each function spent in calls that had one.
	choices     int
	unsureSteps map[any]int
	// isTrial is set while a function runs that the script itself did not call. Its failures are no gaps.
	isTrial   bool
	functions []*function
	calls     map[any]int
	wildcards []string
	stops     []func()
	runeCache [4]runeText
	oldest    int
	// grown is the last bytes that were made by adding, to which more can be added in place.
	grown   []byte
	printed strings.Builder
	// connection is the last that a socket made.
	connection interpret.Unknown
	codes      map[*marshal.Code]*bytecode
	random     *twister
	patterns   map[string]*pattern.Pattern
}

// stopped unwinds the code at one of this interpreter's own limits, which it names.
type stopped string

// promising holds words that code needs to reach its host, to evaluate text or to make letters.
var promising = sync.OnceValue(func() *keyword.Set {
	return keyword.New(strings.Fields("exec( eval( exec_ __import__ builtins marshal subprocess system( popen spawn startfile os.exec urlopen urlretrieve requests. " +
		"httpx. connect( connection( ctypes winreg open( rmtree unlink remove( read_text read_bytes write_text write_bytes " +
		"chr( ord( bytes( bytearray decode( decodebytes decompress decrypt fromhex unhexlify to_bytes translate( [::- reversed( pack( \\x %c :c} getattr("))
})

// Interpret follows a module.
func Interpret(source string) *interpret.Record {
	marks := strings.Count(source, ",") + strings.Count(source, "(") + strings.Count(source, "\n")
	if len(source) > smallSource && !promising().In(source) {
		return &interpret.Record{}
	}
	p := &interpreter{
		Machine: interpret.NewWithin(source, limitsFor(len(source))), scope: newModule(), calls: map[any]int{}, unsureSteps: map[any]int{},
		codes: map[*marshal.Code]*bytecode{}, patterns: map[string]*pattern.Pattern{},
	}
	if marks > maxTokens {
		p.NotEvaluated("code that is too long for the interpreter")
		return p.Finish()
	}
	p.Where = func() string { return fmt.Sprintf("line %d", p.line) }
	steps, trials := min(8_000_000+300*len(source), 200_000_000), min(200_000+20*len(source), 50_000_000)
	var module *node
	p.attempt(steps, func() { module = p.parse(strings.TrimPrefix(source, "\ufeff")) })
	if module != nil {
		for _, statement := range module.kids {
			steps -= p.attempt(steps-steps/4, func() { p.execute(statement) })
		}
	}
	p.isTrial = true
	for i := 0; i < len(p.functions) && trials > 0; i++ {
		f := p.functions[i]
		if p.calls[f.key()] == 0 && (len(source) <= smallSource || f.code != nil || promising().In(f.node.source)) {
			trials -= p.attempt(trials/2+1, func() { p.try(f) })
		}
	}
	p.attempt(1000, func() {
		p.print("\n")
		p.leave(p.scope)
	})
	for _, stop := range p.stops {
		p.attempt(1000, stop)
	}
	return p.Finish()
}

func limitsFor(size int) interpret.Limits {
	limits := interpret.LimitsFor(size)
	limits.Steps *= 2
	return limits
}

func (p *interpreter) parse(source string) *node {
	module, skipped := parse(source)
	if skipped > 0 {
		p.NotEvaluated("statements that could not be parsed")
	}
	return module
}

// attempt runs some code within an allowance, and returns the steps that it took.
func (p *interpreter) attempt(allowance int, work func()) int {
	p.allowance, p.depth, p.unsure = allowance, 0, 0
	gaps, scope, doubts := p.Unread, p.scope, p.doubts
	p.choices, p.isUnwinding = 0, false
	p.Run(func() {
		defer func() {
			switch cause := recover().(type) {
			case nil, *raised:
			case stopped:
				// Recursion over what is not known has no end here, and would have one on a machine.
				if cause == "choices" || (cause == "depth" || p.unsure > 0) && p.doubts-doubts > manyDoubts {
					p.NotEvaluated("the rest of a statement that depends on the machine at every turn")
					return
				}
				p.Unread.Add(coverage.Limit, "the code was followed only up to the interpreter's limit of %s", string(cause))
			case string: // as the standard library refuses a size
				p.Unread.Add(coverage.Unsupported, "the interpreter could not follow a part of the code")
			default:
				panic(cause)
			}
		}()
		work()
	})
	if p.isTrial && len(p.Unread) > len(gaps) {
		p.NotEvaluated("a function that the code itself did not call")
		p.Unread = gaps
	}
	p.scope = scope
	return allowance - max(p.allowance, 0)
}

func (p *interpreter) pay(steps int) {
	p.allowance -= steps
	if p.allowance < 0 {
		panic(stopped("steps"))
	}
}

// enter goes one level deeper. The caller takes one from the depth when it is done.
func (p *interpreter) enter() {
	p.pay(1)
	p.depth++
	if p.depth > maxDepth {
		panic(stopped("depth"))
	}
}

// try calls a function with unknown values for what it needs.
func (p *interpreter) try(f *function) {
	var c call
	if f.owner != nil && !f.isStatic {
		c.Args = interpret.Args{&instance{class: f.owner, members: map[string]Value{}}}
	}
	p.saw(p.invoke(f, c))
}

// saw keeps what the code worked out.
func (p *interpreter) saw(v Value) Value {
	switch v := v.(type) {
	case string, *interpret.Bytes, interpret.Unknown:
		p.keep(v)
	case *iterator:
		if p.isTrial {
			p.items(v)
		}
	}
	return v
}

// keep leaves room in the record for what reaches the host, and for what the variables hold in the end.
func (p *interpreter) keep(v Value) {
	const mostTexts = 5000
	if len(p.Texts) < mostTexts {
		p.Saw(v)
	}
}

// leave keeps the texts that a scope's variables hold.
func (p *interpreter) leave(s *scope) {
	var names []string
	for name, cell := range s.cells {
		switch v := cell.Value.(type) {
		case string:
			if len(v) >= minKept && name != "__name__" {
				names = append(names, name)
			}
		case *interpret.Bytes:
			if len(v.Data) >= minKept && (len(v.Data) < 4096 || s == s.module) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	for _, name := range names {
		p.keep(s.cells[name].Value)
	}
}

// scope holds the variables of a module, a class's body or a call.
type scope struct {
	cells           map[string]*interpret.Cell
	outer, module   *scope
	isComprehension bool
	// function is the one that runs here, and yield hands a generator's value on.
	function  *function
	yield     func(Value) bool
	self      Value
	annotated []string
	// caller is the scope of the call, and unsure the number of choices that were open then.
	caller *scope
	unsure int
	// maybeReturned holds what the function returned in branches that may not have been taken.
	maybeReturned []Value
}

func newModule() *scope {
	s := &scope{cells: map[string]*interpret.Cell{"__name__": {Value: "__main__"}}}
	s.module = s
	return s
}

func (s *scope) inner() *scope {
	return &scope{cells: map[string]*interpret.Cell{}, outer: s, module: s.module}
}

func (s *scope) find(name string) *interpret.Cell {
	for ; s != nil; s = s.outer {
		if cell := s.cells[name]; cell != nil {
			return cell
		}
	}
	return nil
}

func (p *interpreter) load(name string) Value {
	if cell := p.scope.find(name); cell != nil {
		return cell.Value
	}
	for _, module := range p.wildcards {
		if path := module + "." + name; isModelled(path) {
			return p.named(path)
		}
	}
	return p.named(name)
}

func (p *interpreter) store(s *scope, name string, value Value) {
	if cell := s.cells[name]; cell != nil {
		p.Assign(cell, value)
		return
	}
	s.cells[name] = p.Local(value)
}

// within runs work in another scope. Whoever catches a panic restores the scope.
func (p *interpreter) within(s *scope, work func()) {
	outer := p.scope
	p.scope = s
	work()
	p.scope = outer
}
