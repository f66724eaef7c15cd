package powershell

import "strings"

// chain reads pipelines joined by && and ||.
func (p *parser) chain() Node {
	start := p.at
	n := &Operation{Operands: []Node{p.pipeline()}}
	for p.skip(); p.acceptText("&&") || p.acceptText("||"); p.skip() {
		n.Operators = append(n.Operators, p.source[p.at-2:p.at])
		p.skipLines()
		n.Operands = append(n.Operands, p.pipeline())
	}
	p.accept('&')
	if len(n.Operators) == 0 {
		return n.Operands[0]
	}
	n.At = p.from(start)
	return n
}

func (p *parser) pipeline() Node {
	start := p.at
	var elements []Node
	if p.startsExpression() {
		first := p.expression()
		if operator := p.assignmentOperator(); operator != "" {
			p.skipLines()
			value := p.statement()
			return &Assignment{At: p.from(start), Target: first, Operator: operator, Value: value}
		}
		// What is redirected becomes a command, which is where the tree keeps redirections.
		writer := &Command{Name: &Literal{Value: "Write-Output", Word: "Write-Output"}}
		for p.redirection(writer) {
			writer.At = p.from(start)
		}
		elements = append(elements, first)
		if writer.Redirections != nil {
			elements = append(elements, writer)
		}
	} else {
		elements = append(elements, p.command())
	}
	for p.acceptPipe() {
		p.skipLines()
		elements = append(elements, p.command())
	}
	if _, isCommand := elements[0].(*Command); !isCommand && len(elements) == 1 {
		return elements[0]
	}
	return &Pipeline{At: p.from(start), Elements: elements}
}

func (p *parser) acceptPipe() bool {
	start := p.at
	p.skipLines()
	if !p.has("||") && p.accept('|') {
		return true
	}
	p.at = start
	return false
}

func (p *parser) assignmentOperator() string {
	p.skip()
	switch c := p.char(); {
	case p.accept('='):
		return "="
	case p.acceptText("??="):
		return "??="
	case among(c, "+-*/%") && p.second() == '=':
		p.next()
		p.next()
		return string(c) + "="
	}
	return ""
}

func (p *parser) startsExpression() bool {
	if among(p.char(), "$(@['\"{-+!,") {
		return true
	}
	start := p.at
	_, isNumber := p.number()
	isNumber = isNumber && !isLetter(p.char())
	p.at = start
	return isNumber
}

func (p *parser) command() *Command {
	start := p.at
	n := &Command{}
	if p.char() == '&' || p.char() == '.' && among(p.second(), " \t$('\"{") {
		n.Operator = p.next()[0]
		p.skip()
		n.Name = p.argument()
	} else {
		n.Name = p.word()
	}
	end := p.at
	for p.skip(); !among(p.char(), "\x00\r\n;|&)}"); p.skip() {
		switch {
		case p.redirection(n):
		case p.acceptText("--%"):
			rest := p.at
			p.skipTo("\r\n|")
			n.Arguments = append(n.Arguments, &Literal{At: p.from(rest), Value: strings.TrimSpace(p.source[rest:p.at])})
		case p.char() == '-' && (isLetter(p.second()) || p.second() == '?'):
			n.Arguments = append(n.Arguments, p.parameter())
		default:
			n.Arguments = append(n.Arguments, p.argumentList())
		}
		end = p.at
	}
	n.At = p.from(start)
	n.End = end
	return n
}

func (p *parser) parameter() Node {
	start := p.at
	p.next()
	nameStart := p.at
	for !endsWord(p.char()) && !among(p.char(), ":'\"$") {
		p.next()
	}
	n := &Parameter{Name: strings.ReplaceAll(p.source[nameStart:p.at], "`", "")}
	switch {
	case p.accept(':'):
		p.skip()
		if !among(p.char(), "\x00\r\n;|&)}") {
			n.Value = p.argumentList()
		}
	case !endsWord(p.char()):
		p.at = start
		return p.word()
	}
	n.At = p.from(start)
	return n
}

func (p *parser) redirection(n *Command) bool {
	p.skip()
	start := p.at
	if among(p.char(), "123456*") && p.second() == '>' {
		p.next()
	}
	if !p.accept('>') {
		return false
	}
	var redirection Redirection
	merges := p.acceptText("&1") || p.acceptText("&2")
	p.accept('>')
	redirection.Operator = p.source[start:p.at]
	if !merges {
		p.skip()
		redirection.Target = p.argument()
	}
	n.Redirections = append(n.Redirections, redirection)
	return true
}

// argumentList reads an argument, or several joined by commas.
func (p *parser) argumentList() Node {
	start := p.at
	leading := p.accept(',')
	p.skip()
	items := []Node{p.argument()}
	for {
		end := p.at
		p.skip()
		if !p.accept(',') {
			p.at = end
			break
		}
		p.skipLines()
		items = append(items, p.argument())
	}
	if len(items) == 1 && !leading {
		return items[0]
	}
	return &Array{At: p.from(start), Items: items}
}

func (p *parser) argument() Node {
	start := p.at
	switch c := p.char(); {
	case c == '$' && p.second() != '(':
		// A variable with more behind it, such as $env:TEMP\a.txt, is a string.
		isVariable := p.startsVariable()
		if isVariable {
			p.variable()
		}
		isVariable = isVariable && (endsWord(p.char()) || among(p.char(), ".[>") || p.has("::"))
		p.at = start
		if isVariable {
			return p.postfix(start, p.primary())
		}
	case c == '@' && !endsWord(p.second()), among(c, "$({'\""), p.has("@("), p.has("@{"):
		return p.postfix(start, p.primary())
	}
	n := p.word()
	if literal, isPlain := n.(*Literal); isPlain {
		end := p.at
		p.at = start
		negative := p.accept('-')
		if number, isNumber := p.number(); isNumber && p.at == end {
			literal.Value = signed(number, negative)
		}
		p.at = end
	}
	return n
}

// word reads text without quotes around it, which may hold quoted parts and variables.
func (p *parser) word() Node {
	p.require(!endsWord(p.char()))
	start := p.at
	var text parts
	for !endsWord(p.char()) {
		switch p.char() {
		case '\'':
			text.pending.WriteString(p.verbatim())
		case '"':
			p.next()
			p.expandTo(&text, p.closingQuote)
		case '`':
			if among(p.second(), "\r\n") {
				return text.word(p.from(start))
			}
			p.expandOne(&text)
		default:
			p.expandOne(&text)
		}
	}
	return text.word(p.from(start))
}
