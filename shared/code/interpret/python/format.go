package python

import (
	"cmp"
	"fmt"
	"iter"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/text/lazy"
)

// str is what str() gives.
func (p *interpreter) str(v Value) Value {
	switch v.(type) {
	case string, interpret.Unknown:
		return v
	}
	if own, ok := p.special(v, "__str__", call{}); ok {
		return own
	}
	written := p.repr(v)
	if strings.Contains(written, effect.Unknown) {
		return interpret.Unknown{Text: written, From: interpret.Sources(p.flat(v)...)}
	}
	return written
}

func (p *interpreter) repr(v Value) string {
	p.enter()
	defer func() { p.depth-- }()
	joined := func(items []Value) string {
		parts := make([]string, len(items))
		for i, item := range items {
			parts[i] = p.repr(item)
		}
		return p.NewText(strings.Join(parts, ", "))
	}
	switch v := v.(type) {
	case nil:
		return "None"
	case string:
		return p.NewText(quoted(v, false))
	case *interpret.Bytes:
		return p.NewText("b" + quoted(raw(v), true))
	case *big.Int:
		p.pay(v.BitLen())
		return v.String()
	case float64:
		if written := strconv.FormatFloat(v, 'f', -1, 64); strings.Contains(written, ".") {
			return written
		}
		return fmt.Sprintf("%.1f", v)
	case *interpret.List:
		return "[" + joined(v.Items) + "]"
	case tuple:
		if len(v) == 1 {
			return "(" + joined(v) + ",)"
		}
		return "(" + joined(v) + ")"
	case *dict:
		if v.isSet {
			return "{" + joined(v.keys) + "}"
		}
		parts := make([]string, len(v.keys))
		for i, key := range v.keys {
			parts[i] = p.repr(key) + ": " + p.repr(v.values[i])
		}
		return p.NewText("{" + strings.Join(parts, ", ") + "}")
	case builtin:
		if strings.Contains(" str int bool float bytes list tuple dict set type ", " "+string(v)+" ") {
			return "<class '" + string(v) + "'>"
		}
		return "<built-in function " + string(v) + ">"
	}
	return interpret.Text(v)
}

func quoted(s string, isBytes bool) string {
	quote := byte('\'')
	if strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		quote = '"'
	}
	out := []byte{quote}
	for _, c := range []byte(s) {
		switch at := strings.IndexByte("\n\r\t", c); {
		case at >= 0:
			out = append(out, '\\', "nrt"[at])
		case c == quote || c == '\\':
			out = append(out, '\\', c)
		case c < ' ' || c == 0x7f || c > 0x7f && isBytes:
			out = fmt.Appendf(out, `\x%02x`, c)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, quote))
}

// templatePart is some literal text of an f-string or of str.format, and the field after it.
type templatePart struct {
	literal, expression, conversion, format string
	isField                                 bool
}

func templateParts(template string) iter.Seq[templatePart] {
	return func(yield func(templatePart) bool) {
		for template != "" {
			at := strings.IndexAny(template, "{}")
			var part templatePart
			switch {
			case at < 0 || at == len(template)-1:
				part.literal, template = template, ""
			case template[at+1] == template[at]:
				part.literal, template = template[:at+1], template[at+2:]
			default:
				literal := template[:at]
				part, template = readField(template[at+1:])
				part.literal = literal
			}
			if !yield(part) {
				return
			}
		}
	}
}

func readField(s string) (part templatePart, rest string) {
	var quote byte
	depth, colon, end := 0, -1, 0
	for ; end < len(s) && (s[end] != '}' || depth > 0 || quote != 0); end++ {
		switch c := s[end]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '"' || c == '\'') && colon < 0:
			quote = c
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == ':' && depth == 0 && colon < 0:
			colon = end
		}
	}
	part = templatePart{expression: s[:end], isField: true}
	if colon >= 0 {
		part.expression, part.format = s[:colon], s[colon+1:end]
	}
	if at := len(part.expression) - 2; at >= 0 && part.expression[at] == '!' {
		part.expression, part.conversion = part.expression[:at], part.expression[at+1:]
	}
	return part, s[min(end+1, len(s)):]
}

