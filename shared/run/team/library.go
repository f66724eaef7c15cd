package team

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tribunal/prompts"
	"tribunal/shared/run/pack"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/yamlfile"
	"tribunal/shared/tools"
	"tribunal/teams"
)

// Default is the team of a run that names none.
const Default = "default"

const (
	agentsFile   = "agents.yaml"
	packFile     = "pack.yaml"
	maxFileBytes = 1 << 20
)

// ErrUnknown is wrapped by the error for a name that no team has.
var ErrUnknown = errors.New("no such team")

// Library finds teams. The user's, in teams/ under the home, come before the built-in ones; so do the
// prompts in prompts/, and pack.yaml there extends the pack.
type Library struct {
	// Home may be empty.
	Home  string
	Tools tools.Catalog
}

// Names lists the teams.
func (l Library) Names() []string {
	files, _ := fs.Glob(teams.Files, "*.yaml")
	if l.Home != "" {
		own, _ := fs.Glob(os.DirFS(filepath.Join(l.Home, "teams")), "*.y*ml")
		files = append(files, own...)
	}
	var names []string
	for _, file := range files {
		if file != agentsFile && file != packFile {
			names = append(names, strings.TrimSuffix(file, filepath.Ext(file)))
		}
	}
	return distinct.Sorted(names)
}

// Source is a team's file.
type Source struct {
	// Path names the file in errors. Prompts are looked for beside it, unless it is built in.
	Path    string
	BuiltIn bool
	Text    []byte
}

// Named returns the team of a name. Unlike Load it never reads the name as a path, so the name may be untrusted.
func (l Library) Named(name string) (Team, error) {
	source, err := l.named(name)
	if err != nil {
		return Team{}, err
	}
	return l.Parse(source)
}

// Stock keeps the built-in teams as they were parsed for one catalogue of tools. Callers must not change them.
type Stock struct{ teams memo[Team] }

// Named is that of the library, but parses a team only once while nothing in the home bears on it.
func (s *Stock) Named(l Library, name string) (Team, error) {
	source, err := l.named(name)
	if err != nil {
		return Team{}, err
	}
	if !source.BuiltIn || l.hasOwn("prompts") || l.hasOwn(packFile) {
		return l.Parse(source)
	}
	return s.teams.get(source.Path, func(string) (Team, error) { return l.Parse(source) })
}

func (l Library) hasOwn(name string) bool {
	_, err := os.Lstat(filepath.Join(l.Home, name))
	return l.Home != "" && !errors.Is(err, fs.ErrNotExist)
}

// Load returns the team of a name or in a file.
func (l Library) Load(nameOrPath string) (Team, error) {
	source, err := l.Find(nameOrPath)
	if err != nil {
		return Team{}, err
	}
	return l.Parse(source)
}

// Find returns the file of a team, given its name or its path.
func (l Library) Find(nameOrPath string) (Source, error) {
	source, err := l.named(nameOrPath)
	if !errors.Is(err, ErrUnknown) {
		return source, err
	}
	text, readErr := readFile(nameOrPath)
	if errors.Is(readErr, fs.ErrNotExist) && !strings.ContainsAny(nameOrPath, `./\`) {
		return Source{}, err
	}
	return Source{Path: nameOrPath, Text: text}, readErr
}

func (l Library) named(name string) (Source, error) {
	names := l.Names()
	i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
	if i < 0 {
		return Source{}, fmt.Errorf("%w: %q; choose one of %s", ErrUnknown, name, strings.Join(names, ", "))
	}
	for _, extension := range []string{".yaml", ".yml"} {
		if path, text, err := l.readOwn("teams", names[i]+extension); !errors.Is(err, fs.ErrNotExist) {
			return Source{Path: path, Text: text}, err
		}
	}
	text, err := teams.Files.ReadFile(names[i] + ".yaml")
	return Source{Path: names[i] + ".yaml", BuiltIn: true, Text: text}, err
}

// Pack returns the built-in pack with the home's changes.
func (l Library) Pack() (pack.Steps, error) {
	text, err := teams.Files.ReadFile(packFile)
	if err != nil {
		return nil, err
	}
	steps, err := pack.Steps{}.Extend(packFile, text, l.Tools)
	if err != nil {
		return nil, err
	}
	path, text, err := l.readOwn(packFile)
	if errors.Is(err, fs.ErrNotExist) {
		return steps, nil
	}
	if err != nil {
		return nil, err
	}
	return steps.Extend(path, text, l.Tools)
}

// prompt reads a prompt from beside the team's file, from the home, or from the built-in ones.
func (l Library) prompt(dir, name string) (string, error) {
	var raw []byte
	path, err := name, fs.ErrNotExist
	if filepath.IsAbs(name) {
		raw, err = readFile(path)
	} else if dir != "" {
		path = filepath.Join(dir, name)
		raw, err = readFile(path)
	}
	name = strings.TrimPrefix(filepath.ToSlash(name), "prompts/")
	if errors.Is(err, fs.ErrNotExist) {
		path, raw, err = l.readOwn("prompts", name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		raw, err = prompts.Files.ReadFile(name)
	}
	if err != nil {
		return "", err
	}
	if raw, err = yamlfile.Decode(raw); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	text := strings.TrimSpace(string(raw))
	if text == "" {
		return "", fmt.Errorf("the prompt file %s is empty; write the prompt in it, or remove it", path)
	}
	return text, nil
}

// texts reads the prompts that belong to no one agent.
func (l Library) texts() (map[string]string, error) {
	names, err := fs.Glob(prompts.Files, "*/*.md")
	texts := map[string]string{}
	for _, name := range append(names, "rules.md") {
		text, readErr := l.prompt("", name)
		texts[strings.TrimSuffix(name, ".md")], err = text, errors.Join(err, readErr)
	}
	return texts, err
}

func (l Library) readOwn(parts ...string) (path string, text []byte, err error) {
	if l.Home == "" {
		return "", nil, fs.ErrNotExist
	}
	path = filepath.Join(l.Home, filepath.Join(parts...))
	text, err = readFile(path)
	return path, text, err
}

func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("%s is over %d MiB, which is more than a team, a pack or a prompt may be", path, maxFileBytes>>20)
	}
	return text, err
}
