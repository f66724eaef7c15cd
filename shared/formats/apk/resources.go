package apk

import (
	"fmt"
	"strconv"

	"tribunal/shared/formats/extent"
)

const (
	maxReferenceHops  = 4
	maxConfigurations = 256
	maxTypeChunks     = 100_000

	valueReference = 0x01
	valueString    = 0x03
	valueBoolean   = 0x12
)

// Resources is the table in resources.arsc. Its zero value is an empty table.
type Resources struct {
	// Strings are the values of every string resource, in every language.
	Strings []string
	// types holds a chunk for each configuration, by the upper half of a resource id.
	types map[uint32][]chunk
}

// ParseResources reads as much of the table as it can.
func ParseResources(data []byte) Resources {
	table, left := Resources{types: map[uint32][]chunk{}}, maxTypeChunks
	for child := range children(data) {
		if child.kind == chunkStrings && table.Strings == nil {
			table.Strings = readPool(child)
		}
		if child.kind != chunkPackage {
			continue
		}
		for inner := range children(child.data) {
			key := extent.Little(child.data, 8).U32()<<8 | uint32(extent.Little(inner.data, 8).U8())
			if inner.kind == chunkType && len(table.types[key]) < maxConfigurations && left > 0 {
				table.types[key], left = append(table.types[key], inner), left-1
			}
		}
	}
	return table
}

// format gives a typed value as text, following references into the table's first configuration that has them.
func (r Resources) format(kind uint8, value uint32, texts stringPool) string {
	for hops := 0; kind == valueReference; hops++ {
		var found bool
		id := value
		if kind, value, found = r.find(id); !found || hops == maxReferenceHops {
			return fmt.Sprintf("@0x%08x", id)
		}
		texts = r.Strings
	}
	switch kind {
	case valueString:
		return texts.at(value)
	case valueBoolean:
		return strconv.FormatBool(value != 0)
	}
	return strconv.Itoa(int(int32(value)))
}

func (r Resources) find(id uint32) (kind uint8, value uint32, found bool) {
	const complexEntry, compactEntry = 0x1, 0x8
	for _, table := range r.types[id>>16] {
		offset, ok := entryOffset(table, id&0xffff)
		if !ok {
			continue
		}
		entry := extent.Little(table.data, offset)
		_, flags, data := entry.U16(), entry.U16(), entry.U32()
		if flags&compactEntry != 0 {
			return uint8(flags >> 8), data, !entry.Short
		}
		entry.Take(3)
		kind, value = entry.U8(), entry.U32()
		return kind, value, !entry.Short && flags&complexEntry == 0
	}
	return 0, 0, false
}

func entryOffset(table chunk, index uint32) (uint64, bool) {
	const sparse, narrow = 0x1, 0x2
	header := extent.Little(table.data, 9)
	flags, _, count, start := header.U8(), header.U16(), header.U32(), uint64(header.U32())
	switch {
	case flags&sparse != 0: // Only translations are sparse, and the default comes first.
		return 0, false
	case flags&narrow != 0:
		offset := extent.Little(table.data, table.headerSize+2*uint64(index)).U16()
		return start + 4*uint64(offset), index < count && offset != 0xffff
	}
	offset := extent.Little(table.data, table.headerSize+4*uint64(index)).U32()
	return start + uint64(offset), index < count && offset != 0xffffffff
}
