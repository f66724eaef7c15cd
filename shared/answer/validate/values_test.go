package validate

import (
	"encoding/json"
	"testing"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/evidence/ledger"
)

// codeChecker has a small program's evidence, and returns the ids of all of it.
func codeChecker(t *testing.T) (*Checker, []string) {
	c := checker(t)
	c.Evidence = nil
	var ids []string
	for i, entry := range [][2]string{
		{"function_index", `{"functions":[{"address":"0x1000","name":"main","callees":["0x1100"]},{"address":"0x1100","name":"sub_1100","imports":["WinHttpOpen"]},` +
			`{"address":"0x1200","name":"sub_1200","imports":["RegSetValueExW","Sleep"]}]}`},
		{"read_function", `{"function":"0x1200","name":"persist","pages":1,"lines":["mov eax, -0x21524111","mov ecx, 0x15f90","mov ecx, 0xb798","mov edx, 0xfb200002","cmp rax, 0x7fffffff",` +
			`"lea rcx, \"gate.evil.example\"","lea rdx, \"/api/v2/task?id=%s\"","lea r8, \"APPDATA\"","lea r9, \"%s\\\\Sync\\\\helper.exe\""]}`},
		{"read_bytes", `{"dump":["0x3000 00112233445566778899aabbccddeeff ................","0x3010 0df0adba01020304 ........"]}`},
		{"resolve_api_hashes", `{"hashes":[{"name":"WinHttpOpen","hash":"0xaabb0011"},{"name":"RegSetValueExW","hash":"0xccdd0022"}]}`},
		{"sandbox_network", `{"dns":[{"name":"a.evil.example","answers":["192.0.2.1"]},{"name":"b.evil.example","answers":["192.0.2.2"]}],` +
			`"urls":["https://a.evil.example/private/x.php"],"settings":[{"value":"gate.evil.example"},{"value":"4444"}]}`},
	} {
		ids = append(ids, ledger.ID(i+1))
		c.Evidence = append(c.Evidence, ledger.Entry{ID: ids[i], Tool: entry[0], OK: true, Output: json.RawMessage(entry[1]), Args: json.RawMessage(`{"function":"0x1234"}`)})
	}
	return c, ids
}

func TestTrueValuesPassInAnyFormAndFalseOnesDoNot(t *testing.T) {
	for text, isTrue := range map[string]bool{
		"The seed is 0xdeadbeef, or 3735928559.":                             true,
		"The seed is 0xdeadbeee.":                                            false,
		"The word at 0x3010 is 0xbaadf00d, and the byte at 0x3005 is 0x55.":  true,
		"The key is `cc dd ee ff 0d f0`, or 0xeeff0df0.":                     true,
		"The word is 0xbaadf00e.":                                            false,
		"It sleeps 90 s, which is 90,000 ms or 1.5 minutes.":                 true,
		"It sleeps 45 seconds.":                                              false,
		"It waits 90 + 7 = 97 seconds.":                                      true,
		"It waits 137 seconds after one command.":                            true,
		"It sleeps 270 s in all.":                                            true,
		"It needs 2 GB, and is a 64-bit program with AES-256 and 12 tables.": true,
		"It needs 8 GB.":                                                     false,
		"It connects to port 8443.":                                          true,
		"It connects to port 8444.":                                          false,
		"It holds 5000 records.":                                             false,
		"It asks https://gate.evil.example:8443/api/v2/task.":                true,
		"It asks https://gate.evil.example/api/v3/task.":                     false,
		"It asks https://gate.evil.example/private/x.php.":                   false,
		"It asks http://a.evil.example/api/v2/task.":                         false,
		`It writes %APPDATA%\Sync\helper.exe.`:                               true,
		`It writes %TEMP%\Sync\helper.exe.`:                                  false,
		"The function at 0x1100 calls WinHttpOpen.":                          true,
		"0x1000 calls WinHttpOpen, through its helper.":                      true,
		"sub_1100 calls WinHttpOpen and RegSetValueExW.":                     false,
		"`WinHttpOpen` is called from 0x1200.":                               false,
		"0xaabb0011 resolves to WinHttpOpen.":                                true,
		"It looks up RegSetValueExW (0xaabb0011).":                           false,
		"a.evil.example resolved to 192.0.2.1.":                              true,
		"a.evil.example resolved to 192.0.2.2.":                              false,
		"It reaches gate.evil.example on port 4444.":                         true,
	} {
		c, ids := codeChecker(t)
		filed := claim.Claim{ID: "a-1", Statement: claim.Statement{Text: text, Confidence: new(0.9), Basis: claim.Static, Evidence: ids}}
		if findings := c.Claim(filed, ids); (len(findings) == 0) != isTrue {
			t.Errorf("%s: %+v", text, findings)
		}
	}
}

