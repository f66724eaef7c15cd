package cil

import (
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
)

// job is a task or a thread. Its work is done at once, when it is started.
type job struct{ work, result value }

func (c *libraryCall) ofTasks() (value, bool) {
	switch c.owner {
	case "Task", "TaskFactory", "Thread", "TaskAwaiter", "ConfiguredTaskAwaitable", "AsyncTaskMethodBuilder", "AsyncVoidMethodBuilder":
	case "Parallel":
		return c.inParallel(), true
	default:
		return value{}, false
	}
	switch c.Name {
	case "Create":
		return refer(&job{result: unknown()}), true
	case "get_Factory", "SetStateMachine":
		return refer(&job{}), true
	case ".ctor":
		return refer(&job{work: c.arg(0), result: unknown()}), true
	case "FromResult":
		return refer(&job{result: c.arg(0)}), true
	case "Run", "StartNew":
		return c.start(&job{work: c.arg(0)}), true
	case "Delay":
		clr.Static(c.Machine, c.Owner.Name, c.Name, interpret.Args{c.coreArguments().At(0)})
		c.idle()
		return refer(&job{}), true
	}
	return c.ofJob()
}

func (c *libraryCall) ofJob() (value, bool) {
	j, isJob := c.this.ref.(*job)
	switch {
	case c.Name == "get_IsCompleted":
		return boolean(true), true // an await that does not wait gives the same result
	case !isJob && (c.Name == "GetResult" || c.Name == "GetAwaiter" || c.Name == "get_Result"):
		return c.this, true
	case !isJob:
		return value{}, false
	case c.Name == "Start" && strings.HasPrefix(c.owner, "Async"):
		return c.callNamed(c.arg(0), "MoveNext"), true
	case c.Name == "Start":
		return c.start(j), true
	case c.Name == "SetResult":
		j.result = c.argOrNull()
		return value{}, true
	case c.Name == "get_Result" || c.Name == "GetResult":
		return j.result, true
	}
	return c.this, oneOf(c.Name, "get_Task GetAwaiter ConfigureAwait Wait Join SetException") || strings.HasPrefix(c.Name, "set_")
}

// start does a job's work. What it throws does not reach the code that started it.
func (c *libraryCall) start(j *job) value {
	args := unknowns(len(as[*delegate](j.work).method.Params))
	if len(args) == 1 && len(c.args) > 0 && c.param(len(c.args)-1).Name == "System.Object" {
		args[0] = c.args[len(c.args)-1]
	}
	j.result = unknown()
	if end := c.attempt(func() value { return c.apply(j.work, args...) }); end.rank() > 0 {
		j.result = end.result
	}
	if _, isNested := j.result.ref.(*job); isNested {
		return j.result
	}
	return refer(j)
}

func (c *libraryCall) inParallel() value {
	switch {
	case c.Name == "For" && len(c.args) == 3:
		for i := c.number(0); i < c.number(1); i++ {
			c.each(2, integer(i), 0)
		}
	case c.Name == "ForEach" && len(c.args) == 2:
		c.mapped(1, c.sequence(c.args[0]))
	default:
		panic(untold{})
	}
	return unknown()
}
