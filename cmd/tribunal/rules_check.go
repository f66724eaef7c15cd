package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"tribunal/shared/printable"
	"tribunal/shared/ruleset"
	"tribunal/shared/sigma"
	"tribunal/shared/tools/engine"
)

// shownProblems is how many broken rules of each kind `add` and `update` print.
const shownProblems = 10

func rulesCheckCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report broken rules with file and line, in the home's sets or in the paths",
		Example: `  tribunal rules check
  tribunal rules check ./our-rules`,
		RunE: func(command *cobra.Command, paths []string) error {
			home, err := a.home()
			if err != nil {
				return err
			}
			if len(paths) == 0 {
				paths = ruleset.Dirs(home)
			} else if files, err := ruleset.Files(paths); err == nil && len(files) == 0 {
				return errors.New("there are no rules there; YARA files end in .yar or .yara, and capa and Sigma files in .yml or .yaml")
			}
			problems, err := checkRules(command.Context(), a.stdout, home, paths, ruleset.MaxFiles)
			if err == nil && problems > 0 {
				return &exitError{status: exitFailure}
			}
			return err
		},
	}
}

// checkRules prints each kind's problems and a count. A kind that could not be checked is an error.
func checkRules(ctx context.Context, out io.Writer, home string, dirs []string, shown int) (problems int, failures error) {
	files, err := ruleset.Files(dirs)
	if err != nil {
		return 0, err
	}
	for _, kind := range []ruleset.Kind{ruleset.YARA, ruleset.Capa, ruleset.Sigma} {
		if countKinds(files)[kind] == 0 {
			continue
		}
		var report engine.RuleReport
		if kind == ruleset.Sigma {
			report, err = checkSigma(slices.Concat(ruleset.Starter(), files))
		} else {
			report, err = engine.CheckRules(ctx, home, kind, files)
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("the %s rules were not checked: %w", kind, err))
			continue
		}
		for _, broken := range report.Broken[:min(len(report.Broken), shown)] {
			fmt.Fprintln(out, printable.Line(broken.String()))
		}
		fmt.Fprintf(out, "%s: %d rules work, counting the starter set; errors: %d\n", kind, report.Rules, len(report.Broken))
		problems += len(report.Broken)
	}
	if len(files) == 0 {
		fmt.Fprintln(out, "There are only the starter rules. `tribunal rules add` adds more.")
	}
	return problems, failures
}

func checkSigma(files []ruleset.File) (report engine.RuleReport, err error) {
	for _, file := range files {
		if file.Kind != ruleset.Sigma {
			continue
		}
		content, err := file.Read()
		if err != nil {
			return report, err
		}
		rules, problems := sigma.Parse(file.Name, content)
		report.Rules += len(rules)
		for _, problem := range problems {
			report.Broken = append(report.Broken, engine.BrokenRule{File: problem.File, Line: problem.Line, Message: problem.Message})
		}
	}
	return report, nil
}
