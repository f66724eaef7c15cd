package document

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/lnk"
	"tribunal/shared/text"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

const (
	// dialogWidth is how much of a command the Properties dialog shows.
	dialogWidth = 260
	minAppended = 1024
)

// Shortcut is the output of `lnk_info`.
type Shortcut struct {
	tools.Facts
	lnk.Shortcut
	Decoded []Layer         `json:"decoded,omitempty"`
	Effects []effect.Effect `json:"effects,omitempty"`
}

func shortcutTool() tools.Tool {
	return tools.New(tools.Spec{
		Name:        "lnk_info",
		Version:     "3",
		Description: "What a Windows shortcut starts, with its decoded arguments, its icon, the machine that made it and any appended data.",
		FileTypes:   []string{"lnk"},
	}, readShortcut)
}

func readShortcut(_ context.Context, file *tools.File, _ tools.NoArgs) (Shortcut, error) {
	link, err := lnk.Read(file, file.Size)
	if err != nil {
		return Shortcut{}, damaged("shortcut", err)
	}
	f := newFindings(file)
	if link.Cut {
		f.unseen(coverage.CutOff, "the shortcut is cut off")
	}
	program := path.Base(strings.ReplaceAll(link.Target, `\`, "/"))
	arguments := strings.Join(strings.Fields(link.Arguments), " ")
	line := strings.TrimSpace(program + " " + arguments)
	decoding := f.readCommandLine(line, "arguments")
	addresses := f.sight(link.Target+" "+arguments, "arguments")
	if arguments != "" && isInterpreter(program) {
		f.trait("lnk.runs_interpreter", "", line)
		f.traitOf("lnk.interpreter_gets_address", "", addresses...)
		f.traitOf("lnk.borrowed_icon", "", when(isDocumentIcon(link.Icon), link.Icon))
		f.traitOf("lnk.starts_minimised", "", when(link.Minimised, program))
	}
	f.traitOf("lnk.remote_target", "", when(isShare(link.Target) || isRemote(link.Target) && leadsToProgram(link.Target), link.Target))
	f.traitOf("link.to_remote_share", "icon", when(isShare(link.Icon), link.Icon))
	if padding := len(link.Arguments) - len(arguments); padding > dialogWidth/4 {
		f.trait("lnk.padded_arguments", "", fmt.Sprintf("%d blank characters", padding))
	} else if len(arguments) > dialogWidth {
		f.trait("lnk.long_arguments", "", fmt.Sprintf("%d characters", len(arguments)))
	}
	if appended := file.Size - link.End; appended >= minAppended {
		f.trait("lnk.appended_data", fmt.Sprintf("offset %#x", link.End), fmt.Sprintf("%d bytes", appended))
	}
	out := Shortcut{Shortcut: *link, Decoded: f.layers(nil, decoding, "arguments")}
	out.Effects = f.effects
	out.Facts = f.facts(fmt.Sprintf("A shortcut to %q", printable.Clip(link.Target, 160)), when(arguments != "", "arguments"), counted(len(out.Decoded), "decoded layer"))
	return out, nil
}

func isDocumentIcon(icon string) bool {
	icon = text.Lower(icon)
	return slices.ContainsFunc(strings.Fields(".pdf .doc .xls .txt .jpg .png acrord acrobat winword wordicon excel xlicons msedge chrome notepad write.exe wordpad"),
		func(word string) bool { return strings.Contains(icon, word) })
}
