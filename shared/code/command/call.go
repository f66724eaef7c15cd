package command

import (
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/text"
)

// call is one command, whichever language it was written in.
type call struct {
	program value
	args    []value
	stdin   value
	// written is the program as the source has it, where that is known.
	written string
	// name is the program's, as Name gives it. run sets it.
	name string
	// isUnix is set in a Unix shell, where /s is a path and no switch.
	isUnix bool
}

func callOf(words []value, stdin value) call {
	if len(words) == 0 {
		return call{stdin: stdin}
	}
	return call{program: words[0], args: words[1:], stdin: stdin}
}

// run records a command with all that it does, and returns its output.
func (r *reader) run(c call) value {
	const wordWork = 64
	if c.program.text == "" || !r.affords(wordWork*len(c.args)) || !r.descend() {
		return value{}
	}
	defer r.ascend()
	c.name, c.isUnix = Name(c.program.text), r.language == Shell
	e := effect.Effect{Kind: effect.Runs, Via: c.program.text, Target: lineOf(append([]value{c.program}, c.args...))}
	e.From, e.Hidden = merged(c.program.from, c.stdin.from), c.hidesWindow()
	e.Disguised = c.written != "" && isDisguised(c.written, c.program.text)
	for _, arg := range c.args {
		e.From = merged(e.From, merged(arg.from, r.files[fileKey(arg.text)].from))
		// What a script's own function makes of a sentence is most often a message.
		if !r.functions[c.name] || !strings.Contains(arg.text, " ") {
			e.Arguments = append(e.Arguments, arg.text)
		}
	}
	if c.stdin.text != "" && c.stdin.text != computed {
		e.Arguments = append(e.Arguments, c.stdin.text)
	}
	wasHidden := r.hidden
	r.hidden = r.hidden || e.Hidden
	defer func() { r.hidden = wasHidden }()

	step := &step{reader: r, call: c, out: value{c.printed(), r.record(e)}}
	step.runFile(c.program.text)
	step.touchFiles()
	step.changeSystem()
	step.useNetwork()
	step.unwrap()
	return step.out
}

// step works out the effects of one command.
type step struct {
	*reader
	call
	// out is the command's output, into which all that it has read so far flows.
	out value
}

// note records an effect of the command on each target that is named.
func (s *step) note(kind effect.Kind, data string, targets ...string) {
	for _, target := range targets {
		if target == "" || target == "-" {
			continue
		}
		if kind == effect.Writes {
			s.write(s.name, target, value{data, s.out.from})
			continue
		}
		at := s.record(effect.Effect{Kind: kind, Via: s.name, Target: target, Arguments: argumentsOf(data), From: s.out.from})
		if kind == effect.Reads || kind == effect.Fetches {
			s.out.from = merged(s.out.from, at)
		}
	}
}

func argumentsOf(data string) []string {
	if data == "" || data == computed {
		return nil
	}
	return []string{data}
}

// write records that a file is written. Where the file is one that is run, what is put in it is read as commands.
func (r *reader) write(via, path string, content value) {
	if isOneOf(text.Lower(path), "/dev/null nul $null /dev/stderr /dev/stdout /dev/tty") {
		return
	}
	kind := effect.Writes
	if isSocket(path) {
		kind = effect.Sends
	}
	at := r.record(effect.Effect{Kind: kind, Via: via, Target: path, Arguments: argumentsOf(content.text), From: content.from})
	if language := languageOfFile(path); language != "" && argumentsOf(content.text) != nil {
		r.nested(value{withoutSchedules(content.text), at}, language)
		content.text = ""
	}
	r.files[fileKey(path)] = value{content.text, at}
}

// read records that a file is a command's input.
func (r *reader) read(path value) value {
	kind := effect.Reads
	if isSocket(path.text) {
		kind = effect.Fetches
	}
	from := merged(path.from, r.files[fileKey(path.text)].from)
	return value{computed, r.record(effect.Effect{Kind: kind, Via: "<", Target: path.text, From: from})}
}

func isSocket(path string) bool {
	return strings.HasPrefix(path, "/dev/tcp/") || strings.HasPrefix(path, "/dev/udp/")
}

