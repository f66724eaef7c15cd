package interpret

import "tribunal/shared/coverage"

// Cell is a variable. Writing it through Assign lets Either and Loop take the write back.
type Cell struct {
	Value   Value
	written *journal
}

// journal holds the values that cells had before a branch or a loop.
type journal struct {
	outer   *journal
	entries []entry
}

type entry struct {
	cell    *Cell
	value   Value
	written *journal
}

// Assign writes a variable.
func (m *Machine) Assign(cell *Cell, v Value) {
	if m.journal != nil && cell.written != m.journal {
		m.Alloc(32)
		m.journal.entries = append(m.journal.entries, entry{cell, cell.Value, cell.written})
		cell.written = m.journal
	}
	cell.Value = v
}

// Local makes a variable that the branch or loop at hand need not take back, since it ends with its function.
func (m *Machine) Local(v Value) *Cell { return &Cell{Value: v, written: m.journal} }

// aside does work, takes back what it assigned, and returns those assignments.
func (m *Machine) aside(work func()) []entry {
	own := &journal{outer: m.journal}
	m.journal = own
	work()
	m.journal = own.outer
	for i := range own.entries {
		e := &own.entries[i]
		e.cell.Value, e.value = e.value, e.cell.Value
		e.cell.written = e.written
	}
	return own.entries
}

// Doubt says that the code waited, or chose by something unknown. A loop that does so is no runaway when it never ends.
func (m *Machine) Doubt() { m.doubts++ }

// Either visits each branch of a choice that is not known, from the same variables. A branch reports whether it
// goes on past the choice, and Either whether any does. The variables are then those of the first that does,
// except that numbers and flags on which the branches differ are unknown.
func (m *Machine) Either(branches ...func() (goesOn bool)) bool {
	m.Doubt()
	var outcomes [][]entry
	for _, branch := range branches {
		goesOn := false
		assigned := m.aside(func() { goesOn = branch() })
		for _, e := range assigned {
			m.Saw(e.value)
		}
		if goesOn {
			outcomes = append(outcomes, assigned)
		}
	}
	writers := map[*Cell]int{}
	merged := map[*Cell]Value{}
	var cells []*Cell
	for _, assigned := range outcomes {
		for _, e := range assigned {
			if writers[e.cell] == 0 {
				cells = append(cells, e.cell)
			}
			writers[e.cell]++
			merged[e.cell] = merge(merged[e.cell], e.value)
		}
	}
	for _, cell := range cells {
		value := merged[cell]
		if writers[cell] < len(outcomes) {
			value = merge(value, cell.Value)
		}
		m.Assign(cell, value)
	}
	return len(outcomes) > 0
}

func merge(first, other Value) Value {
	switch first.(type) {
	case nil:
		return other
	case bool, int64, float64:
		if other != nil && other != first {
			return Derived(other)
		}
	}
	return first
}

// doubtfulRounds is how often a loop with no set end is followed, when each round waits or depends on the unknown.
const doubtfulRounds = 3

// Loop repeats a round until it reports false. A loop that is counted has a set number of rounds.
// One that takes most of the steps that are left is given up as a gap, and what it assigned becomes unknown.
func (m *Machine) Loop(counted bool, round func() (again bool)) {
	floor := m.left.Steps / 4
	gaveUp := false
	assigned := m.aside(func() {
		doubtful, firstDoubt := 0, 0
		for {
			doubts := m.doubts
			m.Step(1)
			if !round() {
				return
			}
			if m.doubts > doubts {
				doubtful++
			}
			if doubtful == 1 {
				firstDoubt = m.left.Steps
			}
			// A decoder may wait or doubt in each round, so cheap rounds go on for a while.
			if !counted && doubtful >= doubtfulRounds && firstDoubt-m.left.Steps > 50_000 {
				gaveUp = true
				return
			}
			if m.left.Steps < floor {
				m.Unread.Add(coverage.Limit, "a loop was left at the interpreter's limit of steps")
				gaveUp = true
				return
			}
		}
	})
	for _, e := range assigned {
		if m.journal == nil || gaveUp {
			m.Saw(e.value)
		}
		if gaveUp {
			e.value = Derived(e.value)
		}
		m.Assign(e.cell, e.value)
	}
}
