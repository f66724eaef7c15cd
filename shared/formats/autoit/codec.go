package autoit

import (
	"fmt"
	"io"
	"math/bits"

	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
)

// twister is the key stream of EA05: bits 1 to 8 of the Mersenne Twister.
func twister(seed uint32) func() byte {
	const words, shift = 624, 397
	state := [words]uint32{seed}
	for i := uint32(1); i < words; i++ {
		state[i] = 0x6c078965*(state[i-1]^state[i-1]>>30) + i
	}
	at := 0
	return func() byte {
		next := (at + 1) % words
		y := state[at]&0x80000000 | state[next]&0x7fffffff
		y = state[(at+shift)%words] ^ y>>1 ^ y&1*0x9908b0df
		state[at], at = y, next
		y ^= y >> 11
		y ^= y << 7 & 0x9d2c5680
		y ^= y << 15 & 0xefc60000
		return byte((y ^ y>>18) >> 1)
	}
}

// rotator is the key stream of EA06: the top byte of every second number of a lagged generator that rotates its terms.
func rotator(seed uint32) func() byte {
	const words, lag, warmUp = 17, 10, 9
	var state [words]uint32
	for i := range state {
		seed = 1 - seed*0x53a9b4fb
		state[i] = seed
	}
	at := 0
	next := func() uint32 {
		number := bits.RotateLeft32(state[at], 9) + bits.RotateLeft32(state[(at+lag)%words], 13)
		state[at], at = number, (at+words-1)%words
		return number
	}
	for range warmUp {
		next()
	}
	return func() byte {
		next()
		return byte(next() >> 24)
	}
}

// bitReader takes the highest bits first, and yields zeros past the end.
type bitReader struct {
	*extent.Cursor
	held, count uint32
}

func (b *bitReader) take(count uint32) uint32 {
	for b.count < count {
		b.held, b.count = b.held<<8|uint32(b.U8()), b.count+8
	}
	b.count -= count
	return b.held >> b.count & (1<<count - 1)
}

// matchLength adds up ever wider fields, for as long as each is full.
func (b *bitReader) matchLength() int {
	length := 3
	for i := 0; ; i++ {
		width := [...]uint32{2, 3, 5, 8}[min(i, 3)]
		field := b.take(width)
		length += int(field)
		if field != 1<<width-1 {
			return length
		}
	}
}

// expand undoes AutoIt's own LZSS, which follows the version and the size.
func (s scheme) expand(packed []byte) (out []byte, err error) {
	const distanceBits = 15
	in := bitReader{Cursor: extent.Big(packed, 0)}
	version, size := string(in.Take(4)), int(in.U32())
	if version != s.version {
		return nil, fmt.Errorf("its AutoIt compression is %w", archive.ErrUnsupported)
	}
	for len(out) < min(size, maxRecord) && !in.Short {
		if in.take(1) == s.literalBit {
			out = append(out, byte(in.take(8)))
			continue
		}
		distance := int(in.take(distanceBits))
		if distance == 0 || distance > len(out) {
			return out, errDamaged
		}
		for range min(in.matchLength(), maxRecord-len(out)) {
			out = append(out, out[len(out)-distance])
		}
	}
	switch {
	case in.Short:
		return out, io.ErrUnexpectedEOF
	case size > maxRecord:
		return out, fmt.Errorf("it is %w of %d MiB", archive.ErrLimit, maxRecord>>20)
	case len(in.Rest) > 4:
		return out, errDamaged
	}
	return out, nil
}
