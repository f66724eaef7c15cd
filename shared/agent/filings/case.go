package filings

import (
	"cmp"
	"context"
	"slices"

	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/model"
	"tribunal/shared/run"
	"tribunal/shared/run/team"
	"tribunal/shared/store"
)

// Case is everything that has been filed in a run.
type Case struct {
	Team   team.Team
	Stages []run.Stage
	// Results are in the order of the run: by stage, round, part and agent.
	Results []Result
}

// Load reads a run's case.
func Load(ctx context.Context, records store.Records, runID string, t team.Team) (Case, error) {
	stages, err := run.Store{Records: records}.Stages(ctx, runID)
	if err != nil {
		return Case{}, err
	}
	results, err := loadResults(ctx, records, runID)
	c := Case{Team: t, Stages: stages, Results: results}
	slices.SortFunc(c.Results, func(a, b Result) int {
		return cmp.Or(c.compare(a.Speaker, b.Speaker), cmp.Compare(c.seat(a.Speaker), c.seat(b.Speaker)), cmp.Compare(a.Agent, b.Agent))
	})
	return c, err
}

// compare orders conversations in time. Those that can run at once are equal.
func (c Case) compare(a, b model.Speaker) int {
	return cmp.Or(cmp.Compare(c.Team.Position(a.Stage), c.Team.Position(b.Stage)), cmp.Compare(a.Round, b.Round),
		cmp.Compare(c.phase(a), c.phase(b)), cmp.Compare(a.Part, b.Part))
}

// phase puts a round's mediation, and the questions in it, before its revisions.
func (c Case) phase(s model.Speaker) int {
	if s.Round > 0 && s.Part == "" && c.seat(s) < 0 {
		return 1
	}
	return 0
}

// seat is an agent's place in its stage's list, or -1 for one called in from elsewhere.
func (c Case) seat(s model.Speaker) int {
	return slices.Index(c.Team.Stages[c.Team.Position(s.Stage)].Agents, s.Agent)
}

// Before returns the case as it stood when a conversation began, whatever has been filed since.
func (c Case) Before(speaker model.Speaker) Case {
	c.Results = slices.DeleteFunc(slices.Clone(c.Results), func(r Result) bool { return c.compare(r.Speaker, speaker) >= 0 })
	return c
}

// Of returns the case with only some stages' results.
func (c Case) Of(stages ...string) Case {
	c.Results = slices.DeleteFunc(slices.Clone(c.Results), func(r Result) bool { return !slices.Contains(stages, r.Stage) })
	return c
}

// Result finds a finished conversation.
func (c Case) Result(speaker model.Speaker) (Result, bool) {
	i := slices.IndexFunc(c.Results, func(r Result) bool { return r.Speaker == speaker })
	if i < 0 {
		return Result{}, false
	}
	return c.Results[i], true
}

// Stage finds the record of a stage that the run has reached.
func (c Case) Stage(key string) (run.Stage, bool) {
	i := slices.IndexFunc(c.Stages, func(stage run.Stage) bool { return stage.Key == key })
	if i < 0 {
		return run.Stage{}, false
	}
	return c.Stages[i], true
}

// last returns the last stage of a kind that was reached and not skipped.
func (c Case) last(kind team.Kind) (team.Stage, bool) {
	for _, stage := range slices.Backward(c.Team.Stages) {
		if record, reached := c.Stage(stage.Key); stage.Kind == kind && reached && record.Status != run.StageSkipped {
			return stage, true
		}
	}
	return team.Stage{}, false
}

// lastJudge returns the conversation of the last judge to sit.
func (c Case) lastJudge() (Result, bool) {
	for _, result := range slices.Backward(c.Results) {
		if result.Role == Verdict {
			return result, true
		}
	}
	return Result{}, false
}

// Superseded reports whether a later answer has taken a conversation's place, so that the report does not show it.
func (c Case) Superseded(result Result) bool {
	switch result.Role {
	case Claims:
		standing, _ := c.Standing(result.Agent)
		return len(result.Filings) > 0 && standing.Speaker != result.Speaker
	case Verdict:
		judge, _ := c.lastJudge()
		return judge.Speaker != result.Speaker
	case Look:
		return result.Look == nil || !result.Look.Cleared
	case Section:
		stage, _ := c.reportStage()
		return stage.Key != result.Stage
	}
	return false
}

// Verdict returns the verdict that stands: that of the last judge to sit. If that judge failed there is
// none, whatever an earlier one said.
func (c Case) Verdict() verdict.Published {
	if judge, sat := c.lastJudge(); sat {
		published := verdict.None("the judge gave no verdict: " + judge.Cause)
		if judge.Verdict != nil {
			published = *judge.Verdict
		}
		published.Model = judge.Model
		return published
	}
	for _, stage := range c.Stages {
		if stage.Kind == string(team.Verdict) && stage.Status == run.StageSkipped {
			return verdict.None("the verdict stage was skipped: " + stage.Reason)
		}
	}
	return verdict.None("no judge sat: the team has no verdict stage")
}

// Look returns the last first look, if it filed an answer.
func (c Case) Look() *verdict.Look {
	for _, result := range slices.Backward(c.Results) {
		if result.Role == Look {
			return result.Look
		}
	}
	return nil
}

// Debate returns the record of the last debate.
func (c Case) Debate() debate.Record {
	if stage, held := c.last(team.Debate); held {
		record, _ := c.Follow(stage)
		return record
	}
	return debate.Record{Termination: debate.NotApplicable, Detail: "no debate stage ran", Rounds: []debate.Round{}}
}

// Sections returns the sections that the reporter has filed in a stage.
func (c Case) Sections(stage string) []reportsection.Section {
	var sections []reportsection.Section
	for _, key := range reportsection.Keys {
		for _, result := range c.Results {
			if result.Stage == stage && result.Part == key && result.Section != nil {
				sections = append(sections, *result.Section)
			}
		}
	}
	return sections
}
