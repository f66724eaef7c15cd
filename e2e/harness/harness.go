// Package harness runs the real workflow and handlers in a test, on stores in memory, with a scripted model.
package harness

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tribunal/functions"
	"tribunal/infra/workflow"
	"tribunal/shared/agent/provider"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/asl"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/evidence/seal"
	"tribunal/shared/model"
	"tribunal/shared/model/prices"
	"tribunal/shared/pipeline/step"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/report/bundle"
	"tribunal/shared/report/finished"
	"tribunal/shared/run"
	"tribunal/shared/run/team"
	"tribunal/shared/store/memory"
	"tribunal/shared/tools"
	"tribunal/shared/tools/catalog"
	"tribunal/shared/tools/engine"
	"tribunal/shared/tools/worker"
)

// Scripted is the name under which a Pipeline's Model answers. It has no price.
const Scripted = "openai:scripted"

var models provider.Provider

// Pipeline is a host to run samples through.
type Pipeline struct {
	*workspace.Host
	T     testing.TB
	Queue step.Queue
	// Model answers under the name Scripted. Other names open the real clients and the offline agents.
	Model model.Model
	// Intercept, if set, stands between the workflow and each function.
	Intercept func(ctx context.Context, function string, event json.RawMessage, next functions.Handler) (json.RawMessage, error)

	mu sync.Mutex
	// States lists the states entered, and Waited sums the time that the workflow was spared.
	States []string
	Waited time.Duration
}

