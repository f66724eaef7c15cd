package store

import "context"

// Write is a Put, or with IsNew a Create.
type Write struct {
	Key
	Value []byte
	IsNew bool
}

// To makes the write.
func (w Write) To(ctx context.Context, table Records) error {
	if w.IsNew {
		return table.Create(ctx, w.Key, w.Value)
	}
	return table.Put(ctx, w.Key, w.Value)
}

// Batcher is implemented by Records for which many writes at once cost far less than each by itself.
type Batcher interface {
	WriteAll(ctx context.Context, writes []Write) error
}

// WriteAll makes writes in order, and stops at the first that fails. Those before it may or may not stand.
func WriteAll(ctx context.Context, table Records, writes []Write) error {
	if batcher, ok := table.(Batcher); ok {
		return batcher.WriteAll(ctx, writes)
	}
	for _, write := range writes {
		if err := write.To(ctx, table); err != nil {
			return err
		}
	}
	return nil
}
