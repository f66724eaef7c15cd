package drawing

import (
	"maps"
	"math"
	"slices"
)

const (
	// leastEdges is fewer than the equal edges of the smallest code, however its modules are joined into shapes.
	leastEdges = 48
	// reach is how many of their own lengths apart the equal edges of one grid may lie.
	reach = 5
	// A grid is about square, at least leastSpan edges across, and has an edge in each sparsest squares of an edge's length.
	maxAspect, leastSpan, sparsest = 3, 15, 16
)

type box struct{ low, high Point }

func emptyBox() box {
	return box{Point{math.Inf(1), math.Inf(1)}, Point{math.Inf(-1), math.Inf(-1)}}
}

func (b *box) include(p Point) {
	b.low, b.high = Point{min(b.low.X, p.X), min(b.low.Y, p.Y)}, Point{max(b.high.X, p.X), max(b.high.Y, p.Y)}
}

func (b box) meets(other box) bool {
	return b.low.X < other.high.X && other.low.X < b.high.X && b.low.Y < other.high.Y && other.low.Y < b.high.Y
}

// grid is a place where many edges of one length, its unit, lie close together.
type grid struct {
	box
	unit  float64
	edges int
}

func (e edge) squaredLength() float64 {
	return (e.to.X-e.from.X)*(e.to.X-e.from.X) + (e.to.Y-e.from.Y)*(e.to.Y-e.from.Y)
}

// class is shared by lengths within about 4%. The factor keeps round lengths off the border between two classes.
func (e edge) class() uint32 { return math.Float32bits(float32(1.03*e.squaredLength())) >> 20 }

func (c *Canvas) grids() (found []grid) {
	if len(c.edges) < leastEdges {
		return nil
	}
	byClass := map[uint32][]int32{}
	for i, e := range c.edges {
		class := e.class()
		byClass[class] = append(byClass[class], int32(i))
	}
	for _, class := range slices.Sorted(maps.Keys(byClass)) {
		if members := byClass[class]; len(members) >= leastEdges && class > 0 {
			found = append(found, c.clusters(members)...)
		}
	}
	return found
}

// clusters joins the neighbouring squares that hold edges of one class.
func (c *Canvas) clusters(members []int32) (found []grid) {
	type square struct{ x, y int32 }
	unit := math.Sqrt(c.edges[members[0]].squaredLength())
	squares := map[square]*grid{}
	var order []square
	for _, i := range members {
		at := c.edges[i].from
		key := square{int32(int64(math.Floor(at.X / unit / reach))), int32(int64(math.Floor(at.Y / unit / reach)))}
		part := squares[key]
		if part == nil {
			part = &grid{box: emptyBox()}
			squares[key], order = part, append(order, key)
		}
		part.include(at)
		part.edges++
	}
	var pending []square
	for _, start := range order {
		whole := grid{box: emptyBox(), unit: unit}
		for pending = append(pending, start); len(pending) > 0; {
			key := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			part := squares[key]
			if part == nil {
				continue
			}
			delete(squares, key)
			whole.include(part.low)
			whole.include(part.high)
			whole.edges += part.edges
			for i := range int32(9) {
				pending = append(pending, square{key.x + i%3 - 1, key.y + i/3 - 1})
			}
		}
		if whole.isPlausible() {
			found = append(found, whole)
		}
	}
	return found
}

func (g grid) isPlausible() bool {
	width, height := (g.high.X-g.low.X)/g.unit, (g.high.Y-g.low.Y)/g.unit
	isDense := width*height <= sparsest*float64(g.edges)
	// Codes may stand side by side, so a long strip counts if it is as dense as they are.
	isShaped := max(width, height) <= maxAspect*min(width, height) || width*height <= 4*float64(g.edges)
	return g.edges >= leastEdges && min(width, height) >= leastSpan && isDense && isShaped
}
