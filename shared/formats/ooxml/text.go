package ooxml

import (
	"bytes"
	"encoding/xml"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tribunal/shared/formats/drawing"
	"tribunal/shared/text"
)

// maxAsideDepth bounds how often a byte is moved. Deeper asides stay where they stand.
const maxAsideDepth = 4

// inline names the elements that do not end a line, in Office's formats and OpenDocument's.
var inline = []string{
	"t", "r", "span", "a", "hyperlink", "instrText", "delText", "hlink", "ins", "del", "moveTo", "moveFrom", "smartTag", "sdt", "sdtContent",
	"fldSimple", "s", "tab", "noBreakHyphen", "ruby", "rubyBase", "ruby-base",
}

// asides names the elements that stand within a line and are not shown as a part of it.
var asides = []string{"del", "moveFrom", "instrText", "rPh", "rt", "ruby-text", "drawing", "pict", "annotation", "note"}

// lines is the text of a part as it grows.
type lines struct {
	text []byte
	line
	open       []openElement
	asideDepth int
	// waiting is how many bytes of asides the lines around this one hold.
	waiting int
}

// line is the one being written, with the asides that are to follow it.
type line struct {
	start int
	aside []byte
	// lastAside and lastAsideAt tell an aside that goes on in the next run.
	lastAside   string
	lastAsideAt int
}

type openElement struct {
	xml.Name
	sizeBefore int
	// around is the line that an aside interrupts, and asideAt is where.
	around  *line
	asideAt int
}

// AppendText adds the words of an XML part to a text, a paragraph or a cell to a line, until it has limit bytes.
// What is deleted, hidden or noted within a line follows that line.
// Lines with no letter, such as a sheet's numbers, are left out. The error is io.EOF if the whole part was read.
func AppendText(text []byte, part io.Reader, limit int) ([]byte, error) {
	decoder := lenient(part)
	l := lines{text: text, line: line{start: len(text)}}
	var err error
	for err == nil && l.size() < limit {
		var token xml.Token
		token, err = decoder.RawToken()
		switch token := token.(type) {
		case xml.CharData:
			l.characters(token)
		case xml.StartElement:
			l.begin(token)
		case xml.EndElement:
			l.end()
		}
	}
	for len(l.open) > 0 {
		l.end()
	}
	l.endLine()
	return l.text, err
}

func (l *lines) size() int { return len(l.text) + len(l.aside) + l.waiting }

func (l *lines) characters(data []byte) {
	var inside xml.Name
	if len(l.open) > 0 {
		inside = l.open[len(l.open)-1].Name
	}
	if bytes.ContainsFunc(data, text.IsBreakHint) {
		data = []byte(text.WithoutBreakHints(string(data)))
	}
	switch {
	case isBinary(inside.Local):
	case holdsOnlyElements(inside) && len(bytes.TrimSpace(data)) == 0:
	case inside.Local == "t" && inside.Space != "w":
		l.text = appendUnescaped(l.text, data)
	default:
		l.text = append(l.text, data...)
	}
}

// holdsOnlyElements tells the elements of Office's text in which blank space is indentation.
func holdsOnlyElements(name xml.Name) bool {
	if name.Local == "t" || strings.HasSuffix(name.Local, "Text") {
		return false
	}
	return name.Space == "w" || name.Space == "a" || slices.Contains([]string{"si", "is", "r", "rPr"}, name.Local)
}

// appendUnescaped reads _xHHHH_, by which a cell may spell any character.
func appendUnescaped(text, data []byte) []byte {
	for {
		before, after, found := bytes.Cut(data, []byte("_x"))
		text = append(text, before...)
		if !found {
			return text
		}
		if len(after) > 4 && after[4] == '_' {
			if code, err := strconv.ParseUint(string(after[:4]), 16, 16); err == nil {
				text, data = utf8.AppendRune(text, rune(code)), after[5:]
				continue
			}
		}
		text, data = append(text, "_x"...), after
	}
}

func (l *lines) begin(element xml.StartElement) {
	l.open = append(l.open, openElement{Name: element.Name, sizeBefore: l.size()})
	last := len(l.open) - 1
	switch name := element.Name.Local; name {
	case "br", "cr", "line-break":
		l.endLine()
	case "s", "tab":
		l.text = append(l.text, ' ')
	case "noBreakHyphen":
		l.text = append(l.text, '-')
	case "vanish":
		isOn := !slices.Contains([]string{"0", "false", "off"}, attribute(element, "val"))
		if run := last - 2; isOn && run >= 0 && l.open[run].Local == "r" {
			l.beginAside(&l.open[run])
		}
	default:
		if slices.Contains(asides, name) {
			l.beginAside(&l.open[last])
		}
	}
}

func (l *lines) beginAside(element *openElement) {
	if element.around != nil || l.asideDepth == maxAsideDepth {
		return
	}
	around := l.line
	element.around, element.asideAt = &around, len(l.text)
	l.asideDepth++
	l.waiting += len(around.aside)
	l.line = line{start: len(l.text)}
}

func (l *lines) end() {
	if len(l.open) == 0 {
		return
	}
	element := l.open[len(l.open)-1]
	l.open = l.open[:len(l.open)-1]
	switch {
	case element.around != nil:
		l.endAside(element)
	case element.sizeBefore < l.size() && !slices.Contains(inline, element.Local) && !isWrapper(element.Local):
		l.endLine()
	}
}

// isWrapper tells the elements around a drawing and its stand-in, which end no line of their own.
func isWrapper(name string) bool {
	return name == "AlternateContent" || name == "Choice" || name == "Fallback"
}

func (l *lines) endAside(element openElement) {
	if len(l.aside) > 0 && l.start < len(l.text) {
		l.endLine()
	}
	around := *element.around
	l.asideDepth--
	l.waiting -= len(around.aside)
	if own := l.text[element.asideAt:]; len(own)+len(l.aside) > 0 {
		if len(around.aside) > 0 && (around.lastAside != element.Local || around.lastAsideAt != element.asideAt) {
			around.aside = append(around.aside, '\n')
		}
		around.aside = append(append(around.aside, own...), l.aside...)
		around.lastAside, around.lastAsideAt = element.Local, element.asideAt
	}
	l.text, l.line = l.text[:element.asideAt], around
}

func (l *lines) endLine() {
	last := l.text[l.start:]
	l.text = appendLine(l.text[:l.start], last)
	for aside := range bytes.SplitSeq(l.aside, []byte("\n")) {
		l.text = appendLine(l.text, aside)
	}
	l.line = line{start: len(l.text)}
}

func appendLine(text, words []byte) []byte {
	if !bytes.ContainsFunc(words, isShown) {
		return text
	}
	return append(append(text, words...), '\n')
}

func isShown(r rune) bool { return unicode.IsLetter(r) || drawing.IsBlock(r) }
