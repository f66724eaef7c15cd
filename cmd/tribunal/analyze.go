package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tribunal/shared/detect/traitbook"

	"github.com/spf13/cobra"

	"tribunal/cmd/tribunal/internal/executor"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/audit/replay"
	"tribunal/shared/model"
	"tribunal/shared/report/bundle"
	"tribunal/shared/run"
	"tribunal/shared/run/team"
	"tribunal/shared/store/diskfull"
	"tribunal/shared/text/printable"
)

const exitFailOn = 3

type analyzeFlags struct {
	inputFlags
	run.Settings
	team, out, failOn, caseID string
	asJSON, quiet             bool
	// recording is the bundle of a replay: model. Its own team is used unless teamGiven.
	recording *replay.Recording
	teamGiven bool
}

func analyzeCommand(a *app) *cobra.Command {
	flags := analyzeFlags{Settings: run.DefaultSettings()}
	command := &cobra.Command{
		Use:   "analyze PATH...",
		Short: "Analyse files here, and write a sealed report for each",
		Long: `Analyse files, or the files in folders, on this machine. No file is ever run.

A run that was interrupted goes on where it stopped when you give the same command again.

Exit status 0: there is a verdict for every file. 1: for some file there is none.
2: wrong usage. 3: a verdict matches --fail-on. A review's verdict counts in place of the run's.`,
		Example: `  tribunal analyze invoice.zip --out report/
  tribunal analyze sample.exe --model bedrock:us.anthropic.claude-sonnet-4-5-20250929-v1:0
  tribunal analyze sample.exe --model openai:local --base-url http://127.0.0.1:8080/v1
  tribunal analyze sample.exe --model replay:report/
  tribunal analyze downloads/ --team quick --json --fail-on suspicious`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			flags.teamGiven = command.Flags().Changed("team")
			return a.analyze(command.Context(), args, flags)
		},
	}
	flags.add(command)
	addSettingsFlags(command, &flags.Settings, &flags.team)
	set := command.Flags()
	set.StringVarP(&flags.out, "out", "o", "", "write the bundle here; with several files, a folder for each")
	set.StringVar(&flags.failOn, "fail-on", "", "exit 3 on this verdict or a worse one: suspicious or malware")
	set.StringVar(&flags.caseID, "case", "", "a case id, sealed with the run")
	set.BoolVar(&flags.asJSON, "json", false, "print one line of JSON for each file")
	set.BoolVarP(&flags.quiet, "quiet", "q", false, "show no progress")
	return command
}

// addSettingsFlags adds the flags that choose a run's team, model, budget and marking.
func addSettingsFlags(command *cobra.Command, settings *run.Settings, teamName *string) {
	set := command.Flags()
	set.StringVar(teamName, "team", cmp.Or(os.Getenv("TRIBUNAL_TEAM"), team.Default), "a team's name or file ($TRIBUNAL_TEAM)")
	set.StringVar(&settings.Model, "model", cmp.Or(os.Getenv("TRIBUNAL_MODEL"), settings.Model), "offline, bedrock:ID, openai:NAME or replay:BUNDLE ($TRIBUNAL_MODEL)")
	set.StringVar(&settings.FirstLookModel, "first-look-model", "", "a small model for the team first_look, in place of --model")
	set.StringVar(&settings.BaseURL, "base-url", os.Getenv("OPENAI_BASE_URL"), "the server of an openai: model ($OPENAI_BASE_URL)")
	set.StringVar(&settings.TLP, "tlp", settings.TLP, "the report's marking: "+strings.Join(run.TLPs, ", "))
	set.Float64Var(&settings.Budget.Dollars, "max-dollars", settings.Budget.Dollars, "each run's budget in dollars; 0 for none")
	set.Int64Var(&settings.Budget.Tokens, "max-tokens", settings.Budget.Tokens, "each run's budget in tokens; 0 for none")
	set.Float64Var(&settings.Budget.Minutes, "max-minutes", settings.Budget.Minutes, "each run's budget in minutes; 0 for none")
}

// check refuses wrong flags before any work, and returns the verdicts that --fail-on matches.
func (f *analyzeFlags) check() (failing []string, err error) {
	if f.Settings, err = f.Checked(); err != nil {
		return nil, usageError("%w", err)
	}
	for word := range strings.FieldsFuncSeq(f.failOn, func(r rune) bool { return r == ',' }) {
		name, known := verdict.Parse(word)
		if !known {
			return nil, usageError("--fail-on %s is no verdict; use suspicious or malware", word)
		}
		failing = append(failing, verdict.Names[:slices.Index(verdict.Names, name)+1]...)
	}
	f.recording, err = openRecording(f.Model)
	return failing, err
}

