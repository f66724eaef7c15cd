package clr

import (
	"slices"
	"strings"
	"unicode"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pure"
)

// textOf is interpret.Text, except that an array of characters is the text that they spell.
func textOf(m *machine, v value) string {
	if items, isArray := m.Items(v); isArray {
		units := make([]uint16, len(items))
		m.Alloc(2 * len(items))
		for i, item := range items {
			char, _ := Convert(m, "char", item).(interpret.Char)
			units[i] = uint16(char)
		}
		return pure.FromUnits(units)
	}
	return interpret.Text(v)
}

// spread returns the items of the one array among the arguments, or else the arguments.
func spread(m *machine, a args) args {
	if items, isArray := m.Items(a.At(0)); isArray && len(a) == 1 {
		return items
	}
	return a
}

func callString(m *machine, s, member string, a args) (value, bool) {
	if !a.Known() {
		return nil, false
	}
	switch member {
	case "length":
		return int64(len(m.Units(s))), true
	case "chars", "item":
		units, at := m.Units(s), a.Int(0, -1)
		if at < 0 || at >= len(units) {
			return nil, false
		}
		return interpret.Char(units[at]), true
	case "substring":
		return m.NewText(pure.Slice(m.Units(s), a.Int(0, 0), a.Int(1, len(s)))), true
	}
	m.Scan(len(s))
	ignoresCase := enum("stringcomparison", a.At(len(a)-1), 0)%2 == 1 && len(a) > 1
	switch member {
	case "tochararray", "getenumerator":
		return m.Chars(pure.Slice(m.Units(s), a.Int(0, 0), a.Int(1, len(s)))), true
	case "tolower", "tolowerinvariant":
		return m.NewText(strings.ToLower(s)), true
	case "toupper", "toupperinvariant":
		return m.NewText(strings.ToUpper(s)), true
	case "tostring", "normalize", "clone":
		return s, true
	case "replace":
		return m.Replace(s, a.Text(0), a.Text(1), -1, ignoresCase && len(a) == 3), true
	case "remove":
		units := m.Units(s)
		from, to := bounds(len(units), a.Int(0, 0), a.Int(1, len(s)))
		return m.NewText(pure.FromUnits(slices.Concat(units[:from], units[to:]))), true
	case "insert":
		units := m.Units(s)
		return m.NewText(pure.Slice(units, 0, a.Int(0, 0)) + a.Text(1) + pure.Slice(units, a.Int(0, 0), len(s))), true
	case "trim", "trimstart", "trimend":
		return trim(s, member, interpret.Text(m.Join(spread(m, a), ""))), true
	case "padleft", "padright":
		return pad(m, s, a.Int(0, 0), a.Text(1), member == "padleft"), true
	case "split":
		return split(m, s, a), true
	case "indexof", "lastindexof":
		return indexOf(m, s, a, member == "lastindexof"), true
	}
	other := a.Text(0)
	if ignoresCase {
		s, other = strings.ToLower(s), strings.ToLower(other)
	}
	switch member {
	case "contains":
		return strings.Contains(s, other), true
	case "startswith":
		return strings.HasPrefix(s, other), true
	case "endswith":
		return strings.HasSuffix(s, other), true
	case "equals":
		return s == other, true
	case "compareto":
		return int64(strings.Compare(s, other)), true
	}
	return nil, false
}

func trim(s, side, set string) string {
	cuts := unicode.IsSpace
	if set != "" {
		set = set[:min(len(set), 256)]
		cuts = func(r rune) bool { return strings.ContainsRune(set, r) }
	}
	if side != "trimend" {
		s = strings.TrimLeftFunc(s, cuts)
	}
	if side != "trimstart" {
		s = strings.TrimRightFunc(s, cuts)
	}
	return s
}

func pad(m *machine, s string, width int, filler string, left bool) string {
	if filler == "" {
		filler = " "
	}
	missing := max(width-len(m.Units(s)), 0)
	m.AllocEach(missing, len(filler))
	if left {
		return m.NewText(strings.Repeat(filler, missing) + s)
	}
	return m.NewText(s + strings.Repeat(filler, missing))
}

// isSetOfCharacters judges a separator, which the .NET Framework takes as a set of characters, and later versions whole.
// It is taken whole if it occurs so, unless its characters also occur alone and no option is given.
func isSetOfCharacters(s, separator string, standsAlone bool) bool {
	rest := strings.ReplaceAll(s, separator, "")
	return len(rest) == len(s) || standsAlone && len(separator) <= 64 && strings.ContainsAny(rest, separator)
}

