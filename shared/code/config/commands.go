package config

import (
	"slices"
	"strings"

	"tribunal/shared/code/apinames"
	"tribunal/shared/code/emulate"
	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
)

const (
	// fewestCommands is the size of the smallest table.
	fewestCommands = 3
	// firstAddress is the least number that is taken for a pointer.
	firstAddress = 0x200
	mostRows     = 256
)

// ComparedWord returns the constant that a call compares received text with, if it does.
func ComparedWord(call *emulate.Call) (Value, bool) {
	name := strings.TrimLeft(apinames.Stem(call.API), "_")
	if !slices.Contains([]string{"strcmp", "strncmp", "stricmp", "strnicmp", "strcasecmp", "strncasecmp", "memcmp", "lstrcmp", "lstrcmpi", "wcscmp", "wcsicmp"}, name) {
		return Value{}, false
	}
	wide := strings.HasSuffix(call.API, "W") || strings.HasPrefix(name, "wcs")
	a, b := call.Argument(0), call.Argument(1)
	if a.IsReceived() {
		a, b = b, a
	}
	words := fromText(Command, a.Text(wide))
	if !b.IsReceived() || words == nil {
		return Value{}, false
	}
	return Value{Kind: Command, Value: words[0].Value, Via: call.API, Where: image.Hex(call.Site), Function: image.Hex(call.Function.Start)}, true
}

// Dispatcher is a function that was seen to decide by what the program received.
type Dispatcher struct {
	*index.Function
	// Tests are the branches on received bytes, and Words the texts that it compares them with.
	Tests []uint64
	Words List
}

// Commands returns the tables by which it chooses what to do: rows of a name or a number and a function, or else the
// words that it compares; and its switches on received bytes.
func (d *Dispatcher) Commands(p *index.Program) []Value {
	values := rows(p, d.Function)
	if values == nil && len(d.Words.Config) >= fewestCommands {
		values = d.Words.Config
	}
	values = slices.Concat(values, d.cases(p))
	for i := range values {
		values[i].Function = image.Hex(d.Start)
	}
	return values
}

// cases lists a switch whose cases do different things, and whose values are known.
func (d *Dispatcher) cases(p *index.Program) (values []Value) {
	const nearBytes = 48
	f := d.Function
	if f.Jumps == 0 {
		return nil
	}
	for _, s := range p.Switches(f) {
		if !slices.ContainsFunc(d.Tests, func(test uint64) bool { return s.At-test <= nearBytes }) {
			continue
		}
		var found []Value
		for i, target := range s.Targets {
			if s.Default != 0 && target != s.Default {
				found = append(found, Value{Kind: Command, Value: index.CaseName(s.First + int64(i)), Via: "switch", Where: image.Hex(s.At), Handler: image.Hex(target)})
			}
		}
		if len(found) >= fewestCommands && len(f.Calls)+len(f.Imports)+f.Indirect >= fewestCommands {
			values = append(values, found...)
		}
	}
	return values
}

// rows lists the first table of labelled functions that f refers to. Its reference may be to either column, or a row in.
func rows(p *index.Program, f *index.Function) []Value {
	word := uint64(p.PointerSize())
	if f.Indirect+f.Jumps == 0 && len(f.Calls) < fewestCommands {
		return nil
	}
	for _, ref := range f.Refs {
		for _, stride := range []uint64{2 * word, 3 * word} {
			for _, start := range []uint64{ref, ref - word} {
				for back := 0; back < mostRows && isRow(p, start-stride) && isRow(p, start); back++ {
					start -= stride
				}
				if values := readRows(p, start, stride); len(values) >= fewestCommands {
					return values
				}
			}
		}
	}
	return nil
}

func isRow(p *index.Program, addr uint64) bool { return rowAt(p, addr).Value != "" }

func readRows(p *index.Program, start, stride uint64) (values []Value) {
	for addr := start; len(values) < mostRows; addr += stride {
		row := rowAt(p, addr)
		if row.Value == "" || slices.ContainsFunc(values, func(v Value) bool { return v.Value == row.Value }) {
			break
		}
		values = append(values, row)
	}
	return values
}

// rowAt reads a label that a function's address follows.
func rowAt(p *index.Program, addr uint64) Value {
	word := p.PointerSize()
	handler, ok := p.Pointer(addr + uint64(word))
	label := p.Slice(addr, word)
	if !ok || p.Starting(handler) == nil || len(label) < word {
		return Value{}
	}
	row := Value{Kind: Command, Via: "table", Where: image.Hex(addr), Handler: image.Hex(handler)}
	if name, isPointer := p.Pointer(addr); isPointer && name >= firstAddress {
		if text, _, _ := strings.Cut(string(p.Slice(name, 64)), "\x00"); !p.IsCode(name) && !strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' }) {
			row.Value = text
		}
	} else if strings.Trim(string(label[2:]), "\x00") == "" {
		row.Value = index.CaseName(int64(label[0]) | int64(label[1])<<8)
	}
	return row
}
