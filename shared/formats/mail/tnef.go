package mail

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/text"
)

// The attributes of TNEF, from [MS-OXTNEF], by the low half of their ids.
const (
	attFrom, attSubject, attBody             = 0x8000, 0x8004, 0x800c
	attData, attTitle, attNewAttachment      = 0x800f, 0x8010, 0x9002
	attProperties, attAttachment, attCharset = 0x9003, 0x9005, 0x9007

	tnefSignature = "\x78\x9f\x3e\x22"
	tnefHeaderLen = 6
	guidLen       = 16
)

func isTNEF(data []byte) bool { return bytes.HasPrefix(data, []byte(tnefSignature)) }

// tnefObject holds the properties of a message or an attachment, by their id and type.
type tnefObject map[[2]uint16][]byte

// setIfAbsent gives an attribute as the property that replaced it. Where there are both, Outlook shows the property.
func (o tnefObject) setIfAbsent(id, kind uint16, value []byte) {
	if _, has := o[[2]uint16{id, kind}]; !has {
		o[[2]uint16{id, kind}] = value
	}
}

type tnefParser struct {
	message     tnefObject
	attachments []tnefObject
	charset     string
	isCut       bool
	// taken holds the values that became a body or an attachment.
	taken [][]byte
}

// readTNEF reads a winmail.dat as more of the message. What is left of it stays a part, to be searched.
func (p *emlParser) readTNEF(data []byte, depth int) {
	t := &tnefParser{message: tnefObject{}}
	t.parse(data)
	if t.isCut {
		p.Unread.Add(coverage.CutOff, "its winmail.dat is cut off or damaged")
	}
	message := t.propertiesOf(t.message)
	p.addPart("body", p.readProperties(message), "rtf")
	t.taken = append(t.taken, message.value(propRTF, typeBinary))
	p.addPart("body", t.take(message.value(propHTML, typeBinary)), "html")
	for i, object := range t.attachments {
		t.attach(p, t.propertiesOf(object), i+1, depth)
	}
	slices.SortStableFunc(t.taken, func(a, b []byte) int { return cmp.Compare(cap(b), cap(a)) })
	p.addPart("winmail.dat properties", without(data[min(tnefHeaderLen, len(data)):], t.taken), "")
}

func (t *tnefParser) take(value []byte) []byte {
	t.taken = append(t.taken, value)
	return value
}

func (t *tnefParser) propertiesOf(object tnefObject) properties {
	return properties{func(id, kind uint16) []byte { return object[[2]uint16{id, kind}] }, t.charset}
}

func (t *tnefParser) attach(p *emlParser, file properties, number, depth int) {
	name := file.attachmentName(number)
	// An object starts with the id of its interface. It is a message in TNEF, or a compound file.
	if object := file.value(propData, typeObject); len(object) > guidLen {
		if p.hasRoom(depth) {
			p.Attachments = append(p.Attachments, Attachment{Name: name, Data: t.take(object[guidLen:])})
		}
	} else if data := file.value(propData, typeBinary); data != nil {
		p.attach(Attachment{name, file.text(propContentType), t.take(data)}, depth)
	}
}

func (t *tnefParser) parse(data []byte) {
	const attributeHeaderLen, checksumLen = 9, 2
	for rest := data[min(tnefHeaderLen, len(data)):]; len(bytes.Trim(rest[:min(len(rest), 64)], "\x00\r\n")) > 0; {
		if len(rest) < attributeHeaderLen || rest[0] != 1 && rest[0] != 2 || len(t.attachments) > maxParts {
			t.isCut = true
			return
		}
		id, length := le.Uint16(rest[1:]), uint64(le.Uint32(rest[5:]))
		rest = rest[attributeHeaderLen:]
		t.isCut = t.isCut || length > uint64(len(rest))
		value := rest[:min(length, uint64(len(rest)))]
		rest = rest[min(len(value)+checksumLen, len(rest)):]
		t.readAttribute(id, value)
	}
}

func (t *tnefParser) readAttribute(id uint16, value []byte) {
	switch id {
	case attCharset:
		t.charset = text.CodePage(int(extent.Little(value, 0).U32()))
	case attFrom:
		t.readSender(value)
	case attSubject:
		t.message.setIfAbsent(propSubject, typeNarrow, value)
	case attBody:
		t.message.setIfAbsent(propText, typeNarrow, value)
	case attProperties:
		t.readProperties(t.message, value)
	case attNewAttachment:
		t.attachments = append(t.attachments, tnefObject{})
	case attTitle:
		t.attachment().setIfAbsent(propShortName, typeNarrow, value)
	case attData:
		// A second content starts another attachment, so that neither is lost.
		if t.attachment()[[2]uint16{propData, typeBinary}] != nil {
			t.attachments = append(t.attachments, tnefObject{})
		}
		t.attachment().setIfAbsent(propData, typeBinary, value)
	case attAttachment:
		t.readProperties(t.attachment(), value)
	}
}

// attachment returns the one that is being read.
func (t *tnefParser) attachment() tnefObject {
	if len(t.attachments) == 0 {
		t.attachments = append(t.attachments, tnefObject{})
	}
	return t.attachments[len(t.attachments)-1]
}

// readSender reads four numbers, a display name, and an address behind its type.
func (t *tnefParser) readSender(value []byte) {
	const numbersLen = 8
	fields := bytes.FieldsFunc(value[min(numbersLen, len(value)):], func(r rune) bool { return r == 0 })
	if len(fields) >= 2 {
		t.message.setIfAbsent(propSenderName, typeNarrow, fields[0])
		t.message.setIfAbsent(propSender, typeNarrow, []byte(strings.TrimPrefix(string(fields[1]), "SMTP:")))
	}
}

// fixedSizes are the sizes of the types that state none, before padding.
var fixedSizes = map[uint16]uint64{0x01: 4, 0x02: 2, 0x03: 4, 0x04: 4, 0x05: 8, 0x06: 8, 0x07: 8, 0x0a: 4, 0x0b: 2, 0x14: 8, 0x40: 8, 0x48: guidLen}

func (t *tnefParser) readProperties(object tnefObject, data []byte) {
	const firstNamed, multiple = 0x8000, 0x1000
	c := extent.Little(data, 0)
	for count := c.U32(); count > 0 && !c.Short; count-- {
		kind, id := c.U16(), c.U16()
		if id >= firstNamed {
			skipName(c)
		}
		size, isFixed := fixedSizes[kind&^multiple]
		if !isFixed && !slices.Contains([]uint16{typeObject, typeNarrow, typeWide, typeBinary}, kind&^multiple) {
			t.isCut = true
			return
		}
		values := uint32(1)
		if !isFixed || kind&multiple != 0 {
			values = c.U32()
		}
		for ; values > 0 && !c.Short; values-- {
			if !isFixed {
				size = uint64(c.U32())
			}
			object[[2]uint16{id, kind}] = padded(c, size)
		}
	}
	t.isCut = t.isCut || c.Short
}

func skipName(c *extent.Cursor) {
	padded(c, guidLen)
	isString, numberOrLength := c.U32() == 1, c.U32()
	if isString {
		padded(c, uint64(numberOrLength))
	}
}

// padded returns as much of a value as there is, and passes the padding behind it.
func padded(c *extent.Cursor, size uint64) []byte {
	value := c.Take(size)
	c.Rest = c.Rest[min(-size&3, uint64(len(c.Rest))):]
	return value
}
