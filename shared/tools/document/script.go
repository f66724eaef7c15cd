package document

import (
	"context"
	"fmt"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/launcher"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/formats/script"
	"tribunal/shared/tools"
)

const (
	// paddedRatio is how many times longer than its code a script is when it is mostly padding.
	paddedRatio = 8
	littleCode  = 2 << 10
)

// Script is the output of `script_info`.
type Script struct {
	tools.Facts
	Lines   int             `json:"lines"`
	Decoded []Layer         `json:"decoded,omitempty"`
	Effects []effect.Effect `json:"effects,omitempty"`
	// NotEvaluated names what the interpreter has no model of, and so took as unknown.
	NotEvaluated []string `json:"not_evaluated,omitempty"`
	// Launcher is what the file makes the system do, if it is one of settings.
	Launcher *launcher.Launcher `json:"launcher,omitempty"`
	Source   string             `json:"source"`
}

func scriptTool() tools.Tool {
	return tools.New(tools.Spec{
		Name:    "script_info",
		Version: "3",
		Description: "A script's source, the layers that static decoding and a closed interpreter reveal, what it would do, and the commands and addresses in them. " +
			"For a launcher such as a .reg, .rdp or .desktop file, what opening it does. Nothing of it runs on the machine.",
		FileTypes: []string{"powershell", "javascript", "vbscript", "batch", "shell", "python", "text", "xml"},
	}, func(_ context.Context, file *tools.File, _ tools.NoArgs) (Script, error) {
		f := newFindings(file)
		source, unread := script.Read(file, file.Size)
		f.Miss(unread...)
		language, subject := file.FileType, "A "+file.FileType+" script"
		if language == "text" || language == "xml" {
			language, subject = "", "Text"
		}
		decoding := f.readCode(source, language, "")
		launches, launched := f.readLauncher(source)
		if launches != nil {
			subject = "Text that is " + launches.Kind + ","
		}
		f.readProse(file.Subtype, source)
		if language != "" {
			f.readPadded(source)
		}
		out := Script{Lines: strings.Count(strings.TrimSuffix(source, "\n"), "\n") + 1, Source: f.show(source)}
		out.Decoded = f.layers(launched, decoding, "")
		out.Launcher = launches
		out.Effects, out.NotEvaluated = f.effects, shortened(Unfold(file, source, language).Unevaluated)
		out.Facts = f.facts(subject, counted(out.Lines, "line"), counted(len(decoding.Layers), "decoded layer"),
			counted(len(decoding.Files), "encoded file"))
		return out, nil
	})
}

// readPadded weighs a script that is mostly padding as the short one that it is.
func (f *findings) readPadded(source string) {
	code := filetype.WithoutPadding(source)
	if len(code)*paddedRatio >= len(source) {
		return
	}
	f.readConcepts("", code)
	if len(code) < littleCode {
		f.trait("strings.small.little_text", "", fmt.Sprintf("%d bytes of text apart from its padding", len(code)))
	}
}
