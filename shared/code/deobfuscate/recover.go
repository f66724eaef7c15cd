// Package deobfuscate recovers the strings that a program builds or decodes while it runs.
//
// It first interprets the functions that look as if they do, and names the scheme by comparing what they read with
// what they wrote. It then searches for keys to the data that is left, and keeps only what reads like text.
package deobfuscate

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/code/index"
)

const maxStrings = 2000

// String is one recovered string.
type String struct {
	Text string `json:"text"`
	Wide bool   `json:"wide,omitempty"`
	Cipher
	// Addr and Size are those of the encoded bytes. Addr is zero when the code holds them as immediates.
	Addr uint64 `json:"addr,omitempty"`
	Size int    `json:"size,omitempty"`
	// Functions build the string, or refer to its encoded bytes.
	Functions []uint64 `json:"functions,omitempty"`
	// Plain marks a stack string that is copied from a place where it stands whole, and so is not hidden.
	Plain bool `json:"plain,omitempty"`
	// Searched marks a string that was found by trying keys, and not by following the code.
	Searched bool `json:"searched,omitempty"`
}

// Result is what was recovered.
type Result struct {
	Strings []String `json:"strings,omitempty"`
	// Skipped counts the functions that were worth interpreting, and that the bound on work left out.
	Skipped int `json:"skipped,omitempty"`
}

// Recover returns the strings in order of function and address.
func Recover(p *index.Program) Result {
	found, skipped := interpret(p)
	found = dropFragments(found)
	found = dropFragments(append(found, search(p, found)...))
	first := func(s String) uint64 {
		if len(s.Functions) == 0 {
			return ^uint64(0)
		}
		return s.Functions[0]
	}
	slices.SortStableFunc(found, func(a, b String) int { return cmp.Or(cmp.Compare(first(a), first(b)), cmp.Compare(a.Addr, b.Addr)) })
	return Result{found, skipped}
}

// dropFragments removes the strings that are part of another from the same function or the same bytes.
func dropFragments(found []String) []String {
	found = found[:min(len(found), maxStrings)]
	var kept []String
	for i, s := range found {
		isFragment := slices.ContainsFunc(found, func(whole String) bool {
			if len(whole.Text) <= len(s.Text) || !strings.Contains(whole.Text, s.Text) {
				return false
			}
			if s.Addr != 0 && whole.Addr != 0 && (s.Scheme != Custom || len(s.Text) <= maxShortChars || s.Addr == whole.Addr) {
				return s.Addr-whole.Addr < uint64(whole.Size)
			}
			return slices.ContainsFunc(s.Functions, func(f uint64) bool { return slices.Contains(whole.Functions, f) })
		})
		if !isFragment {
			kept = append(kept, found[i])
		}
	}
	return kept
}
