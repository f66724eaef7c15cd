package api

import (
	"context"
	"errors"

	"tribunal/shared/run"
	"tribunal/shared/service/apitypes"
	"tribunal/shared/service/mistake"
	"tribunal/shared/service/search"
	"tribunal/shared/store"
)

// maxArrivals keeps the answer small for a file that arrives all day.
const maxArrivals = 200

// RunPath names a run. Huma reads only the exported types that an input embeds.
type RunPath struct {
	RunID string `path:"run_id" maxLength:"80" example:"20260131-093000-0123456789"`
}

type hashPath struct {
	Hash string `path:"hash" maxLength:"64" doc:"An MD5, SHA-1 or SHA-256."`
}

func (s *server) run(ctx context.Context, id string) (run.Run, error) {
	r, err := s.Site.Runs().Get(ctx, id)
	return r, namingRun(id, err)
}

// current is for answers that give a verdict: one who waits for a run must not see it before its reviews.
func (s *server) current(ctx context.Context, id string) (run.Run, error) {
	r, err := s.Reviews.Current(ctx, id)
	return r, namingRun(id, err)
}

func namingRun(id string, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return mistake.NotFound("there is no run %q; `tribunal runs` lists them", id)
	}
	return err
}

func (s *server) getRun(ctx context.Context, in *RunPath) (apitypes.Run, error) {
	r, err := s.current(ctx, in.RunID)
	if err != nil {
		return apitypes.Run{}, err
	}
	arrivals, err := s.Notifier.Arrivals(ctx, r.ID)
	return apitypes.Run{Standing: apitypes.StandingOf(r), Arrivals: arrivals[max(0, len(arrivals)-maxArrivals):]}, err
}

func (s *server) listRuns(ctx context.Context, in *apitypes.RunQuery) (apitypes.RunPage, error) {
	since, sinceErr := apitypes.ParseTime(in.Since, s.Now())
	until, untilErr := apitypes.ParseTime(in.Until, s.Now())
	if err := errors.Join(sinceErr, untilErr); err != nil {
		return apitypes.RunPage{}, mistake.Invalid("%v", err)
	}
	page, err := s.Index.List(ctx, search.Filter{
		Status: run.Status(in.Status), Verdict: in.Verdict, Coverage: in.Coverage, Team: in.Team, Name: in.Name, Hash: in.Hash, Family: in.Family,
		Technique: in.Technique, Indicator: in.Indicator, Seen: in.Seen, Case: in.CaseID, Since: since, Until: until, After: in.After, Limit: in.Limit,
	})
	return apitypes.PageOf(page), err
}

func (s *server) lookUp(ctx context.Context, in *hashPath) (apitypes.Known, error) {
	known, err := s.Index.LookUp(ctx, in.Hash)
	return apitypes.Known{Verdict: known.Verdict, RunID: known.RunID, Correction: known.Correction, Qualifiers: known.Qualifiers, RunPage: apitypes.PageOf(known.Page)}, err
}

func (s *server) cancel(ctx context.Context, in *RunPath) (apitypes.Standing, error) {
	return standing(s.Queue.Cancel(ctx, in.RunID, s.Caller(ctx)))
}

func (s *server) resume(ctx context.Context, in *RunPath) (apitypes.Standing, error) {
	return standing(s.Queue.Resume(ctx, in.RunID))
}

func standing(r run.Run, err error) (apitypes.Standing, error) { return apitypes.StandingOf(r), err }
