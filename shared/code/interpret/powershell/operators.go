package powershell

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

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

func (in *interpreter) regex(pattern value, ignoresCase bool) value {
	if ignoresCase {
		return clr.NewRegex(in.Machine, in.text(pattern), clr.IgnoreCase)
	}
	return clr.NewRegex(in.Machine, in.text(pattern), 0)
}

func (in *interpreter) replace(subject value, given args, ignoresCase bool) value {
	regex := in.regex(given.At(0), ignoresCase)
	one := func(v value) value {
		v = in.text(v)
		if u, is := v.(unknown); is && u.Text == "" {
			return v
		}
		replaced := clr.Call(in.Machine, regex, "Replace", args{interpret.Text(v), given.At(1)})
		return interpret.Like(interpret.Text(replaced), replaced, v)
	}
	items, isArray := in.Items(subject)
	if !isArray {
		return one(subject)
	}
	replaced := in.NewList(len(items))
	for i, item := range items {
		replaced.Items[i] = one(item)
	}
	return replaced
}

func (in *interpreter) split(subject value, given args, ignoresCase bool) value {
	pattern := given.At(0)
	if strings.Contains(strings.ToLower(given.Text(2)), "simplematch") {
		pattern = regexp.QuoteMeta(given.Text(0))
	}
	regex := in.regex(pattern, ignoresCase)
	var parts output
	for _, item := range in.enumerate(subject) {
		cut := clr.Call(in.Machine, regex, "Split", args{in.text(item), given.At(1)})
		if interpret.IsUnknown(cut) {
			return cut
		}
		in.emit(cut, &parts)
	}
	return &list{Items: parts}
}

func (in *interpreter) comparison(operator string, a, b value, ignoresCase bool) value {
	switch operator {
	case "split":
		return in.split(a, in.enumerate(b), ignoresCase)
	case "notcontains", "notin":
		return not(in.comparison(operator[len("not"):], a, b, ignoresCase))
	case "in":
		return in.comparison("contains", b, a, ignoresCase)
	case "contains":
		found := in.comparison("eq", &list{Items: in.enumerate(a)}, b, ignoresCase)
		if l, known := found.(*list); known {
			return len(l.Items) > 0
		}
		return found
	}
	items, isArray := in.Items(a)
	if !isArray {
		return in.compare(operator, a, b, ignoresCase)
	}
	kept := &list{}
	in.AllocEach(len(items), interpret.ItemSize)
	for _, item := range items {
		in.Step(1)
		switch in.compare(operator, item, b, ignoresCase) {
		case true:
			kept.Items = append(kept.Items, item)
		case false:
		default:
			return interpret.Derived(a)
		}
	}
	return kept
}

func (in *interpreter) compare(operator string, a, b value, ignoresCase bool) value {
	if interpret.IsUnknown(a) {
		return a
	}
	switch operator {
	case "notlike", "notmatch":
		return not(in.compare(operator[len("not"):], a, b, ignoresCase))
	case "ne":
		return not(in.compare("eq", a, b, ignoresCase))
	case "like":
		return in.Wildcard(interpret.Text(a), interpret.Text(b), ignoresCase)
	case "match":
		found := clr.Call(in.Machine, in.regex(b, ignoresCase), "Match", args{in.text(a)})
		success := clr.Call(in.Machine, found, "Success", nil)
		if match, is := found.(*clr.Match); is && success == true {
			in.store("matches", match.Groups(in.Machine))
		}
		return success
	case "eq":
		if a == nil || b == nil {
			return a == nil && b == nil
		}
	}
	order := in.order(a, b, ignoresCase)
	switch operator {
	case "eq":
		return order == 0
	case "lt":
		return order < 0
	case "le":
		return order <= 0
	case "gt":
		return order > 0
	case "ge":
		return order >= 0
	}
	return unknown{}
}

// order compares as the type of the left value does.
func (in *interpreter) order(a, b value, ignoresCase bool) int {
	_, isText := a.(string)
	_, isChar := a.(interpret.Char)
	_, otherIsNumber := b.(int64)
	if _, isFlag := a.(bool); isFlag {
		b = in.truth(b)
	}
	if !isText && (!isChar || otherIsNumber) {
		if order, areNumbers := interpret.CompareNumbers(a, b); areNumbers {
			return order
		}
	}
	x, y := interpret.Text(a), interpret.Text(b)
	in.Scan(len(x) + len(y))
	if ignoresCase && (!isChar || strings.EqualFold(x, y)) {
		x, y = strings.ToLower(x), strings.ToLower(y)
	}
	return strings.Compare(x, y)
}
