package mail

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"net/textproto"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
)

// ParseEML reads a message as leniently as mail programs do. The standard library refuses malformed
// headers and parts, which hostile mail uses to get past filters.
//
// It also reads the parts of a message that users save by themselves: a winmail.dat, signed content and a calendar.
func ParseEML(data []byte) *Message {
	p := &emlParser{Message: &Message{Header: textproto.MIMEHeader{}}, file: data}
	if p.unwrap("", data, 0) {
		p.noteDecoded(data)
		return p.Message
	}
	data, properties := cutAppleProperties(savedAsText(data))
	if properties != nil {
		p.noteDecoded(properties)
		p.addPart("properties", properties, "xml")
	}
	messages := splitMailbox(data)
	p.Later = messages[1:]
	for _, later := range p.Later {
		p.noteDecoded(later)
	}
	p.charset = firstCharset(messages[0])
	header, body := p.splitHeader(messages[0])
	p.Header = decodeHeader(header)
	p.part(header, body, 0)
	return p.Message
}

type emlParser struct {
	*Message
	file  []byte
	parts int
}

// noteDecoded records where a part lies. It lies nowhere if the whole message had to be rewritten first.
func (p *emlParser) noteDecoded(part []byte) {
	if offset, ok := offsetIn(p.file, part); ok {
		p.Decoded = append(p.Decoded, extent.Extent{Offset: int64(offset), Size: int64(len(part))})
	}
}

// offsetIn finds a slice in the one that it was cut from.
func offsetIn(whole, part []byte) (int, bool) {
	offset := cap(whole) - cap(part)
	return offset, len(part) > 0 && offset >= 0 && offset < len(whole) && &whole[offset] == &part[0]
}

// without returns what is left of a slice when these parts of it, which are in order, are taken out.
func without(whole []byte, parts [][]byte) (rest []byte) {
	end := 0
	for _, part := range parts {
		if offset, ok := offsetIn(whole, part); ok && offset >= end {
			rest, end = append(rest, whole[end:offset]...), offset+len(part)
		}
	}
	return append(rest, whole[end:]...)
}

// hasRoom counts a part against the limits.
func (p *emlParser) hasRoom(depth int) bool {
	p.parts++
	if p.parts > maxParts || depth > maxDepth {
		p.Unread.Add(coverage.Limit, "its parts are past the limit of %d, or of %d levels", maxParts, maxDepth)
		return false
	}
	return true
}

func (p *emlParser) part(header textproto.MIMEHeader, body []byte, depth int) {
	if !p.hasRoom(depth) {
		return
	}
	kind, parameters := parseMediaType(header.Get("Content-Type"))
	disposition, naming := parseMediaType(header.Get("Content-Disposition"))
	name := decodeWords(cmp.Or(naming["filename"], parameters["name"]))
	p.noteAbsent(kind, header, body)
	if strings.HasPrefix(kind, "multipart/") {
		if p.multipart(body, parameters["boundary"], depth) {
			return
		}
		p.anomaly("a multipart body has no part with its boundary")
		kind = "text/plain"
	}
	body = p.decodeTransfer(firstToken(header.Get("Content-Transfer-Encoding")), body)
	isBody := name == "" && disposition != "attachment"
	switch {
	case p.unwrap(name, body, depth):
	case isBody && kind == "text/html":
		p.addPart("body", body, "html")
		p.addBody(&p.HTML, toUTF8(body[:min(len(body), 2*maxBody+2)], parameters["charset"])+baseOf(header))
	case isBody && (kind == "" || kind == "text/plain"):
		p.addPlain(body, parameters)
	case name == "" && kind == "message/rfc822":
		p.Attachments = append(p.Attachments, Attachment{"forwarded.eml", kind, body})
	default:
		p.Attachments = append(p.Attachments, Attachment{cmp.Or(name, fmt.Sprintf("part-%d", p.parts)), kind, body})
	}
}

