// Package roles seats the agents: for each role it writes the prompt, hands out the tools, checks the
// answer, and records the result.
package roles

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"tribunal/shared/agent"
	"tribunal/shared/agent/filings"
	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/validate"
	"tribunal/shared/model"
	"tribunal/shared/pipeline/step"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/run/team"
	"tribunal/shared/sample"
	"tribunal/shared/tools"
)

// session is one conversation about to be held.
type session struct {
	workspace.Room
	speaker   model.Speaker
	stage     team.Stage
	modelName string
	// c is the case as it stood when the conversation began.
	c        filings.Case
	children []sample.Sample
	*invocation
}

// hearing is what differs between roles.
type hearing[Answer any] struct {
	role   filings.Role
	answer string
	about  string
	prompt func(ctx context.Context, room int) (agent.Prompt, error)
	tools  []agent.Tool
	// review checks the latest of the answers filed so far, and writes what they amount to into result.
	review func(checker *validate.Checker, answers []Answer, sofar agent.Outcome, result *filings.Result) agent.Review
}

func newSession(ctx context.Context, w workspace.Room, in step.Input) (*session, error) {
	position := w.Team.Position(in.Seat.Stage)
	if _, known := w.Team.Agents[in.Seat.Agent]; position < 0 || !known {
		return nil, fmt.Errorf("the team of run %s has no agent %q in a stage %q", w.Run.ID, in.Seat.Agent, in.Seat.Stage)
	}
	c, err := w.Case(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{Room: w, speaker: in.Seat, stage: w.Team.Stages[position], c: c.Before(in.Seat)}
	s.modelName = w.Team.ModelOf(s.stage, in.Seat.Agent, w.Run.Chosen())
	if standing, filed := s.c.Standing(in.Seat.Agent); filed && !s.stage.Kind.HasAnalysts() {
		s.modelName = standing.Model // an analyst called back speaks with the model that it filed with
	}
	s.invocation = &invocation{gaveUp: in.Error != nil}
	s.children, err = w.Children(ctx)
	return s, err
}

// hold runs a conversation to its end and records its result.
func hold[Answer any](ctx context.Context, s *session, h hearing[Answer]) (filings.Result, error) {
	result := filings.Result{Role: h.role}
	reviewed := 0
	review := func(ctx context.Context, sofar agent.Outcome, latest ...json.RawMessage) (agent.Review, error) {
		answers, err := decodeAll[Answer](sofar.Attempts, latest)
		if err != nil {
			return agent.Review{}, err
		}
		checker, err := s.Checker(ctx)
		if err != nil {
			return agent.Review{}, err
		}
		var review agent.Review
		review.Findings = validate.Safely(func() []objection.Finding {
			review = h.review(checker, answers, sofar, &result)
			return review.Findings
		})
		reviewed = len(answers)
		return review, nil
	}
	outcome, err := agent.Run(ctx, s.journal(), agent.Task{
		Speaker: s.speaker, ModelName: s.modelName, Model: s.model(ctx, h.role), Open: h.prompt, Tools: h.tools,
		Effort: effortOf(h.role), Refusal: s.earlierRefusal(h.role),
		Answer: model.ToolSpec{Name: h.answer, Description: h.about, Schema: tools.SchemaOf[Answer]()},
		Check: func(ctx context.Context, answer json.RawMessage, sofar agent.Outcome) (agent.Review, error) {
			return review(ctx, sofar, answer)
		},
		MaxTurns: s.maxTurns(h.role), OneTurn: h.role == filings.Section || h.role == filings.Look, OneCall: h.role == filings.Look,
		Notices: func(name string) string { return s.Team.Texts["notices/"+name] },
		Budget:  func(ctx context.Context) (agent.Pressure, error) { return s.pressure(ctx, h.role) },
		Tally:   s.tally,
	})
	// The answer may have been filed in an earlier attempt at this step.
	if err == nil && reviewed != len(outcome.Attempts) {
		result = filings.Result{Role: h.role}
		_, err = review(ctx, outcome)
	}
	if err != nil {
		return result, err
	}
	result.Outcome = outcome
	return result, filings.Save(ctx, s.Records, s.Run.ID, result)
}

// journal keeps nothing of the offline agents. Their answers follow from the ledger and the rules, and are in the results.
func (s *session) journal() agent.Journal {
	if s.modelName == model.Offline {
		return agent.Journal{}
	}
	return s.Journal()
}

// decodeAll reads answers, and lets unknown fields pass: they do no harm, and a retry costs money.
func decodeAll[Answer any](earlier []agent.Attempt, latest []json.RawMessage) ([]Answer, error) {
	var raw []json.RawMessage
	for _, attempt := range earlier {
		raw = append(raw, attempt.Answer)
	}
	answers := make([]Answer, len(raw)+len(latest))
	for i, input := range append(raw, latest...) {
		err := json.Unmarshal(input, &answers[i])
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
			return nil, fmt.Errorf("%w: %s cannot be a JSON %s", agent.ErrUnreadable, mismatch.Field, mismatch.Value)
		}
		if err != nil {
			return nil, fmt.Errorf("%w: they are not a JSON object", agent.ErrUnreadable)
		}
		// Fields under other names, or wrapped in one, would else pass for an agent that found nothing.
		if reflect.ValueOf(answers[i]).IsZero() {
			return nil, fmt.Errorf("%w: none of its fields is filled in", agent.ErrUnreadable)
		}
	}
	return answers, nil
}

