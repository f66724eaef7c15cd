package interpret

import (
	"strings"
	"unsafe"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret/pattern"
	"tribunal/shared/code/interpret/pure"
)

// NewBytes pays for bytes, and returns them as a value.
func (m *Machine) NewBytes(data []byte) *Bytes {
	m.Alloc(len(data))
	return &Bytes{Data: data}
}

// NewText pays for a string.
func (m *Machine) NewText(s string) string {
	m.Alloc(len(s))
	return s
}

// ItemSize is what one item of a list costs.
const ItemSize = 24

// NewList pays for a list of nils.
func (m *Machine) NewList(length int) *List {
	m.AllocEach(length, ItemSize)
	return &List{Items: make([]Value, max(length, 0))}
}

// Strings makes a list of strings.
func (m *Machine) Strings(parts []string) *List {
	list := m.NewList(len(parts))
	for i, part := range parts {
		list.Items[i] = part
	}
	return list
}

// Items returns what a list or an array of bytes holds. A list's items are shared.
func (m *Machine) Items(v Value) ([]Value, bool) {
	switch v := v.(type) {
	case *List:
		return v.Items, true
	case *Bytes:
		items := m.NewList(len(v.Data)).Items
		for i, b := range v.Data {
			items[i] = int64(b)
			if v.Taint != nil {
				items[i] = *v.Taint
			}
		}
		return items, true
	}
	return nil, false
}

// Chars returns the characters of a string.
func (m *Machine) Chars(s string) *List {
	units := m.Units(s)
	list := m.NewList(len(units))
	for i, unit := range units {
		list.Items[i] = Char(unit)
	}
	return list
}

// Units returns a string as UTF-16, which must not be changed. A loop that indexes a long string converts it once.
func (m *Machine) Units(s string) []uint16 {
	if len(s) <= 16 {
		return pure.Units(s)
	}
	for i := range m.decoded {
		if isSame(m.decoded[i].text, s) {
			if m.oldest == i {
				m.oldest = (i + 1) % len(m.decoded)
			}
			return m.decoded[i].units
		}
	}
	m.Step(len(s) / 32)
	units := pure.Units(s)
	m.decoded[m.oldest] = decodedText{s, units}
	m.oldest = (m.oldest + 1) % len(m.decoded)
	return units
}

// isSame reports whether two strings share their memory, which unlike == takes constant time.
func isSame(a, b string) bool {
	return len(a) == len(b) && unsafe.StringData(a) == unsafe.StringData(b)
}

// Concat joins two values as text. A loop that adds to one string takes linear time.
func (m *Machine) Concat(a, b Value) Value {
	left, right := Text(a), Text(b)
	if right == effect.Unknown && strings.HasSuffix(left, right) {
		right = ""
	}
	joined := m.concat(left, right)
	if IsUnknown(a) || IsUnknown(b) {
		return Unknown{Text: joined, From: Sources(a, b)}
	}
	return joined
}

func (m *Machine) concat(a, b string) string {
	if len(a) < 128 {
		return m.NewText(a + b)
	}
	for i := range m.builders {
		if builder := &m.builders[i]; isSame(builder.String(), a) {
			m.Alloc(2 * len(b))
			builder.WriteString(b)
			return builder.String()
		}
	}
	m.Alloc(len(a) + len(b))
	m.builder = (m.builder + 1) % len(m.builders)
	builder := &m.builders[m.builder]
	builder.Reset()
	builder.Grow(len(a) + len(b))
	builder.WriteString(a)
	builder.WriteString(b)
	return builder.String()
}

// Join joins values as text. The result is unknown, with what is known of it, if one of them is.
func (m *Machine) Join(items []Value, separator string) Value {
	var joined strings.Builder
	m.Step(len(items) / 4)
	for i, item := range items {
		part := Text(item)
		m.Alloc(len(part) + len(separator))
		if separator == "" && part == effect.Unknown && strings.HasSuffix(joined.String(), part) {
			continue
		}
		if i > 0 {
			joined.WriteString(separator)
		}
		joined.WriteString(part)
	}
	return Like(joined.String(), items...)
}

// Replace replaces text, at most count times if that is not negative.
func (m *Machine) Replace(s, old, with string, count int, ignoreCase bool) string {
	if old == "" {
		return s
	}
	parts := pure.Split(s, old, count, ignoreCase)
	m.Scan(len(s))
	m.Step(len(parts) / 8)
	m.AllocEach(len(parts)-1, len(with))
	return m.NewText(strings.Join(parts, with))
}

type patternKey struct {
	source string
	flags  pattern.Flags
}

// Compile returns a regular expression, or nil if it cannot be read.
func (m *Machine) Compile(source string, flags pattern.Flags) *pattern.Pattern {
	m.Step(len(source) / 4)
	compiled, known := m.patterns[patternKey{source, flags}]
	if known {
		return compiled
	}
	m.Step(100 + 10*len(source) + 1000*strings.Count(source, "{"))
	compiled, _ = pattern.Compile(source, flags)
	if compiled != nil {
		m.AllocEach(compiled.Size(), 64)
	}
	if m.patterns == nil {
		m.patterns = map[patternKey]*pattern.Pattern{}
	}
	m.patterns[patternKey{source, flags}] = compiled
	return compiled
}

// Like returns a text that was made from values. If one of them is unknown, so is the result.
func Like(s string, made ...Value) Value {
	if Args(made).Known() {
		return s
	}
	return Unknown{Text: s, From: Sources(made...)}
}
