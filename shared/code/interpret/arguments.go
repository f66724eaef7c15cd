package interpret

import "strings"

// ArgumentLine joins a program and arguments that it gets one by one, and so quotes those that hold a blank.
// A lone word is a whole line already.
func (m *Machine) ArgumentLine(words []Value) Value {
	quoted := make([]Value, len(words))
	for i, word := range words {
		quoted[i] = word
		if s := Text(word); len(words) > 1 && strings.ContainsAny(s, " \t\n") {
			quoted[i] = Like(`"`+strings.ReplaceAll(s, `"`, `\"`)+`"`, word)
		}
	}
	return m.Join(quoted, " ")
}
