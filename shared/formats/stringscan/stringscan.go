// Package stringscan streams the 8-bit, UTF-16 and UTF-32 strings of a file of any size in constant memory.
package stringscan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"tribunal/shared/formats/extent"
	"tribunal/shared/text"
)

// MinLength is the number of characters in the shortest string.
const MinLength = 4

const (
	chunkBytes = 256 << 10
	// overlapBytes is how much of a long string's piece the next piece may repeat, so that no value is seen only cut.
	overlapBytes = 8 << 10
)

// String is a run of text, which may hold line breaks. One longer than 256 KB comes in pieces that overlap.
// Text may share memory with its chunk: clone what is kept.
type String struct {
	Offset int64
	Wide   bool
	Text   string
	// Repeated is how many bytes at the start of Text ended the piece before.
	Repeated int
	// Continues is set when another piece follows.
	Continues bool
	// quads is set for UTF-32.
	quads bool
}

// At returns the file offset of an index in Text. For a wide string it counts from the start.
func (s String) At(index int) int64 { return s.Offset + s.fileBytes(s.Text[:index]) }

func (s String) fileBytes(part string) int64 {
	if !s.Wide {
		return int64(len(part))
	}
	if s.quads {
		return 4 * int64(utf8.RuneCountInString(part))
	}
	var units int64
	for _, r := range part {
		units += int64(utf16.RuneLen(r))
	}
	return 2 * units
}

// Lines yields each line that is long enough to be a string and was not in the piece before.
func (s String) Lines() iter.Seq[String] {
	return func(yield func(String) bool) {
		offset, rest := s.At(s.Repeated), s.Text[s.Repeated:]
		for rest != "" {
			end := strings.IndexByte(rest, '\n') + 1
			if end == 0 {
				end = len(rest)
			}
			line := strings.TrimRight(rest[:end], "\r\n")
			if len(line) >= MinLength && !yield(String{Offset: offset, Wide: s.Wide, Text: line, quads: s.quads}) {
				return
			}
			offset, rest = offset+s.fileBytes(rest[:end]), rest[end:]
		}
	}
}

// Scan calls visit with the strings from start up to end, until it returns false.
// Within each chunk of the file the 8-bit strings come first, then the UTF-16 ones.
func Scan(ctx context.Context, r io.ReaderAt, start, end int64, visit func(String) bool) error {
	buffer := make([]byte, min(chunkBytes+2*overlapBytes, max(end-start, 0)))
	mark := make([]byte, min(end, 1024))
	n, _ := r.ReadAt(mark, 0)
	encoding, markBytes := text.Sniff(mark[:n])
	start = max(start, int64(markBytes))
	// UTF-16 may start at an even or an odd offset, so it has two tracks.
	tracks := []*track{{resume: start}, {resume: start, wide: true}, {resume: start + 1, wide: true}}
	switch encoding {
	case text.UTF16BE:
		start += start & 1
		tracks = []*track{{resume: start}, {resume: start, wide: true}}
	case text.UTF32LE, text.UTF32BE:
		if !scanQuads(ctx, r, encoding, start, end, visit) {
			return nil
		}
	}
	for base := start; base < end; base += chunkBytes {
		if err := ctx.Err(); err != nil {
			return err
		}
		n, err := r.ReadAt(buffer[:min(int64(len(buffer)), end-base)], base)
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("reading strings at offset %d: %w", base, err)
		}
		c := chunk{data: buffer[:n], base: base, last: n < len(buffer) || base+int64(n) >= end}
		for _, t := range tracks {
			for i := 0; t.wide && encoding == text.UTF16BE && i+1 < n; i += 2 {
				buffer[i], buffer[i+1] = buffer[i+1], buffer[i]
			}
			if !t.scan(c, visit) {
				return nil
			}
		}
		if c.last {
			break
		}
	}
	return nil
}

// scanQuads gives a text in UTF-32 as one string, in pieces.
func scanQuads(ctx context.Context, r io.ReaderAt, encoding text.Encoding, start, end int64, visit func(String) bool) bool {
	repeated := 0
	for at := (start + 3) &^ 3; at < end && ctx.Err() == nil; at += chunkBytes {
		data := extent.Extent{Offset: at, Size: end - at}.Bytes(r, chunkBytes+overlapBytes)
		s := String{Offset: at, Wide: true, Text: encoding.Decode(data), Repeated: repeated, Continues: at+int64(len(data)) < end, quads: true}
		if !visit(s) {
			return false
		}
		if !s.Continues {
			break
		}
		repeated = len(encoding.Decode(data[min(len(data), chunkBytes):]))
	}
	return true
}

// chunk is chunkBytes of the file, and what follows for strings that run over its end.
type chunk struct {
	data []byte
	base int64
	last bool
}

// track is the search for strings of one width and alignment.
type track struct {
	wide bool
	// resume is where the search goes on, and seen is where the last string ended.
	resume, seen int64
}

func (t *track) scan(c chunk, visit func(String) bool) bool {
	find, width := findNarrow, 1
	if t.wide {
		find, width = findWide, 2
	}
	at := int(t.resume - c.base)
	// Disk images and padded programs are mostly zeros.
	isBlank := len(c.data) > 0 && c.data[0] == 0 && bytes.Equal(c.data[1:], c.data[:len(c.data)-1])
	for !isBlank {
		start, end, found := find(c.data, at)
		if !found || !c.last && start >= chunkBytes {
			break
		}
		at = end
		continues := !c.last && end > len(c.data)-MinLength
		if continues {
			// The string goes on. Both the cut and the next piece's start fall between words where they can.
			end = afterGap(c.data, end, width)
			at = afterGap(c.data, end-overlapBytes/2/width*width, width)
		}
		s := String{Offset: c.base + int64(start), Wide: t.wide, Text: t.decode(c.data[start:end]), Continues: continues}
		if repeated := int(t.seen - s.Offset); repeated > 0 {
			s.Repeated = min(len(s.Text), len(t.decode(c.data[start:min(end, start+repeated)])))
		}
		if t.seen = c.base + int64(end); !visit(s) {
			return false
		}
	}
	t.resume = c.base + int64(max(at, chunkBytes+at%width))
	return true
}

func (t *track) decode(data []byte) string {
	if t.wide {
		return text.UTF16LE.Decode(data)
	}
	return string(data)
}

// afterGap steps back to just after a space, quote or line break, unless none is near.
func afterGap(data []byte, at, width int) int {
	for i := at; i > at-overlapBytes/2; i -= width {
		if c := data[i-width]; c <= ' ' || c == '"' || c == '\'' {
			return i
		}
	}
	return at
}
