package offline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/debate"
	"tribunal/shared/detect/rulebook"
	"tribunal/shared/model"
	"tribunal/shared/run/team"
)

const (
	mostClaims        = 30
	mostContextClaims = 6
	// mostFilesEach is for how many files of a container one rule is stated.
	mostFilesEach = 3
)

func (t *turn) analyse() []model.Block {
	if t.findings != nil {
		return file(t, t.mendClaims())
	}
	if lines, revising := prompting.LinesBlock.Read(t.prompt); revising {
		return file(t, t.revise(lines))
	}
	files, beat := t.files(), t.book.BeatOf(t.request.Speaker.Agent)
	matches := t.matches(files)
	own := slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return !slices.Contains(beat.Kinds, m.Analyst) })
	functions := t.functionsToRead(own, beat.Functions)
	if calls := append(t.delegations(), readCalls(functions)...); t.isFirst() && len(calls) > 0 {
		return calls
	}

	statements := t.weighed(own)
	if slices.Contains(beat.Kinds, rulebook.Static) {
		statements = slices.Concat(statements, t.guesses(own, statements), identity(files[0]))
	}
	if slices.Contains(beat.Kinds, rulebook.Network) {
		statements = append(statements, t.inventory(files[0])...)
	}
	statements = t.withoutUpstream(append(statements, t.readings(functions)...))
	statements = statements[:min(len(statements), cmp.Or(beat.Claims, 2*mostClaims))]
	return file(t, claim.Answer{Report: t.analystReport(beat, own), Claims: statements})
}

// weighed words the matches, weightiest first, with only a few of those that are mere context.
func (t *turn) weighed(matches []match) []claim.Statement {
	statements := []claim.Statement{}
	filesOf, context := map[string]int{}, 0
	for _, m := range matches {
		if filesOf[m.ID]++; filesOf[m.ID] > mostFilesEach || len(statements) >= mostClaims {
			continue
		}
		if m.Weight == 0 {
			if context++; context > mostContextClaims {
				continue
			}
		}
		statements = append(statements, t.statements(m)...)
	}
	return statements
}

func identity(f *examined) []claim.Statement {
	for _, line := range f.lines {
		if line.Tool == "identify_file" && line.Target == "" {
			return []claim.Statement{{
				Text:       fmt.Sprintf("The file's content identifies it as: %s (%d bytes).", cmp.Or(f.Description, f.FileType), f.Size),
				Confidence: new(0.95), Evidence: []string{line.Entry}, Basis: claim.Static, Topic: claim.Identity,
			}}
		}
	}
	return nil
}

// withoutUpstream leaves out what an earlier analyst has said already, and what this one would say twice.
func (t *turn) withoutUpstream(statements []claim.Statement) []claim.Statement {
	said := map[string]bool{}
	upstream, _ := prompting.UpstreamBlock.Read(t.prompt)
	for _, position := range upstream {
		for _, c := range position.Claims {
			said[c.Text] = position.Analyst != t.request.Speaker.Agent
		}
	}
	return slices.DeleteFunc(statements, func(s claim.Statement) bool {
		repeated := said[s.Text]
		said[s.Text] = true
		return repeated
	})
}

func (t *turn) analystReport(beat rulebook.Beat, own []match) string {
	switch {
	case len(beat.Kinds) == 0:
		return "I handed the work to the analysts for whom there is evidence. Their claims stand as they filed them."
	case len(t.pack) == 0:
		return "No tool read the file, so there is nothing to apply rules to."
	case slices.Equal(beat.Kinds, []string{rulebook.Dynamic}) && !t.subject.HasSandboxReport:
		return "There is no sandbox report, so nothing is known of what the file does when it runs."
	}
	// The report gives no counts, since a large number must be one that the evidence holds.
	found := "None holds."
	if slices.ContainsFunc(own, func(m match) bool { return m.Weight >= 2 }) {
		found = "Some that hold are notable or worse."
	} else if len(own) > 0 {
		found = "None that holds is notable."
	}
	return fmt.Sprintf("I applied the %s rules to the entries. %s", strings.Join(beat.Kinds, " and "), found)
}

// delegations are a lead's first turn: a task for each analyst that has something to examine.
func (t *turn) delegations() []model.Block {
	type task struct {
		Task string `json:"task"`
	}
	var calls []model.Block
	for _, tool := range t.request.Tools {
		name, asks := strings.CutPrefix(tool.Name, team.DelegatePrefix)
		kinds := t.book.BeatOf(name).Kinds
		idle := slices.Equal(kinds, []string{rulebook.Dynamic}) && !t.subject.HasSandboxReport ||
			slices.Equal(kinds, []string{rulebook.Code}) && !slices.ContainsFunc(t.pack, func(line prompting.PackLine) bool { return line.Tool == "function_index" })
		if asks && !idle {
			calls = append(calls, call(tool.Name, tool.Name, task{"Examine the file from your angle, and file what the evidence supports."}))
		}
	}
	return calls
}

// revise checks each line for itself. It takes a claim back only where it finds the contradiction too.
func (t *turn) revise(lines []debate.NumberedLine) claim.Answer {
	own, _ := prompting.OwnBlock.Read(t.prompt)
	answer := claim.Answer{Report: "I checked the lines against the entries, and found no ground in them to change a claim.", Claims: []claim.Statement{}}
	for _, c := range own.Claims {
		named := slices.ContainsFunc(lines, func(line debate.NumberedLine) bool { return slices.Contains(line.Claims, c.ID) })
		against, contradicted := t.contradiction(c.Claim)
		if !named || !contradicted {
			answer.Keep = append(answer.Keep, c.ID)
			continue
		}
		answer.Report = "The entries that the mediator cites contradict part of my filing, which I have corrected."
		answer.Withdrawn = append(answer.Withdrawn, claim.Withdrawal{ID: c.ID, Reason: against.line.Contradiction})
		answer.Claims = append(answer.Claims, against.corrections...)
	}
	return answer
}

// mendClaims files again: without the technique where only that was objected to, and else without the claim.
func (t *turn) mendClaims() claim.Answer {
	var filed claim.Answer
	_ = json.Unmarshal(t.filed, &filed) // it is this agent's own
	numbered, _ := prompting.NumberedBlock.Read(t.objection)
	mended := claim.Answer{Report: filed.Report, Claims: []claim.Statement{}, Withdrawn: filed.Withdrawn}
	for i, line := range numbered {
		id, _, _ := strings.Cut(line, ":")
		objections := t.objectionsTo(id)
		if len(objections) == 0 {
			mended.Keep = append(mended.Keep, id)
			continue
		}
		mended.Withdrawn = append(mended.Withdrawn, claim.Withdrawal{ID: id, Reason: "It failed the check " + string(objections[0].Code) + "."})
		if fresh := i - len(filed.Keep); fresh >= 0 && fresh < len(filed.Claims) && len(objections) == 1 && strings.HasPrefix(string(objections[0].Code), "attck.") {
			filed.Claims[fresh].Technique = ""
			mended.Claims = append(mended.Claims, filed.Claims[fresh])
		}
	}
	return mended
}

func (t *turn) answerQuestion() []model.Block {
	type reply struct {
		Answer string `json:"answer"`
	}
	return file(t, reply{"I apply fixed rules and cannot read a question. My claims are all that those rules find."})
}
