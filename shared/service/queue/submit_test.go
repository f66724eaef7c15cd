package queue_test

import (
	"bytes"
	"crypto/md5"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tribunal/e2e/harness"
	"tribunal/e2e/rig"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/ioc"
	"tribunal/shared/run"
	"tribunal/shared/service/intake"
	"tribunal/shared/service/mistake"
	"tribunal/shared/service/notify"
	"tribunal/shared/service/queue"
	"tribunal/shared/service/search"
	"tribunal/specimens/traces"
)

func wantKind(t *testing.T, err error, kind mistake.Kind) {
	t.Helper()
	if mistake := mistake.In(err); mistake == nil || mistake.Kind != kind {
		t.Errorf("got %v, want a mistake of kind %s", err, kind)
	}
}

func TestOnlyTheSameRequestReusesARun(t *testing.T) {
	r := rig.New(t, queue.Config{})
	first := r.Analyse("a note", intake.Submission{Name: "a.txt"})
	if first.Status != run.Completed || first.Verdict() != "Benign" {
		t.Fatalf("the run is %+v", first)
	}
	if again := r.Send("a note", intake.Submission{Name: "b.txt", Passwords: []string{}}); !again.Reused || again.Run.ID != first.ID {
		t.Errorf("the same bytes got %+v", again)
	}
	report, err := traces.Run{SHA256: first.Submitted.SHA256, Name: "a.txt"}.CAPEReport()
	rig.Must(t, err)
	for name, s := range map[string]intake.Submission{
		"team": {Team: "quick"}, "password": {Passwords: []string{"x"}}, "model": {Settings: run.Settings{Model: harness.Scripted}},
		"attachment": {SandboxReport: intake.Attachment{Body: bytes.NewReader(report)}}, "force": {Force: true},
	} {
		if other := r.Send("a note", s); other.Reused || other.Run.ID == first.ID {
			t.Errorf("with another %s, the run was reused", name)
		}
	}
	r.Write("rules/new.yar", "anything")
	if r.Send("a note", intake.Submission{}).Reused {
		t.Error("under other rules, the run was reused")
	}
	events := r.Events(notify.RunEnded)
	if len(events) != 2 || events[0].Usage == nil || events[0].Reused || events[1].Usage != nil || !events[1].Reused || events[1].Name != "b.txt" {
		t.Errorf("the events are %+v", events)
	}
}

func TestARunWithoutAVerdictIsNotReused(t *testing.T) {
	r := rig.New(t, queue.Config{})
	first := r.Send("a note", intake.Submission{}).Run
	_, err := r.Queue.Cancel(t.Context(), first.ID, "analyst")
	rig.Must(t, err)
	if again := r.Analyse("a note", intake.Submission{}); again.ID == first.ID || again.Status != run.Completed {
		t.Errorf("after a cancelled run, the same bytes got %+v", again)
	}
}

func TestAnIdempotencyKeyRepeatsItsAnswer(t *testing.T) {
	r := rig.New(t, queue.Config{})
	s := intake.Submission{IdempotencyKey: "k", Force: true, Custody: run.Custody{Submitter: "one"}}
	first := r.Analyse("a note", s)
	if again := r.Send("a note", s); again.Run.ID != first.ID || len(r.Events(notify.RunEnded)) != 1 {
		t.Errorf("the repeat got %s after %s, with events %+v", again.Run.ID, first.ID, r.Events(notify.RunEnded))
	}
	s.Body = strings.NewReader("other bytes")
	_, err := r.Intake.Submit(t.Context(), s)
	wantKind(t, err, mistake.KindConflict)
	if s.Custody.Submitter = "two"; r.Send("a note", s).Run.ID == first.ID {
		t.Error("another submitter's key was taken for the same")
	}
}

func TestMistakesLeaveNoRun(t *testing.T) {
	r := rig.New(t, queue.Config{Models: []string{"openai:allowed"}})
	junk := func() intake.Attachment {
		return intake.Attachment{Body: strings.NewReader("neither report nor capture")}
	}
	for _, s := range []intake.Submission{
		{Team: "../tiny"}, {SandboxReport: junk()}, {Pcap: junk()}, {Settings: run.Settings{TLP: "blue"}}, {Settings: run.Settings{Model: "openai:other"}},
		{Passwords: make([]string, intake.MaxPasswords+1)}, {IdempotencyKey: strings.Repeat("k", intake.MaxTextBytes+1)}, {Pcap: intake.Attachment{SHA256: "../x"}},
	} {
		s.Body = strings.NewReader("a note")
		_, err := r.Intake.Submit(t.Context(), s)
		wantKind(t, err, mistake.KindInvalid)
	}
	_, err := r.Intake.Submit(t.Context(), intake.Submission{SHA256: ledger.Digest([]byte("never stored"))})
	wantKind(t, err, mistake.KindNotFound)
	if page, err := r.Index.List(t.Context(), search.Filter{}); err != nil || len(page.Runs) > 0 {
		t.Errorf("there are runs: %+v, %v", page, err)
	}
}

func TestAFileOverTheLimitIsRefusedOnTheRecord(t *testing.T) {
	r := rig.New(t, queue.Config{MaxSampleBytes: 4})
	if fits := r.Analyse("1234", intake.Submission{}); fits.Status != run.Completed {
		t.Errorf("at the limit, the run is %s", fits.Status)
	}
	refused := r.Analyse("12345", intake.Submission{Name: "big"})
	last := r.Events(notify.RunEnded)[1]
	if refused.Status != run.Refused || !strings.Contains(refused.Reason, "limit of 4") || last.Status != run.Refused || last.Verdict != run.NoneGiven {
		t.Errorf("the run is %+v, and its event %+v", refused, last)
	}
}

