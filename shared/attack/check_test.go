package attack

import (
	"slices"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	table := builtIn(t)
	for _, c := range []struct {
		technique, claim, platform string
		fault                      Fault
		mentions                   string
	}{
		{"T1056.001", "It logs keystrokes.", "windows", 0, ""},
		{" t1056/001 ", "It logs keystrokes.", "Windows", 0, ""},
		{"T1543.001", "It installs a launch agent.", "unknown", 0, ""},
		{"T1583.001", "The operators registered lookalike domains.", "linux", 0, ""},
		{"T1636.004", "It reads SMS messages.", "android", 0, ""},
		{"T1041", "It asks for new commands with a request that sends the host name.", "windows", 0, ""},
		{"T1547.001", "It persists as a service or through a Run key.", "windows", 0, ""},
		{"T1059.099", "It runs a Python script.", "", UnknownID, "ids: T1059.006"},
		{"T1059.099", "", "windows", UnknownID, "T1059.001"},
		{"T1059.1", "", "", UnknownID, "ids: T1059.001"},
		{"1055", "", "", UnknownID, "ids: T1055 "},
		{"T1O55", "", "", UnknownID, "ids: T1055 "},
		{"Process Hollowing", "", "", UnknownID, "ids: T1055.012"},
		{"T9999", "It takes screenshots.", "", UnknownID, "T1113"},
		{"", "", "", UnknownID, "real id"},
		{"T1086", "It runs PowerShell.", "", RevokedID, "successor, T1059.001"},
		{"T1073", "", "", RevokedID, "successor, T1574.001"}, // by way of T1574.002
		{"T1064", "It runs a PowerShell script.", "", RevokedID, "deprecated"},
		{"T1053.005", "It schedules a job with crontab.", "linux", PlatformMismatch, "T1053.003"},
		{"T1113", "It takes screenshots.", "android", PlatformMismatch, "T1513"},
		{"T1513", "It takes screenshots.", "", PlatformMismatch, "T1113"},
		{"T1624.001", "It registers a broadcast receiver.", "ios", PlatformMismatch, "Android"},
		{"T1583.001", "The operators registered domains.", "android", PlatformMismatch, "PRE"},
		{"T1113", "It takes screenshots.", "windoze", PlatformMismatch, "no platform"},
		{"T1486", "It takes screenshots.", "", ClaimDoesNotDescribe, "T1113"},
		{"T1055", "It runs a buffer on a new thread of its own.", "windows", ClaimDoesNotDescribe, "another live process"},
		{"T1082", "", "", ClaimDoesNotDescribe, "Say what"},
		{"T1082", "T1082", "", ClaimDoesNotDescribe, "Say what"},
		{"T1027", "The sample is malicious.", "", ClaimDoesNotDescribe, "Say what"},
		{"T1082", "The behaviour is suspicious and worth a look.", "", ClaimDoesNotDescribe, "Say what"},
		{"T1106", "The weather in Paris is mild.", "", ClaimDoesNotDescribe, "Say what"},
		{"T1055", "No evidence of injection was found.", "", AbsenceClaim, "No evidence of injection"},
	} {
		got := table.Check(c.technique, c.claim, c.platform)
		if got.Fault != c.fault || got.OK != (c.fault == 0) || !strings.Contains(got.Message, c.mentions) {
			t.Errorf("Check(%q, %q, %q) = %+v, want fault %v and mention of %q", c.technique, c.claim, c.platform, got, c.fault, c.mentions)
		}
	}
}

func TestAbsence(t *testing.T) {
	table := builtIn(t)
	for _, p := range readPairs(t, "testdata/absent.txt") {
		if got := table.Check(p.technique, p.text, platformFor(table, p.technique)); got.Fault != AbsenceClaim {
			t.Errorf("%v: got %v, want an absence claim", p, got.Fault)
		}
	}
	for _, p := range readPairs(t, "testdata/negated.txt") {
		if got := table.Check(p.technique, p.text, platformFor(table, p.technique)); !got.OK {
			t.Errorf("%v: got %v, want it accepted", p, got.Fault)
		}
	}
}

func TestCards(t *testing.T) {
	table := builtIn(t)
	var seen []string
	for _, c := range cards() {
		for _, id := range c.IDs {
			if technique, ok := table.Technique(id); !ok || !technique.Live() || slices.Contains(seen, id) {
				t.Errorf("%s is not a live technique, or has two cards", id)
			}
			seen = append(seen, id)
		}
		if got := table.Check(c.IDs[0], c.Accepts, platformFor(table, c.IDs[0])); !got.OK {
			t.Errorf("%q: %s", c.Accepts, got.Message)
		}
		got := table.Check(c.IDs[0], c.Rejects, platformFor(table, c.IDs[0]))
		if got.Fault != ClaimDoesNotDescribe || !strings.Contains(got.Message, c.Needs) {
			t.Errorf("%s, %q: got %+v, want the card's refusal", c.IDs[0], c.Rejects, got)
		}
	}
	if len(cards()) < 60 {
		t.Errorf("%d cards, want at least 60", len(cards()))
	}
}

func TestEveryLiveTechniqueIsFoundAndDescribedByItsName(t *testing.T) {
	table := builtIn(t)
	for _, technique := range table.Techniques() {
		if !technique.Live() {
			continue
		}
		platform := platformFor(table, technique.ID)
		if got := table.Check(technique.ID, "It uses "+technique.Name, platform); !got.OK {
			t.Error(got.Message)
		}
		found := table.Search(technique.Name, platform, 3)
		if !slices.ContainsFunc(found, func(f Technique) bool { return f.ID == technique.ID }) {
			t.Errorf("Search(%q) does not find %s", technique.Name, technique.ID)
		}
	}
}

func TestFacts(t *testing.T) {
	table := builtIn(t)
	hollowing, _ := table.Technique("T1055.012")
	if hollowing.Name != "Process Injection: Process Hollowing" || hollowing.URL != "https://attack.mitre.org/techniques/T1055/012" ||
		!slices.Equal(hollowing.Tactics, []string{"privilege-escalation", "defense-evasion"}) || !strings.HasPrefix(hollowing.StixID, "attack-pattern--") {
		t.Errorf("got %+v", hollowing)
	}
	for domain, first := range map[string]string{Enterprise: "TA0043", Mobile: "TA0027"} {
		if tactics := table.Tactics(domain); tactics[0].ID != first {
			t.Errorf("%s starts with %+v, want %s", domain, tactics[0], first)
		}
	}
	for name, want := range map[string]string{"cobalt-strike": "Cobalt Strike", "QBOT": "QakBot", "agent_tesla": "Agent Tesla", "...": "", "nosuchfamily": ""} {
		if got, ok := table.Software(name); got.Name != want || ok != (want != "") {
			t.Errorf("Software(%q) = %+v, want %q", name, got, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("T1055", "It does not inject (İ\xff), but it’s \"not\" idle.", "windows")
	f.Add("t1059/99", "NtQueryDNSCacheExW", "android")
	table := builtIn(f)
	f.Fuzz(func(t *testing.T, technique, claim, platform string) {
		for _, id := range []string{technique, "T1055"} {
			if got := table.Check(id, claim, platform); got.OK != (got.Fault == 0) || got.OK != (got.Message == "") {
				t.Errorf("got %+v", got)
			}
		}
	})
}
