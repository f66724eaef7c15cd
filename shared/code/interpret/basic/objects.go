package basic

import (
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/com"
	syntax "tribunal/shared/formats/basic"
)

type variable struct {
	*interpret.Cell
	name string
	// kind is the declared type, with "()" after that of an array.
	kind string
}

type variables struct {
	byName map[string]*variable
	// inOrder keeps the output the same from run to run.
	inOrder []*variable
}

func (s *variables) add(v *variable) *variable {
	if s.byName == nil {
		s.byName = map[string]*variable{}
	}
	s.byName[v.name] = v
	s.inOrder = append(s.inOrder, v)
	return v
}

func (in *interpreter) sawVariables(s *variables) {
	for _, v := range s.inOrder {
		in.Saw(v.Value)
	}
}

func (in *interpreter) temporary(v value) *variable { return &variable{Cell: in.Local(v)} }

// procedure is a procedure with the object that it belongs to.
type procedure struct {
	*syntax.Procedure
	self *object
}

func procedureKey(name string, writes bool) string {
	if writes {
		return name + "="
	}
	return name
}

// object is a module, or an instance of a class or of a record type.
type object struct {
	in         *interpreter
	name       string
	variables  *variables
	procedures map[string]procedure
	base       int
}

func (in *interpreter) newObject(name string) *object {
	return &object{in: in, name: name, variables: &variables{}, procedures: map[string]procedure{}}
}

func (o *object) add(proc *syntax.Procedure) {
	o.procedures[procedureKey(proc.Name, proc.Writes)] = procedure{proc, o}
	if proc.IsDefault {
		o.procedures[""] = procedure{proc, o}
	}
}

func (o *object) frame() *frame { return &frame{self: o, locals: o.variables} }

func (o *object) Class() string { return o.name }

func (o *object) Call(_ *interpret.Machine, member string, a args) (value, bool) {
	if proc, has := o.procedures[member]; has {
		return o.in.callWith(proc, a), true
	}
	if field := o.variables.byName[member]; field != nil {
		return o.in.element(field.Value, a), true
	}
	return nil, false
}

func (o *object) Set(m *interpret.Machine, member string, v value) {
	if proc, has := o.procedures[procedureKey(member, true)]; has {
		o.in.callWith(proc, args{v})
	} else if field := o.variables.byName[member]; field != nil {
		o.in.store(field, v)
	} else {
		m.Saw(v)
	}
}

// instantiate is New.
func (in *interpreter) instantiate(name string) value {
	class := in.classes[name]
	if class == nil {
		if strings.HasSuffix(name, "collection") {
			return &collection{}
		}
		return com.New(in.Machine, name)
	}
	in.Enter()
	in.Alloc(512 + 64*len(class.Procedures))
	made := in.newObject(name)
	for _, proc := range class.Procedures {
		made.add(proc)
	}
	outer := in.frame
	in.frame = made.frame()
	in.executeAll(class.Statements)
	in.frame = outer
	for _, field := range made.variables.inOrder {
		in.fields[field.name] = true
	}
	made.Call(in.Machine, "class_initialize", nil)
	if last, has := made.procedures["class_terminate"]; has {
		in.ending = append(in.ending, last)
	}
	in.Leave()
	return made
}

// frame is one call of a procedure, or the top of a module.
type frame struct {
	self   *object
	locals *variables
	proc   *syntax.Procedure
	// with and subject are the values of the nearest With and Select.
	with, subject value
	// handler is the label of On Error GoTo.
	handler string
}

func (in *interpreter) find(name string) *variable {
	if v := in.frame.locals.byName[name]; v != nil {
		return v
	}
	if v := in.frame.self.variables.byName[name]; v != nil {
		return v
	}
	return in.global.variables.byName[name]
}

func (in *interpreter) procedureNamed(key string) (procedure, bool) {
	if proc, has := in.frame.self.procedures[key]; has {
		return proc, true
	}
	proc, has := in.global.procedures[key]
	return proc, has
}

func (in *interpreter) declareLocal(name, kind string) *variable {
	in.Alloc(48)
	return in.frame.locals.add(&variable{Cell: &interpret.Cell{}, name: name, kind: kind})
}

func (in *interpreter) callee(proc *syntax.Procedure) *interpret.Callee {
	if in.callees[proc] == nil {
		in.callees[proc] = &interpret.Callee{}
	}
	return in.callees[proc]
}

func (in *interpreter) callWith(proc procedure, a args) value {
	given := make([]*variable, len(a))
	for i, v := range a {
		given[i] = in.temporary(v)
	}
	return in.call(proc, given)
}

func valuesOf(given []*variable) args {
	a := make(args, len(given))
	for i, v := range given {
		if v != nil {
			a[i] = v.Value
		}
	}
	return a
}

// call calls a procedure with variables, which it may write. One that is left out is nil.
func (in *interpreter) call(proc procedure, given []*variable) value {
	a := valuesOf(given)
	if proc.Export != "" {
		result := in.Native(proc.Export, a)
		in.spoilOutputs(proc, given, result)
		return result
	}
	result, called := in.Visit(in.callee(proc.Procedure), a, func() value { return in.enter(proc, given) })
	if !called {
		result = in.Opaque("a procedure of the script", nil, a)
		in.spoilOutputs(proc, given, result)
	}
	in.Saw(result)
	return result
}

// spoilOutputs makes unknown the variables without a value that a call which is not followed may have written.
func (in *interpreter) spoilOutputs(proc procedure, given []*variable, result value) {
	for i, v := range given[:min(len(given), len(proc.Params))] {
		if v != nil && !proc.Params[i].ByValue && (v.Value == nil || v.Value == "" || v.Value == int64(0)) {
			in.Assign(v.Cell, interpret.Derived(result))
		}
	}
}

func (in *interpreter) enter(proc procedure, given []*variable) value {
	outer, line := in.frame, in.line
	in.frame = &frame{self: proc.self, locals: &variables{}, proc: proc.Procedure}
	in.Step(2 + len(proc.Params))
	for i, param := range proc.Params {
		local := &variable{name: param.Name, kind: kindOf(param.Variable)}
		switch {
		case param.Rest:
			local.Cell = in.Local(&list{Items: valuesOf(given[min(i, len(given)):])})
		case i >= len(given) || given[i] == nil:
			local.Cell = in.Local(in.coerce(local.kind, in.eval(param.Value)))
		case param.ByValue || given[i].name == "":
			local.Cell = given[i].Cell
			if param.ByValue {
				local.Cell = in.Local(nil)
			}
			local.Value = in.coerce(local.kind, given[i].Value)
		default:
			local.Cell = given[i].Cell
		}
		in.frame.locals.add(local)
	}
	result := in.frame.locals.add(&variable{Cell: in.Local(in.initial(proc.Type)), name: proc.Name, kind: proc.Type})
	in.executeAll(proc.Body)
	if in.jump.Keyword != "end" {
		in.jump = syntax.Jump{}
	}
	if in.callee(proc.Procedure).Calls <= 2 {
		in.sawVariables(in.frame.locals)
	}
	in.frame, in.line = outer, line
	return result.Value
}
