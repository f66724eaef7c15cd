package launcher

import (
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/text"
	"tribunal/shared/text/lazy"
)

// entry is a line of a file in sections. One with no equals sign has only a whole.
type entry struct{ section, key, value, whole string }

var knownSection = lazy.Regexp(`(?m)^[ \t]*\[(desktop entry|internetshortcut|autorun[.\w]*|shell|\.shellclassinfo|theme|service|version)\]`)

// readSections reads the formats that are written as [sections] of key=value.
func readSections(l *Launcher, source, lower string) {
	if !strings.HasPrefix(lower, "[") && !strings.Contains(lower, "\n[") || !knownSection().MatchString(lower) {
		return
	}
	isSetup := strings.Contains(lower, "$windows nt$") || strings.Contains(lower, "$chicago$") || strings.Contains(lower, "$windows 95$")
	entries := entriesOf(source, isSetup || strings.Contains(lower, "[service]"))
	if isSetup {
		readSetup(l, entries)
		return
	}
	for _, e := range entries {
		l.readEntry(e)
	}
}

func entriesOf(source string, joinsLines bool) (entries []entry) {
	section := ""
	for _, line := range lines(source, func(string) bool { return joinsLines }) {
		if name, isHeading := strings.CutPrefix(line, "["); isHeading {
			section, _, _ = strings.Cut(text.Lower(name), "]")
		} else if line != "" && line[0] != ';' && line[0] != '#' {
			key, value, _ := strings.Cut(line, "=")
			entries = append(entries, entry{strings.TrimSpace(section), text.Lower(strings.TrimSpace(key)), strings.TrimSpace(value), line})
		}
	}
	return entries
}

func (l *Launcher) readEntry(e entry) {
	family, _, _ := strings.Cut(e.section, ".")
	switch {
	case e.section == "desktop entry" || strings.HasPrefix(e.section, "desktop action"):
		l.readDesktopEntry(e)
	case e.section == "service" && strings.HasPrefix(e.key, "exec"):
		l.Kind, l.Starts = "a systemd service", true
		l.add(effect.Runs, e.key, strings.TrimLeft(e.value, "-@+!:"))
	case family == "autorun" && (e.key == "open" || e.key == "shellexecute" || strings.HasSuffix(e.key, `\command`)):
		l.Kind = "an autorun file"
		l.open(e.key, e.value)
	case family == "internetshortcut" && e.key == "url":
		l.Kind = "an Internet shortcut"
		l.open("URL", e.value)
	// Explorer loads these as it shows the folder, and signs in to the share that they name.
	case strings.HasPrefix(e.value, `\\`) && isLoadedBySight(e.key):
		if l.Kind == "" {
			l.Kind = "a file of Explorer's settings"
		}
		l.fetch(e.key, e.value)
	}
}

func isLoadedBySight(key string) bool {
	switch key {
	case "iconfile", "iconresource", "workingdirectory", "wallpaper", "brandimage", "path", "defaultvalue":
		return true
	}
	return false
}

func (l *Launcher) readDesktopEntry(e entry) {
	l.Kind = "a desktop entry"
	value := strings.NewReplacer(`\s`, " ", `\n`, "\n", `\t`, "\t", `\\`, `\`).Replace(e.value)
	switch {
	case e.key == "exec":
		l.add(effect.Runs, "Exec", strings.ReplaceAll(value, "%%", "%"))
	case e.key == "url":
		l.open("URL", value)
	case e.key == "name" && e.section == "desktop entry":
		l.Name = value
	case e.key == "icon" && e.section == "desktop entry":
		l.Icon = value
	}
}
