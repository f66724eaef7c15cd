package powershell

import (
	"regexp"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
)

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
