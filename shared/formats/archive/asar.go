package archive

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
)

// asarEntry is a file or a folder in the JSON directory of an Electron archive.
type asarEntry struct {
	Files  map[string]asarEntry `json:"files"`
	Offset *int64               `json:"offset,string"`
	Size   int64                `json:"size"`
	Link   string               `json:"link"`
}

func walkAsar(r *io.SectionReader, _ []string, claims *layout.Layout, visit Visitor) error {
	const prefixLen = 16
	prefix := extent.Little(extent.Extent{Size: prefixLen}.Bytes(r, prefixLen), 4)
	dataStart, _, length := 8+int64(prefix.U32()), prefix.U32(), int64(prefix.U32())
	if length > maxDirectory {
		return errLargeDirectory
	}
	var root asarEntry
	if json.Unmarshal(extent.Extent{Offset: prefixLen, Size: length}.Bytes(r, length), &root) != nil {
		return errors.New("its directory is damaged")
	}
	claims.Claim(coverage.Structure, 0, prefixLen+length)
	var walk func(path string, entry asarEntry) error
	walk = func(path string, entry asarEntry) error {
		for _, name := range slices.Sorted(maps.Keys(entry.Files)) {
			if err := walk(path[:min(len(path), 1024)]+"/"+name, entry.Files[name]); err != nil {
				return err
			}
		}
		// A file with no offset is kept beside the archive.
		if entry.Offset == nil || path == "" {
			return nil
		}
		stored := extent.Within(uint64(dataStart+*entry.Offset), uint64(entry.Size), r.Size())
		return visit(Entry{Name: path[1:], Link: entry.Link, Extract: func(consume Consumer) (string, error) {
			err := consume(stored.Reader(r))
			if err == nil && stored.Size < entry.Size {
				err = io.ErrUnexpectedEOF
			}
			claims.Claim(KindOf(err), stored.Offset, stored.Size)
			return "", err
		}})
	}
	return walk("", root)
}
