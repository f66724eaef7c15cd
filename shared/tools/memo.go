package tools

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"tribunal/shared/store/diskfull"
	"tribunal/shared/store/scratch"
)

type memos struct {
	mu    sync.Mutex
	byKey map[string]func() (any, error)
}

// Memo computes a value once for an open file, however many tools ask for it at once.
// Callers share the value and must not change it.
func Memo[T any](f *File, key string, build func() (T, error)) (T, error) {
	f.memos.mu.Lock()
	if f.memos.byKey == nil {
		f.memos.byKey = map[string]func() (any, error){}
	}
	once, ok := f.memos.byKey[key]
	if !ok {
		once = sync.OnceValues(func() (any, error) { return build() })
		f.memos.byKey[key] = once
	}
	f.memos.mu.Unlock()

	value, err := once()
	if diskfull.Is(err) { // which may be over when the call is made again
		f.memos.mu.Lock()
		delete(f.memos.byKey, key)
		f.memos.mu.Unlock()
	}
	typed, _ := value.(T)
	return typed, err
}

// Stored is Memo for a value worth keeping between steps, as JSON in the Derived folder.
// The key is part of a file name, and carries the format's version: "code-index-1".
func Stored[T any](f *File, key string, build func() (T, error)) (T, error) {
	return Memo(f, key, func() (T, error) {
		if f.Derived == "" { // a file within another has nowhere to keep it
			return build()
		}
		path := filepath.Join(f.Derived, fmt.Sprintf("%s.%s.json", f.SHA256, key))
		var kept T
		if raw, err := os.ReadFile(path); err == nil && json.Unmarshal(raw, &kept) == nil {
			return kept, nil
		}
		built, err := build()
		if err != nil {
			return built, err
		}
		return built, scratch.Write(path, func(file *os.File) error { return json.NewEncoder(file).Encode(built) })
	})
}
