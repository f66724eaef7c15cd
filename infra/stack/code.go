//go:build cdk || full

package stack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tribunal/shared/detect/traitbook"

	"tribunal/shared/model/prices"
	"tribunal/shared/run/team"
	"tribunal/shared/service/deployment"
	"tribunal/shared/tools/catalog"
	"tribunal/shared/tools/engine"
	"tribunal/shared/tools/mcpclient"
)

// shipped is what the functions get of a home. A local home also holds a signing key and samples, which stay.
var shipped = []string{"teams", "prompts", "offline", "traits", "data", "extractors", "pack.yaml", "prices.yaml", mcpclient.FileName}

// stageCode fills a folder with what the Go functions' zip is to hold.
func stageCode(sources Sources, config deployment.Config, dir string) error {
	if err := copyAll(sources.Bootstrap, filepath.Join(dir, "bootstrap"), 0o755); err != nil {
		return fmt.Errorf("%w; run `make lambda`", err)
	}
	if err := copyAll(sources.Config, filepath.Join(dir, deployment.FileName), 0o644); err != nil || config.Home == "" {
		return err
	}
	home := config.Home
	if !filepath.IsAbs(home) {
		home = filepath.Join(filepath.Dir(sources.Config), home)
	}
	if _, err := os.ReadDir(home); err != nil {
		return fmt.Errorf("%s: home: %w", sources.Config, err)
	}
	for _, name := range shipped {
		if _, err := os.Lstat(filepath.Join(home, name)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := copyAll(filepath.Join(home, name), filepath.Join(dir, deployment.HomeFolder, name), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// copyAll follows links, and makes everything readable, since a function runs as another user.
func copyAll(from, to string, mode fs.FileMode) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	if info.IsDir() {
		entries, err := os.ReadDir(from)
		for i := 0; i < len(entries) && err == nil; i++ {
			err = copyAll(filepath.Join(from, entries[i].Name()), filepath.Join(to, entries[i].Name()), mode)
		}
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file", from)
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, content, mode), os.Chmod(to, mode))
}

// checkHome reads the staged home as a function will, and returns every model that any team may call.
func checkHome(config deployment.Config, home string) ([]string, error) {
	served, toolsErr := mcpclient.Tools(context.Background(), home)
	_, pricesErr := prices.LoadPrices(home)
	tools, catalogErr := catalog.New(engine.Tools(), served)
	if err := errors.Join(toolsErr, pricesErr, catalogErr); err != nil {
		return nil, err
	}
	if _, err := traitbook.Load(home); err != nil {
		return nil, err
	}
	library := team.Library{Home: home, Tools: tools}
	names, models := append(library.Names(), config.Team), config.Models()
	for _, watched := range config.Watch {
		names = append(names, cmp.Or(watched.Team, config.Team))
	}
	for _, name := range names {
		found, err := library.Named(name)
		if err != nil {
			return nil, err
		}
		models = append(models, found.Models(config.Queue().Settings.Chosen())...)
	}
	slices.Sort(models)
	return slices.Compact(models), nil
}

// engineZip is one entry of the manifest that `make engines-zip` writes.
type engineZip struct {
	Name           string  `json:"name"`
	Zip            string  `json:"zip"`
	Handler        string  `json:"handler"`
	Runtime        string  `json:"runtime"`
	MemoryMB       int     `json:"memory_mb"`
	TimeoutSeconds float64 `json:"timeout_seconds"`
	StorageMB      float64 `json:"storage_mb"`
}

func readEngines(dir string) ([]engineZip, error) {
	var manifest struct {
		Version int         `json:"version"`
		Engines []engineZip `json:"engines"`
	}
	text, err := os.ReadFile(filepath.Join(dir, "manifest.json"))
	if err != nil || json.Unmarshal(text, &manifest) != nil || manifest.Version != 1 {
		return nil, fmt.Errorf("%s holds no manifest of engines; run `make engines-zip`, or set engines: false", dir)
	}
	for i := range manifest.Engines {
		manifest.Engines[i].Zip = filepath.Join(dir, manifest.Engines[i].Zip)
	}
	return manifest.Engines, nil
}
