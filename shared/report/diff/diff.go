// Package diff says what changed between two runs.
package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/report/finished"
)

// FormatVersion is the version of a Difference as JSON.
const FormatVersion = 1

// Run is the part of a bundle that is compared.
type Run struct {
	Summary finished.Summary
	Verdict verdict.Published
	Claims  finished.Claims
	// Entries need no outputs, since their digests are compared.
	Entries []ledger.Entry
}

// Difference is what changed from one run to another.
type Difference struct {
	Version    int      `json:"version"`
	Before     string   `json:"before"`
	After      string   `json:"after"`
	SameSample bool     `json:"same_sample"`
	Changes    []Change `json:"changes"`
}

// Change is one thing that was added, removed or changed. Its values are plain, and hostile.
type Change struct {
	// Part is verdict, techniques, indicators, claims, unseen, evidence or setup.
	Part    string `json:"part"`
	Kind    string `json:"kind"`
	Subject string `json:"subject"`
	Before  string `json:"before,omitempty"`
	After   string `json:"after,omitempty"`
}

// The kinds of change.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
)

// Compare leaves out what differs between any two runs: ids, times and spend.
func Compare(before, after Run) Difference {
	d := Difference{
		Version: FormatVersion, Before: before.Summary.RunID, After: after.Summary.RunID,
		SameSample: before.Summary.Sample.SHA256 == after.Summary.Sample.SHA256, Changes: []Change{},
	}
	for _, part := range []struct {
		name string
		of   func(Run) states
	}{
		{"verdict", judgement}, {"techniques", techniques}, {"indicators", indicators}, {"claims", claims},
		{"unseen", unseen}, {"evidence", evidence}, {"setup", setup},
	} {
		// Every output differs between two samples, which says nothing.
		if part.name != "evidence" || d.SameSample {
			d.Changes = append(d.Changes, changes(part.name, part.of(before), part.of(after))...)
		}
	}
	return d
}

// states says how each subject stands in a run.
type states map[string]string

// stated drops the subjects that have no value.
func (s states) stated() states {
	maps.DeleteFunc(s, func(_, state string) bool { return state == "" })
	return s
}

func changes(part string, before, after states) []Change {
	var found []Change
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, subject := range slices.Sorted(maps.Keys(both)) {
		old, wasThere := before[subject]
		current, isThere := after[subject]
		change := Change{part, Changed, subject, old, current}
		switch {
		case !wasThere:
			change.Kind = Added
		case !isThere:
			change.Kind = Removed
		case old == current:
			continue
		}
		found = append(found, change)
	}
	// The verdict itself leads its part.
	if i := slices.IndexFunc(found, func(c Change) bool { return c.Subject == part }); i > 0 {
		found = slices.Concat(found[i:i+1], found[:i], found[i+1:])
	}
	return found
}

func number(value *float64) string {
	if value == nil {
		return ""
	}
	return strconv.FormatFloat(*value, 'g', -1, 64)
}

func basis(observed bool) string {
	if observed {
		return finished.Observed
	}
	return "not observed"
}

func judgement(r Run) states {
	v := r.Verdict
	s := states{"verdict": cmp.Or(v.Name(), "no verdict"), "reason": v.Reason, "confidence": number(v.Confidence), "severity": v.Severity, "category": v.Category}
	s["coverage"] = v.Coverage.Words()
	if v.OnlyGaps {
		s["held back by"] = "gaps alone"
	}
	if v.Family != nil {
		s["family"] = v.Family.Name
	}
	return s.stated()
}

func techniques(r Run) states {
	s := states{}
	for _, technique := range r.Verdict.Techniques {
		s[technique.ID+" "+technique.Name] = basis(technique.Observed)
	}
	return s
}

func indicators(r Run) states {
	s := states{}
	for _, indicator := range r.Verdict.Indicators {
		s[indicator.Type+" "+indicator.Value] = basis(indicator.Observed)
	}
	return s
}

// claims are matched by their words, since each run numbers its own.
func claims(r Run) states {
	s := states{}
	for _, c := range r.Claims.InForce {
		state := strings.TrimSuffix(fmt.Sprintf("%s, confidence %s, %s", basis(c.IsObserved()), number(c.Confidence), strings.Join(c.Techniques(), " ")), ", ")
		if c.RuledAgainst() {
			state += ", ruled against"
		}
		s[c.Analyst+": "+c.Text] = state
	}
	return s
}

func unseen(r Run) states {
	s := states{}
	for _, text := range r.Verdict.Unseen {
		s[text] = ""
	}
	return s
}

// evidence has the pipeline's own calls only: agents choose theirs anew in each run.
func evidence(r Run) states {
	s := states{}
	for _, entry := range r.Entries {
		if entry.Agent != ledger.Pipeline {
			continue
		}
		subject := entry.Tool
		if len(entry.Args) > len("{}") {
			subject += " " + string(entry.Args)
		}
		if entry.Target.SHA256 != r.Summary.Sample.SHA256 && len(entry.Target.Path) > 0 {
			subject += " on " + strings.Join(entry.Target.Path, " › ")
		}
		if s[subject] = strings.ReplaceAll(string(entry.Status), "_", " "); entry.OK {
			s[subject] = fmt.Sprintf("output %.12s", entry.OutputSHA256)
		}
	}
	return s
}

func setup(r Run) states {
	s, short := r.Summary, func(digest string) string { return fmt.Sprintf("%.12s", digest) }
	return states{
		"sample": s.Sample.SHA256, "model": s.Model, "label": s.Label, "team": strings.TrimSpace(s.Team + " " + short(s.Versions.Team)),
		"prompts": short(s.Versions.Prompts), "rules": short(s.Versions.Rules), "ATT&CK": s.Versions.Attack, "Tribunal": s.Versions.Tribunal,
		"sandbox report": short(s.Inputs.SandboxReport), "capture": short(s.Inputs.Pcap),
	}.stated()
}
