package launcher

import (
	"cmp"
	"encoding/xml"
	"io"
	"iter"
	"net/url"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/text"
)

const (
	clickOnce = "a ClickOnce deployment"
	// maxNesting is far more than any of these formats has.
	maxNesting = 256
)

// element is one of a document's, with its name and its attributes' in lower case.
type element struct {
	name, text string
	attributes map[string]string
	parent     *element
	// last holds the text of the latest child of each name.
	last map[string]string
}

// markupFormats are known by a word in the document. Each gets every element, as that closes.
var markupFormats = []struct {
	mark, kind string
	read       func(*Launcher, *element)
}{
	{"<mmc_consolefile", "a management console", readConsoleElement},
	{"<pcsettings", "a shortcut to a setting", func(l *Launcher, e *element) {
		if e.name == "deeplink" {
			l.open("DeepLink", e.text)
		}
	}},
	{"schemas.microsoft.com/windows/2004/02/mit/task", "a scheduled task", func(l *Launcher, e *element) {
		l.Starts = true
		if e.name == "exec" {
			l.add(effect.Runs, "Exec", windowsCommand(e.last["command"], e.last["arguments"]))
		}
	}},
	{"<librarydescription", "a Windows library", readLocation},
	{"<searchconnectordescription", "a search connector", readLocation},
	{"<deploymentprovider", clickOnce, installs("ClickOnce", "codebase", "deploymentprovider", "dependentassembly")},
	{"<deployment ", clickOnce, installs("ClickOnce", "codebase", "dependentassembly")},
	{"<appinstaller", "an App Installer file", installs("App Installer", "uri", "mainpackage", "mainbundle", "package", "bundle")},
	{"<jnlp", "a Java Web Start file", readWebStart},
}

func readMarkup(l *Launcher, source, lower string) {
	if !strings.HasPrefix(lower, "<") {
		return
	}
	if strings.Contains(lower, "<plist") {
		readPropertyList(l, source)
		return
	}
	for _, format := range markupFormats {
		if !strings.Contains(lower, format.mark) || format.kind == clickOnce && !strings.Contains(lower, "urn:schemas-microsoft-com:asm") {
			continue
		}
		l.Kind = format.kind
		for e := range elements(source) {
			format.read(l, e)
		}
		return
	}
}

// elements reads as far as the document is XML.
func elements(source string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		decoder := xml.NewDecoder(strings.NewReader(source))
		decoder.Strict, decoder.CharsetReader = false, func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
		open, content := &element{last: map[string]string{}}, strings.Builder{}
		for depth := 0; depth < maxNesting; {
			token, err := decoder.Token()
			if err != nil {
				return
			}
			switch token := token.(type) {
			case xml.StartElement:
				open = &element{name: text.Lower(token.Name.Local), attributes: map[string]string{}, parent: open, last: map[string]string{}}
				for _, attribute := range token.Attr {
					open.attributes[text.Lower(attribute.Name.Local)] = attribute.Value
				}
				content.Reset()
				depth++
			case xml.CharData:
				content.Write(token)
			case xml.EndElement:
				open.text = strings.TrimSpace(content.String())
				open.parent.last[open.name] = open.text
				if !yield(open) {
					return
				}
				open = open.parent
				content.Reset()
				depth--
			}
		}
	}
}

// readConsoleElement takes a task's command, and the strings that a console shows as a page or hands to a script.
func readConsoleElement(l *Launcher, e *element) {
	switch {
	case e.name == "commandline" && e.parent.attributes["command"] != "":
		l.add(effect.Runs, "Task", windowsCommand(e.parent.attributes["command"], e.attributes["params"]))
	case e.name == "task" && !hasChild(e, "commandline") && strings.EqualFold(e.attributes["type"], "commandline"):
		l.add(effect.Runs, "Task", e.attributes["command"])
	case e.name == "string":
		content, err := url.PathUnescape(e.text)
		if err != nil {
			content = e.text
		}
		if lower := text.Lower(content); strings.Contains(lower, "javascript:") || strings.Contains(lower, "vbscript:") || strings.Contains(lower, ":script") {
			l.add(effect.Evaluates, "StringTable", content)
		} else if !strings.Contains(e.text, " ") && strings.Contains(e.text, "://") || strings.HasPrefix(e.text, `\\`) {
			l.fetch("StringTable", e.text)
		}
	}
}

func hasChild(e *element, name string) bool {
	_, has := e.last[name]
	return has
}

func readLocation(l *Launcher, e *element) {
	if (e.name == "url" || e.name == "iconreference") && (strings.HasPrefix(e.text, `\\`) || strings.Contains(e.text, "://")) {
		l.add(effect.Loads, e.name, e.text)
	}
}

// installs reads the formats in which an attribute of some elements says where the program comes from.
func installs(via, attribute string, names ...string) func(*Launcher, *element) {
	return func(l *Launcher, e *element) {
		for _, name := range names {
			if e.name == name {
				l.add(effect.Loads, via, e.attributes[attribute])
			}
		}
	}
}

func readWebStart(l *Launcher, e *element) {
	if e.name != "jar" && e.name != "nativelib" && e.name != "extension" {
		return
	}
	address, base := e.attributes["href"], ""
	for above := e; above != nil; above = above.parent {
		base = cmp.Or(base, above.attributes["codebase"])
	}
	if base != "" && !isAddress(address) {
		address = strings.TrimSuffix(base, "/") + "/" + address
	}
	l.add(effect.Loads, "Java Web Start", address)
}
