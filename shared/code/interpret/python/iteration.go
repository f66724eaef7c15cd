package python

import (
	"slices"

	"tribunal/shared/code/interpret"
)

// iteration holds the functions that go through items.
func iteration() models {
	return models{
		"list collections.deque":       func(p *interpreter, c call) Value { return p.listOf(p.itemsOfFirst(c)) },
		"array.array":                  func(p *interpreter, c call) Value { return p.listOf(slices.Clone(p.items(c.At(1)))) },
		"tuple":                        func(p *interpreter, c call) Value { return p.collect("(", p.itemsOfFirst(c)) },
		"set frozenset":                func(p *interpreter, c call) Value { return p.setOf(p.itemsOfFirst(c)) },
		"dict collections.OrderedDict": func(p *interpreter, c call) Value { return p.newDict(c) },
		"dict.fromkeys": func(p *interpreter, c call) Value {
			return p.dictOf(p.items(p.zip(given(c.At(0), cycle([]Value{c.At(1)}, -1)))))
		},
		"collections.defaultdict": func(_ *interpreter, c call) Value { return &dict{missing: c.At(0)} },
		"sorted":                  func(p *interpreter, c call) Value { return &interpret.List{Items: p.sorted(c.At(0), c)} },
		"reversed": func(p *interpreter, c call) Value {
			items := p.listOf(p.itemsOfFirst(c))
			slices.Reverse(items.Items)
			return &iterator{p.iterate(items)}
		},
		"iter": func(p *interpreter, c call) Value { return &iterator{p.iterate(c.At(0))} },
		"next": (*interpreter).next,
		"zip":  (*interpreter).zip,
		"enumerate": func(p *interpreter, c call) Value {
			return p.zip(given(p.count(given(c.get(1, "start"))), c.At(0)))
		},
		"map": func(p *interpreter, c call) Value {
			return p.starMap(c.At(0), p.zip(given(c.Args[min(1, len(c.Args)):]...)))
		},
		"itertools.starmap": func(p *interpreter, c call) Value { return p.starMap(c.At(0), c.At(1)) },
		"filter": func(p *interpreter, c call) Value {
			return &iterator{p.iterate(tuple(slices.DeleteFunc(slices.Clone(p.items(c.At(1))), func(item Value) bool {
				if c.At(0) != nil {
					item = p.call(c.At(0), given(item))
				}
				isTrue, isKnown := p.truth(item)
				return isKnown && !isTrue
			})))}
		},
		"sum": func(p *interpreter, c call) Value {
			total := c.get(1, "start")
			if total == nil {
				total = int64(0)
			}
			for _, item := range p.items(c.At(0)) {
				total = p.operate("+", total, item)
			}
			return total
		},
		"min": extreme(false), "max": extreme(true), "any": quantifier(true), "all": quantifier(false),
		"functools.reduce reduce": func(p *interpreter, c call) Value {
			totals := p.accumulate(c.At(0), slices.Concat(c.Args[min(2, len(c.Args)):], p.items(c.At(1))))
			return totals.At(len(totals) - 1)
		},
		"itertools.accumulate": func(p *interpreter, c call) Value {
			items, combine := p.items(c.At(0)), c.get(1, "func")
			if first := c.get(-1, "initial"); first != nil {
				items = append([]Value{first}, items...)
			}
			if combine == nil {
				combine = builtin("operator.add")
			}
			return p.listOf(p.accumulate(combine, items))
		},
		"itertools.count":               (*interpreter).count,
		"itertools.cycle":               func(p *interpreter, c call) Value { return cycle(p.itemsOfFirst(c), -1) },
		"itertools.repeat":              func(_ *interpreter, c call) Value { return cycle([]Value{c.At(0)}, c.Int(1, -1)) },
		"itertools.chain":               func(p *interpreter, c call) Value { return p.chained(c.Args) },
		"itertools.chain.from_iterable": func(p *interpreter, c call) Value { return p.chained(p.items(c.At(0))) },
		"itertools.zip_longest": func(p *interpreter, c call) Value {
			var columns []Value
			longest := 0
			for _, source := range c.Args {
				items := p.items(source)
				columns, longest = append(columns, tuple(items)), max(longest, len(items))
			}
			for i, column := range columns {
				columns[i] = p.chained([]Value{column, cycle([]Value{c.get(-1, "fillvalue")}, longest-len(column.(tuple)))})
			}
			return p.zip(given(columns...))
		},
		"itertools.islice": func(p *interpreter, c call) Value {
			part := bounds{c.At(1), c.At(2), c.At(3)}
			if len(c.Args) == 2 {
				part = bounds{stop: c.At(1)}
			}
			var items []Value
			next := p.iterate(c.At(0))
			for end := (interpret.Args{part.stop}).Int(0, 1<<40); len(items) < end && !interpret.IsUnknown(part.stop); {
				item, ok := next()
				if !ok {
					break
				}
				p.Alloc(interpret.ItemSize)
				items = append(items, item)
			}
			return p.item(tuple(items), part)
		},
		"textwrap.wrap": func(p *interpreter, c call) Value {
			var parts []string
			for part := range slices.Chunk(p.runes(c.Text(0)), max(c.number(1, "width", 70), 1)) {
				parts = append(parts, string(part))
			}
			return p.Strings(parts)
		},
	}
}

