package document

import (
	"slices"
	"strings"

	"tribunal/shared/formats/mail"
	"tribunal/shared/ioc"
)

// readImitation looks for a sender who passes for a colleague, or for an earlier correspondent.
func (r *mailReader) readImitation(m *mail.Message, auth mail.Authentication, where string) {
	ours, from, replyTo := partyOf(mailboxes(m, "To", "Cc")), senderIn(m, "From"), senderIn(m, "Reply-To")
	if hasFailed(auth) && ours.hasAny(from) && len(replyTo) > 0 && !ours.hasAny(replyTo) && !isAutomatic(m) {
		r.trait("mail.forged_colleague", where, replyTo[0].Value)
	}
	known := slices.Concat(ours, partyOf(namesIn(strings.Join(quotedLine().FindAllString(m.Text, maxListed), " "))))
	for _, sender := range slices.Concat(from, replyTo) {
		isImitated := func(domain string) bool { return looksLike(ioc.Organisation(ioc.Host(sender)), domain) }
		// A sender who is in the thread already may be quoting a slip of the pen, or warning of a double.
		if !known.has(ioc.Host(sender)) && slices.ContainsFunc(known, isImitated) {
			r.trait("mail.lookalike_sender", where, sender.Value)
		}
	}
}

// isAutomatic reports the marks of lists, newsletters and ticket systems, which often write in their customer's name.
func isAutomatic(m *mail.Message) bool {
	return slices.ContainsFunc([]string{"List-Id", "List-Unsubscribe", "Auto-Submitted", "Precedence"}, func(name string) bool {
		return m.Header.Get(name) != "" && !strings.EqualFold(m.Header.Get(name), "no")
	})
}

// looksLike reports whether two domains differ only in letters that the eye confuses.
// Short names, and countries' endings, do so by chance.
func looksLike(domain, other string) bool {
	const fewestLetters = 6
	name, ending, _ := strings.Cut(domain, ".")
	otherName, otherEnding, _ := strings.Cut(other, ".")
	if ending != otherEnding || len(otherName) < fewestLetters && !strings.ContainsAny(name, "015") {
		return false
	}
	shapes := strings.NewReplacer("rn", "n", "m", "n", "vv", "w", "0", "o", "1", "l", "i", "l", "5", "s", "q", "g")
	return domain != other && shapes.Replace(domain) == shapes.Replace(other)
}
