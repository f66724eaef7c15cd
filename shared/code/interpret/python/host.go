package python

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/text"
)

// noWindow is the flag by which Windows starts a process without a console.
const noWindow = 0x08000000

// flat returns a value, or what it holds if it is a collection.
func (p *interpreter) flat(v Value) []Value {
	switch v := v.(type) {
	case *dict:
		return slices.Concat(v.keys, v.values)
	case tuple, *interpret.List:
		return p.items(v)
	}
	return []Value{v}
}

// shown returns a value as an effect can show it.
func (p *interpreter) shown(v Value) Value {
	switch v := v.(type) {
	case *interpret.Bytes:
		if v.Taint == nil && text.Readable(string(v.Data)) {
			return string(v.Data)
		}
	case *dict, tuple, *interpret.List:
		return p.Join(p.flat(v), " ")
	}
	return v
}

// callHost records what a function outside the script would do.
func (p *interpreter) callHost(callee interpret.Unknown, c call) Value {
	p.pay(20)
	p.doubts++
	name := callee.Name
	if result := p.useMachine(name, c); result != nil {
		return result
	}
	result, ok := p.useNetwork(callee, c)
	if !ok {
		args := c.all()
		for _, argument := range args {
			if len(p.Effects) < mostPlainCalls {
				p.keep(p.shown(argument))
			}
			// What is handed over may be filled, as a parser fills its results.
			if table, isTable := argument.(*dict); isTable {
				table.hasUnknown = true
			}
		}
		result = p.Opaque(cmp.Or(name, "an unknown function"), callee, args)
	}
	result.Name = name + "()"
	return result
}

const mostPlainCalls = 500

