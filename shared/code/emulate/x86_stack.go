package emulate

import (
	"strings"

	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
	"tribunal/shared/code/instruction"
	"tribunal/shared/code/x86"
)

// pushes tells, in 32-bit code, the pushes of arguments from those that save registers or only move the stack.
type pushes struct {
	pushed int
	// changed has a bit for each register that the function has set or saved.
	changed uint32
}

// afterCall is the state of a function that has made a call, and so has saved what it saves.
var afterCall = pushes{changed: ^uint32(0)}

func (m *Machine) countPushes() {
	const calleeSaved = 1<<x86.BX | 1<<x86.BP | 1<<x86.SI | 1<<x86.DI
	switch in := &m.decoded[m.pc%uint64(len(m.decoded))].Inst; {
	case in.Op&^7 == 0x50 && calleeSaved&^m.changed&(1<<in.RM) != 0:
		m.changed |= 1 << in.RM
	case in.Op&^7 == 0x50, in.Op == 0x68, in.Op == 0x6a, in.Op == 0xff && in.Reg&7 == 6:
		m.pushed++
	case in.Op&^7 == 0x58, movesStack(in), in.Mem && in.Base == x86.SP && in.Disp == 0 && (in.Op == 0x89 || in.Op == 0xc7):
		m.pushed = 0
	}
}

func movesStack(in *x86.Inst) bool {
	return (in.Op == 0x83 || in.Op == 0x81) && !in.Mem && in.RM == x86.SP
}

// poppedBy returns how many bytes of arguments a callee that was not run takes off the stack.
func (m *Machine) poppedBy(f *index.Function, name string, returnTo uint64, pushed int) uint64 {
	if m.program.Arch != image.X86 {
		return 0
	}
	if f == nil {
		return m.poppedByAPI(name, returnTo, pushed)
	}
	return m.poppedByFunction(f)
}

func (m *Machine) poppedByFunction(f *index.Function) uint64 {
	popped, known := m.pops[f]
	if known {
		return popped
	}
	p := m.program
	instruction.New(p.Image).Each(f.Start, min(f.End, f.Start+1<<14), func(addr uint64, step *instruction.Step) bool {
		if code := p.Slice(addr, 3); step.Flow == instruction.Return && len(code) == 3 && code[0] == 0xc2 {
			popped = uint64(code[1]) | uint64(code[2])<<8
		}
		m.Steps++
		return step.Flow != instruction.Return
	})
	m.pops[f] = popped
	return popped
}

// poppedByAPI goes by what the caller does next. One that pushed the arguments removes them itself, or else the callee
// has. One that stored them in its frame takes back what the callee removed.
func (m *Machine) poppedByAPI(name string, returnTo uint64, pushes int) (popped uint64) {
	const lookAhead, add, subtract = 16, 0, 5
	p := m.program
	if p.Arch != image.X86 || p.Format != "pe" || returnTo == fromTail {
		return 0
	}
	pushed := uint64(4 * pushes)
	var in x86.Inst
	at := returnTo - p.Base
	for i := 0; i < lookAhead && x86.Decode(p.Bytes(at), false, &in); i++ {
		at += uint64(in.Len)
		isPush, isPop := in.Op&^7 == 0x50, in.Op&^7 == 0x58
		switch {
		case pushed == 0 && movesStack(&in) && in.Reg&7 == subtract:
			return uint64(in.Imm)
		case pushed == 0 && isPush:
			popped += 4
			continue
		case movesStack(&in) && in.Reg&7 == add && uint64(in.Imm) >= pushed && !m.isEpilogue(at), isPop && in.RM <= x86.DX:
			return popped
		}
		usesStack := isPush || isPop || movesStack(&in) || in.Mem && in.Base == x86.SP || in.Op == 0x68 || in.Op == 0x6a
		if usesStack || in.Op&^15 == 0x70 || in.Op&^15 == 0x180 || in.Op >= 0xe8 && in.Op <= 0xeb || in.Op == 0xff || in.Op&^1 == 0xc2 {
			break
		}
	}
	if pushed == 0 || leavesArguments(name) {
		return popped
	}
	return pushed
}

// isEpilogue reports whether the code at an address restores a saved register or returns.
func (m *Machine) isEpilogue(at uint64) bool {
	code := m.program.Slice(at, 1)
	return len(code) == 1 && (code[0] == 0x5b || code[0] >= 0x5d && code[0] <= 0x5f || code[0]&^1 == 0xc2)
}

// leavesArguments reports the C library's functions, whose caller may remove the arguments of several calls at once.
func leavesArguments(name string) bool {
	for _, prefix := range []string{"str", "mem", "wcs", "_", "wsprintf", "malloc", "calloc", "free", "puts", "atoi", "fopen", "fclose", "fread", "fwrite"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return strings.HasSuffix(name, "printf")
}
