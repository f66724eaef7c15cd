package install

import (
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func (s *survey) readPython(m member) {
	switch {
	case m.is("metadata", 1) && strings.HasSuffix(m.parts[0], ".dist-info"):
		readCoreMetadata(s.text(m), s.confirm(Wheel))
	case m.is("pkg-info", 1):
		readCoreMetadata(s.text(m), s.confirm(SourceDist))
	case m.is("setup.py", 1):
		s.confirm(SourceDist).Add(Step{Hook: "build", File: m.Name})
	case m.is("pyproject.toml", 1):
		readProject(s.read(m), s.confirm(SourceDist))
	case path.Ext(m.base()) == ".pth" && (m.isBesidePackages() || !s.isZip && len(m.parts) == 2):
		s.readPathFile(m)
	case (m.base() == "sitecustomize.py" || m.base() == "usercustomize.py") && m.isBesidePackages():
		s.plan(Wheel).Add(Step{Hook: startOfPython, File: m.Name})
	}
}

const startOfPython = "every start of Python"

// isBesidePackages is true of what a wheel puts directly in the folder of packages.
func (m member) isBesidePackages() bool {
	return len(m.parts) == 1 || strings.HasSuffix(m.parts[0], ".data")
}

// readPathFile takes the lines that Python executes.
func (s *survey) readPathFile(m member) {
	var code strings.Builder
	for line := range strings.Lines(s.text(m)) {
		if strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "import\t") {
			code.WriteString(line)
		}
	}
	if code.Len() > 0 {
		step := Step{Hook: startOfPython, Script: code.String(), Language: Python, File: m.Name}
		s.plan(Wheel).Add(step)
		s.plan(SourceDist).Add(step)
	}
}

func readCoreMetadata(metadata string, plan *Plan) {
	plan.Name, plan.Version = field(metadata, "Name"), field(metadata, "Version")
	for _, requirement := range fields(metadata, "Requires-Dist") {
		noteAddress(plan, requirement)
	}
}

// readProject reads what pip installs and imports in order to build a project. pip refuses a file that is not TOML.
func readProject(source []byte, plan *Plan) {
	var project struct {
		Build struct {
			Requires []string `toml:"requires"`
			Backend  string   `toml:"build-backend"`
			Path     []string `toml:"backend-path"`
		} `toml:"build-system"`
	}
	_ = toml.Unmarshal(source, &project)
	hook := "build back end"
	if len(project.Build.Path) > 0 {
		hook = "its own build back end, in " + strings.Join(project.Build.Path, ", ")
	}
	plan.Add(Step{Hook: hook, File: project.Build.Backend})
	for _, requirement := range project.Build.Requires {
		noteAddress(plan, requirement)
	}
}
