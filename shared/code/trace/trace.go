// Package trace walks a whole program in the closed interpreter. It learns which calls reach the APIs that the program
// looks up for itself, what settings reach known APIs, and what the program decides by the machine that it is on.
package trace

import (
	"cmp"
	"maps"
	"slices"

	"tribunal/shared/code/apihash"
	"tribunal/shared/code/config"
	"tribunal/shared/code/emulate"
	"tribunal/shared/code/evasion"
	"tribunal/shared/code/index"
	"tribunal/shared/text/distinct"
)

// Bounds on work, in instructions. A program that hides names or strings earns more.
const (
	ordinarySteps = 100_000
	encodingSteps = 3_000_000
	hashingSteps  = 24_000_000
	mostTests     = 256
	mostCalls     = 20_000
)

// Call is a call of an API that the program looked up, by hash or by name.
type Call struct {
	Name     string `json:"name"`
	Site     uint64 `json:"site"`
	Function uint64 `json:"function"`
}

// Result is what the walks showed.
type Result struct {
	// Calls are in order of site.
	Calls []Call `json:"calls,omitempty"`
	// Slots names the API that each variable is given, and only that one.
	Slots map[uint64]string `json:"slots,omitempty"`
	// Readers has, for each hash in a table, the function that was first seen to read it.
	Readers map[uint64]uint64 `json:"readers,omitempty"`
	config.List
	Signs []evasion.Sign `json:"signs,omitempty"`
	// Unfinished counts the functions that were worth walking, and that the bound on work left out or cut short.
	Unfinished int `json:"unfinished,omitempty"`
}

// NewWalker returns a walker in whose process the hashed names can be found.
func NewWalker(p *index.Program, hashes []apihash.Resolved) *emulate.Walker {
	known := make([]emulate.Hash, len(hashes))
	for i, h := range hashes {
		known[i] = emulate.Hash{Value: h.Hash, Name: h.Name, Module: h.Module}
		if h.InTable {
			known[i].Table = h.Addr
		}
	}
	return emulate.NewWalker(p, known)
}

type tracer struct {
	*plan
	Result
	walker *emulate.Walker
	calls  map[Call]bool
	// confirmed has the names that were found in the model of the loader, or called.
	confirmed map[string]bool
	// firstWalk has the walk that first reached each call. Only that one, which knew most of its callers, gives settings.
	firstWalk   map[uint64]int
	walks       int
	entered     map[*index.Function]bool
	dispatchers map[uint64]*config.Dispatcher
	// thorough has a function walked by itself even if a caller's walk went through it.
	thorough bool
	checks   evasion.Checks
}

// Program walks the functions that bear on the result. Hides says that the program is known to encode its strings.
func Program(p *index.Program, hashes []apihash.Resolved, hides bool) Result {
	t := tracer{plan: newPlan(p, hashes), calls: map[Call]bool{}, confirmed: map[string]bool{}, dispatchers: map[uint64]*config.Dispatcher{}}
	if len(t.roots) == 0 {
		return Result{}
	}
	t.Readers = map[uint64]uint64{}
	t.walker = NewWalker(p, hashes)
	t.walker.OnCall, t.walker.OnLookup, t.walker.OnProbe, t.walker.Follows = t.called, t.lookedUp, t.probed, t.follows
	budget := ordinarySteps
	if t.hashed {
		budget = hashingSteps
	} else if hides {
		budget = encodingSteps
	}
	t.thorough = budget > ordinarySteps
	if !t.looksUp {
		t.round(budget)
	} else if t.round(budget / 2); t.walker.Assume(t.walker.Slots()) {
		t.round(budget - t.walker.Steps())
	}
	return t.result()
}

// round walks each root once. The second round knows what the first stored, and its settings replace the first's.
func (t *tracer) round(budget int) {
	t.firstWalk, t.entered = map[uint64]int{}, map[*index.Function]bool{}
	t.List, t.Unfinished = config.List{}, 0
	end := t.walker.Steps() + budget
	for i, f := range t.roots {
		left := end - t.walker.Steps()
		if t.entered[f] && !t.thorough {
			continue
		}
		share := max(left/3, min(left, ordinarySteps/16))
		if i == len(t.roots)-1 {
			share = left
		}
		t.walks++
		if left <= 0 || !t.walker.Walk(f, share) {
			t.Unfinished++
		}
	}
}

func (t *tracer) lookedUp(l emulate.Lookup) {
	if l.Table != 0 && t.Readers[l.Table] == 0 {
		t.Readers[l.Table] = l.Function.Start
	} else if l.Table == 0 && !l.Inferred {
		t.confirmed[l.Name] = true
	}
}

func (t *tracer) called(c *emulate.Call) {
	t.entered[c.Function] = t.entered[c.Function] || !c.Doubtful
	if c.API == "" {
		return
	}
	if c.LookedUp && len(t.calls) < mostCalls {
		t.calls[Call{c.API, c.Site, c.Function.Start}], t.confirmed[c.API] = true, true
	}
	if c.Doubtful || c.Function.Library {
		return
	}
	values := config.AtCall(c, t.program.PointerSize())
	if slept := config.Milliseconds(values); slept > 0 {
		t.checks.Slept(c, slept)
	}
	if word, compares := config.ComparedWord(c); compares {
		t.dispatcher(c.Function).Words.Add(word)
	}
	if len(values) > 0 && cmp.Or(t.firstWalk[c.Site], t.walks) == t.walks {
		t.firstWalk[c.Site] = t.walks
		t.Add(values...)
	}
}

func (t *tracer) dispatcher(f *index.Function) *config.Dispatcher {
	if t.dispatchers[f.Start] == nil {
		t.dispatchers[f.Start] = &config.Dispatcher{Function: f}
	}
	return t.dispatchers[f.Start]
}

func (t *tracer) probed(p emulate.Probe) {
	if p.Subject != emulate.Received {
		t.checks.Probed(p)
	} else if d := t.dispatcher(p.Function); len(d.Tests) < mostTests {
		d.Tests = distinct.Append(d.Tests, p.Site)
	}
}

func (t *tracer) result() Result {
	t.Calls = slices.SortedFunc(maps.Keys(t.calls), func(a, b Call) int { return cmp.Or(cmp.Compare(a.Site, b.Site), cmp.Compare(a.Name, b.Name)) })
	t.Slots = t.walker.Slots()
	maps.DeleteFunc(t.Slots, func(_ uint64, name string) bool { return !t.confirmed[name] })
	// What is hashed is a key only in a program that derives one.
	if !t.uses("CryptDeriveKey") {
		t.Config = slices.DeleteFunc(t.Config, func(v config.Value) bool { return v.Via == "CryptHashData" })
	}
	for _, start := range slices.Sorted(maps.Keys(t.dispatchers)) {
		t.Add(t.dispatchers[start].Commands(t.program)...)
	}
	t.Signs = t.checks.Signs()
	return t.Result
}

func (t *tracer) uses(api string) bool {
	return t.confirmed[api] || slices.Contains(slices.Collect(maps.Values(t.program.Imports)), api)
}
