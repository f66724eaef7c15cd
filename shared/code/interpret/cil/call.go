package cil

import (
	"slices"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret/pure"
	"tribunal/shared/code/managed"
	"tribunal/shared/formats/dotnet"
)

const (
	// noPlace is a place that no code reaches, and nowhere that of an offset at which no instruction starts.
	noPlace = -2
	nowhere = -1
	// maxRecursion is how often a method that has met the unknown may be on the stack.
	maxRecursion = 3
)

// routine is a method's decoded body.
type routine struct {
	*dotnet.Body
	method *dotnet.Member
	// targets has the place that each branch goes to.
	targets []int
	// depth counts its frames. doubtful and blind count its calls that met the unknown and found nothing, with data and without.
	depth, doubtful, blind int
	// doubtedBefore is the machine's count of doubts when its outermost frame began.
	doubtedBefore int
}

func (r *routine) place(offset uint32) int {
	if at, exists := r.Index(offset); exists {
		return at
	}
	return nowhere
}

func (m *machine) routineOf(method *dotnet.Member) *routine {
	if r := m.routines[method]; r != nil {
		return r
	}
	const bytesPerByte = 24
	m.AllocEach(int(min(m.index.Of(method).Size, dotnet.MaxBodySize)), bytesPerByte)
	m.routines[method] = m.decode(method)
	return m.routines[method]
}

func (m *machine) decode(method *dotnet.Member) *routine {
	body, _ := m.index.Body(method) // the index has the fault, and a path that reaches it ends
	r := &routine{Body: body, method: method, targets: make([]int, len(body.Code))}
	for i := range body.Code {
		if in := &body.Code[i]; in.Branches() {
			r.targets[i] = r.place(uint32(in.Value))
		}
	}
	return r
}

// callee is a method with its generic arguments.
type callee struct {
	*dotnet.Member
	generics
}

func (m *machine) callee(in *dotnet.Instruction, g generics) callee {
	if in.Member == nil || in.Member.IsField {
		panic(deadEnd{})
	}
	return callee{in.Member, generics{m.bindAll(in.Member.Owner.Args, g), m.bindAll(in.Member.Args, g)}}
}

func (m *machine) callFrom(f *frame, in *dotnet.Instruction) {
	if in.Op == dotnet.Calli {
		m.callIndirectly(f, in)
		return
	}
	target := m.callee(in, f.generics)
	pops, pushes := in.Stack()
	args := f.popAll(pops)
	var result value
	switch {
	case in.Op == dotnet.Newobj:
		result = m.construct(target, m.bind(target.Owner, f.generics), args)
	case in.Op == dotnet.Callvirt && target.HasThis:
		if before := &f.Code[max(f.at-1, 0)]; before.Op == dotnet.Constrained {
			args[0] = box(m.pointee(args[0]), m.bind(before.Type, f.generics))
		}
		if args[0].isNull() {
			m.raise(nullReference)
		}
		result = m.call(m.dispatch(target, args[0]), args)
	default:
		result = m.call(target, args)
	}
	if pushes > 0 {
		f.push(result)
	}
}

func (m *machine) callIndirectly(f *frame, in *dotnet.Instruction) {
	signature := m.index.Signature(dotnet.Token(in.Value))
	if signature == nil {
		panic(deadEnd{})
	}
	pointer, count := f.pop(), len(signature.Params)
	if signature.HasThis {
		count++
	}
	args := f.popAll(count)
	var result value
	if d, is := pointer.ref.(*delegate); is {
		result = m.call(callee{d.method, d.generics}, args)
	} else {
		result = m.opaque("an unknown function", args)
	}
	if signature.Returns.Kind != dotnet.Void {
		f.push(result)
	}
}

// dispatch returns the method that a virtual call reaches.
func (m *machine) dispatch(target callee, receiver value) callee {
	o, isObject := receiver.ref.(*object)
	if !isObject || target.Def != nil && !target.Def.IsVirtual {
		return target
	}
	if method, owner := m.override(o.of, target.Member); method != nil {
		return callee{method, generics{owner.Args, target.ofMethod}}
	}
	return target
}

func isDelegate(constructor *dotnet.Member) bool {
	return len(constructor.Params) == 2 && constructor.Params[0].Kind == dotnet.Object && constructor.Params[1].Kind == dotnet.NativeInt
}

func (m *machine) construct(constructor callee, of *dotnet.Type, args []value) value {
	if isDelegate(constructor.Member) && len(args) == 2 {
		if pointer, is := args[1].ref.(*delegate); is {
			return refer(&delegate{method: pointer.method, generics: pointer.generics, target: args[0]})
		}
	}
	if constructor.Def == nil {
		return m.library(constructor, args, true)
	}
	made := refer(m.newObject(of))
	this := made
	if of.Kind == dotnet.ValueType {
		this = addressOf(&made)
	}
	m.call(constructor, slices.Insert(args, 0, this))
	return made
}

