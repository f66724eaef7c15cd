package pe

import (
	"bytes"
	"io"

	"tribunal/shared/formats/extent"
)

const (
	maxNameLength   = 512
	maxTLSCallbacks = 256
)

// SectionAt returns the section that is mapped at an RVA, or nil.
func (f *File) SectionAt(rva uint32) *Section {
	var padded *Section
	for i := range f.Sections {
		s := &f.Sections[i]
		if rva < s.RVA {
			continue
		}
		if rva-s.RVA < s.VirtualSize {
			return s
		}
		if int64(rva-s.RVA) < s.Size {
			padded = s
		}
	}
	return padded
}

// Locate gives the bytes of the file behind a range of addresses, as far as its first section holds them.
func (f *File) Locate(rva, size uint32) extent.Extent {
	if s := f.SectionAt(rva); s != nil {
		into := int64(rva - s.RVA)
		if into >= s.Size {
			return extent.Extent{}
		}
		return extent.Extent{Offset: s.Offset + into, Size: min(int64(size), s.Size-into)}
	}
	// The first page holds the headers. A file with a small alignment is mapped just as it lies.
	if rva < max(f.SizeOfHeaders, page) || f.sectionAlignment < page {
		return extent.Within(uint64(rva), uint64(size), f.size)
	}
	return extent.Extent{}
}

// Data reads up to size bytes at an RVA. It never allocates more than the file holds there.
func (f *File) Data(rva, size uint32) []byte { return f.Locate(rva, size).Bytes(f.r, int64(size)) }

// memory serves one walk's many small reads by address.
type memory struct {
	*File
	pages io.ReaderAt
}

func (f *File) memory() memory { return memory{f, extent.NewPages(f.r, f.size)} }

// record returns exactly size bytes, with the zeros that the loader adds to a section, or nil.
func (m memory) record(rva, size uint32) []byte {
	data := m.Locate(rva, size).Bytes(m.pages, int64(size))
	if len(data) == int(size) {
		return data
	}
	if s := m.SectionAt(rva); s != nil && s.Size >= int64(s.RawSize) {
		return append(data, make([]byte, int(size)-len(data))...)
	}
	return nil
}

func (m memory) pointer(rva uint32) (uint64, bool) {
	switch data := m.record(rva, m.PointerSize()); len(data) {
	case 4:
		return uint64(le.Uint32(data)), true
	case 8:
		return le.Uint64(data), true
	}
	return 0, false
}

func (m memory) text(rva uint32) string {
	const usual = 64
	data := m.Locate(rva, usual).Bytes(m.pages, usual)
	if bytes.IndexByte(data, 0) < 0 {
		data = m.Locate(rva, maxNameLength).Bytes(m.pages, maxNameLength)
	}
	return beforeNUL(data)
}

func (m memory) tlsCallbacks() []uint32 {
	dir := m.Directories[DirTLS]
	if dir.RVA == 0 {
		return nil
	}
	list, ok := m.pointer(dir.RVA + 3*m.PointerSize())
	if !ok {
		m.Anomalies.Add("the TLS directory lies outside the file's content")
	}
	if list == 0 {
		return nil
	}
	var callbacks []uint32
	for i := range uint32(maxTLSCallbacks) {
		address, _ := m.pointer(uint32(list-m.ImageBase) + i*m.PointerSize())
		if address == 0 {
			return callbacks
		}
		callbacks = append(callbacks, uint32(address-m.ImageBase))
	}
	m.Anomalies.Add("the list of TLS callbacks does not end within %d entries", maxTLSCallbacks)
	return callbacks
}
