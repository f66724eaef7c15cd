package basic

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/com"
	syntax "tribunal/shared/formats/basic"
)

func (in *interpreter) eval(e syntax.Expression) value {
	in.Enter()
	var v value
	switch n := e.(type) {
	case *syntax.Literal:
		v = n.Value
	case *syntax.Name:
		v = in.load(n)
	case *syntax.Member, *syntax.Apply:
		var isSlot bool
		if v, isSlot = in.readSlot(n); !isSlot {
			v = in.apply(syntax.AsCall(n))
		}
	case *syntax.Operation:
		v = in.eval(n.Operands[0])
		for i, operator := range n.Operators {
			v = in.binary(operator, v, in.eval(n.Operands[i+1]))
		}
	case *syntax.Unary:
		v = in.unary(n.Operator, in.eval(n.Operand))
	case *syntax.New:
		v = in.instantiate(n.Class)
	case *syntax.Subject:
		v = in.frame.subject
	}
	in.Leave()
	return v
}

func (in *interpreter) load(n *syntax.Name) value {
	if v := in.find(n.Name); v != nil {
		if in.unsure && (v.Value == nil || v.Value == "") {
			return unknown{}
		}
		return v.Value
	}
	if proc, has := in.procedureNamed(n.Name); has {
		return in.call(proc, nil)
	}
	if module := in.modules[n.Name]; module != nil {
		return module
	}
	if v, has := in.constant(n); has {
		return v
	}
	if in.unsure {
		return unknown{Name: n.Written}
	}
	return nil
}

func (in *interpreter) evalAll(nodes []syntax.Expression) args {
	values := make(args, len(nodes))
	for i, node := range nodes {
		values[i] = in.eval(node)
	}
	return values
}

// isLibrary reports whether an expression names the built-in library, as VBA.Strings does in VBA.Strings.Chr.
func (in *interpreter) isLibrary(e syntax.Expression) bool {
	const parts = " vba strings interaction conversion math information filesystem "
	switch n := e.(type) {
	case *syntax.Name:
		return strings.Contains(parts, " "+n.Name+" ") && in.find(n.Name) == nil && in.modules[n.Name] == nil
	case *syntax.Member:
		return strings.Contains(parts, " "+strings.ToLower(n.Name)+" ") && in.isLibrary(n.Object)
	}
	return false
}

func (in *interpreter) receiver(n *syntax.Member) value {
	if n.Object == nil {
		return in.frame.with
	}
	v := in.eval(n.Object)
	if name, is := n.Object.(*syntax.Name); is && v == nil {
		return unknown{Name: name.Written}
	}
	return v
}

func (in *interpreter) apply(n *syntax.Apply) value {
	switch callee := n.Callee.(type) {
	case *syntax.Name:
		return in.applyName(callee, n)
	case *syntax.Member:
		if in.isLibrary(callee.Object) {
			return in.builtIn(&syntax.Name{Name: strings.ToLower(callee.Name), Written: callee.Name}, n)
		}
		receiver := in.receiver(callee)
		if o, is := receiver.(*object); is {
			if proc, has := o.procedures[strings.ToLower(callee.Name)]; has {
				return in.callNode(proc, n)
			}
		}
		a := in.evalAll(n.Arguments)
		if c, is := receiver.(*collection); is && n.Names != nil {
			return in.member(c, callee.Name, inOrder(a, n.Names, "item", "key", "before"))
		}
		return in.member(receiver, callee.Name, a)
	}
	return in.element(in.eval(n.Callee), in.evalAll(n.Arguments))
}

// inOrder puts named arguments in the order of a method's parameters.
func inOrder(a args, names map[int]string, params ...string) args {
	ordered := make(args, max(len(a), len(params)))
	for i, v := range a {
		if at := slices.Index(params, names[i]); at >= 0 {
			i = at
		}
		ordered[i] = v
	}
	return ordered
}

