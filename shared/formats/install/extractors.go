package install

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"

	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/pe"
	"tribunal/shared/text"
)

// maxSettings bounds a self-extractor's settings.
const maxSettings = 1 << 20

// OfExtractor reads the settings of a self-extracting archive of IExpress, 7-Zip or WinRAR. Any other program has no plan.
func OfExtractor(r io.ReaderAt, overlay extent.Extent, resources []pe.Resource) *Plan {
	if plan := ofIExpress(r, resources); plan != nil {
		return plan
	}
	head := overlay.Bytes(r, maxSettings)
	if _, rest, found := bytes.Cut(head, []byte(";!@Install@!UTF-8!")); found {
		settings, _, _ := bytes.Cut(rest, []byte("7z\xbc\xaf"))
		return ofSevenZip(string(settings))
	}
	if at := int64(bytes.Index(head, []byte("Rar!\x1a\x07"))); at >= 0 {
		comment, err := archive.RARComment(io.NewSectionReader(r, overlay.Offset+at, overlay.Size-at))
		plan := ofWinRAR(comment)
		if err != nil {
			plan.Unread.Put(archive.GapOf(err))
		}
		return plan
	}
	if plan := ofWinRAR(zipComment(r, overlay)); len(plan.Steps) > 0 {
		return plan
	}
	return nil
}

func ofIExpress(r io.ReaderAt, resources []pe.Resource) *Plan {
	plan, hasCabinet := &Plan{Kind: "IExpress"}, false
	for _, resource := range resources {
		switch name := strings.ToUpper(resource.Name); name {
		case "CABINET":
			hasCabinet = true
		case "RUNPROGRAM", "POSTRUNPROGRAM", "ADMQCMD", "USRQCMD":
			if command, _, _ := strings.Cut(string(resource.Bytes(r, maxSettings)), "\x00"); command != "<None>" {
				plan.Add(Step{Hook: name, Command: command, Language: Batch})
			}
		}
	}
	if !hasCabinet {
		return nil
	}
	return plan
}

// ofSevenZip reads lines of Name="value", in the syntax of 7-Zip's own module and of the modified one.
func ofSevenZip(settings string) *Plan {
	plan, values := &Plan{Kind: "7-Zip self-extractor"}, map[string]string{}
	unescape := strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\t`, "\t")
	for line := range strings.Lines(settings) {
		name, value, _ := strings.Cut(line, "=")
		name, value = strings.TrimSpace(name), strings.TrimPrefix(strings.TrimSpace(value), `"`)
		if end := strings.LastIndexByte(value, '"'); end >= 0 {
			value = value[:end]
		}
		values[name] = unescape.Replace(value)
		if name == "RunProgram" || strings.HasPrefix(name, "AutoInstall") {
			plan.Add(Step{Hook: name, Command: withoutOptions(values[name]), Language: Batch})
		}
	}
	command := withoutOptions(values["ExecuteFile"]) + " " + values["ExecuteParameters"]
	plan.Add(Step{Hook: "ExecuteFile", Command: strings.TrimSpace(command), Language: Batch})
	plan.Name, plan.IsSilent = values["Title"], values["GUIMode"] == "2" || values["Progress"] == "no"
	return plan
}

// withoutOptions takes off prefixes such as "hidcon:", and leaves a drive's letter or an address.
func withoutOptions(command string) string {
	for {
		option, rest, found := strings.Cut(command, ":")
		if !found || len(option) < 2 || strings.ContainsAny(option, ` "\/%`) || strings.HasPrefix(rest, "//") {
			return command
		}
		command = rest
	}
}

func ofWinRAR(comment []byte) *Plan {
	script, _ := text.Read(comment)
	plan := &Plan{Kind: "WinRAR self-extractor", Source: script}
	for line := range strings.Lines(script) {
		name, value, _ := strings.Cut(strings.Trim(line, " \t\r\n\x00"), "=")
		switch text.Lower(name) {
		case "setup", "presetup":
			plan.Add(Step{Hook: name, Command: value, Language: Batch})
		case "silent":
			plan.IsSilent = value != "2" && value != "0"
		case "title":
			plan.Name = value
		}
	}
	return plan
}

func zipComment(r io.ReaderAt, within extent.Extent) []byte {
	const endLen, longest = 22, 1<<16 + 22
	size := min(within.Size, longest)
	tail := extent.Extent{Offset: within.End() - size, Size: size}.Bytes(r, size)
	at := bytes.LastIndex(tail, []byte("PK\x05\x06"))
	if at < 0 || at+endLen > len(tail) {
		return nil
	}
	return extent.Little(tail, uint64(at+endLen)).Take(uint64(binary.LittleEndian.Uint16(tail[at+endLen-2:])))
}
