package offline

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/code/effect"
	"tribunal/shared/detect/rulebook"
	"tribunal/shared/ioc"
	"tribunal/shared/model"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/literal"
)

// judge weighs the evidence itself, so that a team without some analyst misses nothing; it takes the
// techniques and the indicators from the claims in force.
func (t *turn) judge() []model.Block {
	files := t.files()
	worst := t.worst(t.matches(files))
	var stated verdict.Stated
	gaps, _ := prompting.GapsBlock.Read(t.prompt)
	switch level := worst.Level; {
	case level != rulebook.Benign:
		stated = t.hostile(worst, level)
		t.attribute(&stated, files)
		t.publish(&stated, files)
	case len(gaps) > 0:
		stated = t.undecided(gaps)
	default:
		stated = t.benign(worst, files[0])
	}
	if worst.Level == rulebook.Benign {
		stated.Techniques = t.techniquesOfCommands(files)
	}
	stated.Evidence = distinct.Append(stated.Evidence, files[0].entries("identify_file")...)
	stated.NotSeen = t.notSeen(gaps)
	return file(t, t.mendVerdict(stated))
}

// Weigh says what the rules make of a pack's facts, for a run that has no verdict.
func (a *Agents) Weigh(subject prompting.Case, pack []prompting.PackLine) verdict.RulesFound {
	t := &turn{Agents: a, subject: subject, pack: pack}
	worst := t.worst(t.matches(t.files()))
	level := worst.Level
	if level == rulebook.Benign {
		return verdict.RulesFound{Summary: "No rule finds anything hostile in what was read."}
	}
	found := verdict.RulesFound{Level: t.hostile(worst, level).Verdict}
	found.Summary, found.Evidence = reasons(worst)
	return found
}

func (t *turn) notSeen(gaps []prompting.Gap) string {
	const most = 3
	var parts []string
	for _, gap := range gaps {
		parts = append(parts, gap.Text)
	}
	parts = append(parts, t.subject.Lapses...)
	if len(parts) == 0 {
		return ""
	}
	parts = parts[:min(len(parts), most)]
	for i, part := range parts {
		parts[i] = strings.TrimSuffix(part, ".")
	}
	return "Not examined: " + strings.Join(parts, "; ") + "."
}

func (t *turn) hostile(worst score, level rulebook.Level) verdict.Stated {
	stated := verdict.Stated{Verdict: verdict.Suspicious, Severity: "medium", Category: categoryOf(worst)}
	// Rules cannot be as sure as an analyst, so confidence rises with the score and stops short of 1.
	confidence := min(0.75, 0.45+0.03*float64(worst.Total))
	if level == rulebook.Malware {
		stated.Verdict, stated.Severity, confidence = verdict.Malware, "high", min(0.92, 0.62+0.015*float64(worst.Total))
		if slices.Contains(t.book.Severity["critical"], stated.Category) {
			stated.Severity = "critical"
		}
	}
	stated.Confidence, stated.Advice = new(math.Round(100*confidence)/100), t.book.Advice[stated.Verdict]
	stated.Rationale, stated.Evidence = reasons(worst)
	if level == rulebook.Suspicious {
		stated.Rationale += " Harmless files seldom look like this, but it is not proof of harm."
	}
	return stated
}

// reasons words the weightiest matches: those of the carrier first, and then those of the file inside it.
func reasons(worst score) (rationale string, evidence []string) {
	const most = 3
	var outer, inner, named []string
	prefix := ""
	for _, m := range worst.matches[:min(len(worst.matches), most)] {
		if m.isConduct() {
			m.traits = m.traits[:1]
		}
		values := slices.DeleteFunc(spread(m.traits), func(value string) bool { return !isBrief(value) || slices.Contains(named, value) })
		values = values[:min(len(values), most)]
		if named = append(named, values...); m.file.target == "" {
			outer = distinct.Append(outer, withValues(m.sentence(m.traits), values))
		} else {
			inner, prefix = distinct.Append(inner, withValues(m.sentence(m.traits), values)), m.file.prefix()
		}
		for _, trait := range m.traits {
			evidence = distinct.Append(evidence, trait.entry)
		}
	}
	return strings.TrimSpace(strings.Join(outer, " ") + " " + prefix + strings.Join(inner, " ")), evidence
}

