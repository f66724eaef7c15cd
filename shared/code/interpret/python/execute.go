package python

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
)

// outcome is how a statement ended. The zero one goes on to the next.
type outcome struct {
	jump  string
	value Value
}

// raised is an exception on its way up.
type raised struct {
	class string
	value Value
}

func raise(class string) Value { panic(&raised{class: class, value: interpret.Unknown{Name: class}}) }

// catch runs work, and returns the exception that ended it.
func (p *interpreter) catch(work func()) (thrown *raised) {
	scope, depth, unsure := p.scope, p.depth, p.unsure
	isDone := false
	defer func() {
		if isDone {
			return
		}
		// Recovering a limit only to raise it again at each level would take quadratic time.
		if p.isUnwinding {
			return
		}
		cause := recover()
		var ok bool
		if thrown, ok = cause.(*raised); !ok {
			p.isUnwinding = true
			panic(cause)
		}
		p.scope, p.depth, p.unsure = scope, depth, unsure
		p.pay(100)
	}()
	work()
	isDone = true
	return nil
}

func (p *interpreter) execute(n *node) outcome {
	if n == nil {
		return outcome{}
	}
	p.enter()
	ended := p.statement(n)
	p.depth--
	return ended
}

func (p *interpreter) statement(n *node) outcome {
	p.line = n.line
	switch n.kind {
	case block:
		for _, statement := range n.kids {
			if ended := p.execute(statement); ended.jump != "" {
				return ended
			}
		}
	case branching:
		isTrue, isKnown := p.truth(p.evaluate(n.kids[0]))
		switch {
		case !isKnown:
			return p.either(n.kids[1], n.kids[2])
		case isTrue:
			return p.execute(n.kids[1])
		}
		return p.execute(n.kids[2])
	case looping:
		return p.loop(n)
	case repeating:
		return p.repeat(n)
	case trying:
		return p.tryStatement(n)
	case jumping:
		return p.jump(n)
	case augmenting:
		p.augment(n)
	case annotating:
		p.Alloc(16)
		p.scope.annotated = append(p.scope.annotated, n.text)
	case declaring:
		p.declare(n)
	case importing:
		if module, isAll := strings.CutSuffix(n.text, ".*"); isAll && !slices.Contains(p.wildcards, module) {
			p.pay(100 * len(p.wildcards))
			p.wildcards = append(p.wildcards, module)
		}
		p.doubts++
		p.assign(n.kids[0], p.named(n.text))
	default:
		p.saw(p.evaluate(n))
	}
	return outcome{}
}

// either takes each way at a choice that is not known. It ends as the first way that goes on does, or else as the first that returns.
func (p *interpreter) either(ways ...*node) (ended outcome) {
	p.doubts++
	p.unsure++
	p.choices++
	if p.choices > maxChoices {
		panic(stopped("choices"))
	}
	p.pay(20)
	var thrown *raised
	var branches []func() bool
	for _, way := range ways {
		branches = append(branches, func() bool {
			var own outcome
			if caught := p.catch(func() { own = p.execute(way) }); caught != nil {
				thrown = caught
				return false
			}
			p.saw(own.value)
			if own.jump != "" && ended.value == nil {
				ended = own
			}
			if own.jump == "return" && p.scope.function != nil {
				p.scope.maybeReturned = append(p.scope.maybeReturned, own.value)
			}
			return own.jump == ""
		})
	}
	goesOn := false
	if p.scope.yield == nil {
		goesOn = p.Either(branches...)
	} else {
		// A generator may pause in a branch, which then cannot be taken back.
		for _, branch := range branches {
			goesOn = branch() || goesOn
		}
	}
	p.unsure--
	if goesOn {
		return outcome{}
	} else if ended.jump == "" {
		panic(thrown)
	}
	return ended
}

// round runs a loop's body, and reports whether the loop ends.
func (p *interpreter) round(body *node) (ended outcome, isOver bool) {
	switch ended = p.execute(body); ended.jump {
	case "", "continue":
		return outcome{}, false
	case "break":
		return outcome{}, true
	}
	return ended, true
}

// patience follows a loop that waits or doubts in its rounds for a while, and then has it left.
type patience struct{ doubts, rounds, allowance int }

func (w *patience) isSpent(p *interpreter) bool {
	const rounds, steps, patientLoops = 3, 5000, 8
	if w.allowance == 0 || p.doubts == w.doubts {
		*w = patience{doubts: p.doubts, allowance: p.allowance}
		return false
	}
	w.doubts = p.doubts
	w.rounds++
	if w.rounds < rounds || w.allowance-p.allowance < steps && p.loopsLeft < patientLoops {
		return false
	}
	p.loopsLeft++
	return true
}

func (p *interpreter) loop(n *node) outcome {
	const longLoop = 2000
	source := p.evaluate(n.kids[1])
	next := p.iterate(source)
	var waiting patience
	for count := 0; ; count++ {
		item, ok := next()
		if !ok || count > longLoop && waiting.isSpent(p) {
			return p.execute(n.kids[3])
		}
		p.assign(n.kids[0], item)
		if ended, isOver := p.round(n.kids[2]); isOver {
			return ended
		}
	}
}

