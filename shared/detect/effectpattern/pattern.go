// Package effectpattern parses the patterns of rules/traits/effects, whose README gives their syntax, and matches them against effects.
package effectpattern

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Places gives the words for which each <name> stands.
type Places map[string][]string

// Pattern is one line of a rule.
type Pattern struct {
	// Own is what an effect must be.
	Own Clause
	// Source, if set, is an effect whose result must flow into it, and Beside one that must be anywhere in the same code.
	Source, Beside *Clause
}

// Clause describes one effect.
type Clause struct {
	// programs is set for a clause on a command or a call, and kind for any other.
	programs []string
	kind     Kind
	target   []term
	terms    []term
	via      []string
	marks    Marks
}

// Marks are the manners of an effect, which a clause may ask for.
type Marks struct{ Hidden, Repeated, Disguised bool }

func (m Marks) covers(asked Marks) bool {
	return (m.Hidden || !asked.Hidden) && (m.Repeated || !asked.Repeated) && (m.Disguised || !asked.Disguised)
}

// Kind is a kind of effect, as package effect names them. It is stated again so that loading rules needs no analysis of code.
type Kind string

// Names is the kind of clause that holds for the arguments of any command that does more than print them.
const Names Kind = "names"

var kinds = []Kind{Names, "fetches", "sends", "runs", "evaluates", "loads", "writes", "reads", "sets", "stops", "deletes"}

// Lines yields the patterns in a text.
func Lines(patterns string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(patterns) {
			if line = strings.TrimSpace(line); line != "" && !yield(line) {
				return
			}
		}
	}
}

// Head returns the kind of effect, or else the programs, that a pattern is about, without parsing the rest.
func Head(line string, places Places) (Kind, []string) {
	head, _, _ := strings.Cut(line, " ")
	if kind, isKind := strings.CutSuffix(head, ":"); isKind {
		return Kind(kind), nil
	}
	programs, _ := alternatives(head, places) // Parse reports a fault
	return "", programs
}

// Parse reads a pattern. Its errors complete "the pattern ...".
func Parse(line string, places Places) (p Pattern, err error) {
	line, beside, hasBeside := strings.Cut(line, " && ")
	line, source, hasSource := strings.Cut(line, " <- ")
	if hasBeside {
		p.Beside = &Clause{}
		err = p.Beside.parse(beside, places)
	}
	if hasSource && err == nil {
		p.Source = &Clause{}
		err = p.Source.parse(source, places)
	}
	if err == nil {
		err = p.Own.parse(line, places)
	}
	return p, err
}

func (c *Clause) parse(written string, places Places) (err error) {
	fields := strings.Fields(written)
	if len(fields) == 0 || slices.Contains(fields, "<-") || slices.Contains(fields, "&&") {
		return errors.New("needs one clause on each side of <- and of &&, and each of those at most once, in that order")
	}
	if c.kind, _ = Head(fields[0], places); c.kind == "" {
		c.programs, err = alternatives(fields[0], places)
	} else if !slices.Contains(kinds, c.kind) {
		err = fmt.Errorf("starts with %q, which is no kind of effect; use one of %v", fields[0], kinds)
	}
	for i, field := range fields[1:] {
		if err == nil {
			err = c.add(field, i == 0 && c.kind != "" && c.kind != Names, places)
		}
	}
	return err
}

func (c *Clause) add(field string, isTarget bool, places Places) (err error) {
	if mark, isMark := map[string]*bool{"@hidden": &c.marks.Hidden, "@repeated": &c.marks.Repeated, "@disguised": &c.marks.Disguised}[field]; isMark {
		*mark = true
		return nil
	}
	if programs, isVia := strings.CutPrefix(field, "via="); isVia {
		c.via, err = alternatives(programs, places)
		return err
	}
	terms := &c.terms
	if isTarget {
		terms = &c.target
	}
	for part := range strings.SplitSeq(field, "&") {
		var t term
		part, t.negated = strings.CutPrefix(part, "!")
		words, err := alternatives(part, places)
		if err != nil {
			return err
		}
		for _, word := range words {
			t.words = append(t.words, wordOf(word))
		}
		*terms = append(*terms, t)
	}
	return nil
}

func alternatives(field string, places Places) (words []string, err error) {
	for word := range strings.SplitSeq(strings.ToLower(field), "|") {
		name, isPlace := strings.CutPrefix(word, "<")
		name, isClosed := strings.CutSuffix(name, ">")
		switch {
		case word == "":
			return nil, errors.New("has an empty alternative; remove the stray |, & or ! from it")
		case !isPlace || !isClosed:
			words = append(words, word)
		case places[name] == nil:
			return nil, fmt.Errorf("names %s, and there is no entry place.%s", word, name)
		default:
			words = append(words, places[name]...)
		}
	}
	return words, nil
}

// Subject is an effect as patterns see it.
type Subject struct {
	Kind Kind
	// Program is the name of the command or the function, in lower case.
	Program string
	// Target and Arguments are as Plain gives them.
	Target, Arguments string
	Marks
	// Prints is set for a command that only shows its arguments.
	Prints bool
}

// IsCommand reports whether the effect is a command or a call.
func (s Subject) IsCommand() bool { return s.Kind == "runs" || s.Kind == "calls" }

// Holds reports whether the clause describes an effect.
func (c *Clause) Holds(s Subject) bool {
	switch {
	case !s.covers(c.marks), c.via != nil && !isAmong(s.Program, c.via):
		return false
	case c.kind == "" && (!s.IsCommand() || !isAmong(s.Program, c.programs)):
		return false
	case c.kind == Names && (!s.IsCommand() || s.Prints):
		return false
	case c.kind != "" && c.kind != Names && c.kind != s.Kind:
		return false
	}
	return allHold(c.target, s.Target) && allHold(c.terms, s.Arguments)
}

func allHold(terms []term, subject string) bool {
	return !slices.ContainsFunc(terms, func(t term) bool { return t.in(subject) == t.negated })
}

func isAmong(program string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return IsNamed(program, name) })
}

// IsNamed reports whether a name, in which * stands for any run of characters, is the program's.
func IsNamed(program, name string) bool {
	start, rest, hasStar := strings.Cut(name, "*")
	if !hasStar {
		return program == name
	}
	program, holds := strings.CutPrefix(program, start)
	for holds {
		part, more, hasMore := strings.Cut(rest, "*")
		if !hasMore {
			return strings.HasSuffix(program, part)
		}
		_, program, holds = strings.Cut(program, part)
		rest = more
	}
	return false
}
