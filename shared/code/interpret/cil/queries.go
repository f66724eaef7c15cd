package cil

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/formats/dotnet"
)

// pull returns a function that gives a sequence's items, one at a time.
func (m *machine) pull(v value) func() (value, bool) {
	var items []value
	switch x := v.ref.(type) {
	case *object:
		if x.base.ref != nil {
			return m.pull(x.base)
		}
		return m.pullOwn(v)
	case *array:
		if x.doubt.isUnknown() {
			panic(untold{})
		}
		items = m.itemsOf(x)
	case *str:
		items = m.itemsOf(m.charArray(m.unitsOf(x), x.how&^Joined))
	case *collection:
		items = m.contents(x)
	default:
		panic(untold{})
	}
	return func() (item value, more bool) {
		if len(items) == 0 {
			return value{}, false
		}
		item, items = items[0], items[1:]
		return item, true
	}
}

func (m *machine) contents(l *collection) []value {
	if l.isOpen {
		panic(untold{})
	}
	m.sortKeys(l)
	m.AllocEach(len(l.items), valueSize)
	items := slices.Clone(l.items)
	if l.class == "Stack" {
		slices.Reverse(items)
	}
	for i := range items {
		if l.isDictionary() {
			items[i] = m.tuple(l.keys[i], items[i])
		}
	}
	return items
}

// pullOwn draws on an iterator that the assembly defines.
func (m *machine) pullOwn(v value) func() (value, bool) {
	enumerator := m.callNamed(v, "GetEnumerator")
	if c, is := enumerator.ref.(*cursor); is {
		return c.next
	}
	return func() (value, bool) {
		if more := m.callNamed(enumerator, "MoveNext"); more.isUnknown() {
			panic(untold{})
		} else if !more.isTrue() {
			return value{}, false
		}
		return unboxed(m.callNamed(enumerator, "get_Current")), true
	}
}

// callNamed calls an object's method that takes nothing.
func (m *machine) callNamed(this value, name string) value {
	for t := range m.ancestry(as[*object](m.pointee(this)).of) {
		if t.Def == nil {
			break
		}
		m.Step(len(t.Def.Methods) / 4)
		for _, method := range t.Def.Methods {
			if len(method.Params) == 0 && (method.Name == name || strings.HasSuffix(method.Name, "."+name)) {
				return m.call(callee{method, generics{ofType: t.Args}}, []value{this})
			}
		}
	}
	panic(untold{})
}

// take returns at most so many items of a sequence, or with a negative count, all.
func (m *machine) take(v value, count int) (items []value) {
	for next := m.pull(v); len(items) != count; {
		m.tick()
		item, more := next()
		if !more {
			break
		}
		m.Alloc(valueSize)
		items = append(items, item)
	}
	return items
}

func (m *machine) sequence(v value) []value { return m.take(v, -1) }

func (m *machine) itemTypeOf(v value) *dotnet.Type {
	switch x := v.ref.(type) {
	case *array:
		return x.of
	case *collection:
		return x.of
	case *str:
		return dotnet.BuiltIn(dotnet.Char)
	}
	return dotnet.BuiltIn(dotnet.Object)
}

// ofQueries models LINQ. A query is worked out when it is made.
func (c *libraryCall) ofQueries() (value, bool) {
	if c.owner != "Enumerable" {
		return value{}, false
	}
	var items []value
	switch c.Name {
	case "Empty":
	case "Range", "Repeat":
		c.AllocEach(c.number(1), valueSize)
		for i := range c.number(1) {
			if c.Name == "Range" {
				items = append(items, integer(c.number(0)+i))
			} else {
				items = append(items, c.args[0])
			}
		}
	default:
		return c.query(c.arg(0), c.args[1:]), true
	}
	return c.collect(items, 0), true
}

// collect returns items as the call's type has them.
func (c *libraryCall) collect(items []value, how Scheme) value {
	of := c.returns()
	if of.Kind == dotnet.Vector {
		a := c.arrayOf(of.Of, items)
		a.how |= how
		return refer(a)
	}
	l := &collection{of: itemType(of), how: how}
	c.add(l, items...)
	return refer(l)
}

// query does a method of LINQ, or its like in a list or an array, with the arguments after the sequence.
func (c *libraryCall) query(source value, args []value) value {
	c.args = args
	switch c.Name {
	case "Take":
		return c.collect(c.take(source, max(c.number(0), 0)), source.scheme())
	case "Zip":
		return c.zip(source)
	}
	items := c.sequence(source)
	if made, isSequence := c.transform(items); isSequence {
		return c.collect(made, source.scheme())
	}
	return c.reduce(items)
}

func (c *libraryCall) zip(source value) value {
	var made []value
	for left, right := c.pull(source), c.pull(c.arg(0)); ; {
		c.tick()
		a, hasLeft := left()
		b, hasRight := right()
		if !hasLeft || !hasRight {
			return c.collect(made, 0)
		}
		c.Alloc(valueSize)
		made = append(made, c.apply(c.arg(1), a, b))
	}
}

