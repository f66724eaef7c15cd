package powershell

import (
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	"tribunal/shared/code/interpret/com"
)

// hostCmdlet models the cmdlets that reach the network, processes and the registry.
func (in *interpreter) hostCmdlet(name string, c *call, out *output) bool {
	switch name {
	case "invoke-webrequest":
		in.emit(in.request("Invoke-WebRequest", c), out)
	case "invoke-restmethod":
		in.emit(in.request("Invoke-RestMethod", c), out)
	case "start-bitstransfer":
		in.Download("Start-BitsTransfer", c.take("source"), c.take("destination"))
	case "start-process", "invoke-item":
		program := in.text(c.takeOrInput("filepath", "path"))
		style, _ := c.find("windowstyle")
		hidden := strings.HasPrefix(strings.ToLower(interpret.Text(style)), "h") || style == int64(1)
		started := in.Start("Start-Process", in.CommandLine(program, c.take("argumentlist", "args")), hidden)
		if c.has("passthru") {
			*out = append(*out, started)
		}
	case "stop-process":
		in.forEachTarget(effect.Stops, "Stop-Process", c.takeOrInput("name", "processname", "id"))
	case "stop-service":
		in.forEachTarget(effect.Stops, "Stop-Service", c.takeOrInput("name", "displayname"))
	case "get-process", "get-service":
		target := in.text(c.take("name"))
		found := unknown{Name: "Process", From: in.Do(effect.Reads, name, target).From}
		*out = append(*out, found)
	case "set-itemproperty", "new-itemproperty":
		in.SetRegistry("Set-ItemProperty", in.registryPath(c), c.take("value"))
	case "get-itempropertyvalue":
		*out = append(*out, in.Registry("Get-ItemProperty", in.registryPath(c)))
	case "get-itemproperty":
		path := hive(c.takeOrInput("path", "literalpath"))
		key := in.Do(effect.Reads, "Get-ItemProperty", path)
		key.Name = registryPrefix + interpret.Text(path)
		*out = append(*out, key)
	case "remove-itemproperty":
		in.Do(effect.Deletes, "Remove-ItemProperty", in.registryPath(c))
	case "invoke-wmimethod", "invoke-cimmethod":
		return in.invokeMethod(c, out)
	default:
		return in.fileCmdlet(name, c, out)
	}
	return true
}

func (in *interpreter) forEachTarget(kind effect.Kind, via string, targets value) {
	for _, target := range in.enumerate(targets) {
		if u, is := target.(unknown); is && u.Name == "Process" && len(u.From) == 1 {
			target = interpret.Like(in.Effects[u.From[0]].Target, u)
		}
		in.Do(kind, via, target)
	}
}

func (in *interpreter) request(via string, c *call) value {
	address := in.text(c.takeOrInput("uri"))
	if agent, has := c.find("useragent"); has {
		in.Do(effect.Sets, via, "User-Agent", agent)
	}
	headers, _ := c.find("headers")
	if table, is := headers.(*interpret.Map); is {
		for i, key := range table.Keys {
			in.Do(effect.Sets, via, key, table.Values[i])
		}
	}
	body, sends := c.find("body")
	if file, has := c.find("infile"); has {
		body, sends = in.Do(effect.Reads, via, file), true
	}
	if table, is := body.(*interpret.Map); is {
		body = in.Join(table.Values, "&")
	}
	var response value
	if sends {
		response = in.Do(effect.Sends, via, address, body)
	} else {
		response = in.Do(effect.Fetches, via, address)
	}
	if path, saves := c.find("outfile"); saves {
		in.WriteFile(via, path, response, false)
		return nil
	}
	return response
}

// registryPrefix starts the name of an unknown value that is a key of the registry, whose path follows.
const registryPrefix = "Registry::"

// hive writes a path of the registry as the other languages do.
func hive(path value) value {
	s := strings.TrimPrefix(interpret.Text(path), registryPrefix)
	if len(s) > 4 && s[4] == ':' && strings.EqualFold(s[:2], "hk") {
		s = strings.ToUpper(s[:4]) + `\` + strings.TrimLeft(s[5:], `\`)
	}
	return interpret.Like(s, path)
}

func (in *interpreter) registryPath(c *call) value {
	return clr.JoinPath(in.Machine, args{hive(c.takeOrInput("path", "literalpath")), c.take("name")})
}

func (in *interpreter) management(class value) value {
	return com.GetObject(in.Machine, in.Concat("winmgmts:", class))
}

func (in *interpreter) invokeMethod(c *call, out *output) bool {
	peek := *c
	class := peek.take("classname", "path")
	method := interpret.Text(peek.take("name", "methodname"))
	if !strings.EqualFold(method, "create") || !strings.EqualFold(interpret.Text(class), "win32_process") {
		return false
	}
	command := peek.take("argumentlist", "arguments")
	if table, is := command.(*interpret.Map); is {
		command, _ = table.Get("commandline")
	}
	*out = append(*out, in.Start("Win32_Process.Create", args(in.enumerate(command)).At(0), false))
	return true
}

func (in *interpreter) fileCmdlet(name string, c *call, out *output) bool {
	switch name {
	case "set-content", "add-content", "out-file":
		path := c.take("path", "literalpath", "filepath")
		content := c.takeOrInput("value", "inputobject")
		if c.has("nonewline") {
			content = in.join(content, "")
		} else if !inBytes(c) {
			content = in.lines(content)
		}
		in.WriteFile("Set-Content", path, content, name == "add-content" || c.has("append"))
	case "get-content":
		path := c.takeOrInput("path", "literalpath")
		switch {
		case inBytes(c):
			in.emit(in.ReadFile("Get-Content", path), out)
		case c.has("raw"):
			in.emit(in.ReadText("Get-Content", path), out)
		default:
			in.emit(clr.Lines(in.Machine, in.ReadText("Get-Content", path)), out)
		}
	case "copy-item", "move-item":
		in.CopyFile("Copy-Item", c.takeOrInput("path", "literalpath"), c.take("destination"))
	case "remove-item":
		in.forEachTarget(effect.Deletes, "Remove-Item", c.takeOrInput("path", "literalpath"))
	default:
		return false
	}
	return true
}

func inBytes(c *call) bool {
	encoding, _ := c.find("encoding")
	return c.has("asbytestream") || strings.EqualFold(interpret.Text(encoding), "byte")
}
