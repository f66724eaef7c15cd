package archive

import (
	"strings"
	"testing"

	"tribunal/shared/formats/archive/archivetest"
)

// calls holds a call to an absolute address, at offset 3, and has an odd length.
const calls = "abc\xe8\x10\x00\x00\x00 and then some more words"

// storedLZX writes a frame with one stored block, in which calls below 1 MiB were made absolute.
func storedLZX(content string) string {
	header := uint64(1)<<63 | uint64(1<<20)<<31 | 3<<28 | uint64(len(content))<<4
	var frame []byte
	for shift := 48; shift >= 0; shift -= 16 {
		frame = le.AppendUint16(frame, uint16(header>>shift))
	}
	return string(frame) + strings.Repeat("\x01\x00\x00\x00", 3) + content + "\x00"[:len(content)%2]
}

// lzxCabinet writes a cabinet of one file in one frame, with a window of 64 KiB.
func lzxCabinet(size int, frame string) string {
	cabinet := []byte(archivetest.Cabinet(1, size, frame))
	le.PutUint32(cabinet[8:], uint32(len(cabinet)))
	cabinet[42], cabinet[43] = cabinetLZX, 16
	le.PutUint16(cabinet[len(cabinet)-len(frame)-2:], uint16(size))
	return string(cabinet)
}

func TestLZXMakesCallsRelativeAgain(t *testing.T) {
	whole := lzxCabinet(len(calls), storedLZX(calls))
	if got, err := contents("cab", whole); err != nil || len(got) != 1 || got[0] != strings.Replace(calls, "\x10", "\x0d", 1) {
		t.Errorf("%q, %v", got, err)
	}
	if _, err := contents("cab", whole[:len(whole)-5]); err == nil {
		t.Error("a cut is not stated")
	}
}
