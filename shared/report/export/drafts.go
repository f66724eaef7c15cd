package export

import (
	"bytes"
	"embed"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"tribunal/shared/report/finished"
)

// The names of the drafts in a bundle. Sigma has one for each log source, which starts with SigmaDrafts.
const (
	YARADraft     = "detections/draft.yar"
	SuricataDraft = "detections/draft.rules"
	MutexDraft    = "detections/draft-mutex.sql"
	SigmaDrafts   = "detections/draft-"
)

//go:embed drafts
var draftFiles embed.FS

var draftTemplates = sync.OnceValue(func() *template.Template {
	// An ASCII Go literal is also a YAML one, and cannot end a comment's line.
	funcs := template.FuncMap{"quote": strconv.QuoteToASCII, "yara": yaraString}
	return template.Must(template.New("").Funcs(funcs).ParseFS(draftFiles, "drafts/*"))
})

// draft is what a template of a rule is given.
type draft[Body any] struct {
	RunID, SHA256, Date, Verdict, Marking, Authorship string
	Body                                              Body
}

// Drafts returns the rules that the published indicators and the recovered code allow, by name.
func Drafts(d finished.Run) (map[string][]byte, error) {
	files := map[string][]byte{}
	rule, err := yaraDraft(d)
	if err != nil {
		return nil, fmt.Errorf("trying the YARA draft on the sample: %w", err)
	}
	if rule.Condition != "" {
		if files[YARADraft], err = render(d, "yara.tmpl", rule); err != nil {
			return nil, err
		}
	}
	for _, rule := range sigmaRules(d) {
		if files[SigmaDrafts+rule.Name+".yml"], err = render(d, "sigma.tmpl", rule); err != nil {
			return nil, err
		}
	}
	if names := mutexNames(d); len(names) > 0 {
		if files[MutexDraft], err = render(d, "mutex.tmpl", names); err != nil {
			return nil, err
		}
	}
	if alerts := suricataAlerts(d); len(alerts) > 0 {
		files[SuricataDraft], err = render(d, "suricata.tmpl", alerts)
	}
	return files, err
}

func render[Body any](d finished.Run, name string, body Body) ([]byte, error) {
	var text bytes.Buffer
	err := draftTemplates().ExecuteTemplate(&text, name, draft[Body]{
		d.Summary.RunID, d.Summary.Sample.SHA256, d.Summary.Finished.UTC().Format("2006-01-02"), d.Verdict.Name(), d.Marking(), d.Authorship(), body,
	})
	return text.Bytes(), err
}

// escapeBytes writes each byte that is special, or is not printable ASCII, in a format such as `\x%02x`.
func escapeBytes(text, special, format string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || strings.IndexByte(special, b) >= 0 {
			fmt.Fprintf(&out, format, b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}
