// Package ledger keeps a run's evidence: a hash chain of tool calls, appended to and never updated.
package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"tribunal/shared/tools"
)

// FormatVersion is the version of an entry's encoding.
const FormatVersion = 1

// Pipeline is the agent under which code records its own calls.
const Pipeline = "pipeline"

// Entry is one tool call. Its hash is that of its stored line, so ID must stay the first field and
// PrevHash the last: Chain.Add reads both without parsing.
type Entry struct {
	ID          string          `json:"entry_id"`
	Version     int             `json:"version"`
	RunID       string          `json:"run_id,omitempty"`
	Stage       string          `json:"stage"`
	Agent       string          `json:"agent"`
	Tool        string          `json:"tool"`
	ToolVersion string          `json:"tool_version"`
	Target      Target          `json:"target"`
	Args        json.RawMessage `json:"args"`
	OK          bool            `json:"ok"`
	Status      tools.Status    `json:"status"`
	Error       string          `json:"error,omitempty"`
	Remedy      string          `json:"remedy,omitempty"`
	Time        time.Time       `json:"time"`
	DurationMS  int64           `json:"duration_ms"`
	// CallKey is a digest of the tool, its version, its arguments and its inputs.
	CallKey string `json:"call_key"`
	// Step names the step, turn and call that wrote the entry, so that a retry finds it.
	Step string `json:"step"`
	// OutputRef is the output's path in the bundle, when it is too large to stand in Output.
	OutputRef    string          `json:"output_ref,omitempty"`
	OutputSHA256 string          `json:"output_sha256,omitempty"`
	Output       json.RawMessage `json:"output,omitempty"`
	PrevHash     string          `json:"prev_hash"`

	parsed *parsed
}

// Target is the file that a tool read.
type Target struct {
	SHA256 string `json:"sha256"`
	// Path leads from the submitted file to a file inside it.
	Path []string `json:"path,omitempty"`
}

// Hash is the SHA-256 of an entry's stored line. The zero Hash precedes the first entry.
type Hash [sha256.Size]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// Digest returns the SHA-256 of some bytes in hexadecimal.
func Digest(data []byte) string { return Hash(sha256.Sum256(data)).String() }

// ID names the nth entry, counting from one.
func ID(n int) string { return fmt.Sprintf("ev_%04d", n) }

// Number is the inverse of ID. It returns zero for text that ID never writes.
func Number(id string) int {
	n, err := strconv.Atoi(strings.TrimPrefix(id, "ev_"))
	if err != nil || n < 1 || ID(n) != id {
		return 0
	}
	return n
}

// EvidencePath is where a large output stands in a bundle.
func EvidencePath(digest string) string { return "evidence/" + digest + ".json" }
