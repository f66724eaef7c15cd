package python

import (
	"math/big"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
)

// callMethod calls a method of one of the built-in types.
func (p *interpreter) callMethod(self Value, name string, c call) Value {
	if strings.HasPrefix(name, "__") {
		for operator, special := range operatorMethods() {
			if name == special {
				return p.operate(operator, self, c.At(0))
			}
		}
	}
	switch name {
	case "__getitem__":
		return p.item(self, c.At(0))
	case "__setitem__":
		p.setItem(self, c.At(0), c.At(1))
		return nil
	case "__len__":
		return p.length(self)
	case "__str__":
		return p.str(self)
	case "__next__", "send":
		return p.next(given(self))
	}
	switch s := self.(type) {
	case string:
		return p.textMethod(s, name, c)
	case *interpret.Bytes:
		return p.bytesMethod(s, name, c)
	case *interpret.List:
		return p.listMethod(s, name, c)
	case tuple:
		return p.listMethod(&interpret.List{Items: slices.Clone(s)}, name, c)
	case *dict:
		return p.dictMethod(s, name, c)
	case members:
		return p.membersMethod(s, name, c)
	case int64, *big.Int:
		return p.numberMethod(s, name, c)
	case interpret.Unknown:
		if result := p.pathMethod(s, name, c); result != nil {
			return result
		}
		// What is known of a text is still there after these.
		if slices.Contains([]string{"format", "replace", "strip", "encode", "decode"}, name) && s.Text != effect.Unknown {
			return interpret.Like(raw(p.textMethod(s.Text, name, c)), s)
		}
	}
	p.doubts++
	return interpret.Derived(append(c.all(), self)...)
}

func (p *interpreter) bytesMethod(self *interpret.Bytes, name string, c call) Value {
	switch {
	case self.Taint != nil:
		return *self.Taint
	case name == "append" || name == "extend":
		added := c.At(0)
		if name == "append" {
			added = tuple{added}
		}
		if data, ok := p.toBytes(added).(*interpret.Bytes); ok {
			self.Data = append(self.Data, data.Data...)
		} else {
			self.Spoil(c.At(0))
		}
	case name == "reverse":
		p.pay(len(self.Data) / 16)
		slices.Reverse(self.Data)
	case name == "pop" || name == "insert":
		return p.shift(self, name, c)
	default:
		return p.textMethod(self, name, c)
	}
	return nil
}

// shift is pop and insert.
func (p *interpreter) shift(self Value, name string, c call) Value {
	at := int64(c.Int(0, -1))
	if name == "insert" {
		p.setItem(self, bounds{start: at, stop: at}, tuple{c.At(1)})
		return nil
	}
	item := p.item(self, at)
	p.remove(self, at)
	return item
}

func (p *interpreter) listMethod(self *interpret.List, name string, c call) Value {
	isSought := func(item Value) bool {
		p.pay(1)
		return p.order(item, c.At(0)) == 0
	}
	switch name {
	case "append":
		p.extend(self, p.saw(c.At(0)))
	case "extend":
		p.extend(self, p.items(c.At(0))...)
	case "pop", "insert":
		return p.shift(self, name, c)
	case "popleft":
		return p.shift(self, "pop", given(int64(0)))
	case "appendleft":
		return p.shift(self, "insert", given(int64(0), c.At(0)))
	case "rotate":
		if length := len(self.Items); length > 0 {
			cut := (length - c.Int(0, 1)%length) % length
			self.Items = slices.Concat(p.items(self)[cut:], self.Items[:cut])
		}
	case "reverse":
		slices.Reverse(p.items(self))
	case "sort":
		self.Items = p.sorted(self, c)
	case "clear":
		self.Items = nil
	case "copy", "tolist":
		return p.listOf(slices.Clone(self.Items))
	case "tobytes":
		return p.toBytes(self)
	case "count":
		return int64(len(self.Items) - len(slices.DeleteFunc(slices.Clone(self.Items), isSought)))
	case "index", "remove":
		at := slices.IndexFunc(self.Items, isSought)
		if interpret.IsUnknown(c.At(0)) {
			return interpret.Derived(c.At(0))
		} else if at < 0 {
			raise("ValueError")
		} else if name == "remove" {
			p.remove(self, int64(at))
		}
		return int64(at)
	default:
		return interpret.Unknown{}
	}
	return nil
}

