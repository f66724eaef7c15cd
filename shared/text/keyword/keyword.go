// Package keyword finds many words in a text in one pass, ignoring ASCII case.
// It is the cheap filter that runs before any regular expression.
package keyword

import "slices"

// Set is an Aho-Corasick automaton. It is safe for concurrent use.
type Set struct {
	// class maps a byte to its column. Bytes that are in no word share column 0.
	class [256]uint8
	width int
	// next holds a row for each state. A cell is the start of the next row, negated where a word ends.
	next []int32
	// ends lists, for each state, the words that end there.
	ends [][]int
}

// New builds a set from words that are not empty.
func New(words []string) *Set {
	s := &Set{width: 1}
	for _, word := range words {
		for i := range len(word) {
			c, other := word[i], word[i]
			if 'a' <= c|0x20 && c|0x20 <= 'z' {
				other ^= 0x20
			}
			if s.class[c] == 0 {
				s.class[c], s.class[other] = uint8(s.width), uint8(s.width)
				s.width++
			}
		}
	}
	s.next = make([]int32, 0, countStates(words)*s.width)
	s.addState()
	for index, word := range words {
		state := 0
		for i := range len(word) {
			cell := state*s.width + int(s.class[word[i]])
			if s.next[cell] == 0 {
				added := s.addState()
				s.next[cell] = added
			}
			state = int(s.next[cell])
		}
		s.ends[state] = append(s.ends[state], index)
	}
	s.link()
	return s
}

// countStates is enough for the words, which share a state for each letter of a common start.
func countStates(words []string) int {
	states, previous := 1, ""
	for _, word := range slices.Sorted(slices.Values(words)) {
		common := 0
		for common < min(len(word), len(previous)) && word[common] == previous[common] {
			common++
		}
		states, previous = states+len(word)-common, word
	}
	return states
}

func (s *Set) addState() int32 {
	s.next = append(s.next, make([]int32, s.width)...)
	s.ends = append(s.ends, nil)
	return int32(len(s.ends) - 1)
}

// link fills each missing move with that of the longest suffix, then turns state numbers into row starts.
func (s *Set) link() {
	suffix := make([]int32, len(s.ends))
	for queue := []int32{0}; len(queue) > 0; queue = queue[1:] {
		state := int(queue[0])
		for column := range s.width {
			var fallback int32
			if state != 0 {
				fallback = s.next[int(suffix[state])*s.width+column]
			}
			cell := &s.next[state*s.width+column]
			if *cell == 0 {
				*cell = fallback
				continue
			}
			suffix[*cell] = fallback
			s.ends[*cell] = append(s.ends[*cell], s.ends[fallback]...)
			queue = append(queue, *cell)
		}
	}
	for i, state := range s.next {
		s.next[i] = state * int32(s.width)
		if len(s.ends[state]) > 0 {
			s.next[i] = -s.next[i]
		}
	}
}

// Each calls found with the index and the end offset of every occurrence, in order, until it returns false.
func (s *Set) Each(text string, found func(word, end int) bool) {
	row, next := int32(0), s.next
	for i := range len(text) {
		if row = next[row+int32(s.class[text[i]])]; row >= 0 {
			continue
		}
		row = -row
		for _, word := range s.ends[int(row)/s.width] {
			if !found(word, i+1) {
				return
			}
		}
	}
}

// Ignoring returns a set that reads past the given bytes, which must be in no word, as if they were not there.
func (s *Set) Ignoring(ignored string) *Set {
	wider := &Set{class: s.class, width: s.width + 1, ends: s.ends}
	wider.next = make([]int32, 0, len(s.ends)*wider.width)
	for i := range len(ignored) {
		wider.class[ignored[i]] = uint8(s.width)
	}
	for state := range s.ends {
		for _, cell := range s.next[state*s.width : (state+1)*s.width] {
			wider.next = append(wider.next, cell/int32(s.width)*int32(wider.width))
		}
		wider.next = append(wider.next, int32(state*wider.width))
	}
	return wider
}

// In reports whether any of the words is in the text.
func (s *Set) In(text string) (found bool) {
	s.Each(text, func(int, int) bool {
		found = true
		return false
	})
	return found
}
