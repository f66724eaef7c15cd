package image

import (
	"debug/elf"
	"encoding/binary"
	"io"
	"slices"

	elffile "tribunal/shared/formats/elf"
	"tribunal/shared/formats/extent"
)

func (m *Image) loadELF(file *io.SectionReader) error {
	f, err := elffile.Read(file, file.Size())
	if err != nil {
		return damaged(err.Error())
	}
	m.Arch = map[elf.Machine]Arch{elf.EM_386: X86, elf.EM_X86_64: AMD64, elf.EM_AARCH64: ARM64}[f.Machine]
	if m.Missing = f.Missing; m.Arch == "" || f.Order != binary.LittleEndian || f.Type != elf.ET_EXEC && f.Type != elf.ET_DYN {
		return m.noCode(f.Machine != elf.EM_NONE)
	}
	m.Entry, m.Movable = f.Entry, f.Type == elf.ET_DYN
	m.mapSegments(file, elfParts(f))
	if dynamic, ok := f.Segment(elf.PT_DYNAMIC); ok {
		m.readDynamic(dynamic.Address)
	}
	section := func(name string) int {
		return slices.IndexFunc(f.Sections, func(s elffile.Section) bool { return s.Name == name })
	}
	for _, name := range []string{".got.plt", ".got"} {
		if at := section(name); at >= 0 && m.GOT == 0 { // a program that imports nothing does not declare it
			m.GOT = f.Sections[at].Address
		}
	}
	if at := section(".eh_frame"); at >= 0 {
		m.readFrames(f.Sections[at].Address)
	} else if frames, ok := f.Segment(elf.PT_GNU_EH_FRAME); ok {
		if header := m.Bytes(frames.Address); len(header) >= 8 && header[1] == relative32 {
			m.readFrames(frames.Address + 4 + uint64(int32(binary.LittleEndian.Uint32(header[4:]))))
		}
	}
	m.nameELFFunctions(f, elf.SHT_DYNSYM)
	if section(".gopclntab") < 0 {
		m.nameELFFunctions(f, elf.SHT_SYMTAB)
	}
	return nil
}

// elfParts prefers sections, which tell code from data. The kernel ignores them, so they can be false.
func elfParts(f *elffile.File) []part {
	var sections, segments []part
	for _, s := range f.Sections {
		if s.Flags&elf.SHF_ALLOC != 0 && s.Flags&elf.SHF_TLS == 0 {
			metadata := s.Type != elf.SHT_PROGBITS && s.Type != elf.SHT_NOBITS || isMetadata(s.Name)
			sections = append(sections, part{Segment{Name: s.Name, Addr: s.Address, Size: s.MemorySize, Code: s.Flags&elf.SHF_EXECINSTR != 0, Writable: s.Flags&elf.SHF_WRITE != 0, Metadata: metadata}, s.Extent})
		}
	}
	for _, s := range f.Segments {
		if s.Type == elf.PT_LOAD {
			segments = append(segments, part{Segment{Addr: s.Address, Size: s.MemorySize, Code: s.Flags&elf.PF_X != 0, Writable: s.Flags&elf.PF_W != 0}, s.Extent})
		}
	}
	return sectionsOrSegments(sections, segments, f.Entry)
}

func (m *Image) readDynamic(addr uint64) {
	size := m.PointerSize()
	tags := map[elf.DynTag]uint64{}
	for data := m.Slice(addr, 1<<16); len(data) >= 2*size && m.word(data) != 0; data = data[2*size:] {
		tags[elf.DynTag(m.word(data))] = m.word(data[size:])
	}
	m.GOT = tags[elf.DT_PLTGOT]
	symbols, names := m.Bytes(tags[elf.DT_SYMTAB]), m.Bytes(tags[elf.DT_STRTAB])
	m.applyRelocations(m.Slice(tags[elf.DT_RELA], int(tags[elf.DT_RELASZ])), true, symbols, names)
	m.applyRelocations(m.Slice(tags[elf.DT_REL], int(tags[elf.DT_RELSZ])), false, symbols, names)
	m.applyRelocations(m.Slice(tags[elf.DT_JMPREL], int(tags[elf.DT_PLTRELSZ])), m.Arch != X86, symbols, names)
	m.readInitializers(tags[elf.DT_INIT_ARRAY], tags[elf.DT_INIT_ARRAYSZ])
}

func (m *Image) applyRelocations(table []byte, hasAddend bool, symbols, names []byte) {
	size := m.PointerSize()
	rowSize, symbolSize, valueAt, sectionAt, infoAt, shift := 2*size, uint64(24), 8, 6, 4, 32
	if hasAddend {
		rowSize += size
	}
	if m.Arch == X86 {
		symbolSize, valueAt, sectionAt, infoAt, shift = 16, 4, 14, 12, 8
	}
	for ; len(table) >= rowSize; table = table[rowSize:] {
		slot, info := m.word(table), m.word(table[size:])
		at, kind := info>>shift*symbolSize, info&(1<<shift-1)
		if at == 0 {
			if hasAddend && (kind == uint64(elf.R_X86_64_RELATIVE) || kind == uint64(elf.R_AARCH64_RELATIVE)) {
				m.relocate(slot, m.word(table[2*size:]))
			}
			continue
		}
		if at+symbolSize > uint64(len(symbols)) {
			continue
		}
		symbol := symbols[at:]
		name := uint64(binary.LittleEndian.Uint32(symbol))
		switch {
		case binary.LittleEndian.Uint16(symbol[sectionAt:]) != 0:
			if value := m.word(symbol[valueAt:]); value != slot {
				m.relocate(slot, value)
			}
		case elf.ST_TYPE(symbol[infoAt]) != elf.STT_OBJECT && len(m.Imports) < maxSymbols:
			m.Imports[slot] = extent.Name(names, name)
		}
	}
}

func (m *Image) nameELFFunctions(f *elffile.File, table elf.SectionType) {
	for addr, name := range f.Functions(table) {
		if len(m.Names) >= maxSymbols {
			return
		}
		if m.Names[addr] != "" {
			continue
		}
		if m.Names[addr] = name; table == elf.SHT_DYNSYM {
			m.Exports = append(m.Exports, addr)
		}
	}
}
