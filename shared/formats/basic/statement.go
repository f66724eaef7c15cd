package basic

// statement adds what comes next to a list.
func (p *parser) statement(list []Statement) []Statement {
	p.deeper(1)
	t := p.peek()
	startsLine := p.at == 0 || p.tokens[p.at-1].text == "\n"
	var action any
	switch _, isNumber := t.value.(int64); {
	case startsLine && isNumber:
		action = &Label{p.label()}
	case p.startsProcedure():
		p.procedure()
	case startsLine && t.kind == word && p.ahead(1).text == ":" && !p.is("do", "end", "stop", "return", "randomize"):
		action = &Label{p.label()}
	default:
		action = p.action()
	}
	p.depth--
	if action == nil {
		return list
	}
	return append(list, Statement{int(t.line), action})
}

func (p *parser) action() any {
	if p.ahead(1).text == "=" || p.ahead(1).text == "." && !p.ahead(1).afterSpace {
		return p.callOrAssignment()
	}
	start := p.at
	switch keyword := p.next().text; keyword {
	case "public", "private", "global", "friend":
		if p.is("const", "declare", "type", "enum", "event") {
			return p.action()
		}
		return p.declaration(&Declaration{})
	case "dim", "const", "static":
		return p.declaration(&Declaration{Static: keyword == "static"})
	case "redim":
		return p.declaration(&Declaration{Resizes: true, Preserves: p.accept("preserve")})
	case "declare":
		p.declare()
	case "class":
		p.class()
	case "type":
		name := p.name().text
		p.top.Classes = append(p.top.Classes, &Module{Name: name, Statements: []Statement{{Action: p.fields("type")}}})
	case "enum":
		p.name()
		return p.fields("enum")
	case "option", "attribute", "implements", "event", "stop", "defint", "deflng", "defstr":
		if p.accept("base") && p.peek().value == int64(1) {
			p.top.Base = 1
		}
		p.skipStatement()
	case "if":
		return p.ifStatement()
	case "select":
		return p.selectCase()
	case "for":
		return p.forLoop()
	case "do", "while":
		return p.doLoop(keyword)
	case "with":
		with := &With{Object: p.expression(), Body: p.block()}
		p.close("with")
		return with
	case "exit", "goto", "gosub", "resume", "return", "end":
		if p.endsStatement() {
			return &Jump{Keyword: keyword}
		}
		return &Jump{keyword, p.label()}
	case "on":
		p.accept("local")
		if !p.accept("error") {
			return p.computedJump()
		}
		p.require(p.accept("goto", "resume"))
		p.accept("-")
		return &Jump{"error", p.label()}
	case "set", "let", "lset", "rset":
		assignment := &Assignment{Target: p.postfix(false), IsSet: keyword == "set"}
		p.require(p.accept("="))
		assignment.Value = p.expression()
		return assignment
	case "call":
		return AsCall(p.postfix(false))
	default:
		p.at = start
		return p.fileStatement()
	}
	return nil
}

// computedJump reads "On n GoTo a, b" as the Select that it is.
func (p *parser) computedJump() *Select {
	n := &Select{Subject: p.expression()}
	p.require(p.is("goto", "gosub"))
	t, rest := p.next(), &n.Cases
	for choice := int64(1); choice == 1 || p.accept(","); choice++ {
		branch := &If{Condition: &Operation{[]Expression{&Subject{}, &Literal{choice}}, []string{"="}}}
		branch.Then = []Statement{{int(t.line), &Jump{t.text, p.label()}}}
		*rest = []Statement{{int(t.line), branch}}
		rest = &branch.Else
	}
	return n
}

// AsCall returns a call as it is, and makes any other expression a call without arguments.
func AsCall(e Expression) *Apply {
	if call, is := e.(*Apply); is {
		return call
	}
	return &Apply{Callee: e}
}

func (p *parser) callOrAssignment() any {
	p.require(p.peek().kind == word || p.is("."))
	start := p.at
	target := p.postfix(true)
	if p.accept("=") {
		return &Assignment{Target: target, Value: p.expression()}
	}
	if p.endsStatement() {
		return AsCall(target)
	}
	// In "f (a) & b, c" the parentheses belong to the first argument.
	if last, is := target.(*Apply); is {
		target = last.Callee
		p.at = p.opening(start)
	}
	call := &Apply{Callee: target}
	p.arguments(call, p.endsStatement)
	return call
}

// opening finds the parenthesis that the last token closed.
func (p *parser) opening(start int) int {
	at := p.at - 1
	for open := 1; open > 0 && at > start; {
		at--
		switch p.tokens[at].text {
		case ")":
			open++
		case "(":
			open--
		}
	}
	return at
}

