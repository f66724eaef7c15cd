package engine

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tribunal/shared/detect/ruleset"
	"tribunal/shared/tools"
	"tribunal/shared/tools/mcpclient"
	"tribunal/shared/tools/tooltest"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func wantError(t *testing.T, err error, status tools.Status, words string) {
	t.Helper()
	if failure, ok := errors.AsType[*tools.Error](err); !ok || failure.Status != status || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %s with %q", err, status, words)
	}
}

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestWithoutSetUpEveryToolGivesItsRemedy(t *testing.T) {
	t.Setenv("TRIBUNAL_ENGINES", "")
	t.Setenv(mcpclient.VirusTotalToken, "")
	remedies := map[string]string{"get_file_report": mcpclient.VirusTotalToken, "decompile_function": "--with-decompiler"}
	for _, tool := range Tools() {
		if tool.Name == "unpack" || tool.Name == "maco_extract" {
			continue // what these miss without their engines is a gap
		}
		file := tooltest.File(t, "pe", []byte("MZ"))
		if tool.Name == membersTool {
			file.RuleDirs = []string{folderOf(t, map[string]string{"a.yar": "rule a { condition: true }"})}
		}
		_, err := tool.Run(t.Context(), file, nil)
		remedy, ok := remedies[tool.Name]
		if !ok {
			remedy = "tribunal engines install"
		}
		wantError(t, err, tools.StatusUnavailable, remedy)
	}
}

func TestWeightComesFromMeta(t *testing.T) {
	for meta, want := range map[string]string{
		"": "weak", "severity=medium": "notable", "weight=Weak score=99": "weak", "score=85": "decisive", "score=75": "strong", "score=60": "notable",
		"score=40": "weak", "score=0": "context", "severity=HIGH": "strong", "malware=Inertia": "strong",
		"family=unknown": "weak", "weight=heavy": "weak",
	} {
		var match YARAMatch
		for pair := range strings.FieldsSeq(meta) {
			key, value, _ := strings.Cut(pair, "=")
			match.Meta = append(match.Meta, YARAMeta{key, value})
		}
		if got := match.weight(); got != want {
			t.Errorf("%q: %s, want %s", meta, got, want)
		}
	}
}

func TestANewRuleThatMissesChangesNoFact(t *testing.T) {
	scan := func(rules int) tools.Facts {
		return yaraResult{Report: compiled{Rules: rules}, MatchCount: 1, Matches: []YARAMatch{{Rule: "a"}}}.output().Facts
	}
	equal(t, scan(60), scan(61))
}

func TestHeaviestMatchesSurviveTheCut(t *testing.T) {
	result := yaraResult{Matches: make([]YARAMatch, 100), MatchCount: 100}
	result.Matches[99] = YARAMatch{Rule: "last", Meta: []YARAMeta{{"weight", "decisive"}}}
	out := result.output()
	if out.Traits[0].ID != "yara.decisive" || len(out.Traits) > maxYARATraits+1 || len(out.Matches) != 100 {
		t.Errorf("%+v", out.Traits)
	}
}

func TestScreenPassesOnlyFilesThatAStarterRuleCouldMatch(t *testing.T) {
	starter := newRuleArchive(ruleset.Capa, nil).files
	for names, want := range map[string]bool{"URLDownloadToFileW ShellExecuteA": true, "URLDownloadToFileW VirtualAllocEx": false} {
		if got, err := screen(tooltest.File(t, "pe", []byte(names)), starter); got != want || err != nil {
			t.Errorf("%s: %v, %v", names, got, err)
		}
	}
}

func TestEmulationLimits(t *testing.T) {
	for _, c := range []struct {
		program  program
		thorough bool
		refusal  string
	}{
		{program{x86: true, codeBytes: maxCapaCodeBytes}, false, ""},
		{program{x86: true, codeBytes: maxCapaCodeBytes + 1}, false, "thorough=true"},
		{program{x86: true, codeBytes: maxThoroughCodeBytes}, true, ""},
		{program{x86: true, codeBytes: maxThoroughCodeBytes + 1}, true, "time out"},
		{program{x86: true, codeBytes: 1, golang: true}, false, "Go program"},
		{program{codeBytes: 1}, true, "only x86"},
	} {
		file := tooltest.File(t, "pe", nil)
		_, _ = tools.Memo(file, "engine-program", func() (program, error) { return c.program, nil })
		if _, err := (EmulationArgs{c.thorough}).admit(file, "capa", maxCapaCodeBytes); c.refusal == "" {
			equal(t, err, nil)
		} else {
			wantError(t, err, tools.StatusNotApplicable, c.refusal)
		}
	}
}

func TestReputationTellsEachAnswerFromClean(t *testing.T) {
	hash := strings.Repeat("a", 64)
	for reply, want := range map[string]string{
		`{"data":{"last_analysis_stats":{"malicious":0,"undetected":70}}}`:  "reputation.undetected",
		`{"data":{"last_analysis_stats":{"suspicious":1,"undetected":69}}}`: "reputation.few",
		`{"attributes":{"last_analysis_stats":{"malicious":3}}}`:            "reputation.some",
		`{"data":{"attributes":{"last_analysis_stats":{"malicious":10}}}}`:  "reputation.many",
		`{"data":{"last_analysis_stats":{"malicious":0,"timeout":70}}}`:     "reputation.no_statistics",
		`{"data":{"last_analysis_stats":{"malicious":"9","undetected":3}}}`: "reputation.no_statistics",
		`{"data":{}}`: "reputation.no_statistics",
		`All clear!`:  "reputation.no_statistics",
		`{"error":{"code":"not_found","next_steps":["mind the quota"]}}`:    "reputation.not_found",
		`{"error":"VirusTotal API Error: NotFoundError - no such file"}`:    "reputation.not_found",
		`{"error":{"code":"rate_limited"}}`:                                 "quota is used up",
		`{"error":"QuotaExceededError","details":"could not be found"}`:     "quota is used up",
		`{"error":{"code":"access_denied"}}`:                                "refused the credential",
		`{"error":"tool not found"}`:                                        "reported an error",
		`{"id":"` + strings.Repeat("b", 64) + `","last_analysis_stats":{}}`: "another file",
	} {
		out, err := readReputation(mcpclient.Answer{Text: reply}, hash)
		if !strings.HasPrefix(want, "reputation.") {
			wantError(t, err, tools.StatusFailed, want)
		} else if err != nil || out.Traits[0].ID != want {
			t.Errorf("%s: %+v, %v; want %s", reply, out, err, want)
		}
	}
	first, _ := readReputation(mcpclient.Answer{Text: `{"analysis_date":"2026-01-01","last_analysis_stats":{"malicious":41},"detections":["a"]}`}, hash)
	later, _ := readReputation(mcpclient.Answer{Text: `{"analysis_date":"2026-02-02","last_analysis_stats":{"malicious":44},"detections":["b"]}`}, hash)
	equal(t, first.Facts, later.Facts)
}

func FuzzReputation(f *testing.F) {
	f.Add(`{"data":{"last_analysis_stats":{"undetected":70}}}`, false)
	f.Add(`{"error":{"code":"not_found"}}`, true)
	f.Fuzz(func(t *testing.T, reply string, isError bool) {
		out, err := readReputation(mcpclient.Answer{Text: reply, IsError: isError}, "a")
		if err == nil && out.Outcome == OutcomeUndetected && (isError || max(out.Statistics.Undetected, out.Statistics.Harmless) == 0) {
			t.Errorf("%q passes for clean", reply)
		}
	})
}
