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
// except that flags on which the branches differ are unknown.
func (m *Machine) Either(branches ...func() (goesOn bool)) bool {
	m.Doubt()
	m.choices++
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
	case bool:
		if other != nil && other != first {
			return Derived(other)
		}
	}
	return first
}

// doubtfulRounds is how often a loop with no set end is followed, when each round waits or depends on the unknown.
const doubtfulRounds, doubtfulSteps = 3, 20_000

// Loop repeats a round until it reports false. A loop that is counted has a set number of rounds.
// One that takes most of the steps that are left is given up as a gap, and what it assigned becomes unknown.
func (m *Machine) Loop(counted bool, round func() (again bool)) {
	if counted {
		m.loop(new(int), 0, round)
	} else {
		m.loop(&m.doubts, doubtfulSteps, round)
	}
}

// While is Loop for one with a condition. If that compares sizes, the loop likely counts, and only unknown choices can keep it from its end.
func (m *Machine) While(compares bool, round func() (again bool)) {
	if compares {
		m.loop(&m.choices, 10*doubtfulSteps, round)
	} else {
		m.Loop(false, round)
	}
}

// loop leaves without a gap once each round has raised a count, for a number of steps.
func (m *Machine) loop(count *int, patience int, round func() (again bool)) {
	floor := m.left.Steps / 4
	gaveUp := false
	assigned := m.aside(func() {
		doubtful, firstDoubt := 0, 0
		for {
			before := *count
			m.Step(1)
			if !round() {
				return
			}
			doubtful++
			if *count == before {
				doubtful = 0
			}
			if doubtful == 1 {
				firstDoubt = m.left.Steps
			}
			// A decoder may wait or doubt in each round, so cheap rounds go on for a while.
			if doubtful >= doubtfulRounds && firstDoubt-m.left.Steps > patience {
				m.NotEvaluated("the later rounds of a loop that waits for the machine or the network")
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

// Perhaps visits code that may not run, such as a handler of errors. Only variables that had no value keep what it assigns.
func (m *Machine) Perhaps(work func()) {
	for _, e := range m.aside(work) {
		m.Saw(e.value)
		if e.cell.Value == nil {
			m.Assign(e.cell, e.value)
		}
	}
}

// Later keeps work for RunLater: code that was passed over, or that nobody has called yet.
func (m *Machine) Later(work func()) {
	m.Alloc(64)
	m.later = append(m.later, work)
}

// RunLater runs each work that was kept, and what that keeps in its turn, while steps are left. It is called outside Run.
func (m *Machine) RunLater() {
	for len(m.later) > 0 {
		work := m.later[0]
		m.later = m.later[1:]
		if !m.Run(work) && m.Spent() {
			break
		}
	}
	m.later = nil
}

// Callee is what is known of the calls of one of the code's functions.
type Callee struct {
	Calls int
	// active counts the calls under way, and doubts is the machine's count at the start of the last of them.
	active, doubts int
	// fruitless counts the calls that depended on the unknown and gave nothing known, and wasted their steps.
	fruitless, wasted int
}

const maxFruitless, maxWasted = 2, 50_000

// Visit calls one of the code's functions, and reports false if it declined to. Since both ways of each unknown choice
// are followed, a program's calls would multiply without end, so a function that keeps giving nothing is not called again.
func (m *Machine) Visit(f *Callee, args Args, call func() Value) (Value, bool) {
	isBlind := len(args) == 0 || !args.Known()
	switch {
	case f.active > 1 && m.doubts > f.doubts && (isBlind || f.active > 8):
		return nil, false
	case f.fruitless >= maxFruitless && (!args.Known() && f.wasted > maxWasted/25 || f.wasted > maxWasted):
		m.NotEvaluated("the later calls of a function that gave nothing known")
		return nil, false
	}
	f.Calls++
	f.active++
	f.doubts = m.doubts
	doubts, steps := m.doubts, m.left.Steps
	m.Enter()
	result := call()
	m.Leave()
	f.active--
	switch result.(type) {
	case string, *Bytes, Char, int64:
		if !isBlind || m.doubts == doubts {
			return result, true
		}
	}
	if m.doubts > doubts {
		f.fruitless++
		f.wasted += steps - m.left.Steps
	}
	return result, true
}
