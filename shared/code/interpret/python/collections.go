package python

import (
	"fmt"
	"math/big"
	"slices"
	"unicode/utf8"

	"tribunal/shared/code/interpret"
)

type (
	tuple    []Value
	bounds   struct{ start, stop, step Value }
	interval struct{ start, stop, step int }
	iterator struct{ next func() (Value, bool) }
	// dict is also a set, whose values are not used.
	dict struct {
		keys, values      []Value
		places            map[any]int
		isSet, hasUnknown bool
		// missing makes the value of a key that is not there.
		missing Value
	}
	runeText struct {
		text  string
		runes []rune
	}
)

func isText(v Value) bool {
	switch v.(type) {
	case string, *interpret.Bytes:
		return true
	}
	return false
}

// raw returns a text, or bytes as they are, so that one method serves both.
func raw(v Value) string {
	if data, ok := v.(*interpret.Bytes); ok && data.Taint == nil {
		return string(data.Data)
	}
	return interpret.Text(v)
}

// needle is raw for what is sought, which in bytes may be a number.
func needle(v Value) string {
	if n, ok := v.(int64); ok {
		return string([]byte{byte(n)})
	}
	return raw(v)
}

func newBytes(s string) *interpret.Bytes { return &interpret.Bytes{Data: []byte(s)} }

// sameKind makes bytes of a text, if the model is bytes.
func sameKind(model, made Value) Value {
	s, isString := made.(string)
	if _, isBytes := model.(*interpret.Bytes); isBytes && isString {
		return newBytes(s)
	}
	return made
}

func sameSequence(model Value, items []Value) Value {
	if _, ok := model.(tuple); ok {
		return tuple(items)
	}
	return &interpret.List{Items: items}
}

func (p *interpreter) listOf(items []Value) *interpret.List {
	p.AllocEach(len(items)+1, interpret.ItemSize)
	return &interpret.List{Items: items}
}

func (p *interpreter) extend(list *interpret.List, items ...Value) {
	p.AllocEach(len(items), interpret.ItemSize)
	list.Items = append(list.Items, items...)
}

// runes returns a text's characters, which must not be changed. A loop that indexes a long text converts it once.
func (p *interpreter) runes(s string) []rune {
	if len(s) <= 8 {
		return []rune(s)
	}
	for i, known := range p.runeCache {
		if known.text == s {
			if p.oldest == i {
				p.oldest = (i + 1) % len(p.runeCache)
			}
			return known.runes
		}
	}
	p.pay(len(s) / 32)
	runes := []rune(s)
	p.runeCache[p.oldest] = runeText{s, runes}
	p.oldest = (p.oldest + 1) % len(p.runeCache)
	return runes
}

func (r interval) length() int {
	if r.step < 0 {
		return max((r.start-r.stop-r.step-1)/-r.step, 0)
	}
	return max((r.stop-r.start+r.step-1)/r.step, 0)
}

func (p *interpreter) length(v Value) Value {
	switch v := v.(type) {
	case string:
		return int64(len(p.runes(v)))
	case *interpret.Bytes:
		return int64(len(v.Data))
	case *interpret.List:
		// One unknown item may stand for any number.
		if len(v.Items) != 1 || !interpret.IsUnknown(v.Items[0]) {
			return int64(len(v.Items))
		}
	case tuple:
		return int64(len(v))
	case *dict:
		return int64(len(v.keys))
	case interval:
		return int64(v.length())
	}
	if length, ok := p.special(v, "__len__", call{}); ok {
		return length
	}
	return interpret.Derived(v)
}

// iterate returns what gives a value's items one by one. An unknown value has one unknown item.
func (p *interpreter) iterate(v Value) func() (Value, bool) {
	at := 0
	counted := func(length func() int, item func() Value) func() (Value, bool) {
		return func() (Value, bool) {
			p.pay(1)
			if at >= length() {
				return nil, false
			}
			value := item()
			at++
			return value, true
		}
	}
	switch v := v.(type) {
	case *iterator:
		return func() (Value, bool) {
			p.enter()
			item, ok := v.next()
			p.depth--
			return item, ok
		}
	case string:
		return counted(func() int { return len(v) }, func() Value {
			_, size := utf8.DecodeRuneInString(v[at:])
			at += size - 1
			return v[at+1-size : at+1]
		})
	case *interpret.Bytes:
		if v.Taint == nil {
			return counted(func() int { return len(v.Data) }, func() Value { return int64(v.Data[at]) })
		}
	case *interpret.List:
		return counted(func() int { return len(v.Items) }, func() Value { return v.Items[at] })
	case tuple:
		return counted(func() int { return len(v) }, func() Value { return v[at] })
	case *dict:
		return p.iterate(tuple(v.keys))
	case interval:
		return counted(v.length, func() Value { return int64(v.start + at*v.step) })
	case *instance:
		if next := p.iterateOwn(v); next != nil {
			return next
		}
	}
	p.doubts++
	return p.iterate(tuple{interpret.Derived(v)})
}

