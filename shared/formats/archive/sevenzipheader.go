package archive

import (
	"fmt"
	"math/bits"
)

const (
	maxSevenZipCount = 1 << 20
	// maxSevenZipFolders is lower, since the library goes through all of them for each file.
	maxSevenZipFolders = 1 << 16
	maxSevenZipCoders  = 8
)

// The property ids of a 7z header.
const (
	idEnd, idHeader, idMainStreams, idFiles   = 0x00, 0x01, 0x04, 0x05
	idPackInfo, idUnpackInfo, idSubStreams    = 0x06, 0x07, 0x08
	idSize, idCRC, idStreamCounts, idEncoding = 0x09, 0x0a, 0x0d, 0x17
)

// The ids of the coders that are looked at here.
const (
	coderLZMA, coderLZMA2 = "\x03\x01\x01", "\x21"
	coderPPMd, coderAES   = "\x03\x04\x01", "\x06\xf1\x07\x01"
)

// sevenZipFolder is a stream that holds one file or, in a solid archive, many.
type sevenZipFolder struct {
	coders    []sevenZipCoder
	outputs   int
	encrypted bool
	// err says why it cannot be read.
	err error
	// password is the one that has opened it, once proven is set.
	password string
	proven   bool
}

type sevenZipCoder struct {
	method     string
	properties []byte
}

// fitSevenZipHeader refuses a plain header that declares more than can be held, and fits its dictionaries in
// place. The library allocates from both, and running out of memory cannot be recovered from.
func fitSevenZipHeader(header []byte) ([]sevenZipFolder, error) {
	h := &sevenZipHeader{rest: header}
	if h.byte() != idHeader {
		return nil, errSevenZipHeader
	}
	id := h.byte()
	if id == idMainStreams {
		h.streams()
		id = h.byte()
	}
	if id == idFiles {
		h.count()
	}
	return h.folders, h.err
}

// sevenZipHeader reads past a header's fields. At its end, or after an error, every number is zero.
type sevenZipHeader struct {
	rest    []byte
	err     error
	folders []sevenZipFolder
	windows windowSum
}

func (h *sevenZipHeader) take(n int) []byte {
	taken := h.rest[:min(n, len(h.rest))]
	h.rest = h.rest[len(taken):]
	return taken
}

func (h *sevenZipHeader) byte() byte {
	if taken := h.take(1); len(taken) == 1 {
		return taken[0]
	}
	return 0
}

func (h *sevenZipHeader) number() uint64 {
	first := h.byte()
	extra := bits.LeadingZeros8(^first)
	var low [8]byte
	copy(low[:], h.take(extra))
	return le.Uint64(low[:]) | uint64(first&(0x7f>>extra))<<(8*extra)
}

func (h *sevenZipHeader) count() int { return h.bounded(h.number(), maxSevenZipCount) }

func (h *sevenZipHeader) bounded(n, limit uint64) int {
	if n > limit {
		h.rest, h.err = nil, fmt.Errorf("a count of %d in its header is %w of %d", n, ErrLimit, limit)
		return 0
	}
	return int(n)
}

func (h *sevenZipHeader) skipNumbers(n int) {
	for ; n > 0 && len(h.rest) > 0; n-- {
		h.number()
	}
}

// digests skips a list of n checksums, if the id announces one, and the id that ends its section.
func (h *sevenZipHeader) digests(id byte, n int) {
	if id != idCRC {
		return
	}
	present := n
	if h.byte() == 0 {
		present = 0
		for i, b := range h.take((n + 7) / 8) {
			present += bits.OnesCount8(b >> max(8*(i+1)-n, 0))
		}
	}
	h.take(4*present + 1)
}

func (h *sevenZipHeader) streams() {
	id := h.byte()
	if id == idPackInfo {
		h.number()
		packs := h.count()
		if id = h.byte(); id == idSize {
			h.skipNumbers(packs)
			id = h.byte()
		}
		h.digests(id, packs)
		id = h.byte()
	}
	if id == idUnpackInfo {
		h.byte()
		h.folders = make([]sevenZipFolder, h.bounded(h.number(), maxSevenZipFolders))
		h.byte()
		for i := range h.folders {
			h.folders[i] = h.folder()
		}
		h.byte()
		for i := range h.folders {
			h.fit(&h.folders[i])
		}
		h.digests(h.byte(), len(h.folders))
		id = h.byte()
	}
	if id == idSubStreams {
		h.subStreams()
		h.byte()
	}
}

// folder reads a chain of coders.
func (h *sevenZipHeader) folder() (folder sevenZipFolder) {
	const methodLen, hasCounts, hasProperties = 0x0f, 0x10, 0x20
	inputs := 0
	for range h.bounded(h.number(), maxSevenZipCoders) {
		flags := h.byte()
		coder := sevenZipCoder{method: string(h.take(int(flags & methodLen)))}
		in, out := 1, 1
		if flags&hasCounts != 0 {
			in, out = h.bounded(h.number(), maxSevenZipCoders), h.bounded(h.number(), maxSevenZipCoders)
		}
		if flags&hasProperties != 0 {
			coder.properties = h.take(h.count())
		}
		inputs, folder.outputs = inputs+in, folder.outputs+out
		folder.coders, folder.encrypted = append(folder.coders, coder), folder.encrypted || coder.method == coderAES
	}
	h.skipNumbers(2 * (folder.outputs - 1))
	if packed := inputs - folder.outputs + 1; packed > 1 {
		h.skipNumbers(packed)
	}
	return folder
}

// fit reads the size of each coder's output, and fits the coder's dictionary to it.
func (h *sevenZipHeader) fit(folder *sevenZipFolder) {
	var sum uint64
	for i := range folder.outputs {
		if size := h.number(); i < len(folder.coders) && folder.err == nil {
			var window uint64
			window, folder.err = folder.coders[i].fit(size)
			sum += window
		}
	}
	// A filter for programs adds small dictionaries to the main one.
	if folder.err == nil && sum > 2*maxWindow {
		folder.err = errWindow
	}
	if folder.err == nil {
		folder.err = h.windows.add(sum)
	}
}

func (c sevenZipCoder) fit(size uint64) (window uint64, err error) {
	switch {
	case c.method == coderLZMA && len(c.properties) == 5:
		return fitLZMA(c.properties, size)
	case c.method == coderLZMA2 && len(c.properties) == 1:
		return fitLZMA2(&c.properties[0], size)
	case c.method == coderPPMd && len(c.properties) == 5:
		// The model starts afresh when its memory is full, so a smaller one would decode wrongly.
		memory := uint64(le.Uint32(c.properties[1:]))
		return fitWindow(memory, memory)
	case c.method == coderLZMA:
		return 0, errSevenZipHeader
	}
	return 0, nil
}

func (h *sevenZipHeader) subStreams() {
	files, sizes := len(h.folders), 0
	id := h.byte()
	if id == idStreamCounts {
		files = 0
		for range h.folders {
			n := h.count()
			files, sizes = h.bounded(uint64(files+n), maxSevenZipCount), sizes+max(n-1, 0)
		}
		id = h.byte()
	}
	if id == idSize {
		h.skipNumbers(sizes)
		id = h.byte()
	}
	h.digests(id, files)
}
