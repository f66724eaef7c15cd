package roles

import (
	"context"
	"slices"

	"tribunal/shared/agent"
	"tribunal/shared/agent/filings"
	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/validate"
	"tribunal/shared/coverage"
	"tribunal/shared/pipeline/step"
	"tribunal/shared/pipeline/workspace"
)

// Reporter has the reporter write one section.
func Reporter(ctx context.Context, w workspace.Room, in step.Input) error {
	s, err := newSession(ctx, w, in)
	if err != nil {
		return err
	}
	key := in.Seat.Part
	var others []reportsection.Section
	if reportsection.SumsUp(key) {
		c, err := w.Case(ctx)
		if err != nil {
			return err
		}
		others = slices.DeleteFunc(c.Sections(s.stage.Key), func(section reportsection.Section) bool { return reportsection.SumsUp(section.Key) })
	}
	_, err = hold(ctx, s, hearing[reportsection.Answer]{
		role: filings.Section, answer: "file_section", about: "File the section. This ends your work.", tools: s.evidenceTools(),
		prompt: func(ctx context.Context, room int) (agent.Prompt, error) {
			return s.sectionPrompt(ctx, room, key, others)
		},
		review: func(checker *validate.Checker, answers []reportsection.Answer, _ agent.Outcome, result *filings.Result) agent.Review {
			latest := answers[len(answers)-1]
			result.Section = &reportsection.Section{Key: key, Paragraphs: latest.Paragraphs, Conveys: latest.Conveys}
			return agent.Review{Findings: checker.Section(*result.Section, s.c.Verdict(), s.c.InForce(), others)}
		},
	})
	return err
}

// sectionPrompt gives the verdict and the claims in place of the pack. All sections share that prefix.
func (s *session) sectionPrompt(ctx context.Context, room int, key string, others []reportsection.Section) (agent.Prompt, error) {
	evidence, err := s.Ledger.Evidence(ctx)
	if err != nil {
		return agent.Prompt{}, err
	}
	shown, err := s.Brief(ctx, evidence)
	shown.Gaps = shown.Number(s.Gaps(evidence, s.c))
	if room > 0 {
		shown = shown.Within(room / 8)
	}
	claims := []prompting.Claim{}
	for _, position := range prompting.PositionsWithin(s.c.Positions(), room/2) {
		claims = append(claims, position.Claims...)
	}
	claims = slices.DeleteFunc(claims, func(c prompting.Claim) bool { return c.RuledAgainst() || s.c.Verdict().Supersedes(c.ID) })
	published := s.c.Verdict()
	published.Model = ""
	// The case has the gaps already. The verdict adds only which of them were answered.
	published.Gaps = slices.DeleteFunc(slices.Clone(published.Gaps), func(gap coverage.Stated) bool { return !gap.Answered() })
	sections := ""
	if len(others) > 0 {
		sections = prompting.SectionsBlock.Block(others)
	}
	return agent.Prompt{
		System: s.Team.Texts["rules"],
		Shared: paragraphs(prompting.CaseBlock.Block(shown), prompting.VerdictBlock.Block(published), prompting.ClaimsBlock.Block(claims), s.Team.Agents[s.speaker.Agent].Prompt),
		Own:    paragraphs(sections, s.Team.Texts["tasks/"+key]),
	}, err
}
