package document

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"tribunal/shared/formats/html"
	"tribunal/shared/formats/mail"
	"tribunal/shared/ioc"
	"tribunal/shared/text"
	"tribunal/shared/text/lazy"
)

// party is the domains of one side of a mail.
type party []string

func (p party) has(host string) bool {
	return slices.ContainsFunc(p, func(domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) })
}

func (p party) hasAny(names []ioc.Indicator) bool {
	return slices.ContainsFunc(names, func(name ioc.Indicator) bool { return p.has(ioc.Host(name)) })
}

// partyOf leaves out the providers at which anyone can have a mailbox.
func partyOf(addresses []ioc.Indicator) (p party) {
	for _, address := range addresses {
		if domain := ioc.Organisation(ioc.Host(address)); ioc.Infrastructure(ioc.Indicator{Type: ioc.Domain, Value: domain}) == "" {
			p = append(p, domain)
		}
	}
	return p
}

// namesIn returns the hosts and mailboxes in a header.
func namesIn(header string) (names []ioc.Indicator) {
	for _, word := range strings.FieldsFunc(text.Lower(header), func(r rune) bool { return strings.ContainsRune(" \t<>()[],;=\"", r) }) {
		if name, ok := ioc.Classify(strings.TrimPrefix(word, "ipv6:")); ok && ioc.Host(name) != "" && name.Type != ioc.URL {
			names = append(names, name)
		}
	}
	return names
}

func mailboxes(m *mail.Message, headers ...string) (found []ioc.Indicator) {
	for _, header := range headers {
		for _, value := range m.Header.Values(header) {
			found = append(found, slices.DeleteFunc(namesIn(value), func(name ioc.Indicator) bool { return name.Type != ioc.Email })...)
		}
	}
	return found
}

func senderIn(m *mail.Message, header string) []ioc.Indicator {
	_, address := mail.SplitAddress(m.Header.Get(header))
	return namesIn(address)
}

// hop is one Received header: the names of the server that handed the mail over, and of the one that took it.
type hop struct{ from, by []ioc.Indicator }

var (
	hopFrom = lazy.Regexp(`(?is)^\s*from\s(.*?)(?:\sby\s|;|$)`)
	hopBy   = lazy.Regexp(`(?is)(?:^|\s)by\s+(\S+(?:\s+\([^)]*\))?)`)
)

// hopsOf lists them from the last server to the first.
func hopsOf(m *mail.Message) (hops []hop) {
	hosts := func(match []string) []ioc.Indicator {
		if match == nil {
			return nil
		}
		return slices.DeleteFunc(namesIn(match[1]), func(name ioc.Indicator) bool { return name.Type == ioc.Email })
	}
	for _, header := range listed(m.Header.Values("Received")) {
		hops = append(hops, hop{hosts(hopFrom().FindStringSubmatch(header)), hosts(hopBy().FindStringSubmatch(header))})
	}
	return hops
}

