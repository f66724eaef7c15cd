package unfold

import (
	"tribunal/shared/code/interpret/excel"
	"tribunal/shared/formats/workbook"
)

// Workbook unfolds Excel 4 macros. The source is their formulas and strings as text.
func Workbook(book *workbook.Book, source string) Unfolded {
	u := newUnfolder()
	// Formulas join strings as Visual Basic does.
	c := code{text: source, language: "vbscript"}
	shows := &shown{source: source, decoded: u.decode(c)}
	u.take(c, "excel", excel.Interpret(book, source), shows)
	u.launch(c, source)
	return u.Unfolded
}
