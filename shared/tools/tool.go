// Package tools defines the deterministic readers that the pack and the analysts run.
//
// A tool is a function of a file, its arguments and the run's inputs. Make one with New, return a struct
// that embeds Facts, and add it to its family's list. Package catalog gathers the families.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/sample"
)

// Source is an input, beyond the file's own bytes, that a tool's output depends on.
type Source string

// The sources that a tool may use.
const (
	SandboxReport Source = "sandbox_report"
	Pcap          Source = "pcap"
	Passwords     Source = "passwords"
	Rules         Source = "rules"
	// Remote is a service whose answer can change at any time, such as a reputation look-up.
	Remote Source = "remote"
)

// Spec declares a tool.
type Spec struct {
	Name string
	// Version changes whenever the output for the same input would.
	Version string
	// Description is read by models: one or two sentences on what comes back and when to ask.
	Description string
	// FileTypes lists the types that the tool reads. Empty means every type.
	FileTypes []string
	// Subtypes lists further files that it reads, whatever their type.
	Subtypes []string
	// Needs lists the attachments (SandboxReport, Pcap) without which the tool does not apply.
	Needs []Source
	// Uses lists the other sources that its output depends on.
	Uses []Source
}

// DependsOn reports whether the source can change the tool's output.
func (s Spec) DependsOn(source Source) bool {
	return slices.Contains(s.Needs, source) || slices.Contains(s.Uses, source)
}

// Reads reports whether the tool reads files of the type.
func (s Spec) Reads(fileType string) bool {
	return len(s.FileTypes) == 0 || slices.Contains(s.FileTypes, fileType)
}

// ReadsFile reports whether the tool reads a file, by its type or its subtype.
func (s Spec) ReadsFile(id sample.Identity) bool {
	return s.Reads(id.FileType) || slices.Contains(s.Subtypes, id.Subtype)
}

// Tool is a Spec with the function behind it.
type Tool struct {
	Spec
	// Schema returns the JSON Schema of the arguments, always of type object.
	Schema func() json.RawMessage
	// Run returns the output as compact JSON.
	Run func(ctx context.Context, file *File, args json.RawMessage) (json.RawMessage, error)
	// Ready, if set, returns Unavailable when the tool is not set up in the home.
	Ready func(home string) error
}

// IsSetUp reports whether the tool is worth offering to a model. One that is set up wrongly is, so that its error is seen.
func (t Tool) IsSetUp(home string) bool {
	if t.Ready == nil {
		return true
	}
	reason, typed := errors.AsType[*Error](t.Ready(home))
	return !typed || reason.Status != StatusUnavailable
}

// NoArgs is the argument type of a tool that takes none.
type NoArgs struct{}

// New builds a tool whose schema comes from the `json` and `jsonschema` tags of Args.
// A field without omitempty is required. The name "target" is reserved for choosing a child file.
func New[Args, Output any](spec Spec, run func(context.Context, *File, Args) (Output, error)) Tool {
	return Tool{
		Spec:   spec,
		Schema: SchemaOf[Args],
		Run: func(ctx context.Context, file *File, raw json.RawMessage) (json.RawMessage, error) {
			args, err := DecodeArgs[Args](raw)
			if err != nil {
				return nil, err
			}
			if _, err := file.loadVocabulary(); err != nil {
				return nil, err
			}
			output, err := run(ctx, file, args)
			if err != nil {
				return nil, err
			}
			return Encode(output)
		},
	}
}

// DecodeArgs reads arguments strictly, so that a misspelt name is reported and not ignored.
func DecodeArgs[Args any](raw json.RawMessage) (Args, error) {
	var args Args
	if len(raw) == 0 {
		return args, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&args); err != nil {
		return args, BadArgs("%s", describeJSONError(err))
	}
	return args, nil
}

func describeJSONError(err error) string {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return fmt.Sprintf("%q cannot be a JSON %s", mismatch.Field, mismatch.Value)
	}
	return strings.TrimPrefix(err.Error(), "json: ")
}

// Encode writes compact JSON and leaves <, > and & as they are, so that values read as they were found.
func Encode(value any) (json.RawMessage, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), nil
}
