package emulate

import (
	"encoding/binary"
	"math/bits"

	"tribunal/shared/code/instruction"
)

// word is one arm64 instruction.
type word uint32

func (w word) field(low, width uint) uint32  { return instruction.Field(uint32(w), low, width) }
func (w word) signed(low, width uint) uint64 { return instruction.SignedField(uint32(w), low, width) }
func (w word) bit(n uint) bool               { return w>>n&1 != 0 }
func (w word) rd() uint32                    { return w.field(0, 5) }
func (w word) rn() uint32                    { return w.field(5, 5) }
func (w word) rm() uint32                    { return w.field(16, 5) }
func (w word) size() uint8                   { return 4 << (w >> 31) }

// x reads a register where number 31 means zero.
func (m *Machine) x(n uint32, size uint8) value {
	if n == armStack {
		return value{}
	}
	return m.general[n].cut(size)
}

func (m *Machine) setX(n uint32, size uint8, v value) {
	if n != armStack {
		m.general[n] = v.cut(size)
		m.written |= 1 << n
	}
}

// setXOrStack writes a register where number 31 is the stack pointer, unless the instruction sets the flags.
func (m *Machine) setXOrStack(n uint32, size uint8, v value, setsFlags bool) {
	if m.setX(n, size, v); n == armStack && !setsFlags {
		m.general[n] = v
	}
}

// armHolds evaluates a condition by its x86 twin. The flags keep x86's sense of the carry.
func (m *Machine) armHolds(condition uint32) (result, known bool) {
	if condition >= 14 {
		return true, true
	}
	return m.holds([7]uint8{4, 3, 8, 0, 7, 13, 15}[condition>>1] ^ uint8(condition&1))
}

func (m *Machine) armSum(a, b value, subtracts, setsFlags bool, size uint8) value {
	result, f := sum(a.cut(size), b.cut(size), 0, subtracts, size)
	if setsFlags {
		f.carry = f.carry == subtracts
		m.flags = f
	} else {
		m.watch(result, a, b)
	}
	if m.walker != nil && setsFlags == subtracts {
		result = m.walker.summed(result, a.cut(size), b.cut(size), subtracts, size)
	}
	return result
}

func (m *Machine) armLogic(kind uint32, a, b value, size uint8) value {
	switch kind {
	case 1:
		return bytewise(a.bits|b.bits, a, b, size)
	case 2:
		result := bytewise(a.bits^b.bits, a, b, size)
		m.watch(result, a, b)
		return result
	}
	result := masked(a, b.cut(size), size)
	if kind == 3 {
		m.flags = logicFlags(result, size)
		m.flags.carry = true
	}
	return result
}

func (m *Machine) stepARM64(out *outcome) {
	code := m.program.Bytes(m.pc - m.program.Base)
	if len(code) < 4 {
		out.flow = instruction.Invalid
		return
	}
	switch w := word(binary.LittleEndian.Uint32(code)); {
	case w.field(26, 3) == 0b100:
		m.armImmediate(w)
	case w.field(26, 3) == 0b101:
		m.armFlow(w, out)
	case w.field(25, 4)&0b0101 == 0b0100:
		m.armMemory(w)
	case w.field(25, 3) == 0b101:
		m.armRegisters(w)
	case w.field(25, 3) == 0b111:
		m.armVector(w)
	default:
		out.flow = instruction.Invalid
	}
}

