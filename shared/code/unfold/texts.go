package unfold

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/formats/script"
	"tribunal/shared/text"
)

const (
	minText = 6
	minWord = 3
	// maxSearch bounds the bytes that are read to learn which texts are part of others. Past it they are all kept.
	maxSearch = 256 << 20
)

// shown is what a reader of some code can see without an interpreter.
type shown struct {
	source  string
	decoded []script.Layer
	words   map[string]bool
}

func wordsOf(content string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text.Lower(content), func(r rune) bool { return r < 'a' || r > 'z' })
}

// stepTo names how the code came by a text: by the plain step if it shows nearly all of its words, and else by computing.
func (s *shown) stepTo(made, plain string) string {
	if s.words == nil {
		s.words = map[string]bool{}
		for _, word := range strings.Fields("unknown undefined null none true false object function native code nan") {
			s.words[word] = true
		}
		for word := range wordsOf(s.source) {
			s.words[word] = true
			s.words[word[1:]] = true // the first letter may belong to an escape
		}
	}
	var letters, hidden int
	for word := range wordsOf(made) {
		if len(word) < minWord {
			continue
		}
		letters += len(word)
		if !s.words[word] {
			hidden += len(word)
		}
	}
	if hidden*4 > letters {
		return StepComputing
	}
	return plain
}

// takeTexts adds the strings that code worked out as two layers, the hidden and the merely joined. It reports whether any was hidden.
func (u *unfolder) takeTexts(c code, record *interpret.Record, source *shown) bool {
	byStep := map[string][]string{}
	for _, made := range freshTexts(record, source) {
		step := source.stepTo(made, StepJoining)
		byStep[step] = append(byStep[step], made)
	}
	if joined := byStep[StepJoining]; joined != nil {
		u.takeLines(c.inner(strings.Join(joined, "\n"), "", StepJoining))
	}
	hidden := byStep[StepComputing]
	if hidden != nil {
		u.takeLines(c.inner(strings.Join(hidden, "\n"), "", StepComputing))
	}
	// Code that was decoded and never evaluated may be waiting for a condition that did not hold.
	for _, made := range hidden[:min(len(hidden), 8)] {
		inner := c.inner(made, languageOf(script.Layer{Text: made}), StepComputing)
		inner.isGuess = true
		if inner.language != "" {
			u.interpret(inner, nil)
		}
	}
	return hidden != nil
}

func (u *unfolder) takeLines(c code) {
	c.isGuess = true
	if u.addLayer(script.Layer{Steps: c.steps, Text: c.text}) {
		u.unfold(c)
	}
}

// freshTexts returns, longest first, the texts and targets that are no part of the source, a layer or a longer text.
func freshTexts(record *interpret.Record, source *shown) (fresh []string) {
	texts := slices.Clone(record.Texts)
	for _, e := range record.Effects {
		if e.Kind != effect.Evaluates {
			texts = append(append(texts, e.Target), e.Arguments...)
		}
	}
	slices.SortFunc(texts, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	known := []string{source.source}
	for _, layer := range source.decoded {
		known = append(known, layer.Fresh())
	}
	for _, layer := range record.Layers {
		known = append(known, layer.Text)
	}
	searched := 0
	for _, made := range slices.Compact(texts) {
		if len(made)-len(effect.Unknown)*strings.Count(made, effect.Unknown) < minText || !text.Readable(made) {
			continue
		}
		isPart := searched < maxSearch && slices.ContainsFunc(known, func(longer string) bool {
			searched += len(longer) + minText
			return strings.Contains(longer, made)
		})
		if !isPart {
			fresh, known = append(fresh, made), append(known, made)
		}
	}
	return fresh
}
