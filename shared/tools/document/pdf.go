package document

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/pdf"
	"tribunal/shared/text"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

// PDF is the output of `pdf_info`.
type PDF struct {
	tools.Facts
	Version     string          `json:"version,omitempty"`
	Title       string          `json:"title,omitempty"`
	Author      string          `json:"author,omitempty"`
	Producer    string          `json:"producer,omitempty"`
	Pages       int             `json:"pages"`
	Objects     int             `json:"objects"`
	Actions     []PDFAction     `json:"actions,omitempty"`
	Decoded     []Layer         `json:"decoded,omitempty"`
	Effects     []effect.Effect `json:"effects,omitempty"`
	Attachments []Attachment    `json:"attachments,omitempty"`
	Links       []string        `json:"links_not_visited,omitempty"`
}

// PDFAction is an action other than a link.
type PDFAction struct {
	Kind   string `json:"kind"`
	Object int    `json:"object"`
	Target string `json:"target"`
}

func pdfTool() tools.Tool {
	return tools.New(tools.Spec{
		Name:        "pdf_info",
		Version:     "3",
		Description: "A PDF's actions, JavaScript, attachments and links, also from object streams and from damaged or encrypted files.",
		FileTypes:   []string{"pdf"},
		Uses:        []tools.Source{tools.Passwords},
	}, readPDF)
}

func readPDF(_ context.Context, file *tools.File, _ tools.NoArgs) (PDF, error) {
	f := newFindings(file)
	document := pdf.Parse(f.load(file, pdf.MaxSize), slices.Concat(file.Passwords, archive.CustomaryPasswords()))
	f.readPDFStructure(document)
	out := PDF{
		Version: short(document.Version), Title: short(document.Title), Author: short(document.Author), Producer: short(document.Producer),
		Pages: document.Pages, Objects: document.Objects,
	}
	var code strings.Builder
	for _, action := range document.Actions {
		where := fmt.Sprintf("object %d", action.Object)
		if action.Kind == "URI" {
			out.Links = append(out.Links, action.Target)
			continue
		}
		if len(out.Actions) < maxListed {
			out.Actions = append(out.Actions, PDFAction{action.Kind, action.Object, f.show(action.Target)})
		}
		if f.readPDFAction(action, where); action.Kind == "JavaScript" || action.Kind == "Launch" {
			code.WriteString(action.Target + "\n")
		}
	}
	decoding := f.readCode(code.String(), "javascript", "action")
	f.readPDFScript(code.String())
	for _, layer := range decoding.Layers {
		f.readPDFScript(layer.Text)
	}
	f.sight(code.String(), "action")
	for _, link := range out.Links {
		f.readLink(link, "link")
	}
	for _, attachment := range listed(document.Attachments) {
		out.Attachments = append(out.Attachments, describeAttachment(attachment.Name, attachment.Data))
		f.trait("pdf.attachment", "", attachment.Name)
	}
	out.Decoded = f.layers(nil, decoding, "action")
	out.Effects = f.effects
	out.Facts = f.facts(cmp.Or(when(document.Locked, "A locked PDF"), "A PDF"), counted(out.Pages, "page"),
		counted(len(document.Actions)-len(out.Links), "action"), counted(len(out.Links), "unvisited link"), counted(len(document.Attachments), "attachment"))
	out.Links = shortened(out.Links)
	return out, nil
}

func (f *findings) readPDFStructure(document *pdf.Document) {
	f.anomalies(document.Anomalies...)
	f.Miss(document.Unread...)
	if document.Locked {
		f.Miss(archive.GapOf(archive.ErrLocked))
	}
	f.traitOf("pdf.escaped_names", "", document.EscapedNames...)
	f.traitOf("pdf.encrypted", "", when(document.Encrypted, "/Encrypt"))
	f.traitOf("pdf.xfa_form", "", when(document.HasXFA, "/XFA"))
	f.traitOf("pdf.rich_media", "", when(document.HasRichMedia, "/RichMediaContent"))
	f.traitOf("pdf.action_on_open", "", document.OnOpen...)
}

func (f *findings) readPDFAction(action pdf.Action, where string) {
	switch lower := text.Lower(action.Target); {
	case action.Kind == "JavaScript":
		f.trait("pdf.javascript", where, printable.Clip(action.Target, 120))
	case isShare(action.Target):
		f.readLink(action.Target, where)
	case action.Kind == "Launch" && strings.Count(lower, " ") < 4 && slices.ContainsFunc([]string{".pdf", ".html", ".htm", ".txt", ".mp4", ".avi"},
		func(extension string) bool { return strings.HasSuffix(lower, extension) }) && !strings.Contains(lower, "cmd") && !strings.Contains(lower, ".exe"):
		f.trait("pdf.opens_other_document", where, action.Target)
	case action.Kind == "Launch":
		f.trait("pdf.launch_action", where, append([]string{action.Target}, f.sight(action.Target, where)...)...)
	case action.Kind == "SubmitForm" && isRemote(action.Target):
		f.trait("pdf.submits_form", where, action.Target)
		f.sight(action.Target, where)
	}
}

func (f *findings) readPDFScript(code string) {
	lower := text.Lower(code)
	for _, word := range []string{"collab.collectemailinfo", "collab.geticon", "media.newplayer", "spell.customdictionaryopen", `util.printf("%45000`, "%u9090%u9090", "%u0c0c%u0c0c"} {
		if at := strings.Index(lower, word); at >= 0 {
			f.trait("pdf.exploit_pattern", "JavaScript", code[at:at+len(word)])
		}
	}
	if at := strings.Index(lower, "exportdataobject"); at >= 0 && strings.Contains(lower, "nlaunch") {
		f.trait("pdf.opens_attachment", "JavaScript", printable.Clip(code[at:], 120))
	}
}
