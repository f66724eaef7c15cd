package nsis

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

func TestStoredBlocksWithAndWithoutTheirComplement(t *testing.T) {
	for _, stream := range []string{"\x00\x04\x00rate\x01\x01\x00s", "\x00\x04\x00\xfb\xffrate\x01\x01\x00\xfe\xffs"} {
		in := newCounter(strings.NewReader(stream + "rest"))
		content, _ := openDeflate(in)
		if got, err := io.ReadAll(content); string(got) != "rates" || err != nil || in.taken != int64(len(stream)) {
			t.Errorf("%q: %q, %v, after %d bytes", stream, got, err, in.taken)
		}
	}
}

func TestSubstring(t *testing.T) {
	for want, operands := range map[string][3]string{"rates": {"rates", "", ""}, "at": {"rates", "2", "1"}, "te": {"rates", "-1", "-3"}, "": {"rates", "1", "9"}} {
		if got, ok := substring(operands[0], operands[1], operands[2]); got != want || !ok {
			t.Errorf("%q: %q", operands, got)
		}
	}
	if _, ok := substring("$INSTDIR", "2", ""); ok {
		t.Error("part of an unknown value was taken for known")
	}
}

func FuzzMethodsAndScript(f *testing.F) {
	f.Add([]byte("\x31\x00\x00\x00\x02\x00\x40\x00\x40\x00\x42\x10\x21\x00\x17"))
	f.Add([]byte("\x5d\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00"))
	header := make([]byte, 68)
	header[20], header[24], header[28], header[36] = 68, 1, 96, 104
	f.Add(append(header, "\x19\x00\x00\x00\x00\x00\x00\x00\x01"+strings.Repeat("\x00", 20)+"\x03\x80\x80\x01\x80\x80\x00"...))
	f.Fuzz(func(_ *testing.T, data []byte) {
		_, _ = readScript(data)
		if len(data) < 12 {
			return
		}
		if content, err := methodOf(data)(newCounter(bytes.NewReader(data))); err == nil {
			_, _ = io.CopyN(io.Discard, content, 1<<20)
		}
	})
}
