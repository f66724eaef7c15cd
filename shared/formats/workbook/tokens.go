package workbook

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"tribunal/shared/formats/fields"
)

// unknown stands for a part of a formula that could not be read.
const unknown = "UNKNOWN()"

// dialect is a version of the binary format, which sets the widths of a formula's operands.
type dialect int

const (
	biff5 dialect = iota
	biff8
	biff12
)

var errorNames = [256]string{0: "#NULL!", 0x07: "#DIV/0!", 0x0f: "#VALUE!", 0x17: "#REF!", 0x1d: "#NAME?", 0x24: "#NUM!", 0x2a: "#N/A"}

func booleanName(value int) string { return [...]string{"FALSE", "TRUE"}[min(value, 1)] }

func numberText(bits uint64) string {
	return strconv.FormatFloat(math.Float64frombits(bits), 'G', -1, 64)
}

// expression turns a formula's tokens, which are in postfix order, into text.
type expression struct {
	*binaryBook
	in    fields.Reader
	at    Cell
	stack []string
}

// formula also reports whether every token was known.
func (b *binaryBook) formula(tokens fields.Reader, at Cell) (string, bool) {
	e := expression{binaryBook: b, in: tokens, at: at}
	for len(e.in) > 0 {
		if b.work < 0 || !e.step() {
			return strings.Join(append(e.stack, unknown), "&"), false
		}
	}
	return strings.Join(e.stack, " "), true
}

func (e *expression) push(text string) {
	e.work -= len(text)
	e.stack = append(e.stack, text)
}

func (e *expression) pop(count int, separator string) string {
	first := max(len(e.stack)-count, 0)
	joined := strings.Join(e.stack[first:], separator)
	e.stack = e.stack[:first]
	return joined
}

func (e *expression) step() bool {
	const operators = "+ - * / ^ & < <= = >= > <> _ , :"
	switch token := e.in.Number(1); {
	case token >= 0x20:
		return e.operand(token & 0x1f)
	case token >= 0x03 && token <= 0x11:
		e.push(e.pop(2, strings.ReplaceAll(strings.Fields(operators)[token-0x03], "_", " ")))
	case token == 0x12, token == 0x13:
		e.push("+-"[token-0x12:][:1] + e.pop(1, ""))
	case token == 0x14:
		e.push(e.pop(1, "") + "%")
	case token == 0x15:
		e.push("(" + e.pop(1, "") + ")")
	case token == 0x16:
		e.push("")
	case token == 0x17:
		e.push(`"` + strings.ReplaceAll(e.shortText(&e.in), `"`, `""`) + `"`)
	case token == 0x19:
		e.attribute()
	case token == 0x1c:
		e.push(errorNames[e.in.Number(1)])
	case token == 0x1d:
		e.push(booleanName(e.in.Number(1)))
	case token == 0x1e:
		e.push(strconv.Itoa(e.in.Number(2)))
	case token == 0x1f:
		e.push(numberText(e.in.Long()))
	default:
		return false
	}
	return true
}

func (e *expression) attribute() {
	const choose, sum = 0x04, 0x10
	kind, cases := e.in.Number(1), e.in.Number(2)
	if kind&choose != 0 {
		e.in.Take(2 * (cases + 1))
	} else if kind&sum != 0 {
		e.push("SUM(" + e.pop(1, "") + ")")
	}
}

func (e *expression) operand(kind int) bool {
	skip := func(widths ...int) { e.in.Take(widths[e.dialect]) }
	switch kind {
	case 0x00: // an array, whose items follow the formula
		skip(7, 7, 14)
		e.push(unknown)
	case 0x01:
		number := e.in.Number(2)
		e.call(number, functions()[number].arguments)
	case 0x02:
		count := e.in.Number(1)
		if e.dialect != biff12 {
			count &= 0x7f
		}
		e.call(e.in.Number(2), count)
	case 0x03:
		e.push(e.nameAt(e.in.Number(2)))
		skip(12, 2, 2)
	case 0x04, 0x0a, 0x0c:
		e.push(e.reference(1, kind == 0x0c))
	case 0x05, 0x0b, 0x0d:
		e.push(e.reference(2, kind == 0x0d))
	case 0x06, 0x07, 0x08:
		e.in.Take(6)
	case 0x09:
		e.in.Take(2)
	case 0x19:
		e.externalName()
	case 0x1a, 0x1c:
		e.push(e.sheetPrefix() + e.reference(1, false))
	case 0x1b, 0x1d:
		e.push(e.sheetPrefix() + e.reference(2, false))
	default:
		return false
	}
	return true
}

func (e *expression) call(number, count int) {
	const userDefined = 255
	if number == userDefined {
		arguments := e.pop(max(count-1, 0), ",")
		e.push(e.pop(1, "") + "(" + arguments + ")")
		return
	}
	e.push(cmp.Or(functions()[number].name, fmt.Sprintf("FUNCTION_%d", number)) + "(" + e.pop(count, ",") + ")")
}

func (e *expression) nameAt(number int) string {
	if number < 1 || number > len(e.Names) {
		return unknown
	}
	return e.Names[number-1].Name
}

func (e *expression) externalName() {
	if e.dialect == biff5 {
		e.in.Take(24)
		e.push(unknown)
		return
	}
	target, number := e.target(e.in.Number(2)), e.in.Number(4)
	if target.link != nil && target.link.isOwn {
		e.push(e.nameAt(number))
	} else if target.link != nil && number >= 1 && number <= len(target.link.names) {
		e.push(target.link.names[number-1])
	} else {
		e.push(unknown)
	}
}

func (e *expression) sheetPrefix() string {
	target := e.target(e.in.Number(2))
	if e.dialect == biff5 {
		target = sheetTarget{sheet: fields.NumberAt(e.in.Take(12), 8, 2)}
	}
	if target.link != nil && !target.link.isOwn || target.sheet < 0 || target.sheet >= len(e.Sheets) {
		return "[1]Sheet!"
	}
	name := e.Sheets[target.sheet].Name
	if strings.ContainsFunc(name, func(r rune) bool { return !isNamePart(r) }) || strings.IndexAny(name, "0123456789") == 0 {
		name = "'" + strings.ReplaceAll(name, "'", "''") + "'"
	}
	return name + "!"
}

// reference reads the rows and then the columns of one corner or two. In a shared formula, relative ones are offsets.
func (e *expression) reference(corners int, isOffset bool) string {
	const relativeColumn, relativeRow = 0x4000, 0x8000
	rowLen, columnLen := [...]int{2, 2, 4}[e.dialect], [...]int{1, 2, 2}[e.dialect]
	lastRow, lastColumn := [...]int{0x3fff, 0xffff, 0xfffff}[e.dialect], [...]int{0xff, 0xff, 0x3fff}[e.dialect]
	rows := e.in.Take(corners * rowLen)
	var parts []string
	for range corners {
		row, column := rows.Number(rowLen), e.in.Number(columnLen)
		flags := column
		if e.dialect == biff5 {
			flags = row
		}
		rowMark, columnMark := "$", "$"
		if flags&relativeRow != 0 {
			rowMark = ""
		}
		if flags&relativeColumn != 0 {
			columnMark = ""
		}
		if isOffset && rowMark == "" {
			row += e.at.Row - 1
		}
		if isOffset && columnMark == "" {
			column += e.at.Column - 1
		}
		parts = append(parts, columnMark+columnName(column&lastColumn+1)+rowMark+strconv.Itoa(row&lastRow+1))
	}
	return strings.Join(parts, ":")
}
