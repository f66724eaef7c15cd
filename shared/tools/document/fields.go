package document

import (
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/text"
	"tribunal/shared/text/lazy"
)

// readExternal records something that a document loads or links to, by the kind of its relationship.
func (f *findings) readExternal(kind, target, where string) {
	host := hostOf(target)
	// Companies keep their templates and linked workbooks on these.
	isShared := site(host) == "sharepoint.com" || host == "d.docs.live.net"
	switch {
	case kind == "hyperlink" || isHandler(target) && kind != "oleObject":
		f.readLink(target, where)
		return
	case !isRemote(target) && !isHandler(target):
		return
	case kind == "attachedTemplate" && !isShared:
		f.trait("office.remote_template", where, target)
	case slices.Contains([]string{"oleObject", "frame", "subDocument", "aFChunk"}, kind) && !isShared:
		f.trait("office.remote_object", where, target)
	case isShare(target):
		f.trait("link.to_remote_share", where, target)
	default:
		f.trait("office.remote_content", where, target)
	}
	f.sight(strings.TrimRight(target, "!"), where)
}

// readFields reads the instructions of Word's fields, in any of its formats.
func (f *findings) readFields(instructions []string) {
	for _, instruction := range instructions {
		instruction = expandQuotes(instruction)
		name, arguments, _ := strings.Cut(instruction, " ")
		target := strings.TrimSpace(arguments)
		if quoted := strings.Split(arguments, `"`); len(quoted) > 2 {
			target = strings.ReplaceAll(quoted[1], `\\`, `\`)
		}
		switch name = strings.ToUpper(name); {
		case name == "HYPERLINK":
			f.readExternal("hyperlink", target, "field")
		case name == "INCLUDEPICTURE", name == "INCLUDETEXT", name == "LINK":
			f.readExternal("image", target, "field")
		case slices.ContainsFunc(strings.Fields(strings.ToUpper(instruction)), func(word string) bool { return word == "DDE" || word == "DDEAUTO" }):
			if !slices.Contains([]string{"XE", "TC", "ADDIN", "REF"}, name) {
				f.readDDE(instruction)
			}
		}
	}
}

var quoteField = lazy.Regexp(`(?i)QUOTE(?:\s+\d{1,3}\b){2,}`)

// expandQuotes decodes QUOTE fields, which spell text as character codes.
func expandQuotes(instruction string) string {
	return quoteField().ReplaceAllStringFunc(instruction, func(field string) string {
		var spelt []rune
		for _, code := range strings.Fields(field)[1:] {
			number, _ := strconv.Atoi(code)
			spelt = append(spelt, rune(number))
		}
		return string(spelt)
	})
}

func (f *findings) readDDE(link string) {
	id, lower := "office.dde", text.Lower(link)
	for _, program := range strings.Fields("cmd powershell pwsh mshta regsvr32 rundll32 certutil wscript cscript msiexec wmic .exe") {
		if strings.Contains(lower, program) {
			id = "office.dde_command"
		}
	}
	f.trait(id, "", link)
	f.trait(id, "", f.sight(link, "DDE")...)
	f.readCommandLine(strings.Replace(link, "|", " ", 1), "DDE")
}
