package stix

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/answer/objection"
	"tribunal/shared/ioc"
	"tribunal/shared/report/finished/finishedtest"
	"tribunal/shared/run"
)

func ofType(bundle Bundle, kind string) []*Object {
	var objects []*Object
	for i := range bundle.Objects {
		if bundle.Objects[i].Type == kind {
			objects = append(objects, &bundle.Objects[i])
		}
	}
	return objects
}

func TestBundlesHoldTheVerdictAndNoMore(t *testing.T) {
	results := map[string]string{
		"malware": "malicious", "hostile": "malicious", "implant": "malicious", "suspicious": "suspicious", "partly read": "suspicious", "benign": "benign", "none": "unknown", "withheld": "unknown",
	}
	for name, d := range finishedtest.All(t) {
		bundle := Assemble(d)
		if findings := Check(bundle); len(findings) > 0 {
			t.Errorf("%s: %v", name, findings)
		}
		if !reflect.DeepEqual(bundle, Assemble(d)) {
			t.Errorf("%s: the same run gave another bundle", name)
		}
		analysis := ofType(bundle, "malware-analysis")[0]
		if analysis.Result != results[name] || slices.Contains(analysis.Labels, run.LabelOffline) == (name == "none") {
			t.Errorf("%s: the analysis is %+v", name, analysis)
		}
		if hasMalware := len(ofType(bundle, "malware")) > 0; hasMalware != (results[name] == "malicious" || name == "suspicious") {
			t.Errorf("%s: a malware object: %v", name, hasMalware)
		}
		if len(ofType(bundle, "indicator")) != len(d.Verdict.Indicators) || len(ofType(bundle, "attack-pattern")) != len(d.Verdict.Techniques) {
			t.Errorf("%s: the indicators or techniques are not those published", name)
		}
	}
}

func TestCoverageStandsWhereTheVerdictDoes(t *testing.T) {
	for name, want := range map[string][]string{"benign": {"coverage:complete"}, "partly read": {"coverage:partial", "only-gaps"}} {
		bundle := Assemble(finishedtest.All(t)[name])
		for _, kind := range []string{"malware-analysis", "report"} {
			if labels := ofType(bundle, kind)[0].Labels; !slices.Equal(labels[1:], want) {
				t.Errorf("%s: the %s has the labels %q", name, kind, labels)
			}
		}
	}
}

func TestRunsShareOnlyWhatIsTheSame(t *testing.T) {
	b := finishedtest.Malware(t)
	first := Assemble(b.Run)
	b.Summary.RunID = "another"
	second := Assemble(b.Run)
	for i, object := range first.Objects {
		shared := slices.Contains([]string{"marking-definition", "identity", "file", "attack-pattern"}, object.Type)
		if (object.ID == second.Objects[i].ID) != shared {
			t.Errorf("%s and %s", object.ID, second.Objects[i].ID)
		}
	}
	if id := ofType(first, "attack-pattern")[0].ID; id != "attack-pattern--e6919abc-99f9-4c6c-95a5-14761e7b2add" {
		t.Errorf("T1105 is %s, which is not ATT&CK's id", id)
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range [][3]string{
		{ioc.RegistryKey, `HKCU\test`, `[windows-registry-key:key = 'HKEY_CURRENT_USER\\test']`},
		{ioc.Mutex, `it's'`, `[mutex:name = 'it\'s\'']`},
		{ioc.Mutex, "a.\nb", `[mutex:name MATCHES '^a\\.\\x0ab$']`},
		{ioc.FilePath, `C:\Temp\`, `[directory:path = 'C:\\Temp\\']`},
		{ioc.FilePath, `C:\a.exe`, `[file:name = 'a.exe' AND file:parent_directory_ref.path = 'C:\\']`},
		{ioc.FilePath, `/tmp/.x`, `[file:name = '.x' AND file:parent_directory_ref.path = '/tmp']`},
		{ioc.URL, `http://a.test/'] OR [url:value = 'b`, `[url:value = 'http://a.test/\'] OR [url:value = \'b']`},
	} {
		if got := Pattern(ioc.Indicator{Type: c[0], Value: c[1]}); got != c[2] {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}

func FuzzPatternsParse(f *testing.F) {
	f.Add(`C:\a'\`)
	f.Fuzz(func(t *testing.T, value string) {
		for _, kind := range ioc.Types {
			if pattern := Pattern(ioc.Indicator{Type: kind, Value: value}); value != "" && (kind != ioc.Port || pattern != "") && !grammar().MatchString(pattern) {
				t.Fatal(pattern)
			}
		}
	})
}

func TestCheckRaisesBundleInvalid(t *testing.T) {
	for want, spoil := range map[string]func(Bundle){
		"does not parse":    func(b Bundle) { ofType(b, "indicator")[0].Pattern = `[mutex:name = 'it's']` },
		"not in the bundle": func(b Bundle) { ofType(b, "relationship")[0].Target = stableID("malware", "absent") },
		"malformed id":      func(b Bundle) { ofType(b, "report")[0].ID = "report--00000000-0000-0000-0000-000000000000" },
		"repeats the id":    func(b Bundle) { *ofType(b, "report")[0] = b.Objects[0] },
		"lacks a name":      func(b Bundle) { ofType(b, "malware")[0].Name = " " },
	} {
		bundle := Assemble(finishedtest.Malware(t).Run)
		spoil(bundle)
		if findings := Check(bundle); len(findings) != 1 || findings[0].Code != objection.BundleInvalid || !strings.Contains(findings[0].Message, want) {
			t.Errorf("want %q, got %v", want, findings)
		}
	}
}
