package emulate

import (
	"slices"

	"tribunal/shared/code/index"
	"tribunal/shared/code/instruction"
)

const (
	// maxIdleGuesses is how many unknown branches a path may take with nothing new, and so how far past a join it looks.
	maxIdleGuesses = 32
	maxIdleSteps   = 60_000
	// idleStepsPerExport lets a resolver hash every name of every module.
	idleStepsPerExport = 12_000
	maxWalkForks       = 2048
	maxVisits          = 1 << 18
)

// Walker follows a function and its callees along each branch, to say which API each call reaches, and with what.
// Unlike Explore, it gives every path its own memory, and forgets whatever a call that it passes over may have written.
// It is not safe for concurrent use.
type Walker struct {
	// OnCall is told of each call on each path. The Call is valid only during the callback.
	OnCall func(*Call)
	// OnLookup is told when the code takes up the hash of an export, or is given an export's address.
	OnLookup func(Lookup)
	// OnProbe is told when the code decides something by comparing an answer about the machine with a constant.
	OnProbe func(Probe)
	// Follows says in which callees every branch is tried. Others are run only while they depend on nothing unknown.
	Follows func(*index.Function) bool

	m *Machine
	path
	loader
	journal
	keeper
	watcher
	forks  []fork
	visits map[visit]*history
	// paths counts the paths so far. idleGuesses and progressAt measure how long this one has shown nothing new.
	paths, idleGuesses, progressAt int
	// wary distrusts the zeros of variables, which other code may have set before the root was called.
	wary     bool
	switches map[*index.Function][]index.Switch
	started  map[*index.Function]bool
}

// path is what a fork restores, besides registers and memory.
type path struct {
	stack []activation
	// forcedSince is the number of the path that went against a known condition, or zero. Since such a path may be
	// impossible, it ends at the first call after it has rejoined older ones.
	forcedSince int
	rejoined    bool
	// strayed says that such a path has left the function, at forcedDepth, in which it was forced, or has gone round a loop
	// there, as it would past the end of a table.
	strayed     bool
	forcedDepth int
	// unknownCharacter is where one was last read, and guessedEnd is that place as of the last guess.
	unknownCharacter, guessedEnd uint64
	search
	watched watch
	// asked has the API that last gave each kind of answer about the machine.
	asked [subjects]string
	tally Tally
}

type fork struct {
	registers
	path
	heapUsed uint64
	written  uint32
	pushes   pushes
	mark     int
	edge     *history
	side     int
	forced   bool
}

// visit is a branch or a call, as reached through one chain of callers. A path that has strayed has visits of its
// own, or it would use up the branches of those that are possible.
type visit struct {
	context, pc uint64
	strayed     bool
}

type history struct {
	firstPath int
	taken     [2]int
	forked    [2]bool
}

// NewWalker returns a walker in whose process the libraries export the given hashed names.
func NewWalker(p *index.Program, hashes []Hash) *Walker {
	w := &Walker{m: New(p), visits: map[visit]*history{}, switches: map[*index.Function][]index.Switch{}}
	w.m.walker = w
	w.loader = newLoader(w.m, hashes)
	w.keeper = newKeeper()
	return w
}

// Steps counts the work done so far, in instructions.
func (w *Walker) Steps() int { return w.m.Steps }

// Walk follows f from unknown arguments for at most limit steps, and reports whether that was enough.
func (w *Walker) Walk(f *index.Function, limit int) (whole bool) {
	w.begin(f)
	return w.finish(limit)
}

func (w *Walker) begin(f *index.Function) {
	m := w.m
	m.begin(f)
	clear(m.pages)
	clear(m.recentPages[:])
	clear(w.visits)
	w.started = map[*index.Function]bool{f: true}
	m.heapUsed = w.heapBase
	m.general[m.convention.stack].bits -= w.stackShift
	w.journal, w.forks = journal{entries: w.entries[:0], epoch: w.epoch + 1}, w.forks[:0]
	w.wary = f.Start != m.program.Main && f.Start != m.program.Entry
	w.path = path{stack: []activation{{function: f, follows: true, entryStack: m.general[m.convention.stack].bits}}}
}

func (w *Walker) finish(limit int) (whole bool) {
	limit += w.m.Steps
	for more := true; more && w.m.Steps < limit; more = w.resume() {
		w.run(limit)
	}
	w.keepEscaped()
	return w.m.Steps < limit
}

func (w *Walker) top() *activation { return &w.stack[len(w.stack)-1] }

func (w *Walker) progress() { w.idleGuesses, w.progressAt = 0, w.m.Steps }

// run goes on until the path ends.
func (w *Walker) run(limit int) {
	m := w.m
	w.paths++
	w.progress()
	idleSteps := maxIdleSteps + idleStepsPerExport*w.listed
	for ; m.Steps < limit; m.Steps++ {
		var out outcome
		next := m.step(&out)
		if w.window > 0 {
			w.window--
		}
		goesOn := true
		switch out.flow {
		case instruction.Next:
			m.pc = next
		case instruction.Branch:
			goesOn = w.branch(next, &out)
		case instruction.Call:
			goesOn = w.call(out.target, next)
		case instruction.Jump:
			goesOn = w.jump(out.target)
		case instruction.Return:
			goesOn = w.leave(out.popped)
		default:
			goesOn = !w.top().follows && w.abandon()
		}
		if !goesOn || (w.idleGuesses > maxIdleGuesses || m.Steps-w.progressAt > idleSteps) && !w.giveUpCallee() {
			return
		}
	}
}

