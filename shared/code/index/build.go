package index

import (
	"math/bits"
	"slices"

	"tribunal/shared/code/image"
	"tribunal/shared/code/instruction"
)

const (
	// PackBudget is how many bytes of code a pack reads. FullBudget is for an analyst's question about the whole.
	PackBudget = 4 << 20
	FullBudget = 96 << 20

	maxListLength    = 2048
	maxFunctionBytes = 1 << 20
	maxThunkBytes    = 20
)

// Build indexes the image, and reads at most about budget bytes of its code, library code last.
func Build(m *image.Image, budget uint64) *Index {
	p := &Program{Image: m, Main: m.Main}
	p.Functions, p.UnreadBytes = findFunctions(m, budget)
	scanner := instruction.New(m)
	for i := range p.Functions {
		f := &p.Functions[i]
		f.Unread = true
		if !m.Go {
			f.Thunk = thunkAt(scanner, m, f.Start)
		}
		f.Library = f.Thunk != "" || m.Go && isGoLibrary(m.Names[f.Start])
	}
	r := reader{Program: p, scanner: scanner}
	for _, f := range p.readingOrder() {
		if size := f.End - f.Start; size <= budget {
			budget -= size
			r.read(f)
		} else {
			p.UnreadBytes += size
		}
	}
	p.markRuntime()
	return &Index{Functions: p.Functions, Main: p.Main, UnreadBytes: p.UnreadBytes}
}

func (p *Program) readingOrder() []*Function {
	var ranks [goRanks][]*Function
	for i := range p.Functions {
		f, rank := &p.Functions[i], 1
		if p.Go {
			rank = goRank(p.Names[f.Start])
		} else if f.Start == p.Entry || f.Start == p.Main {
			rank = 0
		}
		ranks[rank] = append(ranks[rank], f)
	}
	return slices.Concat(ranks[:]...)
}

// Read returns f with its lists filled in, also if the index left it unread.
func (p *Program) Read(f *Function) *Function {
	if !f.Unread {
		return f
	}
	filled := *f
	(&reader{Program: p, scanner: instruction.New(p.Image)}).read(&filled)
	return &filled
}

// thunkAt names the import that the code at an address jumps straight to.
func thunkAt(scanner *instruction.Scanner, m *image.Image, addr uint64) (name string) {
	limit := uint64(maxThunkBytes)
	if m.Arch != image.ARM64 {
		limit = 5 // room for endbr and no more
	}
	scanner.Each(addr, addr+limit, func(at uint64, step *instruction.Step) bool {
		if step.Flow == instruction.Jump && step.Slot != 0 {
			name = m.Imports[step.Slot]
		}
		// A delay-loaded import's stub takes its slot's address, and jumps to the loader.
		if next := m.Slice(at+step.Len, 1); step.Taken && m.Format == "pe" && string(next) == "\xe9" {
			name = m.Imports[step.Ref]
		}
		return (step.Flow == instruction.Next || step.Flow == instruction.Padding) && step.ImmSize == 0 &&
			(m.Arch == image.ARM64 || step.Len == 4 && m.Bytes(at)[0] == 0xf3)
	})
	return name
}

type reader struct {
	*Program
	scanner *instruction.Scanner
	// lastAt is where each of the loop marks was last seen.
	lastAt               [instruction.LoopMarks]uint64
	earlierStore         uint64
	textBytes, builtSize int
	// lengthWanted counts down the instructions in which a Go string's length may still follow its address.
	lengthWanted int
}

func (r *reader) read(f *Function) {
	f.Unread = false
	*r = reader{Program: r.Program, scanner: r.scanner}
	var step instruction.Step
	r.scanner.Reset()
	for addr, end := f.Start, min(f.End, f.Start+maxFunctionBytes); addr < end; addr += step.Len {
		r.scanner.At(addr, &step)
		f.Marks |= step.Mark
		if step.Mark&instruction.Store != 0 {
			r.earlierStore = r.lastAt[bits.TrailingZeros32(uint32(instruction.Store))]
		}
		for marks := uint32(step.Mark) & (1<<instruction.LoopMarks - 1); marks != 0; marks &= marks - 1 {
			r.lastAt[bits.TrailingZeros32(marks)] = addr
		}
		r.lengthWanted--
		if step.Flow >= instruction.Call {
			r.noteFlow(f, addr, &step)
		}
		if step.Ref != 0 {
			r.noteRef(f, &step)
		}
		if step.ImmSize != 0 {
			r.noteImmediate(f, &step)
		}
		if step.Flow == instruction.Invalid {
			// What follows is more likely data than code, and its rare instructions would mislead.
			f.Marks, f.Partial = f.Marks&(1<<instruction.LoopMarks-1), true
			break
		}
	}
	if f.End-f.Start > maxFunctionBytes || max(len(f.Calls), len(f.Imports), len(f.Pointers), len(f.Refs)) == maxListLength {
		f.Partial = true
	}
	const fewBytes = 5
	if r.textBytes >= fewBytes && f.Marks&instruction.Store != 0 {
		f.Shape |= BuildsText
	}
	if r.builtSize >= fewBytes || f.Marks&instruction.VectorLoad != 0 {
		f.Shape |= BuildsBytes
	}
}