func (m *Machine) armImmediate(w word) {
	size, kind := w.size(), w.field(29, 2)
	switch w.field(23, 3) {
	case 0, 1:
		offset := w.signed(5, 19)<<2 | uint64(kind)
		if w.bit(31) {
			offset = offset<<12 - m.pc&0xfff
		}
		m.setX(w.rd(), 8, constant(m.pc+offset))
	case 2:
		imm := constant(uint64(w.field(10, 12)) << (12 * w.field(22, 1)))
		m.setXOrStack(w.rd(), size, m.armSum(m.general[w.rn()], imm, w.bit(30), w.bit(29), size), w.bit(29))
	case 4:
		m.setXOrStack(w.rd(), size, m.armLogic(kind, m.x(w.rn(), size), constant(bitmask(w)), size), kind == 3)
	case 5:
		shift := 16 * w.field(21, 2)
		v := constant(uint64(w.field(5, 16)) << shift)
		if old := m.x(w.rd(), size); kind == 3 {
			v = value{old.bits&^(0xffff<<shift) | v.bits, old.origins &^ (0xffff << shift)}
		} else if kind == 0 {
			v.bits = ^v.bits
		}
		m.setX(w.rd(), size, v)
	case 6:
		m.armBitfield(w, kind, size)
	case 7:
		high, low, n := m.x(w.rn(), size), m.x(w.rm(), size), w.field(10, 6)
		m.setX(w.rd(), size, derive(low.bits>>n|high.bits<<(8*uint32(size)-n), high, low, size))
	}
}

// bitmask expands the immediate of a logical instruction: a rotated run of ones, repeated.
func bitmask(w word) uint64 {
	width := uint32(1) << max(bits.Len32(w.field(22, 1)<<6|^w.field(10, 6)&63)-1, 1)
	ones, rotation := w.field(10, 6)%width+1, w.field(16, 6)%width
	pattern := uint64(1)<<ones - 1
	for ; width < 64; width *= 2 {
		pattern |= pattern << width
	}
	return bits.RotateLeft64(pattern, -int(rotation))
}

func (m *Machine) armBitfield(w word, kind uint32, size uint8) {
	source, from, last := m.x(w.rn(), size), w.field(16, 6), w.field(10, 6)
	width, to := last+1-from, uint32(0)
	if last < from {
		width, to, from = last+1, 8*uint32(size)-from, 0
	}
	source = source.cut(uint8(last/8 + 1))
	mask := uint64(1)<<width - 1
	field, old := source.bits>>from&mask, value{}
	switch kind {
	case 0:
		field = uint64(int64(field) << (64 - width) >> (64 - width))
	case 1:
		old = m.x(w.rd(), size)
		old.bits &^= mask << to
	}
	result := derive(field<<to|old.bits, source, old, size)
	if from == 0 && to == 0 && kind != 1 {
		result.origins = source.origins // only widened
	}
	m.setX(w.rd(), size, result)
}

func shifted(v value, kind uint32, n uint64, size uint8) value {
	if n %= 8 * uint64(size); n == 0 {
		return v
	}
	return derive([4]uint64{v.bits << n, v.bits >> n, uint64(v.signed(size) >> n), rotateRight(v.bits, n, size)}[kind], v, value{}, size)
}

func (m *Machine) extendedRegister(w word, shift uint32) value {
	size := uint8(1) << w.field(13, 2)
	v := m.x(w.rm(), size)
	if w.bit(15) {
		v = v.extended(size)
	}
	return value{v.bits << shift, v.origins}
}

func (m *Machine) armRegisters(w word) {
	size := w.size()
	a, b, result := m.x(w.rn(), size), m.x(w.rm(), size), unknown
	switch kind := w.field(21, 8); {
	case w&0x7fe0ffe0 == 0x2a0003e0:
		result = b
	case kind>>3 == 0x0a:
		if b = shifted(b, w.field(22, 2), uint64(w.field(10, 6)), size); w.bit(21) {
			b.bits = ^b.bits
		}
		result = m.armLogic(w.field(29, 2), a, b, size)
	case kind>>3 == 0x0b && w.bit(21):
		m.setXOrStack(w.rd(), size, m.armSum(m.general[w.rn()], m.extendedRegister(w, w.field(10, 3)), w.bit(30), w.bit(29), size), w.bit(29))
		return
	case kind>>3 == 0x0b:
		result = m.armSum(a, shifted(b, w.field(22, 2), uint64(w.field(10, 6)), size), w.bit(30), w.bit(29), size)
	case kind == 0xd2: // conditional compare
		if w.bit(11) {
			b = constant(uint64(w.rm()))
		}
		if holds, known := m.armHolds(w.field(12, 4)); known && holds {
			m.armSum(a, b, w.bit(30), true, size)
		} else {
			m.flags = flags{known: known, zero: w.bit(2), negative: w.bit(3), carry: !w.bit(1), overflow: w.bit(0)}
		}
		return
	case kind == 0xd4: // conditional select
		if holds, known := m.armHolds(w.field(12, 4)); known && holds {
			result = a
		} else if known {
			result = value{b.bits ^ allOnesIf(w.bit(30)) + uint64(w.field(10, 1)), b.origins}
		}
	case kind == 0xd6:
		result = armDivideOrShift(w, a, b, size)
	case kind>>3 == 0x1b:
		result = m.armMultiply(w, a, b, size)
	}
	m.setX(w.rd(), size, result)
}

