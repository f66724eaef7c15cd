// Package workbook is what Excel's formats have in common: sheets of cells, defined names, and formulas as text.
package workbook

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tribunal/shared/coverage"
)

// Book holds a workbook's sheets in their order.
type Book struct {
	Sheets []Sheet
	Names  []Name
	// Strings is the table of text that cells share. Notes is the other text: results, comments and text boxes.
	Strings, Notes []string
	// DDE holds the program and topic of each DDE link.
	DDE []string
	// Connections holds the addresses and connection strings of queries, and Linked the paths of other workbooks.
	Connections, Linked []string
	Unread              coverage.Gaps

	cellCount int
}

// maxCells is how many are kept. Past it, an ordinary sheet keeps only its link formulas.
const maxCells = 500_000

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

// AddSheet returns the new sheet's index.
func (b *Book) AddSheet(sheet Sheet) int {
	b.Sheets = append(b.Sheets, sheet)
	return len(b.Sheets) - 1
}

// AddName takes the prefix off a built-in name.
func (b *Book) AddName(name, formula string) {
	b.Names = append(b.Names, Name{strings.TrimPrefix(name, "_xlnm."), formula})
}

// Add puts a cell in a sheet.
func (b *Book) Add(sheet int, cell Cell) {
	if sheet >= len(b.Sheets) || cell.Formula == "" && cell.Value == "" {
		return
	}
	isActive := b.Sheets[sheet].IsMacro || b.cellCount >= maxCells && hasLink(cell.Formula)
	if b.cellCount < maxCells || isActive && b.cellCount < 2*maxCells {
		b.Sheets[sheet].Cells = append(b.Sheets[sheet].Cells, cell)
		b.cellCount++
	} else if isActive {
		b.Unread.Add(coverage.Limit, "its macros and link formulas are past the limit of %d cells", 2*maxCells)
	}
}

// StringAt returns one of the shared strings, or nothing.
func (b *Book) StringAt(index int) string {
	if index < 0 || index >= len(b.Strings) {
		return ""
	}
	return b.Strings[index]
}

// AutomaticNames returns the names at which macros start by themselves.
func (b *Book) AutomaticNames() (names []string) {
	for _, name := range b.Names {
		if strings.HasPrefix(strings.ToLower(name.Name), "auto_") {
			names = append(names, name.Name)
		}
	}
	return names
}

// Text returns the words that the sheets show, and the formulas of ordinary sheets that hold a string, each on a line.
func (b *Book) Text() string {
	var words strings.Builder
	for _, line := range slices.Concat(b.Strings, b.Notes) {
		if strings.ContainsFunc(line, unicode.IsLetter) {
			words.WriteString(line + "\n")
		}
	}
	for _, sheet := range b.Sheets {
		for _, cell := range sheet.Cells {
			if !sheet.IsMacro && strings.Contains(cell.Formula, `"`) {
				words.WriteString(cell.Formula + "\n")
			}
		}
	}
	return words.String()
}

// ParseAddress reads a place such as B12 or $B$12.
func ParseAddress(address string) (cell Cell, ok bool) {
	const mostLetters = 3
	address = strings.ReplaceAll(address, "$", "")
	letters := strings.TrimRight(address, "0123456789")
	for _, letter := range []byte(letters) {
		if letter|' ' < 'a' || letter|' ' > 'z' {
			return Cell{}, false
		}
		cell.Column = 26*cell.Column + int(letter|' '-'a') + 1
	}
	cell.Row, _ = strconv.Atoi(address[len(letters):])
	return cell, cell.Row > 0 && letters != "" && len(letters) <= mostLetters
}

// MovedTo returns the cell's formula as it reads when it is filled into another cell.
func (c Cell) MovedTo(other Cell) string {
	var moved strings.Builder
	for f := (formulaText{rest: c.Formula}); f.rest != ""; {
		start := f.rest
		if f.rest[0] == '"' || f.rest[0] == '\'' {
			f.rest = f.rest[1:]
			f.quoted(start[:1])
		} else if f.rest[0] == ' ' || f.word() == "" {
			f.rest = f.rest[1:]
		}
		word := start[:len(start)-len(f.rest)]
		if at, ok := ParseAddress(word); ok && !strings.HasPrefix(f.rest, "(") && !strings.HasPrefix(f.rest, "!") {
			column, row := "$"+columnName(at.Column), "$"+strconv.Itoa(at.Row)
			if word[0] != '$' {
				column = columnName(at.Column + other.Column - c.Column)
			}
			if !strings.Contains(word[1:], "$") {
				row = strconv.Itoa(at.Row + other.Row - c.Row)
			}
			word = column + row
		}
		moved.WriteString(word)
	}
	return moved.String()
}

// Address writes the cell's place, such as B12.
func (c Cell) Address() string { return columnName(c.Column) + strconv.Itoa(c.Row) }

func columnName(column int) (name string) {
	for ; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}
