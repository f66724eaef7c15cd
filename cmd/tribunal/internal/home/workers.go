package home

import (
	"os"
	"path/filepath"
	"strings"

	"tribunal/shared/tools"
	"tribunal/shared/tools/confine"
	"tribunal/shared/tools/engine/python"
	"tribunal/shared/tools/mcpclient"
	"tribunal/shared/tools/worker"
)

// NewWorkers returns a pool whose workers are confined, unless $TRIBUNAL_CONFINE is "off".
func NewWorkers(all tools.Catalog) *worker.Pool {
	if os.Getenv("TRIBUNAL_CONFINE") == "off" {
		return worker.NewPool(worker.DefaultDeadline)
	}
	return worker.NewConfinedPool(worker.DefaultDeadline, policy{all})
}

// policy keeps a worker from the home's key, database, runs and bundles, and from everything outside the home.
type policy struct{ tools tools.Catalog }

func (p policy) ReachesOut(job worker.Job) bool {
	if job.Tool == tools.FileReport || job.Tool == mcpclient.Decompile {
		provider, err := mcpclient.Provider(job.File.Inputs.Home, job.Tool)
		return provider != nil || err != nil
	}
	tool, _ := p.tools.Get(job.Tool)
	return tool.DependsOn(tools.Remote)
}

func (policy) Grants(file worker.File) confine.Grants {
	in := file.Inputs
	within := func(names ...string) (paths []string) {
		for _, name := range names {
			paths = append(paths, filepath.Join(in.Home, name))
		}
		return paths
	}
	grants := confine.Grants{
		Run:   append(python.Paths(in.Home), python.Dir(in.Home)),
		Read:  confine.WithLinks(append(within("traits", "offline", "data", python.ExtractorsFolder), in.RuleDirs...)...),
		Write: []string{shared(in.Home, in.Derived)},
	}
	if python.Ready(in.Home, python.YARA) == nil || python.Ready(in.Home, python.Capa) == nil || python.Ready(in.Home, python.MACO) == nil {
		grants.Write = append(grants.Write, within("cache/rules")...)
	}
	for _, path := range []string{file.LocalPath, in.SandboxReport, in.Pcap} {
		if path != "" {
			grants.Read = append(grants.Read, shared(in.Home, path))
		}
	}
	for _, folder := range grants.Write {
		_ = os.MkdirAll(folder, 0o700) // the tool that needs it says why it cannot be made
	}
	return grants
}

// shared widens a blob's path to the folder of its kind, so that one warm worker and its engines serve all of a home's runs.
func shared(home, path string) string {
	blobs := filepath.Join(home, BlobsFolder) + string(filepath.Separator)
	key, isBlob := strings.CutPrefix(path, blobs)
	if !isBlob {
		return path
	}
	kind, _, _ := strings.Cut(key, string(filepath.Separator))
	return blobs + kind
}
