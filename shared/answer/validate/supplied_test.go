package validate

import (
	"encoding/json"
	"testing"

	"tribunal/shared/answer/objection"
	"tribunal/shared/evidence/ledger"
)

func TestAnAgentsOwnKeyPutsNothingInEvidence(t *testing.T) {
	for marked, code := range map[string]objection.Code{``: "", `"agent_supplied":"key",`: objection.ValueNotInEvidence} {
		c := checker(t)
		id := ledger.ID(len(c.Evidence) + 1)
		c.Evidence = append(c.Evidence, ledger.Entry{ID: id, Tool: "decode_bytes", OK: true, Output: json.RawMessage(`{` + marked + `"text":"http://made.example/b"}`)})
		filed := sound()
		filed.Text, filed.Technique, filed.Evidence = "It holds http://made.example/b in encoded form.", "", []string{id}
		expect(t, c.Claim(filed, nil), code, "your own key")
	}
}
