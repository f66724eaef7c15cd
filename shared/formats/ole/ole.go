// Package ole reads compound files, and what Office keeps in them: VBA projects, Excel 4 macro sheets,
// Word fields and embedded objects. It follows the sectors itself, since no library says where in the file a stream lies.
package ole

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/layout"
	"tribunal/shared/text"
	"tribunal/shared/text/distinct"
)

// Signature starts every compound file.
const Signature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

const (
	maxEntries = 100_000
	maxDepth   = 32
	// maxStream bounds a stream that is read into memory.
	maxStream = 128 << 20

	entryLen       = 128
	miniSectorSize = 64
	miniCutoff     = 4096
	firstSpecial   = 0xfffffffa
	kindStorage    = 1
	kindStream     = 2
)

var le = binary.LittleEndian

// File is an open compound file.
type File struct {
	// Entries holds the root, which has an empty path, and then every storage and stream.
	Entries   []Entry
	Anomalies []string
	// Unread says which content could not be read. Reading streams adds to it.
	Unread coverage.Gaps

	// tables are where the header, the allocation tables and the directory lie.
	tables layout.Layout

	regular, mini sectors
	byPath        map[string]int
	// budget bounds the bytes of all streams opened, since crafted streams can share their sectors.
	budget int64
	// plain holds the streams that Unlock opened.
	plain     map[Entry][]byte
	knownLock *lock
}

// Entry is a storage or a stream.
type Entry struct {
	// Path joins the names from the root with slashes.
	Path     string
	IsStream bool
	Size     int64
	// Class is the CLSID of a storage, or empty.
	Class string
	start uint32
}

// Name is the last element of the path.
func (e Entry) Name() string { return e.Path[strings.LastIndexByte(e.Path, '/')+1:] }

// Folder is the path without its last element, with its trailing slash.
func (e Entry) Folder() string { return strings.TrimSuffix(e.Path, e.Name()) }

// Open reads the allocation tables and the directory.
func Open(r io.ReaderAt, size int64) (*File, error) {
	header := make([]byte, 512)
	if _, err := r.ReadAt(header, 0); err != nil || !bytes.HasPrefix(header, []byte(Signature)) {
		return nil, errors.New("its compound file header is missing or cut off")
	}
	shift := le.Uint16(header[30:])
	if shift != 9 && shift != 12 {
		return nil, fmt.Errorf("its sector shift of %d is neither 9 nor 12", shift)
	}
	sectorSize := int64(1) << shift
	f := &File{byPath: map[string]int{}, budget: 12*size + 1<<20}
	f.regular = sectors{data: io.NewSectionReader(r, sectorSize, max(size-sectorSize, 0)), size: sectorSize}
	f.regular.place = func(offset int64) int64 { return sectorSize + offset }
	f.tables.Claim(coverage.Structure, 0, sectorSize)
	f.regular.next = f.regular.allocationTable(header, &f.tables)

	directory := f.table(le.Uint32(header[48:]), maxEntries*entryLen)
	if len(directory) < entryLen {
		return nil, errors.New("its directory is missing or cut off")
	}
	root := f.entry(directory, "")
	root.Path = ""
	container, _ := f.regular.chain(root.start, root.Size)
	f.mini = sectors{data: container, size: miniSectorSize, next: words(f.table(le.Uint32(header[60:]), container.Size()/16+sectorSize))}
	f.mini.place = chainOf(container).place
	f.Entries = []Entry{root}
	f.readTree(directory)
	return f, nil
}

func (f *File) table(start uint32, limit int64) []byte {
	content, looped := f.regular.chain(start, limit)
	if looped {
		note(&f.Anomalies, "a chain of sectors loops")
	}
	claim(content, coverage.Structure, &f.tables)
	data, _ := io.ReadAll(content)
	return data
}

// ClaimTables claims the header, the allocation tables and the directory.
func (f *File) ClaimTables(claims *layout.Layout) {
	claims.Claims = append(claims.Claims, f.tables.Claims...)
}

// Length is where the last sector that is in use ends.
func (f *File) Length() int64 {
	const free = 0xffffffff
	used := len(f.regular.next)
	for used > 0 && f.regular.next[used-1] == free {
		used--
	}
	return max(f.regular.place(int64(used)*f.regular.size), f.tables.End())
}

// ClaimStream returns a stream's content, and claims its sectors as a piece.
func (f *File) ClaimStream(entry Entry, claims *layout.Layout) *io.SectionReader {
	content := f.stored(entry)
	claim(content, coverage.Piece, claims)
	if _, isOpened := f.plain[entry]; isOpened {
		return f.Stream(entry)
	}
	return content
}

