package validate

import (
	"testing"

	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/verdict"
)

func TestAFirstLookClearsOnlyWithASoundAnswer(t *testing.T) {
	for _, c := range []struct {
		change func(*verdict.StatedLook)
		code   objection.Code
		words  string
	}{
		{func(s *verdict.StatedLook) { s.Decision = " Clear" }, "", ""},
		{func(s *verdict.StatedLook) { s.Decision = "fine" }, objection.LookDecision, "no decision"},
		{func(s *verdict.StatedLook) { s.Confidence = new(0.79) }, objection.LookDoubtful, "0.8"},
		{func(s *verdict.StatedLook) { s.Reason = " " }, objection.LookReason, "Give a reason"},
		{func(s *verdict.StatedLook) { s.Evidence = append(s.Evidence, "ev_0001") }, objection.LookReason, "not in the digest"},
		{func(s *verdict.StatedLook) { s.Reason = "It reads https://example.net/a." }, objection.LookReason, "example.net"},
	} {
		stated := verdict.StatedLook{Reason: "It reads " + url + ".", Evidence: []string{texts}, Decision: verdict.Clear, Confidence: new(0.8)}
		c.change(&stated)
		look, findings := checker(t).Look(stated, []string{texts})
		expect(t, findings, c.code, c.words)
		if look.Cleared != (c.code == "") {
			t.Errorf("%+v", look)
		}
	}
}
