package html

import (
	"strings"

	"tribunal/shared/text"

	"golang.org/x/net/html"
)

// words gathers a page's text. What is hidden within a line is kept apart, so that it splits no word.
type words struct {
	shown, hidden strings.Builder
	// hiddenBy is the element that hides the present text, and depth is how many of its name are open.
	hiddenBy  string
	depth     int
	roomless  roomless
	metInline bool
}

func (w *words) write(data string) {
	if w.depth > 0 {
		w.hidden.WriteString(data)
	} else {
		w.shown.WriteString(data)
	}
}

func (w *words) open(name string, attributes []html.Attribute) {
	w.metInline = w.metInline || isInline(name)
	switch {
	case !isInline(name):
		w.write("\n")
	case w.depth > 0 && name == w.hiddenBy:
		w.depth++
	case w.depth == 0 && name != "wbr" && w.roomless.hides(name, attributes):
		w.hiddenBy, w.depth = name, 1
		w.write("\n")
	}
}

func (w *words) close(name string) {
	if !isInline(name) {
		w.write("\n")
	} else if w.depth > 0 && name == w.hiddenBy {
		w.depth--
	}
}

func (w *words) String() string { return text.WithoutBreakHints(w.shown.String() + w.hidden.String()) }

func isInline(element string) bool {
	switch element {
	case "a", "b", "i", "u", "s", "span", "font", "strong", "em", "wbr", "small", "big", "mark", "abbr", "ins", "bdi", "nobr", "tt":
		return true
	}
	return false
}
