// Package printable makes hostile text safe to show.
package printable

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Line writes control characters, line breaks and invisible formatting (such as a right-to-left
// override) as escapes, so that the text can neither drive a terminal nor reorder what is around it.
func Line(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var shown strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			shown.WriteByte(' ')
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&shown, `\u%04x`, r)
		default:
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// JSON escapes the control and formatting characters that encoded JSON may hold as they are. It means the same.
func JSON(encoded []byte) []byte {
	hidden := func(r rune) bool { return r >= unicode.MaxASCII && unicode.In(r, unicode.Cc, unicode.Cf) }
	out := make([]byte, 0, len(encoded)+1)
	for {
		i := bytes.IndexFunc(encoded, hidden)
		if i < 0 {
			return append(out, encoded...)
		}
		r, size := utf8.DecodeRune(encoded[i:])
		out, encoded = append(out, encoded[:i]...), encoded[i+size:]
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
}

// Clip shortens text to about the given number of bytes, at a character's edge, and marks the cut.
// The result shares no memory with the text, which may be part of something large.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}
