package ole

import (
	"io"
	"slices"
	"strings"
	"testing"
)

// The example of greatest compression in MS-OVBA, and a copy from further back.
var containers = map[string]string{
	"\x01\x03\xb0\x02\x61\x45\x00": strings.Repeat("a", 73),
	"\x01\x06\xb0\x10abcd\x01\x30": "abcdabcd",
}

func TestDecompressVBA(t *testing.T) {
	for packed, want := range containers {
		if got := string(decompressVBA([]byte(packed), MaxSource)); got != want {
			t.Errorf("%q gave %q", packed, got)
		}
	}
}

func TestFieldsOfBothWidths(t *testing.T) {
	got := new(File).fieldInstructions([]byte("a\x13 DDE x y \x14b\x15 \x13\x00A\x00 \x00B\x00\x15\x00"))
	if !slices.Equal(got, []string{"DDE x y", "A B"}) {
		t.Errorf("%q", got)
	}
}

func TestFieldsPastTheLimitAreStated(t *testing.T) {
	for extra := range 2 {
		var f File
		if f.fieldInstructions([]byte(strings.Repeat("\x13A B\x15", maxFields+extra))); len(f.Unread) != extra {
			t.Errorf("%d over: %q", extra, f.Unread)
		}
	}
}

func TestAStreamIsNotHiddenByAnotherOfItsName(t *testing.T) {
	const name, sector = "\x01Ole10Native", miniSectorSize
	data := strings.Repeat("a", sector) + strings.Repeat("b", sector)
	f := &File{
		Entries: []Entry{{Path: name, IsStream: true, Size: 5}, {Path: name, IsStream: true, Size: 5, start: 1}},
		mini:    sectors{data: io.NewSectionReader(strings.NewReader(data), 0, 2*sector), size: sector},
		byPath:  map[string]int{strings.ToLower(name): 1}, budget: 2 * sector,
	}
	if got := f.Packages(); len(got) != 2 || string(got[0].Data)+string(got[1].Data) != "ab" {
		t.Errorf("%q", got)
	}
}

func TestAnOrdinaryEquationIsNotMalformed(t *testing.T) {
	start := "\x1c\x00" + strings.Repeat("\x00", 26) + "\x03\x01\x01\x03\x0a\x0a\x01\x08\x01\x00"
	if MalformedEquation([]byte(start+"Symbol\x00\x00")) || !MalformedEquation([]byte(start+strings.Repeat("A", 44))) {
		t.Error("the length of the font's name does not decide")
	}
}

func FuzzRecords(f *testing.F) {
	for packed := range containers {
		f.Add([]byte(packed))
	}
	f.Add([]byte(`<e><keyData keyBits="128"/><keyEncryptors><keyEncryptor><encryptedKey keyBits="128" saltValue="AAAAAAAAAAAAAAAAAAAAAA=="/></keyEncryptor></keyEncryptors></e>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = openAgile(data, data, "")
		_, _ = openStandard(data, data, "")
		_, _ = openRC4(data, "")
		_, _, _ = readProject(data, data), new(File).fieldInstructions(data), MalformedEquation(data)
		if got := decompressVBA(data, 1000); len(got) > 64<<10 {
			t.Errorf("%d bytes came out", len(got))
		}
	})
}
