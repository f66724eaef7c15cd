package cmdline

import (
	"strings"
	"sync"

	"tribunal/shared/detect/traitbook"
	"tribunal/shared/detect/vocabulary"
	"tribunal/shared/text/dfa"
	"tribunal/shared/text/keyword"
)

type rule struct {
	traitbook.Entry
	patterns func() (match, unless *dfa.Matcher)
}

type rulebook struct {
	keywords *keyword.Set
	// words and owners are indexed as the keywords are.
	words  []string
	owners []*rule
}

var rules = traitbook.Once(func(source *traitbook.Book) *rulebook {
	book := &rulebook{}
	for _, e := range source.Entries(traitbook.Commands) {
		r := &rule{e, sync.OnceValues(func() (match, unless *dfa.Matcher) {
			if e.Unless != "" {
				unless = source.Pattern(e, e.Unless)
			}
			return source.Pattern(e, e.Match), unless
		})}
		for _, word := range e.Needs[0] {
			book.words = append(book.words, word)
			book.owners = append(book.owners, r)
		}
	}
	book.keywords = keyword.New(book.words).Ignoring(traitbook.Disguises)
	return book
})

// isWholeWord keeps a short keyword, such as "nc", from matching inside every other word.
func (b *rulebook) isWholeWord(script string, word, end int) bool {
	const shortWord = 4
	key := b.words[word]
	// A port follows an address. Without this, every row of a spreadsheet would be tried.
	if len(key) == 2 && key[0] == ':' {
		return strings.Contains(script[max(end-len(".255:1"), 0):end], ".")
	}
	if len(key) > shortWord || !isLetter(key[0]) {
		return true
	}
	start := end
	for left := len(key); left > 0; {
		if start--; strings.IndexByte(traitbook.Disguises, script[start]) < 0 {
			left--
		}
	}
	return (start == 0 || !isLetter(script[start-1]) || len(key) == shortWord) && (end == len(script) || !isLetter(script[end]))
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// match returns where in the raw text the rule's match begins.
func (r *rule) match(raw string) (int, bool) {
	command, origins := plain(raw)
	match, unless := r.patterns()
	at := match.FindStringIndex(command)
	if at == nil || at[0] == at[1] || unless != nil && unless.MatchString(command[at[0]:]) {
		return 0, false
	}
	return origins[at[0]], true
}

// Meaning says in a few words what a trait of this package stands for.
func Meaning(book *traitbook.Book, id string) string {
	for _, r := range rules(book).owners {
		if r.ID == id {
			return r.Means
		}
	}
	return vocabulary.Meaning(book, id)
}
