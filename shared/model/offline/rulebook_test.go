package offline

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	offlinerules "tribunal/rules/offline"
	"tribunal/shared/attack"
	"tribunal/shared/command"
	"tribunal/shared/usertext"
)

func builtIn(t *testing.T) *Agents {
	t.Helper()
	agents, err := New("")
	if err != nil {
		t.Fatal(err)
	}
	return agents
}

func TestEveryClaimDescribesItsTechnique(t *testing.T) {
	a := builtIn(t)
	for _, r := range a.book.rules {
		if r.Technique == "" || r.Technique == fromTrait {
			continue
		}
		var checks []attack.Result
		for _, platform := range []string{"", "android"} {
			checks = append(checks, a.attack.Check(r.Technique, withValues(r.Claim, nil), platform))
		}
		if !checks[0].OK && !checks[1].OK {
			t.Errorf("%s: %+v", r.ID, checks)
		}
	}
}

func TestEveryClaimStandsWithoutItsValues(t *testing.T) {
	dangling := regexp.MustCompile(`\b(decodes? to|for|with|of|It names|name|are|as|and|the)\.|\{|  | [.,]( |$)`)
	for _, r := range builtIn(t).book.rules {
		if bare := withValues(r.Claim, nil); dangling.MatchString(bare) && !strings.HasSuffix(bare, " looks for.") || !strings.HasSuffix(bare, ".") {
			t.Errorf("%s: %q", r.ID, bare)
		}
	}
}

func TestNoBuiltInRuleReplacesAnother(t *testing.T) {
	names, _ := fs.Glob(offlinerules.Files, "*.yaml")
	fileOf := map[string]string{}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == policyFile }) {
		text, _ := fs.ReadFile(offlinerules.Files, name)
		var rules []rule
		if err := usertext.YAML(name, text, &rules); err != nil {
			t.Fatal(err)
		}
		for _, r := range rules {
			if earlier, taken := fileOf[r.ID]; taken {
				t.Errorf("%s is in %s and in %s", r.ID, earlier, name)
			}
			fileOf[r.ID] = name
		}
	}
	if len(fileOf) == 0 {
		t.Error("no rule was read")
	}
}

func TestRulesNameOnlyGroupsConceptsAndCommandsThatExist(t *testing.T) {
	book := builtIn(t).book
	var names []string
	for _, r := range book.rules {
		names = slices.Concat(names, r.All, r.Any, r.None)
	}
	for group, members := range book.Groups {
		if !slices.Contains(names, group) {
			t.Errorf("no rule names the group %s", group)
		}
		names = append(names, members...)
	}
	for _, name := range names {
		family, _, isTrait := strings.Cut(name, ".")
		isListed := slices.Contains([]string{"command", "lolbin", "mention", "concept"}, family) && !strings.Contains(name, "*")
		if !isTrait && book.Groups[name] == nil || isListed && command.Meaning(name) == "" {
			t.Errorf("%s does not exist", name)
		}
	}
}

func homeWith(t *testing.T, name, text string) string {
	t.Helper()
	home := t.TempDir()
	if err := os.Mkdir(filepath.Join(home, "offline"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, "offline", name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return home
}

func TestAUsersRulesAddAndReplace(t *testing.T) {
	before := builtIn(t).book
	replaced := before.rules[0].ID
	book, err := loadRulebook(homeWith(t, "ours.yml", "\ufeff- {id: ours, analyst: Static, all: [a.*], claim: Ours., confidence: 0.5}\r\n"+
		"- {id: "+replaced+", analyst: code, any: [b], claim: Replaced., confidence: 1, weight: 0}\r\n"))
	if err != nil || len(book.rules) != len(before.rules)+1 {
		t.Fatalf("%d rules after %d: %v", len(book.rules), len(before.rules), err)
	}
	if last := book.rules[len(book.rules)-2:]; last[0].Analyst != kindStatic || last[1].ID != replaced || last[1].Claim != "Replaced." {
		t.Errorf("%+v", last)
	}
}

func TestAUsersPolicyChangesOnlyWhatItNames(t *testing.T) {
	book, err := loadRulebook(homeWith(t, policyFile, "score: {suspicious: 7}\n"))
	want := builtIn(t).book.Score
	if want.Suspicious = 7; err != nil || book.Score != want || len(book.Advice) == 0 {
		t.Errorf("%+v, %v", book.policy, err)
	}
}

func TestAWrongRuleIsRefusedWithItsFile(t *testing.T) {
	const sound = "id: x, analyst: static, all: [a], claim: A., confidence: 0.5"
	for _, c := range []struct{ name, text, want string }{
		{"r.yaml", "- {" + sound + ", wieght: 2}", "wieght"},
		{"r.yaml", "- {" + sound + ", weight: -1}", "weight of 0 or more"},
		{"r.yaml", "- {id: x, analyst: static, claim: A., confidence: 0.5}", "traits under all or any"},
		{"r.yaml", "- {id: x, analyst: judge, all: [a], claim: A., confidence: 0.5}", "needs an analyst"},
		{"r.yaml", "- {id: x, analyst: static, all: [a], claim: A., confidence: 80}", "up to 1"},
		{"r.yaml", "- {" + sound + ", none: ['a[*']}", "not a pattern"},
		{"r.yaml", "id: x", "r.yaml"},
		{policyFile, "groups: {ours: ['a[*']}", "not a pattern"},
		{policyFile, "score: {suspicious: 0}", "1 or more"},
	} {
		if _, err := New(homeWith(t, c.name, c.text)); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), c.name) {
			t.Errorf("%s: got %v, want %q", c.text, err, c.want)
		}
	}
}
