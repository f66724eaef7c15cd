package clr

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/code/interpret"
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

// regex is a Regex. Go's engine takes linear time, so a pattern that needs backtracking has no model,
// except for the few look-arounds with which scripts cut a text into pieces of one length.
type regex struct {
	interpret.Bag
	compiled *regexp.Regexp
	// cuts says that the pattern matches the empty text after each match of compiled.
	cuts bool
	// needsMore says that it does not match at the end of the text.
	needsMore bool
	options   int
	// cost is the steps that 64 bytes of text take.
	cost int
}

var (
	cutEvery      = lazy.Regexp(`^\(\?<=(?:\\G)?(.+?)\)(\(\?[!=][^()]*\))?$`)
	unicodeEscape = lazy.Regexp(`\\u([0-9a-fA-F]{4})`)
	reference     = lazy.Regexp(`\$(\d+|\{\w+\}|[$&])`)
)

// NewRegex compiles a pattern. One that has no model gives an unknown value.
func NewRegex(m *machine, pattern value, options int) value {
	source := interpret.Text(pattern)
	if interpret.IsUnknown(pattern) || len(source) > 4096 {
		return interpret.Derived(pattern)
	}
	r := &regex{Bag: interpret.Bag{Name: "Regex"}, options: options, cost: 4 + len(source)/4}
	if found := cutEvery().FindStringSubmatch(source); found != nil {
		source, r.cuts, r.needsMore = found[1], true, found[2] != ""
	}
	flags := ""
	for i, option := range []int{IgnoreCase, Multiline, Singleline} {
		if options&option != 0 {
			flags += "(?" + "ims"[i:i+1] + ")"
		}
	}
	source = flags + unicodeEscape().ReplaceAllString(source, `\x{$1}`)
	r.compiled = m.Compile(source)
	if r.compiled == nil {
		m.NotEvaluated("the regular expression " + interpret.Text(pattern))
		return interpret.Unknown{Name: "Regex"}
	}
	return r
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

func (r *regex) find(m *machine, s string, count int) [][]int {
	m.Step(r.cost * (1 + len(s)/64))
	size := 48 + 16*r.compiled.NumSubexp()
	if most := m.Room()/size + 1; count < 0 || count > most {
		count = most
	}
	found := r.compiled.FindAllStringSubmatchIndex(s, count)
	m.AllocEach(len(found), size)
	if r.cuts {
		for i, place := range found {
			found[i] = []int{place[1], place[1]}
		}
		found = slices.DeleteFunc(found, func(place []int) bool { return r.needsMore && place[0] == len(s) })
	}
	return found
}

func (r *regex) Call(m *machine, member string, a args) (value, bool) {
	s := a.Text(0)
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
			parts = append(parts, s[end:place[0]], (&Match{r, s, place}).replacement(m, a.At(1)))
			end = place[1]
		}
		return m.Join(append(parts, s[end:]), ""), true
	case "split":
		var parts []string
		end := 0
		for _, place := range r.find(m, s, a.Int(1, 0)-1) {
			parts = append(parts, s[end:place[0]])
			for group := range slices.Chunk(place[2:], 2) {
				if group[0] >= 0 {
					parts = append(parts, s[group[0]:group[1]])
				}
			}
			end = place[1]
		}
		return m.Strings(append(parts, s[end:])), true
	}
	return nil, false
}

// Match is a match of a regular expression, or one of its groups.
type Match struct {
	regex *regex
	text  string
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
	return x.text[x.place[0]:x.place[1]]
}

func (x *Match) group(name string) *Match {
	at, err := strconv.Atoi(name)
	if err != nil {
		at = x.regex.compiled.SubexpIndex(name)
	}
	if at < 0 || at >= len(x.place)/2 {
		return &Match{x.regex, x.text, []int{-1, -1}}
	}
	return &Match{x.regex, x.text, x.place[2*at : 2*at+2]}
}

// Groups returns the text of each group, by its name or else by its number.
func (x *Match) Groups(m *machine) *interpret.Map {
	groups := &interpret.Map{IgnoresCase: true}
	for i, name := range x.regex.compiled.SubexpNames() {
		number := strconv.Itoa(i)
		groups.Put(m, cmp.Or(name, number), x.group(number).String())
	}
	return groups
}

// Call implements interpret.Object.
func (x *Match) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "value":
		return x.String(), true
	case "success":
		return x.place[0] >= 0, true
	case "length":
		return int64(len(pure.Units(x.String()))), true
	case "index", "firstindex":
		m.Scan(x.place[0] + 1)
		return int64(len(pure.Units(x.text[:max(x.place[0], 0)]))), true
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
