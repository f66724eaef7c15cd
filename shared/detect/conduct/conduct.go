// Package conduct names what code would do, by the rules in rules/traits/effects. It gives the traits effect.GRADE.NAME,
// each with its ATT&CK technique. The grade says how seldom ordinary administration does the same.
package conduct

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/code/command"
	"tribunal/shared/code/effect"
	"tribunal/shared/detect"
	"tribunal/shared/detect/effectpattern"
	"tribunal/shared/detect/traitbook"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/printable"
)

const maxValues, maxValueBytes = 3, 200

const cutMark = " …"

// OfLine returns the traits of a command line in any shell.
func OfLine(book *traitbook.Book, line, where string) []detect.Trait {
	return of(book, command.Line(line), where)
}

// OfScript returns the traits of shell, batch or PowerShell code.
func OfScript(book *traitbook.Book, source, language, where string) []detect.Trait {
	return of(book, command.Script(source, language), where)
}

// OfEffects returns the traits of what an interpreter recorded, and of the command lines in that.
func OfEffects(book *traitbook.Book, effects []effect.Effect, where string) []detect.Trait {
	return of(book, command.Expand(effects), where)
}

func of(book *traitbook.Book, reading command.Reading, where string) []detect.Trait {
	return Merge(nil, Match(book, reading.Effects, where))
}

// Merge adds traits of this package to a list. A rule stays in it once, at its highest grade.
func Merge(list, found []detect.Trait) []detect.Trait {
	for _, trait := range found {
		grade, name := split(trait.ID)
		at := slices.IndexFunc(list, func(known detect.Trait) bool { _, other := split(known.ID); return other == name })
		if at < 0 {
			list = append(list, trait)
			continue
		}
		switch known, _ := split(list[at].ID); {
		case grade > known:
			list[at] = trait
		case grade == known:
			values := distinct.Append(slices.Clone(list[at].Values), trait.Values...)
			list[at].Values = values[:min(len(values), maxValues)]
		}
	}
	return list
}

var grades = []string{"context", "weak", "notable", "strong"}

// split returns the rank of a trait's grade and its rule's name, which is empty for a trait of another package.
func split(id string) (rank int, name string) {
	rest, isOwn := strings.CutPrefix(id, "effect.")
	if !isOwn {
		return 0, ""
	}
	grade, name, _ := strings.Cut(rest, ".")
	return slices.Index(grades, grade), name
}

// Match returns a trait for each rule that holds for some of the effects, the weightiest first.
func Match(book *traitbook.Book, effects []effect.Effect, where string) (traits []detect.Trait) {
	if len(effects) == 0 {
		return nil
	}
	m := newMatcher(indexOf(book), effects)
	for i := range effects {
		for _, p := range m.candidates(i) {
			if m.holds(p, i) {
				traits = Merge(traits, []detect.Trait{m.trait(p, i, where)})
			}
		}
	}
	slices.SortStableFunc(traits, func(a, b detect.Trait) int {
		first, _ := split(a.ID)
		second, _ := split(b.ID)
		return cmp.Compare(second, first)
	})
	return traits
}

func (m *matcher) trait(p *pattern, i int, where string) detect.Trait {
	trait := detect.Trait{ID: "effect." + p.grade + "." + strings.TrimPrefix(p.rule.ID, "effect."), Means: p.rule.Means}
	trait.Where = strings.Trim(where+", "+m.effects[i].Where, ", ")
	if p.rule.Technique != "" {
		trait.Techniques = []string{p.rule.Technique}
	}
	trait.Values = []string{m.shown(i)}
	if source := p.parsed().Source; source != nil {
		trait.Values = distinct.Append(trait.Values, m.shown(m.origins(source)[i]))
	}
	return trait
}

// shown returns the command that has an effect, or else the effect in a few words.
func (m *matcher) shown(i int) string {
	e := m.effects[i]
	line := e.Via + " " + e.Target
	if e.Kind == effect.Runs || e.Kind == effect.Evaluates && command.Reads(e.Via) {
		line = e.Target
	}
	for _, source := range slices.Backward(e.From) {
		if own := m.effects[source]; e.Kind != effect.Runs && own.Kind == effect.Runs && own.Where == e.Where {
			if command.Name(own.Via) == e.Via {
				line = own.Target
			} else if strings.Contains(e.Via, ">") {
				line = own.Target + " " + line
			}
			break
		}
	}
	line = strings.Join(strings.Fields(line[:min(len(line), 4*maxValueBytes)]), " ")
	// A line is cut between words, since half an address reads as another address.
	if end := strings.LastIndexByte(line[:min(len(line), maxValueBytes-len(cutMark))], ' '); len(line) > maxValueBytes && end > 0 {
		line = line[:end] + cutMark
	}
	return printable.Clip(line, maxValueBytes)
}

func subjectOf(e effect.Effect) effectpattern.Subject {
	s := effectpattern.Subject{Kind: effectpattern.Kind(e.Kind), Program: command.Name(e.Via), Target: e.Target}
	s.Marks = effectpattern.Marks{Hidden: e.Hidden, Repeated: e.Repeated, Disguised: e.Disguised}
	arguments := strings.Join(e.Arguments, " ")
	switch e.Kind {
	case effect.Runs:
		s.Target, s.Prints = e.Via, command.Prints(e.Via)
	case effect.Calls:
		// A cmdlet's record has its whole line for a target.
		arguments = strings.TrimSpace(strings.TrimPrefix(e.Target, e.Via) + " " + arguments)
		s.Prints = command.Prints(e.Via)
		s.Program = strings.TrimPrefix(s.Program, "system.")
	}
	s.Target, s.Arguments = effectpattern.Plain(s.Target), effectpattern.Plain(arguments)
	return s
}
