package archive

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz/lzma"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/layout"
)

// Streams lists the formats that compress one file.
var Streams = []string{"gzip", "bzip2", "xz", "zstd", "lz4", "lzma", "zlib", "deflate", "brotli"}

// source buffers compressed bytes, and knows how many of them a decompressor has taken.
type source struct {
	*bufio.Reader
	counted countingReader
	// surplus is what a decompressor took past the end of its stream, in looking for another.
	surplus int64
}

func newSource(size int64) *source {
	return &source{Reader: bufio.NewReaderSize(nil, int(min(size+1, xzLookAhead)))}
}

func (s *source) reset(r io.Reader) *source {
	s.counted, s.surplus = countingReader{Reader: r}, 0
	s.Reset(&s.counted)
	return s
}

func (s *source) used() int64 { return s.counted.count - int64(s.Buffered()) - s.surplus }

type countingReader struct {
	io.Reader
	count int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

// walkStream claims a stream as far as it was read, so that whatever follows it is left over.
func walkStream(format string, r *io.SectionReader, claims *layout.Layout, visit Visitor) error {
	in := newSource(r.Size()).reset(r)
	content, err := openStream(format, in)
	if err != nil {
		return err
	}
	defer content.Close()
	name, start := "", int64(0)
	if gzipped, ok := content.(*gzipMembers); ok {
		name, start = gzipped.Name, in.used()
		claims.Claim(coverage.Structure, 0, gzipped.plainHeader(start))
	}
	return visit(Entry{Name: name, Extract: func(consume Consumer) (string, error) {
		err := consume(content)
		claims.Claim(KindOf(err), start, in.used()-start)
		return "", err
	}})
}

// KindOf says what a member's bytes are, once reading it has ended with the error.
func KindOf(err error) coverage.Kind {
	if err != nil {
		return coverage.Unread
	}
	return coverage.Piece
}

// openStream expands a stream, and ends where it ends.
func openStream(format string, in *source) (io.ReadCloser, error) {
	switch format {
	case "gzip":
		return openGzip(in)
	case "zlib":
		return zlib.NewReader(in.Reader)
	case "deflate":
		return flate.NewReader(in.Reader), nil
	case "brotli":
		return io.NopCloser(brotli.NewReader(in.Reader)), nil
	case "bzip2":
		continuation := bzip2.StructuralError("bad magic value in continuation file")
		return io.NopCloser(&endsAt{bzip2.NewReader(in.Reader), continuation, in, int64(len("BZ"))}), nil
	case "lz4":
		return io.NopCloser(lz4.NewReader(&frames{in: in.Reader, first: lz4Frame})), nil
	case "lzma":
		reader, err := openLZMA(in)
		return io.NopCloser(reader), err
	case "xz":
		reader, err := openXZ(in.Reader)
		return io.NopCloser(reader), err
	}
	reader, err := zstd.NewReader(&frames{in: in.Reader, first: zstdFrame}, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	return boundedZstd{reader.IOReadCloser()}, nil
}

// endsAt takes one error of a decompressor for the end of its stream.
type endsAt struct {
	io.Reader
	end     error
	in      *source
	surplus int64
}

func (e *endsAt) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	if errors.Is(err, e.end) {
		e.Reader, e.in.surplus = bytes.NewReader(nil), e.surplus
		return n, io.EOF
	}
	return n, err
}

// boundedZstd tells a window that is past the limit from damage.
type boundedZstd struct{ io.ReadCloser }

func (z boundedZstd) Read(p []byte) (int, error) {
	n, err := z.ReadCloser.Read(p)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		err = errWindow
	}
	return n, err
}

// openLZMA reads the format of .lzma files: five bytes of properties, the content's size, and the data.
func openLZMA(in *source) (io.Reader, error) {
	header := make([]byte, lzma.HeaderLen)
	if _, err := io.ReadFull(in, header); err != nil {
		return nil, cutOff(err)
	}
	if _, err := fitLZMA(header, le.Uint64(header[5:])); err != nil {
		return nil, err
	}
	return lzma.NewReader(&afterHeader{header, in.Reader})
}

// afterHeader puts a rewritten header before a stream. It reads byte by byte, so that nothing is taken past the end.
type afterHeader struct {
	header []byte
	*bufio.Reader
}

func (a *afterHeader) Read(p []byte) (int, error) {
	if len(a.header) == 0 {
		return a.Reader.Read(p)
	}
	n := copy(p, a.header)
	a.header = a.header[n:]
	return n, nil
}

// expandWhole holds a small stream in memory, and says how many packed bytes it took.
func expandWhole(format string, packed *io.SectionReader, most int64) (data []byte, used int64, err error) {
	in := newSource(packed.Size()).reset(packed)
	content, err := openStream(format, in)
	if err != nil {
		return nil, 0, cutOff(err)
	}
	defer content.Close()
	data, err = io.ReadAll(io.LimitReader(content, most+1))
	if int64(len(data)) > most {
		err = fmt.Errorf("a block is %w of %d KiB", ErrLimit, most>>10)
	}
	return data, in.used(), err
}
