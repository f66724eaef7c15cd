// Package goobject reads the object files of Go's compiler, which its .a archives hold.
package goobject

import (
	"bytes"
	"errors"
	"io"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
)

// The blocks that are read, by their places in the header of Go 1.16 and later.
const (
	shortHashedSymbols, hashedSymbols = 4, 5
	shortHashes, hashes               = 9, 10
	symbolLen                         = 21
	maxHeader                         = 64 << 10
)

// Start returns where the binary part begins, behind the lines that name the compiler.
func Start(head []byte) (start int64, ok bool) {
	at := bytes.Index(head, []byte("\n!\n\x00go1"))
	return int64(at + len("\n!\n")), at >= 0 && bytes.HasPrefix(head, []byte("go object "))
}

// Read claims the digests of symbols as media, if there is one for each such symbol, and the rest as content.
func Read(r io.ReaderAt, size int64) (taken layout.Layout, err error) {
	const magicFingerprintAndFlags = 8 + 8 + 4
	head := extent.Extent{Size: size}.Bytes(r, maxHeader)
	start, ok := Start(head)
	fields := extent.Little(head, uint64(start+magicFingerprintAndFlags))
	var offsets [hashes + 2]int64
	for i := range offsets {
		offsets[i] = start + int64(fields.U32())
		ok = ok && !fields.Short && offsets[i] <= size && (i == 0 || offsets[i] >= offsets[i-1])
	}
	if !ok {
		return taken, errors.New("its header as an object of Go is malformed")
	}
	length := func(block int) int64 { return offsets[block+1] - offsets[block] }
	taken.Claim(coverage.Content, 0, size)
	if length(shortHashes) == 8*(length(shortHashedSymbols)/symbolLen) {
		taken.Claim(coverage.Media, offsets[shortHashes], length(shortHashes))
	}
	if count := length(hashedSymbols) / symbolLen; length(hashes) == 16*count || length(hashes) == 20*count {
		taken.Claim(coverage.Media, offsets[hashes], length(hashes))
	}
	return taken, nil
}
