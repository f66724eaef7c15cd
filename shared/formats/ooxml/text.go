package ooxml

import (
	"bytes"
	"encoding/xml"
	"io"
	"slices"
	"unicode"

	"tribunal/shared/formats/drawing"
)

// inline names the elements that split a line's text for its formatting, in Office's formats and OpenDocument's.
var inline = []string{"t", "r", "span", "a", "hyperlink", "instrText", "delText", "hlink", "ins", "del", "smartTag", "sdt", "sdtContent", "fldSimple"}

// AppendText adds the words of an XML part to a text, a paragraph or a cell to a line, until it has limit bytes.
// Lines with no letter, such as a sheet's numbers, are left out. The error is io.EOF if the whole part was read.
func AppendText(text []byte, part io.Reader, limit int) ([]byte, error) {
	decoder := lenient(part)
	lineStart := len(text)
	endLine := func() {
		if bytes.ContainsFunc(text[lineStart:], isShown) {
			text = append(text, '\n')
		} else {
			text = text[:lineStart]
		}
		lineStart = len(text)
	}
	// opened is how long the text was when each open element began.
	var opened []int
	var inside string
	for len(text) < limit {
		token, err := decoder.RawToken()
		if err != nil {
			endLine()
			return text, err
		}
		switch token := token.(type) {
		case xml.CharData:
			if !isBinary(inside) {
				text = append(text, token...)
			}
		case xml.StartElement:
			opened, inside = append(opened, len(text)), token.Name.Local
			switch token.Name.Local {
			case "br", "cr", "line-break":
				endLine()
			case "s", "tab":
				text = append(text, ' ')
			}
		case xml.EndElement:
			inside = ""
			last := len(opened) - 1
			if last >= 0 && opened[last] < len(text) && !slices.Contains(inline, token.Name.Local) && !isSpacing(token.Name.Local) {
				endLine()
			}
			opened = opened[:max(last, 0)]
		}
	}
	return text, nil
}

func isShown(r rune) bool { return unicode.IsLetter(r) || drawing.IsBlock(r) }

func isSpacing(element string) bool { return element == "s" || element == "tab" }
