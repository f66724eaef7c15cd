package powershell

import "strings"

// The precedences of operators, from the loosest.
const (
	logical = iota + 1
	bitwise
	comparison
	coalescing
	additive
	multiplicative
	formatting
	ranging
)

func (p *parser) expressionWith(noComma bool) Node {
	outer := p.noComma
	p.noComma = noComma
	n := p.expression()
	p.noComma = outer
	return n
}

func (p *parser) expression() Node {
	p.enter()
	defer p.leave()
	start := p.at
	n := p.operation(logical)
	p.skip()
	if p.char() != '?' || p.second() == '?' {
		return n
	}
	p.next()
	p.skipLines()
	choice := &If{Condition: n, Then: []Node{p.expression()}}
	p.expect(':')
	p.skipLines()
	choice.Else = []Node{p.expression()}
	choice.At = p.from(start)
	return choice
}

// operator returns the binary operator that comes next, its precedence and its end, without passing it.
func (p *parser) operator() (name string, precedence, end int) {
	p.skip()
	start := p.at
	defer func() { p.at = start }()
	switch c := p.char(); {
	case p.acceptText(".."):
		return "..", ranging, p.at
	case !p.has("??=") && p.acceptText("??"):
		return "??", coalescing, p.at
	case c == '-' && isLetter(p.second()):
		p.next()
		letters := p.at
		for isLetter(p.char()) {
			p.next()
		}
		name = strings.ToLower(p.source[letters:p.at])
		return name, precedenceOf(name), p.at
	case among(c, "+-*/%") && p.second() != '=':
		p.next()
		if among(c, "+-") {
			return string(c), additive, p.at
		}
		return string(c), multiplicative, p.at
	}
	return "", 0, start
}

func precedenceOf(name string) int {
	switch name {
	case "and", "or", "xor":
		return logical
	case "band", "bor", "bxor":
		return bitwise
	case "f":
		return formatting
	}
	return comparison
}

// operation reads operators of at least a precedence.
func (p *parser) operation(least int) Node {
	start := p.at
	left := p.array()
	var open *Operation
	openPrecedence := 0
	for {
		name, precedence, end := p.operator()
		if precedence < least {
			return left
		}
		p.at = end
		p.skipLines()
		right := p.operation(precedence + 1)
		if precedence != openPrecedence {
			open, openPrecedence = &Operation{Operands: []Node{left}}, precedence
			left = open
		}
		open.Operators = append(open.Operators, name)
		open.Operands = append(open.Operands, right)
		open.At = p.from(start)
	}
}

func (p *parser) array() Node {
	start := p.at
	first := p.unary()
	p.skip()
	if p.noComma || p.char() != ',' {
		return first
	}
	items := []Node{first}
	for ; p.accept(','); p.skip() {
		p.skipLines()
		items = append(items, p.unary())
	}
	return &Array{At: p.from(start), Items: items}
}

// unaryOperator passes a prefix operator.
func (p *parser) unaryOperator() string {
	start, c := p.at, p.char()
	if !among(c, "-+!") {
		return ""
	}
	p.next()
	switch {
	case c == '!':
		return "not"
	case p.accept(c):
		return string([]byte{c, c})
	case c == '+' || !isLetter(p.char()):
		return string(c)
	}
	switch name := strings.ToLower(p.name()); name {
	case "not", "bnot", "join", "split", "isplit", "csplit":
		return name
	}
	p.at = start
	return ""
}

func (p *parser) unary() Node {
	p.enter()
	defer p.leave()
	start := p.at
	if p.accept(',') {
		p.skipLines()
		item := p.unary()
		return &Array{At: p.from(start), Items: []Node{item}}
	}
	if operator := p.unaryOperator(); operator != "" {
		p.skipLines()
		operand := p.unary()
		return &Unary{At: p.from(start), Operator: operator, Operand: operand}
	}
	if p.char() != '[' {
		return p.postfix(start, p.primary())
	}
	cast := &Cast{Type: p.typeName()}
	end := p.at
	isAttribute := strings.Contains(cast.Type, "(")
	p.skip()
	if isAttribute {
		p.skipLines()
	}
	operandStart := p.at
	hasOperand := among(p.char(), "$(@['\"{") || isDigit(p.char()) || p.unaryOperator() != ""
	if !hasOperand {
		p.at = end
		cast.At = p.from(start)
		return p.postfix(start, cast)
	}
	p.at = operandStart
	cast.Operand = p.unary()
	if isAttribute {
		return cast.Operand
	}
	cast.At = p.from(start)
	return cast
}

