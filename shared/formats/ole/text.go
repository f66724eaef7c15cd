package ole

import (
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/fields"
	"tribunal/shared/text"
)

const maxText = 64 << 20

// Text returns the words that a Word, Excel or PowerPoint file shows.
func (f *File) Text() string {
	if len(f.Locked()) > 0 {
		return ""
	}
	return f.wordText() + f.Excel().Text() + f.slideText()
}

// wordMarks turns the marks of paragraphs, cells and fields into line ends, and drops those that only split a word.
func wordMarks(r rune) rune {
	switch {
	case r == 0x1e:
		return '-'
	case r == 0x1f, r == 0:
		return -1
	case r < ' ' && r != '\t':
		return '\n'
	}
	return r
}

// wordText follows the table of pieces, since an edited document's text is stored out of order and in both widths.
func (f *File) wordText() string {
	const piecesAt, properties, isNarrow = 0x1a2, 1, 1 << 30
	data := f.Bytes("WordDocument")
	in := fields.At(f.Bytes(tableStream(data)), fields.NumberAt(data, piecesAt, 4))
	in = in.Take(fields.NumberAt(data, piecesAt+4, 4))
	for in.Number(1) == properties {
		in.Take(in.Number(2))
	}
	table := in.Take(in.Number(4))
	count := (len(table) - 4) / 12
	var words strings.Builder
	for i := range count {
		length := fields.NumberAt(table, 4*i+4, 4) - fields.NumberAt(table, 4*i, 4)
		at := fields.NumberAt(table, 4*(count+1)+8*i+2, 4)
		if words.Len() > maxText {
			f.Unread.Add(coverage.Limit, "its text is past the limit of %d MiB", maxText>>20)
			break
		}
		if at&isNarrow != 0 {
			piece := fields.At(data, (at-isNarrow)/2)
			words.WriteString(NarrowText(piece.Take(length)))
		} else {
			piece := fields.At(data, at)
			words.WriteString(text.UTF16LE.Decode(piece.Take(2 * length)))
		}
	}
	return strings.Map(wordMarks, words.String())
}

func (f *File) slideText() string {
	const wideText, narrowText, otherString = 0x0fa0, 0x0fa8, 0x0fba
	var words strings.Builder
	for kind, data := range slideAtoms(f.Bytes(slideStream)) {
		switch kind {
		case wideText, otherString:
			words.WriteString(text.UTF16LE.Decode(data) + "\n")
		case narrowText:
			words.WriteString(NarrowText(data) + "\n")
		}
	}
	return strings.Map(wordMarks, words.String())
}
