package document

import (
	"context"
	"slices"
	"strings"

	"tribunal/shared/code/command"
	"tribunal/shared/code/effect"
	"tribunal/shared/code/unfold"
	"tribunal/shared/coverage"
	"tribunal/shared/detect/conduct"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/formats/script"
	"tribunal/shared/tools"
)

const (
	// A script with no more commands than fewCommands, in fewLines apart from its padding, serves only one purpose.
	fewCommands, fewLines = 25, 25
	// maxParsedBytes bounds the code, with its layers, that one output reads as commands.
	maxParsedBytes = 16 << 20
)

// readConduct names what code would do: by its commands, by those in its layers, and by its interpreter's record.
func (f *findings) readConduct(source, language, where string, unfolded unfold.Unfolded) {
	f.judge(command.Expand(unfolded.Effects), where)
	isWhole := command.Reads(language) && f.affordsParsing(source)
	var own command.Reading
	if isWhole {
		own = command.Script(source, language)
		f.judge(own, where)
		f.judge(asAWhole(own, language), where)
	}
	f.readHeldCommands(source, own, where)
	for _, layer := range unfolded.Layers {
		inner := languageOfLayer(layer, language)
		if inner == "" || !f.affordsParsing(layer.Text) {
			continue
		}
		f.judge(command.Script(layer.Text, inner), strings.TrimPrefix(where+", decoded by "+strings.Join(layer.Steps, ", "), ", "))
	}
	if !isWhole || own.Stopped {
		return
	}
	if strings.Count(filetype.WithoutPadding(source), "\n") <= fewLines {
		f.noteFewCommands(own, where)
	}
	if !own.Loose && f.parsed <= maxParsedBytes {
		f.trait("commands.parsed", where)
	}
}

// asAWhole is the effect that any script with a command has: its interpreter runs it.
func asAWhole(own command.Reading, language string) command.Reading {
	at := slices.IndexFunc(own.Effects, func(e effect.Effect) bool { return e.Kind == effect.Runs })
	if at < 0 {
		return command.Reading{}
	}
	return command.Reading{Effects: []effect.Effect{{Kind: effect.Evaluates, Via: language, Target: own.Effects[at].Target, Where: own.Effects[at].Where}}}
}

// languageOfLayer returns the language of the commands in a layer, if it has any.
func languageOfLayer(layer script.Layer, outer string) string {
	if !isEncoded(layer) {
		return when(command.Reads(outer), outer)
	}
	if !strings.Contains(layer.Text, " ") {
		return ""
	}
	inner := filetype.Identify(strings.NewReader(layer.Text), int64(len(layer.Text))).FileType
	return when(command.Reads(inner), inner)
}

// readCommandLine is readCode for a line that the system is given to run.
func (f *findings) readCommandLine(line, where string) script.Decoding {
	if f.affordsParsing(line) {
		reading := command.Line(line)
		f.judge(reading, where)
		f.noteFewCommands(reading, where)
	}
	return f.readCode(line, "", where)
}

// affordsParsing charges some code to the allowance. What is past it is left to the rules on words.
func (f *findings) affordsParsing(code string) bool {
	f.parsed += len(code)
	return f.parsed <= maxParsedBytes
}

func (f *findings) judge(reading command.Reading, where string) {
	if reading.Stopped {
		f.unseen(coverage.Limit, "its commands are past the limit of work")
	}
	f.castEffects(reading.Effects, where)
	f.Traits = conduct.Merge(f.Traits, conduct.Match(f.book, reading.Effects, where))
	if log := readingsOf(f.file); log.wanted {
		log.readings = append(log.readings, reading)
	}
}

func (f *findings) noteFewCommands(reading command.Reading, where string) {
	// Messages and repeats cost nothing to add.
	distinct := map[string]bool{}
	for _, e := range reading.Effects {
		if e.Kind == effect.Runs && !command.Prints(e.Via) {
			distinct[e.Target] = true
		}
	}
	if len(distinct) <= fewCommands {
		f.trait("commands.few", where)
	}
}

// readingLog gathers what is read of one open file, when Commands asks for that.
type readingLog struct {
	wanted   bool
	readings []command.Reading
}

func readingsOf(file *tools.File) *readingLog {
	log, _ := tools.Memo(file, "command-readings", func() (*readingLog, error) { return &readingLog{}, nil })
	return log
}

// Commands returns all the commands that this family's tool reads in a file.
func Commands(ctx context.Context, file *tools.File) ([]command.Reading, error) {
	all := Tools()
	at := slices.IndexFunc(all, func(tool tools.Tool) bool { return tool.Reads(file.FileType) })
	if at < 0 {
		return nil, nil
	}
	// The log is this call's alone, since the file is opened anew.
	own := file.Within(file.Sample, file)
	log := readingsOf(own)
	log.wanted = true
	_, err := all[at].Run(ctx, own, nil)
	return log.readings, err
}
