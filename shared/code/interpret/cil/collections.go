package cil

import (
	"slices"
	"strings"

	"tribunal/shared/formats/dotnet"
)

// collection is a list, a set, a queue, a stack, a dictionary, a tuple, or the result of a query.
type collection struct {
	// class is the short name of its type.
	class string
	of    *dotnet.Type
	items []value
	// keys and places are those of a dictionary or a set.
	keys   []value
	places map[any]int
	how    Scheme
	// isOpen is set when it may hold more than is known.
	isOpen bool
}

// cursor is an enumerator.
type cursor struct {
	next    func() (value, bool)
	current value
	of      *dotnet.Type
}

func (l *collection) isDictionary() bool {
	return strings.HasSuffix(l.class, "Dictionary") || l.class == "Hashtable" || l.class == "SortedList"
}

func (m *machine) tuple(items ...value) value {
	m.AllocEach(len(items)+4, valueSize)
	return refer(&collection{class: "Tuple", of: dotnet.BuiltIn(dotnet.Object), items: items})
}

// keyOf returns a Go value that is equal for equal values.
func (m *machine) keyOf(v value) any {
	v = unboxed(v)
	switch s, isText := v.ref.(*str); {
	case v.isUnknown():
		panic(untold{})
	case isText:
		m.Scan(len(s.text))
		return m.textOf(s)
	case v.ref != nil:
		return v.ref
	}
	return v.n
}

func (m *machine) add(l *collection, items ...value) {
	m.AllocEach(len(items), valueSize)
	l.items = append(l.items, items...)
	for _, item := range items {
		l.how |= item.scheme()
	}
}

// put sets a key's value, and reports whether the key is new.
func (m *machine) put(l *collection, key, v value) bool {
	if at, has := l.places[m.keyOf(key)]; has {
		l.items[at] = v
		return false
	}
	m.Alloc(3 * valueSize)
	if l.places == nil {
		l.places = map[any]int{}
	}
	l.places[m.keyOf(key)] = len(l.keys)
	l.keys = append(l.keys, key)
	m.add(l, v)
	return true
}

func (c *libraryCall) newCollection() (value, bool) {
	l := &collection{class: c.owner, of: itemType(c.returns())}
	switch c.owner {
	case "KeyValuePair", "Tuple", "ValueTuple":
		return c.tuple(c.args...), true
	case "List", "ArrayList", "Queue", "Stack", "HashSet", "Collection", "ReadOnlyCollection", "LinkedList", "StringCollection":
	case "Dictionary", "ConcurrentDictionary", "Hashtable", "SortedDictionary", "SortedList":
		// A comparer may make keys equal that are not.
		l.isOpen = slices.ContainsFunc(c.args, func(arg value) bool { return arg.ref != nil || arg.isUnknown() && c.param(0).Kind != dotnet.Int32 })
		return refer(l), true
	default:
		return value{}, false
	}
	if len(c.args) > 0 && c.param(0).Kind != dotnet.Int32 {
		for _, item := range c.sequence(c.args[0]) {
			c.addItem(l, item)
		}
	}
	return refer(l), true
}

func (m *machine) addItem(l *collection, item value) value {
	m.report(item)
	if l.class == "HashSet" {
		return boolean(m.put(l, item, item))
	}
	m.add(l, item)
	return integer(len(l.items) - 1)
}

func (c *libraryCall) ofCollections() (value, bool) {
	if c.Name == ".ctor" {
		return c.newCollection()
	}
	if c.Name == "Create" && strings.HasSuffix(c.owner, "Tuple") {
		return c.tuple(c.args...), true
	}
	switch x := c.this.ref.(type) {
	case *cursor:
		return c.advance(x), true
	case *collection:
		switch {
		case x.class == "Tuple":
			return c.ofTuple(x), true
		case x.isDictionary():
			return c.ofDictionary(x), true
		}
		if c.Name == "get_Key" && x.keys != nil {
			return x.keys[0], true
		}
		return c.ofList(x), true
	case *array, *str:
		if c.Name == "GetEnumerator" {
			return c.enumerator(), true
		}
	}
	return value{}, false
}

func (c *libraryCall) enumerator() value {
	return refer(&cursor{next: c.pull(c.this), of: c.itemTypeOf(c.this)})
}

func (c *libraryCall) advance(x *cursor) value {
	switch c.Name {
	case "MoveNext":
		var more bool
		x.current, more = x.next()
		return boolean(more)
	case "get_Current":
		if c.Returns.Kind == dotnet.Object {
			return box(x.current, x.of)
		}
		return x.current
	case "Dispose":
		return value{}
	}
	panic(untold{})
}

func (c *libraryCall) ofTuple(l *collection) value {
	at := slices.Index([]string{"get_Key", "get_Value"}, c.Name)
	if number, isItem := strings.CutPrefix(c.Name, "get_Item"); isItem && len(number) == 1 {
		at = int(number[0] - '1')
	}
	if at < 0 || at >= len(l.items) {
		panic(untold{})
	}
	return l.items[at]
}

