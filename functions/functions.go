// Package functions names the handlers of the workflow's steps. Each sub-package is one Lambda function.
package functions

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"tribunal/functions/analyst"
	"tribunal/functions/finish"
	"tribunal/functions/judge"
	"tribunal/functions/mediator"
	"tribunal/functions/pack"
	"tribunal/functions/plan"
	"tribunal/functions/reporter"
	"tribunal/functions/route"
	"tribunal/functions/sandbox"
	"tribunal/functions/seal"
	"tribunal/shared/pipeline/carry"
	planning "tribunal/shared/pipeline/plan"
	"tribunal/shared/pipeline/step"
	"tribunal/shared/pipeline/workspace"
)

// Handler takes a function's event and returns its result.
type Handler func(ctx context.Context, event json.RawMessage) (json.RawMessage, error)

// Handlers are functions by name. A definition refers to the function "route" as "${route}".
type Handlers map[string]Handler

// Pipeline returns the steps of the analysis workflow, each with the parts of the host that it uses.
func Pipeline(host *workspace.Host, queue step.Queue) Handlers {
	tools := step.Tools{Site: host.Site, Runner: host.Runner}
	agents := step.Agents{Tools: tools, Models: host.ModelAccess, Gate: queue}
	means := planning.Means{Models: host.ModelAccess, Gate: queue, HasSandbox: host.Sandbox != nil}
	onward := carry.Needs{Agents: agents, HasSandbox: means.HasSandbox}
	return Handlers{
		"route":    Bind(onward, route.Handle),
		"plan":     Bind(plan.Needs{Site: host.Site, Means: means}, plan.Handle),
		"pack":     Bind(onward, pack.Handle),
		"sandbox":  Bind(sandbox.Needs{Site: host.Site, Sandbox: host.SandboxAccess}, sandbox.Handle),
		"analyst":  Bind(agents, analyst.Handle),
		"mediator": Bind(agents, mediator.Handle),
		"judge":    Bind(agents, judge.Handle),
		"reporter": Bind(agents, reporter.Handle),
		"seal":     Bind(seal.Needs{Site: host.Site, Signer: host.Signer}, seal.Handle),
		"finish":   Bind(finish.Needs{Runs: host.Runs(), Queue: queue}, finish.Handle),
	}
}

// Bind makes a Handler of a typed function and what it depends on.
func Bind[Needs, In, Out any](needs Needs, handle func(context.Context, Needs, In) (Out, error)) Handler {
	return func(ctx context.Context, event json.RawMessage) (json.RawMessage, error) {
		var in In
		if err := json.Unmarshal(event, &in); err != nil {
			return nil, fmt.Errorf("reading the event: %w", err)
		}
		out, err := handle(ctx, needs, in)
		if err != nil {
			return nil, err
		}
		return json.Marshal(out)
	}
}

// Invoke calls the function that a definition's Resource stands for.
func (h Handlers) Invoke(ctx context.Context, resource string, event json.RawMessage) (json.RawMessage, error) {
	handler, known := h[strings.Trim(resource, "${}")]
	if !known {
		return nil, fmt.Errorf("no function stands behind %s", resource)
	}
	return handler(ctx, event)
}
