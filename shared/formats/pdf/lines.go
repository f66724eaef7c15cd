package pdf

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"golang.org/x/text/unicode/bidi"
)

// Distances, as shares of the height of the letters.
const (
	wordGap, columnGap      = 0.15, 1.5
	widestTracking          = 0.8
	sameBaseline, raisedGap = 0.2, 0.5
)

// mark is a glyph on a page. Its place is measured along and across the direction of writing.
type mark struct {
	text                       string
	start, end, baseline, size float64
	degrees, order             int
}

// writeLines writes a page's lines in the order in which they were begun. Each is read by position,
// so the order in which its glyphs were drawn does not matter.
func writeLines(out *bytes.Buffer, marks []mark) {
	slices.SortFunc(marks, func(a, b mark) int {
		return cmp.Or(cmp.Compare(a.degrees, b.degrees), cmp.Compare(a.baseline, b.baseline), cmp.Compare(a.order, b.order))
	})
	type line struct {
		marks []mark
		order int
	}
	var lines []line
	for _, row := range split(marks, func(a, b mark) bool {
		return a.degrees != b.degrees || b.baseline-a.baseline > sameBaseline*min(a.size, b.size)
	}) {
		slices.SortFunc(row, func(a, b mark) int { return cmp.Or(cmp.Compare(a.start, b.start), byOrder(a, b)) })
		for _, column := range split(row, func(a, b mark) bool { return gap(a, b) > columnGap && b.order != a.order+1 }) {
			if len(split(column, overlaps)) > 1 {
				column = untangle(column)
			}
			lines = append(lines, line{column, slices.MinFunc(column, byOrder).order})
		}
	}
	slices.SortFunc(lines, func(a, b line) int { return cmp.Compare(a.order, b.order) })
	for _, next := range lines {
		writeLine(out, next.marks)
	}
}

// untangle reads once the glyphs that are struck twice to look bold. Any other text that is printed over text would
// be shuffled into it, so it is read in the order of drawing.
func untangle(marks []mark) []mark {
	once := slices.CompactFunc(slices.Clone(marks), func(a, b mark) bool {
		return a.text == b.text && math.Abs(b.start-a.start) < (a.end-a.start)/2
	})
	if len(split(once, overlaps)) == 1 {
		return once
	}
	slices.SortFunc(marks, byOrder)
	return marks
}

func byOrder(a, b mark) int { return cmp.Compare(a.order, b.order) }

func gap(a, b mark) float64 { return (b.start - a.end) / max(a.size, b.size) }

func overlaps(a, b mark) bool { return b.start <= (a.start+a.end)/2 }

func split(marks []mark, isBreak func(a, b mark) bool) (pieces [][]mark) {
	start := 0
	for i := 1; i <= len(marks); i++ {
		if i == len(marks) || isBreak(marks[i-1], marks[i]) {
			pieces, start = append(pieces, marks[start:i]), i
		}
	}
	return pieces
}

func writeLine(out *bytes.Buffer, marks []mark) {
	isWordBreak := wordBreaks(marks)
	texts := make([]string, 0, len(marks)+len(marks)/4)
	for i, m := range marks {
		switch {
		case i == 0:
		case gap(marks[i-1], m) < -columnGap:
			texts = append(texts, "\n")
		case m.text != " " && marks[i-1].text != " " && isWordBreak(marks[i-1], m):
			texts = append(texts, " ")
		}
		texts = append(texts, m.text)
	}
	turnRightToLeft(texts)
	for _, text := range texts {
		out.WriteString(text)
	}
	out.WriteByte('\n')
}

// turnRightToLeft puts each stretch of Hebrew or Arabic into the order in which it is read.
func turnRightToLeft(texts []string) {
	for start := 0; start < len(texts); start++ {
		if !isRightToLeft(texts[start]) {
			continue
		}
		last := start
		for i := start; i < len(texts) && (texts[i] == " " || isRightToLeft(texts[i])); i++ {
			if texts[i] != " " {
				last = i
			}
		}
		slices.Reverse(texts[start : last+1])
		start = last
	}
}

func isRightToLeft(text string) bool {
	properties, _ := bidi.LookupString(text)
	return properties.Class() == bidi.R || properties.Class() == bidi.AL
}

// wordBreaks asks for a wider gap in a line whose letters all stand apart, or stand on a grid.
func wordBreaks(marks []mark) func(a, b mark) bool {
	const leastGlyphs, skippedCell = 8, 1.5
	isApart := func(a, b mark) bool { return gap(a, b) > wordGap }
	if len(marks) < leastGlyphs {
		return isApart
	}
	apart := 0
	for i, m := range marks[1:] {
		if isApart(marks[i], m) {
			apart++
		}
	}
	if 3*apart < len(marks) {
		return isApart
	}
	var gaps, pitches []float64
	for i, m := range marks[1:] {
		gaps, pitches = append(gaps, gap(marks[i], m)), append(pitches, m.start-marks[i].start)
	}
	usualGap, gapIsEven := usual(gaps, wordGap/4)
	usualPitch, pitchIsEven := usual(pitches, marks[0].size*wordGap/4)
	switch {
	case usualGap > widestTracking:
		return isApart
	case pitchIsEven:
		return func(a, b mark) bool { return b.start-a.start > skippedCell*usualPitch }
	case gapIsEven:
		return func(a, b mark) bool { return gap(a, b) > usualGap+wordGap }
	}
	return isApart
}

// usual returns the median, and whether three values in four are near it.
func usual(values []float64, tolerance float64) (median float64, isEven bool) {
	slices.Sort(values)
	median, near := values[len(values)/2], 0
	for _, value := range values {
		if math.Abs(value-median) <= tolerance {
			near++
		}
	}
	return median, 4*near >= 3*len(values)
}
