package mail

// Form is a part of a message that users also save as a file of its own, and that ParseEML reads.
type Form struct{ Name, MIME, Description string }

// FormOf recognises such a file by its start.
func FormOf(head []byte) (Form, bool) {
	switch {
	case isTNEF(head):
		return Form{"tnef", "application/vnd.ms-tnef", "Outlook message in TNEF (winmail.dat)"}, true
	case isSigned(head):
		return Form{"smime", "application/pkcs7-mime", "content signed with S/MIME"}, true
	case isCalendar(head):
		return Form{"calendar", "text/calendar", "calendar"}, true
	}
	return Form{}, false
}