// fileStatement reads the statements on files, whose grammars are their own, or else a call.
func (p *parser) fileStatement() any {
	keyword := p.peek().text
	if keyword == "line" && p.ahead(1).text == "input" {
		p.next()
	}
	call := &Apply{Callee: &Name{"#" + keyword, keyword}}
	switch {
	case keyword == "open" && p.comesInStatement("for"):
		p.next()
		path := p.expression()
		p.require(p.accept("for"))
		mode := &Literal{p.name().text}
		for !p.accept("as") {
			p.name()
		}
		call.Arguments = []Expression{p.expression(), path, mode}
		p.skipStatement()
	case keyword == "name" && p.comesInStatement("as"):
		p.next()
		from := p.expression()
		p.require(p.accept("as"))
		call = &Apply{Callee: &Name{"filecopy", "Name"}, Arguments: []Expression{from, p.expression()}}
	case p.ahead(1).text == "#", keyword == "put" && p.ahead(3).text == ",":
		p.next()
		p.arguments(call, p.endsStatement)
		if keyword == "print" && p.tokens[p.at-1].text != ";" {
			call.Arguments = append(call.Arguments, &Literal{"\r\n"})
		}
	default:
		return p.callOrAssignment()
	}
	return call
}

func (p *parser) comesInStatement(keyword string) bool {
	for n := 1; p.ahead(n).kind != ending; n++ {
		if p.ahead(n).text == keyword {
			return true
		}
	}
	return false
}

func (p *parser) ifStatement() *If {
	n := &If{Condition: p.expression()}
	p.require(p.accept("then") || p.is("goto"))
	if p.is("\n") {
		p.ifBlock(n)
		return n
	}
	n.Then = p.restOfLine()
	if p.accept("else") {
		n.Else = p.restOfLine()
	}
	p.close("if")
	return n
}

func (p *parser) ifBlock(n *If) {
	n.Then = p.block()
	for p.is("elseif") {
		p.deeper(1)
		defer func() { p.depth-- }()
		line := int(p.next().line)
		inner := &If{Condition: p.expression()}
		p.require(p.accept("then"))
		inner.Then = p.block()
		n.Else, n = []Statement{{line, inner}}, inner
	}
	if p.accept("else") {
		n.Else = p.block()
	}
	if !p.accept("endif") {
		p.close("if")
	}
}

func (p *parser) restOfLine() []Statement {
	var list []Statement
	if _, isNumber := p.peek().value.(int64); isNumber {
		return []Statement{{int(p.peek().line), &Jump{"goto", p.label()}}}
	}
	for !p.is("\n") && !p.closesBlock() {
		if !p.accept(":") {
			list = p.statement(list)
		}
	}
	return list
}

func (p *parser) selectCase() *Select {
	p.require(p.accept("case"))
	n := &Select{Subject: p.expression()}
	rest := &n.Cases
	for p.skipEndings(); p.is("case"); {
		line := int(p.next().line)
		if p.accept("else") {
			*rest = p.block()
			continue
		}
		tests := &Operation{Operands: []Expression{p.caseTest()}}
		for p.accept(",") {
			tests.Operands, tests.Operators = append(tests.Operands, p.caseTest()), append(tests.Operators, "or")
		}
		branch := &If{Condition: tests, Then: p.block()}
		*rest = []Statement{{line, branch}}
		rest = &branch.Else
	}
	p.close("select")
	return n
}

func (p *parser) caseTest() Expression {
	test := func(operator string, with Expression) Expression {
		return &Operation{[]Expression{&Subject{}, with}, []string{operator}}
	}
	if p.accept("is") || p.is("<", ">", "<=", ">=", "<>") {
		return test(p.next().text, p.expression())
	}
	first := p.expression()
	if p.accept("to") {
		return &Operation{[]Expression{test(">=", first), test("<=", p.expression())}, []string{"and"}}
	}
	return test("=", first)
}

func (p *parser) forLoop() *For {
	each := p.accept("each")
	n := &For{Counter: p.postfix(false)}
	p.require(p.accept("=", "in"))
	if each {
		n.In = p.expression()
	} else {
		n.From = p.expression()
		p.require(p.accept("to"))
		n.To = p.expression()
		if p.accept("step") {
			n.Step = p.expression()
		}
	}
	n.Body = p.block()
	if p.pendingNext > 0 {
		p.pendingNext--
	} else if p.accept("next") {
		for !p.endsStatement() {
			if p.next().text == "," {
				p.pendingNext++
			}
		}
	}
	return n
}

func (p *parser) doLoop(keyword string) *Do {
	n := &Do{Until: p.is("until")}
	if keyword == "while" || p.accept("while", "until") {
		n.Condition = p.expression()
	}
	n.Body = p.block()
	if p.accept("loop", "wend") && p.is("while", "until") {
		n.Until, n.TestsLast = p.next().text == "until", true
		n.Condition = p.expression()
	}
	return n
}
