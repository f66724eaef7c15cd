package finished

import (
	"slices"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/ioc"
	"tribunal/shared/tools"
)

// The bases of a statement, in the words of the report and the exports.
const (
	Observed     = "observed"
	ReadFromFile = "read from the file"
	// UsedByCode and InConfiguration say more of an indicator that was not observed.
	UsedByCode      = "used by code"
	InConfiguration = "in configuration"
	// Inferred is not marked as observed, and cites no entry that read the file.
	Inferred = "inferred"
	// Unconfirmed is marked as observed, and cites no entry from a sandbox report or a capture.
	Unconfirmed = "unconfirmed"
)

// lookUps answer from what others know, and never see the file's bytes.
var lookUps = []string{"attack_lookup", tools.FileReport}

// Observes reports whether an entry is from a sandbox report or a capture.
func (d Run) Observes(entry ledger.Entry) bool { return slices.Contains(d.Observers, entry.Tool) }

// BasisOf says how an indicator is known.
func (d Run) BasisOf(indicator verdict.Indicator) string {
	switch indicator.Basis {
	case ioc.UsedByCode:
		return UsedByCode
	case ioc.Configuration:
		return InConfiguration
	default:
		return d.Basis(indicator.Observed, indicator.Evidence)
	}
}

// Basis says how a statement is known, and never more than the entries that it cites bear out.
func (d Run) Basis(markedObserved bool, cited []string) string {
	cites := func(kind func(ledger.Entry) bool) bool {
		return slices.ContainsFunc(cited, func(id string) bool {
			entry, _ := d.Evidence.Get(id)
			return entry.OK && kind(entry)
		})
	}
	switch {
	case markedObserved && cites(d.Observes):
		return Observed
	case markedObserved:
		return Unconfirmed
	case cites(func(entry ledger.Entry) bool { return !d.Observes(entry) && !slices.Contains(lookUps, entry.Tool) }):
		return ReadFromFile
	}
	return Inferred
}
