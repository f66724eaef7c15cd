package pattern

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

var (
	lineEnds    = []span{{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}
	firstHalves = []span{{0xd800, 0xdbff}}
	digits      = []span{{'0', '9'}}
	letters     = []span{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
	blanks      = []span{{'\t', '\r'}, {' ', ' '}, {0xa0, 0xa0}, {0x2000, 0x200a}, {0x2028, 0x2029}, {0x3000, 0x3000}, {0xfeff, 0xfeff}}
)

func single(unit uint16) []span { return []span{{unit, unit}} }

func holds(set []span, unit uint16) bool {
	for _, s := range set {
		if unit >= s.low && unit <= s.high {
			return true
		}
	}
	return false
}

// allBut takes spans that are in order.
func allBut(set []span) (rest []span) {
	var low uint16
	for _, s := range set {
		rest = append(rest, span{low, s.low - 1})
		low = s.high + 1
	}
	return append(rest, span{low, 0xffff})
}

func (c *compiler) class() instruction {
	class := instruction{op: opSet, not: c.accept("^")}
	for !c.failed && !c.accept("]") {
		member := c.member()
		isRange := len(member) == 1 && member[0].low == member[0].high && c.at+1 < len(c.source) && c.source[c.at+1] != ']' && c.accept("-")
		if isRange {
			member = []span{{member[0].low, c.member()[0].high}}
		}
		class.set = append(class.set, member...)
	}
	return class
}

func (c *compiler) member() []span {
	if c.accept(`\`) {
		return c.escaped(c.next())
	}
	return single(c.next())
}

// escaped returns what a backslash and a letter stand for.
func (c *compiler) escaped(unit uint16) []span {
	switch unit {
	case 'd':
		return digits
	case 'D':
		return allBut(digits)
	case 'w':
		return letters
	case 'W':
		return allBut(letters)
	case 's':
		return blanks
	case 'S':
		return allBut(blanks)
	case 'p', 'P':
		c.failed = c.failed || c.flags.Unicode // properties of Unicode have no model
	case 'x':
		return single(c.hexadecimal(2, unit))
	case 'u':
		return single(c.hexadecimal(4, unit))
	}
	if at := strings.IndexRune("nrtfvb0", rune(unit)); at >= 0 {
		return single(uint16("\n\r\t\f\v\b\x00"[at]))
	}
	return single(unit)
}

func (c *compiler) hexadecimal(length int, otherwise uint16) uint16 {
	if c.at+length > len(c.source) {
		return otherwise
	}
	code, err := strconv.ParseUint(string(utf16.Decode(c.source[c.at:c.at+length])), 16, 16)
	if err != nil {
		return otherwise
	}
	c.at += length
	return uint16(code)
}
