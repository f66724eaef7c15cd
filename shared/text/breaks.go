package text

import "strings"

// IsBreakHint tells the characters that only say where a line may break, and that no reader sees.
func IsBreakHint(r rune) bool {
	return r == '\u00ad' || r == '\u200b' || r == '\u2060' || r == '\ufeff'
}

// WithoutBreakHints drops them.
func WithoutBreakHints(s string) string {
	return strings.Map(func(r rune) rune {
		if IsBreakHint(r) {
			return -1
		}
		return r
	}, s)
}
