package python

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/formats/marshal"
)

// function is one of the script's own, from source or from bytecode.
type function struct {
	node *node
	code *marshal.Code
	// parameters have their stars, and defaults holds a value for those that have one.
	parameters []string
	defaults   map[string]Value
	outer      *scope
	owner      *class

	isStatic, isOfClass, isProperty bool
}

func (f *function) key() any {
	if f.code != nil {
		return f.code
	}
	return f.node
}

type class struct {
	name  string
	bases []Value
	// fields are the annotated names, which a data class takes as its arguments.
	fields  []string
	members map[string]Value
}

type instance struct {
	class   *class
	members map[string]Value
}

// method is a callable with its first argument.
type method struct{ self, callee Value }

// inherited is what super() gives.
type inherited struct {
	self  Value
	class *class
}

// native is a function of the interpreter's.
type native func(call) Value

// object is a thing of the library, by its members.
type object map[string]Value

type keywordArgument struct {
	name  string
	value Value
}

type call struct {
	interpret.Args
	keywords []keywordArgument
}

func given(args ...Value) call { return call{Args: args} }

// get returns an argument by its name, or else by its place.
func (c call) get(place int, name string) Value {
	for _, k := range c.keywords {
		if k.name == name {
			return k.value
		}
	}
	return c.At(place)
}

// text returns an argument as text, or a fallback if it is missing.
func (c call) text(place int, name, fallback string) string {
	if value := c.get(place, name); value != nil {
		return raw(value)
	}
	return fallback
}

func (c call) number(place int, name string, fallback int) int {
	return interpret.Args{c.get(place, name)}.Int(0, fallback)
}

func (c call) all() interpret.Args {
	all := slices.Clip(c.Args)
	for _, k := range c.keywords {
		all = append(all, k.value)
	}
	return all
}

func (c call) after(first Value) call {
	return call{append(interpret.Args{first}, c.Args...), c.keywords}
}

func (p *interpreter) keywordsOf(v Value) (keywords []keywordArgument) {
	if table, ok := v.(*dict); ok {
		p.pay(len(table.keys))
		for i, key := range table.keys {
			keywords = append(keywords, keywordArgument{raw(key), table.values[i]})
		}
	}
	return keywords
}

func (p *interpreter) define(n *node) Value {
	var made Value
	if n.kind == classDefining {
		made = p.newClass(n.text, p.arguments(n.kids[0].kids).Args, p.scope, func() { p.execute(n.kids[1]) })
	} else {
		f := &function{node: n, outer: p.scope}
		for _, parameter := range n.kids[0].kids {
			f.parameters = append(f.parameters, parameter.text)
			if parameter.kids[0] != nil {
				f.setDefault(parameter.text, p.evaluate(parameter.kids[0]))
			}
		}
		made = p.register(f)
	}
	for _, decorator := range slices.Backward(n.kids[2:]) {
		// A decorator that has no model most often keeps what the function does.
		if decorated := p.call(p.evaluate(decorator), given(made)); !interpret.IsUnknown(decorated) {
			made = decorated
		}
	}
	if n.text != "" {
		p.store(p.scope, n.text, made)
	}
	return made
}

func (f *function) setDefault(name string, value Value) {
	if f.defaults == nil {
		f.defaults = map[string]Value{}
	}
	f.defaults[name] = value
}

func (p *interpreter) register(f *function) *function {
	p.Alloc(128 + 16*len(f.parameters))
	if _, known := p.calls[f.key()]; !known {
		p.calls[f.key()] = 0
		p.functions = append(p.functions, f)
	}
	return f
}

func (p *interpreter) newClass(name string, bases []Value, outer *scope, run func()) *class {
	made := &class{name: name, bases: bases, members: map[string]Value{}}
	body := outer.inner()
	p.Alloc(256)
	p.within(body, run)
	p.leave(body)
	made.fields = body.annotated
	for name, cell := range body.cells {
		made.members[name] = cell.Value
		if f, ok := cell.Value.(*function); ok && f.outer == body {
			f.owner, f.outer = made, outer
		}
	}
	return made
}

func (p *interpreter) call(callee Value, c call) Value {
	p.enter()
	result := p.dispatch(callee, c)
	p.depth--
	return result
}

func (p *interpreter) dispatch(callee Value, c call) Value {
	switch f := callee.(type) {
	case *function:
		return p.invoke(f, c)
	case method:
		return p.call(f.callee, c.after(f.self))
	case native:
		return p.saw(f(c))
	case builtin:
		return p.saw(p.callBuiltin(string(f), c))
	case *class:
		p.Alloc(128)
		made := &instance{class: f, members: map[string]Value{}}
		if _, hasOwn := p.special(made, "__init__", c); hasOwn {
			return made
		}
		p.pay(len(f.fields))
		for i, name := range f.fields {
			if value := c.get(i, name); value != nil {
				p.setAttribute(made, name, value)
			}
		}
		p.special(made, "__post_init__", call{})
		return made
	case *instance:
		if result, ok := p.special(f, "__call__", c); ok {
			return result
		}
	case interpret.Unknown:
		return p.callHost(f, c)
	}
	p.doubts++
	return interpret.Derived(c.all()...)
}

