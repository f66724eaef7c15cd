// Package text reads bytes as text: a text file in its encoding, and text under layers of encoding.
package text

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Encoding names how characters are stored.
type Encoding string

// The encodings that are told apart. UTF8 covers ASCII, and stands in for the 8-bit code pages.
const (
	UTF8    Encoding = "utf-8"
	UTF16LE Encoding = "utf-16le"
	UTF16BE Encoding = "utf-16be"
	UTF32LE Encoding = "utf-32le"
	UTF32BE Encoding = "utf-32be"
)

// Width is how many bytes a character of ASCII takes.
func (e Encoding) Width() int {
	switch e {
	case UTF16LE, UTF16BE:
		return 2
	case UTF32LE, UTF32BE:
		return 4
	}
	return 1
}

// Decode returns the bytes as a string. Bytes that are not valid UTF-8 are left as they are.
func (e Encoding) Decode(data []byte) string {
	if e == UTF8 {
		return string(data)
	}
	if e.Width() == 4 {
		runes := make([]rune, len(data)/4)
		for i := range runes {
			runes[i] = rune(e.unit(data[4*i:]))
		}
		return string(runes)
	}
	var order binary.ByteOrder = binary.LittleEndian
	if e == UTF16BE {
		order = binary.BigEndian
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

// UTF16Z decodes UTF-16LE up to its first NUL, and returns how many bytes that took, with the NUL.
func UTF16Z(data []byte) (string, int) {
	end := 0
	for end+2 <= len(data) && binary.LittleEndian.Uint16(data[end:]) != 0 {
		end += 2
	}
	return UTF16LE.Decode(data[:end]), end + 2
}

// Encode returns the string's bytes in the encoding.
func (e Encoding) Encode(s string) []byte {
	if e == UTF8 {
		return []byte(s)
	}
	var order binary.AppendByteOrder = binary.LittleEndian
	if e == UTF16BE || e == UTF32BE {
		order = binary.BigEndian
	}
	data := make([]byte, 0, e.Width()*len(s))
	if e.Width() == 4 {
		for _, r := range s {
			data = order.AppendUint32(data, uint32(r))
		}
		return data
	}
	for _, unit := range utf16.Encode([]rune(s)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

// Read decodes bytes of any encoding, and reports whether they read as text.
func Read(data []byte) (string, bool) {
	encoding, mark := Sniff(data)
	s := encoding.Decode(data[mark:])
	return s, Readable(s)
}

// Readable reports whether the string is text, allowing for a stray control character, an 8-bit code page,
// and zeros at its end.
func Readable(s string) bool {
	s = strings.TrimRight(s, "\x00")
	var total, control, invalid int
	for _, r := range s {
		total++
		switch {
		case r == utf8.RuneError:
			invalid++
		case r < utf8.RuneSelf && !isPrintable(byte(r)) && r != '\f' && r != '\b' && r != 0x1b:
			control++
		}
	}
	return total > 0 && control*100 <= total && (invalid*3 <= total || control == 0 && total >= 64)
}

// Lower lowers ASCII letters only, so that offsets in the result are offsets in the input.
func Lower(s string) string {
	var lowered strings.Builder
	copied := 0
	for i := range len(s) {
		if c := s[i]; 'A' <= c && c <= 'Z' {
			lowered.Grow(len(s) - copied)
			lowered.WriteString(s[copied:i])
			lowered.WriteByte(c + 'a' - 'A')
			copied = i + 1
		}
	}
	if copied == 0 {
		return s
	}
	lowered.WriteString(s[copied:])
	return lowered.String()
}

func isPrintable(c byte) bool { return c >= ' ' && c < 0x7f || c == '\t' || c == '\n' || c == '\r' }
