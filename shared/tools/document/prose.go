package document

import (
	"strings"

	"tribunal/shared/formats/mail"
	"tribunal/shared/ioc"
)

// The subtypes of the text that unpack takes out of documents and pictures.
const (
	ProseSubtype = "prose"
	CodeSubtype  = "qr"
)

// IsRemoteLink reports whether a text is an address outside the local network.
func IsRemoteLink(content string) bool { return isRemote(content) }

// readShownLinks weighs the addresses in a document's words or a QR code as it would the links of a mail.
func (f *findings) readShownLinks(subtype, content string) {
	if subtype != ProseSubtype && subtype != CodeSubtype {
		return
	}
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
