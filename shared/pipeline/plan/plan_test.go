package plan_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tribunal/e2e/harness"
	"tribunal/functions"
	"tribunal/shared/agent"
	"tribunal/shared/agent/filings"
	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/model"
	"tribunal/shared/pipeline/plan"
	"tribunal/shared/pipeline/step"
	"tribunal/shared/run"
)

// planned is a run whose results the test files itself. No agent runs.
type planned struct {
	*harness.Pipeline
	id     string
	decide functions.Handler
}

func newRun(t *testing.T, traits model.Traits, stages ...string) planned {
	t.Helper()
	p := harness.New(t)
	p.Model = &harness.Script{Traits: traits}
	team := "version: 1\nname: trial\nstages:\n  - {key: triage, kind: triage}\n  - " + strings.Join(stages, "\n  - ") + "\n"
	r := planned{Pipeline: p, id: p.Create(harness.Job{Bytes: harness.Note, Team: team})}
	handlers := functions.Pipeline(p.Host, step.Unqueued{})
	r.decide = handlers["plan"]
	// With so little time, route does not carry on.
	hurried, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err := handlers["route"](hurried, fmt.Appendf(nil, `{"run_id":%q}`, r.id))
	r.must(err)
	r.expect("pack")
	r.triage(run.Triage{Packed: true})
	return r
}

func (r planned) must(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}

func (r planned) update(change func(*run.Run)) run.Run {
	r.T.Helper()
	changed, err := r.Runs().Update(r.T.Context(), r.id, func(stored *run.Run) error {
		change(stored)
		return nil
	})
	r.must(err)
	return changed
}

func (r planned) triage(reached run.Triage) {
	r.must(r.Runs().UpdateTriage(r.T.Context(), r.id, func(triage *run.Triage) { *triage = reached }))
}

// expect asks twice, since what comes next depends only on what is stored. want is the action, its seats, and how many go at once.
func (r planned) expect(want string) plan.Next {
	r.T.Helper()
	var next plan.Next
	for range 2 {
		output, err := r.decide(r.T.Context(), fmt.Appendf(nil, `{"run_id":%q}`, r.id))
		r.must(err)
		r.must(json.Unmarshal(output, &next))
		words := []string{string(next.Action)}
		if next.Seat.Agent != "" {
			words = append(words, next.Seat.Conversation())
		}
		for _, input := range next.Seats {
			words = append(words, input.Seat.Conversation())
		}
		if next.Concurrency > 1 {
			words = append(words, fmt.Sprint("x", next.Concurrency))
		}
		if got := strings.Join(words, " "); got != want || next.RunID != r.id {
			r.T.Fatalf("next is %q, want %q", got, want)
		}
	}
	return next
}

func (r planned) expectStage(key string, status run.StageStatus, reason string) {
	r.T.Helper()
	stages, err := r.Runs().Stages(r.T.Context(), r.id)
	r.must(err)
	i := slices.IndexFunc(stages, func(stage run.Stage) bool { return stage.Key == key })
	if i < 0 || stages[i].Status != status || !strings.Contains(stages[i].Reason, reason) || stages[i].Finished.IsZero() {
		r.T.Errorf("%s should be %s (%s): %+v", key, status, reason, stages)
	}
}

func (r planned) file(seat model.Speaker, result filings.Result) {
	r.T.Helper()
	result.Speaker, result.Model = seat, harness.Scripted
	if result.Cause == "" {
		result.Attempts = []agent.Attempt{{}}
	}
	r.must(filings.Save(r.T.Context(), r.Records, r.id, result))
}

func (r planned) fileClaims(seat model.Speaker, statements ...claim.Statement) {
	filing, _ := claim.File(seat.Agent, nil, harness.Claims(statements...))
	r.file(seat, filings.Result{Role: filings.Claims, Filings: []claim.Filing{filing}})
}

func failure(role filings.Role) filings.Result {
	return filings.Result{Role: role, Outcome: agent.Outcome{End: agent.Failed, Cause: "down"}}
}

const (
	twoAnalysts = "{key: a, kind: analysis, agents: [static, network], depends_on: [triage]}"
	judgement   = "{key: v, kind: verdict, depends_on: [a]}"
)

func TestARunIsPlannedFromWhatIsStored(t *testing.T) {
	r := newRun(t, model.Traits{}, twoAnalysts, "{key: d, kind: debate, depends_on: [a], rounds: 2}", "{key: v, kind: verdict, depends_on: [d]}",
		"{key: r, kind: report, depends_on: [v], sections: [executive_summary, functionality, command_and_control]}")
	dispute := filings.Result{Role: filings.Mediation, Mediation: new(harness.Mediation(0.5, debate.Line{Blocking: true, Analysts: []string{"network"}}))}

	analysts := r.expect("analyse a.static.r0 a.network.r0 x2").Seats
	r.fileClaims(analysts[1].Seat)
	r.expect("analyse a.static.r0")
	r.fileClaims(analysts[0].Seat)
	r.file(r.expect("mediate d.mediator.r1").Seat, dispute)
	r.fileClaims(r.expect("analyse d.network.r1").Seats[0].Seat, harness.Claim("It is a note."))
	r.file(r.expect("mediate d.mediator.r2").Seat, dispute)
	r.file(r.expect("mediate d.mediator.r2.rulings").Seat, filings.Result{Role: filings.Rulings, Rulings: &debate.Rulings{}})
	r.file(r.expect("judge v.judge.r0").Seat, filings.Result{Role: filings.Verdict, Verdict: &verdict.Published{Verdict: new(verdict.Malware)}})
	// No address was named, so that section costs no call. The summary comes after what it sums up.
	r.file(r.expect("report r.reporter.r0.functionality").Seats[0].Seat, failure(filings.Section))
	r.file(r.expect("report r.reporter.r0.executive_summary").Seats[0].Seat, filings.Result{Role: filings.Section})
	r.expect("seal")
	r.expectStage("d", run.StageDone, "round limit")
	r.expectStage("r", run.StageDone, "reporter: down")
}

