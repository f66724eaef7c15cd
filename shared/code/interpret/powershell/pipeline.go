package powershell

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
)

func (in *interpreter) pipelineCmdlet(name string, c *call, out *output) bool {
	switch name {
	case "foreach-object":
		in.forEachObject(c, out)
	case "where-object":
		in.whereObject(c, out)
	case "select-object":
		in.selectObject(c, out)
	case "select-string":
		if !c.isPiped || !args(c.input).Known() || c.has("notmatch") || c.has("simplematch") {
			return false
		}
		in.selectString(c, out)
	case "sort-object":
		in.sortObject(c, out)
	case "measure-object":
		*out = append(*out, in.measure(c.input))
	case "write-output":
		if given, has := c.find("inputobject"); has {
			c.positional = args{given}
		}
		*out = append(*out, c.input...)
		for _, v := range c.positional {
			in.emit(v, out)
		}
	case "write-host", "write-verbose", "write-warning", "write-error", "write-debug", "write-information", "out-host", "out-default":
		if given, has := c.find("object", "message", "messagedata"); has {
			c.positional = args{given}
		}
		in.Print(in.text(collapse(slices.Concat(output(c.positional), c.input))), !c.has("nonewline"))
	case "out-null":
		in.sawOutput(c.input)
	case "out-string":
		*out = append(*out, in.lines(c.takeOrInput("inputobject")))
	case "join-string":
		separator, _ := c.find("separator")
		*out = append(*out, in.join(collapse(c.input), interpret.Text(separator)))
	case "wait-job", "receive-job":
		in.emit(c.takeOrInput("job"), out)
	default:
		return false
	}
	return true
}

// lines words a value with a line for each item.
func (in *interpreter) lines(v value) value {
	joined := in.join(v, "\r\n")
	if u, is := joined.(unknown); is && interpret.Text(u) == interpret.Text(unknown{}) {
		return u
	}
	return in.Concat(joined, "\r\n")
}

// withItem runs a block in the caller's scope, with $_ set.
func (in *interpreter) withItem(b *block, item value, out *output) {
	b.callee.Calls++
	in.define("_", item)
	// List.ForEach takes a delegate, which names its item.
	if len(b.Params) > 0 {
		in.define(b.Params[0].Name, item)
	}
	in.part(b.Process, out)
	in.part(b.Statements, out)
}

func (in *interpreter) forEachObject(c *call, out *output) {
	var blocks []*block
	given := slices.Clone(c.positional)
	for _, name := range []string{"process", "parallel", "membername"} {
		if v, has := c.find(name); has {
			given = append(args{v}, given...)
			break
		}
	}
	for _, v := range given {
		for _, item := range in.enumerate(v) {
			if b, is := item.(*block); is {
				blocks = append(blocks, b)
			}
		}
	}
	if object, has := c.find("inputobject"); has {
		c.input = []value{object}
	}
	if len(blocks) == 0 {
		in.emit(in.each(c.input, func(item value) value { return in.memberNamed(item, given) }), out)
		return
	}
	first, _ := c.find("begin")
	last, _ := c.find("end")
	if len(blocks) > 1 && first == nil {
		first, blocks = blocks[0], blocks[1:]
	}
	if len(blocks) > 1 && last == nil {
		last, blocks = blocks[len(blocks)-1], blocks[:len(blocks)-1]
	}
	defer in.define("_", in.load("_"))
	if b, has := first.(*block); has {
		in.withItem(b, nil, out)
	}
	if items := c.input; len(items) > 0 {
		in.Loop(true, func() bool {
			for _, b := range blocks {
				in.withItem(b, items[0], out)
			}
			items = items[1:]
			return len(items) > 0 && in.jump == onward
		})
	}
	if b, has := last.(*block); has {
		in.withItem(b, nil, out)
	}
}

// memberNamed reads the property, or calls the method, that the first argument names.
func (in *interpreter) memberNamed(object value, a args) value {
	member := in.property(object, a.Text(0))
	if method, is := member.(*bound); is {
		return method.invoke(a[min(1, len(a)):])
	}
	return member
}

// keyOf works out a property, or a block, for an item.
func (in *interpreter) keyOf(key, item value) value {
	switch k := key.(type) {
	case nil:
		return item
	case *block:
		var out output
		in.withItem(k, item, &out)
		return collapse(out)
	}
	return in.property(item, interpret.Text(key))
}