func (a *app) analyze(ctx context.Context, paths []string, flags analyzeFlags) error {
	failing, err := flags.check()
	if err != nil {
		return err
	}
	l, err := a.openLocal(ctx)
	if err != nil {
		return err
	}
	defer l.Close()
	jobs, err := a.planJobs(paths, flags, l.Home)
	if err != nil {
		return err
	}
	if flags.recording != nil && len(jobs) > 1 {
		return usageError("a recording is of one file, and %d were given; give only that file", len(jobs))
	}
	t, template, err := l.prepare(ctx, flags)
	if err != nil {
		return err
	}
	status := 0
	for i, job := range jobs {
		if i > 0 && !flags.asJSON {
			fmt.Fprintln(a.stdout)
		}
		finished, err := a.analyzeFile(ctx, l, job, t, template, flags)
		switch {
		case ctx.Err() != nil:
			return &exitError{exitInterrupted, errors.New("interrupted; nothing is lost, and the same command resumes the run")}
		case isUsage(err) && len(jobs) == 1:
			return err
		case err != nil:
			fmt.Fprintf(a.stderr, "tribunal: %s: %s\n", printable.Line(job.path), printable.Line(diskfull.Explain(err).Error()))
			status = max(status, exitFailure)
		case finished.Verdict() == "":
			fmt.Fprintf(a.stderr, "tribunal: %s: no verdict: %s\n", printable.Line(job.path), printable.Line(finished.Reason))
			status = max(status, exitFailure)
		case slices.Contains(failing, finished.Verdict()):
			status = exitFailOn
		}
	}
	if status != 0 {
		return &exitError{status: status}
	}
	return nil
}

// prepare loads the team, checks its models, and returns what the runs of one command have in common.
func (l *local) prepare(ctx context.Context, flags analyzeFlags) (team.Team, run.Run, error) {
	template := run.Run{Settings: flags.Settings, Custody: run.Custody{Channel: "cli", Submitter: userName(), CaseID: flags.caseID}}
	t, err := l.Teams().Load(flags.team)
	if flags.recording != nil && !flags.teamGiven {
		t, err = flags.recording.Team, nil
	}
	if err != nil {
		return t, template, usageError("%w", err)
	}
	if _, err := traitbook.Load(l.Home); err != nil {
		return t, template, err
	}
	if template.Inputs, err = flags.keep(ctx, l.Blobs, l.Home); err != nil || flags.recording != nil {
		return t, template, err
	}
	for _, name := range t.Models(flags.Chosen()) {
		m, err := l.Models(ctx, template, name)
		if err == nil {
			_, err = m.Describe(ctx)
		}
		if _, lasting := errors.AsType[*model.Error](err); lasting {
			return t, template, err
		}
	}
	return t, template, nil
}

func (a *app) analyzeFile(ctx context.Context, l *local, job job, t team.Team, r run.Run, flags analyzeFlags) (run.Run, error) {
	var err error
	if r.Submitted, err = keepSample(ctx, l.Blobs, job.path); err != nil {
		return r, err
	}
	if r.Custody.Key, err = filepath.Abs(job.path); err != nil {
		return r, err
	}
	r.Created = time.Now().UTC()
	r.ID = run.NewID(r.Created)
	direct := executor.Direct{Run: r, Team: t, Passwords: flags.passwords, Host: l.Host}
	if flags.recording != nil {
		staged, err := flags.recording.Stage(l.Host, r, t)
		if err != nil {
			return r, usageError("cannot replay %s: %w", job.path, err)
		}
		direct.Host, direct.Run, direct.Team = staged.Host, staged.Run, staged.Team
	}
	held, err := l.executor.Submit(ctx, direct)
	if err != nil {
		return r, err
	}
	defer held.Release()
	stop := func() {}
	if !flags.quiet {
		stop = a.showProgress(ctx, l, held, job.path)
	}
	r, err = l.executor.Execute(ctx, held)
	stop()
	if err != nil {
		return r, err
	}
	if flags.recording != nil {
		if err := a.printDepartures(flags.recording, l.Bundle(ctx, r.ID)); err != nil {
			return r, err
		}
	}
	written := delivered{Path: job.path, Bundle: l.Folder.Path(run.BundlePrefix(r.ID))}
	if job.out != "" {
		if err := bundle.Copy(l.Bundle(ctx, r.ID), job.out); err != nil {
			return r, fmt.Errorf("%w; the sealed bundle is safe in %s", diskfull.Explain(err), written.Bundle)
		}
		written.Bundle = job.out
		if written.Reviews, err = writeReviews(ctx, job.out, r, l.executor.Service.Reviews.Of); err != nil {
			return r, err
		}
	}
	return r, errors.Join(a.printResult(r, written, flags.asJSON), l.executor.Delivered(ctx, held))
}

func isUsage(err error) bool {
	exit, chosen := errors.AsType[*exitError](err)
	return chosen && exit.status == exitUsage
}

func userName() string {
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return ""
}
