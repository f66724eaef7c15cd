// Package verdict holds what the judge states, and what of it is published.
package verdict

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/objection"
	"tribunal/shared/coverage"
	"tribunal/shared/ioc"
)

// FormatVersion is the version of verdict.json.
const FormatVersion = 2

// The verdicts.
const (
	Malware    = "Malware"
	Suspicious = "Suspicious"
	Benign     = "Benign"
)

// Names lists the verdicts, worst first.
var Names = []string{Malware, Suspicious, Benign}

// Severities lists the levels of severity, mildest first.
var Severities = []string{"none", "low", "medium", "high", "critical"}

// Parse returns the usual spelling of a verdict given in any letter case.
func Parse(text string) (string, bool) {
	i := slices.IndexFunc(Names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(text)) })
	if i < 0 {
		return "", false
	}
	return Names[i], true
}

// Stated is the input of file_verdict. Code never changes it.
type Stated struct {
	Verdict    string   `json:"verdict" jsonschema:"Malware, Suspicious or Benign"`
	Confidence *float64 `json:"confidence" jsonschema:"0 to 1"`
	Severity   string   `json:"severity" jsonschema:"none, low, medium, high or critical"`
	Category   string   `json:"category,omitempty" jsonschema:"Such as downloader, stealer or ransomware. Needed unless Benign"`
	Rationale  string   `json:"rationale" jsonschema:"Two to four sentences: what the file is, and what decides it"`
	Evidence   []string `json:"evidence" jsonschema:"ev_ ids behind the rationale"`
	Advice     string   `json:"advice" jsonschema:"One or two sentences: what the reader should do now"`
	NotSeen    string   `json:"not_seen,omitempty" jsonschema:"What was not examined, and how that limits the verdict"`

	OnlyGaps bool        `json:"only_gaps,omitempty" jsonschema:"True if Suspicious for the gaps alone: nothing that was read looks hostile"`
	GapsRead []GapAnswer `json:"gaps_read,omitempty" jsonschema:"Opaque gaps that an analyst read whole"`

	Family           string   `json:"family,omitempty" jsonschema:"Only if an entry names it"`
	FamilyConfidence *float64 `json:"family_confidence,omitempty"`
	FamilyEvidence   []string `json:"family_evidence,omitempty"`

	Techniques []StatedTechnique `json:"techniques,omitempty"`
	Indicators []StatedIndicator `json:"indicators,omitempty" jsonschema:"Values worth blocking or hunting for. None if Benign"`
	Superseded []Superseded      `json:"superseded,omitempty" jsonschema:"Claims that a later, better founded claim replaces"`
}

// NamesFamily reports whether the judge attributed the sample. Words such as "unknown" are no attribution.
func (s Stated) NamesFamily() bool {
	return !slices.Contains([]string{"", "unknown", "none", "n/a", "unattributed", "null"}, strings.ToLower(strings.TrimSpace(s.Family)))
}

// GapAnswer cites the entries in which an analyst read an opaque gap.
type GapAnswer struct {
	Gap      int      `json:"gap" jsonschema:"Its number"`
	Evidence []string `json:"evidence"`
}

// Superseded takes a claim out of force in favour of another.
type Superseded struct {
	Claim string `json:"claim"`
	By    string `json:"by"`
}

// StatedTechnique is a technique with the claims behind it.
type StatedTechnique struct {
	ID     string   `json:"id"`
	Claims []string `json:"claims" jsonschema:"Ids of claims that describe the behaviour"`
}

// StatedIndicator is an indicator with the entries that hold it.
type StatedIndicator struct {
	ioc.Indicator
	Role     string   `json:"role,omitempty" jsonschema:"A few words, such as payload host"`
	ServesAs ioc.Role `json:"serves_as,omitempty" jsonschema:"download_source, command_server, server, link, contact, sender, sender_relay or marker"`
	Evidence []string `json:"evidence"`
}

