package emulate

import "tribunal/shared/code/index"

// A Walker learns that a value is an export's address in three ways. The program's resolver finds it in the model of the
// loader. Or a function that was given the hash returns it, and could not be run to its end. Or the code compares the hash
// with something unknown, and where they are equal, reads a pointer.

const (
	// supposedWindow is how many instructions after such a comparison may read the pointer.
	supposedWindow = 40
	// supposedBase and supposedStride spread the marks of such pointers, so that arithmetic turns none into another.
	supposedBase, supposedStride = 0x4b000001, 0x1337
)

// search is how far a path has got in looking for an export.
type search struct {
	// listedLast is the export whose name was last taken from a module's list, if nothing has been guessed since.
	listedLast  export
	searching   bool
	searchDepth int

	supposed export
	window   int
}

// Lookup is a step of the resolution of an export.
type Lookup struct {
	Name string
	// Function read the hash at Table, or if that is zero, was given the export's address.
	Function *index.Function
	Table    uint64
	// Inferred is set when the address was not found in the model of the loader, so that only a call confirms it.
	Inferred bool
}

func (w *Walker) tell(e export, table uint64, inferred bool) {
	if w.OnLookup != nil {
		w.OnLookup(Lookup{w.nameOf(e), w.top().function, table, inferred})
	}
}

func (w *Walker) noteHashesRead(addr uint64, size uint8) {
	for at := uint64(0); at+4 <= uint64(size) && len(w.inTables) > 0; at += 4 {
		if e := w.inTables[addr+at]; e != 0 {
			w.tell(e, addr+at, false)
		}
	}
}

// mayRead follows a resolver through a module's tables. It yields an address only for the name that it has just read, so
// that a guess on the way, or an ordinal, gives nothing and not another export.
func (w *Walker) mayRead(addr uint64) bool {
	if addr-w.loaderAt < moduleSize {
		return true
	}
	switch at := (addr - w.loaderAt) % moduleSize; {
	case at >= namesAt && at < namesAt+4*uint64(w.nameless()):
		w.listedLast, w.searching, w.searchDepth = export((at-namesAt)/4+1), true, len(w.stack)
	case at >= addressesAt && at < ordinalsAt:
		if export((at-addressesAt)/4+1) != w.listedLast {
			return false
		}
		if w.listedLast != w.nameless() {
			w.found(w.listedLast, false)
		}
	}
	return true
}

func (w *Walker) found(e export, inferred bool) {
	w.tell(e, 0, inferred)
	if !w.rejoined && w.forcedSince == 0 {
		key := visit{context: w.top().context, pc: uint64(e)}
		if w.visits[key] == nil && len(w.visits) < maxVisits {
			w.visits[key] = new(history)
			w.progress()
		}
	}
}

// exportOf returns the export that a value is the address of, or zero.
func (w *Walker) exportOf(v value) export {
	if v.known() {
		return w.exportAt(v.bits)
	}
	if n := v.bits - supposedBase; n%supposedStride == 0 && n/supposedStride <= uint64(w.listed) {
		return export(n / supposedStride)
	}
	return 0
}

func (w *Walker) suppose(e export) {
	w.supposed, w.window, w.top().lastFound = e, supposedWindow, e
	w.tell(e, 0, true)
}

func (w *Walker) supposedValue() value {
	return value{supposedBase + uint64(w.supposed)*supposedStride, unknown.origins}
}

// summed looks at an addition or a comparison, and returns its result.
func (w *Walker) summed(result, a, b value, subtracts bool, size uint8) value {
	m := w.m
	if subtracts && Origin(a.origins|b.origins)&probed != 0 {
		return w.comparedProbe(result, a, b, size)
	}
	switch {
	case size < 4 || w.listed == 0:
	case !subtracts:
		if w.window > 0 && !a.known() && !b.known() && (w.exportOf(a) == w.supposed || w.exportOf(b) == w.supposed) {
			return w.supposedValue().cut(size)
		}
	case a.known() && b.known():
		m.flags.firm = w.hashOf(a) != 0 || w.hashOf(b) != 0 || w.searching
		if !w.isArbitrary(a) || !w.isArbitrary(b) {
			break
		}
		// A hash that has no name matches the last of the list, so that the resolver goes on to those that have.
		if w.searching && w.listedLast == w.nameless() && w.hashOf(a) == 0 && w.hashOf(b) == 0 {
			m.flags = flags{known: true, zero: true, firm: true}
		}
		w.searching = w.searching && !m.flags.zero
	default:
		if e := max(w.hashOf(a), w.hashOf(b)); e != 0 {
			m.flags = flags{known: true, zero: true, sought: e}
		} else if a.known() { // a counter is first guessed to be below its limit
			m.flags = flags{carry: true, negative: true}
		}
	}
	return result
}

// isArbitrary reports whether a value could be a hash, being neither small nor a pointer.
func (w *Walker) isArbitrary(v value) bool {
	return v.bits > 0xffff && v.bits-w.m.arena >= arenaSize && w.m.program.Segment(v.bits-w.m.program.Base) == nil
}

// inferExport takes the result of a function that was given a hash for that export's address, unless it is known to be
// something else, or may be the result of calling it.
func (w *Walker) inferExport(callee *activation) {
	m := w.m
	result := m.general[0].cut(m.word)
	if callee.hashed == 0 || callee.calledOut {
		return
	}
	if e := w.exportOf(result); e != 0 && result.known() {
		return
	}
	if !result.known() || result.bits == 0 || m.program.IsCode(result.bits-m.program.Base) {
		m.general[0] = constant(w.addressOf(callee.hashed))
		w.found(callee.hashed, true)
	}
}
