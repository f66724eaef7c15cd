//go:build full

package archive

import (
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/lz"
	"tribunal/shared/tools/tooltest"
	"tribunal/specimens/disks"
)

func made(t *testing.T, format string, files map[string]string) []byte {
	data, err := os.ReadFile(disks.Make(t, format, files))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// No producer of cabinets with LZX runs here, so the frame is one that a compiler of help files wrote.
func TestCabinetsWithLZXAgreeWithCabextract(t *testing.T) {
	help := made(t, "chm", map[string]string{"a.txt": disks.Files("")["Long name, with spaces.txt"][:40_000]})
	header := extent.Little(help, 0x48)
	stored, _, _ := listCHM(help[header.U64():][:header.U64()])
	content, frame := help[header.U64():], ""
	for _, file := range stored {
		if file.Name == chmStorage+"Content" {
			frame = string(content[file.offset:][:file.size])
		}
	}
	for _, cabinet := range []string{lzxCabinet(lz.FrameLen, frame), lzxCabinet(len(calls), storedLZX(calls))} {
		want, err := exec.Command(tooltest.Program(t, "cabextract"), "--pipe", tooltest.File(t, "cab", []byte(cabinet)).LocalPath).Output()
		if got, problem := contents("cab", cabinet); err != nil || problem != nil || len(want) == 0 || got[0] != string(want) {
			t.Errorf("%v, %v, %.40q", err, problem, got)
		}
	}
}

func TestDamagedArchivesEndWithoutAPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, format := range []string{"wim-none", "wim-xpress", "squashfs-lz4", "xar", "chm"} {
		data := made(t, format, map[string]string{"a/b.txt": strings.Repeat("some words, ", 3000), "c.txt": "more"})
		for range 1500 {
			at := random.IntN(min(len(data), 1<<(6+random.IntN(10))))
			was := data[at]
			data[at] = byte(random.Uint32())
			err := Walk(strings.Split(format, "-")[0], strings.NewReader(string(data)), int64(len(data)), nil, func(entry Entry) error {
				_, _ = entry.Extract(func(r io.Reader) error {
					_, err := io.CopyN(io.Discard, r, 1<<20)
					return err
				})
				return nil
			})
			if err != nil && strings.Contains(err.Error(), "runtime error") {
				t.Fatalf("%s, with %#x at %#x: %v", format, data[at], at, err)
			}
			data[at] = was
		}
	}
}
