//go:build full && linux

package bench

import (
	"fmt"
	"testing"
)

// writtenByPython runs a script with the documents' producers at hand, and with lines, which holds as many of Go's own comments.
func writtenByPython(name, script string) func(*testing.B, int) string {
	return func(b *testing.B, count int) string {
		return madeBy(b, name, fmt.Sprintf(`grep -rhE '^// [A-Za-z ,.]{40,}$' "$(go env GOROOT)/src/" --include '*.go' | head -%d | cut -c4- >lines
"$TRIBUNAL_DOCUMENTS_PYTHON" - <<'END'
lines = open("lines").read().splitlines()
%s
END`, count, script))
	}
}

// sized makes a format whose small file has a hundredth of the large one's content.
func sized(name string, write func(*testing.B, int) string, large int, byHand ...string) format {
	return format{
		name:   name,
		small:  func(b *testing.B) string { return write(b, large/100) },
		large:  func(b *testing.B) string { return write(b, large) },
		scaled: func(b *testing.B, times int) string { return write(b, times*large/10) },
		byHand: func(file, _ string) (commands [][]string) {
			for _, command := range byHand {
				commands = append(commands, []string{"sh", "-c", command, file})
			}
			return commands
		},
	}
}

func BenchmarkFamilyDocuments(b *testing.B) {
	const olevba = `olevba "$0"`
	benchmarkFamily(b,
		sized("docx", writtenByPython("a.docx", `import docx
d = docx.Document(); last = d.add_paragraph()
for line in lines: last.insert_paragraph_before(line)
d.save("a.docx")`), 20_000, olevba),
		sized("xlsx", writtenByPython("a.xlsx", `import xlsxwriter
with xlsxwriter.Workbook("a.xlsx") as book:
    sheet = book.add_worksheet()
    for row, line in enumerate(lines): sheet.write_row(row, 0, [line, *range(row, row + 9)])`), 20_000, olevba),
		sized("xls", writtenByPython("a.xls", `import xlwt
book = xlwt.Workbook(); sheet = book.add_sheet("A")
for row, line in enumerate(lines):
    for column, value in enumerate([line, *range(row, row + 9)]): sheet.write(row, column, value)
book.save("a.xls")`), 20_000, olevba),
		sized("pdf", writtenByPython("a.pdf", `from reportlab.pdfgen.canvas import Canvas
page = Canvas("a.pdf")
for i, line in enumerate(lines):
    page.drawString(40, 800 - i % 50 * 15, line)
    if i % 50 == 49: page.showPage()
page.save()`), 20_000, `pdftotext "$0" -`),
	)
}

func BenchmarkFamilyPictures(b *testing.B) {
	picture := func(name string) func(*testing.B, int) string {
		return writtenByPython(name, `import segno
from PIL import Image
side = int((len(lines) * 1000) ** 0.5)
picture = Image.effect_mandelbrot((side, side), (-0.8, 0.05, -0.7, 0.15), 60).convert("RGB")
segno.make_qr("https://a.test/").save("code", kind="png", scale=4)
picture.paste(Image.open("code"), (40, 40))
picture.save("`+name+`")`)
	}
	benchmarkFamily(b, sized("jpeg", picture("a.jpg"), 12_000, `zbarimg -q --nodbus "$0"`), sized("png", picture("a.png"), 12_000, `zbarimg -q --nodbus "$0"`))
}
