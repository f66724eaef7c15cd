package javascript

import (
	"slices"
	"strings"
	"unicode"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
)

const (
	// A choice from a list of up to retries values must come up twice, so it is not taken for a made-up name.
	retries = 12
	// retrySteps bounds the work of all the retries together.
	retrySteps = 30_000_000
	// shortestName keeps a digit or two from being replaced wherever they stand.
	shortestName = 4
)

// forgetChance marks as unknown each part of a target that is new under every seed and clock.
// Such a name would differ on the victim's machine too, so it must not be published.
func forgetChance(record *interpret.Record, again func(seed uint64) *interpret.Record) {
	seen := map[int][]string{}
	for place, e := range record.Effects {
		if e.Kind != effect.Calls && e.Kind != effect.Evaluates && e.Target != "" {
			seen[place] = []string{e.Target}
		}
	}
	for seed := uint64(1); seed <= retries && len(seen) > 0; seed++ {
		other := again(seed).Effects
		for place, targets := range seen {
			if place >= len(other) || other[place].Via != record.Effects[place].Via || slices.Contains(targets, other[place].Target) {
				delete(seen, place)
			} else {
				seen[place] = append(targets, other[place].Target)
			}
		}
	}
	var replacements []string
	for place := range record.Effects {
		for _, name := range varyingWords(seen[place]) {
			replacements = append(replacements, name, effect.Unknown)
		}
	}
	if len(replacements) > 0 {
		replaceIn(record, strings.NewReplacer(replacements...))
	}
}

// varyingWords gives the words of the first text that no other has.
func varyingWords(texts []string) []string {
	if len(texts) == 0 {
		return nil
	}
	words := strings.FieldsFunc(texts[0], func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(words, func(word string) bool {
		return len(word) < shortestName || slices.ContainsFunc(texts[1:], func(other string) bool { return strings.Contains(other, word) })
	})
}

func replaceIn(record *interpret.Record, names *strings.Replacer) {
	for i := range record.Effects {
		e := &record.Effects[i]
		e.Target = names.Replace(e.Target)
		for j, argument := range e.Arguments {
			e.Arguments[j] = names.Replace(argument)
		}
	}
	for i, text := range record.Texts {
		record.Texts[i] = names.Replace(text)
	}
}
