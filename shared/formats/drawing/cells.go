package drawing

import (
	"math"
	"strings"
)

const (
	// leastCells is the modules across the smallest code.
	leastCells = 21
	// maxCells bounds a row and a column. It is twice the largest code, with room for its margins.
	maxCells = 1024

	black, white = 0x00, 0xff
)

// cells gathers consecutive rows of greys.
type cells struct {
	Sink
	rows [][]byte
}

// add takes a row. One that is too short or too long for a code ends the run.
func (c *cells) add(row []byte) {
	if len(row) < markWidth || len(row) > maxCells || len(c.rows) == maxCells {
		c.flush()
		return
	}
	c.rows = append(c.rows, row)
}

// markWidth is the modules in the shortest row of a code whose trailing blanks were trimmed.
const markWidth = 7

// addWrapped takes cells that a style sheet wraps into a square.
func (c *cells) addWrapped(all []byte) {
	side := int(math.Sqrt(float64(len(all))))
	if side < leastCells || side*side != len(all) {
		c.add(all)
		return
	}
	for ; len(all) > 0; all = all[side:] {
		c.add(all[:side])
	}
}

func (c *cells) flush() {
	const scale = 3
	rows, width := c.rows, 0
	c.rows = nil
	for _, row := range rows {
		width = max(width, len(row))
	}
	if len(rows) < leastCells || width < leastCells || !c.affords(scale*width, scale*len(rows)) {
		return
	}
	grey := blank(scale*width, scale*len(rows))
	paint(grey.Pix, white)
	for y := range grey.Rect.Dy() {
		for x, shade := range rows[y/scale] {
			paint(grey.Pix[y*grey.Stride+x*scale:][:scale], shade)
		}
	}
	c.Visit(grey)
}

// quadrants holds the block characters by which of their quarters are inked, one bit each, from the upper left.
const quadrants = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"

// inkOf returns the quarters of a character's cell that are inked, and whether it is one that codes are drawn with.
func inkOf(character rune) (quarters int, isBlock bool) {
	const full = 15
	switch character {
	case '#', '▓', '■', '⬛', '◼', '▉', '▇':
		return full, true
	case ' ', '\u00a0', '\u2002', '\u2003', '\u2007', '\u3000', '░', '□', '⬜', '◻':
		return 0, true
	}
	if character >= '▀' && character <= '▟' {
		before, _, found := strings.Cut(quadrants, string(character))
		return len([]rune(before)) % len([]rune(quadrants)), found
	}
	return 0, false
}

// blockLine is a line of text as two rows of cells, two to a character.
type blockLine struct {
	upper, lower   []byte
	blocks, others int
}

func (l *blockLine) write(text string, grey byte) {
	for _, character := range text {
		if len(l.upper) > maxCells {
			return
		}
		if character == '\r' || character == '\ufe0f' {
			continue
		}
		quarters, isBlock := inkOf(character)
		if !isBlock {
			l.others++
		} else if quarters != 0 {
			l.blocks++
		}
		shade := func(bit int) byte { return [...]byte{white, grey}[quarters>>bit&1] }
		l.upper, l.lower = append(l.upper, shade(0), shade(1)), append(l.lower, shade(2), shade(3))
	}
}

// end adds the line to the run if it is mostly blocks, and otherwise ends the run.
func (l *blockLine) end(run *cells) {
	if l.blocks > l.others {
		run.add(l.upper)
		run.add(l.lower)
	} else {
		run.flush()
	}
	*l = blockLine{}
}

// IsBlock reports whether a character is one of Unicode's blocks and squares.
func IsBlock(character rune) bool {
	quarters, _ := inkOf(character)
	return quarters != 0 && character != '#'
}

// hasBlocks looks for the lead bytes of the block characters, and for the edge of a corner mark in number signs.
func hasBlocks(text string) bool {
	return strings.Contains(text, "\xe2\x96") || strings.Contains(text, "⬛") || strings.Contains(text, "◼") || strings.Contains(text, "####### ")
}

// Text renders each run of lines that is made of block characters.
func Text(text string, sink Sink) {
	if !hasBlocks(text) {
		return
	}
	run := cells{Sink: sink}
	var line blockLine
	for content := range strings.Lines(text) {
		if strings.Contains(content, "#") || strings.Contains(content, "\xe2") {
			line.write(strings.TrimSuffix(content, "\n"), black)
		}
		line.end(&run)
	}
	run.flush()
}
