package behaviour

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"tribunal/shared/coverage"
	"tribunal/shared/detect"
	"tribunal/shared/detect/ruleset"
	"tribunal/shared/detect/sigma"
	"tribunal/shared/formats/sandboxreport"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

const (
	maxMatchEvents = 3
	maxMatches     = 200
	maxSigmaTraits = 15
)

// SigmaMatches is the output of sigma_match_sandbox.
type SigmaMatches struct {
	findings
	Rules   int           `json:"rules"`
	Matches []*SigmaMatch `json:"matches"`
	// CannotRun lists the rules that are broken, or use what is not supported.
	CannotRun []sigma.Problem `json:"cannot_run"`
	// NoEvents lists, by log source, the files of rules for which the report has no events.
	NoEvents map[string][]string `json:"no_events"`
}

// SigmaMatch is a rule with the events that it matched. Those of the harness and the system are a match of their own.
type SigmaMatch struct {
	ID         string   `json:"id,omitempty"`
	Title      string   `json:"title"`
	Level      string   `json:"level"`
	File       string   `json:"file"`
	Techniques []string `json:"techniques,omitempty"`
	// Apart is set when the events are not the sample's.
	Apart  bool    `json:"apart,omitempty"`
	Count  int     `json:"count"`
	Events []Event `json:"events"`

	rank  int
	where string
}

func sigmaTool() tools.Tool {
	return reportTool(tools.Spec{
		Name: "sigma_match_sandbox", Version: "2", Uses: []tools.Source{tools.Rules},
		Description: "Sigma rules that match the sandbox's events, with the events, and the rules that could not run.",
	}, matchSigma)
}

func matchSigma(ctx context.Context, file *tools.File, r *sandboxreport.Report, _ tools.NoArgs) (*SigmaMatches, error) {
	out := &SigmaMatches{Matches: []*SigmaMatch{}, NoEvents: map[string][]string{}}
	loaded, err := loadRules(file.RuleDirs, ruleset.Starter())
	if err != nil {
		out.Summary = "No Sigma rule was run."
		out.Miss(coverage.NewGap(coverage.RulesNotRun, "the user's Sigma rules did not run: "+err.Error()))
		return out, nil
	}
	rules, problems := loaded.rules, slices.Concat(loaded.broken, loaded.retired)
	out.Rules = len(rules)
	sources, err := out.match(ctx, r, rules)
	if err != nil {
		return nil, err
	}
	idle := 0
	for _, rule := range rules {
		if !slices.ContainsFunc(sources, rule.Source.Covers) {
			out.NoEvents[rule.Source.String()] = append(out.NoEvents[rule.Source.String()], rule.File)
			idle++
		}
	}
	slices.SortStableFunc(out.Matches, func(a, b *SigmaMatch) int {
		return cmp.Or(cmp.Compare(strconv.FormatBool(a.Apart), strconv.FormatBool(b.Apart)), cmp.Compare(b.rank, a.rank))
	})
	own := 0
	for _, match := range out.Matches {
		if match.Apart {
			break
		}
		if own++; own <= maxSigmaTraits {
			out.Traits = append(out.Traits, detect.Trait{ID: "sigma." + match.Level, Values: []string{printable.Clip(match.Title, maxTraitBytes)}, Where: match.where, Techniques: match.Techniques})
		}
	}
	out.Summary = fmt.Sprintf("%d of %s matched in %s; %d matched activity of the harness or the system. %d had no events of their log source.",
		own, plural.Count(len(rules), "rule"), plural.Count(len(r.Events), "event"), len(out.Matches)-own, idle)
	if len(problems) > 0 {
		out.Summary += fmt.Sprintf(" %d more could not run.", len(problems))
	}
	if len(loaded.broken) > 0 {
		out.Miss(ruleset.BrokenGap(ruleset.Sigma, ruleset.Problem(loaded.broken[0]), len(loaded.broken)))
	}
	out.CannotRun = shown(&out.findings, "rules that cannot run", problems)
	if len(out.Matches) > maxMatches {
		for _, match := range out.Matches[maxMatches:] {
			match.Events = []Event{}
		}
	}
	return out, nil
}

// loadedRules sorts the rules by whether they can run. The retired ones were withdrawn by their authors, and leave no gap.
type loadedRules struct {
	rules           []*sigma.Rule
	broken, retired []sigma.Problem
}

// loadRules parses the rules. A user's rule replaces the starter rule with its id.
func loadRules(dirs []string, starter []ruleset.File) (loaded loadedRules, err error) {
	files, err := ruleset.Files(dirs)
	if err != nil {
		return loaded, err
	}
	contents, owners := map[[32]byte]bool{}, map[string]bool{}
	for i, file := range slices.Concat(files, starter) {
		isStarter := i >= len(files)
		if file.Kind != ruleset.Sigma || contents[file.SHA256] {
			continue
		}
		contents[file.SHA256] = true
		data, err := file.Read()
		if err != nil {
			return loaded, err
		}
		parsed, found := sigma.Parse(file.Name, data)
		loaded.broken = append(loaded.broken, found...)
		for _, rule := range parsed {
			switch {
			case rule.Status == "deprecated" || rule.Status == "unsupported":
				loaded.retired = append(loaded.retired, sigma.Problem{File: rule.File, Line: rule.Line, Message: "its status is " + rule.Status})
			case !isStarter || !owners[rule.ID]:
				loaded.rules, owners[rule.ID] = append(loaded.rules, rule), true
			}
		}
	}
	return loaded, nil
}

// match runs the rules, and returns the log sources that the report has.
func (out *SigmaMatches) match(ctx context.Context, r *sandboxreport.Report, rules []*sigma.Rule) ([]sigma.Source, error) {
	type key struct {
		rule  *sigma.Rule
		apart bool
	}
	set, matches, sources := sigma.NewSet(rules), map[key]*SigmaMatch{}, map[sigma.Source]bool{}
	for _, event := range r.Events {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var matched []*sigma.Rule
		for _, record := range logRecords(r.Platform, event) {
			sources[record.Source] = true
			for _, rule := range set.Match(record) {
				matched = distinct.Append(matched, rule)
			}
		}
		for _, rule := range matched {
			k := key{rule, event.Origin.Apart()}
			if matches[k] == nil {
				matches[k] = &SigmaMatch{
					ID: rule.ID, Title: rule.Title, Level: rule.Level, File: rule.File, Techniques: rule.Techniques,
					Apart: k.apart, rank: rule.Rank(), where: place(event.Process),
				}
				out.Matches = append(out.Matches, matches[k])
			}
			if matches[k].Count++; matches[k].Count <= maxMatchEvents {
				matches[k].Events = append(matches[k].Events, showEvent(event))
			}
		}
	}
	return slices.Collect(maps.Keys(sources)), nil
}
