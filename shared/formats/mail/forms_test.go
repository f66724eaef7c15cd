package mail

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/text"
)

const link = "https://example.org/notes/2026/agenda?for=all"

func u32(n int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(n))) }

func attribute(id int, value string) string {
	return "\x02" + u32(id) + u32(len(value)) + value + "\x00\x00"
}

func property(id, kind int, value string) string {
	return u32(id<<16|kind) + u32(1) + u32(len(value)) + value + strings.Repeat("\x00", -len(value)&3)
}

func propertyList(id int, all ...string) string {
	return attribute(id, u32(len(all))+strings.Join(all, ""))
}

func winmail(attributes ...string) string {
	return tnefSignature + "\x01\x00" + strings.Join(attributes, "")
}

func attached(contentType, data string) string {
	return "From: a@example.com\nContent-Type: " + contentType + "\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(data))
}

func names(m *Message) (list []string) {
	for _, attachment := range m.Attachments {
		list = append(list, attachment.Name+"="+string(attachment.Data))
	}
	return list
}

func hasLink(m *Message) bool {
	return slices.ContainsFunc(m.Texts(), func(content string) bool { return slices.Contains(strings.Fields(content), link) })
}

func wholeWinmail() string {
	richText := `{\rtf1{\field{\*\fldinst HYPERLINK https://example.net/rich}}}`
	named := u32(0x8001<<16|typeNumber) + strings.Repeat("g", guidLen) + u32(1) + u32(6) + "a\x00b\x00\x00\x00\x00\x00" + u32(7)
	several := u32(0x6000<<16|0x1003) + u32(2) + u32(1) + u32(2)
	return winmail(
		attribute(attCharset, u32(1251)+u32(0)), attribute(attSubject, "\xf1\xf7\xe5\xf2\x00"),
		attribute(attFrom, "\x04\x00\x30\x00\x04\x00\x13\x00Ann\x00SMTP:a@example.com\x00"),
		propertyList(attProperties, named, several, property(propHTML, typeBinary, `<a href="`+link+`">notes</a>`),
			property(propRTF, typeBinary, u32(len(richText)+12)+u32(len(richText))+"MELA"+u32(0)+richText)),
		attribute(attNewAttachment, ""), attribute(attData, "first"), attribute(attTitle, "SHORT~1.VBS\x00"),
		propertyList(attAttachment, property(propLongName, typeWide, string(text.UTF16LE.Encode("予定.pdf.vbs\x00")))),
		attribute(attNewAttachment, ""), attribute(attTitle, "\xf2.js\x00"), attribute(attData, "second"),
		attribute(attNewAttachment, ""),
		propertyList(attAttachment, property(propData, typeObject, strings.Repeat("i", guidLen)+winmail(attribute(attBody, link))),
			property(propDisplayName, typeNarrow, "Earlier\x00")),
	)
}

func TestTNEFReadsTheSameAloneAndAttached(t *testing.T) {
	for _, data := range []string{wholeWinmail(), wholeWinmail() + "\r\n", attached("application/octet-stream; name=a.bin", wholeWinmail())} {
		m := ParseEML([]byte(data))
		if got := names(m); len(got) != 3 || got[0] != "予定.pdf.vbs=first" || got[1] != "т.js=second" || m.Attachments[2].Name != "Earlier" {
			t.Fatalf("attachments %q", got)
		}
		if !hasLink(m) || !hasLink(ParseEML(m.Attachments[2].Data)) || !strings.Contains(m.Text, "https://example.net/rich") || m.Unread != nil {
			t.Errorf("%+v", m)
		}
		if m.Header.Get("Subject") != "счет" || !strings.Contains(m.Header.Get("From"), "a@example.com") {
			t.Errorf("header %q", m.Header)
		}
	}
}

func TestACutWinmailGivesWhatItHoldsAndAGap(t *testing.T) {
	whole := wholeWinmail()
	m := ParseEML([]byte(whole[:strings.Index(whole, "second")+3]))
	if !hasLink(m) || !slices.Contains(names(m), "т.js=sec") || m.Unread == nil {
		t.Errorf("%q, unread %v", names(m), m.Unread)
	}
}

