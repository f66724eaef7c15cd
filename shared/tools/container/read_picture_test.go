package container

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image/png"
	"slices"
	"testing"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/qr/qrtest"
	"tribunal/shared/sample"
	"tribunal/shared/tools/tooltest"
)

func codePicture(text string) []byte {
	var data bytes.Buffer
	must(0, png.Encode(&data, qrtest.Picture(text, 3)))
	return data.Bytes()
}

func unpackAs(t *testing.T, fileType string, data []byte) (out Unpacked, traits []string) {
	out = tooltest.Run[Unpacked](t, Tools()[0], tooltest.File(t, fileType, data), "")
	for _, trait := range out.Traits {
		traits = append(traits, trait.ID)
	}
	return out, traits
}

func TestACodeDeepInTheTreeGetsAPack(t *testing.T) {
	out, traits := unpackAs(t, "zip", []byte(zipOf("a.txt", "notes", "b.zip", zipOf("c.png", string(codePicture("https://a.test/code"))))))
	isCode := func(child sample.Sample) bool {
		return slices.Equal(child.Path, []string{"b.zip", "c.png", "QR code 1"})
	}
	if !slices.ContainsFunc(out.Children, isCode) || !slices.Equal(traits, []string{"picture.qr_code"}) || out.Gaps != nil {
		t.Errorf("%+v", out)
	}
}

func TestAPictureTooLargeToSearchIsStated(t *testing.T) {
	const widthAt, checksumAt = 16, 29
	data := codePicture("a")
	binary.BigEndian.PutUint32(data[widthAt:], 1<<20)
	binary.BigEndian.PutUint32(data[checksumAt:], crc32.ChecksumIEEE(data[widthAt-4:checksumAt]))
	out, traits := unpackAs(t, "png", data)
	if !slices.Contains(traits, "picture.not_searched") || !slices.ContainsFunc(out.Gaps, func(gap coverage.Gap) bool { return gap.Cause == coverage.Limit }) {
		t.Errorf("%q, %+v", traits, out.Gaps)
	}
}