func (r *reader) noteFlow(f *Function, addr uint64, step *instruction.Step) {
	switch {
	case step.Flow > instruction.Jump:
	case step.Target == 0:
		if name := r.Imports[step.Slot]; name != "" {
			add(&f.Imports, name)
		} else if target, ok := r.Pointer(step.Slot); ok && r.Starting(target) != nil {
			r.noteCall(f, target)
		} else if step.Flow == instruction.Call || step.Slot != 0 {
			f.Indirect++
		} else {
			f.Jumps++
		}
	case step.Flow == instruction.Call || step.Target < f.Start || step.Target >= f.End:
		r.noteCall(f, step.Target)
	case step.Target <= addr && step.Target > f.Start:
		r.noteLoop(f, step.Target)
	}
}

func (r *reader) noteCall(f *Function, target uint64) {
	switch callee := r.Containing(target); {
	case callee == nil:
		f.Partial = true
	case callee.Thunk != "":
		add(&f.Imports, callee.Thunk)
	default:
		add(&f.Calls, callee.Start)
	}
}

func (r *reader) noteLoop(f *Function, top uint64) {
	var inside instruction.Mark
	for i, at := range r.lastAt {
		if at >= top {
			inside |= 1 << i
		}
	}
	if inside&instruction.Store != 0 && inside&instruction.Xor != 0 {
		f.Shape |= XorLoop
	}
	if inside&instruction.Store != 0 && inside&(instruction.Xor|instruction.NarrowLoad) != 0 {
		f.Shape |= RewriteLoop
	}
	if r.earlierStore >= top && inside&instruction.Arithmetic != 0 && inside&(instruction.NarrowLoad|instruction.Mix) != 0 || inside&instruction.Calls != 0 && inside&instruction.NarrowLoad != 0 {
		f.Shape |= SwapLoop
	}
	if inside&instruction.NarrowLoad != 0 && inside&instruction.Xor != 0 {
		f.Shape |= XorScan
	}
	if inside&instruction.NarrowLoad != 0 && inside&instruction.Mix != 0 {
		f.Shape |= HashLoop
	}
}

func (r *reader) noteRef(f *Function, step *instruction.Step) {
	if len(r.Imports) > 0 && (!r.Go || step.Flow == instruction.Call) {
		if name := r.Imports[step.Ref]; name != "" {
			add(&f.Imports, name)
			return
		}
	}
	target := step.Ref
	if !step.Taken || r.Go {
		if pointed, ok := r.Pointer(target); ok && step.Flow == instruction.Next {
			target = pointed
		}
	}
	if r.IsCode(target) {
		if callee := r.Starting(target); callee != nil && callee.Thunk != "" {
			add(&f.Imports, callee.Thunk)
			return
		} else if callee != nil {
			add(&f.Pointers, target)
			return
		}
	}
	if add(&f.Refs, step.Ref) && r.Go {
		f.Lengths = append(f.Lengths, 0)
		if step.Taken {
			r.lengthWanted = 4
		}
	}
}

func (r *reader) noteImmediate(f *Function, step *instruction.Step) {
	value := step.Imm
	if r.lengthWanted > 0 && value < 1<<16 && step.Mark&^instruction.Store == 0 {
		f.Lengths[len(f.Lengths)-1], r.lengthWanted = int(value), 0
	}
	if value == 0x100 || value == 0xff || value == 0x400 {
		f.Shape |= CountsTo256
	}
	if value >= MinConstant {
		add(&f.Constants, value)
	}
	if step.Mark&(instruction.Arithmetic|instruction.Mix) != 0 || value < 0x20 {
		return
	}
	size, text := (bits.Len64(value)+7)/8, 0
	for rest := value; rest != 0; rest >>= 8 {
		if image.Printable(byte(rest)) {
			text++
		} else if byte(rest) != 0 {
			text = -8
		}
	}
	if step.Mark&instruction.Store != 0 || size > 2 || r.Arch == image.ARM64 {
		r.textBytes, r.builtSize = r.textBytes+max(text, 0), r.builtSize+size
	}
}

// add appends a value that the list lacks, and reports whether it did.
func add[T comparable](list *[]T, value T) bool {
	if len(*list) >= maxListLength || slices.Contains(*list, value) {
		return false
	}
	if *list == nil {
		*list = make([]T, 0, 4)
	}
	*list = append(*list, value)
	return true
}
