package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"tribunal/shared/run"
	"tribunal/shared/service/apitypes"
	"tribunal/shared/service/queue"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
)

// submitted is the line that `submit --json` prints for a file.
type submitted struct {
	Path string `json:"path,omitempty"`
	apitypes.Standing
	Reused bool `json:"reused"`
}

// choiceFlags are what submit and rerun take.
type choiceFlags struct {
	apitypes.Choices
	settings run.Settings
	inputs   inputFlags
}

func (f *choiceFlags) add(command *cobra.Command) {
	f.settings = run.DefaultSettings()
	addQueueSettingsFlags(command, &f.settings, &f.Team)
	addWaitFlag(command)
	set := command.Flags()
	f.inputs.addAttachments(set)
	f.inputs.addPasswords(set)
	set.StringVar(&f.CaseID, "case", "", "a case id, sealed with the run")
	set.BoolVar(&f.Urgent, "urgent", false, "go before bulk work, on the reserved slots and budget")
	set.StringVar(&f.IdempotencyKey, "idempotency-key", "", "repeating the command with this key returns the first answer")
}

// resolve returns the request's choices, with its attachments uploaded. What the user left out is the server's to choose.
func (f *choiceFlags) resolve(command *cobra.Command, c *connection) (choices apitypes.Choices, err error) {
	ctx, given := command.Context(), command.Flags().Changed
	if f.settings, err = f.settings.Checked(); err != nil {
		return choices, usageError("%w", err)
	}
	choices = f.Choices
	choices.Passwords = f.inputs.passwords
	if !given("team") && (c.home == nil || os.Getenv("TRIBUNAL_TEAM") == "") {
		choices.Team = ""
	}
	if given("model") || c.home != nil && os.Getenv("TRIBUNAL_MODEL") != "" {
		choices.Model = f.settings.Model
	}
	if given("tlp") {
		choices.TLP = f.settings.TLP
	}
	if err := f.configure(command, c, choices); err != nil {
		return choices, err
	}
	if choices.SandboxReport, err = uploadFile(ctx, c, f.inputs.sandboxReport); err != nil {
		return choices, usageError("--sandbox-report: %w", err)
	}
	if choices.Pcap, err = uploadFile(ctx, c, f.inputs.pcap); err != nil {
		return choices, usageError("--pcap: %w", err)
	}
	return choices, nil
}

// configure applies the flags that no request can carry. On the local home the user is the operator, and may set them.
func (f *choiceFlags) configure(command *cobra.Command, c *connection, choices apitypes.Choices) error {
	var config queue.Config
	if c.home != nil {
		config = c.home.executor.Service.Config
	}
	usual, own := &config.Settings, f.settings
	for _, setting := range []struct {
		flag  string
		apply func()
	}{
		{"first-look-model", func() { usual.FirstLookModel = own.FirstLookModel }},
		{"base-url", func() { usual.BaseURL = own.BaseURL }},
		{"max-dollars", func() { usual.Budget.Dollars = own.Budget.Dollars }},
		{"max-tokens", func() { usual.Budget.Tokens = own.Budget.Tokens }},
		{"max-minutes", func() { usual.Budget.Minutes = own.Budget.Minutes }},
	} {
		if !command.Flags().Changed(setting.flag) {
			continue
		}
		if setting.apply(); c.home == nil {
			return usageError("--%s has no meaning with --stack, whose own configuration decides", setting.flag)
		}
	}
	if c.home == nil {
		return nil
	}
	config.Team, usual.Model, usual.BaseURL = cmp.Or(choices.Team, config.Team), cmp.Or(choices.Model, usual.Model), cmp.Or(usual.BaseURL, own.BaseURL)
	config, err := c.home.checkConfig(command.Context(), config)
	if err == nil {
		c.use(command.Context(), config)
	}
	return err
}

