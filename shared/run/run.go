// Package run keeps the record of one team's work on one sample: what was asked, how far it is, and how it ended.
package run

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/coverage"
	"tribunal/shared/ioc"
	"tribunal/shared/sample"
)

// FormatVersion is the version of a run's stored records. Its stages, tallies and triage state none of their own,
// and are read only after the run.
const FormatVersion = 2

// Status is where a run stands.
type Status string

// The statuses of a run. The first three can still change.
const (
	Queued  Status = "queued"
	Running Status = "running"
	// Deferred waits for the next day's budget or for a model that is down, with its pack done.
	Deferred Status = "deferred"
	// Completed has a sealed bundle with a verdict.
	Completed Status = "completed"
	// NoVerdict has a sealed bundle, and Reason says why it holds no verdict.
	NoVerdict Status = "no_verdict"
	// Failed stopped before its bundle was sealed. It can be resumed.
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
	// Refused was never analysed, and Reason says why.
	Refused Status = "refused"
)

// Statuses lists every status.
var Statuses = []Status{Queued, Running, Deferred, Completed, NoVerdict, Failed, Cancelled, Refused}

// Final reports whether the run will go no further by itself.
func (s Status) Final() bool { return s != Queued && s != Running && s != Deferred }

// Sealed reports whether the run has a bundle.
func (s Status) Sealed() bool { return s == Completed || s == NoVerdict }

// Run is the record of one run.
type Run struct {
	Version int    `json:"version"`
	ID      string `json:"run_id"`
	Status  Status `json:"status"`
	// Reason says why there is no verdict.
	Reason string `json:"reason,omitempty"`
	// Deferral says what a deferred run waits for.
	Deferral *Deferral `json:"deferral,omitempty"`
	Setbacks Setbacks  `json:"setbacks,omitzero"`

	Created time.Time `json:"created"`
	// Started is when the latest execution began.
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
	// WorkedSeconds is what the run used of its minutes before it was last deferred.
	WorkedSeconds float64 `json:"worked_seconds,omitempty"`

	// Submitted is the file as it arrived. Sample is the one analysed: the same, unless an archive merely wraps it.
	Submitted sample.Sample `json:"submitted"`
	Sample    sample.Sample `json:"sample"`

	Team       string `json:"team"`
	TeamDigest string `json:"team_digest"`
	Settings
	Inputs  Inputs  `json:"inputs"`
	Custody Custody `json:"custody"`

	// Outcome is set when the bundle is sealed.
	Outcome *Outcome `json:"outcome,omitempty"`

	// Attempt counts the executions that the queue has started. It stays zero for a run of `analyze`.
	Attempt int `json:"attempt,omitempty"`
	// OtherNames are the first few other names under which the same bytes were given this run.
	OtherNames []string `json:"other_names,omitempty"`
	// Previous is set on a run that a rescan started.
	Previous *Previous `json:"previous,omitempty"`
	// Correction is the latest review of the same bytes. It is no part of the bundle.
	Correction *Correction `json:"correction,omitempty"`
	Hold       *Hold       `json:"hold,omitempty"`
	// Inside holds the reviews of files inside this one. It is no part of the bundle.
	Inside *Inside `json:"inside,omitempty"`
	// Deleting is set when a purge or expiry has begun on the run.
	Deleting bool `json:"deleting,omitempty"`
}

// Wrapped reports whether the sample came inside an archive that held nothing else.
func (r Run) Wrapped() bool { return r.Sample.SHA256 != r.Submitted.SHA256 }

// Settings are the submitter's or the deployment's choices for a run.
type Settings struct {
	// Model is used by every agent that does not name its own.
	Model string `json:"model"`
	// FirstLookModel takes a team's first look, in place of Model.
	FirstLookModel string `json:"first_look_model,omitempty"`
	// BaseURL is the server of openai: models.
	BaseURL string `json:"base_url,omitempty"`
	Budget  Budget `json:"budget"`
	// TLP marks the report: clear, green, amber, amber+strict or red.
	TLP string `json:"tlp"`
	// Urgent runs have slots and budget reserved for them.
	Urgent bool `json:"urgent,omitempty"`
}

