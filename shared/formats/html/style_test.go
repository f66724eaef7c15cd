package html

import (
	"strings"
	"testing"
)

func TestTextThatAStyleSheetHidesSplitsNoLink(t *testing.T) {
	const line = `<p>https://pay<span id="i" class="a salt">JUNK</span>.example.org/x</p>`
	for name, page := range map[string]string{
		"a class":          `<style>p{color:red} .salt { display: none }</style>` + line,
		"an id":            `<style>#i{font-size:0px;color:red}</style>` + line,
		"a name":           `<style>span{display:none!important}</style>` + line,
		"in a list":        `<style><!-- @charset "utf-8"; /* } */ b, span.salt{display:none} --></style>` + line,
		"after a query":    `<style>@media print{p{color:red}} .salt{display:none}</style>` + line,
		"after its target": line + `<style>.salt{display:none}</style>`,
	} {
		if got := Parse(page).Text; !strings.Contains(got, "https://pay.example.org/x") || !strings.Contains(got, "JUNK") {
			t.Errorf("%s: the text is %q", name, got)
		}
	}
}

func TestTextThatAStyleSheetLeavesInSightStaysInItsLine(t *testing.T) {
	const line = `<p>https://pay<span class="part">roll</span>.example.org/x</p>`
	for _, sheet := range []string{
		`@media print{p{color:red} .part{display:none}}`, `b.part{display:none}`, `.other .part{display:none}`,
		`.part{font-size:0.9em}`, `/* .part{display:none} */`,
	} {
		if got := Parse("<style>" + sheet + "</style>" + line).Text; !strings.Contains(got, "https://payroll.example.org/x") {
			t.Errorf("%s: the text is %q", sheet, got)
		}
	}
}
