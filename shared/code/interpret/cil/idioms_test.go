//go:build full

package cil

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"tribunal/shared/formats/dotnet/dotnettest"
	"tribunal/shared/tools/tooltest"
)

// Each method of idioms.cs gives the text in the comment after it, by the library's documented behaviour.
func TestIdiomsOfTheLibrary(t *testing.T) {
	source := string(must(os.ReadFile("testdata/idioms.cs")))
	got := interpreted(t, dotnettest.Compile(t, tooltest.Program(t, "mcs"), source, nil, "-target:library", "-r:System.Numerics.dll"))
	wanted := regexp.MustCompile(`(?m)// gives (.*)$`).FindAllStringSubmatch(source, -1)
	for _, want := range wanted {
		if !slices.Contains(got.Texts, want[1]) {
			t.Errorf("%q was not found among %q; with no model: %q", want[1], got.Texts, got.Unevaluated)
		}
	}
	if len(wanted) < 20 || len(got.Unread) > 0 || slices.Contains(got.Texts, "wrong") {
		t.Errorf("%d texts, gaps %v", len(wanted), got.Unread)
	}
}
