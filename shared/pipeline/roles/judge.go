package roles

import (
	"context"

	"tribunal/shared/agent"
	"tribunal/shared/agent/filings"
	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/validate"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/coverage"
	"tribunal/shared/evidence/sightings"
	"tribunal/shared/pipeline/step"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/run/team"
)

// Judge has the judge state the verdict, or a model take a first look.
func Judge(ctx context.Context, w workspace.Room, in step.Input) error {
	s, err := newSession(ctx, w, in)
	if err != nil {
		return err
	}
	if s.stage.Kind == team.FirstLook {
		return s.look(ctx)
	}
	_, err = hold(ctx, s, hearing[verdict.Stated]{
		role: filings.Verdict, answer: "file_verdict", about: "State the verdict. This ends your work.", tools: s.benchTools(),
		prompt: func(ctx context.Context, room int) (agent.Prompt, error) {
			gaps, err := s.openGaps(ctx, room)
			if err != nil {
				return agent.Prompt{}, err
			}
			seen, err := s.sightings(ctx, room)
			if err != nil {
				return agent.Prompt{}, err
			}
			return s.prompt(ctx, room, "verdict", s.positions(room), debateSoFar(s.c.Debate()), gaps, seen)
		},
		review: func(checker *validate.Checker, answers []verdict.Stated, _ agent.Outcome, result *filings.Result) agent.Review {
			result.Verdict = new(verdict.None("the judge's verdict could not be checked"))
			published, findings := checker.Verdict(answers[len(answers)-1], s.c.InForce(), s.Gaps(checker.Evidence, s.c))
			result.Verdict = &published
			return agent.Review{Findings: findings}
		},
	})
	return err
}

// sightings gives a judge with unbounded room all the values, also those that the pack's facts leave out.
func (s *session) sightings(ctx context.Context, room int) (string, error) {
	if room > 0 {
		return "", nil
	}
	evidence, err := s.Ledger.Evidence(ctx)
	return prompting.SightingsBlock.Block(sightings.Gather(evidence)), err
}

// openGaps shows the judge what rules out Benign. The case, which all agents share, lacks the agents' own failures.
func (s *session) openGaps(ctx context.Context, room int) (string, error) {
	const roomEach, fewest = 2000, 3
	evidence, err := s.Ledger.Evidence(ctx)
	gaps := prompting.Case{Children: s.children}.Number(s.Gaps(evidence, s.c))
	if err != nil || len(gaps) == 0 {
		return "", err
	}
	most := coverage.MostListed
	if room > 0 {
		most = min(most, max(fewest, room/roomEach))
	}
	return prompting.GapsBlock.Block(prompting.FirstGaps(gaps, most)), nil
}
