package disk

import (
	"slices"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/text"
)

func readExFAT(volume *space, boot []byte, root folder) error {
	const mostClusterBits = 25
	sectorBits, clusterBits := int(boot[108]), int(boot[108])+int(boot[109])
	if clusterBits > mostClusterBits || !isSectorSize(1<<sectorBits) {
		volume.w.miss(coverage.CutOff, "an exFAT volume's boot sector is malformed")
		return nil
	}
	sectors := func(field int) int64 { return int64(le.Uint32(boot[field:])) << sectorBits }
	activeTable := int64(boot[106] & 1)
	f := &fat{
		volume: volume, bits: 32, dataAt: sectors(88), clusterSize: 1 << clusterBits, clusters: int64(le.Uint32(boot[92:])),
		table: extent.NewPages(volume.section(sectors(80)+activeTable*sectors(84), sectors(84)), sectors(84)),
		list:  listExFAT, visited: map[int64]bool{},
	}
	volume.claim(coverage.Structure, 0, f.dataAt)
	return f.enter(fatFile{first: int64(le.Uint32(boot[96:]))}, root)
}

// listExFAT reads sets of entries: one for the file, one for its data, and several for its name.
func listExFAT(folder []byte) (files []fatFile) {
	const bitmap, upperCases, fileEntry, streamEntry, nameEntry, noChain = 0x81, 0x82, 0x85, 0xc0, 0xc1, 2
	var attributes byte
	var name []byte
	nameLen := 0
	for entry := range slices.Chunk(folder, fatEntryLen) {
		if len(entry) < fatEntryLen || entry[0] == 0 {
			break
		}
		data := fatFile{first: int64(le.Uint32(entry[20:])), size: size64(le.Uint64(entry[24:]))}
		switch entry[0] {
		case bitmap, upperCases:
			data.isOwn = true
			files, nameLen = append(files, data), 0
		case fileEntry:
			attributes, nameLen = entry[4], 0
		case streamEntry:
			data.name, data.attributes, data.isContiguous = "unnamed", attributes, entry[1]&noChain != 0
			files, name, nameLen = append(files, data), nil, 2*int(entry[3])
		case nameEntry:
			if len(name) < nameLen {
				name = append(name, entry[2:]...)
				files[len(files)-1].name = text.UTF16LE.Decode(name[:min(len(name), nameLen)])
			}
		}
	}
	return files
}
