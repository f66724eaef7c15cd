package python

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"tribunal/shared/code/interpret"
)

const blanks = " \t\n\r\v\f"

// textMethod serves text and bytes.
func (p *interpreter) textMethod(self Value, name string, c call) Value {
	s := raw(self)
	p.pay(len(s) / 64)
	switch name {
	case "join":
		return p.join(self, c.At(0))
	case "format":
		return p.format(s, c)
	case "format_map":
		return p.format(s, call{keywords: p.keywordsOf(c.At(0))})
	}
	if !c.all().Known() && name != "replace" {
		return interpret.Derived(append(c.all(), self)...)
	}
	switch name {
	case "encode", "decode":
		return p.recode(self, c.text(0, "encoding", "utf-8"), name == "encode")
	case "hex":
		return p.NewText(hex.EncodeToString([]byte(s)))
	case "translate":
		return p.translate(self, c)
	case "split", "rsplit", "splitlines", "partition", "rpartition":
		parts := p.split(s, name, c)
		list := p.NewList(len(parts))
		for i, part := range parts {
			list.Items[i] = sameKind(self, part)
		}
		if strings.HasSuffix(name, "partition") {
			return tuple(list.Items)
		}
		return list
	case "find", "index", "rfind", "rindex":
		return p.find(self, name, c)
	case "count":
		return int64(strings.Count(s, needle(c.At(0))))
	case "startswith", "endswith":
		options, isMany := c.At(0).(tuple)
		if !isMany {
			options = tuple{c.At(0)}
		}
		s = raw(p.item(self, bounds{start: c.At(1)}))
		return slices.ContainsFunc(options, func(o Value) bool {
			return name == "startswith" && strings.HasPrefix(s, raw(o)) || name == "endswith" && strings.HasSuffix(s, raw(o))
		})
	}
	if test := letterTest(name); test != nil {
		return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !test(r) })
	}
	if changed, ok := p.changed(s, name, c); ok {
		return sameKind(self, interpret.Like(p.NewText(changed), c.Args...))
	}
	return interpret.Unknown{}
}

func (p *interpreter) changed(s, name string, c call) (string, bool) {
	switch name {
	case "replace":
		p.AllocEach(strings.Count(s, raw(c.At(0))), len(raw(c.At(1))))
		return strings.Replace(s, raw(c.At(0)), raw(c.At(1)), c.Int(2, -1)), true
	case "strip":
		return strings.Trim(s, c.text(0, "", blanks)), true
	case "lstrip":
		return strings.TrimLeft(s, c.text(0, "", blanks)), true
	case "rstrip":
		return strings.TrimRight(s, c.text(0, "", blanks)), true
	case "removeprefix":
		return strings.TrimPrefix(s, raw(c.At(0))), true
	case "removesuffix":
		return strings.TrimSuffix(s, raw(c.At(0))), true
	case "lower", "casefold":
		return strings.ToLower(s), true
	case "upper":
		return strings.ToUpper(s), true
	case "capitalize":
		_, size := utf8.DecodeRuneInString(s)
		return strings.ToUpper(s[:size]) + strings.ToLower(s[size:]), true
	case "title":
		return cases.Title(language.Und).String(s), true
	case "swapcase":
		return strings.Map(otherCase, s), true
	case "zfill":
		return p.padded(s, c.Int(0, 0), "0", ">"), true
	case "ljust", "rjust", "center":
		side := map[string]string{"ljust": "<", "rjust": ">", "center": "^"}[name]
		return p.padded(s, c.Int(0, 0), c.text(1, "", " "), side), true
	case "copy", "tobytes":
		return s, true
	}
	return "", false
}

func otherCase(r rune) rune {
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	}
	return unicode.ToUpper(r)
}

func letterTest(name string) func(rune) bool {
	switch name {
	case "isdigit", "isdecimal", "isnumeric":
		return unicode.IsDigit
	case "isalpha":
		return unicode.IsLetter
	case "isalnum":
		return func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	case "isspace":
		return unicode.IsSpace
	case "isupper":
		return unicode.IsUpper
	case "islower":
		return unicode.IsLower
	case "isprintable":
		return unicode.IsPrint
	case "isascii":
		return func(r rune) bool { return r < utf8.RuneSelf }
	}
	return nil
}

