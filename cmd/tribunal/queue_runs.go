package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"tribunal/shared/service/apitypes"
	"tribunal/shared/service/search"
)

// The lengths of an MD5, a SHA-1 and a SHA-256, none of which a run's id has.
const md5Digits, sha1Digits, sha256Digits = 32, 40, 64

func runsCommand(a *app) *cobra.Command {
	var query apitypes.RunQuery
	var wait bool
	command := &cobra.Command{
		Use:   "runs [RUN|HASH]",
		Short: "List runs, show one, or look up a hash or an indicator",
		Example: `  tribunal runs --verdict malware --since 7d
  tribunal runs --indicator 'files[.]example[.]com' --stack Tribunal
  tribunal runs 20260131-093000-0123456789 --wait
  tribunal runs d41d8cd98f00b204e9800998ecf8427e --json`,
		Args: cobra.MaximumNArgs(1),
	}
	set := command.Flags()
	set.StringVar(&query.Status, "status", "", "queued, running, deferred, completed, no_verdict, failed, cancelled or refused")
	set.StringVar(&query.Verdict, "verdict", "", "the verdict in force: malware, suspicious, benign or none")
	set.StringVar(&query.Coverage, "coverage", "", "whether all of the file was read: complete, partial or not_recorded")
	set.StringVar(&query.Team, "team", "", "a team's name")
	set.StringVar(&query.Name, "name", "", "a part of the file's name")
	set.StringVar(&query.Hash, "hash", "", "the MD5, SHA-1 or SHA-256 of the file, or of one inside it")
	set.StringVar(&query.Family, "family", "", "a malware family")
	set.StringVar(&query.Technique, "technique", "", "an ATT&CK id, with its sub-techniques")
	set.StringVar(&query.Indicator, "indicator", "", "an indicator, defanged or not")
	set.StringVar(&query.Seen, "seen", "", "an address, sender, imphash, signer or inner file's name in the evidence, published or not")
	set.StringVar(&query.CaseID, "case", "", "a case id")
	set.StringVar(&query.Since, "since", "", "an age such as 30d, a date, or an RFC 3339 time")
	set.StringVar(&query.Until, "until", "", "as --since")
	set.StringVar(&query.After, "after", "", "go on after this run")
	set.IntVar(&query.Limit, "limit", search.DefaultPageSize, "the most runs to list; 0 for all")
	set.BoolVar(&wait, "wait", false, "wait until the one run is over, and do the queue's work if no server does")
	command.AddCommand(cancelCommand(a), resumeCommand(a), rerunCommand(a))
	return a.connected(command, func(ctx context.Context, c *connection, args []string) error {
		switch filter := firstChangedBut(command, "stack", "json", "wait"); {
		case len(args) == 0 && wait:
			return usageError("--wait needs a run's id")
		case len(args) == 0:
			return a.listRuns(ctx, c, query)
		case filter != "":
			return usageError("--%s filters a list; leave it out, or leave out %s", filter, args[0])
		}
		if n := len(args[0]); n == md5Digits || n == sha1Digits || n == sha256Digits {
			return a.lookUp(ctx, c, args[0])
		}
		if wait {
			if _, err := a.awaitRun(ctx, c, args[0]); err != nil {
				return err
			}
		}
		return a.showRun(ctx, c, args[0])
	})
}

func (a *app) listRuns(ctx context.Context, c *connection, query apitypes.RunQuery) error {
	most, found := query.Limit, apitypes.RunPage{Runs: []apitypes.Standing{}}
	for more := true; more; more = found.Next != "" && len(found.Runs) != most {
		query.Limit = search.MaxPageSize
		if most != 0 {
			query.Limit = min(query.Limit, most-len(found.Runs))
		}
		page, err := c.Runs(ctx, query)
		if err != nil {
			return err
		}
		found.Runs, found.Next, query.After = append(found.Runs, page.Runs...), page.Next, page.Next
	}
	if c.asJSON {
		return printJSON(a.stdout, found)
	}
	return errors.Join(a.printRuns(c, found), a.printOutages(ctx, c))
}

func (a *app) lookUp(ctx context.Context, c *connection, hash string) error {
	known, err := c.LookUp(ctx, hash)
	if err != nil {
		return err
	}
	if c.asJSON {
		return printJSON(a.stdout, known)
	}
	switch {
	case known.Review != nil && len(known.Review.Path) > 0:
		fmt.Fprintf(a.stdout, "%s, by the review of a file inside it, in run %s\n\n", known.Verdict, known.Review.RunID)
	case known.Correction != nil:
		fmt.Fprintf(a.stdout, "%s: %s\n\n", known.Verdict, describeCorrection(*known.Correction))
	case known.OnlyGaps:
		fmt.Fprintf(a.stdout, "%s only because it was %s, by run %s\n\n", known.Verdict, notFullyRead, known.RunID)
	case known.RunID != "":
		fmt.Fprintf(a.stdout, "%s, by run %s\n\n", known.Verdict, known.RunID)
	default:
		fmt.Fprint(a.stdout, "The file has no verdict of its own.\n\n")
	}
	return a.printRuns(c, known.RunPage)
}

func cancelCommand(a *app) *cobra.Command {
	return a.connected(&cobra.Command{
		Use:     "cancel RUN",
		Short:   "End a run that is not over",
		Example: "  tribunal runs cancel 20260131-093000-0123456789",
		Args:    cobra.ExactArgs(1),
	}, func(ctx context.Context, c *connection, args []string) error {
		r, err := c.Cancel(ctx, args[0])
		if err != nil {
			return err
		}
		return a.printStanding(c, r)
	})
}

func resumeCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "resume RUN",
		Short:   "Have a failed run go on where it stopped",
		Example: "  tribunal runs resume 20260131-093000-0123456789 --wait",
		Args:    cobra.ExactArgs(1),
	}
	addWaitFlag(command)
	return a.connected(command, func(ctx context.Context, c *connection, args []string) error {
		r, err := c.Resume(ctx, args[0])
		if err != nil {
			return err
		}
		return a.printSubmitted(ctx, c, []submitted{{Standing: r}}, a.waits(command, c))
	})
}

func rerunCommand(a *app) *cobra.Command {
	var flags choiceFlags
	command := &cobra.Command{
		Use:   "rerun RUN",
		Short: "Start a new run of the same file under today's rules",
		Long:  "Start a new run of the same file under today's rules. What you leave out is taken from the earlier run.",
		Example: `  tribunal runs rerun 20260131-093000-0123456789 --team default
  tribunal runs rerun 20260131-093000-0123456789 --sandbox-report cape.json --wait`,
		Args: cobra.ExactArgs(1),
	}
	flags.add(command)
	return a.connected(command, func(ctx context.Context, c *connection, args []string) error {
		choices, err := flags.resolve(command, c)
		if err != nil {
			return err
		}
		receipt, err := c.Rerun(ctx, args[0], choices)
		if err != nil {
			return err
		}
		return a.printSubmitted(ctx, c, []submitted{{Standing: receipt.Run, Reused: receipt.Reused}}, a.waits(command, c))
	})
}
