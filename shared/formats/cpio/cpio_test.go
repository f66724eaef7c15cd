package cpio_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/cpio"
	"tribunal/shared/formats/layout"
	"tribunal/specimens/installers"
)

func walk(data string) (names []string, end int64, err error) {
	var claims layout.Layout
	err = cpio.Walk(strings.NewReader(data), int64(len(data)), &claims, func(entry archive.Entry) error {
		names = append(names, entry.Name)
		return nil
	})
	return names, claims.End(), err
}

func TestAnArchiveEndsAtItsTrailer(t *testing.T) {
	data := installers.CPIO("rates", "1, 2, 3")
	if names, end, err := walk(data + "rest"); len(names) != 1 || names[0] != "rates" || end != int64(len(data)) || err != nil {
		t.Error(names, end, err)
	}
	if names, _, err := walk(data[:120]); len(names) != 1 || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Error("cut off:", names, err)
	}
}

func FuzzWalk(f *testing.F) {
	f.Add(installers.CPIO("rates", "1, 2, 3"))
	f.Add("\xc7\x71" + strings.Repeat("\x00", 60))
	f.Fuzz(func(t *testing.T, data string) {
		cpio.Starts([]byte(data))
		if _, end, _ := walk(data); end > int64(len(data)) {
			t.Errorf("it claims up to %d of %d bytes", end, len(data))
		}
	})
}
