package ooxml

import (
	"archive/zip"
	"bytes"
	"io"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tribunal/shared/formats/ole"
	"tribunal/shared/formats/workbook"
)

// readParts takes names and contents in turn.
func readParts(t *testing.T, parts ...string) *Package {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for pair := range slices.Chunk(parts, 2) {
		part, _ := w.Create(pair[0])
		_, _ = io.WriteString(part, pair[1])
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return Read(bytes.NewReader(data.Bytes()), int64(data.Len()), nil)
}

func TestAMacroSheetIsKnownByItsRelationship(t *testing.T) {
	got := readParts(t,
		"a/pictures/b.xml", `<worksheet><row r="2"><c r="A2" t="s"><v>0</v></c><c><f t="shared" si="0">EXEC(A2)</f></c></row><row><c r="B3"><f si="0"/></c></row></worksheet>`,
		"a/book.xml", `<workbook><sheet name="M" r:id="r1" state="hidden"/><definedName name="_xlnm.Auto_Open">M!$B$2</definedName></workbook>`,
		"a/_rels/book.xml.rels", `<Relationships><Relationship Id="r1" Type="x/xlIntlMacrosheet" Target="pictures/B.xml"/></Relationships>`,
		"a/strings.xml", `<sst><si><r><t>no</t></r><r><t>tes</t></r></si></sst>`).Book
	want := []workbook.Sheet{{Name: "M", IsMacro: true, IsHidden: true, Cells: []workbook.Cell{
		{Row: 2, Column: 1, Value: "notes"}, {Row: 2, Column: 2, Formula: "EXEC(A2)"}, {Row: 3, Column: 2, Formula: "EXEC(A3)"},
	}}}
	if diff := cmp.Diff(want, got.Sheets); diff != "" || !slices.Equal(got.Names, []workbook.Name{{Name: "Auto_Open", Formula: "M!$B$2"}}) {
		t.Errorf("%s, names %q", diff, got.Names)
	}
}

func TestConnectionsAndSlideActions(t *testing.T) {
	got := readParts(t,
		"xl/connections.xml", `<connections><connection><webPr url="https://a.test/q"/></connection></connections>`,
		"ppt/slide.xml", `<sld><hlinkHover r:id="r2" action="ppaction://program"/></sld>`,
		"ppt/_rels/slide.xml.rels", `<Relationships><Relationship Id="r2" Type="x/hyperlink" Target="Notepad%20a" TargetMode="External"/></Relationships>`)
	if !slices.Equal(got.Book.Connections, []string{"https://a.test/q"}) || !slices.Equal(got.Programs, []string{"Notepad%20a"}) {
		t.Errorf("%q, %q", got.Book.Connections, got.Programs)
	}
}

const flatWord = `<w:wordDocument><w:attachedTemplate w:val="https://a.test/t"/><w:hlink w:dest="https://a.test/l"/><w:instrText>DD</w:instrText><w:instrText>E a</w:instrText>` +
	`<w:binData w:name="m">QWN0aXZlTWltZQ==</w:binData></w:wordDocument>`

func TestAWord2003Document(t *testing.T) {
	got := ReadFlat(flatWord, nil)
	want := []Relationship{{Kind: "attachedTemplate", Target: "https://a.test/t"}, {Kind: "hyperlink", Target: "https://a.test/l"}}
	if !slices.Equal(got.External, want) || !slices.Equal(got.Fields, []string{"DDE a"}) {
		t.Errorf("%+v", got)
	}
}

func FuzzReadFlat(f *testing.F) {
	f.Add(flatWord)
	f.Add(`<table-cell formula='of:=HYPERLINK("a")'/><c r="A1"><f si="0">A1</f></c><c><f si="0"/></c>`)
	f.Fuzz(func(_ *testing.T, source string) {
		ReadFlat(source, func(string, *ole.File) {}).Book.Links()
		p := newReader(nil)
		p.readSheet(p.Book.AddSheet(workbook.Sheet{}), source)
	})
}
