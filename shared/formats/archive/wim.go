package archive

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"

	"github.com/Microsoft/go-winio/wim/lzx"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/lz"
	"tribunal/shared/text"
)

const (
	wimXPRESS, wimLZMS                = 0x20000, 0x80000
	wimMetadata, wimCompressed        = 2, 4
	wimSolid                          = 0x10
	wimLZXChunkLen, wimXPRESSChunkLen = 32 << 10, 64 << 10
)

type wimDigest [sha1.Size]byte

// wimResource is a stream, which is stored once however many files have it.
type wimResource struct {
	stored  extent.Extent
	flags   byte
	size    int64
	digest  wimDigest
	isNamed bool
}

type wimArchive struct {
	file     *io.SectionReader
	claims   *layout.Layout
	visit    Visitor
	isXPRESS bool
	chunkLen int64
	byDigest map[wimDigest]*wimResource
	// metadata is the tree of the image that is being read, and visited holds the places of its entries that were met.
	metadata []byte
	visited  map[uint64]bool
}

// walkWIM reads Windows images that are stored, or compressed with XPRESS or LZX.
func walkWIM(r *io.SectionReader, _ []string, claims *layout.Layout, visit Visitor) error {
	const headerLen, entryLen = 208, 50
	header := extent.Extent{Size: headerLen}.Bytes(r, headerLen)
	if len(header) < headerLen {
		return io.ErrUnexpectedEOF
	}
	flags := le.Uint32(header[16:])
	w := &wimArchive{file: r, claims: claims, visit: visit, isXPRESS: flags&wimXPRESS != 0, byDigest: map[wimDigest]*wimResource{}}
	w.chunkLen = cmp.Or(int64(le.Uint32(header[20:])), wimLZXChunkLen)
	if flags&wimLZMS != 0 || w.chunkLen != wimLZXChunkLen && (!w.isXPRESS || w.chunkLen > wimXPRESSChunkLen) {
		return fmt.Errorf("LZMS compression and large chunks are %w", ErrUnsupported)
	}
	list, err := w.load(w.resourceAt(header[48:]))
	var resources []*wimResource
	for ; len(list) >= entryLen; list = list[entryLen:] {
		resource := w.resourceAt(list)
		if resource.flags&wimSolid != 0 {
			return fmt.Errorf("solid compression is %w", ErrUnsupported)
		}
		resource.digest = wimDigest(list[30:])
		resources, w.byDigest[resource.digest] = append(resources, resource), resource
	}
	claims.Claim(coverage.Structure, 0, headerLen)
	for _, own := range []*wimResource{w.resourceAt(header[48:]), w.resourceAt(header[72:]), w.resourceAt(header[124:])} {
		claims.Claim(coverage.Structure, own.stored.Offset, own.stored.Size)
	}
	return cmp.Or(w.walk(resources), err)
}

func (w *wimArchive) resourceAt(field []byte) *wimResource {
	stored := extent.Within(le.Uint64(field[8:]), le.Uint64(field)&(1<<56-1), w.file.Size())
	return &wimResource{stored: stored, flags: field[7], size: int64(min(le.Uint64(field[16:]), 1<<56))}
}

func (w *wimArchive) walk(resources []*wimResource) (damage error) {
	images := 0
	for _, resource := range resources {
		if resource.flags&wimMetadata == 0 {
			continue
		}
		var err error
		if w.metadata, err = w.load(resource); err != nil {
			damage = err
			continue
		}
		root := Entry{}
		if images++; images > 1 {
			root.Name = fmt.Sprint("image ", images)
		}
		resource.isNamed, w.visited = true, map[uint64]bool{}
		w.claims.Claim(coverage.Piece, resource.stored.Offset, resource.stored.Size)
		rootAt := max(alignWIM(uint64(extent.Little(w.metadata, 0).U32())), 8)
		if err := cmp.Or(w.visit(table("folders", w.metadata)), w.walkFolder(rootAt, root, 0)); err != nil {
			return err
		}
	}
	for _, resource := range resources {
		if !resource.isNamed {
			if err := w.visit(w.entry(Entry{Name: unlistedName}, resource)); err != nil {
				return err
			}
		}
	}
	return damage
}

func alignWIM(n uint64) uint64 { return (n + 7) &^ 7 }

