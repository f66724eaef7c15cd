// Package lz expands the compression of Windows's own formats: Deflate64, the LZX of cabinets and help files, XPRESS and LZNT1.
package lz

import "errors"

// ErrMalformed is returned for data that no compressor wrote.
var ErrMalformed = errors.New("its compressed data is malformed")

const (
	maxCodeLen = 16
	quickBits  = 10
)

// code is a canonical Huffman code. It may be incomplete.
type code struct {
	// quick holds the symbol and the length of each short word, under every index that starts with the word.
	quick   [1 << quickBits]uint16
	counts  [maxCodeLen + 1]int
	symbols []uint16
}

// build takes each symbol's length, of at most maxCodeLen, and reports whether they make a code.
func (c *code) build(lengths []byte) bool {
	*c = code{symbols: append(c.symbols[:0], make([]uint16, len(lengths))...)}
	for _, length := range lengths {
		c.counts[length]++
	}
	var words, places [maxCodeLen + 2]int
	for length := 1; length <= maxCodeLen; length++ {
		end := words[length] + c.counts[length]
		if end > 1<<length {
			return false
		}
		words[length+1], places[length+1] = end<<1, places[length]+c.counts[length]
	}
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		c.symbols[places[length]] = uint16(symbol)
		if length <= quickBits {
			spare := quickBits - length
			for i := range 1 << spare {
				c.quick[words[length]<<spare|i] = uint16(symbol)<<4 | uint16(length)
			}
		}
		places[length]++
		words[length]++
	}
	return true
}

// decode reads the word at the top of 16 bits. Its length is over maxCodeLen if there is none.
func (c *code) decode(bits uint16) (symbol int, length uint) {
	if known := c.quick[bits>>(maxCodeLen-quickBits)]; known != 0 {
		return int(known >> 4), uint(known & 0x0f)
	}
	first, place := 0, 0
	for length = 1; length <= maxCodeLen; length++ {
		if rank := int(bits>>(maxCodeLen-length)) - first; rank < c.counts[length] {
			return int(c.symbols[place+rank]), length
		}
		first, place = (first+c.counts[length])<<1, place+c.counts[length]
	}
	return 0, length
}

// repeat appends length bytes that start so far back, and may run into themselves.
func repeat(out []byte, distance, length int) []byte {
	for from := len(out) - distance; length > 0; {
		n := min(length, len(out)-from)
		out, length = append(out, out[from:from+n]...), length-n
	}
	return out
}

// slide drops what lies far behind the window, seldom enough to cost little.
func slide(history []byte, window int) []byte {
	if len(history) < 4*window {
		return history
	}
	return history[:copy(history, history[len(history)-window:])]
}
