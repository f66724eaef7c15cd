package mail

// PasswordsIn is Passwords for other words that a message shows, such as those in its pictures.
func PasswordsIn(text string) []string { return (&Message{Text: text}).Passwords() }
