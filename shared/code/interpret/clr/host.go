package clr

import (
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
)

func newHost(m *machine, kind string, a args) (value, bool) {
	switch kind {
	case "webclient", "httpclient":
		return &client{interpret.Bag{Name: map[string]string{"webclient": "WebClient", "httpclient": "HttpClient"}[kind]}}, true
	case "uri":
		return a.At(0), len(a) == 1
	case "tcpclient", "udpclient", "smtpclient":
		socket := interpret.Unknown{Name: "Socket"}
		if len(a) > 0 {
			socket.From = connect(m, "Socket.Connect", a).From
		}
		return socket, true
	case "socket":
		return interpret.Unknown{Name: "Socket"}, true
	case "process", "processstartinfo":
		p := &process{interpret.Bag{Name: "Process"}}
		p.Set(m, "filename", a.At(0))
		p.Set(m, "arguments", a.At(1))
		return p, true
	case "mutex":
		return m.Do(effect.Calls, "Mutex", a.At(1)), true
	case "managementobjectsearcher":
		return m.Do(effect.Reads, "WMI.ExecQuery", a.At(len(a)-1)), true
	}
	return nil, false
}

func connect(m *machine, via string, a args) interpret.Unknown {
	return m.Do(effect.Fetches, via, m.Join(a[:min(2, len(a))], ":"))
}

func staticHost(m *machine, kind, member string, a args) (value, bool) {
	switch kind + "." + member {
	case "process.start":
		if p, is := a.At(0).(*process); is {
			return p.Call(m, "start", nil)
		}
		return m.Start("Process.Start", m.CommandLine(a.At(0), a.At(1)), false), true
	case "process.getprocessesbyname":
		return interpret.Unknown{Name: "Process", From: m.Do(effect.Reads, "Process.GetProcessesByName", a.At(0)).From}, true
	case "webrequest.create", "httpwebrequest.create", "webrequest.createhttp", "ftpwebrequest.create":
		return m.Do(effect.Fetches, "WebRequest.Create", a.At(0)), true
	case "dns.gethostaddresses", "dns.gethostentry", "dns.gethostbyname":
		return m.Do(effect.Calls, "Dns.GetHostEntry", a.At(0)), true
	case "ipaddress.parse":
		return a.At(0), true
	case "assembly.load", "assembly.loadfile", "assembly.loadfrom", "assembly.unsafeloadfrom":
		return load(m, a.At(0)), true
	case "appdomain.currentdomain", "thread.getdomain":
		return interpret.Unknown{Name: "AppDomain"}, true
	case "type.gettype":
		return Type{a.Text(0)}, a.Known() && len(a.Text(0)) < 300
	case "activator.createinstance":
		if t, is := a.At(0).(Type); is {
			return New(m, t.Name, spread(m, a[1:])), true
		}
	case "thread.sleep", "task.delay":
		m.Doubt()
		return m.Do(effect.Calls, "Thread.Sleep", a.At(0)), true
	case "console.writeline", "console.write":
		if len(a) > 1 {
			a = args{Format(m, a[0], a[1:])}
		}
		m.Print(interpret.Like(textOf(m, a.At(0)), a...), member == "writeline")
		return nil, true
	case "environment.getenvironmentvariable":
		return m.Environment(a.Text(0)), true
	case "environment.setenvironmentvariable":
		m.SetEnvironment(a.Text(0), a.At(1))
		return nil, true
	case "environment.expandenvironmentvariables":
		return m.Expand(a.At(0)), true
	case "environment.getfolderpath":
		return interpret.Unknown{Text: interpret.Folder(a.Text(0))}, true
	case "registry.currentuser":
		return &registryKey{interpret.Bag{Name: "RegistryKey"}, "HKCU"}, true
	case "registry.localmachine":
		return &registryKey{interpret.Bag{Name: "RegistryKey"}, "HKLM"}, true
	case "registry.setvalue", "registry.getvalue":
		return (&registryKey{path: a.At(0)}).Call(m, member, a[min(1, len(a)):])
	}
	return nil, false
}

func load(m *machine, image value) value {
	if _, isName := image.(string); isName {
		return m.Do(effect.Loads, "Assembly.Load", image)
	}
	return m.Load("Assembly.Load", image)
}

