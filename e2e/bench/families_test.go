//go:build full && linux

package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// format is one member of a family. Its functions make or find a file, and return the path.
type format struct {
	name         string
	small, large func(b *testing.B) string
	// scaled makes a file whose content grows with times, which is 1 and then 10. It may be nil.
	scaled func(b *testing.B, times int) string
	// byHand are the commands with which a user would open the file, into an empty folder.
	byHand func(file, folder string) [][]string
}

// benchmarkFamily reports the CPU time of `analyze`. The budget is three times the tool's, plus that of a run on one line of text.
func benchmarkFamily(b *testing.B, formats ...format) {
	tribunal, line := buildTribunal(b), filepath.Join(b.TempDir(), "line.txt")
	must(b, os.WriteFile(line, []byte("The minutes were read and agreed.\n"), 0o600))
	analyze := func(b *testing.B, path string) usage {
		return inTurn(b, []string{tribunal, "analyze", "--quiet", path})
	}
	analyze(b, line) // the first run makes the home
	fixed := []float64{analyze(b, line).cpu, analyze(b, line).cpu, analyze(b, line).cpu}
	slices.Sort(fixed)
	for _, f := range formats {
		for i, find := range []func(*testing.B) string{f.small, f.large} {
			b.Run(f.name+"/"+[]string{"small", "large"}[i], func(b *testing.B) {
				path := find(b)
				var own, tool usage
				for b.Loop() {
					own, tool = analyze(b, path), inTurn(b, f.byHand(path, b.TempDir())...)
				}
				reportMetrics(b, map[string]float64{
					"file-MB": megabytesOf(b, path), "cpu-s": own.cpu, "tool-cpu-s": tool.cpu, "fixed-cpu-s": fixed[1],
					"of-budget": own.cpu / (3*tool.cpu + fixed[1]), "MB": own.megabytes,
				})
			})
		}
		if f.scaled == nil {
			continue
		}
		b.Run(f.name+"/tenfold", func(b *testing.B) {
			one, ten := f.scaled(b, 1), f.scaled(b, 10)
			var first, second usage
			for b.Loop() {
				first, second = analyze(b, one), analyze(b, ten)
			}
			reportMetrics(b, map[string]float64{
				"size-times": megabytesOf(b, ten) / megabytesOf(b, one), "cpu-times": second.cpu / first.cpu, "cpu-s": second.cpu, "MB": second.megabytes,
			})
		})
	}
}

func reportMetrics(b *testing.B, metrics map[string]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, value := range metrics {
		b.ReportMetric(value, unit)
	}
}

func megabytesOf(b *testing.B, path string) float64 {
	info, err := os.Stat(path)
	must(b, err)
	return float64(info.Size()) / 1e6
}

// madeBy runs a shell script in a new folder, and returns the one file there that matches the pattern.
func madeBy(b *testing.B, pattern, script string) string {
	command := exec.Command("bash", "-euc", script)
	command.Dir = b.TempDir()
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v: %s", script, err, output)
	}
	made, _ := filepath.Glob(filepath.Join(command.Dir, pattern))
	if len(made) != 1 {
		b.Fatalf("%d files match %s", len(made), pattern)
	}
	return made[0]
}
