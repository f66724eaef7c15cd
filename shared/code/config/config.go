// Package config gathers a program's settings from the arguments that reach known APIs. It knows no family.
package config

import "slices"

// Kind is what a value is to the program.
type Kind string

// The kinds of value.
const (
	URL         Kind = "url"
	Host        Kind = "host" // a name or an IP address
	Port        Kind = "port"
	URLPath     Kind = "url_path"
	Method      Kind = "http_method"
	UserAgent   Kind = "user_agent"
	Header      Kind = "http_header"
	Credential  Kind = "credential"
	Key         Kind = "key" // as text if it is printable, and otherwise as "hex:" and its digits
	Mutex       Kind = "mutex"
	Pipe        Kind = "pipe"
	Interval    Kind = "interval_ms"
	File        Kind = "file"
	Registry    Kind = "registry"
	Service     Kind = "service"
	CommandLine Kind = "command_line"
	Command     Kind = "command" // a row of the table of commands that the program takes
	Other       Kind = "other"   // what a user's extractor gives that has no kind here
)

// Value is one setting, with its place in the code.
type Value struct {
	Kind Kind `json:"kind"`
	// Value has effect.Unknown for each part that depends on the machine.
	Value string `json:"value"`
	// Via is the API that is given the value, or the extractor that found it.
	Via string `json:"via,omitempty"`
	// Where is the address of the call, or a line or a method. Function is the native function that holds it.
	Where    string `json:"where,omitempty"`
	Function string `json:"function,omitempty"`
	// Handler is the address of the code that carries out a Command.
	Handler string `json:"handler,omitempty"`
}

// mostOfKind keeps one kind, such as file names, from crowding out the others.
const mostOfKind = 64

// List is the part of a tool's output that holds settings. Embed it after tools.Facts.
type List struct {
	Config []Value `json:"config,omitempty"`
	// LeftOut counts the values that the list had no room for.
	LeftOut int `json:"config_left_out,omitempty"`
}

// Add appends the values that are not empty and not there yet.
func (l *List) Add(values ...Value) {
	for _, v := range values {
		switch {
		case v.Value == "" || slices.ContainsFunc(l.Config, v.repeats):
		case len(l.Of(v.Kind)) >= mostOfKind:
			l.LeftOut++
		default:
			l.Config = append(l.Config, v)
		}
	}
}

// repeats reports the same value in the same native function, or the same place.
func (v Value) repeats(earlier Value) bool {
	if v.Function != "" {
		earlier.Where = v.Where
	}
	return v == earlier
}

// Of returns the values of one kind.
func (l *List) Of(kind Kind) (values []Value) {
	for _, v := range l.Config {
		if v.Kind == kind {
			values = append(values, v)
		}
	}
	return values
}
