// Package apitypes declares what the API's requests and responses hold, where the domain has no type of its own for it.
package apitypes

import (
	"cmp"

	"tribunal/shared/run"
	"tribunal/shared/service/notify"
	"tribunal/shared/service/search"
)

// Choices are what a caller may choose for a run. None of them is a path or an address.
type Choices struct {
	Team           string   `json:"team,omitempty" maxLength:"100" doc:"The name of one of /v1/teams."`
	Model          string   `json:"model,omitempty" maxLength:"300" doc:"One of the models of /v1/teams."`
	TLP            string   `json:"tlp,omitempty" maxLength:"20" doc:"clear, green, amber, amber+strict or red."`
	Urgent         bool     `json:"urgent,omitempty" doc:"Go before bulk work, on the reserved slots and budget."`
	Passwords      []string `json:"passwords,omitempty" maxItems:"100" doc:"To try on archives. They enter no bundle and no log."`
	SandboxReport  string   `json:"sandbox_report,omitempty" pattern:"^[0-9a-f]{32}$" doc:"The upload of a CAPE or Triage report, or of Sysmon events."`
	Pcap           string   `json:"pcap,omitempty" pattern:"^[0-9a-f]{32}$" doc:"The upload of a capture."`
	CaseID         string   `json:"case_id,omitempty" maxLength:"1024"`
	IdempotencyKey string   `json:"idempotency_key,omitempty" maxLength:"1024" doc:"The same request by the same caller then returns the first answer."`
}

// Submission asks for a run.
type Submission struct {
	UploadID string `json:"upload_id,omitempty" pattern:"^[0-9a-f]{32}$" doc:"The upload of the file. Give this or sha256."`
	SHA256   string `json:"sha256,omitempty" pattern:"^[0-9a-fA-F]{64}$" doc:"A file that is stored already."`
	Name     string `json:"name,omitempty" doc:"The file's name, which is only shown."`
	Choices
	Force bool `json:"force,omitempty" doc:"Start a run even if one could be reused."`
}

// RunQuery selects runs. Every field that is set must match, in any letter case.
type RunQuery struct {
	Status    string `query:"status" maxLength:"20" doc:"queued, running, deferred, completed, no_verdict, failed, cancelled or refused."`
	Verdict   string `query:"verdict" maxLength:"20" doc:"The one in force: Malware, Suspicious, Benign or none."`
	Coverage  string `query:"coverage" maxLength:"20" doc:"Whether all of the file was read: complete, partial or not_recorded."`
	Team      string `query:"team" maxLength:"100"`
	Name      string `query:"name" maxLength:"1024" doc:"A part of the file's name."`
	Hash      string `query:"hash" maxLength:"64" doc:"The MD5, SHA-1 or SHA-256 of the file, or of one inside it."`
	Family    string `query:"family" maxLength:"200"`
	Technique string `query:"technique" maxLength:"20" doc:"An ATT&CK id, which also finds its sub-techniques."`
	Indicator string `query:"indicator" maxLength:"4096" doc:"It may be defanged. A host also finds its URLs."`
	Seen      string `query:"seen" maxLength:"4096" doc:"An address, sender, import hash, signer or inner file's name that the evidence holds, published or not."`
	CaseID    string `query:"case_id" maxLength:"1024"`
	Since     string `query:"since" maxLength:"40" doc:"An age such as 30d or 12h, a date, or an RFC 3339 time."`
	Until     string `query:"until" maxLength:"40" doc:"As since. A date is its first instant in UTC, so that day is left out."`
	After     string `query:"after" maxLength:"80" doc:"The 'next' of the page before."`
	Limit     int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

// Standing is a run with the verdict in force.
type Standing struct {
	InForce string `json:"verdict" enum:"Malware,Suspicious,Benign,none" doc:"The verdict to act on: that of 'review' if there is one, and else the run's own."`
	run.Qualifiers
	run.Run
}

// StandingOf adds the verdict in force to a run.
func StandingOf(r run.Run) Standing {
	return Standing{cmp.Or(r.Verdict(), run.NoneGiven), r.Qualify(), r}
}

// Run is a run with the latest arrivals of its file.
type Run struct {
	Standing
	Arrivals []notify.Arrival `json:"arrivals" nullable:"false" doc:"The latest 200, oldest first."`
}

// Receipt answers a submission.
type Receipt struct {
	Run    Standing `json:"run"`
	Reused bool     `json:"reused" doc:"The run was there before this request."`
}

// RunPage holds runs, newest first.
type RunPage struct {
	Runs []Standing `json:"runs" nullable:"false"`
	Next string     `json:"next,omitempty" doc:"Give it as 'after' for the next page. Only the last page lacks it; any may be short."`
}

// PageOf adds the verdicts in force to a page.
func PageOf(page search.Page) RunPage {
	runs := make([]Standing, len(page.Runs))
	for i, r := range page.Runs {
		runs[i] = StandingOf(r)
	}
	return RunPage{runs, page.Next}
}

// Known is what is known of a hash, with the runs of the file and of those that it was found in.
type Known struct {
	Verdict    string          `json:"verdict" enum:"Malware,Suspicious,Benign,none" doc:"The one in force for the file itself, or none."`
	RunID      string          `json:"run_id,omitempty" doc:"The run that the verdict comes from."`
	Correction *run.Correction `json:"correction,omitempty"`
	run.Qualifiers
	RunPage
}
