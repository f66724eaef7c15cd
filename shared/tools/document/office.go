package document

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tribunal/shared/code/effect"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/ole"
	"tribunal/shared/formats/ooxml"
	"tribunal/shared/text"
	"tribunal/shared/text/lazy"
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
	// sourceBytes counts the VBA of all the compound files in the document.
	sourceBytes int
}

func officeTool() tools.Tool {
	return tools.New(tools.Spec{
		Name:        "office_info",
		Version:     "3",
		Description: "An Office document's VBA source, Excel 4 macros, DDE, fields, external links and templates, embedded objects and encryption.",
		FileTypes:   []string{"ooxml", "ole"},
	}, readOffice)
}

func readOffice(_ context.Context, file *tools.File, _ tools.NoArgs) (Office, error) {
	r := &officeReader{findings: newFindings(file)}
	if file.FileType == "ooxml" {
		r.readPackage(ooxml.Read(file, file.Size, r.readCompound))
	} else {
		compound, err := ole.Open(file, file.Size)
		if err != nil {
			return Office{}, damaged("compound file", err)
		}
		for _, entry := range listed(compound.Entries[1:]) {
			r.out.Streams = append(r.out.Streams, short(ole.InstallerName(entry.Path)))
		}
		r.readCompound("", compound)
	}
	r.readMacros()
	out := r.out
	out.Effects = r.effects
	out.Facts = r.facts(cmp.Or(file.Description, "An Office document"), cmp.Or(counted(len(out.Macros), "VBA module"), "no VBA source"),
		counted(len(out.MacroSheets), "Excel 4 macro sheet"), counted(len(out.External), "external link"), counted(len(out.Embedded), "embedded object"))
	out.Macros, out.External = listed(out.Macros), listed(out.External)
	out.MacroSheets, out.Fields, out.Embedded = shortened(out.MacroSheets), shortened(out.Fields), shortened(out.Embedded)
	return out, nil
}

func (r *officeReader) readPackage(p *ooxml.Package) {
	r.Miss(p.Unread...)
	r.readWorkbook(p.Workbook)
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
	}
}

func (r *officeReader) readBinaryDocument(file *ole.File) {
	word, book := file.Word(), file.Excel()
	r.readWorkbook(book)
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
	if _, slidesLocked := file.Find("EncryptedSummary"); word.Encrypted || book.Encrypted || slidesLocked {
		r.trait("office.encrypted", "", "Office 97-2003 encryption")
		r.unseen(coverage.Unsupported, "its content has Office 97-2003 encryption, which is not supported")
	}
}

var macroPatterns = sync.OnceValue(func() (p struct{ automatic, process, sheetCall *regexp.Regexp }) {
	p.automatic = regexp.MustCompile(`(?im)^[ \t]*(?:(?:private|public|static)\s+)*(?:sub|function)\s+(auto_?(?:open|close|exec|new|exit)|` +
		`document_?(?:open|close|new|beforeclose)|workbook_(?:open|activate|beforeclose|deactivate)|\w+_(?:painted|painting|layout))\b`)
	p.process = regexp.MustCompile(`(?im)(?:^|[:=]|\bcall|\bthen)[ \t]*(?:vba\.|interaction\.)*shell\$?[ (]+[^=\s].{0,200}|\bmacscript\(.{0,200}`)
	p.sheetCall = regexp.MustCompile(`(?i)\b(?:EXEC|CALL|REGISTER|FWRITE|FWRITELN|EXECUTE)\(.{0,280}`)
	return p
})

// readMacros reads the modules as one text, since one module's constants are another's commands.
func (r *officeReader) readMacros() {
	var all strings.Builder
	for _, module := range r.modules {
		r.out.Macros = append(r.out.Macros, Macro{module.Name, r.show(module.Source)})
		r.trait("office.macro", "", module.Name)
		all.WriteString(module.Source + "\n")
	}
	source := all.String()
	for _, match := range macroPatterns().automatic.FindAllStringSubmatch(source, maxValues) {
		r.trait("office.macro_runs_automatically", "VBA", match[1])
	}
	r.traitOf("office.macro_starts_process", "VBA", macroPatterns().process.FindAllString(source, maxValues)...)
	r.out.Decoded = r.layers(r.out.Decoded, r.readCode(source, "vbscript", "VBA"), "VBA")
	r.sight(source, "VBA")
}

