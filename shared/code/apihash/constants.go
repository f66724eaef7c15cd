package apihash

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"sort"

	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
)

const (
	maxConstants = 40_000
	// tableReach is how far past an address in the code a table is taken to run.
	tableReach = 1024
	// smallData is the size of data up to which all of it is searched, referred to or not.
	smallData = 128 << 10
)

// place is where a constant is: among a function's immediates, or if table is set, at that address.
type place struct {
	value    uint64
	function *index.Function
	table    uint64
}

// constants are the values in a program that could be hashes.
type constants struct {
	places []place // in order of value
	inCode int
	// filter has a bit set for each value, at a place that the top bits of its own hash give.
	filter []uint64
	shift  uint
	refs   []place // the tables that code refers to, in order of address
}

// plausible reports whether a value looks as arbitrary as a hash.
func plausible(p *index.Program, value uint64) bool {
	if value>>32 != 0 {
		return bits.OnesCount64(value) > 12 && bits.OnesCount64(value) < 52 && p.Segment(value-p.Base) == nil
	}
	ones := bits.OnesCount64(value)
	return value > 0xffff && value < 0xffff0000 && ones > 5 && ones < 27 && (p.Movable || p.Segment(value-p.Base) == nil)
}

func gatherConstants(p *index.Program) *constants {
	c := &constants{}
	for _, f := range p.Own() {
		for _, value := range f.Constants {
			if value>>31 == 1<<33-1 {
				value = uint64(uint32(value)) // sign-extended
			}
			if plausible(p, value) && len(c.places) < maxConstants/2 {
				c.places = append(c.places, place{value: value, function: f})
			}
		}
		for _, ref := range f.Refs[:min(len(f.Refs), maxConstants-len(c.refs))] {
			if target, ok := p.Pointer(ref); ok && !p.IsCode(target) && len(c.refs) < maxConstants-len(f.Refs) {
				c.refs = append(c.refs, place{function: f, table: target})
			}
			c.refs = append(c.refs, place{function: f, table: ref})
		}
	}
	c.inCode = len(c.places)
	slices.SortStableFunc(c.refs, func(a, b place) int { return cmp.Compare(a.table, b.table) })
	c.gatherTables(p)
	slices.SortFunc(c.places, func(a, b place) int {
		if a.value != b.value || a.table != b.table {
			return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.table, b.table))
		}
		return cmp.Compare(a.function.Start, b.function.Start)
	})
	size := bits.Len(uint(len(c.places))) + 7
	c.filter, c.shift = make([]uint64, 1<<(size-6)), uint(64-size)
	for _, at := range c.places {
		bit := c.filterBit(at.value)
		c.filter[bit/64] |= 1 << (bit % 64)
	}
	return c
}

func (c *constants) gatherTables(p *index.Program) {
	var read uint64
	size := 0
	for _, s := range p.Segments {
		if !s.Code && !s.Metadata {
			size += len(s.Data)
		}
	}
	for _, s := range p.Segments {
		if size <= smallData && !s.Code && !s.Metadata {
			c.gatherWords(p, s.Addr, len(s.Data))
		}
	}
	for _, ref := range c.refs {
		s := p.Segment(ref.table)
		if s == nil || s.Metadata || size <= smallData && !s.Code && ref.table%4 == 0 {
			continue
		}
		if first := p.Slice(ref.table, 16); ref.table >= read && ref.table%4 == 0 && looksLikeTable(p, first) {
			c.gatherWords(p, ref.table, tableReach)
			read = ref.table + tableReach
		}
	}
}

func isText(data []byte) bool {
	return !slices.ContainsFunc(data, func(b byte) bool { return b != 0 && !image.Printable(b) })
}

func looksLikeTable(p *index.Program, first []byte) bool {
	for at := 0; at+4 <= len(first); at += 4 {
		if plausible(p, uint64(binary.LittleEndian.Uint32(first[at:]))) && !isText(first) {
			return true
		}
	}
	return false
}

func (c *constants) gatherWords(p *index.Program, addr uint64, size int) {
	data := p.Slice(addr, size)
	for at := 0; at+4 <= len(data) && len(c.places) < maxConstants; at += 4 {
		word := uint64(binary.LittleEndian.Uint32(data[at:]))
		// A hash may happen to be four characters, with zeros on both sides.
		if around := data[max(at-4, 0):min(at+8, len(data))]; word == 0 || isText(around) && (word>>24 == 0 || len(around)-bytes.Count(around, []byte{0}) > 4) {
			continue
		}
		if plausible(p, word) {
			c.places = append(c.places, place{value: word, table: addr + uint64(at)})
		}
		if at%8 == 0 && at+8 <= len(data) {
			if long := binary.LittleEndian.Uint64(data[at:]); long>>32 != 0 && plausible(p, long) {
				c.places = append(c.places, place{value: long, table: addr + uint64(at)})
			}
		}
	}
}

func (c *constants) filterBit(value uint64) uint64 {
	return value * 0x9e3779b97f4a7c15 >> (c.shift & 63)
}

func (c *constants) mayHave(value uint64) bool {
	bit := c.filterBit(value)
	return c.filter[bit/64]>>(bit%64)&1 != 0
}

func (c *constants) find(value uint64) []place {
	if !c.mayHave(value) {
		return nil
	}
	first := sort.Search(len(c.places), func(i int) bool { return c.places[i].value >= value })
	last := first
	for last < len(c.places) && c.places[last].value == value {
		last++
	}
	return c.places[first:last]
}
