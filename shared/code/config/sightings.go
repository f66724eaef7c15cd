package config

import (
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/ioc"
)

// Sightings returns the indicators that a setting is.
func (v Value) Sightings(basis ioc.Basis) (found []ioc.Sighting) {
	where := strings.TrimSuffix("given to "+v.Via+" at "+v.Where, " at ")
	if v.Kind == URL || v.Kind == Host {
		role := ioc.Server
		if via := strings.ToLower(v.Via); strings.Contains(via, "download") && strings.Contains(via, "file") {
			role = ioc.DownloadSource
		}
		for _, address := range Addresses(v.Value) {
			found = append(found, ioc.Sighting{Indicator: address, Where: where, Role: role, Basis: basis, Noise: ioc.Infrastructure(address)})
		}
		return found
	}
	kinds := map[Kind]string{Port: ioc.Port, URLPath: ioc.URIPath, UserAgent: ioc.UserAgent, Key: ioc.Key, Mutex: ioc.Mutex}
	marker := ioc.Indicator{Type: kinds[v.Kind], Value: v.Value}
	if ioc.Valid(marker) != nil || unknownFrom(v.Value) >= 0 {
		return nil
	}
	return []ioc.Sighting{{Indicator: marker, Where: where, Role: ioc.Marker, Basis: basis, Noise: ioc.Infrastructure(marker)}}
}

// Addresses returns those in a text that code contacts: a URL, a share, or a host with its port or user.
// A URL ends where its first unknown part begins, and is left out if that part is in its host.
func Addresses(target string) (found []ioc.Indicator) {
	for word := range strings.FieldsSeq(target) {
		word = strings.Trim(word, `"'(),;`)
		if address, ok := urlIn(word); ok {
			found = append(found, address)
		} else if host, ok := hostIn(word); ok {
			found = append(found, host)
		}
	}
	return found
}

// unknownFrom returns where the first part begins that a variable or the machine fills in, or -1.
func unknownFrom(value string) int {
	for at := range len(value) {
		rest := value[at:]
		isEscape := len(rest) > 2 && strings.Trim(rest[1:3], "0123456789abcdefABCDEF") == ""
		if strings.HasPrefix(rest, effect.Unknown) || strings.HasPrefix(rest, "…") || strings.IndexByte("${`", rest[0]) >= 0 || rest[0] == '%' && !isEscape {
			return at
		}
	}
	return -1
}

func urlIn(word string) (ioc.Indicator, bool) {
	if at := unknownFrom(word); at >= 0 {
		word = word[:at]
		_, rest, _ := strings.Cut(word, "://")
		if !strings.ContainsAny(rest, "/?") {
			return ioc.Indicator{}, false
		}
		word, _, _ = strings.Cut(word, "?")
	}
	for _, sighting := range ioc.Find(word) {
		if sighting.Type == ioc.URL {
			return sighting.Indicator, true
		}
	}
	return ioc.Indicator{}, false
}

func hostIn(word string) (ioc.Indicator, bool) {
	if address, ok := ioc.Classify(word); ok && ioc.Host(address) != "" {
		return address, true
	}
	for _, prefix := range []string{"/dev/tcp/", "/dev/udp/", `\\`, "tcp:", "TCP:", "tcp4:", "TCP4:", "udp:", "UDP:"} {
		word = strings.TrimPrefix(word, prefix)
	}
	if _, rest, hasScheme := strings.Cut(word, "://"); hasScheme {
		word = rest
	}
	word = word[:strings.IndexAny(word+":", `:/\`)]
	for part := range strings.SplitSeq(word, "@") {
		if host, ok := ioc.Classify(part); ok && ioc.Host(host) != "" {
			return host, true
		}
	}
	return ioc.Indicator{}, false
}
