package cil

import (
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/formats/dotnet"
)

// mirror is what reflection gives: the assembly itself, a type, or a member of one.
type mirror struct{ mirrorKey }

type mirrorKey struct {
	// of is nil for the assembly.
	of *dotnet.Type
	// member is set when the metadata has it. Otherwise a member has only its name.
	member *dotnet.Member
	name   string
}

func (m *machine) mirrorFor(key mirrorKey) *mirror {
	if m.mirrors[key] == nil {
		m.Alloc(4 * valueSize)
		m.mirrors[key] = &mirror{key}
	}
	return m.mirrors[key]
}

func (m *machine) mirrorOf(t *dotnet.Type, member *dotnet.Member) *mirror {
	if member != nil {
		return m.mirrorFor(mirrorKey{member.Owner, member, member.Name})
	}
	return m.mirrorFor(mirrorKey{of: t})
}

func (r *mirror) typeOnly() *dotnet.Type {
	if r.of == nil || r.name != "" {
		panic(untold{})
	}
	return r.of
}

func (c *libraryCall) ofReflection() (value, bool) {
	switch {
	case c.owner == "Assembly" && oneOf(c.Name, "GetExecutingAssembly GetCallingAssembly GetEntryAssembly"):
		return refer(c.mirrorFor(mirrorKey{})), true
	case c.Name == "GetTypeFromHandle" || c.Name == "GetTypeInfo":
		return c.arg(0), true
	case c.Name == "GetType" && len(c.args) == 0 && typeOf(c.this) != nil:
		return refer(c.mirrorOf(typeOf(c.this), nil)), true
	case c.Name == "GetType" && c.owner == "Type" && !c.HasThis:
		return c.typeNamed(c.text(0)), true
	case c.owner == "Activator" && c.Name == "CreateInstance":
		if len(c.args) == 0 {
			return c.callByName(c.returns(), ".ctor", value{}, nil), true
		}
		return c.callByName(as[*mirror](c.args[0]).typeOnly(), ".ctor", value{}, c.spread(1)), true
	case c.Name == "CreateDelegate":
		return c.createDelegate(), true
	case c.owner == "NewLateBinding" && (c.Name == "LateGet" || c.Name == "LateCall"):
		return c.callByName(typeOf(c.arg(0)), c.text(2), c.args[0], c.spread(3)), true
	case c.Name == "op_Equality" || c.Name == "op_Inequality" || c.Name == "Equals" && len(c.args) == 1:
		return c.compareMirrors()
	}
	r, is := c.this.ref.(*mirror)
	switch {
	case !is:
		return value{}, false
	case r.of == nil:
		return c.ofAssembly()
	case r.name == "":
		return c.ofTypeMirror(r.of), true
	}
	return c.ofMember(r), true
}

func (c *libraryCall) compareMirrors() (value, bool) {
	a, b := c.this, c.arg(len(c.args)-1)
	if !c.HasThis {
		a = c.args[0]
	}
	x, isMirror := a.ref.(*mirror)
	y, isOther := b.ref.(*mirror)
	if !isMirror || !isOther && !b.isNull() {
		return value{}, false
	}
	same := isOther && x.name == y.name && x.member == y.member && x.of.Same(y.of)
	return boolean(same != (c.Name == "op_Inequality")), true
}

// spread returns the items of an argument that is an array of arguments, or null.
func (c *libraryCall) spread(i int) []value {
	if i >= len(c.args) || c.args[i].isNull() {
		return nil
	}
	return c.itemsOf(as[*array](c.args[i]))
}

func (c *libraryCall) typeNamed(name string) value {
	name, _, _ = strings.Cut(strings.ReplaceAll(name, "+", "/"), ",")
	c.Step(len(c.index.Defs) / 8)
	if at := slices.IndexFunc(c.index.Defs, func(def *dotnet.TypeDef) bool { return def.Type.Name == name }); at >= 0 {
		return refer(c.mirrorOf(c.index.Defs[at].Type, nil))
	}
	c.Do(effect.Calls, "Type.GetType", name)
	return refer(c.mirrorOf(dotnet.Named(name), nil))
}

func (c *libraryCall) ofAssembly() (value, bool) {
	switch c.Name {
	case "GetType":
		return c.typeNamed(c.text(0)), true
	case "get_ManifestModule", "get_Assembly":
		return c.this, true
	case "GetName":
		return c.this, c.owner == "Assembly"
	case "get_Name":
		return c.newText(c.index.Name, 0), c.owner == "AssemblyName"
	case "ResolveString":
		return c.literal(dotnet.Token(c.number(0))), true
	case "ResolveMethod", "ResolveField":
		if member := c.index.Member(dotnet.Token(c.number(0))); member != nil {
			return refer(c.mirrorOf(nil, member)), true
		}
	}
	return value{}, false
}