func (c *libraryCall) ofDictionary(l *collection) value {
	switch c.Name {
	case "Add", "set_Item", "TryAdd":
		c.report(c.arg(0))
		c.report(c.arg(1))
		return boolean(c.put(l, c.args[0], c.args[1]))
	case "get_Item", "ContainsKey", "Contains", "TryGetValue":
		return c.lookUp(l)
	case "Clear":
		*l = collection{class: l.class, of: l.of}
		return value{}
	}
	c.sortKeys(l)
	switch {
	case l.isOpen:
	case c.Name == "get_Count":
		return integer(len(l.items))
	case c.Name == "get_Keys":
		return c.listOf(l.of, slices.Clone(l.keys))
	case c.Name == "get_Values":
		return c.listOf(c.bind(&dotnet.Type{Kind: dotnet.TypeVar, Number: 1}, c.generics), slices.Clone(l.items))
	case c.Name == "GetEnumerator":
		return c.enumerator()
	}
	panic(untold{})
}

// sortKeys puts a sorted dictionary in its order.
func (m *machine) sortKeys(l *collection) {
	if !strings.HasPrefix(l.class, "Sorted") {
		return
	}
	l.items, l.keys = m.sortedBy(l.items, l.keys), m.sortedBy(l.keys, l.keys)
	for i, key := range l.keys {
		l.places[m.keyOf(key)] = i
	}
}

func (c *libraryCall) lookUp(l *collection) value {
	found, has := unknown(), unknown()
	if !c.arg(0).isUnknown() {
		if at, isThere := l.places[c.keyOf(c.args[0])]; isThere {
			found, has = l.items[at], boolean(true)
			found.how |= Built
		} else if !l.isOpen {
			found, has = value{}, boolean(false)
		}
	}
	switch c.Name {
	case "TryGetValue":
		c.store(c.arg(1), storage(itemType(c.param(1))), found)
	case "get_Item":
		if !has.isUnknown() && !has.isTrue() && l.class != "Hashtable" {
			c.raise("System.Collections.Generic.KeyNotFoundException")
		}
		return found
	}
	return has
}

func (m *machine) listOf(of *dotnet.Type, items []value) value {
	l := &collection{of: of}
	m.add(l, items...)
	return refer(l)
}

func (c *libraryCall) ofList(l *collection) value {
	switch c.Name {
	case "Add", "Push", "Enqueue", "AddLast":
		return c.addItem(l, c.arg(0))
	case "Clear":
		*l = collection{class: l.class, of: l.of}
		return value{}
	case "AddFirst":
		c.Scan(8 * len(l.items))
		c.addItem(l, c.arg(0))
		l.items = slices.Insert(l.items[:len(l.items)-1], 0, c.args[0])
		return unknown()
	case "AddRange":
		c.add(l, c.sequence(c.arg(0))...)
		return value{}
	}
	if l.isOpen {
		panic(untold{})
	}
	switch c.Name {
	case "get_Count":
		return integer(len(l.items))
	case "get_Item", "set_Item":
		c.span(len(l.items), c.number(0), 1)
		if c.Name == "set_Item" {
			l.items[c.number(0)] = c.arg(1)
			l.how |= c.args[1].scheme()
		}
		return l.items[c.number(0)]
	case "Pop", "Dequeue", "Peek":
		return c.takeEnd(l)
	case "GetEnumerator":
		return c.enumerator()
	case "AsReadOnly", "Dispose":
		return c.this
	case "CopyTo":
		c.copyItems(c.arrayOf(l.of, c.contents(l)), 0, as[*array](c.arg(0)), c.numberOr(1, 0), len(l.items))
		return value{}
	}
	if l.class != "HashSet" && c.rearrange(l) {
		return value{}
	}
	return c.query(c.this, c.args)
}

func (c *libraryCall) takeEnd(l *collection) value {
	c.span(len(l.items), 0, 1)
	item, rest := l.items[0], l.items[1:]
	if l.class == "Stack" {
		item, rest = l.items[len(l.items)-1], l.items[:len(l.items)-1]
	}
	if c.Name != "Peek" {
		l.items = rest
	}
	return item
}

// rearrange does the methods that change a list in place.
func (c *libraryCall) rearrange(l *collection) bool {
	c.Scan(8 * len(l.items))
	switch c.Name {
	case "Insert", "InsertRange":
		added := []value{c.arg(1)}
		if c.Name == "InsertRange" {
			added = c.sequence(c.args[1])
		}
		c.span(len(l.items), c.number(0), 0)
		length := len(l.items)
		c.add(l, added...)
		l.items = slices.Insert(l.items[:length], c.number(0), added...)
	case "RemoveAt", "RemoveRange":
		c.span(len(l.items), c.number(0), c.numberOr(1, 1))
		l.items = slices.Delete(l.items, c.number(0), c.number(0)+c.numberOr(1, 1))
	case "Reverse":
		start, count := c.numberOr(0, 0), c.numberOr(1, len(l.items))
		c.span(len(l.items), start, count)
		slices.Reverse(l.items[start : start+count])
		l.how |= Built
	case "Sort":
		l.items = c.sortedBy(l.items, l.items, c.args...)
	default:
		return false
	}
	return true
}
