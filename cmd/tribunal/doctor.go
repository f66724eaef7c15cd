package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"tribunal/shared/detect/traitbook"

	"github.com/spf13/cobra"

	"tribunal/shared/cloud/stack"
	"tribunal/shared/detect/ruleset"
	"tribunal/shared/model"
	"tribunal/shared/run"
	"tribunal/shared/service/apiclient"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
	"tribunal/shared/tools/engine/python"
)

const doctorTimeout = 2 * time.Minute

// The states of a diagnosis. A note is something optional that is not set up.
const (
	healthy = "ok"
	note    = "note"
	problem = "problem"
)

// diagnosis is the result of one check. Its Detail holds the remedy for a problem.
type diagnosis struct {
	Check  string `json:"check"`
	State  string `json:"state"`
	Detail string `json:"detail"`
}

func diagnose(check, detail string, err error) diagnosis {
	if err != nil {
		return diagnosis{check, problem, err.Error()}
	}
	return diagnosis{check, healthy, detail}
}

func doctorCommand(a *app) *cobra.Command {
	var settings run.Settings
	var stackName string
	var asJSON bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the home, the engines, the rules, the model and a stack, with the remedy for each problem",
		Long: `Check the home, the teams, the engines, the rules, the model and a stack. It exits 1 if there is a problem.

A language model is sent one real turn of an analyst, with its tools, about a small inert script. That takes about 3,000 tokens.`,
		Example: `  tribunal doctor
  tribunal doctor --model bedrock:global.anthropic.claude-sonnet-4-6 --stack Tribunal`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			diagnoses := a.checkHome(command.Context(), settings)
			if stackName != "" {
				diagnoses = append(diagnoses, checkStack(command.Context(), stackName))
			}
			return a.printDiagnoses(diagnoses, asJSON)
		},
	}
	command.Flags().StringVar(&settings.Model, "model", cmp.Or(os.Getenv("TRIBUNAL_MODEL"), model.Offline), "the model to try ($TRIBUNAL_MODEL)")
	command.Flags().StringVar(&settings.BaseURL, "base-url", os.Getenv("OPENAI_BASE_URL"), "the server of an openai: model ($OPENAI_BASE_URL)")
	command.Flags().StringVar(&stackName, "stack", "", "also check this deployed stack")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (a *app) checkHome(ctx context.Context, settings run.Settings) []diagnosis {
	l, err := a.openLocal(ctx)
	if err != nil {
		return []diagnosis{diagnose("home", "", err)}
	}
	defer l.Close()
	diagnoses := []diagnosis{diagnose("home", l.Home, l.checkStores(ctx)), l.checkTeams()}
	for _, state := range python.Status(l.Home) {
		next := diagnosis{"engine " + state.Name, healthy, state.Detail}
		if !state.Ready {
			next.State, next.Detail = note, state.Detail+"; "+state.Remedy
		}
		diagnoses = append(diagnoses, next)
	}
	diagnoses = append(diagnoses, l.checkConfinement(ctx)...)
	return append(diagnoses, l.checkRuleSets(ctx), l.checkModel(ctx, settings))
}

// checkStores writes a blob, and reads the runs.
func (l *local) checkStores(ctx context.Context) error {
	const probe = "doctor/probe"
	_, err := l.Runs().List(ctx, "", 1)
	return errors.Join(err, l.Blobs.Put(ctx, probe, strings.NewReader(probe)), l.Blobs.Delete(ctx, probe))
}

func (l *local) checkTeams() diagnosis {
	names := l.Teams().Names()
	for _, name := range names {
		if _, err := l.Teams().Named(name); err != nil {
			return diagnose("teams", "", err)
		}
	}
	return diagnose("teams", strings.Join(names, ", "), nil)
}

func (l *local) checkRuleSets(ctx context.Context) diagnosis {
	const shown = 3
	if _, err := traitbook.Load(l.Home); err != nil {
		return diagnose("rules", "", err)
	}
	var report strings.Builder
	broken, err := checkRules(ctx, &report, l.Home, ruleset.Dirs(l.Home), shown)
	detail := strings.TrimSpace(report.String())
	if unchecked, ok := errors.AsType[*tools.Error](err); ok && unchecked.Status == tools.StatusUnavailable && broken == 0 {
		return diagnosis{"rules", problem, "your rules cannot run: " + unchecked.Error()}
	}
	if broken > 0 {
		err = fmt.Errorf("%s\nThe other rules still run; `tribunal rules check` lists all that need mending", detail)
	}
	return diagnose("rules", detail, err)
}

func checkStack(ctx context.Context, name string) diagnosis {
	ctx, cancel := context.WithTimeout(ctx, doctorTimeout)
	defer cancel()
	deployed, err := stack.Open(ctx, name)
	if err != nil {
		return diagnose("stack", "", err)
	}
	health, err := apiclient.New(deployed.API.String(), deployed.Transport(http.DefaultTransport)).Health(ctx)
	detail := fmt.Sprintf("%s answers: %d of %d slots in use, and the oldest queued run has waited %s", deployed.API, health.Running, health.Slots, time.Duration(health.AgeSeconds)*time.Second)
	return diagnose("stack", detail, err)
}

func (a *app) printDiagnoses(diagnoses []diagnosis, asJSON bool) (err error) {
	if slices.ContainsFunc(diagnoses, func(d diagnosis) bool { return d.State == problem }) {
		err = &exitError{status: exitFailure}
	}
	if asJSON {
		return cmp.Or(printJSON(a.stdout, diagnoses), err)
	}
	for _, d := range diagnoses {
		heading := paint(a.stdout, map[string]string{healthy: green, note: yellow, problem: red}[d.State], fmt.Sprintf("%-7s", d.State)) + fmt.Sprintf(" %-17s", d.Check)
		for line := range strings.Lines(d.Detail) {
			fmt.Fprintln(a.stdout, heading, printable.Line(strings.TrimSpace(line)))
			heading = strings.Repeat(" ", 25)
		}
	}
	return err
}
