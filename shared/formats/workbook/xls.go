package workbook

import (
	"strings"

	"tribunal/shared/formats/fields"
	"tribunal/shared/text"
)

// The records of MS-XLS that are read.
const (
	xlsFormula, xlsEnd, xlsTargets, xlsName, xlsExternalName = 0x06, 0x0a, 0x17, 0x18, 0x23
	xlsPassword, xlsContinue, xlsCodePage, xlsSheet          = 0x2f, 0x3c, 0x42, 0x85
	xlsPackedNumbers, xlsQueryText, xlsRichLabel             = 0xbd, 0xcd, 0xd6
	xlsStrings, xlsStringCell, xlsLink, xlsTextBox           = 0xfc, 0xfd, 0x1ae, 0x1b6
	xlsNumber, xlsLabel, xlsBoolean, xlsResult, xlsArray     = 0x203, 0x204, 0x205, 0x207, 0x221
	xlsPackedNumber, xlsShared, xlsBeginning                 = 0x27e, 0x4bc, 0x809
)

type xlsReader struct {
	binaryBook
	// starts holds each sheet's number by its place in the stream.
	starts map[int]int
	// depth counts the open substreams, since a chart stands inside its sheet.
	depth, substreams int
}

// ReadXLS reads the Workbook stream of Excel 5 to 2003. An encrypted one gives nothing.
func ReadXLS(stream []byte) *Book {
	r := &xlsReader{binaryBook: binaryBook{Book: &Book{}, dialect: biff8, codePage: 1252, work: maxWork}, starts: map[int]int{}}
	r.startSheet(0)
	for in := fields.Reader(stream); len(in) >= 4; {
		offset, kind := len(stream)-len(in), in.Number(2)
		parts := []fields.Reader{in.Take(in.Number(2))}
		for len(in) >= 4 && fields.NumberAt(in, 0, 2) == xlsContinue {
			in.Take(2)
			parts = append(parts, in.Take(in.Number(2)))
		}
		switch kind {
		case xlsPassword:
			return &Book{}
		case xlsBeginning:
			r.begin(parts[0], offset)
		case xlsEnd:
			r.depth = max(r.depth-1, 0)
		case xlsStrings:
			r.readStrings(parts)
		case xlsTextBox:
			rest := continued(parts[1:])
			r.Notes = append(r.Notes, r.continuedText(&rest, fields.NumberAt(parts[0], 10, 2)))
		default:
			r.readGlobal(kind, parts[0])
			r.readCell(kind, parts[0])
		}
	}
	r.flush()
	r.writeNames()
	return r.Book
}

func (r *xlsReader) begin(record fields.Reader, offset int) {
	const version5, globals, macros = 0x500, 0x05, 0x40
	version, kind := record.Number(2), record.Number(2)
	r.depth++
	if kind == globals && version == version5 {
		r.dialect = biff5
	}
	index, isListed := r.starts[offset]
	if !isListed && (kind == globals || r.depth > 1 && kind != macros) {
		return
	}
	if !isListed {
		index = r.substreams
	}
	r.substreams++
	if index >= len(r.Sheets) {
		index = r.AddSheet(Sheet{Name: "Sheet"})
	}
	r.Sheets[index].IsMacro = r.Sheets[index].IsMacro || kind == macros
	r.startSheet(index)
}

func (r *xlsReader) readGlobal(kind int, record fields.Reader) {
	switch kind {
	case xlsCodePage:
		r.codePage = record.Number(2)
	case xlsSheet:
		start, state, sheetKind := record.Number(4), record.Number(1), record.Number(1)
		r.starts[start] = r.AddSheet(Sheet{Name: r.shortText(&record), IsMacro: sheetKind == 1, IsHidden: state&3 != 0})
	case xlsName:
		r.readName(record)
	case xlsLink:
		r.readLink(record)
	case xlsExternalName:
		record.Take(6)
		if last := len(r.links) - 1; last >= 0 {
			r.links[last].names = append(r.links[last].names, r.shortText(&record))
		}
	case xlsTargets:
		if r.dialect == biff8 {
			r.readTargets(record, 2)
		}
	case xlsQueryText:
		r.Connections = append(r.Connections, r.characters(&record, record.Number(2)))
	}
}

func (r *xlsReader) readName(record fields.Reader) {
	const isBuiltIn = 0x20
	builtIn := [...]string{1: "Auto_Open", 2: "Auto_Close", 10: "Auto_Activate", 11: "Auto_Deactivate", 13: ""}
	flags, _, length, tokensLen, _ := record.Number(2), record.Take(1), record.Number(1), record.Number(2), record.Take(8)
	name := r.characters(&record, length)
	if flags&isBuiltIn != 0 && name != "" && int(name[0]) < len(builtIn) {
		name = builtIn[name[0]] + name[1:]
	}
	r.Names, r.nameTokens = append(r.Names, Name{Name: name}), append(r.nameTokens, record.Take(tokensLen))
}