func (p *interpreter) repeat(n *node) outcome {
	var waiting patience
	for !waiting.isSpent(p) {
		isTrue, isKnown := p.truth(p.evaluate(n.kids[0]))
		if !isKnown {
			p.either(n.kids[1], nil)
		}
		if !isKnown || !isTrue {
			return p.execute(n.kids[2])
		}
		if ended, isOver := p.round(n.kids[1]); isOver {
			return ended
		}
	}
	return outcome{}
}

func (p *interpreter) tryStatement(n *node) (ended outcome) {
	doubts := p.doubts
	handlers := n.kids[3:]
	thrown := p.catch(func() { ended = p.execute(n.kids[0]) })
	switch {
	case thrown != nil:
		if at := slices.IndexFunc(handlers, func(h *node) bool { return p.handles(h.kids[0], thrown) }); at >= 0 {
			p.store(p.scope, handlers[at].text, thrown.value)
			thrown = p.catch(func() { ended = p.execute(handlers[at].kids[1]) })
		}
	case p.doubts > doubts && handlers != nil:
		// What the host did may have failed, so the handlers are read too.
		ways := []*node{nil}
		for _, handler := range handlers {
			ways = append(ways, handler.kids[1])
		}
		p.either(ways...)
		fallthrough
	default:
		if ended.jump == "" {
			thrown = p.catch(func() { ended = p.execute(n.kids[1]) })
		}
	}
	if last := p.execute(n.kids[2]); last.jump != "" {
		return last
	} else if thrown != nil {
		panic(thrown)
	}
	return ended
}

// handles goes by names, and takes a class that it does not know for a base of any exception.
func (p *interpreter) handles(class *node, thrown *raised) bool {
	if class == nil || class.text == thrown.class || class.text == "BaseException" {
		return true
	}
	if class.kind == listing {
		return slices.ContainsFunc(class.kids, func(one *node) bool { return p.handles(one, thrown) })
	}
	return thrown.class != "SystemExit" && !slices.Contains([]string{"KeyboardInterrupt", "SystemExit", "ImportError", "StopIteration", "OSError"}, class.text)
}

func (p *interpreter) jump(n *node) outcome {
	switch n.text {
	case "pass", "assert":
		return outcome{}
	case "del":
		if target := n.kids[0]; target != nil && target.kind == subscript {
			p.remove(p.evaluate(target.kids[0]), p.evaluate(target.kids[1]))
		}
		return outcome{}
	case "raise":
		thrown := &raised{value: p.evaluate(n.kids[0])}
		if class := n.kids[0]; class != nil && class.kind == calling {
			thrown.class = class.kids[0].text
		} else if class != nil {
			thrown.class = class.text
		}
		panic(thrown)
	}
	return outcome{n.text, p.evaluate(n.kids[0])}
}

// declare makes a name of the function the same variable as one further out.
func (p *interpreter) declare(n *node) {
	for _, name := range n.kids {
		home := p.scope.module
		if n.text == "nonlocal" && p.scope.outer != nil {
			home = p.scope.outer
		}
		if home.find(name.text) == nil {
			p.store(home, name.text, interpret.Unknown{})
		}
		p.scope.cells[name.text] = home.find(name.text)
	}
}

func (p *interpreter) augment(n *node) {
	target := n.kids[0]
	if target == nil || target.kind != subscript {
		p.assign(target, p.inPlace(n.text, p.evaluate(target), p.evaluate(n.kids[1])))
		return
	}
	holder, key := p.evaluate(target.kids[0]), p.evaluate(target.kids[1])
	p.setItem(holder, key, p.inPlace(n.text, p.item(holder, key), p.evaluate(n.kids[1])))
}

func (p *interpreter) inPlace(operator string, left, right Value) Value {
	if list, ok := left.(*interpret.List); ok && operator == "+" {
		p.extend(list, p.items(right)...)
		return list
	}
	return p.operate(operator, left, right)
}

func (p *interpreter) assign(target *node, value Value) {
	switch target.kind {
	case variable:
		p.hold(p.scope, target.text, value)
	case attribute:
		p.setAttribute(p.evaluate(target.kids[0]), target.text, p.saw(value))
	case subscript:
		p.setItem(p.evaluate(target.kids[0]), p.evaluate(target.kids[1]), value)
	case starred:
		p.assign(target.kids[0], value)
	case listing:
		star := slices.IndexFunc(target.kids, func(n *node) bool { return n.kind == starred })
		for i, item := range p.unpack(value, len(target.kids), star) {
			p.assign(target.kids[i], item)
		}
	}
}

// hold sets a variable. A text that is replaced by one that did not grow out of it is kept first.
func (p *interpreter) hold(s *scope, name string, value Value) {
	if cell := s.cells[name]; cell != nil {
		if old, isText := cell.Value.(string); isText {
			if now, _ := value.(string); len(now) <= len(old) {
				p.keep(old)
			}
		}
	}
	p.store(s, name, value)
}

// unpack returns a value for each of some targets, of which the starred one takes the rest.
func (p *interpreter) unpack(value Value, count, star int) []Value {
	items := slices.Clone(p.items(value))
	if rest := len(items) - count + 1; star >= 0 && rest >= 0 {
		items = slices.Replace(items, star, star+rest, Value(&interpret.List{Items: slices.Clone(items[star : star+rest])}))
	}
	if len(items) != count || interpret.IsUnknown(value) {
		return slices.Repeat([]Value{interpret.Derived(value)}, count)
	}
	return items
}
