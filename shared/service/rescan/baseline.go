package rescan

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"tribunal/shared/coverage"
	"tribunal/shared/detect/ruleset"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/run"
	"tribunal/shared/run/pack"
	"tribunal/shared/sample"
	"tribunal/shared/service/internal/schema"
	"tribunal/shared/service/rulestore"
	"tribunal/shared/store"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

// kindOf says which rules a tool reads. Any other tool that uses rules is repeated when any rule changes.
var kindOf = map[string]ruleset.Kind{
	"yara_scan": ruleset.YARA, workspace.MembersTool: ruleset.YARA, "capa": ruleset.Capa, "sigma_match_sandbox": ruleset.Sigma,
	"sigma_match_commands": ruleset.Sigma,
}

// baseline is all that a rescan needs to know of a sample, so that an unchanged one costs a single read.
type baseline struct {
	Version schema.Version `json:"version"`
	RunID   string         `json:"run_id"`
	// Source is the run whose ledger and inputs the checks come from, and Steps identifies the rule steps that were added to its own.
	Source string     `json:"source"`
	Steps  string     `json:"steps"`
	Inputs run.Inputs `json:"inputs"`
	// Files are the sample, its children and then its wrapper.
	Files  []sample.Sample `json:"files"`
	Checks []check         `json:"checks"`

	// Pending are the findings of a change that has yet to be reanalysed, which was first seen at Found.
	Pending []check   `json:"pending,omitempty"`
	Found   time.Time `json:"found,omitzero"`
	// Reanalysis is the run that was started for it.
	Reanalysis string `json:"reanalysis,omitempty"`
}

// check is one step on one file, with its last result.
type check struct {
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args,omitempty"`
	File int             `json:"file"`
	// Basis is the tool's version and its rules when it last gave an answer. It is empty if it never has.
	Basis    string   `json:"basis,omitempty"`
	Findings []string `json:"findings,omitempty"`
	// Idle is true when the tool had nothing to read.
	Idle bool `json:"idle,omitempty"`
}

func basisOf(tool, version, rulesDigest string, kinds rulestore.KindDigests) string {
	return version + " " + cmp.Or(kinds[kindOf[tool]], rulesDigest)
}

const mostFindingBytes = 200

// silent are the traits which say that nothing was found. That a look-up began to work is no news of a sample.
var silent = []string{"reputation.not_found", "reputation.no_statistics", "reputation.undetected"}

// findingsOf reduces Facts to what was found: each trait by its name, and not where it was or which strings showed it.
func findingsOf(facts tools.Facts) []string {
	var found []string
	for _, trait := range facts.Traits {
		if !slices.Contains(silent, trait.ID) {
			words := slices.Concat([]string{trait.ID}, trait.Values[:min(len(trait.Values), 1)], trait.Techniques)
			finding := printable.Clip(strings.Join(words, " "), mostFindingBytes)
			if trait.Member != nil {
				finding += within(*trait.Member)
			}
			found = append(found, finding)
		}
	}
	for _, sighting := range facts.Indicators {
		if sighting.Noise == "" {
			found = append(found, printable.Clip(sighting.Type+" "+sighting.Value, mostFindingBytes))
		}
	}
	return union(found, nil)
}

// within ends a finding about a file inside the sample.
func within(file sample.Sample) string {
	if len(file.Path) == 0 {
		return ""
	}
	return " in " + printable.Clip(strings.Join(file.Path, " > "), mostFindingBytes)
}

func (sc *Scanner) loadBaseline(ctx context.Context, sha256 string) (baseline, error) {
	return store.GetOrZero[baseline](ctx, sc.Records, baselineKey(sha256))
}

func (b baseline) save(ctx context.Context, sc *Scanner, sha256 string) error {
	raw, err := json.Marshal(b)
	if err == nil && len(raw) > store.MaxRecordBytes {
		// Such a sample's checks are read from its ledger each time.
		raw, err = json.Marshal(baseline{Found: b.Found, Reanalysis: b.Reanalysis})
	}
	if err != nil {
		return err
	}
	return sc.Records.Put(ctx, baselineKey(sha256), raw)
}