// giveUpCallee leaves a callee that shows nothing new, if its caller has not been followed past it yet.
func (w *Walker) giveUpCallee() bool {
	for i := len(w.stack) - 1; i > 0; i-- {
		if w.stack[i].site.taken[0] == 0 {
			w.stack = w.stack[:i+1]
			w.progress()
			return w.abandon()
		}
	}
	return false
}

// arrive returns the history of the instruction at pc.
func (w *Walker) arrive() *history {
	top := w.top()
	key := visit{mix(top.context, uint64(top.lastFound)), w.m.pc, w.strayed}
	h := w.visits[key]
	if h == nil {
		h = &history{firstPath: w.paths}
		if len(w.visits) < maxVisits {
			w.visits[key] = h
			w.progress()
		}
	}
	w.rejoined = w.rejoined || h.firstPath < w.forcedSince
	return h
}

func mix(context, with uint64) uint64 { return (context<<7 | context>>57 ^ with) * 0x9e3779b97f4a7c15 }

func (w *Walker) branch(next uint64, out *outcome) bool {
	m := w.m
	sought := m.flags.sought
	guesses := !out.decided || sought != 0
	if !w.top().follows {
		if guesses {
			return w.abandon()
		}
		return w.take(next, out.target, sideOf(out.taken))
	}
	h, side := w.arrive(), sideOf(out.taken)
	w.strayed = w.strayed || len(w.stack) == w.forcedDepth && out.decided && out.taken && out.target.bits < m.pc
	if guesses {
		w.idleGuesses++
		w.listedLast, w.guessedEnd = 0, w.unknownCharacter
		if h.taken[side] > h.taken[1-side] {
			side = 1 - side
		}
	}
	mayForce := !m.flags.firm && !w.searching && !w.rejoined
	if other := 1 - side; h.taken[other] == 0 && !h.forked[other] && (guesses || mayForce) {
		h.forked[other] = true
		if f := w.fork([2]uint64{next, out.target.bits}[other], h, other, !guesses); f != nil && sought != 0 {
			f.flags, f.window = flags{}, 0
		}
	}
	if h.taken[side]++; h.taken[side] == 1 {
		w.progress()
	}
	if sought != 0 && side == sideOf(out.taken) {
		w.suppose(sought)
	} else if sought != 0 {
		m.flags, w.window = flags{}, 0
	}
	return w.take(next, out.target, side)
}

func (w *Walker) take(next uint64, target value, side int) bool {
	if side == 0 {
		w.m.pc = next
		return true
	}
	return w.jump(target)
}

// fork keeps the present state, to go on from pc later. It returns nil if there is no room.
func (w *Walker) fork(pc uint64, edge *history, side int, forced bool) *fork {
	if len(w.forks) >= maxWalkForks {
		return nil
	}
	m := w.m
	w.forks = append(w.forks, fork{m.registers, w.path, m.heapUsed, m.written, m.pushes, w.checkpoint(), edge, side, forced})
	f := &w.forks[len(w.forks)-1]
	f.pc, f.stack = pc, slices.Clone(w.stack)
	m.Steps += 8 + 2*len(w.stack)
	return f
}

// resume takes up the latest fork that is still worth it.
func (w *Walker) resume() bool {
	m := w.m
	for len(w.forks) > 0 {
		f := &w.forks[len(w.forks)-1]
		w.forks = w.forks[:len(w.forks)-1]
		if f.edge.taken[f.side] > 0 || !w.rollBack(f.mark) {
			continue
		}
		f.edge.taken[f.side]++
		m.registers, w.path, m.heapUsed, m.written, m.pushes = f.registers, f.path, f.heapUsed, f.written, f.pushes
		if f.forced {
			w.forcedSince, w.forcedDepth = w.paths+1, len(w.stack)
		}
		return true
	}
	return false
}

// jump goes to a target, which may make it a switch, or a call from the function's tail.
func (w *Walker) jump(target value) bool {
	m, top := w.m, w.top()
	addr := target.bits - m.program.Base
	if cases := w.casesAt(target); len(cases) > 0 && top.follows {
		if h := w.arrive(); !h.forked[0] {
			h.forked[0] = true
			for _, to := range slices.Backward(cases) {
				w.fork(m.program.Base+to, new(history), 0, target.known())
			}
		}
		if !target.known() {
			w.idleGuesses++
			m.pc = m.program.Base + cases[0]
			return true
		}
	}
	atEntry := m.general[m.convention.stack].bits == top.entryStack
	if target.known() && addr-top.function.Start < top.function.End-top.function.Start {
		m.pc = target.bits
		return true
	}
	if f := m.program.Containing(addr); target.known() && f != nil && f.Thunk == "" && (!atEntry || addr != f.Start) {
		m.pc = target.bits // to or from a function's cold part
		return true
	}
	m.general[m.convention.stack].bits += uint64(m.convention.returnBytes)
	return w.call(target, fromTail)
}

// casesAt returns the distinct targets of the switch at pc, if there is one.
func (w *Walker) casesAt(target value) (cases []uint64) {
	m := w.m
	if target.known() && target.origins == 0 {
		return nil
	}
	site := m.pc - m.program.Base
	f := m.program.Containing(site)
	if f == nil {
		return nil
	}
	switches, read := w.switches[f]
	if !read {
		switches = m.program.Switches(f)
		w.switches[f] = switches
		m.Steps += int(f.End-f.Start) / 8
	}
	for _, s := range switches {
		if s.At == site {
			cases = slices.Compact(slices.Sorted(slices.Values(s.Targets)))
		}
	}
	return cases
}
