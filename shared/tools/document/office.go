package document

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret/basic"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/formats/ole"
	"tribunal/shared/formats/ooxml"
	"tribunal/shared/formats/script"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

// Office is the output of `office_info`.
type Office struct {
	tools.Facts
	Macros      []Macro              `json:"macros,omitempty"`
	MacroSheets []string             `json:"macro_sheets,omitempty"`
	Formulas    string               `json:"macro_formulas,omitempty"`
	Decoded     []Layer              `json:"decoded,omitempty"`
	Effects     []effect.Effect      `json:"effects,omitempty"`
	Fields      []string             `json:"fields,omitempty"`
	External    []ooxml.Relationship `json:"external_links,omitempty"`
	Embedded    []string             `json:"embedded_objects,omitempty"`
	Streams     []string             `json:"streams,omitempty"`
}

// Macro is a VBA module that has code.
type Macro struct {
	Name   string `json:"name"`
	Source string `json:"source"`
}

type officeReader struct {
	findings
	out     Office
	modules []ole.Module
	// compiled holds the compiled form of the modules whose source says something else.
	compiled []ole.Module
	// sourceBytes counts the VBA of all the compound files in the document.
	sourceBytes int
}

func officeTool() tools.Tool {
	return tools.New(tools.Spec{
		Name:    "office_info",
		Version: "3",
		Description: "An Office or OpenDocument file's macros (also compiled VBA that differs from its source), Excel 4 macros, DDE, fields, " +
			"external links, link formulas, data connections, templates, embedded objects and encryption.",
		FileTypes: []string{"ooxml", "ole"},
		Subtypes:  []string{"opendocument", filetype.OfficeXML},
		Uses:      []tools.Source{tools.Passwords},
	}, readOffice)
}

func readOffice(_ context.Context, file *tools.File, _ tools.NoArgs) (Office, error) {
	r := &officeReader{findings: newFindings(file)}
	switch file.FileType {
	case "ole":
		if err := r.readOwnCompound(file); err != nil {
			return Office{}, err
		}
	case "xml":
		r.readPackage(ooxml.ReadFlat(script.Text(r.load(file, ooxml.MaxFlat)), r.readCompound))
	default:
		r.readPackage(ooxml.Read(file, file.Size, r.readCompound))
	}
	r.readMacros(r.modules, "VBA")
	if len(r.compiled) > 0 {
		r.readMacros(r.compiled, "compiled VBA")
	}
	out := r.out
	out.Effects = r.effects
	out.Facts = r.facts(cmp.Or(file.Description, "An Office document"), cmp.Or(counted(len(out.Macros), "VBA module"), "no VBA source"),
		counted(len(out.MacroSheets), "Excel 4 macro sheet"), counted(len(out.External), "external link"), counted(len(out.Embedded), "embedded object"))
	out.Macros, out.External = listed(out.Macros), listed(out.External)
	out.MacroSheets, out.Fields, out.Embedded = shortened(out.MacroSheets), shortened(out.Fields), shortened(out.Embedded)
	return out, nil
}

func (r *officeReader) readOwnCompound(file *tools.File) error {
	compound, err := ole.Open(file, file.Size)
	if err != nil {
		return damaged("compound file", err)
	}
	for _, entry := range listed(compound.Entries[1:]) {
		r.out.Streams = append(r.out.Streams, short(ole.InstallerName(entry.Path)))
	}
	if len(compound.Locked()) > 0 {
		r.trait("office.encrypted", "", "Office 97-2003 encryption")
		if _, err := compound.Unlock(slices.Concat(file.Passwords, archive.CustomaryPasswords())); err != nil {
			r.Miss(archive.GapOf(UnlockError(err)))
		}
	}
	r.readCompound("", compound)
	return nil
}

// UnlockError says why a document could not be decrypted, as an archive's reader would.
func UnlockError(err error) error {
	if errors.Is(err, ole.ErrLocked) {
		return archive.ErrLocked
	}
	return fmt.Errorf("its kind of encryption is %w", archive.ErrUnsupported)
}

func (r *officeReader) readPackage(p *ooxml.Package) {
	r.Miss(p.Unread...)
	r.readWorkbook(p.Book)
	for _, macro := range p.Macros {
		r.modules = append(r.modules, ole.Module{Name: macro.Name, Source: macro.Source})
	}
	r.traitOf("office.macro_runs_automatically", "event", p.Automatic...)
	for _, command := range p.Programs {
		if plain, err := url.PathUnescape(command); err == nil {
			command = plain
		}
		r.trait("office.slide_runs_program", "", command)
		r.readCommandLine(command, "slide action")
	}
	r.out.Fields, r.out.Embedded = p.Fields, append(r.out.Embedded, p.Embedded...)
	r.readFields(p.Fields)
	r.traitOf("office.embedded_object", "", p.Embedded...)
	for _, link := range p.External {
		r.external(link)
	}
}

func (r *officeReader) external(link ooxml.Relationship) {
	r.readExternal(link.Kind, link.Target, link.Part)
	r.out.External = append(r.out.External, ooxml.Relationship{Kind: short(link.Kind), Target: printable.Clip(link.Target, 2000), Part: short(link.Part)})
}