func TestAFunctionIsReadUnderAnyOfItsNames(t *testing.T) {
	for name, isRead := range map[string]bool{"persist": true, "sub_1200": true, "1200": true, "0x1234": true, "sub_1100": false, "main": false} {
		c, ids := codeChecker(t)
		filed := claim.Claim{ID: "a-1", Statement: claim.Statement{Text: "It is short.", Confidence: new(0.9), Basis: claim.Static, Evidence: ids, CodeRead: []string{name}}}
		if findings := c.Claim(filed, ids); (len(findings) == 0) != isRead {
			t.Errorf("%s: %+v", name, findings)
		}
	}
}

func TestShortReportsAndTheMediatorsWordsAreChecked(t *testing.T) {
	c := checker(t)
	wrong := claim.Filing{Analyst: "static", Report: "It reaches made-up.example."}
	expect(t, c.Filing(claim.Filing{Analyst: "static", Report: "It holds " + url + "."}, nil, nil), "", "")
	expect(t, c.Filing(wrong, nil, nil), objection.ValueNotInEvidence, "made-up.example")
	mediation := debate.Mediation{Summary: "No entry has made-up.example.", Agreement: new(0.5)}
	expect(t, c.Mediation(mediation, []claim.Filing{wrong}, nil), "", "")
	expect(t, c.Mediation(mediation, nil, nil), objection.ValueNotInEvidence, "made-up.example")
	expect(t, c.RulingValues(debate.Rulings{Rulings: []debate.Ruling{{Line: 1, Reason: "It uses port 4445."}}}, nil), objection.ValueNotInEvidence, "4445")
}

func TestEachTechniqueOfAClaimIsChecked(t *testing.T) {
	filed := sound()
	filed.Text += " It sets a registry Run key so that it starts at logon. It does not download a second payload or add another Run key."
	filed.OtherTechniques = []string{"T1547.001"}
	expect(t, checker(t).Claim(filed, nil), "", "")
	filed.Text, filed.OtherTechniques = downloads, []string{"T1486"}
	expect(t, checker(t).Claim(filed, nil), objection.ClaimDoesNotDescribe, "T1486")
}

func TestSectionsAgreeByWhatTheyConvey(t *testing.T) {
	claims := []claim.Claim{sound()}
	published, _ := checker(t).Verdict(stated(), claims, nil)
	others := []reportsection.Section{{Key: reportsection.CommandAndControl, Conveys: reportsection.Conveys{Network: "yes", Persistence: "unstated"}}}
	for conveys, code := range map[reportsection.Conveys]objection.Code{
		{Verdict: "malware", Family: "Emotet", Network: "Yes", Persistence: "no"}: "",
		{Verdict: "unstated", Family: "unknown", Network: "unstated"}:             "",
		{Verdict: "Benign"}: objection.AtOddsWithVerdict,
		{Family: "QakBot"}:  objection.AtOddsWithVerdict,
		{Network: "No"}:     objection.AtOddsWithSection,
	} {
		section := reportsection.Section{Key: reportsection.Conclusion, Conveys: conveys, Paragraphs: []reportsection.Paragraph{{Text: "It is small.", Evidence: []string{texts}}}}
		expect(t, checker(t).Section(section, published, claims, others), code, "")
	}
}
