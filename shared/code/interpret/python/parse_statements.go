package python

import "strings"

// compound returns nil when the statement is a simple one.
func (p *parser) compound() *node {
	var decorators []*node
	for p.accept("@") {
		decorators = append(decorators, p.expression())
		p.take(tokenNewline)
	}
	p.accept("async")
	switch {
	case p.accept("if"):
		return p.ifStatement()
	case p.accept("while"):
		return p.make(repeating, "", p.expression(), p.suite(), p.clause("else"))
	case p.accept("for"):
		return p.make(looping, "", p.loopTarget(), p.expressions(), p.suite(), p.clause("else"))
	case p.accept("try"):
		return p.tryStatement()
	case p.accept("with"):
		return p.withStatement()
	case p.accept("def"):
		name := p.name()
		p.expect("(")
		return p.function(name, ")", decorators)
	case p.accept("class"):
		name, bases := p.name(), p.make(listing, "(")
		if p.accept("(") {
			bases.kids = p.arguments()
		}
		return p.make(classDefining, name, append([]*node{bases, p.suite()}, decorators...)...)
	}
	return nil
}

func (p *parser) ifStatement() *node {
	first := p.make(branching, "", p.expression(), p.suite(), nil)
	last := first
	for p.accept("elif") {
		last.kids[2] = p.make(branching, "", p.expression(), p.suite(), nil)
		last = last.kids[2]
	}
	last.kids[2] = p.clause("else")
	return first
}

func (p *parser) tryStatement() *node {
	statement := p.make(trying, "", p.suite(), nil, nil)
	for p.accept("except") {
		handler := p.make(handling, "", nil, nil)
		p.accept("*")
		if !p.sees(":") {
			handler.kids[0] = p.expression()
		}
		if p.accept("as") || p.accept(",") {
			handler.text = p.name()
		}
		handler.kids[1] = p.suite()
		statement.kids = append(statement.kids, handler)
	}
	statement.kids[1] = p.clause("else")
	statement.kids[2] = p.clause("finally")
	return statement
}

// withStatement is read as assignments of what each manager's __enter__ gives.
func (p *parser) withStatement() *node {
	statement := p.make(block, "")
	for more := true; more; more = p.accept(",") {
		entered := p.make(unary, "with", p.expression())
		if p.accept("as") {
			entered = p.make(assigning, "", entered, p.operand(bitwise))
		}
		statement.kids = append(statement.kids, entered)
	}
	statement.kids = append(statement.kids, p.suite())
	return statement
}

// function reads the parameters up to their closing mark, and the body. That of a lambda ends its parameters with a colon.
func (p *parser) function(name, closing string, decorators []*node) *node {
	start := p.next().offset
	parameters := p.make(listing, "(")
	for !p.accept(closing) {
		parameter := p.make(keyed, "", nil)
		if p.sees("*", "**", "/") {
			parameter.text = p.word()
		}
		if p.next().kind == tokenName {
			parameter.text += p.word()
		}
		if closing == ")" && p.accept(":") {
			p.item()
		}
		if p.accept("=") {
			parameter.kids[0] = p.expression()
		}
		demand(parameter.text != "" && (p.accept(",") || p.sees(closing)))
		if parameter.text != "/" {
			parameters.kids = append(parameters.kids, parameter)
		}
	}
	if p.accept("->") {
		p.expression()
	}
	outerYields := p.yields
	p.yields = false
	defined := p.make(defining, name, parameters, nil)
	if closing == ":" {
		defined.kids[1] = p.make(jumping, "return", p.expression())
	} else {
		defined.kids[1] = p.suite()
	}
	defined.kids = append(defined.kids, decorators...)
	defined.isGenerator, p.yields = p.yields, outerYields
	defined.source = p.source[min(start, len(p.source)):min(max(p.next().offset, start), len(p.source))]
	return defined
}

func (p *parser) endsStatement() bool { return p.next().kind == tokenNewline || p.sees(";") }

func (p *parser) simpleLine() (list []*node) {
	for {
		list = append(list, p.simple())
		hasMore := p.accept(";")
		if p.take(tokenNewline) {
			return list
		}
		demand(hasMore)
	}
}

func (p *parser) simple() *node {
	switch {
	case p.sees("pass", "break", "continue", "return", "raise", "del", "assert"):
		statement := p.make(jumping, p.word(), nil)
		if !p.endsStatement() {
			statement.kids[0] = p.expressions()
		}
		if p.accept("from") {
			p.expression()
		}
		return statement
	case p.sees("global", "nonlocal"):
		statement := p.make(declaring, p.word())
		for more := true; more; more = p.accept(",") {
			statement.kids = append(statement.kids, p.make(variable, p.name()))
		}
		return statement
	case p.sees("import", "from"):
		return p.imports()
	case p.sees("print", "exec") && p.tokens[p.at+1].kind != tokenOperator && p.tokens[p.at+1].kind != tokenNewline:
		// These are statements in Python 2.
		return p.make(calling, "", p.make(variable, p.word()), p.expressions())
	}
	return p.assignment()
}

func (p *parser) assignment() *node {
	last := p.expressions()
	if p.accept(":") {
		p.expression()
		annotated := p.make(block, "", p.make(annotating, last.text))
		if p.accept("=") {
			annotated.kids = append(annotated.kids, p.make(assigning, "", p.expressions(), last))
		}
		return annotated
	}
	if t := p.next(); t.kind == tokenOperator && len(t.text) > 1 && strings.HasSuffix(t.text, "=") {
		return p.make(augmenting, strings.TrimSuffix(p.word(), "="), last, p.expressions())
	}
	var targets []*node
	for p.accept("=") {
		targets = append(targets, last)
		last = p.expressions()
	}
	if targets == nil {
		return last
	}
	return p.make(assigning, "", append([]*node{last}, targets...)...)
}

func (p *parser) dottedName() (name string) {
	for p.sees(".", "...") || p.next().kind == tokenName && !p.sees("import") && (name == "" || strings.HasSuffix(name, ".")) {
		name += p.word()
		demand(len(name) < 1000)
	}
	return name
}

func (p *parser) imports() *node {
	statement, module := p.make(block, ""), ""
	if p.accept("from") {
		module = p.dottedName()
	}
	p.expect("import")
	p.accept("(")
	for more := true; more && !p.sees(")"); more = p.accept(",") {
		path := "*"
		if !p.accept("*") {
			path = p.dottedName()
		}
		name, _, _ := strings.Cut(path, ".")
		if p.accept("as") {
			name = p.name()
		} else {
			path = name
		}
		statement.kids = append(statement.kids, p.make(importing, strings.TrimPrefix(module+"."+path, "."), p.make(variable, name)))
	}
	p.accept(")")
	return statement
}
