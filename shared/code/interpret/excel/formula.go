package excel

import (
	"strconv"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/text/lazy"
)

// node is a constant, an area, a name, a call or an operation.
type node = any

type name string

// call's callee is a name, or the area of a subroutine.
type call struct {
	callee    node
	arguments []node
}

type operation struct {
	operator    string
	left, right node
}

// place is a cell. Rows and columns count from one.
type place struct{ sheet, row, column int }

// area is a reference to cells.
type area struct {
	place
	rows, columns int
}

var (
	a1     = lazy.Regexp(`^(?i)\$?([A-Z]{1,3})\$?(\d{1,7})$`)
	r1c1   = lazy.Regexp(`^(?i)R(\[-?\d{1,7}\]|\d{0,7})C(\[-?\d{1,7}\]|\d{0,7})$`)
	number = lazy.Regexp(`^\d*\.?\d+(?:[eE][-+]?\d+)?`)
)

// parser reads a formula. References are resolved from the cell that holds it.
type parser struct {
	in   *interpreter
	rest string
	from place
	bad  bool
}

func (in *interpreter) parse(formula string, from place) node {
	in.Step(4 + len(formula))
	in.Alloc(16 * len(formula))
	p := &parser{in: in, rest: strings.TrimPrefix(formula, "="), from: from}
	n := p.operation(0)
	if p.bad || strings.TrimSpace(p.rest) != "" {
		in.NotEvaluated("a formula that does not parse")
		return interpret.Unknown{}
	}
	return n
}

func (p *parser) accept(mark string) bool {
	var has bool
	p.rest, has = strings.CutPrefix(strings.TrimLeft(p.rest, " \r\n"), mark)
	return has
}

// levels holds the operators, from the loosest.
var levels = [...]string{"<> <= >= = < >", "&", "+ -", "* /", "^", ":"}

func (p *parser) operation(level int) node {
	if level == len(levels) {
		return p.operand()
	}
	left := p.operation(level + 1)
	for found := true; found; {
		found = false
		for operator := range strings.FieldsSeq(levels[level]) {
			if found = p.accept(operator); found {
				left = &operation{operator, left, p.operation(level + 1)}
				break
			}
		}
	}
	return left
}

func (p *parser) operand() node {
	p.in.Enter()
	defer p.in.Leave()
	switch {
	case p.accept("-"):
		return &operation{"-", int64(0), p.operand()}
	case p.accept("+"):
		return p.operand()
	case p.accept(`"`):
		return p.quoted(`"`)
	case p.accept("("):
		inner := p.operation(0)
		p.bad = !p.accept(")") || p.bad
		return inner
	case p.accept("{"):
		return &call{name("{}"), p.arguments("}")}
	}
	if digits := number().FindString(p.rest); digits != "" {
		p.rest = p.rest[len(digits):]
		n, _ := interpret.Number(digits)
		return n
	}
	n := p.reference()
	if p.accept("(") {
		return &call{n, p.arguments(")")}
	}
	return n
}

func (p *parser) quoted(quote string) string {
	var text strings.Builder
	for {
		part, rest, _ := strings.Cut(p.rest, quote)
		text.WriteString(part)
		var doubled bool
		if p.rest, doubled = strings.CutPrefix(rest, quote); !doubled {
			return text.String()
		}
		text.WriteString(quote)
	}
}

func (p *parser) arguments(closer string) []node {
	var list []node
	for !p.bad && !p.accept(closer) {
		if p.accept(",") {
			list = append(list, nil)
			continue
		}
		list = append(list, p.operation(0))
		p.bad = p.bad || !p.accept(",") && !p.accept(";") && !strings.HasPrefix(p.rest, closer)
	}
	return list
}

func (p *parser) word() string {
	end := 0
	for end < len(p.rest) && (!strings.ContainsRune(" \r\n!\"&()*+,-/:;<=>^{}", rune(p.rest[end])) || p.rest[end] == '-' && end > 0 && p.rest[end-1] == '[') {
		end++
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	return word
}

func (p *parser) reference() node {
	var word string
	if p.accept("'") {
		word = p.quoted("'")
	} else {
		word = p.word()
	}
	at := p.from
	if p.accept("!") {
		if p.in.selected.rows > 0 {
			at.sheet = p.in.selected.sheet
		}
		if word != "" {
			at.sheet = p.in.sheetNamed(word[strings.LastIndex(word, "]")+1:])
		}
		word = p.word()
	}
	p.bad = p.bad || word == ""
	if found := r1c1().FindStringSubmatch(word); found != nil && len(word) > 2 {
		at.row, at.column = coordinate(found[1], at.row), coordinate(found[2], at.column)
		return area{at, 1, 1}
	}
	rest, isColumn := strings.CutPrefix(p.rest, ":"+word)
	isColumn = isColumn && a1().MatchString(word+"1") && !a1().MatchString(word)
	if isColumn {
		word, p.rest = word+"1", rest
	}
	if found := a1().FindStringSubmatch(word); found != nil {
		at.column = 0
		for _, letter := range strings.ToUpper(found[1]) {
			at.column = at.column*26 + int(letter-'A') + 1
		}
		at.row, _ = strconv.Atoi(found[2])
		if used := p.in.rows[at.top()]; isColumn && len(used) > 0 {
			return area{at, used[len(used)-1], 1}
		}
		return area{at, 1, 1}
	}
	return name(strings.TrimPrefix(strings.ToUpper(word), "_XLFN."))
}

// coordinate reads half of an R1C1 reference, which is relative if it is empty or in brackets.
func coordinate(written string, own int) int {
	n, _ := strconv.Atoi(strings.Trim(written, "[]"))
	if written == "" || written[0] == '[' {
		return own + n
	}
	return n
}
