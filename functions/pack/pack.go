// Package pack runs the triage pack and the offline agents, as far as they can go without a sandbox or a language model.
package pack

import (
	"context"

	"tribunal/shared/pipeline/carry"
	"tribunal/shared/pipeline/plan"
	"tribunal/shared/pipeline/step"
)

// Handle is the function.
func Handle(ctx context.Context, needs carry.Needs, in step.Input) (plan.Next, error) {
	return carry.On(ctx, needs, in, nil)
}
