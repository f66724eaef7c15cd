// Package rtf reads the text, fields and embedded objects of a Rich Text document.
package rtf

import (
	"bytes"
	"strconv"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
)

const (
	// MaxSize is how much of a document callers should read.
	MaxSize      = 256 << 20
	maxNesting   = 100_000
	maxItems     = 10_000
	maxText      = 8 << 20
	maxStretches = 1 << 20
)

// Document is what a Rich Text file holds.
type Document struct {
	Text string
	// HTML is the page that Outlook wrapped in the document, if it did.
	HTML     string
	Fields   []string
	Template string
	Objects  []Object
	// AutoUpdate is set when an object loads as the document opens.
	AutoUpdate bool
	// Disguises counts the control words and groups that interrupt objects' data.
	Disguises int
	// Pictures are the bytes of its pictures, themes and stores of data, which are written in hex as objects are.
	Pictures [][]byte
	// Decoded is where the digits of Objects and Pictures lie, and End is where the outermost group closes.
	Decoded []extent.Extent
	End     int64
	// Trailing is the number of bytes that follow the document's last brace.
	Trailing  int
	Anomalies []string
	Unread    coverage.Gaps
}

// sink collects the characters of a destination.
type sink struct {
	kind string
	data []byte
	// half is set when the last byte of an object has only its first digit.
	half bool
}

func (s *sink) isHex() bool { return s != nil && (s.kind == "objdata" || s.kind == "picture") }

type group struct {
	sink                *sink
	rtfOnly             bool
	isHidden, isDeleted bool
	// standIns is how many characters follow a Unicode one, for readers without Unicode.
	standIns int
}

type parser struct {
	Document
	data       []byte
	at         int
	current    group
	stack      []group
	body, page sink
	sinks      []*sink
	fromHTML   bool
	// aside is the hidden and deleted text, of which the last stood at asideAt in the body.
	aside   sink
	asideAt int
}

// Parse reads a document as tolerantly as Word does.
func Parse(data []byte) *Document {
	p := &parser{data: data}
	p.current = group{sink: &p.body, standIns: 1}
	if !bytes.HasPrefix(data, []byte(`{\rtf1`)) {
		p.Anomalies = append(p.Anomalies, `the header is not {\rtf1`)
	}
	end := 0
	for p.at < len(data) && len(p.Unread) == 0 {
		c := data[p.at]
		switch p.at++; c {
		case '{':
			if p.stack = append(p.stack, p.current); len(p.stack) > maxNesting {
				p.Unread.Add(coverage.Limit, "its groups nest past the limit of %d", maxNesting)
			}
		case '}':
			if last := len(p.stack) - 1; last >= 0 {
				if p.current, p.stack = p.stack[last], p.stack[:last]; last == 0 && end == 0 {
					end = p.at
				}
			}
		case '\\':
			p.control()
		case '\r', '\n':
		default:
			p.write(c)
		}
	}
	if end == 0 {
		p.Anomalies = append(p.Anomalies, "the outermost group is never closed")
		end = len(data)
	} else {
		p.Trailing = len(bytes.Trim(data[end:], "\x00\r\n\t "))
	}
	p.End = int64(end)
	p.collect()
	return &p.Document
}

func (p *parser) collect() {
	p.Text, p.HTML = latin1(p.body.data)+latin1(p.aside.data), latin1(p.page.data)
	for _, s := range p.sinks {
		switch s.kind {
		case "objdata":
			object := parseObject(s.data)
			object.Whole = s.data
			p.Objects = append(p.Objects, object)
		case "picture":
			p.Pictures = append(p.Pictures, s.data)
		case "fldinst":
			p.Fields = append(p.Fields, strings.TrimSpace(latin1(s.data)))
		case "template":
			p.Template = strings.TrimSpace(latin1(s.data))
		}
	}
}

func latin1(data []byte) string {
	var text strings.Builder
	for _, b := range data {
		text.WriteRune(rune(b))
	}
	return text.String()
}

func (p *parser) write(c byte) {
	s := p.current.sink
	if s == &p.body && !p.fromHTML && (p.current.isHidden || p.current.isDeleted) {
		s = p.asideSink()
	}
	switch {
	case s == nil:
	case s.isHex():
		digit := strings.IndexByte("0123456789abcdef", c|0x20)
		if digit < 0 || c < '0' {
			return
		}
		p.noteDecoded(p.at-1, p.at)
		if s.half = !s.half; s.half {
			s.data = append(s.data, byte(digit)<<4)
		} else {
			s.data[len(s.data)-1] |= byte(digit)
		}
	case len(s.data) < maxText:
		s.data = append(s.data, c)
		if s == &p.body && p.fromHTML && !p.current.rtfOnly {
			p.page.data = append(p.page.data, c)
		}
	case len(p.Unread) == 0:
		p.Unread.Add(coverage.Limit, "its text or a field is past the limit of %d MiB", maxText>>20)
	}
}

