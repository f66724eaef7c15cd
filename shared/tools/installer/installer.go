// Package installer holds `package_info`, and finds what an installer or a package carries and would run.
package installer

import (
	"context"
	"fmt"
	"strings"

	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/install"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

const (
	maxListed, maxNameBytes = 200, 300
	// maxShown bounds the code in one plan, and maxShownEach one piece of it.
	maxShown, maxShownEach = 256 << 10, 128 << 10
)

// Tools lists this family's tools.
func Tools() []tools.Tool { return []tools.Tool{packageTool()} }

// Packages is the output of `package_info`.
type Packages struct {
	tools.Facts
	Packages []Package `json:"packages,omitempty"`
}

// Package is a plan as it is shown.
type Package struct {
	install.Plan
	Script string `json:"script,omitempty"`
}

func packageTool() tools.Tool {
	return tools.New(tools.Spec{
		Name:    "package_info",
		Version: "1",
		Description: "What an installer or a package runs and when, which permissions it asks for, and an installer's script. " +
			"Reads NSIS, MSI, MSIX, PyInstaller, AutoIt, self-extractors, npm, Python, Debian, RPM, NuGet, and browser and editor extensions.",
		FileTypes: strings.Fields("pe elf macho ole zip tar gzip deb rpm crx nsis autoit"),
	}, func(_ context.Context, file *tools.File, _ tools.NoArgs) (out Packages, _ error) {
		plans, err := Plans(file)
		var parts []string
		if err != nil {
			out.Miss(archive.GapOf(err))
			parts = append(parts, "The data of an installer or a package cannot be read.")
		} else if len(plans) == 0 {
			return out, tools.NotApplicable("no manifest or script of an installer or a package was found")
		}
		for _, plan := range plans {
			Observe(&out.Facts, plan, "")
			out.Miss(plan.Unread...)
			out.Packages, parts = append(out.Packages, shown(plan)), append(parts, describe(plan))
		}
		out.Summary = printable.Clip(strings.Join(parts, " "), maxNameBytes)
		return out, nil
	})
}

func describe(plan *install.Plan) string {
	subject := plan.Kind
	if plan.Name != "" {
		subject += fmt.Sprintf(" %q", printable.Clip(strings.TrimSpace(plan.Name+" "+plan.Version), 80))
	}
	return fmt.Sprintf("%s: %s to run, and %s asked for.", subject, plural.Count(len(plan.Steps), "step"), plural.Count(len(plan.Permissions), "permission"))
}

// shown shortens a plan for display. `unpack` has the whole of its code read.
func shown(plan *install.Plan) Package {
	room := maxShown
	code := func(source string) string {
		source = printable.Clip(source, max(min(maxShownEach, room), maxNameBytes))
		room -= len(source)
		return source
	}
	name := func(value string) string { return printable.Clip(value, maxNameBytes) }
	names := func(values []string) (list []string) {
		for _, value := range values[:min(len(values), maxListed)] {
			list = append(list, name(value))
		}
		return list
	}
	out := Package{Plan: install.Plan{
		Kind: plan.Kind, Name: name(plan.Name), Version: name(plan.Version), IsSilent: plan.IsSilent,
		Permissions: names(plan.Permissions), Downloads: names(plan.Downloads), NativeCalls: names(plan.NativeCalls),
	}}
	for _, step := range plan.Steps[:min(len(plan.Steps), maxListed)] {
		out.Steps = append(out.Steps, install.Step{
			Hook: name(step.Hook), Command: code(step.Command), Script: code(step.Script), Language: step.Language, File: name(step.File),
		})
	}
	out.Script = code(plan.Source)
	return out
}
