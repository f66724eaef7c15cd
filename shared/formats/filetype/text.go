package filetype

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"tribunal/shared/sample"
	"tribunal/shared/text"
)

type textPatterns struct{ header, prolog, element, htmlTag, shebang *regexp.Regexp }

var patterns = sync.OnceValue(func() textPatterns {
	return textPatterns{
		header:  regexp.MustCompile(`^([!-9;-~]+):`),
		prolog:  regexp.MustCompile(`^(?s:\s+|<\?xml.*?\?>|<\?mso.*?\?>|<!--.*?-->|<!(?i:doctype)[^>\[]*(\[.*?\]\s*)?>)*`),
		element: regexp.MustCompile(`^<([A-Za-z_][\w.:-]*)[\s/>]`),
		htmlTag: regexp.MustCompile(`^(html|head|body|script|iframe|meta|title|div|p|a|span|table|form|h[1-6]|style|link|img|br|center|font|b|ul|ol|input|object|embed|pre|section|main|nav|header|frameset|hta:application)$`),
		shebang: regexp.MustCompile(`^#! ?(?:\S*/env\s+(?:-\S+\s+|\w+=\S*\s+)*|\S*/busybox\s+)?(?:\S*/)?([a-z]+)`),
	}
})

func identifyText(s *source) (sample.Identity, bool) {
	encoding, mark := text.Sniff(s.head)
	content := encoding.Decode(s.head[mark:])
	if !text.Readable(content) {
		return identifyAmongBinary(s, encoding, content)
	}
	identity := identifyContent(s, encoding, content)
	if encoding != text.UTF8 {
		identity.Description += fmt.Sprintf(", UTF-%d", 8*encoding.Width())
	}
	return identity, true
}

// identifyAmongBinary finds a script, a page or a mail that has binary data behind it, or control bytes in it.
// What opens each of these passes over such bytes.
func identifyAmongBinary(s *source, encoding text.Encoding, content string) (sample.Identity, bool) {
	lead, _, _ := strings.Cut(content, "\x00")
	lead = lead[:strings.LastIndexByte(lead, '\n')+1]
	if identity, ok := identifyShebang(lead); ok {
		return identity, true
	}
	if identity, ok := identifyMail(lead); ok {
		return identity, true
	}
	start := &source{reader: s.reader, size: int64(len(s.head)), head: s.head}
	for _, candidate := range []string{lead, withoutControls(content)} {
		if !text.Readable(candidate) {
			continue
		}
		if identity := identifyContent(start, encoding, candidate); !slices.Contains([]string{"text", "json", "xml"}, identity.FileType) {
			return identity, true
		}
	}
	return sample.Identity{}, false
}

// withoutControls drops control bytes from a text. It is empty for binary data, which has them on most lines.
func withoutControls(content string) string {
	const mostSpoiledLines = 3
	var kept strings.Builder
	spoiled := 0
	for line := range strings.Lines(content) {
		clean := strings.Map(func(r rune) rune {
			if r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) {
				return -1
			}
			return r
		}, line)
		if len(clean) < len(line) {
			spoiled++
		}
		if spoiled > mostSpoiledLines {
			return ""
		}
		kept.WriteString(clean)
	}
	// A few lines of binary data can be all of a file.
	if !strings.Contains(strings.TrimSpace(kept.String()), "\n") && kept.Len()*4 < len(content)*3 {
		return ""
	}
	return kept.String()
}

func identifyContent(s *source, encoding text.Encoding, content string) sample.Identity {
	cut := s.size > int64(len(s.head))
	if identity, ok := identifyShebang(content); ok {
		return identity
	}
	if identity, ok := identifyMail(content); ok {
		return identity
	}
	// Padding often fills the start of a hostile file, so a long one is also read at its end.
	tail := ""
	if cut {
		start := max(windowBytes, s.size-windowBytes) &^ 3
		tail = encoding.Decode(s.read(start, windowBytes+3))
	}
	// An array that is followed by more than JSON is a statement.
	if isJSON(content, cut) && (!cut || endsAsJSON(tail)) {
		return neutral("json", "", "application/json", "JSON data")
	}
	if identity, ok := identifyMarkup(withoutFrontMatter(content) + tail); ok {
		return identity
	}
	if identity, ok := identifyScript(content); ok {
		return identity
	}
	if cut && isPadding(content) {
		for _, part := range []string{strings.TrimPrefix(encoding.Decode(s.read(0, maxPaddedBytes)), "\ufeff"), tail} {
			if identity, ok := identifyScript(part); ok {
				return identity
			}
		}
	}
	if lower := text.Lower(content + tail); !strings.Contains(lower, "```") && !strings.ContainsAny(lower[:strings.Index(lower+"<html", "<html")], `"{(`) &&
		strings.Contains(lower, "<html") && strings.Contains(lower, "</script>") {
		return html(lower)
	}
	return neutral("text", "", "text/plain", "text")
}

// withoutFrontMatter skips the block between two lines of dashes that site generators put before a page.
// A browser shows it as text, and runs the rest.
func withoutFrontMatter(content string) string {
	if strings.HasPrefix(content, "---\n") || strings.HasPrefix(content, "---\r\n") {
		if _, page, closed := strings.Cut(content, "\n---"); closed {
			return page
		}
	}
	return content
}