// isBrief reports whether a value may stand in a rationale. An address may not: the indicators say which are published.
func isBrief(value string) bool {
	const mostBytes = 64
	isWhole := !strings.Contains(value, effect.Unknown) && !strings.Contains(value, "$(...)")
	return isWhole && len(value) <= mostBytes && len(ioc.Find(value)) == 0 && !slices.ContainsFunc(literal.In(quote(value)), literal.Value.IsNetwork)
}

// categoryOf returns the category with the most weight behind it.
func categoryOf(s score) string {
	weights, best := map[string]int{}, ""
	for _, m := range s.matches {
		if m.Category != "" {
			if weights[m.Category] += m.Weight; weights[m.Category] > weights[best] {
				best = m.Category
			}
		}
	}
	return cmp.Or(best, "unclassified")
}

func (t *turn) undecided(gaps []prompting.Gap) verdict.Stated {
	stated := verdict.Stated{
		Verdict: verdict.Suspicious, Confidence: new(0.4), Severity: "low", Category: "not fully examined", Advice: t.book.Advice["unseen"],
		Rationale: "Part of the file could not be examined, so it cannot be called harmless. No rule finds anything hostile in the part that was read.",
		OnlyGaps:  true,
	}
	for _, gap := range gaps {
		if slices.ContainsFunc(t.pack, func(line prompting.PackLine) bool { return line.Entry == gap.Entry }) {
			stated.Evidence = distinct.Append(stated.Evidence, gap.Entry)
		}
	}
	return stated
}

func (t *turn) benign(worst score, f *examined) verdict.Stated {
	stated := verdict.Stated{Verdict: verdict.Benign, Severity: "none", Advice: t.book.Advice[verdict.Benign]}
	confidence := 0.8 - 0.05*float64(worst.Total)
	switch {
	case f.Size == 0:
		confidence, stated.Rationale = 0.99, "The file is empty, so it can do nothing."
	case len(worst.matches) == 0:
		stated.Rationale = "No rule finds a hostile trait in what the tools read."
	default:
		stated.Rationale = fmt.Sprintf("The rules find only what harmless files have too, and too little of it to matter (weight %d; Suspicious starts at %d).", worst.Total, t.book.Score.Suspicious)
		stated.Evidence = []string{worst.matches[0].traits[0].entry}
	}
	stated.Confidence = new(math.Round(100*confidence) / 100)
	stated.Evidence = distinct.Append(stated.Evidence, slices.Concat(f.entries("strings"), f.entries("iocs_from_file"))...)
	return stated
}

func (*turn) attribute(stated *verdict.Stated, files []*examined) {
	for _, f := range files {
		for _, trait := range f.find("family.named") {
			if len(trait.Values) > 0 && stated.Family == "" {
				stated.Family, stated.FamilyConfidence, stated.FamilyEvidence = trait.Values[0], new(0.7), []string{trait.entry}
			}
		}
	}
}

// publish takes the techniques from the sound claims, and chooses the indicators.
func (t *turn) publish(stated *verdict.Stated, files []*examined) {
	positions, _ := prompting.PositionsBlock.Read(t.prompt)
	var sound []claim.Claim
	for _, position := range positions {
		for _, c := range position.Claims {
			if _, contradicted := t.contradiction(c.Claim); c.RuledAgainst() || len(c.Unresolved) > 0 || contradicted {
				continue
			}
			if c.Technique != "" {
				stated.Techniques = append(stated.Techniques, verdict.StatedTechnique{ID: c.Technique, Claims: []string{c.ID}})
			}
			sound = append(sound, c.Claim)
		}
	}
	var cut string
	stated.Indicators, cut = t.indicators(files, sound)
	stated.Advice = strings.TrimSpace(stated.Advice + " " + cut)
}

// mendVerdict leaves out whatever the checks objected to.
func (t *turn) mendVerdict(stated verdict.Stated) verdict.Stated {
	stated.Techniques = slices.DeleteFunc(stated.Techniques, func(technique verdict.StatedTechnique) bool { return t.objectionsTo(technique.ID) != nil })
	stated.Indicators = slices.DeleteFunc(stated.Indicators, func(indicator verdict.StatedIndicator) bool { return t.objectionsTo(indicator.Value) != nil })
	if stated.Family != "" && t.objectionsTo(stated.Family) != nil {
		stated.Family, stated.FamilyConfidence, stated.FamilyEvidence = "", nil, nil
	}
	return stated
}
