package listing

import (
	"fmt"
	"strings"

	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
)

// mostCasesNamed bounds the values that are listed at one label.
const mostCasesNamed = 12

// switchNotes returns the comments for the jump of each switch, and for each of its labels.
func (w Writer) switchNotes(f *index.Function) (jumps, labels map[uint64]string) {
	jumps, labels = map[uint64]string{}, map[uint64]string{}
	for _, s := range w.Switches(f) {
		jumps[s.At] = fmt.Sprintf("switch of %d cases, by the table at %s", len(s.Targets), image.Hex(s.Table))
		word, cases := "case", map[uint64][]string{}
		if s.Default == 0 {
			word = "row" // the values are not known
		}
		for i, target := range s.Targets {
			cases[target] = append(cases[target], index.CaseName(s.First+int64(i)))
		}
		for target, values := range cases {
			if len(values) > mostCasesNamed {
				values = append(values[:mostCasesNamed], "and more")
			}
			labels[target] = fmt.Sprintf("%s %s of %s", word, strings.Join(values, ", "), image.Hex(s.At))
		}
		labels[s.Default] = "default of " + image.Hex(s.At)
	}
	return jumps, labels
}
