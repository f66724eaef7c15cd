// Package msi reads the database of a Windows Installer package: its strings, its tables and its custom actions.
package msi

import (
	"errors"
	"io"
	"slices"
	"strings"

	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/ole"
	"tribunal/shared/text"
)

// The streams of the strings: their lengths, and their bytes with nothing between them.
const (
	PoolStream = "!_StringPool"
	DataStream = "!_StringData"
)

// Database is the package, or a transform or a package that it embeds.
type Database struct {
	// Strings is indexed by the numbers that tables hold. What no entry of the pool covers is the last.
	Strings []string
	file    *ole.File
	streams map[string]ole.Entry
	// ends are the offsets in the data at which the strings end.
	ends []int
	// stringWidth is how many bytes a table spends on a string.
	stringWidth int
	columns     map[string][]column
	// isCut is set once a table had more rows than are read.
	isCut bool
}

// Open reads the database in a folder of a compound file, which is "" for the root.
func Open(file *ole.File, folder string) (*Database, error) {
	d := &Database{file: file, streams: map[string]ole.Entry{}, stringWidth: 2}
	for _, entry := range file.Entries {
		if entry.IsStream && entry.Folder() == folder {
			d.streams[ole.InstallerName(entry.Name())] = entry
		}
	}
	pool, data := extent.Little(d.stream(PoolStream), 0), d.stream(DataStream)
	const wideStrings = 1 << 31
	codePage := pool.U32()
	if pool.Short {
		return nil, errors.New("it has no pool of strings")
	}
	if codePage&wideStrings != 0 {
		d.stringWidth = 3
	}
	// Windows and Wine write the length of a long string differently. The right reading covers the data.
	if d.ends = endsOf(*pool, false); d.ends[len(d.ends)-1] != len(data) {
		if other := endsOf(*pool, true); other[len(other)-1] == len(data) {
			d.ends = other
		}
	}
	start := 0
	for _, end := range slices.Concat(d.ends, []int{len(data)}) {
		end = max(min(end, len(data)), start)
		d.Strings, start = append(d.Strings, decode(data[start:end], int(codePage&^wideStrings))), end
	}
	d.readColumns()
	return d, nil
}

func endsOf(pool extent.Cursor, isWine bool) []int {
	ends := []int{0}
	for len(pool.Rest) >= 4 {
		length, uses := int(pool.U16()), int(pool.U16())
		if length == 0 && uses != 0 {
			low, next := int(pool.U16()), int(pool.U16())
			if isWine {
				uses = next
			}
			length = uses<<16 | low
		}
		ends = append(ends, ends[len(ends)-1]+length)
	}
	return ends
}

func decode(data []byte, codePage int) string {
	if slices.ContainsFunc(data, func(b byte) bool { return b > 0x7f }) {
		if codePage == 0 {
			codePage = 1252
		}
		if decoded, ok := text.InCharset(data, text.CodePage(codePage)); ok {
			return decoded
		}
	}
	return string(data)
}

func (d *Database) stream(name string) []byte {
	entry, ok := d.streams[name]
	if !ok {
		return nil
	}
	return d.file.Bytes(entry.Path)
}

// Text has each string on a line of its own.
func (d *Database) Text() string { return strings.Join(d.Strings[1:], "\n") }

// Seams returns the offsets in a package at which one string ends and the next begins, in order.
func Seams(r io.ReaderAt, size int64) (seams []int64) {
	file, err := ole.Open(r, size)
	if err != nil {
		return nil
	}
	d, err := Open(file, "")
	if err != nil || !d.streams[DataStream].IsStream {
		return nil
	}
	var stored layout.Layout
	file.ClaimStream(d.streams[DataStream], &stored)
	start, ends := int64(0), d.ends
	for _, run := range stored.Claims {
		for ; len(ends) > 0 && int64(ends[0]) <= start+run.Size; ends = ends[1:] {
			seams = append(seams, run.Offset+int64(ends[0])-start)
		}
		start += run.Size
	}
	slices.Sort(seams)
	return slices.Compact(seams)
}
