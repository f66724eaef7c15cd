package workbook

import (
	"math"
	"slices"
	"strconv"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/fields"
	"tribunal/shared/text"
)

// maxWork bounds the bytes that writing a workbook's formulas may copy.
const maxWork = 2 << 30

// binaryBook is what the readers of .xls and .xlsb share.
type binaryBook struct {
	*Book
	dialect  dialect
	codePage int
	// links and targets resolve references to other sheets and workbooks.
	links   []*link
	targets []sheetTarget
	// nameTokens holds each name's formula until all the names and sheets are known.
	nameTokens []fields.Reader
	// shared holds the current sheet's shared formulas, by their first row.
	shared map[int][]sharedFormula
	// pending is the last formula's cell, whose result or shared tokens may follow.
	pending *Cell
	sheet   int
	work    int
}

type link struct {
	isOwn bool
	names []string
}

type sheetTarget struct {
	link  *link
	sheet int
}

type sharedFormula struct {
	firstColumn, lastColumn int
	tokens                  fields.Reader
}

func (b *binaryBook) target(index int) sheetTarget {
	if index >= len(b.targets) {
		return sheetTarget{sheet: -1}
	}
	return b.targets[index]
}

// readTargets reads a list of links and sheets, whose numbers have a width.
func (b *binaryBook) readTargets(record fields.Reader, width int) {
	for record.Take(width); len(record) >= 3*width; {
		index, target := record.Number(width), sheetTarget{sheet: record.Number(width)}
		record.Take(width)
		if index < len(b.links) {
			target.link = b.links[index]
		}
		b.targets = append(b.targets, target)
	}
}

func (b *binaryBook) writeNames() {
	names := b.Names[len(b.Names)-len(b.nameTokens):]
	for i, tokens := range b.nameTokens {
		names[i].Formula, _ = b.formula(tokens, Cell{Row: 1, Column: 1})
	}
	b.nameTokens = nil
}

func (b *binaryBook) startSheet(index int) {
	b.flush()
	b.sheet, b.shared = index, map[int][]sharedFormula{}
}

// addFormula holds the cell back until the next one comes.
func (b *binaryBook) addFormula(cell Cell, tokens fields.Reader) {
	const pointsAtShared, dataTable = 0x01, 0x02
	b.flush()
	b.pending = &cell
	switch first := fields.NumberAt(tokens, 0, 1); first {
	case pointsAtShared:
		row := fields.NumberAt(tokens, 1, [...]int{2, 2, 4}[b.dialect])
		covers := func(s sharedFormula) bool { return s.firstColumn < cell.Column && cell.Column <= s.lastColumn+1 }
		b.work -= len(b.shared[row])
		if at := slices.IndexFunc(b.shared[row], covers); at >= 0 {
			b.writePending(b.shared[row][at].tokens)
		}
	case dataTable:
	default:
		b.writePending(tokens)
	}
}

// addShared takes the tokens that follow the first cell to use them.
func (b *binaryBook) addShared(shared sharedFormula) {
	if b.pending != nil && b.work >= 0 {
		b.shared[b.pending.Row-1] = append(b.shared[b.pending.Row-1], shared)
		b.writePending(shared.tokens)
	}
}

func (b *binaryBook) writePending(tokens fields.Reader) {
	var isWhole bool
	b.pending.Formula, isWhole = b.formula(tokens, *b.pending)
	if b.work < 0 {
		b.Unread.Add(coverage.Limit, "its formulas are past the limit of work")
	} else if !isWhole && b.sheet < len(b.Sheets) && b.Sheets[b.sheet].IsMacro {
		b.Unread.Add(coverage.Unsupported, "a formula of a macro sheet has a token that is not known")
	}
}

func (b *binaryBook) add(cell Cell) {
	b.flush()
	b.Add(b.sheet, cell)
}

func (b *binaryBook) flush() {
	if b.pending != nil {
		b.Add(b.sheet, *b.pending)
		b.pending = nil
	}
}

func (c Cell) withNumber(bits uint64) Cell {
	c.Value, c.IsNumber = numberText(bits), true
	return c
}

// withPacked reads a number in the four bytes of Excel's short form.
func (c Cell) withPacked(packed int) Cell {
	const isHundredths, isInteger = 1, 2
	value := math.Float64frombits(uint64(packed&^3) << 32)
	if packed&isInteger != 0 {
		value = float64(int32(packed) >> 2)
	}
	if packed&isHundredths != 0 {
		value /= 100
	}
	c.Value, c.IsNumber = strconv.FormatFloat(value, 'G', -1, 64), true
	return c
}

func (c Cell) withText(value string) Cell {
	c.Value = value
	return c
}

// shortText reads a string inside a formula, or a sheet's name in an .xls file.
func (b *binaryBook) shortText(in *fields.Reader) string {
	if b.dialect == biff12 {
		return text.UTF16LE.Decode(in.Take(2 * in.Number(2)))
	}
	return b.characters(in, in.Number(1))
}

// characters reads a string of an .xls file, from its flags on.
func (b *binaryBook) characters(in *fields.Reader, count int) string {
	if b.dialect == biff5 {
		raw := in.Take(count)
		if decoded, ok := text.InCharset(raw, text.CodePage(b.codePage)); ok {
			return decoded
		}
		return widen(raw)
	}
	if in.Number(1)&wideFlag != 0 {
		return text.UTF16LE.Decode(in.Take(2 * count))
	}
	return widen(in.Take(count))
}

const wideFlag = 1

// widen reads characters that are stored without their high byte.
func widen(raw []byte) string {
	if !slices.ContainsFunc(raw, func(c byte) bool { return c >= 0x80 }) {
		return string(raw)
	}
	wide := make([]rune, len(raw))
	for i, c := range raw {
		wide[i] = rune(c)
	}
	return string(wide)
}
