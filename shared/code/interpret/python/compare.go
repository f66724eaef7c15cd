package python

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
)

func (p *interpreter) compare(operator string, left, right Value) Value {
	if interpret.IsUnknown(left) || interpret.IsUnknown(right) {
		return interpret.Derived(left, right)
	}
	if operator == "in" {
		return p.contains(right, left)
	}
	if operator == "not in" {
		return p.unary("not", p.contains(right, left))
	}
	switch order := p.order(left, right); operator {
	case "==", "is":
		return order == 0
	case "!=", "is not":
		return order != 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	default:
		return order >= 0
	}
}

// order compares two values. Those of different kinds are unequal.
func (p *interpreter) order(left, right Value) int {
	a, isInt := asInt(left)
	if b, ok := asInt(right); ok && isInt {
		return cmp.Compare(a, b)
	}
	x, isBig := asBig(left)
	if y, ok := asBig(right); ok && isBig {
		return x.Cmp(y)
	}
	f, isFloat := asFloat(left)
	if g, ok := asFloat(right); ok && isFloat {
		return cmp.Compare(f, g)
	}
	if reflect.TypeOf(left) != reflect.TypeOf(right) {
		return 1
	}
	p.enter()
	defer func() { p.depth-- }()
	switch left := left.(type) {
	case string, *interpret.Bytes:
		p.pay(len(raw(left)) / 64)
		return strings.Compare(raw(left), raw(right))
	case *interpret.List, tuple:
		return slices.CompareFunc(p.items(left), p.items(right), p.order)
	case *dict:
		return slices.CompareFunc(p.pairs(left), p.pairs(right), p.order)
	}
	if p.keyOf(left) == p.keyOf(right) {
		return 0
	}
	return 1
}

func (p *interpreter) contains(holder, item Value) Value {
	switch h := holder.(type) {
	case string, *interpret.Bytes:
		p.pay(len(raw(h)) / 64)
		return strings.Contains(raw(h), needle(item))
	case *dict:
		if _, has := h.places[p.keyOf(item)]; has || !h.hasUnknown {
			return has
		}
		return interpret.Unknown{}
	}
	var result Value = false
	for _, other := range p.items(holder) {
		p.pay(1)
		if interpret.IsUnknown(other) {
			result = interpret.Derived(other)
		} else if p.order(other, item) == 0 {
			return true
		}
	}
	return result
}
