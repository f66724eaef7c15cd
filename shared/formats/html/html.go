// Package html reads what an HTML or SVG document links to, asks for and runs. Nothing is fetched or run.
package html

import (
	"cmp"
	"strings"

	"tribunal/shared/text/lazy"

	"golang.org/x/net/html"
)

const (
	maxItems    = 200_000
	maxLinkText = 512
	maxElements = 10_000
)

// Document is the active content of a page.
type Document struct {
	Title string
	// Text is what a reader sees, and then what is hidden within its lines.
	Text  string
	Links []Link
	Forms []Form
	// Scripts holds inline code: script elements, event handlers and javascript: addresses.
	Scripts       []string
	ScriptSources []string
	// VBScripts holds those of the script elements that are in VBScript.
	VBScripts []string
	// Elements holds the text of each element that has an id, from where a script can fetch it.
	Elements map[string]Element
	Frames   []string
	// HiddenFrames holds those frames that are loaded and cannot be seen.
	HiddenFrames []string
	Images       []string
	// Fields holds the names and hints of the fields that a reader can fill in.
	Fields []string
	// Downloads holds the file names that links offer to save.
	Downloads []string
	Refresh   string
	// AsksPassword is set by a password field, in a form or not.
	AsksPassword bool
	// Prefilled is a mail address that a field already holds.
	Prefilled     string
	IsApplication bool
	HasVBScript   bool
	// Cut is set when a list reached its limit.
	Cut bool
}

// Element is an element's attributes, and the text up to its first child.
type Element struct {
	Attributes map[string]string
	Text       string
}

// Link is an anchor.
type Link struct{ Target, Text string }

// Form is a form with the address that it is sent to.
type Form struct {
	Action       string `json:"action"`
	AsksPassword bool   `json:"asks_password,omitempty"`
}

type parser struct {
	Document
	text       words
	inside     string
	base       string
	insideID   string
	inVBScript bool
	inLink     bool
	inSVG      bool
	inNoScript bool
	// styledLate is set when a style sheet may hide text that came before it.
	styledLate bool
}

// Parse reads tokens and builds no tree, so that nesting costs nothing.
func Parse(source string) *Document {
	p := parse(source, roomless{})
	if p.styledLate {
		p = parse(source, p.text.roomless)
	}
	p.Text = p.text.String()
	p.resolve(p.base)
	return &p.Document
}

func parse(source string, known roomless) *parser {
	p := &parser{Document: Document{Elements: map[string]Element{}}, text: words{roomless: known}}
	tokens := html.NewTokenizer(strings.NewReader(source))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		token := tokens.Token()
		name := token.Data
		if kind != html.TextToken && name != "hta:application" {
			name = name[strings.IndexByte(name, ':')+1:]
		}
		switch kind {
		case html.TextToken:
			p.characters(token.Data)
		case html.StartTagToken, html.SelfClosingTagToken:
			// In SVG these hold markup, and a closed tag holds nothing.
			if name == "noscript" || p.inSVG && (name != "script" || kind == html.SelfClosingTagToken) {
				tokens.NextIsNotRawText()
			}
			tokens.AllowCDATA(p.inSVG)
			p.text.open(name, token.Attr)
			p.open(name, token.Attr)
		case html.EndTagToken:
			p.insideID = ""
			p.inside, p.inLink = "", p.inLink && name != "a"
			p.inNoScript = p.inNoScript && name != "noscript"
			p.text.close(name)
		}
	}
	return p
}

func add[T any](p *parser, list *[]T, item T) {
	if len(*list) == maxItems {
		p.Cut = true
		return
	}
	*list = append(*list, item)
}

func (p *parser) characters(data string) {
	if element, ok := p.Elements[p.insideID]; ok && element.Text == "" {
		element.Text = data
		p.Elements[p.insideID] = element
	}
	switch p.inside {
	case "script":
		if p.inSVG {
			data = html.UnescapeString(data)
		}
		add(p, &p.Scripts, data)
		if p.inVBScript {
			add(p, &p.VBScripts, data)
		}
	case "title":
		p.Title = cmp.Or(p.Title, strings.TrimSpace(data))
	case "style":
		known := len(p.text.roomless)
		p.text.roomless.learn(data)
		p.styledLate = p.styledLate || p.text.metInline && len(p.text.roomless) > known
	default:
		p.text.write(data)
		if last := len(p.Links) - 1; p.inLink && len(p.Links[last].Text) < maxLinkText {
			p.Links[last].Text += data[:min(len(data), maxLinkText)]
		}
	}
}

