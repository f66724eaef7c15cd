package emulate

import (
	"slices"
	"strings"

	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
	"tribunal/shared/code/x86"
)

const armLink, armStack = 30, 31

// convention is how a program passes arguments.
type convention struct {
	arguments []uint8
	stack     uint8
	// skipped is how far above the stack pointer, at a call, the first argument that is not in a register lies.
	skipped     uint8
	returnBytes uint8
}

func conventionOf(p *index.Program) convention {
	switch {
	case p.Arch == image.ARM64:
		return convention{arguments: []uint8{0, 1, 2, 3, 4, 5, 6, 7}, stack: armStack}
	case p.Arch == image.X86:
		return convention{stack: x86.SP, returnBytes: 4}
	case p.Go:
		return convention{arguments: []uint8{x86.AX, x86.BX, x86.CX, x86.DI, x86.SI, 8, 9, 10}, stack: x86.SP, returnBytes: 8}
	case p.Format == "pe":
		return convention{arguments: []uint8{x86.CX, x86.DX, 8, 9}, stack: x86.SP, skipped: 32, returnBytes: 8}
	}
	return convention{arguments: []uint8{x86.DI, x86.SI, x86.DX, x86.CX, 8, 9}, stack: x86.SP, returnBytes: 8}
}

func (m *Machine) stackSlot(i int) value {
	c := &m.convention
	return m.general[c.stack].plus(int(c.skipped) + (i-len(c.arguments))*int(m.word))
}

// argument reads an argument as the caller has laid it out, before the call pushes anything.
func (m *Machine) argument(i int) value {
	if i < len(m.convention.arguments) {
		return m.general[m.convention.arguments[i]]
	}
	v := m.peek(m.stackSlot(i).bits, m.word)
	return value{v.bits, v.origins &^ (uint64(fresh) * everyByte)}
}

// setArgument sets an argument as the callee finds it.
func (m *Machine) setArgument(i int, v value) {
	if i < len(m.convention.arguments) {
		m.general[m.convention.arguments[i]] = v
	} else {
		m.store(m.stackSlot(i).plus(int(m.convention.returnBytes)), m.word, v)
	}
}

type frame struct {
	// returnTo is zero under a jump out of the root function.
	returnTo uint64
	saved    [32]value
	guessed  []uint64
	function *index.Function
}

// guess counts the earlier guesses at a branch, and adds one.
func (f *frame) guess(pc uint64) (earlier int) {
	const most = 64
	for _, at := range f.guessed {
		if at == pc {
			earlier++
		}
	}
	if f.guessed = append(f.guessed, pc); len(f.guessed) > most {
		return most
	}
	return earlier
}

// callee names the import or library routine at a target, or returns the function there.
func (m *Machine) callee(target value) (string, *index.Function) {
	addr := target.bits - m.program.Base
	if !target.known() {
		return "", nil
	}
	f := m.program.Containing(addr)
	switch {
	case f == nil:
		return m.program.Imports[addr], nil
	case f.Thunk != "":
		return f.Thunk, nil
	}
	return m.program.Names[f.Start], f
}

func (m *Machine) call(target value, returnTo uint64) bool {
	pushed := m.pushed
	m.written, m.pushes = 0, afterCall
	name, f := m.callee(target)
	stack := &m.general[m.convention.stack]
	switch {
	case index.NeverReturns(name):
		return false
	case m.model(name):
	case f != nil && len(m.frames) < maxDepth && m.enters(f, name):
		m.frames = append(m.frames, frame{returnTo: returnTo, saved: m.general, function: f})
		if len(m.Entered) < maxEntered && !slices.Contains(m.Entered, f) {
			m.Entered = append(m.Entered, f)
		}
		if m.program.Arch == image.ARM64 {
			m.general[armLink] = constant(returnTo)
		} else {
			stack.bits -= uint64(m.word)
			// Marked as computed, so that it joins no stack string, and code may still read it to find itself.
			m.store(*stack, m.word, value{returnTo, uint64(Computed) * everyByte})
		}
		m.pc, m.pushes = target.bits, pushes{}
		return true
	default:
		m.skip()
	}
	stack.bits += m.poppedBy(f, name, returnTo, pushed)
	m.pc = returnTo
	return returnTo != 0
}

