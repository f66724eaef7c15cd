// Command tribunal analyses files on this machine, and operates a deployed stack.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tribunal/shared/store/diskfull"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools/worker"
	"tribunal/shared/version"
)

func main() {
	if worker.IsWorker() {
		serveTools()
		return
	}
	worker.CollectLessOften()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the program at once
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, temporary: &temporaryFolder{}}
	status := execute(ctx, a, os.Args[1:])
	a.temporary.remove()
	stop()
	os.Exit(status)
}

// serveTools is the whole life of a worker process.
func serveTools() {
	all, _, err := new(app).catalog(context.Background())
	if err != nil {
		panic(err) // the pipeline reads the cause from standard error
	}
	worker.Serve(all)
}

// execute runs one command line and returns its exit status.
func execute(ctx context.Context, a *app, args []string) int {
	root := rootCommand(a)
	root.SetArgs(args)
	// Cobra checks flags and arguments first, so an error before this hook is one of usage.
	started := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
		started = err == nil
		return err
	}
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	exit, chosen := errors.AsType[*exitError](err)
	if !chosen || exit.cause != nil {
		for line := range strings.Lines(diskfull.Explain(err).Error()) {
			fmt.Fprintln(a.stderr, "tribunal:", printable.Line(strings.TrimRight(line, "\n")))
		}
	}
	switch {
	case chosen:
		return exit.status
	case !started:
		fmt.Fprintf(a.stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return exitUsage
	}
	return exitFailure
}

func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:     "tribunal",
		Short:   "Analyse a suspicious file, and get a report in which every claim cites sealed evidence",
		Version: version.Number,
		Example: `  tribunal analyze invoice.zip --out report/
  tribunal verify report/
  tribunal serve`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.AddCommand(
		analyzeCommand(a), packCommand(a), toolCommand(a), teamCommand(a), verifyCommand(a), diffCommand(a), evalCommand(a),
		attackCommand(a), dataCommand(a), enginesCommand(a), rulesCommand(a), mcpCommand(a), serveCommand(a), doctorCommand(a), versionCommand(a),
	)
	root.AddCommand(slices.Concat(queueCommands(a), custodyCommands(a))...)
	for _, group := range root.Commands() {
		a.completeTeams(group)
		if !group.Runnable() {
			// Left alone, a group would answer a misspelt sub-command with its help and exit 0.
			group.Args, group.RunE = cobra.NoArgs, func(command *cobra.Command, _ []string) error { return command.Help() }
		}
	}
	return root
}
