package report

import (
	"slices"
	"strings"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/attack"
	"tribunal/shared/ioc"
	"tribunal/shared/model"
	"tribunal/shared/report/export"
	"tribunal/shared/text/literal"
)

// Headline is the first screen: what it is, how sure, why, and what to do.
type Headline struct {
	// Verdict is null when there is none, and Reason then says why.
	Verdict    *string  `json:"verdict"`
	Reason     string   `json:"reason,omitempty"`
	Confidence *float64 `json:"confidence"`
	Severity   string   `json:"severity,omitempty"`
	Category   string   `json:"category,omitempty"`
	Family     *Family  `json:"family,omitempty"`
	Rationale  string   `json:"rationale,omitempty"`
	Advice     string   `json:"advice,omitempty"`
	NotSeen    string   `json:"not_seen,omitempty"`
	Title      string   `json:"-"`
	// OnlyGaps is true when the file is not cleared for its gaps alone: nothing that was read looks hostile.
	OnlyGaps bool `json:"only_gaps,omitempty"`
	// RulesFound and Withheld stand only where there is no verdict. Neither is one.
	RulesFound *RulesFound `json:"rules_found,omitempty"`
	Withheld   *Withheld   `json:"withheld,omitempty"`
	// FirstLook is set when one cleared the file.
	FirstLook *FirstLook `json:"first_look,omitempty"`
	Support
}

// FirstLook is the reason for which a model cleared the file.
type FirstLook struct {
	Model  string `json:"model"`
	Reason string `json:"reason"`
	Support
}

// RulesFound is what the offline rules make of the evidence.
type RulesFound struct {
	Level   string `json:"level,omitempty"`
	Summary string `json:"summary"`
	Support
}

// Withheld is the judge's words for a verdict that is not published.
type Withheld struct {
	Verdict   string `json:"stated"`
	Rationale string `json:"rationale,omitempty"`
	NotSeen   string `json:"not_seen,omitempty"`
	Support
}

// Tone is the style sheet's class for the first screen.
func (h Headline) Tone() string {
	switch {
	case h.OnlyGaps:
		return "only-gaps"
	case h.Verdict == nil:
		return "undecided"
	}
	return strings.ToLower(*h.Verdict)
}

// Name is the verdict in words.
func (h Headline) Name() string {
	if h.Verdict == nil {
		return "No verdict"
	}
	return *h.Verdict
}

// Family is an attribution.
type Family struct {
	Name       string   `json:"name"`
	Aliases    []string `json:"aliases,omitempty"`
	Confidence *float64 `json:"confidence"`
	Support
}

func (c *composer) headline() Headline {
	v := c.Verdict
	h := Headline{
		Title: v.Title(), Verdict: v.Verdict, Reason: v.Reason, Confidence: v.Confidence, Severity: v.Severity, Category: v.Category,
		Rationale: v.Rationale, Advice: v.Advice, NotSeen: v.NotSeen, OnlyGaps: v.OnlyGaps, Support: c.cite(v.Evidence, literal.In(v.Rationale)...),
	}
	if look := v.FirstLook; look != nil && look.Cleared {
		h.FirstLook = &FirstLook{look.Model, look.Reason, c.cite(look.Evidence, literal.In(look.Reason)...)}
	}
	h.Findings = c.unresolved("verdict", "confidence", "severity", "category", "rationale", "advice", "evidence")
	if v.Model == model.Offline && len(v.Gaps) > 0 {
		h.NotSeen = "" // it only repeats the gaps, which stand beside it
	}
	if found := v.RulesFound; found != nil {
		h.RulesFound = &RulesFound{found.Level, found.Summary, c.cite(found.Evidence, literal.In(found.Summary)...)}
	}
	if said := v.Withheld; said != nil {
		h.Withheld = &Withheld{said.Verdict, said.Rationale, said.NotSeen, c.cite(said.Evidence, literal.In(said.Rationale)...)}
	}
	if family := v.Family; family != nil {
		var names []literal.Value
		for _, name := range append([]string{family.Name}, family.Aliases...) {
			names = append(names, literal.Value{Kind: literal.Quoted, Text: name})
		}
		h.Family = &Family{family.Name, family.Aliases, family.Confidence, c.cite(family.Evidence, names...)}
		h.Family.Findings = c.unresolved("family", family.Name)
	}
	return h
}

// Section is one of the reporter's sections.
type Section struct {
	Key        string              `json:"key"`
	Paragraphs []Paragraph         `json:"paragraphs,omitempty"`
	Note       string              `json:"note,omitempty"`
	Findings   []objection.Finding `json:"unresolved,omitempty"`
}