// skip passes over a call. The text that its arguments point to is taken as finished.
func (m *Machine) skip() {
	for i := range 4 {
		if v := m.argument(i); m.usable(v) && m.pages[v.bits&^(pageSize-1)] != nil {
			m.harvest(v.bits, false)
		}
	}
	m.general[0], m.flags = m.unknownPointer(), flags{}
	for i := 1; i < 3 && m.program.Go && i < len(m.convention.arguments); i++ {
		m.general[m.convention.arguments[i]] = unknown
	}
}

// enters decides whether a callee may have a part in building text, or is too small to be worth skipping.
func (m *Machine) enters(f *index.Function, name string) bool {
	const small, large = 320, 8192
	worth, decided := m.worthEntering[f]
	if decided {
		return worth
	}
	size := f.End - f.Start
	switch {
	case m.program.Go && f.Library:
		for _, prefix := range []string{"runtime.duff", "crypto/rc4.", "encoding/hex.", "crypto/internal/fips140/subtle.", "crypto/subtle.", "strings.(*Builder)"} {
			worth = worth || strings.HasPrefix(name, prefix)
		}
	case f.Library:
		worth = size <= small/2 && len(f.Calls)+len(f.Imports) == 0
	default:
		worth = size <= small || size <= large && (f.Shape&(index.XorLoop|index.XorScan|index.RewriteLoop|index.BuildsText) != 0 ||
			slices.ContainsFunc(f.Calls, func(addr uint64) bool {
				callee := m.program.Starting(addr)
				return callee != nil && callee.Shape&index.XorLoop != 0
			}))
	}
	m.worthEntering[f] = worth
	return worth
}

// jump goes to a target, which may make it a call from the function's tail.
func (m *Machine) jump(target value) bool {
	current := m.root
	if len(m.frames) > 0 {
		current = m.frames[len(m.frames)-1].function
	}
	if addr := target.bits - m.program.Base; target.known() && addr-current.Start < current.End-current.Start {
		m.pc = target.bits
		return true
	}
	name, f := m.callee(target)
	switch {
	case name == "" && f == nil:
		if len(m.frames) == 0 && m.lost == nil {
			m.lost = new(m.registers)
		}
		return false
	case f != nil && target.bits-m.program.Base != f.Start: // back from a function's cold part
		m.pc = target.bits
		return true
	}
	m.general[m.convention.stack].bits += uint64(m.convention.returnBytes)
	var returnTo uint64
	if n := len(m.frames); n > 0 {
		returnTo, m.frames = m.frames[n-1].returnTo, m.frames[:n-1]
	}
	return m.call(target, returnTo)
}

// leave returns from a callee. If the stack went astray in it, the caller's registers are put back.
func (m *Machine) leave(popped uint64) bool {
	top := &m.frames[len(m.frames)-1]
	m.frames = m.frames[:len(m.frames)-1]
	stack := m.convention.stack
	m.general[stack].bits += uint64(m.convention.returnBytes)
	if callsOut := len(top.function.Calls)+len(top.function.Imports)+top.function.Indirect > 0; callsOut && m.general[stack].bits != top.saved[stack].bits {
		top.saved[0] = m.general[0]
		m.general = top.saved
	}
	m.general[stack].bits += popped
	if top.function.Shape&(index.XorScan|index.RewriteLoop|index.HashLoop) != 0 {
		m.endStreams()
	}
	m.harvestDeadFrame()
	m.pc, m.written, m.pushes = top.returnTo, 0, afterCall
	return top.returnTo != 0
}

// abandon gives up the innermost callee as if it had returned something unknown, and reports whether there was one.
func (m *Machine) abandon() bool {
	if len(m.frames) == 0 {
		return false
	}
	top := &m.frames[len(m.frames)-1]
	m.frames = m.frames[:len(m.frames)-1]
	m.general, m.pc, m.written, m.pushes = top.saved, top.returnTo, 0, afterCall
	m.general[0], m.flags = m.unknownPointer(), flags{}
	m.harvestDeadFrame()
	m.progressAt = max(m.progressAt, m.Steps-maxStall+maxStall/16)
	return top.returnTo != 0
}
