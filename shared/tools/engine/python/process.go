package python

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"

	"tribunal/shared/store/scratch"
	"tribunal/shared/tools"
)

const maxReplyBytes = 6 << 20

// process is one server. It ends when its standard input closes, so it cannot outlive this process.
type process struct {
	command  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Scanner
	output   *os.File
	// lifeline is never written to. Its closing signals a server that is too deep in native code to read.
	lifeline *os.File
	exited   chan struct{}
	scratch  string
	expiry   *time.Timer
}

func start(python, server string) (*process, error) {
	output, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	p := &process{output: output, replies: bufio.NewScanner(output), exited: make(chan struct{})}
	p.replies.Buffer(nil, maxReplyBytes)
	if err := p.launch(python, server, input); err != nil {
		p.release()
		return nil, err
	}
	go func() {
		_ = p.command.Wait() // ProcessState holds the outcome.
		close(p.exited)
	}()
	return p, nil
}

func (p *process) launch(python, server string, stdout *os.File) (err error) {
	if p.scratch, err = os.MkdirTemp("", "tribunal-engine-"); err != nil {
		return err
	}
	p.command = exec.Command(python, "-s", "-m", "tribunal_engines.server", p.scratch)
	p.command.Dir, p.command.Env, p.command.Stdout = server, environment(p.scratch), stdout
	if runtime.GOOS != "windows" {
		var theirs *os.File
		if theirs, p.lifeline, err = os.Pipe(); err != nil {
			return err
		}
		defer theirs.Close()
		p.command.ExtraFiles = []*os.File{theirs}
	}
	if p.requests, err = p.command.StdinPipe(); err != nil {
		return err
	}
	return p.command.Start()
}

// environment keeps credentials and the user's Python settings from a process that parses hostile files.
func environment(folder string) []string {
	variables := []string{"PYTHONHASHSEED=0", "PYTHONUTF8=1", "USER=engine", "HOME=" + folder, "USERPROFILE=" + folder}
	variables = append(variables, scratch.Environment(folder)...)
	for _, name := range []string{"PATH", "SYSTEMROOT", "USERNAME", "LD_LIBRARY_PATH"} {
		if value, ok := os.LookupEnv(name); ok {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

func (p *process) ask(ctx context.Context, request Request) (Reply, error) {
	answered := make(chan Reply, 1)
	go func() {
		defer close(answered)
		var reply Reply
		if json.NewEncoder(p.requests).Encode(request) == nil && p.replies.Scan() && json.Unmarshal(p.replies.Bytes(), &reply) == nil {
			answered <- reply
		}
	}()
	select {
	case reply, ok := <-answered:
		if ok {
			return reply, nil
		}
		p.stop()
		return failure("it crashed (%s)", p.command.ProcessState), nil
	case <-time.After(time.Duration(request.Seconds) * time.Second):
		return failure("it was stopped after %d s", request.Seconds), nil
	case <-ctx.Done():
		return Reply{}, ctx.Err()
	}
}

func failure(format string, args ...any) Reply {
	return Reply{Status: tools.StatusFailed, Message: fmt.Sprintf(format, args...), Last: true}
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) stop() {
	_ = p.command.Process.Kill() // It may have ended already.
	<-p.exited
	p.release()
}

func (p *process) release() {
	p.output.Close()
	p.lifeline.Close()
	os.RemoveAll(p.scratch)
}
