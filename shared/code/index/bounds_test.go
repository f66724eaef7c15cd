package index_test

import (
	"bytes"
	"testing"

	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
)

func TestCodeOfNothingButReturnsIsBounded(t *testing.T) {
	const extra = 1000
	code := bytes.Repeat([]byte{0xc3}, image.MaxFunctions+extra)
	m := &image.Image{Format: "elf", Arch: image.AMD64, Segments: []image.Segment{{Addr: 0x1000, Size: uint64(len(code)), Data: code, Code: true}}}
	if x := index.Build(m, index.PackBudget); len(x.Functions) != image.MaxFunctions || x.UnreadBytes != extra {
		t.Errorf("%d functions, and %d bytes unread", len(x.Functions), x.UnreadBytes)
	}
}
