package python

import (
	"cmp"
	"slices"

	"tribunal/shared/code/interpret"
)

func place(key Value, length int) int {
	at, _ := asInt(key)
	if at < 0 {
		at += int64(length)
	}
	if at < 0 || at >= int64(length) {
		raise("IndexError")
	}
	return int(at)
}

// within returns the places that a slice takes of a length.
func (b bounds) within(length int) interval {
	args := interpret.Args{b.start, b.stop, b.step}
	r := interval{0, length, cmp.Or(args.Int(2, 1), 1)}
	low, high := 0, length
	if r.step < 0 {
		r.start, r.stop, low, high = length-1, -1, -1, length-1
	}
	for i, end := range []*int{&r.start, &r.stop} {
		if at := args.Int(i, 0); args[i] != nil && at < 0 {
			*end = max(at+length, low)
		} else if args[i] != nil {
			*end = min(at, high)
		}
	}
	return r
}

func sliced[T any](p *interpreter, all []T, b bounds, itemSize int) []T {
	r := b.within(len(all))
	p.AllocEach(r.length(), itemSize)
	part := make([]T, r.length())
	for i := range part {
		part[i] = all[r.start+i*r.step]
	}
	return part
}

func (p *interpreter) item(holder, key Value) Value {
	if result, ok := p.special(holder, "__getitem__", given(key)); ok {
		return result
	}
	b, isSlice := key.(bounds)
	_, isIndex := asInt(key)
	isSlice = isSlice && interpret.Args{b.start, b.stop, b.step}.Known()
	switch h := holder.(type) {
	case string:
		if runes := p.runes(h); isSlice {
			return string(sliced(p, runes, b, 1))
		} else if isIndex {
			return string(runes[place(key, len(runes))])
		}
	case *interpret.Bytes:
		if isSlice {
			return &interpret.Bytes{Data: sliced(p, h.Data, b, 1), Taint: h.Taint}
		} else if isIndex && h.Taint == nil {
			return int64(h.Data[place(key, len(h.Data))])
		}
	case *interpret.List:
		if isSlice {
			return &interpret.List{Items: sliced(p, h.Items, b, interpret.ItemSize)}
		} else if isIndex && !interpret.IsUnknown(p.length(h)) {
			return h.Items[place(key, len(h.Items))]
		}
	case tuple:
		if isSlice {
			return tuple(sliced(p, h, b, interpret.ItemSize))
		} else if isIndex {
			return h[place(key, len(h))]
		}
	case interval:
		return p.item(tuple(p.items(h)), key)
	case *dict:
		return p.lookUp(h, key)
	case members:
		return p.attribute(h.of, raw(key))
	case object:
		return p.call(h["__getitem__"], given(key))
	case interpret.Unknown:
		return p.hostItem(h, key)
	}
	return interpret.Derived(holder, key)
}

func (p *interpreter) lookUp(table *dict, key Value) Value {
	place, has := table.places[p.keyOf(key)]
	switch {
	case has:
		return table.values[place]
	case interpret.IsUnknown(key) || table.hasUnknown:
		return interpret.Derived(key)
	case table.missing == nil:
		raise("KeyError")
	}
	made := p.call(table.missing, call{})
	p.put(table, key, made)
	return made
}

func (p *interpreter) setItem(holder, key, value Value) {
	b, isSlice := key.(bounds)
	_, isIndex := asInt(key)
	switch h := holder.(type) {
	case *interpret.List:
		if isSlice {
			h.Items = spliced(p, h.Items, b, p.items(value))
		} else if isIndex {
			h.Items[place(key, len(h.Items))] = value
		}
	case *interpret.Bytes:
		if n, ok := asInt(value); ok && isIndex {
			h.Data[place(key, len(h.Data))] = byte(n)
		} else if data, ok := p.toBytes(value).(*interpret.Bytes); ok && isSlice {
			h.Data = spliced(p, h.Data, b, data.Data)
		} else {
			h.Spoil(value)
		}
	case *dict:
		p.put(h, key, p.saw(value))
	case members:
		p.setAttribute(h.of, raw(key), value)
	case *instance:
		p.special(h, "__setitem__", given(key, value))
	default:
		p.saw(value)
	}
}

func spliced[T any](p *interpreter, all []T, b bounds, with []T) []T {
	r := b.within(len(all))
	p.pay((len(all) - r.start) / 64)
	p.AllocEach(max(len(with)-r.length(), 0), interpret.ItemSize)
	if r.step == 1 {
		return slices.Replace(all, r.start, max(r.stop, r.start), slices.Clone(with)...)
	}
	for i, item := range slices.Clone(with[:min(len(with), r.length())]) {
		all[r.start+i*r.step] = item
	}
	return all
}
