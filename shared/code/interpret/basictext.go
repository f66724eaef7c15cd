package interpret

import (
	"path"
	"slices"
	"strings"

	"tribunal/shared/code/interpret/pure"
	"tribunal/shared/text"
)

// BasicText works out one of Visual Basic's functions on text, named in lower case. Macros, scripts, .NET and
// Excel's formulas share them. It reports false for another name.
func (m *Machine) BasicText(name string, a Args) (Value, bool) {
	result, modelled := m.basicSlice(name, a)
	if !modelled {
		m.Weigh(a[:min(len(a), 1)])
		result, modelled = m.basicScan(name, a)
	}
	if !modelled || a.Known() {
		return result, modelled
	}
	// These keep what is known of a text that is partly unknown.
	if s, isText := result.(string); isText && a[1:].Known() && slices.Contains([]string{"replace", "trim", "ltrim", "rtrim"}, name) {
		return Like(s, a...), true
	}
	return Derived(a...), true
}

func (m *Machine) basicSlice(name string, a Args) (Value, bool) {
	switch name {
	case "chr", "chrb":
		return string(pure.ANSIRune(byte(a.Int(0, 0)))), true
	case "chrw":
		return Text(Char(a.Int(0, 0))), true
	case "len":
		return int64(len(m.Units(a.Text(0)))), true
	case "mid":
		return m.NewText(pure.Slice(m.Units(a.Text(0)), a.Int(1, 1)-1, a.Int(2, len(a.Text(0))))), true
	case "left":
		return m.NewText(pure.Slice(m.Units(a.Text(0)), 0, a.Int(1, 0))), true
	case "right":
		units := m.Units(a.Text(0))
		return m.NewText(pure.Slice(units, len(units)-a.Int(1, 0), a.Int(1, 0))), true
	case "asc", "ascw", "ascb":
		s := a.Text(0)
		units := pure.Units(s[:min(len(s), 4)])
		switch {
		case len(units) == 0:
			return Unknown{}, true
		case name == "ascw":
			return int64(units[0]), true
		}
		return int64(pure.ANSIByte(rune(units[0]))), true
	case "space":
		return m.Repeat(" ", a.Int(0, 0)), true
	case "string", "strdup":
		if code, isCode := a.At(1).(int64); isCode {
			return m.Repeat(string(pure.ANSIRune(byte(code))), a.Int(0, 0)), true
		}
		return m.Repeat(pure.Slice(m.Units(a.Text(1)), 0, 1), a.Int(0, 0)), true
	}
	return nil, false
}

func (m *Machine) basicScan(name string, a Args) (Value, bool) {
	s := a.Text(0)
	switch name {
	case "lcase":
		return m.NewText(strings.ToLower(s)), true
	case "ucase":
		return m.NewText(strings.ToUpper(s)), true
	case "trim":
		return strings.Trim(s, " "), true
	case "ltrim":
		return strings.TrimLeft(s, " "), true
	case "rtrim":
		return strings.TrimRight(s, " "), true
	case "strreverse":
		units := pure.Units(s)
		slices.Reverse(units)
		return m.NewText(pure.FromUnits(units)), true
	case "replace":
		if start := a.Int(3, 1); start > 1 {
			s = pure.Slice(m.Units(s), start-1, len(s))
		}
		return m.Replace(s, a.Text(1), a.Text(2), a.Int(4, -1), a.Int(5, 0) == 1), true
	case "split":
		separator := " "
		if a.At(1) != nil {
			separator = a.Text(1)
		}
		if s == "" {
			return &List{}, true
		}
		return m.Strings(pure.Split(s, separator, a.Int(2, 0)-1, a.Int(3, 0) == 1)), true
	case "join":
		items, isArray := m.Items(a.At(0))
		if !isArray {
			return Unknown{}, true
		}
		if len(a) < 2 {
			return m.Join(items, " "), true
		}
		return m.Join(items, a.Text(1)), true
	case "strcomp":
		if a.Int(2, 0) == 1 {
			return int64(strings.Compare(strings.ToLower(s), strings.ToLower(a.Text(1)))), true
		}
		return int64(strings.Compare(s, a.Text(1))), true
	case "instr":
		if len(a) < 3 {
			return m.find(s, a.Text(1), 1, false, strings.Index), true
		}
		return m.find(a.Text(1), a.Text(2), a.Int(0, 1), a.Int(3, 0) == 1, strings.Index), true
	case "instrrev":
		if end := a.Int(2, -1); end > 0 {
			s = pure.Slice(m.Units(s), 0, end)
		}
		return m.find(s, a.Text(1), 1, a.Int(3, 0) == 1, strings.LastIndex), true
	}
	return nil, false
}

// find returns the place of a text, counted from one, or zero.
func (m *Machine) find(s, wanted string, start int, ignoreCase bool, index func(s, wanted string) int) int64 {
	units := m.Units(s)
	if start < 1 || start > len(units) {
		return 0
	}
	plain := len(units) == len(s)
	if plain {
		s = s[start-1:]
	} else {
		s = pure.FromUnits(units[start-1:])
	}
	if ignoreCase {
		s, wanted = text.Lower(s), text.Lower(wanted)
	}
	at := index(s, wanted)
	if at < 0 || ignoreCase || !plain {
		m.Scan(len(s))
	}
	if at < 0 {
		return 0
	}
	m.Scan(at)
	if !plain {
		at = len(pure.Units(s[:at]))
	}
	return int64(start + at)
}

// Repeat repeats a string.
func (m *Machine) Repeat(s string, count int) string {
	m.AllocEach(count, len(s))
	return strings.Repeat(s, max(count, 0))
}

// Wildcard matches a whole text with a pattern of *, ? and sets in square brackets.
func (m *Machine) Wildcard(s, pattern string, ignoresCase bool) bool {
	m.Step(4 + len(s)*(1+len(pattern)/8)/16)
	if ignoresCase {
		s, pattern = strings.ToLower(s), strings.ToLower(pattern)
	}
	// To path.Match a slash separates and a backslash escapes, so both become ordinary characters.
	plain := func(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, "/", "\x01"), `\`, "\x02") }
	matches, _ := path.Match(strings.ReplaceAll(plain(pattern), "[!", "[^"), plain(s))
	return matches
}
