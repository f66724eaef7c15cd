package basic

import (
	"math"
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/com"
	"tribunal/shared/code/interpret/pure"
)

// number converts as Basic does: True is -1, and eight hexadecimal digits have a sign.
func number(v value) (value, bool) {
	if v == true {
		return int64(-1), true
	}
	n, ok := interpret.Number(v)
	if s, isText := v.(string); isText && strings.HasPrefix(s, "&") {
		if bits, is := n.(int64); is && bits>>32 == 0 {
			return int64(int32(bits)), ok
		}
	}
	return n, ok
}

func whole(v value) (int64, bool) {
	n, ok := number(v)
	if !ok {
		return 0, false
	}
	return interpret.Int(n)
}

// truth converts a value to a bool, or to an unknown value.
func truth(v value) value {
	if n, ok := number(v); ok {
		f, _ := interpret.Float(n)
		return f != 0
	}
	if s := interpret.Text(v); strings.EqualFold(s, "true") || strings.EqualFold(s, "false") {
		return len(s) == len("true")
	}
	return interpret.Derived(v)
}

// text converts a value to a string, or to an unknown value. Bytes are the string's own, in UTF-16.
func (in *interpreter) text(v value) value {
	switch x := v.(type) {
	case string, unknown:
		return v
	case *interpret.Bytes:
		return in.Decode(pure.UTF16, x)
	case nil, bool, int64, float64, interface{ String() string }:
		return interpret.Text(v)
	case interpret.Object:
		if shown, isText := com.Call(in.Machine, x, "", nil).(string); isText {
			return shown
		}
	}
	return interpret.Derived(v)
}

func (in *interpreter) unary(operator string, v value) value {
	switch operator {
	case "-":
		return in.binary("-", int64(0), v)
	case "not":
		return logical("xor", v, true)
	}
	return v
}

func (in *interpreter) binary(operator string, a, b value) value {
	switch operator {
	case "&":
		return in.concat(a, b)
	case "+":
		if isText(a) && (isText(b) || b == nil) || isText(b) && (a == nil || interpret.IsUnknown(a)) || isText(a) && interpret.IsUnknown(b) {
			return in.concat(a, b)
		}
		return in.arithmetic(operator, a, b)
	case "-", "*", "/", `\`, "mod", "^":
		return in.arithmetic(operator, a, b)
	case "and", "or", "xor", "eqv", "imp":
		return logical(operator, a, b)
	}
	if interpret.IsUnknown(a) || interpret.IsUnknown(b) {
		return interpret.Derived(a, b)
	}
	switch operator {
	case "is":
		return a == b
	case "like":
		return in.Wildcard(interpret.Text(a), strings.ReplaceAll(interpret.Text(b), "#", "[0-9]"), false)
	}
	return strings.Contains(operator, "<=>"[in.order(a, b)+1:][:1])
}

func isText(v value) bool {
	u, isUnknown := v.(unknown)
	_, isString := v.(string)
	return isString || isUnknown && u.Text != ""
}

// concat keeps strings of bytes, which ChrB makes, as bytes.
func (in *interpreter) concat(a, b value) value {
	more, isBytes := b.(*interpret.Bytes)
	if _, bothBytes := a.(*interpret.Bytes); isBytes && (bothBytes || a == nil || a == "") && more.Taint == nil {
		return in.NewBytes(slices.Concat(args{a}.Bytes(0), more.Data))
	}
	return in.Concat(in.text(a), in.text(b))
}

func (in *interpreter) order(a, b value) int {
	x, okA := number(a)
	y, okB := number(b)
	if okA && okB && (!isText(a) || !isText(b)) {
		order, _ := interpret.CompareNumbers(x, y)
		return order
	}
	left, right := interpret.Text(a), interpret.Text(b)
	in.Scan(min(len(left), len(right)))
	return strings.Compare(left, right)
}

func (in *interpreter) arithmetic(operator string, a, b value) value {
	x, okA := number(a)
	y, okB := number(b)
	if !okA || !okB {
		return interpret.Derived(a, b)
	}
	switch operator {
	case "^":
		base, _ := interpret.Float(x)
		power, _ := interpret.Float(y)
		return interpret.Whole(math.Pow(base, power))
	case `\`, "mod":
		i, _ := interpret.Int(x)
		j, _ := interpret.Int(y)
		if j != 0 && operator == "mod" {
			return i % j
		} else if j != 0 {
			return i / j
		}
	default:
		if result, ok := interpret.Arithmetic(operator[0], x, y); ok {
			return result
		}
	}
	return in.fail(divisionByZero, nil, "Division by zero")
}

// logical works on bits, and gives a bool of two bools.
func logical(operator string, a, b value) value {
	x, okA := whole(a)
	y, okB := whole(b)
	switch {
	case okA && okB:
	case operator == "and" && (a == false || b == false):
		return false
	case operator == "or" && (a == true || b == true):
		return true
	default:
		return interpret.Derived(a, b)
	}
	switch operator {
	case "and":
		x &= y
	case "or":
		x |= y
	case "xor":
		x ^= y
	case "eqv":
		x = ^(x ^ y)
	default:
		x = ^x | y
	}
	_, flagA := a.(bool)
	_, flagB := b.(bool)
	if flagA && flagB {
		return x != 0
	}
	return x
}
