package document

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"tribunal/shared/formats/ole"
	"tribunal/shared/formats/rtf"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

const maxExcerpt = 4000

// RichText is the output of `rtf_info`.
type RichText struct {
	tools.Facts
	Objects []RichTextObject `json:"objects,omitempty"`
	Fields  []string         `json:"fields,omitempty"`
	Text    string           `json:"text,omitempty"`
}

// RichTextObject is an embedded or linked object.
type RichTextObject struct {
	Class string `json:"class"`
	Size  int    `json:"size"`
	File  string `json:"file,omitempty"`
	Link  string `json:"link,omitempty"`
}

func rtfTool() tools.Tool {
	return tools.New(tools.Spec{
		Name:        "rtf_info",
		Version:     "3",
		Description: "A Rich Text document's embedded and linked objects, template, fields and text, and signs of exploits.",
		FileTypes:   []string{"rtf"},
	}, func(_ context.Context, file *tools.File, _ tools.NoArgs) (RichText, error) {
		f := newFindings(file)
		document := rtf.Parse(f.load(file, rtf.MaxSize))
		f.Miss(document.Unread...)
		f.anomalies(document.Anomalies...)
		f.anomalies(when(document.Trailing > 0, fmt.Sprintf("%d bytes follow the end of the document", document.Trailing)))
		f.readFields(document.Fields)
		f.readExternal("attachedTemplate", document.Template, "template")
		out := RichText{Fields: shortened(document.Fields), Text: printable.Clip(strings.TrimSpace(document.Text), maxExcerpt)}
		for i, object := range document.Objects {
			f.readRichTextObject(object, fmt.Sprintf("object %d", i+1))
			out.Objects = append(out.Objects, RichTextObject{object.Class, len(object.Data), short(object.Name), short(object.Link)})
		}
		if document.AutoUpdate && len(document.Objects) > 0 {
			f.trait("rtf.object_loads_on_open", "", document.Objects[0].Class)
		}
		if document.Disguises >= manyDisguises {
			f.trait("rtf.disguised_object", "", fmt.Sprintf("%d control words inside object data", document.Disguises))
		}
		f.readConcepts("text", document.Text)
		out.Facts = f.facts("A Rich Text document", counted(len(out.Objects), "object"), counted(len(document.Fields), "field"))
		out.Objects = listed(out.Objects)
		return out, nil
	})
}

func (f *findings) readRichTextObject(object rtf.Object, where string) {
	f.trait("office.embedded_object", where, object.Class)
	f.traitOf("office.packaged_file", where, object.Name, object.Source)
	f.readExternal("oleObject", object.Link, where)
	if file, err := ole.Open(bytes.NewReader(object.Data), int64(len(object.Data))); err == nil {
		for _, equation := range file.Equations() {
			f.readEquation(equation, where)
		}
	} else if strings.EqualFold(object.Class, "equation.3") {
		f.readEquation(object.Data, where)
	}
}
