package agent

import (
	"context"
	"errors"
	"fmt"

	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/objection"
	"tribunal/shared/model"
	"tribunal/shared/store"
	"tribunal/shared/text/distinct"
	"tribunal/shared/version"
)

// TranscriptVersion is the version of a transcript's format.
const TranscriptVersion = 1

// Transcript is a conversation as a bundle keeps it.
type Transcript struct {
	Opening
	Turns []Turn `json:"turns"`
}

// Opening is what a conversation starts from.
type Opening struct {
	Version int           `json:"version"`
	Speaker model.Speaker `json:"speaker"`
	Model   string        `json:"model"`
	// ContextTokens is the model's window, or zero for one that is shown everything.
	ContextTokens int              `json:"context_tokens"`
	Tools         []model.ToolSpec `json:"tools"`
	Prompt        Prompt           `json:"prompt"`
	// Hurried is true when the prompt already tells the agent to file at once.
	Hurried bool `json:"hurried,omitempty"`
}

func (o Opening) checkFormat() error {
	return version.CheckFormat("the conversation "+o.Speaker.Conversation(), o.Version, TranscriptVersion)
}

// Turn is what the model said, and what code replied.
type Turn struct {
	Said  Said  `json:"said"`
	Reply Reply `json:"reply"`
}

// Said is the model's side of a turn.
type Said struct {
	model.Response
	// Failure says why the model could not be asked.
	Failure string `json:"failure,omitempty"`
}

// Reply is code's side of a turn.
type Reply struct {
	Blocks    []model.Block       `json:"blocks,omitempty"`
	Findings  []objection.Finding `json:"findings,omitempty"`
	Reads     []string            `json:"reads,omitempty"`
	Questions []debate.Question   `json:"questions,omitempty"`
	Attempt   *Attempt            `json:"attempt,omitempty"`
	// Warning is the lapse that the agent is told of. The same lapse again ends the conversation.
	Warning objection.Code `json:"warning,omitempty"`
	// Told names the notice that tells the agent to file now.
	Told string `json:"told,omitempty"`
	// Reopened replaces the prompt with a shorter one, after an overflow.
	Reopened *Prompt `json:"reopened,omitempty"`
	End      End     `json:"end,omitempty"`
	Cause    string  `json:"cause,omitempty"`
}

// Journal is where a run's conversations are stored. The zero Journal keeps nothing, for those that cost nothing to hold again.
type Journal struct {
	Blobs store.Blobs
	// Prefix ends in a slash.
	Prefix string
}

func (j Journal) openingKey(speaker model.Speaker) string {
	return j.Prefix + speaker.Conversation() + "/opening.json"
}

func (j Journal) turnKey(speaker model.Speaker, turn int, side string) string {
	return fmt.Sprintf("%s%s/%04d-%s.json", j.Prefix, speaker.Conversation(), turn, side)
}

// once loads a value, or makes and stores it. fresh is true if it was made now.
func once[T any](ctx context.Context, blobs store.Blobs, key string, produce func() (T, error)) (value T, fresh bool, err error) {
	if blobs == nil {
		value, err = produce()
		return value, true, err
	}
	if value, err = store.LoadJSON[T](ctx, blobs, key); !errors.Is(err, store.ErrNotFound) {
		return value, false, err
	}
	if value, err = produce(); err != nil {
		return value, false, err
	}
	// What was paid for is stored even if the run is being stopped.
	value, err = store.SaveOnce(context.WithoutCancel(ctx), blobs, key, value)
	return value, true, err
}

// Transcript loads a conversation. The error wraps store.ErrNotFound for one that never opened.
func (j Journal) Transcript(ctx context.Context, speaker model.Speaker) (Transcript, error) {
	opening, err := store.LoadJSON[Opening](ctx, j.Blobs, j.openingKey(speaker))
	if err == nil {
		err = opening.checkFormat()
	}
	transcript := Transcript{Opening: opening, Turns: []Turn{}}
	for number := 1; err == nil; number++ {
		var turn Turn
		if turn.Said, err = store.LoadJSON[Said](ctx, j.Blobs, j.turnKey(speaker, number, "said")); err == nil {
			turn.Reply, err = store.LoadJSON[Reply](ctx, j.Blobs, j.turnKey(speaker, number, "reply"))
			transcript.Turns = append(transcript.Turns, turn)
		}
		if errors.Is(err, store.ErrNotFound) || err == nil && turn.Reply.End != "" {
			return transcript, nil
		}
	}
	return transcript, err
}

// Outcome sums a transcript up.
func (t Transcript) Outcome() Outcome {
	outcome := Outcome{Speaker: t.Speaker, Model: t.Model, Hurried: t.Hurried}
	outcome.Reads = distinct.Append(outcome.Reads, t.Prompt.Reads...)
	for i, turn := range t.Turns {
		outcome.add(i+1, turn)
	}
	if len(outcome.Attempts) > 0 {
		outcome.Unresolved = outcome.Attempts[len(outcome.Attempts)-1].Findings
	} else if outcome.End != "" {
		outcome.Unresolved = t.Turns[len(t.Turns)-1].Reply.Findings
	}
	return outcome
}
