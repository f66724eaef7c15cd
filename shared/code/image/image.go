// Package image lays a PE, ELF or Mach-O program out in memory as a loader would, for reading only.
//
// An address is an RVA in a PE, and a virtual address in the other formats.
package image

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"tribunal/shared/coverage"
)

// Arch is an instruction set.
type Arch string

// The instruction sets that can be read.
const (
	X86   Arch = "x86"
	AMD64 Arch = "x86-64"
	ARM64 Arch = "arm64"
)

const (
	// MaxFunctions bounds the functions that are taken from a file's tables, and those that are found without them.
	MaxFunctions = 500_000
	// maxSymbols bounds each of the names, the imports and the initializers.
	maxSymbols = 100_000
)

var (
	// ErrNoCode means that the file has no machine code of a kind that can be read.
	ErrNoCode = errors.New("no x86, x86-64 or arm64 code")
	// ErrDamaged means that the file may have such code, and is too damaged for any of it to be read.
	ErrDamaged = errors.New("the program's code could not be read")
)

func damaged(cause string) error { return fmt.Errorf("%w: %s", ErrDamaged, cause) }

// noCode says why nothing was loaded. Foreign means that the headers got as far as naming another kind of program.
func (m *Image) noCode(foreign bool) error {
	switch {
	case !foreign && len(m.Missing) > 0:
		return damaged(m.Missing[0].Detail)
	case m.Skipped > 0:
		return damaged(fmt.Sprintf("it has none in its first %d sections", maxSegments))
	}
	return ErrNoCode
}

// Segment is a range of memory. Past its Data it holds zeros.
type Segment struct {
	Name       string
	Addr, Size uint64
	Offset     int64
	Data       []byte
	Code       bool
	Writable   bool
	// Metadata marks tables for the loader or the unwinder, and resources: not the program's own data.
	Metadata bool
}

// Range is a function that the file's own tables declare. End is zero when they give only its start.
type Range struct{ Start, End uint64 }

// Image is a loaded program.
type Image struct {
	Format string
	Arch   Arch
	// Base is what a pointer in the program adds to an address: the image base of a PE, and otherwise zero.
	Base uint64
	// Movable says that the program's code holds no absolute addresses.
	Movable  bool
	Segments []Segment
	Entry    uint64
	// Main is set when the format itself names the program's main function.
	Main uint64
	// GOT is the table that 32-bit position-independent code addresses its data from.
	GOT uint64
	// Imports names the function whose address the loader puts in each slot.
	Imports map[uint64]string
	Names   map[uint64]string
	Exports []uint64
	// Early lists the functions that run before the entry point.
	Early    []uint64
	Declared []Range
	Go       bool
	// Skipped counts the bytes that the bounds on memory left out.
	Skipped int64
	// Missing names content that the headers promise and that was not read.
	Missing coverage.Gaps
}

// Load reads a program of the file type "pe", "elf" or "macho". Of a damaged one, it reads what is there.
func Load(r io.ReaderAt, size int64, fileType string) (m *Image, err error) {
	m = &Image{Format: fileType, Imports: map[uint64]string{}, Names: map[uint64]string{}}
	file := io.NewSectionReader(r, 0, size)
	switch fileType {
	case "pe":
		err = m.loadPE(file)
	case "elf":
		err = m.loadELF(file)
	case "macho":
		err = m.loadMachO(file)
	default:
		err = ErrNoCode
	}
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(m.Segments, func(s Segment) bool { return s.Code && len(s.Data) > 0 }) {
		return nil, m.noCode(false)
	}
	m.readGoFunctions()
	return m, nil
}

// readInitializers reads a table of pointers to the functions that run before the entry point.
func (m *Image) readInitializers(table, size uint64) {
	width := uint64(m.PointerSize())
	for i := range min(size/width, maxSymbols) {
		if target, ok := m.Pointer(table + i*width); ok {
			m.Early = append(m.Early, target)
		}
	}
}

// Segment returns the segment that holds the address, or nil.
func (m *Image) Segment(addr uint64) *Segment {
	low, high := 0, len(m.Segments)
	for low < high {
		if middle := (low + high) / 2; m.Segments[middle].Addr <= addr {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low > 0 && addr-m.Segments[low-1].Addr < m.Segments[low-1].Size {
		return &m.Segments[low-1]
	}
	return nil
}

// Bytes returns the file's bytes from the address to the end of its segment. Callers must not change them.
func (m *Image) Bytes(addr uint64) []byte {
	if s := m.Segment(addr); s != nil && addr-s.Addr < uint64(len(s.Data)) {
		return s.Data[addr-s.Addr:]
	}
	return nil
}

// Slice is Bytes, cut to at most n.
func (m *Image) Slice(addr uint64, n int) []byte {
	data := m.Bytes(addr)
	return data[:min(len(data), max(n, 0))]
}

// IsCode reports whether the file has executable bytes at the address.
func (m *Image) IsCode(addr uint64) bool {
	s := m.Segment(addr)
	return s != nil && s.Code && addr-s.Addr < uint64(len(s.Data))
}

// PointerSize is 4 or 8.
func (m *Image) PointerSize() int {
	if m.Arch == X86 {
		return 4
	}
	return 8
}

// Pointer returns the address that the pointer stored at addr points to, if that is in the image.
func (m *Image) Pointer(addr uint64) (uint64, bool) {
	value := m.word(m.Bytes(addr))
	return value - m.Base, value != 0 && m.Segment(value-m.Base) != nil
}

func (m *Image) word(data []byte) uint64 {
	switch {
	case len(data) < m.PointerSize():
		return 0
	case m.Arch == X86:
		return uint64(binary.LittleEndian.Uint32(data))
	}
	return binary.LittleEndian.Uint64(data)
}

func (m *Image) relocate(addr, value uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], value)
	copy(m.Bytes(addr), word[:m.PointerSize()])
}

// FromOffset returns the address at which a file offset is loaded.
func (m *Image) FromOffset(offset int64) (uint64, bool) {
	for _, s := range m.Segments {
		if offset >= s.Offset && offset-s.Offset < int64(len(s.Data)) {
			return s.Addr + uint64(offset-s.Offset), true
		}
	}
	return 0, false
}

// Hex writes an address in its one form.
func Hex(addr uint64) string { return fmt.Sprintf("0x%x", addr) }
