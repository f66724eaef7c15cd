// Package vocabulary finds what a text is about: the means that code names, and the themes of prose.
// A concept is a family of words in any language or spelling, and becomes the trait concept.<id>.
// One concept shows little; rules/offline/concept.yaml weighs those that a file has together.
package vocabulary

import (
	"slices"
	"strings"

	"tribunal/shared/detect"
	"tribunal/shared/detect/traitbook"
)

// Prefix begins the id of every trait of this package.
const Prefix = "concept."

const inShortText = Prefix + "in_short_text"

const (
	// In up to shortText letters, concepts that occur together probably belong together. In up to
	// longText only the rare ones tell anything, and a text beyond that has room for every word.
	shortText, longText = 12 << 10, 1280 << 10
	mostValues          = 3
	mostValueBytes      = 160
)

// Reader gathers the concepts of the texts of one file. It needs only its Book.
type Reader struct {
	Book    *traitbook.Book
	phrases *book
	found   map[*traitbook.Entry][]string
	letters int
	text    squeezed
}

// Add reads a text.
func (r *Reader) Add(raw string) {
	if r.letters > longText {
		return
	}
	t := &r.text
	t.load(raw, longText-r.letters)
	if r.letters += len(t.letters); r.letters > longText {
		return
	}
	if r.phrases == nil {
		r.phrases = vocabulary(r.Book)
	}
	for at, isBoundary := range t.boundaries {
		if isBoundary {
			here := headOf(t.letters[at:])
			r.try(at, here, r.phrases.byLetter[t.letters[at]])
			r.try(at, here, r.phrases.byPair[here.shelf()])
		}
	}
}

func (r *Reader) try(at int, here head, phrases []shelved) {
	for _, p := range phrases {
		if !p.starts(here) || !r.tells(p.concept) {
			continue
		}
		if value, ok := r.text.phraseAt(at, p.phrase); ok {
			r.record(p.concept, value)
		}
	}
}

// tells reports whether a concept means anything in as much text as was read.
func (r *Reader) tells(c *traitbook.Entry) bool {
	return r.letters <= shortText || c.Rare && r.letters <= longText
}

func (r *Reader) record(c *traitbook.Entry, value string) {
	if len(r.found[c]) == max(mostValues, c.Least) || len(value) > mostValueBytes {
		return
	}
	if value = strings.Join(strings.Fields(value), " "); slices.ContainsFunc(r.found[c], func(known string) bool { return strings.EqualFold(known, value) }) {
		return
	}
	if r.found == nil {
		r.found = map[*traitbook.Entry][]string{}
	}
	r.found[c] = append(r.found[c], strings.Clone(value))
}

// Traits returns the concepts that were found and tell something. Values are the text's own words.
func (r *Reader) Traits() (traits []detect.Trait) {
	if r.found == nil {
		return nil
	}
	for _, c := range vocabulary(r.Book).concepts {
		if values := r.found[c]; len(values) >= max(c.Least, 1) && r.tells(c) {
			traits = append(traits, detect.Trait{ID: c.ID, Values: values})
		}
	}
	if traits != nil && r.letters <= shortText {
		traits = append(traits, detect.Trait{ID: inShortText})
	}
	return traits
}

// Meaning says in a few words what a trait of this package stands for.
func Meaning(source *traitbook.Book, id string) string {
	if id == inShortText {
		return "the text is short, so its concepts probably belong together"
	}
	for _, c := range vocabulary(source).concepts {
		if c.ID == id {
			return c.Means
		}
	}
	return ""
}
