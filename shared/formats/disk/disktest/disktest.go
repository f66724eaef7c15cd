// Package disktest writes small disk images.
package disktest

import (
	"encoding/binary"
	"strings"
)

const sector = 512

// File has its name as a folder's entry does, in eleven bytes.
type File struct {
	Name, Content string
	Attributes    byte
}

// FAT writes a volume of FAT12, with at most sixteen files and 2 MB, whose end is some free space.
func FAT(files ...File) string {
	const tableSectors, dataSector, endOfChain = 12, 14, 0xfff
	le := binary.LittleEndian
	image := make([]byte, dataSector*sector)
	table, root := image[sector:], image[(1+tableSectors)*sector:]
	var data []byte
	for i, file := range files {
		first, count := 2+len(data)/sector, (len(file.Content)+sector-1)/sector
		for cluster := first; cluster < first+count; cluster++ {
			next := cluster + 1
			if next == first+count {
				next = endOfChain
			}
			link := table[cluster*3/2:]
			le.PutUint16(link, le.Uint16(link)|uint16(next)<<(cluster%2*4))
		}
		entry := root[32*i:]
		copy(entry, file.Name)
		entry[11] = file.Attributes
		le.PutUint16(entry[26:], uint16(first))
		le.PutUint32(entry[28:], uint32(len(file.Content)))
		data = append(append(data, file.Content...), make([]byte, count*sector-len(file.Content))...)
	}
	data = append(data, make([]byte, 4*sector)...)
	copy(image, "\xeb\x3c\x90ANY     \x00\x02\x01\x01\x00\x01\x10\x00\x00\x00\xf8\x0c\x00")
	le.PutUint16(image[19:], uint16(dataSector+len(data)/sector))
	copy(image[510:], "\x55\xaa")
	return string(image) + string(data)
}

// VHD writes a disk of fixed size, whose one partition holds the volume.
func VHD(volume string) string {
	const partitionType, fixed = 0x01, 2
	table, footer := make([]byte, sector), make([]byte, sector)
	table[450], table[454] = partitionType, 2
	binary.LittleEndian.PutUint32(table[458:], uint32(len(volume)/sector))
	copy(table[510:], "\x55\xaa")
	copy(footer, "conectix")
	footer[63] = fixed
	return string(table) + strings.Repeat("\x00", sector) + volume + string(footer)
}
