package image

import (
	"encoding/binary"
	"io"
	"slices"
	"strings"

	"tribunal/shared/formats/macho"
)

const maxLinkEditBytes = 16 << 20

func (m *Image) loadMachO(file *io.SectionReader) error {
	f, err := macho.Read(file, file.Size())
	if err != nil {
		return damaged(err.Error())
	}
	m.Missing, m.Movable = f.Missing, true
	var chosen *macho.Image
	for _, image := range f.Images {
		if arch := Arch(image.CPU); m.Arch != ARM64 && (arch == ARM64 || arch == AMD64) && image.Type != "object" {
			chosen, m.Arch = image, arch
		}
	}
	if chosen == nil {
		return m.noCode(len(f.Images) > 0 && !f.Universal && len(f.Images[0].Segments) > 0)
	}
	// Offsets count from the segment that holds the header.
	var base uint64
	if at := slices.IndexFunc(chosen.Segments, func(s macho.Region) bool { return s.Size > 0 && s.Offset == chosen.Offset }); at >= 0 {
		base = chosen.Segments[at].Address
	}
	if chosen.Entry != 0 {
		m.Entry, m.Main = base+chosen.Entry, base+chosen.Entry
	}
	m.mapSegments(file, machOParts(chosen, m.Entry))
	m.readFunctionStarts(chosen.FunctionStarts.Bytes(file, maxLinkEditBytes), base)
	m.applyChainedFixups(chosen.ChainedFixups.Bytes(file, maxLinkEditBytes), base)
	m.readMachOSymbols(chosen)
	if at := slices.IndexFunc(chosen.Sections, macho.Region.ListsInitializers); at >= 0 {
		m.readInitializers(chosen.Sections[at].Address, chosen.Sections[at].MemorySize)
	}
	return nil
}

func machOParts(image *macho.Image, entry uint64) []part {
	var sections, segments []part
	for _, s := range image.Sections {
		if segment, name, _ := strings.Cut(s.Name, ","); segment != "__DWARF" {
			sections = append(sections, part{Segment{Name: name, Addr: s.Address, Size: s.MemorySize, Code: s.HasInstructions(), Writable: segment == "__DATA", Metadata: isMetadata(name)}, s.Extent})
		}
	}
	for _, s := range image.Segments {
		if s.Size > 0 && s.Name != "__LINKEDIT" {
			segments = append(segments, part{Segment{Addr: s.Address, Size: s.MemorySize, Code: s.Executable, Writable: s.Name == "__DATA"}, s.Extent})
		}
	}
	return sectionsOrSegments(sections, segments, entry)
}

func (m *Image) readFunctionStarts(table []byte, addr uint64) {
	for len(m.Declared) < MaxFunctions {
		step, n := binary.Uvarint(table)
		if step == 0 {
			return
		}
		addr, table = addr+step, table[n:]
		m.Declared = append(m.Declared, Range{Start: addr})
	}
}

// applyChainedFixups turns the linked lists that newer linkers leave in data into plain pointers.
func (m *Image) applyChainedFixups(table []byte, base uint64) {
	const formatAddress, formatOffset, noFixups, maxFixups = 2, 6, 0xffff, 2_000_000
	field := func(at, size uint64) uint64 {
		var word [8]byte
		if at < uint64(len(table)) {
			copy(word[:size], table[at:])
		}
		return binary.LittleEndian.Uint64(word[:])
	}
	starts, budget := field(4, 4), maxFixups
	for i := range min(field(starts, 4), maxSegments) {
		segment := starts + field(starts+4+4*i, 4)
		format := field(segment+6, 2)
		if segment == starts || format != formatAddress && format != formatOffset {
			continue
		}
		for page := range field(segment+20, 2) {
			first := field(segment+22+2*page, 2)
			addr := base + field(segment+8, 8) + page*field(segment+4, 2) + first
			for more := first != noFixups; more && budget > 0; budget-- {
				link := m.word(m.Bytes(addr))
				target := link & (1<<36 - 1)
				if link>>63 != 0 {
					target = 0
				} else if format == formatOffset {
					target += base
				}
				m.relocate(addr, target)
				step := link >> 51 & 0xfff
				addr, more = addr+4*step, step != 0
			}
		}
	}
}

func (m *Image) readMachOSymbols(image *macho.Image) {
	for s := range image.Symbols() {
		if len(m.Names) >= maxSymbols {
			break
		}
		if !m.IsCode(s.Address) {
			continue
		}
		if m.Names[s.Address] = s.Name; s.External && image.Type != "executable" {
			m.Exports = append(m.Exports, s.Address)
		}
	}
	for slot, name := range image.Slots() {
		if len(m.Imports) >= maxSymbols {
			break
		}
		m.Imports[slot] = name
	}
}
