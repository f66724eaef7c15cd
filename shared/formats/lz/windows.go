package lz

import "math/bits"

// XPRESS expands one block of the kind with Huffman codes, of at most 64 KiB.
func XPRESS(packed []byte, size int) ([]byte, error) {
	const tableLen, longest, shortest = 256, 15, 3
	in, lengths := words{data: packed}, make([]byte, 0, 2*tableLen)
	for _, pair := range in.bytes(tableLen) {
		lengths = append(lengths, pair&0x0f, pair>>4)
	}
	var symbols code
	in.isInvalid = !symbols.build(lengths)
	// Whole bytes stand among the words, so the reader must be exactly as far ahead as the writer took it to be.
	in.fill(32)
	out := make([]byte, 0, size)
	for len(out) < size && !in.isInvalid {
		symbol := in.symbol(&symbols)
		if symbol < literals {
			out = append(out, byte(symbol))
			continue
		}
		in.fill(16)
		length, extra := symbol%16, uint(symbol-literals)/16
		if length == longest {
			if length += int(in.bytes(1)[0]); length == longest+0xff {
				length = int(le.Uint16(in.bytes(2)))
			}
		}
		distance := 1<<extra + in.take(extra)
		if distance > len(out) {
			return nil, ErrMalformed
		}
		out = repeat(out, distance, length+shortest)
	}
	if in.align(); in.isInvalid || len(out) != size || in.at > len(packed) {
		return nil, ErrMalformed
	}
	return out, nil
}

// LZNT1 expands one unit of a compressed NTFS file. What it does not fill of the size is zeros.
func LZNT1(packed []byte, size int) ([]byte, error) {
	const chunkLen, isCompressed = 4 << 10, 0x8000
	out := make([]byte, size)
	for at := 0; at < size && len(packed) > 2 && le.Uint16(packed) != 0; at += chunkLen {
		header := le.Uint16(packed)
		end := min(int(header&0x0fff)+3, len(packed))
		chunk, ok := packed[2:end], true
		if header&isCompressed != 0 {
			chunk, ok = expandChunk(chunk, chunkLen)
		}
		if !ok {
			return nil, ErrMalformed
		}
		copy(out[at:], chunk)
		packed = packed[end:]
	}
	return out, nil
}

func expandChunk(packed []byte, most int) (out []byte, ok bool) {
	out = make([]byte, 0, most)
	// The top bit of flags marks where its eight end.
	for flags := 1; len(packed) > 0 && len(out) <= most; {
		switch {
		case flags == 1:
			flags, packed = int(packed[0])|0x100, packed[1:]
			continue
		case flags&1 == 0:
			out, packed = append(out, packed[0]), packed[1:]
		case len(packed) < 2 || len(out) == 0:
			return nil, false
		default:
			token, lengthBits := int(le.Uint16(packed)), 16-max(4, bits.Len(uint(len(out)-1)))
			distance := token>>lengthBits + 1
			if distance > len(out) {
				return nil, false
			}
			out, packed = repeat(out, distance, token&(1<<lengthBits-1)+3), packed[2:]
		}
		flags >>= 1
	}
	return out, len(out) <= most
}
