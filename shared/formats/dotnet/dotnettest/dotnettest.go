// Package dotnettest makes inert .NET files for tests. None is ever run.
package dotnettest

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"tribunal/shared/formats/dotnet"
	"tribunal/shared/formats/pe"
	"tribunal/shared/text"
	"tribunal/specimens/packages"
)

// Module parses a program.
func Module(t testing.TB, program []byte) *dotnet.Module {
	t.Helper()
	file, err := pe.Read(bytes.NewReader(program), int64(len(program)))
	if err != nil {
		t.Fatal(err)
	}
	assembly, err := dotnet.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	return assembly.Code()
}

// Compile builds C# with mcs. The resources are by name.
func Compile(t testing.TB, mcs, source string, resources map[string][]byte, options ...string) []byte {
	t.Helper()
	dir := t.TempDir()
	write := func(name string, data []byte) {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("program.cs", []byte(source))
	for name, data := range resources {
		write(name, data)
		options = append(options, "-resource:"+name)
	}
	command := exec.CommandContext(t.Context(), mcs, append(options, "-unsafe", "-out:program.exe", "program.cs")...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("mcs: %v\n%s", err, output)
	}
	program, err := os.ReadFile(filepath.Join(dir, "program.exe"))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// MonoAssemblies lists the named files of Mono's framework, or with TRIBUNAL_EVERY_FILE, all of them.
func MonoAssemblies(names ...string) []string {
	const folder = "/usr/lib/mono/4.5"
	if os.Getenv("TRIBUNAL_EVERY_FILE") != "" {
		names = []string{"*.dll", "*.exe"}
	}
	var paths []string
	for _, name := range names {
		found, _ := filepath.Glob(filepath.Join(folder, name))
		paths = append(paths, found...)
	}
	return paths
}

// ResourceSet builds a .resources file with one array of bytes.
func ResourceSet(name string, data []byte) []byte {
	const headerSize, ofBytes = 40, 0x20
	wide := text.UTF16LE.Encode(name)
	names := append(append(binary.AppendUvarint(nil, uint64(len(wide))), wide...), 0, 0, 0, 0)
	set, _ := binary.Append(nil, binary.LittleEndian, []uint32{0xbeefcace, 1, 0, 2, 1, 0, 0, 0, uint32(headerSize - 4 + len(names))})
	set = append(append(set, names...), ofBytes)
	return append(binary.LittleEndian.AppendUint32(set, uint32(len(data))), data...)
}

// DecodeIL is the body of `string Decode(string s, int key)`, which XORs each character.
const DecodeIL = "\x02\x6f\x01\x00\x00\x0a\x0a\x16\x0b\x2b\x0d" + // chars = s.ToCharArray(); i = 0
	"\x06\x07\x06\x07\x93\x03\x61\xd1\x9d\x07\x17\x58\x0b" + // chars[i] ^= key; i++
	"\x07\x06\x8e\x69\x32\xed\x06\x73\x02\x00\x00\x0a\x2a" // while i < chars.Length; return new string(chars)

// MainIL calls Decode with the program's string and the key 7, and hands the result to Process.Start.
const MainIL = "\x72\x01\x00\x00\x70\x1d\x28\x02\x00\x00\x06\x28\x03\x00\x00\x0a\x26\x2a"

// Program builds, without a compiler, an assembly whose one string is a text under the key 7.
func Program(hidden, mainIL, decodeIL string) []byte {
	const chars, join, start = "System.String::ToCharArray", "System.String::.ctor", "System.Diagnostics.Process::Start"
	return packages.PE{DotNet: &packages.DotNet{
		Name: "Example", UserStrings: []string{string(text.XOR([]byte(hidden), []byte{7}))}, MemberRefs: []string{chars, join, start},
		Signatures: map[string]string{chars: "\x20\x00\x1d\x03", join: "\x20\x01\x01\x1d\x03", start: "\x00\x01\x1c\x0e"},
		Methods: []packages.Method{
			{Name: "Main", Signature: "\x00\x00\x01", IL: mainIL},
			{Name: "Decode", Signature: "\x00\x02\x0e\x0e\x08", Locals: "\x07\x02\x1d\x03\x08", IL: decodeIL},
		},
	}}.Bytes()
}
