package dotnet

import (
	"strconv"
	"strings"

	"tribunal/shared/formats/extent"
)

// Element is the kind of a type, with the values that signatures give it.
type Element uint8

// The kinds of type. Invalid is that of a type that could not be read.
const (
	Invalid Element = iota
	Void
	Bool
	Char
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float32
	Float64
	String
	Pointer
	ByRef
	ValueType
	Class
	TypeVar
	Array
	genericInstance
	typedRef
	_
	NativeInt
	NativeUint
	_
	functionPointer
	Object
	Vector
	MethodVar
	requiredModifier
	optionalModifier
	sentinel Element = 0x41
	pinned   Element = 0x45
)

// builtIn has each built-in type's name in the library, and in listings.
var builtIn = [...]struct{ name, keyword string }{
	Invalid: {"", "unknown"}, Void: {"System.Void", "void"}, Bool: {"System.Boolean", "bool"}, Char: {"System.Char", "char"},
	Int8: {"System.SByte", "int8"}, Uint8: {"System.Byte", "uint8"}, Int16: {"System.Int16", "int16"}, Uint16: {"System.UInt16", "uint16"},
	Int32: {"System.Int32", "int32"}, Uint32: {"System.UInt32", "uint32"}, Int64: {"System.Int64", "int64"}, Uint64: {"System.UInt64", "uint64"},
	Float32: {"System.Single", "float32"}, Float64: {"System.Double", "float64"}, String: {"System.String", "string"},
	typedRef: {"System.TypedReference", "typedref"}, NativeInt: {"System.IntPtr", "native int"}, NativeUint: {"System.UIntPtr", "native uint"},
	functionPointer: {"", "method"}, Object: {"System.Object", "object"},
}

// Type is a type as code refers to it.
type Type struct {
	Kind Element
	// Name is the full name, with "/" before a nested type's. It is empty for arrays, pointers and variables.
	Name string
	// Def is set when this assembly defines the type.
	Def *TypeDef
	// Of is what an array holds or a pointer points to.
	Of *Type
	// Args are those of a generic type.
	Args []*Type
	// Number is an array's rank, or a variable's place.
	Number int
}

// BuiltIn returns a built-in type.
func BuiltIn(kind Element) *Type { return &Type{Kind: kind, Name: builtIn[kind].name} }

// Named returns the type of a full name, which another assembly defines.
func Named(name string) *Type {
	for kind, known := range builtIn {
		if known.name == name {
			return BuiltIn(Element(kind))
		}
	}
	return &Type{Kind: Class, Name: name}
}

// maxWritten bounds the text of a type or a signature, whose parts can be shared many times over.
const maxWritten = 2048

// String writes the type as listings do.
func (t *Type) String() string {
	var b strings.Builder
	t.write(&b)
	return b.String()
}

func (t *Type) write(b *strings.Builder) {
	switch t.Kind {
	case Class, ValueType:
		b.WriteString(t.Name)
		if len(t.Args) > 0 {
			writeList(b, "<", t.Args, ">")
		}
	case TypeVar:
		b.WriteString("!" + strconv.Itoa(t.Number))
	case MethodVar:
		b.WriteString("!!" + strconv.Itoa(t.Number))
	case Pointer:
		t.Of.write(b)
		b.WriteString("*")
	case ByRef:
		t.Of.write(b)
		b.WriteString("&")
	case Vector, Array:
		t.Of.write(b)
		b.WriteString("[" + strings.Repeat(",", max(t.Number-1, 0)) + "]")
	default:
		b.WriteString(builtIn[t.Kind].keyword)
	}
}

func writeList(b *strings.Builder, before string, types []*Type, after string) {
	b.WriteString(before)
	for i, t := range types {
		if b.Len() > maxWritten {
			b.WriteString("…")
			break
		}
		if i > 0 {
			b.WriteString(", ")
		}
		t.write(b)
	}
	b.WriteString(after)
}

