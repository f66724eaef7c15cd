package autoit

import (
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/install"
	"tribunal/shared/text"
	"tribunal/shared/text/lazy"
)

var (
	// callPattern also matches strings, so that a name in one is no call.
	callPattern = lazy.Regexp(`(?i)"[^"\n]*"|[$.@]?\w+ ?\(?`)
	// wordPattern matches a string, a name, or any other sign.
	wordPattern = lazy.Regexp(`(?:"[^"]*")+|(?:'[^']*')+|[$@]?\w+|\S`)
)

// macros are the folders and programs that commands name, as Windows' own variables.
var macros = [...][2]string{
	{"@comspec", "cmd.exe"}, {"@tempdir", "%TEMP%"}, {"@appdatadir", "%APPDATA%"}, {"@localappdatadir", "%LOCALAPPDATA%"},
	{"@systemdir", `%WINDIR%\System32`}, {"@windowsdir", "%WINDIR%"}, {"@userprofiledir", "%USERPROFILE%"}, {"@programfilesdir", "%PROGRAMFILES%"},
}

// readCalls notes the calls that run or download something. Their strings are joined, and variables stay as their names.
func readCalls(script string, plan *install.Plan) {
	const longestCall, mostCalls = 16 << 10, 2000
	calls := 0
	for line := range strings.Lines(script) {
		lower := text.Lower(line)
		if !slices.ContainsFunc([]string{"run", "execute", "inet"}, func(word string) bool { return strings.Contains(lower, word) }) {
			continue
		}
		for _, at := range callPattern().FindAllStringIndex(line, -1) {
			name, isCall := strings.CutSuffix(line[at[0]:at[1]], "(")
			name = strings.TrimSpace(name)
			if !isCall || !slices.Contains(notedCalls[:], text.Lower(name)) {
				continue
			}
			calls++
			if calls > mostCalls {
				plan.Unread.Add(coverage.Limit, "its script is past the limit of %d commands", mostCalls)
				return
			}
			noteCall(name, argumentsOf(line[at[1]:min(at[1]+longestCall, len(line))]), plan)
		}
	}
}

var notedCalls = [...]string{"run", "runwait", "runas", "runaswait", "shellexecute", "shellexecutewait", "inetget", "inetread", "execute"}

func noteCall(name string, arguments [5]string, plan *install.Plan) {
	command := arguments[0]
	switch strings.TrimSuffix(text.Lower(name), "wait") {
	case "execute":
		plan.Unread.Add(coverage.Unsupported, "its script evaluates text as code, and AutoIt is not interpreted")
		return
	case "inetget", "inetread":
		install.Note(&plan.Downloads, arguments[0])
		return
	case "runas":
		command = arguments[4]
	case "shellexecute":
		command = strings.TrimSpace(command + " " + arguments[1])
	}
	plan.Add(install.Step{Hook: name, Command: command, Language: install.Batch})
}

// argumentsOf reads the text behind a call's opening bracket.
func argumentsOf(rest string) (arguments [5]string) {
	var current strings.Builder
	index, depth := 0, 0
	for _, word := range wordPattern().FindAllString(rest, -1) {
		switch quote := word[:1]; {
		case depth == 0 && (word == "," || word == ")"):
			arguments[index] = current.String()
			current.Reset()
			index++
			if word == ")" || index == len(arguments) {
				return arguments
			}
			continue
		case len(word) > 1 && (quote == `"` || quote == "'"):
			word = strings.ReplaceAll(word[1:len(word)-1], quote+quote, quote)
		case word == "&":
			continue
		case word == "(":
			depth++
		case word == ")":
			depth--
		case quote == "@":
			if at := slices.IndexFunc(macros[:], func(macro [2]string) bool { return macro[0] == text.Lower(word) }); at >= 0 {
				word = macros[at][1]
			}
		}
		current.WriteString(word)
	}
	arguments[index] = current.String()
	return arguments
}
