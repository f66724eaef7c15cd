// Package nsis reads the data of an installer of the Nullsoft Scriptable Install System: its files, and its script.
package nsis

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
)

const (
	// Mark stands four bytes into the data.
	Mark           = "\xef\xbe\xad\xdeNullsoftInst"
	firstHeaderLen = 28
	maxHeader      = 32 << 20
	isCompressed   = 1 << 31
	// The flags of the first header.
	isSilent, lacksChecksum = 2, 4
)

var le = binary.LittleEndian

// Installer is open data. Its blocks come one after another: the script, and then each file.
type Installer struct {
	*Script
	// Extent is where the data lies. It ends early if the file is cut off.
	extent.Extent
	method method
	// solid is the one stream of all the blocks. Without it each is compressed by itself, and stored is read.
	solid, stored *counter
}

// counter knows how much was taken from a buffered reader.
type counter struct {
	in    *bufio.Reader
	taken int64
}

func newCounter(r io.Reader) *counter { return &counter{in: bufio.NewReaderSize(r, 32<<10)} }

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.in.Read(p)
	c.taken += int64(n)
	return n, err
}

func (c *counter) ReadByte() (byte, error) {
	b, err := c.in.ReadByte()
	if err == nil {
		c.taken++
	}
	return b, err
}

// Find returns where the data starts in a range. The installer looks for it at each multiple of 512.
func Find(r io.ReaderAt, within extent.Extent) (start int64, found bool) {
	const alignment, markAt = 512, 4
	for at := within.Offset; ; at++ {
		at = extent.Index(r, Mark, at, within.End())
		start = at - markAt
		if at == within.End() {
			return 0, false
		}
		if start == within.Offset || start > within.Offset && start%alignment == 0 {
			return start, true
		}
	}
}

// Open reads the script of the data that starts the range.
func Open(r io.ReaderAt, within extent.Extent) (*Installer, error) {
	first := extent.Little(within.Bytes(r, firstHeaderLen+12), 0)
	flags, _, headerLen, length := first.U32(), first.Take(uint64(len(Mark))), first.U32(), int64(first.U32())
	if len(first.Rest) < 12 || length < firstHeaderLen {
		return nil, io.ErrUnexpectedEOF
	}
	if headerLen > maxHeader {
		return nil, fmt.Errorf("its NSIS script is %w of %d MiB", archive.ErrLimit, maxHeader>>20)
	}
	in := &Installer{Extent: extent.Extent{Offset: within.Offset, Size: min(length, within.Size)}}
	if flags&lacksChecksum == 0 {
		length -= 4
	}
	in.stored = newCounter(io.NewSectionReader(r, in.Offset+firstHeaderLen, max(min(length, in.Size)-firstHeaderLen, 0)))
	if err := in.chooseMethod(first.Rest, headerLen); err != nil {
		return nil, err
	}
	block, err := in.nextBlock()
	if err != nil {
		return nil, fmt.Errorf("its NSIS script cannot be expanded: %w", err)
	}
	header, err := io.ReadAll(io.LimitReader(block, int64(headerLen)+1))
	if err != nil || len(header) != int(headerLen) {
		return nil, fmt.Errorf("its NSIS script cannot be expanded: %w", cmp.Or(err, errors.New("its length is wrong")))
	}
	if in.Script, err = readScript(header); err != nil {
		return nil, err
	}
	in.Plan.IsSilent = flags&isSilent != 0
	return in, nil
}

// chooseMethod goes by the first bytes, since only the installer's own code knows how it was compressed.
func (in *Installer) chooseMethod(start []byte, headerLen uint32) error {
	switch {
	case le.Uint32(start) == headerLen:
		in.method = openDeflate
		return nil
	case !startsLZMA(start) && !startsLZMA(start[1:]) && start[3] == 0x80:
		in.method = methodOf(start[4:])
		return nil
	}
	stream, err := methodOf(start)(in.stored)
	if err == nil {
		in.solid = newCounter(stream)
	}
	return err
}

func (in *Installer) blocks() *counter { return cmp.Or(in.solid, in.stored) }

// nextBlock returns io.EOF after the last. The block must be read to its end.
func (in *Installer) nextBlock() (io.Reader, error) {
	var field [4]byte
	if _, err := io.ReadFull(in.blocks(), field[:]); err != nil {
		return nil, err
	}
	length := le.Uint32(field[:])
	block := &exact{io.LimitedReader{R: in.blocks(), N: int64(length &^ isCompressed)}}
	if in.solid != nil || length&isCompressed == 0 {
		return block, nil
	}
	packed := newCounter(block)
	content, err := in.method(packed)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return &wholeBlock{content, packed}, err
}

// exact reports a block that ends before its length.
type exact struct{ io.LimitedReader }

func (e *exact) Read(p []byte) (int, error) {
	n, err := e.LimitedReader.Read(p)
	if errors.Is(err, io.EOF) && e.N > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// wholeBlock reports a block that holds more than its stream.
type wholeBlock struct {
	content io.Reader
	packed  *counter
}

func (w *wholeBlock) Read(p []byte) (int, error) {
	const padding = 8
	n, err := w.content.Read(p)
	if errors.Is(err, io.EOF) {
		if left, _ := io.Copy(io.Discard, w.packed); left > padding {
			err = fmt.Errorf("%d bytes follow its compressed stream", left)
		}
	}
	return n, err
}

// Walk visits every block after the script, whether or not the script names it, and claims what it read.
func (in *Installer) Walk(claims *layout.Layout, visit archive.Visitor) error {
	err := visit(archive.Plain("pages and sections", bytes.NewReader(in.rest)))
	if err == nil {
		err = in.visitBlocks(visit)
	}
	claims.Claim(coverage.Structure, in.Offset, firstHeaderLen)
	claims.Claim(coverage.Piece, in.Offset+firstHeaderLen, in.stored.taken)
	if err != nil {
		claims.Claim(coverage.Unread, in.Offset+firstHeaderLen+in.stored.taken, in.Size-firstHeaderLen-in.stored.taken)
	}
	return err
}

func (in *Installer) visitBlocks(visit archive.Visitor) error {
	start, missing := in.blocks().taken, len(in.files)
	for {
		offset := in.blocks().taken - start
		block, err := in.nextBlock()
		if errors.Is(err, io.EOF) && missing > 0 {
			return fmt.Errorf("%d files that its script names are not where it says", missing)
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		name, isNamed := in.files[offset]
		if isNamed {
			missing--
		} else {
			name = fmt.Sprintf("block at %#x", offset)
		}
		var failure error
		err = visit(archive.Entry{Name: name, Extract: func(consume archive.Consumer) (string, error) {
			failure = consume(block)
			return "", failure
		}})
		if err != nil || failure != nil {
			return cmp.Or(err, failure)
		}
		if _, err := io.Copy(io.Discard, block); err != nil {
			return err
		}
	}
}
