package ioc

import (
	"net/netip"
	"strings"
)

const maxPathBytes = 400

// Find returns each distinct indicator in the text, in order, with Where left empty.
// It reads defanged forms, and takes time in proportion to the text's length.
// The host of a URL or a mail address is not listed again: Host gives it.
func Find(text string) []Sighting {
	plain := Refang(strings.ReplaceAll(text, `\/`, "/"))
	var found []Sighting
	var index map[Indicator]int
	for m := range (scanner{text: plain}).matches {
		sighting := Sighting{Indicator: normalise(Indicator{m.kind, strings.Clone(m.value())}), Noise: m.noise(), Role: m.role()}
		// Whoever defanged a value meant it as an indicator, whatever it looks like.
		if len(plain) != len(text) && (m.kind == Domain || m.kind == IPv4) && sighting.Noise != "" && wasDefanged(text, m) {
			sighting.Noise = Infrastructure(sighting.Indicator)
		}
		if at, seen := index[sighting.Indicator]; seen {
			if sighting.Noise == "" {
				found[at].Noise = ""
			}
			if sighting.Role == "" {
				found[at].Role = ""
			}
			continue
		}
		if index == nil {
			index = map[Indicator]int{}
		}
		index[sighting.Indicator] = len(found)
		found = append(found, sighting)
	}
	return found
}

// wasDefanged looks near the match only, since refanging moves text but little.
func wasDefanged(original string, m match) bool {
	const maxShift = 4096
	near, value := original[min(m.start, len(original)):min(m.end+maxShift, len(original))], m.value()
	dot := strings.LastIndexByte(value, '.')
	return containsAny(near, value[:dot]+"[.]"+value[dot+1:], defangHost(value))
}

// match is a candidate in its surroundings.
type match struct {
	text       string
	kind       string
	start, end int
}

func (m match) value() string { return m.text[m.start:m.end] }

func (m match) before(n int) string { return strings.ToLower(m.text[max(0, m.start-n):m.start]) }

// scanner reads a text word by word. With hostsOnly it finds what could become a link, and ends a URL at its host.
type scanner struct {
	text      string
	hostsOnly bool
}

func isWordByte(c byte) bool { return isAlphanumeric(c) || c == '.' || c == '-' || c == '_' }

func (s scanner) matches(yield func(match) bool) {
	for done, at := 0, 0; at < len(s.text); {
		if !isAlphanumeric(s.text[at]) {
			at++
			continue
		}
		end := s.run(at, len(s.text), isWordByte)
		if m, ok := s.matchWord(done, at, end); ok {
			if !yield(m) {
				return
			}
			done, end = m.end, max(m.end, end)
		}
		at = end
	}
}

// run returns where the run of accepted bytes from start ends, at most limit bytes on.
func (s scanner) run(start, limit int, accept func(byte) bool) int {
	end, stop := start, min(len(s.text), start+limit)
	for end < stop && accept(s.text[end]) {
		end++
	}
	return end
}

