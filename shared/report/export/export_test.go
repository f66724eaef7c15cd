package export

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/ioc"
	"tribunal/shared/report/finished"
	"tribunal/shared/report/finished/finishedtest"
	"tribunal/shared/run"
)

func filesOf(t *testing.T, d finished.Run) map[string][]byte {
	t.Helper()
	files, findings, err := Files(d)
	if err != nil || len(findings) > 0 {
		t.Fatal(err, findings)
	}
	return files
}

func TestEveryFileIsLabelledStableAndInert(t *testing.T) {
	for kind, d := range finishedtest.All(t) {
		again := filesOf(t, d)
		for name, content := range filesOf(t, d) {
			hasRoom := name != "iocs.csv" || len(d.Verdict.Indicators) > 0
			if labelled := bytes.Contains(content, []byte(run.LabelOffline)); hasRoom && labelled != (d.Summary.Label != "") {
				t.Errorf("%s %s: labelled is %v", kind, name, labelled)
			}
			if !bytes.Equal(content, again[name]) || bytes.ContainsAny(content, "\x1b\u009b\u202e") {
				t.Errorf("%s %s is unstable, or holds a control character:\n%s", kind, name, content)
			}
			if strings.HasPrefix(name, "detections/") && !bytes.Contains(content, []byte("DRAFT")) {
				t.Errorf("%s %s is not marked as a draft", kind, name)
			}
		}
		if len(d.Verdict.Indicators) == 0 && len(again) != 3 {
			t.Errorf("%s has %d files, and no indicator to draft from", kind, len(again))
		}
	}
}

func TestAnIndicatorThatNoPatternHoldsIsAFinding(t *testing.T) {
	b := finishedtest.Malware(t)
	b.Indicator("bitcoin", "1abc", "", false)
	if _, findings, err := Files(b.Run); err != nil || len(findings) != 1 || findings[0].Code != objection.BundleInvalid {
		t.Error(findings, err)
	}
}

func TestTheTableAndTheLayerStateCoverage(t *testing.T) {
	files := filesOf(t, finishedtest.Hostile(t, "http://trap.example.com/x").Run)
	rows, err := csv.NewReader(bytes.NewReader(files["iocs.csv"])).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	if column := slices.Index(rows[0], "coverage"); column < 0 || rows[1][column] != "partial" || !bytes.Contains(files["navigator.json"], []byte(`"partial"`)) {
		t.Errorf("%q\n%s", rows[:2], files["navigator.json"])
	}
}

func TestCellsAreNoFormulas(t *testing.T) {
	d := finishedtest.Hostile(t, "http://trap.example.com/x").Run
	rows, err := csv.NewReader(bytes.NewReader(filesOf(t, d)["iocs.csv"])).ReadAll()
	if err != nil || len(rows) != len(d.Verdict.Indicators)+1 {
		t.Fatal(rows, err)
	}
	for _, cell := range slices.Concat(rows...) {
		if strings.IndexAny(cell, "=+-@\t\r") == 0 {
			t.Errorf("%q is a formula", cell)
		}
	}
	if rows[3][1] != `HKCU\test` || !strings.Contains(rows[3][6], " › ") {
		t.Errorf("the row lacks its plain value or its path: %q", rows[3])
	}
}

func TestYARADraftIsKeptOnlyIfItMatches(t *testing.T) {
	const domain = "c2.example.com"
	wide := strings.Join(strings.Split(domain, ""), "\x00") + "\x00"
	padding := strings.Repeat(" ", scanWindow+2*len(domain)-5)
	for name, c := range map[string]struct {
		content string
		kept    bool
	}{
		"plain": {domain, true}, "other case": {strings.ToUpper(domain), true}, "wide": {wide, true},
		"across windows": {padding + wide + padding, true}, "absent": {padding + "c2.example.org", false}, "empty": {"", false},
	} {
		b := finishedtest.New(t, "a", []byte(c.content))
		b.Judge(verdict.Malware, 1, "", "")
		b.Indicator(ioc.Domain, domain, "", false)
		b.Indicator(ioc.Domain, "only-in-the-sandbox.test", "", true)
		if draft, kept := filesOf(t, b.Run)[YARADraft]; kept != c.kept || bytes.Contains(draft, []byte("sandbox")) {
			t.Errorf("%s: kept is %v:\n%s", name, kept, draft)
		}
	}
}

