package cil

import (
	"cmp"
	"encoding/binary"
	"math"

	"tribunal/shared/code/interpret"
	"tribunal/shared/formats/dotnet"
)

// valueSize is what one value costs.
const valueSize = 32

// array holds numbers as bytes, so that they can be copied and pointed to as such, and anything else as items.
type array struct {
	of     *dotnet.Type
	stored dotnet.Element
	width  int
	bytes  *interpret.Bytes
	items  []value
	// lengths is set for an array of several dimensions.
	lengths []int
	how     Scheme
	// doubt is unknown once something unknown is stored among the bytes, or at an unknown place. All of them then are.
	doubt value
	// changed is set until the content is next reported.
	changed bool
	// whole is the array of which this one is a span.
	whole *array
}

func (m *machine) newArray(of *dotnet.Type, length int) *array {
	if length < 0 {
		m.raise("System.OverflowException")
	}
	a := &array{of: of, stored: storage(of)}
	a.width = widthOf(a.stored)
	m.Alloc(valueSize)
	if a.width > 0 {
		m.AllocEach(length, a.width)
		a.bytes = &interpret.Bytes{Data: make([]byte, length*a.width)}
		return a
	}
	m.AllocEach(length, valueSize)
	a.items = make([]value, length)
	if a.stored == dotnet.ValueType {
		for i := range a.items {
			a.items[i] = m.zero(of)
		}
	}
	return a
}

// byteArray wraps bytes that are already paid for.
func byteArray(data *interpret.Bytes, how Scheme) *array {
	return &array{of: dotnet.BuiltIn(dotnet.Uint8), stored: dotnet.Uint8, width: 1, bytes: data, how: how, changed: how != 0}
}

func (m *machine) arrayOf(of *dotnet.Type, items []value) *array {
	a := m.newArray(of, len(items))
	for i, item := range items {
		m.setItem(a, i, item)
	}
	return a
}

func (a *array) length() int {
	if a.width > 0 {
		return len(a.bytes.Data) / a.width
	}
	return len(a.items)
}

// stride is the distance between the addresses of two items.
func (a *array) stride() int { return max(a.width, 1) }

func (m *machine) item(a *array, i int) value { return m.read(a, i*a.stride(), a.stored) }

func (m *machine) setItem(a *array, i int, v value) { m.write(a, i*a.stride(), a.stored, v) }

// span checks that count things from a start lie within a length.
func (m *machine) span(length, start, count int) {
	if start < 0 || count < 0 || start > length-count {
		m.raise("System.IndexOutOfRangeException")
	}
}

func (m *machine) read(a *array, at int, as dotnet.Element) value {
	if a.doubt.isUnknown() {
		return a.doubt
	}
	if a.width == 0 {
		m.span(len(a.items), at, 1)
		return a.items[at]
	}
	width := widthOf(as)
	if width == 0 {
		return unknown()
	}
	m.span(len(a.bytes.Data), at, width)
	var raw [8]byte
	copy(raw[:width], a.bytes.Data[at:])
	bits := binary.LittleEndian.Uint64(raw[:])
	v := narrow(int64(bits), as)
	switch as {
	case dotnet.Float32:
		v = float(float64(math.Float32frombits(uint32(bits))))
	case dotnet.Float64:
		v.kind = floatKind
	}
	v.how = a.how
	return v
}

func (m *machine) write(a *array, at int, as dotnet.Element, v value) {
	if a.width == 0 {
		m.span(len(a.items), at, 1)
		m.report(v)
		a.items[at] = v
		a.how |= v.scheme()
		return
	}
	v = unboxed(v)
	width := widthOf(as)
	if v.isUnknown() || v.ref != nil || width == 0 {
		a.doubt = derived(a.doubt, v)
		a.touch(0)
		return
	}
	m.span(len(a.bytes.Data), at, width)
	bits := uint64(v.n)
	if as == dotnet.Float32 {
		bits = uint64(math.Float32bits(float32(v.float())))
	}
	var raw [8]byte
	binary.LittleEndian.PutUint64(raw[:], bits)
	copy(a.bytes.Data[at:], raw[:width])
	a.touch(v.how | Built)
}

// touch notes a change to the bytes.
func (a *array) touch(how Scheme) {
	a.how |= how
	a.changed = true
	if a.whole != nil {
		a.whole.touch(how)
		if a.doubt.isUnknown() {
			a.whole.doubt = a.doubt
		}
	}
}

