package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/ioc"
	"tribunal/shared/model"
	"tribunal/shared/report/export"
	"tribunal/shared/report/finished"
	"tribunal/shared/report/finished/finishedtest"
	"tribunal/shared/run"
	"tribunal/shared/sample"
	"tribunal/shared/text/literal"
	"tribunal/shared/tools"
)

func filesOf(t testing.TB, d finished.Run) map[string][]byte {
	t.Helper()
	drafts, err := export.Drafts(d)
	if err != nil {
		t.Fatal(err)
	}
	files, err := Files(d, export.DraftsAmong(drafts))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// says checks both the Markdown and the page.
func says(t *testing.T, d finished.Run, phrases ...string) {
	t.Helper()
	files := filesOf(t, d)
	for _, name := range []string{"report.md", "report.html"} {
		text := html.UnescapeString(string(files[name]))
		for _, phrase := range phrases {
			if !strings.Contains(text, phrase) {
				t.Errorf("%s does not say %q", name, phrase)
			}
		}
	}
}

func TestAReportSaysWhatHappened(t *testing.T) {
	says(t, finishedtest.Malware(t).Run,
		"Malware", "92%", "SampleDrop", "Isolate the host", "TLP:AMBER", run.LabelOffline, "Its note reads: made up for a test.", "hxxp://updates[.]example[.]com/stage2.bin",
		"invoice.exe › overlay › run.ps1", "read from the file", "powershell.exe", "No claim in force supports it.", "capa is not installed. Remedy:",
		"packed == true", "Agreement rose from 55% to 95%", "The sandbox saw no such request.", "detections/draft.yar")
	says(t, finishedtest.NoVerdict(t).Run,
		"No verdict", "the judge filed no verdict", "The file is empty, so it took the neutral path", "Model-written (openai:local)", "cost unknown",
		"The budget was reached", "judge (refused): the content filter", "Remedy: raise the deadline", "TLP:RED", "nothing here was observed")
}

func TestRarerCircumstances(t *testing.T) {
	b := finishedtest.Benign(t)
	b.Summary.WrappedIn, b.Summary.Sample.Path = &sample.Sample{Name: "outer.zip"}, []string{"notes.txt"}
	b.Summary.Sample.FileType, b.Summary.Label, b.Summary.Model = sample.Unknown, "", "replay:earlier"
	b.Entry("sandbox_sections", `{"summary":"","format":"cape","other_file":true}`)
	b.Debate.Standing = []debate.NumberedLine{{Number: 1, Line: debate.Line{Contradiction: "They differ on the key"}}}
	b.Debate.Rounds = []debate.Round{{Number: 1, Revisions: []debate.Revision{{Analyst: "static", DroppedValues: []string{"192.0.2.1"}}}}}
	says(t, b.Run, "outer.zip › notes.txt", "type is unknown, so it took the neutral path", "is a replay", "is of another file",
		"1 standing dispute", "They differ on the key", "static dropped without a word: 192[.]0[.]2[.]1")
}

func TestAReportSaysNoMoreThanTheRecordBearsOut(t *testing.T) {
	says(t, finishedtest.Malware(t).Run, "for a short report's in the whole ledger", "looks for its values in the ledger")

	unanswered := finishedtest.NoVerdict(t)
	unanswered.Summary.Conversations[0].Turns = 0
	says(t, unanswered.Run, "No language model answered", "no tool gave any output")

	mixed := finishedtest.NoVerdict(t)
	mixed.Verdict.Model = model.Offline
	says(t, mixed.Run, "with the rest by rule-based agents")

	replayed := finishedtest.NoVerdict(t)
	replayed.Summary.Model = "replay:earlier"
	says(t, replayed.Run, "3 turns were replayed")
}

func TestABasisIsWhatTheCitedEntriesBearOut(t *testing.T) {
	b := finishedtest.Benign(t)
	read, ran := b.Entry("strings", "{}"), b.Entry("sandbox_network", "{}")
	lookedUp, failed := b.Entry(tools.FileReport, "{}"), b.Failure("capa", tools.StatusFailed, "", "")
	for _, c := range []struct {
		marked bool
		cited  []string
		want   string
	}{
		{true, []string{read, ran}, finished.Observed}, {true, []string{read}, finished.Unconfirmed},
		{false, []string{read, ran}, finished.ReadFromFile}, {false, []string{ran, lookedUp, failed, "ev_0099"}, finished.Inferred},
	} {
		b.Verdict.Indicators = nil
		b.Indicator(ioc.Domain, "a.example.com", "", c.marked, c.cited...)
		b.Write(reportsection.ExecutionFlow, reportsection.Paragraph{Observed: c.marked, Evidence: c.cited})
		if r := compose(b.Run, nil); r.Indicators[0].Basis != c.want || r.Section(reportsection.ExecutionFlow).Paragraphs[0].Basis != c.want {
			t.Errorf("%+v: got %+v and %+v", c, r.Indicators, r.Section(reportsection.ExecutionFlow))
		}
	}
}

func TestASandboxReportShowsWhicheverToolReadIt(t *testing.T) {
	b := finishedtest.Benign(t)
	b.Entry("sandbox_network", tools.Facts{Summary: "1 request."})
	says(t, b.Run, "What is marked as observed comes from")
}

func TestFindingsStandBesideTheirSubjectAndUnderLimitations(t *testing.T) {
	for subject, beside := range map[string]string{
		"static-2": "**static-2**", "T1105": "| T1105", "203.0.113.7": "| ipv4", "line 1": "- Line 1", "execution_flow, paragraph 2": "2. **Fetches", "rationale": "- **Why",
	} {
		b := finishedtest.Malware(t)
		b.Summary.Validation.Leave(finished.Raised{Speaker: model.Speaker{Round: 1}, Finding: objection.CheckFailed.About(subject, "Still wrong.")})
		files := filesOf(t, b.Run)
		var places []string
		for line := range strings.Lines(string(files["report.md"])) {
			if strings.Contains(line, "Still wrong.") {
				places = append(places, line)
			}
		}
		text := string(files["report.md"])
		_, rest, _ := strings.Cut(text, beside)
		line, _, _ := strings.Cut(rest, "\n")
		if len(places) != 2 || !strings.Contains(line, "Still wrong.") || bytes.Count(files["report.html"], []byte("Still wrong.")) != 2 {
			t.Errorf("a finding on %s stands at %q", subject, places)
		}
	}
}

func TestAHarmlessFilesReportIsShort(t *testing.T) {
	if text := filesOf(t, finishedtest.Benign(t).Run)["report.md"]; len(text) > 2000 {
		t.Errorf("%d bytes:\n%s", len(text), text)
	}
}

func TestOutputIsStableAndNothingInItIsLive(t *testing.T) {
	for kind, d := range finishedtest.All(t) {
		files, again := filesOf(t, d), filesOf(t, d)
		for name, content := range files {
			live := []string{"\x1b", "\u009b", "\u202e", "<img", "<script>window", "<style>@"}
			if name != "report.json" {
				live = append(live, "http://", "https://", "example.com")
			}
			if name == "report.md" {
				live = append(live, "<", "](", "![", "\n# trap", "\n[trap]")
			}
			for _, text := range live {
				if at := bytes.Index(content, []byte(text)); at >= 0 {
					t.Errorf("%s %s holds %q: %q", kind, name, text, content[max(at-80, 0):at+len(text)])
				}
			}
			if !bytes.Equal(content, again[name]) {
				t.Errorf("%s %s is not the same twice", kind, name)
			}
		}
		var stored Report
		if err := json.Unmarshal(files["report.json"], &stored); err != nil || stored.Version != FormatVersion || stored.Sample.Name != d.Summary.Sample.Name {
			t.Errorf("%s: report.json does not keep the name exactly: %v", kind, err)
		}
	}
}

func TestEveryProcessIsDrawnOnce(t *testing.T) {
	processes := []Process{{PID: 1, PPID: 2}, {PID: 2, PPID: 1}, {PID: 3, PPID: 3}}
	for pid := 10; pid < 10+maxProcesses; pid++ {
		processes = append(processes, Process{PID: pid, PPID: pid - 1})
	}
	b := finishedtest.Benign(t)
	b.Entry("sandbox_processes", struct{ Processes []Process }{processes})
	tree := compose(b.Run, nil).Processes
	drawn := 0
	for queue := tree.Roots; len(queue) > 0; queue = append(queue[1:], queue[0].Children...) {
		if drawn++; queue[0].Depth > maxProcessDepth {
			t.Fatalf("process %d is at depth %d", queue[0].PID, queue[0].Depth)
		}
	}
	if drawn != maxProcesses || tree.Omitted != 3 {
		t.Errorf("%d drawn, %d omitted", drawn, tree.Omitted)
	}
}

func TestCitedValuesAreFoundInOtherSpellings(t *testing.T) {
	for _, c := range []struct{ said, output, want string }{
		{"http://a.example.com/x", `{"host":"A.example.com","path":"/x"}`, "a.example.com /x"},
		{`HKCU\Software\Run`, `["Software\\Run"]`, `software\run`},
		{"0x140001400", `{"entry":"0x1400"}`, "0x1400"},
		{"192.0.2.1", `["192.0.2.10"]`, ""},
		{`"a < b"`, `["a \u003c b"]`, "a < b"},
	} {
		got := newExcerpt([]byte(c.output), 0, true).keep(spellings(literal.In(c.said)[0], 0x140000000))
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s in %s: got %q", c.said, c.output, got)
		}
	}
}