func (c *libraryCall) ofTypeMirror(t *dotnet.Type) value {
	switch c.Name {
	case "get_Name":
		return c.newText(t.Name[strings.LastIndexAny(t.Name, "./")+1:], 0)
	case "get_FullName", "ToString":
		return c.newText(strings.ReplaceAll(t.Name, "/", "+"), 0)
	case "get_Assembly", "get_Module":
		if t.Def != nil {
			return refer(c.mirrorFor(mirrorKey{}))
		}
	case "get_TypeHandle":
		return c.this
	case "GetElementType":
		return refer(c.mirrorOf(itemType(t), nil))
	case "GetMethod", "GetField", "GetProperty", "GetConstructor":
		name := ".ctor"
		if c.Name != "GetConstructor" {
			name = c.text(0)
		}
		if t.Def == nil {
			c.Do(effect.Calls, "Type."+c.Name, t.Name+"::"+name)
		}
		return refer(c.mirrorFor(mirrorKey{of: t, name: name}))
	case "InvokeMember":
		return c.callByName(t, c.text(0), c.arg(3), c.spread(4))
	}
	panic(untold{})
}

func (c *libraryCall) ofMember(r *mirror) value {
	switch c.Name {
	case "get_Name":
		return c.newText(r.name, 0)
	case "get_DeclaringType":
		return refer(c.mirrorOf(r.of, nil))
	case "Invoke":
		if len(c.args) == 1 {
			return c.callByName(r.of, r.name, value{}, c.spread(0))
		}
		if len(c.args) == 2 {
			return c.callByName(r.of, r.name, c.args[0], c.spread(1))
		}
		return c.callByName(r.of, r.name, c.arg(0), c.spread(3))
	case "GetValue", "GetRawConstantValue":
		return c.callByName(r.of, r.name, c.argOrNull(), nil)
	}
	panic(untold{})
}

func (c *libraryCall) createDelegate() value {
	for _, v := range append(slices.Clone(c.args), c.this) {
		r, is := v.ref.(*mirror)
		if !is || r.name == "" {
			continue
		}
		if r.member != nil {
			return refer(&delegate{method: r.member})
		}
		if method := c.methodNamed(r.of, r.name, -1); method != nil && method.IsStatic {
			return refer(&delegate{method: method})
		}
		if r.of.Def == nil {
			return refer(&delegate{method: lateBound(r.of, r.name, false)})
		}
	}
	panic(untold{})
}

// lateBound is a member of the library whose signature is not known.
func lateBound(owner *dotnet.Type, name string, hasThis bool) *dotnet.Member {
	return &dotnet.Member{Owner: owner, Name: name, Signature: &dotnet.Signature{HasThis: hasThis, Returns: dotnet.BuiltIn(dotnet.Object)}}
}

// methodNamed finds the assembly's one method or getter of a name and a number of parameters, which may be any if negative.
func (m *machine) methodNamed(t *dotnet.Type, name string, count int) (found *dotnet.Member) {
	if t.Def == nil {
		return nil
	}
	m.Step(len(t.Def.Methods) / 4)
	for _, method := range t.Def.Methods {
		if (method.Name == name || method.Name == "get_"+name) && (count < 0 || len(method.Params) == count) {
			if found != nil {
				return nil
			}
			found = method
		}
	}
	return found
}

// callByName calls a method or a constructor, or reads a property or a field.
func (c *libraryCall) callByName(t *dotnet.Type, name string, this value, args []value) value {
	c.Enter()
	defer c.Leave()
	if t == nil {
		t = dotnet.BuiltIn(dotnet.Object)
	}
	method := c.methodNamed(t, name, len(args))
	switch {
	case t.Def == nil:
		method = lateBound(t, name, !this.isNull())
	case method == nil:
		at := slices.IndexFunc(t.Def.Fields, func(field *dotnet.Member) bool { return field.Name == name })
		if at < 0 {
			panic(untold{})
		}
		field := t.Def.Fields[at]
		if field.Constant != nil {
			return box(c.constantOf(field), field.Returns)
		}
		return box(*c.instanceField(this, field), field.Returns)
	}
	for i, param := range method.Params {
		args[i] = c.fitted(args[i], param)
	}
	if name == ".ctor" {
		return c.construct(callee{Member: method}, t, args)
	}
	if method.HasThis {
		args = slices.Insert(args, 0, this)
	}
	return box(c.call(callee{Member: method}, args), method.Returns)
}
