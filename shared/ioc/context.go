package ioc

import (
	"slices"
	"strings"
)

// role knows a vendor's or a manual's address by the comment that it stands in, or by its label.
func (m match) role() Role {
	const reach = 240
	if Host(Indicator{m.kind, m.value()}) == "" {
		return ""
	}
	lead := m.before(reach)
	lineStart := strings.LastIndexAny(lead, "\r\n") + 1
	line := lead[lineStart:]
	if (lineStart > 0 || m.start <= reach) && isComment(line) || endsInLabel(line) {
		return Vendor
	}
	return ""
}

// isComment is given a line up to the address.
func isComment(line string) bool {
	line = strings.TrimLeft(line, " \t@")
	// A remark that is closed, and a quotation, may have code after them.
	if containsAny(line, "*/", "#>", "-->") || strings.Count(line, "'") > 1 && line[0] == '\'' {
		return false
	}
	opens := func(mark string) bool { return strings.HasPrefix(line, mark) }
	// A line of crontab begins with stars too.
	isBlock := opens("* ") && !strings.Contains(line[1:], "*")
	return isBlock || slices.ContainsFunc([]string{"# ", "## ", "// ", "/// ", "/* ", "/** ", "/*! ", "rem ", ":: ", "' ", "<# ", "<!-- "}, opens)
}

func endsInLabel(line string) bool {
	const filler = " \t:=\"'<>(,"
	label := strings.TrimRight(strings.TrimSuffix(line, "git+"), filler)
	if !strings.ContainsAny(line[len(label):], ":=>") {
		return false
	}
	for _, suffix := range []string{"url", "uri", "link", "email"} {
		label = strings.TrimRight(strings.TrimSuffix(label, suffix), filler+"_-{")
	}
	last := label[strings.LastIndexAny(label, filler+"{$/")+1:]
	return lists().vendorLabels[last]
}

// isCommonTrait reports a port, a path or a user agent that most ordinary traffic has, or a key too short to tell anything by.
func isCommonTrait(i Indicator) bool {
	value := strings.ToLower(i.Value)
	switch i.Type {
	case Port:
		return slices.Contains([]string{"21", "22", "25", "53", "80", "123", "443", "445", "465", "587", "993"}, value)
	case Key:
		const fewestCharacters = 4
		digits, isHex := strings.CutPrefix(value, "hex:")
		return len(digits) < fewestCharacters || isHex && len(digits) < 2*fewestCharacters
	case URIPath:
		return slices.Contains([]string{"/", "/index.html", "/index.php", "/favicon.ico", "/robots.txt"}, value)
	case UserAgent:
		product, _, _ := strings.Cut(value[strings.LastIndexByte(value, ' ')+1:], "/")
		isBrowser := strings.HasPrefix(value, "mozilla/") && slices.Contains([]string{"mozilla", "safari", "firefox", "edg", "gecko", "windowspowershell"}, product)
		first, _, _ := strings.Cut(value, "/")
		return isBrowser || slices.Contains([]string{"curl", "wget", "python-requests", "python-urllib", "go-http-client", "microsoft-cryptoapi", "microsoft bits"}, first)
	}
	return false
}
