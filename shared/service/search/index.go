// Package search finds runs by hash, indicator, value seen, family, technique, case and verdict.
package search

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"tribunal/shared/evidence/ledger"
	"tribunal/shared/ioc"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/run"
	"tribunal/shared/service/internal/schema"
	"tribunal/shared/service/review"
	"tribunal/shared/store"
)

// Index is the records through which runs are found.
type Index struct {
	stores  workspace.Stores
	reviews *review.Book
}

// NewIndex returns the index in the stores.
func NewIndex(stores workspace.Stores, reviews *review.Book) *Index { return &Index{stores, reviews} }

// The kinds of term by which runs are found. Each term is a partition, whose records are named by run id.
const (
	byHash      = "hash"
	byIndicator = "indicator"
	byFamily    = "family"
	byTechnique = "technique"
	byCase      = "case"
	byVerdict   = "verdict"
	bySeen      = "seen"
)

const (
	// maxHashedFiles bounds the files of one run whose hashes are indexed.
	maxHashedFiles = 200
	// maxTerms keeps the list of a run's terms within one record.
	maxTerms = 5000
)

// term holds a digest of the value, so that a key has a bounded length and none of a sample's text.
func term(kind, value string) string {
	return "index#" + kind + "#" + schema.Digest(strings.ToLower(strings.TrimSpace(value)))
}

// terms is what a run is indexed under. Known is written before the rows, so that a purge finds them all,
// and the first Written of them are there.
type terms struct {
	Known   []string `json:"known"`
	Written int      `json:"written"`
}

func termsKey(runID string) store.Key {
	return store.Key{Partition: run.Partition(runID), Sort: "terms"}
}

func (x *Index) addTerms(ctx context.Context, runID string, more []string) error {
	listed, err := store.Update(ctx, x.stores.Records, termsKey(runID), func(t *terms) error {
		before := len(t.Known)
		for _, added := range more {
			if len(t.Known) < maxTerms && !slices.Contains(t.Known, added) {
				t.Known = append(t.Known, added)
			}
		}
		if len(t.Known) == before {
			return store.ErrUnchanged
		}
		return nil
	})
	if err = store.Ignoring(store.ErrUnchanged, err); err != nil || listed.Written == len(listed.Known) {
		return err
	}
	err = store.InParallel(ctx, listed.Known[listed.Written:], func(ctx context.Context, partition string) error {
		return store.PutJSON(ctx, x.stores.Records, store.Key{Partition: partition, Sort: runID}, runID)
	})
	if err != nil {
		return err
	}
	_, err = store.Update(ctx, x.stores.Records, termsKey(runID), func(t *terms) error {
		t.Written = min(len(t.Known), max(t.Written, len(listed.Known)))
		return nil
	})
	return err
}

// Add makes a stopped run findable by look-ups and purges.
func (x *Index) Add(ctx context.Context, r run.Run, entries []ledger.Entry, members review.Members) error {
	found := arrivalTerms(r)
	for _, file := range hashesIn(entries) {
		for _, hash := range file {
			found = append(found, term(byHash, hash))
		}
	}
	if r.Outcome != nil {
		found = append(found, outcomeTerms(*r.Outcome)...)
	}
	for _, digest := range members.Digests() {
		found = append(found, term(byHash, digest))
	}
	seen, err := x.seenTerms(ctx, r.ID, entries, members)
	if err != nil {
		return err
	}
	found = append(found, seen...)
	if err := x.addHeld(ctx, r, members.Held); err != nil {
		return err
	}
	return errors.Join(x.stores.Runs().Link(ctx, r), x.addTerms(ctx, r.ID, found))
}

// AddArrival makes a run findable by what is known before any work is done.
func (x *Index) AddArrival(ctx context.Context, r run.Run) error {
	return x.addTerms(ctx, r.ID, arrivalTerms(r))
}

// AddVerdict makes a run findable by a verdict that a review gives it.
func (x *Index) AddVerdict(ctx context.Context, runID, verdict string) error {
	return x.addTerms(ctx, runID, []string{term(byVerdict, verdict)})
}

func outcomeTerms(o run.Outcome) []string {
	var found []string
	if o.Verdict != "" {
		found = append(found, term(byVerdict, o.Verdict))
	}
	if o.Family != "" {
		found = append(found, term(byFamily, o.Family))
	}
	for _, technique := range o.Techniques {
		parent, _, _ := strings.Cut(technique, ".")
		found = append(found, term(byTechnique, technique), term(byTechnique, parent))
	}
	for _, indicator := range o.Indicators {
		found = append(found, term(byIndicator, indicator.Value), term(bySeen, indicator.Value))
		if host := ioc.Host(indicator); host != "" {
			found = append(found, term(byIndicator, host), term(bySeen, host))
		}
	}
	return found
}

func arrivalTerms(r run.Run) []string {
	var found []string
	for _, digest := range r.Digests() {
		found = append(found, term(byHash, digest))
	}
	if r.Custody.CaseID != "" {
		found = append(found, term(byCase, r.Custody.CaseID))
	}
	return found
}

// hashesIn gives the SHA-256, SHA-1 and MD5 of each file that the pack hashed.
func hashesIn(entries []ledger.Entry) [][3]string {
	var files [][3]string
	for _, entry := range entries {
		var output struct{ MD5, SHA1 string }
		if entry.Tool == "hashes" && len(files) < maxHashedFiles && json.Unmarshal(entry.Output, &output) == nil && output.MD5 != "" {
			files = append(files, [3]string{entry.Target.SHA256, output.SHA1, output.MD5})
		}
	}
	return files
}

// ownHashes gives the hashes of the file that a run's verdict is about, and not of those inside it.
func (x *Index) ownHashes(ctx context.Context, r run.Run) ([]string, error) {
	own := r.Digests()
	entries, err := x.stores.Entries(ctx, r.ID)
	for _, file := range hashesIn(entries) {
		if slices.Contains(own, file[0]) {
			own = append(own, file[1:]...)
		}
	}
	return own, err
}

// Forget takes a run out of the index.
func (x *Index) Forget(ctx context.Context, r run.Run) error {
	listed, err := store.GetOrZero[terms](ctx, x.stores.Records, termsKey(r.ID))
	if err != nil {
		return err
	}
	err = store.InParallel(ctx, listed.Known, func(ctx context.Context, partition string) error {
		return x.stores.Records.Delete(ctx, store.Key{Partition: partition, Sort: r.ID})
	})
	return errors.Join(err, x.EndReuse(ctx, r.Submitted.SHA256, func(id string) bool { return id == r.ID }))
}

// ReusePrefix starts the records, in a sample's partition, that name the run which answers a request.
const ReusePrefix = "reuse#"

// EndReuse keeps some of a sample's runs from answering later submissions.
func (x *Index) EndReuse(ctx context.Context, sha256 string, ended func(runID string) bool) error {
	pointers, err := x.stores.Records.Query(ctx, store.Query{Partition: run.SamplePartition(sha256), Prefix: ReusePrefix})
	for _, pointer := range pointers {
		if ended(strings.Trim(string(pointer.Value), `"`)) {
			err = errors.Join(err, x.stores.Records.Delete(ctx, pointer.Key))
		}
	}
	return err
}
