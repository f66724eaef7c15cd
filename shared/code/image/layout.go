package image

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"tribunal/shared/formats/extent"
)

const (
	maxLoadedBytes = 256 << 20
	maxSegments    = 256
)

// part is a segment that has not been read yet, with the bytes that the file holds of it.
type part struct {
	Segment
	held extent.Extent
}

func isMetadata(section string) bool {
	switch strings.TrimLeft(section, "._") {
	case "eh_frame", "eh_fram", "eh_frame_hdr", "gcc_except_table", "gcc_except_tab", "unwind_info", "gopclntab", "typelink",
		"itablink", "interp", "pdata", "xdata", "reloc", "rsrc", "idata", "edata":
		return true
	}
	return false
}

// sectionsOrSegments returns the sections if they show the code that the segments load: they must hold the entry point,
// agree on where its bytes are, and account for most of every executable segment.
func sectionsOrSegments(sections, segments []part, entry uint64) []part {
	// Headers and padding belong to no section.
	const slack = 64 << 10
	holdsEntry := func(s part) bool { return s.Code && (entry == 0 || entry-s.Addr < s.Size) }
	if len(sections) > maxSegments || !slices.ContainsFunc(sections, holdsEntry) {
		return segments
	}
	for _, segment := range segments {
		var covered int64
		for _, s := range sections {
			into := s.Addr - segment.Addr
			if !segment.Code || into >= uint64(segment.held.Size) {
				continue
			}
			if s.Code && s.Size > 0 && s.held.Offset != segment.held.Offset+int64(into) {
				return segments
			}
			covered += s.held.Size
		}
		if segment.Code && 2*covered+slack < segment.held.Size {
			return segments
		}
	}
	return sections
}

// mapSegments reads the parts' bytes. Where they overlap in memory, the one that starts later stands.
func (m *Image) mapSegments(file *io.SectionReader, parts []part) {
	parts = slices.DeleteFunc(parts, func(p part) bool { return p.Size == 0 || p.Addr+p.Size < p.Addr })
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.Addr, b.Addr) })
	var wanted []int64
	for i, p := range parts {
		if i+1 < len(parts) {
			p.Size = min(p.Size, parts[i+1].Addr-p.Addr)
		}
		want := int64(min(uint64(p.held.Size), p.Size))
		if p.Metadata && p.Name == ".rsrc" {
			want = 0
		}
		if p.Offset = p.held.Offset; len(m.Segments) == maxSegments {
			m.Skipped += want
		} else if p.Size > 0 {
			m.Segments, wanted = append(m.Segments, p.Segment), append(wanted, want)
		}
	}
	// Every part can claim the whole file, so its size is a bound too.
	half := min(maxLoadedBytes/2, 2*file.Size())
	// Data comes first, and gets at most half, since a program that is too large to load has more code than will be read.
	var room int64
	for _, code := range []bool{false, true} {
		room += half
		for i := range m.Segments {
			if s := &m.Segments[i]; s.Code == code {
				take := min(wanted[i], room)
				s.Data = extent.Extent{Offset: s.Offset, Size: take}.Bytes(file, take)
				room, m.Skipped = room-take, m.Skipped+wanted[i]-take
			}
		}
	}
}