// asideSink begins a line for each stretch of hidden text.
func (p *parser) asideSink() *sink {
	if len(p.aside.data) == 0 || p.asideAt != len(p.body.data) {
		p.aside.data, p.asideAt = append(p.aside.data, '\n'), len(p.body.data)
	}
	return &p.aside
}

// noteDecoded passes over the line ends between digits.
func (p *parser) noteDecoded(start, end int) {
	last := len(p.Decoded) - 1
	switch {
	case last >= 0 && isLineEnd(p.data[p.Decoded[last].End():start]):
		p.Decoded[last].Size = int64(end) - p.Decoded[last].Offset
	case len(p.Decoded) < maxStretches:
		p.Decoded = append(p.Decoded, extent.Extent{Offset: int64(start), Size: int64(end - start)})
	}
}

func isLineEnd(between []byte) bool {
	return len(between) <= 2 && len(bytes.Trim(between, "\r\n")) == 0
}

func (p *parser) control() {
	start := p.at
	for p.at < len(p.data) && p.data[p.at]|0x20 >= 'a' && p.data[p.at]|0x20 <= 'z' {
		p.at++
	}
	if s := p.current.sink; s != nil && s.kind == "objdata" && len(s.data) > 0 {
		p.Disguises++
	}
	if p.at == start {
		p.symbol()
		return
	}
	word, digits := string(p.data[start:min(p.at, start+32)]), p.at
	for p.at < len(p.data) && (p.data[p.at] >= '0' && p.data[p.at] <= '9' || p.at == digits && p.data[p.at] == '-') {
		p.at++
	}
	number := 0
	if p.at > digits {
		number, _ = strconv.Atoi(string(p.data[digits:p.at]))
	}
	if p.at < len(p.data) && p.data[p.at] == ' ' {
		p.at++
	}
	p.word(word, number, p.at-digits > 0 && p.data[digits] == '0')
}

func (p *parser) symbol() {
	if p.at == len(p.data) {
		return
	}
	c := p.data[p.at]
	switch p.at++; c {
	case '*':
		p.current.sink = nil
	case '_':
		p.write('-')
	case '~':
		p.write(' ')
	case '\\', '{', '}':
		p.write(c)
	case '\'':
		end := min(p.at+2, len(p.data))
		code, _ := strconv.ParseUint(string(p.data[p.at:end]), 16, 8)
		p.at = end
		if s := p.current.sink; s != nil && s.kind == "objdata" {
			// Word skips the escape, and forgets a digit that waits for its partner.
			if s.half {
				s.data, s.half = s.data[:len(s.data)-1], false
			}
			return
		}
		p.write(byte(code))
	}
}

func (p *parser) word(word string, number int, isOff bool) {
	switch word {
	case "pict", "themedata", "datastore", "colorschememapping", "fontfile":
		p.openSink("picture")
	case "objdata", "fldinst", "template":
		p.openSink(word)
	case "objupdate", "objautlink":
		p.AutoUpdate = true
	case "fonttbl", "colortbl", "stylesheet", "info":
		p.current.sink = nil
	case "fromhtml":
		p.fromHTML = true
	case "htmltag":
		p.current.sink = &p.page
	case "htmlrtf":
		p.current.rtfOnly = !isOff
	case "par", "line", "tab", "cell":
		p.write('\n')
	case "v":
		p.current.isHidden = !isOff
	case "deleted":
		p.current.isDeleted = !isOff
	case "plain":
		p.current.isHidden, p.current.isDeleted = false, false
	case "uc":
		p.current.standIns = number
	case "u":
		if code := uint16(number); code < 0x100 {
			p.write(byte(code))
			p.skipStandIns()
		}
	case "bin":
		raw := p.data[p.at : p.at+max(min(number, len(p.data)-p.at), 0)]
		p.at += len(raw)
		if p.current.sink.isHex() {
			p.noteDecoded(p.at-len(raw), p.at)
			p.current.sink.data = append(p.current.sink.data, raw...)
		}
	}
}

// skipStandIns stops at a group or a control word, and takes no digit from an object.
func (p *parser) skipStandIns() {
	if p.current.sink.isHex() {
		return
	}
	for range p.current.standIns {
		switch rest := p.data[p.at:]; {
		case bytes.HasPrefix(rest, []byte(`\'`)):
			p.at += min(len(`\'00`), len(rest))
		case len(rest) == 0 || strings.IndexByte(`\{}`, rest[0]) >= 0:
			return
		default:
			p.at++
		}
	}
}

func (p *parser) openSink(kind string) {
	p.current.sink = &sink{kind: kind}
	p.sinks = append(p.sinks, p.current.sink)
	if len(p.sinks) > maxItems {
		p.Unread.Add(coverage.Limit, "it has more than the limit of %d fields, pictures and objects", maxItems)
	}
}
