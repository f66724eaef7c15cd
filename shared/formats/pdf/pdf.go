// Package pdf reads the actions, scripts, links, attachments, streams and text of a PDF, also of a damaged or encrypted one.
package pdf

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/html"
	"tribunal/shared/formats/script"
)

const (
	// MaxSize is how much of a file callers should read.
	MaxSize    = 256 << 20
	maxActions = 50_000
)

// Document is what a PDF holds.
type Document struct {
	Version                 string
	Title, Author, Producer string
	Pages, Objects          int
	Encrypted, Locked       bool
	// Password is the one that opened the file. It is empty when none was needed.
	Password string
	Actions  []Action
	// OnOpen lists the kinds of action that run without a click.
	OnOpen       []string
	Attachments  []Attachment
	HasXFA       bool
	HasRichMedia bool
	// EscapedNames holds the names of active content that are written with needless # escapes.
	EscapedNames []string
	Anomalies    []string
	Unread       coverage.Gaps
}

// Action is something that a viewer does: URI, JavaScript, Launch, SubmitForm, GoToR, GoToE or ImportData.
type Action struct {
	Kind string
	// Target is the address, the code, or the program with its parameters.
	Target string
	Object int
}

// Attachment is an embedded file.
type Attachment struct {
	Name string
	Data []byte
	// Stored is where the PDF keeps it.
	Stored extent.Extent
}

type reader struct {
	*file
	actions map[[2]string]bool
	// targets holds the scripts and addresses that are among the actions.
	targets map[string]bool
	// base is what relative links are resolved against, if the file says.
	base *url.URL
}

// Parse reads a PDF. The passwords are tried when the empty one does not open it.
func Parse(data []byte, passwords []string) *Document {
	return read(data, passwords).document()
}

func read(data []byte, passwords []string) *reader {
	f := &file{byNumber: map[reference][]int{}, trailer: dictionary{}, values: maxValues, inflated: maxInflated, inflatedLimit: maxInflated}
	f.scanned = 8*len(data) + 2*maxInflated
	f.checkFrame(data)
	f.scan(data)
	f.restoreLastBytes(data)
	if f.unlock(passwords); !f.Locked {
		f.openObjectStreams()
	}
	f.attached = map[*stream]bool{}
	r := &reader{f, map[[2]string]bool{}, map[string]bool{}, f.baseAddress()}
	for _, item := range f.objects {
		r.visit(item.value, item.number)
	}
	for _, item := range f.objects {
		if s, ok := item.value.(*stream); ok && f.name(s.dictionary["Type"]) == "EmbeddedFile" {
			r.attach(fmt.Sprintf("object-%d", item.number), s)
		}
	}
	if info := f.dictionary(f.trailer["Info"]); !f.Locked {
		f.Title, f.Author, f.Producer = f.text(info["Title"]), f.text(info["Author"]), f.text(info["Producer"])
	}
	if f.Objects = len(f.byNumber); f.Objects == 0 {
		f.Unread.Add(coverage.CutOff, "no object could be found in it")
	}
	return r
}

func (f *file) document() *Document {
	document := f.Document // a pointer into f would keep every object, and the data, in memory
	return &document
}

func (f *file) checkFrame(data []byte) {
	header := bytes.Index(data, []byte("%PDF-"))
	if header >= 0 {
		f.Version = strings.TrimSpace(string(data[header+5 : min(header+8, len(data))]))
	}
	if header > 0 {
		note(&f.Anomalies, fmt.Sprintf("%d bytes stand before the header", header))
	}
	offset := -1
	if at := bytes.LastIndex(data, []byte("startxref")); at >= 0 {
		offset = f.integer(f.lexer(data, at+len("startxref")).object(0))
	}
	if offset >= 0 && offset < len(data)-max(header, 0) {
		l := f.lexer(data, offset+max(header, 0))
		if l.accept("xref") || offset == 0 || l.at < len(data) && isDigit(data[l.at]) {
			return
		}
	}
	note(&f.Anomalies, "the cross-reference table is missing or misplaced")
}

// text reads a text string or stream, which is UTF-16 when it starts with a mark.
func (f *file) text(value object) string {
	return strings.ToValidUTF8(script.Text(f.bytes(value)), "\ufffd")
}

// visit looks at every dictionary that an object holds directly. No reference is followed, so none can loop.
func (r *reader) visit(value object, number int) {
	switch typed := value.(type) {
	case array:
		for _, item := range typed {
			r.visit(item, number)
		}
	case *stream:
		r.visit(typed.dictionary, number)
	case dictionary:
		r.structure(typed)
		if !r.Locked {
			r.content(typed, number)
		}
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			r.visit(typed[key], number)
		}
	}
}