// maxTurns limits analysts and the reporter. Only the run's budget limits the mediator and the judge.
func (s *session) maxTurns(role filings.Role) int {
	const forASmallTask = 4
	switch role {
	case filings.Claims:
		return s.Team.Agents[s.speaker.Agent].MaxTurns
	case filings.Answer, filings.Section:
		return forASmallTask
	}
	return 0
}

// effortOf gives the judge the most thought, and the reporter, who decides nothing, the least.
func effortOf(role filings.Role) model.Effort {
	switch role {
	case filings.Verdict:
		return model.High
	case filings.Section, filings.Look:
		return model.Low
	}
	return model.Medium
}

// earlierRefusal is the cause of a refusal that this agent has met in the run. To call it back with other words
// about the same evidence would be to ask again. The reporter's sections are separate requests.
func (s *session) earlierRefusal(role filings.Role) string {
	for _, result := range s.c.Results {
		if result.Agent == s.speaker.Agent && result.End == agent.Refused && role != filings.Section {
			return result.Cause
		}
	}
	return ""
}

// prompt puts the case and the pack's facts, which all agents share, before an agent's own part.
// The pack gets half of the room whatever the own part takes, so that the shared bytes stay the same.
func (s *session) prompt(ctx context.Context, room int, task string, own ...string) (agent.Prompt, error) {
	evidence, err := s.Ledger.Evidence(ctx)
	if err != nil {
		return agent.Prompt{}, err
	}
	shown, err := s.Brief(ctx, evidence)
	rules := s.Team.Texts["rules"]
	packRoom := 0
	if room > 0 {
		packRoom = max(1, room/2-len(rules))
		shown = shown.Within(packRoom / 3)
	}
	return agent.Prompt{
		System: rules,
		Shared: paragraphs(prompting.CaseBlock.Block(shown), prompting.PackBlock.Block(prompting.Digest(evidence, s.Run.Sample.SHA256, packRoom))),
		Own:    paragraphs(s.Team.Agents[s.speaker.Agent].Prompt, s.lead(), paragraphs(own...), s.Team.Texts["tasks/"+task]),
	}, err
}

func paragraphs(parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		if part != "" && text.Len() > 0 {
			text.WriteString("\n\n")
		}
		text.WriteString(part)
	}
	return text.String()
}