func (w *wimArchive) walkFolder(at uint64, folder Entry, depth int) error {
	const fixedLen, isFolder = 102, 0x10
	if depth > maxDepth {
		return errDeepFolders
	}
	for !w.visited[at] {
		w.visited[at] = true
		record := extent.Little(w.metadata, at).Rest
		if len(record) < fixedLen || le.Uint64(record) < fixedLen {
			break
		}
		file := Entry{Name: joinPath(folder.Name, wimName(record, 100)), Hidden: folder.Hidden || depth > 0 && record[8]&dosHidden != 0}
		err := w.visitStream(file, wimDigest(record[64:]))
		at += alignWIM(le.Uint64(record))
		for i := le.Uint16(record[96:]); i > 0 && err == nil && !w.visited[at] && len(extent.Little(w.metadata, at).Rest) >= 38; i-- {
			w.visited[at] = true
			stream := file
			if name := wimName(w.metadata[at:], 36); name != "" {
				stream.Name, stream.Hidden = file.Name+":"+name, true
			}
			err = w.visitStream(stream, wimDigest(w.metadata[at+16:]))
			at += alignWIM(le.Uint64(w.metadata[at:]))
		}
		if children := le.Uint64(record[16:]); err == nil && children != 0 && record[8]&isFolder != 0 {
			err = w.walkFolder(children, file, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func wimName(record []byte, lengthAt uint64) string {
	in := extent.Little(record, lengthAt)
	return text.UTF16LE.Decode(in.Take(uint64(min(in.U16(), maxPath))))
}

func (w *wimArchive) visitStream(file Entry, digest wimDigest) error {
	if digest == (wimDigest{}) {
		return nil
	}
	resource := w.byDigest[digest]
	if resource == nil {
		return w.visit(Plain(file.Name, Failing(errors.New("its data is in another part of the image"))))
	}
	resource.isNamed = true
	return w.visit(w.entry(file, resource))
}

func (w *wimArchive) entry(file Entry, resource *wimResource) Entry {
	file.Extract = func(consume Consumer) (string, error) {
		sum := sha1.New()
		err := consume(io.TeeReader(w.open(resource), sum))
		if err == nil && wimDigest(sum.Sum(nil)) != resource.digest {
			err = errChecksum
		}
		// Bytes beyond the content's own length are none of it.
		w.claims.Claim(KindOf(err), resource.stored.Offset, min(resource.stored.Size, resource.size+resource.size/w.chunkLen*8))
		return "", err
	}
	return file
}

func (w *wimArchive) load(resource *wimResource) ([]byte, error) {
	if resource.size > maxDirectory {
		return nil, errLargeDirectory
	}
	return io.ReadAll(w.open(resource))
}

// open reads a resource. A compressed one starts with the offsets of all its chunks but the first.
func (w *wimArchive) open(resource *wimResource) io.Reader {
	stored := resource.stored.Reader(w.file)
	if resource.flags&wimCompressed == 0 {
		return Exactly(stored, resource.size)
	}
	isWide, offsetLen := resource.size >= 1<<32, int64(4)
	if isWide {
		offsetLen = 8
	}
	chunksAt := (resource.size - 1) / w.chunkLen * offsetLen
	ends := extent.Little(extent.Extent{Size: min(chunksAt, stored.Size())}.Bytes(stored, maxDirectory), 0)
	left, start := resource.size, uint64(0)
	return blocks(func() ([]byte, error) {
		if left == 0 {
			return nil, io.EOF
		}
		size, end := min(left, w.chunkLen), ends.Word(isWide)
		if size == left {
			end = uint64(stored.Size() - chunksAt)
		}
		packed := extent.Within(uint64(chunksAt)+start, end-start, stored.Size()).Bytes(stored, size)
		left, start = left-size, end
		return w.expand(packed, int(size))
	})
}

func (w *wimArchive) expand(packed []byte, size int) (_ []byte, err error) {
	defer recoverDamage(&err)
	switch {
	case len(packed) == size:
		return packed, nil
	case w.isXPRESS:
		return lz.XPRESS(packed, size)
	}
	content, err := lzx.NewReader(bytes.NewReader(packed), size)
	if err != nil {
		return nil, err
	}
	chunk := make([]byte, size)
	_, err = io.ReadFull(content, chunk)
	return chunk, cutOff(err)
}
