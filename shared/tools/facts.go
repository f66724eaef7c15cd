package tools

import (
	"slices"

	"tribunal/shared/coverage"
	"tribunal/shared/detect"
	"tribunal/shared/ioc"
	"tribunal/shared/sample"
	"tribunal/shared/text/printable"
)

// Facts is the part of an output that every tool shares. Embed it as the first field.
// Prompts, the offline agents and the report read Facts; the rest of an output is read on demand.
type Facts struct {
	// Summary is one plain sentence of at most about 300 characters.
	Summary string `json:"summary"`
	// Traits are the notable things that the tool saw. They are facts, not judgements.
	Traits     []detect.Trait `json:"traits,omitempty"`
	Indicators []ioc.Sighting `json:"indicators,omitempty"`
	// Anomalies are malformed structures that the tool read past.
	Anomalies []string `json:"anomalies,omitempty"`
	// Unseen words the gaps. Miss adds to both.
	Unseen []string `json:"unseen,omitempty"`
	// Gaps are the content that the tool could not examine. A list that was merely shortened for display is no gap.
	Gaps []coverage.Gap `json:"gaps,omitempty"`
	// AgentSupplied names what the output rests on that the agent chose and the file does not vouch for, such as "key".
	// The checks take no value from such an output.
	AgentSupplied string `json:"agent_supplied,omitempty"`
}

// MarkSupplied says that the output rests on something of the agent's, and what would make evidence instead.
// Call it last: it drops the traits and indicators, which are no facts about the file.
func (f *Facts) MarkSupplied(what, remedy string) {
	f.AgentSupplied, f.Traits, f.Indicators = what, nil, nil
	f.Summary += " The " + what + " is yours, and is not seen to be the file's, so this result is no evidence; " + remedy + "."
}

// Miss records gaps, each once.
func (f *Facts) Miss(gaps ...coverage.Gap) {
	for _, gap := range gaps {
		if line := gap.String(); !slices.Contains(f.Unseen, line) {
			f.Unseen = append(f.Unseen, line)
			f.Gaps = append(f.Gaps, gap)
		}
	}
}

// MaxTraitValues is how many values Observe keeps for one trait.
const MaxTraitValues = 5

const maxWhereBytes = 300

// Observe adds a trait, or more values to one that is there. The first place given for it stays.
// Values are clipped to valueBytes, and empty or repeated ones are left out.
func (f *Facts) Observe(id, where string, valueBytes int, values ...string) {
	f.ObserveUpTo(MaxTraitValues, id, where, valueBytes, values...)
}

// ObserveUpTo is Observe with another bound on the number of values.
func (f *Facts) ObserveUpTo(most int, id, where string, valueBytes int, values ...string) {
	at := slices.IndexFunc(f.Traits, func(t detect.Trait) bool { return t.ID == id })
	if at < 0 {
		at, f.Traits = len(f.Traits), append(f.Traits, detect.Trait{ID: id, Where: printable.Clip(where, maxWhereBytes)})
	}
	trait := &f.Traits[at]
	for _, value := range values {
		if len(trait.Values) >= most {
			return
		}
		value = printable.Clip(value, valueBytes)
		if value != "" && !slices.Contains(trait.Values, value) {
			trait.Values = append(trait.Values, value)
		}
	}
}

// Tree is the part of the output of `unpack` that the pipeline acts on.
type Tree struct {
	// Children are the files chosen for a pack of their own. Their bytes are at File.ChildPath.
	Children []sample.Sample `json:"children,omitempty"`
	// Wrapped is the digest of the one child that stands for the whole, when an archive merely wraps it.
	Wrapped string `json:"wrapped,omitempty"`
	// PassedOver counts the files that can act or that hold an address, and for which no pack was left. unpack has scanned them.
	PassedOver int `json:"passed_over,omitempty"`
	// Account says what became of every byte. It is absent from the entries of format 1.
	Account *coverage.Account `json:"account,omitempty"`
	// Held is every distinct file inside, listed or not, by which a purge finds the files that hold a sample.
	Held sample.Prints `json:"held,omitempty"`
}
