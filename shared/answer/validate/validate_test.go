package validate

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/attack"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/ioc"
	"tribunal/shared/sample"
)

const (
	header, texts, broken, code, traffic, lookup = "ev_0001", "ev_0002", "ev_0003", "ev_0004", "ev_0005", "ev_0006"

	url       = "http://gate.evil.example/a.bin"
	downloads = "It downloads a further payload file from " + url + "."
)

func checker(t *testing.T, platforms ...string) *Checker {
	table, err := attack.Load("")
	if err != nil {
		t.Fatal(err)
	}
	c := &Checker{Attack: table, Observers: []string{"sandbox_network"}}
	for _, platform := range append(platforms, sample.Windows)[:max(1, len(platforms))] {
		c.Files = append(c.Files, sample.Sample{Identity: sample.Identity{Platform: platform}})
	}
	for i, entry := range [][2]string{
		{"pe_info", `{"image_base":"0x400000","imports":["URLDownloadToFileW"]}`},
		{"strings", `{"strings":["` + url + `","win_emotet_v4","10.0.0.8","www.microsoft.com","other.evil.example"]}`},
		{"capa", ""},
		{"read_function", `{"function":"0x1a40","lines":["call 0x2000"]}`},
		{"sandbox_network", `{"hosts":["gate.evil.example"]}`},
		{"attack_lookup", `{"software":"QakBot"}`},
	} {
		c.Evidence = append(c.Evidence, ledger.Entry{ID: ledger.ID(i + 1), Tool: entry[0], OK: entry[1] != "", Output: json.RawMessage(entry[1]), Args: json.RawMessage(`{"text":"asked.example"}`)})
	}
	return c
}

// expect demands exactly one finding, of the code and with the words, or none if the code is empty.
func expect(t *testing.T, findings []objection.Finding, code objection.Code, words string) {
	t.Helper()
	if code == "" && len(findings) == 0 || len(findings) == 1 && findings[0].Code == code && strings.Contains(findings[0].Message, words) {
		return
	}
	t.Errorf("want %q with %q, got %+v", code, words, findings)
}

func sound() claim.Claim {
	return claim.Claim{ID: "static-1", Analyst: "static", Statement: claim.Statement{Text: downloads, Confidence: new(0.8), Evidence: []string{texts}, Basis: "static", Technique: "T1105"}}
}

