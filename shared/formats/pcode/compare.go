package pcode

import (
	"strconv"
	"strings"
	"unicode"
)

// line is one compiled line.
type line struct {
	text string
	// names, literals and numbers are the words of it that its source must have too.
	names, literals []string
	numbers         []uint64

	startsProcedure, endsProcedure bool
}

type comparison struct {
	code string
	// strays counts the words that are not in their own line of the source.
	strays    int
	isForeign bool
}

// words holds the names of some code in lower case, its strings with their opening quote, and its numbers in decimal.
type words map[string]bool

func (w words) read(code string) {
	isQuoted := true
	for part := range strings.SplitSeq(strings.ReplaceAll(code, `""`, "\x00"), `"`) {
		isQuoted = !isQuoted
		if isQuoted {
			w[literalKey(part)] = true
			continue
		}
		part, _, hasComment := strings.Cut(strings.ToLower(part), "'")
		for word := range strings.FieldsFuncSeq(part, isSeparator) {
			w[word] = true
			if number, err := strconv.ParseUint(strings.NewReplacer("h", "0x", "o", "0o").Replace(word), 0, 64); err == nil {
				w[strconv.FormatUint(number, 10)] = true
			}
		}
		if hasComment {
			return
		}
	}
}

func isSeparator(r rune) bool {
	return r < 0x80 && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// literalKey leaves out a string's own quotes, which the source doubles.
func literalKey(literal string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(literal, "\x00", ""), `"`, "")
}

func (w words) lacks(l line) (names, literals, numbers int) {
	for _, name := range l.names {
		for word := range strings.FieldsFuncSeq(strings.ToLower(name), isSeparator) {
			if !w[word] {
				names++
			}
		}
	}
	for _, literal := range l.literals {
		if key := literalKey(literal); key != `"` && !w[key] {
			literals++
		}
	}
	for _, number := range l.numbers {
		if !w[strconv.FormatUint(number, 10)] {
			numbers++
		}
	}
	return names, literals, numbers
}

// compareLines ignores empty lines, and takes a continued line for one.
func compareLines(lines []line, source string) (c comparison) {
	var written []string
	all := words{}
	for text := range strings.Lines(strings.ReplaceAll(source, " _\n", " ")) {
		if text = strings.TrimSpace(text); text != "" && !strings.HasPrefix(text, "Attribute ") {
			written = append(written, text)
			all.read(text)
		}
	}
	var code strings.Builder
	var names, foreignNames, foreignLiterals int
	for _, l := range lines {
		if l.text == "" {
			continue
		}
		code.WriteString(l.text + "\n")
		own := words{}
		if len(written) > 0 {
			own.read(written[0])
			written = written[1:]
		}
		strayNames, strayLiterals, strayNumbers := own.lacks(l)
		c.strays += strayNames + strayLiterals + strayNumbers
		strayNames, strayLiterals, _ = all.lacks(l)
		names, foreignNames, foreignLiterals = names+len(l.names), foreignNames+strayNames, foreignLiterals+strayLiterals
	}
	c.code, c.isForeign = strings.TrimSpace(code.String()), foreignLiterals > 0 || 4*foreignNames > names
	return c
}
