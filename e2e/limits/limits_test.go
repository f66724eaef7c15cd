//go:build full && linux

package limits

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"tribunal/shared/tools/tooltest"
)

// The caps hold for each process. They are guards, several times what is needed, and no measure of speed.
const (
	memoryCap = 1536 << 20
	cpuCap    = 120 * time.Second
	wallCap   = 10 * time.Minute
)

// program is the built binary.
type program string

func TestBadInputUnderACap(t *testing.T) {
	tribunal := program(filepath.Join(t.TempDir(), "tribunal"))
	if output, err := exec.Command("go", "build", "-o", string(tribunal), "tribunal/cmd/tribunal").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, c := range badFiles {
		t.Run(c.name, func(t *testing.T) {
			got := tribunal.analyze(t, c.build(t))
			if unseen := strings.Join(got.Unseen, "\n"); !strings.Contains(unseen, c.unseen) {
				t.Errorf("unseen does not say %q:\n%s", c.unseen, unseen)
			}
			if c.trait != "" && !strings.Contains(got.evidence, `"id":"`+c.trait+`"`) {
				t.Errorf("%s was not found", c.trait)
			}
			if got.Verdict == "Benign" {
				t.Error("it is called Benign")
			}
		})
	}

	harmless := write(t, "hello\n")
	t.Run("a sandbox report of nested JSON", func(t *testing.T) {
		report := write(t, `{"info":{"id":1},"behavior":{"processtree":`+strings.Repeat(`[{"children":`, 1_000_000))
		got := tribunal.analyze(t, harmless, "--sandbox-report", report)
		if !strings.Contains(strings.Join(got.Unseen, "\n"), "nests more than 1000 levels") || got.Verdict == "Benign" {
			t.Errorf("%s, unseen %q", got.Verdict, got.Unseen)
		}
	})
	t.Run("a team whose aliases multiply", func(t *testing.T) {
		team := filepath.Join(t.TempDir(), "team.yaml")
		check(t, os.Rename(write(t, multiplyingAliases()), team))
		if output, status := tribunal.run(t, t.TempDir(), "analyze", harmless, "--team", team); status != 2 || !strings.Contains(output, "aliases multiply") {
			t.Errorf("exit status %d: %s", status, output)
		}
	})
}

// run gives the program a home with no engines, and none of the user's settings.
func (p program) run(t *testing.T, home string, args ...string) (output string, status int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), wallCap)
	defer cancel()
	caps := []string{fmt.Sprint("--data=", memoryCap), fmt.Sprint("--cpu=", cpuCap.Seconds()), "--core=0", string(p)}
	command := exec.CommandContext(ctx, tooltest.Program(t, "prlimit"), append(caps, args...)...)
	// Threads' stacks and the collector's buffers count against the cap, so their number must not follow the machine's.
	command.Env = []string{"TRIBUNAL_HOME=" + home, "HOME=" + home, "TMPDIR=" + t.TempDir(), "GOMAXPROCS=2", "AWS_EC2_METADATA_DISABLED=true"}
	raw, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	if args[0] == "analyze" {
		t.Log(usage(command.ProcessState))
	}
	return string(raw), command.ProcessState.ExitCode()
}

// usage covers the worker too, since the program waits for it. Linux starts a child's peak at its parent's.
func usage(state *os.ProcessState) string {
	cpu := state.UserTime() + state.SystemTime()
	return fmt.Sprintf("%.1f s of CPU, and %d MiB at most in one process", cpu.Seconds(), state.SysUsage().(*syscall.Rusage).Maxrss>>10)
}

type result struct {
	Verdict string   `json:"verdict"`
	Unseen  []string `json:"unseen"`
	// evidence is the ledger with the outputs that it refers to.
	evidence string
}

// analyze demands a verdict in a sealed bundle, from a run in which no tool crashed or met a cap.
func (p program) analyze(t *testing.T, args ...string) (got result) {
	t.Helper()
	home, bundle := t.TempDir(), filepath.Join(t.TempDir(), "bundle")
	for _, line := range [][]string{append([]string{"analyze", "--quiet", "--out", bundle}, args...), {"verify", bundle}} {
		if output, status := p.run(t, home, line...); status != 0 {
			t.Fatalf("%s: exit status %d: %s", line[0], status, output)
		}
	}
	check(t, json.Unmarshal(read(t, filepath.Join(bundle, "verdict.json")), &got))
	outputs, _ := filepath.Glob(filepath.Join(bundle, "evidence", "*"))
	for _, path := range append(outputs, filepath.Join(bundle, "ledger.jsonl")) {
		got.evidence += string(read(t, path))
	}
	for _, death := range []string{"process died", "tool crashed", "was stopped after", "did not start"} {
		if strings.Contains(got.evidence, death) {
			t.Errorf("the ledger says %q: %q", death, got.Unseen)
		}
	}
	t.Logf("%s; unseen %q", got.Verdict, got.Unseen)
	return got
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func write(t *testing.T, content string) string { return writeRepeated(t, content, "", 0, "") }

// writeRepeated writes a file with about size bytes of the filling between its head and its tail.
func writeRepeated(t *testing.T, head, filling string, size int, tail string) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "sample"))
	check(t, err)
	defer file.Close()
	put := func(s string) int {
		n, err := file.WriteString(s)
		check(t, err)
		return n
	}
	put(head)
	for block := strings.Repeat(filling, 1+(1<<20)/max(len(filling), 1)); size > 0; {
		size -= put(block)
	}
	put(tail)
	return file.Name()
}
