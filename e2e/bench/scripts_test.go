//go:build full && linux

package bench

import (
	"crypto/sha256"
	"flag"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tribunal/specimens/packages"
)

var (
	olderProgram = flag.String("older", "", "the path of an older tribunal to compare with")
	scriptRoots  = flag.String("scripts", "", "folders of harmless files, as a list like $PATH")
	scriptCount  = flag.Int("script-count", 1000, "how many scripts are drawn")
)

// drawScripts takes distinct scripts in the order of their digests. One in twenty is a minified library, if there are that many.
func drawScripts(b *testing.B) []string {
	const largest, minifiedShare = 2 << 20, 20
	plain, minified := map[string]string{}, map[string]string{}
	for _, root := range filepath.SplitList(*scriptRoots) {
		must(b, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || !slices.Contains(strings.Fields(".js .mjs .py .ps1 .vbs"), filepath.Ext(path)) {
				return err
			}
			data, err := os.ReadFile(path)
			digest, group := sha256.Sum256(data), plain
			if strings.HasSuffix(path, ".min.js") {
				group = minified
			}
			if len(data) > 0 && len(data) <= largest {
				group[string(digest[:])] = path
			}
			return err
		}))
	}
	var paths []string
	draw := func(group map[string]string, upTo int) {
		for _, digest := range slices.Sorted(maps.Keys(group))[:min(len(group), upTo-len(paths))] {
			paths = append(paths, group[digest])
		}
	}
	draw(minified, *scriptCount/minifiedShare)
	b.Logf("%d minified libraries", len(paths))
	draw(plain, *scriptCount)
	if len(paths) < *scriptCount {
		b.Fatalf("the folders hold only %d scripts", len(paths))
	}
	return paths
}

// screened returns the CPU time of an analysis, and whether it raised an alarm.
func screened(b *testing.B, program, home, path string) (cpu float64, isAlarm bool) {
	command := exec.Command(program, "analyze", "--quiet", "--fail-on", "suspicious", path)
	command.Env = append(os.Environ(), "TRIBUNAL_HOME="+home)
	err := command.Run()
	if command.ProcessState == nil {
		b.Fatal(err)
	}
	return (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), err != nil
}

// BenchmarkOrdinaryScripts compares alarms and CPU time with those of an older program. `make measure-scripts` runs it.
func BenchmarkOrdinaryScripts(b *testing.B) {
	if *olderProgram == "" {
		b.Fatal("name an older program with -older")
	}
	paths, tribunal := drawScripts(b), buildTribunal(b)
	b.Run("each", func(b *testing.B) {
		home, olderHome := b.TempDir(), b.TempDir()
		var cpu, olderCPU, newAlarms float64
		for _, path := range paths {
			before, wasAlarm := screened(b, *olderProgram, olderHome, path)
			now, isAlarm := screened(b, tribunal, home, path)
			cpu, olderCPU = cpu+now, olderCPU+before
			if isAlarm && !wasAlarm {
				newAlarms++
				b.Errorf("a new alarm: %s", path)
			}
		}
		reportMetrics(b, map[string]float64{"cpu-s": cpu, "older-cpu-s": olderCPU, "cpu-times": cpu / olderCPU, "new-alarms": newAlarms})
	})
	// Here no cost of starting hides that of reading.
	b.Run("one-archive", func(b *testing.B) {
		var entries []packages.Entry
		for _, path := range paths {
			data, err := os.ReadFile(path)
			must(b, err)
			entries = append(entries, packages.Entry{Name: strings.TrimPrefix(path, "/"), Data: data})
		}
		archive := filepath.Join(b.TempDir(), "scripts.zip")
		must(b, os.WriteFile(archive, packages.Zip(entries...), 0o600))
		now := inTurn(b, []string{tribunal, "pack", archive})
		b.Setenv("TRIBUNAL_HOME", b.TempDir())
		before := inTurn(b, []string{*olderProgram, "pack", archive})
		reportMetrics(b, map[string]float64{"cpu-s": now.cpu, "older-cpu-s": before.cpu, "cpu-times": now.cpu / before.cpu})
	})
}
