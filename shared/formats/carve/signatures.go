package carve

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"regexp"
	"sync"
	"unicode"

	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/elf"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/lnk"
	"tribunal/shared/formats/macho"
	"tribunal/shared/formats/media"
	"tribunal/shared/formats/ole"
	"tribunal/shared/formats/pe"
)

// signature is how a format starts. Its format is the name that routing gives it.
type signature struct {
	format, magic string
	// length returns how long the file is, or zero if it is none. It is nil for a stream.
	length  func(s *Search, head []byte, rest extent.Extent) int64
	isMedia bool
}

func (sign signature) starts(head []byte) bool { return bytes.HasPrefix(head, []byte(sign.magic)) }

type table struct {
	// starts is indexed by the first two bytes of a magic.
	starts      [1 << 16]bool
	byFirstByte [256][]signature
}

var signatureTable = sync.OnceValue(func() *table {
	t := &table{}
	for _, sign := range []signature{
		{format: "gzip", magic: "\x1f\x8b\x08"},
		{format: "zlib", magic: "\x78\x01"},
		{format: "zlib", magic: "\x78\x5e"},
		{format: "zlib", magic: "\x78\x9c"},
		{format: "zlib", magic: "\x78\xda"},
		{format: "bzip2", magic: "BZh"},
		{format: "xz", magic: "\xfd7zXZ\x00"},
		{format: "zstd", magic: "\x28\xb5\x2f\xfd"},
		{format: "lz4", magic: "\x04\x22\x4d\x18"},
		{format: "lzma", magic: "\x5d\x00\x00"},
		{format: "zip", magic: "PK\x03\x04", length: zipLength},
		{format: "7z", magic: "7z\xbc\xaf\x27\x1c", length: sevenZipLength},
		{format: "rar", magic: "Rar!\x1a\x07", length: rarLength},
		{format: "cab", magic: "MSCF\x00\x00\x00\x00", length: cabinetLength},
		{format: "pe", magic: "MZ", length: peLength},
		{format: "elf", magic: "\x7fELF", length: elfLength},
		{format: "macho", magic: "\xcf\xfa\xed\xfe", length: machOLength},
		{format: "ole", magic: ole.Signature, length: compoundLength},
		{format: "pdf", magic: "%PDF-", length: pdfLength},
		{format: "lnk", magic: "L\x00\x00\x00\x01\x14\x02\x00\x00\x00\x00\x00\xc0\x00\x00\x00\x00\x00\x00\x46", length: shortcutLength},
		{format: "text", magic: "\xff\xfe\x00\x00", length: quadTextLength},
		{format: "png", magic: "\x89PNG\r\n\x1a\n", length: mediaLength, isMedia: true},
		{format: "jpeg", magic: "\xff\xd8\xff", length: mediaLength, isMedia: true},
		{format: "gif", magic: "GIF8", length: mediaLength, isMedia: true},
		{format: "riff", magic: "RIFF", length: mediaLength, isMedia: true},
		{format: "ogg", magic: "OggS\x00\x02", length: mediaLength, isMedia: true},
		{format: "woff", magic: "wOF", length: mediaLength, isMedia: true},
	} {
		t.starts[uint16(sign.magic[0])|uint16(sign.magic[1])<<8] = true
		t.byFirstByte[sign.magic[0]] = append(t.byFirstByte[sign.magic[0]], sign)
	}
	return t
})

func sevenZipLength(_ *Search, head []byte, _ extent.Extent) int64 {
	const startLen = 32
	fields := extent.Little(head, 8)
	sum, offset, size := fields.U32(), fields.U64(), fields.U64()
	if len(head) < startLen || sum != crc32.ChecksumIEEE(head[12:startLen]) {
		return 0
	}
	return int64(startLen + offset + size)
}

func rarLength(s *Search, _ []byte, rest extent.Extent) int64 {
	return archive.RARLength(rest.Reader(s.content))
}

func cabinetLength(_ *Search, head []byte, _ extent.Extent) int64 {
	const version = 0x0103
	fields := extent.Little(head, 8)
	length, reserved, files := fields.U32(), fields.U32(), fields.U32()
	if reserved != 0 || files >= length || extent.Little(head, 24).U16() != version {
		return 0
	}
	return int64(length)
}

