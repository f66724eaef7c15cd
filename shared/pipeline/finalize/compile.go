// Package finalize turns an open run into a finished one, and writes and seals its bundle.
package finalize

import (
	"context"
	"io"
	"os"
	"slices"

	"tribunal/shared/report/finished"

	"tribunal/shared/agent"
	"tribunal/shared/agent/filings"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/validate"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/model"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/run"
	"tribunal/shared/run/team"
	"tribunal/shared/version"
)

// Compile gathers a run as it stands.
func Compile(ctx context.Context, w *workspace.Workspace) (finished.Run, error) {
	c, err := w.Case(ctx)
	if err != nil {
		return finished.Run{}, err
	}
	checker, err := w.Checker(ctx)
	if err != nil {
		return finished.Run{}, err
	}
	activities, err := w.Runs().Activities(ctx, w.Run.ID)
	if err != nil {
		return finished.Run{}, err
	}
	published, err := standingVerdict(ctx, w, c, checker.Evidence)
	if err != nil {
		return finished.Run{}, err
	}
	d := finished.Run{
		Verdict: published, Claims: claimsOf(c), Debate: debateOf(c), Sections: c.Narrative(published),
		Evidence: checker.Evidence, Observers: checker.Observers, Attack: checker.Attack, OrdinaryFiles: ordinaryFiles(w.Home),
		OpenSample: func() (io.ReadSeekCloser, error) {
			path, err := w.LocalPath(ctx, w.Run.Sample)
			if err != nil {
				return nil, err
			}
			return os.Open(path)
		},
	}
	d.Verdict.RunID, d.Verdict.SHA256, d.Verdict.Label = w.Run.ID, w.Run.Sample.SHA256, label(c, published)
	d.Verdict.FirstLook = c.Look()
	d.Summary = summarise(d, w.Run, c, activities)
	d.Summary.Children, err = w.Children(ctx)
	return d, err
}

// label says when rule-based agents did the work, and who let the file pass.
func label(c filings.Case, published verdict.Published) string {
	if slices.ContainsFunc(c.Results, func(result filings.Result) bool { return result.Model != model.Offline && result.Role != filings.Look }) {
		return ""
	}
	if look := c.Look(); look != nil && look.Cleared {
		return run.LabelFirstLook
	}
	for _, stage := range c.Team.Stages {
		if record, _ := c.Stage(stage.Key); stage.Kind == team.Verdict && record.Status == run.StageSkipped && published.Verdict != nil {
			return run.LabelScreened
		}
	}
	return run.LabelOffline
}

func claimsOf(c filings.Case) finished.Claims {
	claims := finished.Claims{Version: finished.FormatVersion, InForce: c.Verdict().Standing(c.InForce()), Filings: []finished.Filing{}}
	for _, result := range c.Results {
		standing, _ := c.Standing(result.Agent)
		for i, filing := range result.Filings {
			claims.Filings = append(claims.Filings, finished.Filing{
				Stage: result.Stage, Round: result.Round, Attempt: i + 1, Model: result.Model, Filing: filing, Findings: result.Attempts[i].Findings,
				Latest: standing.Speaker == result.Speaker && i == len(result.Filings)-1,
			})
		}
	}
	return claims
}

func debateOf(c filings.Case) finished.Debate {
	d := finished.Debate{Version: finished.FormatVersion, Record: c.Debate()}
	for _, stage := range c.Team.Stages {
		if record, reached := c.Stage(stage.Key); stage.Kind == team.Debate && stage.Key != d.Stage && reached && record.Status != run.StageSkipped {
			earlier, _ := c.Follow(stage)
			d.Earlier = append(d.Earlier, earlier)
		}
	}
	for _, result := range c.Results {
		if result.Role == filings.Verdict {
			d.JudgeQuestions = append(d.JudgeQuestions, result.Questions...)
		}
	}
	return d
}

