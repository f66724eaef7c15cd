// Package prompting lays out what an agent is shown. Everything that comes from a sample or from another
// agent stands as JSON inside a marked block, which its text cannot close.
package prompting

import (
	"fmt"
	"strings"

	quickjson "github.com/go-json-experiment/json/v1"

	"tribunal/shared/tools"
)

// Name names a block, and fixes the type of its content.
type Name[T any] string

// Block writes a value as a marked block.
func (n Name[T]) Block(value T) string {
	raw, err := tools.Encode(value)
	if err != nil {
		panic(fmt.Sprintf("block %s: %v", n, err)) // a block's type is plain data
	}
	return Mark(string(n), string(raw))
}

// Read finds the block in a prompt.
func (n Name[T]) Read(prompt string) (T, bool) {
	var value T
	text, found := Unmark(string(n), prompt)
	return value, found && quickjson.Unmarshal([]byte(text), &value) == nil
}

// Mark encloses JSON, or a window of it. Every < becomes its JSON escape, so the content holds no marker.
func Mark(name, text string) string {
	return opener(name) + strings.ReplaceAll(text, "<", `\u003c`) + closer
}

// Unmark returns the content of the first block with the name.
func Unmark(name, prompt string) (string, bool) {
	_, rest, opened := strings.Cut(prompt, opener(name))
	text, _, closed := strings.Cut(rest, closer)
	return text, opened && closed
}

func opener(name string) string { return `<data name="` + name + `">` + "\n" }

const closer = "\n</data>"
