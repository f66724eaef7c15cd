package lz

import (
	"encoding/binary"
	"io"
	"slices"
)

// FrameLen is how much each frame of an LZX stream expands to, but for the last.
const FrameLen = 32 << 10

const (
	verbatimBlock = 1 + iota
	alignedBlock
	storedBlock

	literals      = 256
	lengthSymbols = 249
)

var le = binary.LittleEndian

// words reads the bits of 16-bit words from the top down. Past the end it reads zeros.
type words struct {
	data      []byte
	at        int
	bits      uint64
	count     uint
	isInvalid bool
}

func (w *words) fill(count uint) {
	for ; w.count < count; w.at, w.count = w.at+2, w.count+16 {
		if w.at+2 <= len(w.data) {
			w.bits |= uint64(le.Uint16(w.data[w.at:])) << (48 - w.count)
		}
	}
}

func (w *words) take(n uint) int {
	w.fill(n)
	value := w.bits >> (64 - n)
	w.bits, w.count = w.bits<<n, w.count-n
	return int(value)
}

func (w *words) symbol(c *code) int {
	w.fill(maxCodeLen)
	symbol, length := c.decode(uint16(w.bits >> 48))
	w.isInvalid = w.isInvalid || length > maxCodeLen
	w.take(length)
	return symbol
}

// align drops the rest of the word that it is in.
func (w *words) align() {
	w.at -= int(w.count / 16 * 2)
	w.bits, w.count = 0, 0
}

// bytes reads past the bits, and gives zeros past the end.
func (w *words) bytes(n int) []byte {
	field := make([]byte, n)
	copy(field, w.data[min(w.at, len(w.data)):])
	w.at += n
	return field
}

// LZX expands a stream of the kind that cabinets and help files have, frame by frame.
type LZX struct {
	in      words
	window  int
	history []byte
	// bases holds the first distance of each slot.
	bases    []int
	expanded int

	isStarted, needsPadding bool
	// callLimit is set when the targets of x86 calls were made absolute.
	callLimit                  int32
	recent                     [3]int
	kind, blockLen, blockLeft  int
	mainLengths, lengthLengths []byte
	main, lengths, aligned     code
}

// NewLZX starts a stream with a window of 2 to the power of windowBits.
func NewLZX(windowBits int) (*LZX, error) {
	if windowBits < 15 || windowBits > 21 {
		return nil, ErrMalformed
	}
	x := &LZX{window: 1 << windowBits}
	for base := 0; base < x.window; base += 1 << extraBits(len(x.bases)-1) {
		x.bases = append(x.bases, base)
	}
	x.Reset()
	return x, nil
}

func extraBits(slot int) uint { return uint(min(max(slot/2-1, 0), 17)) }

// Reset has the next frame start afresh.
func (x *LZX) Reset() {
	x.isStarted, x.needsPadding, x.recent, x.blockLeft = false, false, [3]int{1, 1, 1}, 0
	x.mainLengths, x.lengthLengths = make([]byte, literals+8*len(x.bases)), make([]byte, lengthSymbols)
}

// Frame expands the next frame to size bytes, and says how many of the packed ones that took.
func (x *LZX) Frame(packed []byte, size int) (frame []byte, used int, err error) {
	x.in, x.history = words{data: packed}, slide(x.history, x.window)
	x.skipPadding()
	if !x.isStarted {
		x.isStarted, x.callLimit = true, 0
		if x.in.take(1) == 1 {
			x.callLimit = int32(x.in.take(32))
		}
	}
	start := len(x.history)
	for end := start + size; len(x.history) < end && !x.in.isInvalid; {
		if x.blockLeft == 0 {
			x.readHeader()
		} else {
			x.readBlock(min(x.blockLeft, end-len(x.history)))
		}
	}
	x.in.align()
	switch {
	case x.in.at > len(packed):
		return nil, len(packed), io.ErrUnexpectedEOF
	case x.in.isInvalid || len(x.history)-start > FrameLen:
		return nil, x.in.at, ErrMalformed
	}
	frame = slices.Clone(x.history[start : start+size])
	x.restoreCalls(frame)
	x.expanded += size
	return frame, x.in.at, nil
}

// skipPadding passes the byte behind a stored block of odd length, which may stand in the next frame.
func (x *LZX) skipPadding() {
	if x.needsPadding && x.in.at < len(x.in.data) {
		x.needsPadding = false
		x.in.at++
	}
}

