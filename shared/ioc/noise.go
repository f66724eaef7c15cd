package ioc

import (
	"net/netip"
	"path"
	"slices"
	"strings"
)

// The reasons for noise that other packages act on.
const (
	// CertificateEndpoint is that of revocation, issuer, policy and timestamp addresses.
	CertificateEndpoint = "certificate endpoint"
	// OperatingSystem is that of an address which a sandbox's own system contacted.
	OperatingSystem = "operating system"
)

// The reasons why something only has the shape of a host.
const (
	fileName         = "file name"
	symbolName       = "symbol name"
	packagePath      = "package path"
	fragment         = "fragment of binary data"
	objectIdentifier = "object identifier"
	versionNumber    = "version number"
)

// IsLookAlike reports whether what has the shape of a host is a file's name, a symbol or a number.
func (s Sighting) IsLookAlike() bool {
	return slices.Contains([]string{fileName, symbolName, packagePath, fragment, objectIdentifier, versionNumber}, s.Noise)
}

// noise says why the match is probably no indicator.
func (m match) noise() string {
	indicator := Indicator{m.kind, m.value()}
	switch m.kind {
	case URL:
		return m.urlNoise()
	case Domain:
		if reason := m.nameNoise(); reason != "" {
			return reason
		}
		if lists().authorities.covers(Host(indicator)) {
			return CertificateEndpoint
		}
	case Email:
		return m.emailNoise()
	case IPv4:
		if reason := m.numberNoise(); reason != "" {
			return reason
		}
	case MD5, SHA1, SHA256:
		if !containsAny(m.before(40), "md5", "sha1", "sha-1", "sha256", "sha-256", "hash") {
			return "unlabelled hexadecimal value"
		}
	case FilePath:
		return pathNoise(strings.ToLower(m.value()))
	case RegistryKey:
		return keyNoise(strings.ToLower(m.value()))
	}
	return Infrastructure(indicator)
}

func (m match) urlNoise() string {
	indicator, l := Indicator{URL, m.value()}, lists()
	host := Host(indicator)
	_, rest := splitURL(strings.ToLower(m.value()))
	_, notAddress := netip.ParseAddr(host)
	infrastructure := Infrastructure(indicator)
	// A payload is often named like a certificate, so the shape counts for nothing in a download command.
	fetched := containsAny(m.before(120), "certutil", "download", "curl ", "wget ", "bitsadmin", "webrequest", "iwr ")
	switch {
	case l.authorities.covers(host), notAddress != nil && !fetched && isCertificateEndpoint(host, rest):
		return CertificateEndpoint
	case l.schemas.covers(host), infrastructure != "" && strings.Contains(rest, ".dtd"), !isReserved(host) && m.namesNamespace():
		return "xml schema"
	case l.licences.covers(host), infrastructure != "" && containsAny(rest, "licen", "/mpl", "copyleft"):
		return "licence address"
	case infrastructure != "":
		return infrastructure
	case (host == "github.com" || host == "gitlab.com") && !fetched && !containsAny(rest, "/raw", "raw=", "/download/", "/archive/", "/files/"):
		return "project page"
	case notAddress != nil && !isDigit(host[0]) && !isTLD(lastLabel(host)):
		return "no such top-level domain"
	}
	return ""
}

func (m match) namesNamespace() bool {
	lead := m.before(32)
	at := strings.LastIndex(lead, "xmlns")
	return at >= 0 && !strings.Contains(lead[at:], " ") && strings.Count(lead[at:], "=") == 1
}

func isCertificateEndpoint(host, rest string) bool {
	if hasCertificatePath(rest) || containsAny(rest, "/pki/", "/pkiops/", "/certificateauthority") {
		return true
	}
	// A host's name alone must not excuse a path that has nothing to do with certificates.
	if path.Ext(rest) != "" && !strings.Contains(rest, "timstamp") {
		return false
	}
	first, _, _ := strings.Cut(host, ".")
	for part := range strings.SplitSeq(first, "-") {
		switch strings.TrimRight(part, "0123456789") {
		case "ocsp", "crl", "crls", "crt", "cacerts", "aia", "timestamp", "timestamping", "tsa", "pki":
			return strings.Count(host, ".") > 1 || isReserved(host)
		}
	}
	return false
}

func hasCertificatePath(url string) bool {
	for _, end := range []string{".crl", ".crt", ".cer", ".p7c", ".p7b", "/cps", "/rpa", "/ocsp", "/tsa", "/timestamp"} {
		if strings.HasSuffix(strings.TrimSuffix(url, "/"), end) {
			return true
		}
	}
	return false
}

