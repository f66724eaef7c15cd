package main

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"tribunal/cmd/tribunal/internal/home"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/run"
	"tribunal/shared/run/pack"
	"tribunal/shared/run/team"
	"tribunal/shared/sample"
	"tribunal/shared/store"
	"tribunal/shared/store/folder"
	"tribunal/shared/store/memory"
)

// inPlace is scratch blobs in which the sample is the user's own file, which spares copying it.
type inPlace struct {
	*folder.Blobs
	sampleKey, samplePath string
}

func (b inPlace) Path(key string) string {
	if key == b.sampleKey {
		return b.samplePath
	}
	return b.Blobs.Path(key)
}

// Stat tells workspace.Keep that any sample is stored already.
func (b inPlace) Stat(ctx context.Context, key string) (store.BlobInfo, error) {
	if filepath.Dir(key) == filepath.Dir(run.SampleKey("x")) {
		return store.BlobInfo{Key: key}, nil
	}
	return b.Blobs.Stat(ctx, key)
}

// scratchRun is a run that leaves nothing behind.
type scratchRun struct {
	path  string
	flags inputFlags
	// steps chooses the run's pack from the home's.
	steps func(pack.Steps) pack.Steps
	// adopt, if set, may rename or refuse the file once it is hashed.
	adopt func(*sample.Sample) error
}

// inScratch routes a file in a run that leaves nothing behind, for commands that only run tools.
func (a *app) inScratch(ctx context.Context, scratch scratchRun, work func(workspace.Bench) error) error {
	path, flags := scratch.path, scratch.flags
	all, homeDir, err := a.catalog(ctx)
	if err != nil {
		return err
	}
	whole, err := team.Library{Home: homeDir, Tools: all}.Pack()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "tribunal-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var blobs inPlace
	if blobs.Blobs, err = folder.Open(dir); err != nil {
		return err
	}
	r := run.Run{ID: run.NewID(time.Now()), Status: run.Running}
	if r.Submitted, err = keepSample(ctx, blobs, path); err != nil {
		return usageError("%w", err)
	}
	if scratch.adopt != nil {
		if err := scratch.adopt(&r.Submitted); err != nil {
			return usageError("%s: %w", path, err)
		}
	}
	if r.Inputs, err = flags.keep(ctx, blobs, homeDir); err != nil {
		return err
	}
	blobs.sampleKey = run.SampleKey(r.Submitted.SHA256)
	if blobs.samplePath, err = filepath.Abs(path); err != nil {
		return err
	}
	pool := home.NewWorkers(all)
	defer pool.Close()
	site := workspace.Site{Stores: inMemory(blobs), Tools: all, Home: homeDir}
	packOnly := team.Team{Pack: scratch.steps(whole), Stages: []team.Stage{{Key: string(team.Triage), Kind: team.Triage}}}
	if _, err := workspace.Create(ctx, site.Stores, r, packOnly, flags.passwords); err != nil {
		return err
	}
	_, err = workspace.With(ctx, site, r.ID, func(w *workspace.Workspace) (struct{}, error) {
		bench := workspace.Bench{Workspace: w, Runner: pool}
		if err := bench.Route(ctx); err != nil {
			return struct{}{}, err
		}
		return struct{}{}, work(bench)
	})
	return err
}

// inMemory returns stores whose records last as long as this process.
func inMemory(blobs store.Blobs) workspace.Stores {
	return workspace.Stores{Records: memory.NewRecords(), LedgerTable: memory.NewRecords(), Blobs: blobs}
}
