package pdf

import (
	"bytes"
	"cmp"
	"math"
	"reflect"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/drawing"
)

const (
	maxText = 32 << 20
	// maxMarks is how many glyphs are put into lines at a time.
	maxMarks = 200_000
	// Unknown glyphs are a gap when there are enough of them, and of their kinds, to spell an address.
	noticeableGlyphs, noticeableKinds = 20, 10
)

// typesetter gathers the text of a document.
type typesetter struct {
	fontReader
	// fonts is keyed by the address of a font's dictionary, which need not be an object of its own.
	fonts map[uintptr]*font
	// forms holds the forms that were read, with the content of those that are read again.
	forms        map[*stream][]byte
	inlineImages map[*stream][]inlineImage
	marks        []mark
	// placed counts all glyphs, and markBytes is the length of the marks' text.
	placed, markBytes int
	// inRow counts the glyphs that have followed one another in one font, or with no known character.
	inRow       int
	lastFont    *font
	lastGuessed bool
	// shown is the pages' text, and others is every other string.
	shown, others bytes.Buffer
	listed        map[string]bool
	// canvas is nil when no pictures are wanted.
	canvas *drawing.Canvas
}

func newTypesetter(f *file) *typesetter {
	return &typesetter{
		fontReader: fontReader{f, map[*stream]*characterMap{}, map[*stream]*encoding{}},
		fonts:      map[uintptr]*font{}, forms: map[*stream][]byte{}, inlineImages: map[*stream][]inlineImage{}, listed: map[string]bool{},
	}
}

// readPages also reads the forms that no page draws, such as annotations and patterns.
func (t *typesetter) readPages(pages []page, uses map[*stream]use) {
	for _, next := range pages {
		p := t.painter(next.resources, firstStyle, 0)
		for _, s := range next.contents {
			p.run(s, t.decode(s))
		}
		t.endPage()
	}
	var shared dictionary
	if roots := t.roots(); len(roots) > 0 {
		shared = t.dictionary(t.dictionary(t.dictionary(roots[0])["AcroForm"])["DR"])
	}
	for _, item := range t.objects {
		s, _ := item.value.(*stream)
		if _, isRead := t.forms[s]; isRead || uses[s] != formUse && uses[s] != glyphUse {
			continue
		}
		p := t.painter(shared, firstStyle, 0)
		if own := t.dictionary(s.dictionary["Resources"]); own != nil {
			p.resources = own
		}
		p.run(s, t.decode(s))
		t.endPage()
	}
	t.checkFonts()
}

func (t *typesetter) endPage() {
	writeLines(&t.shown, t.marks)
	t.marks, t.markBytes = t.marks[:0], 0
	if t.canvas != nil {
		t.canvas.Flush()
	}
}

func (t *typesetter) hasRoom() bool {
	if t.shown.Len()+t.others.Len()+t.markBytes >= maxText {
		t.Unread.Add(coverage.Limit, "its text is past the limit of %d MiB", maxText>>20)
		return false
	}
	return true
}

func (t *typesetter) checkFonts() {
	drawn, kinds := 0, 0
	for _, f := range t.fonts {
		fontDrawn, fontKinds := f.unread()
		drawn, kinds = drawn+fontDrawn, kinds+fontKinds
	}
	if drawn >= noticeableGlyphs && kinds >= noticeableKinds {
		t.Unread.Add(coverage.Unsupported, "about %d characters of its text are in fonts that do not say which characters they draw", drawn)
	}
}

// fontOf gives a standard font for one that is missing, as viewers do.
func (t *typesetter) fontOf(value object) *font {
	entries := t.dictionary(value)
	key := reflect.ValueOf(entries).Pointer()
	if t.fonts[key] == nil {
		t.fonts[key] = t.read(entries)
	}
	return t.fonts[key]
}

func (p *painter) show(value object) {
	const glyphCost = 8
	codes, _ := value.(string)
	if codes != "" && p.font == nil {
		p.font = p.fontOf(nil)
	}
	for codes != "" && p.withinBudget() && p.hasRoom() {
		code := codes[:p.font.codeBytes(codes)]
		codes = codes[len(code):]
		g := p.font.glyphs[code]
		if g == nil {
			described := p.font.describe(code)
			g = &described
			p.font.glyphs[strings.Clone(code)] = g
			p.values -= glyphCost + len(g.text)/8
		}
		width := g.width * p.size
		if p.font.vertical {
			width = -width
		}
		p.place(g, width)
		if code == " " {
			width += p.wordSpacing
		}
		p.advance(width + p.letterSpacing)
	}
}

// place puts a glyph at the cursor.
func (p *painter) place(g *glyph, width float64) {
	at := p.cursor.Then(p.transform)
	alongX, alongY, height := at[0]*p.stretch, at[1]*p.stretch, math.Hypot(at[2], at[3])
	if p.font.vertical {
		alongX, alongY, height = at[2], at[3], math.Hypot(at[0], at[1])
	}
	scale, x, y := math.Hypot(alongX, alongY), 1.0, 0.0
	if scale > 0 {
		scale = math.Copysign(scale, cmp.Or(width, p.size))
		x, y = alongX/scale, alongY/scale
	}
	m := mark{
		text: cmp.Or(g.text, "\ufffd"), start: at[4]*x + at[5]*y, baseline: at[4]*y - at[5]*x, size: math.Abs(height * p.size * p.font.em),
		degrees: int(math.Round(math.Atan2(y, x)*180/math.Pi)+360) % 360, order: p.placed,
	}
	m.end = m.start + width*scale
	p.tally(g)
	p.placed++
	p.markBytes += len(m.text)
	// A raised or lowered glyph stays in its line.
	if last := len(p.marks) - 1; last >= 0 && continues(p.marks[last], m) {
		m.baseline = p.marks[last].baseline
	}
	p.marks = append(p.marks, m)
	if len(p.marks) == maxMarks {
		p.endPage()
	}
}

func (p *painter) tally(g *glyph) {
	const leastInRow = 3
	if p.font != p.lastFont && (!g.guessed || !p.lastGuessed) {
		p.inRow = 0
	}
	p.lastFont, p.lastGuessed = p.font, g.guessed
	if p.inRow++; p.inRow >= leastInRow {
		g.drawn++
	}
}

func continues(a, b mark) bool {
	return a.degrees == b.degrees && math.Abs(a.baseline-b.baseline) < raisedGap*max(a.size, b.size) && math.Abs(gap(a, b)) < columnGap
}
