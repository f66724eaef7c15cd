package container

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/tools"
	"tribunal/shared/tools/tooltest"
)

const inertScript = "#!/bin/sh\necho inert\n"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// zipOf takes names and contents in turn.
func zipOf(pairs ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for pair := range slices.Chunk(pairs, 2) {
		must(must(w.Create(pair[0])).Write([]byte(pair[1])))
	}
	must(0, w.Close())
	return out.String()
}

func lockedZip(password, name, content string) string {
	var out bytes.Buffer
	must(0, archive.WriteEncryptedZip(&out, password, archive.Member{Name: name, Content: strings.NewReader(content)}))
	return out.String()
}

func tarGzOf(name, content string) string {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	w := tar.NewWriter(compressed)
	must(0, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))
	must(w.Write([]byte(content)))
	must(0, errors.Join(w.Close(), compressed.Close()))
	return out.String()
}

// rarOf writes a RAR 4 archive with one stored file.
func rarOf(name, content string) string {
	le := binary.LittleEndian
	block := func(kind byte, flags uint16, body []byte) string {
		header := append(le.AppendUint16(le.AppendUint16([]byte{kind}, flags), uint16(7+len(body))), body...)
		return string(le.AppendUint16(nil, uint16(crc32.ChecksumIEEE(header)))) + string(header)
	}
	file := le.AppendUint32(le.AppendUint32(nil, uint32(len(content))), uint32(len(content)))
	file = append(le.AppendUint32(append(file, 2), crc32.ChecksumIEEE([]byte(content))), 0, 0, 0, 0, 20, 0x30)
	file = append(le.AppendUint32(le.AppendUint16(file, uint16(len(name))), 0x20), name...)
	return "Rar!\x1a\x07\x00" + block(0x73, 0, make([]byte, 6)) + block(0x74, 0x8000, file) + content + block(0x7b, 0, nil)
}

func mailOf(body, name, attachment string) string {
	return "From: a@example.com\nTo: b@example.com\nSubject: files\nContent-Type: multipart/mixed; boundary=" + name + "\n\n--" + name + "\n\n" + body +
		"\n--" + name + "\nContent-Disposition: attachment; filename=" + name + "\nContent-Transfer-Encoding: base64\n\n" +
		base64.StdEncoding.EncodeToString([]byte(attachment)) + "\n--" + name + "--\n"
}

// inertProgram is the headers of a PE with one empty section.
func inertProgram() string {
	image := make([]byte, 1024)
	copy(image, "MZ\x90\x00\x03\x00")
	image[0x3c] = 0x80
	copy(image[0x80:], "PE\x00\x00\x4c\x01\x01\x00")
	copy(image[0x94:], "\xe0\x00\x02\x01\x0b\x01")
	copy(image[0x98+32:], "\x00\x10\x00\x00\x00\x02\x00\x00")
	copy(image[0x178:], ".text\x00\x00\x00\x00\x02\x00\x00\x00\x10\x00\x00\x00\x02\x00\x00\x00\x02\x00\x00")
	return string(image)
}

func fileOf(t testing.TB, data string, passwords ...string) *tools.File {
	file := tooltest.File(t, "", []byte(data))
	file.Identity, file.Passwords = filetype.Identify(file, file.Size), passwords
	return file
}

// open unpacks the bytes, and checks that exactly the children are on disk, each under its digest.
func open(t *testing.T, bounds limits, data string, passwords ...string) Unpacked {
	t.Helper()
	file := fileOf(t, data, passwords...)
	out := tooltest.Run[Unpacked](t, unpackTool(bounds, readers()), file, "")
	for _, child := range out.Children {
		if digest := sha256.Sum256(must(os.ReadFile(file.ChildPath(child.SHA256)))); hex.EncodeToString(digest[:]) != child.SHA256 {
			t.Errorf("the bytes of %v do not have its digest", child.Path)
		}
	}
	if stored := must(filepath.Glob(filepath.Join(file.Derived, "*", "*"))); len(stored) != len(out.Children) {
		t.Errorf("%d files are on disk for %d children", len(stored), len(out.Children))
	}
	checkAccount(t, out, file.Size)
	return out
}