func (f *File) entry(raw []byte, folder string) Entry {
	entry := Entry{IsStream: raw[66] == kindStream, start: le.Uint32(raw[116:]), Size: int64(le.Uint32(raw[120:]))}
	entry.Path = folder + strings.ReplaceAll(WideText(raw[:64]), "/", "_")
	if class := raw[80:96]; !entry.IsStream && !bytes.Equal(class, make([]byte, 16)) {
		entry.Class = fmt.Sprintf("%08X-%04X-%04X-%X-%X", le.Uint32(class), le.Uint16(class[4:]), le.Uint16(class[6:]), class[8:10], class[10:])
	}
	return entry
}

// readTree visits each directory entry once. Streams that the tree does not reach are listed as orphans.
func (f *File) readTree(directory []byte) {
	type step struct {
		id     uint32
		folder string
		depth  int
	}
	visited := make([]bool, len(directory)/entryLen)
	visited[0] = true
	for pending := []step{{id: le.Uint32(directory[76:])}}; len(pending) > 0; pending = pending[1:] {
		at := pending[0]
		switch {
		case at.id >= firstSpecial:
		case int64(at.id) >= int64(len(visited)):
			f.Unread.Add(coverage.Limit, "its directory is cut off, or past the limit of entries")
		case visited[at.id]:
			note(&f.Anomalies, "the directory tree loops")
		case at.depth <= maxDepth:
			visited[at.id] = true
			raw := directory[int(at.id)*entryLen:]
			entry := f.entry(raw, at.folder)
			f.Entries = append(f.Entries, entry)
			pending = append(pending, step{le.Uint32(raw[68:]), at.folder, at.depth}, step{le.Uint32(raw[72:]), at.folder, at.depth})
			if raw[66] == kindStorage {
				pending = append(pending, step{le.Uint32(raw[76:]), entry.Path + "/", at.depth + 1})
			}
		}
	}
	for id, reached := range visited {
		if raw := directory[id*entryLen:]; !reached && raw[66] == kindStream {
			note(&f.Anomalies, "some streams are outside the directory tree")
			f.Entries = append(f.Entries, f.entry(raw, "(orphans)/"))
		}
	}
	slices.SortStableFunc(f.Entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	for i, entry := range f.Entries {
		f.byPath[strings.ToLower(entry.Path)] = i
	}
}

// Find returns the entry with the path, in any letter case.
func (f *File) Find(path string) (Entry, bool) {
	i, ok := f.byPath[strings.ToLower(path)]
	return f.Entries[i], ok
}

// Stream returns a stream's content, as far as it can be read.
func (f *File) Stream(entry Entry) *io.SectionReader {
	if data, isOpened := f.plain[entry]; isOpened {
		return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	}
	return f.stored(entry)
}

func (f *File) stored(entry Entry) *io.SectionReader {
	if !entry.IsStream || f.budget <= 0 {
		if entry.IsStream {
			f.Unread.Add(coverage.CutOff, "its streams overlap so much that the rest were not read")
		}
		return io.NewSectionReader(strings.NewReader(""), 0, 0)
	}
	area := &f.regular
	if entry.Size < miniCutoff {
		area = &f.mini
	}
	content, looped := area.chain(entry.start, entry.Size)
	if looped {
		note(&f.Anomalies, "a chain of sectors loops")
	}
	if f.budget -= content.Size(); content.Size() < entry.Size {
		f.Unread.Add(coverage.CutOff, "a stream is shorter than its directory entry says")
	}
	return content
}

// Bytes returns the content of the stream with the path, or nil.
func (f *File) Bytes(path string) []byte {
	entry, ok := f.Find(path)
	if !ok {
		return nil
	}
	return f.read(entry)
}

// read is Bytes for an entry at hand, which need not be the only one with its path.
func (f *File) read(entry Entry) []byte {
	content := f.Stream(entry)
	if content.Size() > maxStream {
		f.Unread.Add(coverage.Limit, "a stream is past the limit of %d MiB", maxStream>>20)
	}
	data := make([]byte, min(content.Size(), maxStream))
	n, _ := content.ReadAt(data, 0)
	return data[:n]
}

func note(list *[]string, text string) {
	*list = distinct.Append(*list, text)
}

// WideText decodes UTF-16LE up to its first NUL.
func WideText(raw []byte) string {
	decoded, _ := text.UTF16Z(raw)
	return decoded
}

// NarrowText decodes Windows-1252 up to its first NUL.
func NarrowText(raw []byte) string {
	raw, _, _ = bytes.Cut(raw, []byte{0})
	text, _ := charmap.Windows1252.NewDecoder().Bytes(raw)
	return string(text)
}
