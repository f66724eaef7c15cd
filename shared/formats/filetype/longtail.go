package filetype

import (
	"slices"

	"tribunal/shared/sample"
)

// longTail lists the containers that only the unpacker engine opens. Each is known by all of its marks.
var longTail = []struct {
	fileType, mime, description string
	marks                       []mark
}{
	{"dmg", "application/x-apple-diskimage", "Apple disk image", []mark{{-512, "koly\x00\x00\x00\x04"}}},
	{"hfs", "application/x-hfs", "HFS+ volume", []mark{{1024, "H+\x00\x04"}}},
	{"hfs", "application/x-hfs", "HFS+ volume", []mark{{1024, "HX\x00\x05"}}},
	{"apfs", "application/x-apfs", "APFS container", []mark{{32, "NXSB"}, {24, "\x01\x00"}}},
	{"apm", "application/x-apple-partition-map", "Apple partition map", []mark{{0, "ER"}, {512, "PM\x00\x00"}}},
	{"ext", "application/x-ext-filesystem", "ext2, ext3 or ext4 volume", []mark{{1080, "\x53\xef"}, {1049, "\x00\x00\x00"}, {1101, "\x00\x00\x00"}}},
	{"cramfs", "application/x-cramfs", "CramFS image", []mark{{16, "Compressed ROMFS"}, {0, "\x45\x3d\xcd\x28"}}},
	{"vmdk", "application/x-vmdk", "VMware disk", []mark{{0, "KDMV"}, {5, "\x00\x00\x00"}}},
	{"qcow", "application/x-qemu-disk", "QEMU disk", []mark{{0, "QFI\xfb"}}},
	{"vdi", "application/x-virtualbox-vdi", "VirtualBox disk", []mark{{64, "\x7f\x10\xda\xbe"}}},
	{"compress", "application/x-compress", "compress stream", []mark{{0, "\x1f\x9d\x90"}}},
	{"szdd", "application/x-ms-compress-szdd", "MS-DOS compressed file", []mark{{0, "SZDD\x88"}}},
}

// mark is bytes at an offset, which counts from the end if it is negative.
type mark struct {
	offset int64
	magic  string
}

// IsLongTail reports whether only the unpacker engine opens files of the type.
func IsLongTail(fileType string) bool {
	for _, format := range longTail {
		if format.fileType == fileType {
			return true
		}
	}
	return fileType == "lzh" || fileType == "arj"
}

func identifyLongTail(s *source) (sample.Identity, bool) {
	lacks := func(m mark) bool {
		if m.offset < 0 {
			m.offset += s.size
		}
		return !s.has(m.offset, m.magic)
	}
	for _, format := range longTail {
		if !slices.ContainsFunc(format.marks, lacks) {
			return neutral(format.fileType, "", format.mime, format.description), true
		}
	}
	const lzhLevel, arjMainHeader = 20, 2
	switch {
	case len(s.head) <= lzhLevel:
	case s.has(2, "-lh") && s.has(6, "-") && s.head[lzhLevel] <= 3:
		return neutral("lzh", "", "application/x-lzh-compressed", "LZH archive"), true
	case s.has(0, "\x60\xea") && s.head[3] < 11 && s.head[10] == arjMainHeader:
		return neutral("arj", "", "application/x-arj", "ARJ archive"), true
	}
	return sample.Identity{}, false
}
