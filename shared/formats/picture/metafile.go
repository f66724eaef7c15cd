package picture

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"io"
)

// maxMetafile is how much of a metafile is searched for bitmaps.
const maxMetafile = 64 << 20

func isMetafile(head []byte) bool {
	return string(head[40:44]) == " EMF" || bytes.HasPrefix(head, []byte("\xd7\xcd\xc6\x9a")) || bytes.HasPrefix(head, []byte("\x01\x00\x09\x00\x00\x03"))
}

// decodeMetafile decodes the bitmaps in an EMF or WMF file, which is how Office keeps a pasted picture. Its other records are not drawn.
func decodeMetafile(r io.ReaderAt, size int64, minSide int, budget *Budget, visit func(*image.Gray)) (limit error) {
	const infoStart, planesAt, onePlane = "\x28\x00\x00\x00", 12, "\x01\x00"
	data, _ := io.ReadAll(io.NewSectionReader(r, 0, min(size, maxMetafile)))
	if size > maxMetafile {
		limit = ErrLimit
	}
	for {
		at := bytes.Index(data, []byte(infoStart))
		if at < 0 || at+headLen > len(data) {
			return limit
		}
		info := data[at:]
		data = info[len(infoStart):]
		if !bytes.HasPrefix(info[planesAt:], []byte(onePlane)) || isMetafile(info) {
			continue
		}
		if err := Decode(bytes.NewReader(info), int64(len(info)), minSide, budget, visit); errors.Is(err, ErrLimit) {
			limit = cmp.Or(limit, err)
		}
	}
}
