package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tribunal/e2e/harness"
	"tribunal/functions"
	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/model"
	"tribunal/shared/pipeline/step"
	"tribunal/shared/run"
	"tribunal/shared/sandbox"
	"tribunal/shared/tools"
	"tribunal/specimens/traces"
)

func TestTheSampleEventsDriveARun(t *testing.T) {
	p := harness.New(t)
	id := p.Create(harness.Job{Bytes: harness.Note})
	handlers := functions.Pipeline(p.Host, step.Unqueued{})
	order := []string{"route", "sandbox", "pack", "plan", "analyst", "mediator", "judge", "reporter", "seal", "finish"}
	if len(order) != len(handlers) {
		t.Fatalf("there are %d functions", len(handlers))
	}
	var out json.RawMessage
	for _, name := range order {
		event, err := os.ReadFile("../events/" + name + ".json")
		if err == nil {
			out, err = handlers[name](t.Context(), json.RawMessage(strings.Replace(string(event), "20261201-093000-0a1b2c3d4e", id, 1)))
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	if b := p.Bundle(id); !strings.Contains(string(out), `"verdict":"Benign"`) || len(b.Summary.Conversations) < 4 {
		t.Fatalf("%s after %+v", out, b.Summary.Conversations)
	}
}

func TestThePackIsRecordedInOrderWithEachReason(t *testing.T) {
	failing := tools.New(tools.Spec{Name: "fragile", Version: "1"}, func(context.Context, *tools.File, tools.NoArgs) (tools.Facts, error) { panic("out of range") })
	p := harness.New(t, failing)
	b := p.Analyse(harness.Job{Name: "note.exe", Bytes: harness.Note, Team: "pack: {steps: [fragile]}\n" + oneAnalyst})

	var order []string
	for _, entry := range b.Evidence {
		if !slices.Contains(order, entry.Tool) {
			order = append(order, entry.Tool)
		}
		if entry.Agent != ledger.Pipeline || entry.OK == (entry.Error != "") {
			t.Errorf("%+v", entry)
		}
	}
	if want := append(p.PackTools(), "fragile"); !slices.Equal(order, want) {
		t.Errorf("got %v, want %v", order, want)
	}
	if b.Summary.Sample.FileType != "text" || b.Verdict.Name() == verdict.Benign || !strings.Contains(b.Verdict.Unseen[0], "fragile failed") {
		t.Errorf("type %s; %+v", b.Summary.Sample.FileType, b.Verdict)
	}
}

func TestStagesFollowTheirConditionsAndSeeWhatTheyDependOn(t *testing.T) {
	script := &harness.Script{Analyst: func(t harness.Turn) model.Response {
		statement := harness.Claim("It writes code into another running process and hollows it out.", "ev_0001")
		statement.Technique = "T1055.012"
		return t.File(harness.Claims(statement))
	}}
	b := scripted(t, script, harness.Job{Team: `
stages:
  - {key: static, kind: analysis, agents: [static]}
  - {key: follow, kind: analysis, agents: [reverser], depends_on: [static], when: '"T1055" in stages.static.technique_ids', inject_upstream: full}
  - {key: brief, kind: analysis, agents: [network], depends_on: [static]}
  - {key: blind, kind: analysis, agents: [triage], depends_on: [static], inject_upstream: none}
  - {key: gated, kind: analysis, agents: [dynamic], depends_on: [static], when: stages.static.claim_count > 0 and has_pcap}
  - {key: verdict, kind: verdict}
`})
	if gated := b.Stage("gated"); gated.Status != run.StageSkipped || !strings.HasPrefix(gated.Reason, "`has_pcap` is false") || b.Verdict.Verdict == nil {
		t.Errorf("%+v", gated)
	}
	shown := map[string][2]bool{}
	for _, turn := range script.Turns("file_claims") {
		upstream, found := prompting.UpstreamBlock.Read(turn.Prompt)
		shown[turn.Speaker.Agent] = [2]bool{found && len(upstream) == 1, found && upstream[0].Report != ""}
	}
	if want := map[string][2]bool{"static": {}, "reverser": {true, true}, "network": {true, false}, "triage": {}}; !reflect.DeepEqual(shown, want) {
		t.Errorf("claims and reports shown: %v", shown)
	}
}

func TestAutoRunsAnalystsTogetherUnlessTheServerHasOneSlot(t *testing.T) {
	for _, singleSlot := range []bool{false, true} {
		var mu sync.Mutex
		running, most, together := 0, 0, make(chan struct{})
		script := &harness.Script{Traits: model.Traits{SingleSlot: singleSlot}, Analyst: func(t harness.Turn) model.Response {
			mu.Lock()
			if running++; running == 3 {
				close(together)
			}
			most = max(most, running)
			mu.Unlock()
			if !singleSlot {
				<-together // the run hangs unless all three are asked at once
			}
			time.Sleep(5 * time.Millisecond)
			mu.Lock()
			running--
			mu.Unlock()
			return harness.Plain(t)
		}}
		if scripted(t, script, harness.Job{}); singleSlot && most != 1 {
			t.Errorf("%d at once on a single slot", most)
		}
	}
}

func TestALeadsDelegatesFileForThemselves(t *testing.T) {
	script := &harness.Script{Analyst: func(t harness.Turn) model.Response {
		task, delegated := prompting.RequestBlock.Read(t.Prompt)
		if delegated {
			answer := harness.Claims(harness.Claim("Done: "+task, "ev_0001"))
			if own, again := prompting.OwnBlock.Read(t.Prompt); again {
				answer.Keep = []string{own.Claims[0].ID}
			}
			return t.File(answer)
		}
		if t.Number < 3 {
			return t.Call("ask_static", map[string]string{"task": []string{"look", "look closer"}[t.Number-1]})
		}
		return harness.Plain(t)
	}}
	b := scripted(t, script, harness.Job{Team: "team_lead"})
	var ids []string
	for _, c := range b.Claims.InForce {
		ids = append(ids, c.ID)
	}
	turns := script.Turns("file_claims")
	if !slices.Equal(ids, []string{"lead-1", "static-1", "static-2"}) || !strings.Contains(turns[len(turns)-1].Reply, "Done: look closer") || len(b.Debate.Rounds) > 0 {
		t.Fatalf("in force: %v", ids)
	}
}

func TestTheMeasurementTeamHasNoPackAndNoTools(t *testing.T) {
	script := &harness.Script{}
	b := scripted(t, script, harness.Job{Team: "measurement"})
	for _, turn := range script.Turns("") {
		if len(turn.Tools) != 1 {
			t.Errorf("%s has %d tools", turn.Speaker.Agent, len(turn.Tools))
		}
	}
	if len(b.Evidence) > 0 || b.Summary.Sample.FileType != "text" || len(b.Verdict.Unseen) == 0 {
		t.Errorf("%d entries; %+v", len(b.Evidence), b.Summary.Sample)
	}
}

func TestAFailedModelNeverFallsBackToTheScreen(t *testing.T) {
	refuse := func(harness.Turn) model.Response { return model.Response{Stop: model.StopRefused} }
	b := scripted(t, &harness.Script{Analyst: refuse, Judge: refuse}, harness.Job{Team: "screen", Bytes: []byte("PK\x03\x04 cut short")})
	if b.Stage("screen_verdict").Status != run.StageDone || b.Verdict.Verdict != nil || len(b.Claims.InForce) > 0 || b.Verdict.Label != "" {
		t.Fatalf("%+v; claims %+v", b.Verdict, b.Claims.InForce)
	}
}

// fakeSandbox answers each poll with the next status, and then keeps to the last.
type fakeSandbox struct {
	statuses    []sandbox.Status
	pollErr     error
	report      []byte
	submissions []sandbox.Submission
}

func (f *fakeSandbox) Submit(_ context.Context, submission sandbox.Submission) (string, error) {
	f.submissions = append(f.submissions, submission)
	return "task-7", nil
}

func (f *fakeSandbox) Poll(context.Context, string) (status sandbox.Status, err error) {
	if status = f.statuses[0]; len(f.statuses) > 1 {
		f.statuses = f.statuses[1:]
	}
	return status, f.pollErr
}

func (f *fakeSandbox) Report(_ context.Context, _ string, w io.Writer) error {
	_, err := w.Write(f.report)
	return err
}

func (*fakeSandbox) Capture(context.Context, string, io.Writer) error { return sandbox.ErrNoCapture }

func TestTheSandboxWorksWhileThePackRunsAndTheWorkflowWaits(t *testing.T) {
	report, err := traces.Run{SHA256: ledger.Digest(harness.Note), Name: "note.txt"}.CAPEReport()
	if err != nil {
		t.Fatal(err)
	}
	fake := &fakeSandbox{report: report, statuses: []sandbox.Status{{State: sandbox.Pending}, {State: sandbox.Pending, RetryAfter: 90 * time.Second}, {State: sandbox.Done}}}
	p := harness.New(t)
	p.Sandbox = fake
	lostOnce := false
	p.Intercept = func(ctx context.Context, function string, event json.RawMessage, next functions.Handler) (json.RawMessage, error) {
		out, err := next(ctx, event)
		if function == "sandbox" && !lostOnce {
			lostOnce = true
			return nil, errors.New("the answer was lost")
		}
		return out, err
	}
	b := p.Analyse(harness.Job{Bytes: harness.Note, Team: strings.Replace(oneAnalyst, "[static]", "[dynamic], when: has_sandbox_report", 1)})

	if len(fake.submissions) != 1 || fake.submissions[0].Sample.FileType != "text" || p.Waited < 95*time.Second || slices.Index(p.States, "Sandbox") > slices.Index(p.States, "Pack") {
		t.Errorf("%d submissions; waited %s; states %v", len(fake.submissions), p.Waited, p.States)
	}
	read := slices.ContainsFunc(b.Evidence, func(entry ledger.Entry) bool { return entry.Tool == "sandbox_processes" && entry.OK })
	if !read || b.Stage("look").Status != run.StageDone || len(b.Verdict.Unseen) > 0 {
		t.Errorf("the report was not read: %+v, %v", b.Stage("look"), b.Verdict.Unseen)
	}
}

func TestARunGoesOnWithoutItsSandbox(t *testing.T) {
	for want, fake := range map[string]*fakeSandbox{
		"not done after":  {statuses: []sandbox.Status{{State: sandbox.Pending}}},
		"no machine":      {statuses: []sandbox.Status{{State: sandbox.Failed, Detail: "no machine"}}},
		"token was wrong": {statuses: []sandbox.Status{{}}, pollErr: &sandbox.Error{Message: "the token was wrong"}},
		"kept failing":    {statuses: []sandbox.Status{{}}, pollErr: errors.New("bad gateway")},
	} {
		p := harness.New(t)
		p.Sandbox, p.SandboxTimeout = fake, time.Nanosecond
		if b := p.Analyse(harness.Job{Bytes: harness.Note}); b.Verdict.Verdict == nil || !strings.Contains(strings.Join(b.Verdict.Unseen, ""), want) || b.Verdict.NotSeen == "" {
			t.Errorf("%s: %+v", want, b.Verdict)
		}
	}
}

func TestAnOrdinaryFileTakesThreeInvocations(t *testing.T) {
	p := harness.New(t)
	var invoked []string
	p.Model = &harness.Script{}
	p.Intercept = func(ctx context.Context, function string, event json.RawMessage, next functions.Handler) (json.RawMessage, error) {
		invoked = append(invoked, function)
		return next(ctx, event)
	}
	b := p.Analyse(harness.Job{Team: "screen", Bytes: []byte("The minutes were agreed.\n")})
	if b.Verdict.Label != run.LabelScreened || !slices.Equal(invoked, []string{"route", "seal", "finish"}) {
		t.Errorf("%q after %q", b.Verdict.Label, invoked)
	}
}
