package container

import (
	"bytes"
	"fmt"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
)

// unsupportedFormats hold files or code, and have no reader. One is a gap however small or sparse it is.
var unsupportedFormats = []struct {
	offset        int
	magic, format string
}{
	{7, "**ACE**", "ace"},
	{0, "ALZ\x01", "alz"}, {0, "EGGA", "egg"}, {0, "LZIP\x01", "lzip"}, {0, "07070X", "RPM's stripped cpio"},
	{0, "!BDN", "Outlook store"}, {4, "Standard Jet DB", "Access"}, {4, "Standard ACE DB", "Access"},
	{0, "zlb\x1a", "Inno Setup"}, {0, "Inno Setup Setup Data", "Inno Setup"},
	{0, "\xa3\x48\x4b\xbe\x98\x6c\x4a\xa9", "AutoIt"},
	{0, "Salted__", "OpenSSL cipher"}, {0, "age-encryption.org/", "age cipher"}, {0, "-----BEGIN PGP MESSAGE-----", "PGP cipher"},
}

// unsupportedFormat names the format of a range of a file, if it is one of those.
func unsupportedFormat(n *node, within extent.Extent) string {
	const headLen, tailLen = 512, 512
	if within == n.whole() && oneOf(n.FileType, "lz swf") {
		return n.FileType
	}
	head := within.Bytes(n, headLen)
	for _, known := range unsupportedFormats {
		if len(head) > known.offset && bytes.HasPrefix(head[known.offset:], []byte(known.magic)) {
			return known.format
		}
	}
	tail := n.read(max(within.End()-tailLen, within.Offset), min(tailLen, within.Size))
	switch {
	case isBytecode(head):
		return "Python bytecode"
	case bytes.Contains(tail, []byte("MEI\x0c\x0b\x0a\x0b\x0e")):
		return "PyInstaller"
	}
	return ""
}

// isBytecode recognises a .pyc file by the line end in its magic, and the code object behind its header.
func isBytecode(head []byte) bool {
	const codeObject = 'c'
	if len(head) < 24 || string(head[2:4]) != "\r\n" || head[1] > 0x0f && head[1] < 0xe0 || head[1] < 0x0b {
		return false
	}
	return head[16]&0x7f == codeObject || head[12]&0x7f == codeObject || head[8] == codeObject
}

func (t *tree) readUnsupported(n *node) error {
	t.markUnsupported(n, n.whole())
	return nil
}

// markUnsupported states the gap.
func (t *tree) markUnsupported(n *node, within extent.Extent) {
	if format := unsupportedFormat(n, within); format != "" {
		t.markUnopened(n, within, coverage.NewGap(coverage.Unsupported, fmt.Sprintf("the %s format is not supported", format)))
	}
}
