package workspace

import (
	"context"

	"tribunal/shared/agent/firstlook"
)

// FirstLook returns the file as a first look would meet it.
func (w *Workspace) FirstLook(ctx context.Context) (firstlook.Subject, error) {
	evidence, err := w.Ledger.Evidence(ctx)
	if err != nil {
		return firstlook.Subject{}, err
	}
	children, err := w.Children(ctx)
	return firstlook.Subject{Sample: w.Run.Sample, Children: children, Evidence: evidence}, err
}
