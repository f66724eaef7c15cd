package traitrules_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tribunal/shared/attack"
	"tribunal/shared/detect"
	"tribunal/shared/detect/conduct"
	"tribunal/shared/detect/effectpattern"
	"tribunal/shared/detect/traitbook"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/sample"
)

func attackTable(t *testing.T) *attack.Table {
	t.Helper()
	table, err := attack.Load("")
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestEveryPatternOfEffectsParses(t *testing.T) {
	places, seen := traitbook.BuiltIn.PlaceWords(), map[string]bool{}
	for _, e := range traitbook.BuiltIn.Entries(traitbook.Effects) {
		if seen[e.ID] {
			t.Errorf("%s is there twice", e.ID)
		}
		seen[e.ID] = true
		for _, grade := range e.Grades() {
			for line := range effectpattern.Lines(grade.Patterns) {
				if _, err := effectpattern.Parse(line, places); err != nil {
					t.Errorf("%s: the pattern %q %v", e.ID, line, err)
				}
			}
		}
	}
}

// Each example is a whole file: it must be routed as a script, match, and be for a platform that has the technique.
func TestEveryRuleOfEffectsHoldsForItsExamples(t *testing.T) {
	table := attackTable(t)
	for _, e := range traitbook.BuiltIn.Entries(traitbook.Effects) {
		name := strings.TrimPrefix(e.ID, "effect")
		highest := e.Grades()[slices.IndexFunc(e.Grades(), func(g traitbook.Grade) bool { return g.Patterns != "" })].Name
		reached := false
		for _, example := range e.Examples {
			id := filetype.Identify(strings.NewReader(example), int64(len(example)))
			if !slices.Contains([]string{"shell", "batch", "powershell"}, id.FileType) {
				t.Errorf("%s: %s is routed as %s", e.ID, example, id.FileType)
				continue
			}
			traits := conduct.OfScript(traitbook.BuiltIn, example, id.FileType, "")
			at := slices.IndexFunc(traits, func(trait detect.Trait) bool { return strings.HasSuffix(trait.ID, name) })
			if at < 0 {
				t.Errorf("%s does not hold for the %s %s", e.ID, id.FileType, example)
				continue
			}
			reached = reached || traits[at].ID == "effect."+highest+name
			if result := table.CheckID(e.Technique, id.Platform); e.Technique != "" && !result.OK {
				t.Errorf("%s: %s: %.120s", e.ID, example, result.Message)
			}
		}
		if !reached {
			t.Errorf("%s has no example that is %s", e.ID, highest)
		}
	}
}

func TestWhatEachRuleMeansDescribesItsTechnique(t *testing.T) {
	table := attackTable(t)
	for _, e := range traitbook.BuiltIn.Entries(traitbook.Effects) {
		for _, subject := range []string{"The code ", "In the run, a command ", "The program holds a command line that "} {
			if result := table.Check(e.Technique, subject+e.Means+".", sample.Neutral); e.Technique != "" && !result.OK {
				t.Errorf("%s: %s%s: %.200s", e.ID, subject, e.Means, result.Message)
				break
			}
		}
	}
}

func TestEveryTechniqueHasARuleOrAReason(t *testing.T) {
	var reasons []struct {
		Reason     string
		Techniques traitbook.Words
	}
	content, err := os.ReadFile("effects/testdata/without-rule.yaml")
	if err == nil {
		err = yaml.Unmarshal(content, &reasons)
	}
	if err != nil {
		t.Fatal(err)
	}
	ruled, excused := map[string]bool{}, map[string]bool{}
	for _, e := range traitbook.BuiltIn.Entries(traitbook.Effects) {
		ruled[e.Technique] = true
	}
	for _, r := range reasons {
		for _, id := range r.Techniques {
			if r.Reason == "" || ruled[id] || excused[id] {
				t.Errorf("%s needs either a rule or one reason", id)
			}
			excused[id] = true
		}
	}
	table, counts := attackTable(t), map[string]int{}
	for _, technique := range table.Techniques() {
		isForHosts := slices.ContainsFunc(technique.Platforms, func(p string) bool { return p == "Windows" || p == "Linux" || p == "macOS" })
		if !technique.Live() || !isForHosts {
			continue
		}
		switch {
		case ruled[technique.ID]:
			counts["with a rule"]++
		case excused[technique.ID]:
			counts["with a reason"]++
			delete(excused, technique.ID)
		case len(table.SubTechniques(technique.ID)) > 0:
			counts["parents that leave it to their sub-techniques"]++
		default:
			t.Errorf("%s (%s) has no rule and no reason", technique.ID, technique.Name)
		}
	}
	for id := range excused {
		t.Errorf("%s has a reason, and is no live technique for Windows, Linux or macOS", id)
	}
	t.Log(counts)
}
