// Package fields reads the little-endian fields of a record. Past the end it gives empty ones.
package fields

import "encoding/binary"

// Reader is what is left of a record.
type Reader []byte

// At returns a reader of what follows an offset.
func At(data []byte, offset int) Reader {
	if offset < 0 || offset > len(data) {
		return nil
	}
	return data[offset:]
}

// Take returns the next bytes, or as many as there are.
func (r *Reader) Take(n int) Reader {
	taken := (*r)[:max(min(n, len(*r)), 0)]
	*r = (*r)[len(taken):]
	return taken
}

// Number reads an unsigned number of up to four bytes.
func (r *Reader) Number(width int) int {
	var padded [4]byte
	copy(padded[:], r.Take(width))
	return int(binary.LittleEndian.Uint32(padded[:]))
}

// Long reads eight bytes.
func (r *Reader) Long() uint64 { return uint64(r.Number(4)) | uint64(r.Number(4))<<32 }

// NumberAt reads a number at an offset.
func NumberAt(data []byte, offset, width int) int {
	r := At(data, offset)
	return r.Number(width)
}
