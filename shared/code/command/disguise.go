package command

import (
	"strconv"
	"strings"

	"tribunal/shared/formats/filetype"
	"tribunal/shared/text"
)

// isDisguised reports whether a known program's name is written so that its letters do not stand together,
// and was not simply kept in one variable.
func isDisguised(written, resolved string) bool {
	name := Name(resolved)
	if strings.ContainsAny(resolved, `/\$% `) || strings.Contains(text.Lower(written), name) {
		return false
	}
	pieces := strings.FieldsFunc(written, func(r rune) bool { return strings.ContainsRune("^`\\'\"%!$(){}+,", r) })
	isOneVariable := strings.Count(written, "$") == 1 || strings.Count(written, "%")+strings.Count(written, "!") == 2
	return len(pieces) > 1 && !isOneVariable && filetype.CommandLanguage(name) != ""
}

// formatted fills in PowerShell's {0} and the like.
func formatted(format string, items []value) string {
	var pairs []string
	size := 0
	for i, item := range items {
		pairs = append(pairs, "{"+strconv.Itoa(i)+"}", item.text)
		size = max(size, len(item.text))
	}
	if size*strings.Count(format, "{") > maxTextBytes {
		return computed
	}
	return strings.NewReplacer(pairs...).Replace(format)
}
