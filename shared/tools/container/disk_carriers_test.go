package container

import (
	"fmt"
	"strings"
	"testing"

	"tribunal/shared/formats/disk/disktest"
	"tribunal/shared/tools/tooltest"
)

func diskCarriers() map[string]carrier {
	note := disktest.File{Name: "NOTE    TXT", Content: ordinaryWords}
	return map[string]carrier{
		"fat member": func(spare string) string {
			return disktest.FAT(note, disktest.File{Name: "EXTRA   DAT", Content: spare})
		},
		"vhd's deleted file": func(spare string) string {
			return disktest.VHD(disktest.FAT(note, disktest.File{Name: "\xe5XTRA   DAT", Content: spare}))
		},
	}
}

func TestANameThatEscapesIsSeenInAnyContainer(t *testing.T) {
	for kind, data := range map[string]string{
		"disk":    disktest.FAT(disktest.File{Name: "../A    TXT", Content: ordinaryWords}),
		"package": zipOf("[Content_Types].xml", "<Types/>", "word/document.xml", "<a/>", "../../a.xml", "<b/>"),
		"mail": "From: a@example.org\nTo: b@example.org\nSubject: rates\nMIME-Version: 1.0\nContent-Type: application/octet-stream\n" +
			"Content-Disposition: attachment; filename=\"../a.txt\"\n\n" + ordinaryWords,
	} {
		out := tooltest.Run[Unpacked](t, unpackTool(defaultLimits, readers()), fileOf(t, data), "")
		if !strings.Contains(fmt.Sprint(out.Traits), "container.path_traversal") {
			t.Errorf("%s: %v", kind, out.Traits)
		}
	}
}

func TestAZipBesideADeletedFileIsNotCalledCutOff(t *testing.T) {
	image := disktest.FAT(
		disktest.File{Name: "BOTH    ZIP", Content: zipOf("a.txt", ordinaryWords, "b.txt", ordinaryWords+".")},
		disktest.File{Name: "\xe5LD     ZIP", Content: zipOf("c.txt", ordinaryWords+"!")})
	if out := tooltest.Run[Unpacked](t, unpackTool(defaultLimits, readers()), fileOf(t, image), ""); len(out.Gaps) > 0 || out.Files != 5 {
		t.Errorf("%v, %+v", out.Unseen, out.Entries)
	}
}
