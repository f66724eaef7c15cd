package clr

import (
	"fmt"
	"math/big"
	"net/netip"
	"slices"
	"strings"
	"time"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pure"
)

// maxBigDigits bounds the text or the bytes that a BigInteger is made from.
const maxBigDigits = 1 << 15

// newValue makes the value types in which scripts hide bytes or keys: BigInteger, IPAddress, Guid and DateTime.
func newValue(m *machine, kind string, a args) (value, bool) {
	s := a.Text(0)
	switch {
	case !a.Known() || len(a) == 0 || len(s) > maxBigDigits:
	case kind == "bigint" || kind == "biginteger":
		return newBig(m, a[0])
	case kind == "ipaddress":
		address, err := netip.ParseAddr(s)
		return &packed{interpret.Bag{Name: "IPAddress"}, s, address.AsSlice()}, err == nil
	case kind == "guid":
		data, valid := pure.FromHex(strings.ReplaceAll(strings.Trim(s, "{}"), "-", ""))
		if !valid || len(data) != 16 {
			return nil, false
		}
		for _, field := range [][]byte{data[:4], data[4:6], data[6:8]} {
			slices.Reverse(field)
		}
		return &packed{interpret.Bag{Name: "Guid"}, s, data}, true
	case kind == "datetime" && len(a) >= 3:
		return newDate(m, time.Date(a.Int(0, 0), time.Month(a.Int(1, 0)), a.Int(2, 0), a.Int(3, 0), a.Int(4, 0), a.Int(5, 0), 0, time.UTC)), true
	case kind == "datetime":
		for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02T15:04:05", time.RFC3339, "1/2/2006"} {
			if moment, err := time.Parse(layout, s); err == nil {
				return newDate(m, moment), true
			}
		}
	}
	return nil, false
}

func newBig(m *machine, v value) (value, bool) {
	data, isBytes := interpret.BytesOf(v)
	if !isBytes {
		m.Step(len(interpret.Text(v)))
		return new(big.Int).SetString(interpret.Text(v), 10)
	}
	data = slices.Clone(m.NewBytes(data).Data)
	slices.Reverse(data)
	return new(big.Int).SetBytes(data), len(data) <= maxBigDigits && (len(data) == 0 || data[0] < 0x80)
}

func staticValue(m *machine, kind, member string, a args) (value, bool) {
	if member == "parse" && len(a) == 1 {
		return newValue(m, kind, a)
	}
	if kind != "bigint" && kind != "biginteger" {
		return nil, false
	}
	if operator := slices.Index([]string{"add", "subtract", "multiply", "divide", "remainder"}, member); operator >= 0 {
		return m.BigArithmetic("+-*/%"[operator], a.At(0), a.At(1))
	}
	x, okX := interpret.Big(a.At(0))
	y, okY := interpret.Big(a.At(1))
	modulus, okModulus := interpret.Big(a.At(2))
	switch {
	case member == "zero":
		return new(big.Int), true
	case member == "one":
		return big.NewInt(1), true
	case member == "parse" && enum("numberstyles", a.At(1), 0)&512 != 0 && len(a.Text(0)) <= maxBigDigits:
		return new(big.Int).SetString(a.Text(0), 16)
	case !okX || !okY || y.Sign() < 0:
	case member == "pow" && y.BitLen() < 16 && x.BitLen()*int(y.Int64()) < 8*maxBigDigits:
		m.Step(x.BitLen() * int(y.Int64()) / 8)
		return new(big.Int).Exp(x, y, nil), true
	case member == "modpow" && okModulus && modulus.Sign() > 0:
		words := len(modulus.Bits())
		m.Step(y.BitLen()*(1+words*words/16) + len(x.Bits())*words)
		return new(big.Int).Exp(x, y, modulus), true
	}
	return nil, false
}

func callBig(m *machine, n *big.Int, member string) (value, bool) {
	switch member {
	case "iszero":
		return n.Sign() == 0, true
	case "tobytearray":
		data := n.FillBytes(make([]byte, n.BitLen()/8+1))
		slices.Reverse(data)
		return m.NewBytes(data), n.Sign() >= 0
	}
	return nil, false
}

// packed is a value that is written as text and holds bytes.
type packed struct {
	interpret.Bag
	written string
	data    []byte
}

func (p *packed) String() string { return p.written }

func (p *packed) Call(m *machine, member string, _ args) (value, bool) {
	return m.NewBytes(slices.Clone(p.data)), member == "getaddressbytes" || member == "tobytearray"
}

func newDate(m *machine, t time.Time) value {
	date := &interpret.Bag{Name: "DateTime"}
	parts := []int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.YearDay()}
	for i, name := range []string{"year", "month", "day", "hour", "minute", "second", "dayofyear"} {
		date.Set(m, name, int64(parts[i]))
	}
	return date
}

// Grid is an array of several dimensions.
type Grid struct {
	interpret.Bag
	lengths args
	zero    value
}

func gridKey(index value) string {
	if l, is := index.(*list); is && len(l.Items) <= 4 {
		a := args(l.Items)
		return fmt.Sprint(a.Int(0, 0), a.Int(1, 0), a.Int(2, 0), a.Int(3, 0))
	}
	return ""
}

// Call implements interpret.Object. An item's indexes come as one list.
func (g *Grid) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "set_item":
		m.Alloc(96)
		g.Set(m, gridKey(a.At(0)), a.At(1))
		return nil, true
	case "item":
		if item := g.Get(gridKey(a.At(0))); item != nil {
			return item, true
		}
		return g.zero, true
	}
	return g.lengths.At(a.Int(0, 0)), member == "getlength"
}
