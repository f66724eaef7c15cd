package code

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/config"
	"tribunal/shared/code/deobfuscate"
	"tribunal/shared/ioc"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
	"tribunal/shared/tools/document"
)

// ConfigOutput is the output of extract_config.
type ConfigOutput struct {
	tools.Facts
	config.List
}

func extractConfig() tools.Tool {
	return tools.New(tools.Spec{
		Name: "extract_config", Version: "1",
		Description: "The hosts, ports, paths, user agent, keys, mutex, intervals, file names and commands that the code hands to known APIs, " +
			"each with its place. The code was interpreted, not run.",
	}, runExtractConfig)
}

func runExtractConfig(ctx context.Context, file *tools.File, _ tools.NoArgs) (out ConfigOutput, err error) {
	var note string
	if slices.Contains(programTypes, file.FileType) {
		if result := Interpreted(file); result != nil {
			out.Add(config.InEffects(result.Effects)...)
		}
		if note, err = out.readProgram(file); isNotApplicable(err) && loadAssembly(file) != nil {
			err = nil
		}
	} else if effects := document.Effects(ctx, file); len(effects) > 0 {
		out.Add(config.InEffects(effects)...)
	} else {
		err = tools.NotApplicable("the file has no code that was seen to call its host")
	}
	if err != nil {
		return out, err
	}
	var kinds []string
	for _, v := range out.Config {
		kinds = distinct.Append(kinds, string(v.Kind))
		out.sight(v)
		switch v.Kind {
		case config.Host, config.URL:
			out.Observe("config.server", v.Where, maxTraitBytes, v.Value)
		case config.Command:
			out.Observe("config.command_table", v.Where, maxTraitBytes, v.Value)
		}
	}
	out.Summary = "No known value was seen to reach an API for the network, files, the registry, processes, mutexes, keys or sleeping."
	if len(out.Config) > 0 {
		out.Summary = fmt.Sprintf("%s that the code can hand to known APIs (%s). Ordinary programs have these too.",
			plural.Count(len(out.Config), "value"), strings.Join(kinds, ", "))
	}
	out.Summary += note
	return out, nil
}

const maxTraitBytes = 200

// readProgram returns the sentences that say what was left unread.
func (out *ConfigOutput) readProgram(file *tools.File) (string, error) {
	if a := loadAssembly(file); a != nil {
		out.Add(config.InEffects(a.Effects)...)
		if !hasMachineCode(file) {
			return a.bounded(), nil
		}
	}
	r, err := loadRecovered(file, loadProgram)
	if err != nil {
		return "", err
	}
	out.LeftOut += r.trace.LeftOut
	stillEncoded := map[string]bool{}
	for _, s := range r.strings {
		stillEncoded[r.Text(s.Addr, 0)] = s.Addr != 0 && s.Scheme != deobfuscate.Stack
	}
	for _, v := range r.trace.Config {
		if !stillEncoded[v.Value] {
			out.Add(v)
		}
	}
	out.addKeys(r.strings)
	return r.unfinished() + bounded(r.Program), nil
}

// addKeys adds the keys under which the code was seen to decode its strings, unless each string has its own.
func (out *ConfigOutput) addKeys(decoded []deobfuscate.String) {
	const mostKeys = 4
	var keys []config.Value
	for _, s := range decoded {
		text := config.KeyText(s.Key)
		if len(s.Key) > 0 && !s.Searched && len(s.Functions) > 0 && !slices.ContainsFunc(keys, func(v config.Value) bool { return v.Value == text }) {
			keys = append(keys, config.Value{Kind: config.Key, Value: text, Via: "the decoder of strings (" + s.Scheme + ")", Where: describeString(s).Address, Function: hexOrEmpty(s.Functions[0])})
		}
	}
	if len(keys) <= mostKeys {
		out.Add(keys...)
	}
}

func (out *ConfigOutput) sight(v config.Value) {
	for _, sighting := range v.Sightings(ioc.UsedByCode) {
		out.Indicators = ioc.Add(out.Indicators, sighting)
	}
}
