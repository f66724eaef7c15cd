package emulate

import (
	"encoding/binary"

	"tribunal/shared/code/image"
)

const (
	pageSize = 256
	maxPages = 4096
	maxReads = 1 << 18

	// The arena is a range of addresses that the image does not use. It holds the heap, then the stack.
	arenaSize = 0x10000000
	heapSize  = 0x0e000000
	stackTop  = 0x0ff00000
)

type page struct {
	addr           uint64
	bytes, origins [pageSize]byte
	// when is how many reads had been made when each byte was written.
	when  [pageSize]uint32
	dirty bool
	// epoch is when a Walker last put the page in its journal.
	epoch int
}

// Read is one read of memory. Addr is as the program sees it.
type Read struct {
	Addr, Bits uint64
	By         uint32 // the low half of the instruction's address
	Size       uint8
}

// page returns the private copy of the page at an address, or nil if there is no memory there.
func (m *Machine) page(addr uint64) *page {
	addr &^= pageSize - 1
	recent := &m.recentPages[addr/pageSize%uint64(len(m.recentPages))]
	if p := *recent; p != nil && p.addr == addr {
		return p
	}
	p := m.pages[addr]
	if p == nil {
		if p = m.newPage(addr); p == nil {
			return nil
		}
	}
	*recent = p
	return p
}

func (m *Machine) newPage(addr uint64) *page {
	p := m.initialPage(addr)
	if p != nil && m.walker != nil {
		m.walker.prepare(p)
	}
	return p
}

func (m *Machine) initialPage(addr uint64) *page {
	inArena, first := addr-m.arena < arenaSize, addr-m.program.Base
	if len(m.pages) >= maxPages || !inArena && (first+pageSize <= m.low || first >= m.high) {
		return nil
	}
	if len(m.pages) == len(m.pool) {
		m.pool = append(m.pool, new(page))
	}
	p := m.pool[len(m.pages)]
	m.pages[addr], p.addr, p.dirty, p.bytes = p, addr, false, [pageSize]byte{}
	m.Steps += 8
	origin := pristine
	if inArena {
		origin = Unknown
	}
	for i := 0; i < pageSize; i += 8 {
		binary.LittleEndian.PutUint64(p.origins[i:], uint64(origin)*everyByte)
	}
	if inArena {
		return p
	}
	for i := range m.program.Segments {
		if s := &m.program.Segments[i]; s.Addr < first+pageSize && s.Addr+uint64(len(s.Data)) > first {
			from := max(s.Addr, first)
			copy(p.bytes[from-first:], s.Data[from-s.Addr:])
		}
	}
	// An import's slot points to itself, so that a call through it can be named wherever the pointer travels.
	for i := 0; i < pageSize && first+pageSize > m.firstSlot && first <= m.lastSlot; i += int(m.word) {
		if m.program.Imports[first+uint64(i)] != "" {
			copy(p.bytes[i:], binary.LittleEndian.AppendUint64(nil, addr+uint64(i))[:m.word])
		}
	}
	return p
}

// usable reports whether a pointer can be followed. Unknown arguments and results point into the heap, so that what
// is written through them is kept. A Walker follows none that it does not know.
func (m *Machine) usable(pointer value) bool {
	return pointer.known() || m.walker == nil && pointer.bits-m.arena < heapSize
}

func (m *Machine) peek(addr uint64, size uint8) (v value) {
	if at := addr % pageSize; at <= pageSize-8 {
		p := m.page(addr)
		if p == nil {
			return unknown.cut(size)
		}
		return value{binary.LittleEndian.Uint64(p.bytes[at:]), binary.LittleEndian.Uint64(p.origins[at:])}.cut(size)
	}
	for i := range uint64(size) {
		b, origin := m.byteAt(addr + i)
		v.bits, v.origins = v.bits|uint64(b)<<(8*i), v.origins|uint64(origin)<<(8*i)
	}
	return v
}

