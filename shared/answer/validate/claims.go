package validate

import (
	"slices"
	"strings"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/objection"
	"tribunal/shared/attack"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/ioc"
	"tribunal/shared/text/lazy"
	"tribunal/shared/text/literal"
)

// codeReaders are the tools whose output is a function's code.
var codeReaders = []string{"read_function", "decompile_function", "dex_method"}

// Filing checks an analyst's claims. unknownIDs are those that claim.File could not find, and read are
// the entries that the analyst has read.
func (c *Checker) Filing(filing claim.Filing, unknownIDs, read []string) []objection.Finding {
	var findings []objection.Finding
	for _, id := range unknownIDs {
		findings = append(findings, objection.UnknownOwnClaim.About("", "You have filed no claim %s. Name only your own earlier claims in keep and withdrawn.", quote(id)))
	}
	for _, message := range slices.Concat(c.unknown(filing.Report), c.mispaired(filing.Report)) {
		findings = append(findings, objection.ValueNotInEvidence.About(claim.ReportOf(filing.Analyst), "%s", message))
	}
	for _, filed := range filing.Claims {
		if slices.ContainsFunc(filing.Withdrawn, func(w claim.Withdrawal) bool { return w.ID == filed.ID }) {
			findings = append(findings, objection.UnknownOwnClaim.About(filed.ID, "You withdraw the claim and also keep it or file it again, so it still stands. Do one or the other."))
		}
		findings = append(findings, c.Claim(filed, read)...)
	}
	return findings
}

// Correction finds the sound claims that an analyst lost by filing only those that it mended. A correction
// with no fewer claims is taken to have reworded them.
func Correction(first claim.Filing, raised []objection.Finding, second claim.Filing) []objection.Finding {
	if len(second.Claims) >= len(first.Claims) {
		return nil
	}
	var findings []objection.Finding
	for _, filed := range first.Claims {
		kept := slices.ContainsFunc(second.Claims, func(c claim.Claim) bool { return c.Text == filed.Text })
		faulted := slices.ContainsFunc(raised, func(f objection.Finding) bool { return f.Subject == filed.ID })
		withdrawn := slices.ContainsFunc(second.Withdrawn, func(w claim.Withdrawal) bool { return w.ID == filed.ID })
		if !kept && !faulted && !withdrawn {
			findings = append(findings, objection.SoundClaimLost.About(filed.ID,
				"The correction neither keeps nor withdraws this claim, so it is no longer in force: %s. List it under keep or withdrawn.", quote(filed.Text)))
		}
	}
	return findings
}

// Claim checks one claim.
func (c *Checker) Claim(filed claim.Claim, read []string) []objection.Finding {
	findings := slices.Concat(claimForm(filed), c.claimCitations(filed), c.claimCode(filed, read))
	for _, message := range c.unfounded(filed.Text, filed.Evidence, filed.Indicators...) {
		findings = append(findings, objection.ValueNotInEvidence.About(filed.ID, "%s", message))
	}
	for _, technique := range filed.Techniques() {
		if result := c.describes(filed, technique); !result.OK {
			findings = append(findings, CodeOf(result).About(filed.ID, "%s", result.Message))
		}
	}
	return findings
}

func (c *Checker) describes(filed claim.Claim, technique string) attack.Result {
	return c.onAnyPlatform(func(platform string) attack.Result { return c.Attack.Check(technique, filed.Text, platform) })
}

func claimForm(filed claim.Claim) []objection.Finding {
	var findings []objection.Finding
	if isBlank(filed.Text) {
		findings = append(findings, objection.EmptyClaim.About(filed.ID, "The claim has no text. Say what you found, or leave it out."))
	}
	switch {
	case filed.Confidence == nil:
		findings = append(findings, objection.ClaimWithoutConfidence.About(filed.ID, "The claim has no confidence, so it does not count. Give one from 0 to 1."))
	case !inUnitRange(filed.Confidence):
		findings = append(findings, objection.ConfidenceOutOfRange.About(filed.ID, "The confidence is %g. Give one from 0 to 1.", *filed.Confidence))
	}
	if !filed.IsObserved() && !strings.EqualFold(strings.TrimSpace(filed.Basis), claim.Static) {
		findings = append(findings, objection.UnknownBasis.About(filed.ID, "The basis is %s. Write observed or static.", quote(filed.Basis)))
	}
	for _, indicator := range filed.Indicators {
		if err := ioc.Valid(plain(indicator)); err != nil {
			findings = append(findings, objection.MalformedClaimIndicator.About(filed.ID, "The indicator %s: %v. Mend its type or its value.", quote(indicator.Value), err))
		}
	}
	return findings
}

