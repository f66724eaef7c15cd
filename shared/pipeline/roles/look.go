package roles

import (
	"context"
	"fmt"

	"tribunal/shared/agent"
	"tribunal/shared/agent/filings"
	"tribunal/shared/agent/firstlook"
	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/validate"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/model"
)

// look gives a model one call in which to clear the file or send it on.
func (s *session) look(ctx context.Context) error {
	subject, err := s.FirstLook(ctx)
	if err != nil {
		return err
	}
	digest, _ := subject.Digest() // the plan seats nobody when something is left out
	_, err = hold(ctx, s, hearing[verdict.StatedLook]{
		role: filings.Look, answer: "file_first_look", about: "Clear the file, or send it on. This ends your work.",
		prompt: func(_ context.Context, room int) (agent.Prompt, error) {
			shown := firstlook.Block.Block(digest)
			if room > 0 && len(shown) > room {
				return agent.Prompt{}, &model.Error{Message: fmt.Sprintf("the digest of %d bytes does not fit the model's context window", len(shown))}
			}
			return agent.Prompt{System: s.Team.Agents[s.speaker.Agent].Prompt, Own: shown, Reads: digest.Entries()}, nil
		},
		review: func(checker *validate.Checker, answers []verdict.StatedLook, _ agent.Outcome, result *filings.Result) agent.Review {
			look, findings := checker.Look(answers[len(answers)-1], digest.Entries())
			look.Model = s.modelName
			result.Look = &look
			return agent.Review{Findings: findings}
		},
	})
	return err
}

// lead shows the team why a first look sent the file on.
func (s *session) lead() string {
	look := s.c.Look()
	if look == nil || look.Decision != verdict.SendOn {
		return ""
	}
	return prompting.LeadBlock.Block(look.StatedLook)
}
