package clr

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
)

func newCollection(m *machine, kind string, a args) (value, bool) {
	if element, isArray := strings.CutSuffix(kind, "[]"); isArray {
		return NewArray(m, element, a.Int(0, 0)), a.Known()
	}
	switch kind {
	case "arraylist", "list", "collection", "queue", "stack":
		items, _ := m.Items(a.At(0))
		return copyOf(m, items), true
	case "hashtable", "dictionary", "ordereddictionary", "psobject", "pscustomobject":
		return &interpret.Map{IgnoresCase: kind[0] == 'p'}, true
	case "random":
		return newRandom(a.Int(0, 0)), len(a) == 1 && a.Known()
	}
	return nil, false
}

// NewArray makes an array of zeros. The element's type is given by its ShortName.
func NewArray(m *machine, element string, length int) value {
	if element == "byte" {
		m.Alloc(max(length, 0))
		return &interpret.Bytes{Data: make([]byte, max(length, 0))}
	}
	array := m.NewList(length)
	if IsScalar(element) {
		zero := Convert(m, element, int64(0))
		for i := range array.Items {
			array.Items[i] = zero
		}
	}
	return array
}

func copyOf(m *machine, items []value) *list {
	made := m.NewList(len(items))
	copy(made.Items, items)
	return made
}

// Length returns the number of items of an array or a list.
func Length(array value) (int, bool) {
	switch array := array.(type) {
	case *list:
		return len(array.Items), true
	case *interpret.Bytes:
		return len(array.Data), true
	}
	return 0, false
}

// Item returns an item of an array or a list, and reports whether it has that item.
func Item(array value, at int) (value, bool) {
	if length, _ := Length(array); at < 0 || at >= length {
		return nil, false
	}
	if data, is := array.(*interpret.Bytes); is {
		if data.Taint != nil {
			return *data.Taint, true
		}
		return int64(data.Data[at]), true
	}
	return array.(*list).Items[at], true
}

// SetItem writes an item of an array or a list, if it has that item.
func SetItem(array value, at int, v value) {
	if length, _ := Length(array); at < 0 || at >= length {
		return
	}
	data, isBytes := array.(*interpret.Bytes)
	if !isBytes {
		array.(*list).Items[at] = v
	} else if n, known := interpret.Int(v); known {
		data.Data[at] = byte(n)
	} else {
		data.Spoil(v)
	}
}

// like returns items in the same kind of array as another.
func like(m *machine, array value, items []value) value {
	made := copyOf(m, items)
	if _, isBytes := array.(*interpret.Bytes); isBytes {
		if data, known := interpret.BytesOf(made); known {
			return &interpret.Bytes{Data: data}
		}
	}
	return made
}

func callArray(m *machine, array value, member string, a args) (value, bool) {
	length, _ := Length(array)
	switch member {
	case "length", "count", "longlength", "getlength":
		return int64(length), true
	case "getupperbound":
		return int64(length - 1), true
	case "item", "getvalue", "":
		return Item(array, a.Int(0, -1))
	case "set_item":
		SetItem(array, a.Int(0, -1), a.At(1))
		return nil, true
	case "setvalue":
		SetItem(array, a.Int(1, -1), a.At(0))
		return nil, true
	case "reverse", "sort", "indexof":
		return staticArray(m, "array", member, append(args{array}, a...))
	case "copyto":
		return staticArray(m, "array", "copy", args{array, int64(0), a.At(0), a.At(1), int64(length)})
	case "clone", "toarray", "getenumerator", "getrange":
		items, _ := m.Items(array)
		from, to := bounds(length, a.Int(0, 0), a.Int(1, length))
		return like(m, array, items[from:to]), true
	case "contains":
		at, known := staticArray(m, "array", "indexof", args{array, a.At(0)})
		return at != int64(-1), known
	}
	if items, isList := array.(*list); isList {
		return callList(m, items, member, a)
	}
	return nil, false
}

func callList(m *machine, l *list, member string, a args) (value, bool) {
	from, to := bounds(len(l.Items), a.Int(0, 0), a.Int(1, 1))
	switch member {
	case "add", "enqueue":
		m.Alloc(2 * interpret.ItemSize)
		l.Items = append(l.Items, a.At(0))
	case "addrange":
		l.Items = append(l.Items, copyOf(m, spread(m, a)).Items...)
	case "insert", "push":
		m.Step(len(l.Items)/16 + 1)
		m.Alloc(2 * interpret.ItemSize)
		if member == "push" {
			from = 0
		}
		l.Items = slices.Insert(l.Items, from, a.At(len(a)-1))
	case "removeat", "removerange":
		m.Step(len(l.Items) / 16)
		l.Items = slices.Delete(l.Items, from, to)
	case "clear":
		l.Items = nil
	case "peek", "pop", "dequeue":
		first, has := Item(l, 0)
		if has && member != "peek" {
			l.Items = l.Items[1:]
		}
		return first, has
	default:
		return nil, false
	}
	return nil, true
}