// matchWord finds the indicator that a word begins or belongs to. It may reach back as far as done.
func (s scanner) matchWord(done, start, end int) (match, bool) {
	rest := s.text[end:]
	// Most words of code are too short to be a name, and are followed by nothing that continues one.
	if end-start < len("a.io") && (rest == "" || strings.IndexByte(`:@/\%`, rest[0]) < 0) {
		return match{}, false
	}
	if strings.HasPrefix(rest, "://") {
		return s.matchURL(start, end)
	}
	if strings.HasPrefix(rest, "@") {
		if m, ok := s.matchEmail(done, start, end); ok {
			return m, true
		}
	}
	if strings.HasPrefix(rest, ":") && end-start == 4 {
		stop := s.run(start, 46, func(c byte) bool { return isHex(c) || c == ':' })
		address, err := netip.ParseAddr(s.text[start:stop])
		if err == nil && strings.ContainsRune("23fF", rune(s.text[start])) && address.Is6() && s.run(stop, 1, isAlphanumeric) == stop && !strings.HasSuffix(s.text[:start], ":") {
			return match{s.text, IPv6, start, stop}, true
		}
	}
	if !s.hostsOnly && rest != "" {
		if m, ok := s.matchPath(done, start, end); ok {
			return m, true
		}
	}
	word := strings.TrimRight(s.text[start:end], ".-_")
	m := match{s.text, Domain, start, start + len(word)}
	if !strings.Contains(word, ".") {
		m.kind = digestTypes[len(word)]
		return m, !s.hostsOnly && m.kind != "" && s.run(start, len(word), isHex) == m.end && strings.Trim(word, "0123456789") != ""
	}
	if isDigit(word[len(word)-1]) {
		// An address may be joined to a word, as in "host-192.0.2.1".
		m.kind, m.start = IPv4, start+strings.LastIndexAny(word, "-_")+1
		_, err := netip.ParseAddr(m.value())
		return m, err == nil
	}
	if ellipsis := strings.LastIndex(word, ".."); ellipsis >= 0 {
		m.start += ellipsis + 2
	}
	return m, isDomain(m.value())
}

func isDomain(word string) bool {
	return len(word) <= maxHostBytes && strings.Contains(word, ".") && isTLD(strings.ToLower(lastLabel(word))) && isHostName(word)
}

func (s scanner) matchURL(start, end int) (match, bool) {
	m := match{s.text, URL, -1, end + len("://")}
	// In a program the scheme may follow the string before it with no gap.
	for _, scheme := range []string{"https", "http", "sftp", "ftps", "ftp", "wss", "ws", "tcp", "udp", "ssl", "smb", "ldaps", "ldap", "ssh", "irc", "socks5", "file"} {
		if end-start >= len(scheme) && strings.EqualFold(s.text[end-len(scheme):end], scheme) {
			m.start = end - len(scheme)
			break
		}
	}
	if m.start < 0 {
		return m, false
	}
	if end-len("stratum+") >= len("tcp") && strings.HasSuffix(s.text[:m.start], "stratum+") {
		m.start -= len("stratum+")
	}
	host := m.end
	m.end = s.run(host, maxValueBytes/2, func(c byte) bool { return isWordByte(c) || c == ':' || c == '@' || c == '%' || c >= 0x80 })
	if m.end == host && strings.HasPrefix(s.text[host:], "[") {
		m.end = min(len(s.text), s.run(host+1, 46, func(c byte) bool { return isHex(c) || c == ':' })+1)
		m.end = s.run(m.end, 6, func(c byte) bool { return isDigit(c) || c == ':' })
	}
	if s.hostsOnly {
		m.end = host + len(strings.TrimRight(s.text[host:m.end], ".:"))
		return m, m.end > host && !strings.Contains(s.text[host:m.end], "[.")
	}
	name := Host(Indicator{URL, trimURL(m.value())})
	if !isURLHost(name) || !strings.ContainsAny(name, ".:") && name != "localhost" && (len(name) < 8 || !isDigit(name[0])) {
		return m, false
	}
	if m.end < len(s.text) && strings.IndexByte("/?#", s.text[m.end]) >= 0 {
		m.end = s.pathEnd(m.end)
	}
	m.end = m.start + len(trimURL(m.value()))
	return m, isURLHost(Host(Indicator{URL, m.value()}))
}

// pathEnd stops at what cannot be in a URL, at a bracket that the URL did not open, and where the next URL begins.
func (s scanner) pathEnd(at int) int {
	depth := 0
	for stop := min(len(s.text), at+maxValueBytes/2); at < stop; at++ {
		switch c := s.text[at]; {
		case c <= ' ', c >= 0x7f, strings.IndexByte("\"'<>`\\^|", c) >= 0:
			return at
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			if depth--; depth < 0 {
				return at
			}
		case c == 'h' && s.text[at-1] != '=' && s.text[at-1] != '/' && s.text[at-1] != '?' &&
			(strings.HasPrefix(s.text[at:], "http://") || strings.HasPrefix(s.text[at:], "https://")):
			return at
		}
	}
	return at
}