func (r *xlsReader) readLink(record fields.Reader) {
	const own, addIns = 0x0401, 0x3a01
	sheets, length := record.Number(2), record.Number(2)
	r.links = append(r.links, &link{isOwn: length == own})
	if length == own || length == addIns {
		return
	}
	path := r.characters(&record, length)
	if program, topic, ok := strings.Cut(path, "\x03"); ok && sheets == 0 && !strings.HasPrefix(path, "\x01") {
		r.DDE = append(r.DDE, program+"|"+topic)
	} else if address, ok := strings.CutPrefix(path, "\x01\x05"); ok && address != "" {
		r.Linked = append(r.Linked, string([]rune(address)[1:]))
	} else if share, ok := strings.CutPrefix(path, "\x01\x01@"); ok {
		r.Linked = append(r.Linked, `\\`+strings.ReplaceAll(share, "\x03", `\`))
	}
}

func (r *xlsReader) readCell(kind int, whole fields.Reader) {
	record := whole
	cell := Cell{Row: record.Number(2) + 1, Column: record.Number(2) + 1}
	record.Take(2)
	switch kind {
	case xlsStringCell:
		r.add(cell.withText(r.StringAt(record.Number(4))))
	case xlsLabel, xlsRichLabel:
		cell.Value = r.characters(&record, record.Number(2))
		r.Notes = append(r.Notes, cell.Value)
		r.add(cell)
	case xlsNumber:
		r.add(cell.withNumber(record.Long()))
	case xlsPackedNumber:
		r.add(cell.withPacked(record.Number(4)))
	case xlsPackedNumbers:
		for ; len(record) >= 6; cell.Column++ {
			r.add(cell.withPacked(record.Number(4)))
			record.Take(2)
		}
	case xlsBoolean:
		r.add(cell.withText(booleanOrError(record.Number(1), record.Number(1) != 0)))
	case xlsFormula:
		cell = cell.withResult(record.Long())
		record.Take(6)
		r.addFormula(cell, record.Take(record.Number(2)))
	case xlsResult:
		if r.pending != nil {
			r.pending.Value = r.characters(&whole, whole.Number(2))
			r.Notes = append(r.Notes, r.pending.Value)
		}
	case xlsShared, xlsArray:
		record.Take(2)
		if kind == xlsArray {
			record.Take(4)
		}
		r.addShared(sharedFormula{fields.NumberAt(whole, 4, 1), fields.NumberAt(whole, 5, 1), record.Take(record.Number(2))})
	}
}

func booleanOrError(value int, isError bool) string {
	if isError {
		return errorNames[value]
	}
	return booleanName(value)
}

// withResult reads what was saved with a formula. A string follows in a record of its own.
func (c Cell) withResult(saved uint64) Cell {
	const isNoNumber, boolean, failure = 0xffff, 1, 2
	switch kind := byte(saved); {
	case saved>>48 != isNoNumber:
		return c.withNumber(saved)
	case kind == boolean || kind == failure:
		return c.withText(booleanOrError(int(byte(saved>>16)), kind == failure))
	}
	return c
}

// continued is a record with those that go on with it.
type continued []fields.Reader

func (c *continued) hasMore() bool {
	for len(*c) > 0 && len((*c)[0]) == 0 {
		*c = (*c)[1:]
	}
	return len(*c) > 0
}

func (c *continued) skip(count int) {
	for count > 0 && c.hasMore() {
		count -= len((*c)[0].Take(count))
	}
}

func (r *xlsReader) readStrings(rest continued) {
	const phonetic, rich = 4, 8
	for rest.skip(8); rest.hasMore(); {
		in := &rest[0]
		count, flags, trailing := in.Number(2), in.Number(1), 0
		if flags&rich != 0 {
			trailing = 4 * in.Number(2)
		}
		if flags&phonetic != 0 {
			trailing += in.Number(4)
		}
		start, read := takeCharacters(in, flags, count)
		r.Strings = append(r.Strings, start+r.continuedText(&rest, count-read))
		rest.skip(trailing)
	}
}

// continuedText reads characters from records that each say anew how wide theirs are.
func (r *xlsReader) continuedText(rest *continued, count int) string {
	var whole strings.Builder
	for count > 0 && rest.hasMore() {
		in := &(*rest)[0]
		part, read := takeCharacters(in, in.Number(1), count)
		whole.WriteString(part)
		count -= read
	}
	return whole.String()
}

func takeCharacters(in *fields.Reader, flags, count int) (characters string, read int) {
	if flags&wideFlag != 0 {
		raw := in.Take(2 * count)
		return text.UTF16LE.Decode(raw), len(raw) / 2
	}
	raw := in.Take(count)
	return widen(raw), len(raw)
}
