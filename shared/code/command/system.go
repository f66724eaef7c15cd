package command

import (
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/text"
)

// changeSystem records the settings that a command reads, sets and deletes, and what it stops.
func (s *step) changeSystem() {
	paths := s.paths()
	verb := text.Lower(first(paths...))
	switch name := s.name; {
	case s.has("-hup -sighup hup sighup --signal=hup -usr1 -usr2 usr1 usr2") && (strings.Contains(name, "kill") || verb == "kill"):
		// These signals ask a process to open its files again.
	case name == "reg":
		s.useReg(verb)
	case strings.HasSuffix(name, "-itemproperty") || isOneOf(name, "get-itempropertyvalue set-item"):
		s.useItemProperty(paths)
	case isOneOf(name, "get-item get-childitem") && isRegistry(verb):
		s.note(effect.Reads, "", paths[0])
	case name == "microsoft.win32.registry::setvalue", name == ".setvalue" && isRegistry(s.argument(0)):
		s.setValue(s.argument(0)+`\`+s.argument(1), s.argument(2))
	case name == ".regwrite":
		s.setValue(s.argument(1), s.argument(2))
	case isOneOf(name, ".opensubkey .createsubkey"):
		s.out.text = s.argument(0) + `\` + s.argument(1)
	case isOneOf(name, "setx environment::setenvironmentvariable"):
		s.note(effect.Sets, s.operand(1), "env:"+s.operand(0))
	case name == "sysctl":
		for _, setting := range paths {
			if key, data, sets := strings.Cut(setting, "="); sets {
				s.note(effect.Sets, data, "sysctl:"+key)
			}
		}
	case isOneOf(name, "kill pkill killall taskkill tskill pskill stop-process stop-service suspend-service remove-service"):
		s.note(effect.Stops, "", s.orPiped(paths)...)
	case name == "set-service" && s.has("disabled stopped"):
		s.note(effect.Stops, "", first(s.option("-name"), verb))
	case isOneOf(name, "sc net net1") && (isOneOf(verb, "stop pause") || name == "sc" && (verb == "delete" || s.has("disabled start=disabled"))):
		s.note(effect.Stops, "", s.operand(1))
	case isOneOf(name, "systemctl launchctl rcctl") && isOneOf(verb, "stop disable mask kill unload bootout remove"):
		s.note(effect.Stops, "", paths[1:]...)
	case isOneOf(name, "service rc-service invoke-rc.d chkconfig update-rc.d") && s.has("stop onestop off disable"):
		s.note(effect.Stops, "", verb)
	case strings.Contains(s.program.text, "/init.d/") && verb == "stop":
		s.note(effect.Stops, "", name)
	}
}

func (s *step) useReg(verb string) {
	key := s.operand(1)
	if name := s.option("/v -v -V"); name != "" {
		key += `\` + name
	}
	switch verb {
	case "add":
		s.setValue(key, s.option("/d -d -D"))
	case "delete":
		s.note(effect.Deletes, "", key)
	case "query", "save", "export":
		s.note(effect.Reads, "", key)
	}
}

func (s *step) useItemProperty(paths []string) {
	// What is not given by name comes in the order path, name, value.
	key, name := s.option("-path -literalpath"), s.option("-name")
	rest := slices.DeleteFunc(paths, func(path string) bool { return path == key || path == name })
	if key == "" && s.stdin.text != "" {
		key = s.stdin.text
	} else if key == "" {
		key, rest = first(rest...), after(rest, 1)
	}
	if name == "" && s.name != "set-item" {
		name, rest = first(rest...), after(rest, 1)
	}
	if name != "" {
		key += `\` + name
	}
	switch verb, _, _ := strings.Cut(s.name, "-"); verb {
	case "set", "new":
		s.setValue(key, first(s.option("-value"), first(rest...)))
	case "remove", "clear":
		s.note(effect.Deletes, "", key)
	case "get":
		s.note(effect.Reads, "", key)
	}
}

// setValue records a setting, and reads its data where that is a command.
func (s *step) setValue(key, data string) {
	s.note(effect.Sets, data, key)
	s.readIfCommand(data)
}

func isRegistry(path string) bool {
	path = text.Lower(path[:min(len(path), 60)])
	return strings.Contains(path, "registry::") || strings.HasPrefix(path, "hk") && strings.ContainsAny(path, `:\`)
}

// setVariable gives a variable of the environment a value.
func (r *reader) setVariable(via, name string, v value) {
	r.record(effect.Effect{Kind: effect.Sets, Via: via, Target: "env:" + name, Arguments: argumentsOf(v.text), From: v.from})
}
