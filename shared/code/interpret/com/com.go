// Package com stands in for the objects that Windows gives to scripts and macros. They only write to the record.
package com

import (
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
)

type (
	value   = interpret.Value
	machine = interpret.Machine
	args    = interpret.Args
)

// classIDs are the starts of the identifiers by which scripts name a class when they hide its name.
const classIDs = "72c24dd5=wscript.shell f935dc22=wscript.shell 13709620=shell.application 0d43fe01=scripting.filesystemobject " +
	"00000566=adodb.stream f5078f35=xmlhttp f6d90f16=xmlhttp ed8c108e=xmlhttp 88d96a0a=xmlhttp 88d96a0b=xmlhttp 2087c2f4=xmlhttp"

// New stands for CreateObject.
func New(m *machine, progID value) value {
	m.Alloc(256)
	name := interpret.Text(progID)
	if interpret.IsUnknown(progID) || len(name) > 200 {
		return m.Opaque("CreateObject", nil, args{progID})
	}
	class := strings.Trim(strings.TrimPrefix(strings.ToLower(name), "new:"), " {}")
	for entry := range strings.FieldsSeq(classIDs) {
		if id, known, _ := strings.Cut(entry, "="); strings.HasPrefix(class, id+"-") {
			class = known
		}
	}
	has := func(part string) bool { return strings.Contains(class, part) }
	switch {
	case has("wscript.shell"), has("wshshell"):
		return &shell{interpret.Bag{Name: "WScript.Shell"}}
	case has("shell.application"):
		return &shell{interpret.Bag{Name: "Shell.Application"}}
	case has("xmlhttp"), has("winhttprequest"):
		return &request{Bag: interpret.Bag{Name: "XMLHTTP"}}
	case has("adodb.stream"):
		return &stream{Bag: interpret.Bag{Name: "ADODB.Stream"}}
	case has("filesystemobject"):
		return &fileSystem{interpret.Bag{Name: "Scripting.FileSystemObject"}}
	case has("domdocument"), has("xmldom"):
		return &node{Bag: interpret.Bag{Name: "DOMDocument"}}
	case class == "scripting.dictionary", class == "dictionary":
		return &Dictionary{}
	case has("regexp"):
		return &pattern{interpret.Bag{Name: "RegExp"}}
	case has("swbemlocator"):
		return &management{Bag: interpret.Bag{Name: "WMI"}}
	case has("scriptcontrol"):
		return &scriptControl{interpret.Bag{Name: "ScriptControl"}}
	case strings.HasPrefix(class, "system."):
		return clr.New(m, name, nil)
	}
	m.Do(effect.Calls, "CreateObject", name)
	return interpret.Unknown{Name: name}
}

// GetObject stands for the function of that name.
func GetObject(m *machine, moniker value) value {
	name := strings.ToLower(interpret.Text(moniker))
	switch {
	case strings.HasPrefix(name, "new:"):
		return New(m, moniker)
	case strings.HasPrefix(name, "winmgmts:"):
		return &management{Bag: interpret.Bag{Name: "WMI"}, path: name}
	case strings.HasPrefix(name, "script:"):
		fetched := m.Do(effect.Fetches, "GetObject", interpret.Like(interpret.Text(moniker)[len("script:"):], moniker))
		return m.Do(effect.Evaluates, "GetObject", fetched)
	}
	return m.Opaque("GetObject", nil, args{moniker})
}

// WScript returns the root object of Windows Script Host.
func WScript() value { return &host{interpret.Bag{Name: "WScript"}} }

// Call calls a method or reads a property. What has no model gives an unknown value.
func Call(m *machine, receiver value, member string, given args) value {
	m.Step(2)
	m.Scan(len(member))
	m.Weigh(given)
	lower := strings.ToLower(member)
	if object, is := receiver.(interpret.Object); is {
		if result, modelled := object.Call(m, lower, given); modelled {
			return result
		}
	}
	if result, modelled := callUnknown(m, receiver, lower, given); modelled {
		return result
	}
	// .NET's classes number their overloads for COM.
	if base, overload, _ := strings.Cut(member, "_"); len(overload) == 1 {
		member = base
	}
	return clr.Call(m, receiver, member, given)
}

// callUnknown models the methods whose names say what they do, whatever their object.
func callUnknown(m *machine, receiver value, member string, a args) (value, bool) {
	name := interpret.NameOf(receiver)
	switch {
	case member == "shellexecute":
		return m.Start("Shell.Application.ShellExecute", m.CommandLine(a.At(0), a.At(1)), a.Int(4, 1) == 0), true
	case member == "executeshellcommand":
		return m.Start("MMC20.ExecuteShellCommand", m.CommandLine(a.At(0), a.At(2)), false), true
	case member == "terminate" && strings.HasPrefix(name, "WMI"):
		query := effect.Unknown
		if from := interpret.Sources(receiver); len(from) > 0 {
			query = m.Effects[from[0]].Target
		}
		return m.Do(effect.Stops, "Win32_Process.Terminate", interpret.Like(query, receiver)), true
	case member == "installproduct":
		return m.Start("WindowsInstaller.InstallProduct", m.Concat("msiexec /i ", a.At(0)), false), true
	case (member == "navigate" || member == "navigate2" || member == "followhyperlink") && len(a) > 0:
		return m.Do(effect.Fetches, name+".Navigate", a.At(0)), true
	}
	return nil, false
}

// Set writes a property. The arguments are its index, if it has one.
func Set(m *machine, receiver value, member string, index args, v value) {
	m.Step(2)
	switch object := receiver.(type) {
	case *Dictionary:
		if len(index) > 0 {
			object.Put(m, index[0], v)
			return
		}
	case *environment:
		m.SetEnvironment(index.Text(0), v)
		return
	}
	if object, is := receiver.(interpret.Object); is {
		object.Set(m, strings.ToLower(member), v)
		return
	}
	clr.Set(m, receiver, member, v)
}

const properties = "responsetext responsebody responsestream responsexml status statustext readystate position size type charset eos " +
	"text nodetypedvalue datatype documentelement count length scriptfullname scriptname fullname path name version arguments " +
	"currentdirectory atendofstream stdout stdin stderr value firstindex submatches pattern global ignorecase targetpath " +
	"computername username userdomain exitcode processid document application activeview self mode state language"

// IsMethod reports whether a member is called, and not read. JScript must know that before the call.
func IsMethod(receiver value, member string) bool {
	lower := strings.ToLower(member)
	if bag, is := receiver.(interface{ Get(string) value }); is && bag.Get(lower) != nil {
		return false
	}
	return !slices.Contains(strings.Fields(properties), lower)
}

// Items returns what a loop over a collection gives.
func Items(m *machine, collection value) ([]value, bool) {
	if dictionary, is := collection.(*Dictionary); is {
		return dictionary.Keys, true
	}
	return m.Items(collection)
}