// readParties says whose each address in the headers is, and returns the sender's domains.
func (r *mailReader) readParties(m *mail.Message, page *html.Document, auth mail.Authentication, where string) party {
	recipients := mailboxes(m, "To", "Cc", "Bcc", "Delivered-To", "X-Original-To", "Envelope-To")
	from, envelope := senderIn(m, "From"), senderIn(m, "Return-Path")
	// A mail to hidden recipients is often addressed to its own sender.
	if len(recipients) > 1 || !hasFailed(auth) && auth != (mail.Authentication{}) {
		recipients = slices.DeleteFunc(recipients, func(to ioc.Indicator) bool { return slices.Contains(from, to) })
	}
	ours := partyOf(recipients)
	for _, domain := range ours {
		recipients = append(recipients, namesIn(domain)...)
	}
	r.castAll(recipients, ioc.Recipient, where+" recipient")

	hops := hopsOf(m)
	claimed := partyOf(from)
	isVouchedFor := slices.ContainsFunc(hops, func(h hop) bool { return claimed.hasAny(h.from) })
	bulk := partyOf(addressesIn(m.Header.Get("List-Unsubscribe")))
	if mailer := partyOf(envelope); auth.SPF == "pass" && len(from) > 0 && !mailer.hasAny(from) && onlyUnsubscribes(mailer, page) {
		r.castAll(envelope, ioc.Vendor, where+" sender")
		bulk, envelope = append(bulk, mailer...), nil
	}
	senders := slices.Concat(envelope, senderIn(m, "Reply-To"), senderIn(m, "Sender"))
	if hasFailed(auth) && !isVouchedFor && len(envelope) > 0 && len(claimed) > 0 && !claimed.hasAny(envelope) {
		r.castAll(from, ioc.Impersonated, where+" sender")
	} else {
		senders = append(from, senders...)
	}
	r.castAll(senders, ioc.Sender, where+" sender")
	theirs := slices.DeleteFunc(partyOf(senders), ours.has)
	r.readRoute(m, hops, ours, theirs, slices.DeleteFunc(bulk, theirs.has), where+" route")
	return theirs
}

// onlyUnsubscribes knows a bulk mailer: a mail links to it, and only so that its reader can leave the list.
func onlyUnsubscribes(mailer party, page *html.Document) bool {
	links := slices.DeleteFunc(slices.Clone(page.Links), func(link html.Link) bool { return !mailer.has(hostOf(link.Target)) })
	isOther := func(link html.Link) bool { return !strings.Contains(text.Lower(link.Text), "unsubscribe") }
	return len(links) > 0 && len(links) < len(page.Links) && !slices.ContainsFunc(links, isOther)
}

func hasFailed(auth mail.Authentication) bool {
	return auth.DMARC == "fail" || auth.DMARC != "pass" && auth.DKIM != "pass" && (auth.SPF == "fail" || auth.SPF == "softfail")
}

// readRoute finds the hop at which the mail reached the recipient's side. What stands below it, the sender may have made up.
func (r *mailReader) readRoute(m *mail.Message, hops []hop, ours, theirs, bulk party, where string) {
	for _, result := range m.Header.Values("Authentication-Results") {
		checker, _, _ := strings.Cut(result, ";")
		if !strings.Contains(checker, "=") {
			ours = append(ours, slices.DeleteFunc(partyOf(namesIn(checker)), theirs.has)...)
		}
	}
	// A gateway of another firm may stand between the two sides.
	entry := slices.IndexFunc(hops, func(h hop) bool { return theirs.hasAny(h.from) })
	if entry < 0 {
		entry = slices.IndexFunc(hops, func(h hop) bool {
			return !ours.hasAny(h.from[min(1, max(len(h.from)-2, 0)):]) && !partyOf(h.by).hasAny(h.from) && slices.ContainsFunc(h.from, isPublic)
		})
	}
	for i, h := range hops {
		if i <= entry {
			r.castAll(namesIn(strings.Join(slices.DeleteFunc(partyOf(h.by), theirs.has), " ")), ioc.Recipient, where)
		}
		switch {
		case entry < 0 || i < entry:
			r.castAll(slices.Concat(h.from, h.by), ioc.Recipient, where)
		case i == entry:
			r.castAll(slices.DeleteFunc(h.by, func(name ioc.Indicator) bool { return theirs.has(name.Value) }), ioc.Recipient, where)
			r.castRelay(h.from, bulk, where)
		case theirs.hasAny(h.from) || theirs.hasAny(h.by):
			r.castRelay(h.from, bulk, where)
		}
	}
}

func addressesIn(header string) (links []ioc.Indicator) {
	for _, sighting := range ioc.Find(header) {
		links = append(links, sighting.Indicator)
	}
	return links
}

func isPublic(name ioc.Indicator) bool { return ioc.Infrastructure(name) == "" }

