package emulate

import (
	"tribunal/shared/code/instruction"
	"tribunal/shared/code/x86"
)

// stepX86 runs one instruction, and returns the address of the next.
func (m *Machine) stepX86(out *outcome) uint64 {
	cached := &m.decoded[m.pc%uint64(len(m.decoded))]
	in := &cached.Inst
	if cached.pc != m.pc || in.Len == 0 {
		if cached.pc = m.pc; !x86.Decode(m.program.Bytes(m.pc-m.program.Base), m.word == 8, in) {
			in.Len, out.flow = 0, instruction.Invalid
			return m.pc
		}
	}
	next := m.pc + uint64(in.Len)
	switch {
	case in.Op < x86.Map0F:
		m.oneByte(in, next, out)
	case !m.escaped(in, next, out):
		m.vectorX86(in)
	}
	return next
}

func (m *Machine) register(in *x86.Inst, n, size uint8) value {
	if size == 1 && !in.Rex && n&^3 == 4 {
		v := m.general[n&3]
		return value{v.bits >> 8, v.origins >> 8}.cut(1)
	}
	return m.general[n&15].cut(size)
}

func (m *Machine) setRegister(in *x86.Inst, n, size uint8, v value) {
	v, mask := v.cut(size), maskOf(size)
	if size == 1 && !in.Rex && n&^3 == 4 {
		n, v, mask = n&3, value{v.bits << 8, v.origins << 8}, 0xff00
	}
	r := &m.general[n&15]
	if size < 4 {
		v = value{r.bits&^mask | v.bits, r.origins&^mask | v.origins}
	}
	*r = v
	m.written |= 1 << n
}

func (m *Machine) address(in *x86.Inst) value {
	v := constant(uint64(in.Disp))
	if in.Segment != 0 {
		if m.walker == nil {
			return unknown
		}
		v.bits += m.walker.threadBlock()
	}
	if in.Base == x86.RIP {
		v.bits += m.pc + uint64(in.Len)
	} else if in.Base != x86.None {
		v = value{v.bits + m.general[in.Base].bits, m.general[in.Base].origins}
	}
	if in.Index != x86.None {
		v = value{v.bits + m.general[in.Index].bits<<in.Scale, v.origins | m.general[in.Index].origins}
	}
	return v.cut(m.word)
}

func (m *Machine) operand(in *x86.Inst, size uint8) value {
	if !in.Mem {
		return m.register(in, in.RM, size)
	}
	pointer := m.address(in)
	return m.lookUp(pointer, pointer, size)
}

func (m *Machine) setOperand(in *x86.Inst, size uint8, v value) {
	if in.Mem {
		m.store(m.address(in), size, v)
	} else {
		m.setRegister(in, in.RM, size, v)
	}
}

func (m *Machine) push(v value) {
	m.general[x86.SP].bits -= uint64(m.word)
	m.store(m.general[x86.SP], m.word, v)
}

func (m *Machine) pop() value {
	v := m.load(m.general[x86.SP], m.word)
	m.general[x86.SP].bits += uint64(m.word)
	return v
}

func (m *Machine) branchOn(code uint8, target uint64, out *outcome) {
	out.flow, out.target = instruction.Branch, constant(target).cut(m.word)
	out.taken, out.decided = m.holds(code)
}

