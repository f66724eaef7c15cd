// Package launcher reads the small files of settings that make a system start, fetch or change something when they are opened.
package launcher

import (
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/text"
)

// maxEffects bounds one file's effects. An export of a whole registry has more.
const maxEffects = 20_000

// Launcher is what opening such a file would do.
type Launcher struct {
	// Kind names the format, as in "a Remote Desktop connection".
	Kind    string          `json:"kind"`
	Effects []effect.Effect `json:"effects,omitempty"`
	// Name and Icon are what a file manager shows in place of the file's own.
	Name string `json:"name,omitempty"`
	Icon string `json:"icon,omitempty"`
	// Shares lists what a remote desktop would get of the user's machine.
	Shares []string `json:"shares,omitempty"`
	// Starts is set when the system starts it by itself, once it is installed.
	Starts bool `json:"starts_by_itself,omitempty"`
	// Cut is set when it has more effects than the limit.
	Cut bool `json:"-"`
}

// Read recognises a launcher by its content, whatever its name.
func Read(source string) (*Launcher, bool) {
	source = strings.TrimLeft(source, "\ufeff \t\r\n")
	lower := text.Lower(source)
	for _, read := range []func(*Launcher, string, string){readRegistry, readMarkup, readRemoteDesktop, readReference, readSections} {
		found := &Launcher{}
		if read(found, source, lower); found.Kind != "" {
			return found, true
		}
	}
	return nil, false
}

func (l *Launcher) add(kind effect.Kind, via, target string, arguments ...string) {
	if len(l.Effects) == maxEffects {
		l.Cut = true
	} else if target = strings.TrimSpace(target); target != "" {
		l.Effects = append(l.Effects, effect.Effect{Kind: kind, Via: via, Target: target, Arguments: arguments})
	}
}

// open adds what a shell does with a target: it fetches an address or a share, and runs anything else.
func (l *Launcher) open(via, target string) {
	if isAddress(target) {
		l.add(effect.Fetches, via, target)
	} else {
		l.add(effect.Runs, via, target)
	}
}

// fetch adds a target that is only ever loaded, unless it is on the machine.
func (l *Launcher) fetch(via, target string) {
	if isAddress(target) {
		l.add(effect.Fetches, via, target)
	}
}

func isAddress(target string) bool {
	target = strings.TrimSpace(target)
	scheme, _, hasScheme := strings.Cut(target, ":")
	return strings.HasPrefix(target, `\\`) || hasScheme && len(scheme) > 1 && !strings.ContainsAny(scheme, ` "\/%`)
}

// commandLine joins a program and its arguments, with quotes around those that have blanks.
func commandLine(words ...string) string {
	var line []string
	for _, word := range words {
		if strings.ContainsAny(word, " \t\n") {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		line = append(line, word)
	}
	return strings.Join(line, " ")
}

// windowsCommand joins a program and arguments that are already one string.
func windowsCommand(program, arguments string) string {
	if strings.Contains(program, " ") && !strings.HasPrefix(program, `"`) {
		program = `"` + program + `"`
	}
	return strings.TrimSpace(program + " " + arguments)
}

// lines yields a text's lines, trimmed, with those that end in a backslash joined to the next if joins says so.
func lines(source string, joins func(line string) bool) (all []string) {
	var held strings.Builder
	for line := range strings.FieldsFuncSeq(source, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		start, continues := strings.CutSuffix(line, `\`)
		if continues && joins(line) {
			held.WriteString(start)
			continue
		}
		all = append(all, held.String()+line)
		held.Reset()
	}
	return append(all, held.String())
}
