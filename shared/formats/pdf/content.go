package pdf

import (
	"tribunal/shared/coverage"
	"tribunal/shared/formats/drawing"
)

const (
	maxOperands = 1 << 18
	// smallForm is the size of a form that may be one letter or one module of a QR code, and so is read each time that it is drawn.
	smallForm = 256
	formCost  = 1024
)

type matrix = drawing.Matrix

var identity = matrix{1, 0, 0, 1, 0, 0}

func shift(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y} }

// style is the part of the graphics state that places text and paints paths.
type style struct {
	pen
	transform                                          matrix
	font                                               *font
	size, letterSpacing, wordSpacing, stretch, leading float64
}

var firstStyle = style{pen: pen{lineWidth: 1}, transform: identity, size: 1, stretch: 1}

// operand keeps a number out of an interface, since drawings have millions.
type operand struct {
	number float64
	value  object
}

// standIn is the text that marked content gives in place of what it draws.
type standIn string

// painter follows the commands of one page or form.
type painter struct {
	*typesetter
	style
	resources         dictionary
	saved             []style
	cursor, lineStart matrix
	operands          []operand
	depth             int
	path              drawing.Path
}

func (t *typesetter) painter(resources dictionary, inherited style, depth int) *painter {
	return &painter{typesetter: t, style: inherited, resources: resources, cursor: identity, lineStart: identity, depth: depth}
}

// run reads one stream. A page's next stream may go on in the middle of a command, or of an array.
func (p *painter) run(s *stream, content []byte) {
	_, isKnown := p.inlineImages[s]
	var images []inlineImage
	l := p.lexer(content, 0)
	for l.skipSpace(); l.at < len(content) && p.withinBudget(); l.skipSpace() {
		switch c := content[l.at]; {
		case c == '[' || c == ']':
			l.at++
		case endsToken[c]:
			p.push(operand{value: l.operand()})
		default:
			token := l.token()
			if number, isNumber := parseReal(token); isNumber {
				p.push(operand{number: number})
				continue
			}
			if string(token) == "BI" {
				image := l.inlineImage(p.resources)
				images = append(images, image)
				if steps, ok := p.steps(image.dictionary); ok && !isKnown {
					p.renderImage(image.dictionary, content[image.start:image.end], steps)
				}
			}
			p.apply(token)
			p.operands = p.operands[:0]
		}
	}
	if !isKnown {
		p.inlineImages[s] = images
	}
}

// operand reads a name, a string or a dictionary. It is not kept, so it costs work and no values.
func (l *lexer) operand() object {
	values := l.values
	value := l.object(0)
	if entries, isDictionary := value.(dictionary); isDictionary {
		value = standIn(l.text(entries["ActualText"]) + " " + l.text(entries["Alt"]))
	}
	if l.values >= 0 {
		l.scanned -= values - l.values
		l.values = values
	}
	return value
}

func (p *painter) push(next operand) {
	if len(p.operands) == maxOperands {
		p.Unread.Add(coverage.Limit, "a page's command has more than the limit of %d operands", maxOperands)
		p.operands = p.operands[:0]
	}
	p.operands = append(p.operands, next)
}

// last returns an operand, counting back from the operator.
func (p *painter) last(back int) operand {
	if back >= len(p.operands) {
		return operand{}
	}
	return p.operands[len(p.operands)-1-back]
}

func (p *painter) matrix() (m matrix) {
	for i := range m {
		m[i] = p.last(len(m) - 1 - i).number
	}
	return m
}

func (p *painter) resource(kind name, key operand) object {
	return p.dictionary(p.resources[kind])[p.name(key.value)]
}

func (p *painter) apply(operator []byte) {
	const mostSaved = 4096
	switch last := p.last(0); string(operator) {
	case "q":
		if len(p.saved) < mostSaved {
			p.saved = append(p.saved, p.style)
		}
	case "Q":
		if top := len(p.saved) - 1; top >= 0 {
			p.style, p.saved = p.saved[top], p.saved[:top]
		}
	case "cm":
		p.transform = p.matrix().Then(p.transform)
	case "gs":
		if choice := p.list(p.dictionary(p.resource("ExtGState", last))["Font"]); len(choice) == 2 {
			p.font, p.size = p.fontOf(choice[0]), p.real(choice[1])
		}
	case "Do":
		p.form(p.resource("XObject", last))
	case "BDC":
		if words, ok := last.value.(standIn); ok {
			p.addString(string(words))
		}
	case "Tf":
		p.font, p.size = p.fontOf(p.resource("Font", p.last(1))), last.number
	case "Tc":
		p.letterSpacing = last.number
	case "Tw":
		p.wordSpacing = last.number
	case "Tz":
		p.stretch = last.number / 100
	case "TL":
		p.leading = last.number
	case "BT":
		p.startLine(identity)
	case "Tm":
		p.startLine(p.matrix())
	case "TD":
		p.leading = -last.number
		fallthrough
	case "Td":
		p.startLine(shift(p.last(1).number, last.number).Then(p.lineStart))
	case `"`:
		p.wordSpacing, p.letterSpacing = p.last(2).number, p.last(1).number
		fallthrough
	case "T*", "'":
		p.startLine(shift(0, -p.leading).Then(p.lineStart))
		p.show(last.value)
	case "Tj", "TJ":
		for _, item := range p.operands {
			p.advance(-item.number / 1000 * p.size)
			p.show(item.value)
		}
	default:
		if p.canvas != nil {
			p.draw(operator)
		}
	}
}

func (p *painter) startLine(at matrix) { p.cursor, p.lineStart = at, at }

func (p *painter) advance(distance float64) {
	if p.font != nil && p.font.vertical {
		p.cursor = shift(0, distance).Then(p.cursor)
	} else {
		p.cursor = shift(distance*p.stretch, 0).Then(p.cursor)
	}
}

// form reads a form where it is drawn. One that lies too deep is read later, on its own.
func (p *painter) form(value object) {
	s, isStream := p.resolve(value).(*stream)
	if !isStream || p.name(s.dictionary["Subtype"]) != "Form" || p.depth == maxReferences {
		return
	}
	content, isRead := p.forms[s]
	if isRead && content == nil {
		return
	}
	if !isRead {
		content = p.decode(s)
	}
	p.forms[s] = nil // also while it runs, so that it cannot draw itself
	p.scanned -= formCost
	inner, drawn := p.painter(p.resources, p.style, p.depth+1), p.drawn()
	if own := p.dictionary(s.dictionary["Resources"]); own != nil {
		inner.resources = own
	}
	if numbers := p.list(s.dictionary["Matrix"]); len(numbers) == len(identity) {
		var own matrix
		for i, number := range numbers {
			own[i] = p.real(number)
		}
		inner.transform = own.Then(p.transform)
	}
	inner.run(s, content)
	if len(content) <= smallForm && p.drawn() > drawn {
		p.forms[s] = content
	}
}
