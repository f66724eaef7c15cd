package archive

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"tribunal/shared/formats/archive/archivetest"
	"tribunal/shared/formats/layout"
)

// contents returns what each member holds, and every error.
func contents(format, data string, passwords ...string) (members []string, problems error) {
	err := Walk(format, strings.NewReader(data), int64(len(data)), passwords, func(entry Entry) error {
		var content []byte
		_, err := entry.Extract(func(r io.Reader) (err error) {
			content, err = io.ReadAll(io.LimitReader(r, 1<<20))
			return err
		})
		members, problems = append(members, string(content)), errors.Join(problems, err)
		return nil
	})
	return members, errors.Join(problems, err)
}

func lzma2Folder(content string, size int) archivetest.Folder {
	return archivetest.Folder{Method: coderLZMA2, Properties: archivetest.HugeDictionary, Packed: archivetest.LZMA2(content), Size: size, Content: content}
}

func TestAHugeDictionaryIsFittedOrRefused(t *testing.T) {
	hugeModel := archivetest.Folder{Method: coderPPMd, Properties: "\x06\x00\x00\x00\xf0", Packed: "data", Size: 4}
	for name, c := range map[string]struct {
		format, data string
		want         []string
		err          error
	}{
		"small xz blocks": {"xz", archivetest.XZ(archivetest.HugeDictionary, "one", "two"), []string{"onetwo"}, nil},
		"a long xz block": {"xz", archivetest.XZ(archivetest.HugeDictionary, "one", strings.Repeat("a", xzLookAhead)), []string{"one"}, errWindow},
		"a small 7z file": {"7z", archivetest.SevenZip(lzma2Folder("one", 3)), []string{"one"}, nil},
		"a 7z neighbour":  {"7z", archivetest.SevenZip(lzma2Folder("one", 4e9), lzma2Folder("two", 3)), []string{"", "two"}, errWindow},
		"a 7z model":      {"7z", archivetest.SevenZip(hugeModel), []string{""}, errWindow},
		"RAR":             {"rar", archivetest.RAR(), nil, errWindow},
		"zstd":            {"zstd", "\x28\xb5\x2f\xfd\x00\xb0\x09\x00\x00a", []string{""}, errWindow},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got, err := contents(c.format, c.data)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !slices.Equal(got, c.want) || !errors.Is(err, c.err) || used > maxWindow {
			t.Errorf("%s: got %.20q and %v, with %d bytes allocated", name, got, err, used)
		}
	}
}

func TestTheDictionariesOfAnArchiveHaveASum(t *testing.T) {
	const fitting = maxWindows / maxWindow
	data := archivetest.SevenZip(slices.Repeat([]archivetest.Folder{lzma2Folder("a", maxWindow)}, fitting+1)...)
	header, _, _ := plainSevenZipHeader(io.NewSectionReader(strings.NewReader(data), 0, int64(len(data))), nil, &layout.Layout{})
	folders, err := fitSevenZipHeader(header)
	if err != nil || folders[fitting-1].err != nil || !errors.Is(folders[fitting].err, ErrLimit) {
		t.Errorf("%v, %+v", err, folders[fitting-1:])
	}
}

func TestCountsInA7zHeaderAreCheckedAlsoUnderEncryption(t *testing.T) {
	for _, password := range []string{"", "infected"} {
		if _, err := contents("7z", archivetest.SevenZipOfCount(4e9, password), "wrong", "infected"); !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), "4000000000") {
			t.Errorf("password %q: %v", password, err)
		}
	}
	if _, err := contents("7z", archivetest.SevenZipOfCount(1, "secret"), "wrong"); !errors.Is(err, ErrLocked) {
		t.Errorf("without the password: %v", err)
	}
}

func TestADamaged7zIsNotCalledLocked(t *testing.T) {
	data := strings.Replace(archivetest.SevenZip(lzma2Folder("hello", 5)), "hello", "jello", 1)
	if _, err := contents("7z", data, "infected"); !errors.Is(err, errChecksum) {
		t.Error(err)
	}
}

func TestXZReadsWholeAndNoCutIsSilent(t *testing.T) {
	content := strings.Repeat("some words, and then others; ", 40)
	for _, check := range []byte{xz.CRC32, xz.CRC64, xz.SHA256} {
		var out bytes.Buffer
		w, err := xz.WriterConfig{BlockSize: 500, CheckSum: check, DictCap: 4096}.NewWriter(&out)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(w, content); errors.Join(err, w.Close()) != nil {
			t.Fatal(err)
		}
		whole := out.String()
		if got, err := contents("xz", whole+"\x00\x00\x00\x00"+whole); err != nil || got[0] != content+content {
			t.Errorf("check %d: %v", check, err)
		}
		for length := range len(whole) {
			if _, err := contents("xz", whole[:length]); err == nil {
				t.Errorf("check %d: a cut at %d of %d is not stated", check, length, len(whole))
			}
		}
	}
}

func FuzzWalk(f *testing.F) {
	f.Add(archivetest.XZ("\x00", "one", "two"))
	f.Add(archivetest.SevenZip(lzma2Folder("one", 3), lzma2Folder("two", 3)))
	f.Add(archivetest.SevenZipOfCount(1, "infected"))
	f.Add(archivetest.Cabinet(2, 3, "one"))
	f.Add(lzxCabinet(len(calls), storedLZX(calls)))
	f.Fuzz(func(_ *testing.T, data string) {
		for _, format := range []string{"xz", "7z", "cab", "zip", "chm", "xar", "wim", "squashfs"} {
			_, _ = contents(format, data, "infected")
		}
		_, _ = fitSevenZipHeader([]byte(data[min(len(data), sevenZipStartLen):])) // past the header's checksum
	})
}
