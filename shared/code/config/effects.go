package config

import (
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/code/effect"
)

// InEffects returns the settings that a script or managed code hands to its host.
func InEffects(effects []effect.Effect) (values []Value) {
	compared := map[string][]Value{}
	var places []string
	for _, e := range effects {
		for _, v := range inEffect(e) {
			v.Via, v.Where = e.Via, e.Where
			if v.Kind != Command {
				values = append(values, v)
				continue
			}
			if compared[e.Where] == nil {
				places = append(places, e.Where)
			}
			compared[e.Where] = append(compared[e.Where], v)
		}
	}
	// Any program compares words. Only one that reaches the network can be taking commands.
	connects := slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Kind == effect.Fetches || e.Kind == effect.Sends })
	for _, place := range places {
		if connects && len(compared[place]) >= fewestCommands {
			values = append(values, compared[place]...)
		}
	}
	return values
}

func inEffect(e effect.Effect) []Value {
	via := strings.ToLower(e.Via)
	first := ""
	if len(e.Arguments) > 0 {
		first = e.Arguments[0]
	}
	switch {
	case e.Kind == effect.Fetches || e.Kind == effect.Sends:
		if strings.Contains(e.Target, "/") {
			return fromText(URL, e.Target)
		} else if strings.Contains(e.Target, ":") {
			return fromText(Host, e.Target)
		}
		return append(fromText(Host, e.Target), fromText(Port, first)...)
	case e.Kind == effect.Runs:
		return fromText(CommandLine, e.Target)
	case isRegistry(e.Target) || strings.Contains(via, "registry"):
		return fromText(Registry, e.Target)
	case e.Kind == effect.Writes, e.Kind == effect.Deletes, e.Kind == effect.Reads && strings.ContainsAny(e.Target, `\/`) && !isQuery(via):
		return fromText(File, e.Target)
	case e.Kind == effect.Sets && (strings.Contains(via, "header") || strings.EqualFold(e.Target, "User-Agent")) && first != "":
		return fromText(Header, e.Target+": "+first)
	case e.Kind == effect.Sets && first != "":
		return byName(strings.ToLower(e.Target), []string{first})
	case e.Kind == effect.Sets || e.Kind == effect.Calls:
		return byName(via, append([]string{e.Target}, e.Arguments...))
	}
	return nil
}

func isRegistry(target string) bool {
	root, _, _ := strings.Cut(strings.ToUpper(target), `\`)
	return strings.HasPrefix(root, "HKEY_") || slices.Contains([]string{"HKCU", "HKLM", "HKCR", "HKU"}, strings.TrimSuffix(root, ":"))
}

func isQuery(via string) bool {
	return strings.Contains(via, "query") || strings.Contains(via, "wmi") || strings.Contains(via, "getobject")
}

// byName reads the arguments of a function or property of the host, whose name is in lower case.
func byName(name string, arguments []string) []Value {
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	}
	switch first := arguments[0]; {
	case endsIn("time.sleep", "asyncio.sleep"):
		return scaled(first, 1000)
	case endsIn("sleep", "task::delay", "task.delay", "setinterval"):
		return scaled(first, 1)
	case strings.Contains(name, "mutex"):
		for _, argument := range arguments {
			if !slices.Contains([]string{"true", "false", "0", "1", ""}, strings.ToLower(argument)) {
				return fromText(Mutex, argument)
			}
		}
	case strings.Contains(name, "namedpipeclient") && len(arguments) > 1: // after the server's name
		return fromText(Pipe, arguments[1])
	case strings.Contains(name, "namedpipe"):
		return fromText(Pipe, first)
	case endsIn("gethostentry", "gethostaddresses", "gethostbyname"):
		return fromText(Host, first)
	case endsIn("useragent"):
		return fromText(UserAgent, first)
	case endsIn("set_key", ".key", "createdecryptor", "createencryptor", "derivebytes::.ctor", "derivebytes"):
		return fromText(Key, first)
	case endsIn("networkcredential::.ctor", "networkcredential"):
		var values []Value
		for _, argument := range arguments {
			values = append(values, fromText(Credential, argument)...)
		}
		return values
	case endsIn("string::op_equality", "string::equals"):
		return fromText(Command, first)
	}
	return nil
}

func scaled(number string, toMilliseconds float64) []Value {
	n, err := strconv.ParseFloat(number, 64)
	if err != nil || !(n > 0 && n < 1e9) {
		return nil
	}
	return interval(uint64(n * toMilliseconds))
}
