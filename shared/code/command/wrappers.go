package command

import (
	"encoding/base64"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/text"
)

const (
	shells       = "sh bash dash zsh ksh ash csh tcsh fish $shell"
	interpreters = "python python2 python3 perl ruby php node osascript wscript cscript mshta rundll32 regsvr32"
)

// wrapper describes a program that runs the rest of its arguments as a command.
// It returns the options that take a value, and how many operands come before the command.
func wrapper(name string) (valued string, operands int, ok bool) {
	switch name {
	case "sudo", "doas", "pkexec", "gsudo":
		return "-u -g -p -C -h --user", 0, true
	case "env", "nohup", "setsid", "time", "exec", "command", "builtin", "busybox", "stdbuf", "unshare", "caffeinate", "call", "conhost", "wsl",
		"proxychains", "proxychains4", "torsocks", "torify", "systemd-run":
		return "-u -a -f -d --unit", 0, true
	case "nice", "ionice", "watch", "xargs", "nsenter":
		return "-n -c -I -P -d -t --target", 0, true
	case "timeout", "chroot", "flock", "taskset":
		return "-s -k -w", 1, true
	case "psexec", "psexec64", "paexec":
		return "-u -p -w -r -n", 0, true
	case "sshpass":
		return "-p -f", 0, true
	}
	return "", 0, false
}

// unwrap reads the commands and the code that a command is given to run.
func (s *step) unwrap() {
	switch name := s.name; {
	case name == "command" && s.has("-v"), name == "sudo" && strings.EqualFold(s.argument(0), "-l"):
	case isOneOf(name, shells), isOneOf(name, "su runuser script") && s.has("-c"):
		s.runShell()
	case name == "cmd", name == "%comspec%", name == "$env:comspec":
		s.runCmd()
	case name == "powershell", name == "pwsh":
		s.runPowerShell()
	case name == "eval":
		s.evaluate(joined(s.args, " "), Shell)
	case name == "invoke-expression", strings.HasSuffix(name, "scriptblock::create"), isOneOf(name, ".invokescript .addscript"):
		s.evaluate(value{text: first(s.option("-command"), s.argument(max(len(s.args)-1, 0)), s.stdin.text)}, PowerShell)
	case isOneOf(name, "source . import-module"):
		s.runFile(s.operand(0))
	case isOneOf(name, interpreters):
		s.runInterpreter()
	case isOneOf(name, "start-process start invoke-item diagnostics.process::start"):
		s.startProcess()
	case name == "find":
		if at := slices.IndexFunc(s.args, func(arg value) bool { return isOneOf(arg.text, "-exec -execdir") }); at >= 0 {
			s.runInner(slices.DeleteFunc(slices.Clone(s.args[at+1:]), func(arg value) bool { return isOneOf(arg.text, "; +") }))
		}
	case isOneOf(name, "crontab at batch") && s.stdin.text != "":
		s.readCode(withoutSchedules(s.stdin.text), Shell)
	case name == "trap":
		s.readCode(s.operand(0), Shell)
	case s.functions[name] && len(s.args) > 1 && filetype.CommandLanguage(lineOf(s.args)) != "":
		s.runInner(s.args)
	default:
		s.runWrapped()
		for _, line := range s.heldLines() {
			s.readIfCommand(line)
		}
	}
}

// heldLines returns the command lines that a command would run later, elsewhere or as another user.
func (s *step) heldLines() []string {
	last := s.argument(max(len(s.args)-1, 0))
	switch s.name {
	case "schtasks":
		return s.options("/tr -tr")
	case "sc", "new-service":
		return s.options("binpath -binarypathname")
	case "forfiles":
		return s.options("/c")
	case "new-scheduledtaskaction":
		return []string{s.option("-execute") + " " + s.option("-argument")}
	case "wmic", "runas", "ssh", "winrs", "at", "invoke-wmimethod", ".create":
		return []string{last}
	case ".run", ".exec", ".shellexecute":
		return []string{joined(s.args[min(1, len(s.args)):min(3, len(s.args))], " ").text}
	}
	return nil
}