// New returns a pipeline with the built-in tools, no engines, and any extra tools.
func New(t testing.TB, extra ...tools.Tool) *Pipeline {
	t.Helper()
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("TRIBUNAL_ENGINES", "")
	all, err := catalog.New(engine.Tools(), extra)
	must(t, err)
	key, err := seal.GenerateKey()
	must(t, err)
	prices, err := prices.LoadPrices("")
	must(t, err)
	runner := worker.NewDirect(all)
	t.Cleanup(runner.Close)
	stores := workspace.Stores{Records: memory.NewRecords(), LedgerTable: memory.NewRecords(), Blobs: memory.NewBlobs()}
	p := &Pipeline{T: t, Queue: step.Unqueued{}, Host: &workspace.Host{
		Site: workspace.Site{Stores: stores, Tools: all, Home: t.TempDir()}, ModelAccess: workspace.ModelAccess{Prices: prices},
		Runner: runner, Signer: key,
	}}
	p.Models = func(ctx context.Context, r run.Run, name string) (model.Model, error) {
		if name == Scripted {
			return p.Model, nil
		}
		return models.Open(ctx, r, name)
	}
	return p
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Job is a file to analyse. Only Bytes is needed.
type Job struct {
	Name  string
	Bytes []byte
	// Team is a built-in team's name, or the text of a team file.
	Team string
	// Model is by default Scripted if the pipeline has a Model, and else offline.
	Model, FirstLookModel string
	SandboxReport, Pcap   []byte
	Passwords             []string
	Budget                run.Budget
}

// Create stores a job as a run, and returns its id.
func (p *Pipeline) Create(job Job) string {
	p.T.Helper()
	ctx := p.T.Context()
	library := p.Teams()
	t, err := library.Named(cmp.Or(job.Team, team.Default))
	if strings.Contains(job.Team, "\n") {
		t, err = library.Parse(team.Source{Path: filepath.Join(p.Home, "team.yaml"), Text: []byte(job.Team)})
	}
	must(p.T, err)
	r := run.Run{ID: run.NewID(time.Now()), Status: run.Running, Created: time.Now().UTC(), Settings: run.DefaultSettings(), Custody: run.Custody{Channel: "cli"}}
	if p.Model != nil {
		r.Model = Scripted
	}
	r.Model, r.Budget, r.Submitted.Name = cmp.Or(job.Model, r.Model), cmp.Or(job.Budget, r.Budget), cmp.Or(job.Name, "sample")
	r.FirstLookModel = job.FirstLookModel
	r.Submitted.SHA256, r.Submitted.Size, err = workspace.Keep(ctx, p.Blobs, bytes.NewReader(job.Bytes), run.SampleKey)
	must(p.T, err)
	for digest, content := range map[*string][]byte{&r.Inputs.SandboxReport: job.SandboxReport, &r.Inputs.Pcap: job.Pcap} {
		if content != nil {
			*digest, _, err = workspace.Keep(ctx, p.Blobs, bytes.NewReader(content), run.AttachmentKey)
			must(p.T, err)
		}
	}
	_, err = workspace.Create(ctx, p.Stores, r, t, job.Passwords)
	must(p.T, err)
	return r.ID
}

// Execute runs the workflow's definition once, without really waiting.
func (p *Pipeline) Execute(ctx context.Context, id string) error {
	if err := p.Runs().Proceed(ctx, id); err != nil {
		return err
	}
	handlers := functions.Pipeline(p.Host, p.Queue)
	return workflow.Analyse(ctx, id, asl.Options{
		Invoke: func(ctx context.Context, resource string, event json.RawMessage) (json.RawMessage, error) {
			name := strings.Trim(resource, "${}")
			if p.Intercept != nil {
				return p.Intercept(ctx, name, event, handlers[name])
			}
			return handlers.Invoke(ctx, resource, event)
		},
		Sleep: func(_ context.Context, d time.Duration) error {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.Waited += d
			return nil
		},
		OnEvent: func(event asl.Event) { p.States = append(p.States, event.State) },
	})
}

// Analyse creates and executes a run, and returns its bundle, which must verify.
func (p *Pipeline) Analyse(job Job) Bundle {
	p.T.Helper()
	id := p.Create(job)
	must(p.T, p.Execute(p.T.Context(), id))
	return p.Bundle(id)
}

// Bundle is a sealed run, read back from its files.
type Bundle struct {
	seal.Files
	Run      run.Run
	Verdict  verdict.Published
	Summary  finished.Summary
	Claims   finished.Claims
	Debate   finished.Debate
	Evidence ledger.Evidence
	t        testing.TB
}

// Bundle reads a run's bundle, which must verify.
func (p *Pipeline) Bundle(id string) Bundle {
	p.T.Helper()
	ctx := p.T.Context()
	b := Bundle{Files: p.Host.Bundle(ctx, id), t: p.T}
	key, err := p.Signer.PublicKey(ctx)
	must(p.T, err)
	if result, err := seal.Verify(b.Files, key); err != nil || result.Status != seal.Intact {
		p.T.Fatalf("the bundle does not verify: %+v, %v", result, err)
	}
	b.Run, err = p.Runs().Get(ctx, id)
	must(p.T, err)
	b.Verdict, b.Summary = read[verdict.Published](b, bundle.VerdictFile), read[finished.Summary](b, bundle.SummaryFile)
	b.Claims, b.Debate = read[finished.Claims](b, bundle.ClaimsFile), read[finished.Debate](b, bundle.DebateFile)
	l, err := ledger.Open(ctx, p.LedgerTable, p.Blobs, id)
	must(p.T, err)
	b.Evidence, err = l.Evidence(ctx)
	must(p.T, err)
	return b
}

func read[T any](b Bundle, name string) T {
	b.t.Helper()
	value, err := bundle.Read[T](b.Files, name)
	must(b.t, err)
	return value
}

// Text returns one of the bundle's files.
func (b Bundle) Text(name string) string {
	b.t.Helper()
	body, err := b.Open(name)
	must(b.t, err)
	defer body.Close()
	text, err := io.ReadAll(body)
	must(b.t, err)
	return string(text)
}

// Stage returns the record of a stage.
func (b Bundle) Stage(key string) run.Stage {
	b.t.Helper()
	for _, stage := range b.Summary.Stages {
		if stage.Key == key {
			return stage
		}
	}
	b.t.Fatalf("no stage %s in %+v", key, b.Summary.Stages)
	return run.Stage{}
}

// PackTools names the tools of the built-in pack.
func (p *Pipeline) PackTools() []string {
	steps, err := team.Library{Tools: p.Tools}.Pack()
	must(p.T, err)
	var names []string
	for _, step := range steps {
		if !slices.Contains(names, step.Tool) {
			names = append(names, step.Tool)
		}
	}
	return names
}
