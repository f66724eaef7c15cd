package intake

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/attack"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/run"
	"tribunal/shared/run/team"
	"tribunal/shared/service/internal/schema"
	"tribunal/shared/tools/engine/python"
	"tribunal/shared/version"
)

// reuseKey identifies all that can change the result of a run of some bytes.
func (d *Desk) reuseKey(r run.Run, t team.Team, passwords []string) (string, error) {
	home, err := homeDigests(d.Home)
	if err != nil {
		return "", fmt.Errorf("reading the home's configuration: %w", err)
	}
	var toolVersions, engineVersions []string
	for _, tool := range d.Tools {
		toolVersions = append(toolVersions, tool.Name+" "+tool.Version)
	}
	for _, state := range python.Status(d.Home) {
		engineVersions = append(engineVersions, state.Identity())
	}
	request := []any{t.Digest(), r.Model + r.FirstLookModel, r.BaseURL, r.TLP, r.Budget, r.Inputs.SandboxReport, r.Inputs.Pcap, r.Inputs.RulesDigest, append([]string{}, passwords...)}
	return schema.Digest(request, version.Number, build(), toolVersions, engineVersions, home, d.Services), nil
}

// answers reports whether a run may stand for a new arrival of the same bytes.
func answers(earlier run.Run) bool {
	if !earlier.Status.Final() {
		return true
	}
	outcome := earlier.Outcome
	if earlier.Status != run.Completed || earlier.Deleting || outcome == nil || outcome.Retryable {
		return false
	}
	// A run of format 1 said Benign without knowing what it had read.
	return outcome.Verdict != verdict.Benign || outcome.Coverage != ""
}

// homeDigests covers the home's settings, its rules for the offline agents, its vocabularies, its extractors and its ATT&CK table. Teams, prompts and rule sets have digests of their own.
func homeDigests(home string) (map[string]string, error) {
	digests := map[string]string{}
	if home == "" {
		return digests, nil
	}
	var names []string
	for _, pattern := range []string{"*.yaml", "*.yml", "offline/*", "traits/*"} {
		found, err := fs.Glob(os.DirFS(home), pattern)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	// Where they cannot be read, maco_extract states a gap, and such a run is not reused.
	_ = fs.WalkDir(os.DirFS(home), python.ExtractorsFolder, func(name string, _ fs.DirEntry, err error) error {
		if err == nil {
			names = append(names, name)
		}
		return err
	})
	for _, name := range append(names, filepath.ToSlash(attack.Path(""))) {
		digest, err := fileDigest(filepath.Join(home, name))
		if err != nil {
			return nil, err
		}
		digests[name] = digest
	}
	return digests, nil
}

// fileDigest is empty for a folder, and for a file that is not there.
func fileDigest(path string) (string, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return "", nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest, _, err := ledger.DigestOf(file)
	return digest, err
}

// build tells apart programs of one version: by their commit or, if none describes this one, by its bytes.
var build = sync.OnceValue(func() string {
	info, known := debug.ReadBuildInfo()
	if known && slices.Contains(info.Settings, debug.BuildSetting{Key: "vcs.modified", Value: "false"}) {
		i := slices.IndexFunc(info.Settings, func(s debug.BuildSetting) bool { return s.Key == "vcs.revision" })
		if i >= 0 {
			return info.Settings[i].Value + " " + info.GoVersion
		}
	}
	// On Linux, the first is this program even after an upgrade has replaced its file.
	self, _ := os.Executable()
	for _, path := range []string{"/proc/self/exe", self} {
		if digest, err := fileDigest(path); err == nil && digest != "" {
			return digest
		}
	}
	return rand.Text() // a program that cannot be identified shares no run with another process
})
