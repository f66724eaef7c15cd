package container

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	quickjson "github.com/go-json-experiment/json/v1"

	"tribunal/shared/coverage"
	"tribunal/shared/detect/rulebook"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/formats/script"
	"tribunal/shared/ioc"
	"tribunal/shared/tools"
	"tribunal/shared/tools/basic"
	"tribunal/shared/tools/document"
)

// scanner runs on each file of the tree the steps of the pack that need no engine and read no machine code.
type scanner struct {
	book   func() (rulebook.Book, error)
	scores map[string]rulebook.Score
	// textLeft is how many more bytes may be scanned.
	textLeft int64
	// codeRead is how many bytes of programs were read without a pack.
	codeRead int64
}

func newScanner(home string, text int64) scanner {
	book := sync.OnceValues(func() (rulebook.Book, error) { return rulebook.Load(home) })
	return scanner{book: book, scores: map[string]rulebook.Score{}, textLeft: text}
}

var (
	anyFileTools = sync.OnceValue(func() []tools.Tool {
		return slices.DeleteFunc(basic.Tools(), func(tool tools.Tool) bool {
			return !oneOf(tool.Name, "lolbin_lookup find_directed_text iocs_from_file")
		})
	})
	documentTools = sync.OnceValue(document.Tools)
)

// readerOf returns the tool that reads a file's own format, if there is one. No interpreter runs a part of a
// package, nor data that is too long for the reader of scripts, so the tools for any file are all that those need.
func readerOf(n *node) (tools.Tool, bool) {
	isData := oneOf(n.FileType, "text xml") && n.parent != nil && n.Subtype != filetype.OfficeXML && !isOpenDocumentMacro(n)
	if isData && (n.Size > script.MaxSize || n.FileType == "xml" && isPackage(n.parent.Identity)) {
		return tools.Tool{}, false
	}
	at := slices.IndexFunc(documentTools(), func(tool tools.Tool) bool { return tool.ReadsFile(n.Identity) })
	if at < 0 {
		return tools.Tool{}, false
	}
	return documentTools()[at], true
}

// findings is what the scan of one file found.
type findings struct {
	traits     []string
	indicators []ioc.Sighting
	gaps       coverage.Gaps
	score      rulebook.Score
}

// scan reads a file once, however often it is asked.
func (t *tree) scan(n *node) *findings {
	if n.scanned != nil {
		return n.scanned
	}
	found := &findings{}
	n.scanned = found
	// An archive's members have been scanned each by itself.
	if n.parent != nil && !isPackage(n.Identity) && archive.Reads(formatOf(n.Identity)) {
		return found
	}
	steps := anyFileTools()
	if own, ok := readerOf(n); ok {
		steps = append([]tools.Tool{own}, steps...)
	}
	if !t.scanner.affords(n) {
		found.gaps.Add(coverage.Limit, "it is past the limit of %d MiB of text for all the files inside", t.limits.text>>20)
		return found
	}
	for _, step := range steps {
		found.add(t.runStep(step, n))
	}
	slices.Sort(found.traits)
	found.traits = slices.Compact(found.traits)
	found.score = t.score(n.FileType, found.traits)
	return found
}

// affords charges a file to the allowance. Binary data is mostly not text, and is searched many times as fast.
func (s *scanner) affords(n *node) bool {
	const binaryShare = 16
	cost := n.Size
	if !isText(n) {
		cost /= binaryShare
	}
	if n.parent == nil {
		return true // the pack reads the submitted file in any case
	}
	if cost > s.textLeft {
		return false
	}
	s.textLeft -= cost
	return true
}

// stepOutput is what the scan uses of a tool's output.
type stepOutput struct {
	tools.Facts
	More []ioc.Sighting `json:"more_indicators"`
}

// runStep turns a tool's failure into a gap, so that one file cannot keep the others from being read.
func (t *tree) runStep(step tools.Tool, n *node) (out stepOutput) {
	defer func() {
		if cause := recover(); cause != nil {
			out.Miss(coverage.NewGap(coverage.Failed, fmt.Sprintf("%s crashed: %v", step.Name, cause)))
		}
	}()
	raw, err := step.Run(t.ctx, n.File, nil)
	if err == nil {
		err = quickjson.Unmarshal(raw, &out)
	}
	if refusal, ok := errors.AsType[*tools.Error](err); ok {
		if refusal.Status == tools.StatusNotApplicable {
			return out
		}
		out.Miss(coverage.NewGap(coverage.CutOff, refusal.Message))
	} else if err != nil {
		t.fatal = err
	}
	return out
}

func (f *findings) add(out stepOutput) {
	for _, trait := range out.Traits {
		// What a sandbox saw is no part of the file's bytes.
		if !strings.HasPrefix(trait.ID, "observed.") {
			f.traits = append(f.traits, trait.ID)
		}
	}
	for _, sighting := range slices.Concat(out.Indicators, out.More) {
		if sighting.Noise == "" {
			f.indicators = append(f.indicators, sighting)
		}
	}
	f.gaps.Put(out.Gaps...)
}

func (t *tree) score(fileType string, traits []string) rulebook.Score {
	key := fileType + " " + strings.Join(traits, " ")
	score, known := t.scanner.scores[key]
	if known || len(traits) == 0 {
		return score
	}
	book, err := t.scanner.book()
	if err != nil {
		t.fatal = err
		return score
	}
	t.scanner.scores[key] = book.Weigh(fileType, traits)
	return t.scanner.scores[key]
}

func (f *findings) has(patterns ...string) bool {
	return slices.ContainsFunc(f.traits, func(id string) bool { return rulebook.MatchesAny(patterns, id) })
}

func (f *findings) hasCommand() bool { return f.has("command.*", "lolbin.*", "effect.strong.*") }

func isAddress(s ioc.Sighting) bool { return s.Type == ioc.URL || s.Type == ioc.IPv4 }

func (f *findings) hasAddress() bool { return slices.ContainsFunc(f.indicators, isAddress) }

// hasAddressBeyond looks for an address that is neither known nor among the words of a document, which are scanned too.
func (f *findings) hasAddressBeyond(known *findings, words []byte) bool {
	return slices.ContainsFunc(f.indicators, func(s ioc.Sighting) bool {
		isKnown := slices.ContainsFunc(known.indicators, func(k ioc.Sighting) bool { return k.Indicator == s.Indicator })
		return isAddress(s) && !isKnown && !bytes.Contains(words, []byte(s.Value))
	})
}

// addsTo reports whether these findings weigh more than the known ones, or hold a command or a behaviour that those lack.
func (f *findings) addsTo(known *findings) bool {
	return f.score.Level > known.score.Level || slices.ContainsFunc(f.traits, func(id string) bool {
		return rulebook.MatchesAny([]string{"command.*", "lolbin.*", "script.*", "directed_text.*", "effect.strong.*"}, id) && !slices.Contains(known.traits, id)
	})
}
