package main

import (
	"context"

	"tribunal/shared/tools/confine"
)

// checkConfinement asks a real worker, since a container may refuse what the kernel has.
func (l *local) checkConfinement(ctx context.Context) []diagnosis {
	state, err := l.Confinement(ctx)
	if err != nil {
		return []diagnosis{diagnose("worker", "", err)}
	}
	describe := func(check, promise string, guard confine.Guard) diagnosis {
		if !guard.InForce {
			return diagnosis{check, note, "the worker and the engines are not confined: " + guard.Detail}
		}
		return diagnosis{check, healthy, promise + " (" + guard.Detail + ")"}
	}
	return []diagnosis{
		describe("worker's files", "the worker and the engines reach only samples, rules and their own installation", state.Files),
		describe("worker's network", "the worker and the engines can open no socket", state.Network),
	}
}