// Paragraph is the reporter's text. In the execution flow it is a step.
type Paragraph struct {
	Title string `json:"title,omitempty"`
	Text  string `json:"text"`
	Basis string `json:"basis,omitempty"`
	Support
}

func (c *composer) sections() []Section {
	var sections []Section
	for _, written := range c.Sections {
		section := Section{Key: written.Key, Note: written.Note, Findings: c.unresolved(written.Key)}
		describes := slices.Contains([]string{reportsection.ExecutionFlow, reportsection.Functionality, reportsection.CommandAndControl}, written.Key)
		for i, p := range written.Paragraphs {
			paragraph := Paragraph{Title: p.Title, Text: p.Text, Support: c.cite(p.Evidence, literal.In(p.Text)...)}
			paragraph.Claims, paragraph.Findings = c.claimRefs(p.Claims), c.unresolved(reportsection.ParagraphName(written.Key, i))
			if describes {
				paragraph.Basis = c.Basis(p.Observed, p.Evidence)
			}
			section.Paragraphs = append(section.Paragraphs, paragraph)
		}
		sections = append(sections, section)
	}
	return sections
}

// Indicator is a published indicator, in its plain form.
type Indicator struct {
	ioc.Indicator
	Defanged string   `json:"defanged"`
	Role     string   `json:"role,omitempty"`
	ServesAs ioc.Role `json:"serves_as,omitempty"`
	Basis    string   `json:"basis"`
	Support
}

func (c *composer) indicators() []Indicator {
	var indicators []Indicator
	for _, published := range c.Verdict.Indicators {
		support := c.cite(published.Evidence, literal.Of(published.Indicator))
		support.Findings = c.unresolved(published.Value)
		indicators = append(indicators, Indicator{published.Indicator, ioc.Defang(published.Indicator), published.RoleWords(), published.ServesAs, c.BasisOf(published), support})
	}
	return indicators
}

// Dropped is what the judge stated and the checks kept from being published.
type Dropped = verdict.Dropped

func (c *composer) draftNote(drafts []string) string {
	if slices.Contains(drafts, export.YARADraft) || len(c.Verdict.Indicators) == 0 {
		return ""
	}
	return "There is no YARA draft: the sample's own bytes hold no indicator, encoded string, API hash or decoder that ordinary files lack."
}

// Technique is a published technique.
type Technique struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Tactics []string `json:"tactics"`
	Basis   string   `json:"basis"`
	Support

	domain string
}

func (c *composer) techniques() []Technique {
	var techniques []Technique
	for _, published := range c.Verdict.Techniques {
		var values []literal.Value
		for _, id := range published.Claims {
			described, _ := claim.Find(c.Claims.InForce, id)
			values = append(values, literal.In(described.Text, described.Indicators...)...)
		}
		known, _ := c.Attack.Technique(published.ID)
		technique := Technique{ID: published.ID, Name: published.Name, Support: c.cite(published.Evidence, values...), domain: known.Domain}
		technique.Claims, technique.Findings = c.claimRefs(published.Claims), c.unresolved(published.ID)
		technique.Basis = c.Basis(published.Observed, published.Evidence)
		for _, tactic := range c.Attack.Tactics(known.Domain) {
			if slices.Contains(published.Tactics, tactic.ShortName) {
				technique.Tactics = append(technique.Tactics, tactic.Name)
			}
		}
		techniques = append(techniques, technique)
	}
	return techniques
}

// Matrix is a domain's tactics in order: those with a published technique as columns, and the rest by name.
type Matrix struct {
	Columns   []Column
	Untouched []string
}

// Column is one tactic.
type Column struct {
	Tactic     string
	Techniques []Technique
}

func (c *composer) matrices(techniques []Technique) []Matrix {
	var matrices []Matrix
	for _, domain := range []string{attack.Enterprise, attack.Mobile} {
		if !slices.ContainsFunc(techniques, func(t Technique) bool { return t.domain == domain }) {
			continue
		}
		var matrix Matrix
		for _, tactic := range c.Attack.Tactics(domain) {
			others := func(t Technique) bool { return t.domain != domain || !slices.Contains(t.Tactics, tactic.Name) }
			if under := slices.DeleteFunc(slices.Clone(techniques), others); len(under) > 0 {
				matrix.Columns = append(matrix.Columns, Column{tactic.Name, under})
			} else {
				matrix.Untouched = append(matrix.Untouched, tactic.Name)
			}
		}
		matrices = append(matrices, matrix)
	}
	return matrices
}
