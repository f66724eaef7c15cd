// Package effect says what code would do if it ran. Interpreters and parsers of commands make effects, and rules read them.
package effect

// Kind is what an effect does to its target.
type Kind string

// The kinds of effect, each with what its target is.
const (
	Fetches   Kind = "fetches"   // an address, or a host and port
	Sends     Kind = "sends"     // an address, or a host and port
	Runs      Kind = "runs"      // a whole command line
	Evaluates Kind = "evaluates" // text that is handed to an evaluator
	Loads     Kind = "loads"     // a library or an assembly; empty when it is loaded from memory
	Writes    Kind = "writes"    // a path
	Reads     Kind = "reads"     // a path, a registry value or a query
	Sets      Kind = "sets"      // a registry value, a header or another setting
	Stops     Kind = "stops"     // a process or a service
	Deletes   Kind = "deletes"   // a path or a registry value
	Calls     Kind = "calls"     // the first argument of any other function of the host
)

// Unknown stands in a text for a part that depends on the machine or on the network.
const Unknown = "<unknown>"

// Effect is one thing that code would do. Nothing observed it.
type Effect struct {
	Kind Kind `json:"kind"`
	// Via is the function or command that has the effect, such as "WScript.Shell.Run".
	Via    string `json:"via"`
	Target string `json:"target,omitempty"`
	// Arguments are the others that it was given, such as the text that is written.
	Arguments []string `json:"arguments,omitempty"`
	// Hidden is set when the code asks that no window be shown.
	Hidden bool `json:"hidden,omitempty"`
	// Repeated is set within a loop, and Disguised when a program's name is split up or built from pieces.
	Repeated  bool `json:"repeated,omitempty"`
	Disguised bool `json:"disguised,omitempty"`
	// From are the places in the same list of the earlier effects whose results flow into this one.
	From []int `json:"from,omitempty"`
	// Where is a line, a method or an address.
	Where string `json:"where,omitempty"`
}
