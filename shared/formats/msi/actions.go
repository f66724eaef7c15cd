package msi

import (
	"cmp"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/install"
	"tribunal/shared/text"
)

// A custom action's type says what it runs, and where that is kept.
const (
	runsLibrary, runsProgram, setsText, runsJScript, runsVBScript, runsPackage = 1, 2, 3, 5, 6, 7
	inBinary, inFile, inDirectory, inProperty                                  = 0x00, 0x10, 0x20, 0x30
)

// maxScript bounds a script in the table Binary. A longer one is still read as a stream.
const maxScript = 8 << 20

// planner reads the tables that say what runs.
type planner struct {
	*Database
	plan *install.Plan
	// values are what a name in square brackets stands for.
	values map[string]string
	// left is how many more bytes may be put in for such names.
	left int
}

// Plan lists the custom actions that run something, the services, and the commands left in shortcuts and Run keys.
func (d *Database) Plan() *install.Plan {
	p := planner{Database: d, left: 16 << 20, values: map[string]string{
		"SystemFolder": `%WINDIR%\System32\`, "System64Folder": `%WINDIR%\System32\`, "WindowsFolder": `%WINDIR%\`, "TempFolder": `%TEMP%\`,
		"AppDataFolder": `%APPDATA%\`, "LocalAppDataFolder": `%LOCALAPPDATA%\`, "CommonAppDataFolder": `%PROGRAMDATA%\`,
	}}
	for _, row := range d.Table("Property") {
		p.values[row["Property"]] = row["Value"]
	}
	for _, row := range d.Table("File") {
		// A name may be a short one, a bar, and the long one.
		p.values["#"+row["File"]] = row["FileName"][strings.IndexByte(row["FileName"], '|')+1:]
	}
	p.plan = &install.Plan{Kind: "MSI", Name: p.values["ProductName"], Version: p.values["ProductVersion"]}
	p.readActions(d.Table("CustomAction"))
	for _, row := range d.Table("ServiceInstall") {
		p.plan.Add(install.Step{Hook: "service " + row["Name"], File: row["Component_"]})
		p.command("service "+row["Name"], row["Arguments"])
		install.Note(&p.plan.Permissions, "service "+row["Name"])
	}
	for _, row := range d.Table("Shortcut") {
		if row["Arguments"] != "" {
			p.command("shortcut "+row["Shortcut"], row["Target"]+" "+row["Arguments"])
		}
	}
	for _, row := range d.Table("Registry") {
		if key := text.Lower(row["Key"]); strings.HasSuffix(key, `\currentversion\run`) || strings.HasSuffix(key, `\currentversion\runonce`) {
			p.command("logon", row["Value"])
		}
	}
	if d.isCut || p.left < 0 {
		p.plan.Unread.Add(coverage.Limit, "its tables are past the limit of %d cells or of work", maxCells)
	}
	return p.plan
}

func (p *planner) readActions(actions []Row) {
	// What one action puts in a property is how another gets its program, or the data that it acts on.
	handed := map[string]string{}
	for _, row := range actions {
		if row.number("Type")&0x37 == setsText|inProperty {
			handed[row["Source"]] = p.format(row["Target"])
			p.values[row["Source"]] = cmp.Or(p.values[row["Source"]], handed[row["Source"]])
		}
	}
	for _, row := range actions {
		hook, source, target, place := row["Action"], row["Source"], row["Target"], row.number("Type")&inProperty
		file := map[int]string{inBinary: "Binary." + source, inFile: cmp.Or(p.values["#"+source], source), inProperty: p.values[source]}[place]
		switch runs := row.number("Type") & 7; runs {
		case runsLibrary:
			p.plan.Add(install.Step{Hook: hook + " (" + target + ")", File: file})
			p.readHanded(hook, target, handed)
		case runsProgram:
			if place != inDirectory {
				target = `"` + file + `" ` + target
			}
			p.command(hook, target)
		case runsJScript, runsVBScript:
			step := install.Step{Hook: hook, Language: map[int]install.Language{runsJScript: install.JavaScript, runsVBScript: install.VBScript}[runs]}
			switch {
			case place == inDirectory:
				step.Script = target
			case place == inProperty:
				step.Script = file
			case place == inBinary && p.streams[file].Size <= maxScript && p.left >= 0:
				step.Script, step.File = string(p.stream(file)), file
				p.left -= len(step.Script)
			default:
				step.File = file
			}
			p.plan.Add(step)
		case runsPackage:
			p.plan.Add(install.Step{Hook: hook, File: source})
		}
	}
}

// readHanded reads what the libraries of WiX and Advanced Installer run for an action.
func (p *planner) readHanded(hook, function string, handed map[string]string) {
	data := cmp.Or(handed[hook], p.values[hook])
	switch {
	case strings.Contains(function, "QuietExec"), strings.Contains(function, "SilentExec"), strings.HasPrefix(function, "WixShellExec"):
		for _, name := range []string{"WixQuietExecCmdLine", "WixQuietExec64CmdLine", "WixSilentExecCmdLine", "QtExecCmdLine", "QtExec64CmdLine", "WixShellExecTarget"} {
			p.command(hook, cmp.Or(handed[name], p.values[name]))
		}
		p.command(hook, data)
	case strings.Contains(function, "PowerShell"):
		for field := range strings.SplitSeq(cmp.Or(data, handed["CustomActionData"]), "\x01") {
			if script, ok := strings.CutPrefix(field, "Script\x02"); ok {
				p.plan.Add(install.Step{Hook: hook, Script: script, Language: install.PowerShell})
			}
		}
	}
}

func (p *planner) command(hook, line string) {
	p.plan.Add(install.Step{Hook: hook, Command: strings.TrimSpace(p.format(line)), Language: install.Batch})
}

// format puts in the names in square brackets whose values the package gives. [\x] stands for x.
func (p *planner) format(template string) string {
	const longestName = 80
	p.left -= len(template)
	var out strings.Builder
	for p.left >= 0 {
		before, rest, found := strings.Cut(template, "[")
		out.WriteString(before)
		if !found {
			break
		}
		name, _, _ := strings.Cut(rest[:min(len(rest), longestName)], "]")
		value, isKnown := p.values[name]
		switch {
		case len(rest) > 2 && rest[0] == '\\' && rest[2] == ']':
			value, template = rest[1:2], rest[3:]
		case !strings.HasPrefix(rest[len(name):], "]"):
			value, template = "[", rest
		case isKnown:
			template = rest[len(name)+1:]
		case strings.HasPrefix(name, "%"):
			value, template = name+"%", rest[len(name)+1:]
		default:
			value, template = "[", rest
		}
		p.left -= len(value)
		out.WriteString(value)
	}
	return out.String()
}