func (m *Machine) byteAt(addr uint64) (byte, Origin) {
	if p := m.page(addr); p != nil {
		return p.bytes[addr%pageSize], Origin(p.origins[addr%pageSize])
	}
	return 0, Unknown
}

func (m *Machine) load(pointer value, size uint8) value {
	if m.walker != nil {
		return m.walker.read(pointer, size)
	}
	if !m.usable(pointer) {
		return unknown.cut(size)
	}
	v := asLoaded(m.peek(pointer.bits, size), size)
	if v.known() && len(m.reads) < maxReads {
		m.reads = append(m.reads, Read{pointer.bits, v.bits, uint32(m.pc), size})
	}
	return v
}

// asLoaded turns the states of memory into the origins of a value that was read from it.
func asLoaded(v value, size uint8) value {
	fromFile := v.origins & (uint64(pristine) * everyByte) / uint64(pristine)
	origin := Pooled
	if size <= 2 {
		origin = Copied
	}
	v.origins = v.origins&^(uint64(pristine|fresh)*everyByte) | fromFile*uint64(origin) | uint64(loaded)*everyByte&maskOf(size)
	return v
}

// lookUp is load for an address with an index. A byte of the file's data that other data chose is computed.
func (m *Machine) lookUp(pointer, index value, size uint8) value {
	v := m.load(pointer, size)
	if size == 1 && Origin(index.origins)&Copied != 0 {
		v.origins |= uint64(Computed)
	}
	return v
}

func (m *Machine) store(pointer value, size uint8, v value) {
	if m.walker != nil {
		m.walker.write(pointer, size, v)
		return
	}
	if !m.usable(pointer) {
		return
	}
	if pointer.bits < m.lowestStore && pointer.bits >= m.arena+heapSize {
		m.lowestStore = pointer.bits
	}
	var p *page
	for i := range uint64(size) {
		addr := pointer.bits + i
		at, b, origin := addr%pageSize, byte(v.bits>>(8*i)), Origin(v.origins>>(8*i))
		if p == nil || at == 0 {
			if p = m.page(addr); p == nil {
				return
			}
		}
		if old := Origin(p.origins[at]); old&(fresh|Unknown) == fresh && image.Printable(p.bytes[at]) &&
			(b != p.bytes[at] || (old^origin)&Computed != 0 || size == 1 && origin&Computed != 0) && pointer.bits != m.lastStore {
			m.harvest(addr, true)
		}
		p.bytes[at], p.origins[at], p.when[at] = b, byte(origin|fresh), uint32(len(m.reads))
		if !p.dirty {
			p.dirty, m.dirty = true, append(m.dirty, p)
		}
	}
	if size <= 2 {
		m.lastStore = pointer.bits
		if Origin(v.origins)&(Computed|Unknown) == Computed && image.Printable(byte(v.bits)) {
			m.progressAt = m.Steps
		}
	}
}

func (m *Machine) loadVector(pointer value, width int) vector {
	size := uint8(min(width, 8))
	return gather(width, size, func(at int) value { return m.load(pointer.plus(at), size) })
}

func (m *Machine) storeVector(pointer value, width int, v *vector) {
	size := uint8(min(width, 8))
	for at := 0; at < width; at += 8 {
		m.store(pointer.plus(at), size, v.lane(at, size))
	}
}

func (v value) plus(n int) value { return value{v.bits + uint64(n), v.origins} }

// allocate returns the address of a new block, whose bytes are unknown.
func (m *Machine) allocate() uint64 {
	const blockSize = 0x4000
	m.heapUsed = (m.heapUsed + blockSize) % (heapSize - blockSize)
	return m.arena + m.heapUsed
}

func (m *Machine) unknownPointer() value {
	if m.walker != nil {
		return unknown.cut(m.word)
	}
	return value{m.allocate(), unknown.origins}.cut(m.word)
}

// lose notes that something unknown was written at a pointer.
func (m *Machine) lose(pointer value) {
	if m.walker != nil {
		m.walker.forget(pointer.bits)
	}
}
