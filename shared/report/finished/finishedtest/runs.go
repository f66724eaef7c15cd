package finishedtest

import (
	"testing"

	"tribunal/shared/agent"
	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/detect"
	"tribunal/shared/ioc"
	"tribunal/shared/model"
	"tribunal/shared/report/finished"
	"tribunal/shared/run"
	"tribunal/shared/sample"
	"tribunal/shared/tools"
)

// The values that the Malware run's sample holds.
const (
	PayloadURL = "http://updates.example.com/stage2.bin"
	RunKey     = `HKCU\Software\Microsoft\Windows\CurrentVersion\Run\Updater`
)

// All returns one run of each kind by name.
func All(t testing.TB) map[string]finished.Run {
	suspicious := New(t, "tool.exe", []byte("MZ packed"))
	suspicious.Judge(verdict.Suspicious, 0.55, "It is packed.", "Run it in a sandbox.", suspicious.Entry("pe_info", tools.Facts{Summary: "A packed program."}))
	suspicious.Summary.TLP = "amber+strict"
	return map[string]finished.Run{
		"malware": Malware(t).Run, "suspicious": suspicious.Run, "benign": Benign(t).Run, "none": NoVerdict(t).Run,
		"partly read": PartlyRead(t).Run, "withheld": Withheld(t).Run, "implant": Implant(t).Run,
		"hostile": Hostile(t, "http://trap.example.com/x").Run,
	}
}

// Benign is a harmless text file.
func Benign(t testing.TB) *Builder {
	b := New(t, "notes.txt", []byte("Minutes of the meeting.\n"))
	b.Summary.Sample.Identity = sample.Identity{FileType: "text", Platform: sample.Neutral, Description: "Plain text"}
	b.Summary.TLP = "clear"
	read := b.Entry("strings", tools.Facts{Summary: "One string, and nothing notable."})
	b.Failure("unpack", tools.StatusNotApplicable, "it holds no other file", "")
	b.Judge(verdict.Benign, 0.9, "It is a short text with no command and no address.", "No action is needed.", read)
	b.Debate.Termination, b.Debate.Detail = debate.NotApplicable, "a debate needs two analysts, and 1 filed"
	return b
}

// NoVerdict is an empty file whose judge was refused, under a model with no known price.
func NoVerdict(t testing.TB) *Builder {
	b := New(t, "empty.bin", nil)
	b.Summary.Sample.Identity = sample.Identity{FileType: sample.Unknown, Platform: sample.Neutral}
	b.Summary.Label, b.Verdict.Label, b.Summary.Model, b.Summary.TLP = "", "", "openai:local", "red"
	b.Summary.Usage = finished.Usage{Spend: run.Spend{Calls: 3, Usage: model.Usage{Input: 9000, Output: 400}}, BudgetReached: true}
	b.Summary.Conversations = []finished.Conversation{{Speaker: model.Speaker{Stage: "verdict", Agent: "judge"}, Model: "openai:local", End: agent.Refused, Turns: 1, Cause: "the content filter stopped the answer"}}
	b.Failure("strings", tools.StatusFailed, "the worker ran out of time", "raise the deadline")
	b.Verdict.Unseen = []string{"strings failed: the worker ran out of time"}
	return b
}

