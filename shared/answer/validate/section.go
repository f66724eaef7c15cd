package validate

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/ioc"
	"tribunal/shared/text/literal"
)

// Section checks one section of the report against the ledger, the verdict, the claims in force, and the
// other sections that have been written.
func (c *Checker) Section(section reportsection.Section, published verdict.Published, claims []claim.Claim, others []reportsection.Section) []objection.Finding {
	if !slices.ContainsFunc(section.Paragraphs, func(p reportsection.Paragraph) bool { return !isBlank(p.Text) }) {
		return []objection.Finding{objection.MissingSection.About(section.Key, "The section has no text. Write at least one paragraph.")}
	}
	var findings []objection.Finding
	for i, paragraph := range section.Paragraphs {
		subject := reportsection.ParagraphName(section.Key, i)
		findings = slices.Concat(findings,
			c.paragraphCitations(subject, paragraph),
			paragraphClaims(subject, paragraph, claims),
			c.unpublished(subject, paragraph.Title+". "+paragraph.Text, published),
		)
	}
	return slices.Concat(findings, conveyed(section, published), Between(section, others))
}

func (c *Checker) paragraphCitations(subject string, paragraph reportsection.Paragraph) []objection.Finding {
	var findings []objection.Finding
	if len(paragraph.Evidence) == 0 {
		findings = append(findings, objection.SectionWithoutCitation.About(subject, "The paragraph cites no entry. Give the ev_ ids that it rests on."))
	}
	for _, id := range paragraph.Evidence {
		// An entry without output may be cited here, as the ground for saying that something was not seen.
		if _, found := c.Evidence.Get(id); !found {
			findings = append(findings, objection.SectionUnknownEntry.About(subject, "There is no entry %s; the ledger ends at %s. Cite the entries of the claims.", quote(id), c.lastID()))
		}
	}
	for _, message := range c.unfounded(paragraph.Title+"\n"+paragraph.Text, paragraph.Evidence) {
		findings = append(findings, objection.SectionWrongEntry.About(subject, "%s", message))
	}
	if paragraph.Observed && !c.anyObserved(paragraph.Evidence) {
		findings = append(findings, objection.AtOddsWithLedger.About(subject, "The paragraph is marked observed, and cites no entry from a sandbox report or a capture. Cite one, or unmark it."))
	}
	return findings
}

func paragraphClaims(subject string, paragraph reportsection.Paragraph, claims []claim.Claim) []objection.Finding {
	var findings []objection.Finding
	for _, id := range paragraph.Claims {
		if behind, found := claim.Find(claims, id); !found || behind.RuledAgainst() {
			findings = append(findings, objection.AtOddsWithClaims.About(subject, "Claim %s is not in force, or was ruled against. Write only from the claims that you were shown.", quote(id)))
		}
	}
	return findings
}

type prosePatterns struct{ sentenceEnd, technique, clears *regexp.Regexp }

var prose = sync.OnceValue(func() prosePatterns {
	return prosePatterns{
		sentenceEnd: regexp.MustCompile(`[.!?;]\s+`),
		technique:   regexp.MustCompile(`\bT\d{4}(?:\.\d{3})?\b`),
		clears: regexp.MustCompile(`(?i)\b(?:not|no|never|rather than|legitimate|benign|harmless|ordinary|revocation|certificate|CRL|OCSP|decoy|` +
			`connectivity|unpublished|withheld|private|internal|loopback|vendor|schema)\b`),
	}
})

func sentences(text string) []string { return prose().sentenceEnd.Split(text, -1) }

func (c *Checker) unpublished(subject, text string, published verdict.Published) []objection.Finding {
	var findings []objection.Finding
	for _, id := range prose().technique.FindAllString(text, -1) {
		if !slices.ContainsFunc(published.Techniques, func(t verdict.Technique) bool { return strings.HasPrefix(t.ID, id) }) {
			findings = append(findings, objection.UnpublishedTechnique.About(subject, "It names %s, which the verdict does not publish. Leave the id out.", id))
		}
	}
	// A Benign verdict publishes no indicator, and its report may still say where a harmless program connects.
	if published.Name() == verdict.Benign {
		return findings
	}
	for _, sentence := range sentences(text) {
		for _, value := range literal.In(sentence) {
			if value.IsNetwork() && !isPublished(value, published) && !prose().clears.MatchString(sentence) {
				findings = append(findings, objection.UnpublishedIndicator.About(subject,
					"It names %s, which the verdict does not publish, so a reader might block it. Leave it out, or say that it is not an indicator.", quote(value.Text)))
			}
		}
	}
	return findings
}

// isPublished accepts a published indicator, a part of one such as its host, and a URL on a published host.
func isPublished(value literal.Value, published verdict.Published) bool {
	return slices.ContainsFunc(published.Indicators, func(indicator verdict.Indicator) bool {
		return literal.NewText(indicator.Value).Holds(value) ||
			value.Kind == literal.URL && strings.EqualFold(ioc.Host(ioc.Indicator{Type: ioc.URL, Value: value.Text}), indicator.Value)
	})
}
