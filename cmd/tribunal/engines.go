package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	server "tribunal/functions/engines"
	"tribunal/shared/tools/engine/python"
)

func enginesCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "engines",
		Short: "Set up YARA-X, olevba, capa, FLOSS, 7-Zip and the optional engines",
		Example: `  tribunal engines install
  tribunal engines status`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return showEngines(a, false) },
	}
	command.AddCommand(enginesInstallCommand(a), enginesStatusCommand(a))
	return command
}

func enginesInstallCommand(a *app) *cobra.Command {
	var (
		only        []string
		with        = map[string]*bool{}
		interpreter string
	)
	command := &cobra.Command{
		Use:   "install",
		Short: "Install the engines under the home, or bring them up to date",
		Example: `  tribunal engines install
  tribunal engines install --only yara --python python3.12`,
		Args: cobra.NoArgs,
		RunE: a.inHome(func(command *cobra.Command, home string, _ []string) error {
			chosen, err := chooseEngines(home, only, with)
			if err != nil {
				return err
			}
			err = python.Install(command.Context(), python.Installation{
				Home: home, Files: server.Files, Engines: chosen, Python: interpreter, Progress: a.stderr,
			})
			if command.Context().Err() != nil {
				return &exitError{status: exitInterrupted}
			}
			if err != nil {
				return err
			}
			return showEngines(a, false)
		}),
	}
	command.Flags().StringSliceVar(&only, "only", nil, "install only these: yara (with vba), capa (with floss), unpacker, decompiler, ocr, maco")
	with[python.Decompiler] = command.Flags().Bool("with-decompiler", false, "also install angr, for decompile_function")
	with[python.OCR] = command.Flags().Bool("with-ocr", false, "also set up Tesseract, for the text in pictures")
	with[python.MACO] = command.Flags().Bool("with-maco", false, "also install MACO, for your extractors in the home's folder extractors")
	command.Flags().StringVar(&interpreter, "python", "", "the Python to build on (default: one of 3.10 to 3.13 on the PATH)")
	return command
}

// chooseEngines includes an optional engine that is there already, so that it is kept up to date.
func chooseEngines(home string, only []string, with map[string]*bool) ([]python.Engine, error) {
	var names []string
	for _, name := range only {
		engine, err := python.Find(name)
		if err != nil {
			return nil, usageError("%w", err)
		}
		names = append(names, engine.Name)
	}
	return slices.DeleteFunc(python.All(), func(engine python.Engine) bool {
		byDefault := len(only) == 0 && (!engine.Optional || engine.State(home).Ready)
		return !byDefault && !slices.Contains(names, engine.Name) && (with[engine.Name] == nil || !*with[engine.Name])
	}), nil
}

func enginesStatusCommand(a *app) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "status",
		Short:   "Show which engines are installed",
		Example: "  tribunal engines status --json",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return showEngines(a, asJSON) },
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func showEngines(a *app, asJSON bool) error {
	home, err := a.home()
	if err != nil {
		return err
	}
	if asJSON {
		return json.NewEncoder(a.stdout).Encode(python.Status(home))
	}
	table := newTable(a.stdout)
	fmt.Fprintln(table, "ENGINE\tTOOLS\tSTATE")
	for _, state := range python.Status(home) {
		text := "ready: " + state.Detail
		if !state.Ready {
			text = state.Detail + "; " + state.Remedy
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", state.Name, strings.Join(state.Tools, ", "), text)
	}
	return table.Flush()
}
