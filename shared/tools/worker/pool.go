package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"tribunal/shared/store/diskfull"
)

// DefaultDeadline is how long one tool may run.
const DefaultDeadline = 5 * time.Minute

const reportIt = "the other tools still ran; please report this with the file's hash"

// maxWarm is how many workers with different grants are kept, unless all are busy.
const maxWarm = 3

// Pool runs jobs in a warm worker, which it starts on first use and replaces when it dies.
type Pool struct {
	deadline time.Duration
	policy   Policy

	mu    sync.Mutex
	warm  []*process
	needs map[[4]string]*needs
	// alone lets one suspect job run at a time, so that memory is not exhausted again by their sum.
	alone sync.Mutex
}

// NewPool returns a pool whose jobs each have the deadline.
func NewPool(deadline time.Duration) *Pool { return &Pool{deadline: deadline} }

// NewConfinedPool is NewPool with workers that keep only what the policy grants.
func NewConfinedPool(deadline time.Duration, policy Policy) *Pool {
	return &Pool{deadline: deadline, policy: policy}
}

// Run implements Runner. A worker's death takes all of its jobs with it, so each is tried again in a
// worker of its own: only the one at fault dies twice.
func (p *Pool) Run(ctx context.Context, job Job) (Result, error) {
	shared, wanted, err := p.shared(job)
	if err != nil {
		return cannotStart(err)
	}
	result, err := p.await(ctx, shared, job)
	if !errors.Is(err, errDied) {
		return result, err
	}

	p.alone.Lock()
	defer p.alone.Unlock()
	own, err := start(wanted)
	if err != nil {
		return cannotStart(err)
	}
	defer own.stop()
	result, err = p.await(ctx, own, job)
	if errors.Is(err, errDied) {
		return failure("the tool's process died: "+own.causeOfDeath(), reportIt), nil
	}
	return result, err
}

// Close ends the warm workers.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, worker := range p.warm {
		worker.stop()
	}
	p.warm = nil
}

func (p *Pool) shared(job Job) (*process, *needs, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	wanted := p.needsOf(job)
	p.warm = slices.DeleteFunc(p.warm, (*process).isDead)
	if at := slices.IndexFunc(p.warm, func(worker *process) bool { return worker.serves(wanted) }); at >= 0 {
		return p.warm[at], wanted, nil
	}
	if at := slices.IndexFunc(p.warm, (*process).isIdle); at >= 0 && len(p.warm) >= maxWarm {
		p.warm[at].stop()
	}
	started, err := start(wanted)
	if err == nil {
		p.warm = append(p.warm, started)
	}
	return started, wanted, err
}

var errDied = errors.New("the worker died")

func (p *Pool) await(ctx context.Context, worker *process, job Job) (Result, error) {
	answer, abandon := worker.send(job)
	defer abandon()
	deadline := time.NewTimer(p.deadline)
	defer deadline.Stop()
	select {
	case got := <-answer:
		if got.DiskFull != "" {
			return Result{}, fmt.Errorf("%s: %s; %w", job.Tool, got.DiskFull, diskfull.ErrFull)
		}
		return got.Result, nil
	case <-worker.dead:
		if ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
		return Result{}, errDied
	case <-deadline.C:
		worker.stop()
		result := failure(fmt.Sprintf("the tool was stopped after %s", p.deadline), reportIt)
		result.DurationMS = p.deadline.Milliseconds()
		return result, nil
	case <-ctx.Done():
		worker.stop() // nothing else could end a job that loops; other jobs are tried again
		return Result{}, ctx.Err()
	}
}

func cannotStart(err error) (Result, error) {
	if diskfull.Is(err) {
		return Result{}, diskfull.Explain(err)
	}
	return failure("the worker process did not start: "+err.Error(), "check that the program may run a copy of itself"), nil
}
