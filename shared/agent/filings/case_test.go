package filings

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/agent"
	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/coverage"
	"tribunal/shared/model"
	"tribunal/shared/run"
	"tribunal/shared/run/team"
	"tribunal/shared/store"
	"tribunal/shared/store/memory"
)

const hosted = "openai:hosted"

var twoPasses = team.Team{Stages: []team.Stage{
	{Key: "screen", Kind: team.Analysis, Agents: []string{"static"}},
	{Key: "first", Kind: team.Verdict, Agents: []string{"judge"}},
	{Key: "analysis", Kind: team.Analysis, Agents: []string{"static", "network"}},
	{Key: "debate", Kind: team.Debate, Agents: []string{"mediator"}, Debate: debate.Rules{Rounds: 2}},
	{Key: "verdict", Kind: team.Verdict, Agents: []string{"judge"}},
	{Key: "report", Kind: team.Report, Agents: []string{"reporter"}, Sections: []string{reportsection.ExecutiveSummary, reportsection.Detection}},
}}

// caseOf has reached the stages of its results.
func caseOf(results ...Result) Case {
	c := Case{Team: twoPasses, Results: results}
	for _, result := range results {
		c.Stages = append(c.Stages, run.Stage{Key: result.Stage, Status: run.StageDone})
	}
	return c
}

func answered(role Role, stage, name string, round int) Result {
	speaker := model.Speaker{Stage: stage, Agent: name, Round: round}
	return Result{Role: role, Outcome: agent.Outcome{Speaker: speaker, Model: hosted, End: agent.Answered, Attempts: []agent.Attempt{{}}}}
}

func failed(role Role, stage, name string, round int) Result {
	result := answered(role, stage, name, round)
	result.End, result.Cause, result.Attempts = agent.Failed, "down", nil
	return result
}

func claimed(stage, analyst string, round int, id string) Result {
	result := answered(Claims, stage, analyst, round)
	filed := claim.Claim{ID: id, Analyst: analyst, Statement: claim.Statement{Confidence: new(0.5), Evidence: []string{id}}}
	result.Filings = []claim.Filing{{Analyst: analyst, Claims: []claim.Claim{filed}}}
	return result
}

func judged(stage, name string) Result {
	result := answered(Verdict, stage, "judge", 0)
	result.Verdict = &verdict.Published{Verdict: &name}
	return result
}

func mediated(round int, claimID string) Result {
	result := answered(Mediation, "debate", "mediator", round)
	result.Mediation = &debate.Mediation{Lines: []debate.Line{{Blocking: true, Analysts: []string{"static"}, Claims: []string{claimID}}}}
	return result
}

func offline(result Result) Result {
	result.Model = model.Offline
	return result
}

func inPart(part string, result Result) Result {
	result.Part = part
	return result
}

func wholeDebate() []Result {
	rulings := inPart(RulingsPart, answered(Rulings, "debate", "mediator", 2))
	rulings.Rulings = &debate.Rulings{Rulings: []debate.Ruling{{Line: 1, Upheld: true}}}
	return []Result{
		claimed("analysis", "static", 0, "s1"), claimed("analysis", "network", 0, "n1"),
		mediated(1, "s1"), inPart("ask", answered(Answer, "debate", "network", 1)), claimed("debate", "static", 1, "s2"),
		mediated(2, "s2"), rulings, judged("verdict", verdict.Malware),
	}
}

func conversations(results []Result) []string {
	var names []string
	for _, result := range results {
		names = append(names, result.Conversation())
	}
	return names
}

