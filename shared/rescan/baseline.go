package rescan

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"tribunal/shared/ledger"
	"tribunal/shared/pack"
	"tribunal/shared/printable"
	"tribunal/shared/queue"
	"tribunal/shared/ruleset"
	"tribunal/shared/run"
	"tribunal/shared/sample"
	"tribunal/shared/store"
	"tribunal/shared/tools"
	"tribunal/shared/workspace"
)

// kindOf says which rules a tool reads. Any other tool that uses rules is repeated when any rule changes.
var kindOf = map[string]ruleset.Kind{"yara_scan": ruleset.YARA, "capa": ruleset.Capa, "sigma_match_sandbox": ruleset.Sigma}

// baseline is all that a rescan needs to know of a sample, so that an unchanged one costs a single read.
type baseline struct {
	Version queue.Format `json:"version"`
	RunID   string       `json:"run_id"`
	Inputs  run.Inputs   `json:"inputs"`
	// Files are the sample and then its children.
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
}

func basisOf(tool, version, rulesDigest string, kinds queue.KindDigests) string {
	return version + " " + cmp.Or(kinds[kindOf[tool]], rulesDigest)
}

// silent are the traits which say that nothing was found. That a look-up began to work is no news of a sample.
var silent = []string{"reputation.not_found", "reputation.no_statistics", "reputation.undetected"}

// findingsOf reduces Facts to what was found: each trait by its name, and not where it was or which strings showed it.
func findingsOf(facts tools.Facts) []string {
	const mostBytes = 200
	var found []string
	for _, trait := range facts.Traits {
		if !slices.Contains(silent, trait.ID) {
			words := slices.Concat([]string{trait.ID}, trait.Values[:min(len(trait.Values), 1)], trait.Techniques)
			found = append(found, printable.Clip(strings.Join(words, " "), mostBytes))
		}
	}
	for _, sighting := range facts.Indicators {
		if sighting.Noise == "" {
			found = append(found, printable.Clip(sighting.Type+" "+sighting.Value, mostBytes))
		}
	}
	return union(found, nil)
}

func loadBaseline(ctx context.Context, q *queue.Queue, sha256 string) (baseline, error) {
	b, err := store.GetJSON[baseline](ctx, q.Host.Records, queue.BaselineKey(sha256))
	if errors.Is(err, store.ErrNotFound) {
		return b, nil
	}
	return b, err
}

func (b baseline) save(ctx context.Context, q *queue.Queue, sha256 string) error {
	raw, err := json.Marshal(b)
	if err == nil && len(raw) > store.MaxRecordBytes {
		// Such a sample's checks are read from its ledger each time.
		raw, err = json.Marshal(baseline{Found: b.Found, Reanalysis: b.Reanalysis})
	}
	if err != nil {
		return err
	}
	return q.Host.Records.Put(ctx, queue.BaselineKey(sha256), raw)
}

// fromRun reads a baseline from a run's ledger. Where a step failed in the run that a change started, the
// change's own findings stand, or else every rescan would find it again.
func (x *examiner) fromRun(ctx context.Context, runID string, old baseline) (baseline, error) {
	return workspace.With(ctx, x.q.Host, runID, func(w *workspace.Workspace) (baseline, error) {
		children, err := w.Children(ctx)
		if err != nil {
			return baseline{}, err
		}
		kinds, err := x.kindsOf(ctx, w.Run.Inputs.RulesDigest)
		if err != nil {
			return baseline{}, err
		}
		b := baseline{RunID: runID, Inputs: run.Inputs{SandboxReport: w.Run.Inputs.SandboxReport, Pcap: w.Run.Inputs.Pcap, Passwords: w.Run.Inputs.Passwords}}
		if old.RunID == "" {
			b.Found, b.Reanalysis = old.Found, old.Reanalysis
		}
		b.Files = append([]sample.Sample{w.Run.Sample}, children...)
		for i, file := range b.Files {
			for _, step := range w.Team.Pack {
				tool, _ := w.Tools.Get(step.Tool)
				if !tool.DependsOn(tools.Rules) && !tool.DependsOn(tools.Remote) || i > 0 && !step.Children || w.Obstacle(tool.Spec, file) != nil {
					continue
				}
				c := check{Tool: step.Tool, Args: step.Args, File: i}
				if entry, found := entryOf(w.Ledger, step, file); found {
					if entry.Output, err = w.Ledger.Output(ctx, entry); err != nil {
						return b, err
					}
					c.Basis, c.Findings = basisOf(c.Tool, entry.ToolVersion, w.Run.Inputs.RulesDigest, kinds), findingsOf(entry.Facts())
				} else if j := slices.IndexFunc(old.Pending, c.same); j >= 0 && old.Reanalysis == runID {
					c = old.Pending[j]
				}
				b.Checks = append(b.Checks, c)
			}
		}
		return b, nil
	})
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
