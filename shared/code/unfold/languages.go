package unfold

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/basic"
	"tribunal/shared/code/interpret/javascript"
	"tribunal/shared/code/interpret/powershell"
	"tribunal/shared/code/interpret/python"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/formats/html"
	"tribunal/shared/formats/script"
	"tribunal/shared/text"
)

// interpreters lists the front ends by the file type that they read.
func interpreters() map[string]func(source string) *interpret.Record {
	return map[string]func(string) *interpret.Record{
		"powershell": powershell.Interpret,
		"vbscript":   basic.Interpret,
		"javascript": javascript.Interpret,
		"python":     python.Interpret,
	}
}

func hasInterpreter(language string) bool { return interpreters()[language] != nil }

// part is the code of one language in a text.
type part struct {
	language string
	run      func() *interpret.Record
}

func partsOf(c code) []part {
	if run := interpreters()[c.language]; run != nil {
		return []part{{c.language, func() *interpret.Record { return run(c.text) }}}
	}
	// Windows Script files and scriptlets are markup that routing calls XML or text.
	if c.language == Page || c.language == "" && strings.HasPrefix(strings.TrimSpace(c.text), "<") && strings.Contains(text.Lower(c.text), "<script") {
		return partsOfPage(html.Parse(c.text))
	}
	return nil
}

func partsOfPage(page *html.Document) (parts []part) {
	var basic, others []string
	for _, code := range page.Scripts {
		bare := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(code), "<![CDATA["), "]]>")
		if slices.Contains(page.VBScripts[:min(len(page.VBScripts), 1000)], code) {
			basic = append(basic, bare)
		} else {
			others = append(others, bare)
		}
	}
	if len(basic) > 0 {
		parts = partsOf(code{text: strings.Join(basic, "\n"), language: "vbscript"})
	}
	if len(others) > 0 {
		parts = append(parts, part{"javascript", func() *interpret.Record { return javascript.InterpretPage(others, page.Elements) }})
	}
	return parts
}

// staticLanguage is the language by whose rules strings are folded.
func staticLanguage(c code) string {
	switch {
	case c.language != Page:
		return c.language
	case strings.Contains(text.Lower(c.text), "vbs") && html.Parse(c.text).HasVBScript:
		return "vbscript"
	}
	return "javascript"
}

// languageOf judges the language of decoded text. It is empty for what is not code.
func languageOf(layer script.Layer) string {
	const minCode = 24
	if len(layer.Text) < minCode || !strings.ContainsAny(layer.Text, "(|") {
		return ""
	}
	content := strings.NewReader(layer.Text)
	switch found := filetype.Identify(content, content.Size()).FileType; {
	case found == "html" || found == "svg":
		return Page
	case hasInterpreter(found):
		return found
	case !slices.Contains(layer.Steps, script.StepEncoder):
		return ""
	case strings.Contains(layer.Text, "var ") || strings.Contains(layer.Text, ");"):
		return "javascript"
	}
	return "vbscript"
}
