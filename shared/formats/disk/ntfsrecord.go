package disk

import (
	"cmp"
	"io"
	"slices"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/lz"
	"tribunal/shared/text"
)

const (
	attributeInformation = 0x10
	attributeName        = 0x30
	attributeData        = 0x80
	attributesEnd        = 0xffffffff

	flagCompressed = 0x00ff
	flagEncrypted  = 0x4000

	recordNumberMask = 1<<48 - 1
	maxStreams       = 1024
)

// ntfsStream is a file's data, or another attribute that has clusters.
type ntfsStream struct {
	kind     uint32
	name     string
	flags    uint16
	size     int64
	unitBits byte
	// A small stream is a value within its record. Any other has fragments.
	record    *space
	value     []byte
	fragments []fragment
}

// fragment is a list of runs, for the stream's clusters from the first on.
type fragment struct {
	first int64
	runs  []byte
}

func (v *ntfs) readRecord(stored *space, number int64) {
	const inUse, leastAttributeLen = 1, 24
	record := make([]byte, v.recordLen)
	if n, _ := stored.ReadAt(record, 0); n < len(record) {
		stored.w.miss(coverage.CutOff, "an NTFS volume's table of files is cut off")
		return
	}
	if string(record[:4]) != "FILE" || record[22]&inUse == 0 {
		return
	}
	restoreSectorEnds(record)
	if base := le.Uint64(record[32:]); base != 0 {
		number = int64(base & recordNumberMask)
	}
	if v.files[number] == nil {
		v.files[number] = &ntfsFile{}
	}
	for at := int(le.Uint16(record[20:])); at+leastAttributeLen <= len(record) && le.Uint32(record[at:]) != attributesEnd; {
		length := int(le.Uint32(record[at+4:]))
		if length < leastAttributeLen || length > len(record)-at || !v.files[number].take(record[at:at+length], stored, int64(at)) {
			stored.w.miss(coverage.CutOff, "a record of an NTFS volume is malformed")
			return
		}
		at += length
	}
}

// restoreSectorEnds puts back the two bytes of each sector that NTFS replaces with a count of writes.
func restoreSectorEnds(record []byte) {
	saved := extent.Little(record, uint64(le.Uint16(record[4:]))+2)
	for end := SectorSize; end <= len(record); end += SectorSize {
		copy(record[end-2:end], saved.Take(2))
	}
}

// take reads the attribute at an offset of a record, and reports whether it is well formed.
func (f *ntfsFile) take(attribute []byte, record *space, offset int64) bool {
	const nonResidentLen = 64
	name := extent.Little(attribute, uint64(le.Uint16(attribute[10:]))).Take(2 * uint64(attribute[9]))
	s := &ntfsStream{kind: le.Uint32(attribute), name: text.UTF16LE.Decode(name), flags: le.Uint16(attribute[12:])}
	if attribute[8] == 0 {
		valueAt := le.Uint16(attribute[20:])
		s.value = extent.Little(attribute, uint64(valueAt)).Take(uint64(le.Uint32(attribute[16:])))
		if s.kind != attributeData {
			f.describe(s.kind, s.value)
			return true
		}
		s.size = int64(len(s.value))
		s.record = record.section(offset+int64(valueAt), s.size)
		f.streams = append(f.streams, s)
		return len(f.streams) < maxStreams
	}
	if len(attribute) < nonResidentLen || len(f.streams) >= maxStreams {
		return false
	}
	runs := extent.Little(attribute, uint64(le.Uint16(attribute[32:]))).Rest
	next := fragment{int64(min(le.Uint64(attribute[16:]), 1<<32)), slices.Clone(runs)}
	at := slices.IndexFunc(f.streams, func(known *ntfsStream) bool {
		return known.kind == s.kind && known.name == s.name && known.record == nil
	})
	if at < 0 {
		at, f.streams = len(f.streams), append(f.streams, s)
	}
	whole := f.streams[at]
	if next.first == 0 {
		whole.flags, whole.unitBits, whole.size = s.flags, attribute[34]&0x0f, size64(le.Uint64(attribute[48:]))
	}
	whole.fragments = append(whole.fragments, next)
	return true
}

func (f *ntfsFile) describe(kind uint32, value []byte) {
	const nameAt, shortNames = 66, 2
	switch {
	case kind == attributeInformation:
		f.isHidden = extent.Little(value, 32).U32()&attributeHidden != 0
	case kind == attributeName && len(value) > nameAt && (f.name == "" || value[65] != shortNames):
		f.parent = int64(le.Uint64(value) & recordNumberMask)
		f.name = text.UTF16LE.Decode(extent.Little(value, nameAt).Take(2 * uint64(value[64])))
	}
}

// spaceOf maps a stream's stored bytes.
func (v *ntfs) spaceOf(s *ntfsStream) *space {
	const mostClusters = 1 << 32
	if s.record != nil {
		return s.record
	}
	stored := v.volume.mapped(s.size)
	slices.SortStableFunc(s.fragments, func(a, b fragment) int { return cmp.Compare(a.first, b.first) })
	for _, f := range s.fragments {
		at, cluster := f.first, int64(0)
		for runs := extent.Little(f.runs, 0); stored.w.step(); {
			widths := uint64(runs.U8())
			count := signed(runs.Take(widths & 0x0f))
			cluster += signed(runs.Take(widths >> 4))
			if runs.Short || count <= 0 || count > mostClusters-at || cluster < 0 || cluster > mostClusters {
				break
			}
			if isSparse := widths>>4 == 0; !isSparse {
				stored.add(at*v.clusterSize, cluster*v.clusterSize, count*v.clusterSize)
			}
			at += count
		}
	}
	return stored
}

func signed(littleEndian []byte) (n int64) {
	for i, b := range slices.Backward(littleEndian) {
		if i == len(littleEndian)-1 {
			n = int64(int8(b))
		} else {
			n = n<<8 | int64(b)
		}
	}
	return n
}

// compressedUnits reads a compressed stream, without end. A unit that has fewer clusters than its length holds LZNT1.
type compressedUnits struct {
	stored      *space
	unitLen, at int64
	unread      []byte
}

func (c *compressedUnits) Read(p []byte) (int, error) {
	if len(c.unread) == 0 {
		if err := c.advance(); err != nil {
			return 0, err
		}
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

func (c *compressedUnits) advance() (err error) {
	const mostUnitLen = 64 << 10
	if c.unitLen > mostUnitLen {
		return lz.ErrMalformed
	}
	var storedLen int64
	for r := range c.stored.within(c.at, c.unitLen) {
		storedLen += r.size
	}
	unit := make([]byte, c.unitLen)
	if n, _ := c.stored.ReadAt(unit[:storedLen], c.at); int64(n) < storedLen {
		return io.ErrUnexpectedEOF
	}
	c.at, c.unread = c.at+c.unitLen, unit
	if storedLen == c.unitLen {
		return nil
	}
	c.unread, err = lz.LZNT1(unit[:storedLen], len(unit))
	return err
}
