// Package python installs the Python engines under the home, and runs them as child processes.
//
// Install sets them up, Status says how they stand, and a Pool sends them requests.
package python

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Engine is a group of tools that share one Python environment, and on AWS one function.
type Engine struct {
	Name  string   `json:"name"`
	Tools []string `json:"tools"`
	// Optional engines are installed only on request.
	Optional bool `json:"optional,omitempty"`

	aliases  []string
	programs []program
}

// The engines' names.
const (
	YARA       = "yara"
	Capa       = "capa"
	Decompiler = "decompiler"
	Unpacker   = "unpacker"
	OCR        = "ocr"
	MACO       = "maco"
)

// ExtractorsFolder is where a home has the user's MACO extractors.
const ExtractorsFolder = "extractors"

// All lists the engines.
func All() []Engine {
	return []Engine{
		{Name: YARA, Tools: []string{"yara_scan", "extract_vba"}, aliases: []string{"yara-x", "vba", "oletools", "olevba"}},
		{Name: Capa, Tools: []string{"capa", "floss"}},
		{Name: Decompiler, Tools: []string{"decompile_function"}, Optional: true, aliases: []string{"angr"}},
		{Name: Unpacker, Tools: []string{"unpack"}, aliases: []string{"7zip", "7-zip", "7z", "upx", "innoextract"}, programs: []program{sevenZip, innoextract, upx}},
		{Name: OCR, Tools: []string{"read_picture"}, Optional: true, aliases: []string{"tesseract"}, programs: []program{tesseract}},
		{Name: MACO, Tools: []string{"maco_extract"}, Optional: true},
	}
}

// Find returns the engine with that name, or with a tool or library of that name.
func Find(name string) (Engine, error) {
	wanted := strings.ToLower(strings.TrimSpace(name))
	for _, engine := range All() {
		if engine.Name == wanted || slices.Contains(engine.Tools, wanted) || slices.Contains(engine.aliases, wanted) {
			return engine, nil
		}
	}
	return Engine{}, fmt.Errorf("there is no engine %q; choose from yara, vba, capa, floss, decompiler, unpacker, ocr and maco", name)
}

// State is how one engine stands in a home.
type State struct {
	Engine
	Ready bool `json:"ready"`
	// Detail names the installed versions, or says what is wrong.
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`

	python, server, environment string
	programPaths                []string
}

// Identity changes whenever what the engine would answer can. It is empty for an engine that cannot run.
func (s State) Identity() string {
	if !s.Ready {
		return ""
	}
	return strings.Join([]string{s.Detail, s.environment, filepath.Base(s.server)}, " ")
}

// Status reports on every engine. It starts no process.
func Status(home string) []State {
	var states []State
	for _, engine := range All() {
		states = append(states, engine.State(home))
	}
	return states
}

// State reports on the engine. It starts no process.
func (e Engine) State(home string) State {
	state := State{Engine: e, Remedy: "run `tribunal engines install`"}
	if e.Optional {
		state.Remedy = "run `tribunal engines install --with-" + e.Name + "`"
	}
	dir := Dir(home)
	installed, err := readRecord(dir, e.Name)
	state.python, state.server = interpreter(filepath.Join(dir, installed.Environment)), filepath.Join(dir, installed.Server)
	state.environment, state.programPaths = installed.Environment, filepath.SplitList(installed.Programs)
	switch {
	case dir == "" || err != nil:
		state.Detail = "not installed"
	case installed.Protocol != Protocol:
		state.Detail = "from another version of Tribunal"
	case !exists(state.python) || !exists(state.server):
		state.Detail = "missing its Python or its files"
	case len(state.programPaths) > 0 && !exists(state.programPaths[0]):
		state.Detail = "missing its program"
	default:
		state.Ready, state.Detail, state.Remedy = true, installed.Versions, ""
	}
	return state
}

// Dir is where the engines are installed: $TRIBUNAL_ENGINES, which several homes may share, or under the home.
func Dir(home string) string {
	dir := os.Getenv("TRIBUNAL_ENGINES")
	if dir == "" && home == "" {
		return ""
	}
	if dir == "" {
		dir = filepath.Join(home, "engines")
	}
	if absolute, err := filepath.Abs(dir); err == nil {
		return absolute
	}
	return dir
}

// record is <name>.json. Writing it is the last step of an installation, and the one that makes it count.
type record struct {
	Version     int    `json:"version"`
	Protocol    int    `json:"protocol"`
	Environment string `json:"environment"`
	Server      string `json:"server"`
	Versions    string `json:"versions"`
	// Programs lists the paths of those that the engine runs, as a PATH does, with its main one first.
	Programs string `json:"programs,omitempty"`
}

func readRecord(dir, name string) (record, error) {
	var r record
	content, err := os.ReadFile(filepath.Join(dir, name+".json"))
	if err != nil {
		return r, err
	}
	err = json.Unmarshal(content, &r)
	return r, err
}

func interpreter(environment string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(environment, "Scripts", "python.exe")
	}
	return filepath.Join(environment, "bin", "python")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