func peLength(s *Search, head []byte, rest extent.Extent) int64 {
	header := extent.Little(head, uint64(extent.Little(head, 0x3c).U32()))
	if string(header.Take(4)) != "PE\x00\x00" {
		return 0
	}
	program, err := pe.Read(rest.Reader(s.content), rest.Size)
	if err != nil || len(program.Sections) == 0 || len(program.Missing) > 0 {
		return 0
	}
	// What follows a program is its host's, so programs that follow one another are each read once.
	if last := len(program.Trailing) - 1; last >= 0 && program.Trailing[last].End() == rest.Size {
		return program.Trailing[last].Offset
	}
	return rest.Size
}

func elfLength(s *Search, head []byte, rest extent.Extent) int64 {
	identity := extent.Little(head, 4)
	class, byteOrder, version := identity.U8(), identity.U8(), identity.U8()
	if class-1 > 1 || byteOrder-1 > 1 || version != 1 {
		return 0
	}
	program, err := elf.Read(rest.Reader(s.content), rest.Size)
	if err != nil || program.FalseIdentity || len(program.Segments)+len(program.Sections) == 0 || len(program.Missing) > 0 {
		return 0
	}
	return rest.Size - program.Overlay.Size
}

func machOLength(s *Search, head []byte, rest extent.Extent) int64 {
	const is64, lastType = 1, 12
	if extent.Little(head, 7).U8() != is64 || extent.Little(head, 12).U32()-1 >= lastType {
		return 0
	}
	program, err := macho.Read(rest.Reader(s.content), rest.Size)
	if err != nil || len(program.Images) == 0 || len(program.Images[0].Segments) == 0 || len(program.Missing) > 0 {
		return 0
	}
	return rest.Size - program.Overlay.Size
}

func compoundLength(s *Search, _ []byte, rest extent.Extent) int64 {
	file, err := ole.Open(rest.Reader(s.content), rest.Size)
	if err != nil || len(file.Entries) < 2 {
		return 0
	}
	return file.Length()
}

var pdfStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^%PDF-[^\r\n]{0,16}[\r\n]\s*(%[^\r\n]*\s+)*\d+\s+\d+\s+obj`)
})

// StartsPDF reports whether an object follows a PDF's header at once, as it does not in a text that speaks of the header.
func StartsPDF(head []byte) bool { return pdfStart().Match(head) }

// pdfLength goes to the first end mark that no later revision follows.
func pdfLength(s *Search, head []byte, rest extent.Extent) int64 {
	const mark = "%%EOF"
	if !StartsPDF(head) {
		return 0
	}
	for end := rest.Offset; ; {
		end = extent.Index(s.content, mark, end, rest.End()) + int64(len(mark))
		next := bytes.TrimSpace(extent.Extent{Offset: end, Size: rest.End() - end}.Bytes(s.content, 32))
		if !bytes.Contains(next, []byte(" obj")) && !bytes.HasPrefix(next, []byte("xref")) {
			return end - rest.Offset
		}
	}
}

func shortcutLength(s *Search, head []byte, rest extent.Extent) int64 {
	const reservedAt, reservedLen = 66, 10
	if !bytes.Equal(extent.Little(head, reservedAt).Take(reservedLen), make([]byte, reservedLen)) {
		return 0
	}
	shortcut, err := lnk.Read(rest.Reader(s.content), rest.Size)
	if err != nil || shortcut.Cut || shortcut.Target == "" {
		return 0
	}
	return shortcut.End
}

func mediaLength(s *Search, _ []byte, rest extent.Extent) int64 {
	file, ok := media.Read(rest.Reader(s.content), rest.Size)
	const least = 16 // a table of characters has a JPEG's first mark right before its last
	if !ok || !file.Whole || file.End() < least {
		return 0
	}
	return file.End()
}

// quadTextLength measures marked UTF-32, which a search for strings does not see among other bytes.
func quadTextLength(s *Search, head []byte, rest extent.Extent) (length int64) {
	const width, least = 4, 64
	for data := head; len(data) >= width; data = rest.Bytes(s.content, chunkBytes) {
		for ; len(data) >= width; data, length = data[width:], length+width {
			character := rune(binary.LittleEndian.Uint32(data))
			if length > 0 && !unicode.IsGraphic(character) && !unicode.IsSpace(character) {
				rest.Size = 0
				break
			}
			rest.Offset, rest.Size = rest.Offset+width, rest.Size-width
		}
	}
	if length < least {
		return 0
	}
	return length
}