// rebuild reads a baseline from a run's ledger.
func (x *examiner) rebuild(ctx context.Context, stored run.Stored, old baseline) (baseline, error) {
	source, err := x.packedRun(ctx, stored)
	if err != nil {
		return baseline{}, err
	}
	return workspace.With(ctx, x.sc.Site, source, func(w *workspace.Workspace) (baseline, error) {
		inputs := w.Run.Inputs
		b := baseline{
			RunID: stored.RunID, Source: source, Steps: x.stepsDigest,
			Inputs: run.Inputs{SandboxReport: inputs.SandboxReport, Pcap: inputs.Pcap, Passwords: inputs.Passwords},
		}
		if old.RunID == "" || old.RunID == stored.RunID {
			b.Found, b.Reanalysis = old.Found, old.Reanalysis
		}
		if err := x.readChecks(ctx, w, &b); err != nil || old.Reanalysis != stored.RunID {
			return b, err
		}
		// Where a step failed in the run that a change started, the change's own findings stand, or else every rescan would find it again.
		for i, c := range b.Checks {
			if j := slices.IndexFunc(old.Pending, c.same); j >= 0 && c.Basis == "" {
				b.Checks[i] = old.Pending[j]
			}
		}
		return b, nil
	})
}

func (x *examiner) readChecks(ctx context.Context, w *workspace.Workspace, b *baseline) error {
	children, err := w.Children(ctx)
	if err != nil {
		return err
	}
	kinds, err := x.kindsOf(ctx, w.Run.Inputs.RulesDigest)
	if err != nil {
		return err
	}
	lacking := slices.DeleteFunc(slices.Clone(x.steps), func(step pack.Step) bool { return w.Team.Pack.Has(step.Tool) })
	analysed := append([]sample.Sample{w.Run.Sample}, children...)
	b.Files = slices.Clone(analysed)
	for i, file := range analysed {
		for _, step := range slices.Concat(w.Team.Pack, lacking) {
			tool, _ := w.Tools.Get(step.Tool)
			if !tool.DependsOn(tools.Rules) && !tool.DependsOn(tools.Remote) || i > 0 && !step.Children || w.Obstacle(tool.Spec, file) != nil {
				continue
			}
			step, target := w.Aim(step, file)
			c := check{Tool: step.Tool, Args: step.Args, File: b.place(target)}
			if entry, found := entryOf(w.Ledger, step, target); found {
				if entry.Output, err = w.Ledger.Output(ctx, entry); err != nil {
					return err
				}
				facts := entry.Facts()
				c.Findings = findingsOf(facts)
				if _, partial := rulesGap(facts); !partial {
					c.Basis = basisOf(c.Tool, entry.ToolVersion, w.Run.Inputs.RulesDigest, kinds)
				}
			}
			b.Checks = append(b.Checks, c)
		}
	}
	return nil
}

// place returns a file's index in Files, and adds it if it is new.
func (b *baseline) place(file sample.Sample) int {
	if i := slices.IndexFunc(b.Files, func(known sample.Sample) bool { return known.SHA256 == file.SHA256 }); i >= 0 {
		return i
	}
	b.Files = append(b.Files, file)
	return len(b.Files) - 1
}

// rulesGap returns the gap that says which of the user's rules did not run.
func rulesGap(facts tools.Facts) (coverage.Gap, bool) {
	i := slices.IndexFunc(facts.Gaps, func(gap coverage.Gap) bool { return gap.Cause == coverage.RulesNotRun })
	if i < 0 {
		return coverage.Gap{}, false
	}
	return facts.Gaps[i], true
}

func (c check) same(other check) bool {
	return c.Tool == other.Tool && c.File == other.File && string(c.Args) == string(other.Args)
}

func entryOf(l *ledger.Ledger, step pack.Step, file sample.Sample) (ledger.Entry, bool) {
	for _, entry := range l.Entries() {
		if entry.OK && entry.Agent == ledger.Pipeline && entry.Tool == step.Tool && entry.Target.SHA256 == file.SHA256 && string(entry.Args) == cmp.Or(string(step.Args), "{}") {
			return entry, true
		}
	}
	return ledger.Entry{}, false
}
