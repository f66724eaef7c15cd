package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
)

const (
	squashHeaderLen = 96
	noFragment      = 0xffffffff
)

var errSquashTables = errors.New("its tables are malformed")

// squashfs is a file system of version 4, as in snaps, AppImages and firmware.
type squashfs struct {
	squashBlocks
	visit               Visitor
	inodesAt, foldersAt uint64
	// fragments holds the place of each block in which the ends of files are packed, and taken the ranges that files have of it.
	fragments []byte
	taken     map[uint32][]coverage.Span
	visited   map[uint64]bool
}

func walkSquashfs(r *io.SectionReader, _ []string, claims *layout.Layout, visit Visitor) error {
	const hasOptions, mostBlockLen = 0x0400, 1 << 20
	header := extent.Extent{Size: squashHeaderLen}.Bytes(r, squashHeaderLen)
	if len(header) < squashHeaderLen {
		return io.ErrUnexpectedEOF
	}
	format := map[uint16]string{1: "zlib", 2: "lzma", 4: "xz", 5: "lz4", 6: "zstd"}[le.Uint16(header[20:])]
	if format == "" || le.Uint16(header[28:]) != 4 {
		return fmt.Errorf("LZO compression and versions before 4 are %w", ErrUnsupported)
	}
	s := &squashfs{
		squashBlocks: squashBlocks{file: r, claims: claims, format: format, blockLen: int64(le.Uint32(header[12:])), tables: map[uint64]squashTable{}},
		visit:        visit, inodesAt: le.Uint64(header[64:]), foldersAt: le.Uint64(header[72:]),
		taken: map[uint32][]coverage.Span{}, visited: map[uint64]bool{},
	}
	if s.blockLen < 4<<10 || s.blockLen > mostBlockLen {
		return errSquashTables
	}
	claims.Claim(coverage.Structure, 0, squashHeaderLen)
	if le.Uint16(header[24:])&hasOptions != 0 {
		s.table(squashHeaderLen)
	}
	s.fragments = s.indexed(le.Uint64(header[80:]), 16*int64(le.Uint32(header[16:])))
	s.indexed(le.Uint64(header[88:]), 8*int64(le.Uint32(header[4:])))  // the places of inodes
	s.indexed(le.Uint64(header[48:]), 4*int64(le.Uint16(header[26:]))) // owners
	if err := s.walk(le.Uint64(header[32:]), "", 0); err != nil {
		return err
	}
	return cmp.Or(s.visitRest(), s.damage)
}

// walk visits an inode, which is named by the place of its table and its offset in that.
func (s *squashfs) walk(inode uint64, name string, depth int) error {
	const folder, file, symbolicLink, longFolder, longFile, longLink = 1, 2, 3, 8, 9, 10
	in := s.tableReader(s.inodesAt+inode>>16, uint16(inode))
	switch le.Uint16(in(16)) {
	case folder:
		fields := in(16)
		return s.walkFolder(le.Uint32(fields), le.Uint16(fields[10:]), int(le.Uint16(fields[8:])), name, depth)
	case longFolder:
		fields := in(24)
		return s.walkFolder(le.Uint32(fields[8:]), le.Uint16(fields[18:]), int(le.Uint32(fields[4:])), name, depth)
	case file:
		fields := in(16)
		return s.visit(Plain(name, s.open(in, uint64(le.Uint32(fields)), int64(le.Uint32(fields[12:])), fields[4:])))
	case longFile:
		fields := in(40)
		return s.visit(Plain(name, s.open(in, le.Uint64(fields), int64(le.Uint64(fields[8:])), fields[28:])))
	case symbolicLink, longLink:
		return s.visit(link(name, string(in(min(int(le.Uint32(in(8)[4:])), maxPath)))))
	}
	return nil
}

func (s *squashfs) walkFolder(table uint32, offset uint16, size int, name string, depth int) error {
	const headerLen, entryLen, implied = 12, 8, 3
	place := uint64(table)<<16 | uint64(offset)
	if size <= implied || s.visited[place] {
		return nil
	}
	if s.visited[place] = true; depth > maxDepth {
		return errDeepFolders
	}
	in := s.tableReader(s.foldersAt+uint64(table), offset)
	for left := size - implied; left > 0 && s.damage == nil; {
		header := in(headerLen)
		left -= headerLen
		for count := int64(le.Uint32(header)); count >= 0 && left > 0 && s.damage == nil; count-- {
			entry := in(entryLen)
			child := string(in(int(entry[6]) + 1))
			left -= entryLen + len(child)
			if err := s.walk(uint64(le.Uint32(header[4:]))<<16|uint64(le.Uint16(entry)), joinPath(name, child), depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// open reads a file: whole blocks, whose lengths follow in the inode, and then its end from a fragment.
func (s *squashfs) open(in func(int) []byte, at uint64, left int64, fragmentFields []byte) io.Reader {
	fragment, offset := le.Uint32(fragmentFields), int64(le.Uint32(fragmentFields[4:]))
	return blocks(func() (block []byte, err error) {
		size := min(left, s.blockLen)
		switch left -= size; {
		case size <= 0:
			return nil, io.EOF
		case size < s.blockLen && fragment != noFragment:
			block, err = s.fragment(fragment)
			block = block[min(offset, int64(len(block))):min(offset+size, int64(len(block)))]
			s.taken[fragment] = append(s.taken[fragment], coverage.Span{Offset: offset, Bytes: size})
		default:
			stated := le.Uint32(in(4))
			if stated == 0 {
				return make([]byte, size), s.damage
			}
			block, err = s.block(at, stated)
			at += uint64(stated & squashLengthMask)
		}
		if err == nil && int64(len(block)) != size {
			err = io.ErrUnexpectedEOF
		}
		return block, err
	})
}

func (s *squashfs) fragment(number uint32) ([]byte, error) {
	entry := extent.Little(s.fragments, 16*uint64(number))
	at, stated := entry.U64(), entry.U32()
	if entry.Short {
		return nil, errSquashTables
	}
	return s.recentBlock(at, stated)
}

// visitRest hands over what was expanded and is no file: the tables, and the fragments that hold more than files' ends.
func (s *squashfs) visitRest() error {
	for _, number := range slices.Sorted(maps.Keys(s.taken)) {
		entry := extent.Little(s.fragments, 16*uint64(number))
		whole := coverage.Span{Bytes: s.lengths[entry.U64()]}
		if _, hasMore := whole.FirstOutside(s.taken[number]); hasMore {
			block, _ := s.fragment(number) // it has been expanded before
			if err := s.visit(table(unlistedName, block)); err != nil {
				return err
			}
		}
	}
	var all []byte
	for _, at := range slices.Sorted(maps.Keys(s.tables)) {
		all = append(all, s.tables[at].data...)
	}
	return s.visit(table("tables", all))
}