func (m *Machine) oneByte(in *x86.Inst, next uint64, out *outcome) {
	op, size := uint8(in.Op), in.Size
	// Where an opcode has a byte form, its lowest bit chooses.
	sized := size
	if op&1 == 0 {
		sized = 1
	}
	imm := constant(uint64(in.Imm))
	switch {
	case op < 0x40 && op&7 < 6:
		m.arithmeticForms(in, op, sized)
	case op >= 0x80 && op <= 0x83:
		if result, keep := m.arithmetic(in.Reg&7, m.operand(in, sized), imm.cut(sized), sized); keep {
			m.setOperand(in, sized, result)
		}
	case op&0xfe == 0x88, op&0xfe == 0xa2:
		m.setOperand(in, sized, m.register(in, in.Reg, sized))
	case op&0xfe == 0x8a, op&0xfe == 0xa0:
		m.setRegister(in, in.Reg, sized, m.operand(in, sized))
	case op&0xf0 == 0x70:
		m.branchOn(op, next+imm.bits, out)
	case op == 0x8d:
		v := m.address(in)
		m.setRegister(in, in.Reg, size, bytewise(v.bits, v, value{}, size))
	case op&0xf8 == 0xb0:
		m.setRegister(in, in.RM, 1, imm)
	case op&0xf8 == 0xb8:
		m.setRegister(in, in.RM, size, imm)
	case op&0xfe == 0xc6:
		m.setOperand(in, sized, imm)
	case op&0xf8 == 0x50:
		m.push(m.general[in.RM])
	case op&0xf8 == 0x58:
		m.setRegister(in, in.RM, m.word, m.pop())
	case op&0xfe == 0x84:
		m.arithmetic(opAnd, m.operand(in, sized), m.register(in, in.Reg, sized), sized)
	case op&0xfe == 0xa8:
		m.arithmetic(opAnd, m.register(in, x86.AX, sized), imm.cut(sized), sized)
	case op&0xf0 == 0x40:
		m.setRegister(in, in.RM, size, m.count(m.register(in, in.RM, size), op&8 != 0, size))
	case op == 0x63:
		m.setRegister(in, in.Reg, size, m.operand(in, 4).extended(4))
	case op == 0x68, op == 0x6a:
		m.push(imm)
	case op == 0x69, op == 0x6b:
		a := m.operand(in, size)
		m.setRegister(in, in.Reg, size, bytewise(a.bits*imm.bits, a, imm, size))
		m.flags = flags{}
	case op&0xfe == 0xc0:
		m.shift(in, imm, sized)
	case op&0xfe == 0xd0:
		m.shift(in, constant(1), sized)
	case op&0xfe == 0xd2:
		m.shift(in, m.general[x86.CX].cut(1), sized)
	case op&0xfe == 0xf6:
		m.unaryGroup(in, sized)
	case op&0xfe == 0xfe && in.Reg&7 < 2:
		m.setOperand(in, sized, m.count(m.operand(in, sized), in.Reg&1 != 0, sized))
	case op&0xfe == 0x86:
		a, b := m.operand(in, sized), m.register(in, in.Reg, sized)
		m.setOperand(in, sized, b)
		m.setRegister(in, in.Reg, sized, a)
	case op&0xf8 == 0x90 && in.RM != x86.AX:
		a, b := m.register(in, x86.AX, size), m.register(in, in.RM, size)
		m.setRegister(in, x86.AX, size, b)
		m.setRegister(in, in.RM, size, a)
	case op == 0x98:
		m.setRegister(in, x86.AX, size, m.general[x86.AX].extended(size/2))
	case op == 0x99:
		a := m.general[x86.AX]
		m.setRegister(in, x86.DX, size, derive(uint64(a.signed(size)>>63), a, value{}, size))
	case op >= 0xa4 && op <= 0xaf:
		m.stringOperation(in, op&0xfe, sized)
	default:
		m.control(in, next, out)
	}
}

func (m *Machine) control(in *x86.Inst, next uint64, out *outcome) {
	target := constant(next + uint64(in.Imm)).cut(m.word)
	switch op := in.Op; {
	case op == 0xe8 && in.Imm == 0:
		m.push(target)
	case op == 0xe8:
		out.flow, out.target = instruction.Call, target
	case op == 0xe9, op == 0xeb:
		out.flow, out.target = instruction.Jump, target
	case op == 0xff && in.Reg&7 == 2:
		out.flow, out.target = instruction.Call, m.operand(in, m.word)
	case op == 0xff && in.Reg&7 == 4:
		out.flow, out.target = instruction.Jump, m.operand(in, m.word)
	case op == 0xff && in.Reg&7 == 6:
		m.push(m.operand(in, m.word))
	case op == 0x8f:
		m.setOperand(in, m.word, m.pop())
	case op == 0xc3, op == 0xc2:
		out.flow, out.popped = instruction.Return, uint64(uint16(in.Imm))
	case op == 0xc9:
		m.general[x86.SP] = m.general[x86.BP]
		m.general[x86.BP] = m.pop()
	case op == 0xe2, op == 0xe3:
		counter := &m.general[x86.CX]
		if op == 0xe2 {
			*counter = counter.plus(-1).cut(m.word)
		}
		*out = outcome{flow: instruction.Branch, target: target, taken: (counter.bits == 0) == (op == 0xe3), decided: counter.known()}
	case op == 0xcc, op == 0xf4:
		out.flow = instruction.Trap
	case op == 0xf5:
		m.flags.carry = !m.flags.carry
	case op == 0xf8, op == 0xf9:
		m.flags.carry = op == 0xf9
	case op == 0xcd:
		m.general[x86.AX] = unknown
	}
}

