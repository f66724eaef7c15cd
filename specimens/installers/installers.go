// Package installers builds small inert installers and packages, each around the content that it is given.
package installers

import (
	"fmt"
	"hash/adler32"
	"strings"

	"tribunal/shared/formats/autoit"
	"tribunal/shared/formats/media/mediatest"
	"tribunal/shared/formats/netbundle"
	"tribunal/shared/formats/nsis"
	"tribunal/shared/text"
	"tribunal/specimens/packages"
)

func little(fields ...any) string { return string(mediatest.Little(fields...)) }

func big(fields ...any) string { return string(mediatest.Big(fields...)) }

// Program puts data behind an empty program.
func Program(overlay string) string { return string(packages.PE{Overlay: []byte(overlay)}.Bytes()) }

// NSIS returns the uncompressed data of an installer that extracts the content as extra.dat. Then it runs the command, if there is one.
func NSIS(command, content string) string {
	const headerLen, extract, run, lacksChecksum = 68, 20, 41, 4
	texts := "\x00extra.dat\x00" + command + "\x00"
	entries := little(extract, 0, 1, 0, 0, 0, 0)
	if command != "" {
		entries += little(run, len("\x00extra.dat\x00"), 0, 0, 0, 0, 0)
	}
	textsAt := headerLen + len(entries)
	header := little(0, headerLen, 0, headerLen, 0, headerLen, len(entries)/28, textsAt, 0, textsAt+len(texts), 0, make([]byte, 24), entries, texts)
	blocks := little(len(header), header, len(content), content)
	return little(lacksChecksum, nsis.Mark, len(header), 28+len(blocks), blocks)
}

// Code returns a marshalled module of Python 3.9 that passes the constant to a function.
func Code(function, constant string) string {
	const loadName, loadConstant, call, returnValue = "e\x00", "d\x00", "\x83\x01", "S\x00"
	str := func(s string) string { return little("u", len(s), s) }
	return little("c", make([]byte, 24), "s", 8, loadName+loadConstant+call+returnValue, ")\x01s", len(constant), constant,
		")\x01", str(function), ")\x00)\x00)\x00", str("main.py"), str("<module>"), 1, "s", 0)
}

const pythonMagic = "a\r\r\n"

// Compiled makes a .pyc file of code.
func Compiled(code string) string { return little(pythonMagic, make([]byte, 12), code) }

// Modules returns a PYZ archive with the one module "rates", stored as the given bytes.
func Modules(stored string) string {
	const headerLen = 12
	return big("PYZ\x00", pythonMagic, headerLen+len(stored), stored) + little("[", 1, ")\x02z\x05rates)\x03i", 0, "i", headerLen, "i", len(stored))
}

// Entry is a file of PyInstaller's archive. Its kind is "s" for a script, "z" for modules, and "x" for data.
type Entry struct{ Kind, Name, Content string }

// PyInstaller returns an uncompressed archive.
func PyInstaller(entries ...Entry) string {
	const entryHeaderLen, cookieLen = 18, 88
	var data, directory string
	for _, e := range entries {
		directory += big(entryHeaderLen+len(e.Name)+1, len(data), len(e.Content), len(e.Content), "\x00", e.Kind, e.Name, "\x00")
		data += e.Content
	}
	return big(data, directory, "MEI\x0c\x0b\x0a\x0b\x0e", len(data)+len(directory)+cookieLen, len(data), len(directory), 309, make([]byte, 64))
}

// CPIO returns an archive in the new ASCII format.
func CPIO(name, content string) string {
	padded := func(s string) string { return s + strings.Repeat("\x00", -len(s)&3) }
	member := func(name, content string) string {
		return padded(fmt.Sprintf("070701%08x%08x%032x%08x%032x%08x%08x%s\x00", 1, 0o100644, 0, len(content), 0, len(name)+1, 0, name)) + padded(content)
	}
	return member(name, content) + member("TRAILER!!!", "")
}

