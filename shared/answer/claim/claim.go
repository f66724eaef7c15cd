// Package claim holds what analysts file.
package claim

import (
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/ioc"
)

// The bases of a claim.
const (
	// Observed behaviour was recorded by a sandbox or in a capture.
	Observed = "observed"
	// Static behaviour was read from the file.
	Static = "static"
)

// Statement is a claim in the analyst's own words and numbers. Code never changes one.
type Statement struct {
	Text       string   `json:"text" jsonschema:"One checkable statement. Copy values exactly, in double quotes"`
	Confidence *float64 `json:"confidence" jsonschema:"0 to 1"`
	Evidence   []string `json:"evidence" jsonschema:"ev_ ids that hold every value named"`
	Basis      string   `json:"basis" jsonschema:"observed (in a sandbox report or capture) or static (read from the file)"`
	Technique  string   `json:"technique,omitempty" jsonschema:"ATT&CK id, if the text describes that behaviour"`
	// OtherTechniques are for a text that describes several.
	OtherTechniques []string        `json:"other_techniques,omitempty" jsonschema:"More ATT&CK ids that the text describes"`
	Indicators      []ioc.Indicator `json:"indicators,omitempty" jsonschema:"Only values that point to hostile activity"`
	CodeRead        []string        `json:"code_read,omitempty" jsonschema:"Functions whose code you read; cite the entry of each under evidence"`
	// Topic tells the offline reporter where a claim of the offline analysts belongs. Models are not asked for it.
	Topic Topic `json:"topic,omitempty" jsonschema:"-"`
}

// Topic is what a claim is about.
type Topic string

// The topics that a report treats apart.
const (
	// Identity says only what type the file is.
	Identity Topic = "identity"
	// HarmlessAddress says that an address is no indicator.
	HarmlessAddress Topic = "harmless_address"
)

// Techniques lists all that the statement carries.
func (s Statement) Techniques() []string {
	return slices.DeleteFunc(append([]string{s.Technique}, s.OtherTechniques...), func(id string) bool { return strings.TrimSpace(id) == "" })
}

// IsObserved reports whether the analyst says that the behaviour was seen to happen.
func (s Statement) IsObserved() bool { return strings.EqualFold(strings.TrimSpace(s.Basis), Observed) }

// Claim is a Statement under the id that code gave it.
type Claim struct {
	// ID is the analyst's name and a number that the analyst never uses again, such as "static-3".
	ID      string `json:"id"`
	Analyst string `json:"analyst"`
	Statement
	// Ruling is set when a line that named the claim still blocked at the round limit.
	Ruling *Ruling `json:"ruling,omitempty"`
}

// Ruling is the mediator's last word on a line that names a claim.
type Ruling struct {
	Line int `json:"line"`
	// Against is true when the cited entries uphold the line, and so go against the claim.
	Against bool   `json:"against"`
	Reason  string `json:"reason"`
}

// RuledAgainst reports whether the claim lost a ruling. Such a claim supports no technique.
func (c Claim) RuledAgainst() bool { return c.Ruling != nil && c.Ruling.Against }

// Answer is the input of file_claims.
type Answer struct {
	Report    string       `json:"report" jsonschema:"A few sentences: what you examined, what you conclude, what you could not see"`
	Claims    []Statement  `json:"claims" jsonschema:"New or rewritten claims. May be empty"`
	Keep      []string     `json:"keep,omitempty" jsonschema:"When filing again: ids of your earlier claims that stand unchanged"`
	Withdrawn []Withdrawal `json:"withdrawn,omitempty" jsonschema:"When filing again: earlier claims that you take back or rewrite"`
}

// Withdrawal takes a claim back openly.
type Withdrawal struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// Filing is one whole version of an analyst's answer.
type Filing struct {
	Analyst   string       `json:"analyst"`
	Report    string       `json:"report"`
	Claims    []Claim      `json:"claims"`
	Withdrawn []Withdrawal `json:"withdrawn,omitempty"`
	// Numbered is how many ids the analyst has used so far.
	Numbered int `json:"numbered"`
}

// ReportOf is the subject of a finding on an analyst's short report.
func ReportOf(analyst string) string { return analyst + "'s report" }

// InForce returns the claims that count. One without a confidence is recorded, and is not a claim.
func (f Filing) InForce() []Claim {
	return slices.DeleteFunc(slices.Clone(f.Claims), func(c Claim) bool { return c.Confidence == nil })
}

// Find returns the claim with an id.
func Find(claims []Claim, id string) (Claim, bool) {
	i := slices.IndexFunc(claims, func(c Claim) bool { return c.ID == id })
	if i < 0 {
		return Claim{}, false
	}
	return claims[i], true
}

// File makes the filing that follows from an analyst's earlier ones, oldest first, and a new answer.
// A claim that is kept, or filed again word for word, keeps its id. It also returns the ids that the
// answer names and the analyst never filed.
func File(analyst string, earlier []Filing, answer Answer) (Filing, []string) {
	filing := Filing{Analyst: analyst, Report: answer.Report, Claims: []Claim{}, Withdrawn: answer.Withdrawn}
	var known []Claim
	for _, before := range earlier {
		known = append(known, before.Claims...)
		filing.Numbered = max(filing.Numbered, before.Numbered)
	}
	add := func(c Claim) {
		if _, twice := Find(filing.Claims, c.ID); !twice {
			filing.Claims = append(filing.Claims, c)
		}
	}
	var unknown []string
	for _, id := range answer.Keep {
		if kept, found := Find(known, id); found {
			add(kept)
		} else {
			unknown = append(unknown, id)
		}
	}
	for _, withdrawal := range answer.Withdrawn {
		if _, found := Find(known, withdrawal.ID); !found {
			unknown = append(unknown, withdrawal.ID)
		}
	}
	for _, statement := range answer.Claims {
		i := slices.IndexFunc(known, func(c Claim) bool { return c.equal(statement) })
		if i < 0 {
			filing.Numbered++
			i, known = len(known), append(known, Claim{ID: fmt.Sprintf("%s-%d", analyst, filing.Numbered), Analyst: analyst, Statement: statement})
		}
		add(known[i])
	}
	return filing, unknown
}

func (s Statement) equal(t Statement) bool {
	sameConfidence := s.Confidence == t.Confidence || s.Confidence != nil && t.Confidence != nil && *s.Confidence == *t.Confidence
	return s.Text == t.Text && sameConfidence && s.Basis == t.Basis && slices.Equal(s.Techniques(), t.Techniques()) && s.Topic == t.Topic &&
		slices.Equal(s.Evidence, t.Evidence) && slices.Equal(s.Indicators, t.Indicators) && slices.Equal(s.CodeRead, t.CodeRead)
}
