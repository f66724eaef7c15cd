package cil

import (
	"slices"

	"tribunal/shared/formats/dotnet"
)

const (
	// A loop that meets the unknown and finds nothing is left after so many rounds, steps or other meetings with the unknown.
	maxRounds, maxIdleSteps, maxIdleDoubts = 400, 40_000, 24
	maxForks                               = 200
)

// The ways in which a path ends early, each as a panic.
type (
	// thrown is an exception of the code's own.
	thrown struct{ exception value }
	// deadEnd ends a path that exits, never ends, joins one already followed, or is not valid IL.
	deadEnd struct{}
)

func (m *machine) raise(name string) {
	exception := m.newObject(dotnet.Named(name))
	panic(thrown{refer(exception)})
}

// doubts is the state of a frame that has met the unknown. One side of each choice is followed at once, and the other
// afterwards, with the variables as they were, until it joins an earlier path.
type doubts struct {
	// firstPath is the number, from 1, of the first path that reached each instruction.
	firstPath []uint8
	path      uint8
	forks     []fork
	// rounds has the instructions that met the unknown, since the number of findings was last seen to grow.
	rounds   map[int]*round
	findings int
	// isIdling is set in a loop that only calls the unknown, which is left at its next turn.
	isIdling, hasChosen bool
}

type fork struct {
	next                int
	args, locals, stack []value
}

func (f *frame) visit() {
	switch first := f.firstPath[f.at]; {
	case first == 0:
		f.firstPath[f.at] = f.path
	case first != f.path && f.Code[f.at].Op != dotnet.Ret && !f.isInFinally():
		panic(deadEnd{})
	}
}

func (f *frame) isInFinally() bool {
	offset := f.Code[f.at].Offset
	return slices.ContainsFunc(f.Handlers, func(h dotnet.Handler) bool { return h.Kind == dotnet.Finally && offset >= h.Start && offset < h.End })
}

// round counts an instruction's meetings with the unknown, with the machine's counts at the first.
type round struct{ count, stepsLeft, doubted int }

// doubt notes that the instruction at hand met the unknown, and returns how often it has.
func (m *machine) doubt(f *frame) int {
	if f.doubts == nil {
		m.Alloc(len(f.Code))
		f.doubts = &doubts{firstPath: make([]uint8, len(f.Code)), path: 1, rounds: map[int]*round{}}
	}
	if f.findings != len(m.decoded) {
		f.findings = len(m.decoded)
		clear(f.rounds)
	}
	r := f.rounds[f.at]
	if r == nil {
		m.spendDoubt()
		r = &round{stepsLeft: m.stepsLeft, doubted: m.doubted}
		f.rounds[f.at] = r
	}
	r.count++
	if r.count > maxRounds || r.count > 2 && (r.stepsLeft-m.stepsLeft > maxIdleSteps || m.doubted-r.doubted > maxIdleDoubts) {
		f.isIdling = true
	}
	if r.count > 2*maxRounds {
		panic(deadEnd{})
	}
	return r.count
}

func (f *frame) isOnOtherPath(at int) bool {
	return at >= 0 && at < len(f.Code) && f.firstPath[at] != 0 && f.firstPath[at] != f.path
}

// givesUp reports whether the code at a place returns, throws or exits at once, as after a check that failed.
func (r *routine) givesUp(at int) bool {
	const farthest = 10
	for range farthest {
		if at < 0 || at >= len(r.Code) {
			return false
		}
		switch in := &r.Code[at]; {
		case in.Op == dotnet.Ret || in.Op == dotnet.Throw:
			return true
		case in.Op == dotnet.Br || in.Op == dotnet.Leave:
			at = r.targets[at]
		case in.Op == dotnet.Call || in.Op == dotnet.Callvirt:
			return in.Member != nil && in.Member.Def == nil && (in.Member.Name == "Exit" || in.Member.Name == "FailFast")
		case in.Branches() || in.Op == dotnet.Switch:
			return false
		default:
			at++
		}
	}
	return false
}

func (m *machine) fork(f *frame, next int) {
	isWaiting := slices.ContainsFunc(f.forks, func(known fork) bool { return known.next == next })
	if next >= 0 && next < len(f.Code) && f.firstPath[next] == 0 && len(f.forks) < maxForks && !isWaiting {
		m.AllocEach(len(f.args)+len(f.locals)+len(f.stack), valueSize)
		f.forks = append(f.forks, fork{next, slices.Clone(f.args), slices.Clone(f.locals), slices.Clone(f.stack)})
	}
}

func (m *machine) branch(f *frame, in *dotnet.Instruction) {
	taken, known := true, true
	switch in.Op {
	case dotnet.Br:
	case dotnet.Brtrue, dotnet.Brfalse:
		v := f.pop()
		taken, known = v.isTrue() == (in.Op == dotnet.Brtrue), !v.isUnknown()
	default:
		b, a := f.pop(), f.pop()
		taken, known = holds(in.Opcode, a, b)
	}
	target := f.targets[f.at]
	isLoop := target <= f.at
	switch {
	case !known:
		// A loop's body is followed once, so that what it writes becomes unknown.
		isOdd := m.doubt(f)%2 == 1
		f.hasChosen = true
		taken = isLoop && isOdd || !isLoop && (f.isOnOtherPath(f.next) || f.givesUp(f.next) && !f.givesUp(target) && !f.isOnOtherPath(target))
		if taken {
			m.fork(f, f.next)
		} else if isLoop {
			m.forgetLoop(f, target)
		} else {
			m.fork(f, target)
		}
	case taken && isLoop && f.doubts != nil && f.isIdling:
		if in.Op == dotnet.Br {
			panic(deadEnd{})
		}
		f.isIdling, taken = false, false
		m.forgetLoop(f, target)
	}
	if taken {
		f.next = target
	}
}

