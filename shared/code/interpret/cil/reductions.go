package cil

import (
	"slices"
	"strings"

	"tribunal/shared/formats/dotnet"
)

// reduce does the queries that give one value.
func (c *libraryCall) reduce(items []value) value {
	switch name, orDefault := strings.CutSuffix(c.Name, "OrDefault"); name {
	case "Count", "LongCount":
		return narrow(int64(len(c.filtered(items))), c.returns().Kind)
	case "Any", "Exists":
		return boolean(len(c.filtered(items)) > 0)
	case "All", "TrueForAll":
		return boolean(len(c.filtered(items)) == len(items))
	case "First", "Single", "Find":
		return c.pick(c.filtered(items), 0, orDefault || name == "Find")
	case "Last":
		items = c.filtered(items)
		return c.pick(items, len(items)-1, orDefault)
	case "ElementAt":
		return c.pick(items, c.number(0), orDefault)
	case "Contains":
		return boolean(c.indexIn(items, 0) >= 0)
	case "IndexOf":
		return integer(c.indexIn(items, c.numberOr(1, 0)))
	case "FindIndex":
		return integer(slices.IndexFunc(items, func(item value) bool { return c.passes(item, 0) }))
	case "SequenceEqual":
		return boolean(slices.EqualFunc(items, c.sequence(c.arg(0)), func(a, b value) bool { return c.keyOf(a) == c.keyOf(b) }))
	case "Aggregate":
		return c.aggregate(items)
	case "Sum", "Min", "Max":
		return c.total(items)
	case "ToDictionary":
		table, values := &collection{class: "Dictionary", of: itemType(c.returns())}, items
		if len(c.args) > 1 {
			values = c.mapped(1, items)
		}
		for i, key := range c.mapped(0, items) {
			c.put(table, key, values[i])
		}
		return refer(table)
	}
	panic(untold{})
}

func (c *libraryCall) indexIn(items []value, start int) int {
	for i := max(start, 0); i < len(items); i++ {
		if c.keyOf(items[i]) == c.keyOf(c.arg(0)) {
			return i
		}
	}
	return -1
}

func (c *libraryCall) pick(items []value, at int, orDefault bool) value {
	if orDefault && (at < 0 || at >= len(items)) {
		return c.zero(c.returns())
	}
	c.span(len(items), at, 1)
	return items[at]
}

func (c *libraryCall) aggregate(items []value) value {
	sum, step := c.arg(0), c.args[min(1, len(c.args)-1)]
	if len(c.args) == 1 {
		sum = c.pick(items, 0, false)
		items = items[1:]
	}
	for _, item := range items {
		c.tick()
		sum = c.apply(step, sum, item)
	}
	if len(c.args) == 3 {
		return c.apply(c.args[2], sum)
	}
	return sum
}

func (c *libraryCall) total(items []value) value {
	if len(c.args) > 0 {
		items = c.mapped(0, items)
	}
	switch c.Name {
	case "Min":
		return c.pick(c.sortedBy(items, items), 0, false)
	case "Max":
		return c.pick(c.sortedBy(items, items), len(items)-1, false)
	}
	sum := c.zero(c.returns())
	for _, item := range items {
		sum = c.binary(&dotnet.Opcode{Op: dotnet.Add}, sum, item)
	}
	return sum
}
