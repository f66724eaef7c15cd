package mail

import (
	"bytes"
	"cmp"
	"maps"
	"net/textproto"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/script"
	"tribunal/shared/text"
	"tribunal/shared/text/lazy"
)

const maxHeaderBytes = 1 << 20

func (m *Message) splitHeader(data []byte) (textproto.MIMEHeader, []byte) {
	header := textproto.MIMEHeader{}
	var name string
	var value []byte
	flush := func() {
		if name != "" {
			header.Add(name, m.headerText(bytes.TrimSpace(value)))
		}
	}
	for start := len(data); len(data) > 0; {
		line, rest, _ := bytes.Cut(data, []byte("\n"))
		if start-len(rest) > maxHeaderBytes {
			m.Unread.Add(coverage.Limit, "a header is past the limit of %d MiB, so what follows it was read as plain text", maxHeaderBytes>>20)
			break
		}
		data = rest
		if line = bytes.TrimRight(line, "\r"); len(line) == 0 {
			break
		}
		if line[0] == ' ' || line[0] == '\t' {
			value = append(append(value, ' '), bytes.TrimSpace(line)...)
		} else if key, content, ok := bytes.Cut(line, []byte(":")); ok {
			flush()
			name, value = string(bytes.TrimSpace(key)), bytes.Clone(content)
		}
	}
	flush()
	return header, data
}

// headerText reads the bytes that old programs put in a header unencoded, in the character set of the body.
func (m *Message) headerText(raw []byte) string {
	switch {
	case bytes.Contains(raw, []byte("\x1b$B")):
		return toUTF8(raw, "iso-2022-jp")
	case utf8.Valid(raw):
		return string(raw)
	}
	return toUTF8(raw, m.charset)
}

var charsetParameter = lazy.Regexp(`(?i)\bcharset="?([\w.:-]+)`)

// firstCharset is the first 8-bit character set that a message names.
func firstCharset(data []byte) string {
	const searched, candidates = 64 << 10, 8
	for _, match := range charsetParameter().FindAllSubmatch(data[:min(len(data), searched)], candidates) {
		if name := text.Lower(string(match[1])); name != "us-ascii" && !strings.HasPrefix(name, "utf") {
			return name
		}
	}
	return ""
}

func decodeHeader(raw textproto.MIMEHeader) textproto.MIMEHeader {
	decoded := textproto.MIMEHeader{}
	for name, values := range raw {
		for _, value := range values {
			decoded.Add(name, decodeWords(value))
		}
	}
	return decoded
}

var encodedWord = lazy.Regexp(`=\?([^?*\s]+)[^?\s]*\?([bBqQ])\?([^?]*)\?=`)

// decodeWords reads RFC 2047. Unlike the standard library, it joins neighbours before it decodes them,
// since senders cut a character in two, and it forgives bad padding.
func decodeWords(value string) string {
	if !strings.Contains(value, "=?") {
		return value
	}
	var out strings.Builder
	var pending []byte
	charset, end := "", 0
	for _, at := range encodedWord().FindAllStringSubmatchIndex(value, -1) {
		between, named, letters := value[end:at[0]], value[at[2]:at[3]], value[at[6]:at[7]]
		isNeighbour := end > 0 && strings.TrimSpace(between) == ""
		// A set with escape sequences is whole in each word.
		if !isNeighbour || !strings.EqualFold(named, charset) || bytes.Contains(pending, []byte{0x1b}) {
			out.WriteString(toUTF8(pending, charset))
			pending = nil
		}
		if !isNeighbour {
			out.WriteString(between)
		}
		if value[at[4]]|0x20 == 'b' {
			pending = append(pending, decodeBase64([]byte(letters))...)
		} else {
			pending = append(pending, decodeQuotedPrintable([]byte(strings.ReplaceAll(letters, "_", " ")))...)
		}
		charset, end = named, at[1]
	}
	return out.String() + toUTF8(pending, charset) + value[end:]
}

// section is one piece of a parameter that RFC 2231 lets a sender cut up.
type section struct {
	value     string
	isEncoded bool
}

// parseMediaType reads a value and its parameters. The standard library drops those in most character sets.
func parseMediaType(value string) (string, map[string]string) {
	fields := splitOutsideQuotes(value, ';')
	parameters, cut := map[string]string{}, map[string]map[int]section{}
	for _, field := range fields[1:] {
		key, content, _ := strings.Cut(field, "=")
		key, suffix, isCut := strings.Cut(text.Lower(strings.TrimSpace(key)), "*")
		if !isCut {
			parameters[key] = cmp.Or(parameters[key], unquote(content))
			continue
		}
		if cut[key] == nil {
			cut[key] = map[int]section{}
		}
		number, _ := strconv.Atoi(strings.TrimSuffix(suffix, "*"))
		cut[key][number] = section{unquote(content), suffix == "" || strings.HasSuffix(suffix, "*")}
	}
	for key, sections := range cut {
		parameters[key] = joinSections(sections)
	}
	return firstToken(fields[0]), parameters
}

// firstToken drops the quotes and comments around a keyword.
func firstToken(value string) string {
	value = strings.TrimLeft(text.Lower(value), ` "`)
	return value[:strings.IndexAny(value+" ", " \t;(\",")]
}

func joinSections(sections map[int]section) string {
	var joined []byte
	charset := ""
	for i, number := range slices.Sorted(maps.Keys(sections)) {
		piece := sections[number]
		if fields := strings.SplitN(piece.value, "'", 3); i == 0 && piece.isEncoded && len(fields) == 3 {
			charset, piece.value = fields[0], fields[2]
		}
		if piece.isEncoded {
			joined = append(joined, decodeEscapes([]byte(piece.value), '%')...)
		} else {
			joined = append(joined, piece.value...)
		}
	}
	return toUTF8(joined, charset)
}

func splitOutsideQuotes(value string, separator byte) (fields []string) {
	start, isQuoted := 0, false
	for i := 0; i < len(value); i++ {
		switch {
		case value[i] == '\\' && isQuoted && strings.Count(value[i+1:min(len(value), i+1024)], `"`) > 1:
			i++
		case value[i] == '"':
			isQuoted = !isQuoted
		case value[i] == separator && !isQuoted:
			fields, start = append(fields, value[start:i]), i+1
		}
	}
	return append(fields, value[start:])
}

func unquote(value string) string {
	inner, isQuoted := strings.CutPrefix(strings.TrimSpace(value), `"`)
	if !isQuoted {
		return inner
	}
	if closing := strings.LastIndexByte(inner, '"'); closing >= 0 {
		inner = inner[:closing]
	}
	return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(inner)
}

func toUTF8(raw []byte, charset string) string {
	if decoded, known := text.InCharset(raw, charset); known {
		return decoded
	}
	if utf8.Valid(raw) {
		return string(raw)
	}
	decoded, _ := text.InCharset(bytes.ReplaceAll(raw, []byte{0}, nil), "windows-1252")
	return decoded
}

// savedAsText undoes what an editor does to a message: another encoding, a mark, blank lines before it, other line ends.
func savedAsText(data []byte) []byte {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		data = []byte(script.Text(data))
	}
	data = bytes.TrimLeft(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")), "\r\n \t")
	// Where any line ends in LF, a lone CR stays as it is, so that it cannot end the header early.
	if !bytes.Contains(bytes.TrimRight(data, "\r\n"), []byte("\n")) && bytes.Contains(data, []byte("\r")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return data
}
