package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	quickjson "github.com/go-json-experiment/json/v1"
	"golang.org/x/sync/errgroup"
)

// ReadBlob returns a whole blob.
func ReadBlob(ctx context.Context, blobs Blobs, key string) ([]byte, error) {
	body, err := blobs.Open(ctx, key)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

// LoadJSON reads a blob that holds JSON.
func LoadJSON[T any](ctx context.Context, blobs Blobs, key string) (T, error) {
	var value T
	raw, err := ReadBlob(ctx, blobs, key)
	if err != nil {
		return value, err
	}
	if err := quickjson.Unmarshal(raw, &value); err != nil {
		return value, fmt.Errorf("reading %s: %w", key, err)
	}
	return value, nil
}

// SaveOnce stores a value as JSON unless the key is taken, and returns whichever value the key now holds.
// Two attempts at one step therefore go on with the same value.
func SaveOnce[T any](ctx context.Context, blobs Blobs, key string, value T) (T, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return value, err
	}
	err := blobs.Create(ctx, key, bytes.NewReader(buffer.Bytes()))
	if errors.Is(err, ErrConflict) {
		return LoadJSON[T](ctx, blobs, key)
	}
	if err != nil {
		return value, err
	}
	// The caller goes on with what a later attempt would load, byte for byte.
	var stored T
	return stored, quickjson.Unmarshal(buffer.Bytes(), &stored)
}

// GetJSON reads a record that holds JSON.
func GetJSON[T any](ctx context.Context, records Records, key Key) (T, error) {
	var value T
	record, err := records.Get(ctx, key)
	if err != nil {
		return value, err
	}
	return value, quickjson.Unmarshal(record.Value, &value)
}

// GetOrZero is GetJSON for a record that starts as the zero value.
func GetOrZero[T any](ctx context.Context, records Records, key Key) (T, error) {
	value, err := GetJSON[T](ctx, records, key)
	return value, Ignoring(ErrNotFound, err)
}

// PutJSON writes a record as JSON, whatever was there.
func PutJSON[T any](ctx context.Context, records Records, key Key, value T) error {
	raw, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return records.Put(ctx, key, raw)
}

// QueryJSON reads records that hold JSON.
func QueryJSON[T any](ctx context.Context, records Records, query Query) ([]T, error) {
	found, err := records.Query(ctx, query)
	if err != nil {
		return nil, err
	}
	values := make([]T, len(found))
	for i, record := range found {
		if err := quickjson.Unmarshal(record.Value, &values[i]); err != nil {
			return nil, fmt.Errorf("reading %s %s: %w", record.Partition, record.Sort, err)
		}
	}
	return values, nil
}

// ErrUnchanged is for a change to end an Update with, when it has nothing to write.
var ErrUnchanged = errors.New("unchanged")

// Ignoring returns nil in place of the expected error.
func Ignoring(expected, err error) error {
	if errors.Is(err, expected) {
		return nil
	}
	return err
}

// InParallel makes a request for each item, a few at a time.
func InParallel[T any](ctx context.Context, items []T, do func(context.Context, T) error) error {
	const atOnce = 8
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, item := range items {
		group.Go(func() error { return do(ctx, item) })
	}
	return group.Wait()
}

// Update changes a JSON record, starting from the zero value if there is none, and tries again when
// another writer came first. change may run several times; if it returns an error, nothing is written.
func Update[T any](ctx context.Context, records Records, key Key, change func(*T) error) (T, error) {
	for {
		var value T
		record, err := records.Get(ctx, key)
		if err == nil {
			err = quickjson.Unmarshal(record.Value, &value)
		}
		if err != nil && !errors.Is(err, ErrNotFound) {
			return value, err
		}
		if err := change(&value); err != nil {
			return value, err
		}
		raw, err := json.Marshal(value)
		if err != nil {
			return value, err
		}
		if record.Revision == 0 {
			err = records.Create(ctx, key, raw)
		} else {
			err = records.Replace(ctx, key, raw, record.Revision)
		}
		if !errors.Is(err, ErrConflict) {
			return value, err
		}
	}
}
