// Package plan makes the workflow's control decisions. What comes next is a function of what is stored,
// so a run can be picked up at any point by asking again.
package plan

import (
	"context"
	"slices"
	"time"

	"tribunal/shared/agent/filings"
	"tribunal/shared/model"
	"tribunal/shared/pipeline/step"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/run"
	"tribunal/shared/run/team"
)

// Action is the branch that the workflow takes.
type Action string

// The workflow's branches.
const (
	// Pack runs the pack, and hears the offline agents.
	Pack Action = "pack"
	// Ask is the answer of a function that carries on, when the next stage has a language model.
	Ask     Action = "plan"
	Sandbox Action = "sandbox"
	// Analyse runs analysts, for their first filing or for a revision.
	Analyse Action = "analyse"
	Mediate Action = "mediate"
	Judge   Action = "judge"
	Report  Action = "report"
	Seal    Action = "seal"
	// Finish ends the execution: the run is sealed already, or was cancelled or deferred.
	Finish Action = "finish"
)

// Next is the plan's answer.
type Next struct {
	RunID  string `json:"run_id"`
	Action Action `json:"action"`
	// Seat is the mediator's or the judge's conversation, and Seats those of analysts or of the reporter.
	Seat  model.Speaker `json:"seat,omitzero"`
	Seats []step.Input  `json:"seats,omitempty"`
	// Concurrency is how many of Seats may run at once.
	Concurrency int `json:"concurrency,omitempty"`
	// IsOffline marks the work of offline agents, which never reaches the workflow.
	IsOffline bool `json:"-"`
}

// Means is what the plan knows of the host.
type Means struct {
	Models     workspace.ModelAccess
	Gate       workspace.Gate
	HasSandbox bool
	// CarriesOn is set by a function that hears the offline agents itself. It has no models and no gate.
	CarriesOn bool
}

type planner struct {
	*workspace.Workspace
	means Means
	c     filings.Case
}

// Decide records the stages that have ended or are skipped, and returns the next work.
func Decide(ctx context.Context, w *workspace.Workspace, means Means) (Next, error) {
	if w.Run.Status.Final() || w.Run.Status == run.Deferred {
		return Next{RunID: w.Run.ID, Action: Finish}, nil
	}
	if w.Run.Deferral != nil {
		return deferRun(ctx, w, *w.Run.Deferral)
	}
	c, err := w.Case(ctx)
	if err != nil {
		return Next{}, err
	}
	p := planner{w, means, c}
	for i := range w.Team.Stages {
		next, err := p.advance(ctx, i)
		if err == nil && next.Action == Analyse && !next.IsOffline && w.Team.Stages[i].Kind.HasAnalysts() {
			next, err = p.withIndependent(ctx, i, next)
		}
		if err != nil || next.Action != "" {
			next.RunID = w.Run.ID
			return next, err
		}
	}
	return Next{RunID: w.Run.ID, Action: Seal}, nil
}

// advance returns a stage's next work, or nothing once the stage is over.
func (p *planner) advance(ctx context.Context, position int) (Next, error) {
	stage := p.Team.Stages[position]
	record, reached := p.c.Stage(stage.Key)
	if !reached {
		var err error
		if record, err = p.enter(ctx, position); err != nil {
			return Next{}, err
		}
	}
	if record.Status != run.StageRunning {
		return Next{}, nil
	}
	if stage.Kind == team.Triage {
		if action, err := p.triage(ctx); err != nil || action != "" {
			return Next{Action: action}, err
		}
	}
	isOffline := p.isOffline(stage)
	if p.means.CarriesOn && !isOffline {
		return Next{Action: Ask}, nil
	}
	if stage.Kind == team.FirstLook {
		return p.firstLook(ctx, stage, record)
	}
	if record.Mode == "" && len(stage.Agents) > 0 {
		var err error
		if record, err = p.chooseMode(ctx, stage, record); err != nil {
			return Next{}, err
		}
	}
	next := p.work(stage, record)
	switch {
	case next.Action == "":
		record.Status, record.Reason = p.conclude(stage)
		return next, p.end(ctx, record)
	case isOffline:
		return p.offlineWork(next), nil
	}
	return p.withinDailyBudget(ctx, stage, next)
}

func (p *planner) end(ctx context.Context, record run.Stage) error {
	record.Finished = time.Now().UTC()
	return p.save(ctx, record)
}

func (p *planner) enter(ctx context.Context, position int) (run.Stage, error) {
	stage := p.Team.Stages[position]
	record := run.Stage{Key: stage.Key, Kind: string(stage.Kind), Position: position, Status: run.StageRunning, Agents: stage.Agents, Started: time.Now().UTC()}
	failure, err := p.conditionFailure(ctx, stage)
	if err != nil {
		return record, err
	}
	if failure == "" && stage.Kind == team.FirstLook && p.Team.ModelOf(stage, stage.Agents[0], p.Run.Chosen()) == model.Offline {
		failure = "a first look needs a language model"
	}
	if failure != "" {
		record.Status, record.Reason, record.Finished = run.StageSkipped, failure, record.Started
	}
	return record, p.save(ctx, record)
}

