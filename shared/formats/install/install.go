// Package install says what an installer or a package would do: what it runs, and which permissions it asks for.
//
// It has the types, and reads the manifests of packages. Each format of installer has a package of its own that returns a Plan.
package install

import (
	"slices"

	"tribunal/shared/coverage"
)

// Plan is what a package declares. Nothing in it was run.
type Plan struct {
	// Kind is the format, such as "npm" or "NSIS".
	Kind    string `json:"kind"`
	Name    string `json:"name,omitempty"`
	Version string `json:"version,omitempty"`
	Steps   []Step `json:"steps,omitempty"`
	// Permissions are in the format's own words.
	Permissions []string `json:"permissions,omitempty"`
	// Downloads are the addresses from which it takes files or dependencies, other than its own registry.
	Downloads []string `json:"downloads,omitempty"`
	// NativeCalls are the functions of the system that its script calls by name.
	NativeCalls []string `json:"native_calls,omitempty"`
	// IsSilent is set when it installs without showing a window.
	IsSilent bool `json:"is_silent,omitempty"`
	// Source is the installer's own script as text, where it keeps that in no file.
	Source string        `json:"-"`
	Unread coverage.Gaps `json:"-"`
}

// Step is one thing that a package runs. It has a command, a script or a file.
type Step struct {
	// Hook is the format's name for the moment, such as "postinstall".
	Hook    string `json:"hook"`
	Command string `json:"command,omitempty"`
	// Script is code that the package keeps in its metadata, and not as a file.
	Script string `json:"script,omitempty"`
	// Language is that of the command or the script. It is empty when no reader knows it.
	Language Language `json:"language,omitempty"`
	// File names a file that is run or loaded.
	File string `json:"file,omitempty"`
}

// Language is named by the extension of its files.
type Language string

// The languages of steps.
const (
	Shell      Language = "sh"
	Batch      Language = "bat"
	PowerShell Language = "ps1"
	VBScript   Language = "vbs"
	JavaScript Language = "js"
	Python     Language = "py"
)

// maxSteps bounds a plan, since a table of a few bytes a row can name one long string many times.
const maxSteps, maxStepBytes = 2000, 32 << 20

// Add records a step, unless it is empty or known.
func (p *Plan) Add(step Step) {
	if step.Command+step.File == "" && step.Script == "" {
		return
	}
	size := 0
	for _, known := range p.Steps {
		if known == step {
			return
		}
		size += len(known.Command) + len(known.Script)
	}
	if len(p.Steps) == maxSteps || size > maxStepBytes {
		p.Unread.Add(coverage.Limit, "what it runs is past the limit of %d steps or %d MiB", maxSteps, maxStepBytes>>20)
		return
	}
	p.Steps = append(p.Steps, step)
}

// Note adds values to one of a plan's lists, each once.
func Note(list *[]string, values ...string) {
	const most = 500
	for _, value := range values {
		if value != "" && len(*list) < most && !slices.Contains(*list, value) {
			*list = append(*list, value)
		}
	}
}
