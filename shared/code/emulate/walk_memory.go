package emulate

import "tribunal/shared/code/image"

// maxJournal bounds the pages that are kept for forks, at about 16 MB.
const maxJournal = 1 << 15

// journal holds pages as they were before a path changed them.
type journal struct {
	entries []savedPage
	epoch   int
	// lostBefore is where the journal was last too full to take a page. No earlier state can be restored.
	lostBefore int
}

type savedPage struct {
	page           *page
	bytes, origins [pageSize]byte
}

// checkpoint returns a mark that rollBack can return to.
func (j *journal) checkpoint() int {
	j.epoch++
	return len(j.entries)
}

func (j *journal) rollBack(mark int) bool {
	if mark < j.lostBefore {
		return false
	}
	for ; len(j.entries) > mark; j.entries = j.entries[:len(j.entries)-1] {
		saved := &j.entries[len(j.entries)-1]
		saved.page.bytes, saved.page.origins = saved.bytes, saved.origins
	}
	j.epoch++
	return true
}

// change returns the page at an address, ready to be written, or nil.
func (w *Walker) change(addr uint64) *page {
	p := w.m.page(addr)
	if p == nil || p.epoch == w.epoch {
		return p
	}
	p.epoch = w.epoch
	if len(w.entries) < maxJournal {
		w.entries = append(w.entries, savedPage{p, p.bytes, p.origins})
	} else {
		w.lostBefore = maxJournal + 1
	}
	return p
}

// prepare fills in what a new page holds beyond the file's own bytes.
func (w *Walker) prepare(p *page) {
	p.epoch = 0
	w.fillLoaderPage(p)
	for _, s := range w.seeds[p.addr] {
		for i := uint64(0); i < uint64(w.m.word) && s.addr%pageSize+i < pageSize; i++ {
			p.bytes[s.addr%pageSize+i], p.origins[s.addr%pageSize+i] = byte(s.bits>>(8*i)), byte(loaded)
		}
	}
}

func (w *Walker) read(pointer value, size uint8) value {
	m := w.m
	if !pointer.known() {
		if w.window > 0 && size >= 4 {
			return w.supposedValue().cut(size)
		}
		return unknown.cut(size)
	}
	if pointer.bits-w.loaderAt < loaderSize && !w.mayRead(pointer.bits) {
		return unknown.cut(size)
	}
	v := m.peek(pointer.bits, size)
	if size <= 2 && !v.known() {
		w.unknownCharacter = pointer.bits
	}
	if Origin(v.origins)&pristine != 0 && pointer.bits-m.arena >= arenaSize {
		addr := pointer.bits - m.program.Base
		if w.wary && v.bits == 0 && m.program.Bytes(addr) == nil && m.program.Imports[addr] == "" {
			return unknown.cut(size)
		}
		w.noteHashesRead(addr, size)
		w.noteWatchedRead(addr, size)
	}
	return asLoaded(v, size)
}

func (w *Walker) write(pointer value, size uint8, v value) {
	if !pointer.known() {
		w.forget(pointer.bits) // an unknown index leaves the address of the array
		return
	}
	// An unknown text was guessed to end here. What is appended must not read as if that text were empty.
	if pointer.bits == w.guessedEnd && Origin(v.origins)&(Unknown|Computed) == 0 && image.Printable(byte(v.bits)) {
		v.bits, w.guessedEnd = v.bits&^0xff|unknownPart, 0
	}
	var p *page
	for i := range uint64(size) {
		at := (pointer.bits + i) % pageSize
		if p == nil || at == 0 {
			if p = w.change(pointer.bits + i); p == nil {
				return
			}
		}
		p.bytes[at], p.origins[at] = byte(v.bits>>(8*i)), byte(v.origins>>(8*i))|byte(fresh)
	}
	for word := w.m.word; size >= word; size -= word {
		w.keep(pointer.bits, v.cut(word))
		pointer.bits += uint64(word)
		v = value{v.bits >> 32, v.origins >> 32}
	}
}

func (w *Walker) isWritable(addr uint64) bool {
	m := w.m
	if addr-m.arena < arenaSize {
		return addr-w.loaderAt >= loaderSize
	}
	s := m.program.Segment(addr - m.program.Base)
	return s != nil && s.Writable
}

// forget makes unknown the text or number at an address, and the zeros after it. A buffer's size is not known, so it
// stops at what looks like a neighbour. An API's address stays, since a structure of those is passed to be read.
func (w *Walker) forget(addr uint64) {
	const mostZeros, number = 64, 4
	m := w.m
	if !w.isWritable(addr) || w.exportOf(m.peek(addr, m.word)) != 0 {
		return
	}
	end := addr
	if text, _ := w.textAt(addr, 1); len(text) > 1 {
		end += uint64(len(text))
	} else if text, _ := w.textAt(addr, 2); len(text) > 1 {
		end += 2 * uint64(len(text))
	} else {
		end += number
	}
	for limit := end + mostZeros; end < limit; end++ {
		if b, origin := m.byteAt(end); b != 0 || origin&Unknown != 0 || end%number == 0 && m.peek(end, number).bits != 0 {
			break
		}
	}
	m.Steps += int(end-addr) / 8
	for ; addr < end; addr++ {
		if p := w.change(addr); p != nil && Origin(p.origins[addr%pageSize])&probeBits != probeBits { // what was received may be decrypted in place
			p.bytes[addr%pageSize], p.origins[addr%pageSize] = 0, byte(Unknown)
		}
	}
}

// textAt returns the characters at an address, and whether a terminator follows them.
func (w *Walker) textAt(addr uint64, stride uint8) (text []byte, terminated bool) {
	for ; len(text) < maxTextChars; addr += uint64(stride) {
		c := w.m.peek(addr, stride)
		if !c.known() || c.bits > 0xff || !image.Printable(byte(c.bits)) && c.bits != unknownPart {
			w.m.Steps += len(text) / 8
			return text, c.known() && c.bits == 0
		}
		text = append(text, byte(c.bits))
	}
	w.m.Steps += len(text) / 8
	return text, false
}

func (w *Walker) holdsText(addr uint64) bool {
	if !w.isWritable(addr) {
		return false
	}
	text, terminated := w.textAt(addr, 1)
	if len(text) == 1 {
		text, terminated = w.textAt(addr, 2)
	}
	return len(text) >= MinTextChars || len(text) > 1 && terminated
}
