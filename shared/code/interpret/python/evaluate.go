package python

import (
	"slices"

	"tribunal/shared/code/interpret"
)

func (p *interpreter) evaluate(n *node) Value {
	if n == nil {
		return nil
	}
	p.enter()
	value := p.expression(n)
	p.depth--
	return value
}

func (p *interpreter) expression(n *node) Value {
	switch n.kind {
	case constant:
		return n.value
	case variable:
		return p.load(n.text)
	case attribute:
		return p.attribute(p.evaluate(n.kids[0]), n.text)
	case subscript:
		return p.item(p.evaluate(n.kids[0]), p.evaluate(n.kids[1]))
	case slicing:
		return bounds{p.evaluate(n.kids[0]), p.evaluate(n.kids[1]), p.evaluate(n.kids[2])}
	case calling:
		callee, c := p.evaluate(n.kids[0]), p.arguments(n.kids[1:])
		p.line = n.line
		return p.call(callee, c)
	case binary:
		return p.chain(n)
	case unary:
		return p.unary(n.text, p.evaluate(n.kids[0]))
	case logical:
		return p.logical(n)
	case comparison:
		return p.comparison(n)
	case conditional:
		return p.conditional(n)
	case listing:
		if n.text == "{" && (n.kids == nil || n.kids[0].kind == pairing || n.kids[0].text == "**") {
			return p.dictOf(p.spread(n.kids))
		}
		return p.collect(n.text, p.spread(n.kids))
	case pairing:
		return tuple{p.evaluate(n.kids[0]), p.evaluate(n.kids[1])}
	case comprehension:
		return p.comprehend(n)
	case formatted:
		return p.Join(p.spread(n.kids), "")
	case field:
		return p.formatField(p.evaluate(n.kids[0]), n.text, interpret.Text(p.evaluate(n.kids[1])))
	case yielding:
		return p.yield(n)
	case defining, classDefining:
		return p.define(n)
	case assigning:
		value := p.evaluate(n.kids[0])
		home := p.scope
		for n.text == ":=" && home.isComprehension {
			home = home.outer
		}
		for _, target := range n.kids[1:] {
			p.within(home, func() { p.assign(target, value) })
		}
		if n.text == ":=" {
			return value
		}
		return nil
	}
	return interpret.Unknown{}
}

// chain works down the left side of operators without recursion, since obfuscators add thousands of letters one by one.
func (p *interpreter) chain(n *node) Value {
	if n.kids[0].kind != binary {
		return p.operate(n.text, p.evaluate(n.kids[0]), p.evaluate(n.kids[1]))
	}
	links := make([]*node, 0, 8)
	for ; n.kind == binary; n = n.kids[0] {
		links = append(links, n)
	}
	value := p.evaluate(n)
	for _, link := range slices.Backward(links) {
		value = p.operate(link.text, value, p.evaluate(link.kids[1]))
	}
	return value
}

func (p *interpreter) logical(n *node) Value {
	left := p.evaluate(n.kids[0])
	isTrue, isKnown := p.truth(left)
	if isKnown && isTrue == (n.text == "or") {
		return left
	}
	if isKnown {
		return p.evaluate(n.kids[1])
	}
	return interpret.Derived(left, p.perhaps(n.kids[1]))
}

// perhaps evaluates what may not be reached.
func (p *interpreter) perhaps(n *node) (value Value) {
	p.doubts++
	p.unsure++
	if p.catch(func() { value = p.saw(p.evaluate(n)) }) != nil {
		value = interpret.Unknown{}
	}
	p.unsure--
	return value
}

func (p *interpreter) conditional(n *node) Value {
	switch isTrue, isKnown := p.truth(p.evaluate(n.kids[0])); {
	case !isKnown:
		first, second := p.perhaps(n.kids[1]), p.perhaps(n.kids[2])
		if _, isText := first.(string); isText {
			return first
		}
		return interpret.Derived(first, second)
	case isTrue:
		return p.evaluate(n.kids[1])
	}
	return p.evaluate(n.kids[2])
}

func (p *interpreter) comparison(n *node) (result Value) {
	left := p.evaluate(n.kids[0])
	for _, link := range n.kids[1:] {
		right := p.evaluate(link.kids[0])
		result = p.compare(link.text, left, right)
		if isTrue, _ := result.(bool); !isTrue {
			break
		}
		left = right
	}
	return result
}

// spread evaluates the items of a display.
func (p *interpreter) spread(nodes []*node) []Value {
	items := make([]Value, 0, len(nodes))
	for _, n := range nodes {
		switch {
		case n.kind != starred:
			items = append(items, p.evaluate(n))
		case n.text == "*":
			items = append(items, p.items(p.evaluate(n.kids[0]))...)
		default:
			items = append(items, p.pairs(p.evaluate(n.kids[0]))...)
		}
	}
	return items
}

func (p *interpreter) collect(bracket string, items []Value) Value {
	switch bracket {
	case "(":
		// Most tuples live for one assignment.
		if len(items) > 4 {
			p.AllocEach(len(items), interpret.ItemSize)
		} else {
			p.Alloc(8)
		}
		return tuple(items)
	case "{":
		return p.setOf(items)
	}
	return p.listOf(items)
}

func (p *interpreter) arguments(nodes []*node) (c call) {
	for _, n := range nodes {
		switch {
		case n.kind == keyed:
			c.keywords = append(c.keywords, keywordArgument{n.text, p.evaluate(n.kids[0])})
		case n.kind != starred:
			c.Args = append(c.Args, p.evaluate(n))
		case n.text == "*":
			c.Args = append(c.Args, p.items(p.evaluate(n.kids[0]))...)
		default:
			c.keywords = append(c.keywords, p.keywordsOf(p.evaluate(n.kids[0]))...)
		}
	}
	return c
}

// comprehend makes all the items at once, even those of a generator expression.
func (p *interpreter) comprehend(n *node) Value {
	var items []Value
	var run func(clauses []*node)
	run = func(clauses []*node) {
		if len(clauses) == 0 {
			p.Alloc(interpret.ItemSize)
			items = append(items, p.evaluate(n.kids[0]))
			return
		}
		if clauses[0].kind == branching {
			if isTrue, isKnown := p.truth(p.evaluate(clauses[0].kids[0])); isTrue || !isKnown {
				run(clauses[1:])
			}
			return
		}
		next := p.iterate(p.evaluate(clauses[0].kids[1]))
		for item, ok := next(); ok; item, ok = next() {
			p.assign(clauses[0].kids[0], item)
			run(clauses[1:])
		}
	}
	inner := p.scope.inner()
	inner.isComprehension = true
	p.within(inner, func() { run(n.kids[1:]) })
	switch {
	case n.kids[0].kind == pairing:
		return p.dictOf(items)
	case n.text == "(":
		return &iterator{next: p.iterate(tuple(items))}
	case n.text == "{":
		return p.setOf(items)
	}
	return &interpret.List{Items: items}
}

func (p *interpreter) yield(n *node) Value {
	value := p.evaluate(n.kids[0])
	if n.text == "" {
		p.handOn(value)
		return nil
	}
	next := p.iterate(value)
	for item, ok := next(); ok; item, ok = next() {
		p.handOn(item)
	}
	return nil
}
