// Package disk reads the files of disk images: VHD, VHDX and raw images, with MBR or GPT partitions or none,
// and FAT, exFAT or NTFS.
//
// Nothing is expanded: a disk, a partition and a file are each a map onto the layer below, so a claim on any of them
// lands on the bytes of the image. Free space, deleted files and slack stay unclaimed.
package disk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
)

const (
	// SectorSize is that of nearly every disk, and the least of any.
	SectorSize = 512
	maxDepth   = 64
	maxPath    = 1024
	// maxTableBytes bounds one table or folder, which is held in memory.
	maxTableBytes = 64 << 20
	// maxSteps bounds the clusters, records and runs that are followed in one image.
	maxSteps = 1 << 24
)

var (
	le, be = binary.LittleEndian, binary.BigEndian

	errSteps = fmt.Errorf("its tables are %w of work", archive.ErrLimit)
)

// Format is a kind of image.
type Format string

// The formats of images.
const (
	VHD  Format = "vhd"
	VHDX Format = "vhdx"
	Raw  Format = "raw"
)

// Detect returns the format of an image, or nothing.
func Detect(r io.ReaderAt, size int64) Format {
	first := extent.Extent{Size: size}.Bytes(r, SectorSize)
	switch {
	case bytes.HasPrefix(first, []byte(vhdxSignature)):
		return VHDX
	case bytes.HasPrefix(first, []byte(vhdSignature)):
		return VHD
	case size <= 2*SectorSize || len(first) < SectorSize:
		return ""
	case vhdFooterOffset(r, size) > 0:
		return VHD
	case fileSystemOf(first) != nil || startsWithin(mbrEntries(first), size):
		return Raw
	}
	return ""
}

// walker is the state of reading one image.
type walker struct {
	claims  *layout.Layout
	visit   archive.Visitor
	steps   int
	volumes int
}

// Walk visits the files of an image, and the partitions whose file system it does not know.
// It claims the tables that it read and the data of each entry that is extracted, and notes damage as gaps.
func Walk(r io.ReaderAt, size int64, claims *layout.Layout, visit archive.Visitor) error {
	w := &walker{claims: claims, visit: visit}
	image := &space{w: w, file: r, size: size}
	disk, sector, err := image, int64(SectorSize), error(nil)
	switch Detect(r, size) {
	case VHD:
		disk, err = openVHD(image)
	case VHDX:
		disk, sector, err = openVHDX(image)
	case "":
		err = errors.New("it is no disk image")
	}
	if err != nil {
		return err
	}
	for _, volume := range volumesOf(disk, sector) {
		if err := w.readVolume(volume); err != nil {
			return err
		}
	}
	if w.steps > maxSteps {
		return errSteps
	}
	return nil
}

// step reports whether there is work left.
func (w *walker) step() bool {
	w.steps++
	return w.steps <= maxSteps
}

func (w *walker) miss(cause coverage.Cause, detail string) {
	w.claims.Gaps.Put(coverage.NewGap(cause, detail))
}

type fileSystem func(volume *space, boot []byte, root folder) error

func fileSystemOf(boot []byte) fileSystem {
	switch {
	case string(boot[3:11]) == "NTFS    ":
		return readNTFS
	case string(boot[3:11]) == "EXFAT   ":
		return readExFAT
	case string(boot[3:11]) == "-FVE-FS-":
		return readBitLocker
	case isFAT(boot):
		return readFAT
	}
	return nil
}

func readBitLocker(volume *space, _ []byte, _ folder) error {
	volume.claimAll(coverage.Unread)
	volume.w.claims.Gaps.Put(coverage.Gap{Cause: coverage.Locked, Detail: "a volume is encrypted with BitLocker", Remedy: coverage.OpenElsewhere})
	return nil
}

func (w *walker) readVolume(v volume) error {
	// Every file system has its signature this near its start.
	const signatureReach = 128 << 10
	boot := v.read(0, SectorSize)
	if read := fileSystemOf(boot); read != nil {
		var root folder
		if w.volumes++; w.volumes > 1 {
			root.path = v.name + "/"
		}
		return read(v.space, boot, root)
	}
	isImageItself := v.under == nil
	if isImageItself || isZero(v.read(0, min(v.size, signatureReach))) {
		return nil
	}
	return w.visit(v.entry(v.name, false))
}

// folder is what a folder hands down to its files.
type folder struct {
	path   string
	hidden bool
	depth  int
}

func (f folder) child(name string, hidden bool) folder {
	return folder{f.path[:min(len(f.path), maxPath)] + name + "/", f.hidden || hidden, f.depth + 1}
}

func isZero(data []byte) bool { return bytes.Count(data, []byte{0}) == len(data) }

func isPowerOfTwo(n int64) bool { return n > 0 && n&(n-1) == 0 }

func isSectorSize(n int64) bool { return isPowerOfTwo(n) && n >= SectorSize && n <= 4096 }

// size64 reads a size or an offset, and keeps it small enough for sums and products with a cluster's size.
func size64(n uint64) int64 { return int64(min(n, 1<<46)) }