func armDivideOrShift(w word, a, b value, size uint8) value {
	switch op := w.field(10, 6); {
	case w.bit(30):
		if op == 1+uint32(size)/4 && w.rm() == 0 {
			return reverseBytes(a, size)
		}
		if op == 1 && w.rm() == 0 { // rev16
			const even = 0x00ff00ff00ff00ff
			return value{a.bits&even<<8 | a.bits>>8&even, a.origins&even<<8 | a.origins>>8&even}
		}
	case op == 2 && b.bits != 0:
		return derive(a.bits/b.bits, a, b, size)
	case op == 3 && b.bits != 0:
		return derive(uint64(a.signed(size)/b.signed(size)), a, b, size)
	case op&^3 == 8:
		return derive(shifted(a, op&3, b.bits, size).bits, a, b.cut(1), size)
	}
	return unknown
}

func (m *Machine) armMultiply(w word, a, b value, size uint8) value {
	switch kind := w.field(21, 3); kind {
	case 1:
		a, b = a.extended(4), b.extended(4)
	case 5:
		a, b = a.cut(4), b.cut(4)
	case 2, 6:
		high, _ := product(a, b, kind == 2, 8)
		return derive(high, a, b, 8)
	}
	return m.armSum(m.x(w.field(10, 5), size), bytewise(a.bits*b.bits, a, b, size), w.bit(15), false, size)
}

func (m *Machine) armFlow(w word, out *outcome) {
	switch {
	case w&0x7c000000 == 0x14000000:
		out.flow, out.target = instruction.Jump, constant(m.pc+w.signed(0, 26)<<2)
		if w.bit(31) {
			out.flow = instruction.Call
		}
	case w&0xff000000 == 0x54000000:
		out.flow, out.target = instruction.Branch, constant(m.pc+w.signed(5, 19)<<2)
		out.taken, out.decided = m.armHolds(w.field(0, 4))
	case w&0x7e000000 == 0x34000000:
		v := m.x(w.rd(), w.size())
		*out = outcome{flow: instruction.Branch, target: constant(m.pc + w.signed(5, 19)<<2), taken: (v.bits != 0) == w.bit(24), decided: v.known()}
	case w&0x7e000000 == 0x36000000:
		n := w.field(31, 1)<<5 | w.field(19, 5)
		v := m.x(w.rd(), uint8(n/8+1))
		*out = outcome{flow: instruction.Branch, target: constant(m.pc + w.signed(5, 14)<<2), taken: (v.bits>>n&1 != 0) == w.bit(24), decided: v.known()}
	case w&0xfe000000 == 0xd6000000:
		out.flow, out.target = [4]instruction.Flow{instruction.Jump, instruction.Call, instruction.Return, instruction.Trap}[w.field(21, 2)], m.x(w.rn(), 8)
	case w&0xffe00000 == 0xd4200000:
		out.flow = instruction.Trap
	case w&0xffe00000 == 0xd4000000:
		m.general[0] = unknown
	case w&0xfff00000 == 0xd5300000:
		m.setX(w.rd(), 8, unknown)
	}
}
