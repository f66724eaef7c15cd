package finished

import (
	"time"

	"tribunal/shared/agent"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/coverage"
	"tribunal/shared/model"
	"tribunal/shared/run"
	"tribunal/shared/sample"
)

// Summary is run_summary.json.
type Summary struct {
	Version int    `json:"version"`
	RunID   string `json:"run_id"`
	// Verdict is null when there is none, and Reason then says why.
	Verdict *string `json:"verdict"`
	Reason  string  `json:"reason,omitempty"`
	// Label is set when no language model took part.
	Label string `json:"label,omitempty"`

	Submitted time.Time `json:"submitted"`
	Finished  time.Time `json:"finished"`

	Sample sample.Sample `json:"sample"`
	// WrappedIn is the submitted archive, when it held nothing but the sample.
	WrappedIn *sample.Sample  `json:"wrapped_in,omitempty"`
	Children  []sample.Sample `json:"children,omitempty"`
	Custody   run.Custody     `json:"custody"`
	Inputs    Inputs          `json:"inputs"`

	Team           string `json:"team"`
	Model          string `json:"model"`
	FirstLookModel string `json:"first_look_model,omitempty"`
	TLP            string `json:"tlp"`

	Stages []run.Stage `json:"stages"`
	// Conversations says how each agent's work ended, and which entries it read.
	Conversations []Conversation `json:"conversations"`
	// Unseen and the fields below it are those of verdict.json. Coverage is empty in format 1.
	Unseen     []string            `json:"unseen"`
	Coverage   coverage.State      `json:"coverage,omitempty"`
	Gaps       []coverage.Stated   `json:"gaps,omitempty"`
	MoreGaps   int                 `json:"more_gaps,omitempty"`
	OnlyGaps   bool                `json:"only_gaps,omitempty"`
	Retryable  bool                `json:"retryable,omitempty"`
	RulesFound *verdict.RulesFound `json:"rules_found,omitempty"`

	Validation  Validation  `json:"validation"`
	Negotiation Negotiation `json:"negotiation"`
	Usage       Usage       `json:"usage"`
	Versions    Versions    `json:"versions"`
}

// Inputs gives the digests of what came with the sample.
type Inputs struct {
	SandboxReport string `json:"sandbox_report,omitempty"`
	Pcap          string `json:"pcap,omitempty"`
	// Passwords is true if the submitter gave any. They are not recorded.
	Passwords bool `json:"passwords,omitempty"`
}

// Conversation is one agent's work on one task.
type Conversation struct {
	model.Speaker
	Model string    `json:"model"`
	End   agent.End `json:"end"`
	Cause string    `json:"cause,omitempty"`
	// Hurried is true when the run's budget made it finish early.
	Hurried bool     `json:"hurried,omitempty"`
	Turns   int      `json:"turns"`
	Reads   []string `json:"reads,omitempty"`
}

// Validation sums up what the checks found.
type Validation struct {
	// ByCode counts every finding, mended or not.
	ByCode     map[objection.Code]int `json:"by_code"`
	Unresolved []Raised               `json:"unresolved"`
	Retries    []Retry                `json:"retries"`
}

// Leave records a finding that no agent will mend.
func (v *Validation) Leave(raised Raised) {
	v.ByCode[raised.Code]++
	v.Unresolved = append(v.Unresolved, raised)
}

// Retry is a turn that an agent was given to mend something.
type Retry struct {
	model.Speaker
	Codes []objection.Code `json:"codes"`
}

// Negotiation sums up the debate.
type Negotiation struct {
	TerminationReason debate.Termination `json:"termination_reason"`
	Detail            string             `json:"detail,omitempty"`
	// Agreement is the mediator's, after each round.
	Agreement        []*float64 `json:"agreement"`
	Rounds           int        `json:"rounds"`
	StandingDisputes int        `json:"standing_disputes"`
	SycophancyFlags  int        `json:"sycophancy_flags"`
}

// Usage is what the run's model calls used.
type Usage struct {
	run.Spend
	ByAgent map[string]run.Spend `json:"by_agent"`
	ByStage map[string]run.Spend `json:"by_stage"`
	Budget  run.Budget           `json:"budget"`
	// BudgetReached is true when any agent was told to finish early, or was not called.
	BudgetReached bool `json:"budget_reached"`
}

// Versions says what the run was made with. Team, Prompts and Rules are digests.
type Versions struct {
	Tribunal string `json:"tribunal"`
	Team     string `json:"team"`
	Prompts  string `json:"prompts"`
	Rules    string `json:"rules"`
	Attack   string `json:"attack"`
}