func (p *interpreter) join(separator, items Value) Value {
	parts := p.items(items)
	if _, isBytes := separator.(*interpret.Bytes); isBytes {
		parts = slices.Clone(parts)
		for i, part := range parts {
			if isText(part) {
				parts[i] = raw(part)
			}
		}
	}
	return sameKind(separator, p.Join(parts, raw(separator)))
}

func (p *interpreter) split(s, name string, c call) []string {
	separator, most := c.text(0, "sep", ""), c.number(1, "maxsplit", -1)
	p.Alloc(len(s))
	switch {
	case name == "splitlines":
		return strings.Split(strings.TrimSuffix(strings.ReplaceAll(s, "\r\n", "\n"), "\n"), "\n")
	case strings.HasSuffix(name, "partition"):
		at := strings.Index(s, separator)
		if name == "rpartition" {
			at = strings.LastIndex(s, separator)
		}
		if at < 0 {
			return []string{s, "", ""}
		}
		return []string{s[:at], separator, s[at+len(separator):]}
	}
	parts := strings.Fields(s)
	if separator != "" {
		parts = strings.Split(s, separator)
	}
	if most < 0 || most >= len(parts) {
		return parts
	}
	separator = cmp.Or(separator, " ")
	if name == "rsplit" {
		return append([]string{strings.Join(parts[:len(parts)-most], separator)}, parts[len(parts)-most:]...)
	}
	return append(parts[:most], strings.Join(parts[most:], separator))
}

func (p *interpreter) find(self Value, name string, c call) Value {
	length, _ := p.length(self).(int64)
	part, first := self, 0
	if len(c.Args) > 1 {
		within := bounds{start: c.At(1), stop: c.At(2)}
		part, first = p.item(self, within), within.within(int(length)).start
	}
	s, search := raw(part), strings.Index
	if name[0] == 'r' {
		search = strings.LastIndex
	}
	at := search(s, needle(c.At(0)))
	if _, isString := self.(string); isString && at > 0 {
		at = utf8.RuneCountInString(s[:at])
	}
	switch {
	case at >= 0:
		return int64(first + at)
	case strings.HasSuffix(name, "index"):
		raise("ValueError")
	}
	return int64(-1)
}

func (p *interpreter) translate(self Value, c call) Value {
	p.pay(len(raw(self)))
	if data, isBytes := self.(*interpret.Bytes); isBytes {
		table, dropped := c.Bytes(0), c.text(1, "delete", "")
		var out []byte
		for _, b := range data.Data {
			if strings.IndexByte(dropped, b) >= 0 {
				continue
			} else if int(b) < len(table) {
				b = table[b]
			}
			out = append(out, b)
		}
		return p.NewBytes(out)
	}
	table, ok := c.At(0).(*dict)
	if !ok {
		return interpret.Unknown{}
	}
	var parts []Value
	for _, r := range raw(self) {
		var part Value = int64(r)
		if at, has := table.places[part]; has {
			part = table.values[at]
		}
		if code, isCode := part.(int64); isCode {
			part = string(rune(code))
		}
		parts = append(parts, part)
	}
	return p.Join(parts, "")
}

func (p *interpreter) makeTranslation(c call) Value {
	table := &dict{}
	code := func(v Value) Value {
		if s, ok := v.(string); ok {
			r, _ := utf8.DecodeRuneInString(s)
			return int64(r)
		}
		return v
	}
	pairs := p.pairs(c.At(0))
	if len(c.Args) > 1 {
		pairs = p.items(p.zip(given(c.At(0), c.At(1))))
	}
	for _, pair := range pairs {
		both := p.unpack(pair, 2, -1)
		p.put(table, code(both[0]), both[1])
	}
	for _, r := range c.text(2, "", "") {
		p.put(table, int64(r), nil)
	}
	return table
}