// large has 10,000 entries, and cites a value from the middle of an output of 4 MB.
func large(t testing.TB) finished.Run {
	b := finishedtest.Malware(t)
	filler := make([]string, 100_000)
	for i := range filler {
		filler[i] = fmt.Sprintf("string number %d of a large program", i)
	}
	filler[60_000], filler[60_001] = "deep.example.net", "its neighbour"
	for len(b.Evidence) < 9_999 {
		b.Entry("read_bytes", tools.Facts{Summary: "Some bytes.", Anomalies: filler[:50]})
	}
	b.Indicator(ioc.Domain, "deep.example.net", "", false, b.Entry("strings", struct{ Strings []string }{filler}))
	return b.Run
}

func TestALargeLedgerGivesASmallPageThatKeepsWhatIsCited(t *testing.T) {
	d := large(t)
	if page := filesOf(t, d)["report.html"]; len(page) > 700<<10 || !bytes.Contains(page, []byte("deep[.]example[.]net\\\",\\n    \\\"its neighbour")) {
		t.Errorf("the page has %d bytes, or lacks the text around the cited value", len(page))
	}
}

// BenchmarkLargeLedger's baseline is decoding the same ledger's outputs once.
func BenchmarkLargeLedger(b *testing.B) {
	d := large(b)
	b.Run("report", func(b *testing.B) {
		for b.Loop() {
			filesOf(b, d)
		}
	})
	b.Run("baseline", func(b *testing.B) {
		for b.Loop() {
			for _, entry := range d.Evidence {
				_ = json.Unmarshal(entry.Output, new(any)) // a failed entry has no output
			}
		}
	})
}

