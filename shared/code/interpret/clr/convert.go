package clr

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pure"
)

// integerType returns the size in bytes of a type of whole numbers, or zero.
func integerType(kind string) (size int, signed bool) {
	switch kind {
	case "byte", "sbyte":
		return 1, kind == "sbyte"
	case "int16", "short", "uint16", "ushort":
		return 2, kind[0] != 'u'
	case "int", "int32", "uint32", "uint":
		return 4, kind[0] != 'u'
	case "long", "int64", "uint64", "ulong", "intptr":
		return 8, kind[0] != 'u'
	}
	return 0, false
}

// IsScalar reports whether Convert knows a type, given by its ShortName.
func IsScalar(kind string) bool {
	size, _ := integerType(kind)
	return size > 0 || slices.Contains([]string{"char", "double", "single", "float", "decimal"}, kind)
}

// Convert converts a value to a number or a character. What would throw gives an unknown value.
func Convert(m *machine, kind string, v value) value {
	if s, isText := v.(string); isText && kind == "char" {
		if units := m.Units(s); len(units) == 1 {
			return interpret.Char(units[0])
		}
	}
	size, signed := integerType(kind)
	if v == "" && kind != "char" {
		v = nil
	}
	if size == 0 && kind != "char" {
		if f, ok := interpret.Float(v); ok {
			return f
		}
		return interpret.Derived(v)
	}
	n, ok := interpret.Int(v)
	switch {
	case !ok:
	case kind == "char" && n == int64(uint16(n)):
		return interpret.Char(n)
	case kind != "char" && wrap(n, size, signed) == n:
		return n
	}
	return interpret.Derived(v)
}

// wrap keeps the low bytes of a number.
func wrap(n int64, size int, signed bool) int64 {
	shift := 64 - 8*size
	if signed {
		return n << shift >> shift
	}
	return int64(uint64(n) << shift >> shift)
}

func parseIn(s string, base int, kind string) (value, bool) {
	size, signed := integerType(kind)
	s = strings.TrimSpace(s)
	if base == 16 {
		s = strings.TrimPrefix(strings.ToLower(s), "0x")
	}
	if base == 10 {
		n, err := strconv.ParseInt(s, 10, 64)
		return n, err == nil
	}
	n, err := strconv.ParseUint(s, base, 8*size)
	return wrap(int64(n), size, signed), err == nil
}

func staticConvert(m *machine, kind, member string, a args) (value, bool) {
	if size, signed := integerType(kind); size > 0 {
		switch member {
		case "parse":
			if enum("numberstyles", a.At(1), 0)&512 != 0 {
				return parseIn(a.Text(0), 16, kind)
			}
			return parseIn(a.Text(0), 10, kind)
		case "maxvalue":
			if signed {
				return int64(1)<<(8*size-1) - 1, true
			}
			return wrap(-1, size, false), true
		case "zero":
			return int64(0), true
		}
	}
	if !a.Known() {
		return nil, false
	}
	switch kind {
	case "convert":
		return convert(m, member, a)
	case "bitconverter":
		return convertBits(m, member, a)
	case "uri", "httputility", "webutility":
		return unescape(m, member, a.Text(0))
	}
	return nil, false
}

func convert(m *machine, member string, a args) (value, bool) {
	switch member {
	case "frombase64string", "frombase64chararray":
		data, valid := pure.FromBase64(textOf(m, a.At(0)))
		return m.NewBytes(data), valid
	case "fromhexstring":
		data, valid := pure.FromHex(a.Text(0))
		return m.NewBytes(data), valid
	case "tobase64string":
		data, known := interpret.BytesOf(a.At(0))
		if len(a) > 2 {
			data, known = interpret.BytesOf(span(a.At(0), a, 1))
		}
		return m.NewText(base64.StdEncoding.EncodeToString(data)), known
	case "tohexstring":
		return m.NewText(strings.ToUpper(hex.EncodeToString(a.Bytes(0)))), true
	case "tostring":
		if base := a.Int(1, 10); base == 2 || base == 8 || base == 16 {
			return strconv.FormatUint(uint64(uint32(a.Int(0, 0))), base), true
		}
		return formatValue(m, a.At(0), ""), true
	case "toboolean":
		return a.Int(0, 0) != 0 || strings.EqualFold(a.Text(0), "true"), true
	}
	kind := strings.TrimPrefix(member, "to")
	if size, _ := integerType(kind); size > 0 && slices.Contains([]int{2, 8, 16}, a.Int(1, 10)) {
		return parseIn(a.Text(0), a.Int(1, 10), kind)
	}
	return Convert(m, kind, a.At(0)), IsScalar(kind)
}

