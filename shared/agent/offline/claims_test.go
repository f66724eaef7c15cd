package offline

import (
	"regexp"
	"strings"
	"testing"

	"tribunal/shared/attack"
	"tribunal/shared/detect/rulebook"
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
	for _, r := range a.book.Rules {
		if r.Technique == "" || r.Technique == rulebook.FromTrait {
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
	for _, r := range builtIn(t).book.Rules {
		if bare := withValues(strings.ReplaceAll(r.Claim, rulebook.Means, "acts"), nil); dangling.MatchString(bare) && !strings.HasSuffix(bare, " looks for.") || !strings.HasSuffix(bare, ".") {
			t.Errorf("%s: %q", r.ID, bare)
		}
	}
}
