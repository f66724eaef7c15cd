package image

import (
	"encoding/binary"
	"io"
	"slices"

	"tribunal/shared/formats/pe"
)

func (m *Image) loadPE(file *io.SectionReader) error {
	f, err := pe.Read(file, file.Size())
	if err != nil {
		return damaged("the file has no PE header where its DOS header points")
	}
	m.Arch = map[uint16]Arch{pe.MachineI386: X86, pe.MachineAMD64: AMD64, pe.MachineARM64: ARM64}[f.Machine]
	if m.Missing = f.Missing; m.Arch == "" || onlyManaged(f) {
		return m.noCode(f.Machine != 0)
	}
	m.Base, m.Entry, m.Movable = f.ImageBase, uint64(f.Entry), f.Is64 && f.ImageBase >= 1<<32
	var parts []part
	var frames uint64
	for _, s := range f.Sections {
		size := max(uint64(s.VirtualSize), 1)
		if s.VirtualSize == 0 {
			size = uint64(s.Size)
		}
		code := s.Executable() || f.Entry != 0 && uint64(f.Entry-s.RVA) < size
		const discardable = 0x02000000
		if !code && s.Characteristics&discardable != 0 {
			continue
		}
		if s.Name == ".eh_frame" || s.Name == ".eh_fram" || !f.Is64 && s.Name == "/4" {
			frames = uint64(s.RVA)
		}
		parts = append(parts, part{Segment{Name: s.Name, Addr: uint64(s.RVA), Size: size, Code: code, Writable: s.Writable(), Metadata: !code && isMetadata(s.Name)}, s.Extent})
	}
	m.mapSegments(file, parts)
	for _, library := range slices.Concat(f.Imports, f.DelayImports) {
		for _, function := range library.Functions {
			m.Imports[uint64(function.Slot)] = function.Label()
		}
	}
	for _, export := range f.Exports {
		if addr := uint64(export.RVA); export.Forwarder == "" && m.IsCode(addr) {
			m.Exports = append(m.Exports, addr)
			if m.Names[addr] == "" {
				m.Names[addr] = export.Name
			}
		}
	}
	for _, callback := range f.TLSCallbacks {
		m.Early = append(m.Early, uint64(callback))
	}
	m.readFrames(frames)
	exceptions := f.Directories[pe.DirException]
	m.readUnwindTable(m.Slice(uint64(exceptions.RVA), int(exceptions.Size)))
	return nil
}

// onlyManaged reports a .NET assembly that declares itself free of machine code, and whose entry point agrees.
func onlyManaged(f *pe.File) bool {
	const flagsAt, ilOnly = 16, 1
	clr := f.Directories[pe.DirCLR].RVA
	header, entry := f.Data(clr, flagsAt+4), f.Data(f.Entry, 2)
	return clr != 0 && len(header) > flagsAt && header[flagsAt]&ilOnly != 0 && (f.Entry == 0 || string(entry) == "\xff\x25")
}

func (m *Image) readUnwindTable(rows []byte) {
	const chained = 0x20
	field := func(i int) uint64 { return uint64(binary.LittleEndian.Uint32(rows[4*i:])) }
	for ; m.Arch == ARM64 && len(rows) >= 8 && len(m.Declared) < MaxFunctions; rows = rows[8:] {
		m.Declared = append(m.Declared, Range{Start: field(0)})
	}
	for ; m.Arch == AMD64 && len(rows) >= 12 && len(m.Declared) < MaxFunctions; rows = rows[12:] {
		info, last := m.Bytes(field(2)), len(m.Declared)-1
		continues := field(2)&1 != 0 || len(info) > 0 && info[0]&chained != 0
		if continues && last >= 0 && m.Declared[last].End == field(0) {
			m.Declared[last].End = field(1)
		} else {
			m.Declared = append(m.Declared, Range{field(0), field(1)})
		}
	}
}
