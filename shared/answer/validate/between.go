package validate

import (
	"strings"

	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/verdict"
)

// Between checks a section against others: for repeated paragraphs, and for denying what they affirm.
func Between(section reportsection.Section, others []reportsection.Section) []objection.Finding {
	findings := repeats(section, others)
	for _, other := range others {
		for _, fact := range []struct{ name, own, others string }{
			{"network activity", section.Conveys.Network, other.Conveys.Network},
			{"persistence", section.Conveys.Persistence, other.Conveys.Persistence},
		} {
			if reportsection.Clash(fact.own, fact.others) {
				findings = append(findings, objection.AtOddsWithSection.About(section.Key,
					"This section and %s disagree on whether the file has %s. Follow the claims.", other.Key, fact.name))
			}
		}
	}
	return findings
}

// conveyed compares what a section says that it conveys with the verdict.
func conveyed(section reportsection.Section, published verdict.Published) []objection.Finding {
	var findings []objection.Finding
	if name, isStated := verdict.Parse(section.Conveys.Verdict); isStated && name != published.Name() {
		findings = append(findings, objection.AtOddsWithVerdict.About(section.Key, "It conveys %s, and the verdict is %s. Follow the verdict.", name, published.Name()))
	}
	named, family := section.Conveys.Family, published.Family
	isPublished := family != nil && namesPattern(append([]string{family.Name}, family.Aliases...)).MatchString(named)
	if (verdict.Stated{Family: named}).NamesFamily() && !isPublished {
		findings = append(findings, objection.AtOddsWithVerdict.About(section.Key, "It attributes the file to %s, and the verdict does not. Follow the verdict.", quote(named)))
	}
	return findings
}

func repeats(section reportsection.Section, others []reportsection.Section) []objection.Finding {
	written := map[string]string{}
	for _, other := range others {
		for _, paragraph := range other.Paragraphs {
			written[wording(paragraph)] = other.Key
		}
	}
	var findings []objection.Finding
	for i, paragraph := range section.Paragraphs {
		if where, repeated := written[wording(paragraph)]; repeated {
			findings = append(findings, objection.RepeatedSection.About(reportsection.ParagraphName(section.Key, i), "It repeats a paragraph of %s word for word. Say what this section adds, or leave it out.", where))
		}
		written[wording(paragraph)] = section.Key
	}
	return findings
}

func wording(paragraph reportsection.Paragraph) string {
	return strings.Join(strings.Fields(strings.ToLower(paragraph.Text)), " ")
}
