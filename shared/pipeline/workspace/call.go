package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"tribunal/shared/evidence/ledger"
	"tribunal/shared/sample"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
	"tribunal/shared/tools/worker"
)

const maxErrorBytes = 2000

// Call is one use of a tool in a run.
type Call struct {
	Stage, Agent string
	// Step identifies the call across retries.
	Step   string
	Tool   string
	Args   json.RawMessage
	Target sample.Sample
}

// Call runs a tool and records it, or returns the entry that already holds the answer.
func (w Bench) Call(ctx context.Context, call Call) (ledger.Entry, error) {
	draft, err := w.Draft(ctx, call)
	if err != nil {
		return draft, err
	}
	return w.Record(ctx, draft)
}

// Record appends a draft, unless it is an entry already.
func (w *Workspace) Record(ctx context.Context, draft ledger.Entry) (ledger.Entry, error) {
	if draft.ID != "" {
		return draft, nil
	}
	// An entry may name children, so they are stored before it is.
	if err := w.storeDerived(ctx); err != nil {
		return draft, fmt.Errorf("storing derived files: %w", err)
	}
	return w.Ledger.Append(ctx, draft)
}

// Draft runs a tool without recording it. If the ledger already holds the answer, it returns that entry.
func (w Bench) Draft(ctx context.Context, call Call) (ledger.Entry, error) {
	tool, _ := w.Tools.Get(call.Tool)
	draft := ledger.Entry{
		Stage: call.Stage, Agent: call.Agent, Step: call.Step, Tool: call.Tool, ToolVersion: tool.Version, Time: time.Now().UTC(),
		Target: ledger.Target{SHA256: call.Target.SHA256, Path: call.Target.Path}, Args: canonical(call.Args),
	}
	draft.CallKey = w.callKey(tool.Spec, call.Target, draft.Args)
	if earlier, found := w.Ledger.Find(draft.Step, draft.CallKey); found {
		return earlier, nil
	}
	result := worker.Result{Error: w.Obstacle(tool.Spec, call.Target)}
	if tool.Name == "" {
		result.Error = &tools.Error{Status: tools.StatusUnavailable, Message: "this host has no such tool", Remedy: "declare its tool server"}
	}
	if result.Error == nil {
		file, err := w.file(ctx, call.Target)
		if err != nil {
			return draft, err
		}
		if result, err = w.Runner.Run(ctx, worker.Job{Tool: call.Tool, Args: draft.Args, File: file}); err != nil {
			return draft, err
		}
	}
	return WithResult(draft, result), nil
}

// WithResult completes a draft.
func WithResult(draft ledger.Entry, result worker.Result) ledger.Entry {
	draft.DurationMS = result.DurationMS
	if result.Error == nil {
		draft.OK, draft.Status, draft.Output = true, tools.StatusOK, result.Output
	} else {
		draft.Status, draft.Error, draft.Remedy = result.Error.Status, printable.Clip(result.Error.Message, maxErrorBytes), result.Error.Remedy
	}
	return draft
}

// Obstacle says why a tool does not apply to a file, or is nil.
func (w *Workspace) Obstacle(tool tools.Spec, target sample.Sample) *tools.Error {
	if !tool.ReadsFile(target.Identity) {
		return &tools.Error{Status: tools.StatusNotApplicable, Message: fmt.Sprintf("it reads %s, and this file is %s", strings.Join(tool.FileTypes, ", "), target.FileType)}
	}
	for _, need := range tool.Needs {
		if w.attachment(need, target) == "" {
			flag := "--" + strings.ReplaceAll(string(need), "_", "-")
			return &tools.Error{Status: tools.StatusNotApplicable, Message: "the run has no " + strings.ReplaceAll(string(need), "_", " ") + " for this file", Remedy: "give one with " + flag + ", or configure a sandbox"}
		}
	}
	return nil
}

// attachment returns the digest of a sandbox report or a capture. They are of the sample, not of a file inside it.
func (w *Workspace) attachment(source tools.Source, target sample.Sample) string {
	switch {
	case target.SHA256 != w.Run.Sample.SHA256:
		return ""
	case source == tools.SandboxReport:
		return w.Run.Inputs.SandboxReport
	case source == tools.Pcap:
		return w.Run.Inputs.Pcap
	}
	return ""
}

// callKey leaves out the rules and the passwords, which are the same for all of a run.
func (w *Workspace) callKey(tool tools.Spec, target sample.Sample, args json.RawMessage) string {
	parts := []string{tool.Name, tool.Version, target.SHA256, string(args)}
	for _, source := range []tools.Source{tools.SandboxReport, tools.Pcap} {
		if tool.DependsOn(source) {
			parts = append(parts, w.attachment(source, target))
		}
	}
	return ledger.Digest([]byte(strings.Join(parts, "\n")))[:32]
}

// canonical sorts the keys of arguments and drops the null ones, so that equal calls have equal bytes.
func canonical(args json.RawMessage) json.RawMessage {
	var byName map[string]json.RawMessage
	if len(args) > 0 && json.Unmarshal(args, &byName) != nil {
		return args
	}
	kept := map[string]json.RawMessage{}
	for name, value := range byName {
		if !bytes.Equal(value, []byte("null")) {
			kept[name] = value
		}
	}
	sorted, _ := tools.Encode(kept) // it was just parsed
	return sorted
}

func (w *Workspace) file(ctx context.Context, target sample.Sample) (worker.File, error) {
	inputs, err := w.inputs(ctx)
	if err != nil {
		return worker.File{}, err
	}
	if target.SHA256 != w.Run.Sample.SHA256 {
		inputs.SandboxReport, inputs.Pcap = "", ""
	}
	path, err := w.LocalPath(ctx, target)
	return worker.File{Scope: w.Run.ID, LocalPath: path, Sample: target, Inputs: inputs}, err
}
