package offline

import (
	"slices"
	"strings"

	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/claim"
	"tribunal/shared/detect/rulebook"
	"tribunal/shared/ioc"
	"tribunal/shared/text/distinct"
)

const (
	// guessConfidence is that of an address whose only fault is the company that it keeps.
	guessConfidence = 0.4
	// mostGuesses is how many plain addresses a file may hold before none of them stands out.
	mostGuesses = 5
)

// found is an address with the entry that lists it.
type found struct {
	ioc.Indicator
	entry string
}

// addresses returns a file's addresses: those that were seen in use, or else those that were read from it.
func (f *examined) addresses(observed bool) []found {
	var addresses []found
	for _, line := range f.lines {
		for _, sighting := range line.Indicators {
			known := slices.ContainsFunc(addresses, func(a found) bool { return a.Indicator == sighting.Indicator })
			if (sighting.Basis == ioc.Observed) == observed && isAddress(sighting) && !known {
				addresses = append(addresses, found{sighting.Indicator, line.Entry})
			}
		}
	}
	return addresses
}

// hasRole reports whether a tool knows what an address or its domain is to the file, so that there is nothing to guess.
func (f *examined) hasRole(address ioc.Indicator) bool {
	return slices.ContainsFunc(f.lines, func(line prompting.PackLine) bool {
		return slices.ContainsFunc(line.Indicators, func(s ioc.Sighting) bool {
			return s.Role != "" && s.Basis != ioc.Observed && (s.Indicator == address || s.Role == ioc.Recipient && strings.HasSuffix("."+ioc.Host(address), "."+s.Value))
		})
	})
}

// dropOverruns forgets each address that a scan of raw strings ran past the end of, into the next field of a
// binary record, where the format's own reader gives it exactly.
func (f *examined) dropOverruns() {
	const rawScan, mostExtraBytes = "iocs_from_file", 3
	var exact, overruns []string
	for _, line := range f.lines {
		for _, sighting := range line.Indicators {
			if strings.HasSuffix(line.Tool, "_info") && sighting.Type == ioc.URL {
				exact = append(exact, sighting.Value)
			}
		}
	}
	for i, line := range f.lines {
		f.lines[i].Indicators = slices.DeleteFunc(slices.Clone(line.Indicators), func(s ioc.Sighting) bool {
			ranPast := func(url string) bool {
				return strings.HasPrefix(s.Value, url) && len(s.Value) <= len(url)+mostExtraBytes
			}
			if line.Tool != rawScan || slices.Contains(exact, s.Value) || !slices.ContainsFunc(exact, ranPast) {
				return false
			}
			overruns = append(overruns, s.Value)
			return true
		})
	}
	for i, trait := range f.traits {
		f.traits[i].Values = slices.DeleteFunc(slices.Clone(trait.Values), func(value string) bool {
			return slices.ContainsFunc(overruns, func(url string) bool { return strings.Contains(value, url) })
		})
	}
}

// guesses are the static analyst's: the few addresses in a file that looks hostile, each taken for what
// it most likely is. The analyst does not look at the traffic, so the mediator may prove one wrong.
func (t *turn) guesses(matches []match, stated []claim.Statement) []claim.Statement {
	worst := t.worst(matches)
	if worst.Level == rulebook.Benign {
		return nil
	}
	f := worst.matches[0].file
	addresses := slices.DeleteFunc(f.addresses(false), func(address found) bool {
		return f.hasRole(address.Indicator) || slices.ContainsFunc(stated, func(s claim.Statement) bool {
			return slices.ContainsFunc(s.Indicators, func(named ioc.Indicator) bool { return strings.EqualFold(ioc.Host(named), ioc.Host(address.Indicator)) })
		})
	})
	// A mail's headers and links are no program's servers.
	if len(addresses) > mostGuesses || len(f.entries("mail_info")) > 0 {
		return nil
	}
	var statements []claim.Statement
	for _, address := range addresses {
		statements = append(statements, claim.Statement{
			Text:       f.prefix() + "Beside its hostile traits the file holds the address " + quote(address.Value) + ", which may be its command and control (C2) server.",
			Confidence: new(guessConfidence), Evidence: []string{address.entry}, Basis: claim.Static, Indicators: []ioc.Indicator{address.Indicator},
		})
	}
	return statements
}

// inventory is the network analyst's plain list of the addresses that were used, and of those that are only held.
func (t *turn) inventory(f *examined) []claim.Statement {
	var statements []claim.Statement
	for _, observed := range []bool{true, false} {
		addresses := f.addresses(observed)
		if len(addresses) == 0 || observed && len(f.find("sandbox.other_file")) > 0 {
			continue
		}
		s := claim.Statement{Confidence: new(0.9), Basis: claim.Static}
		sentence := "The file holds these addresses, which is not evidence that it contacts them: {values}."
		if observed {
			s.Basis, sentence = claim.Observed, "The recorded traffic involves these addresses: {values}."
		}
		var values []string
		for _, address := range addresses[:min(len(addresses), mostValues)] {
			values, s.Evidence = append(values, address.Value), distinct.Append(s.Evidence, address.entry)
		}
		s.Text = withValues(sentence, values)
		statements = append(statements, s)
	}
	return statements
}

// innocence is an entry's word that an address serves something harmless.
type innocence struct{ entry, purpose string }

// innocent looks for an entry that explains an address. A URL is explained only by itself, since one
// host can serve both a revocation list and something else.
func (t *turn) innocent(indicator ioc.Indicator) (innocence, bool) {
	const revocation = "a certificate revocation address"
	explains := func(value string) bool {
		other, known := ioc.Classify(value)
		return strings.EqualFold(value, indicator.Value) || known && indicator.Type != ioc.URL && strings.EqualFold(ioc.Host(other), indicator.Value)
	}
	for _, line := range t.pack {
		for _, trait := range line.Traits {
			if strings.HasSuffix(trait.ID, ".revocation_address") && slices.ContainsFunc(trait.Values, explains) {
				return innocence{line.Entry, revocation}, true
			}
		}
		for _, sighting := range line.Indicators {
			if sighting.Noise == ioc.CertificateEndpoint && explains(sighting.Value) {
				return innocence{line.Entry, revocation}, true
			}
			if sighting.Noise == ioc.OperatingSystem && explains(sighting.Value) {
				return innocence{line.Entry, "contacted by the operating system, and not by the sample"}, true
			}
		}
	}
	return innocence{}, false
}
