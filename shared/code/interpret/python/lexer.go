package python

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type tokenKind byte

const (
	tokenEnd tokenKind = iota
	tokenName
	tokenNumber
	tokenString
	tokenOperator
	tokenNewline
	tokenIndent
	tokenDedent
)

type token struct {
	kind tokenKind
	// text is a string's body, without its quotes and its prefix.
	text, prefix string
	line, offset int
}

type lexer struct {
	source   string
	at, line int
	brackets int
	indents  []int
	tokens   []token
}

func tokenize(source string) []token {
	l := &lexer{source: source, line: 1, indents: []int{0}, tokens: make([]token, 0, min(len(source)/6, 1<<16))}
	l.indentation()
	for l.at < len(source) {
		l.token()
	}
	l.add(tokenNewline, "")
	for range l.indents[1:] {
		l.add(tokenDedent, "")
	}
	l.add(tokenEnd, "")
	return l.tokens
}

func (l *lexer) add(kind tokenKind, text string) {
	l.tokens = append(l.tokens, token{kind: kind, text: text, line: l.line, offset: l.at})
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isNamePart(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' || c >= utf8.RuneSelf
}

func (l *lexer) peek(ahead int) byte {
	if l.at+ahead < len(l.source) {
		return l.source[l.at+ahead]
	}
	return 0
}

func (l *lexer) skipComment() {
	for l.at < len(l.source) && l.source[l.at] != '\n' {
		l.at++
	}
}

// indentation skips to the next line that has code, and opens or closes blocks.
func (l *lexer) indentation() {
	width := 0
	for ; l.at < len(l.source); l.at++ {
		switch l.source[l.at] {
		case ' ':
			width++
		case '\t':
			width += 8 - width%8
		case '\r', '\f':
		case '#':
			l.skipComment()
			l.at--
		case '\n':
			l.line++
			width = 0
		default:
			if width > l.indents[len(l.indents)-1] && len(l.tokens) > 0 {
				l.indents = append(l.indents, width)
				l.add(tokenIndent, "")
			}
			for width < l.indents[len(l.indents)-1] {
				l.indents = l.indents[:len(l.indents)-1]
				l.add(tokenDedent, "")
			}
			return
		}
	}
}

func (l *lexer) token() {
	start := l.at
	switch c := l.source[l.at]; {
	case c == ' ' || c == '\t' || c == '\r' || c == '\f':
		l.at++
	case c == '#':
		l.skipComment()
	case c == '\\':
		l.skipComment()
		l.at++
		l.line++
	case c == '\n' && l.brackets > 0:
		l.at++
		l.line++
	case c == '\n':
		l.add(tokenNewline, "")
		l.indentation()
	case c == '"' || c == '\'':
		l.quoted("")
	case isDigit(c) || c == '.' && isDigit(l.peek(1)):
		l.number()
	case isNamePart(c):
		for isNamePart(l.peek(0)) {
			l.at++
		}
		word := l.source[start:l.at]
		if (l.peek(0) == '"' || l.peek(0) == '\'') && len(word) <= 2 && strings.Trim(word, "rRbBuUfF") == "" {
			l.quoted(strings.ToLower(word))
		} else {
			l.add(tokenName, normalName(word))
		}
	default:
		l.operator(c)
	}
}

// normalName reads a name as Python does, for which letters in other fonts are the same letters.
func normalName(word string) string {
	if utf8.RuneCountInString(word) == len(word) {
		return word
	}
	return norm.NFKC.String(word)
}

func (l *lexer) number() {
	start := l.at
	digits := "0123456789_."
	if l.peek(0) == '0' && strings.IndexByte("xXoObB", l.peek(1)) >= 0 {
		digits = "0123456789abcdefABCDEF_"
		l.at += 2
	}
	for strings.IndexByte(digits, l.peek(0)) >= 0 {
		l.at++
	}
	if l.peek(0)|0x20 == 'e' && (isDigit(l.peek(1)) || strings.IndexByte("+-", l.peek(1)) >= 0) {
		l.at += 2
		for isDigit(l.peek(0)) {
			l.at++
		}
	}
	l.add(tokenNumber, l.source[start:l.at])
	if strings.IndexByte("jJL", l.peek(0)) >= 0 {
		l.at++
	}
}

func (l *lexer) operator(c byte) {
	length := 1
	switch next := l.peek(1); {
	case next == c && strings.IndexByte("*/<>", c) >= 0 && l.peek(2) == '=', c == '.' && next == c && l.peek(2) == c:
		length = 3
	case next == c && strings.IndexByte("*/<>", c) >= 0, next == '=' && strings.IndexByte("+-*/%&|^@<>=!:", c) >= 0, c == '-' && next == '>':
		length = 2
	case c == '(' || c == '[' || c == '{':
		l.brackets++
	case c == ')' || c == ']' || c == '}':
		l.brackets = max(l.brackets-1, 0)
	}
	l.add(tokenOperator, l.source[l.at:l.at+length])
	l.at += length
}

func (l *lexer) quoted(prefix string) {
	quote := l.source[l.at : l.at+1]
	if strings.HasPrefix(l.source[l.at:], quote+quote+quote) {
		quote = l.source[l.at : l.at+3]
	}
	l.at += len(quote)
	start, braces, isFormatted := l.at, 0, strings.Contains(prefix, "f")
	for ; l.at < len(l.source); l.at++ {
		c := l.source[l.at]
		if c == '\n' && len(quote) == 1 || c == quote[0] && braces == 0 && strings.HasPrefix(l.source[l.at:], quote) {
			break
		}
		switch {
		case c == '\\' && (!isFormatted || l.peek(1) != '{'):
			l.at++
			if l.peek(0) == '\r' {
				l.at++
			}
		case !isFormatted || len(quote) == 3:
		case c == '{' && braces == 0 && l.peek(1) == '{':
			l.at++
		case c == '{':
			braces++
		case c == '}':
			braces = max(braces-1, 0)
		}
	}
	body := l.source[start:min(l.at, len(l.source))]
	l.tokens = append(l.tokens, token{kind: tokenString, text: body, prefix: prefix, line: l.line, offset: start})
	l.line += strings.Count(body, "\n")
	if l.peek(0) != '\n' {
		l.at += len(quote)
	}
}

// unescape reads the backslashes of a literal. In bytes, a code is one byte.
func unescape(body string, isBytes bool) string {
	var out []byte
	for {
		before, rest, found := strings.Cut(body, `\`)
		out = append(out, before...)
		if !found || rest == "" {
			return string(out)
		}
		body = rest[1:]
		base, digits := 16, ""
		switch c := rest[0]; {
		case c == '\n':
		case c == '\r':
			body = strings.TrimPrefix(body, "\n")
		case strings.IndexByte(`abfnrtv\'"`, c) >= 0:
			out = append(out, "\a\b\f\n\r\t\v\\'\""[strings.IndexByte(`abfnrtv\'"`, c)])
		case c >= '0' && c <= '7':
			head := rest[:min(len(rest), 3)]
			base, digits, body = 8, head[:len(head)-len(strings.TrimLeft(head, "01234567"))], rest
		case c == 'x' || !isBytes && c|0x20 == 'u':
			digits = body[:min(len(body), 2<<strings.IndexByte("xuU", c))]
		default:
			out = append(out, '\\', c)
		}
		if digits == "" {
			continue
		}
		code, _ := strconv.ParseUint(digits, base, 31)
		body = body[len(digits):]
		if isBytes {
			out = append(out, byte(code))
		} else {
			out = utf8.AppendRune(out, rune(code))
		}
	}
}
