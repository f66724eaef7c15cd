package coverage

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"tribunal/shared/text/printable"
)

// Advice words the remedy without naming any surface's controls.
func (r Remedy) Advice() string { return cmp.Or(advice[r], advice[Examine]) }

var advice = map[Remedy]string{
	GivePassword:  "submit it again with its password",
	OpenElsewhere: "open it with another program in a safe place, and submit what it holds",
	GetIntactCopy: "obtain an intact copy, or open it with another program and submit what it holds",
	SubmitParts:   "extract or split it in a safe place, and submit the parts",
	DoNotExtract:  "treat it as a zip bomb, and do not extract it",
	Examine:       "have an analyst or a sandbox examine it",
	RunAgain:      "submit it again",
	MendRules:     "mend the rules or install their engine, and submit it again",
	InstallEngine: "install the unpacker engine, and submit it again",
	UseWholePack:  "submit it to a team that runs the whole pack",
}

// String words the gap as a line of an `unseen` list.
func (g Gap) String() string { return g.Describe() + "; " + g.Remedy.Advice() }

// Describe words the gap without its remedy.
func (g Gap) Describe() string {
	const mostPathBytes = 300
	line := g.Detail
	if len(g.Path) > 0 {
		line = printable.Clip(DescribePath(g.Path), mostPathBytes) + ": " + line
	}
	if g.Others > 0 {
		line += fmt.Sprintf(" (and %d more like it)", g.Others)
	}
	return line
}

// DescribePath quotes each name, so that a line break or a change of direction in one shows as an escape.
func DescribePath(path []string) string {
	if len(path) == 0 {
		return "the submitted file"
	}
	quoted := make([]string, len(path))
	for i, name := range path {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, " > ")
}

// Words names the state, also for a run that did not record it.
func (s State) Words() string { return cmp.Or(string(s), "not recorded") }
