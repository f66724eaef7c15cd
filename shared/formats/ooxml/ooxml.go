// Package ooxml reads the active content of the office formats that are XML: Office Open XML and OpenDocument, as
// packages and as single files, and the XML of Office 2003.
// Parts are recognised by what they hold, since Office follows relationships and not names.
package ooxml

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/ole"
	"tribunal/shared/formats/script"
	"tribunal/shared/formats/workbook"
)

const (
	maxPart     = 64 << 20
	maxExpanded = 512 << 20
	maxParts    = 50_000
	maxItems    = 100_000
	headLen     = 4096
)

// Package is what a document can do beyond showing its content.
type Package struct {
	Parts int
	// Book has cells only if it has macro sheets or link formulas.
	Book     *workbook.Book
	Fields   []string
	External []Relationship
	// Embedded names the parts that are embedded objects or controls.
	Embedded []string
	// Programs holds the commands that a slide runs on a click or under the mouse.
	Programs []string
	// Macros are OpenDocument's, and Automatic names those that an event starts.
	Macros    []Macro
	Automatic []string
	Unread    coverage.Gaps
}

// Relationship leads from a part to something outside the package.
type Relationship struct {
	// Kind is the last word of its type, such as attachedTemplate or hyperlink.
	Kind   string `json:"kind"`
	Target string `json:"target"`
	Part   string `json:"part"`
}

// CompoundVisitor is given each compound file in a document: a VBA project or an object.
type CompoundVisitor func(part string, file *ole.File)

type reader struct {
	Package
	sheets
	sheetOrder []string
	budget     int64
	targets    map[relationshipKey]target
	programs   []relationshipKey
	moduleName string
	visit      CompoundVisitor
}

func newReader(visit CompoundVisitor) *reader {
	p := &reader{budget: maxExpanded, targets: map[relationshipKey]target{}, visit: visit}
	p.Book = &workbook.Book{}
	p.sheets = sheets{binary: workbook.NewXLSB(p.Book), isMacro: map[string]bool{}}
	return p
}

// Read reads a package.
func Read(r io.ReaderAt, size int64, visit CompoundVisitor) *Package {
	p := newReader(visit)
	err := archive.Walk("zip", r, size, nil, func(entry archive.Entry) error {
		p.Parts++
		if p.Parts > maxParts || p.budget < 0 {
			return fmt.Errorf("its parts are %w of %d, or of %d MiB", archive.ErrLimit, maxParts, maxExpanded>>20)
		}
		name := partName(entry.Name)
		if strings.Contains(name, "/embeddings/") || strings.Contains(name, "/activex/") && strings.HasSuffix(name, ".bin") {
			p.Embedded = append(p.Embedded, entry.Name)
		}
		var data []byte
		if _, err := entry.Extract(func(content io.Reader) (err error) { data, err = p.load(name, content); return err }); err != nil {
			p.Unread.Merge("a part could not be read: ", coverage.Gaps{archive.GapOf(err)})
		}
		if len(data) > 0 {
			p.part(entry.Name, data)
		}
		return nil
	})
	if err != nil {
		p.Unread.Put(archive.GapOf(err))
	}
	p.readCells(r, size)
	for _, key := range p.programs {
		p.add(&p.Programs, p.targets[key].part)
	}
	return &p.Package
}

// load skips media, and sheets and their strings, which are most of a large package.
func (p *reader) load(name string, content io.Reader) ([]byte, error) {
	head, err := io.ReadAll(io.LimitReader(content, headLen))
	if err != nil {
		return nil, err
	}
	start := script.Text(head)
	var root string
	if isXML(start) {
		root = rootOf(start)
	}
	if isSheet, err := p.noteSheet(name, root, head, content); isSheet {
		p.sheetOrder = append(p.sheetOrder, name)
		return nil, err
	}
	if root == "sst" {
		p.stringsPart = name
		return nil, nil
	}
	if !isXML(start) && !bytes.HasPrefix(head, []byte(ole.Signature)) && !workbook.IsBinaryPart(head) {
		return nil, nil
	}
	data, err := io.ReadAll(io.MultiReader(bytes.NewReader(head), io.LimitReader(content, maxPart)))
	p.budget -= int64(len(data))
	if len(data) >= maxPart {
		err = fmt.Errorf("it is %w of %d MiB", archive.ErrLimit, maxPart>>20)
	}
	return data, err
}

// activeWords are in any part that parse has something to take from.
var activeWords = []string{"instrText", "fldSimple", "ppaction://program", "xlink:href"}

func (p *reader) part(name string, data []byte) {
	if bytes.HasPrefix(data, []byte(ole.Signature)) {
		p.compound(name, data)
		return
	}
	if workbook.IsBinaryPart(data) {
		listed := len(p.binary.SheetIDs)
		p.binary.ReadPart(data)
		if len(p.binary.SheetIDs) > listed {
			p.workbookPart = partName(name)
		}
		return
	}
	source := script.Text(data)
	switch root := rootOf(source); {
	case root == "worksheet" || root == "macrosheet": // behind more blank space than its head holds
		p.isMacro[partName(name)], p.hasLinks = root == "macrosheet", true
		p.sheetOrder = append(p.sheetOrder, partName(name))
	case root == "sst":
		p.stringsPart = partName(name)
	case slices.Contains([]string{"Relationships", "workbook", "externalLink", "connections", "module", "document-content"}, root),
		slices.ContainsFunc(activeWords, func(word string) bool { return strings.Contains(source, word) }):
		p.parse(name, source)
	}
}

func (p *reader) compound(name string, data []byte) {
	if file, err := ole.Open(bytes.NewReader(data), int64(len(data))); err == nil {
		p.visit(name, file)
	} else {
		p.Unread.Add(coverage.CutOff, "a compound file in it could not be read: %v", err)
	}
}
