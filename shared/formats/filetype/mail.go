package filetype

import (
	"tribunal/shared/formats/mail"
	"tribunal/shared/sample"
)

// identifyMailPart recognises the parts of a message that users save by themselves.
func identifyMailPart(s *source) (sample.Identity, bool) {
	form, ok := mail.FormOf(s.head)
	return neutral("eml", form.Name, form.MIME, form.Description), ok
}
