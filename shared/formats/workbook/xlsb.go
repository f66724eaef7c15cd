package workbook

import (
	"encoding/binary"
	"iter"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/fields"
	"tribunal/shared/text"
)

// The records of MS-XLSB that are read.
const (
	brtRow, brtPacked, brtError, brtBoolean, brtNumber, brtText, brtStringCell = 0, 2, 3, 4, 5, 6, 7
	brtTextFormula, brtNumberFormula, brtBooleanFormula, brtErrorFormula       = 8, 9, 10, 11
	brtFirstShort, brtLastShort, brtString, brtName, brtRichText               = 12, 18, 19, 39, 62
	brtBeginSheet, brtBeginBook, brtSheet, brtBeginStrings                     = 129, 131, 156, 159
	brtDatabase, brtWebQuery, brtLinkedBook, brtOwnBook, brtSameSheet          = 203, 261, 355, 357, 358
	brtBeginLink, brtTargets, brtArray, brtShared, brtBeginConnections         = 360, 362, 426, 427, 429
	brtBeginComments, brtComment, brtAddIns                                    = 628, 637, 667
)

// XLSB reads the parts of a binary workbook into a book.
type XLSB struct {
	binaryBook
	// SheetIDs holds the relationship that leads to each of the book's sheets.
	SheetIDs []string
}

// NewXLSB returns a reader that fills the book.
func NewXLSB(book *Book) *XLSB {
	return &XLSB{binaryBook: binaryBook{Book: book, dialect: biff12, work: maxWork}}
}

func firstRecord(head []byte) int {
	kind, _ := binary.Uvarint(head[:min(len(head), 2)])
	return int(kind)
}

// IsBinarySheet reports whether a part starts as a sheet does.
func IsBinarySheet(head []byte) bool { return firstRecord(head) == brtBeginSheet }

// IsBinaryPart reports whether a part starts as one that ReadPart reads.
func IsBinaryPart(head []byte) bool {
	kind := firstRecord(head)
	return kind == brtBeginBook || kind == brtBeginStrings || kind == brtBeginLink || kind == brtBeginConnections || kind == brtBeginComments
}

func (x *XLSB) records(data fields.Reader) iter.Seq2[int, fields.Reader] {
	return func(yield func(int, fields.Reader) bool) {
		for len(data) > 0 {
			kind, kindLen := binary.Uvarint(data)
			size, sizeLen := binary.Uvarint(data[max(kindLen, 0):])
			if kindLen <= 0 || sizeLen <= 0 || size > uint64(len(data)-kindLen-sizeLen) {
				x.Unread.Add(coverage.CutOff, "a part of the workbook is damaged")
				return
			}
			data.Take(kindLen + sizeLen)
			if !yield(int(kind), data.Take(int(size))) {
				return
			}
		}
	}
}

func wideText(in *fields.Reader) string {
	const none = 0xffffffff
	count := in.Number(4)
	if count == none {
		return ""
	}
	return text.UTF16LE.Decode(in.Take(2 * count))
}

// ReadPart reads the workbook's own part, its strings, its comments, a link or its connections.
func (x *XLSB) ReadPart(data []byte) {
	const ddeLink = 1
	for kind, record := range x.records(data) {
		switch kind {
		case brtSheet:
			state, _, id := record.Number(4), record.Take(4), wideText(&record)
			x.AddSheet(Sheet{Name: wideText(&record), IsHidden: state != 0})
			x.SheetIDs = append(x.SheetIDs, id)
		case brtName:
			record.Take(9)
			x.AddName(wideText(&record), "")
			x.nameTokens = append(x.nameTokens, record.Take(record.Number(4)))
		case brtLinkedBook, brtOwnBook, brtSameSheet, brtAddIns:
			x.links = append(x.links, &link{isOwn: kind == brtOwnBook || kind == brtSameSheet})
		case brtTargets:
			x.readTargets(record, 4)
		case brtString:
			record.Take(1)
			x.Strings = append(x.Strings, wideText(&record))
		case brtComment:
			record.Take(1)
			x.Notes = append(x.Notes, wideText(&record))
		case brtBeginLink:
			if record.Number(2) == ddeLink {
				x.DDE = append(x.DDE, wideText(&record)+"|"+wideText(&record))
			}
		case brtDatabase:
			record.Take(5)
			x.Connections = append(x.Connections, wideText(&record))
		case brtWebQuery:
			for record.Take(5); len(record) > 4; {
				x.Connections = append(x.Connections, wideText(&record))
			}
		}
	}
	x.writeNames()
}

// ReadSheet reads the cells of one of the book's sheets, after all the other parts.
func (x *XLSB) ReadSheet(index int, data []byte) {
	x.startSheet(index)
	at := Cell{Row: 1}
	for kind, record := range x.records(data) {
		switch {
		case kind == brtRow:
			at = Cell{Row: record.Number(4) + 1}
		case kind <= brtErrorFormula || kind == brtRichText:
			at.Column = record.Number(4) + 1
			x.readCell(kind, at, record)
		case kind <= brtLastShort:
			at.Column++
			x.readCell(kind-brtFirstShort+1, at, record)
		case kind == brtShared || kind == brtArray:
			area := record.Take(16)
			if kind == brtArray {
				record.Take(1)
			}
			x.addShared(sharedFormula{fields.NumberAt(area, 8, 4), fields.NumberAt(area, 12, 4), record.Take(record.Number(4))})
		}
	}
	x.flush()
}

func (x *XLSB) readCell(kind int, cell Cell, record fields.Reader) {
	record.Take(4)
	switch kind {
	case brtPacked:
		cell = cell.withPacked(record.Number(4))
	case brtNumber, brtNumberFormula:
		cell = cell.withNumber(record.Long())
	case brtError, brtErrorFormula, brtBoolean, brtBooleanFormula:
		cell.Value = booleanOrError(record.Number(1), kind == brtError || kind == brtErrorFormula)
	case brtStringCell:
		cell.Value = x.StringAt(record.Number(4))
	case brtRichText:
		record.Take(1)
		fallthrough
	case brtText, brtTextFormula:
		cell.Value = wideText(&record)
		x.Notes = append(x.Notes, cell.Value)
	}
	if kind < brtTextFormula || kind > brtErrorFormula {
		x.add(cell)
		return
	}
	record.Take(2)
	x.addFormula(cell, record.Take(record.Number(4)))
}

// BinaryText returns the words of any part of a binary workbook, or nothing for other bytes.
func BinaryText(data []byte) string {
	x := NewXLSB(&Book{})
	if IsBinarySheet(data) {
		x.ReadSheet(x.AddSheet(Sheet{}), data)
	} else if IsBinaryPart(data) {
		x.ReadPart(data)
	}
	return strings.TrimSpace(x.Text())
}
