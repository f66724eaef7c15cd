package powershell

import (
	"strconv"
	"strings"
)

// parts gathers a string that may hold variables.
type parts struct {
	done    []Node
	pending strings.Builder
}

func (t *parts) add(n Node) {
	if t.pending.Len() > 0 {
		t.done = append(t.done, &Literal{Value: t.pending.String()})
		t.pending.Reset()
	}
	if n != nil {
		t.done = append(t.done, n)
	}
}

func (t *parts) node(at At) Node {
	if t.done == nil {
		return &Literal{At: at, Value: t.pending.String()}
	}
	t.add(nil)
	return &Expandable{At: at, Parts: t.done}
}

func (t *parts) word(at At) Node {
	n := t.node(at)
	if literal, isPlain := n.(*Literal); isPlain {
		literal.Word = t.pending.String()
	}
	return n
}

// verbatim reads a string in single quotes.
func (p *parser) verbatim() string {
	p.next()
	var text strings.Builder
	for p.char() != 0 && (!p.accept('\'') || p.char() == '\'') {
		text.WriteString(p.next())
	}
	return text.String()
}

// closingQuote passes the quote that ends a string. Of two quotes, it passes the first.
func (p *parser) closingQuote() bool { return p.accept('"') && p.char() != '"' }

func (p *parser) expandTo(text *parts, closes func() bool) {
	for p.char() != 0 && !closes() {
		p.expandOne(text)
	}
}

func (p *parser) expandOne(text *parts) {
	switch {
	case p.accept('`'):
		text.pending.WriteString(p.escape())
	case p.has("$("):
		text.add(p.primary())
	case p.char() == '$' && p.startsVariable():
		text.add(p.variable())
	default:
		text.pending.WriteString(p.next())
	}
}

// escape reads what follows a backtick. It is as in Windows PowerShell, where `e is a plain letter.
func (p *parser) escape() string {
	if at := strings.IndexByte("0abfnrtv", p.char()); at >= 0 {
		p.next()
		return "\x00\a\b\f\n\r\t\v"[at : at+1]
	}
	if digits, _, closed := strings.Cut(p.source[p.at:min(p.at+9, len(p.source))], "}"); closed && p.has("u{") {
		if code, err := strconv.ParseInt(digits[2:], 16, 32); err == nil {
			p.at += len(digits) + 1
			return string(rune(code))
		}
	}
	return p.next()
}

func (p *parser) hereString() Node {
	start := p.at
	p.next()
	quote := p.char()
	p.next()
	p.skip()
	closes := func() bool {
		at := p.at
		p.accept('\r')
		if p.accept('\n') && p.accept(quote) && p.accept('@') {
			return true
		}
		p.at = at
		return false
	}
	var text parts
	if closes() {
		return text.node(p.from(start))
	}
	p.accept('\r')
	p.require(p.accept('\n'))
	if quote == '"' {
		p.expandTo(&text, closes)
	}
	for quote == '\'' && p.char() != 0 && !closes() {
		text.pending.WriteString(p.next())
	}
	return text.node(p.from(start))
}

func (p *parser) startsVariable() bool {
	c := p.second()
	return isLetter(c) || isDigit(c) || among(c, "{?$^")
}

func (p *parser) variable() *Variable {
	start := p.at
	n := &Variable{Splat: p.next() == "@"}
	switch {
	case p.accept('{'):
		var name strings.Builder
		for p.char() != 0 && !p.accept('}') {
			if p.accept('`') {
				name.WriteString(p.escape())
			} else {
				name.WriteString(p.next())
			}
		}
		n.Name = name.String()
	case among(p.char(), "?$^"):
		n.Name = p.next()
	default:
		p.require(p.name() != "")
		for p.char() == ':' && (isLetter(p.second()) || isDigit(p.second())) {
			p.next()
			p.name()
		}
		n.Name = p.source[start+1 : p.at]
	}
	n.At, n.Name = p.from(start), strings.ToLower(n.Name)
	return n
}

// number reads a number with its suffixes, or leaves the place as it was.
func (p *parser) number() (any, bool) {
	start := p.at
	digits := func(set string) {
		for among(p.char(), set) {
			p.next()
		}
	}
	const decimal = "0123456789"
	var value any
	var err error
	if p.char() == '0' && among(p.second(), "xXbB") {
		p.at += 2
		digits(decimal + "abcdefABCDEF")
		var n uint64
		n, err = strconv.ParseUint(p.source[start:p.at], 0, 64)
		value = int64(n)
		if n>>32 == 0 && !among(p.char(), "lLuU") {
			value = int64(int32(n))
		}
	} else {
		digits(decimal)
		if p.char() == '.' && isDigit(p.second()) {
			p.next()
			digits(decimal)
		}
		if p.at > start && among(p.char(), "eE") && among(p.second(), decimal+"+-") {
			p.next()
			p.next()
			digits(decimal)
		}
		value, err = strconv.ParseInt(p.source[start:p.at], 10, 64)
		if err != nil {
			value, err = strconv.ParseFloat(p.source[start:p.at], 64)
		}
	}
	if err != nil {
		p.at = start
		return nil, false
	}
	digits("lLdDuUyYsS")
	if power := strings.IndexByte("kmgtp", p.char()|0x20); power >= 0 && among(p.second(), "bB") {
		p.at += 2
		if n, isWhole := value.(int64); isWhole {
			return n << (10 * (power + 1)), true
		}
		return value.(float64) * float64(int64(1)<<(10*(power+1))), true
	}
	return value, true
}

func signed(number any, negative bool) any {
	if !negative {
		return number
	}
	if n, isWhole := number.(int64); isWhole {
		return -n
	}
	return -number.(float64)
}