func convertBits(m *machine, member string, a args) (value, bool) {
	data, known := interpret.BytesOf(span(a.At(0), a, 1))
	switch member {
	case "islittleendian":
		return true, true
	case "tostring":
		return m.NewText(strings.ReplaceAll(fmt.Sprintf("% X", data), " ", "-")), known
	case "getbytes":
		n, ok := interpret.Int(a.At(0))
		size := 4
		if _, isChar := a.At(0).(interpret.Char); isChar {
			size = 2
		} else if n < math.MinInt32 || n > math.MaxUint32 {
			size = 8
		}
		return m.NewBytes(binary.LittleEndian.AppendUint64(nil, uint64(n))[:size]), ok
	}
	return readNumber(strings.TrimPrefix(member, "to"), data)
}

// readNumber reads a little-endian number of a type.
func readNumber(kind string, data []byte) (value, bool) {
	size, signed := integerType(kind)
	if kind == "char" && len(data) >= 2 {
		return interpret.Char(binary.LittleEndian.Uint16(data)), true
	}
	if size == 0 || len(data) < size {
		return nil, false
	}
	var whole [8]byte
	copy(whole[:], data[:size])
	return wrap(int64(binary.LittleEndian.Uint64(whole[:])), size, signed), true
}

func unescape(m *machine, member, s string) (value, bool) {
	switch member {
	case "htmldecode":
		return m.NewText(html.UnescapeString(s)), true
	case "urldecode":
		s = strings.ReplaceAll(s, "+", " ")
	case "unescapedatastring":
	default:
		return nil, false
	}
	s = m.NewText(pure.Unescape(s))
	if data := pure.Latin1.Encode(s); pure.Latin1.Decode(data) == s && pure.UTF8.Decode(data) == string(data) {
		return string(data), true
	}
	return s, true
}

func staticMath(_ *machine, kind, member string, a args) (value, bool) {
	if kind != "math" {
		return nil, false
	}
	x, okX := interpret.Float(a.At(0))
	y, okY := interpret.Float(a.At(1))
	result, known := Math(member, x, y)
	return result, known && okX && okY
}

// Math works out a function of System.Math, named in lower case. A whole result is an int64.
func Math(name string, x, y float64) (value, bool) {
	switch name {
	case "pi":
		x = math.Pi
	case "abs":
		x = math.Abs(x)
	case "floor":
		x = math.Floor(x)
	case "ceiling":
		x = math.Ceil(x)
	case "truncate":
		x = math.Trunc(x)
	case "round":
		x = math.RoundToEven(x*math.Pow(10, y)) / math.Pow(10, y)
	case "sqrt":
		x = math.Sqrt(x)
	case "pow":
		x = math.Pow(x, y)
	case "min":
		x = min(x, y)
	case "max":
		x = max(x, y)
	case "log":
		x = math.Log(x)
		if y != 0 {
			x /= math.Log(y)
		}
	case "log10":
		x = math.Log10(x)
	case "exp":
		x = math.Exp(x)
	case "sin":
		x = math.Sin(x)
	case "cos":
		x = math.Cos(x)
	case "tan":
		x = math.Tan(x)
	case "atan":
		x = math.Atan(x)
	case "sign":
		x = float64(cmp.Compare(x, 0))
	default:
		return nil, false
	}
	return interpret.Whole(x), true
}

// staticBasic models Visual Basic's helpers, which its compiler calls for the language's own functions.
func staticBasic(m *machine, kind, member string, a args) (value, bool) {
	if !slices.Contains([]string{"strings", "conversions", "interaction", "operators", "runtimehelpers"}, kind) {
		return nil, false
	}
	switch member {
	case "shell":
		return m.Start("Interaction.Shell", a.At(0), a.Int(1, 1) == 0), true
	case "environ":
		return m.Environment(a.Text(0)), true
	case "getobjectvalue":
		return a.At(0), true
	case "concatenateobject":
		return m.Concat(a.At(0), a.At(1)), true
	case "callbyname":
		return Call(m, a.At(0), a.Text(1), spread(m, a[min(3, len(a)):])), true
	case "tointeger":
		return Convert(m, "int", a.At(0)), true
	case "comparestring":
		return int64(strings.Compare(a.Text(0), a.Text(1))), a.Known()
	case "chr", "chrw":
		result, _ := m.BasicText(member, a)
		return Convert(m, "char", result), true
	}
	if kind == "conversions" && a.Known() {
		return convert(m, member, a)
	}
	return m.BasicText(member, a)
}
