package emulate

import (
	"math/bits"

	"tribunal/shared/code/x86"
)

// The eight operations that share x86's arithmetic encodings.
const (
	opAdd = iota
	opOr
	opAddCarry
	opSubtractBorrow
	opAnd
	opSubtract
	opXor
	opCompare
)

func (m *Machine) arithmeticForms(in *x86.Inst, op, size uint8) {
	kind, register := op>>3, in.Reg
	var other value
	if op&4 != 0 {
		register, other = x86.AX, constant(uint64(in.Imm)).cut(size)
	} else {
		other = m.operand(in, size)
	}
	own := m.register(in, register, size)
	if op&4 == 0 && !in.Mem && in.Reg == in.RM && (kind == opXor || kind == opSubtract || kind == opSubtractBorrow) {
		own, other = value{}, value{}
	}
	if op&6 == 0 {
		if result, keep := m.arithmetic(kind, other, own, size); keep {
			m.setOperand(in, size, result)
		}
	} else if result, keep := m.arithmetic(kind, own, other, size); keep {
		m.setRegister(in, register, size, result)
	}
}

// arithmetic sets the flags, and says whether the result is to be kept.
func (m *Machine) arithmetic(kind uint8, a, b value, size uint8) (result value, keep bool) {
	switch kind {
	case opOr:
		result = bytewise(a.bits|b.bits, a, b, size)
	case opAnd:
		result = masked(a, b, size)
	case opXor:
		result = bytewise(a.bits^b.bits, a, b, size)
		m.watch(result, a, b)
	case opAddCarry, opSubtractBorrow:
		given := a
		if !m.flags.known {
			a.origins = unknown.origins
		}
		result, m.flags = sum(a, b, allOnesIf(m.flags.carry)&1, kind == opSubtractBorrow, size)
		if kind == opSubtractBorrow && Origin(given.origins|b.origins)&probed != 0 {
			m.walker.comparedProbe(result, given, b, size)
		}
		return result, true
	default:
		result, m.flags = sum(a, b, 0, kind != opAdd, size)
		if kind != opCompare {
			m.watch(result, a, b)
		}
		if m.walker != nil {
			result = m.walker.summed(result, a, b, kind != opAdd, size)
		}
		return result, kind != opCompare
	}
	m.flags = logicFlags(result, size)
	return result, true
}

// masked is a and b. The bytes that a constant b clears are known, whatever a was.
func masked(a, b value, size uint8) value {
	result := bytewise(a.bits&b.bits, a, b, size)
	if b.origins == 0 {
		result.origins &= ^uint64(0) >> (bits.LeadingZeros64(b.bits) &^ 7)
	}
	return result
}

// count is inc and dec, which leave the carry alone.
func (m *Machine) count(a value, down bool, size uint8) (result value) {
	carry := m.flags.carry
	result, m.flags = sum(a, constant(1), 0, down, size)
	m.flags.carry = carry
	if Origin(a.origins)&probed != 0 {
		m.walker.comparedProbe(result, a, constant(1), size)
	}
	return result
}

func rotateRight(x, n uint64, size uint8) uint64 {
	width := 8 * uint64(size)
	n %= width
	return (x>>n | x<<(width-n)) & maskOf(size)
}

func reverseBytes(v value, size uint8) value {
	unused := 64 - 8*size
	return value{bits.ReverseBytes64(v.bits) >> unused, bits.ReverseBytes64(v.origins) >> unused}
}

func (m *Machine) shift(in *x86.Inst, by value, size uint8) {
	a, width, n := m.operand(in, size), 8*uint64(size), by.bits&31
	if size == 8 {
		n = by.bits & 63
	}
	if n == 0 && by.known() {
		if !in.Mem {
			m.setOperand(in, size, a) // which clears a register's upper half
		}
		return
	}
	var result, carry uint64
	switch in.Reg & 7 {
	case 0:
		result = rotateRight(a.bits, width-n%width, size)
		carry = result
	case 1:
		result = rotateRight(a.bits, n, size)
		carry = result >> (width - 1)
	case 4, 6:
		result, carry = a.bits<<n, a.bits>>(width-n)
	case 5:
		result, carry = a.bits>>n, a.bits>>(n-1)
	case 7:
		result, carry = uint64(a.signed(size)>>n), uint64(a.signed(size)>>(n-1))
	default:
		a = unknown
	}
	v := derive(result, a, by, size)
	m.setOperand(in, size, v)
	if in.Reg&7 >= 4 {
		m.flags = logicFlags(v, size)
	}
	m.flags.known = m.flags.known && v.known()
	m.flags.carry = carry&1 != 0
	m.flags.overflow = (a.signed(size) < 0) != (v.signed(size) < 0)
}

