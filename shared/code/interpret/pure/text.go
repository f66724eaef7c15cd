// Package pure holds the functions that decoders use: encodings, ciphers, hashes and compression. None has any state.
package pure

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"tribunal/shared/text"
)

// Units returns a string as UTF-16. It undoes FromUnits.
func Units(s string) []uint16 {
	units := make([]uint16, 0, len(s))
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r != utf8.RuneError || size > 1:
			units = utf16.AppendRune(units, r)
		case s[i] == 0xed && i+2 < len(s) && s[i+1]&0xe0 == 0xa0:
			units = append(units, 0xd000|uint16(s[i+1]&0x3f)<<6|uint16(s[i+2]&0x3f))
			size = 3
		default:
			units = append(units, uint16(ANSIRune(s[i])))
		}
		i += size
	}
	return units
}

// FromUnits returns UTF-16 as a string. Half a surrogate pair is kept, as WTF-8 does, since ciphers make such halves.
func FromUnits(units []uint16) string {
	if len(units) == 1 && units[0] < utf8.RuneSelf {
		return string([]byte{byte(units[0])})
	}
	data := make([]byte, 0, len(units))
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		switch {
		case !utf16.IsSurrogate(r):
			data = utf8.AppendRune(data, r)
		case i+1 < len(units) && utf16.DecodeRune(r, rune(units[i+1])) != utf8.RuneError:
			i++
			data = utf8.AppendRune(data, utf16.DecodeRune(r, rune(units[i])))
		default:
			data = append(data, 0xed, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
		}
	}
	return string(data)
}

// Slice returns at most length units from a start. Both are brought within the text.
func Slice(units []uint16, start, length int) string {
	start = min(max(start, 0), len(units))
	return FromUnits(units[start : start+min(max(length, 0), len(units)-start)])
}

// Split cuts a string at a separator, at most count times if that is not negative.
func Split(s, separator string, count int, ignoreCase bool) []string {
	searched := s
	if ignoreCase {
		searched, separator = text.Lower(s), text.Lower(separator)
	}
	var parts []string
	for separator != "" && len(parts) != count {
		at := strings.Index(searched, separator)
		if at < 0 {
			break
		}
		parts = append(parts, s[:at])
		s, searched = s[at+len(separator):], searched[at+len(separator):]
	}
	return append(parts, s)
}

// ANSIRune returns the character of a byte in Windows-1252. Its five holes stand for themselves, as in Windows.
func ANSIRune(b byte) rune {
	if r := charmap.Windows1252.DecodeByte(b); r != utf8.RuneError {
		return r
	}
	return rune(b)
}

// ANSIByte undoes ANSIRune. Other characters give a question mark.
func ANSIByte(r rune) byte {
	if b, has := charmap.Windows1252.EncodeRune(r); has {
		return b
	}
	if r < 0x100 {
		return byte(r)
	}
	return '?'
}

// Charset is a text encoding.
type Charset string

// The encodings that have a model.
const (
	UTF8    Charset = "utf-8"
	UTF16   Charset = "utf-16le"
	UTF16BE Charset = "utf-16be"
	UTF32   Charset = "utf-32le"
	ASCII   Charset = "us-ascii"
	Latin1  Charset = "iso-8859-1"
	ANSI    Charset = "windows-1252"
	OEM     Charset = "ibm437"
)

// CharsetNamed finds an encoding by one of its names, or by its code page.
func CharsetNamed(name string) (Charset, bool) {
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name)) {
	case "utf8", "65001":
		return UTF8, true
	case "unicode", "utf16", "utf16le", "ucs2", "1200":
		return UTF16, true
	case "bigendianunicode", "utf16be", "unicodefffe", "1201":
		return UTF16BE, true
	case "utf32", "utf32le", "12000":
		return UTF32, true
	case "ascii", "usascii", "20127":
		return ASCII, true
	case "latin1", "iso88591", "binary", "28591", "utf7":
		return Latin1, true
	case "default", "ansi", "xansi", "windows1252", "cp1252", "1252", "0":
		return ANSI, true
	case "oem", "ibm437", "cp437", "437":
		return OEM, true
	}
	return "", false
}

// Decode turns bytes into text.
func (c Charset) Decode(data []byte) string {
	switch c {
	case UTF8:
		return strings.ToValidUTF8(string(data), "\ufffd")
	case UTF16, UTF16BE, UTF32:
		return text.Encoding(c).Decode(data)
	}
	runes := make([]rune, len(data))
	for i, b := range data {
		switch {
		case b < utf8.RuneSelf || c == Latin1:
			runes[i] = rune(b)
		case c == ANSI:
			runes[i] = ANSIRune(b)
		case c == OEM:
			runes[i] = charmap.CodePage437.DecodeByte(b)
		default:
			runes[i] = '?'
		}
	}
	return string(runes)
}

// Encode turns text into bytes.
func (c Charset) Encode(s string) []byte {
	switch c {
	case UTF8, UTF16BE, UTF32:
		return text.Encoding(c).Encode(s)
	case UTF16:
		data, _ := binary.Append(nil, binary.LittleEndian, Units(s))
		return data
	}
	data := make([]byte, 0, len(s))
	for _, r := range s {
		b := byte('?')
		switch {
		case r < utf8.RuneSelf || c == Latin1 && r < 0x100:
			b = byte(r)
		case c == ANSI:
			b = ANSIByte(r)
		case c == OEM:
			b, _ = charmap.CodePage437.EncodeRune(r)
		}
		data = append(data, b)
	}
	return data
}

// FromBase64 decodes base64 in either alphabet, with or without padding and white space.
func FromBase64(s string) ([]byte, bool) {
	s = strings.Map(func(r rune) rune {
		switch r {
		case ' ', '\t', '\r', '\n', '=':
			return -1
		case '-':
			return '+'
		case '_':
			return '/'
		}
		return r
	}, s)
	data, err := base64.RawStdEncoding.DecodeString(s)
	return data, err == nil
}

// FromHex decodes pairs of hexadecimal digits, with or without white space.
func FromHex(s string) ([]byte, bool) {
	data, err := hex.DecodeString(strings.Join(strings.Fields(s), ""))
	return data, err == nil
}

// Unescape decodes %41 and %u0041 as one character each, and leaves any other percent sign.
func Unescape(s string) string {
	var units []uint16
	for i, part := range strings.Split(s, "%") {
		start, end := 0, 2
		if strings.HasPrefix(part, "u") {
			start, end = 1, 5
		}
		if i > 0 {
			code, err := strconv.ParseUint(part[min(start, len(part)):min(end, len(part))], 16, 16)
			if err == nil && end <= len(part) {
				units, part = append(units, uint16(code)), part[end:]
			} else {
				units = append(units, '%')
			}
		}
		units = append(units, Units(part)...)
	}
	return FromUnits(units)
}
