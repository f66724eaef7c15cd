package cil

import (
	"encoding/hex"
	"math/big"
	"net/netip"
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/formats/dotnet"
)

// maxBigBits bounds a BigInteger, whose arithmetic takes more than linear time.
const maxBigBits = 1 << 15

// ofNumbers models the library's types in which bytes can be hidden as numbers.
func (c *libraryCall) ofNumbers() (value, bool) {
	switch {
	case c.owner == "BigInteger":
		return c.ofBigInteger(), true
	case c.owner == "BitArray":
		return c.ofBitArray(), true
	case c.owner == "Guid" && c.Name == "ToByteArray":
		return refer(c.resized(numbers(c.this), 16)), true
	case c.owner == "Guid" && (c.Name == ".ctor" || c.Name == "Parse") && c.param(0).Kind == dotnet.String:
		data, err := hex.DecodeString(strings.NewReplacer("-", "", "{", "", "}", "").Replace(c.text(0)))
		if err != nil || len(data) != 16 {
			panic(untold{})
		}
		slices.Reverse(data[:4])
		slices.Reverse(data[4:6])
		slices.Reverse(data[6:8])
		return refer(byteArray(&interpret.Bytes{Data: data}, Hex)), true
	case c.owner == "IPAddress" && c.Name == ".ctor":
		return c.newAddress(), true
	case c.owner == "IPAddress" && c.Name == "GetAddressBytes":
		address, err := netip.ParseAddr(c.textOf(as[*str](c.this)))
		return refer(byteArray(c.NewBytes(address.AsSlice()), Built)), err == nil
	case c.owner == "Math" && c.Name == "DivRem" && len(c.args) == 3:
		c.store(c.args[2], c.Returns.Kind, c.binary(&dotnet.Opcode{Op: dotnet.Rem}, c.args[0], c.args[1]))
		return c.binary(&dotnet.Opcode{Op: dotnet.Div}, c.args[0], c.args[1]), true
	}
	return value{}, false
}

// knownBytes returns the content of a value that must be a known array of numbers.
func knownBytes(v value) []byte {
	if numbers(v).doubt.isUnknown() {
		panic(untold{})
	}
	return numbers(v).bytes.Data
}

// newAddress models an IPAddress as its text.
func (c *libraryCall) newAddress() value {
	var data []byte
	if c.param(0).Kind == dotnet.Int64 {
		data = knownBytes(c.bytesOfNumber())[:4]
	} else {
		data = knownBytes(c.arg(0))
	}
	address, valid := netip.AddrFromSlice(data)
	if !valid {
		panic(untold{})
	}
	return c.newText(address.String(), c.args[0].scheme()|Joined)
}

// ofBitArray models a BitArray as a list of flags.
func (c *libraryCall) ofBitArray() value {
	if c.Name == ".ctor" {
		flags := c.newArray(dotnet.BuiltIn(dotnet.Bool), 0)
		switch of := c.param(0); {
		case of.Kind == dotnet.Int32 && len(c.args) == 1:
			flags = c.resized(flags, c.number(0))
		case itemType(of).Kind == dotnet.Bool:
			flags = c.resized(numbers(c.arg(0)), numbers(c.args[0]).length())
		default:
			data := knownBytes(c.arg(0))
			flags = c.resized(flags, 8*len(data))
			for i := range flags.bytes.Data {
				flags.bytes.Data[i] = data[i/8] >> (i % 8) & 1
			}
		}
		return refer(flags)
	}
	return c.ofFlags(knownBytes(c.this))
}

func (c *libraryCall) ofFlags(flags []byte) value {
	switch c.Name {
	case "Get", "Set":
		c.Member = lateBound(c.Owner, strings.ToLower(c.Name)+"_Item", true)
	case "Xor", "Not":
		c.Scan(8 * len(flags))
		other := slices.Repeat([]byte{1}, len(flags))
		if c.Name == "Xor" {
			other = knownBytes(c.arg(0))
		}
		c.span(len(other), 0, len(flags))
		for i := range flags {
			flags[i] ^= other[i]
		}
		numbers(c.this).touch(Xor)
		return c.this
	case "CopyTo":
		if into := numbers(c.arg(0)); into.stored != dotnet.Bool {
			packed := c.newArray(dotnet.BuiltIn(dotnet.Uint8), (len(flags)+7)/8)
			for i, flag := range flags {
				packed.bytes.Data[i/8] |= flag & 1 << (i % 8)
			}
			packed.how = c.this.scheme() | Built
			c.copyBytes(packed, 0, into, c.number(1)*into.width, packed.length())
			return value{}
		}
	}
	return c.ofArray(numbers(c.this))
}

