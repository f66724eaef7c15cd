//go:build full

package container

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/tools/tooltest"
	"tribunal/specimens/disks"
)

const diskMarker = "https://example.org/marker/disk/end"

func unpackFile(t *testing.T, path string) Unpacked {
	t.Helper()
	file := fileOf(t, string(must(os.ReadFile(path))))
	out := tooltest.Run[Unpacked](t, unpackTool(defaultLimits, readers()), file, "")
	checkAccount(t, out, file.Size)
	return out
}

func digestsByName(out Unpacked) map[string]string {
	found := map[string]string{}
	for _, entry := range out.Entries {
		found[slashed(entry.Path[len(entry.Path)-1])] = entry.SHA256
	}
	return found
}

func TestRealProducersDisksAndArchivesComeOutWhole(t *testing.T) {
	files := disks.Files(diskMarker)
	for format := range strings.FieldsSeq(`fat12 mbr/fat16 vhd/gpt/fat32 vhd-fixed/extended/fat12 vhdx/gpt/ntfs vhd/mbr/ntfs-compressed
		wim-none wim-xpress wim-lzx squashfs-gzip squashfs-xz squashfs-zstd squashfs-lz4 xar zip-deflate64 zip-lzma cab chm`) {
		t.Run(format, func(t *testing.T) {
			out := unpackFile(t, disks.Make(t, format, files))
			found := digestsByName(out)
			delete(found, "_#_README_#_") // chmcmd's
			for name, content := range files {
				if strings.HasSuffix(format, "compressed") {
					name = strings.ReplaceAll(name, "/", "-")
				}
				if found[name] != fmt.Sprintf("%x", sha256.Sum256([]byte(content))) {
					t.Errorf("%s is missing or differs", name)
				}
			}
			if len(out.Gaps) > 0 || len(out.Traits) > 0 || len(found) != len(files) {
				t.Errorf("%v, %v, with %q", out.Unseen, out.Traits, slices.Sorted(maps.Keys(found)))
			}
		})
	}
}

func TestAnEmptyExFATVolumeIsAccountedFor(t *testing.T) {
	if out := unpackFile(t, disks.Make(t, "mbr/exfat", map[string]string{"a": "a"})); len(out.Gaps) > 0 || len(out.Account.Nodes) != 1 {
		t.Errorf("%+v", out)
	}
}

func TestAnNTFSStreamIsAHiddenFile(t *testing.T) {
	path := disks.Make(t, "ntfs", map[string]string{"note.txt": ordinaryWords, "open.vbs": "WScript.Echo 1\r\n"})
	add := exec.Command(tooltest.Program(t, "ntfscp"), "--attr-name", "extra", path, tooltest.File(t, "text", []byte(diskMarker)).LocalPath, "note.txt")
	if output, err := add.CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
	out := unpackFile(t, path)
	if !slices.ContainsFunc(out.Entries, func(e Entry) bool {
		return e.Path[0] == "note.txt:extra" && e.Hidden && e.Size == int64(len(diskMarker))
	}) ||
		!strings.Contains(fmt.Sprint(out.Traits), "container.image_hides_file") {
		t.Errorf("%+v, %+v", out.Entries, out.Traits)
	}
}

func TestACutImageGivesWhatItHasAndAGap(t *testing.T) {
	for _, format := range []string{"fat12", "vhd/mbr/fat16", "vhdx/ntfs", "wim-lzx", "squashfs-gzip", "xar", "chm"} {
		whole := strings.TrimRight(string(must(os.ReadFile(disks.Make(t, format, disks.Files(diskMarker))))), "\x00")
		cut := len(whole) * 9 / 10
		if at := strings.LastIndex(whole, "item 1"); at > 0 {
			cut = at
		}
		if out := unpackFile(t, tooltest.File(t, "", []byte(whole[:cut])).LocalPath); len(out.Gaps) == 0 {
			t.Errorf("%s: no gap", format)
		}
	}
}

func TestHelpThatPressesItsOwnButtonIsShown(t *testing.T) {
	const button = `<html><head><title>Help</title></head><body>Words<OBJECT id=x classid="clsid:adb880a6-d8ff-11cf-9377-00aa003b7a11">` +
		`<PARAM name="Command" value="ShortCut"><PARAM name="Item1" value=",no-such-program,"></OBJECT>`
	for page, want := range map[string]string{
		button:                                 "container.help_starts_program",
		button + "<script>x.Click();</script>": "container.help_starts_program_by_script",
	} {
		out := unpackFile(t, disks.Make(t, "chm", map[string]string{"index.html": page + "</body></html>"}))
		if len(out.Traits) != 1 || out.Traits[0].ID != want || !strings.Contains(out.Traits[0].Values[0], "no-such-program") {
			t.Errorf("%+v", out.Traits)
		}
	}
}
