package python

import (
	"math/big"
	"strconv"
	"strings"

	"tribunal/shared/code/interpret"
)

// The levels at which operators bind.
const (
	disjunction = iota + 1
	conjunction
	negation
	comparing
	bitwise
	exclusive
	masking
	shifting
	adding
	multiplying
	signing
)

func (p *parser) level() int {
	if t := p.next(); t.kind == tokenName || t.kind == tokenOperator {
		switch t.text {
		case "or":
			return disjunction
		case "and":
			return conjunction
		case "<", ">", "==", "!=", "<=", ">=", "in", "is", "not":
			return comparing
		case "|":
			return bitwise
		case "^":
			return exclusive
		case "&":
			return masking
		case "<<", ">>":
			return shifting
		case "+", "-":
			return adding
		case "*", "/", "//", "%", "@":
			return multiplying
		}
	}
	return 0
}

// tupleOf reads items between commas, which are a tuple if there is one.
func (p *parser) tupleOf(item func() *node) *node {
	first := item()
	if !p.sees(",") {
		return first
	}
	all := p.make(listing, "(", first)
	for p.accept(",") && !p.endsStatement() && !p.sees(")", "]", "}", "=", ":", "in") {
		all.kids = append(all.kids, item())
	}
	return all
}

func (p *parser) expressions() *node { return p.tupleOf(p.item) }

func (p *parser) loopTarget() *node {
	target := p.tupleOf(func() *node {
		if p.accept("*") {
			return p.make(starred, "*", p.operand(bitwise))
		}
		return p.operand(bitwise)
	})
	p.expect("in")
	return target
}

func (p *parser) item() *node {
	if p.sees("*", "**") {
		return p.make(starred, p.word(), p.expression())
	}
	return p.expression()
}

func (p *parser) expression() *node {
	p.deeper()
	defer func() { p.nesting-- }()
	if p.accept("lambda") {
		return p.function("", ":", nil)
	}
	if p.accept("yield") {
		p.yields = true
		made := p.make(yielding, "", nil)
		if p.sees("from") {
			made.text = p.word()
		}
		if !p.endsStatement() && !p.sees(")") {
			made.kids[0] = p.expressions()
		}
		return made
	}
	value := p.operand(disjunction)
	switch {
	case p.accept("if"):
		test := p.operand(disjunction)
		p.expect("else")
		return p.make(conditional, "", test, value, p.expression())
	case p.accept(":="):
		return p.make(assigning, ":=", p.expression(), value)
	}
	return value
}

// operand reads operators that bind at least as tightly as a level.
func (p *parser) operand(least int) *node {
	left := p.prefixed(least)
	for level := p.level(); level >= least; level = p.level() {
		switch level {
		case disjunction, conjunction:
			left = p.make(logical, p.word(), left, p.operand(level+1))
		case comparing:
			left = p.make(comparison, "", left)
			for p.level() == comparing {
				operator := p.word()
				if operator == "not" || operator == "is" && p.sees("not") {
					operator += " " + p.word()
				}
				left.kids = append(left.kids, p.make(unary, operator, p.operand(bitwise)))
			}
		default:
			left = p.make(binary, p.word(), left, p.operand(level+1))
		}
	}
	return left
}

func (p *parser) prefixed(least int) *node {
	inner := signing
	switch {
	case least <= negation && p.sees("not"):
		inner = negation
	case !p.sees("-", "+", "~", "await"):
		base := p.postfixed(p.atom())
		if !p.sees("**") {
			return base
		}
		p.deeper()
		defer func() { p.nesting-- }()
		return p.make(binary, p.word(), base, p.operand(signing))
	}
	p.deeper()
	defer func() { p.nesting-- }()
	return p.make(unary, p.word(), p.operand(inner))
}

func (p *parser) postfixed(value *node) *node {
	for {
		switch {
		case p.accept("."):
			value = p.make(attribute, p.name(), value)
		case p.accept("("):
			value = p.make(calling, "", value)
			value.kids = append(value.kids, p.arguments()...)
		case p.accept("["):
			value = p.make(subscript, "", value, p.tupleOf(p.index))
			p.expect("]")
		default:
			return value
		}
	}
}

