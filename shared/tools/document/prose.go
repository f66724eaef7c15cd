package document

import (
	"slices"
	"strings"

	"tribunal/shared/formats/mail"
	"tribunal/shared/ioc"
	"tribunal/shared/text"
	"tribunal/shared/text/lazy"
)

// The subtypes of the text that unpack takes out of documents and pictures.
const (
	ProseSubtype = "prose"
	CodeSubtype  = "qr"
)

// IsRemoteLink reports whether a text is an address outside the local network.
func IsRemoteLink(content string) bool { return isRemote(content) }

// readProse weighs a document's words or a QR code as it would a mail's body.
func (f *findings) readProse(subtype, content string) {
	if subtype != ProseSubtype && subtype != CodeSubtype {
		return
	}
	f.readRunBox(content)
	if whole := strings.TrimSpace(content); subtype == CodeSubtype && (isHandler(whole) || isShare(whole)) {
		f.readLink(whole, "link")
	}
	if !strings.Contains(content, "//") {
		return
	}
	for _, sighting := range ioc.Find(content) {
		if sighting.Type == ioc.URL && sighting.Noise == "" {
			target, _ := mail.Unwrap(sighting.Value)
			f.readLink(target, "link")
		}
	}
}

var runBox = lazy.Regexp(`^(?:(?:win|windows|⊞)(?: logo)?(?: key| button)?\W{0,6}(?:\+|and|plus)\W{0,4}r\b|run (?:dialog|box|window))`)

// readRunBox looks for words that send the reader to the Run box, near a command that fetches or hides what it runs.
// Guides send their readers there too, to open a program of Windows.
func (f *findings) readRunBox(content string) {
	const reach, longestPhrase, mostTries = 1500, 40, 50
	lower, tries := text.Lower(content), 0
	for _, start := range []string{"win", "⊞", "run "} {
		for at := 0; tries < mostTries; at += len(start) {
			next := strings.Index(lower[at:], start)
			if next < 0 {
				break
			}
			at += next
			phrase := runBox().FindString(lower[at:min(at+longestPhrase, len(lower))])
			if phrase == "" {
				continue
			}
			tries++
			for _, command := range f.findCommands(content[max(at-reach, 0):min(at+reach, len(content))]) {
				if slices.ContainsFunc(command.Values, isPastedPayload) || command.ID == "command.encoded" {
					f.trait("document.run_box_command", "", content[at:at+len(phrase)], command.Values[0])
				}
			}
		}
	}
}

func isPastedPayload(command string) bool {
	return slices.ContainsFunc(ioc.Find(command), func(s ioc.Sighting) bool { return isAddress(s.Indicator) })
}
