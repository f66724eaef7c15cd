package conduct

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"tribunal/shared/code/effect"
	"tribunal/shared/detect/effectpattern"
	"tribunal/shared/detect/traitbook"
)

// pattern is one line of a rule, which is parsed when an effect first calls for it.
type pattern struct {
	rule   *traitbook.Entry
	grade  string
	parsed func() *effectpattern.Pattern
}

// index files the patterns under what they are about.
type index struct {
	byProgram map[string][]*pattern
	byKind    map[effectpattern.Kind][]*pattern
	// wild are the patterns for programs that are named with a star.
	wild []wildName
}

type wildName struct {
	name string
	*pattern
}

var indexOf = traitbook.Once(func(book *traitbook.Book) *index {
	ix := &index{byProgram: map[string][]*pattern{}, byKind: map[effectpattern.Kind][]*pattern{}}
	places, rules := book.PlaceWords(), book.Entries(traitbook.Effects)
	for i := range rules {
		for _, grade := range rules[i].Grades() {
			for line := range effectpattern.Lines(grade.Patterns) {
				ix.add(&rules[i], grade.Name, line, places)
			}
		}
	}
	return ix
})

func (ix *index) add(rule *traitbook.Entry, grade, line string, places effectpattern.Places) {
	p := &pattern{rule, grade, sync.OnceValue(func() *effectpattern.Pattern {
		parsed, err := effectpattern.Parse(line, places)
		if err != nil { // loading checks a user's patterns, and the tests check the others
			panic(fmt.Sprintf("the pattern %q of %s %v", line, rule.ID, err))
		}
		return &parsed
	})}
	kind, programs := effectpattern.Head(line, places)
	if kind != "" {
		ix.byKind[kind] = append(ix.byKind[kind], p)
	}
	for _, name := range programs {
		if strings.Contains(name, "*") {
			ix.wild = append(ix.wild, wildName{name, p})
		} else {
			ix.byProgram[name] = append(ix.byProgram[name], p)
		}
	}
}

// matcher holds one list of effects, and what has been worked out about it.
type matcher struct {
	*index
	effects  []effect.Effect
	subjects []effectpattern.Subject
	// described remembers the patterns whose own clause describes a subject, since long scripts repeat themselves.
	described map[effectpattern.Subject][]*pattern
	flows     map[*effectpattern.Clause][]int
	present   map[*effectpattern.Clause]bool
}

func newMatcher(ix *index, effects []effect.Effect) *matcher {
	m := &matcher{
		index: ix, effects: effects, subjects: make([]effectpattern.Subject, len(effects)),
		described: map[effectpattern.Subject][]*pattern{}, flows: map[*effectpattern.Clause][]int{}, present: map[*effectpattern.Clause]bool{},
	}
	for i, e := range effects {
		m.subjects[i] = subjectOf(e)
	}
	return m
}

// candidates returns the patterns whose own clause describes an effect.
func (m *matcher) candidates(i int) []*pattern {
	s := m.subjects[i]
	found, known := m.described[s]
	if known {
		return found
	}
	try := func(patterns ...*pattern) {
		for _, p := range patterns {
			if p.parsed().Own.Holds(s) {
				found = append(found, p)
			}
		}
	}
	try(m.byKind[s.Kind]...)
	if s.IsCommand() {
		try(m.byProgram[s.Program]...)
		try(m.byKind[effectpattern.Names]...)
		for _, wild := range m.wild {
			if effectpattern.IsNamed(s.Program, wild.name) {
				try(wild.pattern)
			}
		}
	}
	m.described[s] = found
	return found
}

// holds reports whether what a pattern asks of other effects is so.
func (m *matcher) holds(p *pattern, i int) bool {
	parsed := p.parsed()
	if parsed.Source != nil && m.origins(parsed.Source)[i] < 0 {
		return false
	}
	if parsed.Beside == nil {
		return true
	}
	if _, known := m.present[parsed.Beside]; !known {
		m.present[parsed.Beside] = slices.ContainsFunc(m.subjects, parsed.Beside.Holds)
	}
	return m.present[parsed.Beside]
}

// origins gives for each effect an earlier one that a clause describes and whose result reaches it, or -1.
func (m *matcher) origins(clause *effectpattern.Clause) []int {
	if m.flows[clause] != nil {
		return m.flows[clause]
	}
	origins, described := make([]int, len(m.effects)), make([]bool, len(m.effects))
	for i, e := range m.effects {
		origins[i], described[i] = -1, clause.Holds(m.subjects[i])
		for _, source := range e.From {
			if described[source] {
				origins[i] = source
			} else if origins[i] < 0 {
				origins[i] = origins[source]
			}
		}
	}
	m.flows[clause] = origins
	return origins
}
