package clr

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pattern"
	"tribunal/shared/code/interpret/pure"
	"tribunal/shared/text/lazy"
)

// The options of a regular expression.
const (
	IgnoreCase  = 1
	Multiline   = 2
	Singleline  = 16
	RightToLeft = 64
)

// regex is a Regex.
type regex struct {
	interpret.Bag
	compiled *pattern.Pattern
	options  int
	// continues stands for \G: each match starts where the last one ended. With cuts, only its empty end counts as the match.
	continues, cuts bool
}

var (
	inlineOptions = lazy.Regexp(`^\(\?([ims]+)\)`)
	reference     = lazy.Regexp(`\$(\d+|\{\w+\}|[$&])`)
)

// NewRegex compiles a pattern. One that has no model gives an unknown value.
func NewRegex(m *machine, written value, options int) value {
	source := interpret.Text(written)
	if interpret.IsUnknown(written) || len(source) > 4096 {
		return interpret.Derived(written)
	}
	r := &regex{Bag: interpret.Bag{Name: "Regex"}, options: options}
	inline := ""
	if found := inlineOptions().FindStringSubmatch(source); found != nil {
		source, inline = source[len(found[0]):], found[1]
	}
	if source, r.cuts = strings.CutPrefix(source, `(?<=\G`); r.cuts {
		source = `\G(?:` + source
	}
	source, r.continues = strings.CutPrefix(source, `\G`)
	has := func(option int, letter string) bool { return options&option != 0 || strings.Contains(inline, letter) }
	r.compiled = m.Compile(source, pattern.Flags{IgnoreCase: has(IgnoreCase, "i"), Multiline: has(Multiline, "m"), DotAll: has(Singleline, "s")})
	if r.compiled == nil {
		m.NotEvaluated("the regular expression " + interpret.Text(written))
		return interpret.Unknown{Name: "Regex"}
	}
	return r
}

// units is a text in UTF-16.
type units []uint16

func (u units) Length() int          { return len(u) }
func (u units) CharAt(at int) uint16 { return u[at] }

func (u units) between(m *machine, start, end int) string {
	return m.NewText(pure.Slice(u, start, end-start))
}

func regexOptions(v value) int {
	options := 0
	for name := range strings.SplitSeq(interpret.Text(v), ",") {
		options |= enum("regexoptions", strings.TrimSpace(name), 0)
	}
	return options
}

func staticRegex(m *machine, kind, member string, a args) (value, bool) {
	if kind != "regex" || len(a) == 0 {
		return nil, false
	}
	switch member {
	case "escape":
		return regexp.QuoteMeta(a.Text(0)), a.Known()
	case "unescape":
		m.Scan(16 * len(a.Text(0)))
		s, err := strconv.Unquote(`"` + strings.NewReplacer(`\\`, `\\`, `"`, `\"`, `\x`, `\u00`, "\n", `\n`, `\.`, ".", `\/`, "/").Replace(a.Text(0)) + `"`)
		return s, err == nil && a.Known()
	case "replace":
		return Call(m, NewRegex(m, a.At(1), regexOptions(a.At(3))), member, args{a[0], a.At(2)}), true
	}
	return Call(m, NewRegex(m, a.At(1), regexOptions(a.At(2))), member, a[:1]), true
}

// find returns the bounds of the matches and of their groups, and at most count of them if that is not negative.
func (r *regex) find(m *machine, s units, count int) (found [][]int) {
	pay := func(steps int) { m.Step(1 + steps/4) }
	for from := 0; from <= len(s) && len(found) != count; {
		place := r.compiled.Find(s, from, r.continues, pay)
		if place == nil {
			break
		}
		m.Alloc(48 + 8*len(place))
		from = max(place[1], place[0]+1)
		if r.cuts {
			place = []int{place[1], place[1]}
		}
		found = append(found, place)
	}
	return found
}

