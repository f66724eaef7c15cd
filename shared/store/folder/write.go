package folder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"tribunal/shared/diskfull"
	"tribunal/shared/store"
)

const (
	// partialPrefix starts the name of a file that is still being written.
	partialPrefix = ".partial-"
	// abandonedAfter is how long a partial file may lie unchanged before its writer counts as dead.
	abandonedAfter = time.Hour
	// placeAttempts bounds the race with a Delete that removes the folder just made.
	placeAttempts = 100
)

// Create writes a blob that must not exist yet. A hard link makes that one step, across processes.
func (b *Blobs) Create(ctx context.Context, key string, body io.ReadSeeker) error {
	if _, err := b.Stat(ctx, key); err == nil {
		return fmt.Errorf("%s: %w", key, store.ErrConflict)
	}
	return b.write(ctx, key, body, func(partial, target string) error {
		err := os.Link(partial, target)
		if errors.Is(err, fs.ErrExist) {
			return store.ErrConflict
		}
		if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EPERM) {
			return fmt.Errorf("%w; use a folder on a file system that has hard links", err)
		}
		return err
	})
}

// Put writes a blob whatever was there.
func (b *Blobs) Put(ctx context.Context, key string, body io.ReadSeeker) error {
	return b.write(ctx, key, body, os.Rename)
}

// write fills a partial file, and only then has place give it its name.
func (b *Blobs) write(ctx context.Context, key string, body io.Reader, place func(partial, target string) error) error {
	if err := errors.Join(ctx.Err(), checkKey(key)); err != nil {
		return err
	}
	partial, err := os.CreateTemp(b.root, partialPrefix)
	if err == nil {
		defer os.Remove(partial.Name())
		err = fill(partial, body)
	}
	if err == nil {
		err = placeInFolder(partial.Name(), b.Path(key), place)
	}
	if err != nil {
		return fmt.Errorf("storing %s: %w", key, diskfull.Explain(err))
	}
	return nil
}

func fill(file *os.File, body io.Reader) error {
	defer file.Close()
	if _, err := io.Copy(file, body); err != nil {
		return err
	}
	// Without this, a power cut could leave the name on an empty file.
	if err := file.Sync(); err != nil {
		return err
	}
	return file.Close()
}

func placeInFolder(partial, target string, place func(partial, target string) error) (err error) {
	for range placeAttempts {
		if err = os.MkdirAll(filepath.Dir(target), 0o700); err == nil {
			err = place(partial, target)
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return err
}

// removeAbandoned is housekeeping: what it cannot remove is never listed, and waits for the next try.
func (b *Blobs) removeAbandoned() {
	entries, _ := os.ReadDir(b.root)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), partialPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(b.root, entry.Name()))
		}
	}
}