func (s *step) runWrapped() {
	valued, operands, ok := wrapper(s.name)
	for i := 0; ok && i < len(s.args); i++ {
		word := s.args[i].text
		variable, data, assigns := strings.Cut(word, "=")
		switch {
		case isOneOf(word, valued):
			i++
		case strings.HasPrefix(word, "-"), strings.HasPrefix(word, `\\`) && strings.Count(word, `\`) == 2, word == "/accepteula":
		case assigns && !strings.ContainsAny(variable, `/\ `):
			s.setVariable(s.name, variable, value{text: data})
		case operands > 0:
			operands--
		default:
			s.runInner(s.args[i:])
			return
		}
	}
}

// within runs some reading with this command as a source of all that it finds.
func (s *step) within(read func() value) {
	inherited := s.inherited
	s.inherited = merged(inherited, s.out.from)
	out := read()
	s.inherited = inherited
	s.out = value{first(out.text, computed), merged(s.out.from, out.from)}
}

func (s *step) runInner(words []value) {
	s.within(func() value { return s.run(callOf(words, s.stdin)) })
}

func (s *step) readCode(code, language string) {
	if code != "" && code != computed {
		s.within(func() value { return s.nested(value{text: code}, language) })
	}
}

func (s *step) readIfCommand(line string) {
	if language := filetype.CommandLanguage(line); language != "" {
		s.readCode(line, language)
	}
}

// evaluate records that text is run as code, and reads it. Text that only fills in a command's arguments is no such thing.
func (s *step) evaluate(code value, language string) {
	if lead, _, _ := strings.Cut(strings.TrimSpace(code.text), " "); lead == "" || strings.ContainsAny(lead, "$%(") || len(s.stdin.from) > 0 {
		s.note(effect.Evaluates, "", code.text)
	}
	s.readCode(code.text, language)
}

// runFile records that a file which the script wrote, or the output of a command, is run.
func (s *step) runFile(path string) {
	written, isOwn := s.files[fileKey(path)]
	if path == computed {
		s.note(effect.Evaluates, "", path)
	}
	// A bare name is a program on the search path, whatever file of that name was written.
	if !isOwn || path == s.program.text && !strings.ContainsAny(path, `/\.$%`) {
		return
	}
	s.out.from = merged(s.out.from, written.from)
	s.note(effect.Evaluates, "", path)
	if strings.HasPrefix(written.text, "#!") && !strings.Contains(first(strings.SplitN(written.text, "\n", 2)...), "sh") {
		return
	}
	s.files[fileKey(path)] = value{from: written.from}
	s.readCode(written.text, Shell)
}

func (s *step) runShell() {
	at := slices.IndexFunc(s.args, func(arg value) bool { return isCluster(arg.text) && strings.HasSuffix(arg.text, "c") })
	switch {
	case at >= 0:
		s.evaluate(value{text: s.argument(at + 1)}, Shell)
	case s.stdin.text != "" && (s.operand(0) == "" || s.hasLetter('s')):
		s.evaluate(s.stdin, Shell)
	default:
		s.runFile(s.operand(0))
	}
}

func (s *step) runInterpreter() {
	if s.stdin.text != "" && (len(s.args) == 0 || s.argument(0) == "-") {
		s.note(effect.Evaluates, "", s.stdin.text)
	}
	script, _, _ := strings.Cut(s.operand(0), ",")
	if written, isOwn := s.files[fileKey(script)]; isOwn {
		s.files[fileKey(script)] = value{from: written.from} // its text is not the shell's
		s.runFile(script)
	}
}

func (s *step) runCmd() {
	at := slices.IndexFunc(s.args, func(arg value) bool { return isOneOf(text.Lower(arg.text), "/c /k /r") })
	switch {
	case at < 0:
		s.evaluate(s.stdin, Batch)
	case at+2 == len(s.args):
		s.readCode(s.argument(at+1), Batch)
	default:
		s.readCode(lineOf(s.args[at+1:]), Batch)
	}
}

func (s *step) runPowerShell() {
	for i := 0; i < len(s.args); i++ {
		word := s.args[i].text
		switch {
		case abbreviates(word, "encodedcommand", 1), strings.EqualFold(word, "-ec"):
			data, _ := base64.StdEncoding.DecodeString(s.argument(i + 1))
			code, _ := text.UTF16Z(append(data, 0, 0))
			s.readCode(code, PowerShell)
			return
		case abbreviates(word, "file", 1):
			s.runFile(s.argument(i + 1))
			return
		case slices.ContainsFunc([]string{"windowstyle", "executionpolicy", "ep", "version", "inputformat", "outputformat"},
			func(parameter string) bool { return abbreviates(word, parameter, 1) }):
			i++
		case !strings.HasPrefix(word, "-") && (!strings.HasPrefix(word, "/") || strings.Count(word, "/") > 1):
			s.readCode(joined(s.args[i:], " ").text, PowerShell)
			return
		}
	}
	s.evaluate(s.stdin, PowerShell)
}

// startProcess reads PowerShell's Start-Process, and cmd's start.
func (s *step) startProcess() {
	if s.name == "start" {
		at := slices.IndexFunc(s.args, func(arg value) bool {
			isTitle := arg.text == "" || strings.Contains(arg.text, " ") && !strings.ContainsAny(arg.text, `\.`)
			return !isTitle && !strings.HasPrefix(arg.text, "/")
		})
		if at >= 0 {
			s.runInner(s.args[at:])
		}
		return
	}
	program, arguments := s.option("-filepath"), s.option("-argumentlist -args -arg")
	named := s.options("-filepath -argumentlist -args -arg -windowstyle -verb -workingdirectory -credential -erroraction -redirectstandardoutput -redirectstandarderror")
	var rest []string
	for _, arg := range s.args {
		isParameter := strings.HasPrefix(arg.text, "-") && !strings.Contains(arg.text, " ")
		if !isParameter && !slices.Contains(named, arg.text) {
			rest = append(rest, arg.text)
		}
	}
	if program == "" {
		program, rest = first(rest...), after(rest, 1)
	}
	if program != "" {
		s.readCode(lineOf([]value{{text: program}})+" "+first(arguments, first(rest...)), Batch)
	}
}