// product returns both halves of a times b.
func product(a, b value, signed bool, size uint8) (high, low uint64) {
	if signed {
		a, b = a.extended(size), b.extended(size)
	}
	high, low = bits.Mul64(a.bits, b.bits)
	if size < 8 {
		return low >> (8 * size), low
	}
	if signed {
		high -= uint64(int64(a.bits)>>63)&b.bits + uint64(int64(b.bits)>>63)&a.bits
	}
	return high, low
}

func (m *Machine) unaryGroup(in *x86.Inst, size uint8) {
	a, kind := m.operand(in, size), in.Reg&7
	switch kind {
	case 0, 1:
		m.arithmetic(opAnd, a, constant(uint64(in.Imm)).cut(size), size)
		return
	case 2:
		m.setOperand(in, size, bytewise(^a.bits, a, value{}, size))
		return
	case 3:
		result, _ := m.arithmetic(opSubtract, value{}, a, size)
		m.setOperand(in, size, result)
		return
	}
	// The upper half of a byte operation is ah, which is register 4 when there is no REX prefix.
	var plain x86.Inst
	upper := uint8(x86.DX)
	if size == 1 {
		upper = 4
	}
	low, high := m.register(&plain, x86.AX, size), m.register(&plain, upper, size)
	var first, second uint64
	switch {
	case kind < 6:
		second, first = product(low, a, kind == 5, size)
	case a.bits == 0 || !high.known() || kind == 6 && high.bits >= a.bits:
		a = unknown
	case kind == 7 && size == 8 && high.signed(size) != low.signed(size)>>63:
		a = unknown
	case kind == 7:
		whole := high.signed(size)<<(8*size) | int64(low.bits)
		first, second = uint64(whole/a.signed(size)), uint64(whole%a.signed(size))
	case size == 8:
		first, second = bits.Div64(high.bits, low.bits, a.bits)
	default:
		whole := high.bits<<(8*size) | low.bits
		first, second = whole/a.bits, whole%a.bits
	}
	m.setRegister(&plain, x86.AX, size, derive(first, low, a, size))
	m.setRegister(&plain, upper, size, derive(second, low, a, size))
	m.flags = flags{}
}

func (m *Machine) stringOperation(in *x86.Inst, op, size uint8) {
	const move, compare, store, load, search = 0xa4, 0xa6, 0xaa, 0xac, 0xae
	source, destination, counter := &m.general[x86.SI], &m.general[x86.DI], &m.general[x86.CX]
	repeats := in.Prefix == 0xf2 || in.Prefix == 0xf3
	if op == compare || repeats && !counter.known() {
		if op == move || op == store {
			m.lose(*destination)
		}
		*source, *destination, m.flags = unknown, unknown, flags{}
		return
	}
	for done := 0; done < maxModelBytes && (repeats && counter.bits != 0 || !repeats && done == 0); done += int(size) {
		v := m.general[x86.AX].cut(size)
		if op == move || op == load {
			v, *source = m.load(*source, size), source.plus(int(size))
		}
		if m.Steps++; repeats {
			*counter = counter.plus(-1)
		}
		switch op {
		case load:
			m.setRegister(in, x86.AX, size, v)
			continue
		case search:
			m.arithmetic(opCompare, v, m.load(*destination, size), size)
		default:
			m.store(*destination, size, v)
		}
		*destination = destination.plus(int(size))
		if op == search && !m.flags.known {
			*counter, *destination = unknown, unknown
			return
		} else if op == search && m.flags.zero == (in.Prefix == 0xf2) {
			return
		}
	}
}
