package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"tribunal/shared/store"
)

type table struct {
	db   *DB
	name string
}

// unwatched spares each statement the goroutines with which the driver would wait for a cancellation.
// They cost more than a statement takes.
func unwatched(ctx context.Context) context.Context {
	if ctx.Err() != nil {
		return ctx
	}
	return context.WithoutCancel(ctx)
}

func (t table) Get(ctx context.Context, key store.Key) (store.Record, error) {
	record := store.Record{Key: key}
	err := t.db.statements.get.QueryRowContext(unwatched(ctx), t.name, key.Partition, key.Sort).Scan(&record.Value, &record.Revision)
	if errors.Is(err, sql.ErrNoRows) {
		return store.Record{}, fmt.Errorf("record %s %s: %w", key.Partition, key.Sort, store.ErrNotFound)
	}
	return record, t.db.explain(err)
}

func (t table) Query(ctx context.Context, query store.Query) ([]store.Record, error) {
	// Keys are UTF-8, in which the byte 0xff never occurs.
	from, before, order := query.Prefix, query.Prefix+"\xff", t.db.statements.ascending
	if query.Descending {
		order = t.db.statements.descending
	}
	if query.After != "" && query.Descending {
		before = min(before, query.After)
	} else if query.After != "" {
		from = max(from, query.After+"\x00")
	}
	limit := query.Limit
	if limit == 0 {
		limit = -1
	}
	rows, err := order.QueryContext(unwatched(ctx), t.name, query.Partition, from, before, limit)
	if err != nil {
		return nil, t.db.explain(err)
	}
	defer rows.Close()
	var found []store.Record
	for rows.Next() {
		record := store.Record{Key: store.Key{Partition: query.Partition}}
		if err := rows.Scan(&record.Sort, &record.Value, &record.Revision); err != nil {
			return nil, t.db.explain(err)
		}
		found = append(found, record)
	}
	return found, t.db.explain(rows.Err())
}

func (t table) Create(ctx context.Context, key store.Key, value []byte) error {
	return t.write(ctx, t.db.statements.create, key, value)
}

func (t table) Replace(ctx context.Context, key store.Key, value []byte, revision int64) error {
	return t.write(ctx, t.db.statements.replace, key, value, revision)
}

func (t table) Put(ctx context.Context, key store.Key, value []byte) error {
	return t.write(ctx, t.db.statements.put, key, value)
}

func (t table) Delete(ctx context.Context, key store.Key) error {
	_, err := t.db.statements.remove.ExecContext(unwatched(ctx), t.name, key.Partition, key.Sort)
	return t.db.explain(err)
}

// WriteAll implements store.Batcher with one transaction, and so one wait for the disk.
func (t table) WriteAll(ctx context.Context, writes []store.Write) error {
	transaction, err := t.db.sql.BeginTx(unwatched(ctx), nil)
	if err != nil {
		return t.db.explain(err)
	}
	defer func() { _ = transaction.Rollback() }() // it does nothing after a commit
	statements := map[bool]*sql.Stmt{true: transaction.Stmt(t.db.statements.create), false: transaction.Stmt(t.db.statements.put)}
	for _, write := range writes {
		if err := t.write(ctx, statements[write.IsNew], write.Key, write.Value); err != nil {
			return err
		}
	}
	return t.db.explain(transaction.Commit())
}

// write runs a statement that changes one row, or none if its condition fails.
func (t table) write(ctx context.Context, statement *sql.Stmt, key store.Key, value []byte, more ...any) error {
	if len(value) > store.MaxRecordBytes {
		return fmt.Errorf("record %s %s has %d bytes, over the limit of %d", key.Partition, key.Sort, len(value), store.MaxRecordBytes)
	}
	result, err := statement.ExecContext(unwatched(ctx), append([]any{t.name, key.Partition, key.Sort, value}, more...)...)
	if err != nil {
		return t.db.explain(err)
	}
	changed, err := result.RowsAffected()
	if err == nil && changed == 0 {
		return fmt.Errorf("record %s %s: %w", key.Partition, key.Sort, store.ErrConflict)
	}
	return t.db.explain(err)
}
