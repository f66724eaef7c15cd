package report

import (
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/objection"
	"tribunal/shared/text/literal"
)

// Analyst is an analyst's latest report, with its claims in force.
type Analyst struct {
	Name   string `json:"name"`
	Report string `json:"report,omitempty"`
	// Findings are those that stand against the report.
	Findings []objection.Finding `json:"unresolved,omitempty"`
	Claims   []Claim             `json:"claims,omitempty"`
}

// Claim is an analyst's statement.
type Claim struct {
	ID              string        `json:"id"`
	Text            string        `json:"text"`
	Confidence      *float64      `json:"confidence"`
	Basis           string        `json:"basis"`
	Technique       string        `json:"technique,omitempty"`
	OtherTechniques []string      `json:"other_techniques,omitempty"`
	Ruling          *claim.Ruling `json:"ruling,omitempty"`
	// Withdrawal is the analyst's reason for taking the claim back.
	Withdrawal string `json:"withdrawal,omitempty"`
	// SupersededBy is the claim that the judge put in its place.
	SupersededBy string `json:"superseded_by,omitempty"`
	// ToldIn names the part of the report that has its text word for word.
	ToldIn string `json:"-"`
	Support
}

func (c *composer) analysts() []Analyst {
	var analysts []Analyst
	named := func(name string) *Analyst {
		i := slices.IndexFunc(analysts, func(a Analyst) bool { return a.Name == name })
		if i < 0 {
			i, analysts = len(analysts), append(analysts, Analyst{Name: name})
		}
		return &analysts[i]
	}
	for _, filing := range c.Claims.Filings {
		if analyst := named(filing.Analyst); filing.Latest {
			analyst.Report, analyst.Findings = filing.Report, c.unresolved(claim.ReportOf(filing.Analyst))
		}
	}
	for _, filed := range c.Claims.InForce {
		if filed.RuledAgainst() {
			continue
		}
		analyst, shown := named(filed.Analyst), c.claim(filed)
		shown.Findings, shown.ToldIn = c.unresolved(filed.ID), c.toldIn(filed)
		analyst.Claims = append(analyst.Claims, shown)
	}
	return analysts
}

func (c *composer) toldIn(filed claim.Claim) string {
	if filed.Text != "" && strings.Contains(c.Verdict.Rationale, filed.Text) {
		return "the verdict's reason"
	}
	for _, section := range c.Sections {
		for _, paragraph := range section.Paragraphs {
			if slices.Contains(paragraph.Claims, filed.ID) && strings.Contains(paragraph.Text, filed.Text) {
				return "the section on " + words(section.Key)
			}
		}
	}
	return ""
}

func (c *composer) superseded() (claims []Claim) {
	for _, filed := range c.Claims.InForce {
		if filed.RuledAgainst() {
			shown := c.claim(filed)
			shown.Findings = c.unresolved(filed.ID)
			claims = append(claims, shown)
		}
	}
	for _, replaced := range c.Verdict.Superseded {
		for _, filing := range c.Claims.Filings {
			if filed, found := claim.Find(filing.Claims, replaced.Claim); found && filing.Latest {
				shown := c.claim(filed)
				shown.SupersededBy = replaced.By
				claims = append(claims, shown)
			}
		}
	}
	return claims
}

func (c *composer) claim(filed claim.Claim) Claim {
	support := c.cite(filed.Evidence, literal.In(filed.Text, filed.Indicators...)...)
	return Claim{
		ID: filed.ID, Text: filed.Text, Confidence: filed.Confidence, Basis: c.Basis(filed.IsObserved(), filed.Evidence),
		Technique: filed.Technique, OtherTechniques: filed.OtherTechniques, Ruling: filed.Ruling, Support: support,
	}
}

// Debate is a debate's course.
type Debate struct {
	// Ending says why it ended.
	Ending string  `json:"ending"`
	Rounds []Round `json:"rounds,omitempty"`
}

// Round is one mediation, and what the analysts changed in answer.
type Round struct {
	Number     int        `json:"round"`
	Summary    string     `json:"summary"`
	Agreement  *float64   `json:"agreement"`
	Sycophancy string     `json:"sycophancy,omitempty"`
	Lines      []Line     `json:"lines,omitempty"`
	Questions  []Question `json:"questions,omitempty"`
	Revisions  []Revision `json:"revisions,omitempty"`
}

