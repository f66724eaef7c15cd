package image

import (
	"bytes"
	"encoding/binary"
	"strings"
	"sync"

	"tribunal/shared/formats/extent"
)

const (
	goTable116 = 0xfffffffa
	goTable118 = 0xfffffff0
	goTable120 = 0xfffffff1

	maxGoHeaderTries = 64
)

// readGoFunctions finds the table of functions that the Go runtime keeps, and that stripping leaves.
func (m *Image) readGoFunctions() {
	textStart := sync.OnceValue(m.goTextStart)
	for _, s := range m.Segments {
		if (s.Name == ".gopclntab" || s.Name == "__gopclntab") && m.readGoTable(s.Data, textStart) {
			return
		}
	}
	quantum := byte(1)
	if m.Arch == ARM64 {
		quantum = 4
	}
	tries := 0
	for _, s := range m.Segments {
		if s.Code && s.Name != "" {
			continue
		}
		for _, first := range []byte{goTable120 & 0xff, goTable118 & 0xff, goTable116 & 0xff} {
			header := []byte{first, 0xff, 0xff, 0xff, 0, 0, quantum, byte(m.PointerSize())}
			for data := s.Data; tries < maxGoHeaderTries; tries++ {
				at := bytes.Index(data, header)
				if at < 0 {
					break
				}
				if m.readGoTable(data[at:], textStart) {
					return
				}
				data = data[at+1:]
			}
		}
	}
}

func (m *Image) readGoTable(table []byte, textStart func() uint64) bool {
	size := uint64(m.PointerSize())
	if uint64(len(table)) < 8+8*size {
		return false
	}
	field := func(i uint64) uint64 { return m.word(table[8+i*size:]) }
	count, namesAt, rowsAt, width, text := field(0), field(3), field(7), uint64(4), field(2)-m.Base
	read := func(data []byte) uint64 { return uint64(binary.LittleEndian.Uint32(data)) }
	if binary.LittleEndian.Uint32(table) == goTable116 {
		namesAt, rowsAt, width, text, read = field(2), field(6), size, -m.Base, m.word
	} else if !m.IsCode(text) {
		text = textStart()
	}
	length := uint64(len(table))
	if count == 0 || namesAt >= length || rowsAt >= length || (2*count+1)*width > length-rowsAt {
		return false
	}
	names, rows := table[namesAt:], table[rowsAt:]
	if !m.IsCode(text + read(rows)) {
		return false
	}
	count = min(count, MaxFunctions)
	if namesAt < rowsAt {
		names = table[namesAt:rowsAt]
	}
	shared := string(names) // One copy, since every function can point to the same long name.
	declared := make([]Range, 0, count)
	if len(m.Names) == 0 {
		m.Names = make(map[uint64]string, count)
	}
	for i := range count {
		row := rows[2*i*width:]
		start, record := text+read(row), read(row[width:])
		declared = append(declared, Range{start, text + read(row[2*width:])})
		if record < uint64(len(rows))-width-4 {
			if name := uint64(binary.LittleEndian.Uint32(rows[record+width:])); name < uint64(len(names)) {
				m.Names[start], _, _ = strings.Cut(shared[name:min(name+extent.MaxName, uint64(len(shared)))], "\x00")
			}
		}
	}
	m.Declared, m.Go = append(declared, m.Declared...), true
	return true
}

// goTextStart finds where Go's code starts when the table no longer says, as from Go 1.26. The runtime's module
// record then does: it begins with a pointer to the table, and has the start as its 23rd word.
func (m *Image) goTextStart() uint64 {
	const textField = 22
	size := m.PointerSize()
	var firstCode uint64
	for _, s := range m.Segments {
		if s.Code {
			if firstCode == 0 || s.Name == ".text" || s.Name == "__text" {
				firstCode = s.Addr
			}
			continue
		}
		if s.Name != ".go.module" && s.Name != "__go_module" && s.Name != ".data" && s.Name != ".noptrdata" {
			continue
		}
		for at := 0; at+(textField+1)*size <= len(s.Data); at += size {
			header := m.Slice(m.word(s.Data[at:])-m.Base, 4)
			if len(header) == 4 && binary.LittleEndian.Uint32(header) == goTable120 {
				if text := m.word(s.Data[at+textField*size:]) - m.Base; m.IsCode(text) {
					return text
				}
			}
		}
	}
	return firstCode
}