func TestDraftsEscapeAndGeneralise(t *testing.T) {
	files := filesOf(t, finishedtest.Hostile(t, "http://trap.example.com/x").Run)
	for name, want := range map[string]string{
		SigmaDrafts + "file_event-hunting.yml": `TargetFilename|endswith: "\\\\a\\*b'"`,
		SigmaDrafts + "registry_event.yml":     `TargetObject|contains: "\\\\test"`,
		SuricataDraft:                          `content:"/a?b=|22||3B||7C|'"; startswith;`,
		YARADraft:                              `"C:\\Temp\\drop\\" ascii wide nocase`,
	} {
		if !bytes.Contains(files[name], []byte(want)) {
			t.Errorf("%s lacks %s:\n%s", name, want, files[name])
		}
	}
	for path, want := range map[string]string{`C:\Users\lab\AppData\a.exe`: `\AppData\a.exe`, "~/.x/a": "/.x/a", "/tmp/a": "/tmp/a", "%TEMP%": "%TEMP%"} {
		if got := pathOnAnyMachine(path); got != want {
			t.Errorf("%s gave %s", path, got)
		}
	}
}

func TestLayersUnfoldParentsAndKeepDomainsApart(t *testing.T) {
	b := finishedtest.Malware(t)
	b.Technique("T1582", false, "static-1")
	files := filesOf(t, b.Run)
	var enterprise, mobile layer
	if json.Unmarshal(files["navigator.json"], &enterprise) != nil || json.Unmarshal(files["navigator-mobile.json"], &mobile) != nil {
		t.Fatal("a layer is missing")
	}
	if !slices.Contains(enterprise.Techniques, cell{ID: "T1059", Enabled: true, Unfolded: true}) || len(enterprise.Techniques) != 5 ||
		mobile.Domain != "mobile-attack" || len(mobile.Techniques) != 1 {
		t.Errorf("%+v\n%+v", enterprise, mobile)
	}
}

func TestYARADraftDropsWhatOrdinaryFilesHold(t *testing.T) {
	moved := strings.Replace(finishedtest.DecoderLoop, "\x01\x02", "\x09\x09", 1)
	for want, stock := range map[string][]string{
		"1 of ($blob*) or 3 of ($hash*) or (any of ($decoder*) and any of ($blob*, $hash*))": {"nothing alike", finishedtest.DecoderLoop[:20]},
		"1 of ($blob*) or 3 of ($hash*)": {moved},
		"all of ($decoder*)":             {finishedtest.EncodedHost, finishedtest.APIHashes[:4]},
		"":                               {finishedtest.EncodedHost + moved + finishedtest.APIHashes},
	} {
		b := finishedtest.Implant(t)
		b.OrdinaryFiles = slices.Values(stock)
		if rule, err := yaraDraft(b.Run); err != nil || rule.Condition != want || rule.Stock != len(stock) {
			t.Errorf("got %+v, %v; want %s", rule, err, want)
		}
	}
}

func TestDraftsOfValuesThatAreNoAddresses(t *testing.T) {
	files := filesOf(t, finishedtest.Implant(t).Run)
	for name, want := range map[string]string{
		SigmaDrafts + "file_event-hunting.yml": "level: low", SigmaDrafts + "proxy-hunting.yml": `c-uri|contains: "/gate/v2"`,
		SigmaDrafts + "proxy.yml": "c-useragent", MutexDraft: "IN ('it''s-mine')", SuricataDraft: "203.0.113.7 [4444]",
		"iocs.csv": "used by code", "stix.json": "[network-traffic:dst_port = 4444]",
	} {
		if !bytes.Contains(files[name], []byte(want)) {
			t.Errorf("%s lacks %s:\n%s", name, want, files[name])
		}
	}
}
