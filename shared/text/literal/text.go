package literal

import (
	"bytes"
	"encoding/json"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"tribunal/shared/ioc"
	"tribunal/shared/text/lazy"
)

// Text is evidence made ready for searching.
type Text struct {
	folded string
	// numerals are parsed on the first search for a number.
	numerals func() numerals
}

// NewText prepares some strings.
func NewText(parts ...string) Text {
	folded := make([]string, len(parts))
	for i, part := range parts {
		folded[i] = fold(part)
	}
	joined := strings.Join(folded, "\n")
	return Text{folded: joined, numerals: sync.OnceValue(func() numerals { return numeralsIn(joined) })}
}

// Leaves returns the strings, keys and numbers of a JSON document, unescaped.
func Leaves(document json.RawMessage) []string {
	var leaves []string
	tokens := jsontext.NewDecoder(bytes.NewBuffer(document), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		token, err := tokens.ReadToken()
		if err != nil {
			return leaves
		}
		if kind := token.Kind(); kind == '"' || kind == '0' {
			leaves = append(leaves, token.String())
		}
	}
}

var spellings = strings.NewReplacer(
	`\"`, `"`, `\'`, `'`, `\`, "/", "“", `"`, "”", `"`, "&amp;", "&", "%20", " ", "\x00", "",
	"hkey_current_user", "hkcu", "hkey_local_machine", "hklm", "hkey_classes_root", "hkcr", "hkey_users", "hku",
)

var hiveSpellings = strings.NewReplacer("/registry/machine", "hklm", "/registry/user", "hku", "hkcu:", "hkcu", "hklm:", "hklm")

// fold removes the differences that do not make another value: case, defanging, escaping and runs of space.
func fold(text string) string {
	if strings.ContainsAny(text, "[({") || strings.Contains(strings.ToLower(text), "xp") {
		text = ioc.Refang(text)
	}
	text = strings.ToLower(text)
	if !strings.ContainsFunc(text, isFoldable) && !strings.Contains(text, "hkey_") {
		return text
	}
	text = spellings.Replace(text)
	for strings.Contains(text, "//") {
		text = strings.ReplaceAll(text, "//", "/")
	}
	return strings.Join(strings.Fields(hiveSpellings.Replace(text)), " ")
}

// isFoldable is false for the characters of plain names and numbers, which most of an output's values are.
func isFoldable(r rune) bool {
	return r > 'z' || !isAlphanumeric(byte(r)) && r != '_' && r != '.' && r != '-'
}

// Holds reports whether the text has the value. An address also matches when it differs by one of the
// image bases, since a virtual address and a relative one name the same place.
func (t Text) Holds(v Value, imageBases ...uint64) bool {
	return t.holdsAsWritten(v, imageBases...) || t.holdsOtherForm(v)
}

func (t Text) holdsAsWritten(v Value, imageBases ...uint64) bool {
	needle := fold(v.Text)
	if v.Kind != Quoted {
		needle = strings.TrimRight(needle, "/")
	}
	ends := func(after string) bool { return v.Shortened || !continues(after, "_") }
	switch v.Kind {
	case Address:
		return t.holdsNumber(needle, imageBases)
	case Number:
		return t.holdsQuantity(v.quantity)
	case Hash:
		return t.has(needle, startsWord, ends) || t.holdsBytes(needle)
	case URL:
		return t.has(needle, anything, func(after string) bool { return v.Shortened || !continues(after, "_-") && !extends(after) }) || t.holdsRequest(needle)
	case Host, Email:
		if address, err := netip.ParseAddr(needle); err == nil {
			return t.has(needle, startsAddress, endsHost) || t.has(address.String(), startsAddress, endsHost) || t.has(address.StringExpanded(), startsAddress, endsHost)
		}
		return t.has(needle, func(before string) bool { return startsWord(before) && !strings.HasSuffix(before, "-") }, endsHost)
	case API:
		return t.has(needle, startsWord, func(after string) bool { return ends(after) || strings.ContainsAny(after[:1], "aw") && ends(after[1:]) })
	case RegistryKey:
		return t.has(needle, anything, ends) || t.holdsKeyWithoutHive(needle, ends)
	case Path:
		return t.has(needle, anything, ends)
	}
	return t.has(needle, anything, anything) || t.holdsBytes(needle) || strings.HasPrefix(needle, "0x") && t.holdsNumber(needle, nil)
}

// has looks for an occurrence whose surroundings pass two tests.
func (t Text) has(needle string, before, after func(string) bool) bool {
	for from := 0; needle != ""; {
		i := strings.Index(t.folded[from:], needle)
		if i < 0 {
			break
		}
		from += i
		if before(t.folded[:from]) && after(t.folded[from+len(needle):]) {
			return true
		}
		from++
	}
	return false
}

func anything(string) bool { return true }

func isAlphanumeric(b byte) bool { return b >= 'a' && b <= 'z' || b >= '0' && b <= '9' }

func startsWord(before string) bool { return before == "" || !isAlphanumeric(before[len(before)-1]) }

func startsAddress(before string) bool { return startsWord(before) && !strings.HasSuffix(before, ".") }

// continues reports whether a word goes on, with a letter, a digit or one of the extra characters.
func continues(after, extra string) bool {
	return after != "" && (isAlphanumeric(after[0]) || strings.IndexByte(extra, after[0]) >= 0)
}

// extends reports whether another label or an extension follows.
func extends(after string) bool { return strings.HasPrefix(after, ".") && continues(after[1:], "") }

func endsHost(after string) bool { return !continues(after, "-") && !extends(after) }

// holdsRequest accepts a URL whose host and path stand apart, as they do in a record of an HTTP request
// and in a program that passes them to different calls.
func (t Text) holdsRequest(url string) bool {
	_, rest, _ := strings.Cut(url, ":/")
	host, path, _ := strings.Cut(rest, "/")
	startsField := func(before string) bool { return before == "" || strings.ContainsAny(before[len(before)-1:], "\n \"") }
	endsField := func(after string) bool { return after == "" || strings.ContainsAny(after[:1], "\n \"") }
	return path != "" && t.has(host, startsField, endsField) && t.has("/"+path, startsField, endsField)
}

var hives = []string{"hkcu", "hklm", "hkcr", "hku"}

func isRegistryKey(text string) bool {
	hive, _, _ := strings.Cut(fold(text), "/")
	return slices.Contains(hives, hive)
}

// isBareHive reports whether the text is what is left of `HKCU\...\Run`. A program passes the hive as a number.
func isBareHive(text string) bool {
	return strings.HasSuffix(text, `\`) && slices.Contains(hives, strings.TrimRight(fold(text), "/"))
}

var userHive = lazy.Regexp(`hku/s-1-5-21[\d-]*/$`)

// holdsKeyWithoutHive accepts a key whose hive the evidence leaves out, since a program passes the hive as
// a number, and the current user's key under that user's id. It never accepts another hive.
func (t Text) holdsKeyWithoutHive(key string, ends func(string) bool) bool {
	hive, rest, _ := strings.Cut(key, "/")
	return t.has(rest, func(before string) bool {
		if hive == "hkcu" && userHive().MatchString(before[max(0, len(before)-80):]) {
			return true
		}
		return startsWord(strings.TrimSuffix(before, "/"))
	}, ends)
}

// Words cuts lines of code into the names and numbers in them.
func Words(lines []string) []string {
	return strings.FieldsFunc(strings.Join(lines, " "), func(r rune) bool { return strings.ContainsRune(" ,;[]()<>+", r) })
}
