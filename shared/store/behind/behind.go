// Package behind lets one writer work on some records in memory, and stores them a moment later.
//
// It suits work that is cheap to do again: what was not yet stored when the process died is simply missing.
package behind

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"tribunal/shared/store"
	"tribunal/shared/store/memory"
)

// longestWait is how old a write may be before the next one stores it.
const longestWait = time.Second

// Records holds back the records of one partition that have one of some prefixes. All others go straight to the table.
// It does not see what others write meanwhile, so a write or Flush may then return ErrOvertaken.
type Records struct {
	store.Records
	partition string
	prefixes  []string
	// first is flushed before these, since they may refer to it.
	first *Records

	mu      sync.Mutex
	held    store.Records
	pending []store.Write
	oldest  time.Time
	// failure stays, since what is held no longer agrees with the table.
	failure error
}

// Over holds back a table's records. First may be nil.
func Over(table store.Records, first *Records, partition string, prefixes ...string) *Records {
	return &Records{Records: table, first: first, partition: partition, prefixes: prefixes}
}

func (r *Records) holds(partition, sort string) bool {
	return partition == r.partition && slices.ContainsFunc(r.prefixes, func(prefix string) bool { return strings.HasPrefix(sort, prefix) })
}

// view returns the held records, which it loads once.
func (r *Records) view(ctx context.Context) (store.Records, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.held != nil {
		return r.held, nil
	}
	stored, err := r.Records.Query(ctx, store.Query{Partition: r.partition})
	if err != nil {
		return nil, err
	}
	held := memory.NewRecords()
	for _, record := range stored {
		if err := held.Put(ctx, record.Key, record.Value); err != nil {
			return nil, err
		}
	}
	r.held = held
	return held, nil
}

// Get implements store.Records.
func (r *Records) Get(ctx context.Context, key store.Key) (store.Record, error) {
	if !r.holds(key.Partition, key.Sort) {
		return r.Records.Get(ctx, key)
	}
	held, err := r.view(ctx)
	if err != nil {
		return store.Record{}, err
	}
	return held.Get(ctx, key)
}

// Query implements store.Records.
func (r *Records) Query(ctx context.Context, query store.Query) ([]store.Record, error) {
	if !r.holds(query.Partition, query.Prefix) {
		return r.Records.Query(ctx, query)
	}
	held, err := r.view(ctx)
	if err != nil {
		return nil, err
	}
	return held.Query(ctx, query)
}

// Create implements store.Records.
func (r *Records) Create(ctx context.Context, key store.Key, value []byte) error {
	return r.write(ctx, store.Write{Key: key, Value: value, IsNew: true})
}

// Put implements store.Records.
func (r *Records) Put(ctx context.Context, key store.Key, value []byte) error {
	return r.write(ctx, store.Write{Key: key, Value: value})
}

// Replace implements store.Records. A held record has no revision that the table would know.
func (r *Records) Replace(ctx context.Context, key store.Key, value []byte, revision int64) error {
	if r.holds(key.Partition, key.Sort) {
		return errors.ErrUnsupported
	}
	return r.Records.Replace(ctx, key, value, revision)
}

func (r *Records) write(ctx context.Context, write store.Write) error {
	if !r.holds(write.Partition, write.Sort) {
		return write.To(ctx, r.Records)
	}
	held, err := r.view(ctx)
	if err == nil {
		err = write.To(ctx, held)
	}
	if err != nil || !r.enqueue(write) {
		return err
	}
	return r.Flush(ctx)
}

// ErrOvertaken means that another writer stored some of the held records first. The work must start again from what is stored.
var ErrOvertaken = errors.New("another writer was at work on the same records")

// enqueue keeps only the last write of a key, in that one's place. It reports whether the writes are due.
func (r *Records) enqueue(write store.Write) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.pending) == 0 {
		r.oldest = time.Now()
	}
	r.pending = slices.DeleteFunc(r.pending, func(earlier store.Write) bool { return earlier.Key == write.Key && !earlier.IsNew })
	r.pending = append(r.pending, write)
	return time.Since(r.oldest) > longestWait
}

// Flush stores what was written, in order.
func (r *Records) Flush(ctx context.Context) error {
	if r.first != nil {
		if err := r.first.Flush(ctx); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure == nil && len(r.pending) > 0 {
		r.failure, r.pending = store.WriteAll(ctx, r.Records, r.pending), nil
	}
	// A caller would take a conflict for one over the record that it is writing.
	if errors.Is(r.failure, store.ErrConflict) {
		return ErrOvertaken
	}
	return r.failure
}
