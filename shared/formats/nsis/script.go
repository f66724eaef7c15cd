package nsis

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/install"
)

// Script is what the installer's first block says.
type Script struct {
	// The plan's source has an instruction on each line, and then the strings that none of them names.
	Plan install.Plan
	// rest is the block without its instructions and strings: pages, sections and colours.
	rest []byte
	// files names the blocks, by their offsets after the script.
	files map[int64]string
}

var errHeader = errors.New("its NSIS script is malformed")

// The tables that the script's header places.
const (
	pagesTable = iota
	sectionsTable
	entriesTable
	stringsTable
	languagesTable
	tableCount = 8
)

func readScript(header []byte) (*Script, error) {
	const entryLen, languageHeaderLen = 28, 10
	// A 64-bit installer has wide offsets, whose upper halves are zero.
	isWide := true
	for i := range uint64(tableCount) {
		isWide = isWide && extent.Little(header, 8+12*i).U32() == 0
	}
	var offsets, counts [tableCount]uint64
	fields := extent.Little(header, 4)
	for i := range tableCount {
		offsets[i], counts[i] = fields.Word(isWide), uint64(fields.U32())
	}
	entries, texts, languages := offsets[entriesTable], offsets[stringsTable], offsets[languagesTable]
	if fields.Short || languages > uint64(len(header)) || texts > languages || entries+entryLen*counts[entriesTable] > texts {
		return nil, errHeader
	}
	instructions := make([]instruction, counts[entriesTable])
	in := extent.Little(header, entries)
	for i := range instructions {
		instructions[i].code = in.U32()
		for j := range instructions[i].operands {
			instructions[i].operands[j] = int32(in.U32())
		}
	}
	l := lister{
		Script: &Script{Plan: install.Plan{Kind: "NSIS"}, files: map[int64]string{}},
		table:  newTable(header[texts:languages], extent.Little(header, languages+languageHeaderLen).Rest),
		known:  map[int]string{},
	}
	l.rest = slices.Concat(header[:entries], header[entries+entryLen*counts[entriesTable]:texts], header[languages:])
	l.list(instructions)
	return l.Script, nil
}

// lister goes through the instructions once, in their order.
type lister struct {
	*Script
	table   *table
	listing strings.Builder
	// known holds what variables were set to since the last place that can be jumped to.
	known map[int]string
	// pushed holds the operands of the pushes just before this instruction, which are a plug-in's arguments.
	pushed []string
	folder string
	// beforePlugin is set when the next instruction extracts a plug-in. A call there only makes its folder, and keeps the variables.
	beforePlugin bool
}

func (l *lister) list(instructions []instruction) {
	isTarget := map[int]bool{}
	for _, in := range instructions {
		for i, kind := range in.operation().operands {
			if kind == 'j' {
				isTarget[int(in.operands[i])-1] = true
			}
		}
	}
	for i, in := range instructions {
		if isTarget[i] {
			fmt.Fprintf(&l.listing, "label_%d:\n", i)
			clear(l.known)
		}
		l.beforePlugin = i+1 < len(instructions) && instructions[i+1].code == opFile &&
			strings.HasPrefix(l.table.text(instructions[i+1].operands[1], nil), "$PLUGINSDIR")
		l.write(in)
		l.follow(in)
	}
	l.listing.WriteString("\n" + strings.Join(l.table.unshown(), "\n") + "\n")
	l.Plan.Source = l.listing.String()
	const nameTranslation = 2
	l.Plan.Name = l.table.text(^nameTranslation, nil)
	if l.table.work >= maxStringWork {
		l.Plan.Unread.Add(coverage.Limit, "the strings of its NSIS script are past the limit of work")
	}
}

