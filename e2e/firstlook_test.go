package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tribunal/e2e/harness"
	"tribunal/shared/agent/firstlook"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/model"
	"tribunal/shared/run"
	"tribunal/specimens/packages"
)

const (
	tidyScript = "#!/bin/sh\n# Counts the reports.\nls reports | wc -l\necho counted\n"
	plainMail  = "From: a@example.org\nTo: b@example.org\nSubject: Minutes\n\nThe minutes were agreed.\n"
)

func zipOfScripts(t *testing.T, count int) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i := range count {
		member, err := archive.Create(fmt.Sprintf("%d.sh", i))
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(member, "#!/bin/sh\necho %d\n", i)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

// looking clears a file, with what change makes of that answer.
func looking(change func(*verdict.StatedLook)) func(harness.Turn) model.Response {
	return func(turn harness.Turn) model.Response {
		digest, _ := firstlook.Block.Read(turn.Prompt)
		stated := verdict.StatedLook{Decision: verdict.Clear, Confidence: new(0.95), Reason: "It only does its plain job.", Evidence: digest.Entries()[:1]}
		change(&stated)
		return turn.File(stated)
	}
}

var clears = looking(func(*verdict.StatedLook) {})

func TestEachFileTakesItsWayThroughTheGate(t *testing.T) {
	for name, c := range map[string]struct {
		content, shown, label string
		looks                 int
	}{
		"plain text":       {"The minutes are at https://example.org/minutes and were agreed.\n", "", run.LabelScreened, 0},
		"mail":             {plainMail, "", run.LabelScreened, 0},
		"page":             {"<html><body><p>Minutes</p></body></html>", "", run.LabelScreened, 0},
		"script":           {tidyScript, "ls reports | wc -l", run.LabelFirstLook, 1},
		"mail with a link": {plainMail + "https://example.org/minutes\n", "https://example.org/minutes", run.LabelFirstLook, 1},
		"page with code":   {"<html><script>document.title = 'Rates'</script></html>", "document.title", run.LabelFirstLook, 1},
		"launcher":         {"[Desktop Entry]\nExec=gedit notes\n", "gedit notes", run.LabelFirstLook, 1},
		"two scripts":      {zipOfScripts(t, 2), "echo 1", run.LabelFirstLook, 1},
		"many scripts":     {zipOfScripts(t, 27), "", "", 0},
		"long script":      {tidyScript + strings.Repeat("echo one more line of the report\n", 1200), "", "", 0},
		"a gap":            {"PK\x03\x04 cut short", "", "", 0},
		"a signal":         {"@echo off\r\nvssadmin delete shadows /all /quiet\r\nwevtutil cl Security\r\n", "", "", 0},
	} {
		script := &harness.Script{Look: clears}
		b := scripted(t, script, harness.Job{Team: "first_look", Bytes: []byte(c.content)})
		looks := script.Turns("file_first_look")
		calledTeam := len(script.Turns("file_verdict")) > 0
		if len(looks) != c.looks || b.Verdict.Label != c.label || calledTeam != (c.label == "") {
			t.Errorf("%s: %d looks, label %q, stage %+v", name, len(looks), b.Verdict.Label, b.Stage("first_look"))
		} else if c.looks > 0 && (!strings.Contains(looks[0].Prompt, c.shown) || len(script.Turns("")) != 1) {
			t.Errorf("%s: %d calls, and the digest is %s", name, len(script.Turns("")), looks[0].Prompt)
		}
	}
}

func TestAClearedFileSaysWhoClearedItAndWhy(t *testing.T) {
	p, job := harness.New(t), harness.Job{Team: "first_look", Bytes: []byte(tidyScript), Model: model.Offline, FirstLookModel: harness.Scripted}
	p.Model = &harness.Script{Look: clears}
	b := p.Analyse(job)
	if look := b.Verdict.FirstLook; b.Verdict.Name() != verdict.Benign || look == nil || !look.Cleared || look.Model != harness.Scripted {
		t.Fatalf("%+v", b.Verdict)
	}
	for _, name := range []string{"report.html", "report.md"} {
		if page := b.Text(name); !strings.Contains(page, "It only does its plain job.") || !strings.Contains(page, "First look by "+harness.Scripted) {
			t.Errorf("%s lacks the reason", name)
		}
	}
	if replayed, departures := harness.New(t).Replay(b.Files, job); len(departures) > 0 || replayed.Verdict.Label != run.LabelFirstLook {
		t.Errorf("the replay is labelled %q, and departs: %v", replayed.Verdict.Label, departures)
	}
}

func TestAnyOtherAnswerSendsTheFileOnAfterOneCall(t *testing.T) {
	stopped := func(stop model.Stop) func(harness.Turn) model.Response {
		return func(harness.Turn) model.Response {
			return model.Response{Stop: stop, Blocks: []model.Block{{Text: "It is fine."}}}
		}
	}
	for name, look := range map[string]func(harness.Turn) model.Response{
		"sent on":        looking(func(s *verdict.StatedLook) { s.Decision = verdict.SendOn }),
		"doubtful":       looking(func(s *verdict.StatedLook) { s.Confidence = new(0.7) }),
		"no confidence":  looking(func(s *verdict.StatedLook) { s.Confidence = nil }),
		"no decision":    looking(func(s *verdict.StatedLook) { s.Decision = "fine" }),
		"no citation":    looking(func(s *verdict.StatedLook) { s.Evidence = nil }),
		"unseen entry":   looking(func(s *verdict.StatedLook) { s.Evidence = []string{"ev_0001"} }),
		"invented value": looking(func(s *verdict.StatedLook) { s.Reason = "It only reads https://example.net/rates." }),
		"another tool":   func(turn harness.Turn) model.Response { return turn.Call("strings", struct{}{}) },
		"prose":          stopped(model.StopDone),
		"cut":            stopped(model.StopCut),
		"refused":        stopped(model.StopRefused),
		"overflow":       stopped(model.StopOverflow),
	} {
		script := &harness.Script{Look: look}
		b := scripted(t, script, harness.Job{Team: "first_look", Bytes: []byte(tidyScript)})
		judged := script.Turns("file_verdict")
		if len(script.Turns("file_first_look")) != 1 || len(judged) == 0 || b.Verdict.Label != "" || len(b.Verdict.Gaps) > 0 {
			t.Errorf("%s: %d looks, %+v", name, len(script.Turns("file_first_look")), b.Verdict)
		} else if hasLead := strings.Contains(judged[0].Prompt, "It only does its plain job."); hasLead != (name == "sent on") {
			t.Errorf("%s: the judge has the reason: %v", name, hasLead)
		}
	}
}

func TestWithNoLanguageModelTheGateIsTheScreen(t *testing.T) {
	b := harness.New(t).Analyse(harness.Job{Team: "first_look", Bytes: []byte(tidyScript)})
	if b.Verdict.Label != run.LabelScreened || b.Stage("first_look").Status != run.StageSkipped {
		t.Errorf("label %q, stage %+v", b.Verdict.Label, b.Stage("first_look"))
	}
}

func TestAProgramsDigestStaysWithinItsBound(t *testing.T) {
	script := &harness.Script{Look: clears}
	var lines []string
	for i := range 3000 {
		lines = append(lines, fmt.Sprintf("The rate of band %d is out of range", i))
	}
	scripted(t, script, harness.Job{Team: "first_look", Bytes: packages.PE{Sections: []packages.Section{{Name: ".data", Data: []byte(strings.Join(lines, "\x00"))}}}.Bytes()})
	looks := script.Turns("file_first_look")
	if !slices.ContainsFunc(looks, func(turn harness.Turn) bool {
		return strings.Contains(turn.Prompt, "The rate of band") && firstlook.Tokens(turn.Prompt) <= firstlook.MaxTokens
	}) {
		t.Errorf("%d looks: %v", len(looks), looks)
	}
}
