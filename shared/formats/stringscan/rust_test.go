//go:build full

package stringscan_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/formats/stringscan"
	"tribunal/shared/tools/tooltest"
)

func TestARustProgramsStringsAreTakenApart(t *testing.T) {
	const source = `static MIRRORS: [&str; 2] = ["http://b.example.org/two", "andsometext"];
		fn main() { for s in ["http://a.example.org/one", "followedbywords"].iter().chain(MIRRORS.iter()) { println!("{}", s); } }`
	program := filepath.Join(t.TempDir(), "program")
	compile := exec.CommandContext(t.Context(), tooltest.Program(t, "rustc"), "-C", "strip=symbols", "-o", program, "-")
	compile.Stdin = strings.NewReader(source)
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	data, err := os.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}
	seams := stringscan.GoSeams(bytes.NewReader(data), int64(len(data)), "elf")
	var parts []string
	err = stringscan.Scan(t.Context(), bytes.NewReader(data), 0, int64(len(data)), func(found stringscan.String) bool {
		for part := range seams.Split(found) {
			if strings.Contains(part.Text, "example.org") {
				parts = append(parts, part.Text)
			}
		}
		return true
	})
	if slices.Sort(parts); err != nil || !slices.Equal(parts, []string{"http://a.example.org/one", "http://b.example.org/two"}) {
		t.Errorf("%q, %v", parts, err)
	}
}