func (in *interpreter) whereObject(c *call, out *output) {
	defer in.define("_", in.load("_"))
	key := c.take("filterscript", "property")
	for _, item := range c.input {
		holds := in.keyOf(key, item)
		if _, isBlock := key.(*block); !isBlock && len(c.named) > 0 {
			test := c.named[len(c.named)-1]
			holds = in.binary(test.name, holds, test.value)
		}
		switch in.truth(holds) {
		case true:
			*out = append(*out, item)
		case false:
		default:
			*out = append(*out, interpret.Like(interpret.Text(item), item, holds))
		}
	}
}

func (in *interpreter) selectObject(c *call, out *output) {
	items := c.input
	if interpret.IsUnknown(collapse(items)) {
		*out = append(*out, interpret.Derived(items...))
		return
	}
	count := func(name string, fallback int) int {
		v, _ := c.find(name)
		return min(max(args{v}.Int(0, fallback), 0), len(items))
	}
	items = items[count("skip", 0):]
	items = items[:count("first", len(items))]
	items = items[len(items)-count("last", len(items)):]
	if places, has := c.find("index"); has {
		items = in.enumerate(in.index(&list{Items: items}, places))
	}
	if c.has("unique") {
		seen := &interpret.Map{}
		for _, item := range items {
			seen.Put(in.Machine, item, nil)
		}
		items = seen.Keys
	}
	key, _ := c.find("expandproperty")
	if columns := c.take("property"); columns != nil && key == nil {
		in.emit(in.each(items, func(item value) value { return in.project(item, in.enumerate(columns)) }), out)
		return
	}
	in.emit(in.each(items, func(item value) value { return in.keyOf(key, item) }), out)
}

// project makes an object of some of an item's properties, which may be calculated.
func (in *interpreter) project(item value, columns []value) value {
	if slices.Contains(columns, "*") {
		return item
	}
	made := &interpret.Map{IgnoresCase: true}
	for _, column := range columns {
		name, key := column, column
		if table, is := column.(*interpret.Map); is {
			calculated := &call{}
			for i, field := range table.Keys {
				calculated.named = append(calculated.named, argument{strings.ToLower(interpret.Text(field)), table.Values[i]})
			}
			name, key = calculated.take("name", "label"), calculated.take("expression")
		}
		made.Put(in.Machine, name, in.keyOf(key, item))
	}
	return made
}

func (in *interpreter) selectString(c *call, out *output) {
	regex := in.regex(c.take("pattern"), true)
	for _, line := range c.input {
		matches := clr.Call(in.Machine, regex, "Matches", args{in.text(line)})
		found, known := matches.(*list)
		if !known {
			*out = append(*out, matches)
		} else if len(found.Items) > 0 {
			if !c.has("allmatches") {
				found.Items = found.Items[:1]
			}
			info := &interpret.Map{IgnoresCase: true}
			info.Put(in.Machine, "line", line)
			info.Put(in.Machine, "matches", found)
			*out = append(*out, info)
		}
	}
}

func (in *interpreter) sortObject(c *call, out *output) {
	defer in.define("_", in.load("_"))
	key := c.take("property")
	pairs := make([][2]value, len(c.input))
	in.Step(8 * len(pairs))
	for i, item := range c.input {
		pairs[i] = [2]value{in.keyOf(key, item), item}
		if interpret.IsUnknown(pairs[i][0]) {
			*out = append(*out, interpret.Derived(c.input...))
			return
		}
	}
	slices.SortStableFunc(pairs, func(a, b [2]value) int { return clr.Order(a[0], b[0]) })
	if c.has("unique") {
		pairs = slices.CompactFunc(pairs, func(a, b [2]value) bool { return clr.Order(a[0], b[0]) == 0 })
	}
	if c.has("descending") {
		slices.Reverse(pairs)
	}
	for _, pair := range pairs {
		*out = append(*out, pair[1])
	}
}

func (in *interpreter) measure(items []value) value {
	if len(items) == 0 || !args(items).Known() {
		return interpret.Derived(items...)
	}
	in.Step(len(items))
	var sum value = int64(0)
	for _, item := range items {
		sum = in.arithmetic('+', sum, item)
	}
	result := &interpret.Map{IgnoresCase: true}
	result.Put(in.Machine, "count", int64(len(items)))
	result.Put(in.Machine, "sum", sum)
	result.Put(in.Machine, "maximum", slices.MaxFunc(items, clr.Order))
	result.Put(in.Machine, "minimum", slices.MinFunc(items, clr.Order))
	return result
}
