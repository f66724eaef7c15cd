package traitbook

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"tribunal/shared/text/yamlfile"
)

// Kind is a way of matching. An entry's id tells its kind.
type Kind struct {
	// ids are whole ids, or with a dot at the end, how they start.
	ids                string
	required, optional string
	// lines is how many lines `needs` has, where that is fixed.
	lines   int
	builtIn func() []Entry
}

func files(names ...string) func() []Entry {
	return sync.OnceValue(func() []Entry { return readBuiltIn(names) })
}

// The kinds of entry.
var (
	Commands     = &Kind{"lolbin. command. mention.", "needs match", "unless", 1, files("lolbins", "commands", "mentions")}
	Concepts     = &Kind{"concept.", "phrases", "least rare", 0, files("concepts", "themes")}
	Directed     = &Kind{"directed_text.", "needs match", "", 2, files("directed")}
	Behaviours   = &Kind{"script.", "needs", "lacks addresses", 0, files("behaviours")}
	Capabilities = &Kind{"capability.", "needs", "also", 0, files("capabilities")}
	Evasion      = &Kind{"anti_analysis.", "needs", "apis", 1, files("evasion")}
	Packers      = &Kind{"program.packer dotnet.obfuscator android.packer", "needs means", "", 1, files("packers")}
	Manifest     = &Kind{"android.permission. android.receives. android.component.", "needs", "", 1, files("manifest")}
	Calls        = &Kind{"android.code. java. dotnet.", "needs", "", 1, files("calls")}
	Lists        = &Kind{"list.notable_words list.android_libraries", "needs", "", 1, files("lists")}
	Terms        = &Kind{"term.", "match", "", 0, files("terms")}
	Effects      = &Kind{"effect.", "means", "technique context weak notable strong", 0, files(effectFiles...)}
	Places       = &Kind{"place.", "needs", "", 1, files("effects/places")}

	kinds = []*Kind{Effects, Places, Commands, Concepts, Directed, Behaviours, Capabilities, Evasion, Packers, Manifest, Calls, Lists, Terms}
)

var effectFiles = []string{
	"effects/execution", "effects/proxies", "effects/persistence", "effects/privilege", "effects/defences", "effects/concealment",
	"effects/credentials", "effects/discovery", "effects/movement", "effects/collection", "effects/network", "effects/impact",
}

func kindOf(id string) *Kind {
	for _, k := range kinds {
		for start := range strings.FieldsSeq(k.ids) {
			name, starts := strings.CutPrefix(id, start)
			if starts && strings.HasSuffix(start, ".") == (name != "") {
				return k
			}
		}
	}
	return nil
}

// parse reads and checks a user's file.
func parse(s source) ([]Entry, error) {
	var entries []Entry
	if err := yamlfile.YAML(s.path, []byte(s.content), &entries); err != nil {
		return nil, err
	}
	var written []map[string]yaml.Node
	if err := yamlfile.YAML(s.path, []byte(s.content), &written); err != nil {
		return nil, err
	}
	written = slices.DeleteFunc(written, func(fields map[string]yaml.Node) bool { return fields == nil })
	for i, fields := range written {
		line := fields["id"].Line
		for _, value := range fields {
			if line == 0 || value.Line < line {
				line = value.Line
			}
		}
		e := &entries[i]
		e.place = fmt.Sprintf("%s: line %d", s.path, max(line, 1))
		if problem := e.problem(slices.Sorted(maps.Keys(fields))); problem != "" {
			return nil, fmt.Errorf("%s: the entry %q %s", e.place, e.ID, problem)
		}
	}
	return entries, nil
}

func (e Entry) problem(fields []string) string {
	k := kindOf(e.ID)
	if k == nil || strings.Trim(e.ID, "abcdefghijklmnopqrstuvwxyz0123456789_.-") != "" {
		return "needs an id in lower case that starts with its kind, such as command.my_name or concept.my_name; rules/traits/README.md lists the kinds"
	}
	allowed := strings.Fields("id means extends examples " + k.required + " " + k.optional)
	for _, field := range fields {
		if !slices.Contains(allowed, field) {
			return fmt.Sprintf("has %q, which its kind does not use; remove it", field)
		}
	}
	words := slices.Concat(e.Needs...)
	texts := map[string]string{"means": e.Means, "match": e.Match, "phrases": e.Phrases, "needs": strings.Join(words, "")}
	for field := range strings.FieldsSeq(k.required) {
		if strings.TrimSpace(texts[field]) == "" {
			return fmt.Sprintf("lacks %q; add it", field)
		}
	}
	hasEmptyLine := slices.ContainsFunc(e.Needs, func(line Words) bool { return len(line) == 0 })
	switch {
	case k.lines > 0 && len(e.Needs) != k.lines:
		return fmt.Sprintf("has %d lines under needs, and its kind takes %d; put words that are alternatives on one line", len(e.Needs), k.lines)
	case hasEmptyLine || slices.Contains(slices.Concat(words, e.Lacks, e.APIs), ""):
		return "has an empty word or line; remove it"
	case k == Commands && strings.ContainsAny(texts["needs"], Disguises):
		return fmt.Sprintf("has a word under needs with one of %q, which are dropped from commands; use a part of it that has none", Disguises)
	}
	return e.phraseProblem()
}

// Disguises are what shells drop from a word, and what joins quoted pieces of one. A command's words are found across them.
const Disguises = "^`\"'+& "

// PhraseList returns the entry's phrases, each as its fields.
func (e Entry) PhraseList() (phrases [][]string) {
	// Some editors save an accent apart from its letter.
	for written := range strings.FieldsFuncSeq(norm.NFC.String(e.Phrases), func(r rune) bool { return r == ',' || r == '\n' }) {
		if fields := strings.Fields(written); len(fields) > 0 {
			phrases = append(phrases, fields)
		}
	}
	return phrases
}

func (e Entry) phraseProblem() string {
	isWordless := func(word string) bool {
		return !strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	}
	for _, fields := range e.PhraseList() {
		for i, field := range fields {
			isGap := field == "~" && i > 0
			if !isGap && slices.ContainsFunc(strings.Split(field, "|"), isWordless) {
				return fmt.Sprintf("has %q in a phrase, where a word belongs; write a|b without blanks, and ~ between two words", field)
			}
		}
	}
	return ""
}

// checkPatterns compiles the user's patterns, and those that a term of the user's may have broken.
func (b *Book) checkPatterns() error {
	for _, own := range b.own {
		affected := []Entry{own}
		name, isTerm := strings.CutPrefix(own.ID, "term.")
		if isTerm {
			affected = slices.Concat(affected, b.Entries(Commands), b.Entries(Directed))
		}
		for _, e := range affected {
			if e.place != own.place && !strings.Contains(e.Match+e.Unless, "<"+name+">") {
				continue
			}
			for _, written := range []string{e.Match, e.Unless} {
				if problem := b.patternProblem(e, written); problem != "" {
					return fmt.Errorf("%s: a pattern of %q %s", own.place, e.ID, problem)
				}
			}
		}
	}
	return nil
}

func (b *Book) patternProblem(e Entry, written string) string {
	if written == "" {
		return ""
	}
	var pattern *regexp.Regexp
	for _, form := range []string{alternatives(written), b.expand(e, written)} {
		var err error
		if pattern, err = regexp.Compile(form); err != nil {
			return fmt.Sprintf(`is no regular expression (%v); put \ before a symbol that stands for itself`, err)
		}
	}
	if kindOf(e.ID) != Terms && pattern.MatchString("") {
		return "matches any text; remove its empty alternative"
	}
	return ""
}
