package basic

// The precedences of Not and of a sign, among those of precedenceOf.
const negation, sign = 6, 13

func precedenceOf(operator string) int {
	switch operator {
	case "imp":
		return 1
	case "eqv":
		return 2
	case "xor":
		return 3
	case "or":
		return 4
	case "and":
		return 5
	case "=", "<>", "><", "<", ">", "<=", ">=", "=<", "=>", "like", "is":
		return 7
	case "&":
		return 8
	case "+", "-":
		return 9
	case "mod":
		return 10
	case `\`:
		return 11
	case "*", "/":
		return 12
	case "^":
		return 14
	}
	return 0
}

func (p *parser) expression() Expression { return p.operation(1) }

func (p *parser) operation(least int) Expression {
	p.deeper(1)
	left := p.operand()
	var open *Operation
	for previous := 0; precedenceOf(p.peek().text) >= least; {
		operator := p.next().text
		precedence := precedenceOf(operator)
		if precedence != previous {
			open, previous = &Operation{Operands: []Expression{left}}, precedence
			left = open
		}
		open.Operands, open.Operators = append(open.Operands, p.operation(precedence+1)), append(open.Operators, operator)
	}
	p.depth--
	return left
}

func (p *parser) operand() Expression {
	switch {
	case p.accept("not"):
		return &Unary{"not", p.operation(negation)}
	case p.accept("-"):
		return &Unary{"-", p.operation(sign)}
	case p.accept("+", "byval", "addressof", "typeof"):
		return p.operation(sign)
	case p.accept("new"):
		return &New{p.typeName()}
	case p.accept("#"):
		return p.dateOrFile()
	}
	return p.postfix(false)
}

// dateOrFile reads #1/2/2000#, or the number of a file, which has no closing sign.
func (p *parser) dateOrFile() Expression {
	if p.peek().kind == word || p.ahead(1).kind == ending || p.ahead(1).text == "," || p.ahead(1).kind == word {
		return p.postfix(false)
	}
	for p.peek().kind == literal || p.is("/", "-", ":", "am", "pm") {
		p.next()
	}
	p.accept("#")
	return &Name{"date", "Date"}
}

// postfix reads a name with its members and arguments. At the start of a statement, a dot after a space starts an argument.
func (p *parser) postfix(startsStatement bool) Expression {
	var e Expression
	switch t := p.peek(); {
	case t.kind == literal:
		return &Literal{p.next().value}
	case p.accept("("):
		e = &Unary{"(", p.expression()}
		p.require(p.accept(")"))
	case !p.is("."):
		e = &Name{p.name().text, t.written}
	}
	depth := p.depth
	for {
		switch continued := p.at > 0 && p.peek().line > p.tokens[p.at-1].line; {
		case p.is(".", "!") && (e == nil || !startsStatement || !p.peek().afterSpace || continued):
			p.next()
			e = &Member{e, p.name().written}
		case p.accept("("):
			call := &Apply{Callee: e}
			p.arguments(call, func() bool { return p.is(")") })
			p.require(p.accept(")"))
			e = call
		default:
			p.depth = depth
			return e
		}
		p.deeper(1)
	}
}

func (p *parser) arguments(call *Apply, ends func() bool) {
	for !ends() {
		if p.ahead(1).text == ":=" {
			if call.Names == nil {
				call.Names = map[int]string{}
			}
			call.Names[len(call.Arguments)] = p.next().text
			p.next()
		}
		var argument Expression
		if !p.is(",", ";") {
			argument = p.expression()
		}
		call.Arguments = append(call.Arguments, argument)
		continues := p.is(";")
		p.require(p.accept(",", ";") || ends())
		// A last semicolon, which keeps Print on its line, is an argument that is left out.
		if continues && ends() {
			call.Arguments = append(call.Arguments, nil)
		}
	}
}
