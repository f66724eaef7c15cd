package trace

import (
	"slices"
	"strings"

	"tribunal/shared/code/apihash"
	"tribunal/shared/code/config"
	"tribunal/shared/code/emulate"
	"tribunal/shared/code/index"
)

// tableReach is how far from a hash a reference to its table may point.
const tableReach = 4096

// plan says which functions are worth walking.
type plan struct {
	program *index.Program
	// hashed says that the program has hashes, and looksUp that it has those or imports a function that finds others.
	hashed, looksUp bool
	// relevant are the functions that do something of interest, and all of their callers.
	relevant map[*index.Function]bool
	// roots has main, then the relevant functions that nothing calls, and then those of interest.
	roots []*index.Function
}

func newPlan(p *index.Program, hashes []apihash.Resolved) *plan {
	plan := &plan{program: p, hashed: len(hashes) > 0, relevant: map[*index.Function]bool{}}
	plan.looksUp = plan.hashed || slices.ContainsFunc(p.Own(), func(f *index.Function) bool { return slices.ContainsFunc(f.Imports, findsExports) })
	holders := map[uint64]bool{}
	var tables []uint64
	for _, h := range hashes {
		holders[h.Function] = true
		if h.InTable {
			tables = append(tables, h.Addr)
		}
	}
	slices.Sort(tables)
	nearTable := func(ref uint64) bool {
		at, _ := slices.BinarySearch(tables, max(ref, tableReach)-tableReach)
		return at < len(tables) && tables[at] < ref+tableReach
	}
	var notable []*index.Function
	for _, f := range p.Own() {
		if p.Go && !strings.HasPrefix(p.Names[f.Start], "main.") && !plan.hashed {
			continue
		}
		callsOut := f.Indirect+f.Jumps > 0
		resolves := holders[f.Start] || f.Shape&index.HashLoop != 0 && f.Shape&index.RewriteLoop == 0 || slices.ContainsFunc(f.Refs, nearTable)
		if slices.ContainsFunc(p.APIs(f), isNotable) || plan.hashed && (callsOut || resolves) || plan.looksUp && f.Indirect > 0 && len(p.Own()) <= fewFunctions {
			notable = append(notable, f)
		}
	}
	plan.chooseRoots(notable)
	plan.addDispatchers(notable)
	return plan
}

// fewFunctions is the size of program in which any indirect call may be of a function that was found by name.
const fewFunctions = 400

func findsExports(api string) bool { return api == "GetProcAddress" || api == "dlsym" }

func isNotable(api string) bool {
	return config.TakesSettings(api) || emulate.Receives(api) || emulate.AsksAboutMachine(api) || findsExports(api)
}

// spread makes functions and their callers relevant, and returns those of them that nothing calls.
func (p *plan) spread(functions []*index.Function) (tops []*index.Function) {
	reached := slices.Clone(functions)
	for _, f := range functions {
		p.relevant[f] = true
	}
	for i := 0; i < len(reached); i++ {
		called := false
		for _, caller := range p.program.Callers(reached[i]) {
			if caller.Library {
				continue
			}
			called = true
			if !p.relevant[caller] {
				p.relevant[caller], reached = true, append(reached, caller)
			}
		}
		if !called {
			tops = append(tops, reached[i])
		}
	}
	return tops
}

func (p *plan) chooseRoots(notable []*index.Function) {
	tops := p.spread(notable)
	listed := map[*index.Function]bool{nil: true}
	main := p.program.Starting(p.program.Main)
	for _, f := range slices.Concat([]*index.Function{main, p.program.Starting(p.program.Entry)}, tops, notable) {
		if !listed[f] && (p.relevant[f] || f == main && len(notable) > 0) {
			listed[f], p.roots = true, append(p.roots, f)
		}
	}
}

// addDispatchers has the functions that compare words or switch followed too, in a program that may read the network.
func (p *plan) addDispatchers(notable []*index.Function) {
	if !p.hashed && !slices.ContainsFunc(notable, func(f *index.Function) bool { return slices.ContainsFunc(f.Imports, emulate.Receives) }) {
		return
	}
	p.spread(slices.DeleteFunc(slices.Clone(p.program.Own()), func(f *index.Function) bool {
		return f.Jumps+f.Indirect == 0 && !slices.ContainsFunc(f.Imports, func(api string) bool { return strings.Contains(api, "cmp") })
	}))
}

func (p *plan) follows(f *index.Function) bool { return p.relevant[f] }
