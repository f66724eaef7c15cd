package worker

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"tribunal/shared/tools/confine"
)

const (
	// grantsVariable tells a worker to confine itself, and holds what it keeps.
	grantsVariable = "TRIBUNAL_WORKER_GRANTS"
	// stateTool is the name under which a worker says how it is confined.
	stateTool = "confinement"
	// grantsLife is how long a file's grants are taken to stay as they were.
	grantsLife = 10 * time.Second
)

// Policy says how a pool's workers are confined. A worker is shared by the jobs whose grants it holds.
type Policy interface {
	// ReachesOut is true of a job that needs the network or a secret. It runs in a worker that is not confined.
	ReachesOut(Job) bool
	// Grants returns what tools on the file need, beyond the system, this program and a temporary folder.
	Grants(File) confine.Grants
}

// IsConfined reports whether this process is a worker that has no secrets, and is kept to its grants where the kernel can.
func IsConfined() bool { return os.Getenv(grantsVariable) != "" }

// needs are a job's grants. They are nil for a job that is not confined.
type needs struct {
	grants confine.Grants
	held   confine.Held
	found  time.Time
}

// needsOf is called with the pool's lock held.
func (p *Pool) needsOf(job Job) *needs {
	if p.policy == nil || p.policy.ReachesOut(job) {
		return nil
	}
	key := [...]string{job.File.Scope, job.File.LocalPath, job.File.Inputs.SandboxReport, job.File.Inputs.Pcap}
	if known := p.needs[key]; known != nil && time.Since(known.found) < grantsLife {
		return known
	}
	const most = 256
	if p.needs == nil || len(p.needs) > most {
		p.needs = map[[4]string]*needs{}
	}
	grants := p.policy.Grants(job.File)
	p.needs[key] = &needs{grants, grants.Hold(), time.Now()}
	return p.needs[key]
}

func (p *process) serves(wanted *needs) bool {
	if p.needs == nil || wanted == nil || p.needs == wanted {
		return p.needs == wanted
	}
	return p.needs.held.Covers(wanted.held)
}

// environment leaves a confined worker only the variables that say where things are.
func (n *needs) environment(self, folder string) []string {
	if n == nil {
		return os.Environ()
	}
	grants, _ := json.Marshal(n.grants.Join(confine.System()).Join(confine.Grants{Run: []string{self}, Write: []string{folder}}))
	variables := []string{grantsVariable + "=" + string(grants)}
	for _, name := range keptVariables {
		if value, ok := os.LookupEnv(name); ok {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

var keptVariables = [...]string{
	"PATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "HOME", "USERPROFILE", "USERNAME", "TRIBUNAL_HOME", "TRIBUNAL_ENGINES",
	"GOMAXPROCS", "GOGC", "GODEBUG",
}

// confineSelf is the first thing that a worker does.
func confineSelf() confine.State {
	if !IsConfined() {
		none := confine.Guard{Detail: "it is turned off"}
		return confine.State{Files: none, Network: none}
	}
	var grants confine.Grants
	if err := json.Unmarshal([]byte(os.Getenv(grantsVariable)), &grants); err != nil {
		die(err.Error())
	}
	return confine.Apply(grants)
}

// Confinement asks a worker for the file what is in force in it.
func (p *Pool) Confinement(ctx context.Context, file File) (state confine.State, err error) {
	result, err := p.Run(ctx, Job{Tool: stateTool, File: file})
	if result.Error != nil {
		return state, errors.Join(err, result.Error)
	}
	return state, errors.Join(err, json.Unmarshal(result.Output, &state))
}
