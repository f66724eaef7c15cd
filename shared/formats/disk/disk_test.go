package disk

import (
	"errors"
	"io"
	"maps"
	"strings"
	"testing"

	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/disk/disktest"
	"tribunal/shared/formats/layout"
)

func contents(image io.ReaderAt, size int) (files map[string]string, claims layout.Layout, problems error) {
	files = map[string]string{}
	err := Walk(image, int64(size), &claims, func(entry archive.Entry) error {
		_, err := entry.Extract(func(r io.Reader) error {
			content, err := io.ReadAll(io.LimitReader(r, 1<<20))
			files[entry.Name] = string(content)
			return err
		})
		problems = errors.Join(problems, err)
		return nil
	})
	return files, claims, errors.Join(problems, err)
}

func read(image string) (map[string]string, layout.Layout, error) {
	return contents(strings.NewReader(image), len(image))
}

var note = disktest.File{Name: "NOTE    TXT", Content: strings.Repeat("words ", 200)}

func TestADeletedFileIsLeftUnclaimed(t *testing.T) {
	image := disktest.VHD(disktest.FAT(note, disktest.File{Name: "\xe5ONE    TXT", Content: "deleted"}))
	files, claims, err := read(image)
	if err != nil || !maps.Equal(files, map[string]string{"NOTE.TXT": note.Content}) {
		t.Fatal(files, err)
	}
	at := int64(strings.Index(image, "deleted"))
	for _, claim := range claims.Claims {
		if claim.Offset <= at && at < claim.End() {
			t.Errorf("%+v", claim)
		}
	}
}

func TestAChainThatEndsEarlyIsStated(t *testing.T) {
	image := []byte(disktest.FAT(note))
	copy(image[SectorSize+3:], "\xff\x0f")
	if files, _, err := read(string(image)); !errors.Is(err, io.ErrUnexpectedEOF) || files["NOTE.TXT"] != note.Content[:SectorSize] {
		t.Error(files, err)
	}
}

func TestAFolderThatHoldsItselfIsReadOnce(t *testing.T) {
	self := "LOOP       \x10" + strings.Repeat("\x00", 14) + "\x02\x00\x00\x00\x00\x00"
	if files, _, err := read(disktest.FAT(disktest.File{Name: "LOOP       ", Content: self, Attributes: attributeFolder}, note)); err != nil || len(files) != 1 {
		t.Error(files, err)
	}
}

func TestAnUnknownVolumeIsHandedOverAndBitLockerIsAGap(t *testing.T) {
	other := strings.Repeat("another file system", SectorSize)
	if files, _, err := read(disktest.VHD(other)); err != nil || files["partition 1"] != other {
		t.Error(len(files), err)
	}
	if files, claims, _ := read(disktest.VHD("\xeb\x58\x90-FVE-FS-" + other)); len(files) > 0 || len(claims.Gaps) != 1 {
		t.Error(len(files), claims.Gaps)
	}
}

func TestExFATListsLongNamesAndBothKindsOfChain(t *testing.T) {
	image := make([]byte, 16*SectorSize)
	copy(image, "\xeb\x76\x90EXFAT   ")
	copy(image[80:], "\x01\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x00\x0e\x00\x00\x00\x02\x00\x00\x00")
	image[108] = 9
	image[SectorSize+4*8] = 6 // cluster 8 is followed by 6
	folder := image[2*SectorSize:]
	for _, file := range []struct {
		name         string
		flags, first byte
	}{{"a name of more than fifteen.txt", 3, 3}, {"chained.txt", 1, 8}} {
		folder[0], folder[32], folder[33], folder[35], folder[52] = 0x85, 0xc0, file.flags, byte(len(file.name)), file.first
		le.PutUint16(folder[56:], SectorSize+1)
		folder = folder[32:]
		for i := range len(file.name) {
			if i%15 == 0 {
				folder = folder[32:]
				folder[0] = 0xc1
			}
			folder[2+i%15*2] = file.name[i]
		}
		folder = folder[32:]
	}
	for cluster := 3; cluster <= 8; cluster++ {
		copy(image[cluster*SectorSize:], strings.Repeat(string(rune('0'+cluster)), SectorSize))
	}
	want := map[string]string{"a name of more than fifteen.txt": strings.Repeat("3", SectorSize) + "4", "chained.txt": strings.Repeat("8", SectorSize) + "6"}
	if files, _, err := read(string(image)); err != nil || !maps.Equal(files, want) {
		t.Error(files, err)
	}
}

func FuzzWalk(f *testing.F) {
	f.Add(disktest.VHD(disktest.FAT(note)))
	for _, start := range []string{"\xeb\x52\x90NTFS    \x00\x02\x01", "\xeb\x76\x90EXFAT   ", vhdSignature, vhdxSignature} {
		f.Add(start + strings.Repeat("\x00\x01", 1000))
	}
	f.Fuzz(func(_ *testing.T, image string) { _, _, _ = read(image) })
}
