//go:build full && linux

package bench

import (
	"fmt"
	"testing"
)

// mailbox has Python's own mail library write this many messages, each with one of Go's sources as its attachment.
func mailbox(b *testing.B, messages int) string {
	return madeBy(b, "*.mbox", fmt.Sprintf(`python3 - "$(go env GOROOT)/src" <<'END'
import email.message, mailbox, pathlib, sys
box = mailbox.mbox("all.mbox")
for number, path in enumerate(sorted(pathlib.Path(sys.argv[1]).glob("net/**/*.go"))[:%d]):
    message = email.message.EmailMessage()
    message["From"], message["To"], message["Subject"] = "a@example.org", "b@example.org", f"Review {number}"
    message.set_content(f"Please review this: https://example.org/reviews/{number}")
    message.add_attachment(path.read_bytes()[:8192], maintype="application", subtype="octet-stream", filename=path.name + ".txt")
    box.add(message)
box.close()
END`, messages))
}

func BenchmarkFamilyMail(b *testing.B) {
	const unpack = `import mailbox, sys
for i, message in enumerate(mailbox.mbox(sys.argv[1])):
    for j, part in enumerate(message.walk()):
        open(f"{sys.argv[2]}/{i}-{j}", "wb").write(part.get_payload(decode=True) or b"")`
	benchmarkFamily(b, format{
		name:   "mbox",
		small:  func(b *testing.B) string { return mailbox(b, 1) },
		large:  func(b *testing.B) string { return mailbox(b, 300) },
		scaled: func(b *testing.B, times int) string { return mailbox(b, 30*times) },
		byHand: func(file, folder string) [][]string { return [][]string{{"python3", "-c", unpack, file, folder}} },
	})
}
