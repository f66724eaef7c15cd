package roles

import (
	"cmp"
	"context"
	"time"

	"tribunal/shared/agent"
	"tribunal/shared/agent/filings"
	"tribunal/shared/model"
	"tribunal/shared/run"
	"tribunal/shared/run/team"
)

// shares are the parts of the budget at which an agent is told to finish, and at which it is called no more.
// Analysts stop early enough to leave the judge its turns, and only the end of the run's minutes denies it those.
func (s *session) shares(role filings.Role) (finish, stop float64) {
	const never = 1e300
	switch {
	case role == filings.Verdict:
		return 0.9, never
	case role == filings.Section:
		return 0.95, 1
	case s.stage.Kind == team.Verdict:
		return 0.8, 0.9
	}
	return 0.65, 0.8
}

func (s *session) pressure(ctx context.Context, role filings.Role) (agent.Pressure, error) {
	if s.modelName == model.Offline {
		return agent.Free, nil
	}
	activities, err := s.Runs().Activities(ctx, s.Run.ID)
	spent, budget := run.Total(activities), s.Run.Budget
	used := max(
		share(spent.PricedDollars, budget.Dollars),
		share(float64(spent.Total()), float64(budget.Tokens)),
		share(s.Run.MinutesUsed(), budget.Minutes),
	)
	switch finish, stop := s.shares(role); {
	case used >= stop:
		return agent.Stop, err
	case used >= finish:
		return agent.Finish, err
	}
	return agent.Free, err
}

func share(used, limit float64) float64 {
	if limit <= 0 {
		return 0
	}
	return used / limit
}

func (s *session) tally(ctx context.Context, sofar agent.Outcome) error {
	if s.modelName == model.Offline && sofar.End == "" {
		return nil // it is over before anyone could watch
	}
	activity := run.Activity{
		Speaker: s.speaker, Model: s.modelName, State: cmp.Or(string(sofar.End), run.Working),
		ToolCalls: sofar.ToolCalls, LastTool: sofar.LastTool, Updated: time.Now().UTC(), Spend: run.Spend{Usage: sofar.Usage},
	}
	if s.modelName != model.Offline {
		activity.Spend.Calls = sofar.Calls
	}
	charge := s.Prices.Charge(s.modelName, s.Run.BaseURL, sofar.Usage)
	activity.Spend.Dollars, activity.Spend.PricedDollars = &charge.Dollars, charge.Dollars
	activity.Spend.AssumedPrice = charge.Assumed && sofar.Calls > 0
	return s.Runs().SaveActivity(ctx, s.Run.ID, activity)
}
