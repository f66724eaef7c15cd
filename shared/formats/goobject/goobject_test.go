package goobject_test

import (
	"slices"
	"strings"
	"testing"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/goobject"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/media/mediatest"
)

// object has two hashed symbols, and so many bytes of digests.
func object(digests int) string {
	const start, end = 68, 68 + 2*21
	return string(mediatest.Little("go object linux\n!\n\x00go120ld", make([]byte, 12), start, start, start, start, start, start, end, end, end, end, end, end+digests,
		make([]byte, end-start+digests)))
}

func TestOnlyOneDigestForEachSymbolIsMedia(t *testing.T) {
	for digests, want := range map[int]bool{32: true, 40: true, 4096: false} {
		data := object(digests)
		taken, err := goobject.Read(strings.NewReader(data), int64(len(data)))
		if got := slices.ContainsFunc(taken.Claims, func(c layout.Claim) bool { return c.Kind == coverage.Media }); got != want || err != nil {
			t.Errorf("%d bytes: %v, %v", digests, got, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(object(32))
	f.Fuzz(func(t *testing.T, data string) {
		if taken, _ := goobject.Read(strings.NewReader(data), int64(len(data))); taken.End() > int64(len(data)) {
			t.Errorf("it claims up to %d of %d bytes", taken.End(), len(data))
		}
	})
}
