package vocabulary

import (
	"slices"
	"strings"
	"testing"

	"tribunal/shared/detect/traitbook"
)

func valuesOf(id string, texts ...string) []string {
	r := Reader{Book: traitbook.BuiltIn}
	for _, text := range texts {
		r.Add(text)
	}
	for _, trait := range r.Traits() {
		if trait.ID == Prefix+id {
			return trait.Values
		}
	}
	return nil
}

func TestAWordIsFoundHoweverItIsSpelt(t *testing.T) {
	for _, c := range []struct{ id, text, want string }{
		{"fetch", "x.dOwNlOaDsTrInG(y)", "dOwNlOaDsTrInG"},
		{"fetch", "In`voke-Web`Request", "In`voke-Web`Request"},
		{"fetch", `"Down" + "loadFile"`, `Down" + "loadFile`},
		{"fetch", "URLDownloadToFileW", "URLDownloadToFile"},
		{"key_record", "startKeyLogging()", "KeyLogging"},
		{"no_recovery", `["delete", "shadows"]`, `delete", "shadows`},
		{"evaluate", "eval (x)", "eval ("},
		{"files_seized", "Your holiday\r\n  photos are now locked.", "Your holiday photos are now locked"},
		{"files_seized", "Ваши ФАЙЛЫ были зашифрованы", "ФАЙЛЫ были зашифрованы"},
		{"secrecy", "I can’t talk", "can’t talk"},
	} {
		if got := valuesOf(c.id, c.text); !slices.Contains(got, c.want) {
			t.Errorf("%s in %q: got %q, want %q", c.id, c.text, got, c.want)
		}
	}
}

func TestAWordIsNotFoundByAccident(t *testing.T) {
	for _, c := range []struct{ id, text string }{
		{"fetch", "curly"}, {"evaluate", "i ex"}, {"evaluate", "eval is slow"}, {"evaluate", "medieval(x)"},
		{"evaluate", "create ? (function"},
		{"survey", "whoami, WHOAMI, whoami"},
		{"mining", strings.Repeat("Ab3/", 20) + "Xmrig" + strings.Repeat("+Zz9", 20)},
		{"files_seized", "your files" + strings.Repeat(" and so on", 8) + " are locked"},
	} {
		if got := valuesOf(c.id, c.text); got != nil {
			t.Errorf("%s in %q: got %q", c.id, c.text, got)
		}
	}
}

func TestTheLongerTheTextTheLessIsReported(t *testing.T) {
	const words = "curl xmrig"
	for _, c := range []struct {
		letters      int
		common, rare bool
	}{{shortText, true, true}, {shortText + 1, false, true}, {longText, false, true}, {longText + 1, false, false}} {
		filler := strings.Repeat("q", c.letters-len("curlxmrig"))
		if common, rare := valuesOf("fetch", words, filler) != nil, valuesOf("mining", words, filler) != nil; common != c.common || rare != c.rare {
			t.Errorf("%d letters: common %v, rare %v", c.letters, common, rare)
		}
	}
}

func TestEveryPhraseFindsItself(t *testing.T) {
	b := vocabulary(traitbook.BuiltIn)
	for _, phrases := range slices.Concat(b.byLetter[:], b.byPair[:]) {
		for _, p := range phrases {
			text := p.first.lead + p.first.written + p.first.trail
			for _, s := range p.rest {
				last := s.words[len(s.words)-1]
				text += " " + last.lead + last.written + last.trail
			}
			r := Reader{Book: traitbook.BuiltIn}
			if r.Add(text); r.found[p.concept] == nil || Meaning(traitbook.BuiltIn, p.concept.ID) == "" {
				t.Errorf("%s has no meaning, or is not found in %q", p.concept.ID, text)
			}
		}
	}
}

func TestEveryConceptIsFoundInItsExamples(t *testing.T) {
	for _, e := range traitbook.BuiltIn.Entries(traitbook.Concepts) {
		for _, example := range e.Examples {
			if valuesOf(strings.TrimPrefix(e.ID, Prefix), example) == nil {
				t.Errorf("%s is not found in %q", e.ID, example)
			}
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add("c^url -F file=@x; İ \xff eval (文件被加密")
	f.Fuzz(func(t *testing.T, text string) {
		r := Reader{Book: traitbook.BuiltIn}
		r.Add(text)
		for _, trait := range r.Traits() {
			for _, value := range trait.Values {
				if !strings.Contains(strings.Join(strings.Fields(text), " "), value) {
					t.Errorf("%q is not in the input", value)
				}
			}
		}
	})
}
