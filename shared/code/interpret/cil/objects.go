package cil

import (
	"iter"
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/formats/dotnet"
)

const (
	nullReference = "System.NullReferenceException"
	maxAncestors  = 32
)

// object is an instance of one of the assembly's types, or an exception.
type object struct {
	of     *dotnet.Type
	fields map[*dotnet.Member]*value
	// isOpen is set when code that was not followed may have written to it, so that fields never set are unknown.
	isOpen bool
	// base stands in for the part that another assembly's type provides.
	base value
	// how is the scheme of what was read from it, if it is a stream.
	how Scheme
}

// generics are the arguments of a frame's type and method.
type generics struct{ ofType, ofMethod []*dotnet.Type }

// bind replaces the variables in a type.
func (m *machine) bind(t *dotnet.Type, g generics) *dotnet.Type {
	if t == nil {
		return dotnet.BuiltIn(dotnet.Invalid)
	}
	switch {
	case t.Kind == dotnet.TypeVar && t.Number < len(g.ofType):
		return g.ofType[t.Number]
	case t.Kind == dotnet.MethodVar && t.Number < len(g.ofMethod):
		return g.ofMethod[t.Number]
	case t.Of == nil && t.Args == nil || g.ofType == nil && g.ofMethod == nil:
		return t
	}
	m.Step(2)
	bound := *t
	bound.Args = m.bindAll(t.Args, g)
	if t.Of != nil {
		bound.Of = m.bind(t.Of, g)
	}
	return &bound
}

func (m *machine) bindAll(types []*dotnet.Type, g generics) []*dotnet.Type {
	if len(types) == 0 || g.ofType == nil && g.ofMethod == nil {
		return types
	}
	m.Step(len(types))
	bound := make([]*dotnet.Type, len(types))
	for i, t := range types {
		bound[i] = m.bind(t, g)
	}
	return bound
}

// storage is the kind of a type, or for an enumeration that of its numbers.
func storage(t *dotnet.Type) dotnet.Element {
	if t.Def != nil && t.Def.Base.Name == "System.Enum" && len(t.Def.Fields) > 0 {
		return t.Def.Fields[0].Returns.Kind
	}
	return t.Kind
}

// zero returns the value that a variable of a type starts with.
func (m *machine) zero(t *dotnet.Type) value {
	switch stored := storage(t); {
	case isFloat(stored):
		return float(0)
	case widthOf(stored) > 0:
		return narrow(0, stored)
	case stored == dotnet.ValueType:
		return refer(m.newObject(t))
	}
	return value{}
}

func (m *machine) newObject(of *dotnet.Type) *object {
	m.Alloc(3 * valueSize)
	return &object{of: of}
}

// copied copies a structure, and leaves other values as they are.
func (m *machine) copied(v value) value {
	o, is := v.ref.(*object)
	if !is || o.of.Kind != dotnet.ValueType || o.of.Def == nil {
		return v
	}
	m.Enter()
	defer m.Leave()
	twin := m.newObject(o.of)
	twin.isOpen = o.isOpen
	for field, held := range o.fields {
		*m.fieldOf(twin, field) = m.copied(*held)
	}
	return refer(twin)
}

func (m *machine) fieldOf(o *object, field *dotnet.Member) *value {
	held := o.fields[field]
	if held == nil {
		m.Alloc(3 * valueSize)
		held = new(unknown())
		if !o.isOpen {
			*held = m.zero(m.bind(field.Returns, generics{ofType: o.of.Args}))
		}
		if o.fields == nil {
			o.fields = map[*dotnet.Member]*value{}
		}
		o.fields[field] = held
	}
	return held
}

// instanceField returns the place of a field. That of an unknown object is a place of its own.
func (m *machine) instanceField(holder value, field *dotnet.Member) *value {
	if field.Def != nil && field.Def.IsStatic {
		return m.staticField(field)
	}
	holder = m.pointee(holder)
	o, isObject := holder.ref.(*object)
	switch {
	case isObject && field.Def != nil:
		return m.fieldOf(o, field.Def)
	case holder.isNull() && field.Def != nil:
		m.raise(nullReference)
	}
	if pair, is := holder.ref.(*collection); is && strings.HasPrefix(field.Name, "Item") {
		if at := int(field.Name[len(field.Name)-1] - '1'); at < len(pair.items) {
			return &pair.items[at]
		}
	}
	return new(derived(holder))
}

func (m *machine) staticField(reference *dotnet.Member) *value {
	field := reference.Def
	if field == nil {
		return new(m.libraryField(reference))
	}
	m.initialise(field.Owner.Def)
	held := m.statics[field]
	if held == nil {
		held = new(m.firstValue(field))
		m.statics[field] = held
	}
	return held
}

