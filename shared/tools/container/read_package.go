package container

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/formats/ooxml"
	"tribunal/shared/formats/script"
	"tribunal/shared/formats/workbook"
	"tribunal/shared/text"
)

// readPackage reads a zip that is one document or program. A document's words are gathered from its parts.
func (t *tree) readPackage(n *node) error {
	if err := t.walk(n, "zip", member); err != nil {
		return err
	}
	return t.visitProse(n, string(n.words))
}

// visitFlatWords gathers the words of a document that is one XML file. The files in it are found as in any text.
func (t *tree) visitFlatWords(n *node) error {
	if n.Subtype != filetype.OfficeXML {
		return nil
	}
	t.appendWords(n, n)
	return t.visitProse(n, string(n.words))
}

// roleInPackage tells the files in a package from its own parts, and from those that its reader covers.
func roleInPackage(n *node) role {
	name, holder := text.Lower(n.Name), n.parent.FileType
	switch {
	case isOpenDocumentMacro(n):
		return member
	case holder == "apk" && n.FileType == "dex" && !strings.Contains(name, "/") && strings.HasPrefix(name, "classes"),
		holder == "jar" && n.FileType == "class" && strings.HasSuffix(name, ".class"),
		holder == "ooxml" && n.FileType == "ole" && (strings.HasSuffix(name, "vbaproject.bin") || strings.Contains(name, "/activex/")):
		return interpreted
	case isFile(n.Identity) || holder == "ooxml" && n.FileType == "html":
		return member
	}
	return spare
}

// isOpenDocumentMacro tells a module of Basic code from the lists of libraries beside it.
func isOpenDocumentMacro(n *node) bool {
	return n.parent != nil && n.parent.Subtype == "opendocument" && strings.HasPrefix(n.Name, "Basic/") &&
		!oneOf(baseName(n.Name), "script-lb.xml script-lc.xml")
}

// gatherWords adds the text of a document's XML part to the document's. Formatting splits it up, so its bytes show little.
func (t *tree) gatherWords(part *node) {
	document := part.parent
	if part.role != spare || document.FileType != "ooxml" && document.Subtype != "opendocument" {
		return
	}
	if head := part.read(0, 2); (workbook.IsBinarySheet(head) || workbook.IsBinaryPart(head)) && len(document.words) < maxString {
		document.words = append(document.words, workbook.BinaryText(part.read(0, ooxml.MaxFlat))+"\n"...)
	}
	if part.FileType != "xml" {
		return
	}
	if part.Name == "META-INF/manifest.xml" && bytes.Contains(part.read(0, script.MaxSize), []byte("encryption-data")) {
		document.isDamaged = true
		t.addGap(document, coverage.NewGap(coverage.Unsupported, "its content has OpenDocument's encryption, which is not supported"))
	}
	t.appendWords(document, part)
}

func (t *tree) appendWords(document, part *node) {
	var content io.Reader = part.Reader()
	if encoding, _ := text.Sniff(part.read(0, text.SniffBytes)); encoding != text.UTF8 {
		content = strings.NewReader(script.Text(part.read(0, script.MaxSize)))
	}
	var err error
	document.words, err = ooxml.AppendText(document.words, content, maxString)
	switch {
	case err == nil:
		t.addGap(document, coverage.NewGap(coverage.Limit, "its text is past the limit of 64 MiB"))
	case !errors.Is(err, io.EOF):
		t.addGap(part, coverage.NewGap(coverage.CutOff, "it is not well-formed XML, so the rest of its text was searched only as bytes"))
	}
}

// gatheredBeside returns the words of the document that a part belongs to, unless the part is those words.
func gatheredBeside(part *node) []byte {
	if part.role == prose {
		return nil
	}
	return part.parent.words
}
