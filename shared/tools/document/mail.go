package document

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"tribunal/shared/formats/filetype"
	"tribunal/shared/formats/html"
	"tribunal/shared/formats/mail"
	"tribunal/shared/ioc"
	"tribunal/shared/text"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

// maxForwarded bounds the forwarded messages that are shown here. unpack makes a child of every one.
const maxForwarded = 8

// Mail is the output of `mail_info`.
type Mail struct {
	tools.Facts
	Message
	Forwarded []Message `json:"forwarded,omitempty"`
}

// Message is one mail.
type Message struct {
	From       string `json:"from,omitempty"`
	ReplyTo    string `json:"reply_to,omitempty"`
	ReturnPath string `json:"return_path,omitempty"`
	To         string `json:"to,omitempty"`
	Subject    string `json:"subject,omitempty"`
	Date       string `json:"date,omitempty"`
	MessageID  string `json:"message_id,omitempty"`
	// Authentication is what the receiving server reported.
	Authentication mail.Authentication `json:"authentication_as_reported"`
	Received       []string            `json:"received,omitempty"`
	Links          []MailLink          `json:"links_not_visited,omitempty"`
	Attachments    []Attachment        `json:"attachments,omitempty"`
	Text           string              `json:"text,omitempty"`
}

// MailLink is where a link leads once the gateways' wrapping is taken off.
type MailLink struct {
	Target    string   `json:"target"`
	Text      string   `json:"text,omitempty"`
	WrappedBy []string `json:"wrapped_by,omitempty"`
}

// Attachment is a file in a mail or a PDF.
type Attachment struct {
	Name     string `json:"name"`
	Size     int    `json:"size"`
	SHA256   string `json:"sha256"`
	FileType string `json:"file_type"`
}

func describeAttachment(name string, data []byte) Attachment {
	return Attachment{short(name), len(data), fmt.Sprintf("%x", sha256.Sum256(data)), filetype.Identify(bytes.NewReader(data), int64(len(data))).FileType}
}

func mailTool() tools.Tool {
	return tools.New(tools.Spec{
		Name:    "mail_info",
		Version: "3",
		Description: "A mail's senders, reported authentication, text, attachments and links (unwrapped from gateways, never visited), " +
			"and the same for the mails that it forwards.",
		FileTypes: []string{"eml", "msg"},
	}, readMail)
}

type mailReader struct {
	findings
	pending []*mail.Message
	// links counts those of all the messages, listed or not.
	links int
}

func readMail(_ context.Context, file *tools.File, _ tools.NoArgs) (out Mail, err error) {
	r := &mailReader{findings: newFindings(file)}
	var message *mail.Message
	if file.FileType == "eml" {
		message = mail.ParseEML(r.load(file, mail.MaxSize))
	} else if message, err = mail.ParseMSG(file, file.Size); err != nil {
		return out, damaged("Outlook message", err)
	}
	out.Message = r.read(message, "")
	// Reading one message may add those that it forwards in turn.
	for len(out.Forwarded) < len(r.pending) {
		i := len(out.Forwarded)
		out.Forwarded = append(out.Forwarded, r.read(r.pending[i], fmt.Sprintf("forwarded mail %d", i+1)))
	}
	out.Facts = r.facts(fmt.Sprintf("A mail from %q about %q", printable.Clip(out.From, 80), printable.Clip(out.Subject, 80)),
		counted(len(message.Attachments), "attachment"), counted(len(out.Forwarded), "forwarded mail"), counted(r.links, "link")+when(r.links > 0, " (not visited)"))
	return out, nil
}

func (r *mailReader) read(m *mail.Message, where string) Message {
	r.Miss(m.Unread...)
	r.anomalies(m.Anomalies...)
	header := func(name string) string { return short(m.Header.Get(name)) }
	page := html.Parse(m.HTML)
	body := strings.TrimSpace(m.Text)
	if m.HTML != "" {
		body = strings.Join(strings.Fields(page.Text), " ")
	}
	out := Message{
		From: header("From"), ReplyTo: header("Reply-To"), ReturnPath: header("Return-Path"), To: header("To"), Subject: header("Subject"),
		Date: header("Date"), MessageID: header("Message-Id"), Authentication: m.Authentication(), Text: printable.Clip(body, maxExcerpt),
	}
	received := m.Header.Values("Received")
	out.Received = shortened(received[:min(len(received), 20)])
	r.readSenders(m, out.Authentication, where)
	r.readImitation(m, out.Authentication, where)
	theirs := r.readBodyParties(m, page, r.readParties(m, page, out.Authentication, where), where)
	out.Links = r.readLinks(page, m.Text, theirs, where)
	r.readLure(out, strings.HasPrefix(text.Lower(m.Header.Get("Content-Type")), "multipart/report"), where)
	r.readRunBox(body)
	r.readElements(page, where)
	for _, trait := range r.findCommands(body) {
		r.trait(trait.ID, strings.TrimSpace(where+" body"), trait.Values...)
	}
	for _, attachment := range listed(m.Attachments) {
		described := describeAttachment(attachment.Name, attachment.Data)
		out.Attachments = append(out.Attachments, described)
		r.traitOf("mail.attached_page", where, when(described.FileType == "html" || described.FileType == "svg", attachment.Name))
		r.forward(described.FileType, attachment.Data)
	}
	return out
}

