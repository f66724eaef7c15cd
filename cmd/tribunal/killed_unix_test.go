//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tribunal/e2e/rig"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/store/scratch"
)

const strayMarker = "zqxmark "

// strays lists the temporary files in the folders that hold some of the sample.
func strays(dirs ...string) (paths []string) {
	for _, dir := range dirs {
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			stored := strings.Contains(path, "/blobs/") && !strings.Contains(strings.TrimPrefix(path, dir), "/.") || strings.Contains(path, databaseFile)
			if err == nil && !entry.IsDir() && !stored && startsWithMarker(path) {
				paths = append(paths, path)
			}
			return nil // files come and go
		})
	}
	return paths
}

func startsWithMarker(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, len(strayMarker))
	_, _ = file.Read(head)
	return string(head) == strayMarker
}

// nameless lists where the process has a file open that holds some of the sample and has no name, as Linux allows.
func nameless(pid int) (paths []string) {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, descriptor := range descriptors {
		if path, _ := os.Readlink(descriptor); strings.Contains(path, "/#") && startsWithMarker(descriptor) {
			paths = append(paths, path)
		}
	}
	return paths
}

// killAmid runs the program until it is caught with a temporary file whose path has the words, and kills it there.
func killAmid(t *testing.T, words string, dirs []string, args ...string) {
	t.Helper()
	self, _ := os.Executable()
	command := exec.Command(self, args...)
	command.Env = append(os.Environ(), asProgram+"=1", "TMPDIR="+dirs[0])
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	}()
	caught := func() bool {
		temporary := append(strays(dirs...), nameless(command.Process.Pid)...)
		return slices.ContainsFunc(temporary, func(path string) bool { return strings.Contains(path, words) })
	}
	eventually(t, "a temporary file with "+words, func() bool {
		// It runs only between looks, so that what is seen is there when it dies.
		_ = command.Process.Signal(syscall.SIGSTOP)
		if caught() {
			return true
		}
		_ = command.Process.Signal(syscall.SIGCONT)
		return false
	})
}

func TestNothingOfASampleOutlivesAKilledProcess(t *testing.T) {
	content := bytes.Repeat([]byte(strayMarker), 12<<20)
	plain := saved(t, "plain", content)
	archive := saved(t, "a.zip", []byte(rig.Zip(t, "a.txt", string(content), "b.txt", string(content)+"more")))
	drop := t.TempDir()
	dropFile(t, drop, "plain", content)
	for name, c := range map[string]struct {
		args  []string
		words string
	}{
		"serve as it takes a file": {[]string{"serve", "--listen", "127.0.0.1:0", "--drop", drop}, ""},
		"analyze as it stores":     {[]string{"analyze", plain}, "/blobs/"},
		"analyze as it unpacks":    {[]string{"analyze", archive}, "unpack-"},
		"pack as it unpacks":       {[]string{"pack", archive}, "unpack-"},
	} {
		t.Run(name, func(t *testing.T) {
			dirs := []string{t.TempDir(), freshHome(t)}
			killAmid(t, c.words, dirs, c.args...)
			self, _ := os.Executable()
			next := exec.Command(self, "runs")
			next.Env = append(os.Environ(), asProgram+"=1")
			if output, err := next.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			if left := strays(dirs...); len(left) > 0 {
				t.Errorf("once the home is opened, the sample is still in %q", left)
			}
		})
	}
}

func TestAPurgeRemovesWhatAKilledProcessLeftAndSparesALivingOne(t *testing.T) {
	home := freshHome(t)
	content := []byte(strayMarker + "\n")
	submitQuickly(t, saved(t, "note", content))
	if err := os.MkdirAll(scratch.Root(home), 0o700); err != nil {
		t.Fatal(err)
	}
	living, err := scratch.ClaimFolder(scratch.Root(home))
	if err != nil {
		t.Fatal(err)
	}
	defer living.Release()
	dropFile(t, living.Path, "in-use", content)
	dropFile(t, scratch.Root(home), scratch.Prefix+"dead/copy", content)
	dropFile(t, home, "blobs/derived/"+ledger.Digest(content)+"/"+scratch.Prefix+"index", content)
	cli(t, "purge", ledger.Digest(content), "--reason", "sent by mistake").expect(t, 0)
	if left := strays(home); !slices.Equal(left, []string{filepath.Join(living.Path, "in-use")}) {
		t.Errorf("the purge leaves %q", left)
	}
}