// escaped runs the two-byte instructions on general registers, and reports whether this was one.
func (m *Machine) escaped(in *x86.Inst, next uint64, out *outcome) bool {
	size := in.Size
	switch op := in.Op; {
	case op == 0x1b6, op == 0x1b7:
		m.setRegister(in, in.Reg, size, m.operand(in, uint8(op&1+1)))
	case op == 0x1be, op == 0x1bf:
		m.setRegister(in, in.Reg, size, m.operand(in, uint8(op&1+1)).extended(uint8(op&1+1)))
	case op&0xff0 == 0x180:
		m.branchOn(uint8(op), next+uint64(in.Imm), out)
	case op&0xff0 == 0x140 && !in.Vex:
		v := m.register(in, in.Reg, size)
		if holds, known := m.holds(uint8(op)); !known {
			v.origins = unknown.origins
		} else if holds {
			v = m.operand(in, size)
		}
		m.setRegister(in, in.Reg, size, v)
	case op&0xff0 == 0x190 && !in.Vex:
		v := unknown
		if holds, known := m.holds(uint8(op)); known {
			v = constant(allOnesIf(holds) & 1)
		}
		m.setOperand(in, 1, v)
	case op == 0x1af:
		a, b := m.register(in, in.Reg, size), m.operand(in, size)
		m.setRegister(in, in.Reg, size, bytewise(a.bits*b.bits, a, b, size))
		m.flags = flags{}
	case op&0xff8 == 0x1c8:
		m.setRegister(in, in.RM, size, reverseBytes(m.general[in.RM], size))
	case op == 0x1a3 && !in.Mem, op == 0x1ba && in.Reg&7 == 4:
		a, bit := m.operand(in, size), constant(uint64(in.Imm))
		if op == 0x1a3 {
			bit = m.general[in.Reg].cut(1)
		}
		m.flags = flags{known: a.known() && bit.known(), carry: a.bits>>(bit.bits%(8*uint64(size)))&1 != 0}
	case op == 0x3f0: // rorx
		a := m.operand(in, size)
		m.setRegister(in, in.Reg, size, derive(rotateRight(a.bits, uint64(in.Imm), size), a, value{}, size))
	case op == 0x10b:
		out.flow = instruction.Trap
	case op == 0x1a2, op == 0x131, op == 0x105, op == 0x101:
		m.general[x86.AX], m.general[x86.CX], m.general[x86.DX] = unknown, unknown, unknown
	case op&0xff8 == 0x118, op == 0x177, op == 0x1ae, op == 0x10d: // hints and fences
	case op >= 0x1a3 && op <= 0x1b3, op == 0x1ba, op == 0x1bb, op&0xffe == 0x1c0:
		m.setOperand(in, size, unknown)
		m.flags = flags{}
	case op >= 0x1b8 && op <= 0x1bd, op >= 0x2f0 && op <= 0x2f7, op == 0x12c, op == 0x12d, op == 0x1d7, op == 0x150:
		m.setRegister(in, in.Reg, size, unknown)
		m.flags = flags{}
	case op == 0x12e, op == 0x12f, op == 0x217:
		m.flags = flags{}
	default:
		return false
	}
	return true
}