// RPM returns a package with a script that runs after installation, and an uncompressed payload.
func RPM(script, content string) string {
	const intro, afterInstallation, stringType = "\x8e\xad\xe8\x01\x00\x00\x00\x00", 1024, 6
	return big("\xed\xab\xee\xdb", make([]byte, 92), intro, 0, 0, intro, 1, len(script)+1, afterInstallation, stringType, 0, 1, script, "\x00", CPIO("extra.dat", content))
}

// CRX returns a Chromium extension with no signature.
func CRX(entries ...packages.Entry) string { return little("Cr24", 3, 0, packages.Zip(entries...)) }

// Bundle returns a .NET single-file program that holds the content as extra.dat.
func Bundle(content string) string {
	host := func(manifestAt int) string {
		return string(packages.PE{Sections: []packages.Section{{Name: ".data", Data: []byte(little(manifestAt, 0, netbundle.Mark)), Characteristics: packages.Data}}}.Bytes())
	}
	start := len(host(0))
	return host(start+len(content)) + content + little(6, 0, 1, "\x02id", make([]byte, 40), start, 0, len(content), 0, 0, 0, "\x00\x09extra.dat")
}

// GoObject returns an object file of Go's compiler with no symbols.
func GoObject(data string) string {
	const blocks, headerLen = 12, 20 + 4*12
	return little("go object linux amd64 go1.26\n!\n\x00go120ld", make([]byte, 12), strings.Repeat(little(headerLen), blocks), data)
}

// AutoIt returns the data of version "EA05" or "EA06", with one record. Compressed content is given as it is stored.
func AutoIt(version, kind, content string, isCompressed bool) string {
	keys := map[string][8]int{
		"EA05": {0x16fa, 0x29bc, 0xa25e, 0x29ac, 0xf25e, 0x45aa, 0xc3d2, 0x22af},
		"EA06": {0x18ee, 0xadbc, 0xb33f, 0xf820, 0xf479, 0x87bc, 0xa685, 0x2477},
	}[version]
	masked := func(data string, seed int) []byte { return autoit.Cipher(version, []byte(data), uint32(seed)) }
	name := func(mask, seed int) string {
		encoded := kind
		if version == "EA06" {
			encoded = string(text.UTF16LE.Encode(kind))
		}
		return little(len(kind)^mask, masked(encoded, len(kind)+seed))
	}
	flag := map[bool]string{false: "\x00", true: "\x01"}[isCompressed]
	return little(autoit.Mark, "AU3!", version, make([]byte, 16), masked("FILE", keys[0]), name(keys[1], keys[2]), name(keys[3], keys[4]),
		flag, len(content)^keys[5], len(content)^keys[5], int(adler32.Checksum([]byte(content)))^keys[6], make([]byte, 16), masked(content, keys[7]))
}

// AutoItCall returns the tokens of one line, which passes a string to the function with a number.
func AutoItCall(function int, argument string) string {
	units := text.UTF16LE.Encode(argument)
	return little(1, "\x01", function, "\x47\x36", len(argument), text.XOR(units, []byte(little(len(argument)))[:2]), "\x48\x7f")
}

// AutoItCompressed stores the content as plain bytes, and then repeats its last byte.
func AutoItCompressed(version, content string, repeats int) string {
	literal, match := "1", "0"
	if version == "EA05" {
		literal, match = match, literal
	}
	var bits strings.Builder
	for _, b := range []byte(content) {
		fmt.Fprintf(&bits, "%s%08b", literal, b)
	}
	if repeats > 0 {
		fmt.Fprintf(&bits, "%s%015b", match, 1)
		for i, left := 0, repeats-3; left >= 0; i++ {
			width := []int{2, 3, 5, 8}[min(i, 3)]
			fmt.Fprintf(&bits, "%0*b", width, min(left, 1<<width-1))
			left -= 1<<width - 1
		}
	}
	packed := make([]byte, (bits.Len()+7)/8)
	for i, bit := range []byte(bits.String()) {
		packed[i/8] |= (bit - '0') << (7 - i%8)
	}
	return big(version, len(content)+repeats, packed)
}