func (p *interpreter) useMachine(name string, c call) Value {
	switch name {
	case "os.system", "os.popen", "os.startfile", "pty.spawn", "commands.getoutput", "subprocess.run", "subprocess.call", "subprocess.Popen", "subprocess.check_call",
		"subprocess.check_output", "subprocess.getoutput", "subprocess.getstatusoutput", "asyncio.create_subprocess_shell":
		return p.Start(name, p.ArgumentLine(p.flat(c.get(0, "args"))), c.number(-1, "creationflags", 0)&noWindow != 0)
	case "os.execv", "os.execvp", "os.execve":
		return p.Start(name, p.ArgumentLine(p.flat(c.At(1))), false)
	case "os.execl", "os.execlp":
		return p.Start(name, p.ArgumentLine(c.Args[min(1, len(c.Args)):]), false)
	case "open", "io.open", "codecs.open":
		return p.open(name, c.get(0, "file"), c.text(1, "mode", "r"))
	case "tempfile.NamedTemporaryFile":
		return p.open(name, interpret.Unknown{Text: "%TEMP%/" + effect.Unknown + c.text(-1, "suffix", "")}, "wb")
	case "os.remove", "os.unlink", "os.rmdir", "shutil.rmtree":
		return p.Do(effect.Deletes, name, c.At(0))
	case "os.listdir", "os.walk", "glob.glob", "sqlite3.connect":
		return p.Do(effect.Reads, name, c.At(0))
	case "shutil.copy", "shutil.copy2", "shutil.copyfile", "shutil.move", "os.rename", "os.replace":
		p.CopyFile(name, c.At(0), c.At(1))
		return interpret.Unknown{}
	case "os.kill":
		return p.Do(effect.Stops, name, c.At(0))
	case "os.path.join", "pathlib.Path":
		return interpret.Unknown{Text: raw(p.Join(c.Args, "/")), From: interpret.Sources(c.Args...)}
	case "os.path.expanduser", "os.path.expandvars", "os.path.abspath", "os.path.normpath", "os.fspath":
		return interpret.Unknown{Text: c.Text(0), From: interpret.Sources(c.Args...)}
	case "pathlib.Path.home":
		return interpret.Unknown{Text: "~"}
	case "tempfile.gettempdir":
		return interpret.Unknown{Text: "%TEMP%"}
	case "os.getenv", "os.environ.get":
		return interpret.Unknown{Text: "%" + c.Text(0) + "%"}
	case "shlex.split":
		return c.At(0)
	case "winreg.OpenKey", "winreg.OpenKeyEx", "winreg.CreateKey", "winreg.CreateKeyEx":
		root, _ := c.At(0).(interpret.Unknown)
		return interpret.Unknown{Text: cmp.Or(root.Text, strings.TrimPrefix(root.Name, "winreg.")) + `\` + c.Text(1)}
	case "winreg.SetValueEx":
		p.SetRegistry(name, p.Join([]Value{c.At(0), c.At(1)}, `\`), c.At(4))
		return interpret.Unknown{}
	case "ctypes.CDLL", "ctypes.WinDLL", "ctypes.cdll.LoadLibrary", "ctypes.windll.LoadLibrary":
		return interpret.Unknown{Name: "ctypes.windll.library", From: p.Do(effect.Loads, name, c.At(0)).From}
	case "time.sleep":
		return p.Do(effect.Calls, name, p.operate("*", c.At(0), int64(1000)))
	}
	if parts := strings.Split(name, "."); len(parts) == 4 && parts[0] == "ctypes" {
		return interpret.Derived(p.Native(parts[3], c.Args))
	}
	return nil
}

func (p *interpreter) useNetwork(callee interpret.Unknown, c call) (interpret.Unknown, bool) {
	name := callee.Name
	holder, verb := "", name
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		holder, verb = name[:dot], name[dot+1:]
	}
	isClient := slices.Contains([]string{"requests", "requests.Session()", "requests.session()", "httpx", "httpx.Client()", "aiohttp.ClientSession()", "urllib3.PoolManager()"}, holder)
	isSocket := strings.HasPrefix(holder, "socket.")
	switch {
	case verb == "urlretrieve" || name == "wget.download":
		p.Download(name, c.At(0), c.get(1, "filename"))
		return interpret.Unknown{}, true
	case name == "urllib.request.Request" || name == "urllib2.Request":
		request := p.request(name, c.get(0, "url"), c.get(1, "data"), c)
		return interpret.Unknown{From: request.From}, true
	case verb == "urlopen":
		if request, ok := c.At(0).(interpret.Unknown); ok && strings.HasSuffix(request.Name, "Request()") {
			return request, true
		}
		return p.request(name, c.get(0, "url"), c.get(1, "data"), c), true
	case isClient && verb == "request":
		return p.request(name, c.get(1, "url"), c.get(-1, "data"), c), true
	case isClient && slices.Contains([]string{"get", "post", "put", "patch", "head"}, verb), name == "webbrowser.open":
		return p.request(name, c.get(0, "url"), c.get(1, "data"), c), true
	case verb == "HTTPConnection" || verb == "HTTPSConnection" || name == "smtplib.SMTP" || name == "smtplib.SMTP_SSL" || name == "ftplib.FTP" || name == "socket.gethostbyname":
		return p.Do(effect.Fetches, name, c.get(0, "host")), true
	case isSocket && verb == "connect", name == "socket.create_connection":
		p.connection = p.Do(effect.Fetches, name, p.Join(p.flat(c.At(0)), ":"))
		return p.connection, true
	case isSocket && verb == "recv":
		return p.connection, true
	case isSocket && strings.HasPrefix(verb, "send") && len(p.connection.From) > 0:
		return p.Do(effect.Sends, name, p.Effects[p.connection.From[0]].Target, p.shown(c.At(0))), true
	}
	return interpret.Unknown{}, false
}

func (p *interpreter) request(via string, address, body Value, c call) interpret.Unknown {
	for _, header := range p.keywordsOf(c.get(-1, "headers")) {
		p.Do(effect.Sets, via, header.name, header.value)
	}
	var sent []Value
	for _, part := range []Value{body, c.get(-1, "json"), c.get(-1, "files")} {
		if part != nil {
			sent = append(sent, p.shown(part))
		}
	}
	if sent != nil {
		return p.Do(effect.Sends, via, address, sent...)
	}
	return p.Do(effect.Fetches, via, address)
}

func (p *interpreter) read(via string, path Value, isBinary bool) Value {
	if isBinary {
		return p.ReadFile(via, path)
	}
	return p.ReadText(via, path)
}

func (p *interpreter) open(via string, path Value, mode string) Value {
	if !strings.ContainsAny(mode, "wax") {
		content := p.read(via, path, strings.Contains(mode, "b"))
		if interpret.IsUnknown(content) {
			return content
		}
		return p.buffer(content)
	}
	appends := strings.Contains(mode, "a")
	return object{"name": path, "write": native(func(c call) Value {
		p.WriteFile(via, path, c.At(0), appends)
		appends = true
		return nil
	})}
}

// pathMethod models pathlib, and returns nil for other methods.
func (p *interpreter) pathMethod(path interpret.Unknown, name string, c call) Value {
	via := "pathlib.Path." + name
	switch name {
	case "read_text", "read_bytes":
		return p.read(via, path, name == "read_bytes")
	case "write_text", "write_bytes":
		p.WriteFile(via, path, c.At(0), false)
		return interpret.Unknown{}
	case "open":
		return p.open(via, path, c.text(0, "mode", "r"))
	case "unlink":
		return p.Do(effect.Deletes, via, path)
	case "expanduser", "resolve", "absolute":
		return path
	}
	return nil
}

func (p *interpreter) hostItem(holder interpret.Unknown, key Value) Value {
	name, isName := key.(string)
	switch {
	case isName && holder.Name == "os.environ":
		return interpret.Unknown{Text: "%" + name + "%"}
	case isName && holder.Name == "sys.modules" && name == "__main__":
		return p.scope.module
	case isName && (holder.Name == "sys.modules" || holder.Name == "__builtins__"):
		return p.named(name)
	}
	return interpret.Derived(holder, key)
}
