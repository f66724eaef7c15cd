package roles

import (
	"context"

	"tribunal/shared/agent"
	"tribunal/shared/agent/filings"
	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/validate"
	"tribunal/shared/pipeline/step"
	"tribunal/shared/pipeline/workspace"
)

// Mediator has the mediator list a round's contradictions or, at the round limit, rule on those that still block.
func Mediator(ctx context.Context, w workspace.Room, in step.Input) error {
	s, err := newSession(ctx, w, in)
	if err != nil {
		return err
	}
	record, _ := s.c.Follow(s.stage)
	if in.Seat.Part == filings.RulingsPart && len(record.Rounds) > 0 {
		return s.rule(ctx, record.Rounds[len(record.Rounds)-1].Blocking())
	}
	return s.mediate(ctx, record)
}

func (s *session) mediate(ctx context.Context, record debate.Record) error {
	_, readBefore := s.c.History(s.speaker.Agent)
	_, err := hold(ctx, s, hearing[debate.Mediation]{
		role: filings.Mediation, answer: "file_mediation", about: "File the contradictions that stand. This ends the round.", tools: s.benchTools(),
		prompt: func(ctx context.Context, room int) (agent.Prompt, error) {
			return s.prompt(ctx, room, "mediation", s.positions(room), debateSoFar(record))
		},
		review: func(checker *validate.Checker, answers []debate.Mediation, sofar agent.Outcome, result *filings.Result) agent.Review {
			result.Mediation = &answers[len(answers)-1]
			return agent.Review{Findings: checker.Mediation(*result.Mediation, s.c.Filings(), append(readBefore, sofar.Reads...))}
		},
	})
	return err
}

func (s *session) rule(ctx context.Context, blocking []debate.NumberedLine) error {
	_, err := hold(ctx, s, hearing[debate.Rulings]{
		role: filings.Rulings, answer: "file_rulings", about: "File a ruling on each line. This ends the debate.", tools: s.evidenceTools(),
		prompt: func(ctx context.Context, room int) (agent.Prompt, error) {
			entries, reads, err := s.showAll(ctx, citedBy(blocking), room/4)
			if err != nil {
				return agent.Prompt{}, err
			}
			prompt, err := s.prompt(ctx, room, "rulings", prompting.LinesBlock.Block(blocking), s.claimsNamed(blocking, ""), entries)
			prompt.Reads = reads
			return prompt, err
		},
		review: func(checker *validate.Checker, answers []debate.Rulings, _ agent.Outcome, result *filings.Result) agent.Review {
			result.Rulings = &answers[len(answers)-1]
			return agent.Review{Findings: append(validate.Rulings(*result.Rulings, blocking), checker.RulingValues(*result.Rulings, s.c.Filings())...)}
		},
	})
	return err
}

func (s *session) positions(room int) string {
	return prompting.PositionsBlock.Block(prompting.PositionsWithin(s.c.Positions(), room*3/4))
}

func debateSoFar(record debate.Record) string {
	if len(record.Rounds) == 0 && record.Termination == "" {
		return ""
	}
	return prompting.DebateBlock.Block(prompting.DebateOf(record))
}
