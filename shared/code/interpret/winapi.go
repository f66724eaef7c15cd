package interpret

import (
	"strings"

	"tribunal/shared/code/effect"
)

// Native stands for a call of a function of Windows that the code declared.
func (m *Machine) Native(name string, args Args) Value {
	lower := strings.ToLower(name)
	is := func(base string) bool { return lower == base || lower == base+"a" || lower == base+"w" }
	switch {
	case is("urldownloadtofile"):
		m.Download(name, args.At(1), args.At(2))
	case is("internetopenurl"), is("internetconnect"), is("winhttpconnect"), is("urldownloadtocachefile"):
		return m.Do(effect.Fetches, name, args.At(1))
	case is("shellexecute"):
		m.Start(name, m.CommandLine(args.At(2), textOnly(args.At(3))), args.Int(5, 1) == 0)
	case is("winexec"):
		m.Start(name, args.At(0), args.Int(1, 1) == 0)
	case is("system"), is("popen"):
		m.Start(name, args.At(0), false)
	case is("createprocess"):
		command := textOnly(args.At(1))
		if Text(command) == "" {
			command = args.At(0)
		}
		m.Start(name, command, args.Int(5, 0)&createNoWindow != 0)
	case is("loadlibrary"), is("loadlibraryex"):
		return m.Do(effect.Loads, name, args.At(0))
	case is("deletefile"):
		m.Do(effect.Deletes, name, args.At(0))
	case is("sleep"):
		m.Do(effect.Calls, "Sleep", args.At(0))
	default:
		for _, v := range args {
			if data, known := BytesOf(v); known && len(data) >= 64 && isCopier(lower) {
				m.AddPiece(name, data)
			}
		}
		return m.Do(effect.Calls, name, args.At(0), args[min(1, len(args)):]...)
	}
	return Derived(args...)
}

const createNoWindow = 0x08000000

func isCopier(name string) bool {
	return strings.Contains(name, "memory") || name == "memcpy" || name == "memmove"
}

// textOnly drops the zero that stands for a missing string.
func textOnly(v Value) Value {
	if v == int64(0) {
		return nil
	}
	return v
}

// Folder names a special folder of Windows by way of the environment.
func Folder(name string) string {
	switch strings.ToLower(name) {
	case "startup", "7":
		return `%APPDATA%\Microsoft\Windows\Start Menu\Programs\Startup`
	case "allusersstartup", "commonstartup", "24":
		return `%PROGRAMDATA%\Microsoft\Windows\Start Menu\Programs\Startup`
	case "appdata", "applicationdata", "26":
		return "%APPDATA%"
	case "localapplicationdata", "28":
		return "%LOCALAPPDATA%"
	case "commonapplicationdata", "35":
		return "%PROGRAMDATA%"
	case "userprofile", "40":
		return "%USERPROFILE%"
	case "desktop", "desktopdirectory", "0", "16":
		return `%USERPROFILE%\Desktop`
	case "mydocuments", "personal", "5":
		return `%USERPROFILE%\Documents`
	case "windows", "36":
		return "%WINDIR%"
	case "system", "37":
		return `%WINDIR%\System32`
	}
	return effect.Unknown
}
