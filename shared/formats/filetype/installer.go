package filetype

import (
	"tribunal/shared/formats/autoit"
	"tribunal/shared/formats/cpio"
	"tribunal/shared/formats/goobject"
	"tribunal/shared/formats/marshal"
	"tribunal/shared/sample"
)

// identifyInstaller names packages, and what installers and frozen programs are made of.
func identifyInstaller(s *source) (sample.Identity, bool) {
	const binary = "application/octet-stream"
	if version, ok := marshal.IsCompiled(s.head); ok {
		return neutral("pyc", "", "application/x-python-code", "compiled module of Python "+version.String()), true
	}
	_, hasPythonMagic := marshal.VersionOf(s.read(4, 4))
	_, isGoObject := goobject.Start(s.head)
	switch {
	case isGoObject:
		return neutral("goobject", "", binary, "object file of Go's compiler"), true
	case s.has(0, "PYZ\x00") && hasPythonMagic:
		return neutral("pyz", "", binary, "PyInstaller's archive of modules"), true
	case s.has(4, "\xef\xbe\xad\xdeNullsoftInst"):
		return on(sample.Windows, "nsis", "", binary, "data of an NSIS installer"), true
	case s.has(0, autoit.Mark) && (s.has(20, "EA05") || s.has(20, "EA06")):
		return on(sample.Windows, "autoit", "", binary, "compiled AutoIt script"), true
	case s.has(0, "\xed\xab\xee\xdb"):
		return on(sample.Linux, "rpm", "", "application/x-rpm", "RPM package"), true
	case s.has(0, "Cr24\x02\x00\x00\x00"), s.has(0, "Cr24\x03\x00\x00\x00"):
		return neutral("crx", "", "application/x-chrome-extension", "Chromium extension"), true
	case cpio.Starts(s.head):
		return neutral("cpio", "", "application/x-cpio", "cpio archive"), true
	}
	return sample.Identity{}, false
}
