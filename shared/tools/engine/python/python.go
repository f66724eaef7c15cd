package python

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// The versions of Python 3 that the pins cover.
const (
	oldestPython = 10
	newestPython = 13
)

// ErrNoPython means that no interpreter was found to build on.
var ErrNoPython = errors.New("the engines need Python 3.10 to 3.13; install it, or name it with --python")

// findPython prefers a covered version, and failing that tries a newer one, which has most of the wheels.
func findPython(ctx context.Context, chosen string) (string, error) {
	candidates := []string{"python3", "python", "python3.13", "python3.12", "python3.11", "python3.10", "py"}
	if chosen != "" {
		candidates = []string{chosen}
	}
	newer := ""
	for _, candidate := range candidates {
		banner, err := exec.CommandContext(ctx, candidate, "--version").Output()
		var minor int
		if _, scanErr := fmt.Sscanf(string(banner), "Python 3.%d", &minor); err != nil || scanErr != nil || minor < oldestPython {
			continue
		}
		if minor <= newestPython {
			return candidate, nil
		}
		newer = candidate
	}
	switch {
	case newer != "":
		return newer, nil
	case chosen != "":
		return "", fmt.Errorf("%s will not do: %w", chosen, ErrNoPython)
	}
	return "", ErrNoPython
}

// makeEnvironment installs exactly the pinned packages. pip's own settings, such as a mirror or a proxy, apply.
func makeEnvironment(ctx context.Context, python, dir string, wanted recipe, engine Engine) error {
	if len(wanted.programs) > 0 {
		if _, err := run(exec.CommandContext(ctx, python, "-I", "-m", "venv", "--without-pip", dir)); err != nil {
			return fmt.Errorf("making a Python environment: %w", err)
		}
		return os.WriteFile(filepath.Join(dir, "programs.json"), wanted.programs, 0o600)
	}
	wheels := "--only-binary=:all:"
	if engine.Name == Decompiler {
		wheels = "--prefer-binary" // A few of angr's dependencies have no wheel.
	}
	requirements := filepath.Join(dir, "requirements.txt")
	if err := os.WriteFile(requirements, wanted.pins, 0o600); err != nil {
		return err
	}
	if _, err := run(exec.CommandContext(ctx, python, "-I", "-m", "venv", dir)); err != nil {
		return fmt.Errorf("making a Python environment (Debian and Ubuntu need the package python3-venv): %w", err)
	}
	pip := func(arguments ...string) error {
		always := []string{"-I", "-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check", "--no-compile"}
		_, err := run(exec.CommandContext(ctx, interpreter(dir), append(always, arguments...)...))
		return err
	}
	err := pip("--require-hashes", "--no-deps", wheels, "-r", requirements)
	if err == nil && len(wanted.usersPackages) > 0 {
		if err = os.WriteFile(requirements, wanted.usersPackages, 0o600); err == nil {
			err = pip("-r", requirements)
		}
	}
	if err != nil {
		return fmt.Errorf("pip failed; check the network and pip's settings, or choose another Python with --python: %w", err)
	}
	return nil
}

// probe imports the engine's tools, which also compiles them, and returns the versions behind them.
func probe(ctx context.Context, env, server string, engine Engine) (string, error) {
	scratch, err := os.MkdirTemp("", "tribunal-engine-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	command := exec.CommandContext(ctx, interpreter(env), append([]string{"-s", "-m", "tribunal_engines.probe"}, engine.Tools...)...)
	command.Dir, command.Env = server, environment(scratch)
	versions, err := run(command)
	if err != nil {
		return "", fmt.Errorf("it does not load: %w", err)
	}
	return versions, nil
}

// run returns a command's output, or an error that ends with its last complaints.
func run(command *exec.Cmd) (string, error) {
	const shownLines = 6
	var complaints strings.Builder
	command.Stderr, command.WaitDelay = &complaints, time.Second
	output, err := command.Output()
	if err != nil {
		lines := strings.Split(strings.TrimSpace(complaints.String()), "\n")
		return "", fmt.Errorf("%w\n%s", err, strings.Join(lines[max(0, len(lines)-shownLines):], "\n"))
	}
	return strings.TrimSpace(string(output)), nil
}
