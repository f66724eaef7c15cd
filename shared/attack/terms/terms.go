// Package terms cuts a sentence about malware into the terms that its meaning is weighed by:
// word stems, the parts of API names, groups of synonyms, and pairs of these.
package terms

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Kind is how a term was made.
type Kind uint8

// The kinds of term.
const (
	Word Kind = iota
	Concept
	Pair
)

// Term is a hashed term. A table holds only these, so no sentence can be read back from it.
type Term struct {
	Hash uint32
	Kind Kind
}

// pairReach is how many words apart two concepts may be and still form a pair.
const pairReach = 5

//go:embed synonyms.txt
var synonymsText string

// concepts maps a stem to the groups of synonyms that hold it. The group "stop" holds words without meaning.
var concepts = sync.OnceValue(func() map[string][]string {
	groups := map[string][]string{}
	for line := range strings.Lines(synonymsText) {
		name, words, found := strings.Cut(line, ": ")
		if !found || strings.HasPrefix(line, "#") {
			continue
		}
		for word := range strings.FieldsSeq(words) {
			if name != "stop" {
				word = stem(word)
			}
			groups[word] = append(groups[word], name)
		}
	}
	return groups
})

// Words returns the stems of a text in order, with API names followed by their parts.
func Words(text string) []string {
	var words []string
	add := func(word string) {
		if len(word) > 1 && !slices.Contains(concepts()[word], "stop") {
			words = append(words, stem(word))
		}
	}
	for token := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if isLiteral(token) {
			continue
		}
		parts := camelParts(token)
		if len(parts) < 2 {
			add(strings.ToLower(token))
			continue
		}
		add(apiName(parts))
		// Two parts are as often a product as a function, and PowerShell is about neither power nor shells.
		if len(parts) > 2 || len(concepts()[stem(strings.ToLower(token))]) == 0 {
			for _, part := range parts {
				add(part)
			}
		}
	}
	return words
}

// Of returns the distinct terms of a run of Words, ordered by hash.
func Of(words []string) []Term {
	groups := concepts()
	found := make([]Term, 0, 6*len(words))
	for i, word := range words {
		found = append(found, Term{hash("w", word, ""), Word})
		if i > 0 {
			found = append(found, Term{hash("b", words[i-1], word), Pair})
		}
		for _, concept := range groups[word] {
			found = append(found, Term{hash("c", concept, ""), Concept})
			for _, earlier := range words[max(0, i-pairReach):i] {
				for _, other := range groups[earlier] {
					if other != concept {
						found = append(found, Term{hash("p", min(concept, other), max(concept, other)), Pair})
					}
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b Term) int { return cmp.Compare(a.Hash, b.Hash) })
	return slices.Compact(found)
}

// hash is FNV-1a over three strings, without joining them.
func hash(kind, first, second string) uint32 {
	sum := uint32(2166136261)
	for _, part := range [...]string{kind, first, second} {
		for i := range len(part) {
			sum = (sum ^ uint32(part[i])) * 16777619
		}
		sum *= 16777619
	}
	return sum
}

// isLiteral reports digests, addresses and ids. A claim cannot describe a technique by quoting its id.
func isLiteral(token string) bool {
	digits := 0
	for _, r := range token {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	if digits == len(token) {
		return token != "445" && token != "3389" && token != "443" && token != "53"
	}
	return digits >= 4 || len(token) > 48 || strings.HasPrefix(token, "0x")
}

// camelParts splits "NtQueryDNSCache" into nt, query, dns and cache. A plural such as "DLLs" is one part.
func camelParts(token string) []string {
	var parts []string
	start := 0
	for i := 1; i < len(token); i++ {
		afterLower := isLower(token[i-1])
		beforeWord := isUpper(token[i-1]) && i+2 < len(token) && isLower(token[i+1]) && isLower(token[i+2])
		if isUpper(token[i]) && (afterLower || beforeWord) {
			parts = append(parts, strings.ToLower(token[start:i]))
			start = i
		}
	}
	if start == 0 {
		return nil
	}
	return append(parts, strings.ToLower(token[start:]))
}

// apiName joins the parts so that the A, W, Ex and Zw variants of a Windows function are one word.
func apiName(parts []string) string {
	for len(parts) > 1 && slices.Contains([]string{"a", "w", "ex"}, parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	if parts[0] == "zw" {
		return "nt" + strings.Join(parts[1:], "")
	}
	return strings.Join(parts, "")
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
