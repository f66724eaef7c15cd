package pdf

import "tribunal/shared/formats/drawing"

// pen is the part of the graphics state that paints paths.
type pen struct {
	fill, stroke byte
	lineWidth    float64
	// fillsTint and strokesTint are set for a spot colour, whose one number is the ink and not the light.
	fillsTint, strokesTint bool
}

func (p *painter) point(back int) drawing.Point {
	return drawing.Point{X: p.last(back + 1).number, Y: p.last(back).number}
}

// draw follows a command that builds or paints a path.
func (p *painter) draw(operator []byte) {
	switch string(operator) {
	case "m":
		p.path.MoveTo(p.point(0))
	case "l":
		p.path.LineTo(p.point(0))
	case "c":
		p.path.CurveTo(p.point(4), p.point(2), p.point(0))
	case "v":
		p.path.CurveTo(p.path.Current(), p.point(2), p.point(0))
	case "y":
		p.path.CurveTo(p.point(2), p.point(0), p.point(0))
	case "h":
		p.path.Close()
	case "re":
		corner, size := p.point(2), p.point(0)
		p.path.Rectangle(corner.X, corner.Y, size.X, size.Y)
	case "f", "F", "f*", "B", "B*", "b", "b*":
		p.canvas.Fill(&p.path, p.transform, p.fill, operator[len(operator)-1] == '*')
		p.path.Reset()
	case "s":
		p.path.Close()
		fallthrough
	case "S":
		p.canvas.Stroke(&p.path, p.transform, p.stroke, p.lineWidth)
		p.path.Reset()
	case "n":
		p.path.Reset()
	case "w":
		p.lineWidth = p.last(0).number
	case "cs":
		p.fill, p.fillsTint = 0, p.isTint()
	case "CS":
		p.stroke, p.strokesTint = 0, p.isTint()
	case "g", "rg", "k", "sc", "scn":
		p.fill = p.grey(p.fillsTint && operator[0] == 's')
	case "G", "RG", "K", "SC", "SCN":
		p.stroke = p.grey(p.strokesTint && operator[0] == 'S')
	}
}

func (p *painter) isTint() bool {
	space := p.list(p.resource("ColorSpace", p.last(0)))
	return len(space) > 0 && p.name(space[0]) == "Separation"
}

// grey reads a colour from the operands. A pattern is taken for black.
func (p *painter) grey(isTint bool) byte {
	var colour [4]byte
	if len(p.operands) == 0 || len(p.operands) > len(colour) || p.last(0).value != nil {
		return 0
	}
	for i, component := range p.operands {
		colour[i] = byte(0xff * min(max(component.number, 0), 1))
	}
	if isTint {
		return 0xff - colour[0]
	}
	return greyOf(colour[:len(p.operands)])
}

// drawn counts the glyphs and the shapes so far.
func (t *typesetter) drawn() int {
	if t.canvas == nil {
		return t.placed
	}
	return t.placed + t.canvas.Drawn
}
