package javascript

import (
	"cmp"
	"strings"
	"sync"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
)

var aliases = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("fs.promises.", "fs.", "fs-extra.", "fs.", "graceful-fs.", "fs.", "https.", "http.", ".default", "")
})

// act records what a call of the host would do, and returns its result.
func (e *engine) act(s *standIn, args interpret.Args) interpret.Value {
	name := strings.TrimSuffix(aliases().Replace(s.name()), "Sync")
	via := s.name()
	result := func(unknown interpret.Unknown) interpret.Value {
		unknown.Name = name + "()"
		return unknown
	}
	switch name {
	case "child_process.exec", "child_process.spawn", "child_process.execFile", "child_process.fork", "shelljs.exec", "execa", "cross-spawn":
		return result(e.Start(via, e.commandLine(args), interpret.Text(option(args, "windowsHide")) == "True"))
	case "fetch", "node-fetch", "http.get", "http.request", "axios", "axios.get", "axios.post", "axios.put", "request", "request.get", "request.post",
		"got", "$.ajax", "$.get", "$.post", "$.getScript", "importScripts", "navigator.sendBeacon", "submitForm":
		return result(e.request(via, args))
	case "WebSocket", "ws", "EventSource", "open", "location.replace", "location.assign", "app.launchURL", "dns.lookup", "dns.resolve", "dns.resolveTxt":
		return result(e.Do(effect.Fetches, via, args.At(0)))
	case "net.connect", "net.createConnection", "tls.connect", "net.Socket().connect":
		host, port := firstOf(option(args, "host"), args.At(1)), firstOf(option(args, "port"), args.At(0))
		return result(e.connect(s, e.Join([]interpret.Value{host, port}, ":")))
	case "XMLHttpRequest().open":
		return result(e.connect(s, args.At(1)))
	case "XMLHttpRequest().setRequestHeader", "http.request().setHeader":
		return result(e.Do(effect.Sets, via, args.At(0), args.At(1)))
	case "XMLHttpRequest().send", "WebSocket().send", "ws().send", "http.request().write", "http.request().end", "net.Socket().write", "net.connect().write", "net.createConnection().write":
		return result(e.send(s, args))
	case "os.tmpdir":
		return interpret.Unknown{Text: "%TEMP%"}
	case "os.homedir":
		return interpret.Unknown{Text: "~"}
	case "os.hostname", "os.userInfo", "os.networkInterfaces":
		return result(e.Do(effect.Reads, via, name))
	case "process.kill":
		return result(e.Do(effect.Stops, via, args.At(0)))
	case "process.dlopen":
		return result(e.Do(effect.Loads, via, args.At(1)))
	}
	if operation, ok := strings.CutPrefix(name, "fs."); ok {
		if value := e.useFile(via, operation, args); value != nil {
			return value
		}
	}
	if s.member == "pipe" {
		if sink, ok := args.At(0).(interpret.Unknown); ok && sink.Name == "fs.createWriteStream()" && len(sink.From) > 0 {
			e.WriteFile(via, e.Effects[sink.From[0]].Target, interpret.Derived(s.value), false)
		}
	}
	return result(e.Opaque(cmp.Or(via, "an unknown function"), s.value, args))
}

func (e *engine) useFile(via, operation string, args interpret.Args) interpret.Value {
	switch operation {
	case "writeFile", "appendFile", "outputFile":
		content := args.At(1)
		if encoding := interpret.Text(firstOf(option(args, "encoding"), args.At(2))); encoding == "base64" || encoding == "hex" {
			content = e.NewBytes(encoded(args.Text(1), encoding))
		}
		e.WriteFile(via, args.At(0), content, operation == "appendFile")
	case "copyFile", "rename":
		e.CopyFile(via, args.At(0), args.At(1))
	case "readFile", "createReadStream", "readdir":
		content := e.ReadFile(via, args.At(0))
		if data, ok := content.(*interpret.Bytes); ok {
			return string(data.Data)
		}
		return content
	case "createWriteStream":
		stream := e.Do(effect.Writes, via, args.At(0))
		stream.Name = "fs.createWriteStream()"
		return stream
	case "unlink", "rm", "rmdir", "remove":
		return e.Do(effect.Deletes, via, args.At(0))
	default:
		return nil
	}
	return interpret.Unknown{}
}

// option returns a member of the first table among the arguments that has it.
func option(args interpret.Args, key string) interpret.Value {
	for _, argument := range args {
		if table, ok := argument.(*interpret.Map); ok {
			if value, has := table.Get(key); has {
				return value
			}
		}
	}
	return nil
}

func (e *engine) commandLine(args interpret.Args) interpret.Value {
	words := []interpret.Value{args.At(0)}
	if rest, ok := args.At(1).(*interpret.List); ok {
		words = append(words, rest.Items...)
	}
	return e.ArgumentLine(words)
}

// request records a request whose address is a text, or is among its options.
func (e *engine) request(via string, args interpret.Args) interpret.Unknown {
	address := firstOf(option(args, "url"), option(args, "href"), option(args, "cURL"), args.At(0))
	if host := firstOf(option(args, "hostname"), option(args, "host")); host != nil {
		parts := []interpret.Value{"http://", host}
		if strings.HasPrefix(via, "https") {
			parts[0] = "https://"
		}
		if port := option(args, "port"); port != nil {
			parts = append(parts, ":", port)
		}
		address = e.Join(append(parts, option(args, "path")), "")
	}
	if headers, ok := option(args, "headers").(*interpret.Map); ok {
		for i, key := range headers.Keys {
			e.Do(effect.Sets, via, key, headers.Values[i])
		}
	}
	body := firstOf(option(args, "body"), option(args, "data"))
	if strings.HasSuffix(via, "post") || strings.HasSuffix(via, "put") || strings.HasSuffix(via, "Beacon") {
		body = args.At(1)
	}
	if table, ok := body.(*interpret.Map); ok {
		body = e.Join(table.Values, " ")
	}
	if body != nil {
		return e.Do(effect.Sends, via, address, body)
	}
	return e.Do(effect.Fetches, via, address)
}

// connect records a connection, which the object then stands for.
func (e *engine) connect(s *standIn, address interpret.Value) interpret.Unknown {
	made := e.Do(effect.Fetches, s.name(), address)
	if s.receiver != nil && strings.HasSuffix(s.receiver.name(), ")") {
		s.receiver.value = interpret.Unknown{Name: s.receiver.name(), From: made.From}
	}
	return made
}

func (e *engine) send(s *standIn, args interpret.Args) interpret.Unknown {
	connection := interpret.Derived(s.receiver.value)
	if args.At(0) == nil || len(connection.From) == 0 {
		return connection
	}
	return e.Do(effect.Sends, s.name(), e.Effects[connection.From[0]].Target, args.At(0))
}

func firstOf(values ...interpret.Value) interpret.Value {
	for _, value := range values {
		if value != nil {
			return value
		}
	}
	return nil
}
