package attack

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

// reportPairs reads true pairs in the form of testdata/loose.txt. Reports cite ids that ATT&CK has since replaced.
func reportPairs(t *testing.T, table *Table, path string) []pair {
	t.Helper()
	var pairs []pair
	for _, p := range readPairs(t, path) {
		cited, _ := table.Technique(p.technique)
		current, ok := table.Technique(cmp.Or(cited.Successor, cited.ID))
		if !ok || !current.Live() {
			t.Fatalf("%s: %q is not a live technique and has no successor", path, p.technique)
		}
		pairs = append(pairs, pair{current.ID, p.text})
	}
	return pairs
}

// TestReportSentences measures the check on sentences from threat reports, which are not ours to keep in the repository.
func TestReportSentences(t *testing.T) {
	dir := os.Getenv("TRIBUNAL_REPORT_SENTENCES")
	if dir == "" {
		t.Skip("TRIBUNAL_REPORT_SENTENCES is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*.txt"))
	if len(paths) == 0 {
		t.Fatalf("%s holds no .txt file", dir)
	}
	table := builtIn(t)
	for _, path := range paths {
		pairs := reportPairs(t, table, path)
		accepted, rejected := percent(pairs, table.accepts), 100-percent(mismatch(table, pairs, labels(pairs), 10), table.accepts)
		t.Logf("%s (%d): %.1f%% accepted, %.1f%% of other-tactic pairs rejected", filepath.Base(path), len(pairs), accepted, rejected)
		if min(accepted, rejected) < 85 {
			t.Error("want at least 85% on both sides")
		}
	}
}
