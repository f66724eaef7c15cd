package finished

import (
	"encoding/json"
	"slices"
	"strings"

	"tribunal/shared/evidence/ledger"
	"tribunal/shared/model"
)

// Trail writes the way from the submitted file to a file inside it. It is empty for the submitted file itself.
func (d Run) Trail(path []string) string {
	if len(path) == 0 {
		return ""
	}
	name := d.Summary.SubmittedFile().Name
	if name == "" {
		name = "the submitted file"
	}
	return name + " › " + strings.Join(path, " › ")
}

// Trails returns the distinct trails of the inner files that some entries read.
func (d Run) Trails(ids []string) []string {
	var trails []string
	for _, id := range ids {
		entry, _ := d.Evidence.Get(id)
		if trail := d.Trail(entry.Target.Path); trail != "" && !slices.Contains(trails, trail) {
			trails = append(trails, trail)
		}
	}
	return trails
}

// Output decodes a tool's first output for the sample, and reports whether there is one.
func (d Run) Output(tool string, into any) (ledger.Entry, bool) {
	return d.OutputFor(tool, d.Summary.Sample.SHA256, into)
}

// OutputFor is Output for any file of the run.
func (d Run) OutputFor(tool, sha256 string, into any) (ledger.Entry, bool) {
	for _, entry := range d.Evidence {
		if entry.OK && entry.Tool == tool && entry.Target.SHA256 == sha256 {
			return entry, json.Unmarshal(entry.Output, into) == nil
		}
	}
	return ledger.Entry{}, false
}

// OfAnotherFile reports whether the sandbox report states a hash that is not the sample's.
func (d Run) OfAnotherFile() bool {
	var report struct {
		OtherFile bool `json:"other_file"`
	}
	d.Output("sandbox_sections", &report)
	return report.OtherFile
}

// Replayed reports whether the agents' turns came from a recording.
func (d Run) Replayed() bool { return strings.HasPrefix(d.Summary.Model, model.Replay+":") }

// Authorship says who wrote the run's judgements. Every output carries it.
func (d Run) Authorship() string {
	switch {
	case d.Summary.Label != "" && d.Replayed():
		return "This run is a replay of rule-based agents' turns (" + d.Summary.Label + ")."
	case d.Summary.Label != "":
		return "Rule-based agents wrote this (" + d.Summary.Label + ")."
	case d.Replayed():
		return "This run is a replay of model-written turns (" + d.Summary.Model + "). No model was called."
	}
	var models []string
	for _, conversation := range d.Summary.Conversations {
		if conversation.Model != model.Offline && conversation.Turns > 0 && !slices.Contains(models, conversation.Model) {
			models = append(models, conversation.Model)
		}
	}
	if len(models) == 0 {
		return "No language model answered, so none wrote any of this."
	}
	authors := "Model-written (" + strings.Join(models, ", ") + ")"
	if d.Verdict.Model == model.Offline || slices.ContainsFunc(d.Claims.Filings, func(f Filing) bool { return f.Latest && f.Model == model.Offline }) {
		authors += " in part, with the rest by rule-based agents"
	}
	return authors + ". Code checked that its citations exist and hold the values that it names, and not that its conclusions follow."
}

// Marking is the run's TLP marking, such as "TLP:AMBER". A run without one is amber.
func (d Run) Marking() string {
	if d.Summary.TLP == "" {
		return "TLP:AMBER"
	}
	return "TLP:" + strings.ToUpper(d.Summary.TLP)
}