func stored(t *testing.T, results ...Result) Case {
	t.Helper()
	records := memory.NewRecords()
	for _, result := range results {
		if err := Save(t.Context(), records, "r", result); err != nil {
			t.Fatal(err)
		}
	}
	c, err := Load(t.Context(), records, "r", twoPasses)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestResultsLoadInTheRunsOrderHoweverTheyWereSaved(t *testing.T) {
	want := conversations(wholeDebate())
	for seed := range uint64(20) {
		results := wholeDebate()
		rand.New(rand.NewPCG(seed, 1)).Shuffle(len(results), func(i, j int) { results[i], results[j] = results[j], results[i] })
		if got := conversations(stored(t, results...).Results); !slices.Equal(got, want) {
			t.Fatalf("seed %d: %q", seed, got)
		}
	}
}

func TestTheFirstResultStandsWholeWhateverItsSize(t *testing.T) {
	for _, size := range []int{10, 2 * store.MaxRecordBytes} {
		first := judged("verdict", verdict.Malware)
		first.Verdict.Rationale = strings.Repeat("r", size)
		first.Attempts[0].Answer = json.RawMessage(`"as given"`)
		c := stored(t, first, judged("verdict", verdict.Benign))
		if got := c.Verdict(); got.Name() != verdict.Malware || len(got.Rationale) != size {
			t.Errorf("%s, with %d bytes of %d", got.Name(), len(got.Rationale), size)
		}
		if first.Attempts[0].Answer == nil || strings.Contains(string(c.Results[0].Attempts[0].Answer), "given") {
			t.Error("the answer as given belongs to the caller, and not in the record")
		}
	}
}

func TestARecordThatCannotBeReadIsAnError(t *testing.T) {
	for _, value := range []string{fmt.Sprintf(`{"version":%d}`, run.FormatVersion+1), "neither JSON nor gzip"} {
		records := memory.NewRecords()
		if err := records.Create(t.Context(), store.Key{Partition: run.Partition("r"), Sort: ResultPrefix + "x"}, []byte(value)); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(t.Context(), records, "r", twoPasses); err == nil {
			t.Errorf("%s was loaded", value)
		}
	}
}

func TestAConversationSeesOnlyWhatCameBeforeIt(t *testing.T) {
	c := caseOf(wholeDebate()...)
	// The two analysts work at once, so neither sees the other.
	for i, want := range []int{0, 0, 2, 3, 4, 5, 6, 7} {
		if got := c.Before(c.Results[i].Speaker).Results; len(got) != want {
			t.Errorf("%s sees %q", c.Results[i].Conversation(), conversations(got))
		}
	}
	if got := c.Of("analysis", "verdict").Results; len(got) != 3 {
		t.Errorf("two stages hold %q", conversations(got))
	}
}

func TestWhereAnAnalystStandsAndWhatIsLeftUndone(t *testing.T) {
	screened, filed := offline(claimed("screen", "static", 0, "s1")), claimed("analysis", "static", 0, "s2")
	down := failed(Claims, "analysis", "static", 0)
	const nothing, noAnswer = "the analyst static filed nothing: down", "the analyst static did not answer the mediator: down"
	for name, c := range map[string]struct {
		results            []Result
		inForce, home, gap string
	}{
		"a later stage replaces":          {[]Result{screened, filed}, "s2", "analysis", ""},
		"a revision keeps its home":       {[]Result{filed, claimed("debate", "static", 1, "s3")}, "s3", "analysis", ""},
		"a failed revision keeps claims":  {[]Result{filed, failed(Claims, "debate", "static", 1)}, "s2", "analysis", noAnswer},
		"no falling back to the rules":    {[]Result{screened, down}, "", "", nothing},
		"a later filing makes up":         {[]Result{failed(Claims, "screen", "static", 0), filed}, "s2", "analysis", ""},
		"rules do not make up":            {[]Result{failed(Claims, "screen", "static", 0), offline(filed)}, "s2", "analysis", nothing},
		"another analyst does not either": {[]Result{down, claimed("analysis", "network", 0, "n1")}, "", "", nothing},
		"one gap for one failure twice":   {[]Result{failed(Claims, "screen", "static", 0), down}, "", "", nothing},
		"a failed mediator":               {[]Result{filed, failed(Mediation, "debate", "mediator", 1)}, "s2", "analysis", "the mediator filed nothing: down"},
		"no verdict rests on a section":   {[]Result{filed, failed(Section, "report", "reporter", 0)}, "s2", "analysis", ""},
	} {
		whole := caseOf(c.results...)
		var inForce, gaps string
		for _, shown := range whole.Position("static").Claims {
			inForce += shown.ID
		}
		for _, gap := range whole.Failures() {
			gaps += gap.Detail
		}
		if standing, _ := whole.Standing("static"); inForce != c.inForce || standing.Home != c.home || gaps != c.gap {
			t.Errorf("%s: %q is in force, from %q, with the gaps %q", name, inForce, standing.Home, gaps)
		}
	}
	down.End = agent.Refused
	if gap := caseOf(down).Failures()[0]; gap.Cause != coverage.AgentFailed || gap.Remedy != coverage.Examine {
		t.Errorf("a refusal: %+v", gap)
	}
}

func TestRulingsAndFindingsGoWithTheClaimsInForce(t *testing.T) {
	results := wholeDebate()
	results[1].Unresolved = []objection.Finding{objection.BadArguments.About("n1", "its own"), objection.BadArguments.About("s2", "another's")}
	c := caseOf(results...)
	static, network := c.Position("static").Claims[0], c.Position("network").Claims[0]
	if static.ID != "s2" || !static.RuledAgainst() || static.Unresolved != nil || network.RuledAgainst() || len(network.Unresolved) != 1 {
		t.Errorf("%+v and %+v", static, network)
	}
	if record := c.Debate(); record.Termination != debate.RoundLimit || record.Stage != "debate" || len(record.Standing) != 0 {
		t.Errorf("%+v", record)
	}
	if history, _ := c.History("static"); len(history) != 2 || !c.Superseded(results[0]) || c.Superseded(results[1]) || c.Superseded(results[4]) {
		t.Errorf("only the first of static's filings is superseded: %+v", history)
	}
	if record := caseOf().Debate(); record.Termination != debate.NotApplicable {
		t.Errorf("with no debate: %+v", record)
	}
}

func TestOnlyTheLastJudgesVerdictStands(t *testing.T) {
	benign := judged("first", verdict.Benign)
	skipped := []run.Stage{{Key: "verdict", Kind: string(team.Verdict), Status: run.StageSkipped, Reason: "too small"}}
	for _, c := range []struct {
		Case
		verdict, reason string
	}{
		{caseOf(benign, judged("verdict", verdict.Malware)), verdict.Malware, ""},
		{caseOf(benign, failed(Verdict, "verdict", "judge", 0)), "", "down"},
		{Case{Results: []Result{benign}, Stages: skipped}, verdict.Benign, ""},
		{Case{Stages: skipped}, "", "too small"},
		{Case{}, "", "no judge sat"},
	} {
		if got := c.Verdict(); got.Name() != c.verdict || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%q (%s), want %q (%s)", got.Name(), got.Reason, c.verdict, c.reason)
		}
		if len(c.Results) == 2 && (!c.Superseded(benign) || c.Superseded(c.Results[1])) {
			t.Error("the first judge alone is superseded")
		}
	}
}

