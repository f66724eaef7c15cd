package container

import (
	"slices"
	"strings"

	"tribunal/shared/formats/archive"
	"tribunal/shared/text"
)

const (
	// maxValueBytes leaves a name whole, with the mark of its shortening.
	maxValueBytes = 2 * maxNameBytes
	// runnable lists the extensions that Windows acts on at a double click.
	runnable = "exe scr com pif cpl msi bat cmd js jse vbs vbe wsf wsh hta ps1 lnk url jar chm reg msc xll iqy slk scf application"
	decoys   = "pdf doc docx xls xlsx ppt pptx rtf txt jpg jpeg png gif mp3 mp4 avi csv"
)

func baseName(name string) string { return name[strings.LastIndexAny(name, `/\`)+1:] }

func extensionOf(name string) string {
	base := strings.TrimRight(baseName(name), " .")
	if dot := strings.LastIndexByte(base, '.'); dot >= 0 {
		return text.Lower(base[dot+1:])
	}
	return ""
}

func runsByExtension(name string) bool { return oneOf(extensionOf(name), runnable) }

func hasDoubleExtension(name string) bool {
	if !runsByExtension(name) {
		return false
	}
	base := strings.TrimRight(baseName(name), " .")
	stem := base[:strings.LastIndexByte(base, '.')]
	// Libraries are named like "jquery.csv.js", deep in folders where nobody clicks on them.
	if extensionOf(base) == "js" && strings.Count(name, "/") > 1 {
		return false
	}
	return oneOf(extensionOf(strings.TrimRight(stem, " _\u00a0\u2800")), decoys) || strings.HasSuffix(stem, "      ")
}

func hasOverride(name string) bool { return strings.ContainsAny(name, "\u202e\u202d") }

func isDisguisedName(name string) bool { return hasDoubleExtension(name) || hasOverride(name) }

// escapes reports whether a path would lead out of the folder that it is extracted to.
func escapes(name string) bool {
	depth := 0
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' || r == '\\' }) {
		if part == ".." {
			depth--
		} else if part != "." {
			depth++
		}
		if depth < 0 {
			return true
		}
	}
	return strings.Contains(name, `:..\`) || strings.Contains(name, `:\..\`)
}

// siblings is what the members of one carrier show only together.
type siblings struct {
	shortcut, hidden string
	files, folders   map[string]bool
}

func (t *tree) noteName(n *node, entry archive.Entry) {
	runs := n.FileType == "pe" || n.FileType == "lnk" || n.Subtype == "hta" || oneOf(n.FileType, "vbscript batch powershell") ||
		n.FileType == "javascript" && !strings.Contains(n.Name, "/") || oneOf(extensionOf(n.Name), "exe scr pif vbs vbe jse wsf hta")
	for _, sign := range []struct {
		id    string
		shown bool
	}{
		{"container.double_extension", hasDoubleExtension(entry.Name)},
		{"container.right_to_left_override", hasOverride(entry.Name)},
		{"container.opendocument_macro", isOpenDocumentMacro(n)},
		{"container.disguised_program", n.FileType == "pe" && oneOf(extensionOf(n.Name), decoys)},
		{"container.mail_carries_program", runs && n.within("eml msg")},
		{"container.document_embeds_program", runs && n.within("pdf rtf ooxml ole onenote")},
	} {
		if sign.shown {
			t.trait(sign.id, n, n.Name)
		}
	}
	n.parent.siblings.add(n, entry)
	t.noteHelpPage(n)
}

// within reports whether a file of one of the types carries this one. Installers carry programs by design.
func (n *node) within(fileTypes string) bool {
	for above := n.parent; above != nil && above.Subtype != "msi" && !isProgram(above.FileType); above = above.parent {
		if oneOf(above.FileType, fileTypes) {
			return true
		}
	}
	return false
}

func (s *siblings) add(n *node, entry archive.Entry) {
	if n.FileType == "lnk" && !entry.Hidden {
		s.shortcut = n.Name
	}
	if entry.Hidden && (n.FileType == "pe" || isScript(n.Identity)) {
		s.hidden = n.Name
	}
	if s.files == nil {
		s.files, s.folders = map[string]bool{}, map[string]bool{}
	}
	s.files[n.Name] = true
	if folder := strings.TrimSuffix(n.Name, baseName(n.Name)); folder != "" {
		s.folders[folder[:len(folder)-1]] = true
	}
}

func (t *tree) noteSiblings(n *node) {
	s := n.siblings
	if s.shortcut != "" && s.hidden != "" {
		t.trait("container.shortcut_beside_hidden_program", n, s.shortcut, s.hidden)
	}
	var clashes []string
	for folder := range s.folders {
		if s.files[folder] {
			clashes = append(clashes, folder)
		}
	}
	if len(clashes) > 0 {
		t.trait("container.file_and_folder_share_name", n, slices.Min(clashes))
	}
}

func (t *tree) trait(id string, n *node, shown ...string) {
	t.Observe(id, strings.Join(n.Path, " > "), maxValueBytes, shown...)
}