func (p *parser) open(name string, attributes []html.Attribute) {
	get := func(key string) string {
		for _, attribute := range attributes {
			if attribute.Key == key {
				return strings.TrimSpace(attribute.Val)
			}
		}
		return ""
	}
	for _, attribute := range attributes {
		scheme, code, _ := strings.Cut(attribute.Val, ":")
		if strings.HasPrefix(attribute.Key, "on") {
			add(p, &p.Scripts, attribute.Val)
		} else if strings.EqualFold(strings.TrimSpace(scheme), "javascript") {
			add(p, &p.Scripts, code)
		}
	}
	p.inside = name
	p.keepElement(get("id"), attributes)
	address := cmp.Or(get("href"), get("xlink:href"), get("src"), get("data"))
	switch name {
	case "base":
		p.base = cmp.Or(p.base, get("href"))
	case "svg":
		p.inSVG = true
	case "noscript":
		p.inNoScript = true
	case "img":
		add(p, &p.Images, address)
	case "hta:application":
		p.IsApplication = true
	case "a", "area":
		if p.inLink = address != "" && name == "a"; address != "" {
			add(p, &p.Links, Link{Target: address})
		}
		if file := get("download"); file != "" {
			add(p, &p.Downloads, file)
		}
	case "script":
		p.inVBScript = strings.Contains(strings.ToLower(get("language")+get("type")), "vbs")
		p.HasVBScript = p.HasVBScript || p.inVBScript
		if address != "" {
			add(p, &p.ScriptSources, address)
		}
	case "iframe", "frame", "embed", "object":
		if address != "" {
			add(p, &p.Frames, address)
		}
		// Visitor counters hide a frame for browsers without script, which no other browser loads.
		if address != "" && !p.inNoScript && isInvisible(attributes) {
			add(p, &p.HiddenFrames, address)
		}
	case "form":
		add(p, &p.Forms, Form{Action: get("action")})
	case "input", "textarea":
		kind := strings.ToLower(get("type"))
		if p.input(kind, get("value")); kind != "hidden" && kind != "submit" {
			add(p, &p.Fields, strings.Join([]string{get("name"), get("id"), get("placeholder"), get("autocomplete")}, " "))
		}
	case "meta":
		if _, target, ok := strings.Cut(get("content"), "="); ok && strings.EqualFold(get("http-equiv"), "refresh") {
			p.Refresh = strings.Trim(target, `'" `)
		}
	}
}

func (p *parser) keepElement(id string, attributes []html.Attribute) {
	p.insideID = ""
	if _, known := p.Elements[id]; known || id == "" || len(p.Elements) == maxElements {
		return
	}
	element := Element{Attributes: map[string]string{}}
	for _, attribute := range attributes {
		element.Attributes[attribute.Key] = attribute.Val
	}
	p.insideID, p.Elements[id] = id, element
}

var invisibleStyle = lazy.Regexp(`(?i);(display:none|visibility:hidden|opacity:0(\.0*)?|(width|height):[0-2](px)?|(left|top):-\d{3,}\w*|hidden:\w*)(!important)?;`)

// isInvisible reads an element's own attributes and style, and no style sheet.
func isInvisible(attributes []html.Attribute) bool {
	style := ";"
	for _, attribute := range attributes {
		switch attribute.Key {
		case "style":
			style += attribute.Val + ";"
		case "width", "height", "hidden":
			style += attribute.Key + ":" + attribute.Val + ";"
		}
	}
	return invisibleStyle().MatchString(strings.Join(strings.Fields(style), ""))
}

func (p *parser) input(kind, content string) {
	if kind == "password" {
		if p.AsksPassword = true; len(p.Forms) > 0 {
			p.Forms[len(p.Forms)-1].AsksPassword = true
		}
	} else if user, host, ok := strings.Cut(content, "@"); ok && user != "" && strings.Contains(host, ".") && !strings.Contains(content, " ") {
		p.Prefilled = content
	}
}

// WithScripts returns the page's source, followed by its code where character references hide that.
func (d *Document) WithScripts(source string) string {
	if !strings.Contains(source, "&#") {
		return source
	}
	return source + "\n" + strings.Join(d.Scripts, "\n")
}
