package launcher

import (
	"strconv"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/text"
	"tribunal/shared/text/lazy"
)

var setupVariable = lazy.Regexp(`%[^%\s,]*%`)

// readSetup reads an .inf file, whose directives name the sections that list what to run, register and set.
func readSetup(l *Launcher, entries []entry) {
	l.Kind = "a setup information file"
	sections, variables := map[string][]entry{}, map[string]string{"%%": "%"}
	for _, e := range entries {
		sections[e.section] = append(sections[e.section], e)
		if e.section == "strings" {
			variables["%"+e.key+"%"] = strings.Join(setupFields(e.value), ",")
		}
	}
	expand := func(line string) string {
		return setupVariable().ReplaceAllStringFunc(line, func(name string) string {
			const longest = 4096 // Windows reads no longer string
			if value, known := variables[text.Lower(name)]; known {
				return value[:min(len(value), longest)]
			}
			return name
		})
	}
	done := map[[2]string]bool{}
	for _, directive := range entries {
		if directive.key == "servicebinary" {
			l.add(effect.Runs, directive.key, expand(directive.value))
		}
		for _, name := range setupFields(text.Lower(directive.value)) {
			if use := [2]string{directive.key, name}; isSetupDirective(directive.key) && !done[use] {
				done[use] = true
				l.readSetupSection(directive.key, sections[name], expand)
			}
		}
	}
}

func isSetupDirective(key string) bool {
	switch strings.TrimPrefix(key, "un") {
	case "runpresetupcommands", "runpostsetupcommands", "registerocxs", "registerdlls", "addreg", "delreg":
		return true
	}
	return false
}

func (l *Launcher) readSetupSection(directive string, section []entry, expand func(string) string) {
	for _, line := range section {
		if strings.HasPrefix(directive, "run") {
			l.add(effect.Runs, directive, expand(line.whole))
			continue
		}
		fields := append(setupFields(line.whole), "", "", "", "")
		for i := range fields {
			fields[i] = expand(fields[i])
		}
		value := strings.Join(fields[:3], `\`)
		switch directive {
		case "addreg":
			l.add(effect.Sets, directive, value, setupData(fields[4:]))
		case "delreg":
			l.add(effect.Deletes, directive, value)
		default:
			l.readRegistration(directive, fields)
		}
	}
}

// readRegistration takes the library, and any address that is handed to it, as a scriptlet's is.
func (l *Launcher) readRegistration(directive string, fields []string) {
	for _, field := range fields {
		if lower := text.Lower(field); isAddress(field) || strings.HasSuffix(lower, ".dll") || strings.HasSuffix(lower, ".ocx") || strings.HasSuffix(lower, ".sct") {
			l.add(effect.Loads, directive, field)
		}
	}
}

func setupData(fields []string) string {
	data := strings.TrimRight(strings.Join(fields, ","), ",")
	if number, err := strconv.ParseUint(data, 0, 32); err == nil {
		return strconv.FormatUint(number, 10)
	}
	return data
}

// setupFields splits a line at its commas, up to its comment. Two quotes inside quotes are one.
func setupFields(line string) (fields []string) {
	var field strings.Builder
	isQuoted := false
	for i := 0; i < len(line) && (isQuoted || line[i] != ';'); i++ {
		switch {
		case isQuoted && strings.HasPrefix(line[i:], `""`):
			field.WriteByte('"')
			i++
		case line[i] == '"':
			isQuoted = !isQuoted
		case line[i] == ',' && !isQuoted:
			fields = append(fields, strings.TrimSpace(field.String()))
			field.Reset()
		default:
			field.WriteByte(line[i])
		}
	}
	return append(fields, strings.TrimSpace(field.String()))
}
