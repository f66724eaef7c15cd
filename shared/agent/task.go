// Package agent runs one conversation: a model calls tools until it files an answer, code checks the
// answer, and the model gets one chance to mend it.
//
// Each model turn is stored before it is acted on, and each reply before it is sent, so a conversation
// can be stopped anywhere and run again without paying for a turn twice.
package agent

import (
	"context"
	"encoding/json"
	"errors"

	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/objection"
	"tribunal/shared/model"
)

// ErrPaused means that the step's time is nearly up, or that the run must wait for its model. Running the task
// again goes on where it stopped.
var ErrPaused = errors.New("paused until a later step")

// ErrOutOfTime is a model's error that ends a conversation as OverBudget.
var ErrOutOfTime error = &model.Error{Message: causeMinutes}

// Task is one conversation.
type Task struct {
	Speaker   model.Speaker
	ModelName string
	// Model's errors of the kind model.BadRequest end the conversation. Run returns any other.
	Model  model.Model
	Effort model.Effort
	// Refusal is the cause of an earlier refusal that stands for this conversation too. The model is then not asked.
	Refusal string
	// Open writes the prompt, in about room bytes if room is not zero. It is called again, with less room,
	// if the model's window overflows.
	Open  func(ctx context.Context, room int) (Prompt, error)
	Tools []Tool
	// Answer is the tool through which the agent files.
	Answer model.ToolSpec
	// Check says what is wrong with an answer, given the conversation so far. It returns ErrUnreadable,
	// wrapped, for one that does not fit the answer's type.
	Check func(ctx context.Context, answer json.RawMessage, sofar Outcome) (Review, error)
	// MaxTurns is the turn after which the agent is told to file. Zero sets no limit.
	MaxTurns int
	// OneTurn marks a task that rarely takes a second turn, whose own part is therefore not worth caching.
	OneTurn bool
	// OneCall ends the conversation after its first turn, whatever that holds.
	OneCall bool
	// Notices are the loop's own words, by name.
	Notices func(name string) string
	// Budget says how near the run is to its budget.
	Budget func(ctx context.Context) (Pressure, error)
	// Tally is told of the conversation so far, after each new turn.
	Tally func(ctx context.Context, sofar Outcome) error
}

// ErrUnreadable marks an answer that cannot be read at all.
var ErrUnreadable = errors.New("the arguments do not fit the tool")

// Prompt opens a conversation. System and Shared are the same, byte for byte, for agents that can share a cache.
type Prompt struct {
	System string `json:"system"`
	Shared string `json:"shared"`
	Own    string `json:"own"`
	// Reads are the entries whose text the prompt holds.
	Reads []string `json:"reads,omitempty"`
}

// Review is what code says of an answer.
type Review struct {
	Findings []objection.Finding
	// Aid goes to the agent with the findings.
	Aid string
}

// Tool is something that an agent can call besides filing.
type Tool struct {
	model.ToolSpec
	// Run returns an error only for a fault of the pipeline. A bad call is a ToolReply with a finding.
	Run func(ctx context.Context, call ToolCall) (ToolReply, error)
}

// ToolCall is one call of a Tool.
type ToolCall struct {
	// Turn and Index, with the conversation, identify the call across retries.
	Turn, Index int
	Input       json.RawMessage
	// Room is about how many bytes the reply may have. Zero sets no limit.
	Room int
}

// ToolReply answers a ToolCall.
type ToolReply struct {
	Text    string
	IsError bool
	// Read is the entry that the reply shows.
	Read     string
	Finding  *objection.Finding
	Question *debate.Question
}

// Reject is the reply to a bad call.
func Reject(problem objection.Finding) ToolReply {
	return ToolReply{Text: problem.Message, IsError: true, Finding: &problem}
}

// Pressure is how near a run is to its budget, for one agent.
type Pressure int

// The levels of pressure.
const (
	Free Pressure = iota
	// Finish tells the agent to file now.
	Finish
	// Stop allows no further call.
	Stop
)

// End says how a conversation ended.
type End string

// The ways in which a conversation ends. One that has filed stands by its answer, however it then ends.
const (
	Answered  End = "answered"
	Refused   End = "refused"
	Cut       End = "cut"
	NoAnswer  End = "no_answer"
	Repeating End = "repeating"
	OutOfRoom End = "context_overflow"
	// OverBudget also ends an analyst that was twice told to file at its turn limit and did not.
	OverBudget End = "over_budget"
	Failed     End = "failed"
)

// Outcome is the record of a conversation, or of its course so far.
type Outcome struct {
	model.Speaker
	Model string `json:"model"`
	End   End    `json:"end,omitempty"`
	// Cause says why a conversation ended in any way but Answered.
	Cause string `json:"cause,omitempty"`
	// Attempts are the answers filed: one, or two if the first had findings. The last stands.
	Attempts []Attempt `json:"attempts,omitempty"`
	// Findings are all that were raised, and Unresolved those that were never mended.
	Findings   []objection.Finding `json:"findings,omitempty"`
	Unresolved []objection.Finding `json:"unresolved,omitempty"`
	Retries    []Retry             `json:"retries,omitempty"`
	Reads      []string            `json:"reads,omitempty"`
	Questions  []debate.Question   `json:"questions,omitempty"`
	// Hurried is true when the run's budget made the agent finish early.
	Hurried   bool        `json:"hurried,omitempty"`
	Calls     int         `json:"calls"`
	ToolCalls int         `json:"tool_calls"`
	LastTool  string      `json:"last_tool,omitempty"`
	Usage     model.Usage `json:"usage"`
}

// Attempt is one filed answer, as the model gave it, with what was wrong with it.
type Attempt struct {
	Turn     int                 `json:"turn"`
	Answer   json.RawMessage     `json:"answer"`
	Findings []objection.Finding `json:"findings,omitempty"`
}

// Retry is a turn that an agent was given to mend something.
type Retry struct {
	Turn  int              `json:"turn"`
	Codes []objection.Code `json:"codes"`
}

// Unavailable wraps a model's passing fault. The workflow retries it by name, and then goes on without the agent.
type Unavailable struct{ Cause error }

func (u *Unavailable) Error() string { return u.Cause.Error() }
func (u *Unavailable) Unwrap() error { return u.Cause }

// ErrorName is the name that the workflow's Retry and Catch match.
func (*Unavailable) ErrorName() string { return "ModelUnavailable" }
