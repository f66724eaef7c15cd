package workspace

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	quickjson "github.com/go-json-experiment/json/v1"

	"tribunal/shared/agent"
	"tribunal/shared/agent/filings"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/run"
	"tribunal/shared/run/pack"
	"tribunal/shared/run/team"
	"tribunal/shared/sample"
	"tribunal/shared/store"
	"tribunal/shared/tools"
	"tribunal/shared/version"
)

// Workspace is one run, open for one step.
type Workspace struct {
	Site
	Run    run.Run
	Team   team.Team
	Ledger *ledger.Ledger

	disk     disk
	unpacked atomic.Pointer[tools.Tree]
}

// disk is what tools need as local files.
type disk struct {
	Files
	mu     sync.Mutex
	inputs *tools.Inputs
	// stored are the derived files that the blobs already hold.
	stored map[string]bool
}

// With opens a run, does a step's work in it, and clears up.
func With[T any](ctx context.Context, site Site, runID string, work func(*Workspace) (T, error)) (T, error) {
	w, err := open(ctx, site, runID)
	if err != nil {
		return *new(T), err
	}
	defer w.disk.Remove()
	return work(w)
}

func open(ctx context.Context, site Site, runID string) (*Workspace, error) {
	r, err := site.Runs().Get(ctx, runID)
	if err != nil {
		return nil, err
	}
	t, err := LoadTeam(ctx, site.Blobs, runID)
	if err != nil {
		return nil, err
	}
	l, err := ledger.Open(ctx, site.LedgerTable, site.Blobs, runID)
	return &Workspace{Site: site, Run: r, Team: t, Ledger: l, disk: disk{Files: NewFiles(site.Blobs)}}, err
}

// LoadTeam reads the team as it was when a run was submitted.
func LoadTeam(ctx context.Context, blobs store.Blobs, runID string) (team.Team, error) {
	t, err := store.LoadJSON[team.Team](ctx, blobs, run.TeamKey(runID))
	if err != nil {
		return t, fmt.Errorf("the team of run %s: %w", runID, err)
	}
	return t, version.CheckFormat("the team of run "+runID, t.Version, team.FormatVersion)
}

// Create records a run, with its team and its passwords. Its sample and attachments must be stored already.
// It returns store.ErrConflict if the id is taken.
func Create(ctx context.Context, stores Stores, r run.Run, t team.Team, passwords []string) (run.Run, error) {
	r.Version, r.Sample, r.Team, r.TeamDigest = run.FormatVersion, r.Submitted, t.Name, t.Digest()
	if _, err := store.SaveOnce(ctx, stores.Blobs, run.TeamKey(r.ID), t); err != nil {
		return r, err
	}
	if r.Inputs.Passwords = len(passwords) > 0; r.Inputs.Passwords {
		if _, err := store.SaveOnce(ctx, stores.Blobs, run.PasswordsKey(r.ID), passwords); err != nil {
			return r, err
		}
	}
	return r, stores.Runs().Create(ctx, r)
}

// Case loads what has been filed.
func (w *Workspace) Case(ctx context.Context) (filings.Case, error) {
	return filings.Load(ctx, w.Records, w.Run.ID, w.Team)
}

// Journal is where the run's conversations are stored.
func (w *Workspace) Journal() agent.Journal {
	return agent.Journal{Blobs: w.Blobs, Prefix: run.WorkPrefix(w.Run.ID) + "turns/"}
}

// tree returns what unpack found, if it ran and found anything. Callers must not change it.
func (w *Workspace) tree(ctx context.Context) (tools.Tree, error) {
	if parsed := w.unpacked.Load(); parsed != nil {
		return *parsed, nil
	}
	var tree tools.Tree
	for _, entry := range w.Ledger.Entries() {
		if entry.Tool != pack.Unpack || !entry.OK || entry.Agent != ledger.Pipeline {
			continue
		}
		output, err := w.Ledger.Output(ctx, entry)
		if err != nil {
			return tree, err
		}
		if err := quickjson.Unmarshal(output, &tree); err != nil {
			return tree, fmt.Errorf("reading the output of %s: %w", entry.ID, err)
		}
		w.unpacked.Store(&tree)
		break
	}
	return tree, nil
}

// Children returns the files inside the sample that have a pack of their own.
func (w *Workspace) Children(ctx context.Context) ([]sample.Sample, error) {
	tree, err := w.tree(ctx)
	return slices.DeleteFunc(slices.Clone(tree.Children), func(child sample.Sample) bool {
		// Between a wrapper and its sample there may be more archives, which hold nothing else.
		return child.SHA256 == w.Run.Sample.SHA256 || len(child.Path) <= len(w.Run.Sample.Path)
	}), err
}

// Observers names the tools that read a sandbox report or a capture.
func (s Site) Observers() []string {
	var names []string
	for _, tool := range s.Tools {
		if len(tool.Needs) > 0 {
			names = append(names, tool.Name)
		}
	}
	return names
}
