//go:build full && linux

package bench

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	ordinaryRoot  = flag.String("ordinary", "/usr/share", "a folder of harmless files")
	ordinaryCount = flag.Int("ordinary-count", 200, "how many files are drawn")
)

// drawSmallFiles copies a fresh draw of distinct small files to a new folder.
func drawSmallFiles(b *testing.B) (folder string, paths []string) {
	const smallest, largest = 100, 32 << 10
	var candidates []string
	must(b, filepath.WalkDir(*ordinaryRoot, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			candidates = append(candidates, path)
		}
		return nil // a folder that cannot be read offers no files
	}))
	folder = b.TempDir()
	drawn := map[[sha256.Size]byte]bool{}
	for _, i := range rand.Perm(len(candidates)) {
		if info, err := os.Stat(candidates[i]); err != nil || info.Size() < smallest || info.Size() > largest {
			continue
		}
		data, err := os.ReadFile(candidates[i])
		if err != nil || drawn[sha256.Sum256(data)] {
			continue
		}
		drawn[sha256.Sum256(data)] = true
		path := filepath.Join(folder, fmt.Sprintf("%d-%s", len(paths), filepath.Base(candidates[i])))
		must(b, os.WriteFile(path, data, 0o600))
		paths = append(paths, path)
		if len(paths) == *ordinaryCount {
			return folder, paths
		}
	}
	b.Fatalf("%s holds only %d small files", *ordinaryRoot, len(paths))
	return "", nil
}

// screening is what one file costs, on average.
type screening struct{ milliseconds, kilobytes, files float64 }

func screen(b *testing.B, program, folder string) (each screening) {
	home, count := b.TempDir(), float64(*ordinaryCount)
	b.Setenv("TRIBUNAL_HOME", home)
	each.milliseconds = 1000 * inTurn(b, []string{program, "submit", folder, "--team", "screen", "--wait"}).cpu / count
	must(b, filepath.Walk(home, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			each.kilobytes += float64(info.Size()) / 1000 / count
			each.files += 1 / count
		}
		return err
	}))
	return each
}

// BenchmarkScreenedFile reports the CPU time and the storage of an ordinary small file, beside an older program and
// olevba, which reads only macros and stores nothing. `make bench-screen` runs it.
func BenchmarkScreenedFile(b *testing.B) {
	if *olderProgram == "" {
		b.Fatal("name an older program with -older")
	}
	tribunal := buildTribunal(b)
	folder, paths := drawSmallFiles(b)
	older, now := screen(b, *olderProgram, folder), screen(b, tribunal, folder)

	// olevba's status tells of each file that is no document, so only a failure to start is one here.
	olevba := exec.Command("olevba", paths...)
	if err := olevba.Run(); olevba.ProcessState == nil {
		b.Fatal(err)
	}
	olevbaCPU := olevba.ProcessState.UserTime() + olevba.ProcessState.SystemTime()
	reportMetrics(b, map[string]float64{
		"cpu-ms": now.milliseconds, "older-cpu-ms": older.milliseconds, "times-less": older.milliseconds / now.milliseconds,
		"olevba-cpu-ms": 1000 * olevbaCPU.Seconds() / float64(len(paths)),
		"stored-KB":     now.kilobytes, "older-stored-KB": older.kilobytes, "files": now.files, "older-files": older.files,
	})
}
