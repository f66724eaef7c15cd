package com

import (
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
)

// host is WScript.
type host struct{ interpret.Bag }

func (h *host) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "createobject":
		return New(m, a.At(0)), true
	case "getobject":
		return GetObject(m, a.At(0)), true
	case "sleep":
		m.Do(effect.Calls, "WScript.Sleep", a.At(0))
		return nil, true
	case "echo":
		m.Print(m.Join(a, " "), true)
		return nil, true
	case "stdout", "stderr":
		return h, true
	case "write", "writeline":
		m.Print(a.At(0), member == "writeline")
		return nil, true
	case "name", "":
		return "Windows Script Host", true
	case "scriptfullname", "scriptname":
		return interpret.Unknown{Text: interpret.OwnPath}, true
	}
	return h.Bag.Call(m, member, a)
}

// shell is WScript.Shell and Shell.Application.
type shell struct{ interpret.Bag }

func (s *shell) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "run":
		return m.Start("WScript.Shell.Run", a.At(0), a.Int(1, 1) == 0), true
	case "exec":
		return m.Start("WScript.Shell.Exec", a.At(0), false), true
	case "open":
		return m.Start("Shell.Application.Open", a.At(0), false), true
	case "expandenvironmentstrings":
		return m.Expand(a.At(0)), true
	case "environment":
		return &environment{interpret.Bag{Name: "WScript.Shell.Environment"}}, true
	case "specialfolders":
		return interpret.Unknown{Text: interpret.Folder(a.Text(0))}, true
	case "regread":
		return m.Registry("WScript.Shell.RegRead", a.At(0)), true
	case "regwrite":
		m.SetRegistry("WScript.Shell.RegWrite", a.At(0), a.At(1))
		return nil, true
	case "regdelete":
		return m.Do(effect.Deletes, "WScript.Shell.RegDelete", a.At(0)), true
	case "createshortcut":
		return &shortcut{interpret.Bag{Name: "WScript.Shell.CreateShortcut"}, a.At(0)}, true
	}
	return s.Bag.Call(m, member, a)
}

type environment struct{ interpret.Bag }

func (*environment) Call(m *machine, member string, a args) (value, bool) {
	return m.Environment(a.Text(0)), member == "" || member == "item"
}

type shortcut struct {
	interpret.Bag
	path value
}

func (s *shortcut) Call(m *machine, member string, a args) (value, bool) {
	if member == "save" {
		return m.Do(effect.Writes, s.Name, s.path, m.CommandLine(s.Get("targetpath"), s.Get("arguments"))), true
	}
	return s.Bag.Call(m, member, a)
}

// management is any object of WMI: a locator, a service, a class or an instance.
type management struct {
	interpret.Bag
	path string
}

func (w *management) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "connectserver", "get", "spawninstance_", "methods_", "inparameters":
		m.Alloc(256 + len(w.path) + len(a.Text(0)))
		return &management{Bag: interpret.Bag{Name: "WMI"}, path: w.path + ":" + strings.ToLower(a.Text(0))}, true
	case "execquery", "instancesof", "execnotificationquery":
		return m.Do(effect.Reads, "WMI.ExecQuery", a.At(0)), true
	case "create":
		if strings.Contains(w.path, "win32_process") {
			startup, has := a.At(2).(*management)
			hidden := has && (startup.Get("showwindow") == int64(0) || startup.Get("showwindow") == int64(12))
			return m.Start("Win32_Process.Create", a.At(0), hidden), true
		}
	case "execmethod", "execmethod_":
		if given, is := a.At(len(a) - 1).(*management); is && given.Get("commandline") != nil {
			return m.Start("Win32_Process.Create", given.Get("commandline"), false), true
		}
	case "setstringvalue", "setexpandedstringvalue", "setdwordvalue":
		m.SetRegistry("StdRegProv.SetValue", m.Join([]value{hive(a.Int(0, 0)), a.At(1), a.At(2)}, `\`), a.At(3))
		return interpret.Unknown{}, true
	}
	return w.Bag.Call(m, member, a)
}

func (w *management) Set(m *machine, member string, v value) {
	m.Saw(v)
	w.Bag.Set(m, member, v)
}

func hive(handle int) string {
	switch uint32(handle) {
	case 0x80000000:
		return "HKCR"
	case 0x80000001:
		return "HKCU"
	case 0x80000002:
		return "HKLM"
	}
	return effect.Unknown
}

// scriptControl evaluates code in another language.
type scriptControl struct{ interpret.Bag }

func (s *scriptControl) Call(m *machine, member string, a args) (value, bool) {
	if member != "addcode" && member != "eval" && member != "executestatement" {
		return s.Bag.Call(m, member, a)
	}
	language := "javascript"
	if strings.HasPrefix(strings.ToLower(interpret.Text(s.Get("language"))), "vb") {
		language = "vbscript"
	}
	m.Evaluate("ScriptControl", language, a.At(0), false)
	return interpret.Derived(a...), true
}

// request is XMLHTTP and its kin.
type request struct {
	interpret.Bag
	method   string
	address  value
	response interpret.Unknown
}

func (r *request) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "open":
		r.method, r.address = strings.ToUpper(a.Text(0)), a.At(1)
		kind := effect.Fetches
		if r.method == "POST" || r.method == "PUT" {
			kind = effect.Sends
		}
		r.response = m.Do(kind, "XMLHTTP.Open", r.address)
		return nil, true
	case "setrequestheader":
		return m.Do(effect.Sets, "XMLHTTP.SetRequestHeader", a.At(0), a.At(1)), true
	case "send":
		if a.Text(0) != "" {
			r.response = interpret.Derived(r.response, m.Do(effect.Sends, "XMLHTTP.Send", r.address, a.At(0)))
		}
		return nil, true
	case "responsetext", "responsebody", "responsestream", "responsexml", "status", "statustext", "readystate":
		return interpret.Derived(r.response), true
	}
	return r.Bag.Call(m, member, a)
}
