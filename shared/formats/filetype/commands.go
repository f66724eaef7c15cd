package filetype

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"tribunal/shared/sample"
	"tribunal/shared/text"
)

//go:embed programs.txt
var programsText string

// The systems of programs.txt, and that of cmdlets.
const (
	onWindows, onUnix, onMac, onAny, inPowerShell = "windows", "unix", "macos", "any", "powershell"
)

// programs gives the system of each name. A cmdlet's verb is listed with its dash.
var programs = sync.OnceValue(func() map[string]string {
	systems := map[string]string{}
	for line := range strings.Lines(programsText) {
		system, names, _ := strings.Cut(line, " ")
		for name := range strings.FieldsSeq(names) {
			if system == "verb" {
				systems[name+"-"] = inPowerShell
			} else if system != "#" {
				systems[name] = system
			}
		}
	}
	return systems
})

// CommandLanguage returns "shell", "batch" or "powershell" for a line that reads as a command, and else nothing.
func CommandLanguage(line string) string {
	return languageOfSystem[systemOf(line)]
}

var languageOfSystem = map[string]string{onWindows: "batch", onUnix: "shell", onMac: "shell", onAny: "shell", inPowerShell: "powershell"}

// systemOf says whose command a line is, or nothing if it is none.
func systemOf(line string) string {
	line = strings.ReplaceAll(text.Lower(strings.TrimSpace(line[:min(len(line), 4*lineStartBytes)])), "^", "")
	if name, rest, assigns := strings.Cut(line, "="); assigns && strings.HasPrefix(name, "$") && !strings.Contains(strings.TrimSpace(name), " ") {
		if systemOf(rest) != "" || strings.HasPrefix(name, "$env:") {
			return inPowerShell
		}
		return ""
	}
	program, rest := cutProgram(strings.TrimLeft(line, "@(& "))
	if strings.Index(program, "=") > 0 && !strings.ContainsAny(program, `"'(`) && (systemOf(rest) != "" || strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, "./")) {
		return onUnix // a variable that is set for one command
	}
	if strings.HasPrefix(program, "[") && (strings.Contains(program, "]::") || strings.HasPrefix(program, "[adsi") || strings.HasPrefix(program, "[wmi")) {
		return inPowerShell
	}
	if system := systemWithin(program, rest); system != "" {
		return system
	}
	if isSentence(rest) || strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "- ") {
		return ""
	}
	system := systemOfProgram(program, rest)
	switch {
	case isPowerShellUse(program, rest):
		return inPowerShell
	case system == "":
	case strings.Contains(line, "$env:") && !strings.Contains(program, "powershell"):
		return inPowerShell
	case system == onAny && (strings.Contains(rest, `:\`) || strings.Contains(rest, `%\`) || strings.HasPrefix(rest, "%") || hasWindowsSwitch(rest)):
		return onWindows
	case system == onAny && (strings.Contains(rest, " /") || strings.Contains(rest, "~/") || strings.Contains(rest, "$")):
		return onUnix
	case program == "sudo" && systemOf(rest) != onUnix:
		return map[bool]string{true: onMac, false: onAny}[systemOf(rest) == onMac]
	}
	return system
}

// isPowerShellUse reports whether a command is piped to a cmdlet, or is an alias with a parameter that only a cmdlet has.
func isPowerShellUse(program, rest string) bool {
	if !isPlainName(program) || slices.Contains([]string{"powershell", "pwsh", "cmd"}, program) {
		return false
	}
	unquoted := rest[:strings.IndexAny(rest+`"`, `"'`)]
	if _, piped, isPiped := strings.Cut(unquoted, "|"); isPiped && (programs()[program] != "" || programs()[program+"?"] != "") {
		next, _ := cutProgram(strings.TrimSpace(piped))
		if strings.Contains(next, "-") && programs()[next] == "" && systemOfProgram(next, "") == inPowerShell && !strings.Contains(unquoted, "powershell") {
			return true
		}
	}
	aliases := []string{"start", "dir", "ls", "cat", "type", "copy", "cp", "move", "mv", "del", "rm", "kill", "ps", "curl", "wget"}
	parameters := []string{"-windowstyle", "-argumentlist", "-verb", "-recurse", "-force", "-erroraction", "-destination", "-stream", "-outfile", "-usebasicparsing", "-uri"}
	return slices.Contains(aliases, program) && !strings.Contains(rest, "powershell") &&
		slices.ContainsFunc(strings.Fields(rest), func(word string) bool { return slices.Contains(parameters, word) })
}

// systemWithin reads a line that opens with a loop, a condition or a value, and has its command further on.
func systemWithin(lead, rest string) string {
	if lead == "for" && strings.Contains(rest, "%") && strings.Contains(rest, " in (") && strings.Contains(rest, " do ") {
		return onWindows
	}
	isValue := strings.HasPrefix(rest, "| ") && (strings.HasPrefix(lead, "$") || strings.Contains(lead, "..") || strings.HasPrefix(lead, "'"))
	keyword, _, _ := strings.Cut(lead, "(")
	if !isValue && !slices.Contains([]string{"foreach", "while", "if", "try"}, keyword) {
		return ""
	}
	words := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(" |({;", r) })
	hasCmdlet := slices.ContainsFunc(words, func(word string) bool { return systemOfProgram(word, "") == inPowerShell })
	if hasCmdlet && (isValue || strings.HasSuffix(rest, "}")) {
		return inPowerShell
	}
	return ""
}