func split(m *machine, s string, a args) value {
	var separators []string
	var numbers []int
	for _, v := range a {
		if n := enum("stringsplitoptions", v, -1); v == int64(n) || len(separators) > 0 && n >= 0 && len(interpret.Text(v)) > 3 {
			numbers = append(numbers, n)
			continue
		}
		for _, item := range spread(m, args{v}) {
			separators = append(separators, interpret.Text(item))
		}
	}
	count, dropsEmpty := -1, len(numbers) > 0 && numbers[len(numbers)-1] == 1
	if len(numbers) > 0 && numbers[0] > 1 {
		count = numbers[0] - 1
	}
	if _, isText := a.At(0).(string); isText && len(separators) == 1 && isSetOfCharacters(s, separators[0], len(a) == 1) {
		separators = strings.Split(separators[0], "")
	}
	if len(separators) == 0 {
		separators = []string{" ", "\t", "\r", "\n"}
	}
	m.Scan(len(s) * len(separators))
	var parts []string
	start := 0
	for i := 0; i < len(s) && len(parts) != count; {
		found := slices.IndexFunc(separators, func(x string) bool { return x != "" && strings.HasPrefix(s[i:], x) })
		if found < 0 {
			i++
			continue
		}
		m.Alloc(16)
		parts = append(parts, s[start:i])
		i += len(separators[found])
		start = i
	}
	parts = append(parts, s[start:])
	if dropsEmpty {
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	}
	return m.Strings(parts)
}

func indexOf(m *machine, s string, a args, last bool) value {
	wanted := a.Text(0)
	start := 0
	at := strings.LastIndex(s, wanted)
	if !last {
		start = len(pure.Slice(m.Units(s), 0, a.Int(1, 0)))
		at = strings.Index(s[min(start, len(s)):], wanted)
	}
	if at < 0 {
		return int64(-1)
	}
	return int64(len(pure.Units(s[:start+at])))
}

func staticString(m *machine, kind, member string, a args) (value, bool) {
	switch kind + "." + member {
	case "string.empty":
		return "", true
	case "environment.newline":
		return "\r\n", true
	case "string.concat":
		return m.Join(spread(m, a), ""), true
	case "string.join":
		return m.Join(spread(m, a[min(1, len(a)):]), a.Text(0)), true
	case "string.format":
		return Format(m, a.At(0), spread(m, a[min(1, len(a)):])), true
	case "string.copy", "string.intern":
		return a.At(0), true
	case "string.isnullorempty":
		return a.Text(0) == "", a.Known()
	case "string.isnullorwhitespace":
		return strings.TrimSpace(a.Text(0)) == "", a.Known()
	case "string.equals", "string.op_equality":
		return a.Text(0) == a.Text(1), a.Known()
	case "string.op_inequality":
		return a.Text(0) != a.Text(1), a.Known()
	case "string.compare", "string.compareordinal":
		return int64(strings.Compare(a.Text(0), a.Text(1))), a.Known() && len(a) == 2
	case "encoding.getencoding":
		charset, known := pure.CharsetNamed(a.Text(0))
		return newEncoding(charset), known
	}
	if kind == "char" && a.Known() {
		return staticChar(m, member, a)
	}
	if strings.HasSuffix(kind, "encoding") {
		charset, known := pure.CharsetNamed(member)
		return newEncoding(charset), known
	}
	return nil, false
}

func staticChar(m *machine, member string, a args) (value, bool) {
	char, known := Convert(m, "char", a.At(0)).(interpret.Char)
	r := rune(char)
	switch member {
	case "convertfromutf32":
		return string(rune(a.Int(0, 0))), true
	case "converttoutf32", "parse":
		return char, known
	case "tostring":
		return interpret.Text(char), known
	case "toupper", "toupperinvariant":
		return interpret.Char(unicode.ToUpper(r)), known
	case "tolower", "tolowerinvariant":
		return interpret.Char(unicode.ToLower(r)), known
	case "isletter":
		return unicode.IsLetter(r), known
	case "isdigit", "isnumber":
		return unicode.IsDigit(r), known
	case "isletterordigit":
		return unicode.IsLetter(r) || unicode.IsDigit(r), known
	case "isupper":
		return unicode.IsUpper(r), known
	case "islower":
		return unicode.IsLower(r), known
	case "iswhitespace":
		return unicode.IsSpace(r), known
	}
	return nil, false
}

func newText(m *machine, kind string, a args) (value, bool) {
	switch kind {
	case "string":
		if len(a) == 2 {
			return pad(m, "", a.Int(1, 0), interpret.Text(Convert(m, "char", a.At(0))), true), a.Known()
		}
		s := textOf(m, a.At(0))
		return m.NewText(pure.Slice(m.Units(s), a.Int(1, 0), a.Int(2, len(s)))), a.Known() && spread(m, a[:min(1, len(a))]).Known()
	case "stringbuilder", "stringwriter":
		if _, isCapacity := a.At(0).(int64); isCapacity || len(a) == 0 {
			return &builder{content: ""}, true
		}
		return &builder{content: a.At(0)}, true
	case "regex":
		return NewRegex(m, a.At(0), regexOptions(a.At(1))), true
	}
	name, isEncoding := strings.CutSuffix(kind, "encoding")
	charset, known := pure.CharsetNamed(name)
	return newEncoding(charset), isEncoding && known
}
