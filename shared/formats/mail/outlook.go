package mail

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"mime"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/ole"
)

const (
	propertyPrefix   = "__substg1.0_"
	propertyTable    = "__properties_version1.0"
	attachmentPrefix = "__attach_version1.0_"
	maxForwardDepth  = 8
)

var le = binary.LittleEndian

// ParseMSG reads an Outlook message.
func ParseMSG(r io.ReaderAt, size int64) (*Message, error) {
	file, err := ole.Open(r, size)
	if err != nil {
		return nil, err
	}
	p := &msgParser{file: file, attachments: map[string][]string{}}
	for _, entry := range file.Entries {
		if !entry.IsStream && strings.HasPrefix(entry.Name(), attachmentPrefix) {
			p.attachments[entry.Folder()] = append(p.attachments[entry.Folder()], entry.Path+"/")
		}
	}
	message := p.message("", 0)
	message.Anomalies = append(message.Anomalies, file.Anomalies...)
	message.Unread.Put(file.Unread...)
	return message, nil
}

type msgParser struct {
	file        *ole.File
	attachments map[string][]string
}

func (p *msgParser) propertiesOf(folder, charset string) properties {
	const entryLen, valueAt = 16, 8
	return properties{charset: charset, value: func(id, kind uint16) []byte {
		if kind != typeNumber {
			return p.file.Bytes(fmt.Sprintf("%s%s%04X%04X", folder, propertyPrefix, id, kind))
		}
		// Numbers stand in one table, behind a header of 8, 24 or 32 bytes.
		table := p.file.Bytes(folder + propertyTable)
		for entry := range slices.Chunk(table[len(table)%entryLen:], entryLen) {
			if le.Uint16(entry) == kind && le.Uint16(entry[2:]) == id {
				return entry[valueAt:]
			}
		}
		return nil
	}}
}

func (p *msgParser) message(folder string, depth int) *Message {
	m := &emlParser{Message: &Message{}}
	own := p.propertiesOf(folder, "")
	own.charset = own.charsetIn(propCodePage)
	m.readProperties(own)
	for i, attachment := range p.attachments[folder] {
		file := p.propertiesOf(attachment, own.charset)
		name := file.attachmentName(i + 1)
		storage := fmt.Sprintf("%s%s%04X%04X", attachment, propertyPrefix, propData, typeObject)
		if _, isStorage := p.file.Find(storage); isStorage {
			p.storage(m.Message, name, storage+"/", depth)
		} else {
			m.attach(Attachment{name, file.text(propContentType), file.value(propData, typeBinary)}, 0)
		}
	}
	return m.Message
}

// storage reads an attachment that is a forwarded message or an OLE object.
func (p *msgParser) storage(m *Message, name, folder string, depth int) {
	if _, isMessage := p.file.Find(folder + propertyTable); isMessage {
		if depth == maxForwardDepth {
			m.Unread.Add(coverage.Limit, "it is forwarded more than the limit of %d times", maxForwardDepth)
			return
		}
		forwarded := p.message(folder, depth+1)
		m.Unread.Put(forwarded.Unread...)
		m.Attachments = append(m.Attachments, Attachment{name + ".eml", "message/rfc822", forwarded.internetForm(depth)})
		return
	}
	if native := p.file.Bytes(folder + "\x01Ole10Native"); len(native) > 4 {
		if object, ok := ole.ParsePackage(native[4:]); ok {
			m.Attachments = append(m.Attachments, Attachment{Name: object.Name, Data: object.Data})
			return
		}
	}
	for _, stream := range []string{"CONTENTS", "Package"} {
		if data := p.file.Bytes(folder + stream); data != nil {
			m.Attachments = append(m.Attachments, Attachment{Name: name, Data: data})
			return
		}
	}
	m.Unread.Add(coverage.Unsupported, "an attachment is an OLE object that is no file")
}

// internetForm writes the message as MIME, so that a forwarded Outlook message is a file of its own.
func (m *Message) internetForm(depth int) []byte {
	var out bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(m.Header)) {
		for _, value := range m.Header[name] {
			if !strings.HasPrefix(name, "Content-") && name != "Mime-Version" {
				fmt.Fprintf(&out, "%s: %s\r\n", name, strings.Join(strings.Fields(value), " "))
			}
		}
	}
	boundary := fmt.Sprintf("forwarded-%d", depth)
	fmt.Fprintf(&out, "MIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=%s\r\n\r\n", boundary)
	part := func(contentType string, data []byte) {
		fmt.Fprintf(&out, "--%s\r\nContent-Type: %s\r\nContent-Transfer-Encoding: base64\r\n\r\n", boundary, contentType)
		for line := range slices.Chunk(data, 57) {
			out.WriteString(base64.StdEncoding.EncodeToString(line) + "\r\n")
		}
	}
	part("text/plain; charset=utf-8", []byte(m.Text))
	part("text/html; charset=utf-8", []byte(m.HTML))
	for _, attachment := range m.Attachments {
		part(mime.FormatMediaType("application/octet-stream", map[string]string{"name": attachment.Name}), attachment.Data)
	}
	fmt.Fprintf(&out, "--%s--\r\n", boundary)
	return out.Bytes()
}
