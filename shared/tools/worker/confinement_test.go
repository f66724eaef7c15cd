package worker

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tribunal/shared/tools"
	"tribunal/shared/tools/confine"
)

type attempt struct {
	Act    string `json:"act"`
	Target string `json:"target"`
}

// try gives "done", or the error.
func try(name string) tools.Tool {
	return tools.New(tools.Spec{Name: name}, func(_ context.Context, _ *tools.File, a attempt) (_ string, err error) {
		switch a.Act {
		case "read":
			_, err = os.ReadFile(a.Target)
		case "write":
			err = os.WriteFile(a.Target, nil, 0o600)
		case "have a child read":
			err = exec.Command("cat", a.Target).Run()
		case "see":
			return os.Getenv(a.Target), nil
		default:
			var connection net.Conn
			if connection, err = net.Dial(a.Act, a.Target); err == nil {
				connection.Close()
			}
		}
		if err != nil {
			return err.Error(), nil
		}
		return "done", nil
	})
}

type ownFiles struct{}

func (ownFiles) ReachesOut(job Job) bool { return job.Tool == "try outside" }

func (ownFiles) Grants(file File) confine.Grants {
	return confine.Grants{Read: []string{file.LocalPath}, Write: []string{file.Inputs.Derived}}
}

func outcome(t *testing.T, pool *Pool, j Job, tool string, a attempt) (said string) {
	t.Helper()
	j.Tool = tool
	j.Args, _ = json.Marshal(a)
	result, err := pool.Run(t.Context(), j)
	if err != nil || json.Unmarshal(result.Output, &said) != nil {
		t.Fatal(a, err, result.Error)
	}
	return said
}

func confinedPool(t *testing.T) (*Pool, Job) {
	pool := NewConfinedPool(time.Minute, ownFiles{})
	t.Cleanup(pool.Close)
	own := job(t, "", "sample")
	own.File.Inputs.Derived = t.TempDir()
	return pool, own
}

func TestAConfinedWorkerHasNoSecrets(t *testing.T) {
	t.Setenv("SOME_TOKEN", "dummy")
	pool, own := confinedPool(t)
	secret := attempt{"see", "SOME_TOKEN"}
	if inside, outside := outcome(t, pool, own, "try", secret), outcome(t, pool, own, "try outside", secret); inside != "" || outside != "dummy" {
		t.Errorf("%q, %q", inside, outside)
	}
}

func TestAConfinedWorkerReachesOnlyItsOwn(t *testing.T) {
	pool, own := confinedPool(t)
	state, err := pool.Confinement(t.Context(), own.File)
	if err != nil {
		t.Fatal(err)
	}
	if !state.Files.InForce || !state.Network.InForce {
		t.Skipf("%+v", state)
	}
	other, folder := job(t, "read", "other"), t.TempDir()
	stream, streamErr := net.Listen("tcp", "127.0.0.1:0")
	packets, packetsErr := net.ListenPacket("udp", "127.0.0.1:0")
	local, localErr := net.Listen("unix", filepath.Join(own.File.Inputs.Derived, "s"))
	if streamErr != nil || packetsErr != nil || localErr != nil {
		t.Fatal(streamErr, packetsErr, localErr)
	}
	defer stream.Close()
	defer packets.Close()
	defer local.Close()
	for a, isAllowed := range map[attempt]bool{
		{"read", own.File.LocalPath}:                             true,
		{"have a child read", own.File.LocalPath}:                true,
		{"write", filepath.Join(own.File.Inputs.Derived, "new")}: true,
		{"read", other.File.LocalPath}:                           false,
		{"have a child read", other.File.LocalPath}:              false,
		{"write", filepath.Join(folder, "new")}:                  false,
		{"write", own.File.LocalPath}:                            false,
		{"tcp", stream.Addr().String()}:                          false,
		{"udp", packets.LocalAddr().String()}:                    false,
		{"unix", local.Addr().String()}:                          false,
	} {
		if inside, outside := outcome(t, pool, own, "try", a), outcome(t, pool, own, "try outside", a); (inside == "done") != isAllowed || outside != "done" {
			t.Errorf("%v: confined: %s; otherwise: %s", a, inside, outside)
		}
	}
	// Another file gets another worker, and does not widen the first.
	if result, _ := pool.Run(t.Context(), other); string(result.Output) != `"other"` {
		t.Errorf("%s, %v", result.Output, result.Error)
	}
	if said := outcome(t, pool, own, "try", attempt{"read", other.File.LocalPath}); !strings.Contains(said, "permission denied") {
		t.Error(said)
	}
}