func (r *officeReader) readWorkbook(book ole.Workbook) {
	for _, link := range book.DDE {
		r.readDDE(link)
	}
	if len(book.MacroSheets) == 0 {
		return
	}
	const where = "macro sheet"
	source := strings.Join(slices.Concat(book.Formulas, book.Strings), "\n")
	r.out.MacroSheets, r.out.Formulas = book.MacroSheets, r.show(source)
	r.trait("office.macro_sheet", "", book.MacroSheets...)
	r.traitOf("office.hidden_sheet", "", book.HiddenSheets...)
	r.traitOf("office.macro_sheet_runs_automatically", "", book.AutoNames...)
	r.traitOf("office.macro_sheet_calls_out", where, macroPatterns().sheetCall.FindAllString(source, maxValues)...)
	r.out.Decoded = r.layers(r.out.Decoded, r.readCode(source, "vbscript", where), where)
	r.sight(source, where)
}

// readExternal records something that a document loads or links to, by the kind of its relationship.
func (f *findings) readExternal(kind, target, where string) {
	host := hostOf(target)
	// Companies keep their templates and linked workbooks on these.
	isShared := site(host) == "sharepoint.com" || host == "d.docs.live.net"
	switch {
	case kind == "hyperlink" || isHandler(target) && kind != "oleObject":
		f.readLink(target, where)
		return
	case !isRemote(target) && !isHandler(target):
		return
	case kind == "attachedTemplate" && !isShared:
		f.trait("office.remote_template", where, target)
	case slices.Contains([]string{"oleObject", "frame", "subDocument", "aFChunk"}, kind) && !isShared:
		f.trait("office.remote_object", where, target)
	case isShare(target):
		f.trait("link.to_remote_share", where, target)
	default:
		f.trait("office.remote_content", where, target)
	}
	f.sight(strings.TrimRight(target, "!"), where)
}

// readFields reads the instructions of Word's fields, in any of its formats.
func (f *findings) readFields(instructions []string) {
	for _, instruction := range instructions {
		instruction = expandQuotes(instruction)
		name, arguments, _ := strings.Cut(instruction, " ")
		target := strings.TrimSpace(arguments)
		if quoted := strings.Split(arguments, `"`); len(quoted) > 2 {
			target = strings.ReplaceAll(quoted[1], `\\`, `\`)
		}
		switch name = strings.ToUpper(name); {
		case name == "HYPERLINK":
			f.readExternal("hyperlink", target, "field")
		case name == "INCLUDEPICTURE", name == "INCLUDETEXT", name == "LINK":
			f.readExternal("image", target, "field")
		case slices.ContainsFunc(strings.Fields(strings.ToUpper(instruction)), func(word string) bool { return word == "DDE" || word == "DDEAUTO" }):
			if !slices.Contains([]string{"XE", "TC", "ADDIN", "REF"}, name) {
				f.readDDE(instruction)
			}
		}
	}
}

var quoteField = lazy.Regexp(`(?i)QUOTE(?:\s+\d{1,3}\b){2,}`)

// expandQuotes decodes QUOTE fields, which spell text as character codes.
func expandQuotes(instruction string) string {
	return quoteField().ReplaceAllStringFunc(instruction, func(field string) string {
		var spelt []rune
		for _, code := range strings.Fields(field)[1:] {
			number, _ := strconv.Atoi(code)
			spelt = append(spelt, rune(number))
		}
		return string(spelt)
	})
}

func (f *findings) readDDE(link string) {
	id, lower := "office.dde", text.Lower(link)
	for _, program := range strings.Fields("cmd powershell pwsh mshta regsvr32 rundll32 certutil wscript cscript msiexec wmic .exe") {
		if strings.Contains(lower, program) {
			id = "office.dde_command"
		}
	}
	f.trait(id, "", link)
	f.trait(id, "", f.sight(link, "DDE")...)
	f.readCode(strings.Replace(link, "|", " ", 1), "", "DDE")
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