func (r *regex) Call(m *machine, member string, a args) (value, bool) {
	s := units(m.Units(a.Text(0)))
	if !a.Known() {
		return interpret.Derived(a...), true
	}
	switch member {
	case "ismatch":
		return len(r.find(m, s, 1)) > 0, true
	case "match":
		if found := r.find(m, s, 1); len(found) > 0 {
			return &Match{r, s, found[0]}, true
		}
		return &Match{r, s, []int{-1, -1}}, true
	case "matches":
		found := r.find(m, s, -1)
		matches := m.NewList(len(found))
		for i, place := range found {
			matches.Items[i] = &Match{r, s, place}
		}
		if r.options&RightToLeft != 0 {
			slices.Reverse(matches.Items)
		}
		return matches, true
	case "replace":
		var parts []value
		end := 0
		for _, place := range r.find(m, s, a.Int(2, -1)) {
			parts = append(parts, s.between(m, end, place[0]), (&Match{r, s, place}).replacement(m, a.At(1)))
			end = place[1]
		}
		return m.Join(append(parts, s.between(m, end, len(s))), ""), true
	case "split":
		var parts []string
		end := 0
		for _, place := range r.find(m, s, a.Int(1, 0)-1) {
			parts = append(parts, s.between(m, end, place[0]))
			for group := range slices.Chunk(place[2:], 2) {
				if group[0] >= 0 {
					parts = append(parts, s.between(m, group[0], group[1]))
				}
			}
			end = place[1]
		}
		return m.Strings(append(parts, s.between(m, end, len(s)))), true
	}
	return nil, false
}

// Match is a match of a regular expression, or one of its groups.
type Match struct {
	regex *regex
	text  units
	place []int
}

// Class implements interpret.Object.
func (*Match) Class() string { return "Match" }

// Set implements interpret.Object.
func (*Match) Set(*machine, string, value) {}

// String returns the text that matched.
func (x *Match) String() string {
	if x.place[0] < 0 {
		return ""
	}
	return pure.Slice(x.text, x.place[0], x.place[1]-x.place[0])
}

func (x *Match) group(name string) *Match {
	at, err := strconv.Atoi(name)
	if err != nil {
		at = slices.Index(x.regex.compiled.Names, name)
	}
	if at < 0 || at >= len(x.place)/2 {
		return &Match{x.regex, x.text, []int{-1, -1}}
	}
	return &Match{x.regex, x.text, x.place[2*at : 2*at+2]}
}

// Groups returns the text of each group, by its name or else by its number.
func (x *Match) Groups(m *machine) *interpret.Map {
	groups := &interpret.Map{IgnoresCase: true}
	for i, name := range x.regex.compiled.Names {
		number := strconv.Itoa(i)
		groups.Put(m, cmp.Or(name, number), m.NewText(x.group(number).String()))
	}
	return groups
}

// Call implements interpret.Object.
func (x *Match) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "value":
		return m.NewText(x.String()), true
	case "success":
		return x.place[0] >= 0, true
	case "length":
		return int64(x.place[1] - x.place[0]), true
	case "index", "firstindex":
		return int64(max(x.place[0], 0)), true
	case "groups":
		return x, true
	case "item":
		return x.group(a.Text(0)), true
	case "submatches":
		groups := &list{Items: x.Groups(m).Values[1:]}
		if len(a) > 0 {
			return Item(groups, a.Int(0, -1))
		}
		return groups, true
	}
	return nil, false
}

func (x *Match) replacement(m *machine, with value) value {
	if callback, is := with.(Callback); is {
		return callback.Invoke(x)
	}
	template := interpret.Text(with)
	m.Alloc(len(template))
	if !strings.Contains(template, "$") {
		return template
	}
	return reference().ReplaceAllStringFunc(template, func(name string) string {
		m.Alloc(len(x.String()) + 64)
		switch name {
		case "$$":
			return "$"
		case "$&":
			return x.String()
		}
		if group := x.group(strings.Trim(name, "${}")); group.place[0] >= 0 || len(x.place) > 2 {
			return group.String()
		}
		return name
	})
}
