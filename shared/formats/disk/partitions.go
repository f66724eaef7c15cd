package disk

import (
	"fmt"
	"slices"

	"tribunal/shared/coverage"
)

const (
	maxPartitions = 256
	protectiveGPT = 0xee
)

// volume is a partition, or a disk that has none.
type volume struct {
	*space
	name string
}

// partition is measured in sectors.
type partition struct {
	kind         byte
	first, count int64
}

func (p partition) isExtended() bool { return p.kind == 0x05 || p.kind == 0x0f || p.kind == 0x85 }

// mbrEntries returns nothing for a sector that is no partition table.
func mbrEntries(sector []byte) (entries []partition) {
	const tableAt, entryLen, active = 446, 16, 0x80
	if string(sector[510:512]) != "\x55\xaa" {
		return nil
	}
	for entry := range slices.Chunk(sector[tableAt:510], entryLen) {
		if entry[0]&^active != 0 {
			return nil
		}
		if p := (partition{entry[4], int64(le.Uint32(entry[8:])), int64(le.Uint32(entry[12:]))}); p.kind != 0 && p.first > 0 && p.count > 0 {
			entries = append(entries, p)
		}
	}
	return entries
}

func startsWithin(entries []partition, size int64) bool {
	return slices.ContainsFunc(entries, func(p partition) bool { return p.first*SectorSize < size })
}

// volumesOf follows both tables where a disk has both, since systems differ on which one counts.
func volumesOf(disk *space, sector int64) (volumes []volume) {
	first := disk.read(0, SectorSize)
	entries := mbrEntries(first)
	if len(entries) == 0 || fileSystemOf(first) != nil {
		return []volume{{disk, "disk"}}
	}
	disk.claim(coverage.Structure, 0, SectorSize)
	if string(disk.read(4096, 8)) == gptSignature {
		sector = 4096
	}
	found := gptEntries(disk, sector)
	for _, entry := range entries {
		if entry.isExtended() {
			found = append(found, logicalEntries(disk, sector, entry.first)...)
		} else if entry.kind != protectiveGPT {
			found = append(found, entry)
		}
	}
	seen := map[int64]bool{}
	for _, p := range found {
		if len(volumes) == maxPartitions {
			disk.w.miss(coverage.Limit, "its partitions are past the limit")
			break
		}
		if p.first*sector >= disk.size {
			disk.w.miss(coverage.CutOff, "a partition lies past its end")
		} else if !seen[p.first] {
			seen[p.first] = true
			volumes = append(volumes, volume{disk.section(p.first*sector, p.count*sector), fmt.Sprint("partition ", len(volumes)+1)})
		}
	}
	return volumes
}

// logicalEntries follows the chain of tables in an extended partition.
func logicalEntries(disk *space, sector, start int64) (found []partition) {
	for next, tables := start, 0; next != 0 && tables <= maxPartitions; tables++ {
		at := next
		next = 0
		disk.claim(coverage.Structure, at*sector, SectorSize)
		for _, entry := range mbrEntries(disk.read(at*sector, SectorSize)) {
			if entry.isExtended() {
				next = start + entry.first
			} else {
				found = append(found, partition{entry.kind, at + entry.first, entry.count})
			}
		}
	}
	return found
}

const gptSignature = "EFI PART"

// gptEntries reads the table and its copy.
func gptEntries(disk *space, sector int64) (found []partition) {
	const leastEntryLen = 128
	for _, at := range []int64{sector, disk.size/sector*sector - sector, size64(le.Uint64(disk.read(sector+32, 8))) * sector} {
		header := disk.read(at, SectorSize)
		count, entryLen := int64(le.Uint32(header[80:])), int64(le.Uint32(header[84:]))
		if string(header[:8]) != gptSignature || entryLen < leastEntryLen || entryLen > sector {
			continue
		}
		disk.claim(coverage.Structure, at, sector)
		for entry := range slices.Chunk(disk.table(size64(le.Uint64(header[72:]))*sector, count*entryLen), int(entryLen)) {
			if len(entry) < leastEntryLen || isZero(entry[:16]) {
				continue
			}
			if first, last := size64(le.Uint64(entry[32:])), size64(le.Uint64(entry[40:])); first > 0 && last >= first {
				found = append(found, partition{first: first, count: last - first + 1})
			}
		}
	}
	return found
}
