package archive

import (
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