func childPaths(out Unpacked) (paths []string) {
	for _, child := range out.Children {
		paths = append(paths, strings.Join(child.Path, ">"))
	}
	return paths
}

func traitIDs(out Unpacked) (ids []string) {
	for _, trait := range out.Traits {
		ids = append(ids, strings.TrimPrefix(trait.ID, "container."))
	}
	return ids
}

func TestTrees(t *testing.T) {
	one := zipOf("run.sh", inertScript)
	two := zipOf("a.sh", inertScript, "b.sh", inertScript+"echo b\n")
	for _, c := range []struct {
		name, data, children, traits, unseen string
		wrapped                              bool
	}{
		{name: "one file", data: one, children: "run.sh", wrapped: true},
		{name: "one text", data: zipOf("note.txt", "hello"), children: "note.txt", wrapped: true},
		{name: "chain with clutter", data: zipOf("d/", "", "__MACOSX/._x", "junk", "d/x.tgz", tarGzOf("run.sh", inertScript)), children: "d/x.tgz>x.tar>run.sh", wrapped: true},
		{name: "program named as clutter", data: zipOf("note.txt", "hello", "__MACOSX/._x", inertProgram()), children: "__MACOSX/._x"},
		{name: "rar", data: rarOf("run.sh", inertScript), children: "run.sh", wrapped: true},
		{name: "one digest twice", data: zipOf("a.sh", inertScript, "b.sh", inertScript), children: "a.sh"},
		{name: "programs first", data: zipOf("a.sh", inertScript, "n.txt", "hello", "b", inertProgram()), children: "b a.sh"},
		{name: "text with a command", data: zipOf("a.txt", "hello", "b.txt", "vssadmin delete shadows /all"), children: "b.txt"},
		{name: "customary password", data: lockedZip("infected", "run.sh", inertScript), children: "run.sh", traits: "encrypted", wrapped: true},
		{name: "unknown password", data: lockedZip("nobody knows", "run.sh", inertScript), traits: "locked", unseen: "with its password"},
		{name: "wrapped mail keeps its tree", data: zipOf("m.eml", mailOf("hi", "a.zip", one)), children: "m.eml m.eml>a.zip>run.sh", wrapped: true},
		{name: "password from an outer mail", data: mailOf("The password is: Blue-7741.", "f.eml", mailOf("hi", "a.zip", lockedZip("Blue-7741", "run.sh", inertScript))),
			children: "f.eml>a.zip>run.sh f.eml", traits: "password_from_mail encrypted"},
		{name: "mail with CR alone", data: strings.ReplaceAll(mailOf("hi", "a.zip", one), "\n", "\r"), children: "a.zip>run.sh"},
		{name: "program and zip", data: inertProgram() + one, children: "zip at 0x400>run.sh"},
		{name: "self-extractor", data: inertProgram() + ";settings;" + rarOf("run.sh", inertScript), children: "rar at 0x40a>run.sh", traits: "package.kind"},
		{name: "picture and zip", data: "\x89PNG\r\n\x1a\n" + strings.Repeat("\x01", 99) + one, children: "zip at 0x6b>run.sh", traits: "picture.not_searched"},
		{name: "two zips joined", data: zipOf("first.sh", inertScript) + zipOf("decoy.txt", "hello"), children: "first.sh"},
		{name: "no directory", data: two[:strings.Index(two, "PK\x01\x02")], children: "a.sh b.sh", unseen: "central directory"},
		{name: "unsupported", data: zipOf("x.ace", "\x01\x02\x03\x04\x05\x06\x07**ACE**\x00\x00\x00"), children: "x.ace", unseen: "ace format", wrapped: true},
		{name: "file and folder", data: zipOf("a", "hello", "a/b.sh", inertScript), children: "a/b.sh", traits: "file_and_folder_share_name"},
		{name: "traversal", data: zipOf("../../run.sh", inertScript), children: "../../run.sh", traits: "path_traversal", wrapped: true},
		{name: "double extension", data: zipOf("a.PDF.exe", inertProgram()), children: "a.PDF.exe", traits: "double_extension", wrapped: true},
		{name: "override", data: zipOf("a\u202efdp.exe", inertProgram()), children: "a\u202efdp.exe", traits: "right_to_left_override", wrapped: true},
		{name: "jar", data: zipOf("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n", "n.txt", "hello", "x.bin", inertProgram()), children: "x.bin"},
		{name: "OpenDocument", data: zipOf("mimetype", "x", "content.xml", "<?xml version='1.0'?><a/>", "Basic/S/M.xml", "<?xml version='1.0'?><m>Sub Main</m>"),
			children: "Basic/S/M.xml", traits: "opendocument_macro"},
		{name: "OneNote", data: "\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d\xe7\x16\xe3\xbd\x65\x26\x11\x45\xa4\xc4\x8d\x4d\x0b\x7a\x9e\xac\x00\x04" + string(make([]byte, 18)) + inertProgram() + "end",
			children: "file-1", traits: "document_embeds_program"},
		{name: "smuggled", data: "<html><script>var a='" + base64.StdEncoding.EncodeToString([]byte(one)) + "'</script>", children: "decoded-1 (base64)>run.sh"},
	} {
		t.Run(c.name, func(t *testing.T) {
			out := open(t, defaultLimits, c.data)
			if got := strings.Join(childPaths(out), " "); got != c.children {
				t.Errorf("children %q, want %q", got, c.children)
			}
			if got := strings.Join(traitIDs(out), " "); got != c.traits {
				t.Errorf("traits %q, want %q", got, c.traits)
			}
			if got := strings.Join(out.Unseen, "\n"); !strings.Contains(got, c.unseen) || (got == "") != (c.unseen == "") {
				t.Errorf("unseen %q, want %q", got, c.unseen)
			}
			if (out.Wrapped != "") != c.wrapped || c.wrapped && out.Wrapped != out.Children[0].SHA256 {
				t.Errorf("wrapped %q, want %v", out.Wrapped, c.wrapped)
			}
		})
	}
}

