package instruction

import (
	"tribunal/shared/code/image"
	"tribunal/shared/code/x86"
)

func (s *Scanner) x86(addr uint64, code []byte, step *Step) {
	in, is64 := &s.inst, s.image.Arch == image.AMD64
	if !x86.Decode(code, is64, in) {
		step.Len, step.Flow = 1, Invalid
		return
	}
	step.Len = uint64(in.Len)
	next := addr + step.Len
	if in.Mem {
		s.memoryOperand(next, step)
	}
	if step.Mark&PEB != 0 || s.sincePEB > 0 {
		s.followPEB(step)
	}
	if s.afterThunk {
		s.afterThunk = false
		if (in.Op == 0x81 || in.Op == 0x05) && !in.Mem {
			register := in.RM
			if in.Op == 0x05 {
				register = x86.AX
			}
			if got := addr + uint64(in.Imm); got == s.image.GOT {
				s.holds[register] = got
				return
			}
		}
	}
	if s.flow(next, step) {
		return
	}
	if in.ImmSize > 0 {
		s.immediate(step)
	}
	if in.Op < x86.Map0F {
		s.markOneByte(step)
	} else {
		s.markEscaped(step)
	}
}

func (s *Scanner) memoryOperand(next uint64, step *Step) {
	in := &s.inst
	const teb32, peb32, teb64, peb64 = 0x18, 0x30, 0x30, 0x60
	segment, teb, peb := byte(x86.FS), int64(teb32), int64(peb32)
	if s.image.Arch == image.AMD64 {
		segment, teb, peb = x86.GS, teb64, peb64
	}
	var ref uint64
	switch {
	case in.Segment != 0:
		if in.Segment == segment && s.image.Format == "pe" {
			offset := in.Disp
			if in.Base >= 0 && in.Base < x86.RIP {
				offset += int64(s.parts[in.Base])
			}
			if offset == peb {
				step.Mark |= PEB
			} else if offset == teb && in.Op == 0x8b {
				s.teb = int8(in.Reg)
			} else if offset == teb && in.Op == 0xa1 {
				s.teb = x86.AX
			}
		}
		return
	case in.Base == x86.RIP:
		ref = next + uint64(in.Disp)
	case in.Base != x86.None && in.Base == s.teb && in.Disp == peb && in.Op == 0x8b:
		step.Mark |= PEB
		return
	case s.image.GOT != 0 && s.image.Arch == image.X86 && s.image.Movable && s.addressesGOT():
		ref = s.image.GOT + uint64(in.Disp)
	case !s.image.Movable && (in.Disp > 0xffff || in.Disp < -0xffff):
		ref = uint64(uint32(in.Disp)) - s.image.Base
	default:
		return
	}
	if s.mapped(ref) {
		step.Ref, step.Taken = ref, in.Op == 0x8d
		step.Indexed = in.Index != x86.None || in.Base != x86.None && in.Base != x86.RIP && !s.image.Movable
	}
}

// followPEB marks the first field that is read soon after the PEB's address, through a register other than the stack's.
func (s *Scanner) followPEB(step *Step) {
	const reach, beingDebugged = 8, 2
	in := &s.inst
	loader, globalFlag := int64(0x0c), int64(0x68)
	if s.image.Arch == image.AMD64 {
		loader, globalFlag = 0x18, 0xbc
	}
	offset := in.Disp
	switch s.sincePEB--; {
	case step.Mark&PEB != 0:
		s.sincePEB, s.peb = reach, int8(in.Reg)
		return
	case in.Op == 0x89 && int8(in.Reg) == s.peb && (!in.Mem || in.Base == x86.SP || in.Base == x86.BP):
		s.peb = x86.None // it may come back in any register
		return
	case in.Op == 0xe8 || in.Op == 0xff || in.Op == 0xc3:
		offset = 0
	case s.peb != x86.None && (in.Mem && in.Base != s.peb || !in.Mem && int8(in.RM) != s.peb):
		return
	case in.Op == 0x83 && in.Reg&7 == 0 && !in.Mem && in.RM != x86.SP: // unoptimised code adds first
		offset = in.Imm
	case !in.Mem || in.Base == x86.SP || in.Base == x86.BP || in.Base == x86.RIP || in.Base == x86.None:
		return
	}
	switch s.sincePEB = 0; offset {
	case beingDebugged, globalFlag:
		step.Mark |= DebugFlag
	case loader:
		step.Mark |= LoaderList
	}
}

