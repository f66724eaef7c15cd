package nsis

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"tribunal/shared/formats/extent"
	"tribunal/shared/text"
)

// escape is what a special character of a string stands for.
type escape int

const (
	plain escape = iota
	literal
	variable
	folder
	translation
)

// table holds the script's strings, which name variables, folders and translations by special characters.
type table struct {
	units  []uint16
	isWide bool
	// isOld is set for NSIS 2, whose special characters are high ones.
	isOld bool
	// translations are those of the first language.
	translations []byte
	// shown marks the units that the listing has, and work counts those that were expanded.
	shown []bool
	work  int
}

const maxStringWork = 64 << 20

func newTable(data, translations []byte) *table {
	t := &table{isWide: len(data) > 1 && data[0] == 0 && data[1] == 0, translations: translations}
	for in := extent.Little(data, 0); len(in.Rest) > 0; {
		if t.isWide {
			t.units = append(t.units, in.U16())
		} else {
			t.units = append(t.units, uint16(in.U8()))
		}
	}
	t.shown = make([]bool, len(t.units))
	// Every script of NSIS 3 has a string that starts with a variable, and none of NSIS 2 starts with that byte.
	t.isOld = true
	for i := 1; i+1 < len(t.units) && t.isOld; i++ {
		t.isOld = t.units[i-1] != 0 || t.units[i] < 1 || t.units[i] > 3 || t.units[i] != 2 && t.units[i+1]&0x80 == 0
	}
	return t
}

func (t *table) escapeOf(unit uint16) escape {
	first := uint16(252)
	if t.isWide {
		first = 0xe000
	}
	switch {
	case !t.isOld && unit <= 4:
		return escape(5 - unit)
	case t.isOld && unit >= first && unit < first+4:
		return escape(unit-first) + literal
	}
	return plain
}

// text expands the string at an index. A negative one names a translation. known gives the values of variables, and may be nil.
func (t *table) text(index int32, known map[int]string) string { return t.expand(index, known, 0) }

func (t *table) expand(index int32, known map[int]string, depth int) string {
	const maxDepth = 4
	if index < 0 {
		translated := extent.Little(t.translations, 4*uint64(^index))
		if at := int32(translated.U32()); depth < maxDepth && !translated.Short {
			return t.expand(at, known, depth+1)
		}
		return "$(" + strconv.Itoa(int(^index)) + ")"
	}
	var out strings.Builder
	var run []uint16
	at := int(index)
	next := func() (unit uint16) {
		if at < len(t.units) && t.work < maxStringWork {
			unit, t.shown[at] = t.units[at], true
			at, t.work = at+1, t.work+1
		}
		return unit
	}
	for unit := next(); unit != 0; unit = next() {
		kind := t.escapeOf(unit)
		if kind == literal {
			unit = next()
		}
		if kind <= literal {
			run = append(run, unit)
			continue
		}
		operand := next()
		if !t.isWide {
			operand |= next() << 8
		}
		special := t.special(kind, operand, known, depth)
		t.work += len(special)
		out.WriteString(t.decode(run) + special)
		run = run[:0]
	}
	return out.String() + t.decode(run)
}

func (t *table) decode(run []uint16) string {
	if t.isWide {
		return string(utf16.Decode(run))
	}
	narrow := make([]byte, len(run))
	for i, unit := range run {
		narrow[i] = byte(unit)
	}
	decoded, _ := text.InCharset(narrow, "windows-1252")
	return decoded
}

func (t *table) special(kind escape, operand uint16, known map[int]string, depth int) string {
	number := int(operand&0x7f | operand>>8&0x7f<<7)
	if t.isOld && t.isWide {
		number = int(operand & 0x7fff)
	}
	switch kind {
	case translation:
		return t.expand(^int32(number), known, depth+1)
	case variable:
		if value, ok := known[number]; ok {
			return value
		}
		return variableName(number)
	}
	// The folders of programs are looked up in the registry, by a name that the table holds.
	const inRegistry, nameBits = 0x80, 0x3f
	if at := int(operand & nameBits); operand&inRegistry != 0 && at < len(t.units) && t.units[at] == 'C' {
		return "$COMMONFILES"
	} else if operand&inRegistry != 0 {
		return "$PROGRAMFILES"
	}
	if name := folderNames[byte(operand)]; name != "" {
		return "$" + name
	}
	return "$FOLDER" + strconv.Itoa(int(byte(operand)))
}

// folderNames are indexed by Windows' CSIDL.
var folderNames = [256]string{
	0x02: "SMPROGRAMS", 0x05: "DOCUMENTS", 0x06: "FAVORITES", 0x07: "SMSTARTUP", 0x08: "RECENT", 0x09: "SENDTO", 0x0b: "STARTMENU", 0x0d: "MUSIC",
	0x0e: "VIDEOS", 0x10: "DESKTOP", 0x13: "NETHOOD", 0x14: "FONTS", 0x15: "TEMPLATES", 0x16: "STARTMENU", 0x17: "SMPROGRAMS", 0x18: "SMSTARTUP",
	0x19: "DESKTOP", 0x1a: "APPDATA", 0x1b: "PRINTHOOD", 0x1c: "LOCALAPPDATA", 0x20: "INTERNET_CACHE", 0x21: "COOKIES", 0x22: "HISTORY",
	0x23: "PROGRAMDATA", 0x24: "WINDIR", 0x25: "SYSDIR", 0x26: "PROGRAMFILES", 0x27: "PICTURES", 0x28: "PROFILE", 0x2b: "COMMONFILES", 0x30: "ADMINTOOLS",
}

var builtInVariables = [...]string{"CMDLINE", "INSTDIR", "OUTDIR", "EXEDIR", "LANGUAGE", "TEMP", "PLUGINSDIR", "EXEPATH", "EXEFILE", "HWNDPARENT", "_CLICK", "_OUTDIR"}

func variableName(number int) string {
	const registers = 20
	switch {
	case number >= 0 && number < registers/2:
		return "$" + strconv.Itoa(number)
	case number >= 0 && number < registers:
		return "$R" + strconv.Itoa(number-registers/2)
	case number >= 0 && number < registers+len(builtInVariables):
		return "$" + builtInVariables[number-registers]
	}
	return "$_" + strconv.Itoa(number) + "_"
}

// unshown returns the strings that no listed instruction names, such as pages' captions and other languages.
func (t *table) unshown() (texts []string) {
	for at, unit := range t.units {
		if unit != 0 && !t.shown[at] {
			texts = append(texts, t.text(int32(at), nil))
		}
	}
	return texts
}
