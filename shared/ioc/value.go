package ioc

import (
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"
)

const (
	maxValueBytes = 8192
	maxHostBytes  = 253
	maxLabelBytes = 63
)

var digestTypes = map[int]string{32: MD5, 40: SHA1, 64: SHA256}

// Classify returns the indicator that a single value is, plain or defanged.
func Classify(value string) (Indicator, bool) {
	value = Refang(strings.TrimSpace(value))
	for _, kind := range []string{IPv4, IPv6, MD5, SHA1, SHA256, URL, RegistryKey, Email, Domain} {
		if indicator := (Indicator{kind, value}); Valid(indicator) == nil {
			return normalise(indicator), true
		}
	}
	if hasPrefixFold(value, `Global\`) || hasPrefixFold(value, `Local\`) {
		return Indicator{Mutex, value}, Valid(Indicator{Mutex, value}) == nil
	}
	if path := (Indicator{FilePath, value}); Valid(path) == nil && (strings.Contains(value, `\`) || strings.ContainsAny(value[:1], "/~")) {
		return path, true
	}
	return Indicator{}, false
}

func normalise(i Indicator) Indicator {
	switch i.Type {
	case Domain, IPv6, MD5, SHA1, SHA256:
		i.Value = strings.TrimSuffix(strings.ToLower(i.Value), ".")
	}
	return i
}

// Valid says why the value does not have the form of its type, or returns nil.
func Valid(i Indicator) error {
	value := i.Value
	if value == "" || len(value) > maxValueBytes || strings.TrimSpace(value) != value || strings.ContainsFunc(value, unicode.IsControl) {
		return fmt.Errorf("a value has 1 to %d bytes, no control characters, and no space at either end", maxValueBytes)
	}
	var ok bool
	var form string
	switch i.Type {
	case URL:
		scheme, _, _ := strings.Cut(value, "://")
		ok = isScheme(scheme) && isURLHost(Host(i)) && !strings.Contains(value, " ") && !hasPrefixFold(value, "hxxp")
		form = "a URL has a scheme and a host, with no spaces and no defanging"
	case Domain:
		name := strings.ToLower(strings.TrimSuffix(value, "."))
		ok = isHostName(name) && strings.Contains(name, ".") && isTLD(lastLabel(name))
		form = "a domain is a name under a real top-level domain, with no scheme, port, path or defanging"
	case IPv4, IPv6:
		address, err := netip.ParseAddr(value)
		ok = err == nil && address.Is4() == (i.Type == IPv4) && address.Zone() == ""
		form = "an " + i.Type + " value is the address alone, with no port, mask or defanging"
	case Email:
		local, host, _ := strings.Cut(value, "@")
		ok = local != "" && !strings.ContainsAny(local, ` <>()[]:;,"\/`) && Valid(Indicator{Domain, host}) == nil
		form = "a mail address is a name, an @ and a domain"
	case MD5, SHA1, SHA256:
		ok = digestTypes[len(value)] == i.Type && strings.Trim(value, "0123456789abcdefABCDEF") == ""
		form = "an md5, sha1 or sha256 value is 32, 40 or 64 hexadecimal digits, in that order"
	case RegistryKey:
		ok = isRegistryKey(value)
		form = `a registry key begins with its hive, such as HKCU\, or with Software\ or System\`
	case FilePath:
		ok = !strings.Contains(value, "://") && strings.ContainsAny(value, `/\.`)
		form = "a file path has a folder or an extension, and no scheme"
	case URIPath:
		ok = value[0] == '/' && !strings.Contains(value, " ")
		form = "a URI path begins with a slash, and has no host and no spaces"
	case Port:
		n, err := strconv.ParseUint(value, 10, 16)
		ok = err == nil && n > 0 && value[0] != '0'
		form = "a port is a decimal number from 1 to 65535"
	case Mutex, UserAgent, Key:
		ok = true
	default:
		return fmt.Errorf("the type must be one of %s", strings.Join(Types, ", "))
	}
	if !ok {
		return fmt.Errorf("not a valid %s: %s", i.Type, form)
	}
	return nil
}

// Host returns the lower-case domain or address that the indicator names, or "" when it names none.
func Host(i Indicator) string {
	host := i.Value
	switch i.Type {
	case Domain, IPv4, IPv6:
	case Email:
		host = host[strings.LastIndexByte(host, '@')+1:]
	case URL:
		authority, _ := splitURL(host)
		host = authority[strings.LastIndexByte(authority, '@')+1:]
		if bracketed, ok := strings.CutPrefix(host, "["); ok {
			host, _, _ = strings.Cut(bracketed, "]")
		} else {
			host, _, _ = strings.Cut(host, ":")
		}
	default:
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

// splitURL returns what stands between the scheme and the path, and all that follows it.
func splitURL(url string) (authority, rest string) {
	_, authority, _ = strings.Cut(url, "://")
	if end := strings.IndexAny(authority, `/?#\`); end >= 0 {
		return authority[:end], authority[end:]
	}
	return authority, ""
}

