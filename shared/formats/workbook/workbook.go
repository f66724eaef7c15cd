// Package workbook is what Excel's formats have in common: sheets of cells, defined names, and formulas as text.
package workbook

import (
	"slices"
	"strconv"
)

// Book holds a workbook's sheets in their order.
type Book struct {
	Sheets []Sheet
	Names  []Name
}

// Sheet is a worksheet or an Excel 4 macro sheet.
type Sheet struct {
	Name              string
	IsMacro, IsHidden bool
	// Cells are in the order of the file. An empty cell is left out.
	Cells []Cell
}

// Cell holds a constant, or a formula and the result that was saved with it.
type Cell struct {
	// Row and Column count from 1.
	Row, Column int
	// Formula is written as in an .xlsx file: in English, with A1 references and no leading equals sign.
	Formula string
	Value   string
	// IsNumber says that the value is a number, and not text that looks like one.
	IsNumber bool
}

// Name is a defined name. Built-in ones, such as Auto_Open, have no prefix.
type Name struct{ Name, Formula string }

// HasMacros reports whether any sheet is a macro sheet.
func (b *Book) HasMacros() bool {
	return slices.ContainsFunc(b.Sheets, func(s Sheet) bool { return s.IsMacro })
}

// Address writes the cell's place, such as B12.
func (c Cell) Address() string { return columnName(c.Column) + strconv.Itoa(c.Row) }

func columnName(column int) (name string) {
	for ; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}
