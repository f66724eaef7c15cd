package install

import (
	"io"

	"tribunal/shared/formats/extent"
)

// ZipOfCRX returns where a Chromium extension keeps its zip: behind its keys and signatures.
func ZipOfCRX(r io.ReaderAt, size int64) (extent.Extent, error) {
	const fixedLen = 12
	fields := extent.Little(extent.Extent{Size: fixedLen + 4}.Bytes(r, fixedLen+4), 4)
	version, start := fields.U32(), fixedLen+int64(fields.U32())
	if version == 2 {
		start += 4 + int64(fields.U32())
	}
	if fields.Short || start >= size {
		return extent.Extent{}, io.ErrUnexpectedEOF
	}
	return extent.Extent{Offset: start, Size: size - start}, nil
}
