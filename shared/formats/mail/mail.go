// Package mail reads messages in Internet (.eml, .emlx, mbox) and Outlook (.msg, TNEF) form, and calendars.
package mail

import (
	stdhtml "html"
	"net/textproto"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/html"
	"tribunal/shared/text/distinct"
)

// The limits of one message. Forwarded messages are attachments, and are read on their own.
const (
	MaxSize  = 160 << 20
	maxParts = 10_000
	maxDepth = 32
	maxBody  = 8 << 20
	longBody = "its body is past the limit of 8 MiB"
)

// Message is a mail with its headers decoded.
type Message struct {
	Header      textproto.MIMEHeader
	Text, HTML  string
	Attachments []Attachment
	// Parts are the bodies that Text and HTML were made of, in their own character sets, and what else is no attachment.
	Parts []Part
	// Later are the other messages of a mailbox.
	Later [][]byte
	// Decoded is where the bytes lie that gave Attachments, Parts and Later. It is empty for an Outlook message.
	Decoded   []extent.Extent
	Anomalies []string
	// Unread says which content could not be read.
	Unread coverage.Gaps

	// charset is taken for the bytes in a header that name none.
	charset string
}

// Part is a piece of a message that has no name of its own.
type Part struct {
	Kind string
	Data []byte
	// ReadAs lists the file types as which the message's reader has read it.
	ReadAs string
}

// Attachment is a part that is not the body. A forwarded message is one, in Internet form.
type Attachment struct {
	Name, ContentType string
	Data              []byte
}

// Readable returns the subject and the words of both bodies.
func (m *Message) Readable() string {
	return strings.Join([]string{m.Header.Get("Subject"), m.Text, html.Parse(m.HTML).Text}, "\n")
}

func (m *Message) anomaly(text string) {
	m.Anomalies = distinct.Append(m.Anomalies, text)
}

func (m *Message) addBody(body *string, text string) {
	if len(*body)+len(text) > maxBody {
		m.Unread.Add(coverage.Limit, longBody)
		text = text[:max(maxBody-len(*body), 0)]
	}
	if *body != "" && text != "" {
		*body += "\n"
	}
	*body += text
}

func (m *Message) addPart(kind string, data []byte, readAs string) {
	if len(data) > 0 {
		m.Parts = append(m.Parts, Part{kind, data, readAs})
	}
}

// keepHeader adds the fields that the message lacks.
func (m *Message) keepHeader(fields map[string][]string) {
	if m.Header == nil {
		m.Header = textproto.MIMEHeader{}
	}
	for name, values := range fields {
		if m.Header.Get(name) == "" && values[0] != "" {
			m.Header[name] = values
		}
	}
}

// Texts returns all that may hold an address once it is decoded: the subject, the bodies, and each link whole.
func (m *Message) Texts() []string {
	page := html.Parse(m.HTML)
	var links strings.Builder
	for _, link := range page.Links {
		links.WriteString(link.Target + "\n")
	}
	return []string{m.Header.Get("Subject"), m.Text, links.String(), stdhtml.UnescapeString(m.HTML)}
}
