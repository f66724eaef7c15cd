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
	// nearCalls is how many calls up and then down from the reading of the network a dispatcher may be.
	nearCalls = 2
)

// Receives reports whether an API reads from the network.
func Receives(api string) bool {
	return slices.Contains([]string{"recv", "recvfrom", "WSARecv", "InternetReadFile", "InternetReadFileEx", "WinHttpReadData", "SSL_read"}, apinames.Stem(api))
}

// ComparedWord returns the constant that a call compares an unknown text with, if it does.
func ComparedWord(call *emulate.Call) (Value, bool) {
	name := strings.TrimLeft(apinames.Stem(call.API), "_")
	if !slices.Contains([]string{"strcmp", "strncmp", "stricmp", "strnicmp", "strcasecmp", "strncasecmp", "memcmp", "lstrcmp", "lstrcmpi", "wcscmp", "wcsicmp"}, name) {
		return Value{}, false
	}
	wide := strings.HasSuffix(call.API, "W") || strings.HasPrefix(name, "wcs")
	a, b := call.Argument(0), call.Argument(1)
	if a.Bytes(1) == nil {
		a, b = b, a
	}
	words := fromText(Command, a.Text(wide))
	if b.Bytes(1) != nil || words == nil {
		return Value{}, false
	}
	return Value{Kind: Command, Value: words[0].Value, Via: call.API, Where: image.Hex(call.Site), Function: image.Hex(call.Function.Start)}, true
}

// Commands returns the tables by which the functions near the receivers choose what to do: rows of a name or a number
// and a function, switches, and the words that each function compares.
func Commands(p *index.Program, receivers []*index.Function, words map[*index.Function][]Value) (values []Value) {
	for _, f := range near(p, receivers) {
		found := rows(p, f)
		if found == nil && len(words[f]) >= fewestCommands {
			found = words[f]
		}
		for _, v := range append(found, cases(p, f)...) {
			v.Function = image.Hex(f.Start)
			values = append(values, v)
		}
	}
	return values
}

func near(p *index.Program, receivers []*index.Function) []*index.Function {
	const most = 64
	functions := slices.Clone(receivers[:min(len(receivers), most)])
	add := func(f *index.Function) {
		if f != nil && !f.Library && len(functions) < most && !slices.Contains(functions, f) {
			functions = append(functions, f)
		}
	}
	for range nearCalls {
		for _, f := range functions {
			for _, caller := range p.Callers(f) {
				add(caller)
			}
		}
	}
	for range nearCalls {
		for _, f := range functions {
			for _, callee := range f.Calls {
				add(p.Starting(callee))
			}
		}
	}
	return functions
}

// cases lists a switch whose cases do different things, and whose values are known.
func cases(p *index.Program, f *index.Function) (values []Value) {
	if f.Jumps == 0 {
		return nil
	}
	for _, s := range p.Switches(f) {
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
