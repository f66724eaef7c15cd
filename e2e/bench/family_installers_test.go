//go:build full && linux

package bench

import (
	"fmt"
	"path/filepath"
	"testing"
)

func BenchmarkFamilyInstallers(b *testing.B) {
	producer, err := filepath.Abs("../producers/package.sh")
	must(b, err)
	// of makes a format whose files the script packs from the folder "package", as "made".
	of := func(name, script string, byHand func(file, folder string) []string) format {
		sized := func(b *testing.B, kilobytes int) string { return madeBy(b, "made", goSources(kilobytes)+script) }
		return format{
			name:   name,
			small:  func(b *testing.B) string { return sized(b, 100) },
			large:  func(b *testing.B) string { return sized(b, 10_000) },
			scaled: func(b *testing.B, times int) string { return sized(b, 2000*times) },
			byHand: func(file, folder string) [][]string { return [][]string{byHand(file, folder)} },
		}
	}
	sevenZip := func(file, folder string) []string { return []string{"7z", "x", "-o" + folder, file} }
	frozen := func(module string) func(*testing.B) string {
		return func(b *testing.B) string {
			return madeBy(b, "dist/main", fmt.Sprintf("echo 'import %s' >main.py; pyinstaller --log-level ERROR --onefile main.py", module))
		}
	}
	benchmarkFamily(b,
		of("nsis", `printf 'SetCompressor /SOLID lzma\nOutFile made\nSection\nFile /r package\nSectionEnd\n' >a.nsi; makensis -V1 a.nsi`, sevenZip),
		of("msi", fmt.Sprintf(`%q msi "$PWD/package" "$PWD/made"`, producer), func(file, folder string) []string { return []string{"msiextract", "-C", folder, file} }),
		of("rpm", fmt.Sprintf(`%q rpm "$PWD/package" "$PWD/made"`, producer), func(file, folder string) []string {
			return []string{"bash", "-c", `rpm2cpio "$0" | cpio -id --quiet -D "$1"`, file, folder}
		}),
		format{
			name: "pyinstaller", small: frozen("sys"), large: frozen("pydoc, asyncio, unittest, sqlite3"),
			byHand: func(file, folder string) [][]string {
				return [][]string{{"env", "-C", folder, "pyinstxtractor-ng", file}}
			},
		},
	)
}
