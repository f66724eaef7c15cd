// Package carry takes a run on through all the work that waits for nothing: the pack, and the offline agents.
//
// Rules answer in microseconds, so a step of the workflow for each would cost far more than the work.
package carry

import (
	"context"
	"errors"

	"tribunal/shared/agent"
	"tribunal/shared/agent/filings"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/pipeline/plan"
	"tribunal/shared/pipeline/roles"
	"tribunal/shared/pipeline/step"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/run"
	"tribunal/shared/store/behind"
)

// Needs is what carrying on takes. Of the models, only the offline agents are ever opened.
type Needs struct {
	Agents     step.Agents
	HasSandbox bool
}

// On does first, which may be nil, and then whatever the plan names, until that needs another function.
func On(ctx context.Context, needs Needs, in step.Input, first func(workspace.Bench) error) (plan.Next, error) {
	for {
		next, err := attempt(ctx, needs, in, first)
		// The other attempt's records stand, so each round has less left to do.
		if !errors.Is(err, behind.ErrOvertaken) {
			return next, err
		}
	}
}

type carrier struct {
	workspace.Room
	means   plan.Means
	entries *behind.Records
}

func attempt(ctx context.Context, needs Needs, in step.Input, first func(workspace.Bench) error) (plan.Next, error) {
	agents, stores := needs.Agents, &needs.Agents.Tools.Stores
	entries := behind.Over(stores.LedgerTable, nil, ledger.Partition(in.RunID), "")
	records := behind.Over(stores.Records, entries, run.Partition(in.RunID), run.StagePrefix, run.ActivityPrefix, filings.ResultPrefix)
	stores.LedgerTable, stores.Records = entries, records
	next := plan.Next{RunID: in.RunID, Action: plan.Finish}
	_, err := needs.Agents.Tools.Do(ctx, in, func(bench workspace.Bench) (err error) {
		if first != nil {
			if err := first(bench); err != nil {
				return err
			}
		}
		c := carrier{
			Room:    workspace.Room{Bench: bench, ModelAccess: agents.Models, Gate: agents.Gate},
			means:   plan.Means{HasSandbox: needs.HasSandbox, CarriesOn: true},
			entries: entries,
		}
		next, err = c.work(ctx, first != nil)
		return err
	})
	// What was done before a fault or an interruption is kept.
	stored := records.Flush(context.WithoutCancel(ctx))
	if err != nil {
		return next, err
	}
	return next, stored
}

func (c carrier) work(ctx context.Context, hasWorked bool) (plan.Next, error) {
	for ; ; hasWorked = true {
		next, err := plan.Decide(ctx, c.Workspace, c.means)
		if err != nil || next.Action != plan.Pack && !next.IsOffline {
			return next, err
		}
		later := plan.Next{RunID: next.RunID, Action: plan.Pack}
		if hasWorked && agent.TimeIsShort(ctx) {
			return later, nil
		}
		if err := c.do(ctx, next); errors.Is(err, agent.ErrPaused) {
			return later, nil
		} else if err != nil {
			return next, err
		}
	}
}

func (c carrier) do(ctx context.Context, next plan.Next) error {
	seats, hear := next.Seats, roles.Analyst
	switch next.Action {
	case plan.Pack:
		return c.pack(ctx)
	case plan.Mediate:
		seats, hear = []step.Input{{RunID: next.RunID, Seat: next.Seat}}, roles.Mediator
	case plan.Judge:
		seats, hear = []step.Input{{RunID: next.RunID, Seat: next.Seat}}, roles.Judge
	case plan.Report:
		hear = roles.Reporter
	}
	for _, seat := range seats {
		if err := hear(ctx, c.Room, seat); err != nil {
			return err
		}
	}
	return nil
}

// pack runs the pack, or the part of it that does not wait for the sandbox.
func (c carrier) pack(ctx context.Context) error {
	triage, err := c.Runs().Triage(ctx, c.Run.ID)
	if err != nil {
		return err
	}
	if err := c.Pack(ctx, triage.AwaitsSandbox()); err != nil {
		return err
	}
	if err := c.entries.Flush(ctx); err != nil {
		return err
	}
	if err := c.Runs().UpdateTriage(ctx, c.Run.ID, func(t *run.Triage) { t.StaticPacked, t.Packed = true, !triage.AwaitsSandbox() }); err != nil {
		return err
	}
	// A pack can take minutes, in which the run may have been cancelled.
	c.Run, err = c.Runs().Get(ctx, c.Run.ID)
	return err
}