// Signature is that of a method. A field's has only Returns, and a list of locals only Params.
type Signature struct {
	HasThis, IsField bool
	Returns          *Type
	Params           []*Type
}

// Compressed reads an unsigned number of one, two or four bytes, from a big-endian cursor.
func Compressed(c *extent.Cursor) uint32 {
	first := uint32(c.U8())
	switch {
	case first >= 0xc0:
		return first&0x1f<<24 | uint32(c.U8())<<16 | uint32(c.U16())
	case first >= 0x80:
		return first&0x3f<<8 | uint32(c.U8())
	}
	return first
}

// heapItem returns an item of the heap of blobs or of strings.
func heapItem(heap []byte, index uint32) []byte {
	c := extent.Big(heap, uint64(index))
	return c.Take(uint64(Compressed(c)))
}

func (l *loader) signature(blob uint32) *Signature {
	if l.signatures[blob] == nil {
		l.signatures[blob] = l.readSignature(extent.Big(heapItem(l.blobs, blob), 0), 0)
	}
	return l.signatures[blob]
}

func (l *loader) readSignature(c *extent.Cursor, depth int) *Signature {
	const ofField, ofLocals, ofInstance, generic, hasThis, explicitThis = 6, 7, 10, 0x10, 0x20, 0x40
	convention := c.U8()
	switch convention & 0xf {
	case ofField:
		return &Signature{IsField: true, Returns: l.readType(c, depth)}
	case ofLocals, ofInstance:
		return &Signature{Returns: BuiltIn(Void), Params: l.readTypes(c, Compressed(c), depth)}
	}
	if convention&generic != 0 {
		Compressed(c)
	}
	count := Compressed(c)
	return &Signature{HasThis: convention&(hasThis|explicitThis) == hasThis, Returns: l.readType(c, depth), Params: l.readTypes(c, count, depth)}
}

func (l *loader) readTypes(c *extent.Cursor, count uint32, depth int) (types []*Type) {
	for ; count > 0 && len(c.Rest) > 0 && l.typesLeft > 0; count-- {
		types = append(types, l.readType(c, depth))
	}
	return types
}

func (l *loader) readType(c *extent.Cursor, depth int) *Type {
	const maxDepth, maxRank = 48, 32
	l.typesLeft--
	if depth > maxDepth || l.typesLeft < 0 {
		c.Rest = nil
		return l.builtIn[Invalid]
	}
	switch kind := Element(c.U8()); kind {
	case requiredModifier, optionalModifier:
		Compressed(c)
		return l.readType(c, depth+1)
	case sentinel, pinned:
		return l.readType(c, depth+1)
	case Pointer, ByRef, Vector:
		return &Type{Kind: kind, Of: l.readType(c, depth+1)}
	case Class, ValueType:
		return l.namedType(Compressed(c))
	case TypeVar, MethodVar:
		return &Type{Kind: kind, Number: int(Compressed(c))}
	case genericInstance:
		c.U8()
		instance := *l.namedType(Compressed(c))
		instance.Args = l.readTypes(c, Compressed(c), depth+1)
		return &instance
	case Array:
		array := &Type{Kind: Array, Of: l.readType(c, depth+1), Number: int(min(Compressed(c), maxRank))}
		for range 2 { // its sizes, and then its lower bounds
			for range min(Compressed(c), maxRank) {
				Compressed(c)
			}
		}
		return array
	case functionPointer:
		l.readSignature(c, depth+1)
		return l.builtIn[kind]
	default:
		if int(kind) >= len(builtIn) || builtIn[kind].keyword == "" {
			kind = Invalid
		}
		return l.builtIn[kind]
	}
}

// namedType resolves a coded index of a definition or a reference, which is all that a signature may hold.
func (l *loader) namedType(coded uint32) *Type {
	if coded&3 > 1 {
		return l.builtIn[Invalid]
	}
	return l.Type(typeToken(coded))
}
