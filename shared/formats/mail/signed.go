package mail

import (
	"bytes"
	"cmp"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/pkcs7"
	"tribunal/shared/text/lazy"
)

// The content types of CMS, in RFC 5652 and RFC 5083.
const (
	oidData, oidSigned               = "1.2.840.113549.1.7.1", "1.2.840.113549.1.7.2"
	oidEnveloped, oidSignedEnveloped = "1.2.840.113549.1.7.3", "1.2.840.113549.1.9.16.1.23"

	// afterTag is where the part that is left of a signature starts, so that it is not opened again.
	afterTag = 1

	encrypted = "its content is encrypted with S/MIME or PGP"
)

// contentType reads the start of a CMS structure, which may be cut off.
func contentType(data []byte) string {
	const sequence, longLength = 0x30, 0x80
	if len(data) < 16 || data[0] != sequence || data[1] < longLength || data[1] > longLength+4 {
		return ""
	}
	return pkcs7.ParseNode(data[2+data[1]-longLength:]).OID()
}

// isSigned recognises signed content by its start. A signature on its own, or on a program, has none.
func isSigned(head []byte) bool {
	const dataType, searched = "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x01", 160
	at := bytes.Index(head[:min(len(head), searched)], []byte(dataType))
	isFollowed := at >= 0 && bytes.HasPrefix(head[at+len(dataType):], []byte{0xa0})
	if !isFollowed || contentType(head) != oidSigned {
		return false
	}
	// Certificates have the same tag as content, and hold a sequence where it holds octets.
	length := head[at+len(dataType)+1:]
	skipped := 1
	if len(length) > 0 && length[0] > 0x80 {
		skipped += int(length[0] & 7)
	}
	return len(length) > skipped && length[skipped]&^0x20 == 0x04
}

// readSigned opens the S/MIME form in which the content lies inside its signature. The signature is not checked.
func (p *emlParser) readSigned(name string, data []byte, depth int) bool {
	if kind := contentType(data); kind == oidEnveloped || kind == oidSignedEnveloped {
		p.Unread.Add(coverage.Unsupported, encrypted)
	}
	if !isSigned(data) {
		return false
	}
	enclosed := pkcs7.ParseNode(data).At(1, 0, 2)
	chunks := octetsOf(enclosed.At(1, 0))
	if enclosed.At(0).OID() != oidData || chunks == nil {
		p.Unread.Add(coverage.CutOff, "its S/MIME signature is cut off or damaged, so the content inside was only searched")
		p.addPart("signature", data[afterTag:], "")
		return true
	}
	p.addPart("signature", without(data, chunks)[afterTag:], "")
	content := bytes.Join(chunks, nil)
	if !startsWithEntity(content) {
		p.attach(Attachment{Name: cmp.Or(strings.TrimSuffix(name, ".p7m"), "signed content"), Data: content}, depth)
		return true
	}
	header, body := p.splitHeader(content)
	p.keepHeader(decodeHeader(header))
	p.part(header, body, depth)
	p.addPart("signed header", content[:len(content)-len(body)], "text eml")
	return true
}

// octetsOf returns a string's content, which a sender that streams cuts into chunks.
func octetsOf(node pkcs7.Node) (chunks [][]byte) {
	const plain, chunked = 0x04, 0x24
	if node.Tag == plain {
		return [][]byte{node.Content}
	}
	for rest := node.Content; node.Tag == chunked; {
		chunk := pkcs7.ParseNode(rest)
		if chunk.Tag != plain {
			break
		}
		chunks, rest = append(chunks, chunk.Content), rest[len(chunk.Raw):]
	}
	return chunks
}

var entityStart = lazy.Regexp(`^(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)*?(?i:content-type):`)

func startsWithEntity(data []byte) bool { return entityStart().Match(data[:min(len(data), 16<<10)]) }