const wellKnown = "well-known infrastructure"

// IsWellKnown reports whether the indicator names a public service that nobody should block.
func IsWellKnown(i Indicator) bool { return Infrastructure(i) == wellKnown }

// Organisation returns the domain that a host's owner registered, or the host itself if it is an address.
// Under example.com and its like, each name stands for an organisation of its own.
func Organisation(host string) string {
	registered, err := publicsuffix.EffectiveTLDPlusOne(host)
	if _, notAddress := netip.ParseAddr(host); err != nil || notAddress == nil {
		return host
	}
	if below, isBelow := strings.CutSuffix(host, "."+registered); isBelow && isReserved(host) && strings.HasPrefix(registered, "example.") {
		return lastLabel(below) + "." + registered
	}
	return registered
}

// Infrastructure says why nobody should block the indicator, or returns "".
func Infrastructure(i Indicator) string {
	if isCommonTrait(i) {
		return "too common to tell anything by"
	}
	host, l := Host(i), lists()
	if reason := localReason(host); reason != "" || host == "" {
		return reason
	}
	if i.Type == Email {
		return "" // Anyone can open a mailbox with a well-known provider.
	}
	rest := ""
	if i.Type == URL {
		_, rest = splitURL(strings.ToLower(i.Value))
	}
	switch {
	case containsAny(rest, "=http", "/amp/s/"): // A redirect leads wherever its author likes.
		return ""
	case l.tenants.covers(host) && !l.tenants[host]:
		return ""
	case l.tenants[host], l.userContent.covers(host):
		if len(rest) > 1 {
			return ""
		}
		return wellKnown
	case l.infrastructure.covers(host), l.authorities.covers(host), l.schemas.covers(host), l.licences.covers(host):
		return wellKnown
	}
	return ""
}

func localReason(host string) string {
	address, err := netip.ParseAddr(host)
	if err != nil {
		switch tld := lastLabel(host); tld {
		case "localhost", "localdomain":
			return "loopback address"
		case "local", "internal", "lan":
			return "private address"
		}
		return ""
	}
	address = address.Unmap()
	octets := address.AsSlice()
	switch {
	case address.IsLoopback():
		return "loopback address"
	case address.IsPrivate(), address.IsLinkLocalUnicast(), address.Is4() && octets[0] == 100 && octets[1]&0xc0 == 64:
		return "private address"
	case !address.IsGlobalUnicast(), address.Is4() && (octets[0] == 0 || octets[0] >= 240):
		return "special-purpose address"
	}
	return ""
}

func isScheme(s string) bool {
	return len(s) >= 2 && isLetter(s[0]) && !strings.ContainsFunc(s, func(r rune) bool {
		return r >= utf8.RuneSelf || !isAlphanumeric(byte(r)) && r != '+' && r != '-' && r != '.'
	})
}

func isURLHost(host string) bool {
	if strings.Contains(host, ":") {
		_, err := netip.ParseAddr(host)
		return err == nil
	}
	return isHostName(host)
}

func isHostName(name string) bool {
	for label := range strings.SplitSeq(name, ".") {
		if label == "" || len(label) > maxLabelBytes || label[0] == '-' || label[len(label)-1] == '-' {
			return false
		}
	}
	return len(name) <= maxHostBytes && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != '-' && r != '_'
	})
}

func isTLD(label string) bool {
	switch label {
	case "com", "test", "invalid", "example", "localhost", "local", "internal", "lan", "onion", "bit", "i2p":
		return true
	}
	_, listed := publicsuffix.PublicSuffix("0." + label)
	listed = listed || label == "za" // It is listed only by its second level.
	return listed || strings.HasPrefix(label, "xn--") || !isASCII(label)
}

// isReserved reports whether the name is kept for examples and tests. Such names are never noise.
func isReserved(name string) bool {
	return set{"test": true, "invalid": true, "example": true, "example.com": true, "example.net": true, "example.org": true}.covers(name)
}

func isRegistryKey(value string) bool {
	root, _, nested := strings.Cut(strings.ToUpper(strings.TrimPrefix(value, `\`)), `\`)
	switch root = strings.TrimSuffix(root, ":"); root {
	case "HKLM", "HKCU", "HKCR", "HKU", "HKCC", "REGISTRY", "SOFTWARE", "SYSTEM":
		return nested
	}
	return nested && strings.HasPrefix(root, "HKEY_")
}

func lastLabel(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

func isLetter(c byte) bool       { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool          { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
