package nsis

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"

	"github.com/ulikunitz/xz/lzma"

	"tribunal/shared/formats/archive"
)

// method opens a compressed stream, and takes no byte past its end.
type method func(in *counter) (io.Reader, error)

func methodOf(start []byte) method {
	const mostOriginBits = 14
	switch {
	case startsLZMA(start):
		return openLZMA
	case start[0] <= 1 && startsLZMA(start[1:]):
		return openFilteredLZMA
	case start[0] == bzipBlock && start[1] < mostOriginBits:
		return openBzip2
	}
	return openDeflate
}

func startsLZMA(start []byte) bool {
	return string(start[:3]) == "\x5d\x00\x00" && start[5] == 0 && start[6]&0x80 == 0
}

// openLZMA reads five bytes of properties, and data that ends with a mark.
func openLZMA(in *counter) (io.Reader, error) {
	const propertiesLen, maxWindow = 5, 256 << 20
	header := []byte("     \xff\xff\xff\xff\xff\xff\xff\xff")
	if _, err := io.ReadFull(in, header[:propertiesLen]); err != nil {
		return nil, err
	}
	window := int64(le.Uint32(header[1:]))
	// No content is longer than its stream can expand to, and the window is cleared anew for each file.
	const mostExpansion = 8 << 10
	if rest, err := in.in.Peek(in.in.Size()); err != nil {
		window = min(window, int64(len(rest)+1)*mostExpansion)
	}
	if window > maxWindow {
		return nil, fmt.Errorf("its dictionary is %w of %d MiB", archive.ErrLimit, maxWindow>>20)
	}
	le.PutUint32(header[1:], uint32(window))
	return lzma.ReaderConfig{DictCap: int(max(window, lzma.MinDictCap))}.NewReader(&prefixed{header, in})
}

// openFilteredLZMA reads the variant that starts by saying whether x86 branches were rewritten.
func openFilteredLZMA(in *counter) (io.Reader, error) {
	if isFiltered, _ := in.ReadByte(); isFiltered != 0 {
		return nil, fmt.Errorf("NSIS's LZMA with the x86 filter is %w", archive.ErrUnsupported)
	}
	return openLZMA(in)
}

// prefixed puts a header before a stream, which is still read byte by byte.
type prefixed struct {
	header []byte
	*counter
}

func (p *prefixed) Read(into []byte) (int, error) {
	if len(p.header) == 0 {
		return p.counter.Read(into)
	}
	n := copy(into, p.header)
	p.header = p.header[n:]
	return n, nil
}

func openDeflate(in *counter) (io.Reader, error) {
	return flate.NewReader(&storedLengths{counter: in}), nil
}

// storedLengths makes standard deflate of NSIS's, whose stored blocks, in some builds, lack the complement of their length.
// Package flate takes everything else with ReadByte, so a Read outside a stored block asks for those four bytes.
type storedLengths struct {
	*counter
	// left is how much of the current stored block is still to come.
	left int
}

func (s *storedLengths) Read(p []byte) (int, error) {
	if s.left > 0 || len(p) != 4 {
		n, err := s.counter.Read(p)
		s.left -= n
		return n, err
	}
	if _, err := io.ReadFull(s.counter, p[:2]); err != nil {
		return 0, err
	}
	s.left, p[2], p[3] = int(le.Uint16(p)), ^p[0], ^p[1]
	if next, _ := s.in.Peek(2); bytes.Equal(next, p[2:]) {
		_, err := io.ReadFull(s.counter, p[2:])
		return len(p), err
	}
	return len(p), nil
}