func (r *reader) structure(entries dictionary) {
	kind := r.name(entries["Type"])
	if kind == "Pages" && entries["Parent"] == nil {
		r.Pages = r.integer(entries["Count"])
	}
	r.HasRichMedia = r.HasRichMedia || entries["RichMediaContent"] != nil
	r.HasXFA = r.HasXFA || entries["XFA"] != nil
	automatic := array{entries["OpenAction"]}
	if triggers := r.dictionary(entries["AA"]); triggers != nil {
		automatic = append(automatic, triggers["O"], triggers["PO"], triggers["PV"])
	}
	for i := 0; i < len(automatic) && i < maxReferences; i++ {
		action := r.dictionary(automatic[i])
		if kind := r.name(action["S"]); isActive(kind) {
			note(&r.OnOpen, string(kind))
		}
		next := r.list(action["Next"])
		automatic = append(automatic, next[:min(len(next), maxReferences)]...)
	}
	if r.dictionary(entries["Names"])["JavaScript"] != nil {
		note(&r.OnOpen, "JavaScript")
	}
}

func isActive(kind name) bool {
	return slices.Contains([]name{"URI", "JavaScript", "Launch", "SubmitForm", "GoToR", "GoToE", "ImportData"}, kind)
}

func (r *reader) content(entries dictionary, number int) {
	if entries["JS"] != nil {
		for _, code := range r.versions(entries["JS"]) {
			r.act("JavaScript", r.text(code), number)
		}
	}
	switch kind := r.name(entries["S"]); {
	case kind == "URI":
		for _, address := range r.versions(entries["URI"]) {
			r.act(kind, r.text(address), number)
			if whole := r.againstBase(r.text(address)); whole != "" {
				r.act(kind, whole, number)
			}
		}
	case kind != "JavaScript" && isActive(kind):
		windows := r.dictionary(entries["Win"])
		target := cmp.Or(r.fileName(windows["F"]), r.fileName(entries["F"]))
		r.act(kind, target+" "+r.text(windows["P"]), number)
	}
	if files := r.dictionary(entries["EF"]); files != nil {
		for _, version := range append(r.versions(files["F"]), r.versions(files["UF"])...) {
			if s, ok := version.(*stream); ok {
				r.attach(cmp.Or(r.fileName(entries), fmt.Sprintf("object-%d", number)), s)
			}
		}
	}
	for _, packet := range r.list(entries["XFA"]) {
		if s, ok := r.resolve(packet).(*stream); ok {
			for _, code := range html.Parse(r.text(s)).Scripts {
				r.act("JavaScript", code, number)
			}
		}
	}
}

func (f *file) baseAddress() *url.URL {
	const maxBase = 1024 // every relative link repeats it
	for _, root := range f.roots() {
		written := strings.TrimSpace(f.text(f.dictionary(f.dictionary(root)["URI"])["Base"]))
		if len(written) > maxBase {
			f.Unread.Add(coverage.Limit, "the base of its links is past the limit of %d bytes", maxBase)
		} else if base, err := url.Parse(written); err == nil && base.IsAbs() {
			return base
		}
	}
	return nil
}

// againstBase returns where a relative link leads, and nothing for any other.
func (r *reader) againstBase(address string) string {
	if r.base == nil {
		return ""
	}
	link, err := url.Parse(strings.TrimSpace(address))
	if err != nil || link.IsAbs() {
		return ""
	}
	return r.base.ResolveReference(link).String()
}

func (r *reader) fileName(specification object) string {
	if entries := r.dictionary(specification); entries != nil {
		return cmp.Or(r.text(entries["UF"]), r.text(entries["F"]), r.text(entries["DOS"]))
	}
	return r.text(specification)
}

func (r *reader) act(kind name, target string, number int) {
	key := [2]string{string(kind), strings.TrimSpace(target)}
	switch {
	case r.actions[key]:
	case len(r.Actions) == maxActions:
		r.Unread.Add(coverage.Limit, "it has more than the limit of %d actions", maxActions)
	default:
		r.actions[key], r.targets[key[1]] = true, true
		r.Actions = append(r.Actions, Action{key[0], key[1], number})
	}
}

func (r *reader) attach(fileName string, s *stream) {
	if !r.attached[s] && !r.Locked {
		r.attached[s] = true
		r.Attachments = append(r.Attachments, Attachment{fileName, r.decode(s), s.stored()})
	}
}
