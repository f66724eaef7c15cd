package basic

import (
	"context"
	"fmt"
	"slices"

	"tribunal/shared/detect"
	"tribunal/shared/detect/cmdline"
	"tribunal/shared/text"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
	"tribunal/shared/tools/behaviour"
)

// observed begins the id of a trait whose command ran in the sandbox, and was not merely read from the file.
const observed = "observed."

type lolbinOutput struct {
	tools.Facts
	// Meanings explains each trait's id.
	Meanings map[string]string `json:"meanings,omitempty"`
}

func lolbinTool() tools.Tool {
	return tools.New(tools.Spec{
		Name: "lolbin_lookup", Version: "3", Uses: []tools.Source{tools.SandboxReport},
		Description: "Commands that abuse system programs or have a hostile shape, in the file's strings and (traits observed.*) among the sandbox's processes.",
	}, lookUpCommands)
}

func lookUpCommands(ctx context.Context, file *tools.File, _ tools.NoArgs) (out lolbinOutput, err error) {
	found, err := surveyOf(ctx, file)
	if err != nil {
		return out, err
	}
	out.Traits = slices.Clone(found.commands.Traits())
	out.Miss(found.commandsStop...)
	out.Meanings = map[string]string{}
	for _, trait := range out.Traits {
		out.Meanings[trait.ID] = cmdline.Meaning(file.Vocabulary(), trait.ID)
	}
	out.Traits = append(out.Traits, found.held.traits(file.Vocabulary())...)
	subject, kinds := "command", len(out.Traits)
	if slices.ContainsFunc(out.Traits, func(t detect.Trait) bool { return cmdline.IsMention(t.ID) }) {
		subject = "command, name or phrase"
	}
	out.Summary = plural.Count(kinds, "kind") + " of notable " + subject + " in the file's strings"
	if len(out.Traits) > 0 {
		out.Summary += " (present as text, which does not show that they run)"
		out.Traits = slices.Concat(out.Traits, found.largeProgram(file), found.smallFile())
	}
	lines, err := behaviour.CommandLines(file)
	if err != nil {
		out.Anomalies = []string{"the sandbox's command lines could not be read: " + err.Error()}
	}
	if len(lines) > 0 {
		ran := observedTraits(file, lines)
		for _, trait := range ran {
			out.Meanings[trait.ID] = cmdline.Meaning(file.Vocabulary(), trait.ID)
			trait.ID = observed + trait.ID
			out.Traits = append(out.Traits, trait)
		}
		out.Traits = append(out.Traits, observedConduct(file, lines)...)
		out.Summary += fmt.Sprintf(", and %d in the sandbox's %s", len(ran), plural.Count(len(lines), "command line"))
	}
	out.Summary += "."
	return out, nil
}

func observedTraits(file *tools.File, lines []string) []detect.Trait {
	ran := cmdline.Collector{Book: file.Vocabulary()}
	for _, line := range lines {
		ran.Add(line, func(int) string { return "sandbox command line" })
		for _, decoded := range text.Base64Texts(line) {
			ran.Add(decoded, func(int) string { return "base64 in a sandbox command line" })
		}
	}
	return ran.Traits()
}

func observedConduct(file *tools.File, lines []string) []detect.Trait {
	placed := make([]placedLine, len(lines))
	for i, line := range lines {
		placed[i] = placedLine{line, "sandbox command line"}
	}
	return prefixed(observed, conductOf(file.Vocabulary(), placed))
}