func TestClaims(t *testing.T) {
	plain := func(text string, evidence ...string) func(*claim.Claim) {
		return func(c *claim.Claim) { c.Text, c.Technique, c.Evidence = text, "", evidence }
	}
	for _, c := range []struct {
		code   objection.Code
		words  string
		change func(*claim.Claim)
	}{
		{"", "", func(*claim.Claim) {}},
		{"", "", plain("It fetches hxxp://GATE[.]evil[.]example/a.bin with URLDownloadToFile.", header, texts)},
		{"", "", func(c *claim.Claim) {
			plain("The disassembly of sub_401A40 shows a call.", code)(c)
			c.CodeRead = []string{"0x401a40"}
		}},
		{"", "", func(c *claim.Claim) { plain("It contacted gate.evil.example.", traffic)(c); c.Basis = "Observed" }},
		{"", "", plain("It imports little, with no LoadLibraryA or GetProcAddress and no network API.", header)},
		{"", "", plain("It does not import \"VirtualAllocEx\", `WriteProcessMemory`, or CreateRemoteThread.", header)},
		{"", "", plain("It imports neither LoadLibraryA nor GetProcAddress; WinExec and OpenProcess are also absent.", header)},
		{"", "", plain("It has no process-injection APIs such as VirtualAllocEx.", header)},
		{objection.ValueNotInEvidence, "OpenProcess", plain("It calls OpenProcess, but WinExec is absent.", header)},
		{"", "", plain("It never calls ptrace or execve, and has no calls to OpenProcess.", header)},
		{objection.ValueNotInEvidence, "It is in ev_0001", plain("It does not import URLDownloadToFileW.", texts)},
		{objection.ValueNotInEvidence, "OpenProcess", plain("It has no VirtualAlloc and calls OpenProcess.", header)},
		{objection.ValueNotInEvidence, "OpenProcess", plain("It has no VirtualAlloc, and uses URLDownloadToFileW and OpenProcess.", header)},
		{objection.ValueNotInEvidence, "OpenProcess", plain("It is not signed and imports OpenProcess.", header)},
		{objection.ValueNotInEvidence, "OpenProcess", plain("It does not import OpenProcess, but finds OpenProcess by hash.", header)},
		{objection.ClaimWithoutConfidence, "", func(c *claim.Claim) { c.Confidence = nil }},
		{objection.ConfidenceOutOfRange, "85", func(c *claim.Claim) { c.Confidence = new(85.0) }},
		{objection.EmptyClaim, "", plain(" ", texts)},
		{objection.NoCitation, "", plain("It is small.")},
		{objection.UnknownEntry, "ends at ev_0006", plain("It is small.", "ev_0042")},
		{objection.FailedEntry, "capa", plain("It is small.", broken)},
		{objection.CodeNotRead, "", plain("The decompiled code shows a loop.", texts)},
		{objection.CodeNotRead, "0x2000", func(c *claim.Claim) { plain("It loops.", code)(c); c.CodeRead = []string{"0x2000"} }},
		{objection.UnknownBasis, "", func(c *claim.Claim) { c.Basis = "hunch" }},
		{objection.ObservedWithoutSandbox, "", func(c *claim.Claim) { c.Basis = claim.Observed }},
		{objection.ValueNotInEvidence, "It is in ev_0001 (pe_info)", plain("It calls URLDownloadToFileW.", texts)},
		{objection.ValueNotInEvidence, "No entry holds it", plain("It names asked.example.", texts)},
		{objection.ValueNotInEvidence, "x.example", func(c *claim.Claim) { c.Indicators = []ioc.Indicator{{Type: ioc.Domain, Value: "x.example"}} }},
		{objection.MalformedClaimIndicator, "", func(c *claim.Claim) { c.Indicators = []ioc.Indicator{{Type: ioc.IPv4, Value: "gate.evil.example"}} }},
		{objection.UnknownTechnique, "T1059.00", func(c *claim.Claim) { c.Technique = "T1059.099" }},
		{objection.RevokedTechnique, "T1059.001", func(c *claim.Claim) { c.Technique = "T1086" }},
		{objection.PlatformMismatch, "", func(c *claim.Claim) { c.Technique = "T1053.003" }},
		{objection.ClaimDoesNotDescribe, "", func(c *claim.Claim) { c.Text, c.Technique = "It runs a buffer on a new thread of its own.", "T1055" }},
		{objection.AbsenceClaim, "", func(c *claim.Claim) { c.Text, c.Technique = "No process injection was seen.", "T1055" }},
	} {
		filed := sound()
		c.change(&filed)
		expect(t, checker(t).Claim(filed, []string{code}), c.code, c.words)
	}
}

func TestCodeThatAnotherAnalystReadWasNotRead(t *testing.T) {
	filed := sound()
	filed.Evidence, filed.CodeRead = []string{texts, code}, []string{"0x1a40"}
	expect(t, checker(t).Claim(filed, nil), objection.CodeNotRead, "")
}

func TestAFilingKeepsOnlyItsOwnClaims(t *testing.T) {
	filing, unknown := claim.File("static", nil, claim.Answer{Keep: []string{"network-1"}})
	expect(t, checker(t).Filing(filing, unknown, nil), objection.UnknownOwnClaim, "network-1")
}

func TestATechniqueMayBeThatOfAFileInside(t *testing.T) {
	filed := sound()
	filed.Text, filed.Technique = "The app reads the user's SMS messages.", "T1636.004"
	expect(t, checker(t, sample.Neutral).Claim(filed, nil), objection.PlatformMismatch, "")
	expect(t, checker(t, sample.Neutral, sample.Android).Claim(filed, nil), "", "")
}

