package image

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
	"runtime"
	"slices"
	"testing"

	"tribunal/shared/formats/extent"
	"tribunal/specimens/packages"
)

const base = 0x400000

func little(fields ...any) (data []byte) {
	for _, field := range fields {
		data, _ = binary.Append(data, binary.LittleEndian, field) // Every field has a fixed size.
	}
	return data
}

func load(fileType string, data []byte) (*Image, error) {
	return Load(bytes.NewReader(data), int64(len(data)), fileType)
}

// elfFile has a body that is loaded at base+64, which is its entry point. The first section holds the names.
func elfFile(body []byte, segments []elf.Prog64, sections ...elf.Section64) []byte {
	size := uint64(64 + len(body))
	segments = append(segments, elf.Prog64{Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_X), Vaddr: base, Filesz: size, Memsz: size})
	header := elf.Header64{
		Type: uint16(elf.ET_EXEC), Machine: uint16(elf.EM_X86_64), Version: 1, Entry: base + 64, Ehsize: 64,
		Phoff: size, Phentsize: 56, Phnum: uint16(len(segments)), Shoff: size + 56*uint64(len(segments)), Shentsize: 64, Shnum: uint16(len(sections)),
	}
	copy(header.Ident[:], "\x7fELF\x02\x01\x01")
	return little(header, body, segments, sections)
}

// machOFile has one segment, with no sections, that loads the whole file. The body comes at the offset machOBody.
func machOFile(body []byte, commands ...[]byte) []byte {
	size, all := uint64(machOBody+len(body)), slices.Concat(commands...)
	head := little([]uint32{0xfeedfacf, 0x1000007, 3, 2, uint32(1 + len(commands)), uint32(72 + len(all)), 0, 0, 0x19, 72},
		[16]byte{}, []uint64{base, size, 0, size}, []uint32{5, 5, 0, 0}, all)
	return slices.Concat(head, make([]byte, machOBody-len(head)), body)
}

const machOBody = 8192

func TestRepeatedAndOverlappingTablesCostLittle(t *testing.T) {
	const size, many = 128 << 10, 500
	long := append(bytes.Repeat([]byte("a"), size-1), 0)
	names := elf.Section64{Type: uint32(elf.SHT_STRTAB), Off: 64, Size: size}
	var segments []elf.Prog64
	for i := range uint64(200) {
		segments = append(segments, elf.Prog64{Type: uint32(elf.PT_LOAD), Vaddr: 2*base + i*size, Filesz: size, Memsz: size})
	}
	for name, c := range map[string]struct {
		fileType string
		data     []byte
	}{
		"sections with one long name": {"elf", elfFile(long, nil, slices.Repeat([]elf.Section64{names}, many)...)},
		"segments of the same bytes":  {"elf", elfFile(long, segments)},
		"symbols with one long name": {"macho", machOFile(
			append(long, bytes.Repeat(little(uint32(0), []uint8{0x0f, 1, 0, 0}, uint64(base)), many)...),
			little([]uint32{0x2, 24, machOBody + size, many, machOBody, size}))},
		"function starts given again and again": {"macho", machOFile(make([]byte, size), slices.Repeat([][]byte{little([]uint32{0x26, 16, machOBody, size})}, many)...)},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		m, err := load(c.fileType, c.data)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err != nil || !m.IsCode(base+64) || used > 20*uint64(len(c.data)) {
			t.Errorf("%s: %d bytes made it allocate %d (%v)", name, len(c.data), used, err)
		}
	}
}

func TestFalseELFSectionsHideNoCode(t *testing.T) {
	body := append([]byte{0xf4}, make([]byte, 128<<10)...)
	code := elf.Section64{Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_ALLOC | elf.SHF_EXECINSTR), Addr: base + 64, Off: 64, Size: uint64(len(body))}
	elsewhere, short := code, code
	elsewhere.Off, short.Size = 65, 1
	for name, section := range map[string]elf.Section64{"true": code, "other bytes": elsewhere, "only the entry point": short} {
		m, err := load("elf", elfFile(body, nil, section))
		if err != nil || !bytes.Equal(m.Bytes(m.Entry), body) {
			t.Fatalf("%s: the code was not loaded (%v)", name, err)
		}
		if bySections := m.Segments[0].Addr == code.Addr; bySections != (name == "true") {
			t.Errorf("%s: the layout starts at %#x", name, m.Segments[0].Addr)
		}
	}
}

func TestSectionsPastTheLimitAreCounted(t *testing.T) {
	data := make([]byte, 1024)
	var parts []part
	for i := range uint64(maxSegments + 3) {
		parts = append(parts, part{Segment{Addr: 10 * i, Size: 1}, extent.Extent{Size: 1}})
	}
	m := &Image{}
	if m.mapSegments(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), parts); m.Skipped != 3 || !errors.Is(m.noCode(false), ErrDamaged) {
		t.Errorf("%d bytes were skipped, and with no code it says: %v", m.Skipped, m.noCode(false))
	}
}

func TestDamageIsToldFromHavingNoCode(t *testing.T) {
	program := packages.MachO{Imports: []string{"puts"}, Body: []byte("code")}.Bytes()
	if m, err := load("macho", program[:1030]); err != nil || len(m.Missing) == 0 || !m.IsCode(1<<32+1024) {
		t.Errorf("a program that has lost only its tables gave %v", err)
	}
	mips := packages.ELF{}.Bytes()
	mips[18] = byte(elf.EM_MIPS)
	for name, c := range map[string]struct {
		fileType string
		data     []byte
		want     error
	}{
		"Mach-O cut in its commands": {"macho", program[:100], ErrDamaged},
		"universal with no image":    {"macho", packages.Universal(program)[:100], ErrDamaged},
		"ELF cut in its header":      {"elf", mips[:10], ErrDamaged},
		"PE cut before its header":   {"pe", packages.PE{}.Bytes()[:60], ErrDamaged},
		"PE cut before its code":     {"pe", packages.PE{}.Bytes()[:0x400], ErrDamaged},
		"another processor":          {"elf", mips, ErrNoCode},
		"another processor, cut off": {"elf", mips[:200], ErrNoCode},
	} {
		if _, err := load(c.fileType, c.data); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