func summarise(d finished.Run, r run.Run, c filings.Case, activities []run.Activity) finished.Summary {
	summary := finished.Summary{
		Version: finished.FormatVersion, RunID: r.ID, Verdict: d.Verdict.Verdict, Reason: d.Verdict.Reason, Label: d.Verdict.Label,
		Submitted: r.Created, Finished: r.Finished, Sample: r.Sample, Custody: r.Custody,
		Inputs: finished.Inputs{SandboxReport: r.Inputs.SandboxReport, Pcap: r.Inputs.Pcap, Passwords: r.Inputs.Passwords},
		Team:   r.Team, Model: r.Model, FirstLookModel: r.FirstLookModel, TLP: r.TLP, Stages: c.Stages, Conversations: []finished.Conversation{},
		Unseen: append([]string{}, d.Verdict.Unseen...), Validation: validationOf(c, d.Sections), Negotiation: negotiationOf(d.Debate),
		Coverage: d.Verdict.Coverage, Gaps: d.Verdict.Gaps, MoreGaps: d.Verdict.MoreGaps,
		OnlyGaps: d.Verdict.OnlyGaps, Retryable: d.Verdict.Retryable, RulesFound: d.Verdict.RulesFound,
		Usage: finished.Usage{
			Spend: run.Total(activities), Budget: r.Budget,
			ByAgent: spendBy(activities, func(a run.Activity) string { return a.Agent }),
			ByStage: spendBy(activities, func(a run.Activity) string { return a.Stage }),
		},
		Versions: finished.Versions{
			Tribunal: version.Number, Team: r.TeamDigest, Prompts: c.Team.PromptsDigest(), Rules: r.Inputs.RulesDigest, Attack: d.Attack.Version(),
		},
	}
	if r.Wrapped() {
		summary.WrappedIn = &r.Submitted
	}
	for _, result := range c.Results {
		summary.Conversations = append(summary.Conversations, finished.Conversation{
			Speaker: result.Speaker, Model: result.Model, End: result.End, Cause: result.Cause,
			Hurried: result.Hurried, Turns: result.Calls, Reads: result.Reads,
		})
		summary.Usage.BudgetReached = summary.Usage.BudgetReached || result.Hurried || result.End == agent.OverBudget && result.Calls == 0
	}
	return summary
}

func negotiationOf(d finished.Debate) finished.Negotiation {
	negotiation := finished.Negotiation{TerminationReason: d.Termination, Detail: d.Detail, Agreement: d.Agreements(), Rounds: len(d.Rounds), StandingDisputes: len(d.Standing)}
	for _, round := range d.Rounds {
		if round.Sycophancy != nil {
			negotiation.SycophancyFlags++
		}
	}
	return negotiation
}

func spendBy(activities []run.Activity, key func(run.Activity) string) map[string]run.Spend {
	groups := map[string][]run.Activity{}
	for _, activity := range activities {
		groups[key(activity)] = append(groups[key(activity)], activity)
	}
	totals := map[string]run.Spend{}
	for name, group := range groups {
		totals[name] = run.Total(group)
	}
	return totals
}

func validationOf(c filings.Case, sections []reportsection.Section) finished.Validation {
	validation := finished.Validation{ByCode: map[objection.Code]int{}, Unresolved: []finished.Raised{}, Retries: []finished.Retry{}}
	for _, result := range c.Results {
		for _, raised := range result.Findings {
			validation.ByCode[raised.Code]++
		}
		for _, retry := range result.Retries {
			speaker := result.Speaker
			speaker.Turn = retry.Turn
			validation.Retries = append(validation.Retries, finished.Retry{Speaker: speaker, Codes: retry.Codes})
		}
		// A later answer is checked whole, so it takes over what still stands.
		if c.Superseded(result) {
			continue
		}
		for _, unresolved := range result.Unresolved {
			validation.Unresolved = append(validation.Unresolved, finished.Raised{Speaker: result.Speaker, Finding: unresolved})
		}
		for _, late := range lateFindings(result, sections) {
			validation.Leave(finished.Raised{Speaker: result.Speaker, Finding: late})
		}
	}
	return validation
}

// lateFindings are those that show only once every section is in: one that was never filed, and a clash
// between two that were written at the same time.
func lateFindings(result filings.Result, sections []reportsection.Section) []objection.Finding {
	switch {
	case result.Role != filings.Section:
		return nil
	case result.Section == nil:
		return []objection.Finding{objection.MissingSection.About(result.Part, "The section was never filed: %s.", result.Cause)}
	case reportsection.SumsUp(result.Part):
		return nil
	}
	earlier := slices.DeleteFunc(slices.Clone(sections[:slices.Index(reportsection.Keys, result.Part)]), func(s reportsection.Section) bool { return reportsection.SumsUp(s.Key) })
	return slices.DeleteFunc(validate.Between(*result.Section, earlier), func(f objection.Finding) bool { return slices.Contains(result.Unresolved, f) })
}
