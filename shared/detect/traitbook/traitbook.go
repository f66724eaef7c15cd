// Package traitbook loads the vocabularies of traits: those in rules/traits, whose README gives the schema, and a user's own.
package traitbook

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	traitrules "tribunal/rules/traits"
	"tribunal/shared/text/dfa"
)

// Entry says what shows one trait. Its kind decides which fields it has.
type Entry struct {
	ID    string `yaml:"id"`
	Means string `yaml:"means"`
	// Extends keeps the built-in entries of the same id, which a user's entry otherwise replaces.
	Extends   bool     `yaml:"extends"`
	Needs     []Words  `yaml:"needs"`
	Lacks     Words    `yaml:"lacks"`
	Also      Words    `yaml:"also"`
	APIs      Words    `yaml:"apis"`
	Match     string   `yaml:"match"`
	Unless    string   `yaml:"unless"`
	Phrases   string   `yaml:"phrases"`
	Least     int      `yaml:"least"`
	Rare      bool     `yaml:"rare"`
	Addresses bool     `yaml:"addresses"`
	Examples  []string `yaml:"examples"`
	// Technique is an ATT&CK id. The four after it hold patterns of effects, by how much they weigh.
	Technique string `yaml:"technique"`
	Context   string `yaml:"context"`
	Weak      string `yaml:"weak"`
	Notable   string `yaml:"notable"`
	Strong    string `yaml:"strong"`

	// place is the file and line of a user's entry.
	place string
}

// Words is written as a list, or as one text whose words blanks part.
type Words []string

// UnmarshalYAML reads either form.
func (w *Words) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return node.Decode((*[]string)(w))
	}
	*w = strings.Fields(node.Value)
	return nil
}

// Book is the vocabularies in force. It is safe for concurrent use.
type Book struct {
	own      []Entry
	compiled sync.Map
}

// BuiltIn is the book of a user who has no entries.
var BuiltIn = &Book{}

// Load returns the built-in vocabularies with those in `traits/` under the home. It reads the user's files each time,
// and the built-in ones when they are first needed. With an error it returns BuiltIn.
func Load(home string) (*Book, error) {
	dir := filepath.Join(home, "traits")
	files, err := os.ReadDir(dir)
	if home == "" || errors.Is(err, fs.ErrNotExist) {
		return BuiltIn, nil
	}
	if err != nil {
		return BuiltIn, err
	}
	var sources []source
	for _, file := range files {
		if !isVocabulary(file.Name()) {
			continue
		}
		path := filepath.Join(dir, file.Name())
		content, err := os.ReadFile(path)
		if err != nil {
			return BuiltIn, err
		}
		sources = append(sources, source{path, string(content)})
	}
	return bookOf(sources)
}

// isVocabulary passes over notes, and the hidden files of editors.
func isVocabulary(name string) bool {
	ending := strings.ToLower(filepath.Ext(name))
	return (ending == ".yaml" || ending == ".yml") && name[0] != '.'
}

type source struct{ path, content string }

// latest keeps a book, with all that was compiled from it, until the user's files change.
var latest = struct {
	sync.Mutex
	sources []source
	book    *Book
}{book: BuiltIn}

func bookOf(sources []source) (*Book, error) {
	latest.Lock()
	defer latest.Unlock()
	if slices.Equal(sources, latest.sources) {
		return latest.book, nil
	}
	book := &Book{}
	for _, s := range sources {
		entries, err := parse(s)
		if err != nil {
			return BuiltIn, err
		}
		book.own = append(book.own, entries...)
	}
	if err := cmp.Or(book.checkPatterns(), book.checkEffects()); err != nil {
		return BuiltIn, err
	}
	latest.sources, latest.book = sources, book
	return book, nil
}

// Entries returns those of one kind, the built-in ones first. Callers must not change them.
func (b *Book) Entries(k *Kind) []Entry {
	own := slices.DeleteFunc(slices.Clone(b.own), func(e Entry) bool { return kindOf(e.ID) != k })
	kept := slices.DeleteFunc(slices.Clone(k.builtIn()), func(e Entry) bool {
		return slices.ContainsFunc(own, func(user Entry) bool { return user.ID == e.ID && !user.Extends })
	})
	return append(kept, own...)
}

// List returns the words of an entry of the kind Lists.
func (b *Book) List(id string) (words []string) {
	for _, e := range b.Entries(Lists) {
		if e.ID == id {
			words = append(words, e.Needs[0]...)
		}
	}
	return words
}

// Once returns a function that compiles something from a book when it is first asked, and keeps it with the book.
func Once[T any](compile func(*Book) T) func(*Book) T {
	return func(b *Book) T {
		once, known := b.compiled.Load(&compile)
		if !known {
			once, _ = b.compiled.LoadOrStore(&compile, sync.OnceValue(func() T { return compile(b) }))
		}
		return once.(func() T)()
	}
}

// readBuiltIn skips the checks of a user's file, for speed. The tests make them.
func readBuiltIn(names []string) (all []Entry) {
	for _, name := range names {
		var entries []Entry
		content, err := traitrules.Files.ReadFile(name + ".yaml")
		if err = cmp.Or(err, yaml.Unmarshal(content, &entries)); err != nil {
			panic(fmt.Sprintf("rules/traits/%s.yaml: %v", name, err))
		}
		all = append(all, entries...)
	}
	return all
}

// Pattern compiles an entry's match or unless, which loading has checked.
func (b *Book) Pattern(e Entry, written string) *dfa.Matcher {
	return dfa.MustCompile(b.expand(e, written))
}

// expand joins a pattern's lines as alternatives, and writes out its terms.
func (b *Book) expand(e Entry, written string) string {
	pattern := terms(b).Replace(alternatives(written))
	if kindOf(e.ID) == Directed {
		pattern = "(?m)" + strings.ReplaceAll(pattern, " ", `[\s_*#/>]+`)
	}
	return anyCase(e, pattern)
}

func alternatives(written string) string {
	lines := strings.FieldsFunc(strings.TrimSpace(written), func(r rune) bool { return r == '\n' })
	return strings.Join(lines, "|")
}

// anyCase makes a group of a user's pattern in which capitals match too, since patterns see text in lower case.
func anyCase(e Entry, pattern string) string {
	if e.place == "" {
		return pattern
	}
	return "(?i:" + pattern + ")"
}

var terms = Once(func(b *Book) *strings.Replacer {
	byName := map[string][]string{}
	for _, e := range b.Entries(Terms) {
		name := strings.TrimPrefix(e.ID, "term.")
		byName[name] = append(byName[name], anyCase(e, alternatives(e.Match)))
	}
	var pairs []string
	for name, patterns := range byName {
		pairs = append(pairs, "<"+name+">", "(?:"+strings.Join(patterns, "|")+")")
	}
	return strings.NewReplacer(pairs...)
})