// trimURL drops the sentence's punctuation, and the tag and length that follow a URL inside a certificate.
func trimURL(url string) string {
	for _, entity := range []string{"&quot;", "&lt;", "&gt;", "&apos;"} {
		url, _, _ = strings.Cut(url, entity)
	}
	for _, junk := range []int{1, 2} {
		if cut := len(url) - junk; cut > 0 && url[cut] == '0' && isCertificateEnd(strings.ToLower(url[:cut])) {
			return url[:cut]
		}
	}
	return strings.TrimRight(url, ".,;:!?*([{")
}

func isCertificateEnd(url string) bool {
	if _, rest := splitURL(url); rest == "" {
		return isTLD(lastLabel(url))
	}
	return hasCertificatePath(url)
}

func (s scanner) matchEmail(done, start, end int) (match, bool) {
	const maxLocalBytes = 64
	for start > max(done, end-maxLocalBytes) && (s.text[start-1] == '+' || isWordByte(s.text[start-1])) {
		start--
	}
	host := strings.TrimRight(s.text[end+1:s.run(end+1, maxHostBytes+1, isWordByte)], ".-_")
	return match{s.text, Email, start, end + 1 + len(host)}, end-start <= maxLocalBytes && isDomain(host)
}

// matchPath finds file paths, registry keys and mutex names by their first part.
func (s scanner) matchPath(done, start, end int) (match, bool) {
	word, rest, lead := s.text[start:end], s.text[end:], s.text[min(done, start):start]
	m := match{s.text, FilePath, start, end}
	switch {
	case rest[0] == '/':
		if !strings.HasSuffix(lead, "/") || len(lead) > 1 && (isWordByte(lead[len(lead)-2]) || strings.IndexByte("/})", lead[len(lead)-2]) >= 0) {
			return m, false
		}
		m.start--
		m.end = s.run(end, maxPathBytes, func(c byte) bool { return isWordByte(c) || c == '/' })
		m.end = m.start + len(strings.TrimRight(m.value(), "."))
		return m, isNotableUnixPath(m.value())
	case rest[0] != '\\' && !strings.HasPrefix(rest, `:\`) && !strings.HasPrefix(rest, `%\`):
		return m, false
	case rest[0] == ':' && len(word) == 1 && isLetter(word[0]):
		end++
	case rest[0] == '%' && strings.HasSuffix(lead, "%") && len(word) > 2:
		m.start, end = start-1, end+1
	case rest[0] != '%' && isRegistryKey(word+`\`) && !strings.HasSuffix(lead, `\`):
		m.kind, end = RegistryKey, end+strings.IndexByte(rest, '\\')
	case rest[0] == '\\' && (word == "Global" || word == "Local") && !strings.HasSuffix(lead, `\`):
		m.kind = Mutex
	default:
		return m, false
	}
	m.end = s.windowsPathEnd(end)
	return m, m.end-end > 3
}

// windowsPathEnd allows spaces in a folder's name, which a backslash follows, but not in the last part.
func (s scanner) windowsPathEnd(at int) int {
	const maxFolderBytes = 40
	inName := func(c byte) bool { return isWordByte(c) || strings.IndexByte("{}$~%#@+", c) >= 0 }
	for stop := min(len(s.text), at+maxPathBytes); at < stop && s.text[at] == '\\'; {
		at++
		spaced := s.run(at, maxFolderBytes, func(c byte) bool { return inName(c) || c == ' ' || c == '(' || c == ')' })
		name := s.text[at:spaced]
		if strings.HasPrefix(s.text[spaced:], `\`) && !containsAny(name, ". ", " %", " $", " -", " HK", ".exe ", " Global") && !strings.HasSuffix(name, " ") {
			at = spaced
		} else {
			at = s.run(at, maxPathBytes, inName)
		}
	}
	for s.text[at-1] == '.' {
		at--
	}
	return at
}
