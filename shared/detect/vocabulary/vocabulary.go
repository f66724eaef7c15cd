package vocabulary

import (
	"encoding/binary"
	"slices"
	"strings"

	"tribunal/shared/detect/traitbook"
)

// head holds the first letters of a word or of the rest of a text, so that one comparison rules out most words.
type head uint64

const headBytes = 8

func headOf(letters []byte) head {
	if len(letters) >= headBytes {
		return head(binary.LittleEndian.Uint64(letters))
	}
	var padded [headBytes]byte
	copy(padded[:], letters)
	return head(binary.LittleEndian.Uint64(padded[:]))
}

// shelf is where the phrases that start with a head's first two letters are kept.
func (h head) shelf() int { return (int(byte(h))*37 + int(byte(h>>8))) % shelves }

const shelves = 2048

// opening is a word's head, with a mask for as many letters as the word has.
type opening struct{ head, mask head }

func (o opening) starts(text head) bool { return text&o.mask == o.head }

type word struct {
	// letters is the word as a squeezed text holds it, and written has the punctuation inside it too.
	letters, written string
	// lead and trail are punctuation that must stand around it.
	lead, trail string
	isStem      bool
	opening
}

// slot is a place in a phrase: any of its words, up to reach letters after the word before.
type slot struct {
	words []word
	reach int
}

type phrase struct {
	concept *traitbook.Entry
	first   word
	rest    []slot
}

type book struct {
	concepts []*traitbook.Entry
	// byLetter has the phrases whose first word is one letter, and byPair all others.
	byLetter [256][]shelved
	byPair   [shelves][]shelved
}

type shelved struct {
	opening
	*phrase
}

func (b *book) add(p *phrase) {
	shelf := &b.byPair[p.first.head.shelf()]
	if len(p.first.letters) == 1 {
		shelf = &b.byLetter[p.first.letters[0]]
	}
	if p.first.letters != "" {
		*shelf = append(*shelf, shelved{p.first.opening, p})
	}
}

var vocabulary = traitbook.Once(func(source *traitbook.Book) *book {
	b := &book{}
	for _, e := range source.Entries(traitbook.Concepts) {
		// A later entry of an id adds its phrases to the first.
		at := slices.IndexFunc(b.concepts, func(c *traitbook.Entry) bool { return c.ID == e.ID })
		if at < 0 {
			at = len(b.concepts)
			b.concepts = append(b.concepts, &e)
		}
		for _, fields := range e.PhraseList() {
			slots := parsePhrase(fields)
			for _, first := range slots[0].words {
				b.add(&phrase{b.concepts[at], first, slots[1:]})
			}
		}
	}
	return b
})

func parsePhrase(fields []string) (slots []slot) {
	var next slot
	for _, field := range fields {
		if field == "~" {
			next.reach += gapLetters
			continue
		}
		for alternative := range strings.SplitSeq(field, "|") {
			next.words = append(next.words, parseWord(alternative))
		}
		slots, next = append(slots, next), slot{}
	}
	return slots
}

func parseWord(written string) word {
	written, isStem := strings.CutSuffix(written, "*")
	core := strings.TrimFunc(written, func(r rune) bool { return !isAlphanumeric(r) })
	lead, trail, _ := strings.Cut(written, core)
	var t squeezed
	t.load(core, longText)
	opens := opening{head: headOf(t.letters), mask: 1<<(8*min(len(t.letters), headBytes)) - 1}
	return word{letters: string(t.letters), written: core, lead: lead, trail: trail, isStem: isStem, opening: opens}
}
