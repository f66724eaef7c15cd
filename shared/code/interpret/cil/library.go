package cil

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	"tribunal/shared/formats/dotnet"
)

// libraryCall is a call of another assembly's method. What needs typed values or the assembly itself is modelled in
// this package, and the rest by package clr.
type libraryCall struct {
	*machine
	callee
	// owner is the short name of the method's type.
	owner string
	// this is the instance, and at is its address, if it was given by one.
	this, at value
	args     []value
}

// untold unwinds a model that was given something which it cannot work with.
type untold struct{}

func shortName(t *dotnet.Type) string {
	name, _, _ := strings.Cut(t.Name, "`")
	return name[strings.LastIndexByte(name, '.')+1:]
}

func oneOf(word, list string) bool { return slices.Contains(strings.Split(list, " "), word) }

// library calls a method of the class library, or with makes, a constructor of a new instance.
func (m *machine) library(target callee, args []value, makes bool) value {
	c := &libraryCall{machine: m, callee: target, args: args}
	if target.HasThis && !makes && len(args) > 0 {
		c.at, c.this, c.args = args[0], m.pointee(args[0]), args[1:]
	}
	if s, isText := c.this.ref.(*str); isText && c.Name == "get_Length" {
		return integer(len(m.unitsOf(s)))
	} else if isText && c.Name == "get_Chars" && len(c.args) == 1 && !c.args[0].isUnknown() {
		units := m.unitsOf(s)
		m.span(len(units), int(c.args[0].n), 1)
		return value{kind: int32Kind, n: int64(units[c.args[0].n]), how: s.how&^Joined | c.args[0].how&Xor}
	}
	m.stepsLeft -= 8
	c.owner = shortName(target.Owner)
	o, isOwn := c.this.ref.(*object)
	if isOwn && c.Name == ".ctor" && c.owner == "Object" {
		return value{}
	}
	if isOwn && o.base.ref != nil && c.owner != "Object" {
		c.this = o.base
	}
	if isOwn && c.Name == "CopyTo" && c.owner == "Stream" {
		c.this = m.drained(c.this)
	}
	result := c.evaluate()
	switch {
	case c.Name != ".ctor" || makes:
	case isOwn && !result.isUnknown():
		o.base = result
	case c.at.kind == address:
		m.store(c.at, dotnet.Object, result)
	}
	return result
}

func (c *libraryCall) evaluate() (result value) {
	defer func() {
		if reason := recover(); reason == (untold{}) {
			c.spoil(c.this)
			result = c.opaque(c.FullName(), append(c.args, c.this))
		} else if reason != nil {
			panic(reason)
		}
	}()
	families := [...]func(*libraryCall) (value, bool){(*libraryCall).ofNumbers, (*libraryCall).ofCollections, (*libraryCall).ofArrays, (*libraryCall).ofQueries,
		(*libraryCall).ofResources, (*libraryCall).ofMetadata, (*libraryCall).ofTasks,
		(*libraryCall).ofReflection, (*libraryCall).ofRuntime, (*libraryCall).ofText}
	for _, family := range families {
		if result, modelled := family(c); modelled {
			return result
		}
	}
	return c.shared()
}

// opaque stands for a call of what has no model.
func (m *machine) opaque(name string, args []value) value {
	m.NotEvaluated(name)
	m.handOver(args)
	return m.skip(args)
}

func (m *machine) handOver(args []value) {
	for _, arg := range args {
		if _, is := arg.ref.(*delegate); is {
			m.Alloc(valueSize)
			m.handedOver = append(m.handedOver, arg)
		}
	}
}

// shared passes the call to the stand-ins that all the interpreters share.
func (c *libraryCall) shared() value {
	given, how := c.coreArguments(), c.schemeOfCall()
	var made interpret.Value
	switch {
	case c.Name == ".ctor":
		made = clr.New(c.Machine, c.Owner.Name, given)
	case !c.HasThis:
		made = clr.Static(c.Machine, c.Owner.Name, c.Name, given)
	default:
		receiver := c.toCore(c.this, dotnet.Named(c.Owner.Name))
		if what, is := receiver.(interpret.Unknown); is && what.Name == "" {
			what.Name = c.owner
			receiver = what
		}
		made = clr.Call(c.Machine, receiver, c.Name, given)
	}
	result := c.fromCore(made, c.returns(), how)
	c.carryScheme(result, how)
	if result.isUnknown() {
		c.afterUnknown()
	}
	if _, isText := result.ref.(*str); !isText && c.owner != "StringBuilder" && c.owner != "Convert" && c.owner != "Encoding" {
		for _, arg := range c.args {
			c.reportArgument(arg)
		}
	}
	return result
}

// reportArgument leaves out arrays that are only handed on, since they may be half decoded.
func (c *libraryCall) reportArgument(arg value) {
	if _, isText := arg.ref.(*str); isText || c.owner == "Console" {
		c.report(arg)
	}
}

