// Package excel is the closed interpreter of Excel 4 macros.
package excel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/formats/workbook"
)

type (
	value   = interpret.Value
	args    = interpret.Args
	unknown = interpret.Unknown
)

type cell struct {
	formula string
	parsed  node
	value   value
	// isSet says that the value was worked out or written, and is not the one that the file saved.
	isSet, isBusy bool
	// start is the number of the last start that ran the cell, or zero.
	start int
}

type interpreter struct {
	*interpret.Machine
	book  *workbook.Book
	cells map[place]*cell
	// rows has the sorted rows that are in use in each column, whose place has row zero.
	rows       map[place][]int
	names      map[name]value
	defined    map[name]string
	registered map[name]string
	files      []value
	selected   area
	*routine
	halted bool
	// starts counts the runs from Auto_Open, and from cells that earlier runs did not reach.
	starts int
}

// Interpret follows a workbook's macros from where Excel starts them, and then each formula that they did not reach.
// The source is what the workbook shows as text.
func Interpret(book *workbook.Book, source string) *interpret.Record {
	return run(book, source).Finish()
}

func run(book *workbook.Book, source string) *interpreter {
	in := &interpreter{
		Machine:    interpret.New(source),
		book:       book,
		cells:      map[place]*cell{},
		rows:       map[place][]int{},
		names:      map[name]value{},
		defined:    map[name]string{},
		registered: map[name]string{},
		routine:    &routine{},
	}
	in.Where = func() string { return fmt.Sprintf("%s!R%dC%d", in.sheetName(in.at.sheet), in.at.row, in.at.column) }
	formulas := in.load()
	for _, defined := range book.Names {
		if strings.HasPrefix(strings.ToLower(defined.Name), "auto_") {
			in.Run(func() {
				if start, is := in.refer(name(strings.ToUpper(defined.Name))).(area); is {
					in.startLater(start.place)
				}
			})
		}
	}
	in.RunLater()
	in.Run(func() {
		for _, at := range formulas {
			in.startLater(at)
		}
	})
	in.RunLater()
	return in
}

// load takes in the cells, and returns the formulas of macro sheets, column by column.
func (in *interpreter) load() (formulas []place) {
	for _, defined := range in.book.Names {
		in.defined[name(strings.ToUpper(defined.Name))] = defined.Formula
	}
	for i, sheet := range in.book.Sheets {
		for _, given := range sheet.Cells {
			at := place{i, given.Row, given.Column}
			c := &cell{formula: given.Formula, value: given.Value}
			if n, ok := interpret.Number(given.Value); ok && given.IsNumber {
				c.value = n
			}
			in.cells[at] = c
			in.rows[at.top()] = append(in.rows[at.top()], at.row)
			if sheet.IsMacro && given.Formula != "" {
				formulas = append(formulas, at)
			}
		}
	}
	for _, rows := range in.rows {
		slices.Sort(rows)
	}
	slices.SortFunc(formulas, func(a, b place) int { return cmp.Or(a.sheet-b.sheet, a.column-b.column, a.row-b.row) })
	return formulas
}

func (p place) top() place { return place{p.sheet, 0, p.column} }

// startLater runs from a cell at the end, unless it has run by then.
func (in *interpreter) startLater(at place) {
	in.Later(func() {
		if c := in.cells[at]; c == nil || c.start == 0 {
			in.starts++
			in.routine, in.halted = &routine{isRoot: true}, false
			in.subroutine(at, nil)
		}
	})
}

func (in *interpreter) sheetNamed(wanted string) int {
	in.Step(len(in.book.Sheets) / 4)
	return slices.IndexFunc(in.book.Sheets, func(s workbook.Sheet) bool { return strings.EqualFold(s.Name, wanted) })
}

func (in *interpreter) sheetName(sheet int) string {
	if sheet < 0 || sheet >= len(in.book.Sheets) {
		return ""
	}
	return in.book.Sheets[sheet].Name
}

// below returns the next cell of a column that is in use.
func (in *interpreter) below(at place) (place, bool) {
	in.Step(1)
	rows := in.rows[at.top()]
	i, _ := slices.BinarySearch(rows, at.row+1)
	if i == len(rows) {
		return at, false
	}
	at.row = rows[i]
	return at, true
}

func (in *interpreter) cellAt(at place) *cell {
	if in.cells[at] == nil {
		rows := in.rows[at.top()]
		i, _ := slices.BinarySearch(rows, at.row)
		in.Alloc(256)
		in.Step((len(rows) - i) / 32)
		in.rows[at.top()] = slices.Insert(rows, i, at.row)
		in.cells[at] = &cell{}
	}
	return in.cells[at]
}

func (in *interpreter) tree(at place) node {
	c := in.cells[at]
	if c == nil || c.formula == "" {
		return nil
	}
	if c.parsed == nil {
		c.parsed = in.parse(c.formula, at)
	}
	return c.parsed
}

func (in *interpreter) isMacro(sheet int) bool {
	return sheet >= 0 && sheet < len(in.book.Sheets) && in.book.Sheets[sheet].IsMacro
}

// read returns a cell's value. A formula that has not run is worked out, and else its saved result is taken.
func (in *interpreter) read(at place) value {
	c := in.cells[at]
	if c == nil {
		return nil
	}
	if c.formula == "" || c.isBusy || c.isSet && in.isMacro(at.sheet) {
		return c.value
	}
	outer, halted := in.routine, in.halted
	in.routine = &routine{at: at}
	c.isBusy = true
	v := in.eval(in.tree(at))
	c.isBusy = false
	in.routine, in.halted = outer, halted
	if interpret.IsUnknown(v) && c.value != "" {
		return c.value
	}
	return v
}

// enter is FORMULA: it writes a cell as if the text were typed.
func (in *interpreter) enter(at place, v value) {
	c := in.cellAt(at)
	*c = cell{value: v, isSet: true}
	typed := interpret.Text(v)
	if n, isNumber := interpret.Number(v); isNumber && v != nil {
		c.value = n
	}
	if !strings.HasPrefix(typed, "=") {
		in.Saw(v)
		return
	}
	*c = cell{formula: typed, value: ""}
	in.Evaluate("FORMULA", "", v, true)
	in.startLater(at)
}
