// Package filings keeps what a run's agents filed, and says what follows from it: the claims in force,
// the course of the debate, and the verdict that stands.
package filings

import (
	"context"
	"encoding/json"
	"errors"

	"tribunal/shared/agent"
	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/run"
	"tribunal/shared/store"
	"tribunal/shared/version"
)

// Role is what a conversation was for.
type Role string

// The roles of a conversation.
const (
	// Claims is an analyst's first filing, a revision, or a task from a lead.
	Claims    Role = "claims"
	Answer    Role = "answer"
	Mediation Role = "mediation"
	Rulings   Role = "rulings"
	Verdict   Role = "verdict"
	Section   Role = "section"
	Look      Role = "first_look"
)

// RulingsPart is the Part of the mediator's conversation at the round limit.
const RulingsPart = "rulings"

// Result is a finished conversation, with its answer read. At most one of the answers is set.
type Result struct {
	Version int  `json:"version"`
	Role    Role `json:"role"`
	agent.Outcome
	// Filings has one filing for each attempt.
	Filings   []claim.Filing         `json:"filings,omitempty"`
	Reply     *debate.Question       `json:"reply,omitempty"`
	Mediation *debate.Mediation      `json:"mediation,omitempty"`
	Rulings   *debate.Rulings        `json:"rulings,omitempty"`
	Verdict   *verdict.Published     `json:"verdict,omitempty"`
	Section   *reportsection.Section `json:"section,omitempty"`
	Look      *verdict.Look          `json:"first_look,omitempty"`
}

// ResultPrefix starts the sort key of each result.
const ResultPrefix = "result#"

// Save records a result. The first one for a conversation stands.
func Save(ctx context.Context, records store.Records, runID string, result Result) error {
	result.Version = run.FormatVersion
	// The answers as the model gave them are in the transcript, and would double the record.
	attempts := make([]agent.Attempt, len(result.Attempts))
	for i, attempt := range result.Attempts {
		attempts[i] = agent.Attempt{Turn: attempt.Turn, Findings: attempt.Findings}
	}
	result.Attempts = attempts
	raw, err := json.Marshal(result)
	if err != nil {
		return err
	}
	if raw, err = shrink(raw); err != nil {
		return err
	}
	err = records.Create(ctx, store.Key{Partition: run.Partition(runID), Sort: ResultPrefix + result.Conversation()}, raw)
	if errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}

func loadResults(ctx context.Context, records store.Records, runID string) ([]Result, error) {
	found, err := records.Query(ctx, store.Query{Partition: run.Partition(runID), Prefix: ResultPrefix})
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(found))
	for i, record := range found {
		raw, err := expand(record.Value)
		if err == nil {
			results[i], err = version.Decode[Result](record.Sort+" of run "+runID, raw, run.FormatVersion)
		}
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}
