// Package dfa answers whether a regular expression matches with one table look-up for each byte.
//
// The standard library parses and compiles the expression. Its own matcher tries each alternative again in every text,
// which is slow for a long expression that is asked about many lines. This one remembers each move that it has worked out.
package dfa

import (
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

const (
	// maxStates bounds memory, at a kilobyte each. A text that needs more goes to the standard matcher.
	maxStates = 1024
	// maxWideMoves is how many moves on characters beyond ASCII are remembered.
	maxWideMoves = 8192
	// edge stands for the start and the end of the text.
	edge rune = -1
)

// Matcher is safe for concurrent use. Long counted repeats multiply its states, once a text reaches them.
type Matcher struct {
	program    *syntax.Prog
	isAnchored bool
	standard   func() *regexp.Regexp
	start      *state

	mu     sync.Mutex
	states map[string]*state
	wide   map[wideMove]*state
	seen   []bool
}

// state is the instructions that wait for the next character.
type state struct {
	waiting []uint32
	// previous is like the last character for what ^, $ and \b ask.
	previous rune
	next     [utf8.RuneSelf]atomic.Pointer[state]
	atEnd    atomic.Pointer[state]
}

type wideMove struct {
	from *state
	on   rune
}

// A search ends in one of these.
var matched, failed, overflowed = new(state), new(state), new(state)

// Lazy returns a function that gives the matcher, which it compiles on first use.
func Lazy(expression string) func() *Matcher {
	return sync.OnceValue(func() *Matcher { return MustCompile(expression) })
}

// MustCompile panics on an expression that is not valid.
func MustCompile(expression string) *Matcher {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		panic(err)
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		panic(err)
	}
	return &Matcher{
		program:    program,
		isAnchored: program.StartCond()&syntax.EmptyBeginText != 0,
		standard:   sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) }),
		start:      &state{waiting: []uint32{uint32(program.Start)}, previous: edge},
		states:     map[string]*state{},
		wide:       map[wideMove]*state{},
		seen:       make([]bool, len(program.Inst)),
	}
}

// MatchString is that of regexp.Regexp.
func (m *Matcher) MatchString(text string) bool {
	at := m.start
	for _, r := range text {
		if r >= utf8.RuneSelf {
			at = m.followWide(at, r)
		} else if known := at.next[r].Load(); known != nil {
			at = known
		} else {
			at = m.follow(&at.next[r], at, r)
		}
		if at.waiting == nil {
			return at == matched || at == overflowed && m.standard().MatchString(text)
		}
	}
	return m.follow(&at.atEnd, at, edge) == matched
}

// FindStringIndex is that of regexp.Regexp. A text that has no match costs only MatchString.
func (m *Matcher) FindStringIndex(text string) []int {
	if !m.MatchString(text) {
		return nil
	}
	return m.standard().FindStringIndex(text)
}

// FindAll returns every match. A text that has none costs only MatchString.
func (m *Matcher) FindAll(text string) []string {
	if !m.MatchString(text) {
		return nil
	}
	return m.standard().FindAllString(text, -1)
}

// ReplaceAllString is that of regexp.Regexp. A text that has no match costs only MatchString.
func (m *Matcher) ReplaceAllString(text, replacement string) string {
	if !m.MatchString(text) {
		return text
	}
	return m.standard().ReplaceAllString(text, replacement)
}

// Split cuts a text at every match.
func (m *Matcher) Split(text string) []string { return m.standard().Split(text, -1) }

func (m *Matcher) follow(known *atomic.Pointer[state], from *state, r rune) *state {
	if to := known.Load(); to != nil {
		return to
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	to := m.move(from, r)
	known.Store(to)
	return to
}

func (m *Matcher) followWide(from *state, r rune) *state {
	m.mu.Lock()
	defer m.mu.Unlock()
	to := m.wide[wideMove{from, r}]
	if to != nil {
		return to
	}
	if len(m.wide) == maxWideMoves {
		clear(m.wide)
	}
	to = m.move(from, r)
	m.wide[wideMove{from, r}] = to
	return to
}

// move works out the state after a character. It is called with the lock held.
func (m *Matcher) move(from *state, r rune) *state {
	clear(m.seen)
	context := syntax.EmptyOpContext(from.previous, r)
	var waiting []uint32
	for open := slices.Clone(from.waiting); len(open) > 0; {
		pc := open[len(open)-1]
		open = open[:len(open)-1]
		if m.seen[pc] {
			continue
		}
		m.seen[pc] = true
		switch inst := &m.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			open = append(open, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			open = append(open, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				open = append(open, inst.Out)
			}
		default:
			if r != edge && inst.MatchRune(r) {
				waiting = append(waiting, inst.Out)
			}
		}
	}
	if !m.isAnchored {
		waiting = append(waiting, uint32(m.program.Start))
	}
	if r == edge || waiting == nil {
		return failed
	}
	slices.Sort(waiting)
	return m.stateOf(slices.Compact(waiting), kindOf(r))
}

func kindOf(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}

func (m *Matcher) stateOf(waiting []uint32, previous rune) *state {
	key := append(make([]byte, 0, 256), byte(previous))
	for _, pc := range waiting {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	if known := m.states[string(key)]; known != nil {
		return known
	}
	if len(m.states) == maxStates {
		return overflowed
	}
	added := &state{waiting: waiting, previous: previous}
	m.states[string(key)] = added
	return added
}