func TestRerunKeepsTheInputs(t *testing.T) {
	r := rig.New(t, queue.Config{})
	first := r.Analyse("a note", intake.Submission{Name: "a.txt", Passwords: []string{"secret"}, Custody: run.Custody{CaseID: "7"}})
	receipt, err := r.Intake.Rerun(t.Context(), first.ID, intake.Submission{Team: "quick"})
	rig.Must(t, err)
	if again := receipt.Run; again.ID == first.ID || again.Team != "quick" || !again.Inputs.Passwords || again.Custody.CaseID != "7" || again.Submitted.Name != "a.txt" {
		t.Errorf("the new run is %+v", again)
	}
}

func TestListFiltersAndPages(t *testing.T) {
	ctx, r := t.Context(), rig.New(t, queue.Config{})
	var ids []string
	for i := range 7 {
		r.Pass(time.Hour)
		ids = append(ids, r.Analyse(fmt.Sprint("note ", i), intake.Submission{Name: fmt.Sprintf("Note%d.txt", i), Custody: run.Custody{CaseID: fmt.Sprint("case-", i%2)}}).ID)
	}
	r.Send("note 2", intake.Submission{Name: "alias.bin", Custody: run.Custody{CaseID: "late"}})
	marked, err := r.Host.Runs().Update(ctx, ids[3], func(marked *run.Run) error {
		o := marked.Outcome
		o.Verdict, o.Family, o.Techniques = "Malware", "Example", []string{"T1059.001"}
		o.Indicators = []ioc.Indicator{{Type: ioc.URL, Value: "http://bad.example.com/a"}}
		return nil
	})
	rig.Must(t, err)
	rig.Must(t, r.Queue.Settle(ctx, marked))
	r.Pass(time.Hour)
	waiting := r.Send("waits", intake.Submission{Team: "quick"}).Run
	ids = append(ids, waiting.ID)

	for _, c := range []struct {
		filter search.Filter
		want   []int
	}{
		{search.Filter{}, []int{7, 6, 5, 4, 3, 2, 1, 0}},
		{search.Filter{Status: "Running"}, []int{7}},
		{search.Filter{Verdict: "none"}, []int{7}},
		{search.Filter{Team: "QUICK", Hash: waiting.Submitted.SHA256}, []int{7}},
		{search.Filter{Verdict: "benign", Case: "CASE-1"}, []int{5, 1}},
		{search.Filter{Case: "late", Name: "ALIAS"}, []int{2}},
		{search.Filter{Name: "note4"}, []int{4}},
		{search.Filter{Hash: fmt.Sprintf("%X", md5.Sum([]byte("note 5")))}, []int{5}},
		{search.Filter{Family: "example", Technique: "t1059"}, []int{3}},
		{search.Filter{Indicator: "hxxp://bad[.]example[.]com/a"}, []int{3}},
		{search.Filter{Seen: "BAD[.]example.com"}, []int{3}},
		{search.Filter{Indicator: "bad.example.com", Case: "case-0"}, nil},
		{search.Filter{Since: r.Run(ids[2]).Created, Until: r.Run(ids[4]).Created}, []int{4, 3, 2}},
	} {
		var got []int
		for c.filter.Limit = 2; ; {
			page, err := r.Index.List(ctx, c.filter)
			rig.Must(t, err)
			for _, found := range page.Runs {
				got = append(got, slices.Index(ids, found.ID))
			}
			if c.filter.After = page.Next; page.Next == "" {
				break
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v lists %v, want %v", c.filter, got, c.want)
		}
	}
	for _, wrong := range []search.Filter{{Status: "done"}, {Verdict: "fine"}, {Hash: "abc"}, {Limit: search.MaxPageSize + 1}, {After: "\xff"}} {
		_, err := r.Index.List(ctx, wrong)
		wantKind(t, err, mistake.KindInvalid)
	}
	known, err := r.Index.LookUp(ctx, fmt.Sprintf("%x", md5.Sum([]byte("note 3"))))
	if err != nil || known.Verdict != "Malware" || known.RunID != ids[3] {
		t.Errorf("the look-up gives %+v, %v", known, err)
	}
	_, err = r.Index.LookUp(ctx, ledger.Digest(nil))
	wantKind(t, err, mistake.KindNotFound)
}

func TestTagsNeverCallAnUnanalysedFileClean(t *testing.T) {
	outcome := &run.Outcome{Verdict: "Benign", Label: run.LabelScreened}
	for _, status := range run.Statuses {
		tags, want := notify.Tags(run.Run{Status: status, Outcome: outcome}), "none none"
		if status == run.Completed {
			want = "Benign screened - no language model"
		}
		if got := tags[notify.TagVerdict] + " " + tags[notify.TagLabel]; got != want {
			t.Errorf("%s is tagged %q", status, got)
		}
	}
}

func TestAnOverturnedRunIsNotReused(t *testing.T) {
	r := rig.New(t, queue.Config{})
	red := intake.Submission{Settings: run.Settings{TLP: "red"}}
	earlier := r.Analyse("a note", red)
	later := r.Analyse("a note", intake.Submission{Previous: &run.Previous{RunID: earlier.ID, Verdict: "Malware"}})
	if !later.Overturns() || r.Send("a note", red).Reused || r.Send("a note", intake.Submission{}).Run.ID != later.ID {
		t.Errorf("after %+v, the earlier run is reused, or the later one is not", later)
	}
}
