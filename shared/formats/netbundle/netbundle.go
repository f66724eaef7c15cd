// Package netbundle reads the files of a .NET single-file program, which follow the host that starts them.
package netbundle

import (
	"errors"
	"io"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
)

// Mark is in the data of every host. In a bundle, the eight bytes before it are the offset of the manifest.
const Mark = "\x8b\x12\x02\xb9\x6a\x61\x20\x38\x72\x7b\x93\x02\x14\xd7\xa0\x32\x13\xf5\xb9\xe6\xef\xae\x33\x18\xee\x3b\x2d\xce\x24\xb3\x6a\xae"

const maxManifest = 16 << 20

// Bundle is the files and their manifest.
type Bundle struct {
	extent.Extent
	r        io.ReaderAt
	manifest extent.Extent
	files    []file
	err      error
}

type file struct {
	name     string
	stored   extent.Extent
	isPacked bool
}

// Find opens the bundle of a host that ends at hostEnd, if it has one.
func Find(r io.ReaderAt, hostEnd, size int64) (*Bundle, bool) {
	mark := extent.Index(r, Mark, 0, hostEnd)
	start := int64(extent.Little(extent.Extent{Offset: mark - 8, Size: 8}.Bytes(r, 8), 0).U64())
	if mark == hostEnd || start < hostEnd || start >= size {
		return nil, false
	}
	data := extent.Extent{Offset: start, Size: size - start}.Bytes(r, maxManifest)
	in := extent.Little(data, 0)
	major, _, count := in.U32(), in.U32(), in.U32()
	in.Take(in.Uvarint()) // the bundle's id
	if major >= 2 {
		in.Take(5 * 8) // the places of two files that are also listed, and flags
	}
	b, first := &Bundle{r: r}, start
	for range count {
		offset, length, packed := in.U64(), in.U64(), uint64(0)
		if major >= 6 {
			packed = in.U64()
		}
		if packed != 0 {
			length = packed
		}
		in.U8() // its type
		next := file{name: string(in.Take(in.Uvarint())), stored: extent.Within(offset, length, size), isPacked: packed != 0}
		if in.Short || uint64(next.stored.Size) != length {
			b.err = errors.New("the manifest of its .NET bundle is damaged")
			break
		}
		b.files, first = append(b.files, next), min(first, next.stored.Offset)
	}
	b.manifest = extent.Extent{Offset: start, Size: int64(len(data) - len(in.Rest))}
	first = max(first, hostEnd)
	b.Extent = extent.Extent{Offset: first, Size: b.manifest.End() - first}
	return b, true
}

// Walk visits each file, and claims what it read.
func (b *Bundle) Walk(claims *layout.Layout, visit archive.Visitor) error {
	for _, f := range b.files {
		var err error
		if f.isPacked {
			err = archive.AccountAt("deflate", b.r, f.stored, claims, func(entry archive.Entry) error {
				entry.Name = f.name
				return visit(entry)
			})
		} else {
			claims.Claim(coverage.Piece, f.stored.Offset, f.stored.Size)
			err = visit(archive.Plain(f.name, f.stored.Reader(b.r)))
		}
		if err != nil {
			return err
		}
	}
	claims.Claim(coverage.Structure, b.manifest.Offset, b.manifest.Size)
	return b.err
}
