package run

import (
	"context"
	"fmt"
	"time"

	"tribunal/shared/model"
	"tribunal/shared/store"
)

// StageStatus is where a stage stands.
type StageStatus string

// The statuses of a stage that the run has reached.
const (
	StageRunning StageStatus = "running"
	StageDone    StageStatus = "done"
	StageSkipped StageStatus = "skipped"
	StageFailed  StageStatus = "failed"
)

// Stage is the record of a stage that the run has reached.
type Stage struct {
	Key  string `json:"key"`
	Kind string `json:"kind"`
	// Position is the stage's place in its team, from zero.
	Position int         `json:"position"`
	Status   StageStatus `json:"status"`
	// Reason says which condition failed, or why the stage did.
	Reason string   `json:"reason,omitempty"`
	Agents []string `json:"agents,omitempty"`
	// Mode is how its analysts ran: parallel or sequential.
	Mode     string    `json:"mode,omitempty"`
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
}

// Activity is the running tally of one conversation.
type Activity struct {
	model.Speaker
	Model string `json:"model"`
	// State is "working", or how the conversation ended.
	State     string    `json:"state"`
	ToolCalls int       `json:"tool_calls"`
	LastTool  string    `json:"last_tool,omitempty"`
	Spend     Spend     `json:"spend"`
	Updated   time.Time `json:"updated"`
}

// Working is the state of a conversation that has not ended.
const Working = "working"

// Spend is what model calls used.
type Spend struct {
	// Calls counts the calls of language models. The offline agents' turns are not counted.
	Calls int `json:"calls"`
	model.Usage
	// Dollars is null only in a run stored by an earlier release, of a model with no known price.
	Dollars *float64 `json:"dollars"`
	// PricedDollars is the part of the cost that is known.
	PricedDollars float64 `json:"priced_dollars"`
	// AssumedPrice is true when a hosted model has no known price, and was charged at a cautious one.
	AssumedPrice bool `json:"assumed_price,omitempty"`
}

// Total sums the spend of conversations.
func Total(activities []Activity) Spend {
	var total Spend
	known := true
	for _, activity := range activities {
		total.Calls += activity.Spend.Calls
		total.Usage = total.Plus(activity.Spend.Usage)
		total.PricedDollars += activity.Spend.PricedDollars
		total.AssumedPrice = total.AssumedPrice || activity.Spend.AssumedPrice
		known = known && activity.Spend.Dollars != nil
	}
	if known {
		total.Dollars = new(total.PricedDollars)
	}
	return total
}

// SaveStage records a stage.
func (s Store) SaveStage(ctx context.Context, id string, stage Stage) error {
	return store.PutJSON(ctx, s.Records, store.Key{Partition: Partition(id), Sort: fmt.Sprintf("%s%03d", StagePrefix, stage.Position)}, stage)
}

// Stages returns the stages that a run has reached, in the team's order.
func (s Store) Stages(ctx context.Context, id string) ([]Stage, error) {
	return store.QueryJSON[Stage](ctx, s.Records, store.Query{Partition: Partition(id), Prefix: StagePrefix})
}

// SaveActivity records a conversation's tally. It is a whole count, so saving it twice adds nothing.
func (s Store) SaveActivity(ctx context.Context, id string, activity Activity) error {
	return store.PutJSON(ctx, s.Records, store.Key{Partition: Partition(id), Sort: ActivityPrefix + activity.Conversation()}, activity)
}

// Activities returns the tallies of a run's conversations.
func (s Store) Activities(ctx context.Context, id string) ([]Activity, error) {
	return store.QueryJSON[Activity](ctx, s.Records, store.Query{Partition: Partition(id), Prefix: ActivityPrefix})
}