func (p *interpreter) itemsOfFirst(c call) []Value {
	if len(c.Args) == 0 {
		return nil
	}
	return slices.Clone(p.items(c.At(0)))
}

func (p *interpreter) next(c call) Value {
	if item, ok := p.iterate(c.At(0))(); ok {
		return item
	} else if len(c.Args) < 2 {
		raise("StopIteration")
	}
	return c.At(1)
}

func (p *interpreter) zip(c call) Value {
	var sources []func() (Value, bool)
	for _, source := range c.Args {
		sources = append(sources, p.iterate(source))
	}
	return &iterator{func() (Value, bool) {
		row := make(tuple, len(sources))
		for i, next := range sources {
			item, ok := next()
			if !ok {
				return nil, false
			}
			row[i] = item
		}
		return row, len(row) > 0
	}}
}

func (p *interpreter) starMap(callee, rows Value) Value {
	next := p.iterate(rows)
	return &iterator{func() (Value, bool) {
		row, ok := next()
		if !ok {
			return nil, false
		}
		return p.call(callee, given(p.items(row)...)), true
	}}
}

func (p *interpreter) count(c call) Value {
	return &iterator{p.iterate(interval{c.Int(0, 0), 1 << 60, max(c.Int(1, 1), 1)})}
}

// cycle gives items again and again, up to a count if that is not negative.
func cycle(items []Value, count int) Value {
	at := -1
	return &iterator{func() (Value, bool) {
		if len(items) == 0 || at+1 == count {
			return nil, false
		}
		at++
		return items[at%len(items)], true
	}}
}

func (p *interpreter) chained(sources []Value) Value {
	all := &interpret.List{}
	for _, source := range sources {
		p.extend(all, p.items(source)...)
	}
	return all
}

func (p *interpreter) accumulate(combine Value, items []Value) (totals interpret.Args) {
	for i, item := range items {
		if i > 0 {
			item = p.call(combine, given(totals[i-1], item))
		}
		totals = append(totals, item)
	}
	return totals
}

func extreme(isLargest bool) model {
	return func(p *interpreter, c call) Value {
		items := c.Args
		if len(items) == 1 {
			items = p.items(items[0])
		}
		if !items.Known() || len(items) == 0 {
			return interpret.Derived(items...)
		}
		c.keywords = append(slices.Clip(c.keywords), keywordArgument{"reverse", isLargest})
		return p.sorted(tuple(items), c)[0]
	}
}

// quantifier is any, which a true item decides, or all.
func quantifier(deciding bool) model {
	return func(p *interpreter, c call) (result Value) {
		result = !deciding
		for _, item := range p.items(c.At(0)) {
			if isTrue, isKnown := p.truth(item); !isKnown {
				result = interpret.Derived(item)
			} else if isTrue == deciding {
				return deciding
			}
		}
		return result
	}
}
