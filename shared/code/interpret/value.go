package interpret

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret/pure"
)

// Value is nil, a bool, an int64, a float64, a string, a Char, a *big.Int, an Unknown, a *Bytes, a *List, a *Map or an Object.
// A front end may add types of its own.
type Value = any

// Char is one unit of UTF-16.
type Char uint16

// Bytes is an array of bytes.
type Bytes struct {
	Data []byte
	// Taint is set once something unknown was written to it. Then none of its bytes is known.
	Taint *Unknown
}

// Spoil says that unknown values were written to the array.
func (b *Bytes) Spoil(values ...Value) {
	b.Taint = &Unknown{From: union(b.Sources(), Sources(values...))}
}

// Sources lists the effects whose results were written to the array.
func (b *Bytes) Sources() []int {
	if b.Taint == nil {
		return nil
	}
	return b.Taint.From
}

// List is an array, or a list that can grow.
type List struct{ Items []Value }

// Unknown is a value that depends on the machine, on the network, or on something that has no model.
type Unknown struct {
	// Text is what is known of it as a string, such as `%TEMP%\a.exe`. It is empty when nothing is.
	Text string
	// Name says how the code got it, such as "Excel.Application.Workbooks".
	Name string
	// From are the places of the effects whose results flow into it.
	From []int
}

// Object stands in for an object of the host. Members' names are in lower case.
type Object interface {
	// Call calls a method or reads a property. The default member's name is empty.
	// It reports false for a member that has no model.
	Call(m *Machine, member string, args Args) (Value, bool)
	// Set writes a property.
	Set(m *Machine, member string, value Value)
	// Class names the object's kind, such as "WScript.Shell".
	Class() string
}

// Args are the arguments of a call. One that is missing is nil.
type Args []Value

// At returns an argument.
func (a Args) At(i int) Value {
	if i < 0 || i >= len(a) {
		return nil
	}
	return a[i]
}

// Text returns an argument as a string.
func (a Args) Text(i int) string { return Text(a.At(i)) }

// Int returns an argument as a number, or the fallback when it is missing or is none.
func (a Args) Int(i, fallback int) int {
	if n, ok := Int(a.At(i)); ok && a.At(i) != nil {
		return int(max(min(n, 1<<40), -1<<40))
	}
	return fallback
}

// Bytes returns an argument as bytes, or nil.
func (a Args) Bytes(i int) []byte {
	data, _ := BytesOf(a.At(i))
	return data
}

// Known reports whether no argument is unknown.
func (a Args) Known() bool {
	for _, v := range a {
		if IsUnknown(v) {
			return false
		}
	}
	return true
}

// IsUnknown reports whether the value is an Unknown.
func IsUnknown(v Value) bool {
	_, is := v.(Unknown)
	return is
}

// Derived returns an unknown value into which the given ones flow.
func Derived(values ...Value) Unknown { return Unknown{From: Sources(values...)} }

// Sources lists the effects whose results flow into the values.
func Sources(values ...Value) []int {
	var from []int
	for _, v := range values {
		switch v := v.(type) {
		case Unknown:
			from = union(from, v.From)
		case interface{ Sources() []int }:
			from = union(from, v.Sources())
		case *List:
			for _, item := range v.Items[:min(len(v.Items), 64)] {
				if unknown, is := item.(Unknown); is {
					from = union(from, unknown.From)
				}
			}
		}
	}
	return from
}

// Text words a value as .NET and Visual Basic do. What is not known, and what is no scalar, is effect.Unknown.
func Text(v Value) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	case Char:
		return pure.FromUnits([]uint16{uint16(v)})
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		return strconv.FormatFloat(v, 'G', 15, 64)
	case bool:
		if v {
			return "True"
		}
		return "False"
	case Unknown:
		if v.Text != "" {
			return v.Text
		}
	case interface{ String() string }:
		return v.String()
	}
	return effect.Unknown
}

