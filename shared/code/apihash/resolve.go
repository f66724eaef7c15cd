// Package apihash finds the constants in a program that are hashes of Windows API or module names.
//
// With thousands of names and constants, some match by chance. A match is reported only when the odds that chance
// explains it, together with the others under the same algorithm, are negligible.
package apihash

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/apinames"
	"tribunal/shared/code/index"
	"tribunal/shared/code/instruction"
)

// Resolved is one hash in one place.
type Resolved struct {
	Name string `json:"name"`
	// Module exports the name. It is empty when the name is that of a module.
	Module    string `json:"module,omitempty"`
	Hash      uint64 `json:"hash"`
	Algorithm string `json:"algorithm"`
	// Variant says how the name is prepared, and gives a seed or key that is not the algorithm's own.
	Variant string `json:"variant,omitempty"`
	// Addr is that of the instruction or of the table's entry. Function holds the instruction, and is zero for a table.
	Addr     uint64 `json:"addr"`
	InTable  bool   `json:"in_table,omitempty"`
	Function uint64 `json:"function,omitempty"`
}

// method is an algorithm with its seed, and a key that is exclusive-ored with the result.
type method struct {
	*algorithm
	seed, key uint64
	// tries is how many methods and variants were tried to arrive at this one.
	tries float64
}

type hit struct {
	place
	name    *apinames.Name
	variant string
}

// finding is a method with the hits that were accepted under it.
type finding struct {
	algorithm, parameters string
	hits                  []hit
}

type resolver struct {
	program *index.Program
	*constants
	names, common []apinames.Name
	loops         []hashLoop
	findings      []finding
	// explained holds the value of every hit among the findings.
	explained map[uint64]bool
}

// Resolve returns the hashes in order of address.
func Resolve(p *index.Program) []Resolved {
	r := resolver{program: p, constants: gatherConstants(p), explained: map[uint64]bool{}}
	if len(r.places) == 0 {
		return nil
	}
	r.names = apinames.All()
	for _, name := range r.names {
		if name.Common {
			r.common = append(r.common, name)
		}
	}
	r.findLoops()
	const variants = 6
	has64 := r.places[len(r.places)-1].value>>32 != 0
	for i := range algorithms() {
		a := &algorithms()[i]
		m := method{algorithm: a, seed: a.seed, tries: float64(variants * len(algorithms()))}
		if r.signed(a) {
			m.tries = 3 * variants
		}
		if a.usual || a.wide && a.signs[0] > 0xffff && r.signed(a) {
			r.try(m)
		} else if !a.wide || has64 {
			r.screen(m)
		}
	}
	r.tryOtherSeeds()
	r.tryVotes()
	r.tryOwnFunctions()
	return r.report()
}

func variantName(letterCase int, terminated, utf16 bool) string {
	parts := []string{[cases]string{"", "lower case", "upper case"}[letterCase]}
	if utf16 {
		parts = append(parts, "UTF-16")
	}
	if terminated {
		parts = append(parts, "with terminator")
	}
	return join(parts...)
}

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// screen tries the method on every name only if it hits a common one, which takes a twentieth of the time.
func (r *resolver) screen(m method) {
	if hits := append(r.hitsAmong(r.common, m), r.moduleSums(m)...); len(hits) > 0 && r.chance(hits, len(r.places), len(r.places)) < 0.2 {
		r.try(m)
	}
}

// hitsAmong hashes the names in every variant.
func (r *resolver) hitsAmong(names []apinames.Name, m method) (hits []hit) {
	var name *apinames.Name
	check := func(value uint64, letterCase int, terminated, utf16 bool) {
		if value ^= m.key; r.mayHave(value) {
			for _, at := range r.find(value) {
				hits = append(hits, hit{at, name, variantName(letterCase, terminated, utf16)})
			}
		}
	}
	// Neighbours in the list share a prefix, so the states of the last name are kept.
	var states [128][cases]uint64
	var last, module string
	var moduleHash uint64
	states[0] = [cases]uint64{m.seed, m.seed, m.seed}
	fold, step, addsModule := folds(), m.step, m.name == "ror13"
	for i := range names {
		name = &names[i]
		text, shared := name.Text[:min(len(name.Text), len(states)-1)], 0
		for shared < len(text) && shared < len(last) && text[shared] == last[shared] {
			shared++
		}
		for at, h := shared, states[shared]; at < len(text); at++ {
			c := text[at]
			h[asWritten], h[lowerCase], h[upperCase] = step(h[asWritten], c), step(h[lowerCase], fold[lowerCase][c]), step(h[upperCase], fold[upperCase][c])
			states[at+1] = h
		}
		last = text
		for letterCase, h := range states[len(text)] {
			check(m.result(h), letterCase, false, false)
			check(m.result(step(h, 0)), letterCase, true, false)
			if name.Module == "" {
				h = m.feed(m.seed, text, &fold[letterCase], true)
				check(m.result(h), letterCase, false, true)
				check(m.result(step(step(h, 0), 0)), letterCase, true, true)
			}
		}
		if addsModule && name.Module != "" {
			if name.Module != module {
				module, moduleHash = name.Module, m.feed(m.seed, name.Module+"\x00", &fold[upperCase], true)
			}
			for _, at := range r.find(uint64(uint32(moduleHash+step(states[len(text)][asWritten], 0))) ^ m.key) {
				hits = append(hits, hit{at, name, "with terminator, plus the module's hash"})
			}
		}
	}
	return hits
}