func (p *planner) save(ctx context.Context, record run.Stage) error {
	p.c.Stages = append(slices.DeleteFunc(p.c.Stages, func(old run.Stage) bool { return old.Key == record.Key }), record)
	return p.Runs().SaveStage(ctx, p.Run.ID, record)
}

// chooseMode records how a stage's agents take turns, once that can be told. Until then they go one after another.
func (p *planner) chooseMode(ctx context.Context, stage team.Stage, record run.Stage) (run.Stage, error) {
	record.Mode = p.mode(ctx, stage)
	if record.Mode == "" {
		return record, nil
	}
	return record, p.save(ctx, record)
}

// mode resolves auto: one after another if any of the stage's models has a single slot.
func (p *planner) mode(ctx context.Context, stage team.Stage) string {
	if stage.Mode != team.Auto {
		return stage.Mode
	}
	if p.isOffline(stage) {
		return team.Parallel
	}
	ctx, cancel := context.WithTimeout(ctx, p.describingTime())
	defer cancel()
	for _, agent := range stage.Agents {
		traits, known := p.describe(ctx, p.Team.ModelOf(stage, agent, p.Run.Chosen()))
		switch {
		case !known:
			return ""
		case traits.SingleSlot:
			return team.Sequential
		}
	}
	return team.Parallel
}

// describingTime leaves the agents most of the minutes that remain.
func (p *planner) describingTime() time.Duration {
	if end, limited := p.Run.When(1); limited {
		return min(workspace.ShortCallTimeout, time.Until(end)/4)
	}
	return workspace.ShortCallTimeout
}

// describe gives no cause, since a model that cannot be described also fails in the agent's own step, which does.
func (p *planner) describe(ctx context.Context, name string) (traits model.Traits, known bool) {
	if down, err := p.means.Gate.KnownDown(ctx, p.Run, name); down != nil || err != nil {
		return traits, false
	}
	opened, err := p.means.Models.Models(ctx, p.Run, name)
	if err == nil {
		traits, err = opened.Describe(ctx)
	}
	return traits, err == nil
}

// withIndependent adds the analysts of the following stages that wait for nothing that is unfinished.
func (p *planner) withIndependent(ctx context.Context, position int, next Next) (Next, error) {
	if record, _ := p.c.Stage(p.Team.Stages[position].Key); record.Mode != team.Parallel {
		return next, nil
	}
	for i := position + 1; i < len(p.Team.Stages) && p.Team.Stages[i].Kind == team.Analysis; i++ {
		stage := p.Team.Stages[i]
		busy := slices.ContainsFunc(next.Seats, func(seat step.Input) bool { return slices.Contains(stage.Agents, seat.Seat.Agent) })
		if busy || p.waits(stage) || p.isOffline(stage) {
			continue
		}
		more, err := p.advance(ctx, i)
		if err != nil || more.Action == Finish {
			return more, err
		}
		if record, _ := p.c.Stage(stage.Key); record.Mode == team.Parallel {
			next.Seats = append(next.Seats, more.Seats...)
		}
	}
	next.Concurrency = min(len(next.Seats), team.MaxStageAgents)
	return next, nil
}

func (p *planner) waits(stage team.Stage) bool {
	needs := stage.DependsOn
	if condition, err := team.ParseCondition(stage.When); stage.When != "" && err == nil {
		needs = slices.Concat(needs, condition.Stages())
	}
	return slices.ContainsFunc(needs, func(key string) bool {
		record, reached := p.c.Stage(key)
		return !reached || record.Status == run.StageRunning
	})
}

// withinDailyBudget defers a run that is about to make its first call of a language model on a day whose
// budget is spent. A run that has spent more than a first look is let finish.
func (p *planner) withinDailyBudget(ctx context.Context, stage team.Stage, next Next) (Next, error) {
	usesModel := slices.ContainsFunc(stage.Agents, func(agent string) bool { return p.Team.ModelOf(stage, agent, p.Run.Chosen()) != model.Offline })
	begun := slices.ContainsFunc(p.c.Results, func(result filings.Result) bool {
		return result.Model != model.Offline && result.Role != filings.Look
	})
	if !usesModel || begun {
		return next, nil
	}
	if affords, err := p.means.Gate.Affords(ctx, p.Run); err != nil || affords {
		return next, err
	}
	return deferRun(ctx, p.Workspace, run.Deferral{Cause: run.ForBudget, Since: time.Now().UTC()})
}

func deferRun(ctx context.Context, w *workspace.Workspace, why run.Deferral) (Next, error) {
	_, err := w.Runs().Update(ctx, w.Run.ID, func(r *run.Run) error {
		if r.Status == run.Running {
			r.Defer(why)
		}
		return nil
	})
	return Next{RunID: w.Run.ID, Action: Finish}, err
}
