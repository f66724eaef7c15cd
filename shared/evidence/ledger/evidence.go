package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"tribunal/shared/tools"
)

// Evidence is a ledger held whole in memory: entry n is at index n-1, with its Output filled in.
// The checks and the report are functions of it, and do no I/O.
type Evidence []Entry

// Evidence loads every entry and every output.
func (l *Ledger) Evidence(ctx context.Context) (Evidence, error) {
	if err := l.Refresh(ctx); err != nil {
		return nil, err
	}
	evidence := Evidence(slices.Clone(l.Entries()))
	var loading errgroup.Group
	loading.SetLimit(16)
	for i := range evidence {
		if evidence[i].OutputRef != "" {
			loading.Go(func() (err error) {
				evidence[i].Output, err = l.Output(ctx, evidence[i])
				return err
			})
		}
	}
	return evidence, loading.Wait()
}

// Get finds an entry by its id.
func (e Evidence) Get(id string) (Entry, bool) {
	n := Number(id)
	if n == 0 || n > len(e) {
		return Entry{}, false
	}
	return e[n-1], true
}

// Facts reads the common part of a loaded output. Facts come first, so it stops at the first other field.
// Callers must not change what the lists hold.
func (e Entry) Facts() tools.Facts {
	if e.parsed == nil || len(e.Output) == 0 {
		return factsIn(e.Output)
	}
	e.parsed.once.Do(func() { e.parsed.of, e.parsed.facts = &e.Output[0], factsIn(e.Output) })
	if e.parsed.of != &e.Output[0] {
		return factsIn(e.Output)
	}
	facts := e.parsed.facts
	facts.Traits, facts.Indicators, facts.Gaps = slices.Clone(facts.Traits), slices.Clone(facts.Indicators), slices.Clone(facts.Gaps)
	return facts
}

// parsed keeps the facts of an output for all the copies of its entry, since every prompt and check reads them.
type parsed struct {
	once  sync.Once
	of    *byte
	facts tools.Facts
}

func factsIn(output json.RawMessage) tools.Facts {
	var facts tools.Facts
	fields := json.NewDecoder(bytes.NewReader(output))
	if open, err := fields.Token(); err != nil || open != json.Delim('{') {
		return facts
	}
	for fields.More() {
		name, err := fields.Token()
		if err != nil {
			break
		}
		var into any
		switch name {
		case "summary":
			into = &facts.Summary
		case "traits":
			into = &facts.Traits
		case "indicators":
			into = &facts.Indicators
		case "anomalies":
			into = &facts.Anomalies
		case "unseen":
			into = &facts.Unseen
		case "gaps":
			into = &facts.Gaps
		}
		if into == nil || fields.Decode(into) != nil {
			break
		}
	}
	return facts
}
