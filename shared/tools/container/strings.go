package container

import (
	"bytes"
	"fmt"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/script"
	"tribunal/shared/formats/stringscan"
)

const (
	// minString is the shortest string that can hold a command or an encoded run.
	minString = 20
	// maxString is how much of one string is held at a time.
	maxString = 64 << 20
)

// readStrings searches the text outside a file's pieces for encoded runs, and for lines of script.
func (t *tree) readStrings(n *node) error {
	if isDecodedWhole(n) && isScript(n.Identity) && n.Subtype != "script" {
		return nil
	}
	search := stringSearch{tree: t, n: n, passages: newPassageSearch(t, n)}
	// A command among a program's own data is weighed as a string in a program.
	if isNative(n.FileType) {
		search.own = n.runsOf(coverage.Content)
	}
	for _, run := range runsWithStrings(n) {
		if run.Size < minString {
			continue
		}
		if err := stringscan.Whole(t.ctx, n, run.Offset, run.End(), maxString, search.read); err != nil {
			t.fatal = err
			return errStop
		}
		if search.err != nil {
			return search.err
		}
	}
	t.addGap(n, search.runs.Unread...)
	return t.visitTexts(n, search.texts)
}

func runsWithStrings(n *node) []layout.Claim {
	switch {
	case n.isMedia && isText(n): // the hex of a font that is written as text has been validated
		return n.joinedRuns(coverage.Structure, coverage.Content)
	case n.isIrregular:
		return n.searched
	}
	return n.joinedRuns(coverage.Structure, coverage.Content, coverage.Media, coverage.Unread)
}

type stringSearch struct {
	tree     *tree
	n        *node
	own      claimList
	runs     script.Runs
	passages *passageSearch
	files    int
	texts    []string
	err      error
}

func (s *stringSearch) read(found stringscan.String) bool {
	if len(found.Text) < minString {
		return true
	}
	// A piece or a leftover is searched as a file of its own, for all that lies wholly in it.
	if s.n.isIrregular {
		if end := found.At(len(found.Text)); s.n.pieces.covers(found.Offset, end) || s.n.leftovers.covers(found.Offset, end) {
			return true
		}
	}
	if !isDecodedWhole(s.n) {
		s.err = s.decode(found.Text)
	}
	if s.err == nil && !s.own.covers(found.Offset, found.Offset+1) {
		s.err = s.passages.read(found)
	}
	return s.err == nil
}

func (s *stringSearch) decode(content string) error {
	for file := range s.runs.In(content) {
		if file.IsText() {
			s.texts = append(s.texts, script.Text(file.Data))
			continue
		}
		s.files++
		if err := s.tree.visitDecoded(s.n, s.files, file); err != nil {
			return err
		}
	}
	return nil
}

func (t *tree) visitDecoded(n *node, number int, file script.File) error {
	// A program's own data holds keys and tables in hex too.
	if isNative(n.FileType) && file.Kind == "" && len(file.Data) < minOpaque && !t.holdsWords(file.Data) {
		return nil
	}
	name := fmt.Sprintf("decoded-%d (%s)", number, strings.Join(file.Steps, ", "))
	return t.visit(n, pieceOf(name, bytes.NewReader(file.Data), spare))
}

// visitTexts reads the texts that a file holds in encoded form as one, since there may be thousands.
func (t *tree) visitTexts(n *node, texts []string) error {
	if len(texts) == 0 {
		return nil
	}
	return t.visit(n, pieceOf("decoded text", strings.NewReader(strings.Join(texts, "\n\n")), spare))
}

// holdsWords is true of bytes with a string too long for chance.
func (t *tree) holdsWords(data []byte) (holds bool) {
	_ = stringscan.Scan(t.ctx, bytes.NewReader(data), 0, int64(len(data)), func(found stringscan.String) bool {
		holds = len(found.Text) >= 2*minString && strings.Contains(found.Text, " ")
		return !holds
	})
	return holds
}
