package document

import (
	"cmp"
	"context"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/unfold"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/html"
	"tribunal/shared/formats/script"
	"tribunal/shared/text"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

// Page is the output of `html_info`.
type Page struct {
	tools.Facts
	Title         string          `json:"title,omitempty"`
	Forms         []html.Form     `json:"forms,omitempty"`
	Script        string          `json:"script,omitempty"`
	Decoded       []Layer         `json:"decoded,omitempty"`
	Effects       []effect.Effect `json:"effects,omitempty"`
	ScriptSources []string        `json:"script_sources,omitempty"`
	Frames        []string        `json:"frames,omitempty"`
	Links         []string        `json:"links_not_visited,omitempty"`
	Text          string          `json:"text,omitempty"`
}

func pageTool() tools.Tool {
	return tools.New(tools.Spec{
		Name:        "html_info",
		Version:     "3",
		Description: "An HTML, HTA or SVG file's scripts and their decoded layers, smuggled files, credential forms, redirects and links.",
		FileTypes:   []string{"html", "svg"},
	}, readPage)
}

func readPage(_ context.Context, file *tools.File, _ tools.NoArgs) (Page, error) {
	f := newFindings(file)
	source, unread := script.Read(file, file.Size)
	f.Miss(unread...)
	page := html.Parse(source)
	out := Page{
		Title: short(page.Title), Script: f.show(strings.Join(page.Scripts, "\n")), ScriptSources: shortened(page.ScriptSources),
		Frames: shortened(page.Frames), Text: printable.Clip(strings.Join(strings.Fields(page.Text[:min(len(page.Text), 1<<20)]), " "), maxExcerpt),
	}
	decoding := f.readMarkup(source, page, "")
	if file.FileType == "svg" && len(page.Scripts) > 0 {
		f.trait("html.script_in_image", "", printable.Clip(strings.TrimSpace(page.Scripts[0]), 120))
	}
	for _, form := range listed(page.Forms) {
		out.Forms = append(out.Forms, html.Form{Action: short(form.Action), AsksPassword: form.AsksPassword})
	}
	for _, link := range page.Links {
		if hostOf(link.Target) != "" || isHandler(link.Target) {
			out.Links = append(out.Links, link.Target)
			f.readLink(link.Target, "link")
		}
	}
	out.Decoded = f.layers(nil, decoding, "")
	out.Effects = f.effects
	out.Facts = f.facts(cmp.Or(file.Description, "A page"), counted(len(page.Scripts), "inline script"), counted(len(page.Forms), "form"),
		counted(len(out.Links), "unvisited link"), counted(len(decoding.Layers), "decoded layer"), counted(len(decoding.Files), "encoded file"))
	out.Links = shortened(out.Links)
	return out, nil
}

// readMarkup reads a page, its code, and the pages that its code would write.
func (f *findings) readMarkup(source string, page *html.Document, where string) script.Decoding {
	decoding := f.readCode(page.WithScripts(source), unfold.Page, where)
	f.readElements(page, where)
	f.readConcepts(where, append([]string{page.Title, page.Text}, page.Fields...)...)
	for _, layer := range decoding.Layers {
		if lower := text.Lower(layer.Fresh()); !isEncoded(layer) || !strings.Contains(lower, "<input") && !strings.Contains(lower, "<meta") {
			continue
		}
		// The markup may stand in a script's strings, where a parser would not look for it.
		hidden := html.Parse(strings.NewReplacer("<script", "<p", "<SCRIPT", "<p").Replace(layer.Fresh()))
		f.readElements(hidden, "decoded page")
		if hidden.AsksPassword && !strings.Contains(text.Lower(source), `type="password"`) {
			f.trait("html.hidden_password_field", "decoded page", strings.Join(layer.Steps, ", "))
		}
	}
	if len(decoding.Files) > 0 {
		f.traitOf("html.offers_download", where, page.Downloads...)
	}
	return decoding
}

func (f *findings) readElements(page *html.Document, where string) {
	if page.Cut {
		f.unseen(coverage.Limit, "the page has more links, forms or scripts than the limit")
	}
	f.traitOf("html.application", where, when(page.IsApplication, "hta:application"))
	f.traitOf("html.vbscript", where, when(page.HasVBScript, "VBScript"))
	if isRemote(page.Refresh) || isHandler(page.Refresh) {
		f.trait("html.redirect", where, page.Refresh)
		f.readLink(page.Refresh, "refresh")
		f.traitOf("html.redirect_to_program", where, when(leadsToProgram(page.Refresh) || isHandler(page.Refresh), page.Refresh))
	}
	for _, code := range page.Scripts {
		if lower := text.Lower(code); strings.Contains(lower, "location.href") || strings.Contains(lower, "location.replace") ||
			strings.Contains(lower, "location.assign") || strings.Contains(lower, "window.location") {
			f.trait("html.script_redirect", where)
		}
	}
	for _, frame := range page.HiddenFrames {
		if isRemote(frame) {
			f.trait("html.hidden_frame", where, frame)
			f.readLink(frame, "frame")
		}
	}
	if page.AsksPassword {
		f.trait("html.password_field", where)
		f.traitOf("html.prefilled_address", where, page.Prefilled)
	}
	f.readForms(page, where)
}

// readForms records where a page sends what its reader types.
func (f *findings) readForms(page *html.Document, where string) {
	if len(page.Fields) == 0 {
		return
	}
	f.trait("html.input_field", where)
	sites := sitesOf(page)
	for _, form := range page.Forms {
		scheme, _, _ := strings.Cut(text.Lower(form.Action), ":")
		if !isRemote(form.Action) && scheme != "mailto" {
			continue
		}
		f.trait("html.form_sent_away", where, form.Action)
		f.traitOf("html.form_unprotected", where, when(scheme == "http" || scheme == "mailto", form.Action))
		f.traitOf("html.form_to_other_site", where, when(len(sites) > 0 && !sites[site(hostOf(form.Action))], form.Action))
		if form.AsksPassword {
			f.trait("html.password_sent_away", where, form.Action)
			f.sight(form.Action, "form")
			f.readLink(form.Action, "form")
		}
	}
}

// sitesOf returns the sites of a page's links and pictures. A file has no origin, so they stand for the one that it claims.
func sitesOf(page *html.Document) map[string]bool {
	sites := map[string]bool{}
	for _, link := range listed(page.Links) {
		sites[site(hostOf(link.Target))] = true
	}
	for _, image := range listed(page.Images) {
		sites[site(hostOf(image))] = true
	}
	delete(sites, "")
	return sites
}