func FuzzExcerpt(f *testing.F) {
	f.Add([]byte(`{"a":["b\n\u202e",{"c":[]}],"d":"é"}`), "b", uint16(9))
	f.Fuzz(func(t *testing.T, output []byte, value string, head uint16) {
		excerpt := newExcerpt(output, int(head), true)
		excerpt.keep(spellings(literal.Value{Kind: literal.URL, Text: value}, 0))
		passages, _ := excerpt.passages()
		for _, passage := range passages {
			if strings.ContainsAny(passage.Text, "\x1b\u202e") || strings.Contains(passage.Text, "http://") {
				t.Fatalf("%q", passage.Text)
			}
		}
	})
}

func TestCodeFillsTheTablesAndTheFirstScreen(t *testing.T) {
	says(t, finishedtest.Implant(t).Run, "What to block", "interval in ms (1m30s)", "Commands that it takes", "0x1870", "xor, key hex:5a",
		"0x44332211 (ror13)", "no call was seen", "used by code", "0x1871 call WinExec")

	mail := finishedtest.Benign(t)
	mail.Entry("mail_info", `{"summary":"","from":"a@b.test","to":"c@d.test","subject":"Minutes","links_not_visited":[{"target":"https://e.test/","text":"Open"}]}`)
	first, _, _ := strings.Cut(string(filesOf(t, mail.Run)["report.md"]), "## ")
	for _, want := range []string{"**From:**", "**To:**", "Minutes", "hxxps", "Open"} {
		if !strings.Contains(first, want) || strings.Contains(first, "What to block") {
			t.Errorf("the first screen lacks %q, or blocks a harmless mail:\n%s", want, first)
		}
	}
}

func TestLimitationsSayWhatNeverRanAndNotWhatDidNotApply(t *testing.T) {
	b := finishedtest.Implant(t)
	b.Failure("capa", tools.StatusNotApplicable, "capa would take minutes", "")
	b.Failure("pdf_info", tools.StatusNotApplicable, "it is no PDF", "")
	if limits := compose(b.Run, nil).Limitations; len(limits) != 1 || len(limits[0].Items) != 1 || limits[0].Items[0].Text != "capa: capa would take minutes." {
		t.Errorf("%+v", limits)
	}
}

func TestAReplacedOrOverruledClaimIsNotInForce(t *testing.T) {
	b := finishedtest.Malware(t)
	b.Claims.Filings = []finished.Filing{{Latest: true, Filing: claim.Filing{Analyst: "static", Claims: slices.Clone(b.Claims.InForce[:2])}}}
	b.Verdict.Superseded = []verdict.Superseded{{Claim: "static-1", By: "dynamic-2"}}
	b.Claims.InForce = b.Verdict.Standing(b.Claims.InForce)
	b.Claims.InForce[0].Ruling = &claim.Ruling{Against: true}
	if r := compose(b.Run, nil); len(r.Analysts[0].Claims) != 0 || len(r.Superseded) != 2 {
		t.Errorf("%+v\n%+v", r.Analysts, r.Superseded)
	}
	says(t, b.Run, "The judge superseded it by dynamic-2")
}
