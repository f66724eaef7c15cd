// Package literal finds the values that a sentence states, and tells whether evidence holds them.
package literal

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"tribunal/shared/ioc"
	"tribunal/shared/text/dfa"
)

// Kind is what sort of value a sentence states. It decides which other spellings count as the same.
type Kind string

// The kinds of value.
const (
	Address     Kind = "address or constant"
	Hash        Kind = "hash"
	URL         Kind = "URL"
	Host        Kind = "host"
	Email       Kind = "mail address"
	Path        Kind = "path"
	RegistryKey Kind = "registry key"
	API         Kind = "API name"
	Quoted      Kind = "quoted string"
	Number      Kind = "number"
)

// Value is a literal as it was written.
type Value struct {
	Kind Kind
	Text string
	// Shortened is true when the writer marked it as the start of something longer.
	Shortened bool
	// exact is true for an indicator, which others will match as it is written.
	exact    bool
	quantity quantity
}

// IsNetwork reports whether the value names something on a network.
func (v Value) IsNetwork() bool { return v.Kind == URL || v.Kind == Host || v.Kind == Email }

// Of returns the value of an indicator.
func Of(indicator ioc.Indicator) Value {
	kind := Quoted
	switch indicator.Type {
	case ioc.URL:
		kind = URL
	case ioc.Domain, ioc.IPv4, ioc.IPv6:
		kind = Host
	case ioc.Email:
		kind = Email
	case ioc.MD5, ioc.SHA1, ioc.SHA256:
		kind = Hash
	case ioc.FilePath:
		kind = Path
	case ioc.RegistryKey:
		kind = RegistryKey
	}
	return Value{Kind: kind, Text: indicator.Value, exact: true}
}

type patterns struct {
	quoted, host, unixPath, word, ownID *regexp.Regexp
	// Few sentences have one of these.
	address, hash, backslashed, ellipsis *dfa.Matcher
}

var pattern = sync.OnceValue(func() patterns {
	return patterns{
		quoted:      regexp.MustCompile("`([^`]+)`" + `|"((?:\\"[^"]*?\\"|[^"])+)"|“([^”]+)”|(?:^|[\s(\[])'([^']+)'(?:$|[\s.,;:)\]])`),
		host:        regexp.MustCompile(`^[\w-]+(?:\.[\w-]+)+$`),
		address:     dfa.MustCompile(`(?i)\b(?:0x|sub_|fun_|loc_|fcn\.)[0-9a-f]{1,16}\b`),
		hash:        dfa.MustCompile(`(?i)\b(?:[0-9a-f]{64}|[0-9a-f]{40}|[0-9a-f]{32})\b`),
		backslashed: dfa.MustCompile("[^\\s\"'`“”(\\[=,;]*\\\\[^\\s\"'`“”,;]+"),
		unixPath:    regexp.MustCompile(`(?:^|[\s(])(~?(?:/[\w.@%+-]+){2,})`),
		word:        regexp.MustCompile(`\b[A-Za-z_]\w{2,}\b(?:\(\))?`),
		ellipsis:    dfa.MustCompile(`…|\.\.\.`),
		ownID:       regexp.MustCompile(`^(ev_\d+|T\d{4}(\.\d{3})?)$`),
	}
})

// In returns the distinct values that a sentence states, followed by those of its indicators.
func In(sentence string, indicators ...ioc.Indicator) []Value {
	var values []Value
	add := func(kind Kind, text string) {
		if text == "" || slices.ContainsFunc(values, func(v Value) bool { return strings.EqualFold(v.Text, text) }) {
			return
		}
		shortened := strings.Contains(sentence, text+"…") || strings.Contains(sentence, text+"...")
		values = append(values, Value{Kind: kind, Text: text, Shortened: shortened})
	}
	prose := pattern().ellipsis.ReplaceAllString(sentence, " ")
	for _, sighting := range ioc.Find(prose) {
		if value := Of(sighting.Indicator); value.IsNetwork() && !sighting.IsLookAlike() {
			add(value.Kind, value.Text)
		}
	}
	// Only an address is written defanged, whatever else it looks like.
	for _, word := range strings.Fields(prose) {
		if name := ioc.Refang(word); name != word {
			if name = strings.Trim(name, "\"'`“”*()[].,;:"); pattern().host.MatchString(name) {
				add(Host, name)
			}
		}
	}
	for _, text := range pattern().hash.FindAll(prose) {
		add(Hash, text)
	}
	for _, text := range pattern().address.FindAll(prose) {
		add(Address, text)
	}
	for _, text := range pattern().backslashed.FindAll(prose) {
		if strings.HasPrefix(text, "**") {
			text = strings.TrimLeft(text, "*") // Markdown's bold
		}
		if text = strings.TrimRight(text, `.:)]\*!?`); isRegistryKey(text) && strings.Contains(text, `\`) {
			add(RegistryKey, text)
		} else if strings.Index(text, `\`) > 0 || strings.HasPrefix(text, `\\`) {
			add(Path, text)
		}
	}
	for _, match := range pattern().unixPath.FindAllStringSubmatch(prose, -1) {
		add(Path, strings.TrimRight(match[1], "."))
	}
	for _, word := range pattern().word.FindAllString(prose, -1) {
		if name, called := strings.CutSuffix(word, "()"); called && !pattern().address.MatchString(name) || isAPIName(name) {
			add(API, name)
		}
	}
	for _, name := range calledIn(prose) {
		add(API, name)
	}
	for _, text := range quotedIn(sentence) {
		add(Quoted, text)
	}
	for _, indicator := range indicators {
		add(Of(indicator).Kind, indicator.Value)
	}
	return values
}

// quotedIn returns the quoted strings of a sentence. An ellipsis splits one into the parts that were copied.
func quotedIn(sentence string) []string {
	var parts []string
	for _, match := range pattern().quoted.FindAllStringSubmatch(sentence, -1) {
		for _, part := range pattern().ellipsis.Split(strings.Join(match[1:], "")) {
			if part = strings.TrimRight(strings.TrimSpace(part), ".,;"); len(part) > 1 && !isBareHive(part) && !pattern().ownID.MatchString(part) {
				parts = append(parts, strings.TrimSuffix(part, "()"))
			}
		}
	}
	return parts
}
