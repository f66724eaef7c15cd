package basic

import (
	"context"
	"fmt"
	"slices"

	"tribunal/shared/coverage"
	"tribunal/shared/detect"
	"tribunal/shared/detect/cmdline"
	"tribunal/shared/formats/msi"
	"tribunal/shared/formats/stringscan"
	"tribunal/shared/text"
	"tribunal/shared/tools"
)

const (
	// A file is given this much pattern matching, and an eighth of its size more. Only a file made of keywords needs more.
	basePatternBytes = 4 << 20
	// Mentions are given four times its size more, up to this, since a log may have several keywords on every line.
	maxMentionBytes = 128 << 20
	// largeProgramText is how much text marks a program that carries rule sets, manuals or many libraries.
	// A Go program with a web client and server has about 0.9 MB.
	// Text is counted and not size, so that padding does not earn the allowance.
	largeProgramText = 1536 << 10
	// Below these amounts of text, a file has room for one purpose, or for a few.
	littleText, modestText = 8 << 10, 96 << 10
	maxBase64Depth         = 3
)

// survey is what one pass over the file's strings found, for all the tools that read them.
type survey struct {
	strings    *ranking
	indicators indicatorList
	commands   cmdline.Collector
	passages   passageList
	held       heldLines
	// commandsStop and passagesStop say where the allowance for patterns ran out, if it did.
	commandsStop, passagesStop  coverage.Gaps
	commandsStopped             bool
	allowance, mentionAllowance int64
}

// locator names the place of an index in a text.
type locator func(index int) string

func newSurvey(file *tools.File, allowance int64) *survey {
	book := file.Vocabulary()
	s := &survey{strings: newRanking(book, stringscan.MinLength, ""), allowance: allowance}
	s.commands.Book = book
	s.passages.finder.Book = book
	return s
}

func surveyOf(ctx context.Context, file *tools.File) (*survey, error) {
	return tools.Memo(file, "string-survey", func() (*survey, error) {
		s := newSurvey(file, basePatternBytes+file.Size/8)
		s.commands.Mentions = true
		s.held.wanted = slices.Contains([]string{"pe", "elf", "macho", "class"}, file.FileType)
		s.mentionAllowance = min(basePatternBytes+4*file.Size, maxMentionBytes)
		var current stringscan.String
		where := func(index int) string { return place(current.At(index)) }
		err := eachString(ctx, file, 0, file.Size, func(found stringscan.String) {
			current = found
			s.strings.add(found)
			s.read(found.Text, where, 0)
		})
		return s, err
	})
}

// eachString streams the strings of a range, with those of a Go program or a Windows Installer package taken apart.
func eachString(ctx context.Context, file *tools.File, start, end int64, visit func(stringscan.String)) error {
	seams, _ := tools.Memo(file, "go-string-seams", func() (stringscan.Seams, error) {
		if file.Subtype == "msi" {
			return msi.Seams(file, file.Size), nil
		}
		return stringscan.GoSeams(file, file.Size, file.FileType), nil
	})
	return stringscan.Scan(ctx, file, start, end, func(found stringscan.String) bool {
		for part := range seams.Split(found) {
			visit(part)
		}
		return true
	})
}

// read examines a text, and the texts that base64 hides in it.
func (s *survey) read(content string, where locator, depth int) {
	const shortestOfInterest = 7
	if len(content) < shortestOfInterest {
		return
	}
	s.indicators.add(content, where)
	s.held.add(content, where)
	if s.commands.Mentions && s.commands.MentionsExamined > s.mentionAllowance {
		s.commands.Mentions = false
		s.commandsStop.Add(coverage.Limit, "names and phrases from %s on: the file has more keywords than the limit allows for", where(0))
	}
	if s.commands.Examined < s.allowance {
		s.commands.Add(content, where)
	} else if !s.commandsStopped {
		s.commandsStopped = true
		s.commandsStop.Add(coverage.Limit, "commands from %s on: the file has more keywords than the limit allows for", where(0))
	}
	if s.passages.finder.Examined < s.allowance {
		s.passages.add(content, where, depth > 0)
	} else if s.passagesStop == nil {
		s.passagesStop.Add(coverage.Limit, "directed text from %s on: the file has more keywords than the limit allows for", where(0))
	}
	if depth < maxBase64Depth {
		s.readBase64(content, where, depth)
	}
}

func (s *survey) readBase64(content string, where locator, depth int) {
	for index, decoded := range text.Base64Texts(content) {
		s.read(decoded, func(int) string { return "base64 at " + where(index) }, depth+1)
	}
}

// largeProgram returns the trait by which rules weigh down strings that are merely present in a large program.
func (s *survey) largeProgram(file *tools.File) []detect.Trait {
	if s.strings.textBytes < largeProgramText || !slices.Contains([]string{"pe", "elf", "macho", "dex"}, file.FileType) {
		return nil
	}
	return []detect.Trait{{ID: "strings.large_program", Values: []string{fmt.Sprintf("%.1f MB of text", float64(s.strings.textBytes)/(1<<20))}}}
}

// smallFile returns the trait by which rules weigh up what is found in a file that holds little else.
func (s *survey) smallFile() []detect.Trait {
	values := []string{fmt.Sprintf("%d bytes of text", s.strings.textBytes)}
	switch {
	case s.strings.textBytes < littleText:
		return []detect.Trait{{ID: "strings.small.little_text", Values: values}}
	case s.strings.textBytes < modestText:
		return []detect.Trait{{ID: "strings.small.modest_text", Values: values}}
	}
	return nil
}
