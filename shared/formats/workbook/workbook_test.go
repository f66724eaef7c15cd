package workbook

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tribunal/shared/formats/fields"
	"tribunal/shared/text"
)

func u16(n int) string { return string(binary.LittleEndian.AppendUint16(nil, uint16(n))) }
func u32(n int) string { return u16(n) + u16(n>>16) }

func wide(s string) string { return u32(len(s)) + string(text.UTF16LE.Encode(s)) }

func oldRecord(kind int, data string) string { return u16(kind) + u16(len(data)) + data }

func newRecord(kind int, data string) string {
	return string(binary.AppendUvarint(binary.AppendUvarint(nil, uint64(kind)), uint64(len(data)))) + data
}

// macros is what both formats hold: a name, a number, a call with a reference to another sheet, and a shared formula.
func macros() Book {
	return Book{
		Sheets: []Sheet{{Name: "My macros", IsMacro: true, IsHidden: true, Cells: []Cell{
			{Row: 1, Column: 2, Value: "104", IsNumber: true},
			{Row: 2, Column: 1, Formula: `EXEC("a""b"&'My macros'!$B$1)`, Value: "FALSE"},
			{Row: 3, Column: 1, Formula: "CHAR(B1)", Value: "FALSE"},
			{Row: 4, Column: 1, Formula: "CHAR(B2)", Value: "FALSE"},
		}}},
		Names: []Name{{"Auto_Open", "'My macros'!$A$2"}},
		DDE:   []string{"app|topic"},
	}
}

func oldMacros() []byte {
	formula := func(row int, tokens string) string {
		return oldRecord(xlsFormula, u16(row)+u32(0)+u32(1)+u32(0xffff0000)+u16(0)+u32(0)+u16(len(tokens))+tokens)
	}
	shared := "\x4c" + u16(-2) + u16(0xc001) + "\x41" + u16(111)
	return []byte(oldRecord(xlsBeginning, u16(0x600)+u16(5)) + oldRecord(xlsSheet, u32(9999)+"\x02\x01\x09\x00My macros") +
		oldRecord(xlsLink, u16(1)+u16(0x401)) + oldRecord(xlsLink, u16(0)+u16(9)+"\x00app\x03topic") + oldRecord(xlsTargets, u16(1)+u16(0)+u32(0)) +
		oldRecord(xlsName, u16(0x20)+"\x00\x01"+u16(7)+u32(0)+u32(0)+"\x00\x01"+"\x3a"+u16(0)+u16(1)+u16(0)) + oldRecord(xlsEnd, "") +
		oldRecord(xlsBeginning, u16(0x600)+u16(0x40)) + oldRecord(xlsPackedNumber, u16(0)+u16(1)+u16(0)+u32(104<<2|2)) +
		formula(1, "\x17\x03\x00a\"b\x5a"+u16(0)+u16(0)+u16(1)+"\x08\x42\x01"+u16(110)) + formula(2, "\x01"+u16(2)+u16(0)) +
		oldRecord(xlsShared, u16(2)+u16(3)+u16(0)+u16(0)+u16(len(shared))+shared) + formula(3, "\x01"+u16(2)+u16(0)))
}

func newMacros() (book, link, sheet []byte) {
	formula := func(row int, tokens string) string {
		return newRecord(brtRow, u32(row)) + newRecord(brtBooleanFormula, u32(0)+u32(0)+"\x00"+u16(0)+u32(len(tokens))+tokens)
	}
	shared := "\x4c" + u32(-2) + u16(0xc001) + "\x41" + u16(111)
	book = []byte(newRecord(brtBeginBook, "") + newRecord(brtSheet, u32(2)+u32(1)+wide("r1")+wide("My macros")) + newRecord(brtOwnBook, "") +
		newRecord(brtTargets, u32(1)+u32(0)+u32(0)+u32(0)) + newRecord(brtName, u32(0)+"\x00"+u32(-1)+wide("Auto_Open")+u32(9)+"\x3a"+u16(0)+u32(1)+u16(0)))
	sheet = []byte(newRecord(brtBeginSheet, "") + newRecord(brtRow, u32(0)) + newRecord(brtPacked, u32(1)+u32(0)+u32(104<<2|2)) +
		formula(1, "\x17"+u16(3)+wide(`a"b`)[4:]+"\x5a"+u16(0)+u32(0)+u16(1)+"\x08\x42\x01"+u16(110)) + formula(2, "\x01"+u32(2)) +
		newRecord(brtShared, u32(2)+u32(3)+u32(0)+u32(0)+u32(len(shared))+shared) + formula(3, "\x01"+u32(2)))
	return book, []byte(newRecord(brtBeginLink, u16(1)+wide("app")+wide("topic"))), sheet
}

