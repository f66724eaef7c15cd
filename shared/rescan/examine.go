package rescan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"tribunal/shared/ledger"
	"tribunal/shared/printable"
	"tribunal/shared/queue"
	"tribunal/shared/ruleset"
	"tribunal/shared/run"
	"tribunal/shared/store"
	"tribunal/shared/tools"
)

const (
	// maxListed bounds what one change lists as gained, and as lost.
	maxListed = 20
	// maxFailedLookUps is when a batch stops asking a service that is down or out of quota.
	maxFailedLookUps = 10
)

// examiner compares the samples of one batch with their baselines.
type examiner struct {
	q *queue.Queue
	record
	scratch  string
	ruleDirs []string
	kinds    queue.KindDigests
	// earlierKinds holds the queue.KindDigests of earlier rule sets, and unavailable why a tool cannot run here.
	earlierKinds, unavailable sync.Map
	failedLookUps             atomic.Int64
}

func newExaminer(ctx context.Context, q *queue.Queue, r record) (x *examiner, err error) {
	x = &examiner{q: q, record: r, ruleDirs: r.Rules.Dirs}
	if x.scratch, err = os.MkdirTemp("", "tribunal-"); err != nil {
		return nil, err
	}
	if len(x.ruleDirs) == 0 {
		err = x.extractRules(ctx)
	}
	if err == nil {
		x.kinds, err = q.NoteRuleKinds(ctx, x.ruleDirs)
	}
	if err != nil {
		x.close()
		return nil, fmt.Errorf("reading the rules: %w", err)
	}
	return x, nil
}

func (x *examiner) extractRules(ctx context.Context) error {
	archive, err := x.q.Host.Blobs.Open(ctx, run.RulesKey(x.Rules.Digest))
	if errors.Is(err, store.ErrNotFound) {
		return nil // the starter rules alone, which are in the binary
	}
	if err != nil {
		return err
	}
	defer archive.Close()
	x.ruleDirs = []string{filepath.Join(x.scratch, "rule-set")}
	return ruleset.Extract(archive, x.ruleDirs[0])
}

func (x *examiner) close() { os.RemoveAll(x.scratch) }

func (x *examiner) kindsOf(ctx context.Context, digest string) (queue.KindDigests, error) {
	if known, ok := x.earlierKinds.Load(digest); ok {
		return known.(queue.KindDigests), nil
	}
	kinds, err := x.q.RuleKinds(ctx, digest)
	if err == nil {
		x.earlierKinds.Store(digest, kinds)
	}
	return kinds, err
}

func (x *examiner) unavailableSteps() (steps []string) {
	for tool, why := range x.unavailable.Range {
		steps = append(steps, fmt.Sprintf("%s: %s", tool, why))
	}
	return steps
}

// examine counts one sample. It may both find a change and return an error, when only some steps failed.
func (x *examiner) examine(ctx context.Context, stored run.Stored) (Counts, error) {
	if stored.RunID == "" {
		return Counts{Skipped: 1}, nil
	}
	b, err := loadBaseline(ctx, x.q, stored.SHA256)
	if err != nil {
		return Counts{Failed: 1}, err
	}
	if busy, err := b.underWay(ctx, x.q); err != nil {
		return Counts{Failed: 1}, err
	} else if busy && !x.DryRun {
		return Counts{Skipped: 1}, nil
	}
	rebuilt := b.RunID != stored.RunID
	if rebuilt {
		if b, err = x.fromRun(ctx, stored.RunID, b); err != nil {
			return Counts{Failed: 1}, err
		}
	}
	checks, stepErr := x.repeat(ctx, stored.SHA256, b)
	if gained, lost := x.compare(b, checks); len(gained)+len(lost) > 0 {
		if err := x.changed(ctx, stored, b, checks, gained, lost); err != nil {
			return Counts{Failed: 1}, err
		}
		return Counts{Changed: 1}, stepErr
	}
	newer := rebuilt || b.Pending != nil || !slices.EqualFunc(checks, b.Checks, func(a, b check) bool { return a.Basis == b.Basis })
	if newer && !x.DryRun {
		next := baseline{RunID: b.RunID, Inputs: b.Inputs, Files: b.Files, Checks: checks}
		stepErr = cmp.Or(stepErr, next.save(ctx, x.q, stored.SHA256))
	}
	if stepErr != nil {
		return Counts{Failed: 1}, stepErr
	}
	return Counts{Unchanged: 1}, nil
}

