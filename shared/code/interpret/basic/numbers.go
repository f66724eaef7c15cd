package basic

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	"tribunal/shared/code/interpret/pure"
	"tribunal/shared/text/lazy"
)

var leadingNumber = lazy.Regexp(`(?i)^(?:&h[0-9a-f]+|&o[0-7]+|[-+]?\d*\.?\d+(?:e[-+]?\d+)?)`)

// scalar holds the functions whose result is unknown if an argument is.
func (in *interpreter) scalar(name string, a args) (value, bool) {
	first := a.At(0)
	switch name {
	case "cint", "clng", "cbyte", "clnglng", "clngptr":
		if _, isNumber := number(first); !isNumber && a.Known() && isText(first) {
			return in.fail(typeMismatch, nil, "Type mismatch"), true
		}
		return in.coerce("long", first), true
	case "cdbl", "csng", "ccur", "cdec":
		return in.coerce("double", first), true
	case "cbool":
		return truth(first), true
	case "val":
		s := a.Text(0)
		n, _ := number(cmp.Or(leadingNumber().FindString(strings.ReplaceAll(s[:min(len(s), 100)], " ", "")), "0"))
		return n, true
	case "str":
		if strings.HasPrefix(a.Text(0), "-") {
			return a.Text(0), true
		}
		return " " + a.Text(0), true
	case "hex":
		return fmt.Sprintf("%X", uint32(a.Int(0, 0))), true
	case "oct":
		return fmt.Sprintf("%o", uint32(a.Int(0, 0))), true
	case "format":
		return clr.Call(in.Machine, first, "ToString", a[min(1, len(a)):]), true
	case "unescape":
		return in.NewText(pure.Unescape(a.Text(0))), true
	case "choose":
		return a.At(max(a.Int(0, 0), 1)), true
	case "switch":
		for pair := range slices.Chunk(a, 2) {
			if truth(pair[0]) == true {
				return pair.At(1), true
			}
		}
		return nil, true
	case "filter":
		items, _ := in.Items(in.copyOf(first))
		keeps := len(a) < 3 || truth(a[2]) == true
		return &list{Items: slices.DeleteFunc(items, func(v value) bool { return strings.Contains(interpret.Text(v), a.Text(1)) != keeps })}, true
	case "isnumeric":
		_, is := number(first)
		return is, true
	case "isempty", "ismissing", "isnull":
		return first == nil, true
	case "isarray":
		return isArray(first), true
	case "isobject":
		_, is := first.(interpret.Object)
		return is, true
	case "typename", "vartype":
		return describeType(first, name == "typename"), true
	}
	if result, modelled := calendar(name, a); modelled {
		return result, true
	}
	return mathematical(name, a)
}

// describeType is TypeName and VarType. A whole number is taken to be in the smallest type that holds it.
func describeType(v value, byName bool) value {
	var name string
	var code int64
	switch x := v.(type) {
	case nil:
		name, code = "Empty", 0
	case int64:
		name, code = "Long", 3
		if x == int64(int16(x)) {
			name, code = "Integer", 2
		}
	case float64:
		name, code = "Double", 5
	case string:
		name, code = "String", 8
	case bool:
		name, code = "Boolean", 11
	default:
		return unknown{}
	}
	if byName {
		return name
	}
	return code
}

func mathematical(name string, a args) (value, bool) {
	const renamed = " int=floor fix=truncate sqr=sqrt sgn=sign atn=atan abs=abs round=round log=log exp=exp sin=sin cos=cos tan=tan "
	_, rest, listed := strings.Cut(renamed, " "+name+"=")
	x, isNumber := interpret.Float(a.At(0))
	if !listed || !isNumber {
		return unknown{}, listed
	}
	name, _, _ = strings.Cut(rest, " ")
	return clr.Math(name, x, float64(a.Int(1, 0)))
}

// random is Rnd, which gives the same numbers everywhere until Randomize reads the clock.
func (in *interpreter) random(argument value) value {
	x, known := interpret.Float(argument)
	if known && x < 0 {
		bits := int64(math.Float32bits(float32(x)))
		in.seed = (bits + bits>>24) & 0xffffff
	}
	if in.seed < 0 || !known {
		return unknown{}
	}
	if x != 0 || argument == nil {
		in.seed = (in.seed*0x43fd43fd + 0xc39ec3) & 0xffffff
	}
	return float64(in.seed) / (1 << 24)
}

func (in *interpreter) randomize(argument value) {
	x, known := interpret.Float(argument)
	if !known || argument == nil || in.seed < 0 {
		in.seed = -1
		return
	}
	high := int64(math.Float64bits(x) >> 32)
	in.seed = in.seed&0xff | (high&0xffff^high>>16)<<8
}
