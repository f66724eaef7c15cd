package packages

import (
	"slices"
	"strconv"
	"strings"
)

// The characteristics of a PE section.
const (
	Code         = 0x60000020
	Data         = 0xc0000040
	WritableCode = 0xe0000020
)

const (
	peHeaderSize = 0x400
	peImageBase  = 0x400000
	pePage       = 0x1000
	peSector     = 0x200
)

// PE describes a Windows program. The zero value is an x86 console program that returns at once.
type PE struct {
	Is64, DLL bool
	// Sections come after .text, which holds the entry point, and before .rdata, which holds the tables.
	Sections []Section
	// Imports and DelayImports name a function by its name, or by "#" and its ordinal.
	Imports, DelayImports []Library
	Exports               []string
	// Resources have the type RCDATA, and are numbered from 1.
	Resources   [][]byte
	Company     string
	DebugPath   string
	TLSCallback bool
	DotNet      *DotNet
	Overlay     []byte
}

// Section is a section of a PE file.
type Section struct {
	Name            string
	Data            []byte
	VirtualSize     int
	Characteristics uint32
}

// Library is a DLL and the functions taken from it.
type Library struct {
	Name      string
	Functions []string
}

// Bytes builds the file. Whatever it imports, its only code is a return instruction.
func (p PE) Bytes() []byte {
	var headers, body []byte
	rva := pePage
	place := func(s Section) {
		raw, size := padded(s.Data, peSector), max(s.VirtualSize, len(s.Data), 1)
		headers = append(headers, little(fixed(s.Name, 8), size, rva, len(raw), peHeaderSize+len(body), [12]byte{}, s.Characteristics)...)
		body, rva = append(body, raw...), rva+alignUp(size, pePage)
	}
	place(Section{Name: ".text", Data: []byte{0x31, 0xc0, 0xc3}, Characteristics: Code})
	for _, s := range p.Sections {
		place(s)
	}
	tables := &area{base: rva, data: make([]byte, 4)}
	directories := p.tables(tables, peHeaderSize+len(body))
	place(Section{Name: ".rdata", Data: tables.data, Characteristics: Data})

	machine, characteristics, start := u16(0x14c), u16(0x0102), little(u16(0x10b), [14]byte{}, pePage, pePage, 0, peImageBase)
	if p.Is64 {
		machine, characteristics, start = 0x8664, 0x0022, little(u16(0x20b), [14]byte{}, pePage, pePage, u64(peImageBase))
	}
	if p.DLL {
		characteristics |= 0x2000
	}
	optional := little(start, pePage, peSector, 6, 0, 6, 0, rva, peHeaderSize, 0, u16(3), u16(0),
		p.pointer(1<<20), p.pointer(pePage), p.pointer(1<<20), p.pointer(pePage), 0, 16, directories)
	header := little(fixed("MZ", 60), 64, "PE\x00\x00", machine, u16(len(p.Sections)+2), 1_700_000_000, u64(0), u16(len(optional)), characteristics, optional, headers)
	return slices.Concat(padded(header, peHeaderSize), body, p.Overlay)
}

func (p PE) pointer(value int) []byte {
	if p.Is64 {
		return little(u64(value))
	}
	return little(value)
}

func (p PE) tables(a *area, fileOffset int) (directories [16][2]u32) {
	set := func(index int, data []byte) { directories[index] = [2]u32{u32(a.add(data)), u32(len(data))} }
	var imports, delayed []byte
	for _, l := range p.Imports {
		imports = append(imports, little(p.thunks(a, l), 0, 0, a.add(little(l.Name, "\x00")), p.thunks(a, l))...)
	}
	for _, l := range p.DelayImports {
		delayed = append(delayed, little(1, a.add(little(l.Name, "\x00")), 0, p.thunks(a, l), p.thunks(a, l), 0, 0, 0)...)
	}
	if imports != nil {
		set(1, little(imports, [20]byte{}))
	}
	if delayed != nil {
		set(13, little(delayed, [32]byte{}))
	}
	if n := len(p.Exports); n > 0 {
		var addresses, names, ordinals []byte
		for i, name := range p.Exports {
			addresses, names, ordinals = little(addresses, pePage), little(names, a.add(little(name, "\x00"))), little(ordinals, u16(i))
		}
		set(0, little(0, 0, 0, a.add(little("specimen.dll\x00")), 1, n, n, a.add(addresses), a.add(names), a.add(ordinals)))
	}
	if len(p.Resources) > 0 || p.Company != "" {
		set(2, p.resourceTree(a))
	}
	if p.DebugPath != "" {
		record := little("RSDS", [20]byte{}, p.DebugPath, "\x00")
		at := a.add(record)
		set(6, little(0, 0, 0, 2, len(record), at, at-a.base+fileOffset))
	}
	if p.TLSCallback {
		callbacks := a.add(little(p.pointer(peImageBase+pePage), p.pointer(0)))
		set(9, little(p.pointer(0), p.pointer(0), p.pointer(peImageBase+a.base), p.pointer(peImageBase+callbacks), 0, 0))
	}
	if p.DotNet != nil {
		metadata := p.DotNet.metadata(a)
		set(14, little(72, u16(2), u16(5), a.add(metadata), len(metadata), 1, p.DotNet.entry(), [48]byte{}))
	}
	return directories
}

func (p PE) thunks(a *area, l Library) int {
	var table []byte
	for _, name := range l.Functions {
		if ordinal, err := strconv.Atoi(strings.TrimPrefix(name, "#")); err == nil {
			table = append(table, p.pointer(ordinal)...)
			table[len(table)-1] = 0x80
		} else {
			table = append(table, p.pointer(a.add(little(u16(0), name, "\x00")))...)
		}
	}
	return a.add(append(table, p.pointer(0)...))
}

func (p PE) resourceTree(a *area) []byte {
	const subdirectory, rcdata, version = u32(1 << 31), 10, 16
	tree := &area{data: make([]byte, 32)}
	branch := func(contents [][]byte) u32 {
		entries := little([14]byte{}, u16(len(contents)))
		for i, content := range contents {
			leaf := tree.add(little(a.add(content), len(content), 0, 0))
			entries = little(entries, i+1, subdirectory|u32(tree.add(little([14]byte{}, u16(1), 1033, leaf))))
		}
		return subdirectory | u32(tree.add(entries))
	}
	company := versionBlock("CompanyName", wide(p.Company+"\x00"))
	info := versionBlock("VS_VERSION_INFO", versionBlock("StringFileInfo", versionBlock("040904b0", company)))
	root := little([14]byte{}, u16(2), rcdata, branch(p.Resources), version, branch([][]byte{info}))
	copy(tree.data, root)
	return tree.data
}

func versionBlock(key string, body []byte) []byte {
	block := little(padded(little(0, u16(1), wide(key+"\x00")), 4), body)
	le.PutUint16(block, u16(len(block)))
	return padded(block, 4)
}
