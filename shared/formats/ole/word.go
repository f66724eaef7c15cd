package ole

import (
	"bytes"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/fields"
)

const maxFields = 10_000

// Text is the active content of a binary Word document.
type Text struct {
	// Fields holds the instructions of fields, such as HYPERLINK "address".
	Fields   []string
	Template string
}

// Word reads the document's main stream. It is empty for any other file.
func (f *File) Word() Text {
	const associationsAt = 0x19a
	data := f.Bytes("WordDocument")
	if len(data) < associationsAt+8 || len(f.Locked()) > 0 {
		return Text{}
	}
	text := Text{Fields: f.fieldInstructions(data)}
	if in := fields.Reader(f.Bytes(tableStream(data))); le.Uint32(data[associationsAt+4:]) > 0 {
		in.Take(int(le.Uint32(data[associationsAt:])))
		if in.Number(2) == 0xffff {
			in.Take(4)
			in.Take(2 * in.Number(2))
			text.Template = WideText(in.Take(2 * in.Number(2)))
		}
	}
	return text
}

// fieldInstructions finds text between a field's marks, whether it is stored in one byte a character or two.
func (f *File) fieldInstructions(data []byte) (found []string) {
	const begin, longest = "\x13", 4096
	for {
		_, rest, ok := bytes.Cut(data, []byte(begin))
		if !ok {
			break
		}
		end := 0
		for end < min(len(rest), longest) && (rest[end] >= ' ' || rest[end] == 0 && end+1 < len(rest) && rest[end+1] != 0) {
			end++
		}
		instruction := strings.TrimSpace(NarrowText(bytes.ReplaceAll(rest[:end], []byte{0}, nil)))
		if end < len(rest) && (rest[end] == 1 || rest[end] >= 0x13 && rest[end] <= 0x15) && strings.Contains(instruction, " ") {
			if len(found) == maxFields {
				f.Unread.Add(coverage.Limit, "it has more than the limit of %d fields", maxFields)
				break
			}
			found = append(found, instruction)
		}
		data = rest[end:]
	}
	return found
}
