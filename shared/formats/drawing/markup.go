package drawing

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const (
	maxNesting = 512
	// maxKept bounds the shapes that are remembered for use elements, and maxUses the shapes that those draw.
	maxKept, maxUses = 100_000, 1 << 20
)

// element is an open element, with what it inherits.
type element struct {
	name string
	style
	// row holds the shades of the childless cells in it.
	row         []byte
	span        int
	hasChildren bool
	// ids are those under which its shapes are kept.
	ids []string
}

type markup struct {
	canvas     Canvas
	sheet      styleSheet
	open       []element
	table      cells
	blocks     cells
	line       blockLine
	kept       map[string][]figure
	keptCount  int
	usesLeft   int
	attributes attributes
}

// Markup renders the grids in a page or an SVG picture: shapes, tables, rows of empty boxes, and block characters.
func Markup(source string, sink Sink) {
	if !mayDraw(source) {
		return
	}
	m := &markup{
		canvas: Canvas{Sink: sink}, table: cells{Sink: sink}, blocks: cells{Sink: sink}, sheet: styleSheet{},
		open: []element{{style: firstStyle()}}, kept: map[string][]figure{}, usesLeft: maxUses,
	}
	tokens := html.NewTokenizer(strings.NewReader(source))
	tokens.AllowCDATA(true)
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		token := tokens.Token()
		name := token.Data[strings.IndexByte(token.Data, ':')+1:]
		switch kind {
		case html.TextToken:
			m.text(token.Data)
		case html.StartTagToken, html.SelfClosingTagToken:
			m.start(name, token.Attr)
			if kind == html.SelfClosingTagToken || isVoid(name) {
				tokens.NextIsNotRawText()
				m.end(name)
			}
		case html.EndTagToken:
			m.end(name)
		}
	}
	m.closeTo(1)
	m.line.end(&m.blocks)
	m.table.flush()
	m.blocks.flush()
	m.canvas.Flush()
}

// mayDraw spares the parsing of a page that has nothing with which to shade a module.
func mayDraw(source string) bool {
	const leastBytes = 400
	lower := strings.ToLower(source)
	has := func(word string) bool { return strings.Contains(lower, word) }
	return len(source) >= leastBytes && (hasBlocks(source) || slices.ContainsFunc([]string{"svg", "bgcolor", "background", "&#96", "&#x25", "&block;", "blk;"}, has))
}

func isVoid(name string) bool {
	return slices.Contains([]string{"br", "img", "meta", "link", "input", "hr", "col", "wbr"}, name)
}

func (m *markup) top() *element { return &m.open[len(m.open)-1] }

func (m *markup) start(name string, list []html.Attribute) {
	// A cell and a row end the one before them.
	if (name == "td" || name == "tr") && m.top().name == "td" {
		m.end("td")
	}
	if name == "tr" && m.top().name == "tr" {
		m.end("tr")
	}
	if len(m.open) == maxNesting {
		m.closeTo(maxNesting - 1)
	}
	parent := m.top()
	parent.hasChildren = true
	m.attributes = m.sheet.cascade(m.attributes[:0], name, list)
	next := element{name: name, style: parent.with(name, m.attributes), ids: parent.ids}
	next.span = int(min(max(number(m.attributes.get("colspan")), 1), maxCells))
	if id := m.attributes.get("id"); id != "" && len(next.ids) < 4 {
		next.ids = append(slices.Clip(next.ids), id)
	}
	if name == "br" {
		m.endRow(parent)
	}
	if name == "br" || isBlockElement(name) && len(m.line.upper) > 0 {
		m.line.end(&m.blocks)
	}
	m.open = append(m.open, next)
	m.draw(name)
}

func isBlockElement(name string) bool {
	return name == "p" || name == "div" || name == "tr" || name == "pre" || name == "text"
}

func (m *markup) end(name string) {
	for depth := len(m.open) - 1; depth > 0; depth-- {
		if m.open[depth].name == name {
			m.closeTo(depth)
			return
		}
	}
}

func (m *markup) closeTo(depth int) {
	for len(m.open) > depth {
		closed := *m.top()
		m.open = m.open[:len(m.open)-1]
		parent := m.top()
		isBox := !closed.hasChildren && slices.Contains([]string{"div", "span", "i", "b"}, closed.name)
		if (closed.name == "td" || closed.name == "th" || isBox) && len(parent.row) < maxCells*maxCells {
			parent.row = append(parent.row, bytes.Repeat([]byte{closed.background}, closed.span)...)
		}
		if closed.name != "td" && closed.name != "th" {
			m.endRow(&closed)
		}
		if closed.name == "table" {
			m.table.flush()
		}
		if closed.name == "svg" {
			m.canvas.Flush()
		}
		if isBlockElement(closed.name) && len(m.line.upper) > 0 {
			m.line.end(&m.blocks)
		}
	}
}

func (m *markup) endRow(e *element) {
	if len(e.row) > 0 {
		m.table.addWrapped(e.row)
		e.row = nil
	}
}

func (m *markup) text(content string) {
	e := m.top()
	if e.name == "style" {
		m.sheet.read(content)
		return
	}
	isFirst := true
	for line := range strings.SplitSeq(content, "\n") {
		switch {
		case e.keepsLines && !isFirst:
			m.line.end(&m.blocks)
		case !e.keepsLines && strings.Contains(content, "\n"):
			line = strings.Trim(line, " \t\r")
		}
		m.line.write(line, e.colour)
		isFirst = false
	}
}
