// Package unfold finds all that a script hides, by static decoding and with the closed interpreters.
package unfold

import (
	"tribunal/shared/code/effect"
	"tribunal/shared/formats/script"
)

// Unfolded is what a script hid, and what its interpreter saw it do.
type Unfolded struct {
	script.Decoding
	Effects []effect.Effect
}

// Script unfolds code. The language is a file type such as "javascript", or empty.
func Script(source, language string) Unfolded {
	return Unfolded{Decoding: script.Decode(source, language)}
}