func TestMediation(t *testing.T) {
	filings := []claim.Filing{{Analyst: "static", Claims: []claim.Claim{sound()}}}
	for _, c := range []struct {
		code   objection.Code
		change func(*debate.Mediation, *debate.Line)
	}{
		{"", func(*debate.Mediation, *debate.Line) {}},
		{"", func(_ *debate.Mediation, l *debate.Line) { l.Entries, l.Blocking = []string{header}, false }},
		{objection.LineEntryNotRead, func(_ *debate.Mediation, l *debate.Line) { l.Entries = []string{header} }},
		{objection.LineUnknownEntry, func(_ *debate.Mediation, l *debate.Line) { l.Entries = []string{"ev_0099"} }},
		{objection.LineUnknownAnalyst, func(_ *debate.Mediation, l *debate.Line) { l.Analysts = []string{"oracle"} }},
		{objection.LineUnknownAnalyst, func(_ *debate.Mediation, l *debate.Line) { l.Analysts = nil }},
		{objection.LineUnknownClaim, func(_ *debate.Mediation, l *debate.Line) { l.Claims = []string{"static-9"} }},
		{objection.LineIncomplete, func(_ *debate.Mediation, l *debate.Line) { l.Why = "" }},
		{objection.AgreementOutOfRange, func(m *debate.Mediation, _ *debate.Line) { m.Agreement = nil }},
	} {
		mediation := debate.Mediation{Agreement: new(0.5), Lines: []debate.Line{
			{Contradiction: "Not so.", Analysts: []string{"static"}, Claims: []string{"static-1"}, Entries: []string{texts}, Blocking: true, Why: "It matters."},
		}}
		c.change(&mediation, &mediation.Lines[0])
		expect(t, checker(t).Mediation(mediation, filings, []string{texts}), c.code, "")
	}
}

func TestRulings(t *testing.T) {
	blocking := []debate.NumberedLine{{Number: 2}}
	expect(t, Rulings(debate.Rulings{Rulings: []debate.Ruling{{Line: 2}}}, blocking), "", "")
	expect(t, Rulings(debate.Rulings{}, blocking), objection.RulingMismatch, "0 rulings")
	expect(t, Rulings(debate.Rulings{Rulings: []debate.Ruling{{Line: 1}, {Line: 2}}}, blocking), objection.RulingMismatch, "No such line")
}

func stated() verdict.Stated {
	return verdict.Stated{
		Verdict: "malware", Confidence: new(0.9), Severity: "high", Category: "downloader", Rationale: downloads, Evidence: []string{texts}, Advice: "Block it.",
		Family: "Geodo", FamilyConfidence: new(0.6), Techniques: []verdict.StatedTechnique{{ID: "T1105", Claims: []string{"static-9", "static-1"}}},
		Indicators: []verdict.StatedIndicator{{Indicator: ioc.Indicator{Type: ioc.Domain, Value: "gate[.]evil[.]example"}, Evidence: []string{traffic}}},
	}
}

func TestASoundVerdictIsPublishedWhole(t *testing.T) {
	published, findings := checker(t).Verdict(stated(), []claim.Claim{sound()}, nil)
	expect(t, findings, "", "")
	if published.Name() != verdict.Malware || published.Family.Name != "Geodo" || !slices.Contains(published.Family.Aliases, "Emotet") {
		t.Errorf("an alias must count as the family's name, and stay as it was stated: %+v", published.Family)
	}
	if technique, indicator := published.Techniques[0], published.Indicators[0]; !slices.Equal(technique.Claims, []string{"static-1"}) || technique.Observed || !indicator.Observed || indicator.Value != "gate.evil.example" {
		t.Errorf("%+v, %+v", technique, indicator)
	}
}

