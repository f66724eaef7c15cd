package search

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/coverage"
	"tribunal/shared/ioc"
	"tribunal/shared/run"
	"tribunal/shared/sample"
	"tribunal/shared/service/mistake"
	"tribunal/shared/store"
	"tribunal/shared/text/printable"
)

// Limits of a page.
const (
	DefaultPageSize = 50
	MaxPageSize     = 200
	// maxExamined bounds the runs that are read for one page, which may therefore be short and still have a Next.
	maxExamined = 5000
)

// Coverages lists what a sealed run's coverage can be.
var Coverages = []string{string(coverage.Complete), string(coverage.Partial), run.CoverageNotRecorded}

// Filter selects runs. Every field that is set must match, in any letter case.
type Filter struct {
	Status run.Status
	// Verdict is the one in force, or run.NoneGiven.
	Verdict string
	// Coverage is one of Coverages.
	Coverage string
	Team     string
	// Name is a part of a file's name.
	Name string
	// Hash is the MD5, SHA-1 or SHA-256 of the file, or of one inside it.
	Hash   string
	Family string
	// Technique also finds its sub-techniques.
	Technique string
	// Indicator may be defanged. A host also finds its URLs.
	Indicator string
	// Seen is an address, sender, import hash, signer or inner file's name that the evidence holds, published or not.
	Seen string
	Case string
	// Since and Until bound when the run was created.
	Since, Until time.Time

	// After is the Next of the page before.
	After string
	Limit int
}

// Page holds runs, newest first.
type Page struct {
	Runs []run.Run `json:"runs"`
	// Next is empty on the last page.
	Next string `json:"next,omitempty"`
}

// List returns a page of the runs that match.
func (x *Index) List(ctx context.Context, f Filter) (Page, error) {
	page := Page{Runs: []run.Run{}}
	f, err := f.checked()
	if err != nil {
		return page, err
	}
	terms, after, last, examined := f.terms(), f.After, "", 0
	// Ids begin with the time, so a range of times is a range of keys.
	if bound := run.IDPrefix(f.Until) + "~"; !f.Until.IsZero() && (after == "" || bound < after) {
		after = bound
	}
	for r, err := range x.candidates(ctx, terms, after, f.Limit+1) {
		if err != nil || r.ID < run.IDPrefix(f.Since) {
			return page, err
		}
		if examined++; examined > maxExamined {
			page.Next = last
			return page, nil
		}
		matches := f.matches(r)
		for i := 1; matches && i < len(terms); i++ {
			_, err := x.stores.Records.Get(ctx, store.Key{Partition: terms[i], Sort: r.ID})
			if matches = err == nil; !matches && !errors.Is(err, store.ErrNotFound) {
				return page, err
			}
		}
		if matches && len(page.Runs) == f.Limit {
			page.Next = last
			return page, nil
		}
		if last = r.ID; matches {
			page.Runs = append(page.Runs, r)
		}
	}
	return page, nil
}

// candidates yields the runs under the first term, or all runs if there is none.
func (x *Index) candidates(ctx context.Context, terms []string, after string, batch int) func(func(run.Run, error) bool) {
	query := store.Query{Partition: run.AllRuns, After: after, Descending: true, Limit: max(batch, 20)}
	if len(terms) == 0 {
		return run.Each[run.Run](ctx, x.stores.Records, query)
	}
	query.Partition = terms[0]
	return func(yield func(run.Run, error) bool) {
		for id, err := range run.Each[string](ctx, x.stores.Records, query) {
			var r run.Run
			if err == nil {
				r, err = x.stores.Runs().Get(ctx, id)
			}
			if !errors.Is(err, store.ErrNotFound) && !yield(r, err) {
				return
			}
		}
	}
}

func (f Filter) checked() (Filter, error) {
	f.Status = run.Status(strings.ToLower(strings.TrimSpace(string(f.Status))))
	f.Hash, f.Limit = strings.ToLower(strings.TrimSpace(f.Hash)), cmp.Or(f.Limit, DefaultPageSize)
	f.Coverage = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(f.Coverage)), " ", "_")
	name, known := verdict.Parse(f.Verdict)
	switch {
	case f.Status != "" && !slices.Contains(run.Statuses, f.Status):
		return f, mistake.Invalid("%q is no status; use one of %v", printable.Clip(string(f.Status), 100), run.Statuses)
	case f.Verdict != "" && !known && !strings.EqualFold(f.Verdict, run.NoneGiven):
		return f, mistake.Invalid("%q is no verdict; use %s or %s", printable.Clip(f.Verdict, 100), strings.Join(verdict.Names, ", "), run.NoneGiven)
	case f.Coverage != "" && !slices.Contains(Coverages, f.Coverage):
		return f, mistake.Invalid("%q is no coverage; use one of %s", printable.Clip(f.Coverage, 100), strings.Join(Coverages, ", "))
	case f.Hash != "" && (!mistake.IsHex(f.Hash) || !slices.Contains([]int{32, 40, 64}, len(f.Hash))):
		return f, mistake.Invalid("%q is no hash; give a whole MD5, SHA-1 or SHA-256", printable.Clip(f.Hash, 100))
	case f.Limit < 1 || f.Limit > MaxPageSize:
		return f, mistake.Invalid("a page holds 1 to %d runs", MaxPageSize)
	case len(f.After) > run.MaxIDBytes || !utf8.ValidString(f.After):
		return f, mistake.Invalid("the cursor is not one that a page gave")
	}
	if known {
		f.Verdict = name
	} else if f.Verdict != "" {
		f.Verdict = run.NoneGiven
	}
	return f, nil
}

