package clr

import (
	"fmt"
	"strconv"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pure"
)

// Format is String.Format.
func Format(m *machine, format value, a args) value {
	parts := []value{}
	rest := interpret.Text(format)
	for rest != "" {
		m.Step(1)
		at := strings.IndexAny(rest, "{}")
		if at < 0 || at == len(rest)-1 {
			break
		}
		parts = append(parts, rest[:at])
		if rest[at] == rest[at+1] {
			parts, rest = append(parts, rest[at:at+1]), rest[at+2:]
			continue
		}
		item, after, _ := strings.Cut(rest[at+1:], "}")
		item, style, _ := strings.Cut(item, ":")
		number, width, _ := strings.Cut(item, ",")
		place, err := strconv.Atoi(strings.TrimSpace(number))
		if err != nil || place < 0 || place >= len(a) {
			return interpret.Derived(append(args{format}, a...)...)
		}
		shown := formatValue(m, a[place], style)
		if columns, _ := strconv.Atoi(strings.TrimSpace(width)); columns != 0 && !interpret.IsUnknown(shown) {
			shown = pad(m, interpret.Text(shown), max(columns, -columns), " ", columns > 0)
		}
		parts, rest = append(parts, shown), after
	}
	joined := m.Join(append(parts, rest), "")
	return interpret.Like(interpret.Text(joined), joined, format)
}

// formatValue is ToString, with the formats that decoders use.
func formatValue(m *machine, v value, style string) value {
	n, isWhole := v.(int64)
	_, isReal := v.(float64)
	switch v := v.(type) {
	case interpret.Unknown:
		return v
	case *builder:
		return v.content
	case string, interpret.Char, bool, nil, fmt.Stringer:
		return interpret.Text(v)
	}
	if style == "" && (isWhole || isReal) {
		return interpret.Text(v)
	}
	if !isWhole {
		return interpret.Derived(v)
	}
	digits, _ := strconv.Atoi(style[1:])
	switch {
	case style[0] == 'x' || style[0] == 'X':
		if n < 0 && n >= -1<<31 {
			n = int64(uint32(n))
		}
		return pad(m, fmt.Sprintf("%"+style[:1], uint64(n)), digits, "0", true)
	case (style[0] == 'd' || style[0] == 'D') && n >= 0:
		return pad(m, interpret.Text(n), digits, "0", true)
	case strings.Trim(style, "0") == "" && n >= 0:
		return pad(m, interpret.Text(n), len(style), "0", true)
	}
	return interpret.Unknown{}
}

// builder is a StringBuilder.
type builder struct{ content value }

func (*builder) Class() string    { return "StringBuilder" }
func (b *builder) String() string { return interpret.Text(b.content) }
func (b *builder) Sources() []int { return interpret.Sources(b.content) }

func (b *builder) Set(m *machine, member string, v value) {
	if member == "length" {
		b.content = Call(m, b.content, "substring", args{int64(0), v})
	}
}

func (b *builder) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "append", "write":
		added := a.At(0)
		if _, isArray := added.(*list); isArray {
			added = textOf(m, added)
		}
		if len(a) == 2 {
			added = pad(m, "", a.Int(1, 0), interpret.Text(added), true)
		} else if len(a) == 3 {
			added = Call(m, added, "substring", a[1:])
		}
		b.content = m.Concat(b.content, added)
	case "appendline", "writeline":
		b.content = m.Concat(m.Concat(b.content, a.At(0)), "\r\n")
	case "appendformat":
		b.content = m.Concat(b.content, Format(m, a.At(0), spread(m, a[min(1, len(a)):])))
	case "insert", "remove", "replace":
		b.content = Call(m, b.content, member, a)
	case "clear":
		b.content = ""
	case "set_chars", "set_item":
		b.content = Call(m, Call(m, b.content, "remove", args{a.At(0), int64(1)}), "insert", a)
	case "tostring":
		if len(a) == 2 {
			return Call(m, b.content, "substring", a), true
		}
		return b.content, true
	case "length", "chars", "item":
		return Call(m, b.content, member, a), true
	default:
		return nil, false
	}
	return b, true
}

// encoding is an Encoding.
type encoding struct {
	interpret.Bag
	charset pure.Charset
}

func newEncoding(charset pure.Charset) *encoding {
	return &encoding{interpret.Bag{Name: "Text.Encoding"}, charset}
}

func (e *encoding) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "getstring":
		return m.Decode(e.charset, span(a.At(0), a, 1)), true
	case "getchars":
		return Call(m, m.Decode(e.charset, span(a.At(0), a, 1)), "tochararray", nil), true
	case "getbytes":
		return m.Encode(e.charset, interpret.Like(textOf(m, a.At(0)), a.At(0))), true
	case "getbytecount":
		return Call(m, m.Encode(e.charset, a.At(0)), "length", nil), true
	}
	return nil, false
}

// charsetAmong returns the encoding among the arguments, or UTF-8.
func charsetAmong(a args) pure.Charset {
	for _, v := range a {
		if e, is := v.(*encoding); is {
			return e.charset
		}
	}
	return pure.UTF8
}
