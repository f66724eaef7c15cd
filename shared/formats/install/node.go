package install

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"tribunal/shared/text/lazy"
)

// object is a JSON object whose members are read when they are asked for. One of another type than expected is as if absent,
// and names match exactly, as they do for the programs that read these manifests.
type object map[string]json.RawMessage

// stringOrComment finds the comments that browsers allow in a manifest, and the strings in which their marks mean nothing.
var stringOrComment = lazy.Regexp(`"(?:[^"\\]|\\.)*"|//.*|(?s:/\*.*?\*/)`)

func parseObject(source string) (o object) {
	if json.Unmarshal([]byte(source), &o) == nil {
		return o
	}
	return as[object]([]byte(stringOrComment().ReplaceAllStringFunc(source, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return " "
	})))
}

// as keeps what fits the type.
func as[T any](raw json.RawMessage) (value T) {
	_ = json.Unmarshal(raw, &value)
	return value
}

func (o object) text(name string) string      { return as[string](o[name]) }
func (o object) texts(name string) []string   { return as[[]string](o[name]) }
func (o object) object(name string) object    { return as[object](o[name]) }
func (o object) objects(name string) []object { return as[[]object](o[name]) }

func (s *survey) readNode(m member) {
	switch {
	case m.is("binding.gyp", 1):
		s.plan(NPM).Add(Step{Hook: "node-gyp", File: m.Name})
	case m.is("package.json", 1):
		manifest := parseObject(s.text(m))
		isForEditor := manifest.object("engines")["vscode"] != nil
		if isForEditor {
			readEditorExtension(manifest, s.confirm(EditorExtension))
		}
		// An editor runs none of npm's scripts. npm itself ignores the name of the folder.
		isVSIX := s.isZip && m.parts[0] == "extension" && isForEditor
		if (manifest != nil || len(s.unread) > 0) && !isVSIX {
			readNPM(manifest, m.parts[0] == "package", s.confirm(NPM))
		}
	}
}

func readNPM(manifest object, isPacked bool, plan *Plan) {
	plan.Name, plan.Version = manifest.text("name"), manifest.text("version")
	hooks, scripts := []string{"preinstall", "install", "postinstall"}, manifest.object("scripts")
	if !isPacked { // a project's own folder, in which `npm install` runs these too
		hooks = append(hooks, "prepublish", "preprepare", "prepare", "postprepare")
	}
	for len(hooks) > 0 {
		hook, command := hooks[0], scripts.text(hooks[0])
		delete(scripts, hook)
		plan.Add(Step{Hook: hook, Command: command, Language: Shell})
		hooks = append(hooks[1:], calledScripts(command)...)
	}
	for _, list := range []string{"dependencies", "optionalDependencies"} {
		dependencies := manifest.object(list)
		for _, name := range slices.Sorted(maps.Keys(dependencies)) {
			noteAddress(plan, dependencies.text(name))
		}
	}
}

// calledScripts names the other scripts that a command has npm run.
func calledScripts(command string) (names []string) {
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t;&|()\"'", r) })
	for i := 1; i < len(words); i++ {
		if slices.Contains([]string{"run", "run-script", "yarn", "pnpm", "npm"}, words[i-1]) {
			names = append(names, "pre"+words[i], words[i], "post"+words[i])
		}
	}
	return names
}

// noteAddress notes a dependency that comes from an address, and not from the registry.
func noteAddress(plan *Plan, requirement string) {
	for word := range strings.FieldsSeq(strings.Replace(requirement, "@ ", " ", 1)) {
		if strings.Contains(word, "://") {
			Note(&plan.Downloads, word)
		}
	}
}

func readEditorExtension(manifest object, plan *Plan) {
	plan.Name, plan.Version = manifest.text("publisher")+"."+manifest.text("name"), manifest.text("version")
	hook, events := "activation", manifest.texts("activationEvents")
	if slices.Contains(events, "*") || slices.Contains(events, "onStartupFinished") {
		hook = "start of the editor"
	}
	plan.Add(Step{Hook: hook, File: manifest.text("main")})
	plan.Add(Step{Hook: hook, File: manifest.text("browser")})
	plan.Add(Step{Hook: "vscode:uninstall", Command: manifest.object("scripts").text("vscode:uninstall"), Language: Shell})
	Note(&plan.Permissions, manifest.texts("enabledApiProposals")...)
	for _, other := range slices.Concat(manifest.texts("extensionDependencies"), manifest.texts("extensionPack")) {
		Note(&plan.Permissions, "install "+other)
	}
}

func (s *survey) readExtension(m member) {
	if !m.is("manifest.json", 1) {
		return
	}
	manifest := parseObject(s.text(m))
	if manifest["manifest_version"] == nil {
		return
	}
	plan := s.confirm(BrowserExtension)
	plan.Name, plan.Version = manifest.text("name"), manifest.text("version")
	for _, list := range []string{"permissions", "host_permissions"} {
		Note(&plan.Permissions, manifest.texts(list)...)
	}
	for _, optional := range slices.Concat(manifest.texts("optional_permissions"), manifest.texts("optional_host_permissions")) {
		Note(&plan.Permissions, "optional "+optional)
	}
	for _, key := range []string{"chrome_settings_overrides", "chrome_url_overrides", "experiment_apis"} {
		if manifest[key] != nil {
			Note(&plan.Permissions, key)
		}
	}
	background := manifest.object("background")
	for _, file := range append(background.texts("scripts"), background.text("service_worker"), background.text("page")) {
		plan.Add(Step{Hook: "background", File: file})
	}
	for _, injected := range manifest.objects("content_scripts") {
		Note(&plan.Permissions, injected.texts("matches")...)
		for _, file := range injected.texts("js") {
			plan.Add(Step{Hook: "content script", File: file})
		}
	}
}
