// Package drawing renders what may be a grid of modules that is drawn and not stored as pixels: with paths, with the cells
// of a table, or with block characters. It is no general renderer, and a drawing without such a grid costs one pass.
package drawing

import (
	"image"
	"math"

	"tribunal/shared/formats/picture"
)

// maxPoints is how many points are held before they are rendered and dropped.
const maxPoints = 1 << 20

// Point is a place in the drawing's own units.
type Point struct{ X, Y float64 }

// Matrix maps (x, y) to (x·m[0] + y·m[2] + m[4], x·m[1] + y·m[3] + m[5]).
type Matrix [6]float64

// Identity changes nothing.
func Identity() Matrix { return Matrix{1, 0, 0, 1, 0, 0} }

// Then returns the mapping that applies m and then n.
func (m Matrix) Then(n Matrix) Matrix {
	// The conversions stop a processor from fusing the steps, so that all give the same result.
	x := func(a, b float64) float64 { return float64(a*n[0]) + float64(b*n[2]) }
	y := func(a, b float64) float64 { return float64(a*n[1]) + float64(b*n[3]) }
	return Matrix{x(m[0], m[1]), y(m[0], m[1]), x(m[2], m[3]), y(m[2], m[3]), x(m[4], m[5]) + n[4], y(m[4], m[5]) + n[5]}
}

func (m Matrix) apply(p Point) Point {
	return Point{p.X*m[0] + p.Y*m[2] + m[4], p.X*m[1] + p.Y*m[3] + m[5]}
}

// Path is a list of outlines.
type Path struct {
	points []Point
	// starts holds the index of each outline's first point.
	starts []int
}

// MoveTo starts an outline.
func (p *Path) MoveTo(to Point) {
	if len(p.points) < maxPoints {
		p.starts, p.points = append(p.starts, len(p.points)), append(p.points, to)
	}
}

// LineTo goes on with the outline.
func (p *Path) LineTo(to Point) {
	if len(p.starts) == 0 {
		p.MoveTo(to)
	} else if len(p.points) < maxPoints {
		p.points = append(p.points, to)
	}
}

// CurveTo follows a cubic curve by its middle and its end, which is close enough for a rounded module.
func (p *Path) CurveTo(first, second, to Point) {
	from := p.Current()
	p.LineTo(Point{(from.X + 3*first.X + 3*second.X + to.X) / 8, (from.Y + 3*first.Y + 3*second.Y + to.Y) / 8})
	p.LineTo(to)
}

// Close returns to the outline's start.
func (p *Path) Close() {
	if len(p.starts) > 0 {
		p.LineTo(p.points[p.starts[len(p.starts)-1]])
	}
}

// Rectangle adds an outline.
func (p *Path) Rectangle(x, y, width, height float64) {
	p.MoveTo(Point{x, y})
	p.LineTo(Point{x + width, y})
	p.LineTo(Point{x + width, y + height})
	p.LineTo(Point{x, y + height})
	p.Close()
}

// Current is the last point.
func (p *Path) Current() Point {
	if len(p.points) == 0 {
		return Point{}
	}
	return p.points[len(p.points)-1]
}

// Reset empties the path, and keeps its memory.
func (p *Path) Reset() { p.points, p.starts = p.points[:0], p.starts[:0] }

func (p *Path) outline(i int) []Point {
	if i+1 < len(p.starts) {
		return p.points[p.starts[i]:p.starts[i+1]]
	}
	return p.points[p.starts[i]:]
}

// Sink takes what is rendered.
type Sink struct {
	Budget *picture.Budget
	Visit  func(*image.Gray)
	// Skip is told why a picture was not rendered or decoded.
	Skip func(error)
}

func (s Sink) affords(width, height int) bool {
	err := s.Budget.Spend(width, height)
	if err != nil {
		s.Skip(err)
	}
	return err == nil
}

type edge struct{ from, to Point }

type shape struct {
	firstEdge, endEdge int
	bounds             box
	grey               byte
	isEvenOdd          bool
}

// Canvas gathers the shapes of one page.
type Canvas struct {
	Sink
	edges  []edge
	shapes []shape
	// Drawn counts the shapes, also those that were flushed.
	Drawn int
}

// Fill adds the inside of a path.
func (c *Canvas) Fill(path *Path, transform Matrix, grey byte, isEvenOdd bool) {
	first := len(c.edges)
	for i := range path.starts {
		c.addOutline(path.outline(i), transform)
	}
	c.addShape(first, grey, isEvenOdd)
}

// Stroke adds a path's lines, each with butt ends unless it is part of a longer outline, whose corners must be filled.
func (c *Canvas) Stroke(path *Path, transform Matrix, grey byte, width float64) {
	first := len(c.edges)
	for i := range path.starts {
		points := path.outline(i)
		for j := 1; j < len(points); j++ {
			from, to := points[j-1], points[j]
			length := math.Sqrt((to.X-from.X)*(to.X-from.X) + (to.Y-from.Y)*(to.Y-from.Y))
			if length < width/4 || length == 0 {
				continue // the steps of a curve
			}
			dx, dy := (to.X-from.X)/length*width/2, (to.Y-from.Y)/length*width/2
			if len(points) > 2 {
				to = Point{to.X + dx, to.Y + dy}
			}
			c.addOutline([]Point{{from.X - dy, from.Y + dx}, {to.X - dy, to.Y + dx}, {to.X + dy, to.Y - dx}, {from.X + dy, from.Y - dx}}, transform)
		}
	}
	c.addShape(first, grey, false)
}

func (c *Canvas) addOutline(points []Point, transform Matrix) {
	last := transform.apply(points[len(points)-1])
	for _, p := range points {
		next := transform.apply(p)
		if next != last {
			c.edges = append(c.edges, edge{last, next})
		}
		last = next
	}
}

func (c *Canvas) addShape(firstEdge int, grey byte, isEvenOdd bool) {
	const farthest = 1e12
	bounds := emptyBox()
	for _, e := range c.edges[firstEdge:] {
		bounds.include(e.to)
	}
	// This is also false of an empty shape, and of coordinates that are no numbers.
	if !(math.Abs(bounds.low.X)+math.Abs(bounds.low.Y)+math.Abs(bounds.high.X)+math.Abs(bounds.high.Y) < farthest) {
		c.edges = c.edges[:firstEdge]
		return
	}
	c.shapes = append(c.shapes, shape{firstEdge, len(c.edges), bounds, grey, isEvenOdd})
	c.Drawn++
	if len(c.edges) > maxPoints {
		c.Flush()
	}
}

// Flush renders each place that may hold a grid, and empties the canvas.
func (c *Canvas) Flush() {
	for _, area := range c.grids() {
		c.render(area)
	}
	c.edges, c.shapes = c.edges[:0], c.shapes[:0]
}
