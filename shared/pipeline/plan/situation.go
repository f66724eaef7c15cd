package plan

import (
	"context"
	"strings"

	"tribunal/shared/run"
	"tribunal/shared/run/team"
)

// conditionFailure says which part of a stage's condition does not hold, or is empty.
func (p *planner) conditionFailure(ctx context.Context, stage team.Stage) (string, error) {
	if stage.When == "" {
		return "", nil
	}
	condition, err := team.ParseCondition(stage.When)
	if err != nil {
		return "", err
	}
	evidence, err := p.Ledger.Evidence(ctx)
	if err != nil {
		return "", err
	}
	subject, err := p.FirstLook(ctx)
	situation := team.Situation{
		CanAct:   strings.Contains(strings.ToLower(stage.When), "can_act") && subject.CanAct(),
		FileType: p.Run.Sample.FileType, Platform: p.Run.Sample.Platform, Size: int(p.Run.Sample.Size), Urgent: p.Run.Urgent,
		HasSandboxReport: p.Run.Inputs.SandboxReport != "", HasPcap: p.Run.Inputs.Pcap != "",
		FullySeen: len(p.Gaps(evidence, p.c)) == 0, Stages: map[string]team.StageSituation{},
	}
	for _, child := range subject.Children {
		situation.ChildTypes = append(situation.ChildTypes, child.FileType)
	}
	for _, record := range p.c.Stages {
		situation.Stages[record.Key] = p.situationOf(record)
	}
	return condition.Failure(situation), err
}

func (p *planner) situationOf(record run.Stage) team.StageSituation {
	own := p.c.Of(record.Key)
	situation := team.StageSituation{
		Ran: record.Status != run.StageSkipped, Failed: record.Status == run.StageFailed, Verdict: strings.ToLower(own.Verdict().Name()),
	}
	if look := own.Look(); record.Kind == string(team.FirstLook) && situation.Ran {
		situation.SentOn = look == nil || !look.Cleared
	}
	note := func(technique string) {
		if technique = strings.ToUpper(strings.TrimSpace(technique)); technique != "" {
			parent, _, _ := strings.Cut(technique, ".")
			situation.TechniqueIDs = append(situation.TechniqueIDs, technique, parent)
		}
	}
	for _, filed := range own.InForce() {
		situation.ClaimCount++
		situation.MaxConfidence = max(situation.MaxConfidence, *filed.Confidence)
		for _, technique := range filed.Techniques() {
			note(technique)
		}
	}
	for _, technique := range own.Verdict().Techniques {
		note(technique.ID)
	}
	return situation
}