func TestBothBinaryFormatsGiveTheSameCells(t *testing.T) {
	book, link, sheet := newMacros()
	x := NewXLSB(&Book{})
	x.ReadPart(book)
	x.ReadPart(link)
	x.Sheets[0].IsMacro = true
	x.ReadSheet(0, sheet)
	for name, got := range map[string]*Book{"xls": ReadXLS(oldMacros()), "xlsb": x.Book} {
		got.cellCount = 0
		if diff := cmp.Diff(macros(), *got, cmp.AllowUnexported(Book{})); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAnUnknownTokenInAMacroSheetIsAGap(t *testing.T) {
	if got := ReadXLS([]byte(strings.Replace(string(oldMacros()), "\x08\x42", "\x1b\x42", 1))); len(got.Unread) != 1 {
		t.Errorf("%q", got.Unread)
	}
}

func TestAStringGoesOnInAnotherWidth(t *testing.T) {
	r := xlsReader{binaryBook: binaryBook{Book: &Book{}}}
	r.readStrings(continued{fields.Reader(u32(2) + u32(2) + u16(4) + "\x00ab"), fields.Reader("\x01c\x00d\x00" + u16(1) + "\x00e")})
	if !slices.Equal(r.Strings, []string{"abcd", "e"}) {
		t.Errorf("%q", r.Strings)
	}
}

func linkOf(formula string) []Link {
	book := Book{Names: []Name{{"host", "'A b'!$B$1"}}, Sheets: []Sheet{
		{Name: "One", Cells: []Cell{{Row: 1, Column: 1, Formula: formula}, {Row: 2, Column: 1, Formula: "A2"}}},
		{Name: "A b", Cells: []Cell{{Row: 1, Column: 2, Value: "a.test"}}},
	}}
	return book.Links()
}

func TestLinkFormulas(t *testing.T) {
	for formula, want := range map[string]string{
		`IF(B9="",HYPERLINK("http://"&host&CHAR(47),"x"))`:           "http://a.test/",
		`_xlfn.WEBSERVICE(SUBSTITUTE("h__p://","_","t") & 'A b'!B1)`: "http://a.test",
		`hyperlink(CONCATENATE("http://b.test/?",NOW(),"more"))`:     "http://b.test/?",
		`HYPERLINK("http://loop.test/"&A2)`:                          "http://loop.test/",
	} {
		if got := linkOf(formula); len(got) != 1 || got[0].Target != want || got[0].IsLoaded != strings.Contains(formula, "WEB") {
			t.Errorf("%s gave %+v", formula, got)
		}
	}
}

func TestFillingMovesOnlyRelativeReferences(t *testing.T) {
	from := Cell{Row: 1, Column: 1, Formula: `LOG10(A1) & "B2" & 'C3'!$Z$4 & Z$4 & $Z4`}
	if got, want := from.MovedTo(Cell{Row: 3, Column: 2}), `LOG10(B3) & "B2" & 'C3'!$Z$4 & AA$4 & $Z6`; got != want {
		t.Errorf("%s", got)
	}
}

func FuzzRead(f *testing.F) {
	book, _, sheet := newMacros()
	for _, seed := range [][]byte{oldMacros(), book, sheet, []byte(`HYPERLINK("a"&host&CHAR(A2))`)} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, data []byte) {
		ReadXLS(data).Links()
		BinaryText(data)
		linkOf(string(data))
		Cell{Formula: string(data)}.MovedTo(Cell{Row: 2, Column: 2})
	})
}
