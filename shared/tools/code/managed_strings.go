package code

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"tribunal/shared/code/deobfuscate"
	"tribunal/shared/code/interpret/cil"
	"tribunal/shared/code/managed"
	"tribunal/shared/coverage"
	"tribunal/shared/detect/cmdline"
	"tribunal/shared/detect/conduct"
	"tribunal/shared/ioc"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

// minInvalidMethods is the number of bodies that are not IL from which they are taken to be encrypted.
const minInvalidMethods = 3

func (a *assembly) decodeStrings(tools.NoArgs) (out stringsOutput, err error) {
	reading, listed := newTextReading(a.file), 0
	var schemes []string
	recovered := a.recoveredStrings()
	for _, s := range recovered {
		entry := describeString(s)
		entry.Text = printable.Clip(entry.Text, maxLiteral)
		listed += len(entry.Text) + 200
		if listed <= maxListedBytes {
			out.Strings = append(out.Strings, entry)
		}
		schemes = append(schemes, s.Scheme)
		if !s.Plain {
			reading.add(s)
		}
	}
	out.Facts = reading.facts()
	out.Traits = conduct.Merge(out.Traits, conduct.OfEffects(a.vocabulary, a.Effects, ""))
	out.Summary = "No hidden string was recovered."
	if len(recovered) > 0 {
		out.Summary = fmt.Sprintf("%s recovered (%s).", plural.Phrase(len(recovered), "string was", "strings were"), strings.Join(few(schemes, 8), ", "))
	}
	if a.Unfollowed > 0 {
		out.Summary += fmt.Sprintf(" The bound on work left %s uninterpreted.", plural.Count(a.Unfollowed, "less likely method"))
	}
	if a.Unevaluated != nil {
		out.Summary += " Calls with no model gave unknown values, such as " + shorten(a.Unevaluated[0]) + "."
	}
	a.stateUnread(&out.Facts)
	return out, nil
}

// recoveredStrings returns each string once, with those first that were hidden on purpose.
func (a *assembly) recoveredStrings() (recovered []deobfuscate.String) {
	places := map[string]int{}
	literals := strings.Join(a.UserStrings, "\n")
	for _, d := range a.Decoded {
		at, known := places[d.Text]
		if !known {
			if d.Scheme == cil.Joined && !notableText(d.Text) && len(ioc.Find(d.Text)) == 0 && len(cmdline.Traits(a.vocabulary, d.Text)) == 0 {
				continue
			}
			at, places[d.Text] = len(recovered), len(recovered)
			recovered = append(recovered, deobfuscate.String{Text: d.Text, Cipher: deobfuscate.Cipher{Scheme: schemeOf(d)}, Plain: a.isPlain(d, literals)})
		}
		if s := &recovered[at]; len(s.Functions) <= maxListed && !slices.Contains(s.Functions, uint64(d.Method)) {
			s.Functions = append(s.Functions, uint64(d.Method))
		}
	}
	slices.SortStableFunc(recovered, func(x, y deobfuscate.String) int { return plainness(x) - plainness(y) })
	return recovered
}

// isPlain tells a string that the literals give away. Of one that is merely joined, it is enough that they show its hosts and commands.
func (a *assembly) isPlain(d cil.Decoded, literals string) bool {
	if d.Scheme != cil.Joined {
		return len(a.Decoded)*len(literals) < 1<<32 && strings.Contains(literals, d.Text)
	}
	for _, sighting := range ioc.Find(d.Text) {
		if host := ioc.Host(sighting.Indicator); host != "" && !strings.Contains(literals, host) {
			return false
		}
	}
	program, _, _ := strings.Cut(d.Text, " ")
	return len(cmdline.Traits(a.vocabulary, d.Text)) == 0 || strings.Contains(literals, program)
}

// schemeOf takes a short or foreign text that arithmetic alone made for built, since ordinary code works out such characters.
func schemeOf(d cil.Decoded) string {
	const shortest = 8
	isOdd := len(d.Text) < shortest || strings.ContainsFunc(d.Text, func(r rune) bool { return r > unicode.MaxASCII })
	switch how := d.Scheme; {
	case how.IsKeyed() && (!isOdd || (how &^ cil.Arithmetic).IsKeyed()):
		return how.String()
	case how&cil.Base64 != 0:
		return deobfuscate.Base64
	case how&cil.Hex != 0:
		return deobfuscate.Hex
	}
	return deobfuscate.Stack
}

// stateUnread adds the gaps, and the trait of obfuscation that nothing undid.
func (a *assembly) stateUnread(facts *tools.Facts) {
	const trait = "dotnet.heavy_obfuscation"
	facts.Miss(slices.Concat(a.Module.Unread, a.Record.Unread)...)
	if a.Skipped > 0 {
		facts.Miss(coverage.NewGap(coverage.Limit, fmt.Sprintf("the last %d methods are past the limit of IL that is read", a.Skipped)))
	}
	for _, r := range a.Resisted {
		facts.Observe(trait, cil.Address(r.Decoder.Token), maxValueChars, fmt.Sprintf("%d of %d strings stay encrypted", r.Failed, r.Calls))
	}
	invalid := slices.DeleteFunc(slices.Clone(a.All), func(m *managed.Method) bool { return m.Fault == nil })
	if len(invalid) == 0 {
		return
	}
	first, count := cil.Address(invalid[0].Token), plural.Count(len(invalid), "method")
	facts.Miss(coverage.NewGap(coverage.Opaque, fmt.Sprintf("the code of %s is not valid IL; in the first, at %s, %v", count, first, invalid[0].Fault)))
	if len(invalid) >= minInvalidMethods {
		facts.Observe(trait, first, maxValueChars, count+" with no valid IL")
	}
}
