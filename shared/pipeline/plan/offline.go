package plan

import (
	"slices"

	"tribunal/shared/agent/filings"
	"tribunal/shared/model"
	"tribunal/shared/run/team"
)

// isOffline is true of a stage in which no language model can come to speak.
func (p *planner) isOffline(stage team.Stage) bool {
	for _, agent := range stage.Agents {
		for _, speaker := range append(p.Team.Delegates(agent), agent) {
			if p.Team.ModelOf(stage, speaker, p.Run.Chosen()) != model.Offline {
				return false
			}
		}
	}
	// A mediator and a judge call analysts back, each with the model that it filed with.
	callsBack := stage.Kind == team.Debate || stage.Kind == team.Verdict
	return !callsBack || !slices.ContainsFunc(p.c.Standings(), func(s filings.Standing) bool { return s.Model != model.Offline })
}

// offlineWork gives the offline agents' work to the function that carries on through it.
func (p *planner) offlineWork(next Next) Next {
	if !p.means.CarriesOn {
		return Next{Action: Pack}
	}
	next.IsOffline = true
	return next
}
