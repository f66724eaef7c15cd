package container

import (
	"slices"
	"strings"

	"tribunal/shared/code/unfold"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/html"
	"tribunal/shared/formats/mail"
	"tribunal/shared/formats/media"
	"tribunal/shared/formats/script"
	"tribunal/shared/tools/document"
)

func isText(n *node) bool {
	return isScript(n.Identity) || isPage(n.FileType) || oneOf(n.FileType, "text xml json")
}

// isDecodedWhole is true of text that may be code. Its strings are joined and folded before its runs are decoded.
func isDecodedWhole(n *node) bool {
	_, hasReader := readerOf(n)
	return isText(n) && hasReader && n.role != interpreted && !n.isMedia
}

func (t *tree) readText(n *node) error {
	// Some fonts are written as text.
	if file, ok := media.Read(n, n.Size); ok && file.Whole && !isScript(n.Identity) {
		return t.takeMedia(n, file)
	}
	n.claim(coverage.Content, n.whole())
	if !isDecodedWhole(n) {
		return nil
	}
	content, unread := script.Read(n, n.Size)
	for _, gap := range unread {
		n.claims.Claim(coverage.Unread, gap.Offset, gap.Bytes)
	}
	t.addGap(n, unread...)
	if err := t.visitUnfolded(n, content); err != nil {
		return err
	}
	if n.FileType == "text" {
		if err := t.visitUnmasked(n); err != nil {
			return err
		}
	}
	language := n.FileType
	if isPage(language) {
		content, language = html.Parse(content).WithScripts(content), unfold.Page
	}
	decoding := document.Unfold(n.File, content, language)
	for i, file := range slices.Concat(decoding.Files, decoding.Blobs) {
		if err := t.visitDecoded(n, i+1, file); err != nil {
			return err
		}
	}
	// The readers of scripts and pages weigh their layers as code.
	if isScript(n.Identity) || isPage(n.FileType) {
		return nil
	}
	var texts []string
	for _, layer := range decoding.Layers {
		texts = append(texts, layer.Fresh())
	}
	return t.visitTexts(n, texts)
}

// visitComputed visits the files that a document's macros or actions, or a shortcut's command, decode.
func (t *tree) visitComputed(n *node) error {
	if !oneOf(n.FileType, "ole ooxml pdf lnk") || n.role == interpreted {
		return nil
	}
	t.scan(n)
	for i, file := range document.DecodedFiles(n.File) {
		if err := t.visitDecoded(n, i+1, file); err != nil {
			return err
		}
	}
	return nil
}

// visitUnfolded joins the folded lines of a contact card, which cut its links and commands in two.
func (t *tree) visitUnfolded(n *node, content string) error {
	if n.role == prose || !strings.HasPrefix(content, "BEGIN:VCARD") {
		return nil
	}
	return t.visitProse(n, mail.Unescape(mail.Unfold(content)))
}

// visitProse ends the text with a line break, so that a passage which is all of it still has a digest of its own.
func (t *tree) visitProse(n *node, words string) error {
	if strings.TrimSpace(words) == "" {
		return nil
	}
	return t.visit(n, pieceOf("text", strings.NewReader(words+"\n"), prose))
}