func (r *mailReader) forward(fileType string, data []byte) {
	switch {
	case len(r.pending) == maxForwarded:
	case fileType == "eml":
		r.pending = append(r.pending, mail.ParseEML(data))
	case fileType == "msg":
		if message, err := mail.ParseMSG(bytes.NewReader(data), int64(len(data))); err == nil {
			r.pending = append(r.pending, message)
		}
	}
}

func siteOfMailbox(address string) string {
	if at := strings.LastIndexByte(address, '@'); at >= 0 {
		return site(text.Lower(address[at+1:]))
	}
	return ""
}

func (r *mailReader) readSenders(m *mail.Message, auth mail.Authentication, where string) {
	name, from := mail.SplitAddress(m.Header.Get("From"))
	_, replyTo := mail.SplitAddress(m.Header.Get("Reply-To"))
	_, returnPath := mail.SplitAddress(m.Header.Get("Return-Path"))
	if hasFailed(auth) {
		// The sender is not among the values, since the address that was forged is the victim's.
		r.trait("mail.authentication_failed", where, when(auth.SPF != "", "spf="+auth.SPF), when(auth.DKIM != "", "dkim="+auth.DKIM), when(auth.DMARC != "", "dmarc="+auth.DMARC))
	}
	own := siteOfMailbox(from)
	if own == "" {
		return
	}
	isList := m.Header.Get("List-Id") != ""
	if other := siteOfMailbox(replyTo); other != "" && other != own && !isList {
		r.trait("mail.reply_to_mismatch", where, replyTo)
	}
	if other := siteOfMailbox(returnPath); other != "" && other != own && auth.DMARC != "pass" && !isList {
		r.trait("mail.return_path_mismatch", where, returnPath)
	}
	for _, shown := range ioc.Find(name) {
		if shown.Type == ioc.Email && siteOfMailbox(shown.Value) != own && !isList && !strings.Contains(name, " via ") {
			r.trait("mail.display_name_mismatch", where, from)
		}
	}
}

func (r *mailReader) readLinks(page *html.Document, plain string, theirs party, where string) (links []MailLink) {
	found := page.Links
	for _, sighting := range ioc.Find(plain + "\n" + page.Text) {
		if sighting.Type == ioc.URL {
			found = append(found, html.Link{Target: sighting.Value})
		}
	}
	where = strings.TrimSpace(where + " link")
	seen := map[string]bool{}
	for _, link := range found {
		target, wrappers := mail.Unwrap(link.Target)
		shown := strings.TrimSpace(link.Text)
		if hostOf(target) == "" && !isHandler(target) || seen[target] && shown == "" {
			continue
		}
		// What a link only displays is no link.
		seen[shown] = true
		if claimed := claimedHost(shown); claimed != "" && site(claimed) != site(hostOf(target)) && !hidesTarget(target) {
			r.trait("mail.link_mismatch", where, target)
			r.sight(target, where)
			if displayed, ok := ioc.Classify(shown); ok {
				r.castAddress(displayed, ioc.Impersonated, "", where)
			}
		}
		r.castLink(target, shown, theirs, where)
		if r.readLink(target, where); !seen[target] || target == shown {
			links = append(links, MailLink{printable.Clip(target, 2000), short(shown), wrappers})
		}
		seen[target] = true
	}
	r.links += len(links)
	return listed(links)
}

// claimedHost returns the host of a link's text, when that text is itself an address.
func claimedHost(shown string) string {
	shown, _ = mail.Unwrap(shown)
	if indicator, ok := ioc.Classify(shown); ok && (indicator.Type == ioc.URL || indicator.Type == ioc.Domain) {
		return ioc.Host(indicator)
	}
	return ""
}

// hidesTarget recognises the gateways that keep the real address on their own servers.
func hidesTarget(target string) bool {
	gateway := site(hostOf(target))
	return gateway == "mimecast.com" || gateway == "mimecastprotect.com"
}
