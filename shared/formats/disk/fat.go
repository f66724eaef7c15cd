package disk

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/text"
)

const (
	fatEntryLen     = 32
	firstCluster    = 2
	attributeHidden = 0x02
	attributeLabel  = 0x08
	attributeFolder = 0x10
)

// fat is a volume of FAT12, FAT16, FAT32 or exFAT.
type fat struct {
	volume *space
	table  *extent.Pages
	// bits is how many of them a link in the table has.
	bits                          int64
	dataAt, clusterSize, clusters int64
	list                          func(folder []byte) []fatFile
	visited                       map[int64]bool
}

type fatFile struct {
	name        string
	attributes  byte
	first, size int64
	// isContiguous is set when the table has no chain for it, and isOwn when it is a table of the file system's.
	isContiguous, isOwn bool
}

func isFAT(boot []byte) bool {
	const leastMedia = 0xf0
	jumps := boot[0] == 0xeb || boot[0] == 0xe9 || boot[0] == 0x49
	return jumps && isSectorSize(int64(le.Uint16(boot[11:]))) && isPowerOfTwo(int64(boot[13])) &&
		le.Uint16(boot[14:]) > 0 && boot[16] >= 1 && boot[16] <= 4 && boot[21] >= leastMedia
}

func readFAT(volume *space, boot []byte, root folder) error {
	const mostClusters12, oneTableIsActive = 4084, 0x80
	sector, rootLen := int64(le.Uint16(boot[11:])), int64(le.Uint16(boot[17:]))*fatEntryLen
	tableLen, sectors := int64(le.Uint16(boot[22:]))*sector, int64(le.Uint16(boot[19:]))
	f := &fat{volume: volume, bits: 16, clusterSize: int64(boot[13]) * sector, visited: map[int64]bool{}}
	if tableLen == 0 {
		f.bits, tableLen = 32, int64(le.Uint32(boot[36:]))*sector
	}
	if sectors == 0 {
		sectors = int64(le.Uint32(boot[32:]))
	}
	tableAt := int64(le.Uint16(boot[14:])) * sector
	rootAt := tableAt + int64(boot[16])*tableLen
	f.dataAt = rootAt + (rootLen+sector-1)/sector*sector
	f.clusters = (sectors*sector - f.dataAt) / f.clusterSize
	if f.bits == 16 && f.clusters <= mostClusters12 {
		f.bits = 12
	}
	if f.bits == 32 && boot[40]&oneTableIsActive != 0 {
		tableAt += int64(boot[40]&0x0f) * tableLen
	}
	f.table, f.list = extent.NewPages(volume.section(tableAt, tableLen), tableLen), f.listFAT
	volume.claim(coverage.Structure, 0, f.dataAt)
	if f.bits == 32 {
		return f.enter(fatFile{first: int64(le.Uint32(boot[44:]))}, root)
	}
	return f.walk(volume.table(rootAt, rootLen), root)
}

func (f *fat) next(cluster int64) int64 {
	var link [4]byte
	_, _ = f.table.ReadAt(link[:], cluster*f.bits/8) // a zero ends the chain
	return int64(le.Uint32(link[:])) >> (cluster * f.bits % 8) & (1<<min(f.bits, 28) - 1)
}

// chain maps a file's clusters, up to a size. The space is shorter if the chain ends first.
func (f *fat) chain(file fatFile, most int64) *space {
	content := f.volume.mapped(most)
	isCluster := func(n int64) bool { return n >= firstCluster && n < firstCluster+f.clusters }
	offsetOf := func(n int64) int64 { return f.dataAt + (n-firstCluster)*f.clusterSize }
	if file.isContiguous && isCluster(file.first) {
		content.add(0, offsetOf(file.first), most)
	}
	for n := file.first; isCluster(n) && content.mappedEnd() < most && f.volume.w.step(); n = f.next(n) {
		content.add(content.mappedEnd(), offsetOf(n), f.clusterSize)
	}
	content.size = min(most, content.mappedEnd())
	return content
}

func (f *fat) enter(file fatFile, within folder) error {
	if f.visited[file.first] {
		return nil
	}
	f.visited[file.first] = true
	if within.depth > maxDepth {
		f.volume.w.miss(coverage.Limit, "its folders are past the limit of depth")
		return nil
	}
	most := int64(maxTableBytes + 1)
	if file.isContiguous {
		most = file.size
	}
	content := f.chain(file, most)
	if content.size == 0 && file.first != 0 {
		f.volume.w.miss(coverage.CutOff, "a folder's clusters are missing")
	}
	return f.walk(content.table(0, content.size), within)
}

func (f *fat) walk(entries []byte, within folder) error {
	for _, file := range f.list(entries) {
		var err error
		isHidden := file.attributes&attributeHidden != 0
		switch {
		case file.isOwn:
			f.chain(file, file.size).claimAll(coverage.Structure)
		case file.attributes&attributeFolder != 0:
			err = f.enter(file, within.child(file.name, isHidden))
		default:
			content := f.chain(file, file.size)
			whole := archive.Exactly(io.NewSectionReader(content, 0, content.size), file.size)
			err = f.volume.w.visit(content.entryOf(within.path+file.name, within.hidden || isHidden, whole))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *fat) listFAT(folder []byte) (files []fatFile) {
	const deleted, longName, lastPart, mostNameBytes = 0xe5, 0x0f, 0x40, 520
	var name []byte
	var nameSum byte
	for entry := range slices.Chunk(folder, fatEntryLen) {
		switch {
		case len(entry) < fatEntryLen || entry[0] == 0:
			return files
		case entry[0] != deleted && entry[11] == longName:
			if entry[0]&lastPart != 0 || len(name) > mostNameBytes {
				name = nil
			}
			name, nameSum = slices.Concat(entry[1:11], entry[14:26], entry[28:32], name), entry[13]
			continue
		case entry[0] != deleted && entry[11]&attributeLabel == 0 && !isDotEntry(entry):
			file := fatFile{name: shortName(entry), attributes: entry[11], first: int64(le.Uint16(entry[26:])), size: int64(le.Uint32(entry[28:]))}
			if f.bits == 32 {
				file.first |= int64(le.Uint16(entry[20:])) << 16
			}
			if long, _ := text.UTF16Z(name); long != "" && nameSum == shortNameSum(entry) {
				file.name = long
			}
			files = append(files, file)
		}
		name = nil
	}
	return files
}

func isDotEntry(entry []byte) bool {
	name := string(bytes.TrimRight(entry[:11], " "))
	return entry[11]&attributeFolder != 0 && (name == "." || name == "..")
}

func shortNameSum(entry []byte) (sum byte) {
	for _, letter := range entry[:11] {
		sum = sum>>1 + sum<<7 + letter
	}
	return sum
}

func shortName(entry []byte) string {
	const lowerStem, lowerExtension = 0x08, 0x10
	part := func(field []byte, lower byte) string {
		decoded, _ := charmap.CodePage437.NewDecoder().String(strings.TrimRight(string(field), " "))
		if entry[12]&lower != 0 {
			return strings.ToLower(decoded)
		}
		return decoded
	}
	return strings.TrimSuffix(part(entry[:8], lowerStem)+"."+part(entry[8:11], lowerExtension), ".")
}
