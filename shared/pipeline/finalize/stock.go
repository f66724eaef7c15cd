package finalize

import (
	"iter"
	"os"
	"path/filepath"
)

// stockFolder is where, under the home, a user keeps ordinary files that no draft may match.
const stockFolder = "ordinary"

// ordinaryFiles yields the user's stock, and then some of the host's own programs.
func ordinaryFiles(home string) iter.Seq[string] {
	const usersBytes, hostsBytes, largestOfHost = 256 << 20, 8 << 20, 256 << 10
	return func(yield func(string) bool) {
		if home != "" && !yieldFiles(filepath.Join(home, stockFolder), usersBytes, usersBytes, yield) {
			return
		}
		programs := "/usr/bin"
		if windows := os.Getenv("SystemRoot"); windows != "" {
			programs = filepath.Join(windows, "System32")
		}
		yieldFiles(programs, hostsBytes, largestOfHost, yield)
	}
}

// yieldFiles passes over what cannot be read. The draft states how many files it was tried on.
func yieldFiles(folder string, room, largest int64, yield func(string) bool) bool {
	const leastRoom = 4 << 10
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if room < leastRoom {
			break
		}
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || info.Size() > min(room, largest) {
			continue
		}
		content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			continue
		}
		room -= info.Size()
		if !yield(string(content)) {
			return false
		}
	}
	return true
}