func identifyShebang(content string) (sample.Identity, bool) {
	match := patterns().shebang.FindStringSubmatch(content)
	if match == nil {
		return sample.Identity{}, false
	}
	switch match[1] {
	case "sh", "bash", "dash", "zsh", "ksh", "ash", "csh", "tcsh", "mksh", "fish":
		return script("shell", content), true
	case "python", "pypy":
		return script("python", content), true
	case "node", "nodejs", "deno", "bun":
		return script("javascript", content), true
	case "pwsh", "powershell":
		identity := script("powershell", content)
		identity.Platform = sample.Neutral
		return identity, true
	}
	return neutral("text", "script", "text/plain", "script for another interpreter"), true
}

func identifyMail(content string) (sample.Identity, bool) {
	if content = strings.Trim(content, "\r\n"); !strings.Contains(content, "\n") {
		content = strings.ReplaceAll(content, "\r", "\n")
	}
	has := map[string]bool{}
	isFirst := true
	for line := range strings.Lines(text.Lower(content)) {
		match := patterns().header.FindStringSubmatch(line)
		// A mailbox or a gateway puts a line of its own before the header.
		isStray := isFirst && (match == nil || strings.HasPrefix(line, "from "))
		isFirst = false
		if isStray || len(has) > 0 && (line[0] == ' ' || line[0] == '\t') {
			continue
		}
		if match == nil {
			break
		}
		has[match[1]] = true
	}
	known := 0
	for _, name := range []string{"from", "to", "subject", "date", "received", "message-id", "return-path", "mime-version", "delivered-to", "reply-to", "dkim-signature", "authentication-results"} {
		if has[name] {
			known++
		}
	}
	switch {
	case has["mime-version"] && has["content-type"] && !has["from"] && !has["received"] && !has["to"]:
		return neutral("eml", "mhtml", "multipart/related", "MIME document"), true
	case known >= 3, known == 2 && (has["received"] || has["from"] && (has["to"] || has["subject"] || has["content-type"])):
		return neutral("eml", "", "message/rfc822", "mail message"), true
	}
	return sample.Identity{}, false
}

// isJSON accepts objects and arrays, one or many, and a valid start of them when only the start was read.
func isJSON(content string, cut bool) bool {
	if trimmed := strings.TrimSpace(content); trimmed == "" || trimmed[0] != '{' && trimmed[0] != '[' {
		return false
	}
	decoder := json.NewDecoder(strings.NewReader(content))
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return errors.Is(err, io.EOF) || cut && errors.Is(err, io.ErrUnexpectedEOF)
		}
	}
}

func endsAsJSON(tail string) bool {
	tail = strings.TrimSpace(tail)
	return tail == "" || strings.HasSuffix(tail, "}") || strings.HasSuffix(tail, "]")
}

func identifyMarkup(content string) (sample.Identity, bool) {
	lower := text.Lower(strings.TrimSpace(content))
	if !strings.HasPrefix(lower, "<") {
		return sample.Identity{}, false
	}
	prolog := patterns().prolog.FindString(lower)
	root := ""
	if match := patterns().element.FindStringSubmatch(lower[len(prolog):]); match != nil {
		root = match[1]
	}
	declared := strings.HasPrefix(lower, "<?xml")
	switch {
	case root == "svg", strings.HasSuffix(root, ":svg"):
		return neutral("svg", "", "image/svg+xml", "SVG image"), true
	case root == "html", strings.Contains(prolog, "<!doctype html"):
		return html(lower), true
	case (root == "job" || root == "package" || root == "scriptlet" || root == "component") && strings.Contains(lower, "<script"):
		identity := script("javascript", content)
		if strings.Contains(lower, "vbscript") {
			identity = script("vbscript", content)
		}
		identity.Platform, identity.Subtype, identity.Description = sample.Windows, "wsf", "Windows Script file"
		return identity, true
	case !declared && root != "" && !strings.HasSuffix(lower, ">") && isMarkdown(lower):
		return sample.Identity{}, false
	case !declared && root != "" && (patterns().htmlTag.MatchString(root) || strings.Contains(lower, "<hta:application") || strings.Contains(lower, "<html")):
		return html(lower), true
	case declared, root != "" && (strings.Contains(lower, "</"+root) || strings.HasSuffix(lower, "/>")):
		return identifyXML(root, lower), true
	}
	return sample.Identity{}, false
}

// isMarkdown recognises a read-me that opens with a tag.
func isMarkdown(lower string) bool {
	return (strings.Contains(lower, "\n## ") || strings.Contains(lower, "\n# ") || strings.Contains(lower, "\n```")) &&
		(!strings.Contains(lower, "<script") || strings.Contains(lower, "\n```"))
}

func html(lower string) sample.Identity {
	if strings.Contains(lower, "<hta:application") || strings.Contains(lower, "<script") && strings.Contains(lower, `"wscript.shell"`) {
		return on(sample.Windows, "html", "hta", "application/hta", "HTML application")
	}
	return neutral("html", "", "text/html", "HTML document")
}