func TestEverySectionHasTextOrSaysWhyNot(t *testing.T) {
	summary := inPart(reportsection.ExecutiveSummary, answered(Section, "report", "reporter", 0))
	summary.Section = &reportsection.Section{Key: summary.Part, Paragraphs: []reportsection.Paragraph{{Text: "Summed up."}}}
	malware := judged("verdict", verdict.Malware)
	reported := caseOf(malware, summary, inPart(reportsection.Detection, failed(Section, "report", "reporter", 0)))
	beacon := claimed("analysis", "network", 0, "n1")
	beacon.Filings[0].Claims[0].Text = "It contacts http://c2.example.com/a."
	for _, c := range []struct {
		Case
		key, note string
	}{
		{reported, reportsection.ExecutiveSummary, ""},
		{reported, reportsection.Detection, "Not written: down."},
		{reported, reportsection.Recommendations, notThisTeam},
		{reported, reportsection.Functionality, "No analyst made a claim about what the file does."},
		{reported, reportsection.CommandAndControl, "No command and control address was identified."},
		{caseOf(beacon, malware), reportsection.CommandAndControl, "Not written: no report stage ran after the verdict."},
		{caseOf(beacon, judged("verdict", verdict.Benign)), reportsection.CommandAndControl, "No command and control address was identified."},
		{caseOf(summary), reportsection.ExecutiveSummary, "Not written: the run reached no verdict."},
	} {
		section := c.Narrative(c.Verdict())[slices.Index(reportsection.Keys, c.key)]
		if section.Key != c.key || section.Note != c.note || (len(section.Paragraphs) > 0) != (c.note == "") {
			t.Errorf("%+v, want the note %q", section, c.note)
		}
	}
	if sections := reported.Sections("report"); len(sections) != 1 || reported.Superseded(summary) {
		t.Errorf("filed: %+v", sections)
	}
}