func cutProgram(line string) (program, rest string) {
	if quoted, isQuoted := strings.CutPrefix(line, `"`); isQuoted {
		if program, rest, _ = strings.Cut(quoted, `"`); !strings.ContainsAny(program, `\/`) && !strings.HasSuffix(program, ".exe") {
			return "", ""
		}
		return program, strings.TrimSpace(rest)
	}
	end := strings.IndexAny(line+" ", " \t;|")
	return line[:end], strings.TrimSpace(line[end:])
}

func systemOfProgram(program, rest string) string {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	hasFolder := name != program
	verb, noun, _ := strings.Cut(name, "-")
	switch {
	case strings.Contains(program, "://") || strings.ContainsAny(name, "=(<") || strings.HasPrefix(rest, ","):
		return ""
	case slices.Contains([]string{".exe", ".bat", ".cmd", ".vbs", ".scr"}, path.Ext(name)) && (rest != "" || hasFolder || programs()[strings.TrimSuffix(name, ".exe")] != ""):
		return onWindows
	case path.Ext(name) == ".ps1" && hasFolder:
		return inPowerShell
	case programs()[name] != "" && (!hasFolder || rest != ""):
		return programs()[name]
	case programs()[name+"?"] != "" && hasCommandSign(rest):
		return programs()[name+"?"]
	case programs()[verb+"-"] != "" && len(noun) > 2 && !hasFolder && strings.Trim(noun, "abcdefghijklmnopqrstuvwxyz0123456789)") == "":
		return inPowerShell
	case strings.HasPrefix(program, "./") && (hasCommandSign(rest) || path.Ext(name) == ".sh"), strings.HasPrefix(program, "/") && strings.HasPrefix(rest, "-"):
		return onUnix
	case isPlainName(program) && len(rest) < lineStartBytes && (strings.Contains(rest, "/bin/sh") || strings.Contains(rest, "/bin/bash")) && !isProse(rest):
		return onUnix
	case isPlainName(program) && startsWithOption(rest):
		return onAny
	case isPlainName(program) && strings.HasPrefix(rest, "/") && strings.Contains(rest, `\`):
		return onWindows
	}
	return ""
}

// isProse reports whether some words open with two plain ones, as few commands' arguments do.
func isProse(rest string) bool {
	words := strings.Fields(rest)
	return len(words) > 1 && isPlainName(words[0]) && isPlainName(words[1])
}

func isPlainName(word string) bool {
	return len(word) > 1 && word[0] >= 'a' && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

func startsWithOption(arguments string) bool {
	name := strings.TrimPrefix(strings.TrimPrefix(arguments, "-"), "-")
	return name != arguments && name != "" && 'a' <= name[0] && name[0] <= 'z'
}

// hasCommandSign reports whether arguments hold an option, a path, a variable or a pipe.
func hasCommandSign(arguments string) bool {
	for word := range strings.FieldsSeq(arguments) {
		word = strings.TrimLeft(word, `"'`)
		isOption := len(word) > 1 && strings.IndexByte("-/~$%", word[0]) >= 0
		isPath := strings.Contains(word, `\`) || strings.Count(word, "/") > 1 || strings.HasSuffix(word, ".exe")
		if isOption || isPath || word == "|" || word == ">" || word == ">>" || strings.Index(word, "=") > 0 || strings.HasPrefix(word, "com.apple.") {
			return true
		}
	}
	return false
}

func hasWindowsSwitch(arguments string) bool {
	return slices.ContainsFunc(strings.Fields(arguments), func(word string) bool { return len(word) == 2 && word[0] == '/' })
}

// isSentence reports whether what follows a line's first word is prose.
func isSentence(rest string) bool {
	const longestPlainArguments = 5
	words := strings.Fields(rest)
	if len(words) == 0 {
		return false
	}
	if slices.Contains([]string{"is", "the", "an", "and", "was", "has", "can", "will", "to", "of", "for", "in", "your", "this", "it"}, words[0]) {
		return true
	}
	endsSentence := len(rest) > 1 && strings.IndexByte(".?!:,", rest[len(rest)-1]) >= 0 && rest[len(rest)-2] != ' '
	return !hasCommandSign(rest) && !strings.ContainsAny(rest, `"'`) && (len(words) > longestPlainArguments || endsSentence)
}

// tally counts a text's lines by whose commands they are. Those that are none count under "".
type tally map[string]int

// tallyCommands leaves out the lines that only continue a command, or give a script its structure.
func tallyCommands(lines []string) (counts tally, total int) {
	counts = tally{}
	continued, closer := false, ""
	for _, line := range lines {
		isPart := continued || closer != ""
		continued = slices.ContainsFunc([]string{` \`, "`", "^", "|"}, func(end string) bool { return strings.HasSuffix(line, end) })
		if line == closer {
			closer = ""
		}
		if isPart {
			continue
		}
		system := systemOf(line)
		if system == "" && isStructure(line) {
			continue
		}
		if _, mark, opens := strings.Cut(line, "<<"); opens && system != "" && !strings.HasPrefix(mark, "<") {
			closer, _, _ = strings.Cut(strings.TrimLeft(strings.NewReplacer(`"`, "", "'", "").Replace(mark), "- "), " ")
		}
		counts[system]++
		total++
	}
	return counts, total
}

func isStructure(line string) bool {
	lead, _, _ := strings.Cut(line, " ")
	isAssignment := strings.Index(lead, "=") > 0 || strings.HasPrefix(line, "$")
	return isAssignment || strings.Trim(lead, "{}();") == "" || slices.Contains([]string{"fi", "done", "else", "then", "do", "echo", "cd", "sleep", "exit", "set"}, lead)
}

// identifyCommands reads a short text whose lines are mostly commands as a script. Scored is the type
// with the highest score, if any has one.
func identifyCommands(lines []string, scored, content string) (sample.Identity, bool) {
	counts, total := tallyCommands(lines)
	commands := total - counts[""]
	enough := 2*commands >= total && 8*commands >= len(lines)
	if scored != "" {
		enough = scored != "powershell" && 3*commands > 2*total
	}
	if commands == 0 || !enough {
		return sample.Identity{}, false
	}
	unix, windows := counts[onUnix]+counts[onMac], counts[onWindows]
	switch {
	case counts[inPowerShell] > 0:
		return script("powershell", content), true
	case windows > unix:
		return script("batch", content), true
	case unix > windows && !strings.Contains(text.Lower(content), ".exe"):
		return script("shell", content), true
	case unix == windows && scored != "" && scored != "text":
		return sample.Identity{}, false
	}
	identity := script("shell", content)
	identity.Platform = sample.Neutral
	return identity, true
}

// isForMac reports whether a shell script, in lower case, names a program or a folder that only macOS has.
func isForMac(lower string) bool {
	marks := []string{"osascript ", "launchctl ", "/library/", " /applications/", "com.apple.", " /private/", " /users/", " /volumes/", ".plist", "dyld_", ".dylib", ".app/", "..namedfork"}
	if slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(lower, mark) }) {
		return true
	}
	for line := range strings.Lines(lower) {
		// Many scripts have functions of these names.
		if lead, _ := cutProgram(strings.TrimSpace(line)); lead != "log" && lead != "open" && systemOf(line) == onMac {
			return true
		}
	}
	return false
}
