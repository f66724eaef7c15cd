package effectpattern

import (
	"strings"
	"testing"
)

var places = Places{"logs": {"/var/log/", ".evtx$"}}

func TestWordsMatchWhole(t *testing.T) {
	for _, c := range []struct{ word, in, notIn string }{
		{"add", "user ADD", "address"},
		{"-s", `/S C:\a`, "--s a-s /s/a"},
		{"-r*", "-rf", "/root"},
		{"^stop", "stop a", "a stop"},
		{".exe$", "a.exe b", "a.exe.config"},
		{"a*c", "abbc", "ab bc"},
		{"*amsi", "noamsi", "amsix"},
		{"login?data", `"Login Data"`, "logindata"},
		{"4###", "4755", "4a55"},
		{"hklm/sam", `HKEY_LOCAL_MACHINE\SAM`, `HKLM:\SAMPLE`},
		{"<logs>&!old", "/private/var/log/a", "/var/log/old"},
		{"!a|b", "c", "b"},
	} {
		p, err := Parse("x "+c.word, places)
		if err != nil {
			t.Fatal(err)
		}
		for arguments, want := range map[string]bool{c.in: true, c.notIn: false} {
			if p.Own.Holds(Subject{Kind: "runs", Program: "x", Arguments: Plain(arguments)}) != want {
				t.Errorf("%s in %q: want %v", c.word, arguments, want)
			}
		}
	}
}

func TestClausesTellTargetsFromData(t *testing.T) {
	written := Subject{Kind: "writes", Program: "tee", Target: "/var/log/a", Arguments: "b"}
	for line, want := range map[string]bool{
		"writes: <logs> b via=t*e": true, "writes: b": false, "writes: * <logs>": false, "reads: <logs>": false,
		"writes: * via=cp": false, "writes: * @hidden": false, "tee": false, "names: b": false,
	} {
		if p, err := Parse(line, places); err != nil || p.Own.Holds(written) != want {
			t.Errorf("%s: want %v (%v)", line, want, err)
		}
	}
}

func TestAFaultyPatternIsExplained(t *testing.T) {
	for line, want := range map[string]string{"opens: a": "no kind", "a <lost>": "place.lost", "a b|": "empty", "a <-": "each side", "a && b <- c": "order"} {
		if _, err := Parse(line, places); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("writes: <logs>&!^a*b$ -c#? via=a*b <- a|b && names: *", "/var/log/a -c1x")
	f.Fuzz(func(_ *testing.T, line, subject string) {
		if p, err := Parse(line, places); err == nil {
			p.Own.Holds(Subject{Kind: "runs", Program: subject, Target: subject, Arguments: subject})
		}
	})
}
