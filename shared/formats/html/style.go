package html

import (
	"slices"
	"strings"

	"tribunal/shared/text/lazy"

	"golang.org/x/net/html"
)

var (
	roomlessStyle = lazy.Regexp(`(?i)(^|;)\s*(display\s*:\s*none|font-size\s*:\s*0[a-z%]*)\s*(;|!|$)`)
	styleComment  = lazy.Regexp(`(?s)/\*.*?\*/|<!--|-->`)
)

// roomless holds the selectors whose elements a page's style sheets give no room.
type roomless map[string]bool

// learn leaves out the rules under @media and its like, which hold only for some readers.
func (r roomless) learn(sheet string) {
	depth := 0
	for rule := range strings.SplitSeq(styleComment().ReplaceAllString(sheet, ""), "}") {
		opened := strings.Count(rule, "{")
		selectors, style, _ := strings.Cut(rule, "{")
		if depth == 0 && opened == 1 && roomlessStyle().MatchString(style) {
			afterImports := selectors[strings.LastIndexByte(selectors, ';')+1:]
			for selector := range strings.SplitSeq(afterImports, ",") {
				r[strings.TrimSpace(selector)] = true
			}
		}
		depth = max(0, depth+opened-1)
	}
}

// hides knows an element's own style, and selectors of one name, class or id.
func (r roomless) hides(element string, attributes []html.Attribute) bool {
	selected := func(suffix string) bool { return r[suffix] || r[element+suffix] }
	return r[element] || slices.ContainsFunc(attributes, func(attribute html.Attribute) bool {
		switch attribute.Key {
		case "style":
			return roomlessStyle().MatchString(attribute.Val)
		case "id":
			return len(r) > 0 && selected("#"+attribute.Val)
		case "class":
			return len(r) > 0 && slices.ContainsFunc(strings.Fields(attribute.Val), func(class string) bool { return selected("." + class) })
		}
		return attribute.Key == "hidden"
	})
}
