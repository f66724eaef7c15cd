package command

import (
	"slices"
	"testing"

	"tribunal/shared/code/effect"
)

func TestADownloadIsFollowedThroughAFileWhoseNameIsPartlyUnknown(t *testing.T) {
	path := `C:\Users\Public\` + effect.Unknown + ".exe"
	read := Expand([]effect.Effect{
		{Kind: effect.Fetches, Target: "http://a.example.net/a.exe"},
		{Kind: effect.Writes, Target: path, From: []int{0}},
		{Kind: effect.Runs, Target: path},
	})
	if !slices.ContainsFunc(read.Effects, func(e effect.Effect) bool { return e.Kind == effect.Evaluates && slices.Contains(e.From, 1) }) {
		t.Errorf("the written file is not run in %+v", read.Effects)
	}
}