// typeName reads what stands in square brackets: a type, or an attribute with its arguments.
func (p *parser) typeName() string {
	p.next()
	start := p.at
	for open := 1; open > 0; {
		p.require(p.char() != 0 && p.at-start < maxAttribute)
		switch p.char() {
		case '\'':
			p.verbatim()
			continue
		case '"':
			for p.next(); p.char() != 0 && !p.accept('"'); p.next() {
				p.accept('`')
			}
			continue
		case '#':
			p.skip()
			continue
		case '[':
			open++
		case ']':
			open--
		}
		p.next()
	}
	return strings.TrimSpace(p.source[start : p.at-1])
}

func (p *parser) postfix(start int, n Node) Node {
	for links := 0; ; links++ {
		p.within(p.depth+links <= maxDepth)
		if p.has("?.") || p.has("?[") {
			p.next()
		}
		switch c := p.char(); {
		case c == '.' && p.second() != '.', p.has("::"):
			n = p.member(start, n)
		case p.accept('['):
			p.skipLines()
			index := p.expressionWith(false)
			p.expect(']')
			n = &Index{At: p.from(start), Object: n, Index: index}
		default:
			return p.increment(start, n)
		}
	}
}

func (p *parser) increment(start int, n Node) Node {
	end := p.at
	p.skip()
	if c := p.char(); among(c, "+-") && p.second() == c {
		p.next()
		p.next()
		if !isLetter(p.char()) && !isDigit(p.char()) && !among(p.char(), "%$(") {
			return &Unary{At: p.from(start), Operator: string([]byte{c, c}), Operand: n, After: true}
		}
	}
	p.at = end
	return n
}

func (p *parser) member(start int, object Node) Node {
	n := &Member{Object: object, Static: p.acceptText("::")}
	if !n.Static {
		p.next()
	}
	p.skipLines()
	if name := p.name(); name != "" {
		n.Name = &Literal{Value: name, Word: name}
	} else {
		n.Name = p.primary()
	}
	switch p.char() {
	case '(':
		n.Called, n.Arguments = true, p.arguments()
	case '{':
		if name, is := n.Name.(*Literal); is && (strings.EqualFold(name.Word, "foreach") || strings.EqualFold(name.Word, "where")) {
			n.Called, n.Arguments = true, []Node{p.block()}
		}
	}
	n.At = p.from(start)
	return n
}

func (p *parser) arguments() []Node {
	p.expect('(')
	var list []Node
	for p.skipLines(); !p.accept(')'); p.skipLines() {
		list = append(list, p.expressionWith(true))
		p.skipLines()
		p.require(p.accept(',') || p.char() == ')')
	}
	return list
}

func (p *parser) primary() Node {
	p.enter()
	defer p.leave()
	start := p.at
	switch c := p.char(); {
	case c == '(' || p.has("$(") || p.has("@("):
		p.next()
		if c != '(' {
			p.next()
		}
		statements := p.statements(')')
		p.accept(')')
		return &Group{At: p.from(start), Kind: c, Statements: statements}
	case p.has("@{"):
		return p.hash()
	case c == '@' && among(p.second(), `'"`):
		return p.hereString()
	case c == '$' || c == '@':
		return p.variable()
	case c == '{':
		return p.block()
	case c == '\'':
		text := p.verbatim()
		return &Literal{At: p.from(start), Value: text}
	case p.accept('"'):
		var text parts
		p.expandTo(&text, p.closingQuote)
		return text.node(p.from(start))
	}
	number, isNumber := p.number()
	p.require(isNumber)
	return &Literal{At: p.from(start), Value: number, Word: p.source[start:p.at]}
}

func (p *parser) hash() Node {
	start := p.at
	p.at += len("@{")
	outer := p.noComma
	p.noComma = false
	n := &Hash{}
	for p.skipSeparators(); !p.accept('}'); p.skipSeparators() {
		if isLetter(p.char()) {
			keyStart := p.at
			p.skipTo("= \t\r\n")
			key := p.source[keyStart:p.at]
			n.Keys = append(n.Keys, &Literal{At: p.from(keyStart), Value: key, Word: key})
		} else {
			n.Keys = append(n.Keys, p.unary())
		}
		p.expect('=')
		p.skipLines()
		n.Values = append(n.Values, p.statement())
	}
	p.noComma = outer
	n.At = p.from(start)
	return n
}
