package report

import (
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/agent"
	"tribunal/shared/answer/debate"
	"tribunal/shared/coverage"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/model"
	"tribunal/shared/report/finished"
	"tribunal/shared/run"
	"tribunal/shared/sample"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

// Limit is one kind of limitation, with its instances.
type Limit struct {
	Title string `json:"title"`
	Items []Item `json:"items"`
}

// Item is a sentence with the entries that show it.
type Item struct {
	Text string `json:"text"`
	Support
}

const maxItems = 100

const otherFileNotice = "The sandbox report is of another file: its hash is not this sample's."

func (c *composer) notices() []string {
	var notices []string
	add := func(applies bool, text string) {
		if applies {
			notices = append(notices, text)
		}
	}
	s := c.Summary
	add(c.OfAnotherFile(), otherFileNotice)
	add(s.WrappedIn != nil, "The sample came wrapped in an archive that held nothing else: "+c.Trail(s.Sample.Path)+". This report is about the file inside.")
	add(s.Sample.Size == 0, "The file is empty, so it took the neutral path: only the tools for any file ran.")
	add(s.Sample.Size > 0 && s.Sample.FileType == sample.Unknown, "The file's type is unknown, so it took the neutral path: only the tools for any file ran.")
	// Gaps have their own place on the first screen.
	if unseen := c.Verdict.Unseen; len(unseen) > 0 && len(coverage.Open(c.Verdict.Gaps)) == 0 {
		more := ""
		if len(unseen) > 1 {
			more = " Limitations lists the rest."
		}
		add(true, "Not everything was examined: "+sentence(unseen[0])+more)
	}
	add(s.Usage.BudgetReached, "The budget was reached, so some agents finished early or were not called.")
	var doubts []string
	for _, doubt := range []struct {
		n         int
		one, many string
	}{
		{len(c.stoppedAgents()), "agent's task that was cut short", "agents' tasks that were cut short"},
		{len(s.Validation.Unresolved), "unresolved finding", "unresolved findings"},
		{len(c.Debate.Standing), "standing dispute", "standing disputes"},
		{len(c.sycophancy()), "sycophancy flag", "sycophancy flags"},
	} {
		if doubt.n > 0 {
			doubts = append(doubts, plural.Phrase(doubt.n, doubt.one, doubt.many))
		}
	}
	add(len(doubts) > 0, "Limitations lists "+strings.Join(doubts, ", ")+".")
	return notices
}

func (c *composer) limitations() []Limit {
	var unpublished, budget []string
	if family := c.Verdict.DroppedFamily; family != nil {
		unpublished = append(unpublished, fmt.Sprintf("The judge named %s. %s (%s)", family.ID, family.Reason, family.Code))
	}
	if usage := c.Summary.Usage; usage.BudgetReached {
		budget = append(budget, sentence(joined(": ", "The budget was reached", bounds(usage.Budget))))
	}
	limits := slices.DeleteFunc([]Limit{
		{"Not examined", items(c.Verdict.Unseen)},
		{"Sandbox", items(c.sandboxLimits())},
		{"Failed steps", c.steps(tools.StatusFailed, tools.StatusBadArgs)},
		{"Steps that never ran", append(c.steps(tools.StatusUnavailable), c.declined()...)},
		{"Stages that were skipped or failed", items(c.missedStages())},
		{"Agents that failed or were refused", items(c.stoppedAgents())},
		{"Budget", items(budget)},
		{"Unresolved findings", items(c.standingFindings())},
		{"Family not published", items(unpublished)},
		{"Standing disputes", c.disputes()},
		{"Sycophancy flags", items(c.sycophancy())},
		{"Values dropped in revision", items(c.droppedValues())},
	}, func(limit Limit) bool { return len(limit.Items) == 0 })
	for i, limit := range limits {
		if more := len(limit.Items) - maxItems; more > 0 {
			limits[i].Items = append(limit.Items[:maxItems], Item{Text: fmt.Sprintf("And %d more, which the bundle's other files give.", more)})
		}
	}
	return limits
}

func items(texts []string) []Item {
	var list []Item
	for _, text := range texts {
		list = append(list, Item{Text: sentence(text)})
	}
	return list
}

func bounds(budget run.Budget) string {
	var parts []string
	if budget.Dollars > 0 {
		parts = append(parts, fmt.Sprintf("$%g", budget.Dollars))
	}
	if budget.Tokens > 0 {
		parts = append(parts, grouped(budget.Tokens)+" tokens")
	}
	if budget.Minutes > 0 {
		parts = append(parts, fmt.Sprintf("%g minutes", budget.Minutes))
	}
	return labelled("its bounds were ", strings.Join(parts, ", "))
}

func (c *composer) sandboxLimits() []string {
	record, _ := c.sandbox()
	var texts []string
	if c.OfAnotherFile() {
		texts = append(texts, otherFileNotice)
	}
	if len(record.NotRecorded) > 0 {
		texts = append(texts, "What it did not record may still have happened: "+words(strings.Join(record.NotRecorded, ", ")))
	}
	for _, problem := range record.Errors {
		texts = append(texts, "It reported an error: "+problem)
	}
	return texts
}

// steps lists the calls that ended in a status, with those that ended in the same words as one item.
// An agent's own call with bad arguments is no limit of the analysis, and is left out.
func (c *composer) steps(statuses ...tools.Status) []Item {
	type group struct{ tools, entries []string }
	var causes []string
	groups := map[string]*group{}
	for _, entry := range c.Evidence {
		if !slices.Contains(statuses, entry.Status) || entry.Status == tools.StatusBadArgs && entry.Agent != ledger.Pipeline {
			continue
		}
		cause := joined(" ", sentence(entry.Error), sentence(labelled("Remedy: ", strings.ReplaceAll(entry.Remedy, "`", `"`))))
		if groups[cause] == nil {
			groups[cause], causes = &group{}, append(causes, cause)
		}
		if g := groups[cause]; !slices.Contains(g.tools, entry.Tool) {
			g.tools, g.entries = append(g.tools, entry.Tool), append(g.entries, entry.ID)
		}
	}
	list := make([]Item, len(causes))
	for i, cause := range causes[:min(len(causes), maxItems)] {
		list[i] = Item{strings.Join(groups[cause].tools, ", ") + ": " + cause, c.cite(groups[cause].entries)}
	}
	return list
}

// deepReaders are the steps that decline a program for its size or its processor, with the types of file that they are for.
var deepReaders = map[string][]string{"capa": {"pe", "elf"}, "floss": {"pe"}, "function_index": {"pe", "elf", "macho"}}

// declined lists the deep readers that never ran on a sample of their own type.
func (c *composer) declined() (list []Item) {
	file := c.Summary.Sample
	for _, entry := range c.Evidence {
		isForSample := entry.Agent == ledger.Pipeline && entry.Target.SHA256 == file.SHA256 && slices.Contains(deepReaders[entry.Tool], file.FileType)
		if !isForSample || entry.Status != tools.StatusNotApplicable {
			continue
		}
		if later, _ := c.Output(entry.Tool, &struct{}{}); !later.OK {
			list = append(list, Item{entry.Tool + ": " + sentence(entry.Error), c.cite([]string{entry.ID})})
		}
	}
	return list
}

func (c *composer) missedStages() []string {
	var texts []string
	for _, stage := range c.Summary.Stages {
		if stage.Status == run.StageSkipped || stage.Status == run.StageFailed {
			texts = append(texts, joined(": ", fmt.Sprintf("%s (%s)", stage.Key, stage.Status), stage.Reason))
		}
	}
	return texts
}

func speakerName(s model.Speaker) string {
	round := ""
	if s.Round > 0 {
		round = fmt.Sprintf("round %d", s.Round)
	}
	return joined(", ", s.Agent, round, words(s.Part))
}

func (c *composer) stoppedAgents() []string {
	var texts []string
	for _, conversation := range c.Summary.Conversations {
		if conversation.End != agent.Answered && conversation.End != "" {
			texts = append(texts, joined(": ", fmt.Sprintf("%s (%s)", speakerName(conversation.Speaker), words(string(conversation.End))), conversation.Cause))
		}
	}
	return texts
}

func (c *composer) standingFindings() []string {
	var texts []string
	for _, raised := range c.Summary.Validation.Unresolved {
		texts = append(texts, describeRaised(raised))
	}
	return texts
}

func describeRaised(raised finished.Raised) string {
	return fmt.Sprintf("%s: %s", joined(" ", string(raised.Code), labelled("on ", raised.Subject), labelled("by ", raised.Agent)), raised.Message)
}

func (c *composer) allDebates() []debate.Record {
	return append(slices.Clone(c.Debate.Earlier), c.Debate.Record)
}

func (c *composer) disputes() []Item {
	var list []Item
	if c.Debate.Termination == debate.MediationFailed {
		list = items([]string{"The mediation failed, so disputes may have gone unnoticed: " + c.Debate.Detail})
	}
	for _, standing := range c.Debate.Standing {
		line := c.line(standing)
		list = append(list, Item{joined(" ", sentence(line.Contradiction), line.Why), line.Support})
	}
	return list
}

func (c *composer) sycophancy() []string {
	var texts []string
	for _, record := range c.allDebates() {
		for _, round := range record.Rounds {
			if round.Sycophancy != nil {
				texts = append(texts, describeSycophancy(round))
			}
		}
	}
	return texts
}

func describeSycophancy(round debate.Round) string {
	flag := round.Sycophancy
	return fmt.Sprintf("Agreement rose from %s to %s in round %d, after %s revised without citing new evidence.",
		percent(&flag.From), percent(&flag.To), round.Number, strings.Join(flag.Analysts, " and "))
}

func (c *composer) droppedValues() []string {
	var texts []string
	for _, record := range c.allDebates() {
		for _, round := range record.Rounds {
			for _, revision := range round.Revisions {
				if len(revision.DroppedValues) > 0 {
					texts = append(texts, fmt.Sprintf("In round %d, %s dropped without a word: %s", round.Number, revision.Analyst, strings.Join(revision.DroppedValues, ", ")))
				}
			}
		}
	}
	return texts
}
