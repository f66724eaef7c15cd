package jar_test

import (
	"encoding/binary"
	"testing"

	"tribunal/shared/formats/jar"
	"tribunal/specimens/packages"
)

func TestConstantsThatShareTheirTextsAreOneMethod(t *testing.T) {
	const copies = 1000
	data := []byte("\xca\xfe\xba\xbe\x00\x00\x00\x34")
	data = append(binary.BigEndian.AppendUint16(data, 3+2*copies), "\x01\x00\x01a"+"\x0c\x00\x01\x00\x01"...)
	for i := range uint16(copies) {
		data = append(binary.BigEndian.AppendUint16(append(data, "\x07\x00\x01"+"\x0a"...), 3+2*i), 0, 2)
	}
	if class, err := jar.ParseClass(append(data, 0, 0, 0, 3, 0, 0)); err != nil || len(class.Methods) != 1 || class.Methods[0].String() != "a.a" {
		t.Errorf("got %d methods, %v", len(class.Methods), err)
	}
}

func FuzzParseClass(f *testing.F) {
	f.Add(packages.SMSStealer().Classes[1].ClassFile())
	f.Fuzz(func(t *testing.T, data []byte) {
		class, _ := jar.ParseClass(data)
		total := 0
		for _, literal := range class.Strings {
			total += len(literal)
		}
		// A byte that is not text becomes the three of U+FFFD.
		if total > 3*len(data) {
			t.Fatalf("%d bytes gave %d bytes of strings", len(data), total)
		}
	})
}
