package script

import (
	"strconv"
	"strings"
)

// value is a constant: a string, or a list of them. A number is its digits.
type value struct {
	text             string
	items            []string
	isList, isNumber bool
}

// expression reads terms that are joined by + or &, and then PowerShell's string operators.
func (p *folder) expression() (value, bool) {
	if p.nesting == maxNesting {
		p.spend(maxNesting * maxNesting)
		return value{}, false
	}
	if !p.spend(8) {
		return value{}, false
	}
	p.nesting++
	defer func() { p.nesting-- }()
	result, ok := p.term()
	if !ok {
		return result, false
	}
	var joined []byte
	for !result.isList && !result.isNumber {
		before := p.at
		if !p.accept("+") && !p.accept("&") {
			break
		}
		for p.accept("\r") || p.accept("\n") {
			p.spend(1)
		}
		next, ok := p.term()
		if !ok || next.isList || !p.spend(len(next.text)) {
			p.spend(p.at - before)
			p.at = before
			break
		}
		if joined == nil {
			joined = []byte(result.text)
		}
		if len(joined) > 0 && next.text != "" && len(next.text) <= 8 && isLetter(joined[len(joined)-1]) && isLetter(next.text[0]) {
			p.split++
		}
		joined = append(joined, next.text...)
		p.apply("concatenation")
	}
	if joined != nil {
		result.text = string(joined)
	}
	return p.repeat(result, p.operator), true
}

func (p *folder) term() (value, bool) {
	result, ok := p.primary()
	if !ok {
		return result, false
	}
	return p.repeat(result, p.method), true
}

// repeat applies a suffix for as long as one follows.
func (p *folder) repeat(result value, suffix func(value) (value, bool)) value {
	for {
		before := p.at
		next, ok := suffix(result)
		if !ok || !p.spend(len(next.text)+16*len(next.items)) {
			p.spend(p.at - before)
			p.at = before
			return result
		}
		result = next
	}
}

func (p *folder) primary() (value, bool) {
	if p.skipSpace(); p.at == len(p.source) {
		return value{}, false
	}
	switch c := p.source[p.at]; {
	case c == '"' || c == '\'':
		return p.literal()
	case isDigit(c) || c == '&':
		number, ok := p.arithmetic()
		return value{text: strconv.Itoa(number), isNumber: true}, ok
	case c == '(':
		p.at++
		items, ok := p.list(")")
		if ok && len(items) == 1 {
			return items[0], true
		}
		return listOf(items), ok
	case c == '[':
		return p.bracket()
	case isWord(c):
		return p.named()
	}
	return value{}, false
}

func (p *folder) bracket() (value, bool) {
	if p.accept("[char]") {
		code, ok := p.primary()
		return p.characters([]value{code}), ok && code.isNumber
	}
	if p.accept("[char[]]") {
		return p.characterList()
	}
	p.accept("[string]")
	if !p.accept("[") {
		return p.expression()
	}
	items, ok := p.list("]")
	return listOf(items), ok
}

// characterList reads the codes that PowerShell casts with [char[]].
func (p *folder) characterList() (value, bool) {
	if !p.accept("(") && !p.accept("@(") {
		return value{}, false
	}
	codes, ok := p.list(")")
	for i, code := range codes {
		codes[i], ok = p.characters([]value{code}), ok && code.isNumber
	}
	return listOf(codes), ok
}

func (p *folder) named() (value, bool) {
	name := p.word()
	if (name == "string" || name == "vba" || name == "window") && p.accept(".") {
		name = p.word()
	}
	if known := p.variables[name]; known != nil {
		if known.pieced {
			p.apply("concatenation")
		}
		return value{text: string(known.value)}, p.spend(len(known.value))
	}
	return p.call(strings.TrimSuffix(name, "$"))
}

// list reads expressions up to the closing token.
func (p *folder) list(closing string) (items []value, ok bool) {
	for !p.accept(closing) {
		if len(items) > 0 && !p.accept(",") {
			return nil, false
		}
		item, ok := p.expression()
		if !ok || !p.spend(16) {
			return nil, false
		}
		items = append(items, item)
	}
	return items, true
}

func listOf(items []value) value {
	list := value{isList: true, items: make([]string, len(items))}
	for i, item := range items {
		list.items[i] = item.text
	}
	return list
}

// arithmetic reads whole numbers with the operators that disguise a character's code.
func (p *folder) arithmetic() (int, bool) {
	total, ok := p.product()
	for ok {
		before, operator := p.at, ""
		for _, token := range []string{"-bxor", "xor", "^", "+", "-"} {
			if p.accept(token) {
				operator = token
				break
			}
		}
		operand, found := p.product()
		switch {
		case operator == "" || !found:
			p.at = before
			return total, true
		case operator == "+":
			total += operand
		case operator == "-":
			total -= operand
		default:
			total ^= operand
		}
	}
	return 0, false
}

func (p *folder) product() (int, bool) {
	total, ok := p.number()
	for ok {
		before, divides := p.at, p.accept("/")
		if !divides && !p.accept("*") {
			break
		}
		operand, found := p.number()
		if !found || operand == 0 {
			p.at = before
			break
		}
		if divides {
			total /= operand
		} else {
			total *= operand
		}
	}
	return total, ok
}

func (p *folder) number() (int, bool) {
	base := 10
	if p.accept("0x") || p.accept("&h") {
		base = 16
	}
	if p.skipSpace(); p.at == len(p.source) || !isHex(p.source[p.at]) {
		return 0, false
	}
	number, err := strconv.ParseInt(p.word(), base, 32)
	return int(number), err == nil
}

// literal reads a quoted string on one line, so that an apostrophe in a comment misleads no further.
func (p *folder) literal() (value, bool) {
	quote := p.source[p.at]
	var content []byte
	for p.at++; p.at < len(p.source) && p.source[p.at] != '\n'; p.at++ {
		c := p.source[p.at]
		switch {
		case c == '\\' && p.backslashes && p.at+1 < len(p.source):
			content = p.escape(content)
			continue
		case c != quote:
		case !p.backslashes && p.at+1 < len(p.source) && p.source[p.at+1] == quote:
			p.at++
		default:
			p.at++
			return value{text: string(content)}, true
		}
		content = append(content, c)
	}
	return value{}, false
}

// escape reads the backslash sequence at the position, and stops on its last byte.
func (p *folder) escape(content []byte) []byte {
	r, _, tail, err := strconv.UnquoteChar(p.source[p.at:], 0)
	if err != nil {
		if p.at++; isLetter(p.source[p.at]) {
			content = append(content, '\\')
		}
		return append(content, p.source[p.at])
	}
	if r < ' ' || r >= 0x7f {
		// Binary strings stay as they are written, for the search for encoded runs.
		if r != '\n' && r != '\r' && r != '\t' {
			return append(content, '\\')
		}
	} else if isLetter(byte(r)) {
		p.apply("escapes")
		p.split++
	}
	p.at = len(p.source) - len(tail) - 1
	return append(content, byte(r))
}
