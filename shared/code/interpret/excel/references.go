package excel

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
)

// maxExtent bounds the rows and columns of an area.
const maxExtent = 1 << 20

// onReferences holds the functions that take or give references.
func (in *interpreter) onReferences(function name, nodes args) (value, bool) {
	switch function {
	case "FORMULA", "FORMULA.FILL", "FORMULA.ARRAY":
		typed := in.eval(nodes.At(0))
		cells, is := in.target(nodes.At(1))
		if !is {
			cells = in.selected
		}
		in.enter(cells.place, typed)
	case "SET.VALUE":
		if cells, is := in.target(nodes.At(0)); is {
			in.setValue(cells.place, in.eval(nodes.At(1)))
		}
	case "SET.NAME", "DEFINE.NAME":
		in.setName(in.eval(nodes.At(0)), in.refer(nodes.At(1)))
	case "SELECT", "FORMULA.GOTO":
		outer := in.at
		if in.selected.rows > 0 {
			in.at = in.selected.place
		}
		in.selected, _ = in.target(nodes.At(0))
		in.at = outer
	case "WORKBOOK.ACTIVATE", "WORKBOOK.SELECT":
		sheet := interpret.Text(in.eval(nodes.At(0)))
		in.selected = area{place{in.sheetNamed(sheet[strings.LastIndex(sheet, "]")+1:]), 1, 1}, 1, 1}
	case "GET.CELL":
		const contents = int64(5)
		if in.eval(nodes.At(0)) != contents {
			return unknown{}, true
		}
		return in.eval(nodes.At(1)), true
	case "ACTIVE.CELL", "SELECTION":
		return in.selected, true
	case "INDIRECT", "TEXTREF", "EVALUATE":
		written, known := in.eval(nodes.At(0)).(string)
		if !known {
			return unknown{}, true
		}
		in.Saw(written)
		return in.refer(in.parse(written, in.at)), true
	case "ABSREF":
		from, is := in.target(nodes.At(1))
		return in.refer(in.parse(interpret.Text(in.eval(nodes.At(0))), from.place)), is
	case "OFFSET", "INDEX", "ROW", "COLUMN", "ROWS", "COLUMNS", "VLOOKUP", "HLOOKUP", "GET.FORMULA":
		return in.within(function, nodes), true
	case "{}":
		return &interpret.List{Items: in.spread(nodes...)}, true
	case "CONCAT":
		return in.Join(in.spread(nodes...), ""), true
	case "TEXTJOIN":
		return in.Join(in.spread(nodes[min(2, len(nodes)):]...), interpret.Text(in.eval(nodes.At(0)))), true
	case "MATCH":
		return in.match(in.eval(nodes.At(0)), in.spread(nodes.At(1))), true
	case "SUM", "PRODUCT", "MAX", "MIN", "COUNT", "COUNTA", "AND", "OR":
		return in.total(function, in.spread(nodes...)), true
	default:
		return nil, false
	}
	return true, true
}

func (in *interpreter) match(wanted value, among args) value {
	at := slices.IndexFunc(among, func(v value) bool { return in.order(v, wanted) == 0 })
	if interpret.IsUnknown(wanted) || !among.Known() {
		return unknown{}
	}
	if at < 0 {
		return unknown{Name: errorValue}
	}
	return int64(at + 1)
}

// within holds the functions that look into one area.
func (in *interpreter) within(function name, nodes args) value {
	if function == "VLOOKUP" || function == "HLOOKUP" {
		nodes = args{nodes.At(1), nodes.At(0), nodes.At(2)}
	}
	subject := in.refer(nodes.At(0))
	var a args
	for _, n := range nodes[min(1, len(nodes)):] {
		a = append(a, in.eval(n))
	}
	if array, is := subject.(*interpret.List); is && function == "INDEX" && a.Known() {
		return args(array.Items).At(max(a.Int(0, 1), a.Int(1, 1)) - 1)
	}
	cells, isArea := subject.(area)
	if len(nodes) == 0 {
		cells, isArea = area{in.at, 1, 1}, true
	}
	if !isArea || !a.Known() {
		return unknown{}
	}
	switch function {
	case "ROW":
		return int64(cells.row)
	case "COLUMN":
		return int64(cells.column)
	case "ROWS":
		return int64(cells.rows)
	case "COLUMNS":
		return int64(cells.columns)
	case "GET.FORMULA":
		if c := in.cells[cells.place]; c != nil && c.formula == "" {
			return c.value
		}
	case "OFFSET":
		extent := func(i, own int) int { return min(max(a.Int(i, own), 1), maxExtent) }
		return area{cells.offset(a.Int(0, 0), a.Int(1, 0)).place, extent(2, cells.rows), extent(3, cells.columns)}
	case "INDEX":
		if cells.rows == 1 && len(a) == 1 {
			return cells.offset(0, a.Int(0, 1)-1)
		}
		return cells.offset(a.Int(0, 1)-1, a.Int(1, 1)-1)
	case "VLOOKUP":
		if at, found := in.match(a.At(0), in.spread(area{cells.place, cells.rows, 1})).(int64); found {
			return cells.offset(int(at)-1, a.Int(1, 1)-1)
		}
	case "HLOOKUP":
		if at, found := in.match(a.At(0), in.spread(area{cells.place, 1, cells.columns})).(int64); found {
			return cells.offset(a.Int(1, 1)-1, int(at)-1)
		}
	}
	return unknown{}
}

func (in *interpreter) total(function name, values args) value {
	values = slices.DeleteFunc(values, func(v value) bool { return v == nil })
	switch {
	case function == "COUNT" || function == "COUNTA":
		return int64(len(values))
	case !values.Known() || len(values) == 0:
		return unknown{}
	case function == "MAX":
		return slices.MaxFunc(values, in.order)
	case function == "MIN":
		return slices.MinFunc(values, in.order)
	case function == "AND" || function == "OR":
		decisive := function == "OR"
		return slices.ContainsFunc(values, func(v value) bool { return truth(v) == decisive }) == decisive
	}
	operator := "+"
	if function == "PRODUCT" {
		operator = "*"
	}
	result := values[0]
	for _, v := range values[1:] {
		result = in.binary(operator, result, v)
	}
	return result
}
