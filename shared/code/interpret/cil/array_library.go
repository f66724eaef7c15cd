package cil

import (
	"slices"

	"tribunal/shared/code/interpret"
	"tribunal/shared/formats/dotnet"
)

func (c *libraryCall) ofArrays() (value, bool) {
	if c.Owner.Kind == dotnet.Array {
		return c.ofGrid(), true
	}
	switch c.owner {
	case "Span", "ReadOnlySpan", "MemoryExtensions":
		return c.ofSpan(), true
	case "Array", "Buffer":
		if !c.HasThis {
			return c.ofArrayClass(), true
		}
	}
	if a, isArray := c.this.ref.(*array); isArray && c.owner != "Object" {
		return c.ofArray(a), true
	}
	return value{}, false
}

// numbers returns a value that must be an array of numbers.
func numbers(v value) *array {
	a := as[*array](v)
	if a.width == 0 {
		panic(untold{})
	}
	return a
}

// ofGrid models arrays of several dimensions.
func (c *libraryCall) ofGrid() value {
	if c.Name == ".ctor" {
		var lengths []int
		total := 1
		for i := range c.args {
			lengths = append(lengths, c.number(i))
			total = min(total*min(max(c.number(i), 0), 1<<31), 1<<31)
		}
		a := c.newArray(c.bind(c.Owner.Of, c.frameGenerics()), total)
		a.lengths = lengths
		return refer(a)
	}
	a, at := as[*array](c.this), 0
	for i, length := range a.lengths {
		c.span(length, c.number(i), 1)
		at = at*length + c.number(i)
	}
	switch c.Name {
	case "Set":
		c.setItem(a, at, c.arg(len(a.lengths)))
	case "Address":
		return value{kind: address, n: int64(at * a.stride()), ref: a}
	}
	return c.item(a, at)
}

func (m *machine) frameGenerics() generics {
	if m.frame == nil {
		return generics{}
	}
	return m.frame.generics
}

func (c *libraryCall) ofArray(a *array) value {
	switch c.Name {
	case "get_Length", "get_Count", "get_LongLength":
		return narrow(int64(a.length()), c.Returns.Kind)
	case "GetLength", "GetUpperBound":
		lengths := a.lengths
		if lengths == nil {
			lengths = []int{a.length()}
		}
		c.span(len(lengths), c.number(0), 1)
		if c.Name == "GetUpperBound" {
			return integer(lengths[c.number(0)] - 1)
		}
		return integer(lengths[c.number(0)])
	case "GetLowerBound":
		return integer(0)
	case "get_Item":
		return c.item(a, c.number(0))
	case "GetValue":
		return box(c.item(a, c.number(0)), a.of)
	case "SetValue":
		c.setItem(a, c.number(1), c.arg(0))
	case "set_Item":
		c.setItem(a, c.number(0), c.arg(1))
	case "Clone", "ToArray":
		return refer(c.resized(a, a.length()))
	case "CopyTo":
		c.copyItems(a, 0, as[*array](c.arg(0)), c.numberOr(1, 0), a.length())
	default:
		return c.query(c.this, c.args)
	}
	return value{}
}

func (m *machine) resized(a *array, length int) *array {
	made := m.newArray(a.of, length)
	made.lengths = a.lengths
	m.copyItems(a, 0, made, 0, min(a.length(), length))
	return made
}

func (c *libraryCall) ofArrayClass() value {
	switch c.Name {
	case "Empty":
		return c.collect(nil, 0)
	case "CreateInstance":
		return refer(c.newArray(as[*mirror](c.arg(0)).typeOnly(), c.number(1)))
	case "Resize":
		old := c.newArray(itemType(itemType(c.param(0))), 0)
		if held := c.pointee(c.arg(0)); !held.isNull() {
			old = as[*array](held)
		}
		c.store(c.args[0], dotnet.Object, refer(c.resized(old, c.number(1))))
	case "BlockCopy":
		c.copyBytes(numbers(c.arg(0)), c.number(1), numbers(c.arg(2)), c.number(3), c.number(4))
	case "ByteLength":
		return integer(len(numbers(c.arg(0)).bytes.Data))
	case "GetByte":
		return c.read(numbers(c.arg(0)), c.number(1), dotnet.Uint8)
	case "Copy", "ConstrainedCopy":
		if len(c.args) == 3 {
			c.copyItems(as[*array](c.args[0]), 0, as[*array](c.args[1]), 0, c.number(2))
		} else {
			c.copyItems(as[*array](c.arg(0)), c.number(1), as[*array](c.arg(2)), c.number(3), c.number(4))
		}
	case "Reverse", "Clear":
		a := as[*array](c.arg(0))
		part := c.view(a, c.numberOr(1, 0), c.numberOr(2, a.length()))
		if c.Name == "Clear" {
			c.report(c.args[0])
			c.copyItems(c.newArray(a.of, part.length()), 0, part, 0, part.length())
		} else {
			c.reverse(part)
		}
	case "Sort":
		c.sortArray(as[*array](c.arg(0)))
	default:
		return c.query(c.arg(0), c.args[1:])
	}
	return value{}
}

func (m *machine) reverse(a *array) {
	m.Scan(4 * a.length())
	slices.Reverse(a.items)
	if a.width > 0 {
		slices.Reverse(a.bytes.Data)
		for item := range slices.Chunk(a.bytes.Data, a.width) {
			slices.Reverse(item)
		}
		a.touch(Built)
	}
}

// sortArray sorts an array, or an array of keys with one of items.
func (c *libraryCall) sortArray(a *array) {
	keys, sorted, comparison := c.itemsOf(a), []*array{a}, c.args[1:]
	if len(c.args) == 2 {
		if items, is := c.args[1].ref.(*array); is && items.length() == a.length() {
			sorted, comparison = append(sorted, items), nil
		}
	}
	for _, each := range sorted {
		for i, item := range c.sortedBy(c.itemsOf(each), keys, comparison...) {
			c.setItem(each, i, item)
		}
	}
}

// ofSpan models a span as an array that shares another's items.
func (c *libraryCall) ofSpan() value {
	whole, rest := c.this, 0
	if c.Name == ".ctor" || !c.HasThis {
		whole, rest = c.arg(0), 1
	}
	if s, isText := whole.ref.(*str); isText {
		whole = refer(c.charArray(c.unitsOf(s), s.how))
	}
	a := numbers(whole)
	switch c.Name {
	case ".ctor", "op_Implicit", "AsSpan", "Slice":
		if whole.kind == address {
			return refer(c.spanAt(a, int(whole.n), itemType(c.returns()), c.number(1)))
		}
		start := c.numberOr(rest, 0)
		return refer(c.view(a, start, c.numberOr(rest+1, a.length()-start)))
	case "get_Item":
		c.span(a.length(), c.number(0), 1)
		return value{kind: address, n: int64(c.number(0) * a.width), ref: a}
	case "Reverse":
		c.reverse(a)
		return value{}
	}
	return c.ofArray(a)
}

// spanAt views the bytes at an address as items of a type.
func (m *machine) spanAt(a *array, at int, of *dotnet.Type, count int) *array {
	part := m.view(a, 0, 0)
	part.of, part.stored, part.width = of, of.Kind, widthOf(of.Kind)
	if part.width == 0 {
		panic(untold{})
	}
	m.span(len(a.bytes.Data), at, count*part.width)
	part.bytes = &interpret.Bytes{Data: a.bytes.Data[at : at+count*part.width]}
	return part
}