// forgetLoop makes unknown the variables that a loop writes, since it is left after an arbitrary number of rounds.
func (m *machine) forgetLoop(f *frame, start int) {
	m.Scan(8 * (f.at - start))
	for _, in := range f.Code[max(start, 0):f.at] {
		if in.Op == dotnet.Stloc {
			local := variable(f.locals, in.Value)
			m.report(*local)
			*local = derived(*local)
		}
	}
}

func (m *machine) choose(f *frame, in *dotnet.Instruction) {
	v := f.pop()
	if !v.isUnknown() {
		if uint64(v.n) < uint64(len(in.Targets)) {
			f.next = f.place(in.Targets[v.n])
		}
		return
	}
	m.doubt(f)
	f.hasChosen = true
	for _, target := range in.Targets[:min(len(in.Targets), maxForks)] {
		m.fork(f, f.place(target))
	}
}

// leave runs the finally handlers of the blocks that a jump leaves.
func (m *machine) leave(f *frame, in *dotnet.Instruction) {
	target := f.targets[f.at]
	m.Scan(16 * len(f.Handlers))
	for _, h := range f.Handlers {
		if h.Kind == dotnet.Finally && h.Guards(in.Offset) && !h.Guards(uint32(in.Value)) {
			m.runHandler(f, h.Start)
		}
	}
	f.stack, f.next = f.stack[:0], target
	if f.doubts != nil && f.isIdling && in.Value <= int64(in.Offset) {
		panic(deadEnd{})
	}
}

func (m *machine) runHandler(f *frame, start uint32, stack ...value) value {
	m.Enter()
	defer m.Leave()
	f.stack, f.next = append(f.stack[:0], stack...), f.place(start)
	return m.execute(f, noPlace)
}

// ending is how a path ended. With neither field set, it returned.
type ending struct {
	result value
	thrown *thrown
	isDead bool
}

// attempt turns the panics that end a path into its ending.
func (m *machine) attempt(work func() value) (end ending) {
	caller := m.frame
	defer func() {
		m.frame = caller
		switch reason := recover().(type) {
		case nil:
		case thrown:
			m.Step(50)
			end.thrown = &reason
		case deadEnd:
			m.Step(50)
			end.isDead = true
		default:
			panic(reason)
		}
	}()
	return ending{result: work()}
}

// followPath follows one path, through the handlers that catch what it throws.
func (m *machine) followPath(f *frame) ending {
	for {
		end := m.attempt(func() value { return m.execute(f, noPlace) })
		if end.thrown == nil {
			return end
		}
		if handled := m.attempt(func() value { return boolean(m.handle(f, end.thrown.exception)) }); !handled.result.isTrue() {
			return end
		}
	}
}

// handle moves to the handler of an exception, if the frame has one.
func (m *machine) handle(f *frame, exception value) bool {
	offset := f.Code[f.at].Offset
	m.Scan(16 * len(f.Handlers))
	for _, h := range f.Handlers {
		switch {
		case !h.Guards(offset):
		case h.Kind == dotnet.Finally || h.Kind == dotnet.Fault:
			m.runHandler(f, h.Start)
		case h.Kind == dotnet.Catch && m.catches(h.Catches, exception), h.Kind == dotnet.Filter && m.runHandler(f, h.FilterStart, exception).isTrue():
			f.caught, f.stack, f.next = exception, append(f.stack[:0], exception), f.place(h.Start)
			return true
		}
	}
	return false
}

// followAll follows each path of a frame, and returns the ending that its caller goes on with.
func (m *machine) followAll(f *frame) ending {
	chosen := m.followPath(f)
	m.reportLocals(f, chosen.result)
	if f.doubts == nil {
		return chosen
	}
	m.forkHandlers(f)
	for i := 0; i < len(f.forks); i++ { //nolint:intrange // a path may add forks
		next := f.forks[i]
		if f.firstPath[next.next] != 0 {
			continue
		}
		f.path++
		f.isIdling = false
		copy(f.args, next.args)
		copy(f.locals, next.locals)
		f.stack, f.next = next.stack, next.next
		end := m.followPath(f)
		m.reportLocals(f, end.result)
		m.report(end.result)
		if f.hasChosen && end.rank() > chosen.rank() {
			chosen = end
		}
	}
	_, isText := chosen.result.ref.(*str)
	if f.hasChosen && (chosen.result.ref == nil || isText && chosen.result.scheme()&^Joined == 0) {
		m.report(chosen.result)
		chosen.result = derived(chosen.result)
	}
	if f.hasChosen && chosen.thrown != nil {
		return ending{isDead: true} // another path may not have thrown
	}
	return chosen
}

// forkHandlers adds the catch handlers as paths, since what is unknown may throw.
func (m *machine) forkHandlers(f *frame) {
	f.stack = append(f.stack[:0], unknown())
	for _, h := range f.Handlers {
		if h.Kind == dotnet.Catch {
			m.fork(f, f.place(h.Start))
		}
	}
}

// rank orders endings by how much a caller can learn from them.
func (e ending) rank() int {
	switch {
	case e.thrown != nil || e.isDead:
		return 0
	case e.result.ref == nil || e.result.isUnknown():
		return 1
	case e.result.scheme() == 0:
		return 2
	}
	return 3
}
