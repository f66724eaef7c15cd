//go:build full && commands

package harmless

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/answer/verdict"
	"tribunal/specimens"
)

var (
	administration = flag.String("administration", "", "the folder that administration.sh filled")
	techniques     = flag.String("techniques", "", "a folder of scripts named as T1234.001-platform-N.ext")
)

func looksHostile(o outcome) bool { return o.Name() != verdict.Benign && !o.OnlyGaps }

// TestFalseAlarmsInAdministration reports how many real scripts and popular packages look hostile. `make measure-commands` runs it.
func TestFalseAlarmsInAdministration(t *testing.T) {
	for _, set := range []struct {
		folder string
		least  int
	}{{"scripts", 250}, {"packages", 15}} {
		t.Run(set.folder, func(t *testing.T) {
			files := half(t, filepath.Join(*administration, set.folder))
			if len(files) < set.least {
				t.Fatalf("only %d files", len(files))
			}
			outcomes := screen(t, files)
			share(t, "not cleared only for a gap", outcomes, func(o outcome) bool { return o.OnlyGaps })
			if got := share(t, "looking hostile", outcomes, looksHostile); got > 3 {
				t.Errorf("%.1f%% look hostile; the most allowed is 3%%", got)
			}
		})
	}
}

// half returns the distinct files to tune on, or those that are held out. Scripts of one name fall in the same half,
// since a project often has several versions of one.
func half(t *testing.T, root string) (files []file) {
	seen := map[[sha256.Size]byte]bool{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		key := entry.Name()
		if filepath.Ext(key) == "" {
			key = filepath.Dir(name) // Debian's scripts all have the same few names
		}
		data := content(t, filepath.Join(root, name))
		if digest := sha256.Sum256(data); !seen[digest] && len(data) > 0 && (sha256.Sum256([]byte(key))[0]%2 == 0) == *tuning {
			seen[digest] = true
			files = append(files, file{Specimen: specimens.Specimen{Name: name, Bytes: data}})
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// TestScriptsByTechnique reports how many labelled scripts are flagged, and have their technique published. `make measure-techniques` runs it.
func TestScriptsByTechnique(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(*techniques, "T[0-9]*-*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no script in %q is named as T1234.001-platform-N.ext", *techniques)
	}
	var files []file
	for _, path := range paths {
		files = append(files, file{Specimen: specimens.Specimen{Name: filepath.Base(path), Bytes: content(t, path)}})
	}
	var flagged, exact, related int
	var lines []string
	for _, o := range screen(t, files) {
		label, _, _ := strings.Cut(o.file.Name, "-")
		var published []string
		for _, technique := range o.Techniques {
			published = append(published, technique.ID)
		}
		isExact := slices.Contains(published, label)
		isRelated := slices.ContainsFunc(published, func(id string) bool { return strings.HasPrefix(id, label) || strings.HasPrefix(label, id) })
		flagged, exact, related = flagged+count(looksHostile(o)), exact+count(isExact), related+count(isRelated)
		lines = append(lines, fmt.Sprintf("%s (%s): flagged %v, named %v: %s", o.file.Name, o.routed, looksHostile(o), isExact, strings.Join(published, " ")))
	}
	t.Log("\n" + strings.Join(lines, "\n"))
	t.Logf("of %d scripts: flagged %d; named exactly %d; named, counting a parent or a sub-technique, %d", len(files), flagged, exact, related)
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
