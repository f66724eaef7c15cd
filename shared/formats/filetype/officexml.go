package filetype

import (
	"strings"

	"tribunal/shared/sample"
)

// OfficeXML is the subtype of the office documents that are one XML file.
const OfficeXML = "officexml"

// identifyXML tells those documents by their root and its namespace. The text is in lower case.
func identifyXML(root, lower string) sample.Identity {
	root = root[strings.IndexByte(root, ':')+1:]
	for _, kind := range []struct{ root, namespace, description string }{
		{"worddocument", "/office/word/2003/wordml", "Word 2003 XML document"},
		{"workbook", "urn:schemas-microsoft-com:office:spreadsheet", "Excel 2003 XML workbook"},
		{"package", "/office/2006/xmlpackage", "Office Open XML document in one file"},
		{"document", "urn:oasis:names:tc:opendocument:xmlns:office:", "flat OpenDocument file"},
	} {
		if root == kind.root && strings.Contains(lower, kind.namespace) {
			return neutral("xml", OfficeXML, "text/xml", kind.description)
		}
	}
	return neutral("xml", "", "text/xml", "XML document")
}
