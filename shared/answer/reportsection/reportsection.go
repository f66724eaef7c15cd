// Package reportsection holds the sections of the report that the reporter writes.
package reportsection

import (
	"fmt"
	"slices"
	"strings"
)

// The keys of the reporter's sections. Code renders the report's other sections from the record.
const (
	ExecutiveSummary  = "executive_summary"
	ExecutionFlow     = "execution_flow"
	Functionality     = "functionality"
	CommandAndControl = "command_and_control"
	Conclusion        = "conclusion"
	Detection         = "detection"
	Recommendations   = "recommendations"
)

// Keys lists the reporter's sections in the report's order.
var Keys = []string{ExecutiveSummary, ExecutionFlow, Functionality, CommandAndControl, Conclusion, Detection, Recommendations}

// SumsUp reports whether a section is written after the others, and with them in view.
func SumsUp(key string) bool { return slices.Contains([]string{ExecutiveSummary, Conclusion}, key) }

// Answer is the input of file_section.
type Answer struct {
	Paragraphs []Paragraph `json:"paragraphs"`
	Conveys    Conveys     `json:"conveys" jsonschema:"What a reader would take from these paragraphs alone"`
}

// Conveys is what a section says of the matters on which all sections must agree. Code compares these, and reads no prose.
type Conveys struct {
	Verdict     string `json:"verdict" jsonschema:"Malware, Suspicious, Benign or unstated"`
	Family      string `json:"family,omitempty" jsonschema:"The family, if it names one"`
	Network     string `json:"network" jsonschema:"Whether the file can use the network: yes, no or unstated"`
	Persistence string `json:"persistence" jsonschema:"Whether the file can persist: yes, no or unstated"`
}

// Clash reports whether one of two answers is yes and the other no.
func Clash(one, other string) bool {
	both := strings.ToLower(strings.TrimSpace(one) + " " + strings.TrimSpace(other))
	return both == "yes no" || both == "no yes"
}

// Paragraph is plain text with what it rests on. In the execution flow, each is one step.
type Paragraph struct {
	Title    string   `json:"title,omitempty" jsonschema:"Two to five words. Needed for each step of the execution flow"`
	Text     string   `json:"text" jsonschema:"Plain text, without Markdown or ids"`
	Evidence []string `json:"evidence" jsonschema:"ev_ ids that hold every value named"`
	Claims   []string `json:"claims,omitempty" jsonschema:"Ids of the claims that it rests on"`
	Observed bool     `json:"observed,omitempty" jsonschema:"True only if a sandbox report or capture shows it happen"`
}

// Section is one of the reporter's sections as the report gets it.
type Section struct {
	Key        string      `json:"key"`
	Paragraphs []Paragraph `json:"paragraphs"`
	Conveys    Conveys     `json:"conveys,omitzero"`
	// Note is the one line that stands for a section without paragraphs: there was nothing to say, or
	// it could not be written.
	Note string `json:"note,omitempty"`
}

// ParagraphName is the subject of a finding on a section's paragraph, whose index counts from zero.
func ParagraphName(key string, index int) string {
	return fmt.Sprintf("%s, paragraph %d", key, index+1)
}
