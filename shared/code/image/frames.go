package image

import (
	"bytes"
	"encoding/binary"
)

// relative32 is DWARF's encoding of a signed 32-bit offset from the field itself.
const relative32 = 0x1b

// readFrames declares a function for each entry of an .eh_frame table.
func (m *Image) readFrames(addr uint64) {
	table := m.Bytes(addr)
	encodings := map[int]byte{}
	for at := 0; at+8 <= len(table) && len(m.Declared)+len(encodings) < MaxFunctions; {
		length := int(binary.LittleEndian.Uint32(table[at:]))
		if length == 0 && m.Format == "pe" {
			at += 4
			continue
		}
		if length < 4 || length > len(table)-at-4 {
			return
		}
		body := table[at+8 : at+4+length]
		if back := int(binary.LittleEndian.Uint32(table[at+4:])); back == 0 {
			encodings[at] = m.frameEncoding(body)
		} else if encoding, ok := encodings[at+4-back]; ok {
			start, n := m.encoded(body, encoding)
			size, _ := m.encoded(body[n:], encoding)
			if encoding&0x70 == 0x10 {
				start += addr + uint64(at) + 8
			} else {
				start -= m.Base
			}
			if n > 0 && size > 0 {
				m.Declared = append(m.Declared, Range{start, start + size})
			}
		}
		at += 4 + length
	}
}

// frameEncoding returns how the entries under a common information entry write addresses.
func (m *Image) frameEncoding(entry []byte) byte {
	if len(entry) == 0 {
		return 0
	}
	letters, rest, _ := bytes.Cut(entry[1:], []byte{0})
	for range 4 { // two alignments, the return register, and the length of what follows
		_, n := binary.Uvarint(rest)
		rest = rest[max(n, 0):]
	}
	for _, letter := range letters {
		if len(rest) == 0 {
			break
		}
		switch letter {
		case 'R':
			return rest[0]
		case 'L':
			rest = rest[1:]
		case 'P':
			_, n := m.encoded(rest[1:], rest[0])
			rest = rest[1+n:]
		}
	}
	return 0
}

func (m *Image) encoded(data []byte, encoding byte) (value uint64, size int) {
	switch format := encoding & 0x0f; {
	case format == 0 && len(data) >= m.PointerSize():
		return m.word(data), m.PointerSize()
	case format == 0x03 && len(data) >= 4:
		return uint64(binary.LittleEndian.Uint32(data)), 4
	case format == 0x0b && len(data) >= 4:
		return uint64(int32(binary.LittleEndian.Uint32(data))), 4
	case format&7 == 4 && len(data) >= 8:
		return binary.LittleEndian.Uint64(data), 8
	}
	return 0, 0
}
