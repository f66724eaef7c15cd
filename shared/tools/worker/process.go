package worker

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	quickjson "github.com/go-json-experiment/json/v1"

	"tribunal/shared/store/scratch"
)

// fatalPrefix starts the line in which the Go runtime, or die, says why a process ends.
const fatalPrefix = "fatal error: "

// process is one running worker.
type process struct {
	command *exec.Cmd
	dead    chan struct{}
	needs   *needs

	sending  sync.Mutex
	requests *json.Encoder

	mu      sync.Mutex
	lastID  int64
	waiting map[int64]chan reply
	fatal   string
}

// start gives the worker a temporary folder that ends with it, since a worker is ended by being killed.
func start(wanted *needs) (*process, error) {
	folder, err := os.MkdirTemp("", "tribunal-worker-")
	if err != nil {
		return nil, err
	}
	p, err := startIn(folder, wanted)
	if err != nil {
		os.RemoveAll(folder)
	}
	return p, err
}

func startIn(folder string, wanted *needs) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{command: exec.Command(self), needs: wanted, dead: make(chan struct{}), waiting: map[int64]chan reply{}}
	p.command.Env = slices.Concat(wanted.environment(self, folder), scratch.Environment(folder), []string{modeVariable + "=1"})
	p.command.WaitDelay = time.Second // an engine that outlives the worker may hold its pipes
	detach(p.command)
	stdin, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	complaints, stderr := io.Pipe()
	p.command.Stderr = stderr
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	p.requests = json.NewEncoder(stdin)
	var listening sync.WaitGroup
	listening.Go(func() { p.noteFatalLine(complaints) })
	go func() {
		p.deliver(stdout)
		kill(p.command)
		_ = p.command.Wait() // causeOfDeath reads the state
		stderr.Close()
		listening.Wait()
		os.RemoveAll(folder)
		close(p.dead)
	}()
	return p, nil
}

// send passes a job on. If the worker is gone, the answer never comes and dead is closed.
func (p *process) send(job Job) (answer <-chan reply, abandon func()) {
	result := make(chan reply, 1)
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.waiting[id] = result
	p.mu.Unlock()

	p.sending.Lock()
	err := p.requests.Encode(request{ID: id, Job: job})
	p.sending.Unlock()
	if err != nil {
		p.stop()
	}
	return result, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.waiting, id)
	}
}

func (p *process) deliver(stdout io.Reader) {
	for replies := quickjson.NewDecoder(stdout); ; {
		var next reply
		if replies.Decode(&next) != nil {
			return
		}
		p.mu.Lock()
		if result, ok := p.waiting[next.ID]; ok {
			result <- next
			delete(p.waiting, next.ID)
		}
		p.mu.Unlock()
	}
}

func (p *process) noteFatalLine(stderr io.Reader) {
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		cause, fatal := strings.CutPrefix(lines.Text(), fatalPrefix)
		if fatal || strings.HasPrefix(cause, "panic: ") {
			p.fatal = cause
			break
		}
	}
	_, _ = io.Copy(io.Discard, stderr) // a full pipe would block the worker
}

// causeOfDeath may be called once dead is closed.
func (p *process) causeOfDeath() string {
	if p.fatal != "" {
		return p.fatal
	}
	return p.command.ProcessState.String()
}

func (p *process) isIdle() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.waiting) == 0
}

func (p *process) isDead() bool {
	select {
	case <-p.dead:
		return true
	default:
		return false
	}
}

func (p *process) stop() {
	if !p.isDead() {
		kill(p.command)
	}
	<-p.dead
}
