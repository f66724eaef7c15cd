package disk

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
)

// The records of the table, of the top folder, and of the folder for NTFS's later files, which is the last of its own.
const (
	tableRecord  = 0
	rootRecord   = 5
	extendRecord = 11
	maxRecords   = 1 << 20
)

// ntfs goes through the table of files and not the folders' indexes, so it also finds the files that no folder lists.
type ntfs struct {
	volume                 *space
	clusterSize, recordLen int64
	files                  map[int64]*ntfsFile
}

type ntfsFile struct {
	name     string
	parent   int64
	isHidden bool
	streams  []*ntfsStream
}

func readNTFS(volume *space, boot []byte, root folder) error {
	sector := int64(le.Uint16(boot[11:]))
	v := &ntfs{volume: volume, files: map[int64]*ntfsFile{}, clusterSize: sector * int64(boot[13])}
	if boot[13] > 0x80 {
		v.clusterSize = sector << min(-boot[13], 32)
	}
	if v.recordLen = int64(boot[64]) * v.clusterSize; boot[64] > 0x80 {
		v.recordLen = 1 << min(-boot[64], 32)
	}
	if !isSectorSize(sector) || !isPowerOfTwo(v.clusterSize) || v.clusterSize > 2<<20 || !isSectorSize(v.recordLen) {
		volume.w.miss(coverage.CutOff, "an NTFS volume's boot sector is malformed")
		return nil
	}
	volume.claim(coverage.Structure, 0, sector)
	volume.claim(coverage.Structure, size64(le.Uint64(boot[40:]))*sector, sector) // its copy
	v.readTable(int64(le.Uint32(boot[48:])) * v.clusterSize)
	for _, number := range slices.Sorted(maps.Keys(v.files)) {
		if err := v.visitFile(number, root); err != nil {
			return err
		}
	}
	return nil
}

// readTable starts from the table's first record, which says where the rest of it is.
func (v *ntfs) readTable(offset int64) {
	w := v.volume.w
	v.readRecord(v.volume.section(offset, v.recordLen), tableRecord)
	own := v.files[tableRecord]
	if own == nil || own.stream("") == nil {
		w.miss(coverage.CutOff, "an NTFS volume's table of files is missing")
		return
	}
	data := own.stream("")
	table, fragments := v.spaceOf(data), len(data.fragments)
	for number := int64(1); (number+1)*v.recordLen <= table.size && w.step(); number++ {
		if number == maxRecords {
			w.miss(coverage.Limit, "an NTFS volume's table of files is past the limit of size")
			return
		}
		v.readRecord(table.section(number*v.recordLen, v.recordLen), number)
		if len(data.fragments) > fragments { // a table in many pieces continues in further records
			table, fragments = v.spaceOf(data), len(data.fragments)
		}
	}
}

func (f *ntfsFile) stream(name string) *ntfsStream {
	for _, s := range f.streams {
		if s.kind == attributeData && s.name == name {
			return s
		}
	}
	return nil
}

// place returns a file's folder, and whether the file is one of NTFS's own.
func (v *ntfs) place(number int64, root folder) (within folder, isOwn bool) {
	var above []*ntfsFile
	for v.files[number] != nil && number > extendRecord && len(above) <= maxDepth {
		above = append(above, v.files[number])
		number = v.files[number].parent
	}
	if len(above) == 0 {
		return root, true
	}
	for _, parent := range slices.Backward(above[1:]) {
		root = root.child(parent.name, parent.isHidden)
	}
	top := above[len(above)-1].name
	return root, number == extendRecord && slices.Contains([]string{"$ObjId", "$Quota", "$Reparse", "$UsnJrnl", "$RmMetadata"}, top)
}

func (v *ntfs) visitFile(number int64, root folder) error {
	file := v.files[number]
	within, isOwn := v.place(number, root)
	for _, s := range file.streams {
		isOwnStream := isOwn && number != rootRecord && (s.name == "" || s.name[0] == '$')
		if s.kind != attributeData || isOwnStream {
			v.spaceOf(s).claimAll(coverage.Structure)
			continue
		}
		if file.name == "" && s.size == 0 {
			continue // a record that is kept in reserve
		}
		name := within.path + cmp.Or(file.name, fmt.Sprint("record ", number))
		if s.name != "" {
			name += ":" + s.name
		}
		if err := v.volume.w.visit(v.entry(s, name, within.hidden || file.isHidden || s.name != "")); err != nil {
			return err
		}
	}
	return nil
}

func (v *ntfs) entry(s *ntfsStream, name string, isHidden bool) archive.Entry {
	stored := v.spaceOf(s)
	switch {
	case s.flags&flagEncrypted != 0:
		return stored.entryOf(name, isHidden, archive.Failing(fmt.Errorf("NTFS encryption is %w", archive.ErrUnsupported)))
	case s.name == "WofCompressedData":
		return stored.entryOf(name, isHidden, archive.Failing(fmt.Errorf("the compression of Windows's own files is %w", archive.ErrUnsupported)))
	case s.record != nil:
		return stored.entryOf(name, isHidden, bytes.NewReader(s.value))
	case s.flags&flagCompressed != 0:
		stored.size = stored.mappedEnd()
		units := &compressedUnits{stored: stored, unitLen: v.clusterSize << s.unitBits}
		return stored.entryOf(name, isHidden, io.LimitReader(units, s.size))
	}
	return stored.entry(name, isHidden)
}
