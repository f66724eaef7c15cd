//go:build full

package indicators

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tribunal/e2e/harness"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/ioc"
	"tribunal/specimens/demo"
	"tribunal/specimens/documents"
	"tribunal/specimens/packages"
)

var folder = flag.String("specimens", "", "a folder in which each specimen NAME has NAME.key.json")

// key sorts a specimen's values by whose they are.
type key struct{ Attacker, Victim, Other []string }

type keyed struct {
	harness.Job
	key
}

// secondSet begins the names of the specimens that were written after the code had been fitted to the others.
const secondSet = "second-"

func inFolder(t *testing.T) (all []keyed) {
	t.Helper()
	keys, err := filepath.Glob(filepath.Join(*folder, "*.key.json"))
	if err != nil || len(keys) == 0 {
		t.Fatalf("%s has no keys: %v", *folder, err)
	}
	for _, path := range keys {
		name := strings.TrimSuffix(path, ".key.json")
		next := keyed{Job: harness.Job{Name: filepath.Base(name), Bytes: read(t, name)}}
		if err := json.Unmarshal(read(t, path), &next.key); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		all = append(all, next)
	}
	return all
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// built takes the addresses among a hostile specimen's facts for the attacker's.
func built(t *testing.T) (all []keyed) {
	t.Helper()
	for _, s := range slices.Concat(must(documents.All()), must(packages.All()), one(must(demo.Specimen()))) {
		next := keyed{harness.Job{Name: s.Name, Bytes: s.Bytes, SandboxReport: s.SandboxReport, Pcap: s.Capture}, key{Other: s.Key.Decoys}}
		for _, fact := range s.Key.Facts {
			if value, ok := ioc.Classify(fact.Value); ok && ioc.Host(value) != "" && slices.Contains([]string{"url", "domain", "host", "ip", "ipv4", "email"}, fact.Kind) {
				next.Attacker = append(next.Attacker, fact.Value)
			}
		}
		if len(next.Attacker)+len(next.Other) > 0 && !slices.Contains(s.Key.Verdicts, verdict.Benign) {
			all = append(all, next)
		}
	}
	return all
}

func one[T any](value T) []T { return []T{value} }

// tally counts a host that is published only within a URL or a mail address apart from the whole values.
type tally struct{ attacker, whole, asHost, unflagged, victim, victimPublished, other, otherPublished int }

func (n *tally) add(t *testing.T, s keyed, published verdict.Published) {
	t.Helper()
	has := func(value string, form func(ioc.Indicator) string) bool {
		return slices.ContainsFunc(published.Indicators, func(i verdict.Indicator) bool { return strings.EqualFold(form(i.Indicator), value) })
	}
	whole := func(i ioc.Indicator) string { return i.Value }
	n.attacker, n.victim, n.other = n.attacker+len(s.Attacker), n.victim+len(s.Victim), n.other+len(s.Other)
	for _, value := range s.Attacker {
		switch {
		case has(value, whole):
			n.whole++
		case has(value, ioc.Host):
			n.asHost++
			t.Logf("%s: only as a host: %s", s.Name, value)
		case published.Name() == verdict.Benign || published.OnlyGaps:
			n.unflagged++
			t.Logf("%s: not found hostile, so missed %s", s.Name, value)
		default:
			t.Logf("%s: missed %s", s.Name, value)
		}
	}
	for _, value := range s.Victim {
		if has(value, whole) || has(value, ioc.Host) {
			n.victimPublished++
			t.Errorf("%s: published the victim's %s", s.Name, value)
		}
	}
	for _, value := range s.Other {
		if has(value, whole) || has(value, ioc.Host) {
			n.otherPublished++
			t.Logf("%s: published a third party's %s", s.Name, value)
		}
	}
}

func TestPublishedIndicators(t *testing.T) {
	sets := map[string][]keyed{"built": built(t)}
	if *folder != "" {
		for _, s := range inFolder(t) {
			name := "folder"
			if strings.HasPrefix(s.Name, secondSet) {
				name = "second"
			}
			sets[name] = append(sets[name], s)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		t.Run(name, func(t *testing.T) {
			p := harness.New(t)
			var n tally
			for _, s := range sets[name] {
				n.add(t, s, p.Analyse(s.Job).Verdict)
			}
			t.Logf("the attacker's: %d of %d whole (%.1f%%), %d more only as a host, %d in files not found hostile; the victim's: %d of %d; others': %d of %d",
				n.whole, n.attacker, 100*float64(n.whole)/float64(n.attacker), n.asHost, n.unflagged, n.victimPublished, n.victim, n.otherPublished, n.other)
			if n.attacker == 0 || 100*n.whole < 95*n.attacker {
				t.Error("the target is 95% of the attacker's values")
			}
		})
	}
}