func staticFile(m *machine, kind, member string, a args) (value, bool) {
	path := a.Text(0)
	switch kind + "." + member {
	case "file.writeallbytes":
		m.WriteFile("File.WriteAllBytes", a.At(0), a.At(1), false)
	case "file.writealltext", "file.appendalltext", "file.writealllines":
		m.WriteFile("File.WriteAllText", a.At(0), m.Join(spread(m, args{a.At(1)}), "\r\n"), member == "appendalltext")
	case "file.readallbytes":
		return m.ReadFile("File.ReadAllBytes", a.At(0)), true
	case "file.readalltext":
		return m.ReadText("File.ReadAllText", a.At(0)), true
	case "file.readalllines", "file.readlines":
		return Lines(m, m.ReadText("File.ReadAllLines", a.At(0))), true
	case "file.create", "file.open", "file.openread", "file.openwrite", "file.createtext", "file.opentext":
		return openFile(m, "FileStream", a.At(0)), true
	case "file.copy", "file.move":
		m.CopyFile("File.Copy", a.At(0), a.At(1))
	case "file.delete", "directory.delete":
		m.Do(effect.Deletes, "File.Delete", a.At(0))
	case "path.gettemppath":
		return interpret.Unknown{Text: `%TEMP%\`}, true
	case "path.gettempfilename":
		return interpret.Unknown{Text: `%TEMP%\` + effect.Unknown + ".tmp"}, true
	case "path.combine":
		return JoinPath(m, spread(m, a)), true
	case "path.getfilename":
		return interpret.Like(path[strings.LastIndexAny(path, `\/`)+1:], a...), true
	default:
		return nil, false
	}
	return nil, true
}

// JoinPath joins the parts of a path.
func JoinPath(m *machine, parts []value) value {
	trimmed := make([]value, len(parts))
	for i, part := range parts {
		trimmed[i] = interpret.Like(strings.TrimSuffix(interpret.Text(part), `\`), part)
	}
	return m.Join(trimmed, `\`)
}

// Lines cuts a text into its lines.
func Lines(m *machine, content value) value {
	s, known := content.(string)
	if !known {
		return content
	}
	return m.Strings(strings.Split(strings.TrimSuffix(strings.ReplaceAll(s, "\r\n", "\n"), "\n"), "\n"))
}

// client is a WebClient or an HttpClient.
type client struct{ interpret.Bag }

func (c *client) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "headers", "defaultrequestheaders":
		return c, true
	case "add", "set", "set_item":
		return m.Do(effect.Sets, c.Name+".Headers", a.At(0), a.At(1)), true
	}
	for _, name := range []string{"GetString", "GetByteArray", "GetStream", "Get"} {
		if member == strings.ToLower(name)+"async" {
			return m.Do(effect.Fetches, c.Name+"."+name+"Async", a.At(0)), true
		}
	}
	if member == "postasync" || member == "putasync" {
		return m.Do(effect.Sends, c.Name+".PostAsync", a.At(0), a.At(1)), true
	}
	return transfer(m, member, a)
}

// transfer models WebClient's methods, whose names no other class has.
func transfer(m *machine, member string, a args) (value, bool) {
	member = strings.TrimSuffix(strings.TrimSuffix(member, "async"), "task")
	switch member {
	case "downloadstring":
		return m.Do(effect.Fetches, "WebClient.DownloadString", a.At(0)), true
	case "downloaddata", "openread":
		return m.Do(effect.Fetches, "WebClient.DownloadData", a.At(0)), true
	case "downloadfile":
		m.Download("WebClient.DownloadFile", a.At(0), a.At(1))
		return nil, true
	case "uploadstring", "uploaddata", "uploadvalues":
		return m.Do(effect.Sends, "WebClient.Upload", a.At(0), a.At(len(a)-1)), true
	case "uploadfile":
		return m.Do(effect.Sends, "WebClient.UploadFile", a.At(0), m.Do(effect.Reads, "WebClient.UploadFile", a.At(len(a)-1))), true
	}
	return nil, false
}

func callUnknown(m *machine, u interpret.Unknown, member string, a args) (value, bool) {
	switch {
	case member == "load" && u.Name == "AppDomain":
		return load(m, a.At(0)), true
	case member == "gettype" && u.Name == "Assembly" && len(a) > 0:
		m.Do(effect.Calls, "Assembly.GetType", a.At(0))
		return Type{a.Text(0)}, a.Known() && len(a.Text(0)) < 300
	case member == "connect" && u.Name == "Socket":
		return connect(m, "Socket.Connect", a), true
	case member == "kill" && u.Name == "Process" && len(u.From) > 0:
		return m.Do(effect.Stops, "Process.Kill", interpret.Like(m.Effects[u.From[0]].Target, u)), true
	case strings.HasPrefix(member, "download") && len(a) > 0:
		return transfer(m, member, a)
	case member == "read" && len(a) > 0:
		if buffer, is := a[0].(*interpret.Bytes); is {
			buffer.Spoil(u)
		}
		return interpret.Derived(u), true
	case u.Text != "" && (member == "tostring" || member == "replace" || strings.HasPrefix(member, "trim")):
		if result, known := callString(m, u.Text, member, a); known {
			return interpret.Like(interpret.Text(result), u), true
		}
	}
	return nil, false
}

// process is a Process and its ProcessStartInfo in one.
type process struct{ interpret.Bag }

func (p *process) Call(m *machine, member string, a args) (value, bool) {
	info, has := p.Get("startinfo").(*process)
	if !has {
		info = p
	}
	switch member {
	case "startinfo":
		return info, true
	case "start":
		hidden := enum("processwindowstyle", info.Get("windowstyle"), 0) == 1 || args{info.Get("createnowindow")}.Int(0, 0) != 0
		return m.Start("Process.Start", m.CommandLine(info.Get("filename"), info.Get("arguments")), hidden), true
	}
	return p.Bag.Call(m, member, a)
}

type registryKey struct {
	interpret.Bag
	path value
}

func (k *registryKey) Call(m *machine, member string, a args) (value, bool) {
	path := JoinPath(m, args{k.path, a.At(0)})
	switch member {
	case "opensubkey", "createsubkey":
		return &registryKey{interpret.Bag{Name: k.Name}, path}, true
	case "setvalue":
		m.SetRegistry("Registry.SetValue", path, a.At(1))
		return nil, true
	case "getvalue":
		return m.Registry("Registry.GetValue", path), true
	case "deletevalue", "deletesubkey", "deletesubkeytree":
		return m.Do(effect.Deletes, "Registry.Delete", path), true
	}
	return nil, false
}
