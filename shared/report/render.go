package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	htmltemplate "html/template"
	"math"
	"reflect"
	"strings"
	"sync"
	texttemplate "text/template"
	"text/template/parse"

	"tribunal/shared/report/finished"
	"tribunal/shared/text/escape"
	"tribunal/shared/text/printable"
)

// maxText is the most bytes of one text that people are shown. report.json has all of it.
const maxText = 8 << 10

var (
	//go:embed templates/*.md templates/*.html
	templates embed.FS
	//go:embed templates/report.css
	styleSheet string
	//go:embed templates/report.js
	script string
)

func sharedFuncs() texttemplate.FuncMap {
	return texttemplate.FuncMap{
		"words": words, "count": count, "grouped": grouped, "bytes": byteSize, "percent": percent, "moment": moment, "sentence": sentence,
		"describe": describe, "join": strings.Join, "lower": strings.ToLower, "next": func(i int) int { return i + 1 },
	}
}

// guard ends every action that prints with a call of "show", so that a template cannot forget to make text inert.
func guard(node parse.Node) {
	switch n := node.(type) {
	case *parse.ListNode:
		if n != nil {
			for _, child := range n.Nodes {
				guard(child)
			}
		}
	case *parse.ActionNode:
		if len(n.Pipe.Decl) == 0 {
			n.Pipe.Cmds = append(n.Pipe.Cmds, &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier("show")}})
		}
	case *parse.IfNode:
		guard(&n.BranchNode)
	case *parse.RangeNode:
		guard(&n.BranchNode)
	case *parse.WithNode:
		guard(&n.BranchNode)
	case *parse.BranchNode:
		guard(n.List)
		guard(n.ElseList)
	}
}

// shower escapes every kind of string but those that code has vouched for by their type.
func shower(escape func(string) string) func(any) any {
	return func(value any) any {
		switch value.(type) {
		case markdown, htmltemplate.CSS, htmltemplate.JS, htmltemplate.HTMLAttr:
			return value
		}
		if v := reflect.Indirect(reflect.ValueOf(value)); v.Kind() == reflect.String {
			return escape(printable.Clip(v.String(), maxText))
		}
		return value
	}
}

// markdown is text that is already escaped.
type markdown string

// code sets a value in a code span, unless it holds something that could end the span or the cell.
func code(value string) markdown {
	value = printable.Clip(value, maxText)
	if shown := escape.Text(value); strings.TrimSpace(shown) != "" && !strings.ContainsAny(shown, "`|<") && !strings.Contains(shown, "](") {
		return markdown("`" + shown + "`")
	}
	return markdown(escape.Markdown(value))
}

var markdownTemplate = sync.OnceValue(func() *texttemplate.Template {
	t := texttemplate.Must(texttemplate.New("report.md").Funcs(sharedFuncs()).Funcs(texttemplate.FuncMap{
		"show": shower(escape.Markdown), "code": code, "indent": func(depth int) markdown { return markdown(strings.Repeat("  ", depth)) },
	}).ParseFS(templates, "templates/*.md"))
	for _, part := range t.Templates() {
		guard(part.Root)
	}
	return t
})

func renderMarkdown(r *Report) ([]byte, error) {
	var text bytes.Buffer
	if err := markdownTemplate().Execute(&text, r); err != nil {
		return nil, err
	}
	// The template is generous with blank lines, and one is enough.
	var out []byte
	for line := range bytes.Lines(text.Bytes()) {
		if line = bytes.TrimRight(line, " \n"); len(line) > 0 || len(out) > 0 && !bytes.HasSuffix(out, []byte("\n\n")) {
			out = append(append(out, line...), '\n')
		}
	}
	return append(bytes.TrimRight(out, "\n"), '\n'), nil
}

var pageTemplate = sync.OnceValue(func() *htmltemplate.Template {
	t := htmltemplate.Must(htmltemplate.New("report.html").Funcs(sharedFuncs()).Funcs(htmltemplate.FuncMap{
		"show": shower(escape.Text), "meter": meter, "tone": tone,
	}).ParseFS(templates, "templates/*.html"))
	for _, part := range t.Templates() {
		guard(part.Tree.Root)
	}
	return t
})

// tone is the style sheet's class for a basis.
func tone(basis string) string {
	switch basis {
	case finished.Observed:
		return "observed"
	case finished.ReadFromFile, finished.UsedByCode, finished.InConfiguration:
		return "static"
	}
	return "inferred"
}

// meter is the length of a share's bar, in percent.
func meter(share *float64) float64 {
	if share == nil || *share < 0 || *share > 1 {
		return 0
	}
	return math.Round(*share * 100)
}

type page struct {
	*Report
	Viewer viewer
	Policy htmltemplate.HTMLAttr
	Style  htmltemplate.CSS
	Script htmltemplate.JS
}

// Policy is the page's content security policy: its own style and script, and nothing else.
// A server that sends a policy of its own with the page must allow as much.
func Policy() string {
	source := func(text string) string {
		digest := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
	}
	return "default-src 'none'; style-src " + source(styleSheet) + "; script-src " + source(script) + "; img-src data:; base-uri 'none'; form-action 'none'"
}

func renderPage(r *Report, v viewer) ([]byte, error) {
	var text bytes.Buffer
	policy := htmltemplate.HTMLAttr(`content="` + Policy() + `"`)
	err := pageTemplate().Execute(&text, page{r, v, policy, htmltemplate.CSS(styleSheet), htmltemplate.JS(script)})
	return text.Bytes(), err
}
