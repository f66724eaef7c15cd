package workbook

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tribunal/shared/coverage"
	"tribunal/shared/text"
)

const (
	maxLinks = 100_000
	// maxSteps and maxLinkBytes bound the working out of one address.
	maxSteps, maxLinkBytes = 2000, 8 << 10
)

// LinkFunctions are those that open or load an address.
func LinkFunctions() []string { return []string{"HYPERLINK(", "WEBSERVICE(", "IMAGE("} }

// Link is the address in a formula.
type Link struct {
	// IsLoaded is set where Excel fetches it without a click.
	IsLoaded bool
	// Target is as much of its start as the cells settle.
	Target string
	Cell   string
}

func hasLink(formula string) bool {
	upper := strings.ToUpper(formula)
	return slices.ContainsFunc(LinkFunctions(), func(name string) bool { return strings.Contains(upper, name) })
}

// Links works out the addresses of link formulas, from strings, cells, names and the functions that join them.
func (b *Book) Links() (links []Link) {
	e := &evaluator{book: b}
	for index, sheet := range b.Sheets {
		for _, cell := range sheet.Cells {
			if !hasLink(cell.Formula) {
				continue
			}
			for i, name := range LinkFunctions() {
				_, rest, found := strings.Cut(text.Lower(cell.Formula), strings.ToLower(name))
				if !found {
					continue
				}
				if len(links) == maxLinks {
					b.Unread.Add(coverage.Limit, "it has more than the limit of %d link formulas", maxLinks)
					return links
				}
				e.steps = maxSteps
				target, _ := e.evaluate(index, cell.Formula[len(cell.Formula)-len(rest):])
				links = append(links, Link{IsLoaded: i > 0, Target: target, Cell: sheet.Name + "!" + cell.Address()})
			}
		}
	}
	return links
}

type place struct{ sheet, row, column int }

type evaluator struct {
	book  *Book
	cells map[place]*Cell
	steps int
}

// formulaText is what is left of a formula.
type formulaText struct {
	rest  string
	sheet int
}

func (f *formulaText) accept(mark string) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(f.rest, " \r\n"), mark)
	if ok {
		f.rest = rest
	}
	return ok
}

func (f *formulaText) quoted(quote string) string {
	var value strings.Builder
	for {
		part, rest, _ := strings.Cut(f.rest, quote)
		value.WriteString(part)
		rest, isDoubled := strings.CutPrefix(rest, quote)
		f.rest = rest
		if !isDoubled {
			return value.String()
		}
		value.WriteString(quote)
	}
}

func isNamePart(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.'
}

func (f *formulaText) word() string {
	if f.accept("'") {
		return f.quoted("'")
	}
	start := strings.TrimLeft(f.rest, " ")
	f.rest = strings.TrimLeftFunc(start, func(r rune) bool { return isNamePart(r) || r == '$' })
	return start[:len(start)-len(f.rest)]
}

func (e *evaluator) evaluate(sheet int, formula string) (string, bool) {
	return e.joined(&formulaText{formula, sheet})
}

// joined reads terms with & between them. It stops at the first that it cannot work out.
func (e *evaluator) joined(f *formulaText) (value string, ok bool) {
	for {
		part, ok := e.term(f)
		value += part
		if !ok || len(value) > maxLinkBytes {
			return value, false
		}
		if !f.accept("&") {
			return value, true
		}
	}
}

func (e *evaluator) term(f *formulaText) (string, bool) {
	e.steps--
	switch {
	case e.steps < 0:
		return "", false
	case f.accept(`"`):
		return f.quoted(`"`), true
	case f.accept("("):
		value, ok := e.joined(f)
		return value, ok && f.accept(")")
	}
	word, sheet := f.word(), f.sheet
	if f.accept("(") {
		return e.call(strings.TrimPrefix(strings.ToUpper(word), "_XLFN."), f)
	}
	if f.accept("!") {
		sheet = slices.IndexFunc(e.book.Sheets, func(s Sheet) bool { return strings.EqualFold(s.Name, word) })
		e.steps -= len(e.book.Sheets) / 16
		word = f.word()
	}
	if cell, ok := ParseAddress(word); ok {
		return e.valueAt(place{sheet, cell.Row, cell.Column})
	}
	if _, err := strconv.Atoi(word); err == nil {
		return word, true
	}
	e.steps -= len(e.book.Names) / 16
	if at := slices.IndexFunc(e.book.Names, func(n Name) bool { return strings.EqualFold(n.Name, word) }); at >= 0 {
		return e.evaluate(sheet, e.book.Names[at].Formula)
	}
	return "", false
}

func (e *evaluator) call(name string, f *formulaText) (string, bool) {
	var arguments []string
	isWhole := true
	for more := true; more && isWhole; more = f.accept(",") {
		var value string
		value, isWhole = e.joined(f)
		arguments = append(arguments, value)
	}
	isWhole = isWhole && f.accept(")")
	switch code, err := strconv.Atoi(arguments[0]); {
	case name == "CONCATENATE" || name == "CONCAT":
		return strings.Join(arguments, ""), isWhole
	case !isWhole:
	case (name == "CHAR" || name == "UNICHAR") && err == nil:
		return string(rune(code)), true
	case name == "LOWER":
		return strings.ToLower(arguments[0]), true
	case name == "TRIM" || name == "T":
		return strings.TrimSpace(arguments[0]), true
	case name == "SUBSTITUTE" && len(arguments) == 3 && arguments[1] != "" && len(arguments[0])*len(arguments[2]) < 1<<20:
		return strings.ReplaceAll(arguments[0], arguments[1], arguments[2]), true
	}
	return "", false
}

func (e *evaluator) valueAt(at place) (string, bool) {
	if e.cells == nil {
		e.cells = map[place]*Cell{}
		for index, sheet := range e.book.Sheets {
			for i, cell := range sheet.Cells {
				e.cells[place{index, cell.Row, cell.Column}] = &sheet.Cells[i]
			}
		}
	}
	cell := e.cells[at]
	if cell == nil {
		return "", at.sheet >= 0 && e.book.cellCount < maxCells
	}
	if cell.Formula != "" {
		f := &formulaText{cell.Formula, at.sheet}
		if value, ok := e.joined(f); ok && strings.TrimSpace(f.rest) == "" {
			return value, true
		}
	}
	return cell.Value, true
}
