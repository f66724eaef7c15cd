// Package emulate interprets a function over a private copy of memory, to see what text it builds and what it passes
// to its callees. Nothing runs natively and no call leaves the image: imports are skipped, or modelled when they only
// move memory. What depends on input is tracked as unknown, and both sides of a branch on it are tried.
package emulate

import (
	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
	"tribunal/shared/code/instruction"
	"tribunal/shared/code/x86"
)

const (
	// maxStall is how long a run may go with no new instruction of its function and no new character.
	maxStall = 24_000
	// maxGuesses is how often one branch on an unknown value is followed the same way.
	maxGuesses = 20
	maxForks   = 512
	maxDepth   = 6
	maxEntered = 1024
)

// Machine runs the functions of one program, one at a time. It is not safe for concurrent use.
type Machine struct {
	// OnText, if set, is told of each text.
	OnText func(Text)
	// Steps counts the work done so far, in instructions.
	Steps int
	// Entered lists the functions that the last run went into.
	Entered []*index.Function

	registers
	// walker is set when a Walker drives the machine.
	walker              *Walker
	program             *index.Program
	convention          convention
	word                uint8
	low, high           uint64
	firstSlot, lastSlot uint64
	arena, heapUsed     uint64

	pages       map[uint64]*page
	recentPages [64]*page
	pool, dirty []*page
	reads       []Read
	lastStore   uint64
	// lowestStore is the lowest address on the stack that was written since the last return.
	lowestStore uint64
	streams     [8]stream
	streaming   bool
	decoded     []decodedInst

	root       *index.Function
	visited    []bool
	branches   map[uint64]branchHistory
	forks      []registers
	frames     []frame
	progressAt int
	limit      int
	// lost is the state at a jump whose target is unknown, as in a switch on input.
	lost *registers
	// written has a bit for each register that was set since the last call.
	written uint32
	pushes
	pops          map[*index.Function]uint64
	worthEntering map[*index.Function]bool
}

type registers struct {
	pc      uint64
	general [32]value
	vectors [32]vector
	flags   flags
}

type decodedInst struct {
	pc uint64
	x86.Inst
}

type branchHistory struct {
	forked, taken bool
	guesses       uint8
}

// outcome is what an instruction asks of the driver.
type outcome struct {
	flow   instruction.Flow
	target value
	// taken and decided are for a branch. popped is what a return takes off the stack besides its address.
	taken, decided bool
	popped         uint64
}

// New returns a machine for the program.
func New(p *index.Program) *Machine {
	last := p.Segments[len(p.Segments)-1]
	m := &Machine{
		program: p, convention: conventionOf(p), word: uint8(p.PointerSize()), low: p.Segments[0].Addr, high: last.Addr + last.Size,
		arena: 0x70000000, firstSlot: ^uint64(0), decoded: make([]decodedInst, 2048),
		pages: map[uint64]*page{}, branches: map[uint64]branchHistory{}, worthEntering: map[*index.Function]bool{},
		pops: map[*index.Function]uint64{},
	}
	if p.Base+m.low < m.arena+arenaSize && p.Base+m.high > m.arena {
		m.arena = 0x20000000
	}
	for slot := range p.Imports {
		m.firstSlot, m.lastSlot = min(m.firstSlot, slot), max(m.lastSlot, slot)
	}
	return m
}

// Explore runs f with unknown arguments along every path, each block about once, for at most limit steps.
func (m *Machine) Explore(f *index.Function, limit int) {
	m.begin(f)
	limit += m.Steps
	for m.runPath(limit); m.Steps < limit && m.resume(); {
		m.runPath(limit)
	}
}

// Call runs f along one path for at most limit steps, and returns its result if that is known. An argument is a
// pointer to a copy of its bytes, or if it has none, its number.
func (m *Machine) Call(f *index.Function, limit int, args ...Input) (result uint64, known bool) {
	m.begin(f)
	for i, arg := range args {
		v := constant(arg.Number)
		if arg.Bytes != nil {
			v.bits = m.allocate()
			for at, b := range arg.Bytes {
				m.store(v.plus(at), 1, value{uint64(b), uint64(Copied)})
			}
		}
		m.setArgument(i, v)
	}
	returned := m.runPath(m.Steps + limit)
	v := m.general[0]
	if !v.known() {
		v = v.cut(4)
	}
	return v.bits, returned && v.known()
}

// Input is an argument for Call.
type Input struct {
	Bytes  []byte
	Number uint64
}

