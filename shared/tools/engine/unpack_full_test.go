//go:build full

package engine

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"tribunal/shared/code/config"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/tools"
	"tribunal/shared/tools/container"
	"tribunal/shared/tools/engine/python"
	"tribunal/shared/tools/engine/python/enginetest"
	"tribunal/shared/tools/tooltest"
	"tribunal/specimens/disks"
	"tribunal/specimens/packages"
)

func unpacked(t *testing.T, h host, data []byte) container.Unpacked {
	t.Helper()
	file := tooltest.File(t, "", data)
	file.Identity = filetype.Identify(file, file.Size)
	return tooltest.Run[container.Unpacked](t, container.UnpackWith(treeEngines{h}), file, "")
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// madeBy returns the file "out" that a line of shell makes.
func madeBy(t *testing.T, line string) []byte {
	t.Helper()
	command := exec.Command("bash", "-ec", line)
	command.Dir = t.TempDir()
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return contentOf(t, filepath.Join(command.Dir, "out"))
}

func holds(out container.Unpacked, name, content string) bool {
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	return slices.ContainsFunc(out.Entries, func(e container.Entry) bool { return e.Path[len(e.Path)-1] == name && e.SHA256 == digest })
}

func checkLongTail(t *testing.T, h host, formats string) {
	files := disks.Files("https://example.org/marker/end")
	for format := range strings.FieldsSeq(formats) {
		out := unpacked(t, h, contentOf(t, disks.Make(t, format, files)))
		for name, content := range files {
			if !holds(out, name, content) {
				t.Errorf("%s: %s is missing or differs: %v", format, name, out.Unseen)
				break
			}
		}
		if len(out.Gaps) > 0 {
			t.Errorf("%s: %v", format, out.Unseen)
		}
	}
}

func TestTheUnpackerOpensTheLongTail(t *testing.T) {
	enginetest.Use(t, python.Unpacker)
	checkLongTail(t, local{}, "arj lzh compress zip-ppmd wim-solid squashfs-lzo vmdk/mbr/fat12 qcow2/gpt/ext4 vdi/fat12 dmg/fat12")
}

func TestWithoutTheUnpackerAFileIsAGapWithThatRemedy(t *testing.T) {
	t.Setenv("TRIBUNAL_ENGINES", t.TempDir())
	for _, format := range []string{"arj", "zip-ppmd", "wim-solid"} {
		out := unpacked(t, local{}, contentOf(t, disks.Make(t, format, disks.Files(""))))
		if len(out.Gaps) == 0 || out.Gaps[0].Remedy != coverage.InstallEngine {
			t.Errorf("%s: %v", format, out.Unseen)
		}
	}
}

func TestWhatTheUnpackerDoesNotGetIsAGap(t *testing.T) {
	enginetest.Use(t, python.Unpacker)
	noise := make([]byte, 40<<10)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(noise)
	arj, volume := contentOf(t, disks.Make(t, "arj", disks.Files(""))), contentOf(t, disks.Make(t, "ext4", map[string]string{"a.txt": "Words."}))
	copy(volume[len(volume)-2*len(noise):], noise)
	const ppmd = "seq 1000 >a.txt; 7zz a -tzip -mm=ppmd %s a.zip a.txt; mv a.zip out"
	for name, c := range map[string]struct {
		data []byte
		want coverage.Cause
	}{
		"a cut":          {arj[:len(arj)/2], coverage.CutOff},
		"a tail":         {slices.Concat(arj, noise), coverage.Opaque},
		"free space":     {volume, coverage.Opaque},
		"a password":     {madeBy(t, fmt.Sprintf(ppmd, "-punknown")), coverage.Locked},
		"a bomb":         {madeBy(t, "qemu-img create -f qcow2 out 100G"), coverage.Limit},
		"no real setup":  {packages.PE{Overlay: slices.Concat([]byte("zlb\x1a"), noise)}.Bytes(), coverage.Unsupported},
		"a known secret": {madeBy(t, fmt.Sprintf(ppmd, "-pinfected")), ""},
	} {
		out := unpacked(t, local{}, c.data)
		if len(out.Gaps) == 0 != (c.want == "") || c.want != "" && out.Gaps[0].Cause != c.want {
			t.Errorf("%s: %+v", name, out.Gaps)
		}
	}
}

func TestTheUnpackerKeepsANameThatEscapesAndFollowsNoLink(t *testing.T) {
	enginetest.Use(t, python.Unpacker)
	out := unpacked(t, local{}, madeBy(t, "mkdir in; echo words >a.txt; cd in; jlha cq ../a.lzh ../a.txt; mv ../a.lzh ../out"))
	if !holds(out, "../a.txt", "words\n") || !strings.Contains(fmt.Sprint(out.Traits), "container.path_traversal") {
		t.Errorf("%+v", out)
	}
	target := tooltest.File(t, "text", []byte("not for the tree")).LocalPath
	out = unpacked(t, local{}, madeBy(t, "mkdir in; ln -s "+target+" in/link; truncate -s 2M out; /sbin/mkfs.ext4 -q -d in out"))
	if !slices.ContainsFunc(out.Entries, func(e container.Entry) bool { return e.Link == target && e.Size == 0 }) || len(out.Gaps) > 0 {
		t.Errorf("%+v", out)
	}
}

func checkUPX(t *testing.T, h host) {
	const source = `{ echo '#include <stdio.h>'; echo 'int main(void) {'; seq -f 'printf("%%d line %g", 7);' 1 7 60000; echo '}'; } >a.c; `
	for _, compiler := range []string{"gcc", "x86_64-w64-mingw32-gcc"} {
		out := unpacked(t, h, madeBy(t, source+compiler+" -w -s a.c -o a.exe; "+tooltest.Program(t, "upx")+" -q -o out a.exe"))
		if len(out.Gaps) > 0 || len(out.Children) == 0 || out.Children[0].Name != "unpacked program" {
			t.Errorf("%s: %v, %+v", compiler, out.Unseen, out.Children)
		}
	}
}

func TestUPXIsTakenOff(t *testing.T) {
	enginetest.Use(t, python.Unpacker)
	checkUPX(t, local{})
}

func pictureOf(t *testing.T, words string) []byte {
	letters, _ := opentype.Parse(goregular.TTF)
	face, err := opentype.NewFace(letters, &opentype.FaceOptions{Size: 16, DPI: 96})
	if err != nil {
		t.Fatal(err)
	}
	grey := image.NewGray(image.Rect(0, 0, 700, 60))
	copy(grey.Pix, bytes.Repeat([]byte{0xff}, len(grey.Pix)))
	(&font.Drawer{Dst: grey, Src: image.Black, Face: face, Dot: fixed.P(20, 38)}).DrawString(words)
	var out bytes.Buffer
	if err := png.Encode(&out, grey); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func checkPictures(t *testing.T, h host) {
	part := func(name string, content []byte) string {
		return "--b\nContent-Type: application/octet-stream; name=" + name + "\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString(content) + "\n"
	}
	locked := madeBy(t, "echo words >a.txt; 7zz a -tzip -pHarbour4827 a.zip a.txt; mv a.zip out")
	out := unpacked(t, h, []byte("From: a@example.org\nTo: b@example.org\nSubject: Rates\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n"+
		part("rates.zip", locked)+part("note.png", pictureOf(t, "The password is Harbour4827"))+"--b--\n"))
	if !holds(out, "a.txt", "words\n") || len(out.Gaps) > 0 {
		t.Errorf("%v, %+v", out.Unseen, out.Entries)
	}
	out = unpacked(t, h, pictureOf(t, "Sign in at https://portal.example.org/account today"))
	found := fmt.Sprint(out.MoreIndicators, out.Children)
	if !strings.Contains(found, "text in pictures") {
		t.Errorf("%+v", out)
	}
}

func TestAPasswordInAMailsPictureOpensItsAttachment(t *testing.T) {
	enginetest.Use(t, python.OCR)
	checkPictures(t, local{})
}

const extractor = `from maco import extractor, model
from .shared import MARK

class Example(extractor.Extractor):
    family, author, last_modified = "Example", "Example", "2026-01-01"
    yara_rule = 'rule Example { strings: $a = "settings=" condition: $a }'

    def run(self, stream, matches):
        found = model.ExtractorModel(family=self.family, mutex=["only-one"], other={"mode": 3})
        found.http.append(found.Http(uri=stream.read().split(MARK)[1].decode(), usage="c2"))
        return found
`

func checkMACO(t *testing.T, h host) {
	run := func(content string, files map[string]string) MACOOutput {
		file := tooltest.File(t, "text", []byte(content))
		if err := os.CopyFS(filepath.Join(file.Home, python.ExtractorsFolder), os.DirFS(folderOf(t, files))); err != nil {
			t.Fatal(err)
		}
		return tooltest.Run[MACOOutput](t, macoExtract(h), file, "")
	}
	files := map[string]string{"example.py": extractor, "shared.py": "MARK = b'settings='"}
	out := run("settings=https://panel.tribunal.example/gate", files)
	equal(t, out.Families, []string{"Example"})
	equal(t, out.Of(config.URL), []config.Value{{Kind: config.URL, Value: "https://panel.tribunal.example/gate", Via: "Example"}})
	equal(t, []int{len(out.Of(config.Mutex)), len(out.Of(config.Other)), len(out.Gaps)}, []int{1, 2, 0})
	equal(t, out.Traits[len(out.Traits)-1].ID, "maco.configuration")

	files["broken.py"] = "import no_such_package"
	if out = run("other words", files); len(out.Families) > 0 || len(out.Gaps) != 1 || !strings.Contains(out.Unseen[0], "broken.py") {
		t.Errorf("%+v", out)
	}
}

func TestUsersExtractorsGiveTheirSettings(t *testing.T) {
	enginetest.Use(t, python.MACO)
	checkMACO(t, local{})
	_, err := macoExtract(local{}).Run(t.Context(), tooltest.File(t, "text", []byte("words")), nil)
	wantError(t, err, tools.StatusNotApplicable, "no MACO extractors")
}

func TestTheZipsOfTheOtherEngines(t *testing.T) {
	h := functions{startZip(t, python.Unpacker)}
	checkLongTail(t, h, "arj")
	checkUPX(t, h)
	checkPictures(t, functions{startZip(t, python.OCR)})
	checkMACO(t, functions{startZip(t, python.MACO)})
}
