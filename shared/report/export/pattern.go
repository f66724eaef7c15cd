package export

import (
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"tribunal/shared/text"
)

const (
	scanWindow = 1 << 20
	anyByte    = "??"
)

// pattern is one of a YARA rule's strings: a text, which matches as `ascii wide nocase` does, or bytes.
type pattern struct {
	group, text string
	// cells are the bytes in hex, or anyByte.
	cells []string
}

func (p pattern) String() string {
	if p.cells == nil {
		return yaraString(p.text) + " ascii wide nocase"
	}
	return "{ " + strings.Join(p.cells, " ") + " }"
}

// withBytes adds a pattern in hex, if it is well formed, new, and has enough fixed bytes that are not all alike.
func withBytes(patterns []pattern, group, digits string, fewest int) []pattern {
	const fewestDistinct = 3
	digits = strings.ToLower(strings.Trim(digits, "?"))
	fixed, err := hex.DecodeString(strings.ReplaceAll(digits, anyByte, ""))
	if err != nil || len(fixed) < fewest || len(slices.Compact(slices.Sorted(slices.Values(fixed)))) < fewestDistinct {
		return patterns
	}
	next := pattern{group: group}
	for cell := range slices.Chunk([]byte(digits), 2) {
		if _, err := hex.DecodeString(string(cell)); err != nil && string(cell) != anyByte {
			return patterns
		}
		next.cells = append(next.cells, string(cell))
	}
	if slices.ContainsFunc(patterns, func(p pattern) bool { return slices.Equal(p.cells, next.cells) }) {
		return patterns
	}
	return append(patterns, next)
}

// haystack is bytes to look for patterns in.
type haystack struct {
	content string
	lowered func() string
}

func newHaystack(content string) haystack {
	return haystack{content, sync.OnceValue(func() string { return text.Lower(content) })}
}

func (h haystack) holds(p pattern) bool {
	if p.cells != nil {
		return h.holdsBytes(p.cells)
	}
	narrow := text.Lower(p.text)
	wide := make([]byte, 2*len(narrow))
	for i := range len(narrow) {
		wide[2*i] = narrow[i]
	}
	return strings.Contains(h.lowered(), narrow) || strings.Contains(h.lowered(), string(wide))
}

func (h haystack) holdsBytes(cells []string) bool {
	wanted, _ := hex.DecodeString(strings.ReplaceAll(strings.Join(cells, ""), anyByte, "00")) // withBytes checked them
	anchor := string(wanted)
	if open := slices.Index(cells, anyByte); open >= 0 {
		anchor = anchor[:open]
	}
	for rest := h.content; ; rest = rest[1:] {
		at := strings.Index(rest, anchor)
		if at < 0 || at+len(wanted) > len(rest) {
			return false
		}
		rest = rest[at:]
		matched := len(anchor)
		for matched < len(wanted) && (cells[matched] == anyByte || rest[matched] == wanted[matched]) {
			matched++
		}
		if matched == len(wanted) {
			return true
		}
	}
}

// heldBy reads until every pattern is found, in windows that overlap by the longest, and returns those that were.
func heldBy(r io.Reader, patterns []pattern) ([]pattern, error) {
	found, overlap := make([]bool, len(patterns)), 0
	for _, p := range patterns {
		overlap = max(overlap, 2*len(p.text), len(p.cells))
	}
	window, kept := make([]byte, overlap+scanWindow), 0
	for slices.Contains(found, false) {
		n, err := io.ReadFull(r, window[kept:])
		part := newHaystack(string(window[:kept+n]))
		for i, p := range patterns {
			found[i] = found[i] || part.holds(p)
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		} else if err != nil {
			return nil, err
		}
		kept = copy(window, window[scanWindow:])
	}
	var held []pattern
	for i, p := range patterns {
		if found[i] {
			held = append(held, p)
		}
	}
	return held, nil
}
