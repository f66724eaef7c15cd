package qr

import (
	"cmp"
	"math"
	"slices"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode/decoder"
	"github.com/makiuchi-d/gozxing/qrcode/detector"
)

const (
	maxSide = 177
	// sideStep is how many modules each version adds to a side.
	sideStep = 4
	// maxNeighbours is how many of the marks near one are tried as its partners.
	maxNeighbours = 20
	maxFailures   = 200
	// littleDoubt is that of a sharp code. Chance gives many frames with more.
	littleDoubt = 0.05
)

// frame is three marks that lie as a code's do.
type frame struct {
	corner, right, below *mark
	// side is the modules across by the marks' distance. timed is that by each line of alternating modules between them.
	side  float64
	timed [2]int
}

func decodeAll(b *bitmap) (found Found) {
	marks, isCut := b.findMarks()
	found.Cut = isCut
	frames := b.frames(marks)
	slices.SortStableFunc(frames, func(a, b frame) int { return cmp.Compare(a.doubt(), b.doubt()) })
	failures := 0
	for _, f := range frames {
		if f.corner.isUsed || f.right.isUsed || f.below.isUsed {
			continue
		}
		if failures == maxFailures {
			found.Cut = found.Cut || f.doubt() < littleDoubt
			break
		}
		text, ok := b.decode(f)
		if !ok {
			failures++
			found.Damaged = found.Damaged || f.timed[0] == f.timed[1] && f.timed[0] == nearestSide(f.side)
			continue
		}
		f.corner.isUsed, f.right.isUsed, f.below.isUsed = true, true, true
		found.Add(Found{Texts: []string{text}})
	}
	return found
}

// doubt is how far the lines of alternating modules are from what the marks' distance predicts.
func (f frame) doubt() float64 {
	return (math.Abs(float64(f.timed[0])-f.side) + math.Abs(float64(f.timed[1])-f.side)) / f.side
}

func (b *bitmap) frames(marks []*mark) (frames []frame) {
	const mostDoubt = 0.7
	for _, corner := range marks {
		near := neighbours(corner, marks)
		for _, right := range near {
			for _, below := range near {
				if f, ok := b.frame(corner, right, below); ok && f.doubt() < mostDoubt {
					frames = append(frames, f)
				}
			}
		}
	}
	return frames
}

// offset is the way to another mark, in modules.
func (m *mark) offset(other *mark) point {
	module := m.module.plus(other.module).times(0.5)
	return point{(other.x - m.x) / module.x, (other.y - m.y) / module.y}
}

func neighbours(corner *mark, marks []*mark) (near []*mark) {
	const nearest, unlike = 9, 1.7
	for _, m := range marks {
		if m.ink != corner.ink || ratio(m.module.x, corner.module.x) > unlike || ratio(m.module.y, corner.module.y) > unlike {
			continue
		}
		if way := corner.offset(m); max(math.Abs(way.x), math.Abs(way.y)) < maxSide && way.length() > nearest {
			near = append(near, m)
		}
	}
	distance := func(m *mark) float64 { return math.Abs(m.x-corner.x) + math.Abs(m.y-corner.y) }
	slices.SortStableFunc(near, func(a, b *mark) int { return cmp.Compare(distance(a), distance(b)) })
	return near[:min(len(near), maxNeighbours)]
}

func (b *bitmap) frame(corner, right, below *mark) (frame, bool) {
	const leastSine, unequal = 0.88, 1.4
	across, down := corner.offset(right), corner.offset(below)
	turn := across.x*down.y - across.y*down.x
	if turn <= 0 || turn < leastSine*across.length()*down.length() || ratio(across.length(), down.length()) > unequal {
		return frame{}, false
	}
	// A row cuts a turned mark on a slant, and so overstates its modules.
	slant := across.length() / max(math.Abs(across.x), math.Abs(across.y))
	span := slant * (across.length() + down.length()) / 2
	f := frame{corner: corner, right: right, below: below, side: span + markModules}
	f.timed = [2]int{b.timedSide(corner, right, below, span), b.timedSide(corner, below, right, span)}
	return f, true
}

// timedSide counts the alternating modules that run between two marks, three modules off their centres.
func (b *bitmap) timedSide(corner, end, other *mark, span float64) int {
	const samplesPerModule, modulesInMarks = 3, 13
	start, way := corner.plus(other.minus(corner.point).times(3/span)), end.minus(corner.point)
	changes, last, samples := 0, corner.ink, int(samplesPerModule*span)
	for i := range samples {
		at := start.plus(way.times(float64(i) / float64(samples)))
		if shade := b.at(int(at.x), int(at.y)); shade != last {
			changes, last = changes+1, shade
		}
	}
	return changes + modulesInMarks
}

func nearestSide(side float64) int {
	return MinSide + sideStep*int(math.Round((side-MinSide)/sideStep))
}

// decode samples the code as if it were flat, and then under the perspective that its alignment mark shows.
func (b *bitmap) decode(f frame) (string, bool) {
	sides := []int{nearestSide(f.side), nearestSide(float64(f.timed[0])), nearestSide(float64(f.timed[1]))}
	slices.Sort(sides)
	for _, side := range slices.Compact(sides) {
		if side < MinSide || side > maxSide {
			continue
		}
		if text, ok := read(b.sample(f, side)); ok {
			return text, true
		}
	}
	pattern := func(m *mark) *detector.FinderPattern { return detector.NewFinderPattern1(m.x, m.y, m.module.x) }
	corners := detector.NewFinderPatternInfo(pattern(f.below), pattern(f.corner), pattern(f.right))
	detected, err := detector.NewDetector(b.matrix(f.corner.ink)).ProcessFinderPatternInfo(corners)
	if err != nil {
		return "", false
	}
	return read(detected.GetBits())
}

func (b *bitmap) sample(f frame, side int) *gozxing.BitMatrix {
	const markCentre = markModules / 2
	modules, _ := gozxing.NewSquareBitMatrix(side)
	step := 1 / float64(side-markModules)
	across, down := f.right.minus(f.corner.point).times(step), f.below.minus(f.corner.point).times(step)
	for y := range side {
		for x := range side {
			at := f.corner.plus(across.times(float64(x - markCentre))).plus(down.times(float64(y - markCentre)))
			if b.at(int(at.x), int(at.y)) == f.corner.ink {
				modules.Set(x, y)
			}
		}
	}
	return modules
}

func read(modules *gozxing.BitMatrix) (string, bool) {
	result, err := decoder.NewDecoder().Decode(modules, nil)
	if err != nil {
		return "", false
	}
	return result.GetText(), true
}