// Malware is a downloader with a sandbox report, a child and a debate of two rounds.
func Malware(t testing.TB) *Builder {
	b := New(t, "invoice.exe", append([]byte("MZ\x00"+PayloadURL+"\x00"+RunKey+"\x00"), make([]byte, 48<<10)...))
	b.Summary.Children = []sample.Sample{{SHA256: b.Summary.Versions.Rules, Size: 812, Name: "run.ps1", Path: []string{"overlay", "run.ps1"}, Identity: sample.Identity{FileType: "powershell"}}}
	b.Entry("hashes", `{"summary":"The digests.","md5":"9e107d9d372bb6826bd81d3542a419d6","sha1":"2fd4e1c67a2d28fced849ee1bb76e7391b93eb12","ssdeep":"96:abc:def"}`)
	header := b.Entry("pe_info", `{"summary":"A 64-bit program with 3 sections and an overlay.","image_base":"0x140000000","entry":"0x1400","sections":[
		{"name":".text","offset":1024,"size":14336,"entropy":6.1,"access":"rx"},{"name":".rdata","offset":15360,"size":8192,"entropy":4.4,"access":"r"},
		{"name":".data","offset":23552,"size":512,"entropy":0.7,"access":"rw"}],"overlay":{"offset":24064,"size":25000,"entropy":7.9,"content":"zip"},
		"imports":[{"library":"urlmon.dll","functions":["URLDownloadToFileW"]}]}`)
	b.Entry("signing_info", `{"summary":"The file is not signed.","signed":false}`)
	found := b.Entry("strings", tools.Facts{Summary: "Two notable strings.", Traits: []detect.Trait{{ID: "strings.notable", Values: []string{PayloadURL, RunKey}}}})
	script := b.Entry("script_info", tools.Facts{Summary: "A script that names 203.0.113.7."}, "overlay", "run.ps1")
	b.Entry("sandbox_sections", `{"summary":"A made-up CAPE report.","format":"cape","note":"made up for a test","recorded":["processes","network"],"not_recorded":["memory"]}`)
	ran := b.Entry("sandbox_processes", `{"summary":"3 processes.","processes":[{"pid":100,"ppid":4,"name":"invoice.exe","command_line":"invoice.exe","launch":true},
		{"pid":120,"ppid":100,"name":"cmd.exe","command_line":"cmd.exe /c powershell -w hidden -f run.ps1"},{"pid":130,"ppid":120,"name":"powershell.exe","command_line":"powershell -w hidden -f run.ps1"}]}`)
	traffic := b.Entry("sandbox_network", `{"summary":"1 request.","requests":[{"host":"updates.example.com","path":"/stage2.bin"}]}`)
	b.Failure("capa", tools.StatusUnavailable, "capa is not installed", "run `tribunal engines install`")
	b.Failure("pcap_summary", tools.StatusNotApplicable, "no capture was given", "")
	b.Summary.Stages = []run.Stage{{Key: "pack", Kind: "pack", Status: run.StageDone}, {Key: "reverse", Kind: "analysis", Status: run.StageSkipped, Reason: "its condition is false: packed == true"}}

	fetches := newClaim("static", "1", `It can fetch `+PayloadURL+` with URLDownloadToFileW.`, claim.Static, "T1105", header, found)
	persists := newClaim("static", "2", `It names the key `+RunKey+`, to start at logon.`, claim.Static, "T1547.001", found)
	overstated := newClaim("dynamic", "1", "It sends files to 203.0.113.7.", claim.Observed, "T1041", script)
	spawns := newClaim("dynamic", "2", `It ran "powershell -w hidden -f run.ps1".`, claim.Observed, "T1059.001", ran)
	names := newClaim("dynamic", "3", "Its script names 203.0.113.7, which was not contacted.", claim.Static, "", script)
	b.Claims.InForce = []claim.Claim{fetches, persists, spawns, names}
	line := debate.Line{Contradiction: "No request went to 203.0.113.7.", Analysts: []string{"dynamic"}, Claims: []string{overstated.ID}, Entries: []string{traffic}, Blocking: true, Why: "A technique rests on it."}
	b.Debate.Termination, b.Debate.Rounds = debate.NothingBlocks, []debate.Round{
		{Number: 1, Mediation: debate.Mediation{Summary: "The analysts differ on exfiltration.", Lines: []debate.Line{line}, Agreement: new(0.55)}, Revisions: []debate.Revision{{
			Analyst: "dynamic", Changed: true, Report: "The address is only in the script.", Added: []claim.Claim{names}, Removed: []claim.Claim{overstated},
			Withdrawn: []claim.Withdrawal{{ID: overstated.ID, Reason: "The sandbox saw no such request."}},
		}}},
		{Number: 2, Mediation: debate.Mediation{Summary: "Nothing is left in dispute.", Agreement: new(0.95)}, Sycophancy: &debate.Sycophancy{From: 0.55, To: 0.95, Analysts: []string{"dynamic"}}},
	}

	b.Judge(verdict.Malware, 0.92, "It fetches a second stage from "+PayloadURL+", starts a hidden script, and names a key that would start it at logon.", "Isolate the host, block the address, and look for the Run key on other machines.", found, ran, traffic)
	b.Verdict.Category, b.Verdict.Family = "downloader", &verdict.Family{Name: "ExampleLoader", Aliases: []string{"SampleDrop"}, Confidence: new(0.6), Evidence: []string{found}}
	b.Technique("T1105", false, fetches.ID, header, found)
	b.Technique("T1547.001", false, persists.ID, found)
	b.Technique("T1059.001", true, spawns.ID, ran)
	b.Verdict.DroppedTechniques = []verdict.Dropped{{ID: "T1041", Code: objection.TechniqueWithoutClaim, Reason: "No claim in force supports it."}}
	b.Indicator(ioc.URL, PayloadURL, "second stage", true, found, traffic)
	b.Indicator(ioc.Domain, "updates.example.com", "payload host", true, traffic)
	b.Indicator(ioc.IPv4, "203.0.113.7", "fallback host", false, script)
	b.Indicator(ioc.RegistryKey, RunKey, "persistence", false, found)
	b.Write(reportsection.ExecutiveSummary, reportsection.Paragraph{Text: "The file poses as an invoice, and is a downloader. In the sandbox it started a hidden script and asked updates.example.com for a second stage.", Evidence: []string{ran, traffic}})
	b.Write(reportsection.ExecutionFlow,
		reportsection.Paragraph{Title: "Starts a hidden script", Text: spawns.Text, Evidence: spawns.Evidence, Claims: []string{spawns.ID}, Observed: true},
		reportsection.Paragraph{Title: "Fetches a second stage", Text: "It asked for " + PayloadURL + ".", Evidence: []string{traffic}, Observed: true},
		reportsection.Paragraph{Title: "Stays after a restart", Text: persists.Text, Evidence: persists.Evidence, Claims: []string{persists.ID}})
	b.Write(reportsection.Recommendations, reportsection.Paragraph{Text: "Block updates.example.com at the proxy.", Evidence: []string{traffic}})
	return b
}

func newClaim(analyst, number, text, basis, technique string, evidence ...string) claim.Claim {
	return claim.Claim{ID: analyst + "-" + number, Analyst: analyst, Statement: claim.Statement{Text: text, Confidence: new(0.85), Basis: basis, Technique: technique, Evidence: evidence}}
}