// try keeps the hits, among all names, that chance does not explain.
func (r *resolver) try(m method) {
	hits := r.hitsAmong(r.names, m)
	hits = append(hits, r.moduleSums(m)...)
	var parameters string
	if m.seed != m.algorithm.seed {
		parameters = fmt.Sprintf("seed 0x%x", m.seed)
	}
	if m.key != 0 {
		parameters = fmt.Sprintf("xor key 0x%x", m.key)
	}
	r.keep(finding{m.name, parameters, hits}, m.tries)
}

// moduleSums tries the other usual ways of joining a module's hash to a function's, on the common names.
func (r *resolver) moduleSums(m method) (hits []hit) {
	if m.wide || m.seed != m.algorithm.seed || !r.signed(m.algorithm) && m.name != "ror13" {
		return nil
	}
	for _, form := range []struct {
		letterCase int
		utf16      bool
		end        string
	}{{upperCase, true, ""}, {lowerCase, true, ""}, {upperCase, false, ""}, {lowerCase, false, ""}, {upperCase, false, "\x00"}, {lowerCase, false, "\x00"}} {
		var module string
		var moduleHash uint64
		for i := range r.common {
			name := &r.common[i]
			if name.Module == "" {
				continue
			}
			if name.Module != module {
				module, moduleHash = name.Module, m.result(m.feed(m.seed, name.Module+form.end, &folds()[form.letterCase], form.utf16))
			}
			h := m.result(m.feed(m.feed(m.seed, name.Text, &folds()[asWritten], false), form.end, &folds()[asWritten], false))
			for joint, value := range [2]uint64{uint64(uint32(h + moduleHash)), h ^ moduleHash} {
				for _, at := range r.find(value ^ m.key) {
					variant := [2]string{"plus", "xor"}[joint] + " the module's hash (" + variantName(form.letterCase, form.end != "", form.utf16) + ")"
					hits = append(hits, hit{at, name, variant})
				}
			}
		}
	}
	return hits
}

// report gives each place to the finding with the most hits.
func (r *resolver) report() []Resolved {
	slices.SortStableFunc(r.findings, func(a, b finding) int { return cmp.Compare(len(b.hits), len(a.hits)) })
	var resolved []Resolved
	taken := map[place]bool{}
	sites := map[*index.Function]map[uint32]uint64{}
	for _, f := range r.findings {
		for _, h := range f.hits {
			if taken[h.place] {
				continue
			}
			taken[h.place] = true
			entry := Resolved{Name: h.name.Text, Module: h.name.Module, Hash: h.value, Algorithm: f.algorithm,
				Variant: join(h.variant, f.parameters), Addr: h.table, InTable: h.table != 0}
			if !entry.InTable {
				entry.Function = h.function.Start
				if sites[h.function] == nil {
					sites[h.function] = r.firstUses(h.function)
				}
				entry.Addr = sites[h.function][uint32(h.value)]
			}
			resolved = append(resolved, entry)
		}
	}
	slices.SortStableFunc(resolved, func(a, b Resolved) int { return cmp.Compare(a.Addr, b.Addr) })
	return resolved
}

// firstUses maps the low half of each of a function's immediates to the first instruction that has it.
func (r *resolver) firstUses(f *index.Function) map[uint32]uint64 {
	sites := map[uint32]uint64{}
	instruction.New(r.program.Image).Each(f.Start, f.End, func(addr uint64, step *instruction.Step) bool {
		if _, seen := sites[uint32(step.Imm)]; !seen {
			sites[uint32(step.Imm)] = addr
		}
		return true
	})
	return sites
}
