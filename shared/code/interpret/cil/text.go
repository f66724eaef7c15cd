package cil

import (
	"encoding/hex"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	"tribunal/shared/code/interpret/pure"
	"tribunal/shared/formats/dotnet"
)

// ofText models what the shared stand-ins cannot tell without types and addresses.
func (c *libraryCall) ofText() (value, bool) {
	switch {
	case c.owner == "String":
		return c.ofString()
	case c.owner == "DefaultInterpolatedStringHandler":
		return c.interpolate(), true
	case c.Name == "TryParse" && widthOf(c.Owner.Kind) > 0:
		return c.tryParse(), true
	case c.Name == "CompareTo" && widthOf(c.Owner.Kind) > 0 && !isFloat(c.Owner.Kind) && !c.this.isUnknown():
		return integer(max(min(int(exactly(c.this, c.Owner.Kind))-c.number(0), 1), -1)), true
	case c.owner == "Encoding" && c.Name == "GetString" && c.arg(0).kind == address:
		c.args = []value{refer(c.spanAt(numbers(c.args[0]), int(c.args[0].n), dotnet.BuiltIn(dotnet.Uint8), c.number(1)))}
	case c.owner == "Encoding" && len(c.args) == 5:
		return c.recodeInto(), true
	case c.owner == "Encoding" && c.Name == "GetBytes" && len(c.args) == 3:
		c.args = []value{refer(c.view(as[*array](c.args[0]), c.number(1), c.number(2)))}
	case c.owner == "BinaryWriter" && c.Name == "Write" && widthOf(c.param(0).Kind) > 0 && c.param(0).Kind != dotnet.Char:
		c.args = []value{c.bytesOfNumber()}
	case c.Name == "set_Key" || c.Name == "set_IV" || c.Name == "CreateDecryptor" || c.Name == ".ctor" && strings.HasSuffix(c.owner, "DeriveBytes"):
		c.noteKeys()
	}
	return value{}, false
}

func (c *libraryCall) ofString() (value, bool) {
	switch c.Name {
	case "Concat":
		if len(c.args) == 2 { // a loop that adds to one string must take linear time
			given := c.coreArguments()
			return c.fromCore(c.Concat(given[0], given[1]), c.Returns, c.schemeOfCall()), true
		}
	case ".ctor":
		if c.arg(0).kind == address {
			return c.textAt(c.args[0], itemType(c.param(0)).Kind, c.numberOr(1, 0), c.numberOr(2, -1)), true
		}
		if a, is := c.args[0].ref.(*array); is && a.stored == dotnet.Char {
			start := c.numberOr(1, 0)
			c.span(a.length(), start, c.numberOr(2, 0))
			return c.textAt(value{kind: address, ref: a}, dotnet.Char, start, c.numberOr(2, a.length())), true
		}
	case "CopyTo":
		s := as[*str](c.this)
		c.copyItems(c.charArray(c.unitsOf(s), s.how|Built), c.number(0), as[*array](c.arg(1)), c.number(2), c.number(3))
		return value{}, true
	case "op_Implicit":
		s := as[*str](c.arg(0))
		return refer(c.charArray(c.unitsOf(s), s.how)), true
	case "ToString", "Intern":
		if c.HasThis {
			return c.this, true
		}
		return c.arg(0), true
	case "op_Equality", "op_Inequality":
		return c.compareText(), true
	}
	return value{}, false
}

// compareText records a constant that is compared with unknown input, since those make up a table of commands.
func (c *libraryCall) compareText() value {
	a, b := c.arg(0), c.arg(1)
	c.report(a)
	c.report(b)
	if !a.isUnknown() && !b.isUnknown() {
		return boolean(c.keyOf(a) == c.keyOf(b) == (c.Name == "op_Equality"))
	}
	if a.isUnknown() {
		a, b = b, a
	}
	input := c.toCore(b, c.param(0))
	if s, isText := a.ref.(*str); isText && s.text != "" && interpret.Sources(input) != nil {
		c.Do(effect.Calls, "System.String::op_Equality", c.textOf(s), input)
	}
	return derived(b)
}

// textAt reads characters of a type through an address: so many from a start, or with a negative count, up to a zero.
func (m *machine) textAt(at value, of dotnet.Element, start, count int) value {
	a := numbers(at)
	if a.doubt.isUnknown() || widthOf(of) == 0 {
		return derived(a.doubt)
	}
	var units []uint16
	for i := 0; i != count; i++ {
		char := m.read(a, int(at.n)+(start+i)*widthOf(of), of)
		if count < 0 && char.n == 0 {
			break
		}
		units = append(units, uint16(char.n))
	}
	m.Step(len(units) / 4)
	return m.newText(m.NewText(pure.FromUnits(units)), a.how|Built)
}

// interpolate models the handler of an interpolated string as the text so far.
func (c *libraryCall) interpolate() value {
	switch {
	case c.Name == ".ctor":
		return c.newText("", 0)
	case c.Name == "ToStringAndClear":
		return c.this
	case len(c.args) != 1:
		c.store(c.at, dotnet.Object, unknown())
	default:
		joined := c.Concat(c.toCore(c.this, c.Owner), c.coreArguments().At(0))
		c.store(c.at, dotnet.Object, c.fromCore(joined, dotnet.BuiltIn(dotnet.String), c.schemeOfCall()))
	}
	return value{}
}

func (c *libraryCall) tryParse() value {
	c.text(0)
	given := c.coreArguments()
	parsed := c.fromCore(clr.Static(c.Machine, c.Owner.Name, "Parse", given[:len(given)-1]), c.Owner, c.args[0].scheme())
	c.store(c.args[len(c.args)-1], c.Owner.Kind, parsed)
	if parsed.isUnknown() {
		return parsed
	}
	return boolean(true)
}

// recodeInto does the forms of GetBytes and GetChars that write into an array.
func (c *libraryCall) recodeInto() value {
	source := c.args[0]
	if s, isText := source.ref.(*str); isText {
		source = refer(c.charArray(c.unitsOf(s), s.how))
	}
	part := refer(c.view(as[*array](source), c.number(1), c.number(2)))
	into := numbers(c.args[3])
	made := numbers(c.fromCore(clr.Call(c.Machine, c.toCore(c.this, c.Owner), c.Name, interpret.Args{c.toCore(part, c.param(0))}), c.param(3), part.scheme()|Built))
	c.copyItems(made, 0, into, c.number(4), made.length())
	return integer(made.length())
}

// noteKeys records the keys that a cipher is given, which are part of a program's configuration.
func (c *libraryCall) noteKeys() {
	const longest = 128
	var keys interpret.Args
	for _, given := range c.coreArguments() {
		if data, is := given.(*interpret.Bytes); is && len(data.Data) <= longest {
			keys = append(keys, "hex:"+hex.EncodeToString(data.Data))
		} else if isText(given) {
			keys = append(keys, given)
		}
	}
	if len(keys) > 0 {
		c.Do(effect.Calls, c.FullName(), keys[0], keys[1:]...)
	}
}
