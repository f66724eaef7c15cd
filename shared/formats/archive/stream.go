package archive

import (
	"archive/tar"
	"bufio"
	"compress/bzip2"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

func walkStream(format string, r *io.SectionReader, visit Visitor) error {
	content, err := openStream(format, bufio.NewReaderSize(r, 64<<10))
	if err != nil {
		return err
	}
	defer content.Close()
	name := ""
	if gzipped, ok := content.(paddedGzip); ok {
		name = gzipped.member.Name
	}
	return visit(Plain(name, content))
}

func openStream(format string, r io.Reader) (io.ReadCloser, error) {
	switch format {
	case "gzip":
		reader, err := gzip.NewReader(r)
		return paddedGzip{reader}, err
	case "bzip2":
		return io.NopCloser(bzip2.NewReader(r)), nil
	case "xz":
		reader, err := openXZ(r)
		return io.NopCloser(reader), err
	}
	reader, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	return boundedZstd{reader.IOReadCloser()}, nil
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

// paddedGzip ends at bytes that follow the last member, as gzip does.
type paddedGzip struct{ member *gzip.Reader }

func (p paddedGzip) Close() error { return p.member.Close() }

func (p paddedGzip) Read(b []byte) (int, error) {
	n, err := p.member.Read(b)
	if errors.Is(err, gzip.ErrHeader) {
		err = io.EOF
	}
	return n, err
}

func walkTar(r *io.SectionReader, _ []string, visit Visitor) error {
	reader := tar.NewReader(r)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if header.Size == 0 && header.Linkname == "" && header.Typeflag != tar.TypeReg {
			continue
		}
		entry := Plain(header.Name, reader)
		entry.Link = header.Linkname
		if err := visit(entry); err != nil {
			return err
		}
	}
}

// walkDebian reads the ar archive that a Debian package is.
func walkDebian(r *io.SectionReader, _ []string, visit Visitor) error {
	var header [60]byte
	for at := int64(len("!<arch>\n")); at < r.Size(); {
		if _, err := r.ReadAt(header[:], at); err != nil {
			return io.ErrUnexpectedEOF
		}
		at += int64(len(header))
		size, err := strconv.ParseInt(strings.TrimSpace(string(header[48:58])), 10, 64)
		if err != nil || size < 0 {
			return errors.New("a member's size is malformed")
		}
		if err := visit(Plain(strings.TrimRight(string(header[:16]), " /"), io.NewSectionReader(r, at, size))); err != nil {
			return err
		}
		if at+size > r.Size() {
			return io.ErrUnexpectedEOF
		}
		at += size + size%2
	}
	return nil
}
