package install

import (
	"encoding/xml"
	"io"
	"iter"
	"path"
	"slices"
	"strings"
)

// element is the start of an XML element, with the text that follows it at once.
type element struct {
	xml.StartElement
	text string
}

func (e element) attribute(name string) string {
	if at := slices.IndexFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); at >= 0 {
		return e.Attr[at].Value
	}
	return ""
}

// elements yields those of a document, up to any damage. The source has been decoded, whatever it declares.
func elements(source string) iter.Seq[element] {
	return func(yield func(element) bool) {
		decoder := xml.NewDecoder(strings.NewReader(source))
		decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
		var open *element
		for {
			token, err := decoder.RawToken()
			if text, ok := token.(xml.CharData); ok && open != nil {
				open.text += string(text)
			}
			if open != nil && !yield(*open) || err != nil {
				return
			}
			open = nil
			if start, ok := token.(xml.StartElement); ok {
				open = &element{StartElement: start.Copy()}
			}
		}
	}
}

func (s *survey) readNuGet(m member) {
	extension := path.Ext(m.base())
	switch folder := m.parts[0]; {
	case extension == ".nuspec" && len(m.parts) == 1:
		plan := s.confirm(NuGet)
		for e := range elements(s.text(m)) {
			switch e.Name.Local {
			case "id":
				plan.Name = e.text
			case "version":
				plan.Version = e.text
			}
		}
	case folder == "tools" && extension == ".ps1":
		hook := strings.TrimSuffix(m.base(), extension)
		if slices.Contains([]string{"init", "install", "uninstall", "beforemodify"}, strings.TrimPrefix(hook, "chocolatey")) {
			s.plan(NuGet).Add(Step{Hook: hook, File: m.Name})
		}
	case folder == "analyzers" && extension == ".dll" && !strings.HasSuffix(m.base(), ".resources.dll"):
		s.plan(NuGet).Add(Step{Hook: "analyzer", File: m.Name})
	case strings.HasPrefix(folder, "build") && (extension == ".targets" || extension == ".props"):
		readBuildFile(m.Name, s.text(m), s.plan(NuGet))
	}
}

// readBuildFile reads what MSBuild runs for every project that uses the package.
func readBuildFile(name, source string, plan *Plan) {
	for e := range elements(source) {
		switch e.Name.Local {
		case "Exec":
			plan.Add(Step{Hook: "build", Command: e.attribute("Command"), Language: Batch})
		case "PreBuildEvent", "PostBuildEvent":
			plan.Add(Step{Hook: e.Name.Local, Command: strings.TrimSpace(e.text), Language: Batch})
		case "UsingTask":
			plan.Add(Step{Hook: "build task " + e.attribute("TaskName"), File: name})
		case "DownloadFile":
			Note(&plan.Downloads, e.attribute("SourceUrl"))
		}
	}
}

func (s *survey) readMSIX(m member) {
	switch {
	case m.is("appxmanifest.xml", 0):
		readAppManifest(s.text(m), s.confirm(MSIX))
	case m.is("config.json", 0): // of the Package Support Framework
		for _, application := range parseObject(s.text(m)).objects("applications") {
			for _, hook := range []string{"startScript", "endScript"} {
				script := application.object(hook)
				s.plan(MSIX).Add(Step{Hook: hook, File: script.text("scriptPath")})
				s.plan(MSIX).Add(programStep(hook, script.text("scriptPath"), script.text("scriptArguments")))
			}
			s.plan(MSIX).Add(programStep("start", application.text("executable"), application.text("arguments")))
		}
	}
}

func readAppManifest(source string, plan *Plan) {
	for e := range elements(source) {
		switch name := e.Name.Local; name {
		case "Identity":
			plan.Name, plan.Version = e.attribute("Name"), e.attribute("Version")
		case "Capability", "DeviceCapability", "CustomCapability":
			Note(&plan.Permissions, e.attribute("Name"))
		case "Application":
			plan.Add(programStep("start", e.attribute("Executable"), e.attribute("Parameters")))
		case "Extension":
			plan.Add(programStep(e.attribute("Category"), e.attribute("Executable"), e.attribute("Parameters")))
		case "InstallAction", "RepairAction", "UninstallAction":
			plan.Add(programStep(name, e.attribute("File"), e.attribute("Arguments")))
		}
	}
}

func programStep(hook, program, arguments string) Step {
	if arguments == "" {
		return Step{Hook: hook, File: program}
	}
	return Step{Hook: hook, Command: `"` + program + `" ` + arguments, Language: Batch}
}
