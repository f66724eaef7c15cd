package powershell

import (
	"sort"
	"strings"
)

const (
	maxDepth     = 2000
	maxAttribute = 8 << 10
	// maxNodes bounds the tree's memory. The rest of a larger script is unparsed.
	maxNodes = 2_000_000
)

// parser has no separate lexer, since what a character means depends on whether a command or an expression is being read.
type parser struct {
	source       string
	at           int
	lineStarts   []int
	depth, nodes int
	// noComma is set where a comma ends an expression, as among a method's arguments.
	noComma  bool
	unparsed []At
	tooLarge bool
}

// mistake unwinds the parser to the nearest list of statements.
type mistake struct{}

// Parse parses a script.
func Parse(source string) Script {
	p := &parser{source: source, lineStarts: []int{0}}
	for i := range len(source) {
		if source[i] == '\n' {
			p.lineStarts = append(p.lineStarts, i+1)
		}
	}
	p.acceptText("\ufeff")
	block := p.blockBody(0)
	return Script{Block: block, Unparsed: p.unparsed, TooLarge: p.tooLarge}
}

func (p *parser) from(start int) At {
	p.nodes++
	return At{Line: sort.SearchInts(p.lineStarts, start+1), Start: start, End: p.at}
}

func (p *parser) enter() {
	p.depth++
	p.within(p.depth <= maxDepth && p.nodes <= maxNodes)
}

func (p *parser) within(limits bool) {
	p.tooLarge = p.tooLarge || !limits
	p.require(limits)
}

func (p *parser) leave() { p.depth-- }

func (p *parser) require(holds bool) {
	if !holds {
		panic(mistake{})
	}
}

// charAt returns a byte and its width. Typographic dashes, quotes and spaces count as the plain ones. At the end it is zero.
func (p *parser) charAt(at int) (byte, int) {
	if at >= len(p.source) {
		return 0, 0
	}
	c, rest := p.source[at], p.source[at+1:]
	switch {
	case c == 0:
		return ' ', 1
	case c == 0xc2 && strings.HasPrefix(rest, "\xa0"):
		return ' ', 2
	case c != 0xe2 || len(rest) < 2 || rest[0] != 0x80:
	case rest[1] >= 0x93 && rest[1] <= 0x95:
		return '-', 3
	case rest[1] >= 0x98 && rest[1] <= 0x9b:
		return '\'', 3
	case rest[1] >= 0x9c && rest[1] <= 0x9e:
		return '"', 3
	}
	return c, 1
}

func (p *parser) char() byte {
	c, _ := p.charAt(p.at)
	return c
}

func (p *parser) second() byte {
	_, width := p.charAt(p.at)
	c, _ := p.charAt(p.at + width)
	return c
}

// next passes a character, and returns it as it is written.
func (p *parser) next() string {
	_, width := p.charAt(p.at)
	p.at += width
	return p.source[p.at-width : p.at]
}

func (p *parser) accept(c byte) bool {
	if p.char() != c {
		return false
	}
	p.next()
	return true
}

func (p *parser) has(text string) bool { return strings.HasPrefix(p.source[p.at:], text) }

func (p *parser) acceptText(text string) bool {
	if !p.has(text) {
		return false
	}
	p.at += len(text)
	return true
}

func (p *parser) expect(c byte) {
	p.skipLines()
	p.require(p.accept(c))
}

func among(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }
func isDigit(c byte) bool           { return c >= '0' && c <= '9' }
func isLetter(c byte) bool          { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c >= 0x80 }
func endsWord(c byte) bool          { return among(c, "\x00 \t\r\n\f\v;|&(){},") }

// skip passes spaces, comments and continued lines.
func (p *parser) skip() {
	for {
		switch c := p.char(); {
		case among(c, " \t\f\v"):
			p.next()
		case c == '`' && among(p.second(), "\r\n \t"):
			p.at++
			p.accept('\r')
			p.accept('\n')
		case c == '#':
			p.skipTo("\r\n")
		case p.has("<#"):
			_, rest, _ := strings.Cut(p.source[p.at+2:], "#>")
			p.at = len(p.source) - len(rest)
		default:
			return
		}
	}
}

func (p *parser) skipTo(set string) {
	for p.char() != 0 && !among(p.char(), set) {
		p.next()
	}
}

func (p *parser) skipLines() {
	for p.skip(); p.accept('\n') || p.accept('\r'); {
		p.skip()
	}
}

func (p *parser) skipSeparators() {
	for p.skipLines(); p.accept(';'); {
		p.skipLines()
	}
}

// name reads letters and digits.
func (p *parser) name() string {
	start := p.at
	for isLetter(p.char()) || isDigit(p.char()) {
		p.next()
	}
	return p.source[start:p.at]
}

// peekKeyword returns the word that comes next in lower case, if it could be a keyword.
func (p *parser) peekKeyword() string {
	start := p.at
	word := p.name()
	ends := endsWord(p.char())
	p.at = start
	if !ends || len(word) > len("dynamicparam") {
		return ""
	}
	return strings.ToLower(word)
}

// acceptKeyword passes a keyword, which may be on a later line.
func (p *parser) acceptKeyword(keyword string) bool {
	start := p.at
	p.skipLines()
	if p.peekKeyword() == keyword {
		p.name()
		return true
	}
	p.at = start
	return false
}

// attempt runs a part of the grammar, and reports whether it parsed.
func (p *parser) attempt(part func()) (parsed bool) {
	depth, noComma := p.depth, p.noComma
	defer func() {
		p.depth, p.noComma = depth, noComma
		if reason := recover(); reason != nil && reason != (mistake{}) {
			panic(reason)
		}
	}()
	part()
	return true
}
