package basic

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/com"
	syntax "tribunal/shared/formats/basic"
)

// reference is what GetRef gives.
type reference struct {
	interpret.Bag
	procedure
}

func (r *reference) Call(_ *interpret.Machine, member string, a args) (value, bool) {
	if member != "" {
		return nil, false
	}
	return r.self.in.callWith(r.procedure, a), true
}

// replacer is a function that RegExp.Replace calls with each match, its groups and its place.
type replacer struct{ *reference }

// Invoke implements clr.Callback.
func (r replacer) Invoke(arguments ...value) value {
	in, match := r.self.in, arguments[0]
	groups, _ := in.Items(com.Call(in.Machine, match, "SubMatches", nil))
	return in.callWith(r.procedure, slices.Concat(args{interpret.Text(match)}, groups, args{com.Call(in.Machine, match, "FirstIndex", nil)}))
}

// collection is VBA's Collection, which counts from one.
type collection struct {
	interpret.Bag
	items []value
	keys  interpret.Map
}

func (c *collection) Call(m *interpret.Machine, member string, a args) (value, bool) {
	at := a.Int(0, 0) - 1
	isPlace := at >= 0 && at < len(c.items)
	switch member {
	case "add":
		m.Alloc(2 * interpret.ItemSize)
		if before := a.Int(2, 0); before >= 1 && before <= len(c.items) {
			m.Step(len(c.items) / 16)
			c.items = slices.Insert(c.items, before-1, a.At(0))
		} else {
			c.items = append(c.items, a.At(0))
		}
		c.keys.Put(m, strings.ToLower(a.Text(1)), a.At(0))
		return nil, true
	case "count":
		return int64(len(c.items)), true
	case "remove":
		if isPlace {
			m.Step(len(c.items) / 16)
			c.items = slices.Delete(c.items, at, at+1)
		}
		return nil, true
	case "item", "":
		if _, isKey := a.At(0).(string); !isKey && isPlace {
			return c.items[at], true
		}
		return c.keys.Get(strings.ToLower(a.Text(0)))
	}
	return nil, false
}

// failure is Err. Unless the code raised an error, it is not known whether something without a model did.
type failure struct {
	interpret.Bag
	in *interpreter
}

func (f *failure) Call(m *interpret.Machine, member string, a args) (value, bool) {
	switch member {
	case "raise":
		f.in.fail(a.At(0), a.At(1), a.At(2))
		return nil, true
	case "clear":
		f.Bag = interpret.Bag{}
		return nil, true
	}
	return f.Bag.Call(m, cmp.Or(member, "number"), a)
}

func (in *interpreter) fail(number, source, description value) value {
	in.failure.Set(in.Machine, "number", number)
	in.failure.Set(in.Machine, "source", source)
	in.failure.Set(in.Machine, "description", description)
	if in.frame.handler != "" {
		in.jump, in.frame.handler = syntax.Jump{Keyword: "goto", Target: in.frame.handler}, ""
	}
	return unknown{}
}