func (l *lister) write(in instruction) {
	op := in.operation()
	if op.name == "" {
		fmt.Fprintf(&l.listing, "  Operation%d %v\n", in.code, in.operands)
		return
	}
	l.listing.WriteString("  " + op.name)
	separator := " "
	for i, kind := range op.operands {
		operand := in.operands[i]
		var word string
		switch {
		case kind == 's' && separator == `\`:
			word = l.table.text(operand, nil)
		case kind == 's':
			word = `"` + l.table.text(operand, nil) + `"`
		case kind == 'h':
			word = hiveName(operand)
		case kind == 'i':
			word = strconv.Itoa(int(operand))
		case kind == 'v' && operand >= 0:
			word = variableName(int(operand))
		case kind == 'j' && operand < 0:
			word = variableName(int(^operand))
		case kind == 'j' && operand > 0:
			word = "label_" + strconv.Itoa(int(operand)-1)
		case kind == 'j':
			word = "0"
		default:
			continue
		}
		l.listing.WriteString(separator + word)
		separator = " "
		if kind == 'h' {
			separator = `\`
		}
	}
	l.listing.WriteString("\n")
}

// follow notes the files that an instruction extracts, what it runs, and the variables that it sets.
func (l *lister) follow(in instruction) {
	op := in.operation()
	operand := func(i int) string { return l.table.text(in.operands[i], l.known) }
	pushed := l.pushed
	l.pushed = nil
	switch op.name {
	case "Push":
		l.pushed = append(pushed, operand(0))
	case "SetOutPath":
		l.folder = operand(0)
	case "File":
		l.name(in.operands[2], operand(1))
	case "WriteUninstaller":
		l.name(in.operands[1], "uninstaller's icon")
	case "Exec", "ExecWait":
		l.run(op.name, operand(0))
	case "ExecShell":
		l.run(op.name, `"`+operand(1)+`" `+operand(2))
	case "RegDLL":
		slices.Reverse(pushed)
		l.callLibrary(operand(0), operand(1), pushed)
	case "StrCpy":
		if value, ok := substring(operand(1), operand(2), operand(3)); ok {
			l.known[int(in.operands[0])] = value
			return
		}
	}
	if op.name == "" || op.name == "Return" || op.name == "Call" && !l.beforePlugin || op.name == "RegDLL" {
		clear(l.known)
	}
	for i, kind := range op.operands {
		if kind == 'v' {
			delete(l.known, int(in.operands[i]))
		}
	}
}

// substring is StrCpy, where its result can be known.
func substring(value, length, start string) (string, bool) {
	const longest = 8192
	if length == "" && start == "" {
		return value, len(value) <= longest
	}
	characters := []rune(value)
	count, countErr := strconv.Atoi(length)
	from, fromErr := strconv.Atoi(start)
	if length == "" {
		count, countErr = len(characters), nil
	}
	if strings.Contains(value, "$") || countErr != nil || fromErr != nil && start != "" {
		return "", false
	}
	if from < 0 {
		from += len(characters)
	}
	if from < 0 || from > len(characters) {
		return "", true
	}
	characters = characters[from:]
	if count < 0 {
		count += len(characters)
	}
	return string(characters[:max(min(count, len(characters)), 0)]), true
}

func (l *lister) name(offset int32, name string) {
	if !strings.HasPrefix(name, "$") && !strings.Contains(name, ":") && l.folder != "" {
		name = l.folder + `\` + name
	}
	l.table.work += len(name)
	if _, isNamed := l.files[int64(offset)]; !isNamed && l.table.work < maxStringWork {
		l.files[int64(offset)] = strings.ReplaceAll(strings.TrimPrefix(name, `$INSTDIR\`), `\`, "/")
	}
}

// run records a command, with NSIS's folders written as Windows' own variables.
func (l *lister) run(hook, command string) {
	for _, name := range []string{"TEMP", "APPDATA", "LOCALAPPDATA", "PROGRAMFILES", "PROGRAMDATA", "WINDIR"} {
		command = strings.ReplaceAll(command, "$"+name, "%"+name+"%")
	}
	command = strings.ReplaceAll(command, "$SYSDIR", `%WINDIR%\System32`)
	l.Plan.Add(install.Step{Hook: hook, Command: strings.TrimSpace(command), Language: install.Batch})
}

func (l *lister) callLibrary(path, function string, arguments []string) {
	plugin, isPlugin := strings.CutPrefix(path, `$PLUGINSDIR\`)
	plugin = strings.TrimSuffix(plugin, ".dll")
	hook := plugin + "::" + function
	// Options, which start with a slash, come first.
	first := slices.IndexFunc(arguments, func(argument string) bool { return !strings.HasPrefix(argument, "/") })
	switch name := strings.ToLower(plugin); {
	case !isPlugin:
		l.Plan.Add(install.Step{Hook: "RegDLL " + function, File: path})
	case first < 0:
	case name == "nsexec", name == "execdos", name == "execcmd":
		l.run(hook, arguments[first])
	case name == "system" && strings.EqualFold(function, "call"):
		called, _, _ := strings.Cut(arguments[first], "(")
		if strings.Contains(called, "::") {
			install.Note(&l.Plan.NativeCalls, strings.TrimSpace(called))
		}
	case name == "nsisdl", name == "inetc", name == "inetload", name == "nscurl", name == "inetbgdl":
		if at := slices.IndexFunc(arguments, func(argument string) bool { return strings.Contains(argument, "://") }); at >= 0 {
			first = at
		}
		install.Note(&l.Plan.Downloads, arguments[first])
	}
}