// Published is verdict.json: the judge's words, with what failed its checks set apart and the reason given.
type Published struct {
	Version int    `json:"version"`
	RunID   string `json:"run_id,omitempty"`
	SHA256  string `json:"sha256,omitempty"`
	// Verdict is null when the run reached none, and Reason then says why.
	Verdict    *string  `json:"verdict"`
	Reason     string   `json:"reason,omitempty"`
	Confidence *float64 `json:"confidence"`
	Severity   string   `json:"severity,omitempty"`
	Category   string   `json:"category,omitempty"`
	Rationale  string   `json:"rationale,omitempty"`
	Evidence   []string `json:"evidence,omitempty"`
	Advice     string   `json:"advice,omitempty"`
	// NotSeen is the judge's own statement. Unseen is what code knows went unexamined.
	NotSeen string   `json:"not_seen,omitempty"`
	Unseen  []string `json:"unseen,omitempty"`
	// Coverage is absent from a verdict of format 1. MoreGaps counts the gaps that are not listed.
	Coverage coverage.State    `json:"coverage,omitempty"`
	Gaps     []coverage.Stated `json:"gaps,omitempty"`
	MoreGaps int               `json:"more_gaps,omitempty"`
	// Retryable is true when any gap, listed or not, might close if the file ran again.
	Retryable bool `json:"retryable,omitempty"`
	// OnlyGaps is true when the file is not cleared for its gaps alone: nothing that was read looks hostile.
	OnlyGaps bool `json:"only_gaps,omitempty"`
	// RulesFound is set when there is no verdict. It is not one.
	RulesFound *RulesFound `json:"rules_found,omitempty"`
	// Withheld is a Benign that the judge stated over a gap. It clears nothing.
	Withheld *Withheld `json:"withheld,omitempty"`

	Family *Family `json:"family"`
	// DroppedFamily is a family that the judge named and that failed its check.
	DroppedFamily     *Dropped     `json:"dropped_family,omitempty"`
	Techniques        []Technique  `json:"techniques"`
	DroppedTechniques []Dropped    `json:"dropped_techniques"`
	Indicators        []Indicator  `json:"indicators"`
	DroppedIndicators []Dropped    `json:"dropped_indicators"`
	Superseded        []Superseded `json:"superseded,omitempty"`

	// Model is the judge's.
	Model string `json:"model,omitempty"`
	// FirstLook is set when a model took one, whether or not it cleared the file.
	FirstLook *Look `json:"first_look,omitempty"`
	// Label is set when no language model took part in the run, or only in a first look that cleared the file.
	Label string `json:"label,omitempty"`
}

// Name returns the verdict, or "" if there is none.
func (p Published) Name() string {
	if p.Verdict == nil {
		return ""
	}
	return *p.Verdict
}

// Withheld is the judge's words for a verdict that is not published.
type Withheld struct {
	Verdict    string   `json:"stated"`
	Confidence *float64 `json:"confidence"`
	Rationale  string   `json:"rationale,omitempty"`
	Evidence   []string `json:"evidence,omitempty"`
	Advice     string   `json:"advice,omitempty"`
	NotSeen    string   `json:"not_seen,omitempty"`
}

// RulesFound is what the offline rules make of a run's evidence.
type RulesFound struct {
	// Level is what the rules alone would call the file: Malware or Suspicious, or empty if they find nothing hostile.
	Level    string   `json:"level,omitempty"`
	Summary  string   `json:"summary"`
	Evidence []string `json:"evidence,omitempty"`
}

// Family is an attribution.
type Family struct {
	Name       string   `json:"name"`
	Aliases    []string `json:"aliases,omitempty"`
	Confidence *float64 `json:"confidence"`
	Evidence   []string `json:"evidence"`
}

// Technique is a published technique. Claims are those of the judge's that describe it.
type Technique struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Tactics  []string `json:"tactics"`
	Claims   []string `json:"claims"`
	Evidence []string `json:"evidence"`
	// Observed is true when one of its claims was seen to happen, and not only read from the file.
	Observed bool `json:"observed"`
}

// Indicator is a published indicator, in its plain form.
type Indicator struct {
	StatedIndicator
	// Observed is true when a sandbox report or a capture shows it in use.
	Observed bool `json:"observed"`
	// Basis is the strongest that its entries bear out. It is absent from a verdict of format 1.
	Basis ioc.Basis `json:"basis,omitempty"`
}

// RoleWords is the judge's own words for the role, or else the usual ones.
func (i Indicator) RoleWords() string { return cmp.Or(i.Role, i.ServesAs.Words()) }

// Standing returns the claims that the judge has not superseded.
func (p Published) Standing(claims []claim.Claim) []claim.Claim {
	return slices.DeleteFunc(slices.Clone(claims), func(c claim.Claim) bool { return p.Supersedes(c.ID) })
}

// Supersedes reports whether the judge took a claim out of force.
func (p Published) Supersedes(id string) bool {
	return slices.ContainsFunc(p.Superseded, func(s Superseded) bool { return s.Claim == id })
}

// Dropped is a technique, an indicator or a family that the judge stated and that is not published.
type Dropped struct {
	// ID is the technique's id, the indicator's value or the family's name.
	ID     string         `json:"id"`
	Code   objection.Code `json:"code"`
	Reason string         `json:"reason"`
}

// None is the verdict.json of a run that reached no verdict.
func None(reason string) Published {
	return Published{
		Version: FormatVersion, Reason: reason,
		Techniques: []Technique{}, DroppedTechniques: []Dropped{}, Indicators: []Indicator{}, DroppedIndicators: []Dropped{},
	}
}