// addressesGOT reports whether 32-bit position-independent code is addressing its data. A stub relies on its caller's ebx.
func (s *Scanner) addressesGOT() bool {
	in := &s.inst
	return in.Base != x86.None && s.holds[in.Base] == s.image.GOT || in.Index != x86.None && s.holds[in.Index] == s.image.GOT ||
		in.Base == x86.BX && in.Op == 0xff && in.Reg == 4 && s.image.Imports[s.image.GOT+uint64(in.Disp)] != ""
}

func (s *Scanner) flow(next uint64, step *Step) bool {
	in := &s.inst
	switch op := in.Op; {
	case op&0xfff0 == 0x70, op&0xfff0 == 0x180, op&0xfffc == 0xe0:
		step.Flow, step.Target = Branch, next+uint64(in.Imm)
	case op == 0xe9, op == 0xeb:
		step.Flow, step.Target = Jump, next+uint64(in.Imm)
	case op == 0xe8:
		s.afterThunk = s.image.Arch == image.X86
		if in.Imm != 0 {
			step.Flow, step.Target = Call, next+uint64(in.Imm)
		}
	case op == 0xff && (in.Reg&7 == 2 || in.Reg&7 == 4):
		step.Flow = Jump
		if in.Reg&7 == 2 {
			step.Flow = Call
		}
		if !in.Mem {
			step.Slot = s.loadedFrom[in.RM]
		} else if !step.Indexed {
			step.Slot = step.Ref
		}
	case op == 0xc3, op == 0xc2:
		step.Flow = Return
	case op == 0xcc, op == 0xf4, op == 0x10b:
		step.Flow = Trap
	case s.isPadding():
		step.Flow = Padding
	default:
		return false
	}
	if step.Flow == Call {
		step.Mark |= Calls
		s.loadedFrom[x86.AX], s.loadedFrom[x86.CX], s.loadedFrom[x86.DX], s.teb = 0, 0, 0, x86.None
	}
	return true
}

func (s *Scanner) isPadding() bool {
	switch in := &s.inst; in.Op {
	case 0x90:
		return !in.Rex && in.Prefix != 0xf3
	case 0x11f:
		return true
	case 0x00:
		return in.Mem && in.Len == 2 && in.Reg == x86.AX && in.Base == x86.AX
	case 0x8d:
		return s.image.Arch == image.X86 && in.Base == int8(in.Reg) && in.Index == x86.None && in.Disp == 0
	case 0x89:
		return s.image.Arch == image.X86 && !in.Mem && in.Reg == in.RM
	}
	return false
}

func (s *Scanner) immediate(step *Step) {
	in := &s.inst
	value := uint64(in.Imm)
	if in.ImmSize < 8 {
		value &= 1<<(8*in.ImmSize) - 1
	}
	if in.ImmSize >= 4 && !s.image.Movable && s.mapped(value-s.image.Base) {
		step.Ref, step.Taken, step.Indexed = value-s.image.Base, true, false
		return
	}
	step.Imm, step.ImmSize = value, in.ImmSize
}

// arithmeticMarks is indexed by operation: add, or, adc, sbb, and, sub, xor, cmp.
var arithmeticMarks = [8]Mark{Arithmetic, Arithmetic, Arithmetic, Arithmetic, 0, Arithmetic, Xor, 0}

