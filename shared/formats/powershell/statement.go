package powershell

import "strings"

// statements reads up to a closing character, or the end, and does not pass it.
func (p *parser) statements(closer byte) []Node {
	outer := p.noComma
	p.noComma = false
	var list []Node
	for p.skipSeparators(); p.char() != closer && p.char() != 0; p.skipSeparators() {
		start := p.at
		if p.attempt(func() { list = append(list, p.statement()) }) {
			continue
		}
		if p.at == start {
			p.next()
		}
		p.skipTo("\r\n;" + string(closer))
		if p.nodes > maxNodes {
			p.at = len(p.source)
		}
		p.unparsed = append(p.unparsed, p.from(start))
	}
	p.noComma = outer
	return list
}

// body reads statements in braces. The end of a script that was cut off closes them.
func (p *parser) body() []Node {
	p.expect('{')
	list := p.statements('}')
	p.accept('}')
	return list
}

func (p *parser) block() *Block {
	p.expect('{')
	block := p.blockBody('}')
	p.accept('}')
	return block
}

func (p *parser) blockBody(closer byte) *Block {
	start := p.at
	block := &Block{}
	for p.acceptKeyword("using") {
		p.skipTo("\r\n;")
		p.skipSeparators()
	}
	header := p.at
	hasParams := false
	p.attempt(func() {
		p.attributes(&Param{})
		hasParams = p.acceptKeyword("param")
	})
	if !hasParams {
		p.at = header
	} else if !p.attempt(func() { block.Params = p.params() }) {
		p.unparsed = append(p.unparsed, p.from(header))
	}
	for p.namedPart(block) {
	}
	block.Statements = append(block.Statements, p.statements(closer)...)
	block.At, block.Text = p.from(start), p.source[start:p.at]
	return block
}

func (p *parser) namedPart(block *Block) bool {
	p.skipSeparators()
	start := p.at
	part := &block.Statements
	switch p.peekKeyword() {
	case "begin", "dynamicparam":
		part = &block.Begin
	case "process":
		part = &block.Process
	case "end", "clean":
	default:
		return false
	}
	p.name()
	p.skipLines()
	if p.char() != '{' {
		p.at = start
		return false
	}
	*part = append(*part, p.body()...)
	return true
}

// attributes reads the types and attributes before a declaration.
func (p *parser) attributes(param *Param) {
	for p.skipLines(); p.char() == '['; p.skipLines() {
		name := p.typeName()
		if !strings.Contains(name, "(") {
			param.Type = name
		}
		lower := strings.ReplaceAll(strings.ToLower(name), "valuefrompipelineby", "")
		param.FromPipe = param.FromPipe || strings.Contains(lower, "valuefrompipeline")
	}
}

func (p *parser) params() []Param {
	p.expect('(')
	var params []Param
	for p.skipLines(); !p.accept(')'); p.skipLines() {
		var param Param
		p.attributes(&param)
		p.declared(&param, true)
		params = append(params, param)
		p.skipLines()
		p.accept(',')
	}
	return params
}

// declared reads a variable and its default.
func (p *parser) declared(param *Param, inList bool) {
	p.require(p.char() == '$')
	param.Name = p.variable().Name
	p.skipLines()
	if p.accept('=') {
		p.skipLines()
		param.Default = p.expressionWith(inList)
	}
}

func (p *parser) statement() Node {
	p.enter()
	defer p.leave()
	start, label := p.at, ""
	if p.char() == ':' && isLetter(p.second()) {
		p.next()
		label = strings.ToLower(p.name())
		p.skipLines()
	}
	before := p.at
	keyword := p.peekKeyword()
	p.at += len(keyword)
	switch keyword {
	case "if":
		return p.ifStatement(start)
	case "for", "while", "do":
		return p.loop(start, keyword, label)
	case "foreach":
		return p.forEach(start, label)
	case "switch":
		return p.switchStatement(start, label)
	case "try", "trap":
		return p.try(start, keyword)
	case "function", "filter", "workflow":
		return p.function(start, keyword == "filter")
	case "class", "enum":
		return p.class(start, keyword == "enum")
	case "return", "exit", "throw", "break", "continue":
		jump := &Jump{Keyword: keyword}
		p.skip()
		if !among(p.char(), "\x00\r\n;})") {
			jump.Value = p.statement()
		}
		jump.At = p.from(start)
		return jump
	}
	p.at = before
	return p.chain()
}

