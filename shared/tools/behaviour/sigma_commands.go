package behaviour

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/command"
	"tribunal/shared/code/effect"
	"tribunal/shared/coverage"
	"tribunal/shared/detect"
	"tribunal/shared/detect/ruleset"
	"tribunal/shared/detect/sigma"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/sample"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
	"tribunal/shared/tools/document"
)

// CommandMatches is the output of sigma_match_commands.
type CommandMatches struct {
	tools.Facts
	Rules   int             `json:"rules"`
	Matches []*CommandMatch `json:"matches"`
}

// CommandMatch is a rule with some of the commands and scripts that it matched. Nothing observed them.
type CommandMatch struct {
	ID         string   `json:"id,omitempty"`
	Title      string   `json:"title"`
	Level      string   `json:"level"`
	File       string   `json:"file"`
	Techniques []string `json:"techniques,omitempty"`
	Count      int      `json:"count"`
	Read       []string `json:"read"`

	rank int
}

func sigmaCommandsTool() tools.Tool {
	return tools.New(tools.Spec{
		Name: "sigma_match_commands", Version: "1", Uses: []tools.Source{tools.Rules},
		Description: "The user's Sigma rules for process creation and script blocks that match the commands read in the file. Nothing ran, so no match is observed.",
		FileTypes:   strings.Fields("powershell batch shell vbscript javascript python lnk ole ooxml rtf pdf html svg text xml"),
	}, matchCommands)
}

func matchCommands(ctx context.Context, file *tools.File, _ tools.NoArgs) (CommandMatches, error) {
	out := CommandMatches{Matches: []*CommandMatch{}}
	loaded, err := loadRules(file.RuleDirs, nil)
	if err != nil {
		out.Summary = "No Sigma rule was run."
		out.Miss(coverage.NewGap(coverage.RulesNotRun, "the user's Sigma rules did not run: "+err.Error()))
		return out, nil
	}
	if len(loaded.rules) == 0 {
		return out, tools.NotApplicable("the user has no Sigma rules")
	}
	readings, err := document.Commands(ctx, file)
	if err != nil {
		return out, err
	}
	events := commandEvents(readings, file.Platform)
	if len(events) == 0 {
		return out, tools.NotApplicable("no command was read in the file")
	}
	out.Rules = len(loaded.rules)
	if err := out.match(ctx, events, loaded.rules); err != nil {
		return out, err
	}
	for _, match := range out.Matches[:min(len(out.Matches), maxSigmaTraits)] {
		values := []string{printable.Clip(match.Title, maxTraitBytes), match.Read[0]}
		out.Traits = append(out.Traits, detect.Trait{ID: "sigma_read." + match.Level, Values: values, Techniques: match.Techniques})
	}
	out.Summary = fmt.Sprintf("%d of %s matched the commands and scripts that were read (not observed).", len(out.Matches), plural.Count(out.Rules, "rule"))
	if len(loaded.broken) > 0 {
		out.Summary += fmt.Sprintf(" %d more could not run.", len(loaded.broken))
		out.Miss(ruleset.BrokenGap(ruleset.Sigma, ruleset.Problem(loaded.broken[0]), len(loaded.broken)))
	}
	out.Matches = out.Matches[:min(len(out.Matches), maxMatches)]
	return out, nil
}

func (out *CommandMatches) match(ctx context.Context, events []sigma.Event, rules []*sigma.Rule) error {
	// A rule for a whole product or service would take these for events of every kind.
	rules = slices.DeleteFunc(slices.Clone(rules), func(rule *sigma.Rule) bool { return rule.Source.Category == "" })
	set, matches := sigma.NewSet(rules), map[*sigma.Rule]*CommandMatch{}
	for _, event := range events {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, rule := range set.Match(event) {
			if matches[rule] == nil {
				matches[rule] = &CommandMatch{ID: rule.ID, Title: rule.Title, Level: rule.Level, File: rule.File, Techniques: rule.Techniques, rank: rule.Rank()}
				out.Matches = append(out.Matches, matches[rule])
			}
			match, read := matches[rule], printable.Clip(event.Values[0], maxTraitBytes)
			if !slices.Contains(match.Read, read) {
				match.Count++
				match.Read = append(match.Read, read)[:min(match.Count, maxMatchEvents)]
			}
		}
	}
	slices.SortStableFunc(out.Matches, func(a, b *CommandMatch) int { return cmp.Compare(b.rank, a.rank) })
	return nil
}

// commandEvents returns what would be logged if the code ran. Each event's first value is the command or the script.
func commandEvents(readings []command.Reading, platform string) (events []sigma.Event) {
	products := []string{platform}
	if platform == sample.Neutral {
		products = []string{sample.Windows, sample.Linux, sample.MacOS}
	}
	for _, reading := range readings {
		for _, block := range reading.ScriptBlocks {
			source := sigma.Source{Product: sample.Windows, Category: "ps_script"}
			events = append(events, sigma.Event{Source: source, Names: []string{"ScriptBlockText"}, Values: []string{block}})
		}
		for _, e := range reading.Effects {
			isOwnToPowerShell := strings.Contains(e.Via, "::") || strings.IndexAny(command.Name(e.Via), ".-") == 0 || filetype.CommandLanguage(e.Via) == command.PowerShell
			if e.Kind != effect.Runs || isOwnToPowerShell {
				continue
			}
			for _, product := range products {
				events = append(events, processEvent(e, product))
			}
		}
	}
	return events
}

// processEvent gives a program's name in place of its path where the folder is not known. Rules test how a path ends.
func processEvent(e effect.Effect, product string) sigma.Event {
	image, original := e.Via, ""
	if product == sample.Windows {
		if !strings.Contains(image[strings.LastIndexAny(image, `\/`)+1:], ".") {
			image += ".exe"
		}
		original = image[strings.LastIndexAny(image, `\/`)+1:]
	}
	if !strings.ContainsAny(image, `\/`) {
		image = map[bool]string{true: `\`, false: "/"}[product == sample.Windows] + image
	}
	return sigma.Event{
		Source: sigma.Source{Product: product, Category: "process_creation"},
		Names:  []string{"CommandLine", "Image", "OriginalFileName"}, Values: []string{e.Target, image, original},
	}
}
