package code

import (
	"tribunal/shared/code/deobfuscate"
	"tribunal/shared/tools"
)

// ExplainedStrings counts the strings that were recovered by following a program's own way of hiding them.
// It is zero if the code cannot be read, or if any function that looked like a decoder was left out.
func ExplainedStrings(file *tools.File) (count int) {
	decoded, err := loadStrings(file)
	if err != nil || decoded.Skipped > 0 {
		return 0
	}
	for _, s := range decoded.Strings {
		// Compilers build strings on the stack unasked, and one that was found by trying keys explains no code.
		if !s.Plain && !s.Searched && (s.Scheme != deobfuscate.Stack || notableText(s.Text)) {
			count++
		}
	}
	return count
}
