// Package engine holds the tools that the Python engines and outside servers provide.
package engine

import (
	"context"
	"os"
	"time"

	"tribunal/shared/detect/ruleset"
	"tribunal/shared/tools"
	"tribunal/shared/tools/container"
	"tribunal/shared/tools/engine/python"
)

// Tools lists this family's tools, with the engines that are installed under the home.
func Tools() []tools.Tool { return family(local{}) }

// RemoteTools is Tools with the engines behind a Remote.
func RemoteTools(remote Remote) []tools.Tool { return family(functions{remote}) }

func family(h host) []tools.Tool {
	return []tools.Tool{
		yaraScan(h), yaraScanMembers(h), capa(h), floss(h), extractVBA(h), decompileFunction(h), getFileReport(),
		macoExtract(h), container.UnpackWith(treeEngines{h}),
	}
}

// host is where the engines run.
type host interface {
	// ready returns tools.Unavailable for an engine that is known not to be there.
	ready(file *tools.File, engine string) error
	run(ctx context.Context, file *tools.File, j job) (python.Reply, error)
}

// job is a request before its host has said where the sample and the rules are.
type job struct {
	engine, tool string
	timeout      time.Duration
	rules        *ruleArchive
	address      uint64
	// isBatch is set when the file is a batch, which is not stored as a sample is.
	isBatch bool
	// output takes a result that is too large for a reply.
	output    *os.File
	unpacking python.Unpacking
}

func (j job) request() python.Request {
	request := python.Request{Version: python.Protocol, Tool: j.tool, Seconds: int(j.timeout.Seconds()), Address: j.address, Unpacking: j.unpacking}
	if j.rules != nil {
		request.RulesDigest = j.rules.digest
	}
	return request
}

func ask[Result any](ctx context.Context, h host, file *tools.File, j job) (Result, error) {
	var result Result
	reply, err := h.run(ctx, file, j)
	if err == nil {
		err = reply.Decode(j.tool, &result)
	}
	return result, err
}

// rulesFor gathers the run's rules of one kind. With an error it gives an archive that stands for the rules that were not read.
func rulesFor(file *tools.File, kind ruleset.Kind) (*ruleArchive, error) {
	files, err := tools.Memo(file, "rule-files", func() ([]ruleset.File, error) { return ruleset.Files(file.RuleDirs) })
	if err != nil {
		return &ruleArchive{kind: kind}, tools.Failed(err.Error(), "run `tribunal rules check`")
	}
	return newRuleArchive(kind, files), nil
}
