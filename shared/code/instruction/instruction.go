// Package instruction says what each instruction does, in terms that are the same for every instruction set.
package instruction

import (
	"tribunal/shared/code/image"
	"tribunal/shared/code/x86"
)

// Flow is where control goes after an instruction.
type Flow uint8

// The kinds of flow.
const (
	Next Flow = iota
	Padding
	Call
	Branch // a conditional jump
	Jump
	Return
	Trap
	Invalid
)

// Mark is a set of notable things that an instruction does.
type Mark uint32

// The marks. The first LoopMarks are those that matter inside loops.
const (
	Xor Mark = 1 << iota
	Arithmetic
	Mix // multiplies, shifts or rotates
	NarrowLoad
	Store
	Calls

	PEB
	DebugFlag // reads BeingDebugged or NtGlobalFlag in the PEB
	LoaderList
	Timestamp
	CPUID
	Syscall
	DebugTrap
	DescriptorTable
	PortIO
	AESInstruction
	CRCInstruction
	VectorLoad

	LoopMarks = 6
)

// Step describes one instruction. An address of zero is absent.
type Step struct {
	Len  uint64
	Flow Flow
	Mark Mark
	// Target is that of a direct call or jump. Slot is where an indirect one reads its target, if that is fixed.
	Target, Slot uint64
	// Ref is an address in the image that the instruction reads or writes, or, if Taken, computes.
	Ref   uint64
	Taken bool
	// Indexed says that a register is added to Ref, which is then only where a table starts.
	Indexed bool
	// Imm is a constant operand that is not an address, of ImmSize bytes.
	Imm     uint64
	ImmSize uint8
}

// Scanner reads instructions in order, and follows addresses that are built or kept in registers.
type Scanner struct {
	image *image.Image
	code  []byte
	start uint64
	// low and high bound the image, as a quick test before the search for a segment.
	low, high uint64

	inst x86.Inst
	// holds is the value of each register, and loadedFrom the slot that it was read from, where those are known.
	holds, loadedFrom [32]uint64
	// parts is the constant that was last moved into each register.
	parts [32]uint64
	// afterThunk is set after a 32-bit call, which may have fetched its own address. teb holds the thread's block.
	afterThunk bool
	teb        int8
	// sincePEB counts down the instructions in which a field of the PEB may be read.
	sincePEB int
	peb      int8
}

// New returns a scanner of the image.
func New(m *image.Image) *Scanner {
	last := m.Segments[len(m.Segments)-1]
	return &Scanner{image: m, low: m.Segments[0].Addr, high: last.Addr + last.Size, teb: x86.None}
}

// Reset forgets the registers, as at the start of a function.
func (s *Scanner) Reset() {
	clear(s.holds[:])
	clear(s.loadedFrom[:])
	clear(s.parts[:])
	s.afterThunk, s.teb, s.sincePEB = false, x86.None, 0
}

// At describes the instruction at an address. Its Len is never zero.
func (s *Scanner) At(addr uint64, step *Step) {
	if addr-s.start >= uint64(len(s.code)) {
		s.code, s.start = s.image.Bytes(addr), addr
	}
	*step = Step{}
	if s.image.Arch == image.ARM64 {
		s.arm64(addr, s.code[addr-s.start:], step)
	} else {
		s.x86(addr, s.code[addr-s.start:], step)
	}
}

// Each visits the instructions from start to end, until visit returns false.
func (s *Scanner) Each(start, end uint64, visit func(addr uint64, step *Step) bool) {
	s.Reset()
	var step Step
	for addr := start; addr < end; addr += step.Len {
		if s.At(addr, &step); !visit(addr, &step) {
			return
		}
	}
}

func (s *Scanner) mapped(addr uint64) bool {
	return addr >= s.low && addr < s.high && s.image.Segment(addr) != nil
}
