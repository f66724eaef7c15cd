//go:build full && linux

package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func BenchmarkFamilyDisks(b *testing.B) {
	producer, err := filepath.Abs("../../specimens/disks/make.sh")
	must(b, err)
	var formats []format
	for name := range strings.FieldsSeq("vhd/gpt/fat32 vhd-fixed/mbr/ntfs vhdx/gpt/ntfs wim-lzx squashfs-xz xar zip-deflate64 chm") {
		of := func(b *testing.B, megabytes int) string {
			return madeBy(b, "image", goSources(1000*megabytes)+fmt.Sprintf("%q %s package image", producer, name))
		}
		formats = append(formats, format{
			name:   strings.ReplaceAll(name, "/", "-"),
			small:  func(b *testing.B) string { return of(b, 1) },
			large:  func(b *testing.B) string { return of(b, 5) },
			scaled: of,
			byHand: func(file, folder string) [][]string { return [][]string{{"7zz", "x", "-o" + folder, file}} },
		})
	}
	benchmarkFamily(b, formats...)
}
