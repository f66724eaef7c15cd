package ooxml

import (
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/workbook"
)

func lenient(source io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(source)
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder
}

// isXML allows for blank space before the root, at any length.
func isXML(start string) bool {
	start = strings.TrimSpace(start)
	return start == "" || start[0] == '<'
}

func rootOf(source string) string {
	for decoder := lenient(strings.NewReader(source)); ; {
		token, err := decoder.RawToken()
		if err != nil {
			return ""
		}
		if element, ok := token.(xml.StartElement); ok {
			return element.Name.Local
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// visitor is told of each element, and of the text directly inside the last one that was opened.
type visitor struct {
	start func(xml.StartElement)
	text  func(inside string, data []byte)
	end   func(name string)
}

func (p *reader) walk(source string, v visitor) {
	var inside string
	for decoder := lenient(strings.NewReader(source)); ; {
		token, err := decoder.RawToken()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				p.Unread.Add(coverage.CutOff, "a part is not well-formed XML")
			}
			return
		}
		switch token := token.(type) {
		case xml.StartElement:
			inside = token.Name.Local
			v.start(token)
		case xml.EndElement:
			inside = ""
			v.end(token.Name.Local)
		case xml.CharData:
			v.text(inside, token)
		}
	}
}

func (p *reader) add(list *[]string, item string) {
	if len(*list) >= maxItems {
		p.Unread.Add(coverage.Limit, "it has more than the limit of %d fields or links", maxItems)
	} else if item = strings.TrimSpace(item); item != "" {
		*list = append(*list, item)
	}
}

func (p *reader) link(kind, address, part string) {
	if len(p.External) >= maxItems {
		p.Unread.Add(coverage.Limit, "it has more than the limit of %d external links", maxItems)
	} else if address != "" {
		p.External = append(p.External, Relationship{kind, address, part})
	}
}

func (p *reader) parse(part, source string) {
	// A field's instruction is split over runs, and may hold other fields.
	var instruction, content strings.Builder
	open := 0
	start := func(element xml.StartElement) {
		p.element(part, element)
		p.openDocumentElement(part, element)
		switch attribute(element, "fldCharType") {
		case "begin":
			open++
		case "end":
			open = max(open-1, 0)
			if open == 0 {
				p.add(&p.Fields, instruction.String())
				instruction.Reset()
			}
		}
	}
	characters := func(inside string, data []byte) {
		switch inside {
		case "instrText":
			instruction.Write(data)
		case "definedName", "source-code", "module", "URLString":
			content.Write(data)
		}
	}
	end := func(name string) {
		if content.Len() > 0 {
			p.takeContent(name, content.String())
			content.Reset()
		}
	}
	p.walk(source, visitor{start, characters, end})
	p.add(&p.Fields, instruction.String())
}

func (p *reader) takeContent(element, content string) {
	switch last := len(p.Book.Names) - 1; {
	case element == "definedName" && last >= 0:
		p.Book.Names[last].Formula = content
	case element == "URLString":
		p.add(&p.Book.Connections, content)
	case element != "definedName" && strings.TrimSpace(content) != "":
		p.Macros = append(p.Macros, Macro{p.moduleName, strings.TrimSpace(content)})
	}
}

func (p *reader) element(part string, element xml.StartElement) {
	get := func(name string) string { return attribute(element, name) }
	switch element.Name.Local {
	case "Relationship":
		p.relate(part, get("Id"), path.Base(get("Type")), get("Target"), strings.EqualFold(get("TargetMode"), "External"))
	case "fldSimple":
		p.add(&p.Fields, get("instr"))
	case "ddeLink":
		p.add(&p.Book.DDE, get("ddeService")+"|"+get("ddeTopic"))
	case "sheet":
		p.workbookPart, p.ids = partName(part), append(p.ids, get("id"))
		p.Book.AddSheet(workbook.Sheet{Name: get("name"), IsHidden: strings.HasSuffix(strings.ToLower(get("state")), "hidden")})
	case "definedName":
		p.Book.AddName(get("name"), "")
	case "webPr", "dbPr", "textPr", "connection":
		p.add(&p.Book.Connections, get("url")+get("connection")+get("sourceFile"))
	case "hlinkClick", "hlinkHover", "hlinkMouseOver":
		if strings.HasPrefix(get("action"), "ppaction://program") {
			p.programs = append(p.programs, relationshipKey{relationshipsOf(partName(part)), get("id")})
		}
	// The formats of Office 2003 have no relationships.
	case "hlink", "Cell":
		p.link("hyperlink", get("dest")+get("HRef"), part)
		p.formula(get("Formula"))
	case "attachedTemplate":
		p.link("attachedTemplate", get("val"), part)
	case "sourceFileName":
		p.link("frame", get("val"), part)
	case "imagedata":
		if source := get("src"); !strings.HasPrefix(source, "wordml:") {
			p.link("image", source, part)
		}
	}
}

// formula takes one that an attribute holds, whose references are in another notation and so are not followed.
func (p *reader) formula(written string) {
	_, formula, _ := strings.Cut(written, "=")
	if !strings.Contains(formula, `"`) && !strings.Contains(formula, "|") {
		return
	}
	if program, _, _ := strings.Cut(formula, "!"); strings.HasPrefix(strings.ToUpper(formula), "DDE(") || strings.Contains(program, "|'") {
		p.add(&p.Book.DDE, formula)
	}
	if len(p.Book.Sheets) == 0 {
		p.Book.AddSheet(workbook.Sheet{})
	}
	p.Book.Add(0, workbook.Cell{Formula: formula})
}

type relationshipKey struct{ part, id string }

func (p *reader) relate(part, id, kind, to string, isExternal bool) {
	if isExternal {
		p.link(kind, to, part)
	} else if strings.HasPrefix(to, "/") {
		to = partName(to)
	} else {
		to = partName(path.Join(path.Dir(path.Dir(part)), to))
	}
	if len(p.targets) < 4*maxItems {
		p.targets[relationshipKey{partName(part), id}] = target{kind, to}
	}
}
