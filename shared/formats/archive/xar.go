package archive

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
)

type xarData struct {
	Name     string `xml:"name"`
	Offset   uint64 `xml:"offset"`
	Length   uint64 `xml:"length"`
	Size     uint64 `xml:"size"`
	Encoding struct {
		Style string `xml:"style,attr"`
	} `xml:"encoding"`
}

type xarFile struct {
	Name       string    `xml:"name"`
	Link       string    `xml:"link"`
	Data       []xarData `xml:"data"`
	Attributes []xarData `xml:"ea"`
	Files      []xarFile `xml:"file"`
}

type xarArchive struct {
	file   *io.SectionReader
	heapAt uint64
	claims *layout.Layout
	visit  Visitor
}

// walkXar reads the archives that macOS's installer packages are.
func walkXar(r *io.SectionReader, _ []string, claims *layout.Layout, visit Visitor) error {
	const headerLen = 28
	header := extent.Big(extent.Extent{Size: headerLen}.Bytes(r, headerLen), 4)
	listAt, _, listLen := header.U16(), header.U16(), header.U64()
	claims.Claim(coverage.Structure, 0, headerLen)
	list, used, err := expandWhole("zlib", extent.Within(uint64(listAt), listLen, r.Size()).Reader(r), maxDirectory)
	if err != nil {
		return err
	}
	claims.Claim(coverage.Piece, int64(listAt), used)
	var contents struct {
		Files      []xarFile `xml:"toc>file"`
		Checksum   xarData   `xml:"toc>checksum"`
		Signature  xarData   `xml:"toc>signature"`
		Signature2 xarData   `xml:"toc>x-signature"`
	}
	damage := xml.Unmarshal(list, &contents)
	x := xarArchive{r, uint64(listAt) + listLen, claims, visit}
	for _, own := range []xarData{contents.Checksum, contents.Signature, contents.Signature2} {
		at := extent.Within(x.heapAt+own.Offset, own.Size, r.Size())
		claims.Claim(coverage.Structure, at.Offset, at.Size)
	}
	if err := visit(table("table of contents", list)); err != nil {
		return err
	}
	return errors.Join(x.walk("", contents.Files), damage)
}

func (x xarArchive) walk(folder string, files []xarFile) error {
	for _, file := range files {
		name := folder[:min(len(folder), maxPath)] + file.Name
		var entries []Entry
		if file.Link != "" {
			entries = append(entries, link(name, file.Link))
		}
		for _, data := range file.Data {
			entries = append(entries, x.entry(name, data))
		}
		for _, data := range file.Attributes {
			entries = append(entries, x.entry(name+":"+data.Name, data))
		}
		for _, entry := range entries {
			if err := x.visit(entry); err != nil {
				return err
			}
		}
		if err := x.walk(name+"/", file.Files); err != nil {
			return err
		}
	}
	return nil
}

func (x xarArchive) entry(name string, data xarData) Entry {
	at := extent.Within(x.heapAt+data.Offset, data.Length, x.file.Size())
	return Entry{Name: name, Extract: func(consume Consumer) (string, error) {
		in := newSource(at.Size).reset(at.Reader(x.file))
		content, err := openXarData(strings.TrimPrefix(data.Encoding.Style, "application/"), in)
		if err == nil {
			err = errors.Join(consume(content), content.Close())
		}
		if err == nil && uint64(at.Size) < data.Length {
			err = io.ErrUnexpectedEOF
		}
		x.claims.Claim(KindOf(err), at.Offset, in.used())
		return "", err
	}}
}

func openXarData(style string, in *source) (io.ReadCloser, error) {
	start, _ := in.Peek(2)
	switch {
	case style == "" || style == "octet-stream":
		return io.NopCloser(in), nil
	case style == "x-gzip" && bytes.Equal(start, []byte("\x1f\x8b")):
		return openStream("gzip", in)
	case style == "x-gzip" || style == "zlib":
		return openStream("zlib", in)
	case style == "x-bzip2" || style == "x-xz" || style == "x-lzma":
		return openStream(strings.TrimPrefix(style, "x-"), in)
	}
	return nil, fmt.Errorf("the encoding %.40q is %w", style, ErrUnsupported)
}
