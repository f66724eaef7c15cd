package container

import (
	"bytes"
	"cmp"
	"fmt"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/mail"
)

func mailReaders() []reader {
	return []reader{
		{"mail", ofType("eml"), (*tree).readMail},
	}
}

func (t *tree) readMail(n *node) error {
	message := mail.ParseEML(t.load(n, mail.MaxSize))
	n.claim(coverage.Content, n.whole())
	for _, decoded := range message.Decoded {
		n.claim(coverage.Piece, decoded)
	}
	if err := t.visitAttachments(n, message); err != nil {
		return err
	}
	for i, later := range message.Later {
		if err := t.visit(n, pieceOf(fmt.Sprintf("message-%d.eml", i+2), bytes.NewReader(later), member)); err != nil {
			return err
		}
	}
	return nil
}

func (t *tree) visitAttachments(n *node, message *mail.Message) error {
	t.addGap(n, message.Unread...)
	if len(message.Attachments) > 0 {
		n.passwords = withMailPasswords(n.passwords, append(message.Passwords(), t.passwordsInPictures(n, message)...))
	}
	for _, attachment := range message.Attachments {
		if err := t.visit(n, pieceOf(cmp.Or(attachment.Name, "attachment"), bytes.NewReader(attachment.Data), member)); err != nil {
			return err
		}
	}
	for i, part := range message.Parts {
		if err := t.visitMailPart(n, i+1, part); err != nil {
			return err
		}
	}
	return nil
}

// visitMailPart leaves a page's links and forms to the mail's reader, which does not decode scripts.
func (t *tree) visitMailPart(n *node, number int, part mail.Part) error {
	p := pieceOf(fmt.Sprintf("%s-%d", part.Kind, number), bytes.NewReader(part.Data), spare)
	if !bytes.Contains(bytes.ToLower(part.Data), []byte("<script")) {
		p.interpretedAs = part.ReadAs
	}
	return t.visit(n, p)
}
