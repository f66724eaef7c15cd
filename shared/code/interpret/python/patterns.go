package python

import (
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pattern"
	"tribunal/shared/code/interpret/pure"
)

// patterns holds the module re.
func patterns() models {
	names := []string{"sub", "findall", "finditer", "split", "match", "search", "fullmatch"}
	all := models{"re.compile": func(p *interpreter, source call) Value {
		compiled := object{}
		for _, name := range names {
			compiled[name] = native(func(c call) Value {
				c.keywords = append(c.keywords, keywordArgument{"flags", source.get(1, "flags")})
				return p.callBuiltin("re."+name, c.after(source.At(0)))
			})
		}
		return compiled
	}}
	for _, name := range names {
		all["re."+name] = func(p *interpreter, c call) Value { return p.match(name, c) }
	}
	return all
}

// match is one place where a pattern was found.
type match struct {
	*pattern.Pattern
	units  []uint16
	bounds []int
	model  Value
}

func (m match) between(start, end int) Value {
	s := pure.FromUnits(m.units[start:end])
	if _, isBytes := m.model.(*interpret.Bytes); isBytes {
		return &interpret.Bytes{Data: pure.Latin1.Encode(s)}
	}
	return s
}

func (m match) group(key Value) Value {
	at := interpret.Args{key}.Int(0, 0)
	if name, ok := key.(string); ok {
		at = slices.Index(m.Names, name)
	}
	if at < 0 || at >= len(m.Names) || m.bounds[2*at] < 0 || m.bounds[2*at+1] < m.bounds[2*at] {
		return nil
	}
	return m.between(m.bounds[2*at], m.bounds[2*at+1])
}

func (m match) groups() (all tuple) {
	for i := 1; i < len(m.Names); i++ {
		all = append(all, m.group(int64(i)))
	}
	return all
}

func (m match) object() Value {
	group := native(func(c call) Value { return m.group(c.At(0)) })
	return object{
		"group": group, "__getitem__": group, "groups": native(func(call) Value { return m.groups() }),
		"start": native(func(call) Value { return int64(m.bounds[0]) }), "end": native(func(call) Value { return int64(m.bounds[1]) }),
	}
}

func letters(v Value) string {
	if data, isBytes := v.(*interpret.Bytes); isBytes {
		return pure.Latin1.Decode(data.Data)
	}
	return raw(v)
}

func (p *interpreter) pattern(source string, flags int) *pattern.Pattern {
	key := strconv.Itoa(flags) + " " + source
	compiled, known := p.patterns[key]
	if !known {
		compiled, _ = pattern.Compile(source, pattern.Flags{IgnoreCase: flags&2 != 0, Multiline: flags&8 != 0, DotAll: flags&16 != 0})
		p.pay(100 + 10*len(source))
		if compiled != nil {
			p.AllocEach(compiled.Size(), 64)
		}
		p.patterns[key] = compiled
	}
	return compiled
}

func (p *interpreter) match(name string, c call) Value {
	subject, source, flags := c.At(1), letters(c.At(0)), c.number(2, "flags", 0)
	switch name {
	case "sub":
		subject, flags = c.At(2), c.number(4, "flags", 0)
	case "fullmatch":
		source = "(?:" + source + ")$"
	}
	m := match{Pattern: p.pattern(source, flags), units: p.Units(letters(subject)), model: subject}
	if m.Pattern == nil || !isText(subject) {
		return interpret.Unknown{}
	}
	found, last := &interpret.List{}, 0
	for from, count := 0, 0; name != "sub" || count == 0 || count != c.number(3, "count", 0); count++ {
		m.bounds = m.Find(pattern.Units(m.units), from, strings.HasSuffix(name, "match"), p.pay)
		if m.bounds == nil {
			break
		}
		p.Alloc(len(m.Names) * (m.bounds[1] - m.bounds[0]))
		switch groups := m.groups(); {
		case name == "sub":
			p.extend(found, m.between(last, m.bounds[0]), p.replacement(m, c.At(1)))
		case name == "split":
			p.extend(found, append(tuple{m.between(last, m.bounds[0])}, groups...)...)
		case name == "findall" && len(groups) > 1:
			p.extend(found, groups)
		case name == "findall":
			p.extend(found, m.group(int64(len(groups))))
		case name == "finditer":
			p.Alloc(512)
			p.extend(found, m.object())
		default:
			return m.object()
		}
		last, from = m.bounds[1], max(m.bounds[1], m.bounds[0]+1)
	}
	switch name {
	case "sub":
		return p.join(sameKind(subject, ""), tuple(append(found.Items, m.between(last, len(m.units)))))
	case "split":
		p.extend(found, m.between(last, len(m.units)))
	case "match", "search", "fullmatch":
		return nil
	}
	return found
}

func (p *interpreter) replacement(m match, with Value) Value {
	if !isText(with) {
		return p.call(with, given(m.object()))
	}
	parts := strings.Split(p.NewText(raw(with)), `\`)
	for i := 1; i < len(parts); i++ {
		if part := parts[i]; part != "" && isDigit(part[0]) {
			parts[i] = p.NewText(raw(m.group(int64(part[0]-'0')))) + part[1:]
		} else {
			parts[i] = unescape(`\`+part, false)
		}
	}
	return strings.Join(parts, "")
}
