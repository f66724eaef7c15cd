// Package route begins a run: it gives the sample its file type and platform, opens what wraps it, and carries on as pack does.
package route

import (
	"context"

	"tribunal/shared/pipeline/carry"
	"tribunal/shared/pipeline/plan"
	"tribunal/shared/pipeline/step"
	"tribunal/shared/pipeline/workspace"
)

// Handle is the function.
func Handle(ctx context.Context, needs carry.Needs, in step.Input) (plan.Next, error) {
	return carry.On(ctx, needs, in, func(w workspace.Bench) error {
		if err := step.Begin(ctx, w.Workspace); err != nil || w.Run.Status.Final() {
			return err
		}
		return w.Route(ctx)
	})
}
