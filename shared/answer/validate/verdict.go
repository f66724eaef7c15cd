package validate

import (
	"slices"
	"strings"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/coverage"
	"tribunal/shared/ioc"
	"tribunal/shared/text/lazy"
	"tribunal/shared/text/literal"
)

// Verdict checks what the judge stated. It also returns what of it can be published: the judge's own words,
// with each technique, indicator and family that failed set apart with the reason.
// A Benign over a gap that the judge has not answered is withheld.
func (c *Checker) Verdict(stated verdict.Stated, claims []claim.Claim, gaps []coverage.Stated) (verdict.Published, []objection.Finding) {
	published := verdict.None("")
	name, known := verdict.Parse(stated.Verdict)
	if !known {
		published.Reason = "the judge stated " + quote(stated.Verdict) + ", which is no verdict"
		return published, []objection.Finding{objection.UnknownVerdict.About("verdict", "%s is no verdict. State Malware, Suspicious or Benign.", quote(stated.Verdict))}
	}
	if level := strings.ToLower(strings.TrimSpace(stated.Severity)); slices.Contains(verdict.Severities, level) {
		stated.Severity = level
	}
	published.Verdict, published.Confidence, published.Severity, published.Category = &name, stated.Confidence, stated.Severity, stated.Category
	published.Rationale, published.Evidence, published.Advice, published.NotSeen = stated.Rationale, stated.Evidence, stated.Advice, stated.NotSeen
	gaps, badAnswers := c.answered(stated.GapsRead, gaps)
	open := coverage.Open(gaps)
	published.OnlyGaps = stated.OnlyGaps && fitsOnlyGaps(name, stated, open)
	badReplacements := supersede(stated, claims, &published)
	findings := slices.Concat(
		verdictParts(name, stated),
		badAnswers,
		overGaps(name, stated, open),
		c.verdictCitations(stated),
		c.family(name, stated, &published),
		badReplacements,
		c.techniques(stated, published.Standing(claims), &published),
		c.indicators(name, stated, &published),
	)
	return published.Over(gaps), append(findings, c.advice(published)...)
}

// advice checks what the reader is told to do, since that is acted on first. It cites nothing, so any entry will do.
func (c *Checker) advice(published verdict.Published) []objection.Finding {
	var findings []objection.Finding
	for _, value := range literal.In(published.Advice) {
		if (value.IsNetwork() || value.Kind == literal.Hash) && len(c.holders(value)) == 0 {
			findings = append(findings, objection.VerdictValue.About("advice", "The %s %s is in no entry. Copy it exactly from one, or leave it out.", value.Kind, quote(value.Text)))
		}
	}
	for _, sentence := range sentences(published.Advice) {
		for _, value := range literal.In(sentence) {
			if value.IsNetwork() && isShared(value) && urgesBlocking().MatchString(sentence) && !prose().clears.MatchString(sentence) && !isPublished(value, published) {
				findings = append(findings, objection.UnpublishedIndicator.About("advice", "It has the reader block %s, which is private or well-known infrastructure. Leave it out.", quote(value.Text)))
			}
		}
	}
	return findings
}

var urgesBlocking = lazy.Regexp(`(?i)\b(?:block|sinkhole|deny)`)

func isShared(value literal.Value) bool {
	return slices.ContainsFunc(ioc.Find(value.Text), func(seen ioc.Sighting) bool { return ioc.Infrastructure(seen.Indicator) != "" })
}

func verdictParts(name string, stated verdict.Stated) []objection.Finding {
	var findings []objection.Finding
	if !inUnitRange(stated.Confidence) {
		findings = append(findings, objection.VerdictConfidence.About("confidence", "Give the verdict a confidence from 0 to 1."))
	}
	switch level := slices.Index(verdict.Severities, stated.Severity); {
	case level < 0:
		findings = append(findings, objection.VerdictSeverity.About("severity", "%s is no severity. Use %s.", quote(stated.Severity), strings.Join(verdict.Severities, ", ")))
	case name == verdict.Benign && level > 1, name == verdict.Malware && level == 0:
		findings = append(findings, objection.VerdictSeverity.About("severity", "A severity of %s contradicts the verdict %s. Change one of them.", stated.Severity, name))
	}
	for _, part := range []struct {
		name    string
		missing bool
	}{{"rationale", isBlank(stated.Rationale)}, {"advice", isBlank(stated.Advice)}, {"category", isBlank(stated.Category) && name != verdict.Benign}} {
		if part.missing {
			findings = append(findings, objection.VerdictIncomplete.About(part.name, "The verdict has no %s. Give one.", part.name))
		}
	}
	return findings
}

func (c *Checker) verdictCitations(stated verdict.Stated) []objection.Finding {
	var findings []objection.Finding
	if len(stated.Evidence) == 0 {
		findings = append(findings, objection.VerdictCitation.About("evidence", "The verdict cites no entry. Give the ev_ ids behind the rationale."))
	}
	for _, id := range stated.Evidence {
		if entry, found := c.Evidence.Get(id); !found || !entry.OK {
			findings = append(findings, objection.VerdictCitation.About("evidence", "%s does not exist or gave no output. Cite an entry that holds evidence.", quote(id)))
		}
	}
	for _, message := range c.unfounded(stated.Rationale, stated.Evidence) {
		findings = append(findings, objection.VerdictValue.About("rationale", "%s", message))
	}
	return findings
}

// supersede publishes each replacement of one claim in force by another that stays so.
func supersede(stated verdict.Stated, claims []claim.Claim, published *verdict.Published) (findings []objection.Finding) {
	for _, s := range stated.Superseded {
		_, wasInForce := claim.Find(claims, s.Claim)
		successor, isInForce := claim.Find(claims, s.By)
		isReplacedToo := slices.ContainsFunc(stated.Superseded, func(other verdict.Superseded) bool { return other.Claim == s.By })
		if wasInForce && isInForce && !successor.RuledAgainst() && !isReplacedToo {
			published.Superseded = append(published.Superseded, s)
			continue
		}
		findings = append(findings, objection.BadSupersession.About("superseded",
			"%s cannot be superseded by %s. Name a claim in force, and another that stays in force.", quote(s.Claim), quote(s.By)))
	}
	return findings
}

func dropped(problem objection.Finding) verdict.Dropped {
	return verdict.Dropped{ID: problem.Subject, Code: problem.Code, Reason: problem.Message}
}
