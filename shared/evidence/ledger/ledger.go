package ledger

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	quickjson "github.com/go-json-experiment/json/v1"

	"tribunal/shared/store"
	"tribunal/shared/tools"
	"tribunal/shared/version"
)

// maxInlineBytes is the largest output that stands in its entry. Every step loads all the entries.
const maxInlineBytes = 4 << 10

// Ledger is one run's chain. Any number of Ledgers, in any number of processes, may append to it at once.
type Ledger struct {
	table store.Records
	blobs store.Blobs
	runID string

	mu      sync.Mutex
	chain   Chain
	entries []Entry
	lines   [][]byte
	outputs map[string]json.RawMessage
}

// Partition is where a run's entries stand in the ledger's table.
func Partition(runID string) string { return "ledger#" + runID }

// BlobKey is where a run's large output stands among the blobs, given an entry's OutputRef.
func BlobKey(runID, ref string) string { return "runs/" + runID + "/" + ref }

// Open loads a run's entries, and fails if they do not form a chain.
func Open(ctx context.Context, table store.Records, blobs store.Blobs, runID string) (*Ledger, error) {
	l := &Ledger{table: table, blobs: blobs, runID: runID, outputs: map[string]json.RawMessage{}}
	return l, l.catchUp(ctx)
}

// Refresh loads what others have appended.
func (l *Ledger) Refresh(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.catchUp(ctx)
}

func (l *Ledger) catchUp(ctx context.Context) error {
	query := store.Query{Partition: Partition(l.runID)}
	if l.chain.Length > 0 {
		query.After = sortKey(l.chain.Length)
	}
	records, err := l.table.Query(ctx, query)
	if err != nil {
		return fmt.Errorf("reading the ledger: %w", err)
	}
	for _, record := range records {
		if err := l.accept(record.Value); errors.Is(err, version.ErrLater) {
			return err
		} else if err != nil {
			return fmt.Errorf("the ledger of run %s was altered: %w", l.runID, err)
		}
	}
	return nil
}

func (l *Ledger) accept(line []byte) error {
	var entry Entry
	err := quickjson.Unmarshal(line, &entry)
	if err := cmp.Or(version.CheckFormat("the ledger of run "+l.runID, entry.Version, FormatVersion), err); err != nil {
		return err
	}
	return l.add(entry, line)
}

func (l *Ledger) add(entry Entry, line []byte) error {
	if err := l.chain.Add(line); err != nil {
		return err
	}
	entry.parsed = &parsed{}
	l.entries, l.lines = append(l.entries, entry), append(l.lines, line)
	return nil
}

func sortKey(n int) string { return fmt.Sprintf("%09d", n) }

// Append numbers and chains a draft, whose Output is whole. If the draft's step has written already,
// or the same call has succeeded, it returns that entry instead.
func (l *Ledger) Append(ctx context.Context, draft Entry) (Entry, error) {
	draft.Version, draft.RunID = FormatVersion, l.runID
	if err := l.setOutputAside(ctx, &draft); err != nil {
		return Entry{}, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		// Whoever writes entry n has seen all before it, so this search cannot miss a duplicate.
		if earlier, found := l.find(draft.Step, draft.CallKey); found {
			return earlier, nil
		}
		next := l.chain.Length + 1
		draft.ID, draft.PrevHash = ID(next), l.chain.Head.String()
		line, err := tools.Encode(draft)
		if err != nil {
			return Entry{}, err
		}
		err = l.table.Create(ctx, store.Key{Partition: Partition(l.runID), Sort: sortKey(next)}, line)
		if err == nil {
			if err := l.add(draft, line); err != nil {
				return Entry{}, err
			}
			return l.entries[next-1], nil
		}
		if !errors.Is(err, store.ErrConflict) {
			return Entry{}, fmt.Errorf("appending to the ledger: %w", err)
		}
		if err := l.catchUp(ctx); err != nil {
			return Entry{}, err
		}
	}
}

func (l *Ledger) setOutputAside(ctx context.Context, draft *Entry) error {
	if draft.Output == nil {
		return nil
	}
	// An inline output is stored compacted, and the digest must be of what is stored.
	var compact bytes.Buffer
	if err := json.Compact(&compact, draft.Output); err != nil {
		return fmt.Errorf("the output of %s: %w", draft.Tool, err)
	}
	output := compact.Bytes()
	draft.Output, draft.OutputSHA256 = output, Digest(output)
	if len(output) <= maxInlineBytes {
		return nil
	}
	draft.Output, draft.OutputRef = nil, EvidencePath(draft.OutputSHA256)
	err := l.blobs.Create(ctx, BlobKey(l.runID, draft.OutputRef), bytes.NewReader(output))
	if err != nil && !errors.Is(err, store.ErrConflict) {
		return fmt.Errorf("storing the output of %s: %w", draft.Tool, err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.outputs[draft.OutputRef] = output
	return nil
}

// Find returns the entry that a step wrote, or else the one in which the same call succeeded.
func (l *Ledger) Find(step, callKey string) (Entry, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.find(step, callKey)
}

func (l *Ledger) find(step, callKey string) (Entry, bool) {
	for i := range l.entries {
		if entry := &l.entries[i]; entry.Step == step || entry.OK && entry.CallKey == callKey {
			return *entry, true
		}
	}
	return Entry{}, false
}

// Entries returns the entries loaded so far. Callers must not change them.
func (l *Ledger) Entries() []Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.entries)
}

// Stored returns the entries' stored lines, with the chain that they form.
func (l *Ledger) Stored() ([][]byte, Chain) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.lines), l.chain
}

// Output returns an entry's whole output, checked against its digest.
func (l *Ledger) Output(ctx context.Context, entry Entry) (json.RawMessage, error) {
	if entry.OutputRef == "" {
		return entry.Output, nil
	}
	l.mu.Lock()
	output, loaded := l.outputs[entry.OutputRef]
	l.mu.Unlock()
	if loaded {
		return output, nil
	}
	output, err := store.ReadBlob(ctx, l.blobs, BlobKey(l.runID, entry.OutputRef))
	if err != nil {
		return nil, fmt.Errorf("reading the output of %s: %w", entry.ID, err)
	}
	if Digest(output) != entry.OutputSHA256 {
		return nil, fmt.Errorf("the stored output of %s was altered", entry.ID)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.outputs[entry.OutputRef] = output
	return output, nil
}
