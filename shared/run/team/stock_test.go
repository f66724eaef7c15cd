package team_test

import (
	"path/filepath"
	"testing"

	"tribunal/shared/run/team"
)

func TestAStockTeamYieldsToLaterEditsInTheHome(t *testing.T) {
	for name, text := range map[string]string{
		"prompts/rules.md":   "Other rules.",
		"pack.yaml":          "skip: [hashes]",
		"teams/default.yaml": "- {key: triage, kind: triage}\n- {key: verdict, kind: verdict}",
	} {
		var stock team.Stock
		l := library(t)
		before, err := stock.Named(l, team.Default)
		if err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(l.Home, name), text)
		after, _ := stock.Named(l, team.Default)
		if want, _ := l.Named(team.Default); after.Digest() != want.Digest() || after.Digest() == before.Digest() {
			t.Errorf("%s was passed over", name)
		}
	}
}
