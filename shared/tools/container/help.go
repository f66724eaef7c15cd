package container

import (
	"html"
	"strings"

	"tribunal/shared/formats/script"
	"tribunal/shared/text"
	"tribunal/shared/text/lazy"
)

var (
	helpShortcut = lazy.Regexp(`(?is)<param\b[^>]*\bvalue\s*=\s*["']?\s*shortcut\b`)
	helpTarget   = lazy.Regexp(`(?is)<param\b[^>]*\bitem1\b[^>]*>`)
)

// noteHelpPage finds the control with which a page of compiled help starts a program.
func (t *tree) noteHelpPage(n *node) {
	if n.parent.FileType != "chm" || !isText(n) {
		return
	}
	page := html.UnescapeString(script.Text(n.read(0, script.MaxSize)))
	lower := text.Lower(page)
	if !strings.Contains(lower, "shortcut") || !helpShortcut().MatchString(page) {
		return
	}
	// Ordinary help opens a control panel when its reader asks. A click by script asks nobody.
	id := "container.help_starts_program"
	if strings.Contains(lower, "click(") || strings.Contains(lower, "<script") && len(n.parent.siblings.files) <= fewFiles {
		id = "container.help_starts_program_by_script"
	}
	t.trait(id, n, helpTarget().FindString(page))
}
