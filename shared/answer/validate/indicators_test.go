package validate

import (
	"encoding/json"
	"testing"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/ioc"
)

func TestAnIndicatorIsPublishedByItsRoleAndBasis(t *testing.T) {
	const mail, extracted, read = "ev_0007", "ev_0008", "ev_0009"
	for _, c := range []struct {
		host, cited string
		code        objection.Code
		basis       ioc.Basis
	}{
		{"relay.test", mail, "", ioc.Held},
		{"c2.test", extracted, "", ioc.Configuration},
		{"docs.test", mail, objection.IndicatorOfBystander, ""},
		{"docs.test", read, "", ioc.Held},
		{"mx.corp.test", read, objection.IndicatorOfBystander, ""},
	} {
		checks := checker(t)
		checks.Observers = append(checks.Observers, "sandbox_signatures")
		checks.Evidence = append(checks.Evidence,
			ledger.Entry{ID: mail, Tool: "mail_info", Agent: ledger.Pipeline, OK: true, Output: json.RawMessage(`{"indicators":[
				{"type":"domain","value":"relay.test","role":"sender_relay"},{"type":"domain","value":"docs.test","role":"vendor"},
				{"type":"domain","value":"corp.test","role":"recipient_side"}]}`)},
			ledger.Entry{ID: extracted, Tool: "sandbox_signatures", Agent: ledger.Pipeline, OK: true, Output: json.RawMessage(`{"configurations":["c2.test"]}`)},
			ledger.Entry{ID: read, Tool: "read_bytes", Agent: "static", OK: true, Output: json.RawMessage(`{"text":"docs.test mx.corp.test"}`)})
		said := stated()
		said.Indicators = []verdict.StatedIndicator{{Indicator: ioc.Indicator{Type: ioc.Domain, Value: c.host}, Evidence: []string{c.cited}}}
		published, findings := checks.Verdict(said, []claim.Claim{sound()}, nil)
		expect(t, findings, c.code, "")
		if (len(published.Indicators) == 1) != (c.code == "") || c.code == "" && (published.Indicators[0].Basis != c.basis || published.Indicators[0].Observed) {
			t.Errorf("%+v: %+v", c, published.Indicators)
		}
	}
}

func TestASupersededClaimSupportsNoTechnique(t *testing.T) {
	said, later := stated(), sound()
	later.ID, said.Superseded = "reverser-1", []verdict.Superseded{{Claim: "static-1", By: "reverser-1"}}
	published, _ := checker(t).Verdict(said, []claim.Claim{sound(), later}, nil)
	if len(published.Techniques) != 0 || len(published.Standing([]claim.Claim{sound(), later})) != 1 {
		t.Errorf("%+v", published)
	}
}
