package ole

import (
	"bytes"

	"tribunal/shared/formats/fields"
	"tribunal/shared/formats/workbook"
)

// workbookStream is the name that Excel 97 and later use, or else that of Excel 5.
func (f *File) workbookStream() string {
	if _, ok := f.Find("Workbook"); ok {
		return "Workbook"
	}
	return "Book"
}

// Excel reads the workbook's records. It is empty for any other file, and for one that is still locked.
func (f *File) Excel() *workbook.Book {
	return workbook.ReadXLS(f.Bytes(f.workbookStream()))
}

// Hyperlinks returns the addresses to which a workbook's cells and shapes link.
func (f *File) Hyperlinks() (addresses []string) {
	for part := range bytes.SplitSeq(f.Bytes(f.workbookStream()), []byte(urlMoniker)) {
		in := fields.Reader(part)
		addresses = append(addresses, WideText(in.Take(in.Number(4))))
	}
	return addresses[1:]
}