// Number returns a value as an int64 or a float64. Text may be decimal, or hexadecimal after 0x or &H.
func Number(v Value) (Value, bool) {
	switch x := v.(type) {
	case int64, float64:
		return v, true
	case nil:
		return int64(0), true
	case Char:
		return int64(x), true
	case *big.Int:
		if x.IsInt64() {
			return x.Int64(), true
		}
		f, _ := x.Float64()
		return f, true
	case bool:
		if x {
			return int64(1), true
		}
		return int64(0), true
	case string:
		return parseNumber(x)
	}
	return nil, false
}

func parseNumber(s string) (Value, bool) {
	if len(s) > 400 {
		return nil, false
	}
	s = strings.ToLower(strings.TrimSpace(s))
	base := 10
	if len(s) > 2 {
		switch s[:2] {
		case "0x", "&h":
			s, base = s[2:], 16
		case "&o":
			s, base = s[2:], 8
		case "0b":
			s, base = s[2:], 2
		}
	}
	if n, err := strconv.ParseInt(s, base, 64); err == nil {
		return n, true
	}
	f, err := strconv.ParseFloat(s, 64)
	return f, err == nil && base == 10 && !strings.ContainsAny(s, "n_")
}

// Int returns a value as a whole number. Halves round to even.
func Int(v Value) (int64, bool) {
	if n, is := v.(int64); is {
		return n, true
	}
	number, ok := Number(v)
	if f, is := number.(float64); is {
		if !ok || !(math.Abs(f) < 1<<63) {
			return 0, false
		}
		return int64(math.RoundToEven(f)), true
	}
	n, _ := number.(int64)
	return n, ok
}

// Float returns a value as a real number.
func Float(v Value) (float64, bool) {
	number, ok := Number(v)
	if n, is := number.(int64); is {
		return float64(n), true
	}
	f, _ := number.(float64)
	return f, ok
}

// BytesOf returns the bytes of an array of bytes, which it shares, or of a list of numbers.
func BytesOf(v Value) ([]byte, bool) {
	switch v := v.(type) {
	case *Bytes:
		return v.Data, v.Taint == nil
	case *List:
		data := make([]byte, len(v.Items))
		for i, item := range v.Items {
			n, ok := Int(item)
			if !ok {
				return nil, false
			}
			data[i] = byte(n)
		}
		return data, true
	}
	return nil, false
}

// Map is a table that keeps its keys in the order in which they came.
type Map struct {
	Keys, Values []Value
	// IgnoresCase makes keys equal that differ only in case.
	IgnoresCase bool
	places      map[string]int
}

func (t *Map) key(key Value) string {
	// A look-up is not paid for by its length, so a very long key is told by its ends.
	const end = 1024
	name := Text(key)
	if len(name) > 2*end {
		name = name[:end] + strconv.Itoa(len(name)) + name[len(name)-end:]
	}
	if t.IgnoresCase {
		return strings.ToLower(name)
	}
	return name
}

// Get returns the value of a key.
func (t *Map) Get(key Value) (Value, bool) {
	place, has := t.places[t.key(key)]
	if !has {
		return nil, false
	}
	return t.Values[place], true
}

// Put sets the value of a key.
func (t *Map) Put(m *Machine, key, value Value) {
	name := t.key(key)
	m.Scan(len(name))
	if place, has := t.places[name]; has {
		t.Values[place] = value
		return
	}
	m.Alloc(96 + len(name))
	if t.places == nil {
		t.places = map[string]int{}
	}
	t.places[name] = len(t.Keys)
	t.Keys = append(t.Keys, key)
	t.Values = append(t.Values, value)
}

// Remove takes a key out.
func (t *Map) Remove(m *Machine, key Value) {
	gone := t.key(key)
	keys, values := t.Keys, t.Values
	*t = Map{IgnoresCase: t.IgnoresCase}
	m.Step(len(keys))
	for i, kept := range keys {
		if t.key(kept) != gone {
			t.Put(m, kept, values[i])
		}
	}
}

// Whole returns a real number as an int64, if it is exactly one.
func Whole(f float64) Value {
	if f == math.Trunc(f) && math.Abs(f) < 1<<53 {
		return int64(f)
	}
	return f
}
