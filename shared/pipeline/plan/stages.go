package plan

import (
	"context"
	"slices"
	"strings"

	"tribunal/shared/agent/filings"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/model"
	"tribunal/shared/pipeline/step"
	"tribunal/shared/run"
	"tribunal/shared/run/team"
)

// work returns what a running stage still needs.
func (p *planner) work(stage team.Stage, record run.Stage) Next {
	switch stage.Kind {
	case team.Debate:
		return p.debate(stage, record)
	case team.Verdict:
		judge := model.Speaker{Stage: stage.Key, Agent: stage.Agents[0]}
		if _, over := p.c.Result(judge); over {
			return Next{}
		}
		return Next{Action: Judge, Seat: judge}
	case team.Report:
		return p.report(stage, record)
	}
	return p.fanOut(Analyse, record, analysts(stage.Key, 0, stage.Agents))
}

// triage submits the sample first, so that the sandbox works while the static steps run.
func (p *planner) triage(ctx context.Context) (Action, error) {
	triage, err := p.Runs().Triage(ctx, p.Run.ID)
	switch {
	case err != nil || triage.Packed || p.Team.Pack == nil:
		return "", err
	case p.means.HasSandbox && p.WantsSandbox(triage), triage.AwaitsSandbox() && triage.StaticPacked:
		return Sandbox, nil
	}
	return Pack, nil
}

func (p *planner) debate(stage team.Stage, record run.Stage) Next {
	_, move := p.c.Follow(stage)
	mediator := model.Speaker{Stage: stage.Key, Agent: stage.Agents[0], Round: move.Round}
	switch {
	case move.Mediate:
		return Next{Action: Mediate, Seat: mediator}
	case move.Rule:
		mediator.Part = filings.RulingsPart
		return Next{Action: Mediate, Seat: mediator}
	}
	// A reviser keeps its own model, so it keeps its own stage's way of taking turns.
	for _, analyst := range move.Revise {
		standing, _ := p.c.Before(mediator).Standing(analyst)
		if own, _ := p.c.Stage(standing.Home); stage.Mode == team.Auto && own.Mode == team.Sequential {
			record.Mode = team.Sequential
		}
	}
	return p.fanOut(Analyse, record, analysts(stage.Key, move.Round, move.Revise))
}

// report writes the independent sections at once, and then those that sum them up.
func (p *planner) report(stage team.Stage, record run.Stage) Next {
	published, claims := p.c.Verdict(), p.c.InForce()
	for _, sumsUp := range []bool{false, true} {
		var seats []model.Speaker
		for _, key := range stage.Sections {
			if reportsection.SumsUp(key) == sumsUp && filings.NothingToSay(key, published, claims) == "" {
				seats = append(seats, model.Speaker{Stage: stage.Key, Agent: stage.Agents[0], Part: key})
			}
		}
		if next := p.fanOut(Report, record, seats); next.Action != "" {
			return next
		}
	}
	return Next{}
}

func analysts(stage string, round int, names []string) []model.Speaker {
	seats := make([]model.Speaker, len(names))
	for i, name := range names {
		seats[i] = model.Speaker{Stage: stage, Agent: name, Round: round}
	}
	return seats
}

// fanOut returns the conversations that are not yet over, or nothing.
func (p *planner) fanOut(action Action, record run.Stage, seats []model.Speaker) Next {
	next := Next{Action: action, Concurrency: 1}
	for _, seat := range seats {
		if _, over := p.c.Result(seat); !over {
			next.Seats = append(next.Seats, step.Input{RunID: p.Run.ID, Seat: seat})
		}
	}
	if len(next.Seats) == 0 {
		return Next{}
	}
	if record.Mode == team.Parallel {
		next.Concurrency = len(next.Seats)
	}
	return next
}

// conclude says how a stage that has no work left went. It failed if none of its agents answered.
func (p *planner) conclude(stage team.Stage) (run.StageStatus, string) {
	own := p.c.Of(stage.Key)
	switch stage.Kind {
	case team.Debate:
		record, _ := p.c.Follow(stage)
		if record.Termination == debate.MediationFailed {
			return run.StageFailed, record.Detail
		}
		return run.StageDone, strings.TrimSuffix(strings.ReplaceAll(string(record.Termination), "_", " ")+": "+record.Detail, ": ")
	case team.Verdict:
		if published := own.Verdict(); published.Verdict == nil {
			return run.StageFailed, published.Reason
		}
	}
	var failures []string
	for _, result := range own.Results {
		if failure := result.Failure(); failure != "" {
			failures = append(failures, result.Agent+": "+failure)
		}
	}
	reason := strings.Join(slices.Compact(slices.Clone(failures)), "; ")
	if len(failures) > 0 && len(failures) == len(own.Results) {
		return run.StageFailed, reason
	}
	return run.StageDone, reason
}
