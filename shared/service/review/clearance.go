package review

import (
	"context"
	"slices"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/coverage"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/model"
	"tribunal/shared/pipeline/finalize"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/run"
	"tribunal/shared/run/pack"
	"tribunal/shared/service/internal/schema"
	"tribunal/shared/store"
)

// coveredBy returns the digests that reviews answer for: the reviewed files, and those found only inside them.
func (m Members) coveredBy(reviews []run.FileReview) map[string]bool {
	reviewed := map[string]bool{}
	for _, review := range reviews {
		reviewed[review.SHA256] = true
	}
	if m.Files > len(m.Entries) {
		return reviewed // a file may stand in a place that is not listed
	}
	// An archive may give two files one name, and then a path does not say which of them holds a third.
	onlyReviewedAt := map[string]bool{}
	for _, entry := range m.Entries {
		soFar, seen := onlyReviewedAt[schema.Digest(entry.Path)]
		onlyReviewedAt[schema.Digest(entry.Path)] = reviewed[entry.SHA256] && (soFar || !seen)
	}
	covered := map[string]bool{}
	for _, entry := range m.Entries {
		within := reviewed[entry.SHA256]
		for depth := 1; depth < len(entry.Path); depth++ {
			within = within || onlyReviewedAt[schema.Digest(entry.Path[:depth])]
		}
		soFar, seen := covered[entry.SHA256]
		covered[entry.SHA256] = within && (soFar || !seen)
	}
	for digest := range reviewed {
		covered[digest] = true
	}
	return covered
}

// restIsClear reports whether the covered files are all that stands against a run's file: it was read whole,
// its judge cited nothing else, and the offline rules find nothing in the rest.
func (b *Book) restIsClear(ctx context.Context, r run.Run, covered map[string]bool) (bool, error) {
	if r.Outcome.Coverage != coverage.Complete {
		return false, nil
	}
	isClear, err := workspace.With(ctx, b.site, r.ID, func(w *workspace.Workspace) (bool, error) {
		c, err := w.Case(ctx)
		if err != nil {
			return false, err
		}
		evidence, err := w.Ledger.Evidence(ctx)
		if err != nil || !restsOn(c.Verdict(), evidence, covered) {
			return false, err
		}
		rest := slices.DeleteFunc(evidence, func(entry ledger.Entry) bool { return covered[entry.Target.SHA256] })
		found, err := finalize.RulesFound(ctx, w, rest)
		return found != nil && found.Level == "", err
	})
	// Without its working files, nothing shows that the rest is clear.
	return isClear, store.Ignoring(store.ErrNotFound, err)
}

// restsOn reports whether a verdict cites the covered files, and of any other only what says which file it is.
func restsOn(v verdict.Published, evidence ledger.Evidence, covered map[string]bool) bool {
	cited := slices.Clone(v.Evidence)
	// The offline judge names the techniques of harmless commands too, and its rules are asked about the rest again.
	for _, technique := range v.Techniques {
		if v.Model != model.Offline {
			cited = append(cited, technique.Evidence...)
		}
	}
	for _, indicator := range v.Indicators {
		cited = append(cited, indicator.Evidence...)
	}
	if v.Family != nil {
		cited = append(cited, v.Family.Evidence...)
	}
	citesCovered := false
	for _, id := range cited {
		entry, _ := evidence.Get(id)
		if covered[entry.Target.SHA256] {
			citesCovered = true
		} else if !slices.Contains([]string{"identify_file", pack.Unpack, "hashes"}, entry.Tool) {
			return false
		}
	}
	return citesCovered
}
