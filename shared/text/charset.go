package text

import (
	"encoding/base64"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

// InCharset decodes bytes in the character set that a file names for them. It reports whether it knows that set.
func InCharset(data []byte, charset string) (string, bool) {
	if charset = Lower(strings.TrimSpace(charset)); strings.HasSuffix(charset, "utf-7") {
		return fromUTF7(string(data)), true
	}
	// Browsers' names come first, but they refuse some sets that mail programs read.
	known, err := htmlindex.Get(charset)
	if err != nil || known == encoding.Replacement {
		known, _ = ianaindex.IANA.Encoding(charset)
	}
	if known == nil {
		return "", false
	}
	decoded, err := known.NewDecoder().Bytes(data)
	return string(decoded), err == nil
}

var codePageNames = map[int]string{
	37: "ibm037", 437: "ibm437", 850: "ibm850", 852: "ibm852", 866: "ibm866", 932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5",
	1200: "utf-16le", 1201: "utf-16be", 10000: "macintosh", 20127: "us-ascii", 20866: "koi8-r", 21866: "koi8-u", 50220: "iso-2022-jp",
	50221: "iso-2022-jp", 50222: "iso-2022-jp", 51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030", 65000: "utf-7", 65001: "utf-8",
}

// CodePage names the character set that Windows knows by a number.
func CodePage(number int) string {
	const isoPages = 28590
	if name, ok := codePageNames[number]; ok {
		return name
	}
	if number > isoPages && number <= isoPages+16 {
		return "iso-8859-" + strconv.Itoa(number-isoPages)
	}
	return "windows-" + strconv.Itoa(number)
}

// fromUTF7 decodes RFC 2152, which x/text lacks. Mail uses it to hide words from filters.
func fromUTF7(source string) string {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	var out strings.Builder
	for {
		plain, shifted, found := strings.Cut(source, "+")
		out.WriteString(plain)
		if !found {
			return strings.ToValidUTF8(out.String(), "\ufffd")
		}
		rest := strings.TrimLeft(shifted, digits)
		run := shifted[:len(shifted)-len(rest)]
		if run == "" {
			out.WriteByte('+')
		}
		units, _ := base64.RawStdEncoding.DecodeString(run)
		out.WriteString(UTF16BE.Decode(units[:len(units)&^1]))
		source = strings.TrimPrefix(rest, "-")
	}
}
