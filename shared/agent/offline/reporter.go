package offline

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/attack"
	"tribunal/shared/ioc"
	"tribunal/shared/model"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/lazy"
	"tribunal/shared/text/literal"
)

const mostParagraphs = 10

// material is what the reporter writes from. Each claim is told in one section only.
type material struct {
	verdict.Published
	steps, traffic, rest []prompting.Claim
}

func (t *turn) report() []model.Block {
	m := t.material()
	key := t.request.Speaker.Part
	var paragraphs []reportsection.Paragraph
	switch key {
	case reportsection.ExecutiveSummary:
		paragraphs = t.summary(m)
	case reportsection.ExecutionFlow:
		paragraphs = m.orElse(t.flow(m), "The rules do not establish a sequence of steps for this file.")
	case reportsection.Functionality:
		paragraphs = m.orElse(retold(m.functions()), "The other sections tell all that the rules found.")
	case reportsection.CommandAndControl:
		paragraphs = m.orElse(m.network(), "The evidence shows no server that the file would contact.")
	case reportsection.Conclusion:
		paragraphs = t.conclusion(m)
	case reportsection.Detection:
		paragraphs = m.detection()
	case reportsection.Recommendations:
		paragraphs = t.recommendations(m)
	}
	var sound []reportsection.Paragraph
	for i, paragraph := range paragraphs {
		if t.objectionsTo(reportsection.ParagraphName(key, i)) == nil {
			sound = append(sound, paragraph)
		}
	}
	return file(t, reportsection.Answer{Paragraphs: m.orElse(sound, "See the verdict and the claims for "+strings.ReplaceAll(key, "_", " ")+".")})
}

func (t *turn) material() material {
	var m material
	m.Published, _ = prompting.VerdictBlock.Read(t.prompt)
	claims, _ := prompting.ClaimsBlock.Read(t.prompt)
	told := map[string]bool{}
	for _, c := range claims {
		addresses := slices.DeleteFunc(literal.In(c.Text), func(value literal.Value) bool { return !value.IsNetwork() })
		benign := m.Name() == verdict.Benign
		switch {
		case told[c.Text] || len(c.Unresolved) > 0:
		case !benign && c.Topic == claim.HarmlessAddress:
			m.traffic = append(m.traffic, c)
		case !benign && slices.ContainsFunc(addresses, func(value literal.Value) bool { return !m.publishes(value) }):
		case m.techniqueOf(c) != nil:
			m.steps = append(m.steps, c)
		case !benign && len(addresses) > 0:
			m.traffic = append(m.traffic, c)
		default:
			m.rest = append(m.rest, c)
		}
		told[c.Text] = true
	}
	return m
}

// functions leaves out the file's type, which the metadata gives, unless there is nothing else to tell.
func (m material) functions() []prompting.Claim {
	told := slices.DeleteFunc(slices.Clone(m.rest), func(c prompting.Claim) bool { return c.Topic == claim.Identity || m.hasSaid(c) })
	if len(told) == 0 && len(m.steps) == 0 {
		return slices.DeleteFunc(slices.Clone(m.rest), m.hasSaid)
	}
	return told
}

var quotation = lazy.Regexp(`"[^"]*"|` + "`[^`]*`")

