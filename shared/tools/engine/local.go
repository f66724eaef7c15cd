package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"tribunal/shared/store/scratch"
	"tribunal/shared/tools"
	"tribunal/shared/tools/engine/python"
)

// cacheLife is how long compiled rules are kept after their last use.
const cacheLife = 7 * 24 * time.Hour

// pool is shared by every catalog in the process, so that servers stay warm from file to file.
var pool python.Pool

type local struct{}

func (local) ready(file *tools.File, engine string) error { return python.Ready(file.Home, engine) }

func (local) run(ctx context.Context, file *tools.File, j job) (reply python.Reply, err error) {
	request := j.request()
	if request.Sample, err = filepath.Abs(file.LocalPath); err != nil {
		return reply, err
	}
	if j.rules != nil {
		if request.Rules, err = j.rules.store(cmp.Or(file.Home, file.Derived)); err != nil {
			return reply, fmt.Errorf("caching the rules: %w", err)
		}
		request.Cache = filepath.Dir(request.Rules)
	}
	if j.output != nil {
		request.Output = j.output.Name()
	}
	return pool.Ask(ctx, file.Home, j.engine, request)
}

// store returns the path of the archive in the home's cache, and writes it first if it is new.
func (a *ruleArchive) store(home string) (string, error) {
	cache, err := filepath.Abs(filepath.Join(home, "cache", "rules"))
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, a.digest)
	path := filepath.Join(folder, "rules.zip")
	if _, err := os.Stat(path); err == nil {
		_ = os.Chtimes(folder, time.Time{}, time.Now()) // At worst the rules are compiled again.
		return path, nil
	}
	pruneCache(cache)
	return path, scratch.Replace(path, func(file *os.File) error { return a.write(file) })
}

func pruneCache(cache string) {
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > cacheLife {
			os.RemoveAll(filepath.Join(cache, entry.Name()))
		}
	}
}
