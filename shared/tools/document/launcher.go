package document

import (
	"path"
	"slices"
	"strings"

	"tribunal/shared/code/command"
	"tribunal/shared/code/effect"
	"tribunal/shared/code/launcher"
	"tribunal/shared/coverage"
	"tribunal/shared/ioc"
	"tribunal/shared/text"
)

// readLauncher reads a file of settings, which routing calls text, for what opening it would do.
func (f *findings) readLauncher(source string) (*launcher.Launcher, []Layer) {
	found, ok := launcher.Read(source)
	if !ok {
		return nil, nil
	}
	if found.Cut {
		f.unseen(coverage.Limit, "it has more settings than the limit")
	}
	if len(found.Effects) > 0 {
		f.trait("launcher.acts", "", found.Kind)
	}
	f.judge(command.Expand(found.Effects), "")
	var decoded []Layer
	for _, e := range found.Effects {
		switch e.Kind {
		case effect.Runs:
			decoded = append(decoded, f.readLaunchedCommand(found, e)...)
		case effect.Evaluates:
			f.trait("launcher.holds_script", e.Via, e.Target)
			decoded = f.layers(decoded, f.readCode(e.Target, "javascript", e.Via), e.Via)
		case effect.Sets:
			decoded = append(decoded, f.readSetting(e)...)
		case effect.Sends:
			f.readRemoteDesktop(found, e)
		case effect.Fetches:
			f.readLink(e.Target, e.Via)
			f.traitOf("lnk.remote_target", e.Via, when(isShare(e.Target) || isRemote(e.Target) && leadsToProgram(e.Target), e.Target))
		case effect.Loads:
			f.readLoaded(e)
		}
	}
	return shownOf(found), listed(decoded)
}

func (f *findings) readLaunchedCommand(found *launcher.Launcher, e effect.Effect) []Layer {
	decoding := f.readCommandLine(e.Target, e.Via)
	addresses := f.sightInCode(e.Target, e.Via)
	if startsInterpreter(e.Target) {
		f.trait("launcher.runs_interpreter", e.Via, e.Target)
		f.traitOf("launcher.interpreter_gets_address", e.Via, slices.DeleteFunc(addresses, func(address string) bool { return !isRemote(address) })...)
		f.traitOf("launcher.named_as_document", e.Via, when(isDocumentName(found.Name), found.Name))
	}
	return f.layers(nil, decoding, e.Via)
}

// readSetting reads a value that may be a command, which a file can write so that it does not look like one.
func (f *findings) readSetting(e effect.Effect) []Layer {
	data := strings.Join(e.Arguments, " ")
	if !startsInterpreter(data) {
		f.sight(data, e.Target)
		return nil
	}
	return f.readLaunchedCommand(&launcher.Launcher{}, effect.Effect{Via: e.Target, Target: data})
}

func (f *findings) readRemoteDesktop(found *launcher.Launcher, e effect.Effect) {
	f.sight(e.Target, e.Via)
	if isForeign("//"+e.Target) && slices.Contains(found.Shares, "drives") {
		f.trait("launcher.shares_drives", e.Via, e.Target)
	}
}

func (f *findings) readLoaded(e effect.Effect) {
	f.readLink(e.Target, e.Via)
	if isForeign(e.Target) {
		f.trait("launcher.loads_remote", e.Via, e.Target)
		f.traitOf("launcher.registers_remote", e.Via, when(strings.Contains(e.Via, "register"), e.Target))
	}
}

// isForeign is true of an address outside the local network, unless it is part of well-known infrastructure.
func isForeign(address string) bool {
	return isRemote(address) && !slices.ContainsFunc(ioc.Find(hostOf(address)), func(s ioc.Sighting) bool { return s.Noise != "" })
}

// startsInterpreter looks at the program of a command line that has arguments.
func startsInterpreter(line string) bool {
	line = strings.TrimPrefix(strings.TrimPrefix(line, "/usr/bin/"), "env ")
	separator := " "
	if strings.HasPrefix(line, `"`) {
		line, separator = line[1:], `"`
	}
	program, arguments, _ := strings.Cut(line, separator)
	return strings.TrimSpace(arguments) != "" && isInterpreter(program)
}

func isInterpreter(program string) bool {
	const interpreters = "cmd powershell pwsh mshta wscript cscript rundll32 regsvr32 msiexec certutil bitsadmin forfiles conhost wmic curl odbcconf pcalua " +
		"msbuild installutil regasm cmstp hh schtasks ssh ftp bash wsl python pythonw python3 sh zsh dash perl ruby node osascript wget nc"
	name := path.Base(strings.ReplaceAll(text.Lower(program), `\`, "/"))
	return slices.Contains(strings.Fields(interpreters), strings.TrimSuffix(name, ".exe"))
}

func isDocumentName(name string) bool {
	return slices.Contains(strings.Fields(".pdf .doc .docx .xls .xlsx .ppt .pptx .odt .txt .jpg .png"), path.Ext(text.Lower(name)))
}

// shownOf cuts a launcher to what an output has room for.
func shownOf(found *launcher.Launcher) *launcher.Launcher {
	shown := *found
	shown.Name, shown.Icon, shown.Effects = short(found.Name), short(found.Icon), nil
	for _, e := range listed(found.Effects) {
		e.Via, e.Target, e.Arguments = short(e.Via), short(e.Target), shortened(e.Arguments)
		shown.Effects = append(shown.Effects, e)
	}
	return &shown
}
