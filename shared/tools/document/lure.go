package document

import (
	"slices"

	"tribunal/shared/formats/mail"
)

// readLure records what a mail's words ask of its reader, and whether its links stay with its sender.
func (f *findings) readLure(m Message, isBounce bool, where string) {
	name, from := mail.SplitAddress(m.From)
	f.readConcepts(where, name, m.Subject, m.Text)
	own := siteOfMailbox(from)
	isOwn := func(link MailLink) bool { return site(hostOf(link.Target)) == own || hidesTarget(link.Target) }
	// A bounce quotes another mail, whose links are no part of its sender's site.
	if !isBounce && own != "" && len(m.Links) > 0 && !slices.ContainsFunc(m.Links, isOwn) {
		f.trait("mail.links_elsewhere", where, m.Links[0].Target)
	}
}