func (x *LZX) check(ok bool) bool {
	x.in.isInvalid = x.in.isInvalid || !ok
	return ok
}

func (x *LZX) readHeader() {
	x.kind, x.blockLen = x.in.take(3), x.in.take(24)
	x.blockLeft = x.blockLen
	x.check(x.blockLen > 0)
	switch x.kind {
	case storedBlock:
		x.in.take(1) // the padding is one to sixteen bits
		x.in.align()
		for i := range x.recent {
			x.recent[i] = int(le.Uint32(x.in.bytes(4)))
		}
	case alignedBlock:
		x.readPlainCode(&x.aligned, 8, 3)
		fallthrough
	case verbatimBlock:
		x.readLengths(x.mainLengths[:literals])
		x.readLengths(x.mainLengths[literals:])
		x.readLengths(x.lengthLengths)
		x.check(x.main.build(x.mainLengths) && x.lengths.build(x.lengthLengths))
	default:
		x.check(false)
	}
}

func (x *LZX) readPlainCode(c *code, symbols int, bits uint) {
	lengths := make([]byte, symbols)
	for i := range lengths {
		lengths[i] = byte(x.in.take(bits))
	}
	x.check(c.build(lengths))
}

// readLengths reads a code's lengths as changes to those of the block before.
func (x *LZX) readLengths(lengths []byte) {
	const fewZeros, manyZeros, again = 17, 18, 19
	var changes code
	x.readPlainCode(&changes, 20, 4)
	for len(lengths) > 0 && !x.in.isInvalid {
		count, length := 1, 0
		switch symbol := x.in.symbol(&changes); symbol {
		case fewZeros:
			count = 4 + x.in.take(4)
		case manyZeros:
			count = 20 + x.in.take(5)
		case again:
			count, symbol = 4+x.in.take(1), x.in.symbol(&changes)
			fallthrough
		default:
			length = (int(lengths[0]) + 34 - symbol) % 17
		}
		count = min(count, len(lengths))
		for i := range count {
			lengths[i] = byte(length)
		}
		lengths = lengths[count:]
	}
}

func (x *LZX) readBlock(size int) {
	const longest = 7
	start := len(x.history)
	if x.kind == storedBlock {
		x.history = append(x.history, x.in.bytes(size)...)
		x.needsPadding = size == x.blockLeft && x.blockLen%2 == 1
		x.skipPadding()
	}
	for len(x.history) < start+size && !x.in.isInvalid {
		symbol := x.in.symbol(&x.main)
		if symbol < literals {
			x.history = append(x.history, byte(symbol))
			continue
		}
		length := symbol % 8
		if length == longest {
			length += x.in.symbol(&x.lengths)
		}
		if distance := x.readDistance((symbol - literals) / 8); x.check(distance > 0 && distance <= len(x.history)) {
			x.history = repeat(x.history, distance, length+2)
		}
	}
	x.blockLeft -= len(x.history) - start
	x.check(x.blockLeft >= 0)
}

func (x *LZX) readDistance(slot int) int {
	if slot < len(x.recent) {
		x.recent[0], x.recent[slot] = x.recent[slot], x.recent[0]
		return x.recent[0]
	}
	distance, extra := x.bases[slot]-2, extraBits(slot)
	if x.kind == alignedBlock && extra >= 3 {
		distance += x.in.take(extra-3) << 3
		distance += x.in.symbol(&x.aligned)
	} else {
		distance += x.in.take(extra)
	}
	x.recent = [3]int{distance, x.recent[0], x.recent[1]}
	return distance
}

func (x *LZX) restoreCalls(frame []byte) {
	const call, untouchedTail, reach = 0xe8, 10, 1 << 30
	if x.callLimit == 0 || x.expanded >= reach {
		return
	}
	for i := 0; i < len(frame)-untouchedTail; i++ {
		if frame[i] != call {
			continue
		}
		here, target := int32(x.expanded+i), int32(le.Uint32(frame[i+1:]))
		if target >= 0 && target < x.callLimit {
			le.PutUint32(frame[i+1:], uint32(target-here))
		} else if target < 0 && target >= -here {
			le.PutUint32(frame[i+1:], uint32(target+x.callLimit))
		}
		i += 4
	}
}
