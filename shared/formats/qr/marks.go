package qr

import (
	"bytes"
	"math"
	"slices"
)

const (
	markModules = 7
	manyMarks   = 200
	maxMarks    = 3000
	// maxStretch is how much wider than high, or higher than wide, a module may be.
	maxStretch = 2.6
)

type point struct{ x, y float64 }

func (p point) plus(other point) point     { return point{p.x + other.x, p.y + other.y} }
func (p point) minus(other point) point    { return point{p.x - other.x, p.y - other.y} }
func (p point) times(factor float64) point { return point{p.x * factor, p.y * factor} }
func (p point) length() float64            { return math.Hypot(p.x, p.y) }

// mark is one of the three concentric squares at a code's corners.
type mark struct {
	point
	// module is the width and the height of a module, as a row and a column cut it.
	module point
	ink    byte
	// rows counts the rows in which it was seen, and diagonals those of the two that show its rings too.
	rows, diagonals int
	isUsed          bool
}

// runs are the lengths of a mark's five bands.
type runs [5]int

func (r *runs) total() int { return r[0] + r[1] + r[2] + r[3] + r[4] }

// fit reports whether the bands are as 1:1:3:1:1, within a share of a module given in tenths.
func (r *runs) fit(tenths int) bool {
	total := r.total()
	for i, modules := range [...]int{1, 1, 3, 1, 1} {
		excess := markModules*r[i] - modules*total
		if r[i] == 0 || 10*max(excess, -excess) > tenths*total*min(modules, 2) {
			return false
		}
	}
	return true
}

// findMarks also reports whether it stopped at the limit. A mark that is dotted or crossed out lacks its diagonals, and so
// do most of the chance ones in foliage, so those are dropped only once there are many.
func (b *bitmap) findMarks() (marks []*mark, isCut bool) {
	var open []*mark
	leastDiagonals := 0
	for y := range b.height {
		shades := b.shades[y*b.width:][:b.width]
		var bands runs
		for x := 0; x < len(shades); {
			length := bytes.IndexByte(shades[x:], shades[x]^dark)
			if length < 0 {
				length = len(shades) - x
			}
			bands = runs{bands[1], bands[2], bands[3], bands[4], length}
			x += length
			if bands[2] <= max(bands[0], bands[1], bands[3], bands[4]) || !bands.fit(6) {
				continue
			}
			centre := x - bands[4] - bands[3] - (bands[2]+1)/2
			if seen := b.markAt(centre, y, bands.total()); seen != nil {
				open = merge(open, seen)
			}
		}
		open = slices.DeleteFunc(open, func(m *mark) bool {
			isPassed := float64(y) > m.y+2*m.module.y
			if isPassed && m.rows > 1 && m.diagonals >= leastDiagonals {
				marks = append(marks, m)
			}
			return isPassed
		})
		for len(marks) > manyMarks && leastDiagonals < 2 {
			leastDiagonals++
			marks = slices.DeleteFunc(marks, func(m *mark) bool { return m.diagonals < leastDiagonals })
		}
		if len(marks)+len(open) > maxMarks {
			return marks, true
		}
	}
	return marks, false
}

func merge(open []*mark, seen *mark) []*mark {
	for _, m := range open {
		if m.ink == seen.ink && math.Abs(m.x-seen.x) <= m.module.x && math.Abs(m.y-seen.y) <= m.module.y {
			m.rows, m.diagonals = m.rows+1, max(m.diagonals, seen.diagonals)
			share := 1 / float64(m.rows)
			m.point = m.plus(seen.minus(m.point).times(share))
			m.module = m.module.plus(seen.module.minus(m.module).times(share))
			return open
		}
	}
	return append(open, seen)
}

// markAt checks what a row showed, down its column, along its middle row and across both diagonals.
func (b *bitmap) markAt(x, y, width int) *mark {
	reach := 2 * width
	column, centreY := b.cross(x, y, 0, 1, reach)
	if !column.fit(6) || ratio(float64(column.total()), float64(width)) > maxStretch {
		return nil
	}
	middleY := y + int(math.Floor(centreY))
	line, centreX := b.cross(x, middleY, 1, 0, reach)
	middleX := x + int(math.Floor(centreX))
	falling, _ := b.cross(middleX, middleY, 1, 1, reach)
	rising, _ := b.cross(middleX, middleY, 1, -1, reach)
	if !line.fit(6) {
		return nil
	}
	diagonals := 0
	for _, diagonal := range []runs{falling, rising} {
		if diagonal.fit(9) {
			diagonals++
		}
	}
	return &mark{
		point: point{float64(x) + centreX, float64(y) + centreY}, ink: b.at(x, y), rows: 1, diagonals: diagonals,
		module: point{float64(line.total()), float64(column.total())}.times(1.0 / markModules),
	}
}

func ratio(a, b float64) float64 { return max(a/b, b/a) }

// cross measures the bands on a line through a pixel, and says how far the middle band's centre is from the pixel's corner.
func (b *bitmap) cross(x, y, dx, dy, reach int) (bands runs, centre float64) {
	ink := b.at(x, y)
	outward := func(step, from int) (lengths [3]int) {
		for band := range lengths {
			for lengths[band] < reach && b.at(x+from*dx, y+from*dy) == ink^byte(band&1) {
				lengths[band]++
				from += step
			}
		}
		return lengths
	}
	before, after := outward(-1, -1), outward(1, 0)
	return runs{before[2], before[1], before[0] + after[0], after[1], after[2]}, float64(after[0]-before[0]) / 2
}