func callMap(m *machine, table *interpret.Map, member string, a args) (value, bool) {
	found, has := table.Get(a.At(0))
	switch member {
	case "add", "set_item":
		table.Put(m, a.At(0), a.At(1))
	case "item":
		return found, a.Known()
	case "containskey", "contains":
		return has, a.Known()
	case "remove":
		table.Remove(m, a.At(0))
	case "clear":
		*table = interpret.Map{IgnoresCase: table.IgnoresCase}
	case "count":
		return int64(len(table.Keys)), true
	case "keys":
		return copyOf(m, table.Keys), true
	case "values":
		return copyOf(m, table.Values), true
	case "getenumerator":
		pairs := m.NewList(len(table.Keys))
		for i, key := range table.Keys {
			pair := &interpret.Map{IgnoresCase: true}
			pair.Put(m, "key", key)
			pair.Put(m, "name", key)
			pair.Put(m, "value", table.Values[i])
			pairs.Items[i] = pair
		}
		return pairs, true
	default:
		return nil, false
	}
	return nil, true
}

// Order compares two values as numbers if both are, and else as text in any case.
func Order(a, b value) int {
	_, isText := a.(string)
	x, okA := interpret.Float(a)
	y, okB := interpret.Float(b)
	if okA && okB && !isText {
		return cmp.Compare(x, y)
	}
	return strings.Compare(strings.ToLower(interpret.Text(a)), strings.ToLower(interpret.Text(b)))
}

func staticArray(m *machine, kind, member string, a args) (value, bool) {
	if kind == "enumerable" {
		return enumerate(m, member, a)
	}
	if kind != "array" && kind != "buffer" {
		return nil, false
	}
	length, isArray := Length(a.At(0))
	switch member {
	case "createinstance":
		return NewArray(m, ShortName(a.Text(0)), a.Int(1, 0)), a.Known()
	case "copy", "blockcopy", "constrainedcopy":
		if len(a) == 3 {
			a = args{a[0], int64(0), a[1], int64(0), a[2]}
		}
		copyItems(m, a)
		return nil, true
	case "reverse":
		from, to := bounds(length, a.Int(1, 0), a.Int(2, length))
		m.Step((to - from) / 16)
		if data, isBytes := a.At(0).(*interpret.Bytes); isBytes {
			slices.Reverse(data.Data[from:to])
		} else if isArray {
			slices.Reverse(a[0].(*list).Items[from:to])
		}
		return nil, true
	case "sort":
		l, isList := a.At(0).(*list)
		if isList && len(a) == 1 {
			m.Step(4 * length)
			slices.SortStableFunc(l.Items, Order)
		}
		return nil, isList && len(a) == 1
	case "indexof":
		items, _ := m.Items(a.At(0))
		m.Step(length / 8)
		wanted := a.Text(1)
		return int64(slices.IndexFunc(items, func(item value) bool { return interpret.Text(item) == wanted })), isArray && a.Known()
	case "convertall":
		return enumerate(m, "select", a)
	}
	return nil, false
}

// copyItems is Array.Copy with its five arguments.
func copyItems(m *machine, a args) {
	length, isArray := Length(a.At(0))
	target, toBytes := a.At(2).(*interpret.Bytes)
	if !isArray || !a.Known() {
		if toBytes {
			target.Spoil(a...)
		}
		return
	}
	from, to := bounds(length, a.Int(1, 0), a.Int(4, 0))
	m.Step((to - from) / 16)
	if data, known := a.At(0).(*interpret.Bytes); known && toBytes && data.Taint == nil {
		at, _ := bounds(len(target.Data), a.Int(3, 0), 0)
		copy(target.Data[at:], data.Data[from:to])
		return
	}
	items, _ := m.Items(a.At(0))
	for i, item := range slices.Clone(items[from:to]) {
		SetItem(a.At(2), a.Int(3, 0)+i, item)
	}
}

// enumerate models LINQ, at once and not lazily.
func enumerate(m *machine, member string, a args) (value, bool) {
	if member == "range" {
		numbers := m.NewList(a.Int(1, 0))
		for i := range numbers.Items {
			numbers.Items[i] = int64(a.Int(0, 0) + i)
		}
		return numbers, a.Known()
	}
	source := a.At(0)
	if s, isText := source.(string); isText {
		source = m.Chars(s)
	}
	items, isArray := m.Items(source)
	if !isArray || !a.Known() {
		return nil, false
	}
	items = copyOf(m, items).Items
	cut, _ := bounds(len(items), a.Int(1, 0), 0)
	callback, hasCallback := a.At(1).(Callback)
	switch {
	case member == "toarray" || member == "tolist":
	case member == "reverse":
		slices.Reverse(items)
	case member == "skip":
		items = items[cut:]
	case member == "take":
		items = items[:cut]
	case member == "concat":
		items = append(items, spread(m, a[min(1, len(a)):])...)
	case member == "count" && !hasCallback:
		return int64(len(items)), true
	case member == "select" && hasCallback:
		for i, item := range items {
			items[i] = callback.Invoke(item, int64(i))
		}
		return &list{Items: items}, true
	case member == "where" && hasCallback:
		items = slices.DeleteFunc(items, func(item value) bool { return args{callback.Invoke(item)}.Int(0, 1) == 0 })
	default:
		return nil, false
	}
	return like(m, source, items), true
}
