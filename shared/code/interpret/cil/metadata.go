package cil

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/formats/dotnet"
	"tribunal/shared/formats/extent"
	"tribunal/shared/text"
)

// libraryAttribute is an attribute of another assembly's type that has one argument.
type libraryAttribute struct{ argument value }

// ofMetadata models what code reads from its own metadata: attributes, lists of members, and the names of enumerations.
func (c *libraryCall) ofMetadata() (value, bool) {
	if attribute, is := c.this.ref.(*libraryAttribute); is {
		return attribute.argument, strings.HasPrefix(c.Name, "get_") && c.Returns.Kind == dotnet.String
	}
	if strings.HasPrefix(c.Name, "GetCustomAttribute") {
		return c.attributes(), true
	}
	subject := c.this
	if !c.HasThis {
		subject = c.argOrNull()
	}
	r, is := subject.ref.(*mirror)
	if !is || r.of == nil || r.of.Def == nil {
		return value{}, false
	}
	var items []value
	switch c.Name {
	case "get_MetadataToken":
		if r.member == nil {
			return value{}, false
		}
		return integer(int(r.member.Token)), true
	case "GetFields", "GetMethods":
		items = c.members(r.of.Def)
	case "GetNames", "GetValues":
		items = c.enumerated(r.of)
	default:
		return value{}, false
	}
	return refer(c.arrayOf(itemType(c.returns()), items)), true
}

// members lists those that the type declares.
func (c *libraryCall) members(def *dotnet.TypeDef) (items []value) {
	const instance, static, public, hidden = 4, 8, 16, 32
	flags, all := c.numberOr(0, instance|static|public), def.Fields
	if c.Name == "GetMethods" {
		all = def.Methods
	}
	has := func(is bool, yes, no int) bool { return is && flags&yes != 0 || !is && flags&no != 0 }
	c.Step(len(all))
	for _, member := range all {
		if has(member.IsStatic, static, instance) && has(member.IsPublic, public, hidden) && !strings.HasPrefix(member.Name, ".") {
			items = append(items, refer(c.mirrorOf(nil, member)))
		}
	}
	return items
}

func (c *libraryCall) enumerated(enum *dotnet.Type) []value {
	var items, numbers []value
	for _, field := range enum.Def.Fields {
		if field.Constant == nil {
			continue
		}
		numbers = append(numbers, c.constantOf(field))
		item := box(c.constantOf(field), enum)
		if c.Name == "GetNames" {
			item = c.newText(field.Name, 0)
		}
		items = append(items, item)
	}
	return c.sortedBy(items, numbers)
}

func (m *machine) constantOf(field *dotnet.Member) value {
	if field.Returns.Kind == dotnet.String {
		return m.newText(m.NewText(text.UTF16LE.Decode(field.Constant)), 0)
	}
	return m.read(byteArray(&interpret.Bytes{Data: field.Constant}, 0), 0, storage(field.Returns))
}

// enumName is the text of an enumeration's value, which is known only for the assembly's own, and one that has a name.
func (m *machine) enumName(b *boxed) interpret.Value {
	if b.of.Def != nil {
		m.Step(len(b.of.Def.Fields))
		for _, field := range b.of.Def.Fields {
			if field.Constant != nil && m.constantOf(field).n == b.n {
				return field.Name
			}
		}
	}
	return interpret.Unknown{}
}

// attributes does the forms of GetCustomAttributes, whose arguments are what has them, and then the type that is wanted.
func (c *libraryCall) attributes() value {
	var mirrors []*mirror
	for _, v := range append([]value{c.this}, c.args...) {
		if r, is := v.ref.(*mirror); is {
			mirrors = append(mirrors, r)
		} else if v.isUnknown() {
			panic(untold{})
		}
	}
	for _, wanted := range c.ofMethod {
		mirrors = append(mirrors, c.mirrorOf(wanted, nil))
	}
	if len(mirrors) == 0 || mirrors[0].of != nil && mirrors[0].of.Def == nil {
		panic(untold{})
	}
	var found []value
	c.Step(len(c.index.Attributes) / 4)
	for _, a := range c.index.Attributes {
		if mirrors[0].has(a) && (len(mirrors) == 1 || mirrors[1].typeOnly().Name == a.Constructor.Owner.Name) {
			found = append(found, c.newAttribute(a))
		}
	}
	if c.Name == "GetCustomAttribute" {
		return c.pick(found, 0, true)
	}
	return c.collect(found, 0)
}

func (r *mirror) has(a dotnet.Attribute) bool {
	switch {
	case r.of == nil:
		return a.OfType == nil && a.OfMember == nil
	case r.name == "":
		return a.OfType == r.of.Def
	}
	return a.OfMember != nil && a.OfMember.Owner.Def == r.of.Def && a.OfMember.Name == r.name
}

func (c *libraryCall) newAttribute(a dotnet.Attribute) value {
	stored := extent.Big(a.Arguments, 2)
	var args []value
	for _, param := range a.Constructor.Params {
		args = append(args, c.storedValue(stored, param))
	}
	if a.Constructor.Def == nil {
		if len(args) != 1 {
			return unknown()
		}
		return refer(&libraryAttribute{args[0]})
	}
	made := c.construct(callee{Member: a.Constructor}, a.Constructor.Owner, args)
	if slices.ContainsFunc(stored.Rest, func(b byte) bool { return b != 0 }) {
		c.spoil(made) // it also has arguments by name
	}
	return made
}

// storedValue reads an attribute's argument.
func (m *machine) storedValue(stored *extent.Cursor, of *dotnet.Type) value {
	const null = 0xff
	switch width := widthOf(storage(of)); {
	case width > 0:
		return m.read(byteArray(&interpret.Bytes{Data: stored.Take(uint64(width))}, 0), 0, storage(of))
	case of.Kind == dotnet.String && len(stored.Rest) > 0 && stored.Rest[0] == null:
		stored.U8()
		return value{}
	case of.Kind == dotnet.String:
		return m.newText(m.NewText(string(stored.Take(uint64(dotnet.Compressed(stored))))), 0)
	case of.Kind == dotnet.Vector:
		a := m.newArray(of.Of, min(int(extent.Little(stored.Take(4), 0).U32()), len(stored.Rest)))
		for i := range a.length() {
			m.setItem(a, i, m.storedValue(stored, of.Of))
		}
		return refer(a)
	}
	panic(untold{})
}
