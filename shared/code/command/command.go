// Package command reads shell, batch and PowerShell as commands, and says what each would do.
//
// Nothing is run or evaluated. Every branch and function is read once, as if it were reached, and a variable
// stands for the text that was last given to it. Each command becomes an effect of the kind Runs, whose Via is the
// program and whose Arguments end with any text on its input. What it writes, reads, sets, stops, deletes, fetches,
// sends or evaluates follows it.
package command

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/text"
)

// The languages that are read, named as file types are.
const (
	Shell      = "shell"
	Batch      = "batch"
	PowerShell = "powershell"
	// foreign is text that its own parser refused.
	foreign = "foreign"
)

const (
	maxEffects   = 60_000
	maxWorkBytes = 32 << 20
	maxTextBytes = 64 << 10
	maxSources   = 16
	// maxNesting bounds commands within commands, and maxDepth the syntax within one script.
	maxNesting, maxDepth = 12, 1000
	// computed stands for text that a command or an expression would give.
	computed = "$(...)"
)

// Reading is what some code would do.
type Reading struct {
	Effects []effect.Effect
	// ScriptBlocks are the texts that were read as PowerShell.
	ScriptBlocks []string
	// Loose is set when part of the code broke its language's grammar, and was only split into words.
	Loose bool
	// Stopped is set when a limit of work ended the reading.
	Stopped bool
}

// Reads reports whether a file type is one of the languages.
func Reads(language string) bool {
	return language == Shell || language == Batch || language == PowerShell
}

// Script reads code in one of the languages.
func Script(source, language string) Reading {
	r := newReader()
	r.parse(source, language)
	return r.Reading
}

// Line reads a command line whose shell is not known, such as a shortcut's or a process's.
func Line(line string) Reading { return Script(line, languageOf(line)) }

// Expand returns an interpreter's effects with each command line among them read, and their flows kept.
func Expand(recorded []effect.Effect) Reading {
	r := newReader()
	results := make([][]int, len(recorded))
	for i, e := range recorded {
		var from []int
		for _, source := range e.From {
			if source >= 0 && source < i {
				from = merged(from, results[source])
			}
		}
		e.From, r.where, r.hidden = from, e.Where, e.Hidden
		// A shell would take the brackets for redirections.
		target := strings.ReplaceAll(e.Target, effect.Unknown, "%unknown%")
		if e.Kind != effect.Runs {
			results[i] = r.record(e)
			if e.Kind == effect.Writes {
				r.files[fileKey(target)] = value{from: results[i]}
			}
			continue
		}
		results[i] = r.nested(value{target, from}, languageOf(target)).from
	}
	return r.Reading
}

// languageOf guesses the shell of a line. Batch is the most forgiving, and keeps backslashes.
func languageOf(line string) string {
	if strings.HasPrefix(line, "$") {
		return PowerShell
	}
	return cmp.Or(filetype.CommandLanguage(line), Batch)
}