// special calls a method of the script's own class, if the value has it.
func (p *interpreter) special(v Value, name string, c call) (Value, bool) {
	self, ok := v.(*instance)
	if !ok {
		return nil, false
	}
	found, ok := p.member(self.class, name)
	if !ok {
		return nil, false
	}
	return p.call(found, c.after(self)), true
}

func (p *interpreter) invoke(f *function, c call) (result Value) {
	if p.isSpared(f, c) {
		return interpret.Derived(c.all()...)
	}
	p.calls[f.key()]++
	p.pay(8 + len(f.parameters))
	frame := f.outer.inner()
	frame.function, frame.self = f, c.At(0)
	p.bind(frame, f, c)
	run := func() {
		if f.code != nil {
			result = p.runCode(f.code)
		} else {
			result = p.execute(f.node.kids[1]).value
		}
	}
	if f.node != nil && f.node.isGenerator || f.code != nil && p.decoded(f.code).isGenerator {
		return p.generate(frame, run)
	}
	allowance, choices := p.allowance, p.choices
	frame.caller, frame.unsure = p.scope, p.unsure
	p.within(frame, run)
	if p.choices > choices {
		p.unsureSteps[f.key()] += allowance - p.allowance
	}
	p.leave(frame)
	if _, isText := result.(string); !isText && frame.maybeReturned != nil {
		return p.oneOf(append(frame.maybeReturned, result))
	}
	return p.saw(result)
}

// isSpared reports whether a call is left out, since taking both ways at each choice would multiply the work without end.
// Each function runs at least once.
func (p *interpreter) isSpared(f *function, c call) bool {
	const mostCalls, mostSteps, mostChoices, nearCallers = 4, 10_000, 2000, 64
	calls := p.calls[f.key()]
	if calls == 0 {
		return false
	}
	if calls >= mostCalls && p.unsureSteps[f.key()] > mostSteps || p.choices > mostChoices && p.unsureSteps[f.key()] > 0 {
		p.NotEvaluated("further calls of a function that depends on the machine")
		return true
	}
	if p.unsure == 0 && !p.isTrial {
		return false
	}
	for s, hops := p.scope, 0; s != nil && hops < nearCallers; hops++ {
		if s.function != nil && s.function.key() == f.key() && s.unsure < p.unsure {
			return true
		}
		s = cmp.Or(s.caller, s.outer)
	}
	return calls >= mostCalls && !slices.ContainsFunc(c.Args, isData)
}

// oneOf picks among what a function may have returned: the last that is more than a flag or a number.
func (p *interpreter) oneOf(results []Value) Value {
	for _, result := range slices.Backward(results) {
		switch result.(type) {
		case nil, bool, int64:
		default:
			return result
		}
	}
	return interpret.Unknown{}
}

// isData is true of what a decoder works on.
func isData(v Value) bool {
	if list, ok := v.(*interpret.List); ok {
		v = tuple(list.Items)
	}
	if items, ok := v.(tuple); ok && len(items) > 0 {
		v = items[0]
	}
	switch v.(type) {
	case string, int64, *interpret.Bytes:
		return true
	}
	return false
}

func (p *interpreter) bind(frame *scope, f *function, c call) {
	rest := c.Args
	for _, name := range f.parameters {
		value, hasDefault := f.defaults[name]
		at := slices.IndexFunc(c.keywords, func(k keywordArgument) bool { return k.name == name })
		switch {
		case strings.HasPrefix(name, "**"):
			others := &dict{}
			for _, k := range c.keywords {
				if !slices.Contains(f.parameters, k.name) {
					p.put(others, k.name, k.value)
				}
			}
			value = others
		case strings.HasPrefix(name, "*"):
			value, rest = tuple(rest), nil
		case len(rest) > 0:
			value, rest = rest[0], rest[1:]
		case at >= 0:
			value = c.keywords[at].value
		case !hasDefault:
			value = interpret.Unknown{}
		}
		frame.cells[strings.TrimLeft(name, "*")] = p.Local(value)
	}
}

// generate runs a function's body by turns with whoever asks for its values.
func (p *interpreter) generate(frame *scope, run func()) Value {
	p.Alloc(8 << 10)
	next, stop := iter.Pull(func(yield func(Value) bool) {
		frame.yield = yield
		p.scope = frame
		run()
	})
	p.stops = append(p.stops, stop)
	isRunning := false
	return &iterator{next: func() (Value, bool) {
		if isRunning {
			raise("ValueError")
		}
		scope, depth, unsure := p.scope, p.depth, p.unsure
		isRunning = true
		value, ok := next()
		isRunning = false
		p.scope, p.depth, p.unsure = scope, depth, unsure
		return value, ok
	}}
}

func (p *interpreter) handOn(value Value) {
	own, unsure := p.scope, p.unsure
	if own.yield != nil && !own.yield(value) {
		panic(stopped("steps"))
	}
	// The choices that were open at the pause still are, or a generator that calls itself behind one would never end.
	p.scope, p.unsure = own, max(p.unsure, unsure)
}
