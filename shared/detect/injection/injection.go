// Package injection finds text in a sample that is aimed at whoever analyses it, a person or a model.
package injection

import (
	"cmp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"tribunal/shared/detect/traitbook"
	"tribunal/shared/text"
	"tribunal/shared/text/dfa"
	"tribunal/shared/text/keyword"
	"tribunal/shared/text/printable"
)

// Prefix begins the id of every trait of directed text.
const Prefix = "directed_text."

const (
	// cueGap is the farthest that a rule's two cues may be apart, and margin what its pattern sees around them.
	cueGap, margin  = 100, 120
	maxPassageBytes = 300
	shortestPassage = 10
)

// Passage is one piece of directed text.
type Passage struct {
	// Kind is the id of the entry, without Prefix.
	Kind string
	// Text has its disguise taken off.
	Text string
	// Index is where it starts in the input. After characters beyond ASCII it may fall short of that place.
	Index int
	// Disguised is set when invisible or look-alike characters hid the wording.
	Disguised bool
}

type rule struct {
	kind    string
	pattern func() *dfa.Matcher
}

type cue struct {
	word       string
	rule, side int
}

type phrasebook struct {
	rules    []rule
	cues     []cue
	keywords *keyword.Set
}

var phrases = traitbook.Once(func(source *traitbook.Book) *phrasebook {
	book := &phrasebook{}
	var words []string
	for index, e := range source.Entries(traitbook.Directed) {
		pattern := sync.OnceValue(func() *dfa.Matcher { return source.Pattern(e, e.Match) })
		book.rules = append(book.rules, rule{strings.TrimPrefix(e.ID, Prefix), pattern})
		for side, line := range e.Needs {
			words = append(words, line...)
			for _, word := range line {
				book.cues = append(book.cues, cue{word, index, side})
			}
		}
	}
	book.keywords = keyword.New(words)
	return book
})

// Finder reads many texts. It needs only its Book.
type Finder struct {
	Book *traitbook.Book
	// Examined counts the bytes that patterns have read, so that a caller can bound the work.
	Examined int64
	progress []progress
}

// progress holds, for one rule, where each cue last ended, and how far the pattern has read.
type progress struct {
	cues   [2]int
	readTo int
}

// Find returns the directed passages of a text, in order.
func (f *Finder) Find(input string) (found []Passage) {
	if len(input) < shortestPassage {
		return nil
	}
	// Word processors make these two by themselves, so they are no disguise.
	input = strings.ReplaceAll(strings.ReplaceAll(input, "\u00a0", " "), "’", "'")
	// Unmasking would make three bytes of each invalid one, and its offsets must stay inside the input.
	input = strings.ToValidUTF8(input, "?")
	book, plain := phrases(f.Book), unmask(input)
	f.progress = f.progress[:0]
	book.keywords.Each(plain, func(word, end int) bool {
		c := book.cues[word]
		if !c.isWord(plain, end) {
			return true
		}
		if len(f.progress) == 0 {
			f.progress = append(f.progress, make([]progress, len(book.rules))...)
		}
		p := &f.progress[c.rule]
		p.cues[c.side] = end
		other := p.cues[1-c.side]
		if other == 0 || end-other > cueGap || end <= p.readTo {
			return true
		}
		from, to := max(0, other-margin), min(len(plain), end+2*margin)
		p.readTo = end + margin
		f.Examined += int64(to - from)
		r := book.rules[c.rule]
		if at := r.pattern().FindStringIndex(text.Lower(plain[from:to])); at != nil {
			start, stop := from+at[0], from+at[1]
			disguised := len(plain) != len(input) && !r.pattern().MatchString(text.Lower(input[from:min(len(input), to+margin)])) && !strings.Contains(input, plain[start:stop])
			found = append(found, Passage{r.kind, passageAround(plain, start, stop), start, disguised})
		}
		return true
	})
	return found
}

// isWord lets a long cue begin a longer word, and asks a short one to stand alone.
func (c cue) isWord(s string, end int) bool {
	const short = 4
	if len(c.word) > short || !isLetter(c.word[0]) {
		return true
	}
	start := end - len(c.word)
	return (start == 0 || !isLetter(s[start-1]) || len(c.word) == short) && (end == len(s) || !isLetter(s[end]) || s[end]|0x20 == 's')
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// passageAround widens a match to its line, as far as a passage may be long.
func passageAround(s string, start, end int) string {
	lead := s[max(0, start-maxPassageBytes/3):start]
	if lineStart := strings.LastIndexByte(lead, '\n'); lineStart >= 0 || len(lead) == start {
		start -= len(lead) - lineStart - 1
	}
	rest, _, _ := strings.Cut(s[end:min(len(s), end+maxPassageBytes)], "\n")
	return printable.Clip(strings.TrimSpace(s[start:end+len(rest)]), maxPassageBytes)
}

// unmask drops invisible characters, and turns tag, full-width and look-alike letters into the ASCII that they stand for.
func unmask(s string) string {
	if !hasHighByte(s) {
		return s
	}
	const lookAlikes, meant = "аеорсухіѕјАВЕКМНОРСТХοαιν", "aeopcyxisjABEKMHOPCTXoaiv"
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
			return r
		case r >= 0xe0020 && r < 0xe007f:
			return r - 0xe0000
		case r > 0xff00 && r < 0xff5f:
			return r - 0xfee0
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, replaceAmongLatin(s, lookAlikes, meant))
}

// replaceAmongLatin replaces only within words that hold a Latin letter too, so that Russian and Greek stay as they are.
func replaceAmongLatin(s, from, to string) string {
	var out strings.Builder
	for s != "" {
		end := cmp.Or(strings.IndexAny(s, " \t\n\"'=:,.<>")+1, len(s))
		word := s[:end]
		s = s[end:]
		if hasHighByte(word) && strings.ContainsFunc(word, func(r rune) bool { return r < utf8.RuneSelf && isLetter(byte(r)) }) {
			word = strings.Map(func(r rune) rune {
				if r >= utf8.RuneSelf {
					if at := strings.IndexRune(from, r); at >= 0 {
						return rune(to[utf8.RuneCountInString(from[:at])])
					}
				}
				return r
			}, word)
		}
		out.WriteString(word)
	}
	return out.String()
}

func hasHighByte(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return true
		}
	}
	return false
}