func (p *interpreter) iterateOwn(self *instance) func() (Value, bool) {
	source, ok := p.special(self, "__iter__", call{})
	if _, isOwn := source.(*instance); ok && !isOwn {
		return p.iterate(source)
	}
	if _, hasNext := p.member(self.class, "__next__"); !hasNext {
		return nil
	}
	return func() (item Value, ok bool) {
		doubts := p.doubts
		thrown := p.catch(func() { item, _ = p.special(self, "__next__", call{}) })
		return item, thrown == nil && p.doubts == doubts
	}
}

// items returns all of a value's items, which must not be changed.
func (p *interpreter) items(v Value) (items []Value) {
	switch v := v.(type) {
	case *interpret.List:
		p.pay(len(v.Items) / 16)
		return v.Items
	case tuple:
		p.pay(len(v) / 16)
		return v
	}
	next := p.iterate(v)
	for item, ok := next(); ok; item, ok = next() {
		p.Alloc(interpret.ItemSize)
		items = append(items, item)
	}
	return items
}

// keyOf returns something comparable that is equal for equal values.
func (p *interpreter) keyOf(v Value) any {
	type written struct{ kind, text string }
	switch v := v.(type) {
	case bool:
		n, _ := asInt(v)
		return n
	case string:
		p.pay(len(v) / 64)
		return v
	case *interpret.Bytes, *big.Int, tuple:
		return written{fmt.Sprintf("%T", v), p.repr(v)}
	case nil, int64, float64, builtin, *function, *class, *instance, *iterator, *scope:
		return v
	}
	return written{}
}

func (p *interpreter) put(table *dict, key, value Value) {
	table.hasUnknown = table.hasUnknown || interpret.IsUnknown(key)
	hashed := p.keyOf(key)
	if place, has := table.places[hashed]; has {
		table.values[place] = value
		return
	}
	p.Alloc(96)
	if table.places == nil {
		table.places = map[any]int{}
	}
	table.places[hashed] = len(table.keys)
	table.keys, table.values = append(table.keys, key), append(table.values, value)
}

func (p *interpreter) dictOf(pairs []Value) *dict {
	p.Alloc(96)
	table := &dict{}
	for _, pair := range pairs {
		both := p.unpack(pair, 2, -1)
		p.put(table, both[0], both[1])
	}
	return table
}

func (p *interpreter) setOf(items []Value) *dict {
	p.Alloc(96)
	set := &dict{isSet: true}
	for _, item := range items {
		p.put(set, item, nil)
	}
	return set
}

// pairs returns the keys of a dict with their values, or the items of anything else.
func (p *interpreter) pairs(v Value) []Value {
	table, ok := v.(*dict)
	if !ok {
		return p.items(v)
	}
	pairs := p.NewList(len(table.keys)).Items
	for i, key := range table.keys {
		pairs[i] = tuple{key, table.values[i]}
	}
	return pairs
}

func (p *interpreter) remove(holder, key Value) {
	switch h := holder.(type) {
	case *dict:
		if place, has := h.places[p.keyOf(key)]; has {
			*h = *p.dictOf(slices.Delete(p.pairs(h), place, place+1))
		}
	case *interpret.List, *interpret.Bytes:
		if at, ok := asInt(key); ok && at == -1 {
			key = bounds{start: at}
		} else if ok {
			key = bounds{start: at, stop: at + 1}
		}
		p.setItem(h, key, tuple{})
	}
}

// combine gives the union, the intersection or the difference of two sets or dicts.
func (p *interpreter) combine(operator string, a, b *dict) Value {
	pairs := slices.Concat(p.pairs(a), p.pairs(b))
	if operator != "|" {
		pairs = slices.DeleteFunc(p.pairs(a), func(pair Value) bool {
			_, isShared := b.places[p.keyOf(pair.(tuple)[0])]
			return isShared == (operator == "-")
		})
	}
	combined := p.dictOf(pairs)
	combined.isSet, combined.hasUnknown = a.isSet, a.hasUnknown || b.hasUnknown
	return combined
}
