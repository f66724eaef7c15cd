package executable

import (
	"bytes"
	"io"

	"tribunal/shared/formats/extent"
)

const contentHeadSize = 1024

func contentAt(r io.ReaderAt, part extent.Extent) string {
	return contentOf(part.Bytes(r, contentHeadSize))
}

var magics = [...]struct {
	at          uint64
	magic, name string
}{
	{0, "\x7fELF", "elf"}, {0, "\xcf\xfa\xed\xfe", "macho"}, {0, "dex\n0", "dex"},
	{0, "PK\x03\x04", "zip"}, {0, "7z\xbc\xaf", "7z"}, {0, "Rar!", "rar"}, {0, "MSCF", "cab"}, {0, "\x1f\x8b\x08", "gzip"},
	{0, "\xfd7zXZ", "xz"}, {0, "BZh", "bzip2"}, {0, "\x28\xb5\x2f\xfd", "zstd"}, {0, "\xd0\xcf\x11\xe0", "ole"}, {0, "%PDF", "pdf"},
	{4, "\xef\xbe\xad\xdeNullsoft", "nsis"}, {0, "zlb\x1a", "inno"}, {0, "Inno Setup", "inno"}, {0, "idska32", "inno"},
	{0, "\x89PNG", "png"}, {0, "\xff\xd8\xff", "jpeg"}, {0, "GIF8", "gif"}, {0, "RIFF", "media"}, {0, "OggS", "media"},
	{0, "ID3", "media"}, {0, "\xff\xfb", "media"}, {4, "ftyp", "media"}, {0, "\x1a\x45\xdf\xa3", "media"}, {0, "wOF", "font"},
	{0, "\xce\xca\xef\xbe", "dotnet resources"},
}

// contentOf names the format that bytes start with, or is empty.
func contentOf(head []byte) string {
	if bytes.HasPrefix(head, []byte("MZ")) && bytes.Contains(head, []byte("PE\x00\x00")) {
		return "pe"
	}
	if c := extent.Big(head, 0); c.U32() == 0xcafebabe {
		// A class file's version stands where a universal Mach-O file counts its images.
		const firstJavaVersion = 45
		if c.U32() < firstJavaVersion {
			return "macho"
		}
		return "class"
	}
	for _, m := range magics {
		if bytes.HasPrefix(extent.Little(head, m.at).Rest, []byte(m.magic)) {
			return m.name
		}
	}
	return ""
}

func isProgram(content string) bool {
	return content == "pe" || content == "elf" || content == "macho" || content == "dex"
}

func isArchive(content string) bool {
	switch content {
	case "zip", "7z", "rar", "cab", "gzip", "xz", "bzip2", "zstd":
		return true
	}
	return false
}