// big returns a BigInteger, or a whole number of a declared type as one.
func (c *libraryCall) big(i int) *big.Int {
	if n, is := c.arg(i).ref.(*big.Int); is {
		return n
	}
	if of := c.param(i).Kind; of == dotnet.Uint64 {
		return new(big.Int).SetUint64(uint64(c.number(i)))
	} else if widthOf(of) == 0 || isFloat(of) {
		panic(untold{})
	}
	return big.NewInt(exactly(value{n: int64(c.number(i))}, c.param(i).Kind))
}

func (c *libraryCall) ofBigInteger() value {
	if c.HasThis && c.Name != ".ctor" {
		return c.ofBig(as[*big.Int](c.this))
	}
	made := new(big.Int)
	switch {
	case c.Name == "get_Zero":
	case c.Name == "get_One":
		made.SetInt64(1)
	case c.Name == "Parse" && len(c.args) == 1 && len(c.text(0)) < maxBigBits/4:
		if _, valid := made.SetString(c.text(0), 10); !valid {
			panic(untold{})
		}
	case c.param(0).Kind == dotnet.Vector:
		data := slices.Clone(knownBytes(c.arg(0)))
		slices.Reverse(data)
		made.SetBytes(data)
		if len(data) > 0 && data[0] >= 0x80 {
			made.Sub(made, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
		}
	case len(c.args) == 1 && widthOf(c.Returns.Kind) > 0 && !isFloat(c.Returns.Kind):
		number := narrow(c.big(0).Int64(), c.Returns.Kind)
		number.how = Arithmetic
		return number
	case len(c.args) == 1 && oneOf(c.Name, ".ctor op_Implicit op_Explicit"):
		made = c.big(0)
	case c.Returns.Kind == dotnet.Bool:
		order := c.big(0).Cmp(c.big(1))
		return boolean(oneOf(c.Name, []string{"op_LessThan op_LessThanOrEqual op_Inequality", "op_Equality op_LessThanOrEqual op_GreaterThanOrEqual",
			"op_GreaterThan op_GreaterThanOrEqual op_Inequality"}[order+1]))
	default:
		c.calculate(made, c.big(0), c.big(1))
	}
	if made.BitLen() > maxBigBits {
		panic(untold{})
	}
	c.Alloc(valueSize + made.BitLen()/8)
	return refer(made)
}

func (c *libraryCall) calculate(made, x, y *big.Int) {
	c.Step(len(x.Bits()) * len(y.Bits()) / 16)
	isSmall := y.IsUint64() && y.Uint64() <= maxBigBits
	switch name := strings.TrimPrefix(c.Name, "op_"); {
	case name == "Add" || name == "Addition":
		made.Add(x, y)
	case name == "Subtract" || name == "Subtraction":
		made.Sub(x, y)
	case name == "Multiply":
		made.Mul(x, y)
	case (name == "Divide" || name == "Division") && y.Sign() != 0:
		made.Quo(x, y)
	case (name == "Remainder" || name == "Modulus") && y.Sign() != 0:
		made.Rem(x, y)
	case name == "DivRem" && y.Sign() != 0:
		_, rest := made.QuoRem(x, y, new(big.Int))
		c.store(c.arg(2), dotnet.Object, refer(rest))
	case name == "BitwiseAnd":
		made.And(x, y)
	case name == "BitwiseOr":
		made.Or(x, y)
	case name == "ExclusiveOr":
		made.Xor(x, y)
	case name == "LeftShift" && isSmall:
		made.Lsh(x, uint(y.Uint64()))
	case name == "RightShift" && isSmall:
		made.Rsh(x, uint(y.Uint64()))
	case name == "Pow" && isSmall && x.BitLen()*int(y.Int64()) <= maxBigBits:
		made.Exp(x, y, nil)
	case name == "ModPow" && x.Sign() >= 0 && y.Sign() >= 0 && c.big(2).Sign() > 0:
		words := len(c.big(2).Bits())
		c.Step(y.BitLen() * words * words / 8)
		made.Exp(x, y, c.big(2))
	default:
		panic(untold{})
	}
}

func (c *libraryCall) ofBig(n *big.Int) value {
	switch {
	case c.Name == "get_IsZero":
		return boolean(n.Sign() == 0)
	case c.Name == "get_Sign":
		return integer(n.Sign())
	case c.Name == "ToByteArray" && n.Sign() >= 0:
		data := n.FillBytes(make([]byte, n.BitLen()/8+1))
		slices.Reverse(data)
		return refer(byteArray(c.NewBytes(data), Arithmetic))
	}
	panic(untold{})
}
