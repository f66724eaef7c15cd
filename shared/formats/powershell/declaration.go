package powershell

import "strings"

func (p *parser) function(start int, isFilter bool) *Function {
	p.skipLines()
	name, isPlain := p.word().(*Literal)
	p.require(isPlain)
	n := p.functionAfterName(start, name.Word)
	if isFilter && n.Body.Process == nil {
		n.Body.Process, n.Body.Statements = n.Body.Statements, nil
	}
	return n
}

func (p *parser) functionAfterName(start int, name string) *Function {
	var params []Param
	p.skipLines()
	if p.char() == '(' {
		params = p.params()
	}
	p.skipLines()
	if p.accept(':') {
		// A constructor names its base's.
		p.skipLines()
		p.name()
		p.skip()
		p.arguments()
	}
	body := p.block()
	body.Params = append(params, body.Params...)
	return &Function{At: p.from(start), Name: name, Body: body}
}

func (p *parser) class(start int, isEnum bool) Node {
	p.skipLines()
	n := &Class{Name: p.name()}
	p.skipLines()
	if p.accept(':') {
		p.skipLines()
		n.Base = p.name()
		p.skipTo("{")
	}
	p.expect('{')
	for p.skipSeparators(); !p.accept('}'); p.skipSeparators() {
		if isEnum {
			p.enumValue(n)
		} else {
			p.classMember(n)
		}
	}
	n.At = p.from(start)
	return n
}

func (p *parser) enumValue(n *Class) {
	value := Param{Name: strings.ToLower(p.name()), Static: true, Default: &Literal{Value: int64(0)}}
	p.require(value.Name != "")
	p.skip()
	if p.accept('=') {
		p.skip()
		value.Default = p.expression()
	} else if len(n.Properties) > 0 {
		if last, is := n.Properties[len(n.Properties)-1].Default.(*Literal); is {
			previous, _ := last.Value.(int64)
			value.Default = &Literal{Value: previous + 1}
		}
	}
	n.Properties = append(n.Properties, value)
}

func (p *parser) classMember(n *Class) {
	start := p.at
	var member Param
	for {
		p.attributes(&member)
		if p.char() == '$' {
			p.declared(&member, false)
			n.Properties = append(n.Properties, member)
			return
		}
		switch name := p.name(); strings.ToLower(name) {
		case "static":
			member.Static = true
		case "hidden":
		default:
			p.require(name != "")
			method := p.functionAfterName(start, name)
			method.Static = member.Static
			n.Methods = append(n.Methods, method)
			return
		}
	}
}
