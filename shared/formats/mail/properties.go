package mail

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/rtf"
	"tribunal/shared/text"
)

// The MAPI properties that are read.
const (
	propSubject, propHeaders, propTo           = 0x0037, 0x007d, 0x0e04
	propSenderName, propSender, propSenderSMTP = 0x0c1a, 0x0c1f, 0x5d01
	propText, propRTF, propHTML                = 0x1000, 0x1009, 0x1013
	propData, propShortName, propLongName      = 0x3701, 0x3704, 0x3707
	propContentType, propDisplayName           = 0x370e, 0x3001
	propPagesCodePage, propCodePage            = 0x3fde, 0x3ffd

	typeNumber, typeObject, typeNarrow, typeWide, typeBinary = 0x0003, 0x000d, 0x001e, 0x001f, 0x0102
)

// properties are those of one message or attachment, as .msg files and TNEF both keep them.
type properties struct {
	// value returns nothing for a property that is absent, or of another type.
	value func(id, kind uint16) []byte
	// charset is that of narrow strings.
	charset string
}

func (p properties) text(id uint16) string {
	if wide := p.value(id, typeWide); len(wide) > 0 {
		return strings.TrimRight(text.UTF16LE.Decode(wide), "\x00")
	}
	return toUTF8(bytes.TrimRight(p.value(id, typeNarrow), "\x00"), p.charset)
}

// charsetIn names the code page that a property holds, or is empty.
func (p properties) charsetIn(id uint16) string {
	if number := p.value(id, typeNumber); len(number) >= 4 {
		return text.CodePage(int(le.Uint32(number)))
	}
	return ""
}

func (p properties) attachmentName(number int) string {
	return cmp.Or(p.text(propLongName), p.text(propShortName), p.text(propDisplayName), fmt.Sprintf("attachment-%d", number))
}

// readProperties takes the headers and the bodies. It returns the Rich Text body, once that is expanded.
func (m *Message) readProperties(p properties) (richText []byte) {
	transport, _ := m.splitHeader([]byte(strings.TrimSpace(p.text(propHeaders))))
	m.keepHeader(decodeHeader(transport))
	from := p.text(propSenderName)
	if address := cmp.Or(p.text(propSenderSMTP), p.text(propSender)); address != "" {
		from += " <" + address + ">"
	}
	m.keepHeader(map[string][]string{"From": {from}, "To": {p.text(propTo)}, "Subject": {p.text(propSubject)}})
	m.addBody(&m.Text, p.text(propText))
	m.addBody(&m.HTML, cmp.Or(toUTF8(p.value(propHTML, typeBinary), p.charsetIn(propPagesCodePage)), p.text(propHTML)))
	return m.addRichBody(p.value(propRTF, typeBinary))
}

// addRichBody reads the compressed RTF in which Outlook often keeps the only copy of an HTML body.
func (m *Message) addRichBody(compressed []byte) (source []byte) {
	if len(compressed) == 0 {
		return nil
	}
	source = rtf.Decompress(compressed, maxBody)
	if len(source) >= maxBody {
		m.Unread.Add(coverage.Limit, longBody)
	}
	document := rtf.Parse(source)
	m.Unread.Merge("its Rich Text body: ", document.Unread)
	if !strings.Contains(m.HTML, document.HTML) {
		m.addBody(&m.HTML, document.HTML)
	}
	if document.HTML == "" && strings.Join(strings.Fields(m.Text), " ") != strings.Join(strings.Fields(document.Text), " ") {
		m.addBody(&m.Text, document.Text)
	}
	m.addBody(&m.Text, strings.Join(document.Fields, "\n"))
	return source
}