// call calls a method of any kind. An instance's first argument is the instance.
func (m *machine) call(target callee, args []value) value {
	if target.HasThis && len(args) > 0 && (target.Name == "Invoke" || target.Name == "BeginInvoke") {
		if _, is := args[0].ref.(*delegate); is {
			return m.apply(args[0], args[1:]...)
		}
	}
	switch method := target.Def; {
	case method == nil:
		return m.library(target, args, false)
	case method.Import != nil:
		return m.native(target.Member, args)
	case !method.HasIL || m.index.Of(method) == nil:
		return m.opaque(method.FullName(), args)
	}
	return m.invoke(target, args)
}

// apply calls a delegate.
func (m *machine) apply(function value, args ...value) value {
	d, is := function.ref.(*delegate)
	if !is {
		return m.opaque("an unknown function", args)
	}
	m.Enter()
	defer m.Leave()
	if d.before != nil {
		m.apply(refer(d.before), args...)
	}
	if !d.target.isNull() {
		args = append([]value{d.target}, args...)
	}
	return m.call(callee{d.method, d.generics}, slices.Clone(args))
}

func (m *machine) newFrame(r *routine, g generics, args []value) *frame {
	m.Step(2 + len(r.Locals)/2)
	f := &frame{routine: r, generics: g, args: args, locals: make([]value, len(r.Locals))}
	for i, t := range r.Locals {
		f.locals[i] = m.zero(m.bind(t, g))
	}
	return f
}

// invoke interprets one of the assembly's own methods.
func (m *machine) invoke(target callee, args []value) value {
	r := m.routineOf(target.Def)
	m.initialise(target.Def.Owner.Def)
	if m.isFruitless(r, args) {
		return m.skip(args)
	}
	for _, arg := range args {
		if _, isText := arg.ref.(*str); isText && r.method.Returns.Kind == dotnet.Void {
			m.report(arg)
		}
	}
	caller, doubted, found := m.frame, m.doubted, len(m.decoded)
	m.Enter()
	m.frame = m.newFrame(r, target.generics, slices.Clone(args))
	if r.depth == 0 {
		r.doubtedBefore = doubted
	}
	r.depth++
	defer func() {
		r.depth--
		m.frame = caller
		m.Leave()
	}()
	end := m.followAll(m.frame)
	m.frame = caller
	m.followed[r.method] = true
	result := m.returned(end.result, args)
	if m.doubted > doubted && len(m.decoded) == found {
		if hasData(args) {
			r.doubtful++
		} else {
			r.blind++
		}
	}
	if end.thrown != nil {
		panic(*end.thrown)
	}
	if end.isDead {
		return m.skip(args)
	}
	return result
}

// isFruitless tells a call that would only meet the unknown again.
func (m *machine) isFruitless(r *routine, args []value) bool {
	const withNothingNew, withAnything = 2, 24
	isVague := slices.ContainsFunc(args, value.isUnknown) || m.doubted-r.doubtedBefore >= r.depth
	return r.doubtful >= withAnything || r.blind >= withNothingNew && !hasData(args) || r.depth >= maxRecursion && isVague
}

func hasData(args []value) bool {
	return slices.ContainsFunc(args, func(v value) bool {
		o, isObject := v.ref.(*object)
		return !v.isUnknown() && !v.isNull() && (!isObject || !o.isOpen)
	})
}

// skip stands for a call that is not followed to its end.
func (m *machine) skip(args []value) value {
	for _, arg := range args {
		m.report(arg)
		m.spoil(arg, args...)
	}
	m.idle()
	return derived(args...)
}

// idle notes a call of the unknown, so that a loop of nothing else is left.
func (m *machine) idle() {
	if m.frame != nil {
		m.doubt(m.frame)
	}
}

// native records a call of a native function, which is never made.
func (m *machine) native(method *dotnet.Member, args []value) value {
	c := &libraryCall{machine: m, callee: callee{Member: method}, args: args}
	given := c.coreArguments()
	if len(given) > 0 && !slices.ContainsFunc(given, isText) {
		return m.opaque(managed.Outside(method), args)
	}
	m.Do(effect.Calls, managed.Outside(method), given.At(0), given[min(1, len(given)):]...)
	return m.skip(args)
}

func (m *machine) literal(token dotnet.Token) value {
	s := m.literals[token]
	if s == nil {
		data := m.index.Literal(token)
		m.Alloc(2 * len(data))
		s = &str{units: make([]uint16, len(data)/2)}
		for i := range s.units {
			s.units[i] = uint16(data[2*i]) | uint16(data[2*i+1])<<8
		}
		s.text = pure.FromUnits(s.units)
		m.literals[token] = s
	}
	return refer(s)
}