// afterUnknown makes unknown what a call with an unknown result may have written to.
func (c *libraryCall) afterUnknown() {
	onlyReads := slices.ContainsFunc([]string{".ctor", "Write", "Send", "Upload", "Load", "set_", "Is", "Show", "Equals", "Compute", "Create", "To", "GetString", "TransformFinal"},
		func(prefix string) bool { return strings.HasPrefix(c.Name, prefix) })
	c.handOver(c.args)
	for _, arg := range c.args {
		c.report(arg)
		if _, isOwn := arg.ref.(*object); !onlyReads && !isOwn {
			c.spoil(arg, c.this)
		}
	}
	c.idle()
}

func (c *libraryCall) returns() *dotnet.Type {
	if c.Name == ".ctor" {
		return &dotnet.Type{Kind: dotnet.Named(c.Owner.Name).Kind, Name: c.Owner.Name, Args: c.ofType}
	}
	return c.bind(c.Returns, c.generics)
}

// param returns the declared type of an argument. A call by reflection declares none.
func (c *libraryCall) param(i int) *dotnet.Type {
	if i >= len(c.Params) {
		return dotnet.BuiltIn(dotnet.Object)
	}
	return c.bind(c.Params[i], c.generics)
}

// schemeOfCall says what goes into a call's result: what went into its data, and what the method does.
func (c *libraryCall) schemeOfCall() Scheme {
	how := c.this.scheme()
	gives := c.returns().Kind
	isNumeric := widthOf(gives) > 0
	if widthOf(dotnet.Named(c.Owner.Name).Kind) > 0 && c.owner != "Char" && !isNumeric {
		how = 0 // a number's digits hide nothing
	}
	for i, arg := range c.args {
		of := c.param(i)
		if b, isBoxed := arg.ref.(*boxed); isBoxed {
			arg, of = b.value, b.of
		}
		if of.Kind == dotnet.Char && arg.how != 0 {
			how |= arg.how | Built
		} else if arg.ref != nil || isNumeric || of.Kind == dotnet.Uint8 || c.Name == "ConvertFromUtf32" {
			how |= arg.scheme()
		}
	}
	switch {
	case strings.HasPrefix(c.Name, "FromBase64"):
		how |= Base64
	case c.Name == "FromHexString", isNumeric && len(c.args) > 1 && c.this.ref == nil && (c.owner == "Convert" && c.args[1].n == 16 || c.Name == "Parse" && c.args[1].n&512 != 0):
		how |= Hex
	case c.Name == "CreateDecryptor" || c.Name == "CreateEncryptor" || strings.HasPrefix(c.Name, "Decrypt"):
		how |= Cipher
	case c.Name == ".ctor" && oneOf(c.owner, "GZipStream DeflateStream BrotliStream ZLibStream"):
		how |= Compression
	case c.owner == "Encoding" && (c.Name == "GetString" || c.Name == "GetChars"), c.Name == ".ctor" && c.owner == "String" && len(c.args) != 2,
		gives == dotnet.Char && c.owner != "String", c.Name == "StrReverse":
		how |= Built
	case c.owner == "StringBuilder":
		how |= Joined
	}
	return how
}

// carryScheme notes the scheme in the objects that a call may have put data into.
func (c *libraryCall) carryScheme(result value, how Scheme) {
	made, _ := result.ref.(*foreign)
	for _, v := range append(c.args[:len(c.args):len(c.args)], c.this) {
		switch x := v.ref.(type) {
		case *foreign:
			if class := interpret.NameOf(x.value); class == "StringBuilder" || strings.HasSuffix(strings.ToLower(class), "stream") {
				*x.how |= how
				if made != nil && c.Name == ".ctor" {
					made.how = x.how // a stream over another shares its data
				}
			}
		case *array:
			if x.width > 0 && x.bytes.Taint != nil {
				x.doubt = vague(*x.bytes.Taint)
			}
			if x.width > 0 && (c.Name == "Read" || c.Name == "NextBytes" || c.Name == "TransformBlock") {
				x.touch(how | Built)
			}
		}
	}
}

// libraryField reads a static field of another assembly.
func (m *machine) libraryField(field *dotnet.Member) value {
	if field.Name == "Zero" && field.Owner.Kind == dotnet.NativeInt {
		return value{kind: int64Kind}
	}
	return m.fromCore(clr.Static(m.Machine, field.Owner.Name, field.Name, nil), field.Returns, 0)
}

func (c *libraryCall) arg(i int) value {
	if i < 0 || i >= len(c.args) {
		panic(untold{})
	}
	return c.args[i]
}

// number returns an argument that must be a known number.
func (c *libraryCall) number(i int) int {
	v := unboxed(c.arg(i))
	if v.isUnknown() || v.ref != nil {
		panic(untold{})
	}
	return int(v.n)
}

// numberOr is number for an argument that may be missing.
func (c *libraryCall) numberOr(i, fallback int) int {
	if i >= len(c.args) {
		return fallback
	}
	return c.number(i)
}

// text returns an argument that must be a known string.
func (c *libraryCall) text(i int) string {
	c.report(c.arg(i))
	return c.textOf(as[*str](c.arg(i)))
}

// as returns what a value must refer to.
func as[T any](v value) T {
	held, is := v.ref.(T)
	if !is {
		panic(untold{})
	}
	return held
}
