package launcher

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"howett.net/plist"

	"tribunal/shared/code/effect"
)

// MaxPropertyList is the size of the largest one that is read as a launcher. A launchd job has a few kilobytes.
const MaxPropertyList = 1 << 20

// job holds the keys of a launchd job, and of an Internet location.
type job struct {
	Label                string            `plist:",omitempty"`
	Program              string            `plist:",omitempty"`
	URL                  string            `plist:",omitempty"`
	ProgramArguments     []string          `plist:",omitempty"`
	EnvironmentVariables map[string]string `plist:",omitempty"`
}

// jobOf reads each key by itself, so that one of the wrong type hides no other.
func jobOf(data []byte) job {
	return job{
		Label:                decoded[struct{ Label string }](data).Label,
		Program:              decoded[struct{ Program string }](data).Program,
		URL:                  decoded[struct{ URL string }](data).URL,
		ProgramArguments:     decoded[struct{ ProgramArguments []string }](data).ProgramArguments,
		EnvironmentVariables: decoded[struct{ EnvironmentVariables map[string]string }](data).EnvironmentVariables,
	}
}

func decoded[Keys any](data []byte) (keys Keys) {
	defer func() { _ = recover() }() // the library indexes past the end of some damaged lists
	_, _ = plist.Unmarshal(data, &keys)
	return keys
}

func (j job) starts() bool { return j.Program != "" || len(j.ProgramArguments) > 0 }

// JobAsText gives the keys that matter of a binary property list in XML, if it is a launcher.
func JobAsText(data []byte) ([]byte, bool) {
	read := jobOf(data)
	// Many references to one long string would make far more text than the file has.
	size := 0
	for _, word := range slices.AppendSeq(slices.Clone(read.ProgramArguments), maps.Values(read.EnvironmentVariables)) {
		size += len(word)
	}
	if !read.starts() && read.URL == "" || size > 16*MaxPropertyList {
		return nil, false
	}
	written, err := plist.MarshalIndent(read, plist.XMLFormat, " ")
	return written, err == nil
}

func readPropertyList(l *Launcher, source string) {
	if !strings.Contains(source, "Program") && !strings.Contains(source, ">URL<") && !strings.Contains(source, "&#") {
		return
	}
	// The text is decoded already, whatever its declaration says.
	read := jobOf([]byte(source[max(strings.Index(source, "<plist"), 0):]))
	if read.URL != "" {
		l.Kind = "an Internet location"
		l.open("URL", read.URL)
	}
	if !read.starts() {
		return
	}
	l.Kind, l.Name, l.Starts = "a launchd job", read.Label, true
	words := append(read.ProgramArguments, "")[:max(len(read.ProgramArguments), 1)]
	words[0] = cmp.Or(read.Program, words[0])
	l.add(effect.Runs, "ProgramArguments", commandLine(words...))
	for _, name := range slices.Sorted(maps.Keys(read.EnvironmentVariables)) {
		l.add(effect.Sets, "EnvironmentVariables", name, read.EnvironmentVariables[name])
	}
}
