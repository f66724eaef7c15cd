package container

import (
	"tribunal/shared/formats/media/mediatest"
	"tribunal/specimens/documents"
	"tribunal/specimens/installers"
	"tribunal/specimens/packages"
)

func installerCarriers() map[string]carrier {
	return map[string]carrier{
		"msi stream":  func(spare string) string { return documents.Installer(spare) },
		"nsis file":   func(spare string) string { return installers.Program(installers.NSIS("", spare)) },
		"nsis data":   func(spare string) string { return installers.NSIS("", spare) },
		"autoit file": func(spare string) string { return installers.AutoIt("EA06", "extra.dat", spare, false) },
		"pyc tail":    func(spare string) string { return installers.Compiled(installers.Code("print", "rates")) + spare },
		"pyz module":  func(spare string) string { return installers.Modules(wrappings["zlib"](spare)) },
		"rpm payload": func(spare string) string { return installers.RPM("echo rates", spare) },
		"cpio member": func(spare string) string { return installers.CPIO("extra.dat", spare) },
		"crx member": func(spare string) string {
			return installers.CRX(packages.Entry{Name: "extra.dat", Data: []byte(spare)})
		},
		"crx header": func(spare string) string {
			return string(mediatest.Little("Cr24", 3, len(spare), spare, zipOf("note.txt", ordinaryWords)))
		},
		"rpm header":     func(spare string) string { return installers.RPM("echo rates\x00"+spare, "rates") },
		"bundled file":   installers.Bundle,
		"go object data": installers.GoObject,
		"pyinstaller data": func(spare string) string {
			return installers.Program(installers.PyInstaller(installers.Entry{Kind: "x", Name: "extra.dat", Content: spare}))
		},
	}
}
