package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/attack"
	"tribunal/shared/brief"
	"tribunal/shared/casefile"
	"tribunal/shared/ledger"
	"tribunal/shared/printable"
	"tribunal/shared/sample"
	"tribunal/shared/tools"
	"tribunal/shared/validate"
)

// Checker loads the ledger as it now stands, to check answers against.
func (w *Workspace) Checker(ctx context.Context) (*validate.Checker, error) {
	evidence, err := w.Ledger.Evidence(ctx)
	if err != nil {
		return nil, err
	}
	children, err := w.Children(ctx)
	if err != nil {
		return nil, err
	}
	table, err := attack.Load(w.Home)
	files := append([]sample.Sample{w.Run.Sample, w.Run.Submitted}, children...)
	return &validate.Checker{Evidence: evidence, Attack: table, Files: files, Observers: w.Observers()}, err
}

// Gaps says what went unexamined: by the pack, by the sandbox, or by an analyst of the case.
func (w *Workspace) Gaps(evidence ledger.Evidence, c casefile.Case) []brief.Gap {
	var gaps []brief.Gap
	if w.Team.Pack == nil {
		gaps = append(gaps, brief.Gap{Kind: brief.GapContent, Text: "this team runs no pack, so the file was read only if an agent called a tool"})
	}
	for _, entry := range evidence {
		if entry.Agent == ledger.Pipeline {
			gaps = append(gaps, w.gapsIn(entry)...)
		}
	}
	for _, standing := range c.Standings() {
		if standing.Failure != "" {
			gaps = append(gaps, brief.Gap{Kind: brief.GapAgent, Text: fmt.Sprintf("the analyst %s filed nothing: %s", standing.Analyst, standing.Failure)})
		}
	}
	return gaps
}

func (w *Workspace) gapsIn(entry ledger.Entry) []brief.Gap {
	subject := entry.Tool
	if entry.Target.SHA256 != w.Run.Sample.SHA256 && len(entry.Target.Path) > 0 {
		subject += " on " + strings.Join(entry.Target.Path, " > ")
	}
	tool, _ := w.Tools.Get(entry.Tool)
	var gaps []brief.Gap
	switch failed := entry.Status == tools.StatusFailed || entry.Status == tools.StatusBadArgs; {
	case failed && entry.Tool == SandboxTool:
		gaps = append(gaps, brief.Gap{Kind: brief.GapSandbox, Entry: entry.ID, Text: "the sandbox gave no report: " + entry.Error})
	case failed && !tool.DependsOn(tools.Remote): // a look-up that fails leaves no part of the file unread
		gaps = append(gaps, brief.Gap{Kind: brief.GapStep, Entry: entry.ID, Text: subject + " failed: " + entry.Error})
	}
	for _, unseen := range entry.Facts().Unseen {
		gaps = append(gaps, brief.Gap{Kind: brief.GapContent, Entry: entry.ID, Text: subject + ": " + unseen})
	}
	return gaps
}

// Unseen returns the gaps as sentences, and sums up those past the first few.
func Unseen(gaps []brief.Gap) []string {
	const most, mostBytes = 25, 600
	var texts []string
	for _, gap := range gaps[:min(len(gaps), most)] {
		texts = append(texts, printable.Clip(gap.Text, mostBytes))
	}
	if len(gaps) > most {
		texts = append(texts, fmt.Sprintf("and %d more, which the ledger gives", len(gaps)-most))
	}
	return texts
}

// Brief says what is under analysis. Its gaps are the pack's, so that it is the same for every agent.
func (w *Workspace) Brief(ctx context.Context, evidence ledger.Evidence) (brief.Case, error) {
	children, err := w.Children(ctx)
	shown := brief.Case{
		Sample: w.Run.Sample, Children: children, Gaps: w.Gaps(evidence, casefile.Case{}),
		HasSandboxReport: w.Run.Inputs.SandboxReport != "", HasPcap: w.Run.Inputs.Pcap != "",
	}
	if w.Run.Wrapped() {
		shown.WrappedIn = &w.Run.Submitted
	}
	for _, entry := range evidence {
		if entry.Agent == ledger.Pipeline && entry.Status == tools.StatusUnavailable && !slices.Contains(shown.Unavailable, entry.Tool) {
			shown.Unavailable = append(shown.Unavailable, entry.Tool)
		}
	}
	return shown, err
}
