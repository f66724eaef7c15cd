package basic

import (
	"cmp"
	"slices"
	"strconv"
)

const maxDepth = 1000

type parser struct {
	tokens []token
	at     int
	depth  int
	// top is the whole source, and module the class or the source that is being read.
	top, module *Module
	inProcedure bool
	// pendingNext counts the loops that a "Next j, i" has already closed.
	pendingNext int
}

// mistake unwinds the parser to the nearest list of statements.
type mistake struct{}

// Parse parses a script or a module.
func Parse(source string) *Module {
	tokens, isWhole := scan(source)
	module := &Module{TooLarge: !isWhole}
	p := &parser{tokens: tokens, top: module, module: module}
	for !p.atEnd() {
		module.Statements = append(module.Statements, p.block()...)
		p.pendingNext = 0
		if !p.atEnd() {
			p.passLine(p.peek().line)
		}
	}
	return module
}

// ParseExpression parses the text that is given to Eval. It returns nil if that is no expression.
func ParseExpression(source string) (parsed Expression) {
	tokens, _ := scan(source)
	p := &parser{tokens: tokens, top: &Module{}}
	p.attempt(func() { parsed = p.expression() })
	return parsed
}

func (p *parser) peek() *token        { return &p.tokens[p.at] }
func (p *parser) ahead(n int) *token  { return &p.tokens[min(p.at+n, len(p.tokens)-1)] }
func (p *parser) atEnd() bool         { return p.at == len(p.tokens)-1 }
func (p *parser) is(s ...string) bool { return slices.Contains(s, p.peek().text) }
func (p *parser) endsStatement() bool { return p.peek().kind == ending || p.is("else") }

func (p *parser) next() *token {
	t := p.peek()
	if !p.atEnd() {
		p.at++
	}
	return t
}

func (p *parser) accept(texts ...string) bool {
	if !p.is(texts...) {
		return false
	}
	p.next()
	return true
}

func (p *parser) require(holds bool) {
	if !holds {
		panic(mistake{})
	}
}

func (p *parser) name() *token {
	p.require(p.peek().kind == word)
	return p.next()
}

func (p *parser) deeper(levels int) {
	p.depth += levels
	p.top.TooLarge = p.top.TooLarge || p.depth > maxDepth
	p.require(p.depth <= maxDepth)
}

func (p *parser) attempt(part func()) (parsed bool) {
	depth, module, inProcedure := p.depth, p.module, p.inProcedure
	defer func() {
		p.depth, p.module, p.inProcedure = depth, module, inProcedure
		if reason := recover(); reason != nil && reason != (mistake{}) {
			panic(reason)
		}
	}()
	part()
	return true
}

func (p *parser) skipStatement() {
	for p.peek().kind != ending {
		p.next()
	}
}

func (p *parser) skipEndings() {
	for p.accept("\n", ":") {
	}
}

func (p *parser) passLine(line int32) {
	p.top.Unparsed = append(p.top.Unparsed, int(line))
	p.skipStatement()
	p.next()
}

// closesBlock reports whether the next statement ends or divides a block, of whatever kind.
func (p *parser) closesBlock() bool {
	switch p.peek().text {
	case "else", "elseif", "endif", "case", "next", "loop", "wend":
		return true
	case "end":
		return p.ahead(1).kind == word
	}
	return p.atEnd() || p.pendingNext > 0 || p.inProcedure && p.startsProcedure()
}

// block reads statements up to one that closes a block, and does not pass that.
func (p *parser) block() []Statement {
	var list []Statement
	for p.skipEndings(); !p.closesBlock(); p.skipEndings() {
		line := p.peek().line
		if !p.attempt(func() { list = p.statement(list) }) {
			p.passLine(line)
		}
	}
	return list
}

// close passes "End" and a keyword. A block that lacks them ends all the same.
func (p *parser) close(keywords ...string) bool {
	if !p.is("end") || !slices.Contains(keywords, p.ahead(1).text) {
		return false
	}
	p.at += 2
	return true
}

func isModifier(s string) bool {
	return s == "public" || s == "private" || s == "friend" || s == "global" || s == "static" || s == "default"
}

