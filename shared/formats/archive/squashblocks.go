package archive

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/pierrec/lz4/v4"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
)

const (
	squashStored     = 1 << 24
	squashLengthMask = squashStored - 1
	squashTableLen   = 8 << 10
	// maxSquashWork bounds the bytes that are expanded, since many small files can each need a large block.
	maxSquashWork = 8 << 30
)

// squashBlocks expands and claims the blocks of a squashfs.
type squashBlocks struct {
	file     *io.SectionReader
	claims   *layout.Layout
	format   string
	blockLen int64
	tables   map[uint64]squashTable
	recent   []squashTable
	// lengths holds how much each of the blocks that went through recent expands to.
	lengths                  map[uint64]int64
	work, tableBytes, fields int64
	// damage is the first error in reading the tables.
	damage error
}

type squashTable struct {
	data     []byte
	at, next uint64
}

func (s *squashBlocks) block(at uint64, stated uint32) (block []byte, err error) {
	length := uint64(stated & squashLengthMask)
	stored := extent.Within(at, length, s.file.Size())
	used, most := stored.Size, max(s.blockLen, squashTableLen)
	switch {
	case s.work > maxSquashWork:
		return nil, fmt.Errorf("its blocks are %w of work", ErrLimit)
	case uint64(stored.Size) < length || stored.Size > most:
		return nil, io.ErrUnexpectedEOF
	case stated&squashStored != 0:
		block = stored.Bytes(s.file, most)
	case s.format == "lz4":
		block = make([]byte, most)
		var n int
		n, err = lz4.UncompressBlock(stored.Bytes(s.file, most), block)
		block = block[:max(n, 0)]
	default:
		block, used, err = expandWhole(s.format, stored.Reader(s.file), most)
	}
	s.work += int64(len(block))
	s.claims.Claim(KindOf(err), stored.Offset, used)
	return block, err
}

// recentBlock is block, for those that many files share.
func (s *squashBlocks) recentBlock(at uint64, stated uint32) ([]byte, error) {
	const kept = 16
	if i := slices.IndexFunc(s.recent, func(known squashTable) bool { return known.at == at }); i >= 0 {
		return s.recent[i].data, nil
	}
	block, err := s.block(at, stated)
	if err != nil {
		return nil, err
	}
	if s.lengths == nil {
		s.lengths = map[uint64]int64{}
	}
	s.lengths[at] = int64(len(block))
	s.recent = append(s.recent[max(0, len(s.recent)-kept):], squashTable{data: block, at: at})
	return block, nil
}

// table returns one block of a table, which is empty after damage.
func (s *squashBlocks) table(at uint64) squashTable {
	const isStored = 0x8000
	if known, ok := s.tables[at]; ok || s.damage != nil {
		return known
	}
	header := extent.Within(at, 2, s.file.Size())
	stated := uint32(extent.Little(header.Bytes(s.file, 2), 0).U16())
	length := stated &^ isStored
	s.claims.Claim(coverage.Structure, header.Offset, header.Size)
	data, err := s.block(at+2, length|stated/isStored*squashStored)
	switch s.tableBytes += squashTableLen; {
	case err != nil || len(data) == 0 || len(data) > squashTableLen:
		s.damage = cmp.Or(err, errSquashTables)
	case s.tableBytes > maxDirectory:
		s.damage = errLargeDirectory
	default:
		s.tables[at] = squashTable{slices.Clone(data), at, at + 2 + uint64(length)}
	}
	return s.tables[at]
}

// tableReader reads fields from an offset in a table's block on. After damage they are zeros.
func (s *squashBlocks) tableReader(at uint64, offset uint16) func(int) []byte {
	current := s.table(at)
	rest := extent.Little(current.data, uint64(offset)).Rest
	return func(size int) []byte {
		if s.fields++; s.fields > maxDirectory {
			s.damage = cmp.Or(s.damage, errLargeDirectory)
		}
		field := make([]byte, size)
		for filled := 0; filled < size && s.damage == nil; {
			if len(rest) == 0 {
				current = s.table(current.next)
				rest = current.data
			}
			n := copy(field[filled:], rest)
			filled, rest = filled+n, rest[n:]
		}
		return field
	}
}

// indexed reads a table of the size, whose blocks' places are listed at an offset. One that is left out has none.
func (s *squashBlocks) indexed(at uint64, size int64) (data []byte) {
	index := extent.Within(at, uint64((size+squashTableLen-1)/squashTableLen*8), s.file.Size())
	s.claims.Claim(coverage.Structure, index.Offset, index.Size)
	for places := extent.Little(index.Bytes(s.file, maxDirectory/squashTableLen*8), 0); len(places.Rest) > 0; {
		data = append(data, s.table(places.U64()).data...)
	}
	return data
}
