package interpret

import (
	"fmt"
	"runtime"
	"strings"

	"tribunal/shared/code/interpret/pattern"
	"tribunal/shared/coverage"
)

// Limits bound one interpretation. They are counted and never timed, so that the same code gives the same record.
type Limits struct {
	Steps int
	// Memory counts the bytes of all values that are ever made, whether or not they are still in use.
	Memory int
	Depth  int
}

// LimitsFor returns the limits for code of a size: a decoder's work grows with what it decodes.
func LimitsFor(size int) Limits {
	return Limits{Steps: min(4_000_000+size*100, 100_000_000), Memory: min(96<<20+size*200, 384<<20), Depth: 8000}
}

// Machine is the state that every interpreter has: its record, its budget, and the files that the code wrote.
type Machine struct {
	Record
	// Where gives the place in the code, for effects.
	Where func() string
	// Fault is a defect of the interpreter that ended a Run. It is also a gap.
	Fault error

	source string
	left   Limits
	// doubts counts the times that the code waited, or chose by something unknown.
	doubts   int
	journal  *journal
	files    []*file
	settings Map
	searched int
	// choices counts those of the doubts that were choices.
	choices int
	// printed is the line that the console shows so far.
	printed  Value
	later    []func()
	patterns map[patternKey]*pattern.Pattern

	builders [4]strings.Builder
	builder  int
	decoded  [4]decodedText
	oldest   int
}

type decodedText struct {
	text  string
	units []uint16
}

// exhausted unwinds the interpreter to Run when a limit is reached.
type exhausted string

// New returns a machine for some source, with the limits for its size.
func New(source string) *Machine { return NewWithin(source, LimitsFor(len(source))) }

// NewWithin returns a machine with given limits. The source may be empty.
func NewWithin(source string, limits Limits) *Machine {
	return &Machine{source: source, left: limits, settings: Map{IgnoresCase: true}}
}

// Run does work that may reach a limit, and reports whether it ended by itself. If not, the record has a gap.
// Step, Alloc, Enter and all that take a Machine must be called within it.
func (m *Machine) Run(work func()) (finished bool) {
	depth, journal := m.left.Depth, m.journal
	defer func() {
		m.left.Depth, m.journal = depth, journal
		switch reason := recover().(type) {
		case nil:
		case exhausted:
			m.Unread.Add(coverage.Limit, "the code was followed only up to the interpreter's limit of %s", string(reason))
		case runtime.Error:
			m.Fault = fmt.Errorf("interpreting: %w", reason)
			m.Unread.Add(coverage.Unsupported, "the interpreter could not follow a part of the code")
		default:
			panic(reason)
		}
	}()
	work()
	return true
}

// Spent reports whether no steps or no memory are left.
func (m *Machine) Spent() bool { return m.left.Steps <= 0 || m.left.Memory <= 0 }

// Step pays for work.
func (m *Machine) Step(n int) {
	if n > m.left.Steps {
		m.refuse(n)
	}
	m.left.Steps -= n
}

// refuse ends a Run. One large piece of work leaves some steps, so that later code can still be read.
func (m *Machine) refuse(n int) {
	m.left.Steps /= 2
	if n < 1000 {
		m.left.Steps = min(m.left.Steps, 0)
	}
	panic(exhausted("steps"))
}

// Weigh pays for a pass over each text and list among the arguments of a call.
func (m *Machine) Weigh(a Args) {
	for _, v := range a {
		switch v := v.(type) {
		case string:
			m.Scan(len(v))
		case Unknown:
			m.Scan(len(v.Text))
		case *List:
			m.Step(len(v.Items) / 32)
		}
	}
}

// Scan pays for a pass over bytes.
func (m *Machine) Scan(size int) { m.Step(size / 64) }

// Alloc pays for memory, before it is taken. What is refused costs nothing, so that later code can still be read.
func (m *Machine) Alloc(size int) {
	if size < 0 || size > m.left.Memory {
		panic(exhausted("memory"))
	}
	m.left.Memory -= size
	m.Scan(size)
}

// AllocEach pays for a number of things of one size.
func (m *Machine) AllocEach(count, size int) {
	if size > 0 && count > m.left.Memory/size {
		panic(exhausted("memory"))
	}
	m.Alloc(max(count, 0) * size)
}

// Room is the size of the largest value that may still be made.
func (m *Machine) Room() int { return m.left.Memory }

// Enter goes one level deeper, until Leave.
func (m *Machine) Enter() {
	m.Step(1)
	if m.left.Depth <= 0 {
		panic(exhausted("depth"))
	}
	m.left.Depth--
}

// Leave undoes Enter.
func (m *Machine) Leave() { m.left.Depth++ }
