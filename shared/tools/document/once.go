package document

import (
	"context"
	"encoding/json"
	"sync"

	"tribunal/shared/tools"
)

type keptOutput struct {
	mu     sync.Mutex
	output json.RawMessage
}

// readingOnce has each tool keep its output for no arguments with the open file, since Effects runs them all again.
func readingOnce(family []tools.Tool) []tools.Tool {
	for i, tool := range family {
		family[i].Run = func(ctx context.Context, file *tools.File, args json.RawMessage) (output json.RawMessage, err error) {
			if len(args) > 0 && string(args) != "{}" {
				return tool.Run(ctx, file, args)
			}
			kept, _ := tools.Memo(file, "output of "+tool.Name, func() (*keptOutput, error) { return new(keptOutput), nil })
			kept.mu.Lock()
			defer kept.mu.Unlock()
			if kept.output == nil {
				kept.output, err = tool.Run(ctx, file, args)
			}
			return kept.output, err
		}
	}
	return family
}
