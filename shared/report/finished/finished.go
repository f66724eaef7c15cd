// Package finished is a finished run as one value. The bundle's files, the report and the exports are functions of it.
package finished

import (
	"io"
	"iter"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/attack"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/model"
)

// FormatVersion is the version of claims.json, debate.json and run_summary.json.
const FormatVersion = 2

// Run is everything that a run found and said. All of its text is hostile: a sample or a model wrote it.
type Run struct {
	Summary Summary
	Verdict verdict.Published
	Claims  Claims
	Debate  Debate
	// Sections has each of narrative.Keys, in order.
	Sections []reportsection.Section
	Evidence ledger.Evidence
	// Observers are the tools whose entries record what was observed, and not read from the file.
	Observers []string
	Attack    *attack.Table
	// OpenSample opens the analysed file's bytes, which never enter a bundle.
	OpenSample func() (io.ReadSeekCloser, error)
	// OrdinaryFiles yields the content of each file that a draft rule must not match.
	OrdinaryFiles iter.Seq[string]
}

// Claims is claims.json.
type Claims struct {
	Version int `json:"version"`
	// InForce are each analyst's latest claims, with any ruling on them.
	InForce []claim.Claim `json:"in_force"`
	// Filings are every version that any analyst filed, oldest first.
	Filings []Filing `json:"filings"`
}

// Filing is one version of an analyst's answer.
type Filing struct {
	Stage string `json:"stage"`
	Round int    `json:"round"`
	// Attempt is 2 for the correction of a filing that had findings.
	Attempt int    `json:"attempt"`
	Model   string `json:"model"`
	// Latest is true for the filing whose claims are in force.
	Latest bool `json:"latest"`
	claim.Filing
	Findings []objection.Finding `json:"findings,omitempty"`
}

// Debate is debate.json.
type Debate struct {
	Version int `json:"version"`
	debate.Record
	// Earlier are the debates before the last, in a team that has several.
	Earlier []debate.Record `json:"earlier_debates,omitempty"`
	// JudgeQuestions are those that the judge put to analysts.
	JudgeQuestions []debate.Question `json:"judge_questions,omitempty"`
}

// Raised is a finding with the conversation that it was raised in.
type Raised struct {
	model.Speaker
	objection.Finding
}
