// Package sightings joins what a ledger's entries say of each value. The judge, the checks and the index share it.
package sightings

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"tribunal/shared/evidence/ledger"
	"tribunal/shared/ioc"
	"tribunal/shared/text/distinct"
)

// mostEntries is how many entries are kept for one value.
const mostEntries = 3

// Seen is one value with its strongest basis and its most telling role.
type Seen struct {
	ioc.Sighting
	// Entries begins with one that gives the basis.
	Entries []string `json:"entries"`
	// Files are the digests of the files that those entries, and any others, read.
	Files []string `json:"files"`
}

// Table holds values in the order in which they were first seen.
type Table []Seen

// In returns all of an entry's sightings, also those that its facts had no room for.
func In(entry ledger.Entry) []ioc.Sighting {
	var rest struct {
		More []ioc.Sighting `json:"more_indicators"`
	}
	if bytes.Contains(entry.Output, []byte(`"more_indicators"`)) {
		_ = json.Unmarshal(entry.Output, &rest) // an output of another shape has none
	}
	return slices.Concat(entry.Facts().Indicators, rest.More)
}

// Gather joins the sightings of some entries.
func Gather(entries []ledger.Entry) Table {
	var table Table
	places := map[ioc.Indicator]int{}
	for _, entry := range entries {
		for _, sighting := range In(entry) {
			at, known := places[sighting.Indicator]
			if !known {
				places[sighting.Indicator] = len(table)
				table = append(table, Seen{sighting, []string{entry.ID}, []string{entry.Target.SHA256}})
				continue
			}
			table[at].add(sighting, entry)
		}
	}
	table.spreadRecipients()
	return table
}

func (s *Seen) add(sighting ioc.Sighting, entry ledger.Entry) {
	if sighting.Basis.Outweighs(s.Basis) || s.Role == "" && sighting.Role != "" && !s.Basis.Outweighs(sighting.Basis) {
		s.Entries = distinct.Append([]string{entry.ID}, s.Entries...)
	}
	s.Entries = distinct.Append(s.Entries, entry.ID)
	s.Entries = s.Entries[:min(len(s.Entries), mostEntries)]
	s.Files = distinct.Append(s.Files, entry.Target.SHA256)
	s.Sighting = s.With(sighting)
}

// spreadRecipients gives the recipient all that is under its hosts, in whichever file that stands.
func (t Table) spreadRecipients() {
	hosts := t.recipientHosts()
	for i := range t {
		if isUnder(ioc.Host(t[i].Indicator), hosts) {
			t[i].Role = ioc.Recipient
		}
	}
}

func (t Table) recipientHosts() (hosts []string) {
	for _, seen := range t {
		if seen.Role == ioc.Recipient && seen.Type != ioc.Email && seen.Type != ioc.URL {
			hosts = append(hosts, seen.Value)
		}
	}
	return hosts
}

func isUnder(host string, domains []string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) })
}

// Find returns what is known of a value, which need not have been sighted in that form.
func (t Table) Find(indicator ioc.Indicator) Seen {
	for _, seen := range t {
		if seen.Type == indicator.Type && strings.EqualFold(seen.Value, indicator.Value) {
			return seen
		}
	}
	unlisted := Seen{Sighting: ioc.Sighting{Indicator: indicator}}
	if isUnder(ioc.Host(indicator), t.recipientHosts()) {
		unlisted.Role = ioc.Recipient
	}
	return unlisted
}
