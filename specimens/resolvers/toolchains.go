package resolvers

import (
	"bytes"
	"debug/elf"
	"debug/pe"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Toolchain is a compiler for one target.
type Toolchain struct {
	Name, FileType string
	// Command compiles and links, and Strip removes the symbols.
	Command []string
	Strip   string
}

// Levels are the optimisation levels.
var Levels = []string{"-O0", "-O1", "-O2", "-O3", "-Os"}

// Toolchains returns gcc and clang, for Windows and ELF, in 64 and 32 bits. The 32-bit ELF programs have no C library.
func Toolchains() []Toolchain {
	const bare = " -m32 -msse2 -nostdlib -ffreestanding -Wl,-e,main -Wl,--unresolved-symbols=ignore-all"
	toolchain := func(name, fileType, strip, command string) Toolchain {
		return Toolchain{name, fileType, strings.Fields(command), strip}
	}
	return []Toolchain{
		toolchain("gcc-pe64", "pe", "x86_64-w64-mingw32-strip", "x86_64-w64-mingw32-gcc"),
		toolchain("gcc-pe32", "pe", "i686-w64-mingw32-strip", "i686-w64-mingw32-gcc"),
		toolchain("clang-pe64", "pe", "x86_64-w64-mingw32-strip", "clang --target=x86_64-w64-mingw32"+libgcc("x86_64")),
		toolchain("clang-pe32", "pe", "i686-w64-mingw32-strip", "clang --target=i686-w64-mingw32"+libgcc("i686")),
		toolchain("gcc-elf64", "elf", "strip", "gcc"),
		toolchain("gcc-elf32", "elf", "strip", "gcc"+bare),
		toolchain("clang-elf64", "elf", "strip", "clang"),
		toolchain("clang-elf32", "elf", "strip", "clang -fno-pie -no-pie"+bare),
	}
}

// libgcc is the flag by which clang finds MinGW's runtime. Without MinGW, the linker says what is missing.
func libgcc(arch string) string {
	path, _ := exec.Command(arch+"-w64-mingw32-gcc", "-print-libgcc-file-name").Output()
	return " -L" + filepath.Dir(string(path))
}

// Built is a stripped program. Symbols names its functions, as its twin has them.
type Built struct {
	FileType string
	Bytes    []byte
	Symbols  map[uint64]string
}

// Compile builds C source. The flags follow it, so they may name libraries.
func (t Toolchain) Compile(source string, flags ...string) (built Built, err error) {
	dir, err := os.MkdirTemp("", "specimen")
	if err != nil {
		return built, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "program.c"), []byte(source), 0o600); err != nil {
		return built, err
	}
	for _, command := range [][]string{slices.Concat(t.Command, []string{"-w", "-o", "twin.exe", "program.c"}, flags), {t.Strip, "-o", "stripped.exe", "twin.exe"}} {
		run := exec.Command(command[0], command[1:]...)
		run.Dir = dir
		if said, err := run.CombinedOutput(); err != nil {
			return built, fmt.Errorf("%s: %w\n%s", command[0], err, said)
		}
	}
	twin, err := os.ReadFile(filepath.Join(dir, "twin.exe"))
	if err != nil {
		return built, err
	}
	built.FileType = t.FileType
	if built.Symbols, err = symbols(t.FileType, twin); err != nil {
		return built, err
	}
	built.Bytes, err = os.ReadFile(filepath.Join(dir, "stripped.exe"))
	return built, err
}

func symbols(fileType string, twin []byte) (map[uint64]string, error) {
	const function = 0x20
	names := map[uint64]string{}
	if fileType == "pe" {
		f, err := pe.NewFile(bytes.NewReader(twin))
		if err != nil {
			return nil, err
		}
		for _, s := range f.Symbols {
			if s.Type == function && s.SectionNumber > 0 {
				names[uint64(f.Sections[s.SectionNumber-1].VirtualAddress+s.Value)] = strings.TrimPrefix(s.Name, "_")
			}
		}
		return names, nil
	}
	f, err := elf.NewFile(bytes.NewReader(twin))
	if err != nil {
		return nil, err
	}
	all, err := f.Symbols()
	for _, s := range all {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Value != 0 {
			names[s.Value] = s.Name
		}
	}
	return names, err
}

// Holder returns the start of the twin's function that holds an address.
func (b Built) Holder(addr uint64) (start uint64) {
	for at := range b.Symbols {
		if at <= addr {
			start = max(start, at)
		}
	}
	return start
}
