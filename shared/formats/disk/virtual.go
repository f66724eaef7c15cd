package disk

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
)

const (
	vhdSignature  = "conectix\x00"
	vhdxSignature = "vhdxfile"
	needsParent   = "it holds only the changes to another disk, which is not there"
)

// vhdFooterOffset returns -1 if there is no footer. Old programs wrote one of 511 bytes.
func vhdFooterOffset(r io.ReaderAt, size int64) int64 {
	tail := extent.Extent{Offset: size - SectorSize, Size: SectorSize}
	at := bytes.Index(tail.Bytes(r, int64(len(vhdSignature))+1), []byte(vhdSignature))
	if tail.Offset < 0 || at < 0 {
		return -1
	}
	return tail.Offset + int64(at)
}

func openVHD(image *space) (*space, error) {
	const fixed, differencing, headerLen, unused = 2, 4, 1024, 0xffffffff
	footerAt := max(vhdFooterOffset(image, image.size), 0)
	footer := image.read(footerAt, SectorSize)
	image.claim(coverage.Structure, footerAt, SectorSize)
	switch be.Uint32(footer[60:]) {
	case fixed:
		return image.section(0, footerAt), nil
	case differencing:
		image.w.miss(coverage.CutOff, needsParent)
	}
	image.claim(coverage.Structure, 0, SectorSize)
	header := image.table(size64(be.Uint64(footer[16:])), headerLen)
	if len(header) < headerLen || string(header[:8]) != "cxsparse" {
		return nil, errors.New("its header is missing")
	}
	blockSize := int64(be.Uint32(header[32:]))
	if !isPowerOfTwo(blockSize) || blockSize < SectorSize {
		return nil, errors.New("its block size is malformed")
	}
	bitmapLen := (blockSize/SectorSize + 8*SectorSize - 1) / (8 * SectorSize) * SectorSize
	blocks := image.table(size64(be.Uint64(header[16:])), 4*int64(be.Uint32(header[28:])))
	disk := image.mapped(size64(be.Uint64(footer[48:])))
	for i := 0; 4*i+4 <= len(blocks) && image.w.step(); i++ {
		if sector := int64(be.Uint32(blocks[4*i:])); sector != unused {
			image.claim(coverage.Structure, sector*SectorSize, bitmapLen)
			addBlock(disk, int64(i)*blockSize, sector*SectorSize+bitmapLen, blockSize)
		}
	}
	return disk, nil
}

func addBlock(disk *space, at, stored, size int64) {
	if at < disk.size && stored >= disk.under.size {
		disk.w.miss(coverage.CutOff, "it is cut off")
	}
	disk.add(at, stored, size)
}

// The first four bytes of the GUIDs that name a VHDX file's regions and items.
const (
	regionBlocks   = 0x2dc27766
	regionMetadata = 0x8b7ca206
	itemParameters = 0xcaa16737
	itemDiskSize   = 0x2fa54224
	itemSectorSize = 0x8141bf1d
)

const vhdxSlot = 64 << 10

// openVHDX also returns the size of the disk's sectors.
func openVHDX(image *space) (*space, int64, error) {
	const present, partlyPresent, hasParent, megabyte, sectorsInChunk = 6, 7, 2, 1 << 20, 1 << 23
	image.claim(coverage.Structure, 0, 5*vhdxSlot)
	noteVHDXLog(image)
	regions := vhdxRegions(image)
	items := vhdxItems(regions[regionMetadata])
	blockSize, sector := int64(uint32(items[itemParameters])), int64(uint32(items[itemSectorSize]))
	if !isPowerOfTwo(blockSize) || blockSize < megabyte || !isSectorSize(sector) || regions[regionBlocks] == nil {
		return nil, 0, errors.New("its metadata is missing or malformed")
	}
	if items[itemParameters]>>32&hasParent != 0 {
		image.w.miss(coverage.CutOff, needsParent)
	}
	disk, blocks := image.mapped(size64(items[itemDiskSize])), regions[regionBlocks]
	// Behind the blocks of each chunk stands the entry of its bitmap.
	chunk := sectorsInChunk * sector / blockSize
	for block := int64(0); 8*(block+block/chunk)+8 <= int64(len(blocks)); block++ {
		entry := le.Uint64(blocks[8*(block+block/chunk):])
		if state := entry & 7; state == present || state == partlyPresent {
			addBlock(disk, block*blockSize, size64(entry&^(megabyte-1)), blockSize)
		}
	}
	return disk, sector, nil
}

func hasVHDXChecksum(record []byte, signature string) bool {
	stated := le.Uint32(record[4:])
	clear(record[4:8])
	return string(record[:4]) == signature && crc32.Checksum(record, crc32.MakeTable(crc32.Castagnoli)) == stated
}

// noteVHDXLog states the writes that Windows would apply in mounting the disk.
func noteVHDXLog(image *space) {
	const headerLen, logSector = 4 << 10, 4 << 10
	var current []byte
	for slot := int64(1); slot <= 2; slot++ {
		header := image.read(slot*vhdxSlot, headerLen)
		if hasVHDXChecksum(header, "head") && (current == nil || le.Uint64(header[8:]) > le.Uint64(current[8:])) {
			current = header
		}
	}
	if current == nil {
		image.w.miss(coverage.CutOff, "both of its headers are damaged")
		return
	}
	log, name := image.table(size64(le.Uint64(current[72:])), int64(le.Uint32(current[68:]))), current[48:64]
	for ; len(log) >= logSector && !isZero(name); log = log[logSector:] {
		if string(log[:4]) == "loge" && bytes.Equal(log[32:48], name) {
			image.w.miss(coverage.Unsupported, "its log holds writes that were not applied")
		}
	}
}

func vhdxRegions(image *space) map[uint32][]byte {
	const entryLen = 32
	table := image.read(3*vhdxSlot, vhdxSlot)
	if !hasVHDXChecksum(table, "regi") {
		table = image.read(4*vhdxSlot, vhdxSlot)
	}
	regions := map[uint32][]byte{}
	for i := range min(int(le.Uint32(table[8:])), vhdxSlot/entryLen-1) {
		entry := table[16+i*entryLen:]
		if name := le.Uint32(entry); (name == regionBlocks || name == regionMetadata) && regions[name] == nil {
			regions[name] = image.table(size64(le.Uint64(entry[16:])), int64(le.Uint32(entry[24:])))
		}
	}
	return regions
}

// vhdxItems returns the first eight bytes of each item of the metadata.
func vhdxItems(metadata []byte) map[uint32]uint64 {
	const entryLen = 32
	items := map[uint32]uint64{}
	for i := range uint64(extent.Little(metadata, 10).U16()) {
		entry := (i + 1) * entryLen
		offset := extent.Little(metadata, entry+16).U32()
		items[extent.Little(metadata, entry).U32()] = extent.Little(metadata, uint64(offset)).U64()
	}
	return items
}