func (m *Machine) begin(f *index.Function) {
	clear(m.pages)
	clear(m.branches)
	clear(m.recentPages[:])
	m.reads, m.dirty, m.forks, m.frames, m.Entered = m.reads[:0], m.dirty[:0], m.forks[:0], m.frames[:0], m.Entered[:0]
	m.lowestStore = m.arena + stackTop
	m.root, m.lost, m.heapUsed, m.written, m.pushes = f, nil, 0, 0, pushes{}
	m.visited = append(m.visited[:0], make([]bool, min(f.End-f.Start, 1<<20))...)
	m.registers = registers{pc: m.program.Base + f.Start}
	blank := unknownVector()
	for i := range m.general {
		m.general[i], m.vectors[i] = m.unknownPointer(), blank
	}
	m.general[m.convention.stack] = constant(m.arena + stackTop - uint64(m.convention.returnBytes))
	if m.program.Go && m.program.Arch == image.AMD64 {
		m.vectors[15] = vector{} // Go keeps zero there
	}
	for i := 0; i < 6 && m.program.Arch == image.X86; i++ {
		m.setArgument(i, m.unknownPointer())
	}
	m.Steps += 20
}

// offset returns where an address is in the root function, and whether it is there at all.
func (m *Machine) offset(pc uint64) (uint64, bool) {
	at := pc - m.program.Base - m.root.Start
	return at, at < uint64(len(m.visited))
}

func (m *Machine) unvisited(pc uint64) bool {
	at, inside := m.offset(pc)
	return inside && !m.visited[at]
}

// runPath runs until the path ends, and reports whether it ended with the root function's return.
func (m *Machine) runPath(limit int) (returned bool) {
	defer m.harvestAll()
	m.frames, m.limit = m.frames[:0], limit
	for m.progressAt = m.Steps; m.Steps < limit; m.Steps++ {
		if at, inside := m.offset(m.pc); inside && len(m.frames) == 0 && !m.visited[at] {
			m.visited[at], m.progressAt = true, m.Steps
		}
		var out outcome
		next := m.step(&out)
		goesOn := true
		switch out.flow {
		case instruction.Next:
			m.pc = next
		case instruction.Branch:
			goesOn = m.branch(next, &out)
		case instruction.Call:
			goesOn = m.call(out.target, next)
		case instruction.Jump:
			goesOn = m.jump(out.target)
		case instruction.Return:
			if len(m.frames) == 0 {
				return true
			}
			goesOn = m.leave(out.popped)
		default:
			goesOn = false
		}
		if (!goesOn || m.Steps-m.progressAt > maxStall) && !m.abandon() {
			return false
		}
	}
	return false
}

// step runs one instruction, and returns the address of the next.
func (m *Machine) step(out *outcome) uint64 {
	if m.program.Arch == image.ARM64 {
		m.stepARM64(out)
		return m.pc + 4
	}
	next := m.stepX86(out)
	if m.program.Arch == image.X86 {
		m.countPushes()
	}
	return next
}

func (m *Machine) branch(next uint64, out *outcome) bool {
	sides := [2]uint64{next, out.target.bits}
	if len(m.frames) > 0 && !out.decided {
		// A callee gets one path: each way once, then it is given up.
		guesses := m.frames[len(m.frames)-1].guess(m.pc)
		m.pc = sides[guesses&1]
		return guesses < 2
	}
	taken := out.taken
	if len(m.frames) == 0 && (!out.decided || m.unvisited(next) || m.unvisited(sides[1])) {
		history := m.branches[m.pc]
		if !out.decided {
			// Once the other side has been visited by its fork, that is the side that was last followed.
			taken = history.forked && history.taken != !m.unvisited(sides[sideOf(!history.taken)])
			if history.guesses++; history.guesses > maxGuesses {
				return false
			}
		}
		if other := sides[sideOf(!taken)]; !history.forked {
			history.forked, history.taken = true, taken
			if m.unvisited(other) && len(m.forks) < maxForks {
				m.forks = append(m.forks, m.registers)
				m.forks[len(m.forks)-1].pc = other
				m.Steps += 4
			}
		}
		m.branches[m.pc] = history
	}
	if !taken {
		m.pc = next
		return true
	}
	return m.jump(out.target)
}

func sideOf(taken bool) int {
	if taken {
		return 1
	}
	return 0
}

// resume takes up a side of a branch that has not been visited, or else a block that only a lost jump can reach.
func (m *Machine) resume() (found bool) {
	for len(m.forks) > 0 && !found {
		fork := &m.forks[len(m.forks)-1]
		if m.forks = m.forks[:len(m.forks)-1]; m.unvisited(fork.pc) {
			m.registers, found = *fork, true
		}
	}
	if found || m.lost == nil {
		return found
	}
	instruction.New(m.program.Image).Each(m.lost.pc-m.program.Base, m.root.End, func(addr uint64, step *instruction.Step) bool {
		m.lost.pc = m.program.Base + addr
		found = m.unvisited(m.lost.pc) && step.Flow != instruction.Padding
		return !found
	})
	m.registers = *m.lost
	return found
}
