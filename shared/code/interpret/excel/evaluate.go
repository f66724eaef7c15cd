package excel

import (
	"math"
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
)

func (a area) offset(rows, columns int) area {
	return area{place{a.sheet, a.row + rows, a.column + columns}, 1, 1}
}

func (in *interpreter) eval(n node) value { return in.valueOf(in.refer(n)) }

func (in *interpreter) valueOf(v value) value {
	if cells, is := v.(area); is {
		return in.read(cells.place)
	}
	return v
}

// refer works out a node, but leaves a reference as it is.
func (in *interpreter) refer(n node) value {
	in.Enter()
	defer in.Leave()
	switch n := n.(type) {
	case name:
		return in.named(n)
	case *operation:
		return in.operate(n)
	case *call:
		return in.call(n)
	}
	return n
}

func (in *interpreter) named(n name) value {
	if v, isSet := in.names[n]; isSet {
		return v
	}
	if formula, isDefined := in.defined[n]; isDefined {
		return in.refer(in.parse(formula, in.at))
	}
	if n == "TRUE" || n == "FALSE" {
		return n == "TRUE"
	}
	return unknown{}
}

// target works out a reference, which may be given as text.
func (in *interpreter) target(n node) (area, bool) {
	v := in.refer(n)
	if written, isText := v.(string); isText {
		v = in.refer(in.parse(written, in.at))
	}
	cells, is := v.(area)
	return cells, is
}

func (in *interpreter) setName(target, v value) {
	in.Alloc(32)
	in.names[name(strings.ToUpper(interpret.Text(target)))] = v
}

func (in *interpreter) setValue(at place, v value) {
	c := in.cellAt(at)
	c.value, c.isSet = v, true
}

// operate goes along a chain of operators without recursion, since formulas join thousands of characters.
func (in *interpreter) operate(n *operation) value {
	chain := []*operation{n}
	for inner, is := n.left.(*operation); is; inner, is = inner.left.(*operation) {
		chain = append(chain, inner)
	}
	result := in.refer(chain[len(chain)-1].left)
	for _, link := range slices.Backward(chain) {
		result = in.binary(link.operator, result, in.refer(link.right))
	}
	return result
}

func (in *interpreter) binary(operator string, a, b value) value {
	first, fromCell := a.(area)
	if last, toCell := b.(area); operator == ":" && fromCell && toCell {
		return area{first.place, max(last.row-first.row, 0) + 1, max(last.column-first.column, 0) + 1}
	}
	return in.overArrays(args{a, b}, func(pair args) value { return in.scalar(operator, pair[0], pair[1]) })
}

// overArrays applies a function to values, or to each item in turn if some are arrays or areas of several cells.
func (in *interpreter) overArrays(a args, f func(args) value) value {
	columns, length := make([]args, len(a)), 1
	for i, v := range a {
		columns[i] = in.spread(v)
		length = max(length, len(columns[i]))
	}
	results := in.NewList(length)
	for row := range length {
		in.Step(len(a))
		items := make(args, len(a))
		for i, column := range columns {
			items[i] = column.At(min(row, len(column)-1))
		}
		results.Items[row] = f(items)
	}
	if length == 1 {
		return results.Items[0]
	}
	return results
}

func (in *interpreter) scalar(operator string, a, b value) value {
	switch {
	case operator == "&":
		return in.Concat(a, b)
	case interpret.IsUnknown(a) || interpret.IsUnknown(b) || operator == ":":
		return interpret.Derived(a, b)
	case operator == "^":
		x, _ := interpret.Float(a)
		y, _ := interpret.Float(b)
		return interpret.Whole(math.Pow(x, y))
	case strings.Contains("+-*/", operator):
		if result, ok := interpret.Arithmetic(operator[0], a, b); ok {
			return result
		}
		return unknown{}
	}
	return strings.Contains(operator, "<=>"[in.order(a, b)+1:][:1])
}

func (in *interpreter) order(a, b value) int {
	x, textA := a.(string)
	y, textB := b.(string)
	if order, areNumbers := interpret.CompareNumbers(a, b); areNumbers && !textA && !textB {
		return order
	}
	in.Scan(len(x) + len(y))
	return strings.Compare(strings.ToLower(interpret.Text(a)), strings.ToLower(interpret.Text(b)))
}

func truth(v value) value {
	if f, ok := interpret.Float(v); ok {
		return f != 0
	}
	return unknown{}
}

// spread returns the values of all cells and arrays among some nodes.
func (in *interpreter) spread(nodes ...node) args {
	var values args
	for _, n := range nodes {
		switch v := in.refer(n).(type) {
		case area:
			in.AllocEach(v.rows*v.columns, interpret.ItemSize)
			for i := range v.rows * v.columns {
				in.Step(1)
				values = append(values, in.read(v.offset(i/v.columns, i%v.columns).place))
			}
		case *interpret.List:
			in.AllocEach(len(v.Items), interpret.ItemSize)
			values = append(values, v.Items...)
		default:
			values = append(values, v)
		}
	}
	return values
}

func (in *interpreter) call(n *call) value {
	function, _ := n.callee.(name)
	if result, modelled := in.control(function, n.arguments); modelled {
		return result
	}
	if result, modelled := in.onReferences(function, n.arguments); modelled {
		return result
	}
	a := make(args, len(n.arguments))
	for i, argument := range n.arguments {
		a[i] = in.refer(argument)
	}
	if start, isRoutine := in.refer(n.callee).(area); isRoutine {
		return in.subroutine(start.place, a)
	}
	if _, isText := renamed(asInBasic, function); isText || function == "BITXOR" || function == "MOD" || function == "HEX2DEC" {
		return in.overArrays(a, func(a args) value {
			result, _ := in.pure(function, a)
			return result
		})
	}
	for i := range a {
		a[i] = in.valueOf(a[i])
	}
	if result, modelled := in.pure(function, a); modelled {
		return result
	}
	return in.host(function, a)
}
