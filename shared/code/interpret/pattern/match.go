package pattern

import (
	"math"
	"slices"
	"unicode"
)

const (
	// batch is how many steps are paid for at once.
	batch      = 256
	maxChoices = 4 << 20
)

// Subject is a text in UTF-16.
type Subject interface {
	Length() int
	CharAt(int) uint16
}

// choice is a way back: to another instruction, or to the old value of a slot when pc is negative.
type choice struct{ pc, at int }

type matcher struct {
	*Pattern
	subject Subject
	// slots holds the bounds of the groups, and then the marks.
	slots   []int
	choices []choice
	steps   int
	pay     func(steps int)
}

// Find returns the bounds of the first match from a place on, and of its groups, or nil. An anchored match must start there.
// Pay is told of all work, and must panic to stop it.
func (p *Pattern) Find(subject Subject, from int, isAnchored bool, pay func(steps int)) []int {
	m := &matcher{Pattern: p, subject: subject, slots: slices.Repeat([]int{-1}, 2*len(p.Names)+p.marks), pay: pay}
	pay(len(m.slots))
	for start := from; start <= subject.Length() && (!isAnchored || start == from); start++ {
		if end := m.run(0, len(p.code), start, -1); end >= 0 {
			m.slots[0], m.slots[1] = start, end
			pay(m.steps)
			return m.slots[:2*len(p.Names)]
		}
	}
	pay(m.steps)
	return nil
}

// run matches the code from pc to last, and returns where the match ends, or -1. It must end at goal, unless that is negative.
func (m *matcher) run(pc, last, at, goal int) int {
	floor := len(m.choices)
	for {
		m.count(1)
		ok := false
		if pc != last {
			pc, at, ok = m.step(pc, at)
		} else if goal < 0 || at == goal {
			m.choices = m.choices[:floor]
			return at
		}
		for !ok {
			if len(m.choices) == floor {
				return -1
			}
			back := m.choices[len(m.choices)-1]
			m.choices = m.choices[:len(m.choices)-1]
			if back.pc < 0 {
				m.slots[-back.pc-1] = back.at
			} else {
				pc, at, ok = back.pc, back.at, true
			}
		}
	}
}

func (m *matcher) count(steps int) {
	m.steps += steps
	if m.steps < batch {
		return
	}
	if len(m.choices) > maxChoices {
		m.steps = math.MaxInt32
	}
	m.pay(m.steps)
	m.steps = 0
}

func (m *matcher) store(slot, at int) {
	m.choices = append(m.choices, choice{-slot - 1, m.slots[slot]})
	m.slots[slot] = at
}

func (m *matcher) step(pc, at int) (nextPC, nextAt int, ok bool) {
	in := &m.code[pc]
	switch in.op {
	case opSet:
		m.count(len(in.set) / 8)
		// A set that takes any letter but some takes both halves of a large one.
		if m.flags.Unicode && in.not && m.hasAt(firstHalves, at) && at+1 < m.subject.Length() {
			return pc + 1, at + 2, true
		}
		return pc + 1, at + 1, at < m.subject.Length() && m.isIn(in.set, m.subject.CharAt(at)) != in.not
	case opFork:
		m.choices = append(m.choices, choice{pc + in.y, at})
		return pc + in.x, at, true
	case opJump:
		return pc + in.x, at, true
	case opSave:
		m.store(in.x, at)
	case opMark:
		m.store(2*len(m.Names)+in.x, at)
	case opProgress:
		return pc + 1, at, m.slots[2*len(m.Names)+in.x] != at
	case opAssert:
		return pc + 1, at, m.asserts(in.x, at)
	case opReference:
		end, ok := m.repeats(in.x, at)
		return pc + 1, end, ok
	case opLook:
		return pc + 1 + in.x, at, m.looks(pc, at) != in.not
	}
	return pc + 1, at, true
}

func (m *matcher) isIn(set []span, unit uint16) bool {
	return holds(set, unit) || m.flags.IgnoreCase && (holds(set, uint16(unicode.ToLower(rune(unit)))) || holds(set, uint16(unicode.ToUpper(rune(unit)))))
}

func (m *matcher) hasAt(set []span, at int) bool {
	return at >= 0 && at < m.subject.Length() && holds(set, m.subject.CharAt(at))
}

func (m *matcher) asserts(kind, at int) bool {
	switch kind {
	case '^':
		return at == 0 || m.flags.Multiline && m.hasAt(lineEnds, at-1)
	case '$':
		return at == m.subject.Length() || m.flags.Multiline && m.hasAt(lineEnds, at)
	}
	return (m.hasAt(letters, at-1) != m.hasAt(letters, at)) == (kind == 'b')
}

// repeats matches what a group matched. A group that took no part matches nothing.
func (m *matcher) repeats(group, at int) (end int, ok bool) {
	if group <= 0 || group >= len(m.Names) || m.slots[2*group] < 0 {
		return at, true
	}
	for from := m.slots[2*group]; from < m.slots[2*group+1]; from++ {
		m.count(1)
		if at == m.subject.Length() || !m.isIn(single(m.subject.CharAt(from)), m.subject.CharAt(at)) {
			return at, false
		}
		at++
	}
	return at, true
}

func (m *matcher) looks(pc, at int) bool {
	in := &m.code[pc]
	if !in.behind {
		return m.run(pc+1, pc+1+in.x, at, -1) >= 0
	}
	// Code with no loop matches at most one character for each instruction.
	first := 0
	if !slices.ContainsFunc(m.code[pc+1:pc+1+in.x], func(in instruction) bool { return in.op == opJump && in.x < 0 || in.op == opReference }) {
		first = max(at-in.x, 0)
	}
	m.count(in.x)
	for start := at; start >= first; start-- {
		if m.run(pc+1, pc+1+in.x, start, at) >= 0 {
			return true
		}
	}
	return false
}

// Units is a Subject.
type Units []uint16

// Length implements Subject.
func (u Units) Length() int { return len(u) }

// CharAt implements Subject.
func (u Units) CharAt(i int) uint16 { return u[i] }
