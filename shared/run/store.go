package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"

	quickjson "github.com/go-json-experiment/json/v1"

	"tribunal/shared/store"
	"tribunal/shared/version"
)

// Store reads and writes runs' records.
type Store struct{ Records store.Records }

// AllRuns is the partition of the runs' own records, so that one query lists them by time.
const AllRuns = "runs"

func key(id string) store.Key { return store.Key{Partition: AllRuns, Sort: id} }

// Create records a new run, or returns store.ErrConflict if the id is taken.
func (s Store) Create(ctx context.Context, r Run) error {
	r.Version = FormatVersion
	raw, err := json.Marshal(r)
	if err != nil {
		return err
	}
	// The sample learns of the run first, so that a purge finds a run however early it died.
	if err := errors.Join(s.Link(ctx, r), s.Received(ctx, r)); err != nil {
		return err
	}
	return s.Records.Create(ctx, key(r.ID), raw)
}

// Get reads a run. The error wraps store.ErrNotFound if there is none.
func (s Store) Get(ctx context.Context, id string) (Run, error) {
	if !ValidID(id) {
		return Run{}, fmt.Errorf("run %.80q: %w", id, store.ErrNotFound)
	}
	record, err := s.Records.Get(ctx, key(id))
	if err != nil {
		return Run{}, fmt.Errorf("run %s: %w", id, err)
	}
	return version.Decode[Run]("run "+id, record.Value, FormatVersion)
}

// Update changes a run. change may be called again if another writer came first.
func (s Store) Update(ctx context.Context, id string, change func(*Run) error) (Run, error) {
	if !ValidID(id) {
		return s.Get(ctx, id)
	}
	return store.Update(ctx, s.Records, key(id), func(r *Run) error {
		if r.ID == "" {
			return fmt.Errorf("run %s: %w", id, store.ErrNotFound)
		}
		// Writing a later format back would lose the fields that this one lacks.
		if err := version.CheckFormat("run "+id, r.Version, FormatVersion); err != nil {
			return err
		}
		r.Version = FormatVersion // it may now hold fields that an earlier program would drop
		return change(r)
	})
}

// List returns up to limit runs, newest first, starting after the given id if it is not empty.
func (s Store) List(ctx context.Context, after string, limit int) ([]Run, error) {
	return store.QueryJSON[Run](ctx, s.Records, store.Query{Partition: AllRuns, After: after, Descending: true, Limit: limit})
}

// Delete removes a run's records. Its own goes last, so that an interrupted deletion can be found again.
func (s Store) Delete(ctx context.Context, id string) error {
	records, err := s.Records.Query(ctx, store.Query{Partition: Partition(id)})
	for _, record := range records {
		err = errors.Join(err, s.Records.Delete(ctx, record.Key))
	}
	if err != nil {
		return err
	}
	return s.Records.Delete(ctx, key(id))
}

// Each yields the JSON records of a query, and reads query.Limit of them at a time. An error is the last item.
func Each[T any](ctx context.Context, records store.Records, query store.Query) iter.Seq2[T, error] {
	const usualBatch = 500
	return func(yield func(T, error) bool) {
		query := query
		query.Limit = cmp.Or(query.Limit, usualBatch)
		for {
			found, err := records.Query(ctx, query)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, record := range found {
				var value T
				if err := quickjson.Unmarshal(record.Value, &value); !yield(value, err) || err != nil {
					return
				}
				query.After = record.Sort
			}
			if len(found) < query.Limit {
				return
			}
		}
	}
}
