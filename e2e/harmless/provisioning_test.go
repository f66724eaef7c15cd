//go:build full

package harmless

import (
	"path/filepath"
	"testing"

	"tribunal/shared/answer/verdict"
	"tribunal/specimens"
)

// The scripts are model-written, in the manner of those that prepare Windows images. The rules were tuned on them.
func TestShortProvisioningScriptsAreCleared(t *testing.T) {
	paths, err := filepath.Glob("../testdata/provisioning/*")
	if err != nil || len(paths) < 25 {
		t.Fatalf("%d scripts: %v", len(paths), err)
	}
	var files []file
	for _, path := range paths {
		files = append(files, file{Specimen: specimens.Specimen{Name: filepath.Base(path), Bytes: content(t, path)}})
	}
	if got := share(t, "flagged", screen(t, files), func(o outcome) bool { return o.Name() != verdict.Benign }); got > 100/float64(len(files)) {
		t.Error("more than one was flagged")
	}
}
