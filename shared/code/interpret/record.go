// Package interpret is the core of the closed interpreters, which model a sample's code to learn what it decodes.
//
// An interpreter has no file, network, process, real clock or real randomness. The host's objects only write to a Record.
// A front end makes a Machine, and works inside its Run. Package pure has the functions that decoders use, and packages
// com and clr stand in for Windows's objects and for .NET's class library.
package interpret

import (
	"bytes"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/coverage"
)

// The bounds of a Record. What passes one is a gap.
const (
	maxEffects     = 2000
	maxLayers      = 256
	maxPieces      = 64
	maxTexts       = 20000
	maxKeptBytes   = 64 << 20
	maxArgument    = 4 << 10
	maxUnevaluated = 24
	minText        = 6
)

// Record is what an interpreter learned. Its zero value is ready for use.
type Record struct {
	Effects []effect.Effect
	// Layers are the texts that were handed to an evaluator.
	Layers []Layer
	// Pieces are the bytes that were handed to a loader, or written to a file.
	Pieces []Piece
	// Texts are the other strings that the code worked out, and that its source does not show.
	Texts []string
	// Unevaluated names what has no model, and so gave an unknown value. It is no gap: ordinary code has much of it.
	Unevaluated []string
	Unread      coverage.Gaps

	places map[effectKey]int
	texts  map[string]bool
	kept   int
}

type effectKey struct {
	kind                   effect.Kind
	via, target, arguments string
	hidden                 bool
}

// Layer is code that other code made.
type Layer struct {
	Via string
	// Language is a file type, such as "powershell".
	Language string
	Text     string
	// Followed is set when the interpreter went on into the text, so that the Record already has what it does.
	Followed bool
}

// Piece is a file that code made.
type Piece struct {
	Via  string
	Data []byte
}

// Note adds an effect, and returns its place, for the From of later ones. A repeat gets the place of the first.
// Past the limit, the place is -1. Long arguments are cut, and kept whole among the texts.
func (r *Record) Note(e effect.Effect) int {
	e.Arguments = slices.Clone(e.Arguments)
	for i, argument := range e.Arguments {
		if len(argument) > maxArgument {
			r.AddText(argument)
			e.Arguments[i] = strings.ToValidUTF8(argument[:maxArgument], "") + "…"
		}
	}
	key := effectKey{e.Kind, e.Via, e.Target, strings.Join(e.Arguments, "\x00"), e.Hidden}
	if place, known := r.places[key]; known {
		earlier := slices.DeleteFunc(slices.Clone(e.From), func(from int) bool { return from >= place })
		r.Effects[place].From = union(r.Effects[place].From, earlier)
		return place
	}
	// Plain calls are many, and must not crowd out the effects that matter.
	if e.Kind == effect.Calls && len(r.Effects) >= maxEffects/2 {
		r.AddText(e.Target)
		for _, argument := range e.Arguments {
			r.AddText(argument)
		}
		return -1
	}
	if !r.hasRoom("effects", len(r.Effects), maxEffects, len(e.Target)+len(key.arguments)) {
		return -1
	}
	if r.places == nil {
		r.places = map[effectKey]int{}
	}
	e.From = slices.DeleteFunc(slices.Clone(e.From), func(from int) bool { return from < 0 })
	r.places[key] = len(r.Effects)
	r.Effects = append(r.Effects, e)
	return len(r.Effects) - 1
}

// AddLayer keeps a layer, unless it is blank or a repeat.
func (r *Record) AddLayer(layer Layer) {
	isSame := func(known Layer) bool { return known.Text == layer.Text && known.Language == layer.Language }
	switch {
	case strings.TrimSpace(layer.Text) == "" || slices.ContainsFunc(r.Layers, isSame):
	case layer.Followed && len(r.Layers) >= maxLayers/2:
		r.AddText(layer.Text)
	case r.hasRoom("layers", len(r.Layers), maxLayers, len(layer.Text)):
		r.Layers = append(r.Layers, layer)
	}
}

// AddPiece keeps a copy of bytes, unless they are empty or a repeat.
func (r *Record) AddPiece(via string, data []byte) {
	isSame := func(known Piece) bool { return bytes.Equal(known.Data, data) }
	if len(data) == 0 || slices.ContainsFunc(r.Pieces, isSame) {
		return
	}
	if r.hasRoom("files", len(r.Pieces), maxPieces, len(data)) {
		r.Pieces = append(r.Pieces, Piece{Via: via, Data: bytes.Clone(data)})
	}
}

// AddText keeps a text, unless it is very short or a repeat. A text that continues the last one takes its place.
func (r *Record) AddText(s string) {
	if len(s) < minText || r.texts[s] {
		return
	}
	if last := len(r.Texts) - 1; last >= 0 && len(s) <= len(r.Texts[last])+4 && strings.HasPrefix(s, r.Texts[last]) {
		delete(r.texts, r.Texts[last])
		r.kept -= len(r.Texts[last])
		r.Texts = r.Texts[:last]
	}
	if !r.hasRoom("texts", len(r.Texts), maxTexts, len(s)) {
		return
	}
	if r.texts == nil {
		r.texts = map[string]bool{}
	}
	r.texts[s] = true
	r.Texts = append(r.Texts, s)
}

// NotEvaluated names something that has no model.
func (r *Record) NotEvaluated(name string) {
	if len(r.Unevaluated) < maxUnevaluated && len(name) < 200 && !slices.Contains(r.Unevaluated, name) {
		r.Unevaluated = append(r.Unevaluated, name)
	}
}

func (r *Record) hasRoom(what string, count, most, size int) bool {
	if count >= most || r.kept+size > maxKeptBytes {
		r.Unread.Add(coverage.Limit, "the code makes more %s than are kept", what)
		return false
	}
	r.kept += size
	return true
}

// maxSources bounds the effects that one value remembers.
const maxSources = 16

// union returns the sorted places of both lists, and changes neither.
func union(a, b []int) []int {
	if len(b) == 0 {
		return a
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	both = slices.Compact(both)
	return both[max(0, len(both)-maxSources):]
}