func TestAFileWithNothingInsideIsAccountedFor(t *testing.T) {
	const emptySevenZip = "7z\xbc\xaf\x27\x1c\x00\x04\x8d\x9b\xd5\x0f"
	for _, data := range []string{"", "hello", inertScript, inertProgram() + string(make([]byte, 1<<20)), zipOf(), emptySevenZip + string(make([]byte, 20))} {
		if out := open(t, defaultLimits, data); len(out.Account.Nodes) != 1 || out.Files+len(out.Gaps) > 0 {
			t.Errorf("%.20q: %+v", data, out)
		}
	}
}

func TestAGivenPasswordIsNeverQuoted(t *testing.T) {
	const secret = "s3cret-Word"
	locked := lockedZip(secret, "run.sh", inertScript)
	for _, data := range []string{locked, mailOf("password "+secret, "a.zip", locked)} {
		out := open(t, defaultLimits, data, "wrong", secret)
		if raw := must(tools.Encode(out)); len(out.Children) != 1 || bytes.Contains(raw, []byte(secret)) {
			t.Errorf("%s", raw)
		}
	}
}

func TestEntry10001IsFound(t *testing.T) {
	var pairs []string
	for i := range 10_000 {
		pairs = append(pairs, fmt.Sprintf("%d.txt", i), fmt.Sprint("note ", i))
	}
	out := open(t, defaultLimits, zipOf(append(pairs, "last", inertProgram())...))
	if last := out.Entries[len(out.Entries)-1]; !slices.Equal(childPaths(out), []string{"last"}) || out.Files != 10_001 || last.Path[0] != "last" || out.Unseen != nil {
		t.Errorf("children %v, %d files, unseen %v", childPaths(out), out.Files, out.Unseen)
	}
}