// noteAbsent states the content that a part's header says is locked, or kept elsewhere.
func (p *emlParser) noteAbsent(kind string, header textproto.MIMEHeader, body []byte) {
	switch {
	case kind == "multipart/encrypted" || kind == "application/pgp-encrypted":
		p.Unread.Add(coverage.Unsupported, encrypted)
	case kind == "message/partial":
		p.Unread.Add(coverage.CutOff, "it is one of several mails that a message was cut into")
	case header.Get("X-Apple-Content-Length") != "" && len(bytes.TrimSpace(body)) == 0:
		p.Unread.Add(coverage.CutOff, "Apple Mail keeps an attachment of it in another file")
	}
}

func (p *emlParser) decodeTransfer(encoding string, body []byte) []byte {
	if encoding != "base64" || isBase64(body) {
		p.noteDecoded(body)
	}
	switch {
	case encoding == "base64":
		return decodeBase64(body)
	case encoding == "quoted-printable":
		return decodeQuotedPrintable(body)
	case strings.Contains(encoding, "uue"):
		if rest, files := cutUuencoded(body); len(files) == 1 {
			p.addPart("body", rest, "html")
			return files[0].Data
		}
	}
	return body
}

// unwrap reads a part that only wraps more of the message. Its bytes say so, whatever its header says.
func (p *emlParser) unwrap(name string, body []byte, depth int) bool {
	switch {
	case isTNEF(body):
		p.readTNEF(body, depth+1)
	case isCalendar(body) && name == "":
		p.readCalendar(body)
	default:
		return p.readSigned(name, body, depth+1)
	}
	return true
}

func (p *emlParser) addPlain(body []byte, parameters map[string]string) {
	body, files := cutUuencoded(body)
	for _, file := range files {
		p.attach(file, 0)
	}
	p.addPart("body", body, "html")
	content := toUTF8(body[:min(len(body), 2*maxBody+2)], parameters["charset"])
	if strings.EqualFold(parameters["delsp"], "yes") {
		content = joinFlowed(content)
	}
	p.addBody(&p.Text, content)
}

// attach adds a file that came outside MIME's own structure, and may be more of the message.
func (p *emlParser) attach(file Attachment, depth int) {
	switch {
	case !p.hasRoom(depth):
	case file.ContentType == "multipart/signed" && startsWithEntity(file.Data):
		header, body := p.splitHeader(file.Data)
		p.part(header, body, depth+1)
	case !p.unwrap(file.Name, file.Data, depth):
		p.Attachments = append(p.Attachments, file)
	}
}

// baseOf gives a page the base that its header names. One in the page itself comes first, and so wins.
func baseOf(header textproto.MIMEHeader) string {
	base := strings.Trim(cmp.Or(header.Get("Content-Base"), header.Get("Content-Location")), `" `)
	if !strings.HasPrefix(strings.ToLower(base), "http") {
		return ""
	}
	return `<base href="` + html.EscapeString(base) + `">`
}

// multipart reads the parts between the boundary lines, and reports whether there was one.
func (p *emlParser) multipart(body []byte, boundary string, depth int) bool {
	mark, start, at := []byte("--"+boundary), -1, 0
	emit := func(end int) {
		if start >= 0 && len(bytes.TrimSpace(body[start:end])) > 0 {
			header, content := p.splitHeader(body[start:end])
			p.part(header, bytes.TrimSuffix(bytes.TrimSuffix(content, []byte("\n")), []byte("\r")), depth+1)
		}
	}
	for line := range bytes.Lines(body) {
		if rest, ok := bytes.CutPrefix(line, mark); ok && p.parts <= maxParts {
			if rest = bytes.TrimSpace(rest); len(rest) == 0 || string(rest) == "--" {
				emit(at)
				start = at + len(line)
			}
		}
		at += len(line)
	}
	emit(len(body)) // a part that was never closed, or what follows the last boundary
	return start >= 0
}
