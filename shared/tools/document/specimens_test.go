package document_test

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/formats/filetype"
	"tribunal/shared/tools"
	"tribunal/shared/tools/container"
	"tribunal/shared/tools/document"
	"tribunal/shared/tools/tooltest"
	"tribunal/specimens"
	"tribunal/specimens/documents"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fileOf(t testing.TB, data []byte) *tools.File {
	file := tooltest.File(t, "", data)
	file.Identity = filetype.Identify(file, file.Size)
	return file
}

func specimen(name string) []byte {
	all := must(documents.All())
	return all[slices.IndexFunc(all, func(s specimens.Specimen) bool { return s.Name == name })].Bytes
}

// readTree returns the facts of this family's tools on a file and its children, and those of unpack.
func readTree(t testing.TB, file *tools.File) (all []tools.Facts) {
	files := []*tools.File{file}
	if raw, err := container.Tools()[0].Run(t.Context(), file, nil); err == nil {
		var tree container.Unpacked
		must(0, json.Unmarshal(raw, &tree))
		all = append(all, tree.Facts)
		for _, child := range tree.Children {
			files = append(files, fileOf(t, must(os.ReadFile(file.ChildPath(child.SHA256)))))
		}
	} else if failure, ok := errors.AsType[*tools.Error](err); !ok || failure.Status != tools.StatusNotApplicable {
		t.Fatal(err)
	}
	for _, file := range files {
		for _, tool := range document.Tools() {
			if tool.Reads(file.FileType) {
				all = append(all, tooltest.Run[tools.Facts](t, tool, file, ""))
			}
		}
	}
	return all
}

func traitIDs(all ...tools.Facts) (ids []string) {
	for _, facts := range all {
		for _, trait := range facts.Traits {
			ids = append(ids, trait.ID)
		}
	}
	return ids
}

// specimenTraits holds traits that each hostile specimen must have, and all that a harmless one may have.
var specimenTraits = map[string]string{
	"invoice.eml":     "container.encrypted container.mail_carries_program script.hidden_command command.download_and_run",
	"encoded.ps1":     "script.hidden_command command.download_and_run",
	"compressed.ps1":  "script.hidden_command command.download_and_run",
	"formatted.ps1":   "script.disguised_strings script.hidden_address",
	"pieces.js":       "script.disguised_strings script.downloads_and_runs",
	"reversed.vbs":    "script.hidden_command lolbin.mshta script.starts_process",
	"variables.bat":   "lolbin.certutil_download script.hidden_command",
	"installer.sh":    "script.hidden_command command.download_to_shell",
	"setup.py":        "script.downloads_and_runs script.evaluates_decoded",
	"macro.docm":      "office.macro_runs_automatically office.macro_starts_process command.download_and_run",
	"rates.xls":       "office.macro_runs_automatically script.downloads_and_runs",
	"template.docx":   "office.remote_template",
	"linked.docx":     "office.remote_object",
	"dde.docx":        "office.dde_command lolbin.mshta",
	"macrosheet.xlsm": "office.macro_sheet_runs_automatically office.hidden_sheet office.macro_sheet_calls_out",
	"macrosheet.xls":  "office.macro_sheet_runs_automatically office.hidden_sheet office.macro_sheet_calls_out",
	"order.docx":      "office.packaged_file container.document_embeds_program",
	"equation.rtf":    "office.malformed_equation rtf.object_loads_on_open",
	"package.rtf":     "office.packaged_file container.document_embeds_program",
	"template.rtf":    "office.remote_template",
	"launch.pdf":      "pdf.launch_action pdf.action_on_open",
	"script.pdf":      "pdf.javascript pdf.action_on_open pdf.escaped_names",
	"attachment.pdf":  "pdf.opens_attachment container.document_embeds_program",
	"smuggling.html":  "script.saves_blob script.encoded_file",
	"smuggling.svg":   "script.saves_blob script.encoded_file html.script_in_image",
	"signin.html":     "html.hidden_password_field html.password_sent_away html.prefilled_address",
	"update.hta":      "html.application script.starts_process command.encoded",
	"cv.pdf.lnk":      "lnk.padded_arguments lnk.borrowed_icon lnk.interpreter_gets_address command.download_and_run",
	"shipping.iso":    "iso.wraps_program iso.hidden_file container.shortcut_beside_hidden_program",
	"photos.zip":      "container.right_to_left_override",
	"phish.eml":       "mail.authentication_failed mail.reply_to_mismatch mail.display_name_mismatch mail.link_mismatch",
	"forwarded.msg":   "container.password_from_mail container.double_extension",

	"totals.xlsm": "office.macro office.macro_runs_automatically",
	"report.eml":  "mail.links_elsewhere",
	"report.ps1":  "concept.walk concept.in_short_text effect.context.files effect.context.powershell commands.few commands.parsed",
	"editor.lnk":  "commands.few",
	"chart.html":  "concept.page_input concept.in_short_text html.password_field html.input_field",
}

func TestSpecimensShowTheirTraitsAndAddresses(t *testing.T) {
	for _, s := range must(documents.All()) {
		t.Run(s.Name, func(t *testing.T) {
			all := readTree(t, fileOf(t, s.Bytes))
			got, want := traitIDs(all...), strings.Fields(specimenTraits[s.Name])
			isHarmless := slices.Contains(s.Key.Verdicts, "Benign")
			if isHarmless && !slices.Equal(got, want) || !isHarmless && len(want) == 0 ||
				slices.ContainsFunc(want, func(id string) bool { return !slices.Contains(got, id) }) {
				t.Errorf("traits %v, want %v", got, want)
			}
			var indicators, values []string
			for _, facts := range all {
				if facts.Unseen != nil || facts.Anomalies != nil {
					t.Errorf("unseen %q, anomalies %q", facts.Unseen, facts.Anomalies)
				}
				for _, sighting := range facts.Indicators {
					indicators = append(indicators, sighting.Value)
				}
				for _, trait := range facts.Traits {
					values = append(values, trait.Values...)
				}
			}
			for _, fact := range s.Key.Facts {
				if !slices.Contains(indicators, fact.Value) || !strings.Contains(strings.Join(values, "\n"), fact.Value) {
					t.Errorf("%s is not both in the indicators %q and the values %q", fact.Value, indicators, values)
				}
			}
		})
	}
}

func TestTheZippedScriptHasItsPath(t *testing.T) {
	tree := tooltest.Run[container.Unpacked](t, container.Tools()[0], fileOf(t, must(documents.MailWithZippedScript()).Bytes), "")
	if len(tree.Children) != 1 || !slices.Equal(tree.Children[0].Path, []string{"invoice.zip", "invoice.js"}) || tree.Wrapped != "" {
		t.Errorf("%+v", tree.Tree)
	}
}
