package offline

import (
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/answer/claim"
	"tribunal/shared/detect/rulebook"
	"tribunal/shared/ioc"
	"tribunal/shared/sample"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/literal"
	"tribunal/shared/text/printable"
)

const (
	mostValues     = 6
	mostValueBytes = 220
	// mostSplit bounds the claims of one rule whose traits each carry their own technique.
	mostSplit = 6
	// mostConduct is that bound where they are the things that code would do.
	mostConduct = 24
	// sizeTraits have a measure for their value, which in quotes would read as the file's own words.
	sizeTraits = "strings.small."
)

// statements words a match as claims: one, or one for each trait where the traits bring the technique.
func (t *turn) statements(m match) []claim.Statement {
	if m.Technique != rulebook.FromTrait {
		return []claim.Statement{t.statement(m, m.traits, m.Technique)}
	}
	var statements []claim.Statement
	most := mostSplit
	if m.isConduct() {
		most = mostConduct
	}
	for _, trait := range m.traits[:min(len(m.traits), most)] {
		statements = append(statements, t.statement(m, []sighted{trait}, trait.Techniques...))
	}
	return statements
}

func (t *turn) statement(m match, traits []sighted, techniques ...string) claim.Statement {
	s := claim.Statement{Confidence: &m.Confidence, Basis: claim.Observed}
	values := spread(traits)
	for _, trait := range traits {
		s.Evidence = distinct.Append(s.Evidence, trait.entry)
		if !trait.observed() {
			s.Basis = claim.Static
		}
		if m.Weight > 0 {
			s.Indicators = distinct.Append(s.Indicators, indicatorsIn(trait, m.file)...)
		}
	}
	sentence := m.sentence(traits)
	s.Text = m.file.prefix() + withValues(sentence, values)
	if s.Basis == claim.Observed && !slices.ContainsFunc(traits, func(trait sighted) bool { return isObserver(trait.tool) }) {
		s.Evidence = distinct.Append(s.Evidence, m.file.entries("sandbox_processes")...) // the command's own record
	}
	// The words of a quoted command, or of a path, can draw the check to another technique. The cited entry holds them still.
	texts := []string{s.Text}
	if m.isConduct() {
		texts = append(texts, m.file.prefix()+withValues(sentence, values[:min(len(values), 1)]), m.file.prefix()+withValues(sentence, nil))
	}
	for _, id := range techniques {
		for _, text := range slices.Compact(texts) {
			if id != "" && t.attack.Check(id, text, t.platformOf(m.file)).OK {
				s.Technique, s.Text = id, text
				return s
			}
		}
	}
	return s
}

// isConduct reports whether the rule's traits say for themselves what the code does.
func (m match) isConduct() bool { return strings.Contains(m.Claim, rulebook.Means) }

// sentence returns the rule's claim for some of its traits, without their values.
func (m match) sentence(traits []sighted) string {
	if len(traits) == 0 {
		return m.Claim
	}
	return strings.ReplaceAll(m.Claim, rulebook.Means, traits[0].Means)
}

func (t *turn) platformOf(f *examined) string {
	if f.Platform == sample.Neutral {
		return t.subject.Sample.Platform
	}
	return f.Platform
}

// spread takes the first value of each trait before the second of any, so that each trait shows.
func spread(traits []sighted) []string {
	var values []string
	for i := range mostValues {
		for _, trait := range traits {
			if strings.HasPrefix(trait.ID, sizeTraits) {
				continue
			}
			if i < len(trait.Values) && len(values) < mostValues && strings.TrimSpace(trait.Values[i]) != "" {
				values = distinct.Append(values, trait.Values[i])
			}
		}
	}
	return values
}

func withValues(sentence string, values []string) string {
	if len(values) == 0 {
		return strings.NewReplacer(": {values}", "", " ({values})", "", ", {values},", "", " {values}", "").Replace(sentence)
	}
	return strings.ReplaceAll(sentence, "{values}", quoteAll(values))
}

func quoteAll(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = quote(value)
	}
	return strings.Join(quoted, ", ")
}

// quote encloses a value in marks that it does not hold itself, and cuts it short where it must.
func quote(value string) string {
	value = printable.Clip(strings.Join(strings.Fields(value), " "), mostValueBytes)
	if !strings.Contains(value, `"`) && !strings.HasSuffix(value, `\`) {
		return `"` + value + `"`
	}
	return "`" + strings.ReplaceAll(value, "`", "…") + "`"
}

// prefix names a child by its path from the submitted file.
func (f *examined) prefix() string {
	if f.target == "" || len(f.Path) == 0 {
		return ""
	}
	steps := make([]string, len(f.Path))
	for i, name := range f.Path {
		steps[i] = quote(name)
	}
	return fmt.Sprintf("Inside, in %s: ", strings.Join(steps, " > "))
}

func (f *examined) entries(tool string) []string {
	var ids []string
	for _, line := range f.lines {
		if line.Tool == tool && (line.Target == f.target || tool == "unpack") {
			ids = append(ids, line.Entry)
		}
	}
	return ids
}

// indicatorsIn returns the addresses in a trait's values, but for those that its own tool marked as noise.
func indicatorsIn(trait sighted, f *examined) []ioc.Indicator {
	var indicators []ioc.Indicator
	for _, value := range trait.Values {
		for _, sighting := range ioc.Find(value) {
			cutShort := strings.Contains(value, sighting.Value+"…") || strings.Contains(value, sighting.Value+"...")
			if isAddress(sighting) && !cutShort && f.lists(trait.entry, sighting.Indicator) {
				indicators = distinct.Append(indicators, sighting.Indicator)
			}
		}
	}
	return indicators
}

// isAddress reports whether a sighting is a network address that a defender could block.
func isAddress(s ioc.Sighting) bool {
	return s.Noise == "" && s.Type != ioc.Email && literal.Of(s.Indicator).IsNetwork() && ioc.Valid(s.Indicator) == nil && ioc.Infrastructure(s.Indicator) == ""
}

// lists reports whether an indicator may be taken from an entry. Where no tool lists it, only a URL is
// unmistakable; where the entry marks it as noise, nothing is.
func (f *examined) lists(entry string, indicator ioc.Indicator) bool {
	listed := indicator.Type == ioc.URL
	for _, line := range f.lines {
		for _, sighting := range line.Indicators {
			if !strings.EqualFold(sighting.Value, indicator.Value) {
				continue
			}
			if sighting.Noise != "" && line.Entry == entry {
				return false
			}
			listed = listed || sighting.Noise == ""
		}
	}
	return listed
}
