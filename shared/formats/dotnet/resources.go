package dotnet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"tribunal/shared/formats/extent"
	"tribunal/shared/text"
)

// MaxResourceSet is the size of the largest set of resources that is parsed.
const MaxResourceSet = 128 << 20

const maxEntries = 200_000

// EntryKind says what an entry of a set of resources holds.
type EntryKind int

// The kinds of entry.
const (
	// SmallEntry is a number, a date or nothing.
	SmallEntry EntryKind = iota
	// TextEntry is UTF-8.
	TextEntry
	BytesEntry
	StreamEntry
	// ObjectEntry is a serialised object. If that only wraps an array of bytes, as a picture does, the entry is the array.
	ObjectEntry
)

// ResourceSet is a .resources file.
type ResourceSet struct {
	// HeaderSize is that of all before the first value.
	HeaderSize int64
	// Entries are in the order of their values.
	Entries []Entry
}

// Entry is one named value.
type Entry struct {
	Name string
	Kind EntryKind
	// Frame is the value with what gives its type and length.
	Frame, Value extent.Extent
}

// IsResourceSet tests the first four bytes of a file.
func IsResourceSet(head []byte) bool { return extent.Little(head, 0).U32() == 0xbeefcace }

// ReadResourceSet parses a .resources file.
func ReadResourceSet(data []byte) (*ResourceSet, error) {
	c := extent.Little(data, 8)
	c.Take(uint64(c.U32()))
	version, count, typeCount := c.U32(), uint64(c.U32()), c.U32()
	if !IsResourceSet(data) || version != 1 && version != 2 || count > maxEntries || typeCount > maxEntries {
		return nil, errors.New("it is not a set of .NET resources")
	}
	var types [][]byte
	for range typeCount {
		types = append(types, c.Take(c.Uvarint()))
	}
	c.Take(uint64(len(c.Rest)-len(data)) & 7)
	c.Take(4 * count) // the hashes of the names
	positions := extent.Little(c.Take(4*count), 0)
	set := &ResourceSet{HeaderSize: int64(c.U32())}
	if c.Short || set.HeaderSize > int64(len(data)) {
		return nil, errors.New("the set of .NET resources is cut off")
	}
	for range count {
		named := extent.Little(c.Rest, uint64(positions.U32()))
		name := named.Take(named.Uvarint())
		if offset := set.HeaderSize + int64(named.U32()); !named.Short && offset < int64(len(data)) {
			set.Entries = append(set.Entries, Entry{Name: text.UTF16LE.Decode(name[:min(len(name), extent.MaxName)]), Frame: extent.Extent{Offset: offset}})
		}
	}
	slices.SortStableFunc(set.Entries, func(a, b Entry) int { return cmp.Compare(a.Frame.Offset, b.Frame.Offset) })
	end := int64(len(data))
	for i := len(set.Entries) - 1; i >= 0; i-- {
		e := &set.Entries[i]
		if e.Frame.Offset == end { // two names for one value
			e.Kind, e.Frame, e.Value = set.Entries[i+1].Kind, set.Entries[i+1].Frame, set.Entries[i+1].Value
			continue
		}
		e.readValue(data[e.Frame.Offset:end], version, types)
		end = e.Frame.Offset
	}
	return set, nil
}

func (e *Entry) readValue(room []byte, version uint32, types [][]byte) {
	const ofString, lastSmall, ofBytes, ofStream, firstObject, largestSmall = 1, 0x10, 0x20, 0x21, 0x40, 16
	c := extent.Little(room, 0)
	code := c.Uvarint()
	if version == 1 {
		isString := code < uint64(len(types)) && bytes.HasPrefix(types[code], []byte("System.String,"))
		code = firstObject
		if isString {
			code = ofString
		}
	}
	var value []byte
	switch {
	case code == ofString:
		e.Kind, value = TextEntry, c.Take(c.Uvarint())
	case code == ofBytes:
		e.Kind, value = BytesEntry, c.Take(uint64(c.U32()))
	case code == ofStream:
		e.Kind, value = StreamEntry, c.Take(uint64(c.U32()))
	case code <= lastSmall:
		value = c.Take(largestSmall)
	default:
		skipWrapper(c)
		e.Kind, value = ObjectEntry, c.Take(uint64(wrappedSize(c)))
	}
	e.Frame.Size = int64(len(room) - len(c.Rest))
	e.Value = extent.Extent{Offset: e.Frame.End() - int64(len(value)), Size: int64(len(value))}
	if e.Kind == ObjectEntry {
		e.Frame.Size = int64(len(room))
	}
}

// skipWrapper passes the format and the length that System.Resources.Extensions puts before an object.
func skipWrapper(c *extent.Cursor) {
	const lastFormat = 4
	probe := *c
	if format := probe.Uvarint(); format >= 1 && format <= lastFormat && probe.Uvarint() == uint64(len(probe.Rest)) {
		*c = probe
	}
}

// wrappedSize moves to the array of bytes with which a serialised object ends, and gives its size. If there is none, it gives the object's.
func wrappedSize(c *extent.Cursor) int {
	const arrayRecord, ofByte, recordSize, maxPreamble = 0x0f, 2, 10, 1024
	for at := 0; at < maxPreamble && at+recordSize < len(c.Rest); at++ {
		record, size := c.Rest[at:], len(c.Rest)-at-recordSize-1
		if record[0] == arrayRecord && record[9] == ofByte && int(binary.LittleEndian.Uint32(record[5:])) == size {
			c.Take(uint64(at + recordSize))
			return size
		}
	}
	return len(c.Rest)
}