// Budget bounds a run's use of models. A zero field sets no bound.
type Budget struct {
	Dollars float64 `json:"dollars,omitempty" yaml:"dollars"`
	Tokens  int64   `json:"tokens,omitempty" yaml:"tokens"`
	Minutes float64 `json:"minutes,omitempty" yaml:"minutes"`
}

// DefaultSettings need no account and no configuration.
func DefaultSettings() Settings {
	return Settings{Model: "offline", TLP: "amber", Budget: Budget{Dollars: 5, Tokens: 5_000_000, Minutes: 60}}
}

// Inputs is what came with the sample.
type Inputs struct {
	// SandboxReport and Pcap are the digests of attachments, stored under AttachmentKey.
	SandboxReport string `json:"sandbox_report,omitempty"`
	Pcap          string `json:"pcap,omitempty"`
	// Passwords is true if passwords are stored under PasswordsKey. They never enter a bundle.
	Passwords bool `json:"passwords,omitempty"`
	// RuleDirs are local folders of rules. Without any, a deployment reads the archive under RulesKey.
	RuleDirs    []string `json:"rule_dirs,omitempty"`
	RulesDigest string   `json:"rules_digest"`
}

// The channels through which a sample arrives.
const (
	ChannelCLI    = "cli"
	ChannelAPI    = "api"
	ChannelDrop   = "drop_folder"
	ChannelRescan = "rescan"
)

// Custody says where the sample came from. It is sealed with the run.
type Custody struct {
	Submitter string `json:"submitter,omitempty"`
	Channel   string `json:"channel"`
	Bucket    string `json:"bucket,omitempty"`
	// Key is the object's key, or the local file's path.
	Key       string `json:"key,omitempty"`
	VersionID string `json:"version_id,omitempty"`
	CaseID    string `json:"case_id,omitempty"`
}

// Outcome is what lists, look-ups, tags and events say of a sealed run.
type Outcome struct {
	// Verdict is Malware, Suspicious or Benign, or empty when there is none.
	Verdict    string          `json:"verdict,omitempty"`
	Confidence *float64        `json:"confidence,omitempty"`
	Severity   string          `json:"severity,omitempty"`
	Category   string          `json:"category,omitempty"`
	Family     string          `json:"family,omitempty"`
	Techniques []string        `json:"techniques,omitempty"`
	Indicators []ioc.Indicator `json:"indicators,omitempty"`
	// Label is set when rule-based agents stated the verdict: LabelOffline, LabelScreened or LabelFirstLook.
	Label string `json:"label,omitempty"`
	// Unseen says which parts of the file were not examined.
	Unseen []string `json:"unseen,omitempty"`
	// Coverage is empty in a run of format 1, which did not record it.
	Coverage coverage.State    `json:"coverage,omitempty"`
	Gaps     []coverage.Stated `json:"gaps,omitempty"`
	// OnlyGaps is true when the file is not cleared for its gaps alone: nothing that was read looks hostile.
	OnlyGaps bool `json:"only_gaps,omitempty"`
	// Retryable is true when any gap, listed or not, might close if the file ran again.
	Retryable bool `json:"retryable,omitempty"`
	// RulesFound is set when there is no verdict. It is not one.
	RulesFound *verdict.RulesFound `json:"rules_found,omitempty"`
	Spend      Spend               `json:"spend"`
}

// The labels of a run whose verdict rule-based agents stated.
const (
	LabelOffline   = "no language model"
	LabelScreened  = "screened, no language model"
	LabelFirstLook = "screened, cleared by a language model at first look"
)

// NewID returns an id that sorts by time, and is a valid execution name.
func NewID(now time.Time) string {
	var random [4]byte
	_, _ = rand.Read(random[:]) // never fails
	// Three digits order the ids of one second, and seven tell apart those of one instant.
	return fmt.Sprintf("%s%03x%s", IDPrefix(now), int64(now.Nanosecond())<<12/int64(time.Second), hex.EncodeToString(random[:])[:7])
}

// IDPrefix is how the ids of one second begin.
func IDPrefix(t time.Time) string { return t.UTC().Format("20060102-150405-") }

// MaxIDBytes is more than any id has.
const MaxIDBytes = 80

// ValidID reports whether text from a user could be an id, and so is safe in a key.
func ValidID(id string) bool {
	return id != "" && len(id) <= MaxIDBytes && !strings.ContainsFunc(id, func(r rune) bool {
		return r != '-' && r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}