func TestNamesInAnyCharset(t *testing.T) {
	for want, header := range map[string]string{
		"счет.pdf.vbs": "attachment; filename*2=bs;\n filename*0*=windows-1251''%F1%F7%E5%F2; filename*1*=%2Epdf%2Ev",
		"予.vbs":        `attachment; filename="=?shift_jis?B?lw?= =?Shift_JIS?Q?=5C.vbs?="`,
		"定.js":         "attachment; filename=\"\x1b$BDj\x1b(B.js\"",
		"т.js":         "attachment; filename=\"\xd4.js\"\nContent-Type: text/plain; charset=koi8-r",
		`a;b "c".js`:   `attachment; filename="a;b \"c\".js"; size=1`,
		"real.js":      `attachment; filename="shown.txt"; filename*=utf-8''real.js`,
	} {
		if got := names(ParseEML([]byte("Content-Disposition: " + header + "\n\nx"))); !slices.Equal(got, []string{want + "=x"}) {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func invitation(lines ...string) string {
	var folded strings.Builder
	for _, line := range slices.Concat([]string{"BEGIN:VCALENDAR", "BEGIN:VEVENT"}, lines, []string{"END:VEVENT", "END:VCALENDAR"}) {
		for len(line) > 30 {
			folded.WriteString(line[:30] + "\r\n ")
			line = line[30:]
		}
		folded.WriteString(line + "\r\n")
	}
	return folded.String()
}

func TestALinkIsWholeHoweverItIsCut(t *testing.T) {
	head, tail := link[:25], link[25:]
	for name, data := range map[string]string{
		"base":             attached("text/html", `<base href="https://example.org/notes/"><a href="2026/agenda?for=all">a</a>`),
		"header's base":    "Content-Base: https://example.org/x/\n" + attached("text/html", `<a href="/notes/2026/agenda?for=all">a</a>`),
		"flowed":           "Content-Type: text/plain; format=flowed; delsp=yes\n\n" + head + " \n" + tail,
		"UTF-7":            "Content-Type: text/plain; charset=utf-7\n\n+AGgAdA-" + link[2:],
		"odd encoding":     "Content-Transfer-Encoding: \"Quoted-Printable\" (x)\n\n" + head + "=\n" + tail,
		"emlx":             "97   \n" + attached("text/plain", link) + `<?xml version="1.0"?><plist><dict/></plist>` + "\n",
		"calendar":         "\ufeff" + invitation(`DESCRIPTION:Notes\n`+link+`\nBye`),
		"calendar's page":  attached("text/calendar", invitation(`X-ALT-DESC;FMTTYPE=text/html:<a href="`+link+`">a</a>`)),
		"calendar's file":  strings.ToLower(invitation("ATTACH:" + link)),
		"version 1":        "BEGIN:VCALENDAR\nDESCRIPTION;ENCODING=QUOTED-PRINTABLE:" + head + "=\n" + tail + "\nEND:VCALENDAR\n",
		"signed":           attached("application/octet-stream", signed("Content-Type: text/plain\r\n\r\n", head, tail)),
		"signed, and kept": signed("Subject: a\r\nContent-Type: text/plain\r\n\r\n" + link),
	} {
		if m := ParseEML([]byte(data)); !hasLink(m) || m.Unread != nil {
			t.Errorf("%s: %q, unread %v", name, m.Texts(), m.Unread)
		}
	}
}

// signed writes CMS with indefinite lengths, as senders that stream do.
func signed(chunks ...string) string {
	const pkcs7 = "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07"
	open := func(tag, content string) string { return tag + "\x80" + content + "\x00\x00" }
	var octets string
	for _, chunk := range chunks {
		octets += fmt.Sprintf("\x04%c%s", len(chunk), chunk)
	}
	enclosed := open("\x30", pkcs7+"\x01"+open("\xa0", open("\x24", octets)))
	return open("\x30", pkcs7+"\x02"+open("\xa0", open("\x30", "\x02\x01\x01\x31\x00"+enclosed+"\x31\x00")))
}

func TestFilesOutsideMIMEHaveTheirNames(t *testing.T) {
	for name, data := range map[string]string{
		"uuencode":    "Subject: a\n\nHello.\nbegin 644 a.pdf.js\n#8V%T\n`\nend\n",
		"x-uuencode":  "Content-Type: text/plain; name=a.pdf.js\nContent-Transfer-Encoding: x-uuencode\n\nbegin 600 b\n#8V%T\n`\nend\n",
		"calendar":    invitation(`ATTACH;ENCODING=BASE64;VALUE=BINARY;X-NOTE="a:b";X-FILENAME=a.pdf.js:Y2F0`),
		"signed file": attached("application/pkcs7-mime; name=a.pdf.js.p7m", signed(slices.Concat(make([]string, 2000), []string{"c", "at"})...)),
	} {
		if got := names(ParseEML([]byte(data))); !slices.Equal(got, []string{"a.pdf.js=cat"}) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestContentThatIsNotThereIsStated(t *testing.T) {
	whole := signed("Content-Type: text/plain\r\n\r\n" + link)
	for name, data := range map[string]string{
		"enveloped":    attached("application/octet-stream", strings.Replace(whole, "\x01\x07\x02", "\x01\x07\x03", 1)),
		"cut off":      whole[:len(whole)-20],
		"partial":      attached("message/partial; number=1", "a"),
		"partial emlx": "12\nContent-Type: application/zip\nX-Apple-Content-Length: 900\n\n",
	} {
		if ParseEML([]byte(data)).Unread == nil {
			t.Errorf("%s: nothing is stated", name)
		}
	}
}

func FuzzForms(f *testing.F) {
	f.Add(wholeWinmail())
	f.Add(signed("Content-Type: text/plain\r\n\r\n", link))
	f.Add(invitation("ATTACH;ENCODING=BASE64:Y2F0", "SUMMARY;QUOTED-PRINTABLE:a=", `ORGANIZER;CN="a":mailto:a@example.com`))
	f.Fuzz(func(t *testing.T, data string) {
		FormOf([]byte(data))
		for _, decoded := range ParseEML([]byte(data)).Decoded {
			if decoded.End() > int64(len(data)) {
				t.Errorf("%v is outside the file", decoded)
			}
		}
	})
}
