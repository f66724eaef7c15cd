package mail

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/formats/script"
	"tribunal/shared/text/lazy"
)

// isBase64 is false for a part that holds bytes which the decoder would skip.
func isBase64(body []byte) bool {
	return !slices.ContainsFunc(body, func(b byte) bool { return !isBase64Digit(b) && b != '=' && b != '\r' && b != '\n' && b != ' ' })
}

func isBase64Digit(b byte) bool {
	return b >= 'A' && b <= 'Z' || b >= 'a' && b <= 'z' || b >= '/' && b <= '9' || b == '+'
}

// decodeBase64 skips what is outside the alphabet, and starts afresh after padding.
func decodeBase64(body []byte) []byte {
	var decoded []byte
	for run := range bytes.SplitSeq(body, []byte("=")) {
		clean := make([]byte, 0, len(run))
		for _, b := range run {
			if isBase64Digit(b) {
				clean = append(clean, b)
			}
		}
		decoded, _ = base64.RawStdEncoding.AppendDecode(decoded, clean)
	}
	return decoded
}

func decodeQuotedPrintable(body []byte) []byte { return decodeEscapes(body, '=') }

// decodeEscapes turns a mark and two hex digits into a byte, drops a mark that ends a line, and keeps any other.
func decodeEscapes(body []byte, mark byte) []byte {
	decoded := make([]byte, 0, len(body))
	for i := 0; i < len(body); i++ {
		if body[i] == mark {
			// Servers may pad a line behind its soft break.
			if rest := bytes.TrimLeft(body[i+1:], " \t\r"); bytes.HasPrefix(rest, []byte("\n")) {
				i = len(body) - len(rest)
				continue
			}
			next := string(body[i+1 : min(i+3, len(body))])
			if value, err := strconv.ParseUint(next, 16, 8); err == nil && len(next) == 2 {
				decoded, i = append(decoded, byte(value)), i+2
				continue
			}
		}
		decoded = append(decoded, body[i])
	}
	return decoded
}

// joinFlowed joins the lines that a sender broke with format=flowed and delsp=yes, which cuts even a link.
func joinFlowed(body string) string {
	return strings.NewReplacer("\n-- \r\n", "\n--\r\n", " \r\n", "", " \n", "").Replace(body)
}

var uuencodeStart = lazy.Regexp(`(?m)^begin [0-7]{3,4} +([^\r\n]{1,255})\r?\n`)

// cutUuencoded takes out of a text the files that mail programs show as attachments.
func cutUuencoded(body []byte) (rest []byte, files []Attachment) {
	if !bytes.Contains(body, []byte("begin ")) {
		return body, nil
	}
	source, end := string(body), 0
	for _, at := range uuencodeStart().FindAllStringSubmatchIndex(source, maxParts) {
		data, length := script.Uudecode(source[at[1]:])
		if len(data) == 0 || at[0] < end {
			continue
		}
		files = append(files, Attachment{Name: toUTF8(bytes.TrimSpace(body[at[2]:at[3]]), ""), Data: data})
		rest = append(rest, body[end:at[0]]...)
		end = at[1] + length
	}
	return append(rest, body[end:]...), files
}