// Line is a contradiction that the mediator saw.
type Line struct {
	Number        int            `json:"line"`
	Contradiction string         `json:"contradiction"`
	Why           string         `json:"why,omitempty"`
	Analysts      []string       `json:"analysts,omitempty"`
	Blocking      bool           `json:"blocking"`
	Ruling        *debate.Ruling `json:"ruling,omitempty"`
	Support
}

// Question is one that was put to an analyst.
type Question struct {
	Analyst  string `json:"analyst"`
	Question string `json:"question"`
	Answer   string `json:"answer,omitempty"`
	Failure  string `json:"failure,omitempty"`
	Support
}

// Revision is what an analyst changed.
type Revision struct {
	Analyst       string   `json:"analyst"`
	Outcome       string   `json:"outcome"`
	Report        string   `json:"report,omitempty"`
	Removed       []Claim  `json:"removed,omitempty"`
	Added         []Claim  `json:"added,omitempty"`
	DroppedValues []string `json:"dropped_values,omitempty"`
}

func (c *composer) debates() []Debate {
	var debates []Debate
	for _, record := range c.allDebates() {
		shown := Debate{Ending: ending(record)}
		for _, round := range record.Rounds {
			shown.Rounds = append(shown.Rounds, c.round(record, round))
		}
		debates = append(debates, shown)
	}
	return debates
}

func ending(record debate.Record) string {
	after := "It ended after " + count(len(record.Rounds), "round")
	text := "There was no debate"
	switch record.Termination {
	case debate.NothingBlocks:
		text = after + ", with nothing left that blocks"
	case debate.NoChange:
		text = after + ", since no analyst changed a claim"
	case debate.RoundLimit:
		text = after + ", at the limit"
	case debate.MediationFailed:
		text = after + ", since the mediation failed"
	}
	return sentence(joined(": ", text, record.Detail))
}

func (c *composer) round(record debate.Record, round debate.Round) Round {
	shown := Round{Number: round.Number, Summary: round.Summary, Agreement: round.Agreement, Questions: c.questions(round.Questions)}
	if round.Sycophancy != nil {
		shown.Sycophancy = describeSycophancy(round)
	}
	for i, raised := range round.Lines {
		line := c.line(debate.NumberedLine{Number: i + 1, Line: raised})
		for _, standing := range c.Summary.Validation.Unresolved {
			if standing.Stage == record.Stage && standing.Round == round.Number && standing.Subject == fmt.Sprintf("line %d", line.Number) {
				line.Findings = append(line.Findings, standing.Finding)
			}
		}
		ruled := slices.IndexFunc(record.Rulings, func(ruling debate.Ruling) bool { return ruling.Line == line.Number })
		if ruled >= 0 && line.Blocking && round.Number == len(record.Rounds) {
			line.Ruling = &record.Rulings[ruled]
		}
		shown.Lines = append(shown.Lines, line)
	}
	for _, revision := range round.Revisions {
		shown.Revisions = append(shown.Revisions, c.revision(revision))
	}
	return shown
}

func (c *composer) line(line debate.NumberedLine) Line {
	support := c.cite(line.Entries, literal.In(line.Contradiction)...)
	support.Claims = c.claimRefs(line.Claims)
	return Line{Number: line.Number, Contradiction: line.Contradiction, Why: line.Why, Analysts: line.Analysts, Blocking: line.Blocking, Support: support}
}

func (c *composer) questions(asked []debate.Question) []Question {
	var questions []Question
	for _, q := range asked {
		support := c.cite(q.Evidence, literal.In(q.Answer)...)
		support.Findings = q.Unresolved
		questions = append(questions, Question{q.Analyst, q.Question, q.Answer, q.Failure, support})
	}
	return questions
}

func (c *composer) revision(revision debate.Revision) Revision {
	shown := Revision{Analyst: revision.Analyst, Outcome: "kept its position.", Report: revision.Report, DroppedValues: revision.DroppedValues}
	switch {
	case revision.Failure != "":
		shown.Outcome = sentence("filed nothing, and keeps its claims: " + revision.Failure)
	case revision.Changed:
		shown.Outcome = "changed its claims."
	}
	for _, removed := range revision.Removed {
		gone := c.claim(removed)
		if i := slices.IndexFunc(revision.Withdrawn, func(w claim.Withdrawal) bool { return w.ID == removed.ID }); i >= 0 {
			gone.Withdrawal = revision.Withdrawn[i].Reason
		}
		shown.Removed = append(shown.Removed, gone)
	}
	for _, added := range revision.Added {
		shown.Added = append(shown.Added, c.claim(added))
	}
	return shown
}