// view returns a span, which shares the items.
func (m *machine) view(a *array, start, count int) *array {
	m.span(a.length(), start, count)
	m.Alloc(4 * valueSize)
	part := *a
	part.whole = cmp.Or(a.whole, a)
	if a.width > 0 {
		part.bytes = &interpret.Bytes{Data: a.bytes.Data[start*a.width : (start+count)*a.width]}
	} else {
		part.items = a.items[start : start+count]
	}
	return &part
}

// itemsOf returns a copy of an array's items.
func (m *machine) itemsOf(a *array) []value {
	m.AllocEach(a.length(), valueSize)
	items := make([]value, a.length())
	for i := range items {
		items[i] = m.item(a, i)
	}
	return items
}

func (m *machine) unitsIn(a *array) []uint16 {
	m.Alloc(2 * a.length())
	units := make([]uint16, a.length())
	for i := range units {
		units[i] = uint16(m.item(a, i).n)
	}
	return units
}

func (m *machine) charArray(units []uint16, how Scheme) *array {
	a := m.newArray(dotnet.BuiltIn(dotnet.Char), len(units))
	for i, unit := range units {
		binary.LittleEndian.PutUint16(a.bytes.Data[2*i:], unit)
	}
	a.how = how
	return a
}

// copyBytes is memmove between arrays of numbers.
func (m *machine) copyBytes(from *array, start int, to *array, at, count int) {
	m.span(len(from.bytes.Data), start, count)
	m.span(len(to.bytes.Data), at, count)
	m.Scan(count)
	copy(to.bytes.Data[at:at+count], from.bytes.Data[start:])
	if from.doubt.isUnknown() {
		to.doubt = from.doubt
	}
	to.touch(from.how)
}

func (m *machine) copyItems(from *array, start int, to *array, at, count int) {
	if from.width > 0 && from.stored == to.stored {
		m.copyBytes(from, start*from.width, to, at*to.width, count*from.width)
		return
	}
	m.span(from.length(), start, count)
	m.AllocEach(count, valueSize)
	items := make([]value, count)
	for i := range items {
		items[i] = m.item(from, start+i)
	}
	for i, item := range items {
		m.setItem(to, at+i, item)
	}
}

// load reads through an address.
func (m *machine) load(from value, as dotnet.Element) value {
	switch place := from.ref.(type) {
	case *array:
		if from.kind == address {
			return m.read(place, int(from.n), as)
		}
	case *value:
		v := *place
		if v.kind == int32Kind && widthOf(as) > 0 && widthOf(as) < 4 {
			v.n = narrow(v.n, as).n
		}
		return v
	}
	return derived(from)
}

func (m *machine) store(to value, as dotnet.Element, v value) {
	switch place := to.ref.(type) {
	case *array:
		m.write(place, int(to.n), as, v)
	case *value:
		*place = v
	default:
		m.report(v)
	}
}

// pointee returns what an address points to, and any other value as it is.
func (m *machine) pointee(v value) value {
	if v.kind != address {
		return v
	}
	if a, is := v.ref.(*array); is {
		return m.load(v, a.stored)
	}
	return m.load(v, dotnet.Object)
}

// element does ldelem, ldelema and stelem.
func (m *machine) element(f *frame, in *dotnet.Instruction) {
	var stored value
	if in.Op == dotnet.Stelem {
		stored = f.pop()
	}
	index, holder := f.pop(), f.pop()
	a, isArray := holder.ref.(*array)
	if holder.isNull() {
		m.raise(nullReference)
	}
	if !isArray || index.isUnknown() {
		m.unknownElement(f, in, holder, derived(holder, index, stored))
		m.report(stored)
		return
	}
	m.span(a.length(), int(index.n), 1)
	at, as := int(index.n)*a.stride(), a.stored
	if widthOf(in.Kind) == a.width {
		as = in.Kind
	}
	switch in.Op {
	case dotnet.Ldelema:
		f.push(value{kind: address, n: int64(at), ref: a})
	case dotnet.Stelem:
		m.write(a, at, as, stored)
	default:
		v := m.copied(m.read(a, at, as))
		v.how |= index.how & Xor
		f.push(v)
	}
}

func (m *machine) unknownElement(f *frame, in *dotnet.Instruction, holder, result value) {
	if a, isArray := holder.ref.(*array); isArray && in.Op != dotnet.Ldelem {
		a.doubt = result
	}
	if in.Op != dotnet.Stelem {
		f.push(result)
	}
}