func TestWhatIsStatedInTwoSpellingsIsPublishedOnceInTheUsualOne(t *testing.T) {
	said := stated()
	said.Severity = "High"
	said.Techniques = append(said.Techniques, verdict.StatedTechnique{ID: " t1105", Claims: []string{"static-1"}})
	said.Indicators = append(said.Indicators, verdict.StatedIndicator{Indicator: said.Indicators[0].Indicator, Evidence: []string{header}})
	published, _ := checker(t).Verdict(said, []claim.Claim{sound()}, nil)
	if published.Severity != "high" || len(published.Techniques) != 1 || len(published.Indicators) != 1 || len(published.DroppedIndicators) != 0 {
		t.Errorf("%+v", published)
	}
}

func TestVerdict(t *testing.T) {
	benign := func(s *verdict.Stated) {
		s.Verdict, s.Severity, s.Family, s.Indicators, s.NotSeen = "Benign", "none", "", nil, "The archive stayed locked."
	}
	indicator := func(kind, value string) func(*verdict.Stated) {
		return func(s *verdict.Stated) {
			s.Indicators = []verdict.StatedIndicator{{Indicator: ioc.Indicator{Type: kind, Value: value}, Evidence: []string{texts}}}
		}
	}
	for _, c := range []struct {
		code    objection.Code
		dropped bool
		change  func(*verdict.Stated)
	}{
		{"", false, benign},
		{"", false, func(s *verdict.Stated) { s.Family = "unknown" }},
		{objection.IndicatorRole, false, func(s *verdict.Stated) { s.Indicators[0].ServesAs = "villain" }},
		{objection.BadSupersession, false, func(s *verdict.Stated) { s.Superseded = []verdict.Superseded{{Claim: "static-1", By: "static-1"}} }},
		{objection.UnknownVerdict, false, func(s *verdict.Stated) { s.Verdict = "Bad" }},
		{objection.VerdictConfidence, false, func(s *verdict.Stated) { s.Confidence = new(1.5) }},
		{objection.VerdictSeverity, false, func(s *verdict.Stated) { s.Severity = "dire" }},
		{objection.VerdictSeverity, false, func(s *verdict.Stated) { benign(s); s.Severity = "high" }},
		{objection.VerdictIncomplete, false, func(s *verdict.Stated) { s.Category = "" }},
		{objection.VerdictCitation, false, func(s *verdict.Stated) { s.Evidence = append(s.Evidence, broken) }},
		{objection.VerdictValue, false, func(s *verdict.Stated) { s.Rationale = "It calls CreateRemoteThread." }},
		{"", false, func(s *verdict.Stated) { s.Advice = "Block gate[.]evil[.]example. Do not block www.microsoft.com." }},
		{objection.VerdictValue, false, func(s *verdict.Stated) { s.Advice = "Block gate.evi1.example." }},
		{objection.UnpublishedIndicator, false, func(s *verdict.Stated) { s.Advice = "Block www.microsoft.com at the proxy." }},
		{objection.FamilyConfidence, false, func(s *verdict.Stated) { s.FamilyConfidence = nil }},
		{objection.FamilyUnsupported, true, func(s *verdict.Stated) { s.Family, s.FamilyEvidence = "QakBot", []string{lookup} }},
		{objection.FamilyUnsupported, true, func(s *verdict.Stated) { s.Family = "Mote" }},
		{objection.MalwareUnderBenign, true, func(s *verdict.Stated) { benign(s); s.Family = "Emotet" }},
		{objection.MalwareUnderBenign, true, func(s *verdict.Stated) { benign(s); indicator(ioc.URL, url)(s) }},
		{objection.IndicatorNotInEvidence, true, indicator(ioc.Domain, "elsewhere.example")},
		{objection.IndicatorInfrastructure, true, indicator(ioc.IPv4, "10.0.0.8")},
		{objection.IndicatorInfrastructure, true, indicator(ioc.Domain, "www.microsoft.com")},
		{objection.IndicatorMalformed, true, indicator("colour", url)},
		{objection.TechniqueWithoutClaim, true, func(s *verdict.Stated) { s.Techniques[0].Claims = nil }},
		{objection.ClaimDoesNotDescribe, true, func(s *verdict.Stated) { s.Techniques[0].ID = "T1486" }},
		{objection.PlatformMismatch, true, func(s *verdict.Stated) { s.Techniques[0].ID = "T1636.004" }},
	} {
		s := stated()
		c.change(&s)
		published, findings := checker(t).Verdict(s, []claim.Claim{sound()}, nil)
		expect(t, findings, c.code, "")
		if dropped := published.DroppedFamily != nil || len(published.DroppedTechniques)+len(published.DroppedIndicators) > 0; dropped != c.dropped {
			t.Errorf("%s: %+v", c.code, published)
		}
	}
}