// readCompound reads the document itself, or a part of a package. Embedded documents are unpack's children.
func (r *officeReader) readCompound(part string, file *ole.File) {
	r.addModules(file)
	for _, object := range file.Packages() {
		r.out.Embedded = append(r.out.Embedded, object.Name)
		r.trait("office.packaged_file", part, object.Name, object.Source)
	}
	for _, address := range file.Links() {
		r.external(ooxml.Relationship{Kind: "oleObject", Target: address, Part: part})
	}
	for _, equation := range file.Equations() {
		r.readEquation(equation, part)
	}
	if part == "" {
		r.readBinaryDocument(file)
	}
	r.anomalies(file.Anomalies...)
	r.Miss(file.Unread...)
}

func (r *officeReader) addModules(file *ole.File) {
	if r.sourceBytes > ole.MaxSource {
		r.unseen(coverage.Limit, "its macros are past the limit of %d MiB", ole.MaxSource>>20)
		return
	}
	for _, module := range file.Modules() {
		if module.Source != "" {
			r.modules, r.sourceBytes = append(r.modules, module), r.sourceBytes+len(module.Source)
		}
		if code := module.Compiled.Code; code != "" {
			r.compiled, r.sourceBytes = append(r.compiled, ole.Module{Name: module.Name + " (compiled)", Source: code}), r.sourceBytes+len(code)
			r.traitOf("office.macro_source_replaced", "", when(module.Compiled.IsForeign, module.Name))
		}
	}
}

func (r *officeReader) readBinaryDocument(file *ole.File) {
	word, book := file.Word(), file.Excel()
	r.readWorkbook(book)
	for _, address := range file.Hyperlinks() {
		r.external(ooxml.Relationship{Kind: "hyperlink", Target: address})
	}
	r.out.Fields = word.Fields
	r.readFields(word.Fields)
	if hostOf(word.Template) != "" {
		r.external(ooxml.Relationship{Kind: "attachedTemplate", Target: word.Template})
	}
	for _, object := range file.SlideObjects() {
		r.out.Embedded = append(r.out.Embedded, object.Name)
		if inner, err := ole.Open(bytes.NewReader(object.Data), int64(len(object.Data))); err == nil {
			r.readCompound(object.Name, inner)
		}
	}
	for _, entry := range file.Entries {
		if !entry.IsStream && (entry.Folder() == "ObjectPool/" || strings.HasPrefix(entry.Path, "MBD") && entry.Folder() == "") {
			r.out.Embedded = append(r.out.Embedded, entry.Path)
			r.trait("office.embedded_object", "", strings.TrimSpace(entry.Path+" "+entry.Class))
		}
	}
	if file.HasEncryptedPackage() {
		// unpack decrypts it, or says that it is locked.
		r.trait("office.encrypted", "", "EncryptedPackage")
	}
}

var macroPatterns = sync.OnceValue(func() (p struct{ automatic, process *regexp.Regexp }) {
	p.automatic = regexp.MustCompile(`(?im)^[ \t]*(?:(?:private|public|static)\s+)*(?:sub|function)\s+(auto_?(?:open|close|exec|new|exit)|` +
		`document_?(?:open|close|new|beforeclose)|workbook_(?:open|activate|beforeclose|deactivate)|\w+_(?:painted|painting|layout))\b`)
	p.process = regexp.MustCompile(`(?im)(?:^|[:=]|\bcall|\bthen)[ \t]*(?:vba\.|interaction\.)*shell\$?[ (]+[^=\s].{0,200}|\bmacscript\(.{0,200}`)
	return p
})

// readMacros reads the modules as one text, since one module's constants are another's commands.
func (r *officeReader) readMacros(modules []ole.Module, where string) {
	var all strings.Builder
	for _, module := range modules {
		r.out.Macros = append(r.out.Macros, Macro{module.Name, r.show(module.Source)})
		r.trait("office.macro", "", module.Name)
		all.WriteString(basic.ModuleHeader(module.Name) + module.Source + "\n")
	}
	source := all.String()
	for _, match := range macroPatterns().automatic.FindAllStringSubmatch(source, maxValues) {
		r.trait("office.macro_runs_automatically", where, match[1])
	}
	r.traitOf("office.macro_starts_process", where, macroPatterns().process.FindAllString(source, maxValues)...)
	r.out.Decoded = r.layers(r.out.Decoded, r.readCode(source, "vbscript", where), where)
	r.sight(source, where)
}

func (f *findings) readEquation(data []byte, where string) {
	if f.trait("office.equation_object", where); ole.MalformedEquation(data) {
		words := printableRuns(data)
		f.trait("office.malformed_equation", where, append(words, fmt.Sprintf("%d bytes", len(data)))...)
		f.readCode(strings.Join(words, "\n"), "", where)
		f.sight(strings.Join(words, "\n"), where)
	}
}

func printableRuns(data []byte) (runs []string) {
	for run := range strings.FieldsFuncSeq(string(data[:min(len(data), 64<<10)]), func(r rune) bool { return r < ' ' || r > '~' }) {
		if len(run) >= 12 {
			runs = append(runs, run)
		}
	}
	return runs
}