// underWay reports whether the run that a rescan started for the sample has yet to end.
func (b baseline) underWay(ctx context.Context, q *queue.Queue) (bool, error) {
	r, err := q.Runs().Get(ctx, b.Reanalysis)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return !r.Status.Final(), err
}

// repeat returns the checks as they now stand. One that is up to date, or that gives no answer, stays as it was.
func (x *examiner) repeat(ctx context.Context, sha256 string, b baseline) ([]check, error) {
	files := &sampleFiles{x: x, sha256: sha256, b: b}
	defer files.remove()
	checks := slices.Clone(b.Checks)
	var first error
	for i, c := range checks {
		tool, known := x.q.Host.Tools.Get(c.Tool)
		basis, remote := basisOf(c.Tool, tool.Version, x.Rules.Digest, x.kinds), tool.DependsOn(tools.Remote)
		if _, absent := x.unavailable.Load(c.Tool); absent || !known || remote && x.backtest() || !remote && c.Basis == basis {
			continue
		}
		if j := slices.IndexFunc(b.Pending, c.same); j >= 0 && !remote && b.Pending[j].Basis == basis {
			checks[i] = b.Pending[j]
			continue
		}
		result, err := files.run(ctx, tool, c)
		switch failure := result.Error; {
		case err != nil:
			return checks, err
		case failure == nil:
			facts := ledger.Entry{Output: result.Output}.Facts()
			if checks[i].Findings = findingsOf(facts); len(facts.Unseen) > 0 {
				checks[i].Findings = union(checks[i].Findings, c.Findings) // a partial answer takes nothing back
			}
			if !remote {
				checks[i].Basis = basis
			}
		case failure.Status == tools.StatusNotApplicable:
			checks[i].Basis = basis
		case failure.Status == tools.StatusUnavailable:
			x.unavailable.Store(c.Tool, strings.TrimSuffix(failure.Message+"; "+failure.Remedy, "; "))
		default:
			if remote && x.failedLookUps.Add(1) == maxFailedLookUps {
				x.unavailable.Store(c.Tool, "it kept failing: "+printable.Clip(failure.Message, 200))
			}
			first = cmp.Or(first, fmt.Errorf("%s: %s", c.Tool, failure.Message))
		}
	}
	return checks, first
}

// backtest is true when the rules are only a candidate set, without those in use.
func (x *examiner) backtest() bool { return x.RulesDigest != "" }

func (x *examiner) compare(b baseline, checks []check) (gained, lost []string) {
	for i, now := range checks {
		place := ""
		if now.File > 0 {
			place = " in " + printable.Clip(strings.Join(b.Files[now.File].Path, " > "), 200)
		}
		gained = appendMissing(gained, now.Findings, b.Checks[i].Findings, place)
		if !x.backtest() {
			lost = appendMissing(lost, b.Checks[i].Findings, now.Findings, place)
		}
	}
	return gained, lost
}

func appendMissing(list, findings, others []string, place string) []string {
	for _, finding := range findings {
		if len(list) < maxListed && !slices.Contains(others, finding) {
			list = append(list, finding+place)
		}
	}
	return list
}

// changed records a change. The baseline keeps its old findings until a new run is sealed, so a change that
// the cap defers, or whose run fails, is found again.
func (x *examiner) changed(ctx context.Context, stored run.Stored, b baseline, checks []check, gained, lost []string) error {
	previous, err := x.q.Runs().Get(ctx, stored.RunID)
	if err != nil {
		return err
	}
	b.Pending, b.Found = checks, cmp.Or(b.Found, x.Started)
	if !x.DryRun {
		if err := b.save(ctx, x.q, stored.SHA256); err != nil {
			return err
		}
	}
	return note(ctx, x.q, x.ID, changePrefix, stored.SHA256, Change{
		SHA256: stored.SHA256, Name: previous.Submitted.Name, PreviousRunID: previous.ID, PreviousVerdict: cmp.Or(previous.Verdict(), queue.NoVerdict),
		Gained: gained, Lost: lost, Found: b.Found,
	})
}