func (m *machine) firstValue(field *dotnet.Member) value {
	stored := storage(field.Returns)
	if field.RVA != 0 && widthOf(stored) > 0 {
		return m.read(m.fieldData(field), 0, stored)
	}
	// Flags and tables that are filled on first use must read as empty, and a key that other code sets must not read as zero.
	isPlain := stored == dotnet.String || widthOf(stored) > 0 && stored != dotnet.Bool
	if m.unfinished[field.Owner.Def] || !m.fromStart && isPlain && m.index.Assigned[field] {
		return unknown()
	}
	return m.zero(field.Returns)
}

// fieldData returns the bytes that the file holds for a field.
func (m *machine) fieldData(field *dotnet.Member) *array {
	size := uint32(widthOf(field.Returns.Kind))
	if field.Returns.Def != nil {
		size = field.Returns.Def.Size
	}
	m.Alloc(int(m.index.File().Locate(field.RVA, size).Size))
	return byteArray(&interpret.Bytes{Data: m.index.Data(field.RVA, size)}, 0)
}

// ancestry yields a type and its bases, up to the first that another assembly defines.
func (m *machine) ancestry(t *dotnet.Type) iter.Seq[*dotnet.Type] {
	return func(yield func(*dotnet.Type) bool) {
		for range maxAncestors {
			if !yield(t) || t.Def == nil {
				return
			}
			t = m.bind(t.Def.Base, generics{ofType: t.Args})
		}
	}
}

// override finds the method that a virtual call reaches in an object, and the type that has it. It is nil for a library's.
func (m *machine) override(of *dotnet.Type, declared *dotnet.Member) (*dotnet.Member, *dotnet.Type) {
	for t := range m.ancestry(of) {
		if t.Def == nil {
			break
		}
		m.Step((len(t.Def.Overrides) + len(t.Def.Methods)) / 4)
		for _, o := range t.Def.Overrides {
			if o.Declared.Name == declared.Name && o.Declared.Owner.Name == declared.Owner.Name && o.Declared.SameParams(declared) {
				return o.Body, t
			}
		}
		var alike []*dotnet.Member
		for _, method := range t.Def.Methods {
			if !method.IsVirtual || method.Name != declared.Name || len(method.Params) != len(declared.Params) {
				continue
			}
			if method.SameParams(declared) {
				return method, t
			}
			alike = append(alike, method)
		}
		// A generic type's method is written with variables where the one that implements it has types.
		if len(alike) == 1 && declared.Owner.Args != nil {
			return alike[0], t
		}
	}
	return nil, nil
}

// typeOf returns the type of a value, or nil if it is not known.
func typeOf(v value) *dotnet.Type {
	switch x := v.ref.(type) {
	case *str:
		return dotnet.BuiltIn(dotnet.String)
	case *array:
		return &dotnet.Type{Kind: dotnet.Vector, Of: x.of}
	case *object:
		return x.of
	case *boxed:
		return x.of
	case *foreign:
		return x.of
	}
	return nil
}

// isInstance tests a value's type. Interfaces and the library's families of types are not known.
func (m *machine) isInstance(v value, wanted *dotnet.Type) (is, known bool) {
	actual := typeOf(v)
	switch {
	case v.isNull():
		return false, true
	case wanted.Kind == dotnet.Object && !v.isUnknown():
		return true, true
	case actual == nil:
		return false, false
	case actual.Kind == dotnet.Vector && wanted.Kind == dotnet.Vector:
		same := actual.Of.Kind == wanted.Of.Kind && actual.Of.Name == wanted.Of.Name
		return same, same || widthOf(actual.Of.Kind) > 0
	}
	for t := range m.ancestry(actual) {
		if t.Name == wanted.Name && t.Name != "" {
			return true, true
		}
	}
	isInterface := wanted.Def != nil && wanted.Def.Base.Kind == dotnet.Invalid
	return false, !isInterface && (wanted.Def != nil || wanted.Kind != dotnet.Class)
}

// catches reports whether a handler takes an exception.
func (m *machine) catches(wanted *dotnet.Type, exception value) bool {
	if is, _ := m.isInstance(exception, wanted); is {
		return true
	}
	general := []string{"System.Exception", "System.Object", "System.SystemException"}
	if thrown := typeOf(exception); thrown != nil && (thrown.Name == overflow || thrown.Name == "System.DivideByZeroException") {
		general = append(general, "System.ArithmeticException")
	}
	return slices.Contains(general, wanted.Name)
}

// spoil makes unknown what code that is not followed could have written to.
func (m *machine) spoil(v value, sources ...value) {
	switch x := v.ref.(type) {
	case *array:
		if x.width > 0 {
			m.report(refer(x))
			x.doubt = derived(sources...)
		}
	case *value:
		*x = derived(sources...)
	case *object:
		x.isOpen = true
	case *collection:
		x.isOpen = true
	case *foreign:
		m.spoilForeign(x)
	}
}
