package traitbook

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	traitrules "tribunal/rules/traits"
)

func TestBuiltInEntriesPassAUsersChecksAndHaveExamples(t *testing.T) {
	names, _ := fs.Glob(traitrules.Files, "*.yaml")
	effects, _ := fs.Glob(traitrules.Files, "effects/*.yaml")
	names = append(names, effects...)
	book := &Book{}
	for _, name := range names {
		content, _ := traitrules.Files.ReadFile(name)
		entries, err := parse(source{name, string(content)})
		if err != nil {
			t.Fatal(err)
		}
		book.own = append(book.own, entries...)
	}
	if err := book.checkPatterns(); err != nil {
		t.Error(err)
	}
	loaded := 0
	for _, k := range kinds {
		for _, e := range BuiltIn.Entries(k) {
			loaded++
			if kindOf(e.ID) != k {
				t.Errorf("%s is in a file of another kind", e.ID)
			}
			if len(e.Examples) == 0 && k != Terms && k != Lists && k != Places {
				t.Errorf("%s has no example", e.ID)
			}
		}
	}
	if loaded != len(book.own) {
		t.Errorf("the kinds load %d entries, and the files hold %d", loaded, len(book.own))
	}
}

func write(t *testing.T, home, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Join(home, "traits"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, "traits", name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, home string) *Book {
	t.Helper()
	book, err := Load(home)
	if err != nil {
		t.Fatal(err)
	}
	return book
}

func TestAUsersEntriesReplaceOrExtend(t *testing.T) {
	const id = "list.android_libraries"
	home, before := t.TempDir(), BuiltIn.List(id)
	if load(t, home) != BuiltIn {
		t.Error("a home with no entries has a book of its own")
	}
	write(t, home, "notes.txt", "not: [yaml")
	write(t, home, "._own.yaml", "\x00")
	write(t, home, "own.yml", "-\n- {id: "+id+", needs: [test.a. test.b.]}")
	book := load(t, home)
	if got := book.List(id); !slices.Equal(got, []string{"test.a.", "test.b."}) {
		t.Errorf("replaced: got %v", got)
	}
	if load(t, home) != book {
		t.Error("the same files were compiled again")
	}
	write(t, home, "own.yml", "- {id: "+id+", extends: true, needs: [[test.c.]]}")
	if got := load(t, home).List(id); !slices.Equal(got, append(before, "test.c.")) {
		t.Errorf("extended: got %v", got)
	}
	if !slices.Equal(BuiltIn.List(id), before) {
		t.Error("the built-in entries changed")
	}
}

func TestAUsersPatternTakesTermsAndAnyCase(t *testing.T) {
	home := t.TempDir()
	write(t, home, "own.yaml", "- {id: term.tool, match: Alpha|Beta}\n- id: command.own\n  needs: [alpha beta]\n  match: |\n    <tool><exe> /Go\n\n    gamma\n")
	book := load(t, home)
	all := book.Entries(Commands)
	own := all[len(all)-1]
	for line, want := range map[string]bool{"beta.exe /go": true, "gamma": true, "alpha": false} {
		if book.Pattern(own, own.Match).MatchString(line) != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}

func TestAFaultyEntryIsNamedWithItsFileAndLine(t *testing.T) {
	for entry, want := range map[string]string{
		"{id: mine.x, needs: [a]}":                        "starts with its kind",
		"{id: command., needs: [a], match: a}":            "starts with its kind",
		"{id: concept.My Name, phrases: a}":               "lower case",
		"{means: nothing}":                                "needs an id",
		"{id: command.x, needs: [a]}":                     `lacks "match"`,
		"{id: command.x, needs: [a, b], match: a}":        "one line",
		"{id: command.x, needs: [[a b]], match: a}":       "dropped from commands",
		"{id: command.x, needs: [a], match: 'a('}":        "no regular expression",
		"{id: command.x, needs: [a], match: 'a)(b'}":      "no regular expression",
		"{id: command.x, needs: [a], match: 'a|'}":        "matches any text",
		"{id: command.x, needs: [a], match: a, least: 2}": `has "least"`,
		"{id: command.x, neds: [a]}":                      "neds",
		"{id: script.x, needs: [a, ['']]}":                "empty word",
		"{id: concept.x, phrases: a | b}":                 "where a word belongs",
		"{id: concept.x, phrases: '~'}":                   "where a word belongs",
		"{id: term.reader, match: 'a *b'}":                "a pattern of \"directed_text.",
	} {
		home := t.TempDir()
		write(t, home, "own.yaml", "# mine\n- {id: concept.fine, phrases: fine}\n- "+entry+"\n")
		_, err := Load(home)
		if err == nil || !strings.Contains(err.Error(), "own.yaml: line 3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 3 and %q", entry, err, want)
		}
	}
}

func TestAnAccentSavedApartBelongsToItsLetter(t *testing.T) {
	if got := (Entry{Phrases: "cafe\u0301 noir,\n"}).PhraseList(); len(got) != 1 || got[0][0] != "caf\u00e9" {
		t.Errorf("got %q", got)
	}
}