func (p *interpreter) sorted(source Value, c call) []Value {
	items := p.items(source)
	keyed := make([]tuple, len(items))
	for i, item := range items {
		keyed[i] = tuple{item, item}
		if key := c.get(-1, "key"); key != nil {
			keyed[i][0] = p.call(key, given(item))
		}
	}
	direction := 1 - 2*c.number(-1, "reverse", 0)
	slices.SortStableFunc(keyed, func(a, b tuple) int {
		p.pay(2)
		return direction * p.order(a[0], b[0])
	})
	ordered := p.NewList(len(items)).Items
	for i := range ordered {
		ordered[i] = keyed[i][1]
	}
	return ordered
}

func (p *interpreter) dictMethod(self *dict, name string, c call) Value {
	switch name {
	case "get", "pop", "setdefault":
		at, has := self.places[p.keyOf(c.At(0))]
		value := c.At(1)
		if has {
			value = self.values[at]
		} else if interpret.IsUnknown(c.At(0)) {
			value = interpret.Derived(c.At(0))
		}
		switch name {
		case "pop":
			p.remove(self, c.At(0))
		case "setdefault":
			p.put(self, c.At(0), value)
		}
		return value
	case "keys":
		return p.listOf(slices.Clone(self.keys))
	case "values":
		return p.listOf(slices.Clone(self.values))
	case "items":
		return &interpret.List{Items: p.pairs(self)}
	case "copy":
		return p.dictOf(p.pairs(self))
	case "add":
		p.put(self, c.At(0), nil)
	case "update":
		added := p.newDict(c)
		for i, key := range added.keys {
			p.put(self, key, added.values[i])
		}
	default:
		self.hasUnknown = true
		return interpret.Unknown{}
	}
	return nil
}

func (p *interpreter) newDict(c call) *dict {
	table := p.dictOf(nil)
	if len(c.Args) > 0 {
		table = p.dictOf(p.pairs(c.At(0)))
	}
	for _, k := range c.keywords {
		p.put(table, k.name, k.value)
	}
	return table
}

func (p *interpreter) membersMethod(self members, name string, c call) Value {
	switch name {
	case "get":
		return p.item(self, c.At(0))
	case "update":
		for _, k := range p.keywordsOf(p.newDict(c)) {
			p.setAttribute(self.of, k.name, k.value)
		}
	}
	return interpret.Unknown{}
}

func (p *interpreter) numberMethod(self Value, name string, c call) Value {
	n, _ := asBig(self)
	switch {
	case name == "bit_length":
		return int64(n.BitLen())
	case name != "to_bytes" || !c.all().Known():
		return interpret.Derived(c.all()...)
	}
	size := c.number(0, "length", 1)
	if size < (n.BitLen()+7)/8 {
		raise("OverflowError")
	}
	p.Alloc(size)
	data := n.FillBytes(make([]byte, size))
	if c.text(1, "byteorder", "big") == "little" {
		slices.Reverse(data)
	}
	return &interpret.Bytes{Data: data}
}

// toBytes makes bytes of bytes, or of numbers.
func (p *interpreter) toBytes(v Value) Value {
	if data, ok := v.(*interpret.Bytes); ok {
		p.Alloc(len(data.Data))
		return &interpret.Bytes{Data: slices.Clone(data.Data), Taint: data.Taint}
	}
	var data []byte
	next := p.iterate(v)
	for item, ok := next(); ok; item, ok = next() {
		n, isNumber := asInt(item)
		if !isNumber {
			return interpret.Derived(item)
		}
		data = append(data, byte(n))
	}
	return p.NewBytes(data)
}
