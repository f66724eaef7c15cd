package cil

import (
	"math"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pure"
	"tribunal/shared/formats/dotnet"
)

type kind uint8

// The kinds of value on the stack. A null reference is the zero value, and also serves as the number zero.
const (
	reference kind = iota
	int32Kind
	int64Kind
	floatKind
	// address points into an array, at the byte or item n, or to a variable.
	address
	unknownKind
)

// value is what the stack, a variable or a field holds.
type value struct {
	kind kind
	// how says what was done to make a number.
	how Scheme
	n   int64
	// ref is a *str, *array, *object, *boxed, *delegate, *foreign, *collection, *cursor or *mirror. In an address it is an
	// *array or a *value, and in an unknown value it may be an *interpret.Unknown.
	ref any
}

func unknown() value                     { return value{kind: unknownKind} }
func integer(n int) value                { return value{kind: int32Kind, n: int64(int32(n))} }
func float(f float64) value              { return value{kind: floatKind, n: int64(math.Float64bits(f))} }
func refer(to any) value                 { return value{ref: to} }
func addressOf(variable *value) value    { return value{kind: address, ref: variable} }
func vague(what interpret.Unknown) value { return value{kind: unknownKind, ref: &what} }

func boolean(b bool) value {
	if b {
		return integer(1)
	}
	return integer(0)
}

func (v value) isUnknown() bool { return v.kind == unknownKind }
func (v value) isNull() bool    { return v.kind == reference && v.ref == nil }
func (v value) isTrue() bool    { return v.n != 0 || v.ref != nil }

func (v value) float() float64 {
	if v.kind == floatKind {
		return math.Float64frombits(uint64(v.n))
	}
	return float64(v.n)
}

// derived returns an unknown value into which the given ones flow.
func derived(values ...value) value {
	var sources []interpret.Value
	for _, v := range values {
		if a, is := v.ref.(*array); is {
			v = a.doubt
		}
		if what, is := v.ref.(*interpret.Unknown); is && what.From != nil {
			sources = append(sources, *what)
		}
	}
	if sources == nil {
		return unknown()
	}
	return vague(interpret.Derived(sources...))
}

// scheme says what was done to make a value of any kind.
func (v value) scheme() Scheme {
	switch x := v.ref.(type) {
	case *str:
		return x.how
	case *array:
		return x.how
	case *boxed:
		if x.of.Kind == dotnet.Char { // another number's digits hide nothing
			return x.how
		}
	case *foreign:
		return *x.how
	case *object:
		return x.how
	case *collection:
		return x.how
	}
	return v.how
}

// narrow cuts a number to a type, and widens it again as the stack holds it.
func narrow(n int64, to dotnet.Element) value {
	switch to {
	case dotnet.Int8:
		n = int64(int8(n))
	case dotnet.Uint8, dotnet.Bool:
		n = int64(uint8(n))
	case dotnet.Int16:
		n = int64(int16(n))
	case dotnet.Uint16, dotnet.Char:
		n = int64(uint16(n))
	case dotnet.Int32, dotnet.Uint32:
		n = int64(int32(n))
	default:
		return value{kind: int64Kind, n: n}
	}
	return value{kind: int32Kind, n: n}
}

// widthOf is the size of a number in memory, and zero for other types.
func widthOf(of dotnet.Element) int {
	switch of {
	case dotnet.Bool, dotnet.Int8, dotnet.Uint8:
		return 1
	case dotnet.Char, dotnet.Int16, dotnet.Uint16:
		return 2
	case dotnet.Int32, dotnet.Uint32, dotnet.Float32:
		return 4
	case dotnet.Int64, dotnet.Uint64, dotnet.Float64:
		return 8
	}
	return 0
}

func isFloat(of dotnet.Element) bool { return of == dotnet.Float32 || of == dotnet.Float64 }

// str is a string. One that the code made has a scheme, and the place at which it appeared.
type str struct {
	text  string
	units []uint16
	how   Scheme
	place site
	// pinned holds the characters once the code has taken their address, and so may write to them.
	pinned *array
	// reported is the place for which it was last reported.
	reported site
}

func (m *machine) textOf(s *str) string {
	if s.pinned != nil {
		s.units = m.unitsIn(s.pinned)
		s.units = s.units[:len(s.units)-1]
		s.text, s.how = pure.FromUnits(s.units), s.how|s.pinned.how
	}
	return s.text
}

func (m *machine) unitsOf(s *str) []uint16 {
	if text := m.textOf(s); s.units == nil {
		m.Alloc(2 * len(text))
		s.units = pure.Units(text)
	}
	return s.units
}

// newText makes a string at the current instruction.
func (m *machine) newText(text string, how Scheme) value {
	return refer(&str{text: text, how: how, place: m.here()})
}

// boxed is a value with its type.
type boxed struct {
	value
	of *dotnet.Type
}

// box makes an object of a number, and leaves other values as they are.
func box(v value, of *dotnet.Type) value {
	if v.kind == int32Kind || v.kind == int64Kind || v.kind == floatKind {
		return refer(&boxed{v, of})
	}
	return v
}

func unboxed(v value) value {
	if b, is := v.ref.(*boxed); is {
		return b.value
	}
	return v
}

// delegate is a method with its receiver. The address of a method is one with none.
type delegate struct {
	method   *dotnet.Member
	generics generics
	target   value
	// before is called first, in a delegate that combines several.
	before *delegate
}
