package executable

import (
	"context"
	"debug/buildinfo"
	"fmt"
	"strings"

	"tribunal/shared/formats/text"
	"tribunal/shared/plural"
	"tribunal/shared/tools"
)

// GoBuildInfo is the output of go_build_info.
type GoBuildInfo struct {
	tools.Facts
	GoVersion    string   `json:"go_version"`
	Package      string   `json:"package,omitempty"`
	Module       string   `json:"module,omitempty"`
	Settings     []string `json:"settings,omitempty"`
	Dependencies []string `json:"dependencies,omitempty"`
	Shortened
}

func goBuildInfo() tools.Tool {
	return tools.New(tools.Spec{
		Name: "go_build_info", Version: "1", FileTypes: []string{"pe", "elf", "macho"},
		Description: "A Go program's toolchain, main package, dependencies and build settings.",
	}, readGoBuild)
}

func readGoBuild(_ context.Context, f *tools.File, _ tools.NoArgs) (*GoBuildInfo, error) {
	build, err := buildinfo.Read(f.Reader())
	if err != nil {
		// The format's own tool reports any damage.
		return nil, tools.NotApplicable("the file has no Go build information that can be read")
	}
	info := &GoBuildInfo{
		GoVersion: text.Clip(build.GoVersion, maxValueLength), Package: text.Clip(build.Path, maxTextLength),
		Module: text.Clip(strings.TrimSpace(build.Main.Path+" "+build.Main.Version), maxTextLength),
	}
	observe(&info.Facts, "go.program", "", info.GoVersion, info.Package)
	if !strings.HasPrefix(info.GoVersion, "go") && !strings.HasPrefix(info.GoVersion, "devel") {
		observe(&info.Facts, "go.version_erased", "", info.GoVersion)
	}
	for _, setting := range build.Settings {
		info.Settings = append(info.Settings, setting.Key+"="+setting.Value)
		if setting.Key == "-ldflags" && strings.Contains(setting.Value, "windowsgui") {
			observe(&info.Facts, "go.no_console", "", setting.Value)
		}
	}
	for _, module := range build.Deps {
		line := module.Path + " " + module.Version
		if module.Replace != nil {
			line += " => " + strings.TrimSpace(module.Replace.Path+" "+module.Replace.Version)
		}
		info.Dependencies = append(info.Dependencies, line)
	}
	info.Summary = fmt.Sprintf("Go program %s, built with %s, with %s.", quoted(info.Package), quoted(info.GoVersion), plural.Count(len(build.Deps), "dependency"))
	info.Settings = fit(&info.Shortened, "settings", clipped(info.Settings), shortList)
	info.Dependencies = fit(&info.Shortened, "dependencies", clipped(info.Dependencies), longList)
	return info, nil
}
