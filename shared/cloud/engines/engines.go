// Package engines reaches the engines that run as Lambda functions.
package engines

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"tribunal/shared/run"
	"tribunal/shared/store"
	"tribunal/shared/tools"
)

// RulesPrefix holds each engine's part of a rule set. It is a cache: what expires is written again.
const RulesPrefix = "cache/rules/"

const (
	linkLife = 15 * time.Minute
	// attempts outlasts a burst that uses up the account's concurrency, which would else be a failed entry.
	attempts = 8
)

// Engines implements engine.Remote.
type Engines struct {
	client    *lambda.Client
	functions map[string]string
	blobs     linkedBlobs
}

type linkedBlobs interface {
	store.Blobs
	store.Linker
	UploadLink(ctx context.Context, key string, life time.Duration) (string, error)
}

// New takes the name of each engine's function. It makes no request.
func New(config aws.Config, functions map[string]string, blobs linkedBlobs) *Engines {
	config.RetryMaxAttempts = attempts
	client := lambda.NewFromConfig(config)
	return &Engines{client: client, functions: functions, blobs: blobs}
}

// Ready implements engine.Remote.
func (e *Engines) Ready(engine string) error {
	if e.functions[engine] == "" {
		return tools.Unavailable("this stack has no "+engine+" engine", "set engines: true in the deployment's configuration, and deploy again")
	}
	return nil
}

// Invoke implements engine.Remote.
func (e *Engines) Invoke(ctx context.Context, engine string, payload []byte) ([]byte, error) {
	if err := e.Ready(engine); err != nil {
		return nil, err
	}
	function := e.functions[engine]
	reply, err := e.client.Invoke(ctx, &lambda.InvokeInput{FunctionName: &function, Payload: payload})
	if err != nil {
		return nil, fmt.Errorf("calling the %s engine: %w", engine, err)
	}
	if reply.FunctionError != nil {
		// The message is left out, since it may quote a signed link.
		var failure struct {
			Type string `json:"errorType"`
		}
		_ = json.Unmarshal(reply.Payload, &failure) // then the type is not known
		return nil, tools.Failed(fmt.Sprintf("the %s engine's function died (%s)", engine, failure.Type), "see the log of "+function)
	}
	return reply.Payload, nil
}

// Link implements engine.Remote. A child is stored before any entry names it, so it is there to link to.
func (e *Engines) Link(ctx context.Context, file *tools.File) (string, error) {
	key := run.SampleKey(file.SHA256)
	if file.LocalPath == file.ChildPath(file.SHA256) {
		key = childKey(file, file.SHA256)
	}
	return e.blobs.Link(ctx, key, linkLife)
}

func childKey(file *tools.File, digest string) string {
	return run.DerivedPrefix(filepath.Base(file.Derived)) + "children/" + digest
}

// BatchLink implements engine.Remote. The batch is kept as a child is, so it goes with its sample, and a rescan finds it there.
func (e *Engines) BatchLink(ctx context.Context, batch *tools.File) (string, error) {
	return e.linkToStored(ctx, childKey(batch, batch.SHA256), func() (io.ReadSeeker, error) { return batch.Reader(), nil })
}

// OutputLink implements engine.Remote. The output is kept as a child is, so it goes with its sample.
func (e *Engines) OutputLink(ctx context.Context, file *tools.File, digest string) (string, func(io.Writer) error, error) {
	key := childKey(file, digest)
	link, err := e.blobs.UploadLink(ctx, key, linkLife)
	return link, func(w io.Writer) error {
		body, err := e.blobs.Open(ctx, key)
		if err != nil {
			return err
		}
		defer body.Close()
		_, err = io.Copy(w, body)
		return err
	}, err
}

// RulesLink implements engine.Remote.
func (e *Engines) RulesLink(ctx context.Context, digest string, archive func(io.Writer) error) (string, error) {
	return e.linkToStored(ctx, RulesPrefix+digest+".zip", func() (io.ReadSeeker, error) {
		var packed bytes.Buffer
		err := archive(&packed)
		return bytes.NewReader(packed.Bytes()), err
	})
}

// linkToStored first stores the content, unless the key has it already.
func (e *Engines) linkToStored(ctx context.Context, key string, content func() (io.ReadSeeker, error)) (string, error) {
	_, err := e.blobs.Stat(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		var body io.ReadSeeker
		if body, err = content(); err == nil {
			err = e.blobs.Create(ctx, key, body)
		}
	}
	if err != nil && !errors.Is(err, store.ErrConflict) {
		return "", err
	}
	return e.blobs.Link(ctx, key, linkLife)
}
