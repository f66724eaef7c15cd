// Package interpret is the core of the closed interpreters, which model a sample's code to learn what it decodes.
//
// An interpreter has no file, network, process, real clock or real randomness. The host's objects only write to a Record.
package interpret

import (
	"tribunal/shared/code/effect"
	"tribunal/shared/coverage"
)

// Record is what an interpreter learned. Its zero value is ready for use.
type Record struct {
	Effects []effect.Effect
	// Layers are the texts that were handed to an evaluator.
	Layers []Layer
	// Pieces are the bytes that were handed to a loader, or written to a file.
	Pieces []Piece
	// Texts are the other strings that the code worked out, and that its source does not show.
	Texts  []string
	Unread coverage.Gaps
}

// Layer is code that other code made.
type Layer struct {
	Via string
	// Language is a file type, such as "powershell".
	Language string
	Text     string
}

// Piece is a file that code made.
type Piece struct {
	Via  string
	Data []byte
}

// Note adds an effect, and returns its place, for the From of later ones.
func (r *Record) Note(e effect.Effect) int {
	r.Effects = append(r.Effects, e)
	return len(r.Effects) - 1
}
