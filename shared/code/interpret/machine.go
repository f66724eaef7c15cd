package interpret

import (
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret/pattern"
	"tribunal/shared/code/interpret/pure"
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

// NewBytes pays for bytes, and returns them as a value.
func (m *Machine) NewBytes(data []byte) *Bytes {
	m.Alloc(len(data))
	return &Bytes{Data: data}
}

// NewText pays for a string.
func (m *Machine) NewText(s string) string {
	m.Alloc(len(s))
	return s
}

// ItemSize is what one item of a list costs.
const ItemSize = 24

// NewList pays for a list of nils.
func (m *Machine) NewList(length int) *List {
	m.AllocEach(length, ItemSize)
	return &List{Items: make([]Value, max(length, 0))}
}

// Strings makes a list of strings.
func (m *Machine) Strings(parts []string) *List {
	list := m.NewList(len(parts))
	for i, part := range parts {
		list.Items[i] = part
	}
	return list
}

// Items returns what a list or an array of bytes holds. A list's items are shared.
func (m *Machine) Items(v Value) ([]Value, bool) {
	switch v := v.(type) {
	case *List:
		return v.Items, true
	case *Bytes:
		items := m.NewList(len(v.Data)).Items
		for i, b := range v.Data {
			items[i] = int64(b)
			if v.Taint != nil {
				items[i] = *v.Taint
			}
		}
		return items, true
	}
	return nil, false
}

// Chars returns the characters of a string.
func (m *Machine) Chars(s string) *List {
	units := m.Units(s)
	list := m.NewList(len(units))
	for i, unit := range units {
		list.Items[i] = Char(unit)
	}
	return list
}

// Units returns a string as UTF-16, which must not be changed. A loop that indexes a long string converts it once.
func (m *Machine) Units(s string) []uint16 {
	if len(s) <= 16 {
		return pure.Units(s)
	}
	for i := range m.decoded {
		if isSame(m.decoded[i].text, s) {
			if m.oldest == i {
				m.oldest = (i + 1) % len(m.decoded)
			}
			return m.decoded[i].units
		}
	}
	m.Step(len(s) / 32)
	units := pure.Units(s)
	m.decoded[m.oldest] = decodedText{s, units}
	m.oldest = (m.oldest + 1) % len(m.decoded)
	return units
}

// isSame reports whether two strings share their memory, which unlike == takes constant time.
func isSame(a, b string) bool {
	return len(a) == len(b) && unsafe.StringData(a) == unsafe.StringData(b)
}

// Concat joins two values as text. A loop that adds to one string takes linear time.
func (m *Machine) Concat(a, b Value) Value {
	left, right := Text(a), Text(b)
	if right == effect.Unknown && strings.HasSuffix(left, right) {
		right = ""
	}
	joined := m.concat(left, right)
	if IsUnknown(a) || IsUnknown(b) {
		return Unknown{Text: joined, From: Sources(a, b)}
	}
	return joined
}

func (m *Machine) concat(a, b string) string {
	if len(a) < 128 {
		return m.NewText(a + b)
	}
	for i := range m.builders {
		if builder := &m.builders[i]; isSame(builder.String(), a) {
			m.Alloc(2 * len(b))
			builder.WriteString(b)
			return builder.String()
		}
	}
	m.Alloc(len(a) + len(b))
	m.builder = (m.builder + 1) % len(m.builders)
	builder := &m.builders[m.builder]
	builder.Reset()
	builder.Grow(len(a) + len(b))
	builder.WriteString(a)
	builder.WriteString(b)
	return builder.String()
}

// Join joins values as text. The result is unknown, with what is known of it, if one of them is.
func (m *Machine) Join(items []Value, separator string) Value {
	var joined strings.Builder
	m.Step(len(items) / 4)
	for i, item := range items {
		part := Text(item)
		m.Alloc(len(part) + len(separator))
		if separator == "" && part == effect.Unknown && strings.HasSuffix(joined.String(), part) {
			continue
		}
		if i > 0 {
			joined.WriteString(separator)
		}
		joined.WriteString(part)
	}
	return Like(joined.String(), items...)
}

// Replace replaces text, at most count times if that is not negative.
func (m *Machine) Replace(s, old, with string, count int, ignoreCase bool) string {
	if old == "" {
		return s
	}
	parts := pure.Split(s, old, count, ignoreCase)
	m.Scan(len(s))
	m.Step(len(parts) / 8)
	m.AllocEach(len(parts)-1, len(with))
	return m.NewText(strings.Join(parts, with))
}

type patternKey struct {
	source string
	flags  pattern.Flags
}

// Compile returns a regular expression, or nil if it cannot be read.
func (m *Machine) Compile(source string, flags pattern.Flags) *pattern.Pattern {
	m.Step(len(source) / 4)
	compiled, known := m.patterns[patternKey{source, flags}]
	if known {
		return compiled
	}
	m.Step(100 + 10*len(source) + 1000*strings.Count(source, "{"))
	compiled, _ = pattern.Compile(source, flags)
	if compiled != nil {
		m.AllocEach(compiled.Size(), 64)
	}
	if m.patterns == nil {
		m.patterns = map[patternKey]*pattern.Pattern{}
	}
	m.patterns[patternKey{source, flags}] = compiled
	return compiled
}

// Like returns a text that was made from values. If one of them is unknown, so is the result.
func Like(s string, made ...Value) Value {
	if Args(made).Known() {
		return s
	}
	return Unknown{Text: s, From: Sources(made...)}
}
