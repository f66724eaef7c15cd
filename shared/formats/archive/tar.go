package archive

import (
	"archive/tar"
	"errors"
	"io"
	"strconv"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/layout"
)

const tarBlockLen = 512

func walkTar(r *io.SectionReader, _ []string, claims *layout.Layout, visit Visitor) error {
	position := func() int64 {
		at, _ := r.Seek(0, io.SeekCurrent) // it cannot fail
		return at
	}
	for reader := tar.NewReader(r); ; {
		headerStart := (position() + tarBlockLen - 1) &^ (tarBlockLen - 1)
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			if !seekNextTar(r) {
				return nil
			}
			reader = tar.NewReader(r)
			continue
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		start := position()
		claims.Claim(coverage.Structure, headerStart, start-headerStart)
		if header.Size == 0 && header.Linkname == "" && header.Typeflag != tar.TypeReg {
			continue
		}
		entry := Entry{Name: header.Name, Link: header.Linkname, Extract: func(consume Consumer) (string, error) {
			err := consume(reader)
			claims.Claim(KindOf(err), start, position()-start)
			return "", err
		}}
		if err := visit(entry); err != nil {
			return err
		}
	}
}

// seekNextTar goes past the zeros at an archive's end, and tells whether another was joined on there.
func seekNextTar(r *io.SectionReader) bool {
	const magicAt, maxPadding = 257, 1 << 20
	var block [tarBlockLen]byte
	for range maxPadding / tarBlockLen {
		if _, err := io.ReadFull(r, block[:]); err != nil {
			return false
		}
		if block != [tarBlockLen]byte{} {
			at, _ := r.Seek(-tarBlockLen, io.SeekCurrent) // it cannot fail
			_, err := tar.NewReader(io.NewSectionReader(r, at, r.Size()-at)).Next()
			return err == nil && strings.HasPrefix(string(block[magicAt:]), "ustar")
		}
	}
	return false
}

// walkAr reads an ar archive: a Debian package or a static library.
func walkAr(r *io.SectionReader, _ []string, claims *layout.Layout, visit Visitor) error {
	const magicLen, headerLen = int64(len("!<arch>\n")), 60
	claims.Claim(coverage.Structure, 0, magicLen)
	var header [headerLen]byte
	for at := magicLen; at < r.Size(); {
		if _, err := r.ReadAt(header[:], at); err != nil {
			return io.ErrUnexpectedEOF
		}
		size, err := strconv.ParseInt(strings.TrimSpace(string(header[48:58])), 10, 64)
		if err != nil || size < 0 {
			return errors.New("a member's size is malformed")
		}
		claims.Claim(coverage.Structure, at, headerLen+size+size%2)
		at += headerLen
		claims.Claim(coverage.Piece, at, size)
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