func TestEachLimitHoldsExactly(t *testing.T) {
	nested := zipOf("1.zip", zipOf("2.zip", zipOf("run.sh", inertScript)))
	three := zipOf("a.sh", inertScript+"#a", "b.sh", inertScript+"#b", "c", inertProgram())
	inner := zipOf("zeros", string(make([]byte, 5<<20)))
	expanded := int64(len(inner) + 5<<20)
	for name, c := range map[string]struct {
		data string
		set  func(l *limits, short int)
	}{
		"depth":    {nested, func(l *limits, short int) { l.depth = 3 - short }},
		"files":    {nested, func(l *limits, short int) { l.files = 3 - short }},
		"programs": {three, func(l *limits, short int) { l.programs, l.code = 1-short, 0 }},
		"bytes":    {zipOf("i.zip", inner), func(l *limits, short int) { l.bytes = expanded - int64(short) }},
		"ratio":    {zipOf("i.zip", inner), func(l *limits, short int) { l.ratio, l.floor = 10, expanded-int64(short) }},
	} {
		for short := range 2 {
			bounds := defaultLimits
			c.set(&bounds, short)
			if out := open(t, bounds, c.data); len(out.Unseen) != short || short == 1 && (out.Wrapped != "" || !strings.Contains(out.Unseen[0], "limit")) {
				t.Errorf("%s, short by %d: unseen %q", name, short, out.Unseen)
			}
		}
	}
}

func TestANestedBombIsOpenedOncePerDigest(t *testing.T) {
	layer := string(make([]byte, 1<<20))
	for range 8 {
		var pairs []string
		for i := range 16 {
			pairs = append(pairs, fmt.Sprint(i), layer)
		}
		layer = zipOf(pairs...)
	}
	if out := open(t, defaultLimits, layer); out.Files != 8*16 || out.Wrapped != "" {
		t.Errorf("%d files, wrapped %q", out.Files, out.Wrapped)
	}
}

func TestOverlappingMembersAreNotExpanded(t *testing.T) {
	single := zipOf("kernel", string(make([]byte, 1<<20)))
	start, end := strings.Index(single, "PK\x01\x02"), strings.Index(single, "PK\x05\x06")
	const copies = 5000
	tail := []byte(single[end:])
	binary.LittleEndian.PutUint16(tail[8:], copies)
	binary.LittleEndian.PutUint16(tail[10:], copies)
	binary.LittleEndian.PutUint32(tail[12:], uint32(copies*(end-start)))
	out := open(t, defaultLimits, single[:start]+strings.Repeat(single[start:end], copies)+string(tail))
	if len(out.Unseen) != 1 || !strings.Contains(out.Unseen[0], "4998 more") || !slices.Contains(traitIDs(out), "overlapping_members") {
		t.Errorf("unseen %q, traits %v", out.Unseen, traitIDs(out))
	}
}

func TestABombDoesNotHideItsNeighbour(t *testing.T) {
	bounds := defaultLimits
	bounds.bytes = 8 << 20
	out := open(t, bounds, zipOf("bomb", string(make([]byte, 17<<20)), "run.sh", inertScript))
	if !slices.Equal(childPaths(out), []string{"run.sh"}) || !slices.Contains(traitIDs(out), "expands_past_limit") {
		t.Errorf("children %v, traits %v", childPaths(out), traitIDs(out))
	}
}

func TestAppendedProgramsAreEachReadOnce(t *testing.T) {
	var chain string
	for i := range defaultLimits.depth + 3 {
		chain += inertProgram()[:1023] + string(rune('a'+i)) + fmt.Sprint("settings ", i)
	}
	out := open(t, defaultLimits, chain+zipOf("run.sh", inertScript))
	var size int64
	for _, child := range out.Children {
		size += child.Size
	}
	if paths := childPaths(out); len(paths) != 15 || !strings.HasSuffix(paths[14], ">run.sh") || size > int64(len(chain)) || out.Unseen != nil {
		t.Errorf("%d bytes in %q, from %d; unseen %q", size, paths, len(chain), out.Unseen)
	}
}

func TestEveryCutOfAnArchiveIsStated(t *testing.T) {
	for _, whole := range []string{zipOf("run.sh", inertScript), lockedZip("infected", "run.sh", inertScript), tarGzOf("run.sh", inertScript)} {
		for length := 8; length < len(whole); length += 7 {
			if out := open(t, defaultLimits, whole[:length]); len(out.Unseen) == 0 || out.Wrapped != "" {
				t.Errorf("cut at %d of %d: %+v", length, len(whole), out)
			}
		}
	}
}