// castRelay spares the address of a well-known provider's or a bulk mailer's server, which carries everyone's mail.
func (r *mailReader) castRelay(names []ioc.Indicator, bulk party, where string) {
	role := ioc.SenderRelay
	if bulk.hasAny(names) || slices.ContainsFunc(names, func(name ioc.Indicator) bool { return name.Type == ioc.Domain && ioc.IsWellKnown(name) }) {
		role = ioc.Vendor
	}
	r.castAll(names, role, where)
}

func (r *mailReader) castAll(addresses []ioc.Indicator, role ioc.Role, where string) {
	for _, address := range addresses {
		r.castAddress(address, role, "", where)
	}
}

var footerWords = lazy.Regexp(`(?i)\b(?:privacy|terms|legal|imprint|help|unsubscribe|documentation|about us)\b`)

// castLink takes a link in a footer for a vendor's, unless it leads to the sender. A redirect stands for its target.
func (r *mailReader) castLink(target, shown string, theirs party, where string) {
	if parsed, err := url.Parse(target); err == nil {
		query := parsed.Query()
		for _, name := range slices.Sorted(maps.Keys(query)) {
			if inner, ok := ioc.Classify(query.Get(name)); ok && inner.Type == ioc.URL && theirs.has(ioc.Host(inner)) {
				r.castAddress(inner, ioc.Link, "", where)
			}
		}
	}
	link, ok := ioc.Classify(target)
	if inner, redirects := ioc.Redirect(link); redirects && !theirs.has(ioc.Host(link)) && !footerWords().MatchString(shown) {
		r.castAddress(inner, ioc.Link, "", where)
	}
	switch {
	case !ok || link.Type != ioc.URL:
	case !theirs.has(ioc.Host(link)) && footerWords().MatchString(shown):
		r.castAddress(link, ioc.Vendor, "", where)
	default:
		r.castAddress(link, ioc.Link, "", where)
	}
}

var (
	forwardedFrom = lazy.Regexp(`(?is)(?:forwarded message|original message)\W{0,40}from:([^\n]{1,200})`)
	labelledLink  = lazy.Regexp(`(?im)^(?:unsubscribe|privacy|terms|how to buy)\b[\w ]{0,24}:[ \t]*(http\S+)`)
	quotedLine    = lazy.Regexp(`(?m)^>.*$`)
)

// readBodyParties records the addresses in the text that are the sender's. It returns the sender's domains.
func (r *mailReader) readBodyParties(m *mail.Message, page *html.Document, theirs party, where string) party {
	// A colleague who passes a mail on is not its sender.
	if match := forwardedFrom().FindStringSubmatch(m.Text); match != nil && len(theirs) == 0 {
		_, address := mail.SplitAddress(match[1])
		r.castAll(namesIn(address), ioc.Sender, where+" forwarded sender")
		theirs = partyOf(namesIn(address))
	}
	r.castMailboxes(quotedLine().ReplaceAllString(m.Text, "")+"\n"+page.Text, false, where+" body")
	// What a reply quotes, others wrote.
	for _, quoted := range addressesIn(strings.Join(quotedLine().FindAllString(m.Text, maxListed), "\n")) {
		if quoted.Type == ioc.URL && !theirs.has(ioc.Host(quoted)) && strings.Count(m.Text, quoted.Value) == 1 {
			r.castAddress(quoted, ioc.Vendor, "", where+" quotation")
		}
	}
	// In plain text, a label does what a link's words do.
	for _, match := range labelledLink().FindAllStringSubmatch(m.Text, maxListed) {
		if link, ok := ioc.Classify(match[1]); ok && !theirs.has(ioc.Host(link)) && strings.Count(m.Text, match[1]) == 1 && strings.Count(m.Text, "://") > 1 {
			r.castAddress(link, ioc.Vendor, "", where+" body")
		}
	}
	for _, image := range page.Images {
		if theirs.has(hostOf(image)) {
			r.castLink(image, "", theirs, where+" image")
		}
	}
	return theirs
}
