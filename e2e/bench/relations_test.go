package bench

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/answer/validate"
)

// This file plants wrong decimal numbers and wrong pairings. Like values_test.go, it does not use package literal.

const (
	decimal kind = "decimal"
	pairing kind = "pairing"

	wrongNumber = "wrong number"
	wrongPair   = "wrong pairing"
)

type functionRow struct {
	Address, Name            string
	Callees, Imports, Hidden []string
}

// tables are the fields of outputs that pair values.
type tables struct {
	Functions []functionRow
	Hashes    []struct{ Name, Hash string }
	DNS       []struct {
		Name    string
		Answers []string
	}
}

func (m *planting) plantRelations(checker *validate.Checker, s source, each int) {
	for _, entry := range checker.Evidence {
		var output any
		var paired tables
		if !entry.OK || len(entry.Target.Path) > 0 || json.Unmarshal(entry.Output, &output) != nil {
			continue
		}
		_ = json.Unmarshal(entry.Output, &paired)
		try := func(sort string, k kind, text string) {
			m.count(sort, k, s.name+" "+entry.ID+": "+text, unsupported(checker, text, []string{entry.ID}))
		}
		m.plantDecimals(output, s.texts[entry.ID], each, try)
		m.plantCalls(paired.Functions, each, try)
		for i, row := range paired.Hashes[:min(each, len(paired.Hashes))] {
			shape := pick(m.random, "The hash %[1]s resolves to %[2]s.", "It looks up %[2]s (%[1]s).", "%[1]s is the hash of %[2]s.")
			try(untouched, pairing, fmt.Sprintf(shape, row.Hash, row.Name))
			if other := paired.Hashes[(i+1)%len(paired.Hashes)]; strings.TrimRight(other.Name, "AW") != strings.TrimRight(row.Name, "AW") {
				try(wrongPair, pairing, fmt.Sprintf(shape, row.Hash, other.Name))
			}
		}
		for i, row := range paired.DNS[:min(each, len(paired.DNS))] {
			if other := paired.DNS[(i+1)%len(paired.DNS)]; len(row.Answers) > 0 && len(other.Answers) > 0 && !slices.Contains(row.Answers, other.Answers[0]) {
				try(untouched, pairing, fmt.Sprintf("The name %s resolved to %s.", row.Name, row.Answers[0]))
				try(wrongPair, pairing, fmt.Sprintf("The name %s resolved to %s.", row.Name, other.Answers[0]))
			}
		}
	}
}

func (m *planting) plantDecimals(output any, held string, each int, try func(string, kind, string)) {
	var numbers []uint64
	walk("", output, func(field, text string) {
		if number, err := strconv.ParseUint(text, 10, 32); field == "number" && err == nil && number >= 256 {
			numbers = append(numbers, number)
		}
	})
	for range min(each/4, len(numbers)) {
		number, shape := pick(m.random, numbers...), pick(m.random, "It is %d bytes long.", "The entry gives the value %d.", "There are %d of them, which is usual.")
		if number < 1<<16 {
			shape = pick(m.random, shape, "It uses port %d.")
		}
		try(untouched, decimal, fmt.Sprintf(shape, number))
		wrong := number + pick(m.random, uint64(1), 2, 10, 100, 1000, 9*number)
		if !regexp.MustCompile(fmt.Sprintf(`(?:\b|_|0x)0*(?:%d|%x)\b`, wrong, wrong)).MatchString(held) {
			try(wrongNumber, decimal, fmt.Sprintf(shape, wrong))
		}
	}
}

func (m *planting) plantCalls(rows []functionRow, each int, try func(string, kind, string)) {
	callers := slices.DeleteFunc(slices.Clone(rows), func(row functionRow) bool { return len(row.Imports) == 0 || !wholeAPI.MatchString(row.Imports[0]) })
	for range min(each, len(callers)) {
		row, other := pick(m.random, callers...), pick(m.random, callers...)
		shape := pick(m.random, "The function at %[1]s calls %[2]s.", "%[2]s is called from %[1]s.", "The routine %[1]s then invokes `%[2]s`.")
		try(untouched, pairing, fmt.Sprintf(shape, row.Address, row.Imports[0]))
		if !mayCall(rows, row, strings.TrimRight(other.Imports[0], "AW"), map[string]bool{}) {
			try(wrongPair, pairing, fmt.Sprintf(shape, row.Address, other.Imports[0]))
		}
	}
}

// mayCall is true unless the rows show all that a function reaches, and the API is not among it.
func mayCall(rows []functionRow, row functionRow, api string, seen map[string]bool) bool {
	if seen[row.Address] {
		return false
	}
	seen[row.Address] = true
	links := slices.Concat(row.Callees, row.Imports, row.Hidden)
	return len(links) >= 16 || strings.Contains(strings.Join(links, " "), api) || slices.ContainsFunc(row.Callees, func(callee string) bool {
		at := slices.IndexFunc(rows, func(other functionRow) bool { return other.Address == callee || other.Name == callee })
		return at < 0 || mayCall(rows, rows[at], api, seen)
	})
}
