package filetype

import (
	"iter"
	"strings"

	"tribunal/shared/text"
)

// Literals yields the strings of one line that are quoted in code of any language, outside its comments.
func Literals(content string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range codeLines(content) {
			if lead, _, _ := strings.Cut(line, " "); strings.TrimPrefix(text.Lower(lead), "@") == "rem" {
				continue
			}
			for literal, rest, found := cutLiteral(line); found; literal, rest, found = cutLiteral(rest) {
				if !yield(literal) {
					return
				}
			}
		}
	}
}

// cutLiteral returns the first string that opens before any comment, without the escapes of its quotes.
func cutLiteral(line string) (literal, rest string, found bool) {
	open := strings.IndexAny(line, "\"'`")
	if open < 0 {
		return "", "", false
	}
	if before := line[:open]; strings.Contains(before, " #") || strings.Contains(before, " //") || strings.Contains(before, "/*") {
		return "", "", false
	}
	quote := line[open]
	var out strings.Builder
	for i := open + 1; i < len(line); i++ {
		isEscape := line[i] == '\\' || line[i] == '`' || line[i] == quote
		switch {
		case isEscape && i+1 < len(line) && line[i+1] == quote:
			i++
		case line[i] == quote:
			return out.String(), line[i+1:], true
		}
		out.WriteByte(line[i])
	}
	return "", "", false
}
