// Package firstlook says which files need a model's first look, and makes the digest that it is shown.
package firstlook

import (
	"slices"
	"strings"

	"tribunal/shared/detect"
	"tribunal/shared/detect/rulebook"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/ioc"
	"tribunal/shared/sample"
)

// actingTraits show that a document or a text can act, and activeFields that a reader's output holds code or links.
const (
	actingTraits = "office.macro* office.dde* office.remote_* office.*_object office.packaged_file office.connection* rtf.* launcher.* link.* script.* " +
		"pdf.javascript pdf.*action* pdf.opens_* pdf.rich_media pdf.submits_form pdf.xfa_form container.opendocument_macro iso.autorun " +
		"package.* installer.* effect.* command.* lolbin.* html.*"
	activeFields = "script script_sources forms frames links_not_visited"
)

// Subject is a file with what the pack found in it.
type Subject struct {
	Sample   sample.Sample
	Children []sample.Sample
	Evidence ledger.Evidence
}

// CanAct reports whether anything in the file runs, or leads its reader somewhere.
func (s Subject) CanAct() bool {
	return slices.ContainsFunc(s.files(), s.acts)
}

func (s Subject) files() []sample.Sample { return append([]sample.Sample{s.Sample}, s.Children...) }

func (s Subject) acts(file sample.Sample) bool {
	if isProgram(file) || isScript(file) {
		return true
	}
	for _, entry := range s.entriesOn(file) {
		facts := entry.Facts()
		if slices.ContainsFunc(facts.Traits, func(trait detect.Trait) bool { return rulebook.MatchesAny(strings.Fields(actingTraits), trait.ID) }) {
			return true
		}
		if isReader(entry) && hasActiveField(entry) || showsLinks(file, entry) && slices.ContainsFunc(facts.Indicators, isLink) {
			return true
		}
	}
	return false
}

func hasActiveField(entry ledger.Entry) bool {
	content := contentOf(entry)
	return slices.ContainsFunc(strings.Fields(activeFields), func(name string) bool { return content[name] != nil })
}

// showsLinks tells the links that a reader can follow from the addresses in plain text or in a file's metadata.
func showsLinks(file sample.Sample, entry ledger.Entry) bool {
	if file.FileType == "text" {
		return file.Subtype != "" // the words of a document, or of a code in a picture
	}
	return isReader(entry) && entry.Tool != "script_info"
}

func isLink(sighting ioc.Sighting) bool { return sighting.Type == ioc.URL && sighting.Noise == "" }

func (s Subject) entriesOn(file sample.Sample) (entries []ledger.Entry) {
	for _, entry := range s.Evidence {
		if entry.Agent == ledger.Pipeline && entry.OK && entry.Target.SHA256 == file.SHA256 {
			entries = append(entries, entry)
		}
	}
	return entries
}

func oneOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func isProgram(file sample.Sample) bool {
	return oneOf(file.FileType, "pe elf macho apk dex jar class msdos wasm pyc chm") || oneOf(file.Subtype, "msi msix")
}

func isScript(file sample.Sample) bool {
	return oneOf(file.FileType, "powershell javascript vbscript batch shell python lnk") || oneOf(file.Subtype, "script hta")
}

// isReader is true of the tools whose output holds a file's code, commands and links themselves.
func isReader(entry ledger.Entry) bool {
	return oneOf(entry.Tool, "script_info html_info lnk_info mail_info office_info pdf_info rtf_info package_info installer_info")
}
