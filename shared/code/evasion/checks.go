package evasion

import (
	"fmt"
	"slices"

	"tribunal/shared/code/emulate"
)

const (
	// longSleep is how many milliseconds outlast a short run in a sandbox, and longestStated how many are worth stating.
	longSleep     = 60_000
	longestStated = 600_000
	mostChecks    = 64
)

// Checks gathers what a walk shows of checks on the machine and of delays. Its zero value is ready for use.
type Checks struct {
	probes []Sign
	sleeps []sleep
}

type sleep struct {
	function, site, each, total uint64
	loops                       bool
}

// Probed notes a decision by the machine's processors, memory or date.
func (c *Checks) Probed(p emulate.Probe) {
	kind, what := "date", "the date"
	switch p.Subject {
	case emulate.Processors:
		kind, what = "processors", "the number of processors"
	case emulate.Memory:
		kind, what = "memory", "the size of memory"
	}
	sign := Sign{kind, fmt.Sprintf("compares %s, from %s, with a constant", what, p.API), p.Function.Start, p.Site}
	seen := slices.ContainsFunc(c.probes, func(s Sign) bool { return s.Kind == kind && s.Function == sign.Function })
	if !seen && len(c.probes) < mostChecks && !p.Function.Library {
		c.probes = append(c.probes, sign)
	}
}

// Slept notes a call that waits for a known time. Each function keeps its longest wait.
func (c *Checks) Slept(call *emulate.Call, milliseconds uint64) {
	tally := call.Count(milliseconds)
	now := sleep{call.Function.Start, call.Site, milliseconds, min(tally.Total, longestStated), tally.Loops}
	at := slices.IndexFunc(c.sleeps, func(s sleep) bool { return s.function == now.function })
	switch {
	case at < 0 && len(c.sleeps) < mostChecks:
		c.sleeps = append(c.sleeps, now)
	case at >= 0 && (now.total > c.sleeps[at].total || now.total == c.sleeps[at].total && now.loops):
		c.sleeps[at] = now
	}
}

// Signs returns the decisions, the long waits, and the loops that wait a second or more.
func (c *Checks) Signs() []Sign {
	const noticeable = 1000
	signs := slices.Clone(c.probes)
	for _, s := range c.sleeps {
		sign := Sign{Kind: "long_sleep", Function: s.function, Addr: s.site}
		switch {
		case s.total >= longSleep && s.loops:
			sign.Value = fmt.Sprintf("can sleep for %d s or more, %d ms at a time in a loop", s.total/1000, s.each)
		case s.total >= longSleep:
			sign.Value = fmt.Sprintf("can sleep for %d s or more", s.total/1000)
		case s.loops && s.total >= noticeable:
			sign.Kind, sign.Value = "sleeping_loop", fmt.Sprintf("sleeps %d ms at a time in a loop", s.each)
		default:
			continue
		}
		signs = append(signs, sign)
	}
	return signs
}
