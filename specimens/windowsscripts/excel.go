package windowsscripts

import (
	"fmt"
	"strconv"
	"strings"

	"tribunal/shared/formats/workbook"
)

// Book makes a workbook whose macro sheet has the formulas down column A, and whose sheet Data has the values there.
func Book(formulas, values []string) *workbook.Book {
	macros, data := workbook.Sheet{Name: "Macro1", IsMacro: true}, workbook.Sheet{Name: "Data"}
	for i, formula := range formulas {
		macros.Cells = append(macros.Cells, workbook.Cell{Row: i + 1, Column: 1, Formula: formula})
	}
	for i, value := range values {
		_, err := strconv.ParseFloat(value, 64)
		data.Cells = append(data.Cells, workbook.Cell{Row: i + 1, Column: 1, Value: value, IsNumber: err == nil})
	}
	return &workbook.Book{Sheets: []workbook.Sheet{macros, data}, Names: []workbook.Name{{Name: "Auto_Open", Formula: "Macro1!$A$1"}}}
}

func (g *generator) macroSheets() {
	// A template gives its formulas, then a blank line, then its values.
	add := func(style, command string, template func(string) string) {
		g.add("excel", style, command, template)
		made := &g.made[len(g.made)-1]
		formulas, values, _ := strings.Cut(made.Source, "\n\n")
		made.Source, made.Book = "", Book(strings.Split(formulas, "\n"), strings.Split(values, "\n"))
	}
	const alert, echo = `=ALERT("%s")`, "cmd /c echo %s"
	key, shift := g.word(6), 1+g.IntN(90)
	shifted := func(plain string) string { return each(plain, "\n", func(_, c int) any { return c + shift }) }
	add("characters from cells", alert, func(plain string) string {
		joined := each(plain, "&", func(i, _ int) any { return fmt.Sprintf("CHAR(Data!A%d-%d)", i+1, shift) })
		return fmt.Sprintf("IF(GET.WORKSPACE(19),,CLOSE(TRUE))\nFORMULA(%s,B1)\nGOTO(B1)\n\n%s", joined, shifted(plain))
	})
	add("while with names", echo, func(plain string) string {
		return fmt.Sprintf("@a=0\n@b=\"\"\nWHILE(@a<%d)\n@a=@a+1\n@b=@b&CHAR(INDEX(Data!A1:A99,@a)-%d)\nNEXT()\nEXEC(@b)\nHALT()\n\n%s", len(plain), shift, shifted(plain))
	})
	add("for with a key", echo, func(plain string) string {
		return fmt.Sprintf(`FOR("@a",0,%d)
SET.VALUE(C1,C1&CHAR(BITXOR(HEX2DEC(MID("%X",@a*2+1,2)),CODE(MID("%s",MOD(@a,6)+1,1)))))
NEXT()
CALL("kernel32","WinExec","JCJ",C1,0)
RETURN()`, len(plain)-1, xor(plain, key), key)
	})
	add("subroutine over cells", alert, func(plain string) string {
		return fmt.Sprintf(`FORMULA(A4(Data!A1:A%d),R1C3)
RUN(C1)
HALT()
ARGUMENT("@a",8)
SET.NAME("@b","")
FOR.CELL("@c",@a)
SET.NAME("@b",CONCATENATE(@b,CHAR(@c-%d)))
NEXT()
RETURN(@b)

%s`, len(plain), shift, shifted(plain))
	})
	add("table and jumps", echo, func(plain string) string {
		alphabet := g.shuffled()
		return fmt.Sprintf(`SET.VALUE(B1,0)
SET.VALUE(B2,B2&MID("%s",OFFSET(Data!A1,B1,0),1))
SET.VALUE(B1,B1+1)
IF(B1<%d,GOTO(A2))
REGISTER("kernel32","WinExec","JCJ","@a",,1,9)
@a(B2,0)

%s`, alphabet, len(plain), each(plain, "\n", func(_, c int) any { return strings.IndexByte(alphabet, byte(c)) + 1 }))
	})
	add("blocks and a file", echo, func(plain string) string {
		return fmt.Sprintf(`FOPEN("note.txt",3)
FOR("@a",%d,1,-1)
IF(MOD(@a,2)=0)
FWRITE(A1,CHAR(INDIRECT("Data!A"&@a)/2))
ELSE()
FWRITE(A1,CHAR(INDIRECT(ADDRESS(@a,1,,,"Data"))-%d))
END.IF()
NEXT()
HALT()

%s`, len(plain), shift, each(reversed(plain), "\n", func(i, c int) any { return []int{c + shift, c * 2}[i%2] }))
	})
}