func (p *parser) index() *node {
	bounds := p.make(slicing, "", nil, nil, nil)
	for i := range bounds.kids {
		if !p.sees(":", "]", ",") {
			bounds.kids[i] = p.item()
		}
		if p.accept(":") {
			continue
		}
		if i == 0 {
			return bounds.kids[0]
		}
		break
	}
	return bounds
}

func (p *parser) arguments() (list []*node) {
	for !p.accept(")") {
		argument := p.item()
		if p.accept("=") {
			argument = p.make(keyed, argument.text, p.expression())
		} else if p.sees("for", "async") {
			argument = p.clauses("(", argument)
		}
		list = append(list, argument)
		demand(p.accept(",") || p.sees(")"))
	}
	return list
}

func (p *parser) clauses(bracket string, item *node) *node {
	made := p.make(comprehension, bracket, item)
	for {
		p.accept("async")
		demand(len(made.kids) < maxNesting)
		switch {
		case p.accept("for"):
			made.kids = append(made.kids, p.make(looping, "", p.loopTarget(), p.operand(disjunction)))
		case p.accept("if"):
			made.kids = append(made.kids, p.make(branching, "", p.operand(disjunction)))
		default:
			return made
		}
	}
}

func (p *parser) literal(value Value) *node { return &node{value: value, line: p.next().line} }

func (p *parser) atom() *node {
	switch t := p.next(); {
	case t.kind == tokenNumber:
		return p.literal(parseNumber(p.word()))
	case t.kind == tokenString:
		return p.strings()
	case p.sees("True", "False"):
		return p.literal(p.word() == "True")
	case p.accept("None"), p.accept("..."):
		return p.literal(nil)
	case t.kind == tokenName:
		return p.make(variable, p.word())
	}
	demand(p.sees("(", "[", "{"))
	return p.display(p.word())
}

func parseNumber(word string) Value {
	if n, err := strconv.ParseInt(word, 0, 64); err == nil {
		return n
	}
	if len(word) > maxBits/4 {
		return interpret.Unknown{}
	}
	if n, ok := new(big.Int).SetString(word, 0); ok {
		return n
	}
	f, _ := strconv.ParseFloat(strings.ReplaceAll(word, "_", ""), 64)
	return f
}

// display reads what stands in brackets.
func (p *parser) display(bracket string) *node {
	closing := string(")]}"[strings.Index("([{", bracket)])
	all := p.make(listing, bracket)
	for !p.accept(closing) {
		item := p.item()
		if bracket == "{" && p.accept(":") {
			item = p.make(pairing, "", item, p.expression())
		}
		if p.sees("for", "async") {
			item = p.clauses(bracket, item)
			p.expect(closing)
			return item
		}
		if bracket == "(" && all.kids == nil && p.accept(")") {
			return item
		}
		all.kids = append(all.kids, item)
		demand(p.accept(",") || p.sees(closing))
	}
	return all
}

// strings reads literals that stand side by side.
func (p *parser) strings() *node {
	all := p.make(formatted, "")
	var plain strings.Builder
	isBytes := strings.Contains(p.next().prefix, "b")
	for ; p.next().kind == tokenString; p.at++ {
		t := p.next()
		read := func(body string) string {
			if strings.Contains(t.prefix, "r") || !strings.Contains(body, `\`) {
				return body
			}
			return unescape(body, isBytes)
		}
		if !strings.Contains(t.prefix, "f") {
			plain.WriteString(read(t.text))
			continue
		}
		all.kids = append(all.kids, p.literal(plain.String()), p.fields(t.text, read))
		plain.Reset()
	}
	switch {
	case all.kids != nil:
		all.kids = append(all.kids, p.literal(plain.String()))
		return all
	case isBytes:
		return p.literal(&interpret.Bytes{Data: []byte(plain.String())})
	}
	return p.literal(plain.String())
}

func (p *parser) fields(template string, read func(string) string) *node {
	p.deeper()
	defer func() { p.nesting-- }()
	all := p.make(formatted, "")
	for part := range templateParts(template) {
		all.kids = append(all.kids, p.literal(read(part.literal)))
		if !part.isField {
			continue
		}
		source := "(" + strings.TrimSuffix(strings.TrimSpace(part.expression), "=") + ")"
		inner := &parser{source: source, tokens: tokenize(source), nesting: p.nesting}
		all.kids = append(all.kids, p.make(field, part.conversion, inner.atom(), p.fields(part.format, read)))
	}
	return all
}
