package emulate

import "encoding/binary"

// Origin says where a byte came from. A byte with none is a constant from the code itself.
type Origin uint8

// The origins.
const (
	// Unknown bytes depend on input, or on something that is not modelled.
	Unknown Origin = 1 << iota
	// Copied bytes were read from the file's data a character at a time, or by a library routine.
	Copied
	// Pooled bytes were read from the file's data in wide pieces, as compilers read their pools of constants.
	Pooled
	// Computed bytes are the result of arithmetic on something that was in memory.
	Computed
	loaded
	// pristine and fresh are states of memory: never written, and written since the last look for text.
	pristine
	fresh
	// probed bytes are unknown, and derive from an answer about the machine. Their Copied and Pooled bits say which.
	probed
)

const everyByte = 0x0101010101010101

// value is up to eight bytes, with the origin of each in the same place in origins.
type value struct{ bits, origins uint64 }

var unknown = value{origins: uint64(Unknown) * everyByte}

func constant(bits uint64) value { return value{bits: bits} }

func maskOf(size uint8) uint64 { return ^uint64(0) >> (64 - 8*uint(size)) }

func (v value) known() bool { return v.origins&(uint64(Unknown)*everyByte) == 0 }

func (v value) cut(size uint8) value {
	mask := maskOf(size)
	return value{v.bits & mask, v.origins & mask}
}

func (v value) signed(size uint8) int64 {
	unused := 64 - 8*uint(size)
	return int64(v.bits) << unused >> unused
}

func (v value) extended(size uint8) value {
	mask := maskOf(size)
	return value{uint64(v.signed(size)), v.origins&mask | (v.origins>>(8*size-8)&0xff)*everyByte&^mask}
}

// derive is the result of arithmetic on a and b, cut to size.
func derive(bits uint64, a, b value, size uint8) value {
	mask := maskOf(size)
	all := (a.origins | b.origins) & mask
	all |= all >> 32
	all |= all >> 16
	origin := Origin(all | all>>8)
	if origin&loaded != 0 {
		origin |= Computed
	}
	return value{bits & mask, uint64(origin) * everyByte & mask}
}

// bytewise is derive for operations in which no byte affects a lower one, so that junk in the upper part of a
// register does not spoil the byte that is used.
func bytewise(bits uint64, a, b value, size uint8) value {
	all := a.origins | b.origins
	all |= all << 8
	all |= all << 16
	all |= all << 32
	all |= all & (uint64(loaded) * everyByte) >> 1
	return value{bits, all}.cut(size)
}

// vector is a vector register.
type vector struct{ bytes, origins [32]byte }

func unknownVector() (v vector) {
	for i := range v.origins {
		v.origins[i] = byte(Unknown)
	}
	return v
}

// lane returns the size bytes at a byte offset.
func (v *vector) lane(at int, size uint8) value {
	if at <= len(v.bytes)-8 {
		return value{binary.LittleEndian.Uint64(v.bytes[at:]), binary.LittleEndian.Uint64(v.origins[at:])}.cut(size)
	}
	whole, shift := v.lane(len(v.bytes)-8, 8), 8*(at-len(v.bytes)+8)
	return value{whole.bits >> shift, whole.origins >> shift}.cut(size)
}

func (v *vector) setLane(at int, size uint8, x value) {
	for i := range int(size) {
		v.bytes[(at+i)&31], v.origins[(at+i)&31] = byte(x.bits>>(8*i)), byte(x.origins>>(8*i))
	}
}

// gather builds a vector of width bytes, a lane at a time.
func gather(width int, size uint8, lane func(at int) value) (v vector) {
	for at := 0; at < width; at += int(size) {
		v.setLane(at, size, lane(at))
	}
	return v
}

func lanewise(a, b *vector, width int, size uint8, op func(x, y uint64) uint64) vector {
	return gather(width, size, func(at int) value {
		x, y := a.lane(at, size), b.lane(at, size)
		return derive(op(x.bits, y.bits), x, y, size)
	})
}

func add(x, y uint64) uint64      { return x + y }
func subtract(x, y uint64) uint64 { return x - y }
func multiply(x, y uint64) uint64 { return x * y }
func xor(x, y uint64) uint64      { return x ^ y }
func and(x, y uint64) uint64      { return x & y }
func or(x, y uint64) uint64       { return x | y }
func equal(x, y uint64) uint64    { return allOnesIf(x == y) }

func allOnesIf(condition bool) uint64 {
	if condition {
		return ^uint64(0)
	}
	return 0
}

// flags are the condition flags, with carry as x86 has it: set by a borrow.
type flags struct {
	known, zero, negative, carry, overflow bool
	// firm marks the comparison of a hash, which a Walker never overrules.
	firm bool
	// sought is the export whose hash was compared with something unknown. The other flags then suppose them equal.
	sought export
	// probe has the origins of an answer about the machine that was tested against a constant.
	probe Origin
}

func logicFlags(result value, size uint8) flags {
	f := flags{known: result.known(), zero: result.bits == 0, negative: result.signed(size) < 0}
	if origin := Origin(result.origins); origin&probeBits == probeOrigins[Memory] {
		f.probe = origin // as when the size is shifted to see whether it has any high bits
	}
	return f
}

// sum adds a, b and a carry, or subtracts them. Both are already cut to size.
func sum(a, b value, carry uint64, subtracts bool, size uint8) (value, flags) {
	top := uint64(1) << (8*size - 1)
	var bits, carries, overflows uint64
	if subtracts {
		bits = a.bits - b.bits - carry
		carries, overflows = ^a.bits&b.bits|^(a.bits^b.bits)&bits, (a.bits^b.bits)&(a.bits^bits)
	} else {
		bits = a.bits + b.bits + carry
		carries, overflows = a.bits&b.bits|(a.bits|b.bits)&^bits, ^(a.bits^b.bits)&(a.bits^bits)
	}
	result := bytewise(bits, a, b, size)
	return result, flags{known: result.known(), zero: result.bits == 0, negative: bits&top != 0, carry: carries&top != 0, overflow: overflows&top != 0}
}

// holds evaluates one of x86's sixteen condition codes. Parity is not modelled.
func (f flags) holds(code uint8) (result, known bool) {
	switch code >> 1 & 7 {
	case 0:
		result = f.overflow
	case 1:
		result = f.carry
	case 2:
		result = f.zero
	case 3:
		result = f.carry || f.zero
	case 4:
		result = f.negative
	case 5:
		return false, false
	case 6:
		result = f.negative != f.overflow
	case 7:
		result = f.zero || f.negative != f.overflow
	}
	return result != (code&1 != 0), f.known
}
