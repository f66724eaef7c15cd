package powershell

import (
	"slices"

	"tribunal/shared/code/interpret"
	syntax "tribunal/shared/formats/powershell"
)

// round runs a loop's body, and reports whether the loop goes on.
func (in *interpreter) round(label string, body []syntax.Node, out *output) bool {
	in.executeAll(body, out)
	return in.goesOn(label)
}

func (in *interpreter) goesOn(label string) bool {
	ended := in.jump
	if (ended == breaking || ended == continuing) && (in.label == "" || in.label == label) {
		in.jump = onward
		return ended == continuing
	}
	return ended == onward
}

func (in *interpreter) loop(n *syntax.Loop, out *output) {
	if n.First != nil {
		in.eval(n.First)
	}
	test, _ := n.Condition.(*syntax.Operation)
	compares := test != nil && slices.Contains([]string{"lt", "le", "gt", "ge"}, test.Operators[0])
	first := true
	in.While(compares, func() bool {
		var holds value = !n.Until
		if n.Condition != nil && (!first || !n.TestsLast) {
			holds = in.truth(in.eval(n.Condition))
		}
		wasFirst := first
		first = false
		if interpret.IsUnknown(holds) {
			if wasFirst {
				in.unknownRound(n.Label, n.Body, out)
			}
			return false
		}
		if holds == n.Until {
			if wasFirst {
				in.skip(n.Body)
			}
			return false
		}
		if !in.round(n.Label, n.Body, out) {
			return false
		}
		in.eval(n.Next)
		return true
	})
}

// unknownRound visits the body of a loop whose rounds are not known.
func (in *interpreter) unknownRound(label string, body []syntax.Node, out *output) {
	var own output
	in.Either(func() bool {
		in.round(label, body, &own)
		in.jump = onward
		return true
	}, func() bool { return true })
	in.sawOutput(own)
	if len(own) > 0 {
		*out = append(*out, interpret.Derived(own...))
	}
}

func (in *interpreter) forEach(n *syntax.ForEach, out *output) {
	subject := in.eval(n.In)
	if interpret.IsUnknown(subject) {
		in.store(n.Variable, subject)
		in.unknownRound(n.Label, n.Body, out)
		return
	}
	items := in.enumerate(subject)
	if len(items) == 0 {
		in.skip(n.Body)
		return
	}
	in.Loop(true, func() bool {
		in.store(n.Variable, items[0])
		items = items[1:]
		return in.round(n.Label, n.Body, out) && len(items) > 0
	})
}

// enumerate returns the items of an array, or a value as the one item.
func (in *interpreter) enumerate(v value) []value {
	if items, isArray := in.Items(v); isArray || v == nil {
		return items
	}
	return []value{v}
}
