package document

import (
	"slices"
	"testing"

	"tribunal/shared/detect"
	"tribunal/shared/tools/tooltest"
)

func TestTheLinksThatABounceQuotesAreNoLure(t *testing.T) {
	for kind, want := range map[string]bool{"multipart/mixed": true, "Multipart/Report; report-type=delivery-status": false} {
		message := "From: postmaster@example.org\nContent-Type: " + kind + "; boundary=b\n\n--b\n\nDelivery has failed. https://example.net/notes\n--b--\n"
		out := tooltest.Run[Mail](t, mailTool(), tooltest.File(t, "eml", []byte(message)), "")
		if got := slices.ContainsFunc(out.Traits, func(trait detect.Trait) bool { return trait.ID == "mail.links_elsewhere" }); got != want {
			t.Errorf("%s: %+v", kind, out.Traits)
		}
	}
}
