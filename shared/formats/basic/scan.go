package basic

import (
	"strconv"
	"strings"
)

type kind byte

const (
	// An ending is "\n", ":", or empty at the end of the source.
	ending kind = iota
	word
	literal
	mark
)

type token struct {
	kind kind
	// text is a word in lower case, a mark or an ending.
	text, written string
	value         any
	line          int32
	afterSpace    bool
}

// maxTokens bounds the parser's memory.
const maxTokens = 2_000_000

type scanner struct {
	source string
	at     int
	line   int32
	tokens []token
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80 }

func (s *scanner) char(ahead int) byte {
	if s.at+ahead >= len(s.source) {
		return 0
	}
	return s.source[s.at+ahead]
}

func (s *scanner) take(belongs func(byte) bool) string {
	start := s.at
	for s.at < len(s.source) && belongs(s.source[s.at]) {
		s.at++
	}
	return s.source[start:s.at]
}

func among(set string) func(byte) bool {
	return func(c byte) bool { return strings.IndexByte(set, c) >= 0 }
}

func (s *scanner) skipLine() { s.take(func(c byte) bool { return c != '\n' && c != '\r' }) }

func (s *scanner) lineBreak() {
	if s.char(0) == '\r' && s.char(1) == '\n' {
		s.at++
	}
	s.at++
	s.line++
}

func scan(source string) (tokens []token, isWhole bool) {
	s := &scanner{source: strings.TrimPrefix(source, "\ufeff"), line: 1}
	for spaced := false; s.at < len(s.source) && len(s.tokens) < maxTokens; {
		spaced = s.take(among(" \t\f\v\x00")) != "" || spaced
		t, isToken := s.next()
		if isToken {
			t.afterSpace = spaced
			s.tokens = append(s.tokens, t)
		}
		spaced = !isToken
	}
	return append(s.tokens, token{line: s.line}), s.at >= len(s.source)
}

func (s *scanner) next() (token, bool) {
	t := token{kind: mark, line: s.line}
	startsLine := len(s.tokens) == 0 || s.tokens[len(s.tokens)-1].text == "\n"
	switch c := s.char(0); {
	case s.at >= len(s.source):
		return t, false
	case c == '\r' || c == '\n':
		s.lineBreak()
		t.kind, t.text = ending, "\n"
	case c == '\'' || c == '#' && startsLine:
		// Both branches of #If are read.
		s.skipLine()
		return t, false
	case c == '_' && !isLetter(s.char(1)):
		s.skipLine()
		s.lineBreak()
		return t, false
	case c == '"':
		t.kind, t.value = literal, s.quoted()
	case isDigit(c) || c == '.' && isDigit(s.char(1)):
		t.kind, t.value = literal, s.decimal()
	case c == '&' && s.radix(&t):
	case c == '[':
		s.at++
		t.kind, t.written = word, s.take(func(c byte) bool { return c != ']' && c != '\n' })
		t.text = strings.ToLower(t.written)
		s.at++
	case isLetter(c) || c == '_':
		return s.word(t)
	default:
		t.text = s.source[s.at : s.at+1]
		if pair := s.source[s.at:min(s.at+2, len(s.source))]; strings.Contains(" := <= >= <> =< => >< ", " "+pair+" ") {
			t.text = pair
		}
		s.at += len(t.text)
		if t.text == ":" {
			t.kind = ending
		}
	}
	return t, true
}

func (s *scanner) word(t token) (token, bool) {
	t.kind = word
	t.written = s.take(func(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' })
	t.text = strings.ToLower(t.written)
	if t.text == "rem" {
		s.skipLine()
		return t, false
	}
	// A name may end in the sign of its type, which & is only where no operand follows.
	after := strings.TrimLeft(s.source[min(s.at+1, len(s.source)):min(s.at+8, len(s.source))], " ")
	if among("$%@")(s.char(0)) || among("&!#")(s.char(0)) && (after == "" || among("=,)\r\n:+*")(after[0])) {
		s.at++
	}
	return t, true
}

func (s *scanner) quoted() string {
	start := s.at + 1
	for s.char(0) == '"' {
		s.at++
		s.take(func(c byte) bool { return c != '"' && c != '\n' })
		if s.char(0) != '"' {
			return s.source[start:s.at]
		}
		s.at++
	}
	return strings.ReplaceAll(s.source[start:s.at-1], `""`, `"`)
}

func (s *scanner) decimal() any {
	start := s.at
	s.take(among("0123456789."))
	if s.char(0)|0x20 == 'e' && (isDigit(s.char(1)) || among("+-")(s.char(1)) && isDigit(s.char(2))) {
		s.at += 2
		s.take(isDigit)
	}
	digits := s.source[start:s.at]
	s.suffix()
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return n
	}
	f, _ := strconv.ParseFloat(digits, 64)
	return f
}

// suffix passes the sign of a number's type, and reports whether there was one.
func (s *scanner) suffix() bool {
	next := s.char(1)
	if !among("%&!#@")(s.char(0)) || s.char(0) == '&' && (isLetter(next) || isDigit(next) || among(`"(`)(next)) {
		return false
	}
	s.at++
	return true
}

// radix reads &H and &O numbers, which are signed in the fewest bytes that hold them.
func (s *scanner) radix(t *token) bool {
	start, base := s.at, 16
	switch s.char(1) | 0x20 {
	case 'o':
		base = 8
	case 'h':
	default:
		return false
	}
	s.at += 2
	n, err := strconv.ParseUint(s.take(among("0123456789abcdefABCDEF")), base, 64)
	if err != nil || isLetter(s.char(0)) || s.char(0) == '(' {
		s.at = start
		return false
	}
	t.kind, t.value = literal, int64(n)
	if isLong := s.suffix(); !isLong && n>>16 == 0 {
		t.value = int64(int16(n))
	} else if n>>32 == 0 {
		t.value = int64(int32(n))
	}
	return true
}
