// Package filetype tells a file's type and platform from its bytes. It refuses nothing.
//
// Documents and archives are neutral: what they carry may be meant for any platform.
package filetype

import (
	"bytes"
	"io"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"tribunal/shared/formats/carve"
	"tribunal/shared/formats/disk"
	"tribunal/shared/sample"
	"tribunal/shared/text"
)

const (
	// windowBytes is how much is read from the start of a file, and from the end of a long text.
	windowBytes = text.SniffBytes
	// maxPaddedBytes is how far code is sought in a text that starts with nothing but padding.
	maxPaddedBytes = 16 << 20
)

// source is a file with its first bytes at hand.
type source struct {
	reader io.ReaderAt
	size   int64
	head   []byte
}

// Identify returns the file's identity. What cannot be read or recognised is sample.Unknown.
func Identify(r io.ReaderAt, size int64) sample.Identity {
	if size <= 0 {
		return neutral(sample.Unknown, "empty", "application/octet-stream", "empty file")
	}
	s := &source{reader: r, size: size}
	s.head = s.read(0, windowBytes)
	for _, identify := range []func(*source) (sample.Identity, bool){
		identifyPE, identifyELF, identifyMachO, identifyOLE, identifyMagic, identifyLongTail, identifyInstaller, identifyMailPart, identifyDisc, identifyZip,
		identifyLatePDF, identifyText, identifyPrefixedZip, identifyOther,
	} {
		if identity, ok := identify(s); ok {
			return identity
		}
	}
	return neutral(sample.Unknown, "", "application/octet-stream", "data in no known format")
}

// read returns as many of the bytes as there are.
func (s *source) read(offset, length int64) []byte {
	if offset < 0 || offset >= s.size {
		return nil
	}
	length = min(length, s.size-offset)
	if offset+length <= int64(len(s.head)) {
		return s.head[offset : offset+length]
	}
	data := make([]byte, length)
	n, _ := s.reader.ReadAt(data, offset)
	return data[:n]
}

func (s *source) has(offset int64, magic string) bool {
	return string(s.read(offset, int64(len(magic)))) == magic
}

func neutral(fileType, subtype, mime, description string) sample.Identity {
	return on(sample.Neutral, fileType, subtype, mime, description)
}

func on(platform, fileType, subtype, mime, description string) sample.Identity {
	return sample.Identity{FileType: fileType, Platform: platform, Subtype: subtype, MIME: mime, Description: description}
}

var pdf = sample.Identity{FileType: "pdf", Platform: sample.Neutral, MIME: "application/pdf", Description: "PDF document"}

var magics = []struct {
	offset                                int64
	magic                                 string
	platform, fileType, mime, description string
}{
	{0, "%PDF-", pdf.Platform, pdf.FileType, pdf.MIME, pdf.Description},
	{0, "L\x00\x00\x00\x01\x14\x02\x00", sample.Windows, "lnk", "application/x-ms-shortcut", "Windows shortcut"},
	{0, "dex\n0", sample.Android, "dex", "application/vnd.android.dex", "Dalvik executable"},
	{0, `{\rt`, sample.Neutral, "rtf", "text/rtf", "Rich Text document"}, // Word asks for no more than this.
	{0, "7z\xbc\xaf\x27\x1c", sample.Neutral, "7z", "application/x-7z-compressed", "7-Zip archive"},
	{0, "Rar!\x1a\x07", sample.Neutral, "rar", "application/vnd.rar", "RAR archive"},
	{0, "\x1f\x8b\x08", sample.Neutral, "gzip", "application/gzip", "gzip stream"},
	{0, "\xfd7zXZ\x00", sample.Neutral, "xz", "application/x-xz", "xz stream"},
	{0, "MSCF\x00\x00\x00\x00", sample.Neutral, "cab", "application/vnd.ms-cab-compressed", "Microsoft cabinet"},
	{0, "\x89PNG\r\n\x1a\n", sample.Neutral, "png", "image/png", "PNG image"},
	{0, "\xff\xd8\xff", sample.Neutral, "jpeg", "image/jpeg", "JPEG image"},
	{0, "ITSF\x03\x00", sample.Windows, "chm", "application/vnd.ms-htmlhelp", "compiled HTML help"},
	{0, "\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d", sample.Neutral, "onenote", "application/onenote", "OneNote section"},
	{0, "MSWIM\x00\x00\x00", sample.Neutral, "wim", "application/x-ms-wim", "Windows image"},
	{0, "xar!\x00", sample.Neutral, "xar", "application/x-xar", "xar archive"},
	{0, "\xd4\xc3\xb2\xa1", sample.Neutral, "pcap", "application/vnd.tcpdump.pcap", "packet capture"},
	{0, "\xa1\xb2\xc3\xd4", sample.Neutral, "pcap", "application/vnd.tcpdump.pcap", "packet capture"},
	{0, "\x4d\x3c\xb2\xa1", sample.Neutral, "pcap", "application/vnd.tcpdump.pcap", "packet capture"},
	{8, "\x4d\x3c\x2b\x1a\x01\x00", sample.Neutral, "pcap", "application/x-pcapng", "packet capture"},
	{16, `{"files":`, sample.Neutral, "asar", "application/x-asar", "Electron archive"},
	{0, "\x04\x22\x4d\x18", sample.Neutral, "lz4", "application/x-lz4", "LZ4 stream"},
	{257, "ustar\x00", sample.Neutral, "tar", "application/x-tar", "tar archive"},
	{257, "ustar  \x00", sample.Neutral, "tar", "application/x-tar", "tar archive"},
}