// wordsOf is a text without what it quotes, by which one sentence is known with other values in it.
func wordsOf(text string) string {
	text = strings.ReplaceAll(quotation().ReplaceAllString(text, ""), "Inside, in", "")
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

// hasSaid reports whether the verdict's rationale has the claim's sentence.
func (m material) hasSaid(c prompting.Claim) bool {
	return strings.Contains(wordsOf(m.Rationale), wordsOf(c.Text))
}

// detailOf stands for a claim whose sentence the rationale has, and gives the values that the rationale lacks.
func (m material) detailOf(c prompting.Claim) string {
	values := slices.DeleteFunc(quotation().FindAllString(c.Text, -1), func(value string) bool { return strings.Contains(m.Rationale, value) })
	text := m.techniqueOf(c).ID + " is among the verdict's reasons"
	if len(values) > 0 {
		text += "; see also " + strings.Join(values, ", ")
	}
	return text + "."
}

func (m material) publishes(value literal.Value) bool {
	return slices.ContainsFunc(m.Indicators, func(indicator verdict.Indicator) bool { return literal.NewText(indicator.Value).Holds(value) })
}

func (m material) techniqueOf(c prompting.Claim) *verdict.Technique {
	for i := range m.Techniques {
		if slices.Contains(m.Techniques[i].Claims, c.ID) {
			return &m.Techniques[i]
		}
	}
	return nil
}

// say returns a paragraph that rests on what the verdict does.
func (m material) say(text string) reportsection.Paragraph {
	return reportsection.Paragraph{Text: text, Evidence: m.Evidence}
}

func (m material) orElse(paragraphs []reportsection.Paragraph, text string) []reportsection.Paragraph {
	if len(paragraphs) == 0 {
		return []reportsection.Paragraph{m.say(text)}
	}
	return paragraphs
}

func retold(claims []prompting.Claim) []reportsection.Paragraph {
	var paragraphs []reportsection.Paragraph
	for _, c := range claims[:min(len(claims), mostParagraphs)] {
		paragraphs = append(paragraphs, reportsection.Paragraph{Text: c.Text, Evidence: c.Evidence, Claims: []string{c.ID}, Observed: c.IsObserved()})
	}
	return paragraphs
}

// flow gives one step for each technique, in the order of ATT&CK's tactics. An observed claim speaks for it if there is one.
func (t *turn) flow(m material) []reportsection.Paragraph {
	tactics := t.attack.Tactics(attack.DomainOf(t.subject.Sample.Platform))
	place := func(c prompting.Claim) int {
		return slices.IndexFunc(tactics, func(tactic attack.Tactic) bool { return slices.Contains(m.techniqueOf(c).Tactics, tactic.ShortName) })
	}
	var steps []prompting.Claim
	for _, c := range m.steps {
		if i := slices.IndexFunc(steps, func(step prompting.Claim) bool { return m.techniqueOf(step) == m.techniqueOf(c) }); i < 0 {
			steps = append(steps, c)
		} else if c.IsObserved() && !steps[i].IsObserved() {
			steps[i] = c
		}
	}
	steps = steps[:min(len(steps), mostParagraphs)]
	slices.SortStableFunc(steps, func(a, b prompting.Claim) int { return cmp.Compare(place(a), place(b)) })
	paragraphs := retold(steps)
	for i, c := range steps {
		name := m.techniqueOf(c).Name
		if m.hasSaid(c) {
			paragraphs[i].Text = m.detailOf(c)
		}
		paragraphs[i].Title = strings.TrimSpace(name[strings.LastIndex(name, ":")+1:])
	}
	if len(paragraphs) > 1 {
		paragraphs[len(paragraphs)-1].Text += " (These steps are in the order of their ATT&CK tactics, which need not be the order in time.)"
	}
	return paragraphs
}

func (m material) network() []reportsection.Paragraph {
	var paragraphs []reportsection.Paragraph
	for _, basis := range []struct {
		ioc.Basis
		sentence string
	}{
		{ioc.Observed, "The recorded activity shows contact with {values}."},
		{ioc.UsedByCode, "The code would contact {values}, though no contact was observed."},
		{ioc.Configuration, "Its configuration names {values}, and nothing was seen to go there."},
		{ioc.Held, "It holds {values}, with no use by code shown."},
	} {
		paragraph := reportsection.Paragraph{Observed: basis.Basis == ioc.Observed}
		var values []string
		for _, indicator := range m.Indicators {
			isOfMail := indicator.ServesAs == ioc.Sender || indicator.ServesAs == ioc.SenderRelay
			if indicator.Basis != basis.Basis || ioc.Host(indicator.Indicator) == "" || isOfMail {
				continue
			}
			if values = append(values, indicator.Value); len(values) <= mostValues {
				paragraph.Evidence = distinct.Append(paragraph.Evidence, indicator.Evidence...)
			}
		}
		paragraph.Text = withValues(basis.sentence, values[:min(len(values), mostValues)])
		if len(values) > mostValues {
			paragraph.Text = strings.TrimSuffix(paragraph.Text, ".") + "; the table of indicators has the rest."
		}
		if len(values) > 0 {
			paragraphs = append(paragraphs, paragraph)
		}
	}
	// A static claim whose addresses these or the steps have told is not told again.
	var steps []string
	for _, paragraph := range paragraphs {
		steps = append(steps, paragraph.Text)
	}
	for _, c := range m.steps {
		steps = append(steps, c.Text)
	}
	told := literal.NewText(steps...)
	return append(paragraphs, retold(slices.DeleteFunc(slices.Clone(m.traffic), func(c prompting.Claim) bool {
		return m.hasSaid(c) || !c.IsObserved() && !slices.ContainsFunc(literal.In(c.Text), func(value literal.Value) bool { return value.IsNetwork() && !told.Holds(value) })
	}))...)
}

func (t *turn) summary(m material) []reportsection.Paragraph {
	text := "The verdict is " + m.Name()
	if m.Category != "" && m.Category != "unclassified" {
		text += " (" + m.Category + ")"
	}
	return []reportsection.Paragraph{m.say(text + ". " + t.basis())}
}

func (t *turn) basis() string {
	if t.subject.HasSandboxReport || t.subject.HasPcap {
		return "This draws on the file and on the recorded activity that came with it."
	}
	return "All of this was read from the file, which was not run."
}

func (t *turn) conclusion(m material) []reportsection.Paragraph {
	text := "Fixed rules reached this verdict. They recognise known traits and cannot weigh intent"
	if m.Name() == verdict.Benign {
		text += ", so something new or well hidden could pass them."
	} else {
		text += ", so a security tool or an exercise with the same traits would be judged the same way."
	}
	if len(t.subject.Gaps)+len(t.subject.Lapses) > 0 {
		text += " Part of the evidence is missing, as the limitations say, and could change the outcome."
	}
	return []reportsection.Paragraph{m.say(text)}
}

func (m material) detection() []reportsection.Paragraph {
	paragraphs := []reportsection.Paragraph{m.say("The file's hashes find this exact file, and miss any variant of it.")}
	if len(m.Indicators) > 0 {
		paragraphs = append(paragraphs, reportsection.Paragraph{
			Text: "The published indicators may also find variants that use the same infrastructure. Test the draft rules before you deploy them.", Evidence: m.Indicators[0].Evidence,
		})
	}
	var names, evidence []string
	for _, technique := range m.Techniques[:min(len(m.Techniques), mostValues)] {
		names, evidence = append(names, technique.Name+" ("+technique.ID+")"), distinct.Append(evidence, technique.Evidence...)
	}
	if len(names) > 0 {
		paragraphs = append(paragraphs, reportsection.Paragraph{Text: "Behaviour changes less often than hashes and addresses do. Check that your monitoring covers " + strings.Join(names, ", ") + ".", Evidence: evidence})
	}
	return paragraphs
}

func (t *turn) recommendations(m material) []reportsection.Paragraph {
	keys := []string{m.Category, "any"}
	if len(m.Indicators) > 0 {
		keys = append(keys, "indicators")
	}
	if !t.subject.HasSandboxReport {
		keys = append(keys, "unobserved")
	}
	var paragraphs []reportsection.Paragraph
	for _, key := range keys {
		if text := t.book.Recommendations[key]; text != "" {
			paragraphs = append(paragraphs, m.say(text))
		}
	}
	return paragraphs
}