func TestFailedStagesAreRecordedAndTheRunIsStillSealed(t *testing.T) {
	r := newRun(t, model.Traits{}, twoAnalysts, "{key: d, kind: debate, depends_on: [a]}", judgement, "{key: r, kind: report, depends_on: [v]}")
	for _, input := range r.expect("analyse a.static.r0 a.network.r0 x2").Seats {
		r.file(input.Seat, failure(filings.Claims))
	}
	r.file(r.expect("judge v.judge.r0").Seat, failure(filings.Verdict))
	r.expect("seal")
	r.expectStage("a", run.StageFailed, "static: down; network: down")
	r.expectStage("d", run.StageDone, "not applicable")
	r.expectStage("v", run.StageFailed, "down")
}

// undescribed is a model whose server does not say how many slots it has.
type undescribed struct{ model.Model }

func (undescribed) Describe(context.Context) (model.Traits, error) {
	return model.Traits{}, errors.New("down")
}

func TestWhoWorksAtOnce(t *testing.T) {
	const beside = "{key: b, kind: analysis, agents: [dynamic], depends_on: [triage]"
	for name, c := range map[string]struct {
		singleSlot bool
		next, want string
	}{
		"an independent stage": {false, beside + "}", " b.dynamic.r0 x3"},
		"one slot":             {true, beside + "}", ""},
		"a sequential stage":   {false, beside + ", mode: sequential}", " x2"},
		"a dependent stage":    {false, "{key: b, kind: analysis, agents: [dynamic], depends_on: [a]}", " x2"},
		"an analyst at work":   {false, "{key: b, kind: analysis, agents: [static], depends_on: [triage]}", " x2"},
		"a condition's stage":  {false, beside + ", when: stages.a.ran}", " x2"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRun(t, model.Traits{SingleSlot: c.singleSlot}, twoAnalysts, c.next, judgement)
			r.expect("analyse a.static.r0 a.network.r0" + c.want)
		})
	}
	r := newRun(t, model.Traits{}, twoAnalysts, judgement)
	r.Model = undescribed{}
	r.expect("analyse a.static.r0 a.network.r0")
	r.Model = &harness.Script{}
	r.expect("analyse a.static.r0 a.network.r0 x2")
}

func TestConditionsReadWhatEarlierStagesFiled(t *testing.T) {
	for condition, holds := range map[string]bool{
		`"T1059" in stages.a.technique_ids`:                            true,
		`"T1059.003" in stages.a.technique_ids`:                        false,
		`stages.a.claim_count == 1 and stages.a.max_confidence == 0.8`: true,
		`stages.a.failed`: false,
		`fully_seen`:      false,
	} {
		t.Run(condition, func(t *testing.T) {
			r := newRun(t, model.Traits{}, twoAnalysts, "{key: v, kind: verdict, depends_on: [a], when: '"+condition+"'}")
			seats := r.expect("analyse a.static.r0 a.network.r0 x2").Seats
			scripting := harness.Claim("It runs a script.")
			scripting.Technique = " t1059.001"
			r.fileClaims(seats[0].Seat, scripting, claim.Statement{Text: "With no confidence, this is not in force.", Technique: "T1059.003"})
			r.file(seats[1].Seat, failure(filings.Claims))
			if holds {
				r.expect("judge v.judge.r0")
				return
			}
			r.expect("seal")
			r.expectStage("v", run.StageSkipped, strings.Trim(condition, `"`))
		})
	}
}

func TestThePackGoesFirstWhileASandboxWorks(t *testing.T) {
	r := newRun(t, model.Traits{}, twoAnalysts, judgement)
	for reached, want := range map[run.Triage]string{
		{Ticket: "t"}:                     "pack",
		{Ticket: "t", StaticPacked: true}: "sandbox",
		{Ticket: "t", StaticPacked: true, SandboxOver: true}: "pack",
	} {
		r.triage(reached)
		r.expect(want)
	}
}

func TestARunThatIsOverOrMustWaitGetsNoWork(t *testing.T) {
	r := newRun(t, model.Traits{}, twoAnalysts, judgement)
	r.update(func(r *run.Run) { r.Deferral = &run.Deferral{Cause: run.ForOutage} })
	r.expect("finish")
	if status := r.update(func(*run.Run) {}).Status; status != run.Deferred {
		t.Errorf("the run is %s", status)
	}
	for _, status := range []run.Status{run.Completed, run.NoVerdict, run.Cancelled} {
		r.update(func(r *run.Run) { r.Become(status, "") })
		r.expect("finish")
	}
}
