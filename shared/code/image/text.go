package image

import "bytes"

const (
	minTextChars = 3
	// MaxTextChars is where a referenced string is cut.
	MaxTextChars = 400
)

// Printable reports whether a byte is ASCII text.
func Printable(b byte) bool { return b-0x20 < 0x5f || b == '\n' || b == '\r' || b == '\t' }

// Text returns the ASCII or UTF-16 string at an address, or "". A length above zero is that of a Go string,
// which has no terminator.
func (m *Image) Text(addr uint64, length int) string {
	if length > 0 {
		data := m.Slice(addr, min(length, MaxTextChars))
		if len(data) < minTextChars || printablePrefix(data) < len(data) {
			return ""
		}
		return string(data)
	}
	data := m.Slice(addr, 2*MaxTextChars)
	if n := printablePrefix(data); n >= minTextChars {
		if n >= MaxTextChars && m.Go || n < len(data) && data[n] != 0 {
			return ""
		}
		return string(data[:min(n, MaxTextChars)])
	}
	n := 0
	for n+1 < len(data) && data[n+1] == 0 && Printable(data[n]) {
		n += 2
	}
	if n < 2*minTextChars || n < len(data) && data[n] != 0 {
		return ""
	}
	return string(bytes.ReplaceAll(data[:n], []byte{0}, nil))
}

func printablePrefix(data []byte) int {
	for i, b := range data {
		if !Printable(b) {
			return i
		}
	}
	return len(data)
}
