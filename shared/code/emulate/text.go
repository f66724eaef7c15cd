package emulate

import (
	"slices"

	"tribunal/shared/code/image"
)

const (
	minShuffleReads = 500
	// MinTextChars is the length of the shortest text that is reported, unless it is computed and terminated.
	MinTextChars     = 4
	minComputedChars = 2
	maxTextChars     = 4096
	maxFrameBytes    = 1 << 14
)

// Text is a string that the code put together in memory.
type Text struct {
	Value string
	Wide  bool
	// Origin joins the origins of its characters.
	Origin Origin
	// Before is the character in memory just before it, or zero.
	Before byte
	// Unstored marks text that was seen only in registers, a character at a time.
	Unstored bool
	// Copied counts the characters of that origin.
	Copied int
	// Terminated says that a zero follows it, or that its length was given.
	Terminated bool
	// Cut marks text that was there when the bound on work ended the run, and so may be half written.
	Cut bool
	// Reads are all the reads so far, and When has for each character how many came before it was written.
	// They are valid only during the callback.
	Reads []Read
	When  []int
}

// Span returns how many reads came before any of the text was written, and how many before all of it was.
func (t Text) Span() (first, last int) { return slices.Min(t.When), slices.Max(t.When) }

// character returns the fresh character of the class at an address, or zero.
func (m *Machine) character(addr, stride uint64, class Origin) byte {
	b, origin := m.byteAt(addr)
	if origin&Unknown != 0 || !image.Printable(b) {
		return 0
	}
	if origin&(fresh|Computed) != fresh|class {
		// Where a byte of the key is zero, a compiler leaves the character as it is.
		_, before := m.byteAt(addr - stride)
		_, after := m.byteAt(addr + stride)
		if class == 0 || before&after&(fresh|Computed) != fresh|Computed || (before|after)&Unknown != 0 {
			return 0
		}
	}
	if stride == 2 {
		if high, origin := m.byteAt(addr + 1); high != 0 || origin&Unknown != 0 {
			return 0
		}
	}
	return b
}

func (m *Machine) writtenAt(addr uint64) int { return int(m.page(addr).when[addr%pageSize]) }

// harvest reports the text around an address, and returns the address after it. If the address is about to be
// overwritten, what lies before it may be the start of a newer text, and is left for later.
func (m *Machine) harvest(addr uint64, overwriting bool) uint64 {
	_, origin := m.byteAt(addr)
	class := origin & Computed
	for stride := uint64(1); stride <= 2 && m.character(addr, stride, class) != 0; stride++ {
		start, end := addr, addr
		for addr-start < maxTextChars && m.character(start-stride, stride, class) != 0 &&
			(!overwriting || class == 0 || m.writtenAt(start-stride) <= m.writtenAt(start)) {
			start -= stride
		}
		for end-start < maxTextChars*stride && m.character(end, stride, class) != 0 {
			end += stride
		}
		m.Steps += int(end-start) / 8
		last, origin := m.byteAt(end)
		terminated := last == 0 && origin&Unknown == 0
		if end-start >= MinTextChars*stride || end-start >= minComputedChars*stride && class != 0 && terminated && start == addr {
			m.report(start, end, stride, terminated)
			return end
		}
	}
	return addr + 1
}

func (m *Machine) report(start, end, stride uint64, terminated bool) {
	text := Text{Wide: stride == 2, Terminated: terminated, Cut: m.Steps >= m.limit, Reads: m.reads}
	if b, origin := m.byteAt(start - stride); origin&(Unknown|pristine) == 0 {
		text.Before = b
	}
	characters := make([]byte, 0, (end-start)/stride)
	for addr := start; addr < end; addr += stride {
		p, at := m.page(addr), addr%pageSize
		characters, text.Origin = append(characters, p.bytes[at]), text.Origin|Origin(p.origins[at])&(Copied|Pooled|Computed)
		if Origin(p.origins[at])&Copied != 0 {
			text.Copied++
		}
		text.When = append(text.When, m.writtenAt(addr))
		if addr+stride == end {
			text.When[len(text.When)-1] = max(m.writtenAt(addr), m.writtenAt(end-1))
		}
		p.origins[at] &^= byte(fresh)
	}
	if text.Value = string(characters); m.OnText != nil {
		m.OnText(text)
	}
}

// harvestExactly reports the text of a known length, as that of a Go string.
func (m *Machine) harvestExactly(pointer, length value) {
	if !m.usable(pointer) || !length.known() || length.bits < MinTextChars || length.bits > maxTextChars {
		return
	}
	_, origin := m.byteAt(pointer.bits)
	for i := range length.bits {
		if m.character(pointer.bits+i, 1, origin&Computed) == 0 {
			return
		}
	}
	m.report(pointer.bits, pointer.bits+length.bits, 1, true)
}

// harvestDeadFrame reports the text below the stack pointer, and then forgets it, so that it joins no later text.
func (m *Machine) harvestDeadFrame() {
	top := m.general[m.convention.stack].bits
	for addr := max(m.lowestStore, top-maxFrameBytes); addr < top && top-m.arena < arenaSize; {
		p := m.pages[addr&^(pageSize-1)]
		end := min(top, addr|(pageSize-1)+1)
		for ; p != nil && p.dirty && addr < end; addr++ {
			if at := addr % pageSize; Origin(p.origins[at])&fresh != 0 {
				if image.Printable(p.bytes[at]) {
					m.harvest(addr, false)
				}
				p.origins[at] &^= byte(fresh)
			}
		}
		addr = end
	}
	m.lowestStore = top
}

func (m *Machine) harvestAll() {
	m.endStreams()
	for _, p := range m.dirty {
		p.dirty = false
		m.Steps += 4
		for at := uint64(0); at < pageSize; at++ {
			if Origin(p.origins[at])&(fresh|Unknown) == fresh && image.Printable(p.bytes[at]) {
				at = m.harvest(p.addr+at, false) - p.addr - 1
			}
		}
	}
	m.dirty = m.dirty[:0]
}

// Shuffled reports whether memory holds the 256 byte values in a mixed order, as bytes or as words, after the code
// read them back: the state that RC4's key schedule leaves.
func (m *Machine) Shuffled() bool {
	if len(m.reads) < minShuffleReads {
		return false
	}
	for _, p := range m.pool[:len(m.pages)] {
		for _, stride := range []uint64{1, 4} {
			for at := uint64(0); at < pageSize; at += stride {
				if origin := Origin(p.origins[at]); origin&(pristine|Unknown) == 0 && origin&^fresh != Copied && m.shuffledAt(p.addr+at, stride) {
					return true
				}
			}
		}
	}
	return false
}

func (m *Machine) shuffledAt(start, stride uint64) bool {
	const slack = 2 // the run may have stopped in the middle of a swap
	var seen [256]bool
	var steps [256]uint8
	var previous byte
	repeats, reads := 0, 0
	for i := range uint64(256) {
		b, origin := m.byteAt(start + i*stride)
		if seen[b] {
			repeats++
		}
		if steps[b-previous]++; origin&(pristine|Unknown) != 0 || repeats > slack || steps[b-previous] > 32 {
			return false
		}
		seen[b], previous = true, b
	}
	for _, read := range m.reads {
		if read.Addr-start < 256*stride {
			reads++
		}
	}
	return reads >= minShuffleReads
}
