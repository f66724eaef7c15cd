package mail

import (
	"bytes"

	"tribunal/shared/text/lazy"
)

// separator is the line that starts a message in a mailbox, and the header behind it.
var separator = lazy.Regexp(`^From [^\r\n]*\r?\n[!-9;-~]+:`)

// splitMailbox cuts a mailbox into its messages. Any other mail is one message.
func splitMailbox(data []byte) (messages [][]byte) {
	const longestSeparator = 1024
	start := 0
	for at := 0; bytes.HasPrefix(data, []byte("From ")); {
		next := bytes.Index(data[at:], []byte("\nFrom "))
		if next < 0 {
			break
		}
		at += next + 1
		if separator().Match(data[at:min(len(data), at+longestSeparator)]) {
			messages, start = append(messages, data[start:at]), at
		}
	}
	return append(messages, data[start:])
}

var appleLength = lazy.Regexp(`^(\d{1,10}) *\r?\n`)

// cutAppleProperties takes Apple Mail's .emlx apart: a line with the message's length, the message, and a property list.
func cutAppleProperties(data []byte) (message, properties []byte) {
	match := appleLength().FindSubmatch(data[:min(len(data), 32)])
	if match == nil {
		return data, nil
	}
	message = data[len(match[0]):]
	// The length is wrong once the line ends have been changed, so the list is found by its own start.
	at := bytes.LastIndex(message, []byte("<?xml"))
	if at < 0 || !bytes.HasSuffix(bytes.TrimSpace(message), []byte("</plist>")) {
		return message, nil
	}
	return message[:at], message[at:]
}
