package mail

import (
	"net/url"
	"slices"
	"strings"
	"testing"
)

const message = "From: =?iso-8859-1?Q?Jos=E9?= <a@example.com>\nSubject: one\n two\nnot a header\n" +
	"Authentication-Results: mx.example.com; dkim=fail; dkim=pass (x; spf=pass); spf=softfail\nAuthentication-Results: forged; spf=pass; dmarc=none\n" +
	"Content-Type: multipart/mixed; boundary=a=b\n\n--a=b\nContent-Type: text/html; charset=windows-1252\nContent-Transfer-Encoding: Quoted-Printable\n\n" +
	"<p>Caf=E9. Pass= \nword:</p><b>Ab-12!</b>\n--a=b\nContent-Disposition: attachment; filename*=koi8-r''%F4.zip\nContent-Transfer-Encoding: BASE64\n\naG!Vs\nbG8=\n"

func TestAMalformedMessageReadsTheSameHoweverItIsSaved(t *testing.T) {
	for name, data := range map[string]string{
		"plain": message, "CRLF": strings.ReplaceAll(message, "\n", "\r\n"), "mark": "\xef\xbb\xbf\n" + message,
		"CR": strings.ReplaceAll(message, "\n", "\r"), "CR in a header": "X-A: a\r\rb\n" + message,
		"mbox": "From a@example.com Mon Mar  2 09:15:00 2026\n" + message, "UTF-16": "\xff\xfe" + strings.Join(strings.Split(message, ""), "\x00") + "\x00",
	} {
		m := ParseEML([]byte(data))
		if m.Header.Get("From") != "José <a@example.com>" || m.Header.Get("Subject") != "one two" || !strings.Contains(m.HTML, "Café. Password:") {
			t.Errorf("%s: %+v", name, m)
		}
		if len(m.Attachments) != 1 || m.Attachments[0].Name != "Т.zip" || string(m.Attachments[0].Data) != "hello" {
			t.Errorf("%s: %+v", name, m.Attachments)
		}
		if got := m.Authentication(); got != (Authentication{"softfail", "pass", "none"}) || m.Passwords()[0] != "Ab-12!" {
			t.Errorf("%s: %+v, passwords %q", name, got, m.Passwords())
		}
	}
}

func TestWinmailAttachmentsComeOut(t *testing.T) {
	attribute := func(id, value string) string {
		return "\x02" + id + "\x00\x00" + string(rune(len(value))) + "\x00\x00\x00" + value + "\x00\x00"
	}
	m := ParseEML([]byte("Content-Type: application/ms-tnef\n\n" + tnefSignature + "\x01\x00" + attribute("\x10\x80", "a.js\x00") + attribute("\x0f\x80", "go()")))
	if len(m.Attachments) != 1 || m.Attachments[0].Name != "a.js" || string(m.Attachments[0].Data) != "go()" {
		t.Errorf("%+v", m)
	}
}

func TestDeepNestingIsStated(t *testing.T) {
	var data strings.Builder
	for depth := range maxDepth + 2 {
		boundary := strings.Repeat("b", depth+1)
		data.WriteString("Content-Type: multipart/mixed; boundary=" + boundary + "\n\n--" + boundary + "\n")
	}
	if ParseEML([]byte(data.String()+"\nhello")).Unread == nil {
		t.Error("nothing is stated")
	}
}

func TestAHeaderOfPaddingIsStated(t *testing.T) {
	if m := ParseEML([]byte(strings.Repeat("X-Pad: padding\n", maxHeaderBytes/15+1) + message)); len(m.Attachments) == 0 && m.Unread == nil {
		t.Error("the attachment is missed, and nothing is stated")
	}
}

func TestARichTextBodyPastALimitIsStated(t *testing.T) {
	m := &Message{}
	if m.addRichBody([]byte(strings.Repeat("\x00", 16) + strings.Repeat("{", 200_000))); m.Unread == nil {
		t.Error("nothing is stated")
	}
}

func TestUnwrap(t *testing.T) {
	const target = "https://a.example.test/x-y?b=1#c"
	safe := func(link string) string {
		return "https://nam02.safelinks.protection.outlook.com/?url=" + url.QueryEscape(link) + "&data=1"
	}
	v2 := "https://urldefense.proofpoint.com/v2/url?u=https-3A__a.example.test_x-2Dy-3Fb-3D1-23c&d=x"
	for link, wrappers := range map[string][]string{
		target:   nil,
		safe(v2): {"Safe Links", "Proofpoint"},
		"https://urldefense.com/v3/__https://a.example.test/x-y**Dc__;P2I9MSM!!x$": {"Proofpoint"},
		"https://secure-web.cisco.com/1abc/" + url.QueryEscape(target):             {"Cisco"},
		"https://protect.checkpoint.com/v2/___" + target + "___.YzJ1":              {"Check Point"},
		"https://www.google.com/url?sa=t&q=" + url.QueryEscape(target):             {"Google"},
	} {
		if got, by := Unwrap(link); got != target || !slices.Equal(by, wrappers) {
			t.Errorf("%s gave %s by %v", link, got, by)
		}
	}
	posing := "https://safelinks.protection.outlook.com.example.test/?url=https://example.com/"
	if got, _ := Unwrap(posing); got != posing {
		t.Errorf("a site that poses as a gateway was unwrapped to %s", got)
	}
}

func FuzzParseEML(f *testing.F) {
	f.Add(message)
	f.Add("\n" + tnefSignature + "\x01\x00\x02\x0f\x80\x00\x00\x01\x00\x00\x00a\x00\x00")
	f.Add("https://urldefense.com/v3/__https://a/**Dc*__;P2I9MSM!!x$")
	f.Fuzz(func(t *testing.T, data string) {
		m := ParseEML([]byte(data))
		m.Authentication()
		Unwrap(data)
		if len(m.Passwords()) > maxPasswords {
			t.Error("too many passwords")
		}
	})
}
