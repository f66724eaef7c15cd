package apk_test

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"slices"
	"testing"

	"tribunal/shared/formats/apk"
	"tribunal/specimens/packages"
)

func TestCutOffManifestIsAnError(t *testing.T) {
	data := packages.SMSStealer().Manifest()
	if manifest, err := apk.ParseManifest(data, apk.Resources{}); err != nil || len(manifest.Permissions) != 4 {
		t.Fatalf("got %+v, %v", manifest, err)
	}
	const lastTag = 24
	for size := range len(data) - lastTag {
		if _, err := apk.ParseManifest(data[:size], apk.Resources{}); err == nil {
			t.Fatalf("%d of %d bytes read as whole", size, len(data))
		}
	}
}

func TestManyAttributesDoNotHideAName(t *testing.T) {
	const startTag, headerSize, attributeSize, junk = "\x02\x01\x10\x00", 36, 20, 100
	data := packages.App{Package: "a.b", Permissions: []string{"SEND_SMS"}}.Manifest()
	manifest := bytes.Index(data, []byte(startTag))
	permission := manifest + headerSize + attributeSize
	data = slices.Insert(data, permission+headerSize, bytes.Repeat([]byte{0xff}, junk*attributeSize)...)
	binary.LittleEndian.PutUint32(data[permission+4:], headerSize+(junk+1)*attributeSize)
	binary.LittleEndian.PutUint16(data[permission+28:], junk+1)
	if m, err := apk.ParseManifest(data, apk.Resources{}); err != nil || !slices.Equal(m.Permissions, []string{"android.permission.SEND_SMS"}) {
		t.Errorf("got %q, %v", m.Permissions, err)
	}
}

func FuzzParse(f *testing.F) {
	// One package with one type, whose first entry refers to itself.
	table := "\x02\x00\x08\x00\x00\x00\x00\x00" + "\x00\x02\x0c\x00\x34\x00\x00\x00\x7f\x00\x00\x00" +
		"\x01\x02\x14\x00\x28\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00\x18\x00\x00\x00\x00\x00\x00\x00" +
		"\x08\x00\x00\x00\x00\x00\x00\x00\x08\x00\x00\x01\x00\x00\x01\x7f"
	block := "\x28\x00\x00\x00\x00\x00\x00\x00\x08\x00\x00\x00\x00\x00\x00\x00\x1a\x87\x09\x71\x00\x00\x00\x00\x28\x00\x00\x00\x00\x00\x00\x00APK Sig Block 42" +
		"PK\x05\x06\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x30\x00\x00\x00\x00\x00"
	manifest := packages.SMSStealer().Manifest()
	f.Add(manifest, []byte(block))
	// Every attribute's string value becomes a reference to that entry.
	f.Add(regexp.MustCompile(`(?s)\x08\x00\x00\x03....`).ReplaceAll(manifest, []byte("\x08\x00\x00\x01\x00\x00\x01\x7f")), []byte(table))
	f.Fuzz(func(t *testing.T, manifest, other []byte) {
		parsed, _ := apk.ParseManifest(manifest, apk.ParseResources(other))
		if len(parsed.Components) > len(manifest)/8 {
			t.Fatalf("%d bytes gave %d components", len(manifest), len(parsed.Components))
		}
		apk.BlockSigners(bytes.NewReader(other), int64(len(other)))
	})
}