func identifyMagic(s *source) (sample.Identity, bool) {
	for _, m := range magics {
		if s.has(m.offset, m.magic) {
			return on(m.platform, m.fileType, "", m.mime, m.description), true
		}
	}
	if s.has(0, "hsqs") && s.has(29, "\x00") {
		return neutral("squashfs", "", "application/x-squashfs", "SquashFS image"), true
	}
	if s.has(0, "BZh") && (s.has(4, "1AY&SY") || s.has(4, "\x17\x72\x45\x38")) {
		return neutral("bzip2", "", "application/x-bzip2", "bzip2 stream"), true
	}
	return sample.Identity{}, false
}

func identifyDisc(s *source) (sample.Identity, bool) {
	const descriptors = 0x8000
	switch format := disk.Detect(s.reader, s.size); {
	case format == disk.VHD || format == disk.VHDX:
		return neutral("vhd", "", "application/x-"+string(format), "virtual hard disk"), true
	case s.has(descriptors+1, "CD001\x01"):
		return neutral("iso", "iso9660", "application/x-iso9660-image", "ISO 9660 disc image"), true
	case s.has(descriptors+1, "BEA01\x01"):
		return neutral("iso", "udf", "application/x-iso9660-image", "UDF disc image"), true
	case format == disk.Raw:
		return neutral("disk", "", "application/x-raw-disk-image", "raw disk image"), true
	}
	return sample.Identity{}, false
}

// identifyLatePDF finds a header after junk, as viewers do. An object must follow it at once,
// so that a text which merely speaks of the header is not taken for one.
func identifyLatePDF(s *source) (sample.Identity, bool) {
	at := bytes.Index(s.head, []byte("%PDF-"))
	if at < 0 {
		return sample.Identity{}, false
	}
	const viewerTolerance = 1024
	if _, isText := text.Read(s.head[:at]); isText && at > viewerTolerance && !bytes.Contains(s.read(max(0, s.size-32), 32), []byte("%%EOF")) {
		return sample.Identity{}, false
	}
	return pdf, carve.StartsPDF(s.read(int64(at), viewerTolerance))
}

// identifyOther names the media, fonts and other formats that have no reader of their own.
func identifyOther(s *source) (sample.Identity, bool) {
	found := mimetype.Detect(s.head[:min(len(s.head), 3072)])
	name := strings.TrimPrefix(found.Extension(), ".")
	mime, _, _ := strings.Cut(found.String(), ";")
	if name == "" || name == "exe" || strings.HasPrefix(mime, "text/") {
		return sample.Identity{}, false
	}
	// Raw audio has two bytes of magic, which random data has too. Real frames repeat it.
	const frames = 8
	if (name == "mp3" || name == "aac") && s.head[0] == 0xff && bytes.Count(s.head, s.head[:2]) < frames {
		return sample.Identity{}, false
	}
	return neutral(name, "", mime, strings.ToUpper(name)+" file"), true
}
