package ioc

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// Redirect returns where a link leads that does nothing but pass its visitor on.
// A page of its own that names where to go afterwards, such as a login form, is no redirect.
func Redirect(link Indicator) (Indicator, bool) {
	parsed, err := url.Parse(link.Value)
	if err != nil || link.Type != URL {
		return Indicator{}, false
	}
	page, _, _ := strings.Cut(strings.ToLower(path.Base("/"+parsed.Path)), ".")
	if !slices.Contains([]string{"/", "url", "redirect", "redir", "click", "link", "out", "away", "go", "r", "l"}, page) {
		return Indicator{}, false
	}
	for _, name := range []string{"url", "u", "target", "dest", "to"} {
		if target, ok := Classify(parsed.Query().Get(name)); ok && target.Type == URL {
			return target, true
		}
	}
	return Indicator{}, false
}
