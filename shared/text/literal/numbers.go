package literal

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/text/dfa"
)

// numerals are the numbers and the bytes that a text holds.
type numerals struct {
	values map[uint64]bool
	// dumped holds the bytes of its hex dumps and runs of hex, one after another.
	dumped []byte
}

// dumpRow is how many bytes a row of a hex dump has at most.
const dumpRow = 32

// numeralsIn reads each word that can be a number: with 0x as hexadecimal, and bare as both that and decimal.
func numeralsIn(folded string) numerals {
	found := numerals{values: map[uint64]bool{}}
	for line := range strings.Lines(folded) {
		if found.addRow(line) {
			continue
		}
		found.addRuns(line)
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != '-' && (r > 'z' || !isAlphanumeric(byte(r))) }) {
			for i, digits := range strings.Split(word, "-") {
				found.addWord(digits, i == 1 && word[0] == '-' || i > 0 && strings.HasPrefix(digits, "0x"))
			}
		}
	}
	return found
}

// addRow reads a row of a dump: an offset, digits and characters. It holds the offset of each of its bytes.
func (n *numerals) addRow(line string) bool {
	fields := strings.SplitN(strings.TrimSpace(line), " ", 3)
	if len(fields) < 2 || !strings.HasPrefix(line, "0x") || len(fields[1]) > 2*dumpRow {
		return false
	}
	offset, offsetErr := strconv.ParseUint(fields[0], 0, 64)
	row, err := hex.DecodeString(fields[1])
	if offsetErr != nil || err != nil || len(row) < 4 {
		return false
	}
	for i := range row {
		n.values[offset+uint64(i)] = true
	}
	n.dumped = append(n.dumped, row...)
	return true
}

var hexRun = dfa.Lazy(`\b[0-9a-f]{16,}\b|\b[0-9a-f]{2}(?: [0-9a-f]{2}){3,}\b`)

// addRuns keeps the bytes that a line gives in hex. A digest is none that a program reads as numbers.
func (n *numerals) addRuns(line string) {
	if len(line) < len("00 11 22 33") {
		return
	}
	for _, digits := range hexRun().FindAll(line) {
		if run, err := hex.DecodeString(strings.ReplaceAll(digits, " ", "")); err == nil && !slices.Contains([]int{32, 40, 64}, len(digits)) {
			n.dumped = append(n.dumped, run...)
		}
	}
}

func (n *numerals) addWord(word string, isNegative bool) {
	digits, marked := strings.CutPrefix(word, "0x")
	if digits == "" || strings.Trim(digits, "0123456789abcdef") != "" {
		return
	}
	decimal, err := strconv.ParseUint(digits, 10, 64)
	if err == nil && !marked {
		n.add(decimal, isNegative)
	}
	// A bare run of decimal digits is also hexadecimal when it has the width of a byte or of a full word.
	if err != nil || marked || len(digits) == 2 || len(digits) >= 8 {
		if number, err := strconv.ParseUint(digits, 16, 64); err == nil {
			n.add(number, isNegative)
		}
	}
}

// add keeps a number, and a negative one also as a register of each width holds it.
func (n *numerals) add(number uint64, isNegative bool) {
	n.values[number] = true
	if isNegative {
		number = -number
	} else if int64(number) >= 0 {
		return
	}
	for _, width := range []int{8, 16, 32, 64} {
		if int64(number) >= -1<<(width-1) {
			n.values[number&(math.MaxUint64>>(64-width))] = true
		}
	}
}

// has looks for a number by its value, and in the dumps as a byte or a word of either order.
func (n numerals) has(number uint64) bool {
	if n.values[number] {
		return true
	}
	size := 1 << bits.Len(uint(max(bits.Len64(number)-1, 0)/8))
	big := binary.BigEndian.AppendUint64(nil, number)[8-size:]
	little := binary.LittleEndian.AppendUint64(nil, number)[:size]
	return n.hasBytes(big) || n.hasBytes(little)
}

func (n numerals) hasBytes(run []byte) bool {
	return len(run) > 0 && bytes.Contains(n.dumped, run)
}

func (t Text) holdsNumber(written string, imageBases []uint64) bool {
	number, err := strconv.ParseUint(written[strings.IndexAny(written, "x_.")+1:], 16, 64)
	if err != nil {
		return false
	}
	known := t.numerals()
	isRebased := func(base uint64) bool { return known.values[number+base] || number > base && known.values[number-base] }
	return known.has(number) || slices.ContainsFunc(imageBases, isRebased)
}

// holdsBytes accepts a key or a run of bytes that is written in hex, however the evidence breaks it up.
func (t Text) holdsBytes(written string) bool {
	run, err := hex.DecodeString(strings.NewReplacer(" ", "", ",", "", "0x", "", "/x", "", ":", "").Replace(written))
	return err == nil && len(run) > 1 && t.numerals().hasBytes(run)
}
