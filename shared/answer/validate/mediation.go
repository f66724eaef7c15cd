package validate

import (
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/objection"
)

// Mediation checks the mediator's lines against the filings that it was shown and the entries that it read.
func (c *Checker) Mediation(mediation debate.Mediation, filings []claim.Filing, read []string) []objection.Finding {
	var findings []objection.Finding
	if !inUnitRange(mediation.Agreement) {
		findings = append(findings, objection.AgreementOutOfRange.About("", "Give agreement_confidence as a number from 0 to 1."))
	}
	var analysts []string
	var claims []claim.Claim
	for _, filing := range filings {
		analysts, claims = append(analysts, filing.Analyst), append(claims, filing.InForce()...)
	}
	findings = append(findings, c.mediatorsValues("summary", mediation.Summary, filings)...)
	for i, line := range mediation.Lines {
		subject := lineName(i + 1)
		findings = slices.Concat(findings,
			lineParties(subject, line, analysts, claims),
			c.lineEntries(subject, line, read),
			c.mediatorsValues(subject, line.Contradiction+"\n"+line.Why, filings),
		)
	}
	return findings
}

// mediatorsValues lets the mediator repeat an analyst's value, since it may be disputing that very one.
func (c *Checker) mediatorsValues(subject, text string, filings []claim.Filing) []objection.Finding {
	var said []string
	for _, filing := range filings {
		said = append(said, filing.Report)
		for _, filed := range filing.Claims {
			said = append(said, filed.Text)
		}
	}
	var findings []objection.Finding
	for _, message := range c.unknown(text, said...) {
		findings = append(findings, objection.ValueNotInEvidence.About(subject, "%s", message))
	}
	return findings
}

// RulingValues checks the values in the mediator's reasons.
func (c *Checker) RulingValues(rulings debate.Rulings, filings []claim.Filing) []objection.Finding {
	var findings []objection.Finding
	for _, ruling := range rulings.Rulings {
		findings = append(findings, c.mediatorsValues(lineName(ruling.Line), ruling.Reason, filings)...)
	}
	return findings
}

func lineName(number int) string { return fmt.Sprintf("line %d", number) }

func lineParties(subject string, line debate.Line, analysts []string, claims []claim.Claim) []objection.Finding {
	var findings []objection.Finding
	if isBlank(line.Contradiction) || isBlank(line.Why) || len(line.Claims)+len(line.Entries) == 0 {
		findings = append(findings, objection.LineIncomplete.About(subject, "Say what the contradiction is and why it does or does not block, and name the claims or entries in it."))
	}
	if line.Blocking && len(line.Analysts) == 0 {
		findings = append(findings, objection.LineUnknownAnalyst.About(subject, "The line blocks and names nobody to answer it. Name one of %s.", strings.Join(analysts, ", ")))
	}
	for _, analyst := range line.Analysts {
		if !slices.Contains(analysts, analyst) {
			findings = append(findings, objection.LineUnknownAnalyst.About(subject, "No analyst %s has filed. Name one of %s.", quote(analyst), strings.Join(analysts, ", ")))
		}
	}
	for _, id := range line.Claims {
		if _, found := claim.Find(claims, id); !found {
			findings = append(findings, objection.LineUnknownClaim.About(subject, "No claim %s is in force. Use the ids that you were shown.", quote(id)))
		}
	}
	return findings
}

func (c *Checker) lineEntries(subject string, line debate.Line, read []string) []objection.Finding {
	var findings []objection.Finding
	for _, id := range line.Entries {
		if _, found := c.Evidence.Get(id); !found {
			findings = append(findings, objection.LineUnknownEntry.About(subject, "There is no entry %s; the ledger ends at %s. Cite one that exists.", quote(id), c.lastID()))
		} else if line.Blocking && !slices.Contains(read, id) {
			findings = append(findings, objection.LineEntryNotRead.About(subject, "The line blocks on %s, which you did not read. Read it with read_entry, and keep the line only if it holds.", id))
		}
	}
	return findings
}

// Rulings checks that each line that still blocks has one ruling, and no other line has any.
func Rulings(rulings debate.Rulings, blocking []debate.NumberedLine) []objection.Finding {
	var findings []objection.Finding
	counts := map[int]int{}
	for _, ruling := range rulings.Rulings {
		counts[ruling.Line]++
		if !slices.ContainsFunc(blocking, func(line debate.NumberedLine) bool { return line.Number == ruling.Line }) {
			findings = append(findings, objection.RulingMismatch.About(lineName(ruling.Line), "No such line blocks. Rule only on the lines that you were shown."))
		}
	}
	for _, line := range blocking {
		if counts[line.Number] != 1 {
			findings = append(findings, objection.RulingMismatch.About(lineName(line.Number), "The line has %d rulings. Give it one.", counts[line.Number]))
		}
	}
	return findings
}
