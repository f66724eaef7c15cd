package lz

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

// deflated is also Deflate64, since the words never repeat for 258 bytes.
func deflated(level, words int) (packed, content []byte) {
	random := rand.New(rand.NewPCG(1, uint64(words)))
	for range words {
		content = fmt.Appendf(content, "word %d ", random.IntN(300))
	}
	var out bytes.Buffer
	w, _ := flate.NewWriter(&out, level)
	_, _ = w.Write(content)
	_ = w.Close()
	return out.Bytes(), content
}

func TestDeflate64EndsWhereItsStreamDoes(t *testing.T) {
	for _, level := range []int{flate.NoCompression, flate.HuffmanOnly, flate.BestCompression} {
		for _, words := range []int{0, 3, 60_000} {
			packed, want := deflated(level, words)
			in := bytes.NewReader(append(packed, "rest"...))
			if got, err := io.ReadAll(NewDeflate64(in)); err != nil || !bytes.Equal(got, want) || in.Len() != len("rest") {
				t.Errorf("level %d, %d words: %v, with %d bytes left", level, words, err, in.Len())
			}
			if _, err := io.ReadAll(NewDeflate64(bytes.NewReader(packed[:len(packed)/2]))); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("level %d, %d words, cut: %v", level, words, err)
			}
		}
	}
}

func TestDeflate64HasLongMatchesAndDistances(t *testing.T) {
	// In the order of reading: a last block with fixed codes, "a", "b", 65,533 more at distance 1, three from 65,535 back, the end.
	const stream = "110" + "10010001" + "10010010" + "11000101" + "0101111111111111" + "00000" + "0000001" + "11111" + "01111111111111" + "0000000"
	packed := make([]byte, (len(stream)+7)/8)
	for i, bit := range stream {
		packed[i/8] |= byte(bit-'0') << (i % 8)
	}
	if got, err := io.ReadAll(NewDeflate64(bytes.NewReader(packed))); err != nil || string(got) != "a"+strings.Repeat("b", 65_534)+"abb" {
		t.Errorf("%d bytes, %v", len(got), err)
	}
}

func FuzzExpand(f *testing.F) {
	packed, _ := deflated(flate.BestCompression, 100)
	f.Add(packed)
	f.Add([]byte("\x05\xb0\x04ab\x03\x10"))
	f.Add(append(bytes.Repeat([]byte{0x99}, 256), packed...))
	f.Fuzz(func(t *testing.T, data []byte) {
		const size = 4096
		_, _ = io.CopyN(io.Discard, NewDeflate64(bytes.NewReader(data)), 1<<20)
		stream, _ := NewLZX(16)
		frame, used, err := stream.Frame(data, size)
		if used > len(data) || err == nil && len(frame) != size {
			t.Errorf("LZX took %d bytes for %d", used, len(frame))
		}
		for _, expand := range []func([]byte, int) ([]byte, error){XPRESS, LZNT1} {
			if out, err := expand(data, size); err == nil && len(out) != size {
				t.Errorf("%d bytes", len(out))
			}
		}
	})
}