func (p *parser) condition() Node {
	p.expect('(')
	p.skipLines()
	outer := p.noComma
	p.noComma = false
	condition := p.statement()
	p.noComma = outer
	p.expect(')')
	return condition
}

func (p *parser) ifStatement(start int) Node {
	p.enter()
	defer p.leave()
	n := &If{Condition: p.condition(), Then: p.body()}
	if p.acceptKeyword("elseif") {
		n.Else = []Node{p.ifStatement(p.at)}
	} else if p.acceptKeyword("else") {
		n.Else = p.body()
	}
	n.At = p.from(start)
	return n
}

func (p *parser) loop(start int, keyword, label string) Node {
	n := &Loop{Label: label}
	switch keyword {
	case "while":
		n.Condition, n.Body = p.condition(), p.body()
	case "do":
		n.Body, n.TestsLast = p.body(), true
		n.Until = p.acceptKeyword("until")
		p.require(n.Until || p.acceptKeyword("while"))
		n.Condition = p.condition()
	default:
		p.expect('(')
		for _, part := range []*Node{&n.First, &n.Condition, &n.Next} {
			p.skipLines()
			if !among(p.char(), ";)") {
				*part = p.statement()
			}
			p.skipLines()
			p.accept(';')
		}
		p.expect(')')
		n.Body = p.body()
	}
	n.At = p.from(start)
	return n
}

func (p *parser) forEach(start int, label string) Node {
	p.skipTo("(\r\n")
	p.expect('(')
	p.attributes(&Param{})
	p.require(p.char() == '$')
	n := &ForEach{Label: label, Variable: p.variable().Name}
	p.skipLines()
	p.require(strings.EqualFold(p.name(), "in"))
	p.skipLines()
	n.In = p.statement()
	p.expect(')')
	n.Body = p.body()
	n.At = p.from(start)
	return n
}

func (p *parser) switchStatement(start int, label string) Node {
	n := &Switch{Label: label, Operator: "eq"}
	sensitive := ""
	for p.skipLines(); p.accept('-'); p.skipLines() {
		switch option := strings.ToLower(p.name()) + " "; option[0] {
		case 'r':
			n.Operator = "match"
		case 'w':
			n.Operator = "like"
		case 'c':
			sensitive = "c"
		case 'f':
			p.skip()
			reader := &Command{Name: &Literal{Value: "Get-Content", Word: "Get-Content"}, Arguments: []Node{p.argument()}}
			n.Subject = &Pipeline{At: p.from(start), Elements: []Node{reader}}
		}
	}
	n.Operator = sensitive + n.Operator
	if n.Subject == nil {
		n.Subject = p.condition()
	}
	p.expect('{')
	for p.skipSeparators(); !p.accept('}'); p.skipSeparators() {
		var clause Clause
		if !p.acceptKeyword("default") {
			clause.Condition = p.argument()
		}
		clause.Body = p.body()
		n.Clauses = append(n.Clauses, clause)
	}
	n.At = p.from(start)
	return n
}

func (p *parser) try(start int, keyword string) Node {
	n := &Try{}
	if keyword == "try" {
		n.Body = p.body()
	}
	for keyword == "trap" && n.Catches == nil || keyword == "try" && p.acceptKeyword("catch") {
		for p.attributes(&Param{}); p.accept(','); {
			p.attributes(&Param{})
		}
		n.Catches = append(n.Catches, p.body())
	}
	if p.acceptKeyword("finally") {
		n.Finally = p.body()
	}
	n.At = p.from(start)
	return n
}
