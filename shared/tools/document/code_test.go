package document

import (
	"slices"
	"strings"
	"testing"

	"tribunal/shared/tools"
	"tribunal/shared/tools/tooltest"
)

func TestCodeAndCutWordsAreNoAddresses(t *testing.T) {
	for source, want := range map[string][]string{
		`var a = "b" + "c", top = o.position.top||0, host = "moss.example.com";`:                                       {"moss.example.com"},
		`var a = "iex (ir" + "m moss.example.com)"; f(a, o.position.top); return o.offset.top;`:                        {"moss.example.com"},
		"curl http://moss.example.com/a " + strings.Repeat("-s ", 60) + "http://heron.example.com/long/path/of/a/file": {"http://moss.example.com/a"},
	} {
		var got []string
		for _, sighting := range tooltest.Run[tools.Facts](t, scriptTool(), tooltest.File(t, "javascript", []byte(source)), "").Indicators {
			got = append(got, sighting.Value)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
