package code

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/apihash"
	"tribunal/shared/code/apinames"
	"tribunal/shared/code/image"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

const maxListedHashes = 2000

type hashesOutput struct {
	tools.Facts
	Hashes []hashEntry `json:"hashes,omitempty"`
}

type hashEntry struct {
	Name      string `json:"name"`
	Module    string `json:"module,omitempty"`
	Hash      string `json:"hash"`
	Algorithm string `json:"algorithm"`
	Variant   string `json:"variant,omitempty"`
	Address   string `json:"address"`
	InTable   bool   `json:"in_table,omitempty"`
	// Function holds the hash, or was seen to read it from the table. It need not call the API.
	Function string `json:"function,omitempty"`
	// Slots are the variables in which the API's address is kept.
	Slots []string    `json:"slots,omitempty"`
	Calls []callEntry `json:"calls,omitempty"`
}

type callEntry struct {
	Function string `json:"function"`
	At       string `json:"at"`
}

func resolveAPIHashes() tools.Tool {
	return tools.New(tools.Spec{
		Name: "resolve_api_hashes", Version: "3", FileTypes: programTypes,
		Description: "Constants in code and tables that are hashes of Windows API or module names, with the algorithm, the function that resolves each, and the places that call it.",
	}, runResolveAPIHashes)
}

func runResolveAPIHashes(_ context.Context, file *tools.File, _ tools.NoArgs) (out hashesOutput, err error) {
	r, err := loadRecovered(file, loadProgram)
	if err != nil {
		return out, err
	}
	var names, called, algorithms []string
	traits := traitList{maxValues: 32}
	for _, h := range r.hashes[:min(len(r.hashes), maxListedHashes)] {
		entry := r.describeHash(h)
		out.Hashes = append(out.Hashes, entry)
		if entry.Calls != nil {
			called = distinct.Append(called, h.Name)
		}
		traits.add("hidden.api_hashes", h.Function, h.Name)
		names, algorithms = append(names, h.Name), append(algorithms, h.Algorithm)
	}
	out.Traits = traits.list
	slices.Sort(names)
	if out.Summary = fmt.Sprintf("No constant is the hash of any of %d API and module names, beyond chance.", len(apinames.All())); len(names) > 0 {
		out.Summary = fmt.Sprintf("%s found as hashes, under %s.",
			plural.Phrase(len(slices.Compact(names)), "API or module name was", "API or module names were"), strings.Join(few(algorithms, 4), " and "))
		out.Summary += fmt.Sprintf(" Calls were seen of %d. A name with no call listed is not known to be used.", len(called)) + r.unfinished()
	}
	out.Summary += bounded(r.Program)
	return out, nil
}

func (r *recovered) describeHash(h apihash.Resolved) hashEntry {
	entry := hashEntry{
		Name: h.Name, Module: h.Module, Hash: image.Hex(h.Hash), Algorithm: h.Algorithm, Variant: h.Variant,
		Address: image.Hex(h.Addr), InTable: h.InTable, Function: hexOrEmpty(h.Function),
	}
	var slots []uint64
	for slot, name := range r.trace.Slots {
		if name == h.Name {
			slots = append(slots, slot)
		}
	}
	entry.Slots = hexes(distinct.Sorted(slots), maxListed)
	calls := r.callsOf(h.Name)
	for _, call := range calls[:min(len(calls), maxListedCalls)] {
		entry.Calls = append(entry.Calls, callEntry{image.Hex(call.Function), image.Hex(call.Site)})
	}
	return entry
}
