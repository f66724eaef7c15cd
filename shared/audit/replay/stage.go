package replay

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"tribunal/shared/model"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/run"
	"tribunal/shared/run/team"
)

// Staged is a run that is ready to be replayed. Create Run with Team, and execute it on Host.
type Staged struct {
	Host *workspace.Host
	Run  run.Run
	Team team.Team
}

// Stage turns a run that is about to be created into a replay. The team is the recording's, or another
// to try the recorded turns on. It fails if the run has another sample, or lacks an attachment.
func (r *Recording) Stage(host *workspace.Host, wanted run.Run, t team.Team) (Staged, error) {
	if err := r.Summary.CheckFile(wanted.Submitted.SHA256); err != nil {
		return Staged{}, err
	}
	switch recorded := r.Summary.Inputs; {
	case recorded.SandboxReport != "" && wanted.Inputs.SandboxReport == "":
		return Staged{}, fmt.Errorf("the recorded run had a sandbox report; give it with --sandbox-report (its SHA-256 is %s)", recorded.SandboxReport)
	case recorded.Pcap != "" && wanted.Inputs.Pcap == "":
		return Staged{}, fmt.Errorf("the recorded run had a capture; give it with --pcap (its SHA-256 is %s)", recorded.Pcap)
	}
	staged := Staged{Host: new(*host), Run: wanted, Team: r.recast(t)}
	// Tools compare a file's name with its content, and nothing is spent that a budget could bound.
	staged.Run.Submitted.Name, staged.Run.Budget = r.Summary.SubmittedFile().Name, run.Budget{}
	staged.Run.Model, staged.Run.BaseURL = r.nameFor(r.Summary.Model), ""
	staged.Run.FirstLookModel = ""
	if r.Summary.FirstLookModel != "" {
		staged.Run.FirstLookModel = r.nameFor(r.Summary.FirstLookModel)
	}

	order := newOrder(host.LedgerTable, r.entries)
	staged.Host.LedgerTable = order
	staged.Host.Runner = runner{Runner: host.Runner, recording: r, order: order}
	staged.Host.Models = func(ctx context.Context, of run.Run, name string) (model.Model, error) {
		if name == model.Offline {
			return host.Models(ctx, of, name) // the rules answer again, and have no turns to play
		}
		return player{recording: r, name: name, order: order}, nil
	}
	staged.Host.Sandbox = r.sandbox(host.Blobs, &staged.Run.Inputs)
	return staged, nil
}

// nameFor is the name under which a recorded model speaks in the replay.
func (r *Recording) nameFor(recorded string) string {
	return fmt.Sprintf("%s:%s (run %s)", model.Replay, recorded, r.Summary.RunID)
}

// recast gives the team's own models their names in the replay. Agents that were rules keep the name
// offline, so that the replay still says that no language model took part.
func (r *Recording) recast(t team.Team) team.Team {
	rename := func(name string) string {
		if name == "" || name == model.Offline {
			return name
		}
		return r.nameFor(name)
	}
	recast := t
	recast.Stages, recast.Agents = slices.Clone(t.Stages), maps.Clone(t.Agents)
	for i, stage := range t.Stages {
		recast.Stages[i].Model = rename(stage.Model)
		for _, seated := range stage.Agents {
			for _, name := range append(t.Delegates(seated), seated) {
				member := t.Agents[name]
				if member.Model = rename(member.Model); stage.Model == "" && t.ModelOf(stage, name, team.Chosen{Main: r.Summary.Model, FirstLook: r.Summary.FirstLookModel}) == model.Offline {
					member.Model = model.Offline
				}
				recast.Agents[name] = member
			}
		}
	}
	return recast
}
