package macho_test

import (
	"bytes"
	"testing"

	"tribunal/shared/formats/macho"
	"tribunal/specimens/packages"
)

func TestCommandsAfterADamagedOneAreMissing(t *testing.T) {
	const secondCommandSizeAt = 32 + 152 + 4
	data := packages.MachO{Imports: []string{"puts"}}.Bytes()
	data[secondCommandSizeAt] = 0
	if f, err := macho.Read(bytes.NewReader(data), int64(len(data))); err != nil || len(f.Missing) != 1 {
		t.Errorf("got %+v, %v", f, err)
	}
}

func FuzzRead(f *testing.F) {
	image := packages.MachO{Dylib: "libz.dylib", Imports: []string{"puts"}, Entitlements: "<plist/>", Body: []byte("code")}.Bytes()
	f.Add(image)
	f.Add(packages.Universal(image))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := macho.Read(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		for _, image := range file.Images {
			image.PagesMatch()
			for _, s := range image.Sections {
				if s.Offset < 0 || s.Size < 0 || s.End() > int64(len(data)) {
					t.Fatalf("section %+v leaves the file", s)
				}
			}
		}
	})
}