// each calls the function among the arguments with an item, and with its place if it takes that too.
func (c *libraryCall) each(function int, item value, place int) value {
	c.tick()
	d := as[*delegate](c.arg(function))
	if len(d.method.Params) == 2 {
		return c.apply(c.args[function], item, integer(place))
	}
	return c.apply(c.args[function], item)
}

// passes applies the predicate, if there is one.
func (c *libraryCall) passes(item value, place int) bool {
	if len(c.args) == 0 {
		return true
	}
	verdict := c.each(0, item, place)
	if verdict.isUnknown() {
		panic(untold{})
	}
	return verdict.isTrue()
}

func (c *libraryCall) mapped(function int, items []value) []value {
	made := make([]value, len(items))
	for i, item := range items {
		made[i] = c.each(function, item, i)
	}
	return made
}

func (c *libraryCall) filtered(items []value) (kept []value) {
	for i, item := range items {
		if c.passes(item, i) {
			kept = append(kept, item)
		}
	}
	return kept
}

func (c *libraryCall) transform(items []value) (made []value, isSequence bool) {
	switch c.Name {
	case "ToArray", "ToList", "AsEnumerable":
		return items, true
	case "Cast", "OfType":
		for _, item := range items {
			made = append(made, c.fitted(item, itemType(c.returns())))
		}
	case "Select", "ConvertAll", "ForEach":
		made = c.mapped(0, items)
	case "SelectMany":
		made = c.flattened(items)
	case "Where", "FindAll":
		made = c.filtered(items)
	case "Skip":
		made = items[min(max(c.number(0), 0), len(items)):]
	case "GetRange":
		c.span(len(items), c.number(0), c.number(1))
		made = items[c.number(0):][:c.number(1)]
	case "TakeWhile", "SkipWhile":
		end := 0
		for end < len(items) && c.passes(items[end], end) {
			end++
		}
		if c.Name == "TakeWhile" {
			return items[:end], true
		}
		made = items[end:]
	case "Reverse":
		slices.Reverse(items)
		made = items
	case "Concat":
		made = append(items, c.sequence(c.arg(0))...)
	case "Append":
		made = append(items, c.arg(0))
	case "Prepend":
		made = slices.Insert(items, 0, c.arg(0))
	case "GroupBy":
		made = c.grouped(items)
	case "Distinct":
		set := &collection{}
		made = slices.DeleteFunc(items, func(item value) bool { return !c.put(set, item, item) })
	case "OrderBy", "OrderByDescending":
		keys := c.mapped(0, items)
		if c.Name == "OrderBy" {
			return c.sortedBy(items, keys, c.args[1:]...), true
		}
		slices.Reverse(items)
		slices.Reverse(keys)
		made = c.sortedBy(items, keys, c.args[1:]...)
		slices.Reverse(made)
	default:
		return nil, false
	}
	return made, true
}

func (c *libraryCall) flattened(items []value) (made []value) {
	for i, inner := range c.mapped(0, items) {
		for _, item := range c.sequence(inner) {
			if len(c.args) > 1 {
				item = c.apply(c.args[1], items[i], item)
			}
			made = append(made, item)
		}
	}
	return made
}

func (c *libraryCall) grouped(items []value) []value {
	groups, members := &collection{}, items
	if len(c.ofMethod) < 2 {
		panic(untold{})
	}
	if len(c.args) == 2 && len(c.ofMethod) == 3 && len(as[*delegate](c.args[1]).method.Params) == 1 {
		members = c.mapped(1, items)
	} else if len(c.args) > 1 {
		panic(untold{})
	}
	for i, key := range c.mapped(0, items) {
		if _, has := groups.places[c.keyOf(key)]; !has {
			c.put(groups, key, refer(&collection{of: c.ofMethod[len(c.ofMethod)/3*2], keys: []value{key}}))
		}
		c.add(as[*collection](groups.items[groups.places[c.keyOf(key)]]), members[i])
	}
	return groups.items
}

// startsPlainly tells two strings that every culture orders alike, since they are digits and small letters up to where they differ.
func startsPlainly(a, b string) bool {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return strings.Trim(a[i:i+1]+b[i:i+1], "0123456789abcdefghijklmnopqrstuvwxyz") == ""
		}
	}
	return true
}

// sortedBy sorts by keys that are numbers or plain strings, or by a comparison.
func (m *machine) sortedBy(items, keys []value, comparison ...value) []value {
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		m.tick()
		a, b := keys[i], keys[j]
		x, isText := a.ref.(*str)
		y, isOtherText := b.ref.(*str)
		if len(comparison) > 0 {
			a, b = m.apply(comparison[0], a, b), value{}
		} else if isText && isOtherText && startsPlainly(x.text, y.text) {
			return strings.Compare(x.text, y.text)
		}
		if a.isUnknown() || b.isUnknown() || a.ref != nil || b.ref != nil {
			panic(untold{})
		}
		return cmp.Or(cmp.Compare(a.float(), b.float()), cmp.Compare(a.n, b.n))
	})
	sorted := make([]value, len(items))
	for i, from := range order {
		sorted[i] = items[from]
	}
	return sorted
}
