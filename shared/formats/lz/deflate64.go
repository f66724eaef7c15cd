package lz

import (
	"cmp"
	"errors"
	"io"
	"math/bits"
	"slices"
)

const (
	deflate64Window = 64 << 10
	endOfBlock      = 256
	longMatch       = 285
)

type deflate64 struct {
	in    io.ByteReader
	bits  uint32
	count uint
	err   error

	history, unread     []byte
	literals, distances code
	isLast, isCoded     bool
	storedLeft          int
}

// NewDeflate64 expands zip's method 9. It takes no byte past the end of the stream.
func NewDeflate64(in io.ByteReader) io.Reader { return &deflate64{in: in} }

func (d *deflate64) Read(p []byte) (int, error) {
	if len(d.unread) == 0 {
		d.history = slide(d.history, deflate64Window)
		start := len(d.history)
		for d.err == nil && len(d.history)-start < deflate64Window {
			d.step()
		}
		if d.unread = d.history[start:]; len(d.unread) == 0 {
			return 0, d.err
		}
	}
	n := copy(p, d.unread)
	d.unread = d.unread[n:]
	return n, nil
}

func (d *deflate64) check(ok bool) bool {
	if !ok {
		d.err = cmp.Or(d.err, ErrMalformed)
	}
	return d.err == nil
}

func (d *deflate64) feed() {
	next, err := d.in.ReadByte()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if d.err == nil {
		d.err = err
	}
	d.bits, d.count = d.bits|uint32(next)<<d.count, d.count+8
}

func (d *deflate64) take(n uint) int {
	for d.count < n {
		d.feed()
	}
	value := d.bits & (1<<n - 1)
	d.bits, d.count = d.bits>>n, d.count-n
	return int(value)
}

func (d *deflate64) symbol(c *code) int {
	for {
		symbol, length := c.decode(bits.Reverse16(uint16(d.bits)))
		if length <= min(d.count, maxCodeLen) {
			d.take(length)
			return symbol
		}
		if !d.check(d.count < maxCodeLen) {
			return 0
		}
		d.feed()
	}
}

func (d *deflate64) step() {
	switch {
	case d.isCoded:
		d.readSymbol()
	case d.storedLeft > 0:
		d.storedLeft--
		d.put(d.take(8))
	case d.isLast:
		d.err = io.EOF
	default:
		d.readHeader()
	}
}

func (d *deflate64) put(literal int) {
	if d.err == nil {
		d.history = append(d.history, byte(literal))
	}
}

func (d *deflate64) readSymbol() {
	symbol, length := d.symbol(&d.literals), 3
	switch slot := symbol - endOfBlock - 1; {
	case symbol < endOfBlock:
		d.put(symbol)
		return
	case symbol == endOfBlock || !d.check(symbol <= longMatch):
		d.isCoded = false
		return
	case symbol == longMatch:
		length += d.take(16)
	default:
		length += d.valueOf(slot, 4)
	}
	if distance := 1 + d.valueOf(d.symbol(&d.distances), 2); d.check(distance <= len(d.history)) {
		d.history = repeat(d.history, distance, length)
	}
}

// valueOf reads a number from slots whose width doubles after each group of them.
func (d *deflate64) valueOf(slot, group int) int {
	if slot < 2*group {
		return slot
	}
	extra := uint(slot/group - 1)
	return (group+slot%group)<<extra + d.take(extra)
}

func (d *deflate64) readHeader() {
	const stored, fixed, dynamic = 0, 1, 2
	d.isLast = d.take(1) == 1
	switch d.take(2) {
	case stored:
		d.take(d.count % 8)
		d.storedLeft = d.take(16)
		d.check(d.storedLeft^d.take(16) == 0xffff)
	case fixed:
		of := func(length byte, count int) []byte { return slices.Repeat([]byte{length}, count) }
		d.useCodes(slices.Concat(of(8, 144), of(9, 112), of(7, 24), of(8, 8)), of(5, 32))
	case dynamic:
		d.readCodes()
	default:
		d.check(false)
	}
}

func (d *deflate64) useCodes(literals, distances []byte) {
	d.isCoded = d.check(d.literals.build(literals) && d.distances.build(distances))
}

func (d *deflate64) readCodes() {
	const again, fewZeros, manyZeros = 16, 17, 18
	literals, distances, given := d.take(5)+257, d.take(5)+1, d.take(4)+4
	order := [...]int{again, fewZeros, manyZeros, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var own [len(order)]byte
	for _, symbol := range order[:given] {
		own[symbol] = byte(d.take(3))
	}
	d.check(d.literals.build(own[:]))
	var lengths []byte
	for d.err == nil && len(lengths) < literals+distances {
		switch symbol := d.symbol(&d.literals); {
		case symbol < again:
			lengths = append(lengths, byte(symbol))
		case symbol == fewZeros:
			lengths = append(lengths, make([]byte, 3+d.take(3))...)
		case symbol == manyZeros:
			lengths = append(lengths, make([]byte, 11+d.take(7))...)
		case d.check(len(lengths) > 0):
			lengths = repeat(lengths, 1, 3+d.take(2))
		}
	}
	if d.check(len(lengths) == literals+distances) {
		d.useCodes(lengths[:literals], lengths[literals:])
	}
}
