package intake

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"tribunal/shared/formats/pcap"
	"tribunal/shared/formats/sandboxreport"
	"tribunal/shared/model"
	"tribunal/shared/run"
	"tribunal/shared/run/team"
	"tribunal/shared/service/mistake"
	"tribunal/shared/service/notify"
	"tribunal/shared/text/printable"
)

// Limits of a submission.
const (
	MaxAttachmentBytes = 2 << 30
	MaxPasswords       = 100
	// MaxTextBytes bounds a password, a case id and an idempotency key. A longer name is cut.
	MaxTextBytes = 1024
)

// Submission asks for a run.
type Submission struct {
	// Body is the file. Without one, SHA256 names a sample that is stored already.
	Body   io.ReadSeeker
	SHA256 string
	Name   string
	// Team is a team's name. OwnTeam, if set, is used in its place: a team that a local user read from a file.
	Team    string
	OwnTeam *team.Team
	// Settings take the deployment's where they are zero. Urgent is among them.
	run.Settings
	Passwords     []string
	SandboxReport Attachment
	Pcap          Attachment
	// IdempotencyKey makes a repeat by the same submitter return the first answer.
	IdempotencyKey string
	// Force starts a run even if one could be reused.
	Force   bool
	Custody run.Custody
	// Objects are tagged with the result. They and Parts are deleted with the sample.
	Objects, Parts []notify.Object
	// Previous is set by a rescan.
	Previous *run.Previous
}

// Attachment is a sandbox report or a capture: its bytes, or else the digest of a stored one.
type Attachment struct {
	Body   io.ReadSeeker
	SHA256 string
}

// Receipt answers a submission.
type Receipt struct {
	Run run.Run `json:"run"`
	// Reused is true if the run was there before this call.
	Reused bool `json:"reused"`
}

// check returns a submission's team and whole settings, or its mistake. It stores nothing.
func (d *Desk) check(s Submission) (team.Team, run.Settings, error) {
	settings, err := d.Settings(s.Settings)
	if err == nil {
		err = s.checkTexts()
	}
	if err == nil {
		err = s.SandboxReport.check("sandbox report", func(r io.Reader) error { _, err := sandboxreport.Detect(r); return err })
	}
	if err == nil {
		err = s.Pcap.check("capture", func(r io.Reader) error { _, err := pcap.Detect(r); return err })
	}
	if err != nil {
		return team.Team{}, settings, err
	}
	if s.OwnTeam != nil {
		return *s.OwnTeam, settings, nil
	}
	t, err := d.stock.Named(d.Teams(), cmp.Or(s.Team, d.Config.Team))
	if err != nil {
		return t, settings, mistake.Invalid("%v", err)
	}
	return t, settings, nil
}

// Settings fills in what a submitter left out with the deployment's choices, and checks the whole.
func (d *Desk) Settings(asked run.Settings) (run.Settings, error) {
	usual := d.Config.Settings
	settings, err := run.Settings{
		Model: cmp.Or(asked.Model, usual.Model), BaseURL: cmp.Or(asked.BaseURL, usual.BaseURL), TLP: cmp.Or(asked.TLP, usual.TLP), Urgent: asked.Urgent,
		Budget: run.Budget{
			Dollars: cmp.Or(asked.Budget.Dollars, usual.Budget.Dollars),
			Tokens:  cmp.Or(asked.Budget.Tokens, usual.Budget.Tokens),
			Minutes: cmp.Or(asked.Budget.Minutes, usual.Budget.Minutes),
		},
	}.Checked()
	if err != nil {
		return settings, mistake.Invalid("%v", err)
	}
	// A submitter who chooses another model, such as offline, has not agreed to the deployment's small one.
	settings.FirstLookModel = asked.FirstLookModel
	if settings.FirstLookModel == "" && settings.Model == usual.Model {
		settings.FirstLookModel = usual.FirstLookModel
	}
	if asked.Model != "" && !d.allows(settings.Model) {
		return settings, mistake.Invalid("this deployment does not offer the model %q; use %s", settings.Model, strings.Join(d.Config.Models, ", "))
	}
	return settings, nil
}

func (d *Desk) allows(name string) bool {
	return len(d.Config.Models) == 0 || name == d.Config.Settings.Model || name == model.Offline || slices.Contains(d.Config.Models, name)
}

func (s Submission) checkTexts() error {
	if len(s.Passwords) > MaxPasswords {
		return mistake.Invalid("%d passwords were given; the most is %d", len(s.Passwords), MaxPasswords)
	}
	for _, text := range append([]string{s.Custody.CaseID, s.IdempotencyKey}, s.Passwords...) {
		if len(text) > MaxTextBytes || !utf8.ValidString(text) {
			return mistake.Invalid("a password, a case id or an idempotency key must be UTF-8 text of at most %d bytes", MaxTextBytes)
		}
	}
	return nil
}

func (s Submission) name() string {
	return printable.Clip(strings.ToValidUTF8(s.Name, "\uFFFD"), MaxTextBytes)
}

func (a Attachment) check(what string, detect func(io.Reader) error) error {
	if a.Body == nil {
		return nil
	}
	size, err := sizeOf(a.Body)
	if err != nil {
		return err
	}
	if size > MaxAttachmentBytes {
		return mistake.Invalid("the %s has %d bytes, over the limit of %d; attach a smaller one", what, size, int64(MaxAttachmentBytes))
	}
	if err := detect(a.Body); err != nil {
		return mistake.Invalid("the %s: %v", what, err)
	}
	_, err = a.Body.Seek(0, io.SeekStart)
	return err
}

func sizeOf(body io.Seeker) (int64, error) {
	size, err := body.Seek(0, io.SeekEnd)
	_, rewindErr := body.Seek(0, io.SeekStart)
	return size, errors.Join(err, rewindErr)
}

// keepAll stores the sample and its attachments, and returns a run of them that has no id yet.
func (d *Desk) keepAll(ctx context.Context, s Submission) (r run.Run, err error) {
	r.Submitted.Name = s.name()
	if s.Body == nil && s.SHA256 == "" {
		return r, mistake.Invalid("the submission has no file")
	}
	if r.Submitted.SHA256, r.Submitted.Size, err = d.keep(ctx, s.Body, s.SHA256, run.SampleKey); err != nil {
		return r, err
	}
	if r.Inputs.SandboxReport, _, err = d.keep(ctx, s.SandboxReport.Body, s.SandboxReport.SHA256, run.AttachmentKey); err != nil {
		return r, err
	}
	r.Inputs.Pcap, _, err = d.keep(ctx, s.Pcap.Body, s.Pcap.SHA256, run.AttachmentKey)
	return r, err
}
