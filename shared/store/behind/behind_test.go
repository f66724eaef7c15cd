package behind

import (
	"errors"
	"testing"

	"tribunal/shared/store"
	"tribunal/shared/store/memory"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func count(t *testing.T, table store.Records, prefix string) int {
	t.Helper()
	found, err := table.Query(t.Context(), store.Query{Partition: "p", Prefix: prefix})
	must(t, err)
	return len(found)
}

func TestHeldRecordsAreSeenAtOnceAndStoredByAFlush(t *testing.T) {
	ctx, earlier, table := t.Context(), memory.NewRecords(), memory.NewRecords()
	must(t, table.Put(ctx, store.Key{Partition: "p", Sort: "held#0"}, nil))
	first := Over(earlier, nil, "p", "")
	held := Over(table, first, "p", "held#")
	must(t, first.Create(ctx, store.Key{Partition: "p", Sort: "1"}, nil))
	must(t, held.Put(ctx, store.Key{Partition: "p", Sort: "held#1"}, []byte("old")))
	must(t, held.Put(ctx, store.Key{Partition: "p", Sort: "held#1"}, []byte("new")))
	must(t, held.Put(ctx, store.Key{Partition: "p", Sort: "other"}, nil))
	if err := held.Create(ctx, store.Key{Partition: "p", Sort: "held#0"}, nil); !errors.Is(err, store.ErrConflict) {
		t.Errorf("a stored record is made again: %v", err)
	}
	if count(t, held, "held#") != 2 || count(t, table, "other") != 1 {
		t.Error("a write is not seen")
	}
	must(t, held.Flush(ctx))
	stored, err := table.Get(ctx, store.Key{Partition: "p", Sort: "held#1"})
	if err != nil || string(stored.Value) != "new" || count(t, earlier, "") != 1 {
		t.Errorf("%q, %v", stored.Value, err)
	}
}

func TestNothingIsStoredBehindAWriteThatWasOvertaken(t *testing.T) {
	ctx, earlier, table, key := t.Context(), memory.NewRecords(), memory.NewRecords(), store.Key{Partition: "p", Sort: "1"}
	first := Over(earlier, nil, "p", "")
	held := Over(table, first, "p", "")
	_ = first.Create(ctx, key, []byte("ours"))
	_ = held.Put(ctx, key, nil)
	must(t, earlier.Create(ctx, key, []byte("theirs")))
	for range 2 {
		if err := held.Flush(ctx); !errors.Is(err, ErrOvertaken) || count(t, table, "") != 0 {
			t.Errorf("%v", err)
		}
	}
}
