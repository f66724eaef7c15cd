package document

import (
	"slices"
	"strings"

	"tribunal/shared/code/unfold"
	"tribunal/shared/formats/ooxml"
	"tribunal/shared/formats/workbook"
	"tribunal/shared/ioc"
	"tribunal/shared/text/lazy"
)

func (r *officeReader) readWorkbook(book *workbook.Book) {
	for _, link := range book.DDE {
		r.readDDE(link)
	}
	for _, path := range book.Linked {
		r.external(ooxml.Relationship{Kind: "externalLinkPath", Target: path})
	}
	for _, connection := range book.Connections {
		r.readConnection(connection)
	}
	for _, link := range book.Links() {
		if link.IsLoaded && isRemote(link.Target) {
			r.external(ooxml.Relationship{Kind: "formula", Target: link.Target, Part: link.Cell})
		} else if hostOf(link.Target) != "" || isHandler(link.Target) {
			r.external(ooxml.Relationship{Kind: "hyperlink", Target: link.Target, Part: link.Cell})
		}
	}
	if book.HasMacros() {
		r.readMacroSheets(book)
	}
	r.Miss(book.Unread...)
}

// readConnection records where a query takes its data from. A connection string may hold an address among its settings.
func (r *officeReader) readConnection(connection string) {
	addresses := []string{connection}
	if hostOf(connection) == "" {
		addresses = nil
		for _, sighting := range ioc.Find(connection) {
			if sighting.Type == ioc.URL && sighting.Noise == "" {
				addresses = append(addresses, sighting.Value)
			}
		}
	}
	for _, address := range addresses {
		r.external(ooxml.Relationship{Kind: "connection", Target: address})
		r.traitOf("office.data_connection", "", when(isRemote(address), address))
	}
}

var sheetCall = lazy.Regexp(`(?i)\b(?:EXEC|CALL|REGISTER|FWRITE|FWRITELN|EXECUTE)\(.{0,280}`)

func (r *officeReader) readMacroSheets(book *workbook.Book) {
	const where = "macro sheet"
	var hidden, formulas []string
	for _, sheet := range book.Sheets {
		if sheet.IsHidden {
			hidden = append(hidden, sheet.Name)
		}
		if !sheet.IsMacro {
			continue
		}
		r.out.MacroSheets = append(r.out.MacroSheets, sheet.Name)
		for _, cell := range sheet.Cells {
			if cell.Formula != "" {
				formulas = append(formulas, cell.Address()+": ="+cell.Formula)
			}
		}
	}
	source := strings.Join(slices.Concat(formulas, book.Strings, book.Notes), "\n")
	r.out.Formulas = r.show(source)
	r.trait("office.macro_sheet", "", r.out.MacroSheets...)
	r.traitOf("office.hidden_sheet", "", hidden...)
	r.traitOf("office.macro_sheet_runs_automatically", "", book.AutomaticNames()...)
	r.traitOf("office.macro_sheet_calls_out", where, sheetCall().FindAllString(source, maxValues)...)
	unfolded := unfoldOnce(r.file, source, "excel", func() unfold.Unfolded { return unfold.Workbook(book, source) })
	r.out.Decoded = r.layers(r.out.Decoded, r.readUnfolded(unfolded, source, "vbscript", where), where)
	r.sight(source, where)
}