// plain undoes the defanging of a network indicator, which is a way of writing it and not another value.
func plain(indicator ioc.Indicator) ioc.Indicator {
	if literal.Of(indicator).IsNetwork() {
		indicator.Value = ioc.Refang(indicator.Value)
	}
	return indicator
}

func (c *Checker) claimCitations(filed claim.Claim) []objection.Finding {
	var findings []objection.Finding
	if len(filed.Evidence) == 0 {
		findings = append(findings, objection.NoCitation.About(filed.ID, "The claim cites no entry. Give the ev_ ids that it rests on, or move it to your report."))
	}
	for _, id := range filed.Evidence {
		switch entry, found := c.Evidence.Get(id); {
		case !found:
			findings = append(findings, objection.UnknownEntry.About(filed.ID, "There is no entry %s; the ledger ends at %s. Cite an id that you were shown.", quote(id), c.lastID()))
		case !entry.OK:
			findings = append(findings, objection.FailedEntry.About(filed.ID,
				"%s (%s) gave no output, so it is no evidence. Cite another entry, or say in your report what could not be seen.", id, entry.Tool))
		}
	}
	if filed.IsObserved() && !c.anyObserved(filed.Evidence) {
		findings = append(findings, objection.ObservedWithoutSandbox.About(filed.ID,
			"The claim is marked observed, and cites no entry from a sandbox report or a capture. Cite one, or make the basis static."))
	}
	return findings
}

var saysCodeWasRead = lazy.Regexp(`(?i)\b(?:(?:disassembly|decompilation|(?:disassembled|decompiled) (?:code|function|routine|body|output))\b[^.]{0,60}\b(?:shows?|confirms?|reveals?)` +
	`|(?:I|we) (?:have )?(?:disassembled|decompiled|read the (?:code|function|routine))|(?:in|from) (?:the|its) (?:disassembly|decompilation|decompiled code)` +
	`|(?:disassembling|decompiling|reading the code of) \S+[^.]{0,40}\b(?:shows?|confirms?|reveals?))`)

func (c *Checker) claimCode(filed claim.Claim, read []string) []objection.Finding {
	code := slices.DeleteFunc(c.usable(filed.Evidence), func(entry ledger.Entry) bool {
		return !slices.Contains(codeReaders, entry.Tool) || !slices.Contains(read, entry.ID)
	})
	var findings []objection.Finding
	for _, function := range filed.CodeRead {
		if !slices.ContainsFunc(code, func(entry ledger.Entry) bool { return c.showsFunction(entry, function) }) {
			findings = append(findings, objection.CodeNotRead.About(filed.ID,
				"The claim says that you read %s, and cites no entry in which you did. Read it and cite that entry, or take it out of code_read.", quote(function)))
		}
	}
	if len(findings) == 0 && len(code) == 0 && saysCodeWasRead().MatchString(filed.Text) {
		findings = append(findings, objection.CodeNotRead.About(filed.ID,
			"The claim speaks of code that was read, and cites no entry of %s that you read. Cite one, or say only what the cited entries show.", strings.Join(codeReaders, ", ")))
	}
	return findings
}

// Reply checks an analyst's answer to a question. It may repeat the values of the question itself.
func (c *Checker) Reply(reply debate.Question, asked string) []objection.Finding {
	given := literal.NewText(asked)
	values := slices.DeleteFunc(c.stated(reply.Answer), func(value literal.Value) bool { return given.Holds(value) })
	var findings []objection.Finding
	for _, message := range c.unsupported(values, reply.Evidence) {
		findings = append(findings, objection.ValueNotInEvidence.About("answer", "%s", message))
	}
	return findings
}
