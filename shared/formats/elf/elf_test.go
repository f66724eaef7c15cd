package elf_test

import (
	"bytes"
	stdelf "debug/elf"
	"encoding/binary"
	"fmt"
	"testing"

	"tribunal/shared/formats/elf"
	"tribunal/specimens/packages"
)

func TestFieldsThatTheLoaderIgnoresHideNoImports(t *testing.T) {
	const base, loadAt, dynamicAt = 0x400000, 64, 64 + 56
	le := binary.LittleEndian
	data := packages.ELF{Needed: "libc.so.6", Imports: []string{"puts", "execve"}}.Bytes()
	symbols := le.Uint64(data[le.Uint64(data[dynamicAt+8:])+24:])
	add := func(fields any) uint64 {
		at := len(data)
		data, _ = binary.Append(data, le, fields)
		return uint64(at)
	}
	// The names are said to take one byte, and a relocation names the last symbol.
	data = data[:len(data)-24]
	relocation := uint64(base + len(data) + 8 + 4*16)
	add([]uint64{1, uint64(stdelf.DT_JMPREL), relocation, uint64(stdelf.DT_PLTRELSZ), 24, uint64(stdelf.DT_PLTREL), uint64(stdelf.DT_RELA), 0, 0})
	add(stdelf.Rela64{Info: stdelf.R_INFO(2, 7)})
	le.PutUint64(data[loadAt+32:], uint64(len(data)))
	// The dynamic segment has a false offset, and the section of symbols a false size.
	le.PutUint64(data[dynamicAt+8:], 8)
	sections := add(stdelf.Section64{Type: uint32(stdelf.SHT_DYNSYM), Addr: symbols, Off: symbols - base, Size: 24})
	le.PutUint64(data[40:], sections)
	le.PutUint32(data[58:], 1<<16|64)

	f, err := elf.Read(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(f.Needed, f.Imports); got != "[libc.so.6] [puts execve]" {
		t.Errorf("got %s", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(packages.ELF{Needed: "libc.so.6", Imports: []string{"puts"}, Exports: []string{"main"}}.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := elf.Read(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		for _, s := range file.Segments {
			if s.Offset < 0 || s.Size < 0 || s.End() > int64(len(data)) {
				t.Fatalf("segment %+v leaves the file", s)
			}
		}
	})
}
