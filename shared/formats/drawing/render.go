package drawing

import (
	"cmp"
	"image"
	"math"
	"slices"

	"tribunal/shared/formats/picture"
)

const (
	pixelsPerUnit = 4
	// margin is in units. The corner marks have few short edges, and so may lie outside a grid's box.
	margin = 9
)

// crossing is where an edge cuts the middle of a row of pixels.
type crossing struct {
	x       float64
	row     int32
	winding int32
}

type raster struct {
	*image.Gray
	origin    Point
	scale     float64
	crossings []crossing
	// work is what is left of the steps that overlapping shapes may take.
	work int
}

func blank(width, height int) *image.Gray {
	grey := image.NewGray(image.Rect(0, 0, width, height))
	paint(grey.Pix, picture.Backdrop)
	return grey
}

func paint(pixels []byte, grey byte) {
	for i := range pixels {
		pixels[i] = grey
	}
}

func (c *Canvas) render(g grid) {
	const mostOverdraw = 64
	area := box{Point{g.low.X - margin*g.unit, g.low.Y - margin*g.unit}, Point{g.high.X + margin*g.unit, g.high.Y + margin*g.unit}}
	r := &raster{origin: area.low, scale: pixelsPerUnit / g.unit}
	width, height := r.place(area.high, picture.MaxPixels)
	if !c.affords(len(c.shapes), 1) || !c.affords(width, height) {
		return
	}
	r.Gray, r.work = blank(width, height), mostOverdraw*width*height
	for _, s := range c.shapes {
		if !s.bounds.meets(area) {
			continue
		}
		if !c.affords(s.endEdge-s.firstEdge, 1) {
			return
		}
		r.fill(c.edges[s.firstEdge:s.endEdge], s)
		if r.work < 0 {
			c.Skip(picture.ErrLimit)
			break
		}
	}
	c.Visit(r.Gray)
}

func (r *raster) place(p Point, most int) (x, y int) {
	return pixel((p.X-r.origin.X)*r.scale, most), pixel((p.Y-r.origin.Y)*r.scale, most)
}

// pixel is the first pixel whose middle lies past a coordinate.
func pixel(coordinate float64, most int) int {
	return int(max(0, min(math.Floor(coordinate+0.5), float64(most))))
}

func (r *raster) fill(edges []edge, s shape) {
	const crossingCost = 16
	r.crossings = r.crossings[:0]
	for _, e := range edges {
		upper, lower, winding := e.from, e.to, int32(1)
		if upper.Y > lower.Y {
			upper, lower, winding = lower, upper, -1
		}
		_, top := r.place(upper, r.Rect.Dy())
		_, bottom := r.place(lower, r.Rect.Dy())
		r.work -= crossingCost * (bottom - top)
		if r.work < 0 {
			return
		}
		for row := top; row < bottom; row++ {
			y := r.origin.Y + (float64(row)+0.5)/r.scale
			x := upper.X + (y-upper.Y)/(lower.Y-upper.Y)*(lower.X-upper.X)
			r.crossings = append(r.crossings, crossing{(x - r.origin.X) * r.scale, int32(row), winding})
		}
	}
	slices.SortFunc(r.crossings, func(a, b crossing) int { return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.x, b.x)) })
	var depth int32
	for i := 1; i < len(r.crossings); i++ {
		left, right := r.crossings[i-1], r.crossings[i]
		depth += left.winding
		if depth == 0 || s.isEvenOdd && depth%2 == 0 || left.row != right.row {
			continue
		}
		span := r.Pix[int(left.row)*r.Stride:][pixel(left.x, r.Stride):pixel(right.x, r.Stride)]
		paint(span, s.grey)
		r.work -= len(span)
	}
}
