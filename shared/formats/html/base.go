package html

import (
	"net/url"
	"strings"
)

// resolve puts the page's base before each relative address. A mail can so cut a link in two, to get it past a filter.
func (d *Document) resolve(base string) {
	root, err := url.Parse(strings.ReplaceAll(base, `\`, "/"))
	if err != nil || root.Host == "" {
		return
	}
	whole := func(address *string) {
		if relative, err := url.Parse(*address); err == nil && relative.Scheme == "" && *address != "" && (*address)[0] != '#' {
			*address = root.ResolveReference(relative).String()
		}
	}
	for i := range d.Links {
		whole(&d.Links[i].Target)
	}
	for i := range d.Forms {
		whole(&d.Forms[i].Action)
	}
	for _, list := range [][]string{d.ScriptSources, d.Frames, d.HiddenFrames, d.Images} {
		for i := range list {
			whole(&list[i])
		}
	}
	whole(&d.Refresh)
}
