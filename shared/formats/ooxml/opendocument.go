package ooxml

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"
)

// Macro is a module of OpenDocument's Basic.
type Macro struct{ Name, Source string }

// ownEvents are those of the document itself, which need no click.
var ownEvents = []string{
	"load", "load-finished", "new", "create", "start-app", "close-app", "view-created", "unload", "prepare-unload", "focus", "DOMFocusIn", "DOMFocusOut", "mouseover",
}

// openDocumentElement reads the elements of OpenDocument that link to something or run it.
func (p *reader) openDocumentElement(part string, element xml.StartElement) {
	get := func(name string) string { return attribute(element, name) }
	switch name := element.Name.Local; name {
	case "a":
		p.link("hyperlink", get("href"), part)
	case "image", "fill-image", "background-image":
		p.linkOutside("image", get("href"), part)
	case "object", "object-ole", "floating-frame", "plugin", "section-source", "table-source", "cell-range-source":
		p.linkOutside("oleObject", get("href"), part)
	case "dde-source", "dde-connection-decl":
		p.add(&p.Book.DDE, get("dde-application")+"|"+get("dde-topic"))
	case "table-cell":
		p.formula(get("formula"))
	case "module":
		p.moduleName = get("name")
	case "event-listener":
		event, script := get("event-name"), cmp.Or(get("href"), get("macro-name"))
		if slices.Contains(ownEvents, event[strings.IndexByte(event, ':')+1:]) {
			p.add(&p.Automatic, event+" "+script)
		}
	}
}

// linkOutside passes over the paths of the package's own parts.
func (p *reader) linkOutside(kind, address, part string) {
	if strings.Contains(address, ":") || strings.HasPrefix(address, `\\`) {
		p.link(kind, address, part)
	}
}
