// Package cil is the closed interpreter of .NET's intermediate language (ECMA-335, partition III).
//
// It follows an assembly's entry point, its static constructors, each call of a decoder whose arguments are constant,
// and the other methods that decode or act. Nothing runs: the class library is modelled, and what has no model is unknown.
package cil

import (
	"slices"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/managed"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/dotnet"
)

// Result is what an assembly's code decodes, and what it would do. The Where of an effect is a method's token in hex.
type Result struct {
	interpret.Record
	// Decoded has each string that the code makes, at each place where it appears. Record.Texts has each once.
	Decoded []Decoded
	// Resisted are the decoders whose calls mostly gave no text.
	Resisted []Resisted
	// Unfollowed counts the less likely methods that the bound on work left out.
	Unfollowed int
	// Fault is a defect of the interpreter, which is also a gap.
	Fault error
}

// Resisted is a method that unscrambles constants, with the numbers of such calls, and of those that gave no text.
type Resisted struct {
	Decoder       *dotnet.Member
	Calls, Failed int
}

// Interpret follows an assembly's code, within limits for a file of its size.
func Interpret(index *managed.Index, size int64) *Result {
	limits := interpret.LimitsFor(int(min(size, 1<<28)))
	// One statement of a script is many instructions.
	limits.Steps, limits.Depth = 3*limits.Steps, 400
	return interpretWithin(index, limits)
}

func interpretWithin(index *managed.Index, limits interpret.Limits) *Result {
	m := newMachine(index, limits)
	// The class library itself, which refers to no other assembly, defines the types that are modelled here.
	if len(index.References) > 0 || index.Entry != nil {
		s := newSurvey(m)
		s.followStart()
		s.followSites()
		s.followOthers()
	}
	m.result.Record, m.result.Fault = *m.Finish(), m.Fault
	m.listDecoded()
	return &m.result
}

type machine struct {
	*interpret.Machine
	findings
	index  *managed.Index
	result Result

	frame    *frame
	routines map[*dotnet.Member]*routine
	followed map[*dotnet.Member]bool
	literals map[dotnet.Token]*str
	statics  map[*dotnet.Member]*value
	// started has the types whose constructors have begun, and unfinished those that did not end.
	started, unfinished map[*dotnet.TypeDef]bool
	// fromStart is set while the program is followed from its start, when a field that is not set is truly zero.
	fromStart bool
	// handedOver are the delegates that were given to unknown code, which may call them.
	handedOver []value
	mirrors    map[mirrorKey]*mirror
	sets       map[string]*resourceManager

	// stepsLeft is the machine's, and the task at hand ends when that falls to floor, or doubtsLeft to zero.
	stepsLeft, floor, doubtsLeft int
	// roomFloor is the memory that an optional task must leave.
	roomFloor int
	// doubted counts the meetings with the unknown.
	doubted int
}

func newMachine(index *managed.Index, limits interpret.Limits) *machine {
	m := &machine{
		Machine: interpret.NewWithin("", limits), index: index, findings: newFindings(), stepsLeft: limits.Steps * 3 / 4,
		routines: map[*dotnet.Member]*routine{}, followed: map[*dotnet.Member]bool{}, literals: map[dotnet.Token]*str{},
		statics: map[*dotnet.Member]*value{}, started: map[*dotnet.TypeDef]bool{}, unfinished: map[*dotnet.TypeDef]bool{},
		mirrors: map[mirrorKey]*mirror{}, sets: map[string]*resourceManager{},
	}
	m.Where = func() string { return Address(m.here().method) }
	return m
}

// stop ends a task, at the end of its steps or of its patience with the unknown.
type stop struct{ isOverrun bool }

func (m *machine) tick() {
	m.Step(1)
	m.stepsLeft--
	if m.stepsLeft <= m.floor || m.Room() < m.roomFloor {
		panic(stop{isOverrun: true})
	}
}

func (m *machine) spendDoubt() {
	m.doubted++
	m.doubtsLeft--
	if m.doubtsLeft < 0 {
		panic(stop{})
	}
}

// task is one piece of work, with its share of the limits.
type task struct {
	method        *dotnet.Member
	steps, doubts int
	// isOptional is set for work that an ordinary program may well not finish, so that its overrun is no gap.
	isOptional bool
}

// perform does a task, and reports whether it ended by itself.
func (m *machine) perform(t task, work func() value) (result value, finished bool) {
	floor, doubts, frame, unread := m.floor, m.doubtsLeft, m.frame, slices.Clone(m.Unread)
	m.floor, m.doubtsLeft, m.frame = max(m.stepsLeft-t.steps, floor), t.doubts, nil
	defer func(outer int) { m.roomFloor = outer }(m.roomFloor)
	m.roomFloor = 0
	if t.isOptional {
		m.roomFloor = m.Room() - m.Room()/8
	}
	result = unknown()
	withinLimits := m.Run(func() {
		defer func() {
			reason := recover()
			if stopped, is := reason.(stop); !is && reason != nil {
				panic(reason)
			} else if stopped.isOverrun && !t.isOptional {
				m.Unread.Add(coverage.Limit, "the method at %s was followed only up to the interpreter's limit of steps", Address(t.method.Token))
			}
		}()
		if end := m.attempt(work); end.thrown == nil && !end.isDead {
			result, finished = end.result, true
			m.report(result)
		}
	})
	if !withinLimits && t.isOptional && m.Fault == nil {
		m.Unread = unread
	}
	m.floor, m.doubtsLeft, m.frame = floor, doubts, frame
	return result, finished
}

// initialise runs a type's static constructor, once. It has limits of its own, and is optional if the work that first needs it is.
func (m *machine) initialise(def *dotnet.TypeDef) {
	const doubts = 300
	if def == nil || m.started[def] {
		return
	}
	m.started[def] = true
	at := slices.IndexFunc(def.Methods, func(method *dotnet.Member) bool { return method.Name == ".cctor" && method.HasIL })
	if at < 0 {
		return
	}
	floor, before := m.floor, m.stepsLeft
	m.floor = 0
	_, finished := m.perform(task{method: def.Methods[at], steps: m.stepsLeft / 2, doubts: doubts, isOptional: m.roomFloor > 0}, func() value {
		return m.call(callee{Member: def.Methods[at]}, nil)
	})
	m.unfinished[def] = !finished
	m.floor = max(floor-(before-m.stepsLeft), 0)
}
