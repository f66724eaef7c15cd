package report

import (
	"slices"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/text/literal"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

// Support is what a statement rests on, and what code still holds against it.
type Support struct {
	Citations []*Citation `json:"evidence,omitempty"`
	Claims    []ClaimRef  `json:"claims,omitempty"`
	// From leads from the submitted file to each inner file that the cited entries read.
	From     []string            `json:"from,omitempty"`
	Findings []objection.Finding `json:"unresolved,omitempty"`
}

// Citation is one statement's use of one entry.
type Citation struct {
	Entry string `json:"entry_id"`
	// Tool is empty when the ledger has no such entry.
	Tool string `json:"tool,omitempty"`
	// Observed is true for an entry from a sandbox report or a capture.
	Observed bool `json:"observed,omitempty"`
	// Number is its place among the page's citations.
	Number int `json:"-"`

	values []literal.Value
}

// ClaimRef names a claim.
type ClaimRef struct {
	ID      string `json:"id"`
	InForce bool   `json:"in_force"`
}

// cite supports a statement of some values with entries.
func (c *composer) cite(ids []string, values ...literal.Value) Support {
	support := Support{From: c.Trails(ids)}
	for i, id := range ids {
		if slices.Contains(ids[:i], id) {
			continue
		}
		entry, _ := c.Evidence.Get(id)
		citation := &Citation{Entry: id, Tool: entry.Tool, Observed: c.Observes(entry), Number: len(c.citations), values: values}
		c.citations, support.Citations = append(c.citations, citation), append(support.Citations, citation)
	}
	return support
}

func (c *composer) claimRefs(ids []string) []ClaimRef {
	var refs []ClaimRef
	for _, id := range ids {
		filed, found := claim.Find(c.Claims.InForce, id)
		refs = append(refs, ClaimRef{id, found && !filed.RuledAgainst()})
	}
	return refs
}

// unresolved returns the findings that still stand on any of some subjects.
func (c *composer) unresolved(subjects ...string) []objection.Finding {
	var findings []objection.Finding
	for _, raised := range c.Summary.Validation.Unresolved {
		if slices.Contains(subjects, raised.Subject) && !slices.Contains(findings, raised.Finding) {
			findings = append(findings, raised.Finding)
		}
	}
	return findings
}

// Entry is a row of the ledger's index.
type Entry struct {
	ID       string `json:"entry_id"`
	Tool     string `json:"tool"`
	Agent    string `json:"agent"`
	From     string `json:"from,omitempty"`
	Status   string `json:"status"`
	Summary  string `json:"summary"`
	Observed bool   `json:"observed,omitempty"`
	Cited    bool   `json:"cited,omitempty"`
	// Lines are the first of the output's that hold a cited value.
	Lines []string `json:"lines,omitempty"`
}

const (
	maxUncitedEntries = 300
	maxSummary        = 400
)

func (c *composer) entries() []Entry {
	cited := map[string]bool{}
	for _, citation := range c.citations {
		cited[citation.Entry] = true
	}
	isBenign := c.Verdict.Name() == verdict.Benign
	entries, uncited := []Entry{}, 0
	for _, entry := range c.Evidence {
		if !cited[entry.ID] {
			if entry.Status == tools.StatusNotApplicable || isBenign {
				continue
			}
			if uncited++; uncited > maxUncitedEntries {
				continue
			}
		}
		summary := entry.Error
		if entry.OK {
			summary = entry.Facts().Summary
		}
		entries = append(entries, Entry{
			ID: entry.ID, Tool: entry.Tool, Agent: entry.Agent, From: c.Trail(entry.Target.Path), Status: words(string(entry.Status)),
			Summary: printable.Clip(summary, maxSummary), Observed: c.Observes(entry), Cited: cited[entry.ID],
		})
	}
	return entries
}
