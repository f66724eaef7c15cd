// Package pattern matches the regular expressions of JavaScript and Python by backtracking, and counts each step.
//
// Package regexp has no back references or lookarounds, and the libraries that have them can be stopped only by a clock.
package pattern

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

const (
	maxProgram = 1 << 18
	maxNesting = 200
)

// ErrSyntax is the error for a pattern that is malformed, too large, or of a kind that has no model.
var ErrSyntax = errors.New("the regular expression cannot be read")

// Flags change how a pattern matches.
type Flags struct{ IgnoreCase, Multiline, DotAll, Unicode bool }

// Pattern is a compiled expression.
type Pattern struct {
	// Names holds the name of each group, which is often empty. The first is the whole match.
	Names []string
	flags Flags
	code  []instruction
	marks int
}

type operation byte

const (
	opSet operation = iota
	opFork
	opJump
	opSave
	opMark
	opProgress
	opAssert
	opReference
	opLook
)

// instruction has offsets that are relative, so that code can be repeated and moved.
type instruction struct {
	op          operation
	x, y        int
	set         []span
	not, behind bool
}

type span struct{ low, high uint16 }

type compiler struct {
	*Pattern
	source  []uint16
	at      int
	nesting int
	failed  bool
}

// Compile reads a pattern.
func Compile(source string, flags Flags) (*Pattern, error) {
	c := &compiler{Pattern: &Pattern{Names: []string{""}, flags: flags}, source: utf16.Encode([]rune(source))}
	c.code = c.choice()
	if c.failed || c.at < len(c.source) {
		return nil, ErrSyntax
	}
	return c.Pattern, nil
}

// Size is the number of instructions.
func (p *Pattern) Size() int { return len(p.code) }

func (c *compiler) accept(word string) bool {
	for i := range len(word) {
		if c.at+i >= len(c.source) || c.source[c.at+i] != uint16(word[i]) {
			return false
		}
	}
	c.at += len(word)
	return true
}

func (c *compiler) next() uint16 {
	if c.at >= len(c.source) {
		c.failed = true
		return 0
	}
	c.at++
	return c.source[c.at-1]
}

// until returns the short text up to a mark, and takes both.
func (c *compiler) until(mark uint16) (string, bool) {
	length := slices.Index(c.source[c.at:min(len(c.source), c.at+64)], mark)
	if length < 0 {
		return "", false
	}
	c.at += length + 1
	return string(utf16.Decode(c.source[c.at-length-1 : c.at-1])), true
}

func (c *compiler) choice() (code []instruction) {
	var jumps []int
	for {
		var branch []instruction
		for !c.failed && c.at < len(c.source) && c.source[c.at] != '|' && c.source[c.at] != ')' {
			branch = append(branch, c.repeated(c.atom())...)
			c.failed = c.failed || len(code)+len(branch) > maxProgram
		}
		if c.failed || !c.accept("|") {
			code = append(code, branch...)
			break
		}
		code = append(append(code, instruction{op: opFork, x: 1, y: len(branch) + 2}), branch...)
		jumps = append(jumps, len(code))
		code = append(code, instruction{op: opJump})
	}
	for _, at := range jumps {
		code[at].x = len(code) - at
	}
	return code
}

// bounds reads a quantifier. Most is negative when there is no end.
func (c *compiler) bounds() (least, most int, ok bool) {
	start := c.at
	switch {
	case c.accept("*"):
		return 0, -1, true
	case c.accept("+"):
		return 1, -1, true
	case c.accept("?"):
		return 0, 1, true
	case c.accept("{"):
		inside, _ := c.until('}')
		low, high, isRange := strings.Cut(inside, ",")
		if !isRange {
			high = low
		} else if high == "" {
			high = "-1"
		}
		least, lowErr := strconv.Atoi(low)
		most, highErr := strconv.Atoi(high)
		if lowErr == nil && highErr == nil && least >= 0 {
			return least, most, true
		}
	}
	c.at = start
	return 0, 0, false
}

func (c *compiler) repeated(atom []instruction) (code []instruction) {
	least, most, ok := c.bounds()
	if !ok {
		return atom
	}
	isLazy := c.accept("?")
	if max(least, most) > maxProgram/(len(atom)+1) {
		c.failed = true
		return nil
	}
	fork := func(past int) instruction {
		if isLazy {
			return instruction{op: opFork, x: past, y: 1}
		}
		return instruction{op: opFork, x: 1, y: past}
	}
	code = slices.Repeat(atom, least)
	if most < 0 {
		if len(atom) != 1 || atom[0].op != opSet {
			// A round that matches nothing must be the last.
			atom = slices.Concat([]instruction{{op: opMark, x: c.marks}}, atom, []instruction{{op: opProgress, x: c.marks}})
			c.marks++
		}
		return slices.Concat(code, []instruction{fork(len(atom) + 2)}, atom, []instruction{{op: opJump, x: -len(atom) - 1}})
	}
	for left := most - least; left > 0; left-- {
		code = append(append(code, fork(left*(len(atom)+1))), atom...)
	}
	return code
}

func (c *compiler) atom() []instruction {
	switch unit := c.next(); unit {
	case '^', '$':
		return []instruction{{op: opAssert, x: int(unit)}}
	case '.':
		if c.flags.DotAll {
			return []instruction{{op: opSet, not: true}}
		}
		return []instruction{{op: opSet, not: true, set: lineEnds}}
	case '(':
		return c.group()
	case '[':
		return []instruction{c.class()}
	case '\\':
		return []instruction{c.escape()}
	case '*', '+', '?':
		c.failed = true
		return nil
	default:
		return []instruction{{op: opSet, set: single(unit)}}
	}
}

func (c *compiler) group() []instruction {
	c.nesting++
	defer func() { c.nesting-- }()
	inside := func() []instruction {
		c.failed = c.failed || c.nesting > maxNesting
		code := c.choice()
		c.failed = c.failed || !c.accept(")")
		return code
	}
	for _, opening := range []string{"?=", "?!", "?<=", "?<!"} {
		if c.accept(opening) {
			code := inside()
			look := instruction{op: opLook, x: len(code), not: strings.HasSuffix(opening, "!"), behind: strings.Contains(opening, "<")}
			return append([]instruction{look}, code...)
		}
	}
	name := ""
	switch {
	case c.accept("?:"):
		return inside()
	case c.accept("?P="):
		name, _ = c.until(')')
		return []instruction{{op: opReference, x: slices.Index(c.Names, name)}}
	case c.accept("?<"), c.accept("?P<"):
		name, _ = c.until('>')
	}
	number := len(c.Names)
	c.Names = append(c.Names, name)
	return slices.Concat([]instruction{{op: opSave, x: 2 * number}}, inside(), []instruction{{op: opSave, x: 2*number + 1}})
}

func (c *compiler) escape() instruction {
	if c.accept("k<") {
		name, _ := c.until('>')
		return instruction{op: opReference, x: slices.Index(c.Names, name)}
	}
	switch unit := c.next(); {
	case unit == 'b' || unit == 'B':
		return instruction{op: opAssert, x: int(unit)}
	case unit >= '1' && unit <= '9':
		return instruction{op: opReference, x: int(unit - '0')}
	default:
		return instruction{op: opSet, set: c.escaped(unit)}
	}
}
