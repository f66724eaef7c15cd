package python

import (
	"encoding/json"
	"fmt"

	"tribunal/shared/tools"
)

// Protocol is the version of Request and Reply. functions/engines/tribunal_engines/protocol.py is the other side.
const Protocol = 1

// Request asks an engine to run one tool. Locations are paths for a local server, and URLs for a function.
type Request struct {
	Version int    `json:"version"`
	Tool    string `json:"tool"`
	// Seconds is how long the tool may run before its process is killed.
	Seconds     int    `json:"seconds"`
	Sample      string `json:"sample,omitempty"`
	SHA256      string `json:"sha256,omitempty"`
	Rules       string `json:"rules,omitempty"`
	RulesDigest string `json:"rules_digest,omitempty"`
	// Cache is a folder for what is compiled from the rules.
	Cache   string `json:"cache,omitempty"`
	Address uint64 `json:"address,omitempty"`
	// Output is where a result goes that is too large for a reply.
	Output string `json:"output,omitempty"`
	Unpacking
}

// Unpacking is the part of a request that is for the unpacker.
type Unpacking struct {
	Program   string   `json:"program,omitempty"`
	Passwords []string `json:"passwords,omitempty"`
	MaxBytes  int64    `json:"max_bytes,omitempty"`
	MaxFiles  int      `json:"max_files,omitempty"`
}

// Reply is an engine's answer.
type Reply struct {
	Status  tools.Status    `json:"status"`
	Message string          `json:"message"`
	Result  json.RawMessage `json:"result"`
	// Last means that the process takes no more requests.
	Last bool `json:"last"`
}

// Decode reads the result, or returns the engine's reason for giving none.
func (r Reply) Decode(tool string, result any) error {
	switch r.Status {
	case tools.StatusOK:
		if err := json.Unmarshal(r.Result, result); err != nil {
			return fmt.Errorf("reading the engine's result for %s: %w", tool, err)
		}
		return nil
	case tools.StatusNotApplicable, tools.StatusBadArgs:
		return &tools.Error{Status: r.Status, Message: r.Message}
	case tools.StatusUnavailable:
		return tools.Unavailable(r.Message, "run `tribunal engines install`, or deploy the stack again")
	}
	return tools.Failed(fmt.Sprintf("%s did not finish: %s", tool, r.Message), "")
}
