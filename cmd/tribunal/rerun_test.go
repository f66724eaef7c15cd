package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tribunal/shared/audit/rerun"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/evidence/seal"
	"tribunal/shared/formats/archive"
	"tribunal/specimens/traces"
)

// recordedRun is a bundle of a locked archive with two files, analysed with a sandbox report.
type recordedRun struct{ home, sample, report, bundle string }

func recordRun(t *testing.T) recordedRun {
	dir := t.TempDir()
	r := recordedRun{freshHome(t), filepath.Join(dir, "two.zip"), filepath.Join(dir, "report.json"), filepath.Join(dir, "out")}
	var locked bytes.Buffer
	mustDo(t, archive.WriteEncryptedZip(&locked, "s3cret-word",
		archive.Member{Name: "a.sh", Content: strings.NewReader("#!/bin/sh\necho http://one.example/a\n")}, archive.Member{Name: "b.sh", Content: strings.NewReader("#!/bin/sh\necho hello\n")}))
	mustDo(t, os.WriteFile(r.sample, locked.Bytes(), 0o600))
	r.writeReport(t, "one")
	cli(t, append([]string{"analyze", r.sample, "-q", "--out", r.bundle}, r.inputs()...)...).expect(t, 0)
	return r
}

func (r recordedRun) inputs() []string {
	return []string{"--password", "s3cret-word", "--sandbox-report", r.report}
}

func (r recordedRun) writeReport(t *testing.T, mutex string) {
	report, err := traces.Run{Name: "two.zip", Mutexes: []string{mutex}}.CAPEReport()
	mustDo(t, err)
	mustDo(t, os.WriteFile(r.report, report, 0o600))
}

func mustDo(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func rerunReasons(t *testing.T, result cliResult) map[rerun.Reason]int {
	var printed struct{ Rerun rerun.Report }
	mustDo(t, json.Unmarshal([]byte(result.stdout), &printed))
	reasons := map[rerun.Reason]int{}
	for _, entry := range printed.Rerun.Entries {
		reasons[entry.Reason]++
	}
	return reasons
}

func TestRerunSaysWhatItReproduced(t *testing.T) {
	r := recordRun(t)
	verify := []string{"verify", r.bundle, "--rerun", r.sample}
	cli(t, append(verify, r.inputs()...)...).expect(t, 0, "Intact", "Reproduced", "ev_0001 to", "None differs")
	if reasons := rerunReasons(t, cli(t, append(append(verify, "--json"), r.inputs()...)...).expect(t, 0)); len(reasons) != 2 || reasons[rerun.NoOutput] == 0 {
		t.Errorf("with every input: %v", reasons)
	}
	if reasons := rerunReasons(t, cli(t, append(verify, "--json")...).expect(t, 0)); reasons[rerun.MissingPassword] < 3 || reasons[rerun.MissingAttachment] == 0 {
		t.Errorf("with no input: %v", reasons)
	}
	cli(t, "verify", r.bundle, "--rerun", r.report).expect(t, 2, "another sample", "two.zip")
	cli(t, "verify", r.bundle, "--password", "x").expect(t, 2, "--rerun")
	r.writeReport(t, "other")
	cli(t, append(verify, r.inputs()...)...).expect(t, 2, "--sandbox-report is not the file")
}

// Whoever holds the key can seal anything. Only running the tools again shows it.
func TestRerunFindsEvidenceThatWasForgedAndSealedAgain(t *testing.T) {
	r := recordRun(t)
	files := seal.Folder(r.bundle)
	sealed, err := seal.Verify(files)
	mustDo(t, err)
	path := filepath.Join(r.bundle, seal.LedgerName)
	lines, err := os.ReadFile(path)
	mustDo(t, err)
	var chain ledger.Chain
	var forged []byte
	for line := range bytes.Lines(bytes.ReplaceAll(lines, []byte("one.example"), []byte("two.example"))) {
		line = append(bytes.Clone(line[:len(line)-len(chain.Head.String()+"\"}\n")]), chain.Head.String()+`"}`...)
		mustDo(t, chain.Add(line))
		forged = append(append(forged, line...), '\n')
	}
	mustDo(t, os.WriteFile(path, forged, 0o600))
	mustDo(t, os.Remove(filepath.Join(r.bundle, seal.FileName)))
	names, err := files.List()
	mustDo(t, err)
	digests := map[string]string{}
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(r.bundle, name))
		mustDo(t, err)
		digests[name] = ledger.Digest(content)
	}
	key, err := seal.LoadKey(filepath.Join(r.home, signingKeyFile))
	mustDo(t, err)
	sealed.LedgerHead = chain.Head.String()
	envelope, err := seal.Sign(t.Context(), key, seal.BundleType, sealed.Bundle, digests)
	mustDo(t, err)
	mustDo(t, os.WriteFile(filepath.Join(r.bundle, seal.FileName), envelope, 0o600))

	cli(t, "verify", r.bundle).expect(t, 0)
	cli(t, append([]string{"verify", r.bundle, "--rerun", r.sample}, r.inputs()...)...).expect(t, 1, "Differ", "iocs_from_file: the output has the digest")
}

func TestAnalyzeReplaysABundle(t *testing.T) {
	r := recordRun(t)
	freshHome(t)
	replay := []string{"analyze", r.sample, "-q", "--model", "replay:" + r.bundle}
	cli(t, append(replay, r.inputs()...)...).expect(t, 0, "The replay matches the recording")
	cli(t, replay...).expect(t, 2, "--sandbox-report")
	// Without the password the archive stays locked, so the rules do not clear it again.
	cli(t, append(replay, "--sandbox-report", r.report)...).expect(t, 0, "The replay departs", "--password", "ev_0002: the output of unpack", "and it was Benign")
	cli(t, "analyze", r.report, "--model", "replay:"+r.bundle).expect(t, 2, "another sample")
	cli(t, "analyze", r.sample, "--model", "replay:"+r.sample).expect(t, 2, "not a folder")
	mustDo(t, os.WriteFile(filepath.Join(r.bundle, "team.json"), []byte("{}"), 0o600))
	cli(t, append(replay, r.inputs()...)...).expect(t, 1, "not as it was sealed", "team.json")
}
