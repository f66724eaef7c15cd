package literal

import (
	"slices"
	"strings"
)

const (
	// glue is what a program puts between the parts of an address or a path.
	glue      = "/:?&=% "
	mostParts = 6
	mostBytes = 400
)

// Composed reports whether a URL, a path or a key is joined from whole strings of the texts, as a program joins
// a host, a port and a path. A piece of a longer string is no part, so one address cannot lend another its path.
func Composed(texts []Text, v Value) bool {
	needle := fold(v.Text)
	if !slices.Contains([]Kind{URL, Path, RegistryKey, Quoted}, v.Kind) || !strings.ContainsAny(needle, "/:") || len(needle) > mostBytes {
		return false
	}
	c := composer{texts, map[string]bool{}}
	if scheme, rest, isURL := strings.Cut(needle, ":/"); isURL && len(scheme) > 1 && !strings.ContainsAny(scheme, glue) {
		// A program chooses the scheme by a flag, unless its strings name the host with another.
		host := rest[:strings.IndexAny(rest+"/", "/:")]
		hasScheme := func(t Text) bool { return t.has(":/"+host, anything, endsHost) }
		if !slices.ContainsFunc(texts, hasScheme) && c.joins(rest, mostParts) {
			return true
		}
	} else if hive, rest, _ := strings.Cut(needle, "/"); slices.Contains(hives, hive) && c.joins(rest, mostParts) {
		return true
	}
	return c.joins(needle, mostParts)
}

type composer struct {
	texts []Text
	// failed holds the ends that nothing makes up.
	failed map[string]bool
}

func (c composer) joins(rest string, parts int) bool {
	if rest = strings.TrimLeft(rest, glue); rest == "" {
		return true
	}
	if parts == 0 || c.failed[rest] {
		return false
	}
	for end := len(rest); end > 0; end = strings.LastIndexAny(rest[:end], glue) {
		if c.isPart(strings.TrimRight(rest[:end], glue)) && c.joins(rest[end:], parts-1) {
			return true
		}
	}
	c.failed[rest] = true
	return false
}

func (c composer) isPart(part string) bool {
	return slices.ContainsFunc(c.texts, func(t Text) bool {
		if ports := Numbers("port " + part); len(ports) == 1 && ports[0].Text == part && t.holdsQuantity(ports[0].quantity) {
			return true
		}
		return len(part) > 1 && t.has(part, startsString, endsString)
	})
}

// startsString is true behind a quote, a blank or a format's placeholder, and any glue after that.
func startsString(before string) bool {
	before = strings.TrimRight(before, "/:?&=%")
	if before == "" || strings.ContainsAny(before[len(before)-1:], "\n \"'}(") {
		return true
	}
	return slices.ContainsFunc([]string{"%s", "%d", "%u", "%ls", "%ws"}, func(verb string) bool { return strings.HasSuffix(before, verb) })
}

func endsString(after string) bool {
	trimmed := strings.TrimLeft(after, "/:?&=")
	if rest, isVerb := strings.CutPrefix(trimmed, "%"); isVerb {
		return rest == "" || strings.ContainsAny(rest[:1], "sdulwx0\n \"/")
	}
	return trimmed == "" || after[0] == '?' || strings.ContainsAny(trimmed[:1], "\n \"'{),")
}