func (s *Scanner) markOneByte(step *Step) {
	in := &s.inst
	var stores, narrow Mark
	if in.Mem {
		stores, narrow = Store, NarrowLoad
	}
	switch op := in.Op; {
	case op < 0x40 && op&7 < 6:
		if op&7 >= 4 || in.Mem || in.Reg != in.RM {
			step.Mark |= arithmeticMarks[op>>3]
		}
		if op&7 < 2 && op>>3 != 7 {
			step.Mark |= stores
		}
		if op&1 == 0 {
			step.Mark |= narrow
		}
	case op >= 0x80 && op <= 0x83:
		step.Mark |= arithmeticMarks[in.Reg&7]
		if in.Reg&7 != 7 {
			step.Mark |= stores
		}
	case op == 0x88, op == 0x89, op == 0xc6, op == 0xc7, op == 0xa2, op == 0xa3:
		step.Mark |= stores
		if !in.Mem && op == 0x89 {
			s.loadedFrom[in.RM] = s.loadedFrom[in.Reg]
			if s.holds[in.Reg] != 0 {
				s.holds[in.RM] = s.holds[in.Reg]
			}
		}
	case op == 0x8b, op == 0x8d:
		s.loadedFrom[in.Reg] = 0
		if op == 0x8b && !step.Indexed {
			s.loadedFrom[in.Reg] = step.Ref
		}
		if in.Segment == 0 && s.teb == int8(in.Reg) {
			s.teb = x86.None
		}
		if op == 0x8d && in.Index != x86.None {
			step.Mark |= Arithmetic
		}
	case op == 0xa1:
		s.loadedFrom[x86.AX] = step.Ref
	case op&0xf8 == 0xb8:
		s.loadedFrom[in.RM], s.parts[in.RM] = 0, step.Imm
	case op == 0x8a, op == 0xac:
		step.Mark |= NarrowLoad
	case op == 0xaa, op == 0xab, op == 0x68, op == 0x6a:
		step.Mark |= Store
	case op == 0x69, op == 0x6b:
		step.Mark |= Mix
	case op == 0xc0, op == 0xc1, op&0xfc == 0xd0:
		step.Mark |= Mix | stores
	case op&0xfe == 0xf6 && in.Reg&6 == 2:
		step.Mark |= Xor | stores
	case op&0xfe == 0xf6 && in.Reg&7 >= 4:
		step.Mark |= Mix
	case op&0xfe == 0xfe && in.Reg&7 < 2:
		step.Mark |= Arithmetic | stores
	case op == 0xcd && (in.Imm == 0x2e || in.Imm == -0x80):
		step.Mark |= Syscall
	case op == 0xcd && in.Imm == 0x2d:
		step.Mark |= DebugTrap
	case op == 0xed:
		step.Mark |= PortIO
	}
}

func (s *Scanner) markEscaped(step *Step) {
	switch in := &s.inst; in.Op {
	case 0x1b6, 0x1b7, 0x1be, 0x1bf:
		if in.Mem {
			step.Mark |= NarrowLoad
		}
	case 0x1af:
		step.Mark |= Mix
	case 0x1ef, 0x157:
		if in.Mem || in.Reg != in.RM {
			step.Mark |= Xor
		}
	case 0x1fc, 0x1fd, 0x1f8, 0x1f9:
		step.Mark |= Arithmetic
	case 0x110, 0x128, 0x16f:
		if step.Ref != 0 {
			step.Mark |= VectorLoad
		}
	case 0x111, 0x129, 0x17f, 0x1d6:
		if in.Mem {
			step.Mark |= Store
		}
	case 0x131:
		step.Mark |= Timestamp
	case 0x101:
		if !in.Mem && in.Reg&7 == 7 && in.RM&7 == 1 {
			step.Mark |= Timestamp
		} else if in.Mem && in.Reg&7 < 2 {
			step.Mark |= DescriptorTable
		}
	case 0x1a2:
		step.Mark |= CPUID
	case 0x105, 0x134:
		step.Mark |= Syscall
	case 0x2dc, 0x2de, 0x3df:
		step.Mark |= AESInstruction
	case 0x2f0, 0x2f1:
		if in.Prefix == 0xf2 {
			step.Mark |= CRCInstruction
		}
	}
}
