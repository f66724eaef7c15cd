package drawing

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"tribunal/shared/formats/picture"
)

// figure is a path with its paint.
type figure struct {
	path *Path
	style
}

// draw paints the element that was just opened, if it is a shape.
func (m *markup) draw(name string) {
	e := m.top()
	if name == "use" {
		m.use(e.style)
		return
	}
	path := outlineOf(name, m.attributes)
	if path == nil {
		return
	}
	f := figure{path, e.style}
	for _, id := range e.ids {
		if m.keptCount < maxKept {
			m.kept[id] = append(m.kept[id], f)
			m.keptCount++
		}
	}
	if e.isDefinition {
		return
	}
	// A rectangle that is painted through a clipping path takes its shape.
	_, clip, _ := strings.Cut(m.attributes.get("clip-path"), "#")
	if clipping := m.kept[strings.TrimRight(clip, `'")`)]; name == "rect" && clipping != nil {
		m.repeat(clipping, e.transform, e.fill)
	} else {
		m.paint(f)
	}
}

func (m *markup) paint(f figure) {
	if f.fill.isShown {
		m.canvas.Fill(f.path, f.transform, f.fill.grey, f.isEvenOdd)
	}
	if f.stroke.isShown {
		m.canvas.Stroke(f.path, f.transform, f.stroke.grey, f.strokeWidth)
	}
}

func (m *markup) use(user style) {
	a := m.attributes
	place := Matrix{1, 0, 0, 1, number(a.get("x")), number(a.get("y"))}.Then(user.transform)
	m.repeat(m.kept[strings.TrimPrefix(cmp.Or(a.get("href"), a.get("xlink:href")), "#")], place, user.fill)
}

func (m *markup) repeat(figures []figure, place Matrix, fill ink) {
	for _, f := range figures {
		m.usesLeft -= 1 + len(f.path.points)
		if m.usesLeft < 0 {
			m.canvas.Skip(picture.ErrLimit)
			return
		}
		if !f.fill.isGiven {
			f.fill = fill
		}
		f.transform = f.transform.Then(place)
		m.paint(f)
	}
}

func outlineOf(name string, a attributes) *Path {
	value := func(key string) float64 { return number(a.get(key)) }
	var path Path
	switch name {
	case "rect":
		if strings.HasSuffix(a.get("width"), "%") {
			const everywhere = 1e6
			path.Rectangle(-everywhere, -everywhere, 2*everywhere, 2*everywhere)
			break
		}
		path.Rectangle(value("x"), value("y"), value("width"), value("height"))
	case "circle", "ellipse":
		const sides = 12
		rx, ry := cmp.Or(value("r"), value("rx")), cmp.Or(value("r"), value("ry"))
		for i := range sides + 1 {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
			path.LineTo(Point{value("cx") + rx*cos, value("cy") + ry*sin})
		}
	case "line":
		path.MoveTo(Point{value("x1"), value("y1")})
		path.LineTo(Point{value("x2"), value("y2")})
	case "polygon", "polyline":
		path.follow("M" + a.get("points"))
	case "path":
		path.follow(a.get("d"))
	default:
		return nil
	}
	return &path
}

// follow adds SVG's path data.
func (p *Path) follow(data string) {
	var command byte
	for in := numberText(data); ; {
		in = numberText(strings.TrimLeft(string(in), " \t\r\n,"))
		if in == "" {
			return
		}
		if in[0] >= 'A' {
			command, in = in[0], in[1:]
		}
		before := len(in)
		isRelative := command >= 'a'
		var origin Point
		if isRelative {
			origin = p.Current()
		}
		next := func() Point { return Point{origin.X + in.take(), origin.Y + in.take()} }
		switch command | ' ' {
		case 'z':
			p.Close()
			command = 0
			continue
		case 'm':
			p.MoveTo(next())
			command-- // further pairs are lines
		case 'l', 't':
			p.LineTo(next())
		case 'h':
			p.LineTo(Point{origin.X + in.take(), p.Current().Y})
		case 'v':
			p.LineTo(Point{p.Current().X, origin.Y + in.take()})
		case 'c':
			p.CurveTo(next(), next(), next())
		case 's', 'q':
			control := next()
			p.CurveTo(control, control, next())
		case 'a':
			radius, _, _ := in.take(), in.take(), in.take()
			p.arcTo(radius, in.flag(), in.flag(), next())
		}
		if len(in) == before {
			return
		}
	}
}

