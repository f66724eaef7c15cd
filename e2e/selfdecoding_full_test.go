//go:build full

package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tribunal/e2e/harness"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/formats/dotnet/dotnettest"
	"tribunal/shared/tools/tooltest"
)

// A model wrote these files without sight of the interpreters. Each hides an address that is made of its own name.
func TestSelfDecodingFilesGiveUpTheirMarkers(t *testing.T) {
	const leastShare = 0.85
	paths, _ := filepath.Glob("testdata/selfdecoding/*.*")
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, ".md") })
	p, found := harness.New(t), 0
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name, extension, _ := strings.Cut(filepath.Base(path), ".")
		if extension == "cs" {
			content = dotnettest.Compile(t, tooltest.Program(t, "mcs"), string(content), nil)
		}
		b := p.Analyse(harness.Job{Bytes: content})
		marker := []byte("https://example.org/marker/" + name + "/end")
		if slices.ContainsFunc(b.Evidence, func(entry ledger.Entry) bool { return bytes.Contains(entry.Output, marker) }) {
			found++
		} else {
			t.Logf("missed %s, read as %s: %s, coverage %s", filepath.Base(path), b.Run.Sample.FileType, b.Verdict.Name(), b.Verdict.Coverage)
		}
	}
	t.Logf("found %d of %d", found, len(paths))
	if len(paths) == 0 || float64(found) < leastShare*float64(len(paths)) {
		t.Errorf("at least %.0f%% must be found", 100*leastShare)
	}
}
