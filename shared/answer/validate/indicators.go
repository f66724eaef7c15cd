package validate

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/evidence/sightings"
	"tribunal/shared/ioc"
	"tribunal/shared/text/literal"
)

func (c *Checker) indicators(name string, stated verdict.Stated, published *verdict.Published) []objection.Finding {
	if len(stated.Indicators) == 0 {
		return nil
	}
	var findings []objection.Finding
	table := sightings.Gather(c.Evidence)
	for _, indicator := range stated.Indicators {
		indicator.Indicator = plain(indicator.Indicator)
		seen := table.Find(indicator.Indicator)
		if problem := cmp.Or(c.indicator(name, indicator), c.bystander(indicator, seen)); problem != nil {
			findings = append(findings, *problem)
			published.DroppedIndicators = append(published.DroppedIndicators, dropped(*problem))
			continue
		}
		if slices.ContainsFunc(published.Indicators, func(earlier verdict.Indicator) bool { return earlier.Indicator == indicator.Indicator }) {
			continue
		}
		if indicator.ServesAs != "" && !slices.Contains(ioc.Roles, indicator.ServesAs) {
			findings = append(findings, objection.IndicatorRole.About(indicator.Value,
				"%s is no role. Use download_source, command_server, server, link, contact, sender, sender_relay or marker, or leave it out.", quote(string(indicator.ServesAs))))
			indicator.ServesAs = ""
		}
		if indicator.ServesAs == "" && !seen.Role.IsBystander() {
			indicator.ServesAs = seen.Role
		}
		basis := c.basisOf(indicator, seen)
		published.Indicators = append(published.Indicators, verdict.Indicator{StatedIndicator: indicator, Observed: basis == ioc.Observed, Basis: basis})
	}
	// A value that the judge listed twice is published if either listing holds.
	published.DroppedIndicators = slices.DeleteFunc(published.DroppedIndicators, func(gone verdict.Dropped) bool {
		return slices.ContainsFunc(published.Indicators, func(kept verdict.Indicator) bool { return kept.Value == gone.ID })
	})
	return findings
}

func (c *Checker) indicator(name string, stated verdict.StatedIndicator) *objection.Finding {
	if name == verdict.Benign {
		return new(objection.MalwareUnderBenign.About(stated.Value, "A Benign file has no indicators of compromise. Leave it out, or change the verdict."))
	}
	if err := ioc.Valid(stated.Indicator); err != nil {
		return new(objection.IndicatorMalformed.About(stated.Value, "%v. Mend its type or its value; the types are %s.", err, strings.Join(ioc.Types, ", ")))
	}
	if reason := ioc.Infrastructure(stated.Indicator); reason != "" {
		return new(objection.IndicatorInfrastructure.About(stated.Value, "Blocking it would harm others (%s). Leave it out.", reason))
	}
	if messages := c.unsupported([]literal.Value{literal.Of(stated.Indicator)}, stated.Evidence); len(messages) > 0 {
		return new(objection.IndicatorNotInEvidence.About(stated.Value, "%s", messages[0]))
	}
	return nil
}

// basisOf is what the cited entries bear out. A configuration that a sandbox extracted was read, and not seen in use.
func (c *Checker) basisOf(stated verdict.StatedIndicator, seen sightings.Seen) ioc.Basis {
	basis := ioc.Held
	for _, entry := range c.usable(stated.Evidence) {
		own := ioc.Held
		switch {
		case !c.holds(entry, literal.Of(stated.Indicator)):
		case entry.Tool == "sandbox_signatures":
			own = ioc.Configuration
		case c.observes(entry):
			own = ioc.Observed
		case seen.Basis == ioc.Observed:
			own = sightings.Gather([]ledger.Entry{entry}).Find(stated.Indicator).Basis
		default:
			own = seen.Basis
		}
		if own.Outweighs(basis) {
			basis = own
		}
	}
	return basis
}

// bystander keeps others' addresses from being blocked. But for the recipient's, their roles come from where they stand
// in the file, so an analyst who looked closer may know better.
func (c *Checker) bystander(stated verdict.StatedIndicator, seen sightings.Seen) *objection.Finding {
	lookedCloser := slices.ContainsFunc(c.usable(stated.Evidence), func(entry ledger.Entry) bool {
		return entry.Agent != ledger.Pipeline && c.holds(entry, literal.Of(stated.Indicator))
	})
	switch {
	case stated.ServesAs.IsBystander():
		return new(objection.IndicatorOfBystander.About(stated.Value, "You give its role as %s, which nobody should block. Leave it out.", stated.ServesAs))
	case seen.Role == ioc.Recipient:
		return new(objection.IndicatorOfBystander.About(stated.Value, "The mail's headers put it on the recipient's side. Leave it out."))
	case seen.Role.IsBystander() && !lookedCloser:
		return new(objection.IndicatorOfBystander.About(stated.Value,
			"%s gives its role as %s. Leave it out, or cite an entry in which an analyst read its hostile use.", seen.Entries[0], seen.Role.Words()))
	}
	return nil
}
