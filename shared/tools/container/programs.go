package container

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"tribunal/shared/detect/rulebook"
	"tribunal/shared/tools"
	"tribunal/shared/tools/code"
	"tribunal/shared/tools/executable"
)

// leastProgramCost is what a small program is charged, since each has work that does not depend on its size.
const leastProgramCost = 64 << 10

// programSteps are the pack's steps for programs: the tools that need no argument and no attachment.
var programSteps = sync.OnceValue(func() []tools.Tool {
	steps := slices.DeleteFunc(slices.Concat(executable.Tools(), code.Tools()), func(tool tools.Tool) bool {
		var schema struct{ Required []string }
		return json.Unmarshal(tool.Schema(), &schema) != nil || len(schema.Required) > 0 || len(tool.Needs) > 0
	})
	resolved := steps[slices.IndexFunc(steps, func(tool tools.Tool) bool { return tool.Name == "api_capability" })]
	run := resolved.Run
	resolved.Run = func(ctx context.Context, file *tools.File, _ json.RawMessage) (json.RawMessage, error) {
		return run(ctx, file, json.RawMessage(`{"resolved":true}`))
	}
	return append(steps, resolved)
})

// weighProgram puts a program on its shelf. Once that is full, its code is read here, and it gets a pack only if it shows something.
func (t *tree) weighProgram(n *node, c *candidate) {
	cost := max(n.Size, leastProgramCost)
	if len(t.choice.shelves[shelfPrograms]) < t.limits.programs || t.scanner.codeRead+cost > t.limits.code {
		c.shelf = shelfPrograms
		return
	}
	t.scanner.codeRead += cost
	found := *t.scan(n)
	found.traits = slices.Clone(found.traits)
	for _, step := range programSteps() {
		if step.Reads(n.FileType) {
			found.add(t.runStep(step, n))
		}
	}
	slices.Sort(found.traits)
	t.addGap(n, found.gaps...)
	c.isRead, c.score, c.indicators = true, t.score(n.FileType, slices.Compact(found.traits)), found.indicators
	if c.score.Total >= notableWeight || c.score.Level > rulebook.Benign {
		c.shelf = shelfShown
	}
}
