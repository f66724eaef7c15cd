package gobuild

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/formats/extent"
)

const (
	address = 0x1000
	version = "go1.17"
)

var modules = strings.Repeat("<", 16) + "path\texample.com/tool\ndep\texample.com/part\tv1.2.3\t\n" + strings.Repeat(">", 16)

func inlineRecord() []byte {
	return slices.Concat([]byte(magic+"\x08\x02"), make([]byte, 16), []byte{byte(len(version))}, []byte(version), []byte{byte(len(modules))}, []byte(modules))
}

// oldRecord is as a linker before Go 1.18 wrote it for a big-endian processor of 32 bits.
func oldRecord() []byte {
	const texts = address + 48
	words, _ := binary.Append(nil, binary.BigEndian, []uint32{address + 32, address + 40, 0, 0, texts, uint32(len(version)), uint32(texts + len(version)), uint32(len(modules))})
	return slices.Concat([]byte(magic+"\x04\x01"), words, []byte(version+modules))
}

// loaded puts the record at its address, after a few bytes that are not aligned.
func loaded(record []byte, searched bool) (*bytes.Reader, []Region) {
	data := append(make([]byte, 20), record...)
	return bytes.NewReader(data), []Region{{address - 20, extent.Extent{Size: int64(len(data))}, searched}}
}

func TestRead(t *testing.T) {
	for name, record := range map[string][]byte{"inline": inlineRecord(), "with pointers": oldRecord()} {
		if info := Read(loaded(record, true)); info == nil || info.GoVersion != version || info.Path != "example.com/tool" || len(info.Deps) != 1 {
			t.Errorf("%s: got %v", name, info)
		}
		if info := Read(loaded(record, false)); info != nil {
			t.Errorf("%s, outside writable data: got %v", name, info)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(inlineRecord())
	f.Add(oldRecord())
	f.Fuzz(func(t *testing.T, record []byte) {
		if info := Read(loaded(record, true)); info != nil && info.GoVersion == "" {
			t.Fatal("a record with no version was accepted")
		}
	})
}
