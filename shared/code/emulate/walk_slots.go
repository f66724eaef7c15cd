package emulate

import (
	"maps"
	"slices"
)

// keeper remembers where the addresses of exports were stored, so that other functions find them there.
type keeper struct {
	// slots has the export in each word of the image, or disputed.
	slots map[uint64]export
	// local is the same for the stack and the heap, and pointers has the words of the image that lead there.
	local    map[uint64]export
	pointers map[uint64]uint64
	// escaped are the words, in any memory, by which later walks can reach a structure of exports.
	escaped map[uint64]uint64
	seeds   map[uint64][]seed // by page
	// heapBase and stackShift keep later walks clear of such structures.
	heapBase, heapHigh, stackShift uint64
}

type seed struct{ addr, bits uint64 }

// disputed marks a word that holds different things at different times.
const disputed = ^export(0)

func newKeeper() keeper {
	return keeper{slots: map[uint64]export{}, local: map[uint64]export{}, pointers: map[uint64]uint64{}, escaped: map[uint64]uint64{}}
}

func (w *Walker) keep(addr uint64, v value) {
	m := w.m
	inImage := addr-m.arena >= arenaSize
	words := w.local
	if inImage {
		words = w.slots
	}
	e := w.exportOf(v)
	switch {
	case e != 0:
		if earlier := words[addr]; earlier != 0 && earlier != e {
			e = disputed
		}
		words[addr] = e
		if addr-m.arena-heapSize >= arenaSize-heapSize {
			w.window = 0
		}
	case !inImage || !v.known():
	case v.bits-m.arena < arenaSize && v.bits-w.loaderAt >= loaderSize:
		if w.pointers[addr] == 0 {
			w.pointers[addr] = v.bits
		}
		w.heapHigh = max(w.heapHigh, m.heapUsed)
	case m.program.IsCode(v.bits - m.program.Base):
		words[addr] = disputed
	}
}

// keepEscaped keeps, of the stack and the heap, the structures of exports to which the image has a pointer.
func (w *Walker) keepEscaped() {
	const structureBytes, stackBytes, mostShift, mostPointers = 0x1000, 0x40000, 0x800000, 64
	before := len(w.escaped)
	addrs := slices.Sorted(maps.Keys(w.pointers))
	for _, addr := range addrs[:min(len(addrs), mostPointers)] {
		if w.escaped[addr] != 0 || w.stackShift >= mostShift {
			continue
		}
		for at, e := range w.local {
			if at-w.pointers[addr] < structureBytes && e != disputed {
				w.escaped[at], w.escaped[addr] = w.addressOf(e), w.pointers[addr]
			}
		}
	}
	if len(w.escaped) > before {
		w.heapBase, w.stackShift = w.heapHigh, w.stackShift+stackBytes
	}
	clear(w.local)
	clear(w.pointers)
}

// Slots names the export in each word of the image that the walks so far stored one, and only one, in.
func (w *Walker) Slots() map[uint64]string {
	names := map[uint64]string{}
	for addr, e := range w.slots {
		if e != disputed {
			names[addr-w.m.program.Base] = w.nameOf(e)
		}
	}
	return names
}

// Assume has later walks start with the exports in those slots, and with the structures that earlier walks filled.
// It reports whether there is anything to assume.
func (w *Walker) Assume(slots map[uint64]string) bool {
	w.seeds = map[uint64][]seed{}
	words := maps.Clone(w.escaped)
	for _, addr := range slices.Sorted(maps.Keys(slots)) {
		words[w.m.program.Base+addr] = w.addressOf(w.exportNamed(slots[addr]))
	}
	for _, addr := range slices.Sorted(maps.Keys(words)) {
		w.seeds[addr&^(pageSize-1)] = append(w.seeds[addr&^(pageSize-1)], seed{addr, words[addr]})
	}
	return len(words) > 0
}
