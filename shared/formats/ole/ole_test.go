package ole_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/formats/ole"
	"tribunal/specimens/documents"
)

func compoundSpecimens(t testing.TB) map[string][]byte {
	all, err := documents.All()
	if err != nil {
		t.Fatal(err)
	}
	found := map[string][]byte{}
	for _, specimen := range all {
		if bytes.HasPrefix(specimen.Bytes, []byte(ole.Signature)) {
			found[specimen.Name] = specimen.Bytes
		}
	}
	return found
}

func TestLoopsAndHugeCountsAreReadPast(t *testing.T) {
	le := binary.LittleEndian
	whole := compoundSpecimens(t)["rates.xls"]
	directory, table := int(le.Uint32(whole[48:])), 512*(1+int(le.Uint32(whole[76:])))
	entries := 512 * (1 + directory)
	for name, c := range map[string]struct {
		changes map[int]uint32
		note    string
	}{
		"counts":         {map[int]uint32{40: 4e9, 44: 4e9, 64: 4e9, 68: 0, 72: 4e9, entries + 120: 4e9}, ""},
		"directory loop": {map[int]uint32{table + 4*(directory+1): uint32(directory)}, "sectors loops"},
		"tree loop":      {map[int]uint32{entries + 128 + 68: 1}, "tree loops"},
		"stream size":    {map[int]uint32{entries + 7*128 + 120: 4e9}, "shorter"},
	} {
		data := slices.Clone(whole)
		for offset, value := range c.changes {
			le.PutUint32(data[offset:], value)
		}
		file, err := ole.Open(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		modules, _ := file.Modules(), file.Excel()
		notes := strings.Join(slices.Concat(file.Anomalies, file.Unread.Details()), "; ")
		if len(modules) != 1 || !strings.Contains(modules[0].Source, "Workbook_Open") || !strings.Contains(notes, c.note) {
			t.Errorf("%s: modules %+v, notes %q", name, modules, notes)
		}
	}
}

func FuzzOpen(f *testing.F) {
	for _, data := range compoundSpecimens(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := ole.Open(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		_, _ = file.Unlock(nil)
		_ = file.Text()
		_, _, _, _, _, _ = file.Modules(), file.Excel(), file.Word(), file.Packages(), file.SlideObjects(), file.Links()
		for _, entry := range file.Entries {
			if size := file.Stream(entry).Size(); size > int64(len(data)) {
				t.Errorf("a stream of %d bytes in a file of %d", size, len(data))
			}
		}
	})
}
