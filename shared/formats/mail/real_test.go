//go:build full

package mail

import (
	"os/exec"
	"slices"
	"testing"

	"tribunal/shared/tools/tooltest"
)

// made returns what a shell script prints, in a folder of its own.
func made(t *testing.T, script string) []byte {
	t.Helper()
	command := exec.Command("bash", "-euc", script)
	command.Dir = t.TempDir()
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return output
}

func TestMailThatRealProgramsWrite(t *testing.T) {
	for _, program := range []string{"openssl", "python3", "uuencode"} {
		tooltest.Program(t, program)
	}
	const python = `python3 - >inner <<'END'
import email.message, sys
message = email.message.EmailMessage()
message.set_content("The notes of the meeting, which ran long, are to be found at ` + link + ` from today.", cte="quoted-printable")
message.add_attachment(b"cat" * 3000, maintype="application", subtype="octet-stream", filename=("koi8-r", "", "счет.js"))
sys.stdout.buffer.write(message.as_bytes())
END
`
	const sign = python + `openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=example.org 2>/dev/null
openssl cms -sign -in inner -signer cert -inkey key `
	for name, script := range map[string]string{
		"Python":       python + "cat inner",
		"clear-signed": sign,
		"opaque":       sign + "-nodetach",
		"streamed":     sign + "-nodetach -stream",
		"p7m":          sign + "-nodetach -outform DER",
		"uuencode":     `printf 'Subject: a\n\n%s\n' '` + link + `'; printf 'cat%.0s' {1..3000} | uuencode счет.js`,
	} {
		m := ParseEML(made(t, script))
		isPlanted := func(file Attachment) bool { return file.Name == "счет.js" && len(file.Data) == 9000 }
		if !hasLink(m) || !slices.ContainsFunc(m.Attachments, isPlanted) || m.Unread != nil {
			t.Errorf("%s: text %q, attachments %.40q, unread %v", name, m.Text, names(m), m.Unread)
		}
	}
	if m := ParseEML(made(t, sign+">/dev/null; openssl cms -encrypt -in inner cert")); m.Unread == nil {
		t.Error("an encrypted mail is no gap")
	}
}
