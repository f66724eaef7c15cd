package mail

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"tribunal/shared/text"
)

const calendarStart = "begin:vcalendar"

func isCalendar(data []byte) bool {
	const searched = 256
	return strings.HasPrefix(text.Lower(string(savedAsText(data[:min(len(data), searched)]))), calendarStart)
}

// Unfold joins the folded lines of a calendar or a contact card, which cut its links and commands in two.
func Unfold(content string) string {
	return strings.NewReplacer("\r\n ", "", "\n ", "", "\r\n\t", "", "\n\t", "").Replace(content)
}

// Unescape gives the text of a value in a calendar or a contact card.
func Unescape(value string) string {
	return strings.NewReplacer(`\n`, "\n", `\N`, "\n", `\,`, ",", `\;`, ";", `\\`, `\`).Replace(value)
}

// calendarLine is a content line of RFC 5545.
type calendarLine struct {
	name       string
	parameters map[string]string
	value      []byte
}

// readCalendar reads an invitation as a message from its organiser. Every line but an attachment's stays in a part.
func (p *emlParser) readCalendar(data []byte) {
	var kept, words, pages bytes.Buffer
	stored := string(savedAsText(data)[len(calendarStart):])
	for rest := Unfold(stored); rest != ""; {
		var line calendarLine
		start := rest
		line, rest = nextLine(rest)
		content := line.text()
		switch {
		case line.isAttachment():
			p.attach(line.attachment(p.parts+1), 0)
			kept.WriteString(start[:strings.LastIndexByte(start[:len(start)-len(rest)], ':')+1] + "\n")
			continue
		case line.name == "x-alt-desc" || line.parameters["fmttype"] == "text/html":
			pages.WriteString(content + "\n")
		case line.name == "summary":
			p.keepHeader(map[string][]string{"Subject": {content}})
			words.WriteString(content + "\n")
		case line.name == "organizer":
			p.keepHeader(map[string][]string{"From": {line.mailbox()}})
		case line.name == "attendee":
			p.keepHeader(map[string][]string{"To": {line.mailbox()}})
		case line.isShown():
			words.WriteString(content + "\n")
		}
		kept.WriteString(Unescape(start[:len(start)-len(rest)]))
	}
	p.addBody(&p.Text, words.String())
	p.addBody(&p.HTML, pages.String())
	p.addPart("calendar", kept.Bytes(), "html text")
	// Unfolding garbles whatever is no calendar.
	p.addPart("folded calendar", withoutAttachments(stored), "html text")
}

func withoutAttachments(stored string) (kept []byte) {
	for start, end := 0, 0; start < len(stored); start = end {
		for line := range strings.Lines(stored[start:]) {
			if end > start && line[0] != ' ' && line[0] != '\t' {
				break
			}
			end += len(line)
		}
		if line, _ := nextLine(Unfold(stored[start:end])); !line.isAttachment() {
			kept = append(kept, stored[start:end]...)
		}
	}
	return kept
}

func (l calendarLine) isAttachment() bool {
	return strings.EqualFold(l.parameters["encoding"], "base64") && isBase64(l.value)
}

// nextLine reads one unfolded line. The older vCalendar goes on to the next behind a soft break.
func nextLine(content string) (line calendarLine, rest string) {
	first, rest, _ := strings.Cut(content, "\n")
	head := splitOutsideQuotes(first, ':')[0]
	line.name, line.parameters = parseMediaType(head)
	end := len(first)
	if strings.Contains(text.Lower(head), "quoted-printable") {
		for strings.HasSuffix(strings.TrimRight(content[:end], "\r"), "=") && rest != "" {
			first, rest, _ = strings.Cut(rest, "\n")
			end += 1 + len(first)
		}
		line.value = decodeQuotedPrintable([]byte(content[min(len(head)+1, end):end]))
	} else {
		line.value = []byte(content[min(len(head)+1, end):end])
	}
	line.value = bytes.TrimRight(line.value, "\r")
	return line, rest
}

func (l calendarLine) text() string { return Unescape(toUTF8(l.value, l.parameters["charset"])) }

// isShown is true of the words and links that a calendar program puts before its user.
func (l calendarLine) isShown() bool {
	switch l.name {
	case "description", "location", "comment", "contact", "url", "attach":
		return true
	case "prodid", "uid", "tzurl":
		return false
	}
	return bytes.Contains(l.value, []byte("://"))
}

func (l calendarLine) mailbox() string {
	_, address, _ := strings.Cut(l.text(), ":")
	return strings.TrimSpace(l.parameters["cn"] + " <" + address + ">")
}

func (l calendarLine) attachment(number int) Attachment {
	name := cmp.Or(l.parameters["filename"], l.parameters["x-filename"], l.parameters["x-apple-filename"], l.parameters["x-label"])
	return Attachment{cmp.Or(name, fmt.Sprintf("attachment-%d", number)), l.parameters["fmttype"], decodeBase64(l.value)}
}