func (in *interpreter) applyName(name *syntax.Name, n *syntax.Apply) value {
	v := in.find(name.Name)
	// In a function, its name with arguments is a call, and not its result.
	if isOwn := in.frame.proc != nil && in.frame.proc.Name == name.Name; v != nil && !isOwn {
		if r, is := v.Value.(*reference); is {
			return in.callNode(r.procedure, n)
		}
		return in.element(v.Value, in.evalAll(n.Arguments))
	}
	if proc, has := in.procedureNamed(name.Name); has {
		return in.callNode(proc, n)
	}
	return in.builtIn(name, n)
}

// callNode calls a procedure, which may write the variables and elements that it is given.
func (in *interpreter) callNode(proc procedure, n *syntax.Apply) value {
	if len(proc.Params) == 0 && proc.Export == "" {
		return in.element(in.call(proc, nil), in.evalAll(n.Arguments))
	}
	given := make([]*variable, max(len(n.Arguments), len(proc.Params)))
	var writeBacks []func()
	for i, argument := range n.Arguments {
		place := i
		for j, param := range proc.Params {
			if n.Names != nil && param.Name == n.Names[i] {
				place = j
			}
		}
		switch a := argument.(type) {
		case nil:
			continue
		case *syntax.Name:
			given[place] = in.find(a.Name)
		case *syntax.Apply:
			if array := in.arrayNamed(a.Callee); array != nil && len(a.Arguments) > 0 {
				indexes := in.evalAll(a.Arguments)
				held := in.temporary(in.element(array, indexes))
				given[place] = held
				if proc.Export != "" {
					// A function of Windows that is given an element reads on from there.
					held.Value = array
				} else if place < len(proc.Params) && !proc.Params[place].ByValue {
					writeBacks = append(writeBacks, func() { in.setElement(array, indexes, held.Value) })
				}
			}
		}
		if given[place] == nil {
			given[place] = in.temporary(in.eval(argument))
		}
	}
	if last := len(proc.Params) - 1; last >= 0 && proc.Params[last].Rest {
		given = given[:len(n.Arguments)]
	}
	result := in.call(proc, given)
	for _, writeBack := range writeBacks {
		writeBack()
	}
	return result
}

func (in *interpreter) arrayNamed(e syntax.Expression) value {
	name, isName := e.(*syntax.Name)
	if !isName || in.frame.proc != nil && in.frame.proc.Name == name.Name {
		return nil
	}
	if v := in.find(name.Name); v != nil && isArray(v.Value) {
		return v.Value
	}
	return nil
}

// member calls a method of the host.
func (in *interpreter) member(receiver value, name string, a args) value {
	switch owner := strings.ToLower(interpret.NameOf(receiver)); owner + "." + strings.ToLower(name) {
	case "wscript.quit":
		in.jump = syntax.Jump{Keyword: "end"}
		return nil
	case "debug.print":
		in.Print(in.Join(a, ""), len(a) == 0 || a[len(a)-1] != nil)
		return nil
	case "application.run":
		return in.run(a)
	case "application.executeexcel4macro":
		return in.hostFunction("executeexcel4macro", name, a)
	case "document.write", "document.writeln":
		in.Evaluate("document.write", "html", a.At(0), false)
		return nil
	}
	owner, lower := strings.ToLower(interpret.NameOf(receiver)), strings.ToLower(name)
	owner = owner[strings.LastIndex(owner, ".")+1:]
	if owner == "worksheetfunction" && a.Known() {
		if result, modelled := in.worksheetFunction(lower, a); modelled {
			return result
		}
	}
	if owner == "variables" && lower == "add" && len(a) == 2 {
		in.writeSlot(owner, a[:1], a[1])
		return nil
	}
	if r, is := a.At(1).(*reference); is && lower == "replace" {
		a[1] = replacer{r}
	}
	return com.Call(in.Machine, receiver, name, a)
}

// run is Application.Run.
func (in *interpreter) run(a args) value {
	name := strings.ToLower(a.Text(0))
	if proc, has := in.procedureNamed(name[strings.LastIndexAny(name, ".!")+1:]); has && len(a) > 0 {
		return in.callWith(proc, a[1:])
	}
	return in.Opaque("Application.Run", nil, a)
}
