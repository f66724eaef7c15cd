package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tribunal/shared/detect"
	"tribunal/shared/detect/cmdline"
	"tribunal/shared/ioc"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
	"tribunal/shared/tools/code"
	"tribunal/shared/tools/engine/python"
)

const (
	maxIndicators    = 20
	maxCommandTraits = 12
	shownValues      = 4
)

// FLOSSOutput is the output of floss.
type FLOSSOutput struct {
	tools.Facts
	Strings []HiddenString `json:"strings,omitempty"`
}

// HiddenString is a string that exists only while the program runs.
type HiddenString struct {
	Text string `json:"text"`
	// Kind is stack, tight or decoded.
	Kind string `json:"kind"`
	// Function is the RVA of the function that builds or decodes it.
	Function string `json:"function"`
}

type flossResult struct {
	Functions int `json:"functions"`
	Count     int `json:"count"`
	Strings   []struct {
		Kind     string `json:"kind"`
		Function int64  `json:"function"`
		Text     string `json:"text"`
	} `json:"strings"`
}

func floss(h host) tools.Tool {
	return tools.New(tools.Spec{
		Name: "floss", Version: "2", FileTypes: []string{"pe"},
		Description: "Strings that FLOSS recovers by emulating the code: built on the stack, or decoded by a routine.",
	}, func(ctx context.Context, file *tools.File, args EmulationArgs) (FLOSSOutput, error) {
		if err := h.ready(file, python.Capa); err != nil {
			return FLOSSOutput{}, err
		}
		if p, err := programOf(file); err == nil && p.managed {
			return FLOSSOutput{}, tools.NotApplicable("FLOSS does not emulate .NET code")
		}
		timeout, err := args.admit(file, "FLOSS", maxFLOSSCodeBytes)
		if err != nil {
			return FLOSSOutput{}, err
		}
		if count := code.ExplainedStrings(file); count > 0 && !args.Thorough {
			return FLOSSOutput{}, tools.NotApplicable("FLOSS was left out, since decode_string_blobs followed the code to %s; thorough=true runs it all the same",
				plural.Count(count, "hidden string"))
		}
		result, err := ask[flossResult](ctx, h, file, job{engine: python.Capa, tool: "floss", timeout: timeout})
		return result.output(file), err
	})
}

func (r flossResult) output(file *tools.File) FLOSSOutput {
	var out FLOSSOutput
	var texts []string
	for _, s := range r.Strings {
		hidden := HiddenString{Text: s.Text, Kind: s.Kind, Function: fmt.Sprintf("%#x", s.Function)}
		out.Strings, texts = append(out.Strings, hidden), append(texts, printable.Clip(s.Text, maxValueBytes))
		examine(file, &out.Facts, hidden.Text, hidden.Function)
	}
	if len(texts) > 0 {
		slices.SortFunc(texts, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
		texts = slices.Compact(texts)
		out.Traits = append(out.Traits, detect.Trait{ID: "floss.strings", Values: texts[:min(len(texts), shownValues)]})
	}
	if i := slices.IndexFunc(out.Indicators, func(s ioc.Sighting) bool { return s.Type == ioc.URL }); i >= 0 {
		out.Traits = append(out.Traits, detect.Trait{ID: "floss.url", Values: []string{out.Indicators[i].Value}, Where: out.Indicators[i].Where})
	}
	out.Summary = fmt.Sprintf("FLOSS recovers %s from %s.", plural.Count(r.Count, "hidden string"), plural.Count(r.Functions, "function"))
	return out
}

// examine adds the indicators and the command traits of some recovered text, each once.
func examine(file *tools.File, facts *tools.Facts, content, where string) {
	for _, sighting := range ioc.Find(content) {
		known := slices.ContainsFunc(facts.Indicators, func(s ioc.Sighting) bool { return s.Indicator == sighting.Indicator })
		if !known && sighting.Noise == "" && len(facts.Indicators) < maxIndicators {
			sighting.Where = where
			facts.Indicators = append(facts.Indicators, sighting)
		}
	}
	for _, trait := range cmdline.Traits(file.Vocabulary(), content) {
		if len(facts.Traits) < maxCommandTraits && !slices.ContainsFunc(facts.Traits, func(t detect.Trait) bool { return t.ID == trait.ID }) {
			trait.Where = where
			facts.Traits = append(facts.Traits, trait)
		}
	}
}
