// Package index finds a program's functions without symbols, and what each calls and refers to.
package index

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"tribunal/shared/code/image"
	"tribunal/shared/code/instruction"
)

// Function is one function and what its instructions mention. The lists are in order of first mention.
type Function struct {
	Start uint64 `json:"s"`
	End   uint64 `json:"e"`
	// Library marks start-up, runtime and standard-library code.
	Library bool `json:"l,omitempty"`
	// Unread marks a function that the bound on work left out.
	Unread bool `json:"u,omitempty"`
	// Thunk names the import that the function merely jumps to.
	Thunk   string   `json:"t,omitempty"`
	Calls   []uint64 `json:"c,omitempty"`
	Imports []string `json:"i,omitempty"`
	// Pointers are the functions whose address it takes.
	Pointers []uint64 `json:"p,omitempty"`
	// Refs are addresses of data. In a Go program Lengths has, for each, the length that goes with it, or zero.
	Refs    []uint64 `json:"r,omitempty"`
	Lengths []int    `json:"n,omitempty"`
	// Constants are the immediates of at least MinConstant.
	Constants []uint64 `json:"k,omitempty"`
	// Indirect counts the calls whose target is not known.
	Indirect int `json:"x,omitempty"`
	// Jumps counts the jumps to a computed address: switches, and calls from its tail.
	Jumps int `json:"j,omitempty"`
	// Partial marks a function with more to it than its lists show: it was not read to its end, a list is full, or it
	// goes to an address where no code was found.
	Partial bool             `json:"q,omitempty"`
	Marks   instruction.Mark `json:"m,omitempty"`
	Shape   Shape            `json:"h,omitempty"`
}

// MinConstant is the least immediate that is kept.
const MinConstant = 0x1000

// Shape is a set of patterns in a function's code.
type Shape uint8

// The patterns.
const (
	// XorLoop is a loop that stores and exclusive-ors. RewriteLoop is any loop that computes and stores bytes.
	XorLoop Shape = 1 << iota
	RewriteLoop
	// HashLoop is a loop that loads characters and mixes them.
	HashLoop
	// BuildsText is a function with several bytes of text among its immediates.
	BuildsText
	// BuildsBytes is a function that stores many bytes of immediates, text or not.
	BuildsBytes
	// CountsTo256 is a function with the bound of a loop over every byte value.
	CountsTo256
	// SwapLoop is a loop that could swap bytes: it adds and stores twice, or it loads a byte and calls.
	SwapLoop
	// XorScan is a loop that loads characters and exclusive-ors, whether or not it stores.
	XorScan
)

// Index is what is stored for a sample.
type Index struct {
	// Functions are in order of address.
	Functions []Function `json:"functions"`
	Main      uint64     `json:"main,omitempty"`
	// UnreadBytes is how much code the bound on work left out.
	UnreadBytes uint64 `json:"unread_bytes,omitempty"`
}

// Program is an image with its index.
type Program struct {
	*image.Image
	Functions   []Function
	Main        uint64
	UnreadBytes uint64

	callersOnce, ownOnce sync.Once
	own                  []*Function
	callers              map[uint64][]*Function
}

// Join pairs an image with the index that was built from it.
func Join(m *image.Image, x *Index) *Program {
	return &Program{Image: m, Functions: x.Functions, Main: x.Main, UnreadBytes: x.UnreadBytes}
}

// Containing returns the function that holds the address, or nil.
func (p *Program) Containing(addr uint64) *Function {
	i := sort.Search(len(p.Functions), func(i int) bool { return p.Functions[i].Start > addr }) - 1
	if i >= 0 && addr < p.Functions[i].End {
		return &p.Functions[i]
	}
	return nil
}

// Starting returns the function that starts at the address, or nil.
func (p *Program) Starting(addr uint64) *Function {
	if f := p.Containing(addr); f != nil && f.Start == addr {
		return f
	}
	return nil
}

// Callers returns the functions that call f directly, in order of address.
func (p *Program) Callers(f *Function) []*Function {
	p.callersOnce.Do(func() {
		p.callers = map[uint64][]*Function{}
		for i := range p.Functions {
			for _, callee := range p.Functions[i].Calls {
				p.callers[callee] = append(p.callers[callee], &p.Functions[i])
			}
		}
	})
	return p.callers[f.Start]
}

// Name is the function's own name, or else one made from its role or its address.
func (p *Program) Name(f *Function) string {
	switch {
	case f.Thunk != "" && p.Names[f.Start] == "":
		return f.Thunk
	case p.Names[f.Start] != "":
		return p.Names[f.Start]
	case f.Start == p.Main:
		return "main"
	case f.Start == p.Entry:
		return "entry"
	}
	return "sub_" + image.Hex(f.Start)[2:]
}

// APIs returns the imports that f uses and, in a Go program, the exported library functions that it calls.
func (p *Program) APIs(f *Function) []string {
	names := slices.Clip(f.Imports)
	if !p.Go || f.Library {
		return names
	}
	for _, addr := range f.Calls {
		name := p.Names[addr]
		last := name[strings.LastIndexByte(name, '.')+1:]
		if last != "" && last[0] >= 'A' && last[0] <= 'Z' && isGoLibrary(name) {
			names = append(names, name)
		}
	}
	return names
}

// TextAt returns the string at f's i-th reference, or the one that a pointer there leads to, or "".
func (p *Program) TextAt(f *Function, i int) string {
	length := 0
	if i < len(f.Lengths) {
		length = f.Lengths[i]
	}
	if target, ok := p.Pointer(f.Refs[i]); ok {
		if !p.Go {
			return p.Text(target, 0)
		}
		if length = p.GoLength(f.Refs[i]); length == 0 {
			return ""
		}
		return p.Text(target, length)
	}
	return p.Text(f.Refs[i], length)
}

// GoLength returns the length in the Go string or slice header at an address, or zero if it is implausible.
func (p *Program) GoLength(header uint64) int {
	if data := p.Slice(header+uint64(p.PointerSize()), 4); len(data) == 4 && data[2] == 0 && data[3] == 0 {
		return int(data[0]) | int(data[1])<<8
	}
	return 0
}

// Strings returns the plain strings that f refers to.
func (p *Program) Strings(f *Function) []string {
	var found []string
	for i := range f.Refs {
		if text := p.TextAt(f, i); text != "" && !slices.Contains(found, text) {
			found = append(found, text)
		}
	}
	return found
}

// Own returns the functions that were read and are not library code, the entry and main, or Go's main package, first.
// Callers must not change the list.
func (p *Program) Own() []*Function {
	p.ownOnce.Do(func() {
		p.own = slices.DeleteFunc(p.readingOrder(), func(f *Function) bool { return f.Library || f.Unread })
	})
	return p.own
}

// TablePointers returns the functions in the tables of pointers that f refers to.
func (p *Program) TablePointers(f *Function) (pointers []uint64) {
	const maxRows, maxGap = 256, 3
	for _, ref := range f.Refs {
		for row, gap := 0, 0; row < maxRows && gap < maxGap; row++ {
			if target, ok := p.Pointer(ref + uint64(row*p.PointerSize())); ok && p.Starting(target) != nil {
				pointers, gap = append(pointers, target), 0
			} else {
				gap++
			}
		}
	}
	return pointers
}