// Name returns a program's name in lower case, without its folder or ".exe".
func Name(program string) string {
	name := text.Lower(program[strings.LastIndexAny(program, `/\`)+1:])
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".com")
}

// Prints reports whether a program only shows, tests or passes on the text that it is given.
func Prints(program string) bool {
	name := Name(program)
	return strings.HasPrefix(name, "write-") || strings.HasPrefix(name, "echo") || strings.HasPrefix(name, "-") ||
		isOneOf(name, "printf logger [ test test-path title read read-host cat tee join-path : dialog whiptail gettext console.log msgbox wscript.echo")
}

// value is text as far as it is known, with the effects whose results flow into it.
type value struct {
	text string
	from []int
}

// joined puts values together with a separator.
func joined(values []value, separator string) (whole value) {
	var all strings.Builder
	for i, v := range values {
		if all.Len() < maxTextBytes {
			if i > 0 {
				all.WriteString(separator)
			}
			all.WriteString(v.text)
		}
		whole.from = merged(whole.from, v.from)
	}
	whole.text = all.String()
	return whole
}

// merged returns the places in either list, or the latest of them.
func merged(a, b []int) []int {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	both := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
	return both[max(0, len(both)-maxSources):]
}

// reader holds what is known at one point of a script.
type reader struct {
	Reading
	variables map[string]value
	// files holds what was written, by fileKey.
	files     map[string]value
	functions map[string]bool
	// tables holds PowerShell's tables of parameters, by variable, and lastTable the latest that was written out.
	tables    map[string][]value
	lastTable []value
	work      int
	nesting   int
	depth     int
	where     string
	language  string
	// source is the code being read, and loops counts the loops around the place.
	source string
	loops  int
	// isTooDeep is set once code was passed over for its depth.
	isTooDeep bool
	// hidden and inherited come from the command that holds the code being read.
	hidden    bool
	inherited []int
}

func newReader() *reader {
	return &reader{variables: map[string]value{}, files: map[string]value{}, functions: map[string]bool{}, tables: map[string][]value{}}
}

// affords charges some bytes of work, and reports whether reading may go on.
func (r *reader) affords(bytes int) bool {
	r.work += bytes
	r.Stopped = r.Stopped || r.work > maxWorkBytes || len(r.Effects) >= maxEffects
	return !r.Stopped
}

// descend reports whether one more level of syntax may be read. If so, the caller defers ascend.
func (r *reader) descend() bool {
	if r.depth >= maxDepth {
		r.Loose, r.isTooDeep = true, true
		return false
	}
	if r.Stopped {
		return false
	}
	r.depth++
	return true
}

func (r *reader) ascend() { r.depth-- }

// repeat starts the body of a loop. The caller defers what it returns.
func (r *reader) repeat() (end func()) {
	r.loops++
	return func() { r.loops-- }
}

// written returns a stretch of the code being read.
func (r *reader) written(start, end int) string {
	end = min(end, len(r.source))
	return r.source[min(start, end):end]
}

// at notes the line being read. Code within a command keeps that command's place.
func (r *reader) at(line int) {
	if r.nesting == 0 {
		r.where = "line " + strconv.Itoa(line)
	}
}

func (r *reader) variable(name, written string) value {
	if v, known := r.variables[name]; known && r.affords(len(v.text)) {
		return value{cmp.Or(v.text, written), v.from}
	}
	return value{text: written}
}

// assign keeps a variable's value. One that is only computed reads better as its name.
func (r *reader) assign(name string, v value) {
	if v.text == computed {
		v.text = ""
	}
	r.variables[name] = v
}

// record adds an effect, and returns its place as a list of sources.
func (r *reader) record(e effect.Effect) []int {
	size := len(e.Target)
	for _, argument := range e.Arguments {
		size += len(argument)
	}
	if !r.affords(size) {
		return nil
	}
	e.Where, e.Hidden, e.From = r.where, e.Hidden || r.hidden, merged(e.From, r.inherited)
	e.Repeated = e.Repeated || r.loops > 0
	r.Effects = append(r.Effects, e)
	return []int{len(r.Effects) - 1}
}

func (r *reader) parse(source, language string) value {
	if !r.affords(len(source)) {
		return value{}
	}
	outerLanguage, outerSource := r.language, r.source
	r.language, r.source = language, source
	defer func() { r.language, r.source = outerLanguage, outerSource }()
	switch language {
	case Shell:
		return r.shell(source)
	case PowerShell:
		return r.powerShell(source)
	}
	return r.batch(source, language == foreign)
}

// nested reads code that a command holds. A fault in it says nothing of the script around it.
func (r *reader) nested(code value, language string) value {
	if r.nesting >= maxNesting {
		r.Loose, r.isTooDeep = true, true
		return value{}
	}
	inherited, loose := r.inherited, r.Loose
	r.inherited = merged(inherited, code.from)
	r.nesting++
	out := r.parse(code.text, language)
	r.nesting--
	r.inherited, r.Loose = inherited, loose || r.isTooDeep
	return out
}

// fileKey names a file without its folder, since scripts reach one file by several paths.
func fileKey(path string) string { return Name(strings.Trim(path, `"'@`)) }
