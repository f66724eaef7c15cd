package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tribunal/shared/detect"
	"tribunal/shared/detect/ruleset"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
	"tribunal/shared/tools/engine/python"
)

const (
	// yaraTimeout leaves room to compile a large public set, which happens once.
	yaraTimeout   = 4 * time.Minute
	maxYARATraits = 16
	traitStrings  = 3
	maxValueBytes = 100
	// severalRules is how many notable rules must match to count for more than each alone.
	severalRules = 3
)

// YARAOutput is the output of yara_scan.
type YARAOutput struct {
	tools.Facts
	// Matches are in order of weight.
	Matches []YARAMatch `json:"matches,omitempty"`
	RuleReport
}

// YARAMatch is one rule that matched.
type YARAMatch struct {
	Rule string `json:"rule"`
	// File is the rule's file, or "starter".
	File    string       `json:"file"`
	Weight  string       `json:"weight"`
	Tags    []string     `json:"tags,omitempty"`
	Meta    []YARAMeta   `json:"meta,omitempty"`
	Strings []YARAString `json:"strings,omitempty"`
}

// YARAMeta is one line of a rule's meta. A key may repeat.
type YARAMeta struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// YARAString is the first place at which a pattern matched.
type YARAString struct {
	Name   string `json:"name"`
	Offset int64  `json:"offset"`
	Count  int    `json:"count"`
	Text   string `json:"text"`
}

type yaraResult struct {
	Report      compiled    `json:"report"`
	BrokenCount int         `json:"broken_count"`
	MatchCount  int         `json:"match_count"`
	Matches     []YARAMatch `json:"matches"`
}

func yaraScan(h host) tools.Tool {
	return tools.New(tools.Spec{
		Name: "yara_scan", Version: "3", Uses: []tools.Source{tools.Rules},
		Description: "YARA rules that match the file, with each rule's description and the strings that matched.",
	}, func(ctx context.Context, file *tools.File, _ tools.NoArgs) (YARAOutput, error) {
		var result yaraResult
		rules, err := rulesFor(file, ruleset.YARA)
		if err == nil {
			err = h.ready(file, python.YARA)
		}
		if err == nil {
			result, err = ask[yaraResult](ctx, h, file, job{engine: python.YARA, tool: "yara_scan", timeout: yaraTimeout, rules: rules})
		}
		if err != nil {
			facts, err := rules.withoutAnswer(err)
			return YARAOutput{Facts: facts}, err
		}
		return result.output(), nil
	})
}

// output keeps the number of rules out of the summary, so that a new rule that misses changes no fact.
func (r yaraResult) output() YARAOutput {
	out := YARAOutput{Matches: r.Matches, RuleReport: r.Report.report()}
	for i := range out.Matches {
		match := &out.Matches[i]
		match.File, match.Weight = strings.TrimPrefix(match.File, userPrefix), match.weight()
	}
	slices.SortStableFunc(out.Matches, func(a, b YARAMatch) int { return cmp.Compare(rank(b.Weight), rank(a.Weight)) })

	var names, notable, families []string
	for i, match := range out.Matches {
		if i < maxYARATraits {
			out.Traits = append(out.Traits, match.trait())
			names = append(names, match.Rule)
		}
		if rank(match.Weight) >= rank("notable") {
			notable = append(notable, match.Rule)
		}
		if family := match.family(); family != "" && len(families) < maxYARATraits && !slices.Contains(families, strings.ToLower(family)) {
			families = append(families, strings.ToLower(family))
			out.Traits = append(out.Traits, detect.Trait{ID: "family.named", Values: []string{family, match.Rule}})
		}
	}
	if notable = slices.Compact(notable); len(notable) >= severalRules {
		out.Traits = append(out.Traits, detect.Trait{ID: "yara.several", Values: notable[:severalRules]})
	}
	out.Summary = "No YARA rule matches."
	if len(names) > 0 {
		out.Summary = fmt.Sprintf("%s: %s.", plural.Phrase(r.MatchCount, "YARA rule matches", "YARA rules match"), printable.Clip(strings.Join(names, ", "), 240))
	}
	out.Miss(out.missed(ruleset.YARA, r.BrokenCount)...)
	return out
}

func (m YARAMatch) trait() detect.Trait {
	trait := detect.Trait{ID: "yara." + m.Weight, Values: []string{m.Rule}, Techniques: m.techniques()}
	for _, matched := range m.Strings {
		if value := printable.Clip(matched.Text, maxValueBytes); value != "" && len(trait.Values) <= traitStrings && !slices.Contains(trait.Values, value) {
			trait.Values = append(trait.Values, value)
		}
	}
	if len(m.Strings) > 0 {
		trait.Where = fmt.Sprintf("offset %#x", m.Strings[0].Offset)
	}
	return trait
}
