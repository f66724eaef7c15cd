// Package confine has the kernel keep this process, and all that it starts, from the network and from files that are not its own.
//
// It works on Linux, with Landlock for files and seccomp for sockets. What a kernel lacks is left out, and said.
package confine

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Grants are the files, and the folders with all below them, that a confined process keeps. Only those in Run can be executed.
type Grants struct {
	Run   []string `json:"run,omitempty"`
	Read  []string `json:"read,omitempty"`
	Write []string `json:"write,omitempty"`
}

// State says what is in force.
type State struct {
	Files   Guard `json:"files"`
	Network Guard `json:"network"`
}

// Guard is one restriction. Detail names its means, or why it is not in force.
type Guard struct {
	InForce bool   `json:"in_force"`
	Detail  string `json:"detail"`
}

// System is what programs need of the machine in order to start.
func System() Grants {
	return Grants{
		Run: []string{"/usr", "/bin", "/lib", "/lib64", "/nix/store"},
		Read: []string{
			"/etc/ld.so.cache", "/etc/localtime", "/dev/urandom",
			"/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu",
		},
		Write: []string{os.DevNull},
	}
}

// Join returns the grants of both.
func (g Grants) Join(other Grants) Grants {
	return Grants{slices.Concat(g.Run, other.Run), slices.Concat(g.Read, other.Read), slices.Concat(g.Write, other.Write)}
}

// WithLinks returns the folders, and where the links in them lead, since the kernel goes by that.
func WithLinks(folders ...string) []string {
	const most = 1000
	paths := slices.Clone(folders)
	for i := 0; i < len(paths) && len(paths) < most; i++ {
		_ = fs.WalkDir(os.DirFS(paths[i]), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type() == fs.ModeSymlink {
				if target, err := filepath.EvalSymlinks(filepath.Join(paths[i], name)); err == nil && !slices.Contains(paths, target) {
					paths = append(paths, target)
				}
			}
			return nil // whoever reads a folder says what is wrong with it
		})
	}
	return paths
}

// Held is grants as the kernel holds them: by the files that were at their paths.
type Held struct{ run, read, write []heldPath }

type heldPath struct {
	path string
	info os.FileInfo
}

// Hold notes what is at each path now.
func (g Grants) Hold() Held { return Held{hold(g.Run), hold(g.Read), hold(g.Write)} }

func hold(paths []string) (held []heldPath) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if absolute, absErr := filepath.Abs(path); err == nil && absErr == nil {
			held = append(held, heldPath{absolute, info})
		}
	}
	return held
}

// Covers reports whether a process that holds these has all of the others.
func (h Held) Covers(other Held) bool {
	return covers(h.run, other.run) && covers(slices.Concat(h.run, h.read, h.write), other.read) && covers(h.write, other.write)
}

func covers(held, wanted []heldPath) bool {
	return !slices.ContainsFunc(wanted, func(w heldPath) bool {
		return !slices.ContainsFunc(held, func(h heldPath) bool { return h.holds(w) })
	})
}

func (h heldPath) holds(other heldPath) bool {
	if os.SameFile(h.info, other.info) {
		return true
	}
	if !strings.HasPrefix(other.path, h.path+string(filepath.Separator)) {
		return false
	}
	now, err := os.Stat(h.path)
	return err == nil && os.SameFile(h.info, now)
}
