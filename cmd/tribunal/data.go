package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"tribunal/shared/attack"
)

func dataCommand(a *app) *cobra.Command {
	var from []string
	var version string
	update := &cobra.Command{
		Use:   "update [--from FILE...]",
		Short: "Build a newer ATT&CK table for this home",
		Long: `Builds the ATT&CK table from MITRE's latest enterprise and mobile STIX bundles, or from the ones given.
A domain that is not given stays as it is built in.`,
		Example: "  tribunal data update\n  tribunal data update --from enterprise-attack.json mobile-attack.json.gz",
		RunE: func(command *cobra.Command, more []string) error {
			if len(from) == 0 && len(more) > 0 {
				return usageError("unexpected argument %q; name files after --from", more[0])
			}
			return updateData(command.Context(), a, slices.Concat(from, more), version)
		},
	}
	update.Flags().StringArrayVar(&from, "from", nil, "MITRE's STIX bundles: each a `FILE` (plain or gzipped), a folder of them, or an address")
	update.Flags().StringVar(&version, "version", "", "the ATT&CK `RELEASE` to record, for bundles that do not state theirs")
	group := &cobra.Command{Use: "data", Short: "Keep reference data up to date"}
	group.AddCommand(update)
	return group
}

func updateData(ctx context.Context, a *app, from []string, version string) error {
	home, err := a.home()
	if err != nil {
		return err
	}
	if len(from) == 0 {
		from = attack.LatestBundles()
	}
	var source attack.Source
	for _, place := range from {
		fmt.Fprintln(a.stderr, "Reading", place)
		if err := source.Add(ctx, place); err != nil {
			return fmt.Errorf("%w; give --from the enterprise-attack.json and mobile-attack.json of %s", err, attack.Repository)
		}
	}
	fmt.Fprintln(a.stderr, "Learning term weights")
	built, err := source.Build(version)
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return &exitError{status: exitInterrupted}
	}
	if err := attack.Install(home, built); err != nil {
		return fmt.Errorf("keeping the table: %w", err)
	}
	table, err := attack.Load(home)
	if err != nil {
		return err
	}
	live := slices.DeleteFunc(table.Techniques(), func(technique attack.Technique) bool { return !technique.Live() })
	_, err = fmt.Fprintf(a.stdout, "ATT&CK %s, with %d live techniques, is now in use: %s\n", table.Version(), len(live), attack.Path(home))
	return err
}
