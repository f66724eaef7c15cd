package folder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"tribunal/shared/store"
	"tribunal/shared/store/diskfull"
	"tribunal/shared/store/scratch"
)

// placeAttempts bounds the race with a Delete that removes the folder just made.
const placeAttempts = 100

// Create writes a blob that must not exist yet. A hard link makes that one step, across processes.
func (b *Blobs) Create(ctx context.Context, key string, body io.ReadSeeker) error {
	if _, err := b.Stat(ctx, key); err == nil {
		return fmt.Errorf("%s: %w", key, store.ErrConflict)
	}
	return b.write(ctx, key, body, func(partial, target string) error {
		err := os.Link(partial, target)
		if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EPERM) {
			return fmt.Errorf("%w; use a folder on a file system that has hard links", err)
		}
		return asConflict(err)
	})
}

func asConflict(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return store.ErrConflict
	}
	return err
}

// Put writes a blob whatever was there.
func (b *Blobs) Put(ctx context.Context, key string, body io.ReadSeeker) error {
	return b.write(ctx, key, body, os.Rename)
}

// write fills a partial file, and only then has place give it its name.
func (b *Blobs) write(ctx context.Context, key string, body io.ReadSeeker, place func(partial, target string) error) error {
	if err := errors.Join(ctx.Err(), checkKey(key)); err != nil {
		return err
	}
	if err := b.fill(b.Path(key), body, place); err != nil {
		return fmt.Errorf("storing %s: %w", key, diskfull.Explain(err))
	}
	return nil
}

func (b *Blobs) fill(target string, body io.ReadSeeker, place func(partial, target string) error) error {
	start, err := body.Seek(0, io.SeekCurrent)
	if _, taken := os.Lstat(target); err == nil && absent(taken) {
		if writeUnnamed(b.root, target, body) == nil {
			return nil
		}
		// The way below works on more systems, replaces a file, and names the cause of a failure.
		if _, err := body.Seek(start, io.SeekStart); err != nil {
			return err
		}
	}
	partial, err := scratch.Claim(b.root)
	if err != nil {
		return err
	}
	defer partial.Release()
	return scratch.Fill(partial.Path, durably(body), func(filled string) error { return placeInFolder(filled, target, place) })
}

// durably syncs what it writes, or a power cut could leave the name on an empty file.
func durably(body io.Reader) func(*os.File) error {
	return func(file *os.File) error {
		if _, err := io.Copy(file, body); err != nil {
			return err
		}
		return file.Sync()
	}
}

func placeInFolder(partial, target string, place func(partial, target string) error) error {
	err := place(partial, target)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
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