// terms lists the filter's indexed parts, the rarest kind first.
func (f Filter) terms() []string {
	var terms []string
	add := func(kind, value string) {
		if value != "" {
			terms = append(terms, term(kind, value))
		}
	}
	add(byHash, f.Hash)
	add(byIndicator, ioc.Refang(f.Indicator))
	add(bySeen, ioc.Refang(f.Seen))
	add(byCase, f.Case)
	add(byFamily, f.Family)
	add(byTechnique, f.Technique)
	if f.Verdict != run.NoneGiven {
		add(byVerdict, f.Verdict)
	}
	return terms
}

func (f Filter) matches(r run.Run) bool {
	named := func(name string) bool { return strings.Contains(strings.ToLower(name), strings.ToLower(f.Name)) }
	return (f.Status == "" || r.Status == f.Status) &&
		(f.Verdict == "" || cmp.Or(r.Verdict(), run.NoneGiven) == f.Verdict) &&
		(f.Coverage == "" || r.Qualify().Coverage == f.Coverage) &&
		(f.Team == "" || strings.EqualFold(r.Team, f.Team)) &&
		(named(r.Submitted.Name) || named(r.Sample.Name) || slices.ContainsFunc(r.OtherNames, named)) &&
		!r.Created.Before(f.Since) && (f.Until.IsZero() || !r.Created.After(f.Until))
}

// Known is what is known of a hash.
type Known struct {
	// Verdict is the one in force for the file itself: the correction's, or else that of its latest run with one.
	// It is run.NoneGiven for a file that was only found inside others.
	Verdict string `json:"verdict"`
	// RunID is the run that Verdict comes from. A reviewed one may have expired.
	RunID      string          `json:"run_id,omitempty"`
	Correction *run.Correction `json:"correction,omitempty"`
	// Qualifiers are those of the file's latest run with a verdict, if it has one.
	run.Qualifiers
	// Page holds the runs of the file, and of those that it was found in.
	Page
}

// LookUp finds a file by its MD5, SHA-1 or SHA-256. To look up an indicator, use List.
func (x *Index) LookUp(ctx context.Context, hash string) (Known, error) {
	if hash = strings.ToLower(strings.TrimSpace(hash)); hash == "" {
		return Known{}, mistake.Invalid("no hash was given")
	}
	page, err := x.List(ctx, Filter{Hash: hash})
	known := Known{Verdict: run.NoneGiven, Page: page}
	if err != nil {
		return known, err
	}
	r, err := x.latestAbout(ctx, hash)
	if err != nil {
		return known, err
	}
	// A review outlasts its runs, and stands before a new one has ended.
	correction, err := x.reviews.Correction(ctx, run.Run{Submitted: sample.Sample{SHA256: hash}})
	if err != nil {
		return known, err
	}
	if correction == nil && len(page.Runs) == 0 {
		return known, mistake.NotFound("no run has a file with the hash %s", hash)
	}
	known.RunID = r.ID
	if correction != nil {
		r.Correction, r.Submitted.SHA256, known.RunID = correction, hash, correction.RunID
	}
	known.Verdict, known.Correction, known.Qualifiers = cmp.Or(r.Verdict(), run.NoneGiven), r.Correction, r.Qualify()
	return known, nil
}

// latestAbout returns the latest run with a verdict on the file itself, or none.
func (x *Index) latestAbout(ctx context.Context, hash string) (run.Run, error) {
	// A SHA-256 leads straight to its own runs. For another hash, a ledger is read for each run that holds the file.
	query := store.Query{Partition: term(byHash, hash), Descending: true, Limit: DefaultPageSize}
	direct := len(hash) == 64
	if direct {
		query.Partition, query.Prefix = run.SamplePartition(hash), run.SampleLink(hash, "").Sort
	}
	examined := 0
	for id, err := range run.Each[string](ctx, x.stores.Records, query) {
		if examined++; err != nil || examined > MaxPageSize {
			return run.Run{}, err
		}
		r, err := x.stores.Runs().Get(ctx, id)
		own := r.Digests()
		if err == nil && !direct && r.Verdict() != "" {
			own, err = x.ownHashes(ctx, r)
		}
		if err = store.Ignoring(store.ErrNotFound, err); err != nil {
			return run.Run{}, err
		}
		if r.Verdict() != "" && slices.Contains(own, hash) {
			return r, nil
		}
	}
	return run.Run{}, nil
}
