package emulate

import (
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/index"
)

// Call is one call on one path.
type Call struct {
	// Site is the address of the instruction, in Function.
	Site     uint64
	Function *index.Function
	// API names the import, library routine or export that is called. LookedUp says that the program found it itself.
	API      string
	LookedUp bool
	// Callee is the program's own function that is called.
	Callee *index.Function
	// Doubtful marks a path that may be impossible. Its arguments show only that those of other paths are not the only ones.
	Doubtful bool

	w   *Walker
	set uint16
}

func (w *Walker) report(c *Call) {
	p := w.m.program
	c.w, c.Site, c.Doubtful = w, w.m.pc-p.Base, w.rejoined || w.strayed
	if top := w.top(); len(w.stack) > 1 && c.LookedUp && c.Site == top.function.Start && string(p.Slice(c.Site, 2)) == jumpToRAX {
		c.Site = top.callAt - p.Base // the stub of control flow guard
	}
	if c.Function = p.Containing(c.Site); c.Function != nil && w.OnCall != nil {
		w.OnCall(c)
	}
}

// Tally is a sum over the calls that one function makes in a row on one path.
type Tally struct {
	Total uint64
	// Loops says that one of the calls was made twice.
	Loops bool

	function  *index.Function
	firstSite uint64
}

// Count adds to the path's tally, which starts again in each function.
func (c *Call) Count(n uint64) Tally {
	tally := &c.w.tally
	site := mix(c.w.top().context, c.Site)
	if tally.function != c.Function {
		*tally = Tally{function: c.Function, firstSite: site}
	} else if tally.firstSite == site {
		tally.Loops = true
	}
	tally.Total += n
	return *tally
}

// Value is a number or a pointer at a call.
type Value struct {
	w *Walker
	v value
}

// Argument returns an argument, from zero, of an API that is known to take it.
func (c *Call) Argument(i int) Value { return Value{c.w, c.w.m.argument(i)} }

// Number returns the value's low bytes, if they are known.
func (v Value) Number(size uint8) (n uint64, known bool) {
	cut := v.v.cut(size)
	return cut.bits, cut.known()
}

// Field returns the word at an offset from where the value points.
func (v Value) Field(offset int) Value {
	if !v.v.known() {
		return Value{v.w, unknown}
	}
	return Value{v.w, v.w.m.peek(v.v.bits+uint64(offset), v.w.m.word)}
}

// Bytes returns what the value points to, or nil unless all of it is known.
func (v Value) Bytes(length uint64) []byte {
	if !v.v.known() || length > maxModelBytes {
		return nil
	}
	data := make([]byte, length)
	for i := range data {
		b, origin := v.w.m.byteAt(v.v.bits + uint64(i))
		if origin&Unknown != 0 {
			return nil
		}
		data[i] = b
	}
	return data
}

// Text returns the string that the value points to, with effect.Unknown for parts of it, or "" if none of it is known.
func (v Value) Text(wide bool) string {
	stride := uint8(1 + sideOf(wide))
	if !v.v.known() {
		return ""
	}
	text, terminated := v.w.textAt(v.v.bits, stride)
	if !terminated {
		if next := v.w.m.peek(v.v.bits+uint64(len(text))*uint64(stride), stride); next.known() || len(text) < MinTextChars {
			return ""
		}
		text = append(text, unknownPart)
	}
	const marker = string(rune(unknownPart))
	if strings.Trim(string(text), marker) == "" {
		return ""
	}
	return strings.ReplaceAll(string(text), marker, effect.Unknown)
}

// Note is what is known of one argument of any call.
type Note struct {
	Known bool
	Value uint64
	// Text is the string that the code built where the argument points. Local marks a pointer to the stack or heap.
	Text  string
	Local bool
	// Changed marks a pointer to data that may no longer be as it is in the file.
	Changed bool
	// Export names the function that the argument is the address of.
	Export string
}

// Notes describes the arguments that were set for this call.
func (c *Call) Notes() (notes []Note) {
	for i := 0; c.set>>i != 0; i++ {
		var note Note
		if c.set>>i&1 != 0 {
			note = c.w.note(c.w.m.argument(i))
		}
		notes = append(notes, note)
	}
	return notes
}

func (w *Walker) note(v value) Note {
	m := w.m
	if e := w.exportOf(v); e != 0 {
		return Note{Export: w.nameOf(e)}
	}
	if !v.known() {
		v = v.cut(4)
	}
	if !v.known() || v.bits-w.loaderAt < loaderSize {
		return Note{}
	}
	note := Note{Value: v.bits, Local: v.bits-m.arena < arenaSize}
	isPointer := note.Local || m.program.Segment(v.bits-m.program.Base) != nil
	// A number that came from memory may be other than it was in the file, so only constants and pointers count.
	note.Known = isPointer || Origin(v.origins)&(Copied|Pooled|Computed) == 0
	if !isPointer {
		return note
	}
	text, _ := w.textAt(v.bits, 1)
	for i := range uint64(max(len(text), 1)) {
		_, origin := m.byteAt(v.bits + i)
		note.Changed = note.Changed || origin&pristine == 0
	}
	if note.Changed {
		note.Text = w.builtText(v, text)
	}
	return note
}

// builtText returns the text at a pointer, unless it is so short that it could as well be a number.
func (w *Walker) builtText(pointer value, narrow []byte) string {
	if w.m.program.Go && len(narrow) >= MinTextChars {
		return string(narrow) // which has no terminator
	}
	text := Value{w, pointer}.Text(len(narrow) == 1)
	if _, origin := w.m.byteAt(pointer.bits); len(text) < minComputedChars || len(text) == minComputedChars && origin&Copied == 0 {
		return ""
	}
	return text
}
