package powershell

import (
	"math/big"
	"slices"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
)

func (in *interpreter) binary(operator string, a, b value) value {
	if result, areBig := in.bigOperation(operator, a, b); areBig {
		return result
	}
	switch operator {
	case "+":
		return in.add(a, b)
	case "*":
		return in.multiply(a, b)
	case "-", "/", "%":
		return in.arithmetic(operator[0], a, b)
	case "band", "bor", "bxor", "shl", "shr":
		return bitwise(operator, a, b)
	case "f":
		items := in.enumerate(b)
		if b == nil {
			items = []value{nil}
		}
		return clr.Format(in.Machine, in.text(a), items)
	case "join":
		return in.join(a, interpret.Text(b))
	case "as":
		return in.cast(interpret.Text(b), a)
	case "replace", "ireplace", "creplace":
		return in.replace(a, in.enumerate(b), operator[0] != 'c')
	}
	if interpret.IsUnknown(a) || interpret.IsUnknown(b) {
		return interpret.Derived(a, b)
	}
	switch operator {
	case "..":
		return in.span(a, b)
	case "xor":
		return in.truth(a) != in.truth(b)
	case "is":
		return isA(a, interpret.Text(b))
	case "isnot":
		return not(isA(a, interpret.Text(b)))
	}
	ignoresCase := true
	if len(operator) > 2 && operator != "contains" && (operator[0] == 'c' || operator[0] == 'i') {
		ignoresCase, operator = operator[0] == 'i', operator[1:]
	}
	return in.comparison(operator, a, b, ignoresCase)
}

func (in *interpreter) bigOperation(operator string, a, b value) (value, bool) {
	_, bigA := a.(*big.Int)
	_, bigB := b.(*big.Int)
	if _, isWhole := a.(int64); !bigA && (!bigB || !isWhole) {
		return nil, false
	}
	at := slices.Index([]string{"+", "-", "*", "/", "%", "band", "bor", "bxor", "shl", "shr"}, operator)
	if at < 0 {
		return nil, false
	}
	if result, ok := in.BigArithmetic("+-*/%&|^<>"[at], a, b); ok {
		return result, true
	}
	return interpret.Derived(a, b), true
}

func not(v value) value {
	if holds, known := v.(bool); known {
		return !holds
	}
	return v
}

func (in *interpreter) arithmetic(operator byte, a, b value) value {
	result, ok := interpret.Arithmetic(operator, operand(a), operand(b))
	if ok {
		return result
	}
	if in.tries > 0 && b == int64(0) && (operator == '/' || operator == '%') {
		in.jump, in.thrown = throwing, unknown{}
	}
	return interpret.Derived(a, b)
}

// operand converts what only PowerShell takes for a number.
func operand(v value) value {
	if match, is := v.(*clr.Match); is {
		return match.String()
	}
	if v == "" {
		return nil
	}
	return v
}

func (in *interpreter) add(a, b value) value {
	switch x := a.(type) {
	case nil:
		return b
	case string:
		return in.Concat(a, in.text(b))
	case interpret.Char:
		return in.Concat(a, in.text(b))
	case unknown:
		if _, isNumber := b.(int64); isNumber && x.Text == "" {
			return interpret.Derived(a)
		}
		return in.Concat(a, in.text(b))
	case *list, *interpret.Bytes:
		return in.extend(a, b)
	case *interpret.Map:
		sum := in.fill(&interpret.Map{IgnoresCase: true}, x)
		if other, is := b.(*interpret.Map); is {
			return in.fill(sum, other)
		}
	}
	return in.arithmetic('+', a, b)
}

// extend is + on an array. A loop that adds to one array takes linear time.
func (in *interpreter) extend(a, b value) value {
	items, more := in.enumerate(a), in.enumerate(b)
	l, _ := a.(*list)
	slot := slices.Index(in.grown[:], l)
	if l == nil || slot < 0 {
		in.AllocEach(len(items), interpret.ItemSize)
		items = slices.Clone(items)
		slot = 0
		copy(in.grown[1:], in.grown[:])
	}
	in.AllocEach(len(more), 2*interpret.ItemSize)
	in.grown[slot] = &list{Items: append(items, more...)}
	return in.grown[slot]
}

func (in *interpreter) multiply(a, b value) value {
	count := args{b}.Int(0, -1)
	if s, isText := a.(string); isText && count >= 0 {
		return in.Repeat(s, count)
	}
	if items, isArray := in.Items(a); isArray && count >= 0 {
		in.AllocEach(count, len(items)*interpret.ItemSize)
		return &list{Items: slices.Repeat(items, count)}
	}
	return in.arithmetic('*', a, b)
}

func bitwise(operator string, a, b value) value {
	x, okA := interpret.Int(operand(a))
	y, okB := interpret.Int(operand(b))
	if !okA || !okB {
		return interpret.Derived(a, b)
	}
	switch operator {
	case "band":
		return x & y
	case "bor":
		return x | y
	case "bxor":
		return x ^ y
	case "shl":
		return x << (y & 63)
	}
	return x >> (y & 63)
}

// span is the operator "..".
func (in *interpreter) span(a, b value) value {
	from, okA := interpret.Int(a)
	to, okB := interpret.Int(b)
	isLetters := !okA && !okB && len(interpret.Text(a)) == 1 && len(interpret.Text(b)) == 1
	if isLetters {
		from, to = int64(interpret.Text(a)[0]), int64(interpret.Text(b)[0])
	} else if !okA || !okB || from != int64(int32(from)) || to != int64(int32(to)) {
		return unknown{}
	}
	step := int64(1)
	if to < from {
		step = -1
	}
	numbers := in.NewList(int((to-from)*step) + 1)
	for i := range numbers.Items {
		numbers.Items[i] = from + int64(i)*step
		if isLetters {
			numbers.Items[i] = interpret.Char(from + int64(i)*step)
		}
	}
	return numbers
}
