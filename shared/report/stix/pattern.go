package stix

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"tribunal/shared/ioc"
)

const httpRequest = "network-traffic:extensions.'http-request-ext'."

// Pattern returns the pattern that matches an indicator, or "" for a type that STIX cannot express.
func Pattern(indicator ioc.Indicator) string {
	value := indicator.Value
	switch indicator.Type {
	case ioc.URL:
		return "[" + equals("url:value", value) + "]"
	case ioc.Domain:
		return "[" + equals("domain-name:value", value) + "]"
	case ioc.IPv4, ioc.IPv6, ioc.Email:
		return "[" + equals(indicator.Type+"-addr:value", value) + "]"
	case ioc.MD5:
		return "[" + equals("file:hashes.MD5", value) + "]"
	case ioc.SHA1:
		return "[" + equals("file:hashes.'SHA-1'", value) + "]"
	case ioc.SHA256:
		return "[" + equals("file:hashes.'SHA-256'", value) + "]"
	case ioc.Mutex:
		return "[" + equals("mutex:name", value) + "]"
	case ioc.UserAgent:
		return "[" + equals(httpRequest+"request_header.'User-Agent'", value) + "]"
	case ioc.URIPath:
		return "[" + equals(httpRequest+"request_value", value) + "]"
	case ioc.Port:
		if ioc.Valid(indicator) == nil {
			return "[network-traffic:dst_port = " + value + "]"
		}
	case ioc.Key:
		return "[" + equals("artifact:decryption_key", value) + "]"
	case ioc.RegistryKey:
		return "[" + equals("windows-registry-key:key", FullHive(value)) + "]"
	case ioc.FilePath:
		return "[" + pathComparison(value) + "]"
	}
	return ""
}

func pathComparison(path string) string {
	cut := strings.LastIndexAny(path, `\/`)
	switch {
	case cut < 0:
		return equals("file:name", path)
	case cut == len(path)-1:
		return equals("directory:path", path)
	}
	folder := path[:cut]
	if folder == "" || strings.HasSuffix(folder, ":") { // a root keeps its separator
		folder = path[:cut+1]
	}
	return equals("file:name", path[cut+1:]) + " AND " + equals("file:parent_directory_ref.path", folder)
}

// equals compares a property with a value. A literal has no escape for a control character, and MISP fails
// on a raw one, so such a value is matched by an exact regular expression.
func equals(property, value string) string {
	operator := " = "
	if strings.ContainsFunc(value, unicode.IsControl) {
		var exact strings.Builder
		for _, r := range regexp.QuoteMeta(value) {
			if unicode.IsControl(r) {
				fmt.Fprintf(&exact, `\x%02x`, r)
			} else {
				exact.WriteRune(r)
			}
		}
		operator, value = " MATCHES ", "^"+exact.String()+"$"
	}
	return property + operator + "'" + strings.ReplaceAll(strings.ReplaceAll(value, `\`, `\\`), `'`, `\'`) + "'"
}

// FullHive spells out a registry key's hive, as STIX demands.
func FullHive(key string) string {
	hive, _, _ := strings.Cut(key, `\`)
	full, short := map[string]string{
		"HKCU": "HKEY_CURRENT_USER", "HKLM": "HKEY_LOCAL_MACHINE", "HKCR": "HKEY_CLASSES_ROOT", "HKU": "HKEY_USERS", "HKCC": "HKEY_CURRENT_CONFIG",
	}[strings.ToUpper(strings.TrimSuffix(hive, ":"))]
	if !short {
		return key
	}
	return full + key[len(hive):]
}

// grammar is the part of STIX's pattern language that Pattern writes: comparisons joined by AND.
var grammar = sync.OnceValue(func() *regexp.Regexp {
	const (
		literal    = `'(?:[^'\\]|\\['\\])+'`
		step       = `(?:[A-Za-z_]\w*|` + literal + `)`
		comparison = `[a-z][a-z0-9-]*:` + step + `(?:\.` + step + `)* (?:=|MATCHES) (?:\d+|` + literal + `)`
	)
	return regexp.MustCompile(`^\[` + comparison + `(?: AND ` + comparison + `)*\]$`)
})
