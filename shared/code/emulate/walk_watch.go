package emulate

import (
	"maps"
	"slices"

	"tribunal/shared/code/index"
)

// Written is a run of bytes that the code wrote after it had read the watched address.
type Written struct {
	Data []byte
	// Addr is where they are, or zero on the stack or the heap. Reader is the function that read the address.
	Addr   uint64
	Reader *index.Function
}

type watcher struct {
	watchedAddr uint64
	onWritten   func(Written)
}

// watch is the state of a path from its read of the watched address until its next call out.
type watch struct {
	reader      *index.Function
	mark, depth int
}

// Watch has later walks report what the code writes between reading an address and calling out or returning.
func (w *Walker) Watch(addr uint64, onWritten func(Written)) { w.watcher = watcher{addr, onWritten} }

// Operand is an argument for Run: a number, an address as the program sees it, or with Buffer, fresh zeros.
type Operand struct {
	Number uint64
	Buffer bool
}

// Run is Walk with the first arguments given. A 32-bit function also finds them in the registers of the named order.
func (w *Walker) Run(f *index.Function, limit int, registers []uint8, args ...Operand) (whole bool) {
	m := w.m
	w.begin(f)
	w.wary = false
	for i, arg := range args {
		v := constant(arg.Number)
		if arg.Buffer {
			v = constant(m.allocate())
			m.fill(v, value{}, constant(maxModelBytes))
		}
		if i < len(registers) {
			m.general[registers[i]] = v
		} else {
			m.setArgument(i-len(registers), v)
		}
	}
	return w.finish(limit)
}

func (w *Walker) noteWatchedRead(addr uint64, size uint8) {
	if w.onWritten != nil && w.watched.reader == nil && w.watchedAddr-addr < uint64(size) && !w.rejoined {
		w.watched = watch{w.top().function, w.checkpoint(), len(w.stack)}
	}
}

// leaveWatched reports what a function that read the address, or its caller, leaves behind.
func (w *Walker) leaveWatched() {
	if w.watched.reader != nil && len(w.stack) <= w.watched.depth {
		w.watched.depth = len(w.stack) - 1
		w.reportWritten(len(w.stack) == 1)
	}
}

func (w *Walker) emitWritten() {
	if w.watched.reader != nil && len(w.stack) <= w.watched.depth {
		w.reportWritten(false)
		w.watched = watch{}
	}
}

func (w *Walker) reportWritten(withOwnFrame bool) {
	// maxGap is how many bytes in a row may have been written as they already were.
	const maxGap = 3
	m := w.m
	if w.rejoined || w.forcedSince > 0 && w.top().follows && len(w.stack) > 1 {
		return
	}
	before := map[uint64]*savedPage{}
	for i := len(w.entries) - 1; i >= w.watched.mark; i-- {
		before[w.entries[i].page.addr] = &w.entries[i]
	}
	var start, end uint64
	flush := func() {
		if data := (Value{w, constant(start)}).Bytes(min(end-start, maxModelBytes)); len(data) > 1 {
			written := Written{Data: data, Reader: w.watched.reader}
			if start-m.arena >= arenaSize {
				written.Addr = start - m.program.Base
			}
			w.onWritten(written)
		}
	}
	deadFrom, deadTo := w.loaderAt, m.general[m.convention.stack].bits
	if withOwnFrame {
		deadTo = deadFrom
	}
	for _, addr := range slices.Sorted(maps.Keys(before)) {
		saved := before[addr]
		m.Steps += 16
		for at, b := range saved.page.bytes {
			origin, here := Origin(saved.page.origins[at]), addr+uint64(at)
			changed := b != saved.bytes[at] || origin&^fresh != Origin(saved.origins[at])&^fresh
			if !changed || origin&Unknown != 0 || origin&Computed == 0 || here >= deadFrom && here < deadTo {
				continue
			}
			if here > end+maxGap || (Value{w, constant(end)}).Bytes(here-end) == nil {
				flush()
				start = here
			}
			end = here + 1
		}
	}
	flush()
}