// printed returns the output of a command that only repeats what it is given.
func (c call) printed() string {
	switch {
	case isOneOf(c.name, "echo write-output printf which realpath readlink resolve-path get-command convert-path") || c.name == "command" && c.has("-v"):
		words := slices.DeleteFunc(slices.Clone(c.args), func(v value) bool { return isOneOf(v.text, `-e -n -en -ne -f -v %s %s\n`) })
		printed := joined(words, " ").text
		if c.name == "printf" || c.name == "echo" && c.has("-e -en -ne") {
			return strings.ReplaceAll(printed, `\n`, "\n")
		}
		return printed
	case c.name == "join-path":
		return strings.Join(c.paths(), `\`)
	case c.name == "new-object":
		return first(c.option("-comobject -com -typename"), c.operand(0))
	case isOneOf(c.name, "get-item get-childitem get-process get-service") && len(c.paths()) > 0:
		return strings.Join(c.paths(), " ")
	case c.stdin.text != "" && (c.name == "cat" && len(c.args) == 0 || isOneOf(c.name, "tee out-string where-object select-object sort-object")):
		return c.stdin.text
	}
	return computed
}

func (c call) hidesWindow() bool {
	if !isOneOf(c.name, "powershell pwsh start-process") {
		return c.name == "conhost" && c.has("--headless")
	}
	for i, arg := range c.args[:max(len(c.args)-1, 0)] {
		if abbreviates(arg.text, "windowstyle", 1) {
			style := text.Lower(c.args[i+1].text)
			return style == "1" || style != "" && strings.HasPrefix("hidden", style)
		}
	}
	return false
}

// abbreviates reports whether a word is a PowerShell parameter, cut to no fewer than some letters.
func abbreviates(word, parameter string, least int) bool {
	return len(word) > least && (word[0] == '-' || word[0] == '/') && strings.HasPrefix(parameter, text.Lower(word[1:]))
}

// has reports whether any of some words, which blanks part, is an argument. Case is ignored.
func (c call) has(words string) bool {
	return slices.ContainsFunc(c.args, func(arg value) bool { return isOneOf(text.Lower(arg.text), words) })
}

// option returns the value of the first of some options, whether it follows the option or is joined to it.
func (c call) option(names string) string { return first(c.options(names)...) }

// options is option for all that are given. Case matters only in Unix's options of one letter.
func (c call) options(names string) (values []string) {
	for i, arg := range c.args {
		name, attached := arg.text, ""
		if at := strings.IndexAny(name, "=:"); at > 0 {
			name, attached = name[:at], name[at+1:]
		}
		if len(name) != 2 || name[0] != '-' {
			name = text.Lower(name)
		}
		switch {
		case !isOneOf(name, names):
		case attached != "":
			values = append(values, attached)
		case i+1 < len(c.args):
			values = append(values, c.args[i+1].text)
		}
	}
	return values
}

// valued are PowerShell's parameters whose value is no path.
const valued = "-erroraction -ea -encoding -itemtype -type -propertytype -value -filter -include -exclude -pattern -inputobject " +
	"-destination -destinationpath -newname -credential -warningaction -stream -totalcount -tail -compressionlevel"

// paths returns the arguments that are neither options nor the values of options.
func (c call) paths() (paths []string) {
	for i, arg := range c.args {
		isSwitch := strings.HasPrefix(arg.text, "-") || !c.isUnix && isWindowsSwitch(arg.text)
		if !isSwitch && (i == 0 || !isOneOf(text.Lower(c.args[i-1].text), valued)) {
			paths = append(paths, arg.text)
		}
	}
	return paths
}

func isWindowsSwitch(word string) bool {
	name, _, _ := strings.Cut(word, ":")
	return len(name) == 2 && name[0] == '/' && name[1] != '*' || isOneOf(text.Lower(name), "/im /pid /fi /mir /min /wait /ve /va /reg")
}

func (c call) operand(i int) string {
	if paths := c.paths(); i < len(paths) {
		return paths[i]
	}
	return ""
}

func (c call) argument(i int) string {
	if i < len(c.args) {
		return c.args[i].text
	}
	return ""
}

// lineOf writes words as a command line.
func lineOf(words []value) string {
	shown := make([]value, len(words))
	for i, word := range words {
		shown[i].text = word.text
		if word.text == "" || strings.ContainsAny(word.text, " \t\n") {
			shown[i].text = `"` + word.text + `"`
		}
	}
	return joined(shown, " ").text
}

// isOneOf reports whether a word is in a list that blanks part.
func isOneOf(word, list string) bool {
	for from := 0; word != "" && from < len(list); {
		at := strings.Index(list[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
	return false
}

func first(texts ...string) string {
	for _, t := range texts {
		if t != "" {
			return t
		}
	}
	return ""
}

func after(words []string, n int) []string { return words[min(n, len(words)):] }
