package executor

import (
	"context"

	"tribunal/shared/run"
	"tribunal/shared/service/queue"
)

// Attend has this process start the queue's runs from now on. ended is told of each whose execution here comes to an end.
func (e *Executor) Attend(ended func(run.Run)) { e.ended.Store(&ended) }

// Accepting implements queue.Executions.
func (e *Executor) Accepting() bool { return e.ended.Load() != nil }

// Start implements queue.Executions. An execution that is interrupted leaves its run as it is, for Recover to find.
func (e *Executor) Start(_ context.Context, name, runID string) error {
	return e.launch(name, runID, func(ctx context.Context) {
		if err := e.executeQueued(ctx, name, runID); err != nil && ctx.Err() == nil {
			e.Service.Log.Error("the end of an execution was not recorded; the next sweep tries again", "run_id", runID, "error", err)
		}
	})
}

func (e *Executor) executeQueued(ctx context.Context, name, runID string) error {
	// Another process may have finished the run just before the lock was taken.
	r, err := e.home.Runs().Get(ctx, runID)
	if err != nil || r.Status != run.Running || queue.ExecutionName(runID, r.Attempt) != name {
		return err
	}
	end := e.analyse(ctx, e.home.Host, unhurried{e.Service.Queue}, runID)
	if ctx.Err() != nil {
		// A command stops as soon as it sees its run sealed, which may be before the workflow has settled it.
		return e.Service.Queue.Settle(context.WithoutCancel(ctx), r)
	}
	if end.State == queue.ExecutionFailed {
		// The log comes first, since a full disk also keeps the failure from being recorded.
		e.Service.Log.Error("a run failed", "run_id", runID, "error", end.Cause)
	}
	// The workflow's last step has settled a sealed run.
	if r, err := e.home.Runs().Get(ctx, runID); err == nil && end.State == queue.ExecutionSucceeded && r.Status.Sealed() {
		(*e.ended.Load())(r)
		return nil
	}
	if err := e.Service.Queue.Ended(ctx, name, end); err != nil {
		return err
	}
	if r, err = e.home.Runs().Get(ctx, runID); err == nil {
		(*e.ended.Load())(r)
	}
	return err
}

// Stop implements queue.Executions. An execution in another process ends at its next step.
func (e *Executor) Stop(_ context.Context, name string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if stop := e.stops[name]; stop != nil {
		stop()
	}
	return nil
}

// Describe implements queue.Executions. Another process's execution is unknown, and starting it again does nothing.
func (e *Executor) Describe(_ context.Context, name string) (queue.Execution, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.stops[name] != nil {
		return queue.Execution{State: queue.ExecutionRunning}, nil
	}
	return queue.Execution{State: queue.ExecutionUnknown}, nil
}
