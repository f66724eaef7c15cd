//go:build full && gaps

package harmless

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/coverage"
	"tribunal/specimens"
)

var perFamily = flag.Int("per-family", 40, "how many files of each family are drawn at most")

// TestFamilies reports how many harmless files of each family are cleared. `make measure-families` runs it.
func TestFamilies(t *testing.T) {
	const leastFiles, leastCleared = 200, 97
	root := os.Getenv("TRIBUNAL_FAMILIES")
	folders, err := os.ReadDir(root)
	if err != nil {
		t.Fatal(err)
	}
	var all []outcome
	isWhole := true
	for _, folder := range folders {
		if strings.HasPrefix(folder.Name(), ".") {
			continue
		}
		before := len(all)
		t.Run(folder.Name(), func(t *testing.T) {
			outcomes := screen(t, drawFamily(t, filepath.Join(root, folder.Name())))
			share(t, "not cleared", outcomes, isUncleared)
			all = append(all, outcomes...)
		})
		isWhole = isWhole && len(all) > before
	}
	cleared := len(slices.DeleteFunc(slices.Clone(all), isUncleared))
	t.Logf("Benign with complete coverage: %d of %d (%.1f%%)", cleared, len(all), 100*float64(cleared)/float64(len(all)))
	if isWhole && !*tuning && len(all) < leastFiles {
		t.Errorf("only %d files; at least %d are needed", len(all), leastFiles)
	}
	if 100*cleared < leastCleared*len(all) {
		t.Errorf("at least %d%% must be cleared", leastCleared)
	}
}

func isUncleared(o outcome) bool {
	return o.Name() != verdict.Benign || o.Coverage != coverage.Complete
}

// drawFamily splits a folder by the hashes of its names: a third may be tuned on, and the rest is held out.
func drawFamily(t *testing.T, folder string) (files []file) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	hash := func(entry os.DirEntry) []byte {
		digest := sha256.Sum256([]byte(entry.Name()))
		return digest[:]
	}
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return bytes.Compare(hash(a), hash(b)) })
	seen := map[[sha256.Size]byte]bool{}
	for _, entry := range entries {
		data := content(t, filepath.Join(folder, entry.Name()))
		digest, isForTuning := sha256.Sum256(data), hash(entry)[sha256.Size-1]%3 == 0
		if !seen[digest] && isForTuning == *tuning && len(files) < *perFamily {
			files = append(files, file{Specimen: specimens.Specimen{Name: entry.Name(), Bytes: data}})
		}
		seen[digest] = true
	}
	return files
}
