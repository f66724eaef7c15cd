package nsis

import (
	"errors"
	"io"
)

// NSIS's bzip2 has no signature and no checksums, and marks a block or the end with one byte. No library reads that.
const (
	bzipBlock, bzipEnd = 0x31, 0x17
	maxBzipBlock       = 900_000
	maxCodeBits        = 20
	symbolsPerSelector = 50
)

var errBzip = errors.New("its bzip2 data is malformed")

type bzipReader struct {
	in    io.ByteReader
	held  uint64
	count uint
	err   error
	// links hold a byte of the block, and above it the place of the next.
	links []uint32
	at    uint32
	left  int
	// Four equal bytes are followed by the number of further repeats.
	last         byte
	run, repeats int
}

func openBzip2(in *counter) (io.Reader, error) { return &bzipReader{in: in}, nil }

func (z *bzipReader) bits(count uint) int {
	for z.count < count {
		b, err := z.in.ReadByte()
		if err != nil && z.err == nil {
			z.err = io.ErrUnexpectedEOF
		}
		z.held, z.count = z.held<<8|uint64(b), z.count+8
	}
	z.count -= count
	return int(z.held >> z.count & (1<<count - 1))
}

func (z *bzipReader) Read(p []byte) (n int, err error) {
	for n < len(p) {
		switch {
		case z.repeats > 0:
			p[n] = z.last
			n, z.repeats = n+1, z.repeats-1
		case z.left > 0:
			link := z.links[z.at]
			z.at, z.left = link>>8, z.left-1
			if z.run == 4 {
				z.run, z.repeats = 0, int(byte(link))
				continue
			}
			if byte(link) != z.last {
				z.last, z.run = byte(link), 0
			}
			p[n] = z.last
			n, z.run = n+1, z.run+1
		case z.err != nil:
			return n, z.err
		default:
			if err := z.readBlock(); z.err == nil {
				z.err = err
			}
		}
	}
	return n, nil
}

func (z *bzipReader) readBlock() error {
	if mark := z.bits(8); mark == bzipEnd {
		return io.EOF
	} else if mark != bzipBlock {
		return errBzip
	}
	origin, alphabet := z.bits(24), z.readAlphabet()
	codes := make([]huffman, z.bits(3))
	selectors := z.readSelectors(len(codes))
	for i := range codes {
		if !codes[i].read(z, len(alphabet)+2) {
			return errBzip
		}
	}
	if len(alphabet) == 0 || !z.readSymbols(alphabet, codes, selectors) || origin >= len(z.links) {
		return errBzip
	}
	var starts [257]uint32
	for _, link := range z.links {
		starts[link+1]++
	}
	for i := range 256 {
		starts[i+1] += starts[i]
	}
	for i := range z.links {
		b := byte(z.links[i])
		z.links[starts[b]] |= uint32(i) << 8
		starts[b]++
	}
	z.at, z.left, z.run = z.links[origin]>>8, len(z.links), 0
	return nil
}

func (z *bzipReader) readAlphabet() (alphabet []byte) {
	rows := z.bits(16)
	for b := range 256 {
		if rows&(0x8000>>(b/16)) != 0 && z.bits(1) == 1 {
			alphabet = append(alphabet, byte(b))
		}
	}
	return alphabet
}

// readSelectors returns nil if one names a code that the block lacks.
func (z *bzipReader) readSelectors(codes int) []byte {
	selectors, order := make([]byte, z.bits(15)), []byte{0, 1, 2, 3, 4, 5, 6, 7}
	for i := range selectors {
		rank := 0
		for rank < codes && z.bits(1) == 1 {
			rank++
		}
		if rank == codes {
			return nil
		}
		selectors[i] = moveToFront(order, rank)
	}
	return selectors
}

func moveToFront(order []byte, rank int) byte {
	b := order[rank]
	copy(order[1:], order[:rank])
	order[0] = b
	return b
}

// readSymbols undoes the Huffman codes, the runs of zeros and the moving to the front.
func (z *bzipReader) readSymbols(alphabet []byte, codes []huffman, selectors []byte) bool {
	z.links = z.links[:0]
	run, weight := 0, 1
	for i := 0; i/symbolsPerSelector < len(selectors) && z.err == nil; i++ {
		symbol := codes[selectors[i/symbolsPerSelector]].decode(z)
		if symbol < 0 || len(z.links)+run > maxBzipBlock {
			return false
		}
		if symbol < 2 {
			run, weight = run+weight<<symbol, weight*2
			continue
		}
		for ; run > 0; run-- {
			z.links = append(z.links, uint32(alphabet[0]))
		}
		weight = 1
		if symbol > len(alphabet) {
			return z.err == nil
		}
		z.links = append(z.links, uint32(moveToFront(alphabet, symbol-1)))
	}
	return false
}

// huffman is a canonical code: how many symbols have each length, and the symbols in the order of their codes.
type huffman struct {
	counts  [maxCodeBits + 1]int
	symbols []int
}

func (h *huffman) read(z *bzipReader, count int) bool {
	var byLength [maxCodeBits + 1][]int
	length := z.bits(5)
	for symbol := range count {
		for length >= 1 && length <= maxCodeBits && z.bits(1) == 1 {
			length += 1 - 2*z.bits(1)
		}
		if length < 1 || length > maxCodeBits {
			return false
		}
		byLength[length] = append(byLength[length], symbol)
	}
	for length, symbols := range byLength {
		h.counts[length], h.symbols = len(symbols), append(h.symbols, symbols...)
	}
	return true
}

// decode returns -1 for bits that are no code.
func (h *huffman) decode(z *bzipReader) int {
	code, index := 0, 0
	for _, count := range h.counts[1:] {
		code = code<<1 | z.bits(1)
		if code < count {
			return h.symbols[index+code]
		}
		code, index = code-count, index+count
	}
	return -1
}