func (p *parser) startsProcedure() bool {
	n := 0
	for n < 3 && isModifier(p.ahead(n).text) {
		n++
	}
	keyword := p.ahead(n).text
	return (keyword == "sub" || keyword == "function" || keyword == "property") && p.ahead(n+1).kind == word
}

func (p *parser) procedure() {
	proc := &Procedure{}
	for isModifier(p.peek().text) {
		proc.IsDefault = p.next().text == "default" || proc.IsDefault
	}
	if p.next().text == "property" {
		proc.Writes = p.next().text != "get"
	}
	proc.Name = p.name().text
	// A header that does not parse must not lose the body.
	p.attempt(func() { p.signature(proc) })
	p.module.Procedures = append(p.module.Procedures, proc)
	p.inProcedure = true
	for {
		proc.Body = append(proc.Body, p.block()...)
		p.pendingNext = 0
		if p.close("sub", "function", "property") || p.atEnd() || p.startsProcedure() {
			break
		}
		p.passLine(p.peek().line)
	}
	p.inProcedure = false
}

func (p *parser) signature(proc *Procedure) {
	for open := p.accept("("); open && !p.accept(")"); p.accept(",") {
		var param Param
		for p.is("optional", "byval", "byref", "paramarray") {
			param.ByValue = param.ByValue || p.is("byval")
			param.Rest = param.Rest || p.is("paramarray")
			p.next()
		}
		param.Variable = p.variable()
		proc.Params = append(proc.Params, param)
	}
	if p.accept("as") {
		proc.Type = p.typeName()
		if p.accept("(") && p.accept(")") {
			proc.Type += "()"
		}
	}
}

func (p *parser) declare() {
	p.accept("ptrsafe")
	p.next()
	name := p.name()
	proc := &Procedure{Name: name.text, Export: name.written}
	p.accept("cdecl")
	p.require(p.accept("lib"))
	p.next()
	if p.accept("alias") {
		alias, _ := p.next().value.(string)
		proc.Export = cmp.Or(alias, proc.Export)
	}
	p.signature(proc)
	p.module.Procedures = append(p.module.Procedures, proc)
}

func (p *parser) typeName() string {
	name := p.name().text
	for p.accept(".") {
		name += "." + p.name().text
		p.require(len(name) < 200)
	}
	return name
}

func (p *parser) variable() Variable {
	p.accept("withevents")
	v := Variable{Name: p.name().text, IsArray: p.accept("(")}
	for ; v.IsArray && !p.accept(")"); p.accept(",") {
		bound := Range{To: p.expression()}
		if p.accept("to") {
			bound = Range{bound.To, p.expression()}
		}
		v.Bounds = append(v.Bounds, bound)
	}
	if p.accept("as") {
		v.IsNew = p.accept("new")
		v.Type = p.typeName()
		if p.accept("*") {
			p.next()
		}
	}
	if p.accept("=") {
		v.Value = p.expression()
	}
	return v
}

func (p *parser) declaration(d *Declaration) *Declaration {
	for more := true; more; more = p.accept(",") {
		d.Variables = append(d.Variables, p.variable())
	}
	return d
}

func (p *parser) class() {
	class := &Module{Name: p.name().text}
	outer := p.module
	p.top.Classes = append(p.top.Classes, class)
	p.module = class
	class.Statements = p.block()
	p.module = outer
	p.close("class")
}

// fields reads the lines of a Type or an Enum.
func (p *parser) fields(keyword string) *Declaration {
	d := &Declaration{}
	for p.skipEndings(); !p.close(keyword); p.skipEndings() {
		field := p.variable()
		if keyword == "enum" && field.Value == nil {
			field.Value = &Literal{int64(0)}
			if len(d.Variables) > 0 {
				previous := &Name{Name: d.Variables[len(d.Variables)-1].Name}
				field.Value = &Operation{[]Expression{previous, &Literal{int64(1)}}, []string{"+"}}
			}
		}
		d.Variables = append(d.Variables, field)
	}
	return d
}

// label reads the name or number of a line.
func (p *parser) label() string {
	t := p.next()
	if n, is := t.value.(int64); is {
		return strconv.FormatInt(n, 10)
	}
	return t.text
}
