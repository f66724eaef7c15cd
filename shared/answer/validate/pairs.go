package validate

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"tribunal/shared/text/literal"
)

// mispaired returns a message for each pairing of a text that the evidence makes otherwise. One of which it says nothing passes.
func (c *Checker) mispaired(text string) (messages []string) {
	for _, pair := range literal.Pairs(text) {
		var message string
		if pair.Calls {
			message = c.miscredited(pair)
		} else {
			message = c.inOtherRows(pair)
		}
		if message != "" {
			messages = append(messages, message)
		}
	}
	return messages
}

// miscredited says when a function that was read whole cannot reach an API, and another calls it.
func (c *Checker) miscredited(pair literal.Pair) string {
	functions := c.functions()
	subject := slices.IndexFunc(functions, func(f *function) bool { return f.names.Holds(pair.Subject, c.imageBases()...) })
	caller := slices.IndexFunc(functions, func(f *function) bool { return f.body.Holds(pair.Object) })
	if subject < 0 || caller < 0 || mayReach(functions[subject], pair.Object, map[*function]bool{}) {
		return ""
	}
	return fmt.Sprintf("It says that %s calls %s. Neither that function nor any that it calls does; %s has it in %s. Name the right function.",
		pair.Subject.Text, pair.Object.Text, functions[caller].entry, functions[caller].address)
}

func mayReach(f *function, api literal.Value, seen map[*function]bool) bool {
	if seen[f] {
		return false
	}
	seen[f] = true
	return !f.isWhole || f.body.Holds(api) || slices.ContainsFunc(f.callees, func(callee *function) bool { return mayReach(callee, api, seen) })
}

// row is an object in one of an output's lists.
type row map[string]json.RawMessage

// columnOf names the field that holds a value.
func (r row) columnOf(value literal.Value) string {
	for _, key := range slices.Sorted(maps.Keys(r)) {
		if literal.NewText(literal.Leaves(r[key])...).Holds(value) {
			return key
		}
	}
	return ""
}

// inOtherRows says when a table has the two values in different rows, and nothing has them together.
func (c *Checker) inOtherRows(pair literal.Pair) (message string) {
	for _, entry := range c.Evidence {
		if !entry.OK || !c.holds(entry, pair.Subject) || !c.holds(entry, pair.Object) {
			continue
		}
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(entry.Output, &fields) // an output that is no object has no table
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			together, apart := pairIn(fields[key], pair)
			if together {
				return ""
			}
			// The functions' rows are the call graph's, where an API may lie further down.
			if apart && entry.Tool != "function_index" {
				message = fmt.Sprintf("It pairs %s with %s, and %s (%s) pairs each with another value. Copy the pair from one row.",
					pair.Subject.Text, pair.Object.Text, entry.ID, entry.Tool)
			}
		}
	}
	return message
}

func pairIn(list json.RawMessage, pair literal.Pair) (together, apart bool) {
	var items []json.RawMessage
	_ = json.Unmarshal(list, &items) // a field that is no list has no rows
	var withSubject []row
	subjects, objects := "", ""
	for _, item := range items {
		whole := literal.NewText(literal.Leaves(item)...)
		hasSubject, hasObject := whole.Holds(pair.Subject), whole.Holds(pair.Object)
		var fields row
		switch {
		case hasSubject && hasObject:
			return true, false
		case !hasSubject && !hasObject, json.Unmarshal(item, &fields) != nil:
		case hasSubject:
			subjects, withSubject = fields.columnOf(pair.Subject), append(withSubject, fields)
		default:
			objects = fields.columnOf(pair.Object)
		}
	}
	// A list of single values, such as a configuration's, pairs nothing.
	return false, objects != "" && objects != subjects && slices.ContainsFunc(withSubject, func(r row) bool { return r[objects] != nil })
}