func submitCommand(a *app) *cobra.Command {
	var flags choiceFlags
	var force bool
	command := &cobra.Command{
		Use:   "submit PATH...",
		Short: "Queue files on the local home or on a stack",
		Long: `Queue files, or the files in folders. The same bytes under the same team, inputs and rules share a run.

A stack or a running ` + "`tribunal serve`" + ` does the work, and this command returns at once unless you give --wait.
On a home with no server it does the work itself, unless you give --wait=false.

Exit status 0: every file was queued or, when waiting, has a verdict. 1: some file was not, or has none. 2: wrong usage.`,
		Example: `  tribunal submit invoice.zip --password infected --wait
  tribunal submit quarantine/ --team screen --stack Tribunal
  tribunal submit mail.eml --urgent --case IR-1042 --json
  tribunal submit sample.exe --sandbox-report cape.json --pcap dump.pcap`,
		Args: cobra.MinimumNArgs(1),
	}
	flags.add(command)
	command.Flags().BoolVar(&force, "force", false, "start a run even if one could be reused")
	return a.connected(command, func(ctx context.Context, c *connection, paths []string) error {
		home := ""
		if c.home != nil {
			home = c.home.Home
		}
		jobs, err := a.planJobs(paths, analyzeFlags{inputFlags: flags.inputs}, home)
		if err != nil {
			return err
		}
		if len(jobs) > 1 && flags.IdempotencyKey != "" {
			return usageError("an idempotency key belongs to one file, and %d were given", len(jobs))
		}
		choices, err := flags.resolve(command, c)
		if err != nil {
			return err
		}
		return a.submit(ctx, c, jobs, apitypes.Submission{Choices: choices, Force: force}, a.waits(command, c))
	})
}

func (a *app) submit(ctx context.Context, c *connection, jobs []job, submission apitypes.Submission, wait bool) error {
	var queued []submitted
	failed := false
	for _, job := range jobs {
		var receipt apitypes.Receipt
		var err error
		submission.Name = filepath.Base(job.path)
		if submission.UploadID, err = uploadFile(ctx, c, job.path); err == nil {
			receipt, err = c.Submit(ctx, submission)
		}
		if ctx.Err() != nil {
			return &exitError{exitInterrupted, fmt.Errorf("interrupted after %s; the same command queues the rest", plural.Count(len(queued), "file"))}
		}
		if err != nil {
			failed = true
			fmt.Fprintf(a.stderr, "tribunal: %s: %s\n", printable.Line(job.path), printable.Line(err.Error()))
			continue
		}
		queued = append(queued, submitted{job.path, receipt.Run, receipt.Reused})
	}
	err := a.printSubmitted(ctx, c, queued, wait)
	if err == nil && failed {
		return &exitError{status: exitFailure}
	}
	return err
}

// printSubmitted prints a line for each run, after waiting for it if asked to.
func (a *app) printSubmitted(ctx context.Context, c *connection, queued []submitted, wait bool) (outcome error) {
	for _, line := range queued {
		if wait {
			r, err := a.awaitRun(ctx, c, line.ID)
			if err != nil {
				return err
			}
			line.Standing = apitypes.StandingOf(r)
		}
		if (wait || line.Status.Final()) && line.Verdict() == "" {
			outcome = &exitError{status: exitFailure}
		}
		if c.asJSON {
			if err := printJSONLine(a.stdout, line); err != nil {
				return err
			}
			continue
		}
		line.Submitted.Name = cmp.Or(line.Path, line.Submitted.Name)
		text := runLine(line.Run)
		if line.Reused {
			text += "  (an existing run; --force starts another)"
		}
		fmt.Fprintln(a.stdout, text)
	}
	if len(queued) == 1 && !c.asJSON && outcome == nil {
		fmt.Fprintf(a.stderr, "%s writes the report.\n", c.suggest("fetch "+queued[0].ID))
	}
	return outcome
}

// uploadFile returns no id for no path.
func uploadFile(ctx context.Context, c *connection, path string) (string, error) {
	if path == "" {
		return "", nil
	}
	file, err := openRegular(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	return c.Upload(ctx, file, info.Size())
}