func TestALookUpOfATechniqueIsNoEvidenceOfIt(t *testing.T) {
	behind := sound()
	behind.Evidence = []string{lookup}
	_, findings := checker(t).Verdict(stated(), []claim.Claim{behind}, nil)
	expect(t, findings, objection.TechniqueWithoutClaim, "cites no evidence")
}

func TestAWithdrawnClaimThatIsKeptIsAFinding(t *testing.T) {
	earlier := []claim.Filing{{Claims: []claim.Claim{sound()}, Numbered: 1}}
	filing, unknown := claim.File("static", earlier, claim.Answer{Keep: []string{"static-1"}, Withdrawn: []claim.Withdrawal{{ID: "static-1"}}})
	expect(t, checker(t).Filing(filing, unknown, nil), objection.UnknownOwnClaim, "still stands")
}

func TestSection(t *testing.T) {
	ruled := sound()
	ruled.ID, ruled.Ruling = "static-2", &claim.Ruling{Against: true}
	claims := []claim.Claim{sound(), ruled}
	published, _ := checker(t).Verdict(stated(), claims, nil)
	others := []reportsection.Section{{Key: reportsection.CommandAndControl, Paragraphs: []reportsection.Paragraph{{Text: "It beacons to its server."}}}}
	saying := func(text string) func(*reportsection.Paragraph) {
		return func(p *reportsection.Paragraph) { p.Text = text }
	}
	for _, c := range []struct {
		code   objection.Code
		change func(*reportsection.Paragraph)
	}{
		{"", saying("The file is malicious (T1105), a variant of Emotet. " + downloads)},
		{"", saying("The address other.evil.example is a decoy. The sandbox recorded that it makes no network connections.")},
		{objection.SectionWrongEntry, func(p *reportsection.Paragraph) { p.Title = "Injection with CreateRemoteThread" }},
		{objection.MissingSection, saying(" ")},
		{objection.SectionWithoutCitation, func(p *reportsection.Paragraph) { p.Evidence = nil }},
		{objection.SectionUnknownEntry, func(p *reportsection.Paragraph) { p.Evidence = []string{"ev_0099"} }},
		{objection.SectionWrongEntry, saying("It calls URLDownloadToFileW.")},
		{objection.AtOddsWithClaims, func(p *reportsection.Paragraph) { p.Claims = []string{"static-2"} }},
		{objection.AtOddsWithLedger, func(p *reportsection.Paragraph) { p.Observed = true }},
		{objection.UnpublishedTechnique, saying("It injects (T1055).")},
		{objection.UnpublishedIndicator, saying("Block other.evil.example at the proxy.")},
		{objection.RepeatedSection, saying("It beacons to  its server.")},
	} {
		paragraph := reportsection.Paragraph{Text: "It is small.", Evidence: []string{texts}, Claims: []string{"static-1"}}
		c.change(&paragraph)
		section := reportsection.Section{Key: reportsection.Conclusion, Paragraphs: []reportsection.Paragraph{paragraph}}
		expect(t, checker(t).Section(section, published, claims, others), c.code, "")
	}
}

func TestACheckThatPanicsIsAFinding(t *testing.T) {
	expect(t, Safely(func() []objection.Finding { return new(Checker).Claim(sound(), nil) }), objection.CheckFailed, "unchecked")
}
