package installer

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/code/command"
	"tribunal/shared/code/effect"
	"tribunal/shared/formats/install"
	"tribunal/shared/text"
	"tribunal/shared/tools"
)

// Observe adds the traits of a plan. Its commands and scripts show their own, as the files that `unpack` makes of them.
func Observe(facts *tools.Facts, plan *install.Plan, where string) {
	where = cmp.Or(where, plan.Kind)
	observe := func(id string, values ...string) {
		if len(values) > 0 {
			facts.Observe(id, where, maxNameBytes, values...)
		}
	}
	observe("package.kind", strings.TrimSpace(plan.Kind+" "+plan.Name+" "+plan.Version))
	for _, step := range plan.Steps {
		observe("package.runs_at_installation", step.Hook+": "+strings.TrimSpace(cmp.Or(step.Command, step.File, step.Script)))
		if plan.Kind == install.NPM && usesNetwork(step.Command) {
			observe("package.hook_uses_network", step.Hook+": "+step.Command)
		}
	}
	observe("package.permissions", plan.Permissions...)
	observe("package.downloads", plan.Downloads...)
	if plan.IsSilent {
		observe("package.silent", plan.Kind)
	}
	if plan.Kind == install.BrowserExtension {
		observe("package.reads_every_site", those(plan.Permissions, "<all_urls> *://*/* http://*/* https://*/*")...)
		observe("package.controls_browser", those(plan.Permissions, "cookies debugger nativeMessaging proxy management chrome_settings_overrides")...)
	}
	for _, call := range plan.NativeCalls {
		function := text.Lower(call[strings.LastIndexByte(call, ':')+1:])
		if slices.Contains(strings.Fields("virtualalloc virtualprotect ntallocatevirtualmemory ntprotectvirtualmemory ntmapviewofsection"), function) {
			observe("package.script_maps_memory", call)
		}
	}
}

func those(values []string, wanted string) []string {
	list := strings.Fields(wanted)
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !slices.Contains(list, value) })
}

func usesNetwork(line string) bool {
	return slices.ContainsFunc(command.Script(line, command.Shell).Effects, func(e effect.Effect) bool {
		return e.Kind == effect.Fetches || e.Kind == effect.Sends
	})
}
