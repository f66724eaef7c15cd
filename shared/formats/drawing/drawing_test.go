package drawing

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/formats/picture"
	"tribunal/shared/formats/qr"
	"tribunal/shared/formats/qr/qrtest"
)

const address = "https://a.test/drawn"

func search(source string, budget picture.Budget) (found qr.Found, skipped error) {
	sink := Sink{Budget: &budget, Visit: func(grey *image.Gray) { found.Add(qr.Search(grey)) }, Skip: func(err error) { skipped = err }}
	if strings.HasPrefix(source, "<") {
		Markup(source, sink)
	} else {
		Text(source, sink)
	}
	return found, skipped
}

func placed(format string) string {
	return qrtest.Written(address, "", func(x, y int, isDark bool) string {
		if !isDark {
			return ""
		}
		return fmt.Sprintf(format, x, y)
	})
}

func inRows(dark, light, rowEnd string) string {
	return qrtest.Written(address, rowEnd, func(_, _ int, isDark bool) string { return map[bool]string{true: dark, false: light}[isDark] })
}

func drawings() map[string]string {
	return map[string]string{
		"turned":    `<svg><g transform="rotate(33 4 4) scale(.01)"><path d="` + placed("M%d,%dh1v1h-1z") + `"/></g></svg>`,
		"white":     `<svg fill="#FFF"><rect width="100%" height="100%" fill="navy"/>` + placed(`<circle cx="%d" cy="%d" r=".5"/>`) + `</svg>`,
		"arcs":      `<svg><path d="` + placed("M%d %da.5.5 0 101 0a.5.5 0 10-1 0") + `"/></svg>`,
		"used":      `<svg><defs><rect id="m" width="1" height="1"/></defs>` + placed(`<use href="#m" x="%d" y="%d"/>`) + `</svg>`,
		"clipped":   `<svg><clipPath id="c">` + placed(`<rect x="%d" y="%d" width="1" height="1"/>`) + `</clipPath><rect clip-path="url('#c')" width="99" height="99"/></svg>`,
		"open tags": `<table><tr>` + inRows(`<td style="background: Black">`, "<td>", "<tr>") + `</table>`,
		"wrapped":   `<div style="display:grid">` + inRows(`<i style="background:#111"></i>`, "<i></i>", "") + `</div>`,
		"quoted":    "Scan this:\n> " + inRows("██", "  ", "\r\n> "),
		"narrow":    inRows("⬛", "⬜", "\n"),
	}
}

func TestDrawnCodesAreReadOrStatedAsSkipped(t *testing.T) {
	for name, source := range drawings() {
		if got, skipped := search(source, picture.MaxPixels); !slices.Equal(got.Texts, []string{address}) || skipped != nil {
			t.Errorf("%s: %+v, %v", name, got, skipped)
		}
		if got, skipped := search(source, 100); got.Texts != nil || !errors.Is(skipped, picture.ErrLimit) {
			t.Errorf("%s with no budget: %+v, %v", name, got, skipped)
		}
	}
}

func TestADrawingWithoutAGridIsNotRendered(t *testing.T) {
	var bars strings.Builder
	for i := range 500 {
		fmt.Fprintf(&bars, `<rect x="%d" width="1" height="%d"/>`, 2*i, 1+i%7)
	}
	if _, skipped := search("<svg>"+bars.String()+"</svg>", 0); skipped != nil {
		t.Error(skipped)
	}
}

func FuzzDrawings(f *testing.F) {
	for _, source := range drawings() {
		f.Add(source)
	}
	f.Fuzz(func(_ *testing.T, source string) { _, _ = search(source, 1<<20) })
}
