package python

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tribunal/shared/store/scratch"
)

// abandoned is the age at which a folder that no record names cannot belong to an installation under way.
const abandoned = 6 * time.Hour

// Installation says what Install sets up, and where.
type Installation struct {
	Home string
	// Files is functions/engines.Files.
	Files   fs.FS
	Engines []Engine
	// Python names the interpreter to build on. When empty, one is looked for.
	Python   string
	Progress io.Writer
}

// Install sets up each engine that is missing or out of date. Folders are built aside and named by their content,
// so an installation that is interrupted, or that runs beside another, leaves what was there working.
func Install(ctx context.Context, in Installation) error {
	dir := Dir(in.Home)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("making the engines' folder: %w", err)
	}
	server, err := in.installServer(dir)
	if err != nil {
		return fmt.Errorf("writing the engines' server: %w", err)
	}
	for _, engine := range in.Engines {
		err := in.install(ctx, dir, server, engine)
		if errors.Is(err, ErrNoProgram) && !engine.Optional && len(in.Engines) > 1 {
			fmt.Fprintf(in.Progress, "The %s engine is left out: %v\n", engine.Name, err)
		} else if err != nil {
			return fmt.Errorf("installing the %s engine: %w", engine.Name, err)
		}
	}
	prune(dir)
	return nil
}

func (in Installation) installServer(dir string) (string, error) {
	const tree = "tribunal_engines"
	sources, err := fs.Glob(in.Files, tree+"/*.py")
	if err != nil {
		return "", err
	}
	name, err := in.contentName("server", sources...)
	if err != nil || exists(filepath.Join(dir, name)) {
		return name, err
	}
	return name, buildAside(dir, name, func(aside string) error {
		files, err := fs.Sub(in.Files, tree)
		if err != nil {
			return err
		}
		return os.CopyFS(filepath.Join(aside, tree), files)
	})
}

// recipe is all that an environment is made of.
type recipe struct {
	pins []byte
	// usersPackages is the requirements of the user's MACO extractors.
	usersPackages []byte
	// programs is JSON, with each one's path by its name.
	programs []byte
}

func (r recipe) name(engine Engine) string {
	content := fmt.Appendf(nil, "requirements/%s.txt %d\n%s%s%s", engine.Name, len(r.pins), r.pins, r.usersPackages, r.programs)
	return fmt.Sprintf("env-%s-%.6x", engine.Name, sha256.Sum256(content))
}

func (in Installation) install(ctx context.Context, dir, server string, engine Engine) error {
	var wanted recipe
	paths, programVersions, err := findPrograms(ctx, dir, engine)
	if err != nil {
		return err
	}
	if len(paths) > 0 {
		wanted.programs, _ = json.Marshal(paths) // strings always encode
	}
	if engine.Name == MACO {
		wanted.usersPackages, _ = os.ReadFile(filepath.Join(in.Home, ExtractorsFolder, "requirements.txt")) // most need none
	}
	if wanted.pins, err = fs.ReadFile(in.Files, "requirements/"+engine.Name+".txt"); err != nil {
		return err
	}
	name := wanted.name(engine)
	versions, err := probe(ctx, filepath.Join(dir, name), filepath.Join(dir, server), engine)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		if versions, err = in.build(ctx, dir, server, engine, wanted); err != nil {
			return err
		}
	}
	var programs []string
	for _, p := range engine.programs {
		if path := paths[p.name]; path != "" {
			programs = append(programs, path)
		}
	}
	return writeRecord(dir, engine.Name, record{
		Version: 1, Protocol: Protocol, Environment: name, Server: server,
		Versions: strings.Join(append(programVersions, versions), ", "), Programs: strings.Join(programs, string(os.PathListSeparator)),
	})
}

func (in Installation) build(ctx context.Context, dir, server string, engine Engine, wanted recipe) (versions string, err error) {
	python, err := findPython(ctx, in.Python)
	if err != nil {
		return "", err
	}
	fmt.Fprintf(in.Progress, "Installing %s (%s)\n", engine.Name, strings.Join(engine.Tools, ", "))
	// What is there fails its probe, as after an upgrade of Python.
	if err := os.RemoveAll(filepath.Join(dir, wanted.name(engine))); err != nil {
		return "", err
	}
	err = buildAside(dir, wanted.name(engine), func(aside string) (err error) {
		if err = makeEnvironment(ctx, python, aside, wanted, engine); err == nil {
			versions, err = probe(ctx, aside, filepath.Join(dir, server), engine)
		}
		return err
	})
	return versions, err
}

func (in Installation) contentName(prefix string, paths ...string) (string, error) {
	digest := sha256.New()
	for _, path := range paths {
		content, err := fs.ReadFile(in.Files, path)
		if err != nil {
			return "", err
		}
		digest.Write(fmt.Appendf(nil, "%s %d\n%s", path, len(content), content))
	}
	return fmt.Sprintf("%s-%.6x", prefix, digest.Sum(nil)), nil
}

func buildAside(dir, name string, build func(aside string) error) error {
	aside, err := os.MkdirTemp(dir, "partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(aside)
	if err := build(aside); err != nil {
		return err
	}
	// Another installation may have got there first, with the same content.
	if err := os.Rename(aside, filepath.Join(dir, name)); err != nil && !exists(filepath.Join(dir, name)) {
		return err
	}
	return nil
}

func writeRecord(dir, name string, r record) error {
	previous, _ := readRecord(dir, name)
	if previous == r {
		return nil
	}
	content, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return scratch.Replace(filepath.Join(dir, name+".json"), scratch.From(bytes.NewReader(content)))
}

// prune removes what older and interrupted installations left. What it cannot remove only takes room.
func prune(dir string) {
	var used []string
	for _, engine := range All() {
		installed, _ := readRecord(dir, engine.Name)
		used = append(used, installed.Environment, installed.Server)
	}
	for _, pattern := range []string{"partial-*", scratch.Prefix + "*", "server-*", "env-*"} {
		names, _ := fs.Glob(os.DirFS(dir), pattern)
		for _, name := range names {
			info, err := os.Stat(filepath.Join(dir, name))
			if err == nil && !slices.Contains(used, name) && time.Since(info.ModTime()) > abandoned {
				os.RemoveAll(filepath.Join(dir, name))
			}
		}
	}
}
