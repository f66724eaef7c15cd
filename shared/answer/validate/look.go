package validate

import (
	"slices"
	"strings"

	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/verdict"
)

// Look checks a first look, which was shown these entries. It has no turn in which to mend its answer.
func (c *Checker) Look(stated verdict.StatedLook, shown []string) (verdict.Look, []objection.Finding) {
	var findings []objection.Finding
	decision := strings.ToLower(strings.TrimSpace(stated.Decision))
	switch {
	case decision != verdict.Clear && decision != verdict.SendOn:
		findings = append(findings, objection.LookDecision.About("decision", "%s is no decision. State clear or send_on.", quote(stated.Decision)))
	case decision == verdict.Clear && (!inUnitRange(stated.Confidence) || *stated.Confidence < verdict.SureEnough):
		findings = append(findings, objection.LookDoubtful.About("confidence", "Only a confidence from %v to 1 clears a file.", verdict.SureEnough))
	}
	if isBlank(stated.Reason) || len(stated.Evidence) == 0 {
		findings = append(findings, objection.LookReason.About("reason", "Give a reason, and the ev_ ids behind it."))
	}
	for _, id := range stated.Evidence {
		if !slices.Contains(shown, id) {
			findings = append(findings, objection.LookReason.About("evidence", "%s is not in the digest. Cite an entry that is.", quote(id)))
		}
	}
	for _, message := range c.unfounded(stated.Reason, stated.Evidence) {
		findings = append(findings, objection.LookReason.About("reason", "%s", message))
	}
	return verdict.Look{StatedLook: stated, Cleared: decision == verdict.Clear && findings == nil}, findings
}
