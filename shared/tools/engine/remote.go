package engine

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"

	"tribunal/shared/tools"
	"tribunal/shared/tools/engine/python"
)

// Remote reaches engines that run as functions of their own, with no access to the stores.
type Remote interface {
	// Ready returns tools.Unavailable for an engine that is not deployed.
	Ready(engine string) error
	// Invoke calls the function that build/engines/manifest.json lists under the name, and waits for its reply.
	// A function error is an error.
	Invoke(ctx context.Context, engine string, payload []byte) ([]byte, error)
	// Link returns a short-lived URL from which a plain GET reads the file, which may be an extracted child.
	Link(ctx context.Context, file *tools.File) (string, error)
	// BatchLink returns such a URL for a batch of the files inside a sample, which it first stores with that sample.
	BatchLink(ctx context.Context, batch *tools.File) (string, error)
	// OutputLink returns a short-lived URL to which a plain PUT stores a file under the digest, with the sample that the file is of.
	// The function that it returns copies out what was stored.
	OutputLink(ctx context.Context, file *tools.File, digest string) (string, func(io.Writer) error, error)
	// RulesLink returns such a URL for an archive of rules, which it first stores if the digest is new.
	// The digest is of this archive alone, and is not a ruleset.Digest.
	RulesLink(ctx context.Context, digest string, archive func(io.Writer) error) (string, error)
}

type functions struct{ Remote }

func (f functions) ready(_ *tools.File, engine string) error {
	if engine == python.Decompiler {
		return tools.Unavailable("a stack has no decompiler of its own", "declare a decompiler's MCP server in tool-servers.yaml")
	}
	return f.Ready(engine)
}

func (f functions) run(ctx context.Context, file *tools.File, j job) (reply python.Reply, err error) {
	request := j.request()
	request.SHA256 = file.SHA256
	link := f.Link
	if j.isBatch {
		link = f.BatchLink
	}
	if request.Sample, err = link(ctx, file); err != nil {
		return reply, fmt.Errorf("linking to the sample: %w", err)
	}
	if j.rules != nil {
		if request.Rules, err = f.RulesLink(ctx, j.rules.digest, j.rules.write); err != nil {
			return reply, fmt.Errorf("linking to the rules: %w", err)
		}
	}
	var collect func(io.Writer) error
	if j.output != nil {
		digest := sha256.Sum256(fmt.Appendf(nil, "%s %q", file.SHA256, fmt.Sprint(j.unpacking)))
		if request.Output, collect, err = f.OutputLink(ctx, file, hex.EncodeToString(digest[:])); err != nil {
			return reply, fmt.Errorf("linking to the output: %w", err)
		}
	}
	payload, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	answer, err := f.Invoke(ctx, j.engine, payload)
	if err != nil {
		return reply, err
	}
	if err := json.Unmarshal(answer, &reply); err != nil || reply.Status == "" {
		return reply, tools.Failed(fmt.Sprintf("the %s engine's function gave no reply that can be read", j.engine), "see its log")
	}
	if collect != nil && reply.Status == tools.StatusOK {
		return reply, collect(j.output)
	}
	return reply, nil
}