// nameNoise tells a host from the file names, symbols and packages that have the same form.
func (m match) nameNoise() string {
	written, l := m.value(), lists()
	name := strings.ToLower(written)
	labels := strings.Split(name, ".")
	tld, owner := labels[len(labels)-1], labels[len(labels)-2]
	after, lead := m.text[m.end:], m.before(2)
	writtenTLD := lastLabel(written)
	classic := tld == "com" || tld == "net" || tld == "org"
	switch {
	// In a Go program a byte of length, which may be a letter, stands before the path.
	case strings.HasPrefix(after, "/") && (l.modules.covers(name) || l.modules[name[1:]]):
		return packagePath
	case labels[0] == "www" && len(labels) > 2:
		return ""
	case strings.HasPrefix(after, "("), lead == ").", lead == "].", writtenTLD != tld && (written != strings.ToUpper(written) || !classic && !isReserved(name)):
		return symbolName
	case written != name && l.codeWords[labels[0]] && tld != "com":
		return symbolName
	case isReserved(name) && (len(labels) > 2 || !l.codeWords[owner] && !strings.ContainsAny(lead, "*)")):
		return ""
	case l.fileExtensions[tld] && !m.hasPort(), isWindowsProgram(name), lead != "//" && lead != `\\` && (strings.HasSuffix(lead, "/") || strings.HasSuffix(lead, `\`)):
		return fileName
	case l.codeWords[labels[0]] && len(labels) > 2 && tld != "com":
		return packagePath
	case l.codeWords[labels[0]] && tld != "com", strings.Contains(owner, "_"), written != name && tld != "com":
		return symbolName
	case m.hasPort():
		return ""
	case len(labels) == 2 && len(owner) < 4 && (!classic || len(owner) < 3):
		return fragment
	case !l.usualTLDs[tld] && (len(tld) > 2 || !strings.Contains(name, "-")), !classic && (strings.HasPrefix(after, "=") || strings.HasPrefix(after, " =") || lead == "*" || strings.HasSuffix(lead, ".")):
		return symbolName
	}
	return ""
}

// isWindowsProgram knows the programs of Windows whose names end in .com.
func isWindowsProgram(name string) bool {
	stem, endsInCom := strings.CutSuffix(name, ".com")
	return endsInCom && slices.Contains([]string{"chcp", "command", "diskcomp", "diskcopy", "edit", "format", "graftabl", "mode", "more", "tree"}, stem)
}

func (m match) hasPort() bool {
	port, ok := strings.CutPrefix(m.text[m.end:], ":")
	return ok && (strings.HasPrefix(port, "443") || strings.HasPrefix(port, "8080") || strings.HasPrefix(port, "4444"))
}

// couldBeLink errs toward defanging: a viewer links a name under a usual top-level domain in any case.
func (m match) couldBeLink() bool {
	name := strings.ToLower(m.value())
	switch tld := lastLabel(name); {
	case m.nameNoise() == "", tld == "com", tld == "org":
		return true
	case name != m.value(), lists().fileExtensions[tld]:
		return false
	default:
		return lists().usualTLDs[tld] || isReserved(name) || strings.Count(name, ".") > 1
	}
}

func (m match) emailNoise() string {
	local, written, _ := strings.Cut(m.value(), "@")
	host := strings.ToLower(written)
	tld := lastLabel(host)
	switch {
	case isReserved(host):
		return ""
	case len(host)-len(tld) < 4 && len(local) < 4, host != written && !lists().usualTLDs[tld]:
		return fragment
	case containsAny(m.before(80), "copyright", "(c)", "author", "maintainer", "report bugs", "translator", "written by"):
		return "author's address"
	case containsAny(host, "gmail.", "outlook.", "hotmail.", "yahoo.", "live.", "icloud.", "msn."):
		return ""
	}
	return Infrastructure(Indicator{Domain, host})
}

func (m match) numberNoise() string {
	address, _ := netip.ParseAddr(m.value())
	o := address.As4()
	lead := m.before(3)
	switch {
	case Infrastructure(Indicator{IPv4, m.value()}) != "" && !m.followsVersionWord():
		return ""
	case strings.HasPrefix(m.text[m.end:], ":") && m.end+1 < len(m.text) && isDigit(m.text[m.end+1]), lead == "://":
		return ""
	case o[0] == 2 && o[1] == 5 && o[2] < 30, o[0] == 1 && o[1] == 3 && (o[2] == 6 || o[2] == 14 || o[2] == 36 || o[2] == 101 || o[2] == 132), o[0] == 2 && o[1] == 23 && o[2] >= 133:
		return objectIdentifier
	case m.followsVersionWord(), o[3] == 0, o[1] == 0 && o[2] == 0, o[0] < 20 && o[1] < 20 && o[2] < 30 && (o[3] < 30 || o[1] == 0 || o[2] == 0):
		return versionNumber
	}
	return ""
}

func (m match) followsVersionWord() bool {
	lead := strings.TrimRight(m.before(16), ` =:"'>(,`)
	return strings.HasSuffix(lead, "version") || strings.HasSuffix(lead, " ver") || strings.HasSuffix(lead, "release") ||
		strings.HasSuffix(lead, "build") || strings.HasSuffix(lead, "section") || strings.HasSuffix(lead, "chrome/")
}

func isNotableUnixPath(value string) bool {
	for _, folder := range []string{"/tmp/", "/var/tmp/", "/dev/shm/", "/etc/cron.", "/var/spool/cron/", "/etc/init.d/", "/etc/systemd/system/", "/Library/Launch", "/Users/Shared/", "/data/local/tmp/", "/root/."} {
		if name, ok := strings.CutPrefix(value, folder); ok {
			return name != "" && !strings.HasSuffix(name, "/")
		}
	}
	return false
}

func pathNoise(value string) string {
	extension := path.Ext(strings.ReplaceAll(value, `\`, "/"))
	switch extension {
	case ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".go", ".rs", ".cs", ".s", ".asm", ".obj", ".o", ".pdb":
		return "build path"
	}
	switch {
	case containsAny(value, "%s", "%d", "%u", "xxxxxx"):
		return "name template"
	case value[0] == '/':
		return ""
	case extension == "":
		return "folder"
	case containsAny(value, `\windows\`, "%systemroot%", "%windir%", `\program files`, "%programfiles") && !containsAny(value, `\temp\`, `\tasks\`, `\startup\`):
		return "system path"
	}
	return ""
}

func keyNoise(value string) string {
	switch {
	case containsAny(value, "%s", "%d", "%u"):
		return "name template"
	case containsAny(value, `\currentversion\run`, `\winlogon\`, `\image file execution options\`, `ms-settings\`):
		return ""
	case containsAny(value, `microsoft\`, `\classes`, "controlset", `\policies`, "hkcr", "hkey_classes"), !strings.HasPrefix(value, "hk"):
		return "system key"
	}
	return ""
}
