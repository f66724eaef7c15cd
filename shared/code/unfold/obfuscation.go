package unfold

import (
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/text/lazy"
)

const (
	manyLookUps = 12
	// minScrambled is the size from which code is judged by what it is mostly made of.
	minScrambled = 400
)

var lookUp = lazy.Regexp(`_0x[0-9a-f]{3,8}\(['"]?-?0x`)

// obfuscation describes the heavy obfuscation in some code that its interpreter did not undo, if there is any.
// Short names and missing blanks are no sign of it.
func obfuscation(source, language string, record *interpret.Record, isUndone bool) string {
	isBlind := slices.ContainsFunc(record.Effects, func(e effect.Effect) bool {
		return e.Kind == effect.Evaluates && len(e.From) == 0 && strings.Contains(e.Target, effect.Unknown)
	})
	switch {
	case language == "python" && (strings.Contains(source, "__pyarmor__(__name__") || strings.Contains(source, "\n__pyarmor__(")):
		return "PyArmor"
	case isUndone || len(record.Layers) > 0 && !isBlind || len(source) < minScrambled:
		return ""
	case language == "javascript" && strings.Count(source, "_0x") >= manyLookUps && len(lookUp().FindAllStringIndex(source, manyLookUps)) == manyLookUps:
		return "its strings are looked up in a scrambled table"
	case countOf(source, "[]()!+{}$_;=")*10 > len(source)*9:
		return "it is written in punctuation alone"
	case isBlind && longestData(source)*2 > len(source):
		return "it evaluates what it makes of a block of data"
	}
	return ""
}

func countOf(source, letters string) (count int) {
	for i := range len(letters) {
		count += strings.Count(source, letters[i:i+1])
	}
	return count
}

// longestData is the length of the longest stretch with none of the marks that code has every few words.
func longestData(source string) (longest int) {
	for stretch := range strings.FieldsFuncSeq(source, func(r rune) bool { return r == '(' || r == '.' || r == '\n' }) {
		longest = max(longest, len(stretch))
	}
	return longest
}
