package plan

import (
	"cmp"
	"context"

	"tribunal/shared/model"
	"tribunal/shared/run"
	"tribunal/shared/run/team"
)

// firstLook seats the stage's agent once. A file whose digest would leave out what matters is sent on with no call.
func (p *planner) firstLook(ctx context.Context, stage team.Stage, record run.Stage) (Next, error) {
	seat := model.Speaker{Stage: stage.Key, Agent: stage.Agents[0]}
	record.Status = run.StageDone
	if result, over := p.c.Result(seat); over {
		record.Reason = "cleared"
		if result.Look == nil || !result.Look.Cleared {
			record.Reason = "sent on: " + cmp.Or(result.Cause, "it did not clear the file")
		}
		return Next{}, p.end(ctx, record)
	}
	subject, err := p.FirstLook(ctx)
	if err != nil {
		return Next{}, err
	}
	if _, lacks := subject.Digest(); lacks != "" {
		record.Reason = "sent on with no call: " + lacks
		return Next{}, p.end(ctx, record)
	}
	return p.withinDailyBudget(ctx, stage, Next{Action: Judge, Seat: seat})
}
