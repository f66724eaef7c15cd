package document

import (
	"slices"
	"strings"

	"tribunal/shared/code/command"
	"tribunal/shared/code/effect"
	"tribunal/shared/detect"
	"tribunal/shared/detect/conduct"
	"tribunal/shared/formats/filetype"
)

// readHeldCommands reports the strings that code prints or holds, and that are wholly a command line which fetches and runs.
// Help text does nothing, but such a line is handed to a reader or a caller to be run.
func (f *findings) readHeldCommands(source string, own command.Reading, where string) {
	if !strings.Contains(source, "://") {
		return
	}
	for literal := range filetype.Literals(source) {
		f.readHeldCommand(literal, where)
	}
	for _, e := range own.Effects {
		if e.Kind == effect.Runs && command.Prints(e.Via) {
			f.readHeldCommand(strings.Join(e.Arguments, " "), where)
		}
	}
}

func (f *findings) readHeldCommand(line, where string) {
	line = strings.TrimSpace(line)
	if !strings.Contains(line, "://") || filetype.CommandLanguage(line) == "" || !f.affordsParsing(line) {
		return
	}
	effects := command.Line(line).Effects
	if isBarePipe(line, effects) {
		return
	}
	if slices.ContainsFunc(conduct.Match(f.book, effects, where), func(t detect.Trait) bool { return t.ID == "effect.strong.fetched_code" }) {
		f.trait("commands.held_downloader", where, line)
	}
}

// isBarePipe recognises how installers are offered: a web client, piped to a shell in plain sight.
func isBarePipe(line string, effects []effect.Effect) bool {
	startsWithFetch := len(effects) > 1 && effects[1].Kind == effect.Fetches
	doesMore := slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Hidden || e.Kind == effect.Writes })
	return startsWithFetch && !doesMore && strings.Contains(line, "|")
}