// arcTo follows an arc as if it were a circle's, in steps of up to an eighth of a turn.
func (p *Path) arcTo(radius float64, isLarge, isClockwise bool, to Point) {
	from := p.Current()
	dx, dy := (to.X-from.X)/2, (to.Y-from.Y)/2
	half := math.Hypot(dx, dy)
	radius = max(math.Abs(radius), half)
	away, sweep := math.Sqrt(radius*radius-half*half)/half, 2*math.Asin(half/radius)
	if isLarge == isClockwise {
		away = -away
	}
	if isLarge {
		sweep = 2*math.Pi - sweep
	}
	if !isClockwise {
		sweep = -sweep
	}
	centre := Point{from.X + dx - away*dy, from.Y + dy + away*dx}
	start, steps := math.Atan2(from.Y-centre.Y, from.X-centre.X), math.Ceil(math.Abs(sweep)*4/math.Pi-0.01)
	for step := 1.0; step < steps && half > 0; step++ {
		sin, cos := math.Sincos(start + sweep*step/steps)
		p.LineTo(Point{centre.X + radius*cos, centre.Y + radius*sin})
	}
	p.LineTo(to)
}

func parseTransform(value string) Matrix {
	whole := Identity()
	for call := range strings.SplitSeq(value, ")") {
		name, arguments, _ := strings.Cut(call, "(")
		given := numbers(arguments)
		var a Matrix
		copy(a[:], given)
		switch strings.Trim(name, " \t\r\n,") {
		case "matrix":
			whole = a.Then(whole)
		case "translate":
			whole = Matrix{1, 0, 0, 1, a[0], a[1]}.Then(whole)
		case "scale":
			whole = Matrix{a[0], 0, 0, cmp.Or(a[1], a[0]), 0, 0}.Then(whole)
		case "rotate":
			sin, cos := math.Sincos(a[0] * math.Pi / 180)
			whole = Matrix{1, 0, 0, 1, -a[1], -a[2]}.Then(Matrix{cos, sin, -sin, cos, a[1], a[2]}).Then(whole)
		}
	}
	return whole
}

// numberText is numbers as SVG writes them, which need no blank between them.
type numberText string

// take reads the next number. If there is none it gives zero, and takes only separators.
func (t *numberText) take() float64 {
	s := strings.TrimLeft(string(*t), " \t\r\n,")
	end, hasPoint := 0, false
	for ; end < len(s); end++ {
		c := s[end]
		isSign := (c == '-' || c == '+') && (end == 0 || s[end-1]|' ' == 'e')
		isExponent := c|' ' == 'e' && end > 0 && end+1 < len(s) && s[end+1] <= '9'
		if (c < '0' || c > '9') && !isSign && !isExponent && (c != '.' || hasPoint) {
			break
		}
		hasPoint = hasPoint || c == '.'
	}
	*t = numberText(s[end:])
	if end == 0 {
		return 0
	}
	value, _ := strconv.ParseFloat(s[:end], 64)
	return value
}

func (t *numberText) flag() bool {
	s := strings.TrimLeft(string(*t), " \t\r\n,")
	*t = numberText(s[min(1, len(s)):])
	return strings.HasPrefix(s, "1")
}

// number ignores a unit, since a grid uses one throughout.
func number(value string) float64 {
	in := numberText(value)
	return in.take()
}

// numbers returns the first few numbers in a text.
func numbers(value string) (list []float64) {
	for in := numberText(value); len(list) < len(Matrix{}); {
		at := strings.IndexAny(string(in), "0123456789.-+")
		if at < 0 {
			break
		}
		in = in[at:]
		list = append(list, in.take())
	}
	return list
}
