package launcher

import (
	"encoding/hex"
	"strconv"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/text"
)

// readRegistry reads a .reg file. A string that is written as hex is given as its text.
func readRegistry(l *Launcher, source, lower string) {
	const via = "regedit"
	isWide := strings.HasPrefix(lower, "windows registry editor version")
	if !isWide && !strings.HasPrefix(lower, "regedit4") {
		return
	}
	l.Kind = "a registry file"
	key := ""
	for _, line := range lines(source, func(line string) bool { return strings.HasSuffix(strings.TrimRight(line, `\ `), ",") }) {
		if inner, isKey := strings.CutPrefix(line, "["); isKey {
			key = inner[:max(strings.LastIndexByte(inner, ']'), 0)]
			if deleted, isDeleted := strings.CutPrefix(key, "-"); isDeleted {
				l.add(effect.Deletes, via, deleted)
			}
			continue
		}
		name, rest := cutString(line)
		data, isValue := strings.CutPrefix(strings.TrimSpace(strings.TrimPrefix(rest, "@")), "=")
		switch data = strings.TrimSpace(data); {
		case !isValue:
		case data == "-":
			l.add(effect.Deletes, via, key+`\`+name)
		default:
			l.add(effect.Sets, via, key+`\`+name, registryData(data, isWide))
		}
	}
}

// cutString reads a quoted string at the start of a line, if there is one.
func cutString(line string) (value, rest string) {
	if !strings.HasPrefix(line, `"`) {
		return "", line
	}
	var out strings.Builder
	for i := 1; i < len(line); i++ {
		if line[i] == '"' {
			return out.String(), line[i+1:]
		}
		if line[i] == '\\' && i+1 < len(line) {
			i++
		}
		out.WriteByte(line[i])
	}
	return out.String(), ""
}

func registryData(data string, isWide bool) string {
	if strings.HasPrefix(data, `"`) {
		value, _ := cutString(data)
		return value
	}
	kind, digits, _ := strings.Cut(text.Lower(data), ":")
	if number, err := strconv.ParseUint(digits, 16, 32); err == nil && kind == "dword" {
		return strconv.FormatUint(number, 10)
	}
	raw, err := hex.DecodeString(strings.NewReplacer(",", "", " ", "").Replace(digits))
	if err != nil || kind != "hex(1)" && kind != "hex(2)" && kind != "hex(7)" {
		return data
	}
	encoding := text.UTF8
	if isWide {
		encoding = text.UTF16LE
	}
	return strings.ReplaceAll(strings.TrimRight(encoding.Decode(raw), "\x00"), "\x00", "\n")
}
