// Package disks has the real producers of disk images and archives pack files, for the full tests.
package disks

import (
	"embed"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tribunal/shared/tools/tooltest"
)

//go:embed make.sh dmg.py
var scripts embed.FS

// Files returns what tries a format's corners: tiny, long and sparse files, calls as in x86 code, and full folders.
// The script among them names the marker.
func Files(marker string) map[string]string {
	random := rand.New(rand.NewPCG(1, 1))
	var words strings.Builder
	for range 60_000 {
		fmt.Fprintf(&words, "item %d, ", random.IntN(5000))
	}
	files := map[string]string{
		"a.txt":                         "Tiny.\n",
		"Long name, with spaces.txt":    words.String(),
		"deep/er/still/note.vbs":        "Dim note\r\nnote = \"" + marker + "\"\r\nWScript.Echo note\r\n",
		"deep/sparse.txt":               "Start" + strings.Repeat("\x00", 300_000) + "end",
		"deep/calls.dat":                strings.Repeat("\x90\xe8\x10\x20\x00\x00\xe8\xf0\xff\xff\xff", 9000),
		"deep/just under a record.text": words.String()[:560],
	}
	for i := range 40 {
		files[fmt.Sprintf("many/page %d.txt", i)] = words.String()[i*1000:][:3000+i]
	}
	return files
}

// Make returns the path of a file of a format that make.sh names.
func Make(t testing.TB, format string, files map[string]string) string {
	t.Helper()
	tooltest.Program(t, "qemu-img")
	dir := t.TempDir()
	write := func(path string, content []byte) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.CopyFS(dir, scripts); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		write(filepath.Join(dir, "in", name), []byte(content))
	}
	command := exec.CommandContext(t.Context(), "bash", "make.sh", format, "in", "out")
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("making %s: %v\n%s", format, err, output)
	}
	return filepath.Join(dir, "out")
}
