// Package team reads and checks teams: the stages of a run, their agents and their conditions.
package team

import (
	"encoding/json"
	"slices"
	"strings"

	"tribunal/shared/answer/debate"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/run/pack"
	"tribunal/shared/text/distinct"
)

// FormatVersion is the version of team files, and of the copy that a run keeps.
const FormatVersion = 1

// Kind is what a stage does.
type Kind string

// The kinds of stage.
const (
	// Triage runs the pack, and then its own analysts if it has any.
	Triage   Kind = "triage"
	Analysis Kind = "analysis"
	Debate   Kind = "debate"
	Verdict  Kind = "verdict"
	Report   Kind = "report"
	// FirstLook gives a model one call, in which it lets the verdict before it stand or sends the file on.
	FirstLook Kind = "first_look"
)

// HasAnalysts reports whether the agents of such a stage file claims.
func (k Kind) HasAnalysts() bool { return k == Triage || k == Analysis }

// How a stage's analysts take turns.
const (
	// Auto is Parallel on a hosted API, and Sequential on a single-slot server.
	Auto       = "auto"
	Parallel   = "parallel"
	Sequential = "sequential"
)

// How much an analyst is shown of the stages that it depends on.
const (
	InjectNone     = "none"
	InjectFindings = "findings"
	// InjectFull adds each analyst's report to its claims.
	InjectFull = "full"
)

// DelegatePrefix starts the name of a tool that hands a task to another agent: ask_static.
const DelegatePrefix = "ask_"

// Team is a checked team with its prompts and its pack written in, so that a run is not changed by later edits.
type Team struct {
	Version     int    `json:"version"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Stages are in an order in which each follows those that it depends on.
	Stages []Stage          `json:"stages"`
	Agents map[string]Agent `json:"agents"`
	Pack   pack.Steps       `json:"pack"`
	// Texts are the prompts that belong to no one agent, by their path under prompts without ".md".
	Texts map[string]string `json:"texts"`
}

// Stage is one step of a team.
type Stage struct {
	Key            string   `json:"key"`
	Kind           Kind     `json:"kind"`
	Agents         []string `json:"agents,omitempty"`
	DependsOn      []string `json:"depends_on,omitempty"`
	When           string   `json:"when,omitempty"`
	Mode           string   `json:"mode"`
	InjectUpstream string   `json:"inject_upstream"`
	// Model overrides the run's model and the agents' own, for this stage.
	Model  string       `json:"model,omitempty"`
	Debate debate.Rules `json:"debate,omitzero"`
	// Sections are those that a report stage has the reporter write.
	Sections []string `json:"sections,omitempty"`
}

// Agent is a prompt with tools.
type Agent struct {
	Prompt string   `json:"prompt"`
	Tools  []string `json:"tools"`
	Model  string   `json:"model,omitempty"`
	// MaxTurns is the turn at which an analyst is told to file.
	MaxTurns int `json:"max_turns"`
}

// Delegates lists the agents to which this one can hand a task.
func (t Team) Delegates(agent string) []string {
	var delegates []string
	for _, tool := range t.Agents[agent].Tools {
		name, asks := strings.CutPrefix(tool, DelegatePrefix)
		if _, known := t.Agents[name]; asks && known {
			delegates = append(delegates, name)
		}
	}
	return delegates
}

// Position returns a stage's place in the team, or -1.
func (t Team) Position(key string) int {
	return slices.IndexFunc(t.Stages, func(stage Stage) bool { return stage.Key == key })
}

// Chosen are a run's models. Without one of its own, a first look takes the main one.
type Chosen struct{ Main, FirstLook string }

// ModelOf returns the model of an agent in a stage, given the run's. The mediator runs on the judge's.
func (t Team) ModelOf(stage Stage, agent string, chosen Chosen) string {
	switch own := t.Agents[agent].Model; {
	case stage.Model != "":
		return stage.Model
	case own != "":
		return own
	case stage.Kind == FirstLook && chosen.FirstLook != "":
		return chosen.FirstLook
	case stage.Kind == Debate:
		for _, later := range t.Stages[t.Position(stage.Key)+1:] {
			if later.Kind == Verdict {
				return t.ModelOf(later, later.Agents[0], chosen)
			}
		}
	}
	return chosen.Main
}

// Models lists every model that the team may call, given the run's.
func (t Team) Models(chosen Chosen) []string {
	var models []string
	for _, stage := range t.Stages {
		for _, agent := range stage.Agents {
			for _, speaker := range append(t.Delegates(agent), agent) {
				models = append(models, t.ModelOf(stage, speaker, chosen))
			}
		}
	}
	return distinct.Sorted(models)
}

// Digest identifies the team with its prompts and its pack.
func (t Team) Digest() string { return digest(t) }

// PromptsDigest identifies the team's prompts alone.
func (t Team) PromptsDigest() string {
	prompts := map[string]string{}
	for name, agent := range t.Agents {
		prompts[name] = agent.Prompt
	}
	return digest([]map[string]string{prompts, t.Texts})
}

func digest[T any](value T) string {
	raw, _ := json.Marshal(value) // plain data cannot fail to encode
	return ledger.Digest(raw)
}