// format is str.format.
func (p *interpreter) format(template string, c call) Value {
	var parts []Value
	next := 0
	for part := range templateParts(template) {
		p.pay(4)
		parts = append(parts, part.literal)
		if !part.isField {
			continue
		}
		name, key, isIndexed := strings.Cut(strings.TrimSuffix(part.expression, "]"), "[")
		at, err := strconv.Atoi(name)
		if name == "" {
			at = next
			next++
		} else if err != nil {
			at = -1
		}
		value := c.get(at, name)
		if strings.Contains(name, ".") {
			value = interpret.Unknown{}
		} else if index, err := strconv.ParseInt(key, 10, 64); err == nil {
			value = p.item(value, index)
		} else if isIndexed {
			value = p.item(value, key)
		}
		parts = append(parts, p.formatField(value, part.conversion, part.format))
	}
	return p.Join(parts, "")
}

var specification = lazy.Regexp(`^(?:(.)?([<>^=]))?[-+ ]?(#)?(0)?(\d*)[,_]?(?:\.(\d{1,3}))?([a-zA-Z%])?$`)

func (p *interpreter) formatField(v Value, conversion, format string) Value {
	if conversion == "r" || conversion == "a" {
		v = interpret.Like(p.repr(v), v)
	}
	if format == "" || interpret.IsUnknown(v) {
		return p.str(v)
	}
	p.pay(20)
	parts := specification().FindStringSubmatch(format)
	if parts == nil {
		return interpret.Unknown{}
	}
	fill, side, isMarked, verb := cmp.Or(parts[1], parts[4], " "), parts[2], parts[3] != "", parts[7]
	width, _ := strconv.Atoi(parts[5])
	precision, err := strconv.Atoi(parts[6])
	if err != nil {
		precision = 6
	}
	written := raw(p.str(v))
	f, isNumber := asFloat(v)
	switch n, isInt := asBig(v); {
	case isInt && verb == "c":
		written = string(rune(n.Int64()))
	case isInt && verb != "" && strings.Contains("bodxX", verb):
		written = fmt.Sprintf("%"+verb, n)
		if isMarked && verb != "d" {
			written = "0" + verb + written
		}
	case isNumber && verb == "d":
		written = strconv.Itoa(int(f))
	case isNumber && verb != "" && strings.Contains("efg", verb):
		written = strconv.FormatFloat(f, verb[0], precision, 64)
	case !isNumber && parts[6] != "":
		written = string([]rune(written)[:min(precision, utf8.RuneCountInString(written))])
	}
	if side == "" && !isNumber {
		side = "<"
	}
	return p.padded(written, width, fill, side)
}

func (p *interpreter) padded(s string, width int, fill, side string) string {
	missing := max(width-utf8.RuneCountInString(s), 0)
	p.AllocEach(missing, len(fill))
	before := missing
	switch side {
	case "<":
		before = 0
	case "^":
		before = missing / 2
	}
	return strings.Repeat(fill, before) + s + strings.Repeat(fill, missing-before)
}

// percent is the % operator of text.
func (p *interpreter) percent(template string, operand Value) Value {
	values, isTuple := operand.(tuple)
	if !isTuple {
		values = tuple{operand}
	}
	var parts []Value
	for {
		p.pay(4)
		before, rest, found := strings.Cut(template, "%")
		parts = append(parts, before)
		var value Value = interpret.Derived(operand)
		isKeyed := strings.HasPrefix(rest, "(")
		if isKeyed {
			key, after, _ := strings.Cut(rest[1:], ")")
			rest, value = after, p.item(operand, key)
		}
		after := strings.TrimLeft(rest, "-+ #.0123456789")
		if !found || after == "" {
			return p.Join(parts, "")
		}
		flags, verb := rest[:len(rest)-len(after)], after[:1]
		template = after[1:]
		if verb == "%" {
			parts = append(parts, "%")
			continue
		}
		if !isKeyed && len(values) > 0 {
			value, values = values[0], values[1:]
		}
		if left, isLeft := strings.CutPrefix(flags, "-"); isLeft {
			flags = "<" + left
		} else if flags != "" && verb == "s" {
			flags = ">" + flags
		}
		if verb == "s" || verb == "r" {
			parts = append(parts, p.formatField(value, verb, flags))
		} else {
			parts = append(parts, p.formatField(value, "", flags+strings.Replace(verb, "i", "d", 1)))
		}
	}
}
