package archive

import (
	"archive/tar"
	"errors"
	"io"

	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
)

// AccountAt is Account for an archive or a stream that needs no password, and lies in a range of a file.
func AccountAt(format string, r io.ReaderAt, at extent.Extent, claims *layout.Layout, visit Visitor) error {
	var own layout.Layout
	err := Account(format, at.Reader(r), at.Size, nil, &own, visit)
	for _, claim := range own.Claims {
		claims.Claim(claim.Kind, at.Offset+claim.Offset, claim.Size)
	}
	return err
}

// WalkTarStream visits the files of a tar that can be read only once, from start to end.
func WalkTarStream(content io.Reader, visit Visitor) error {
	for reader := tar.NewReader(content); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if err := visit(Plain(header.Name, reader)); err != nil {
			return err
		}
	}
}
