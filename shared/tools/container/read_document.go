package container

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/pdf"
	"tribunal/shared/formats/rtf"
	"tribunal/shared/text"
)

func documentReaders() []reader {
	return []reader{
		{"package", func(n *node) bool { return isPackage(n.Identity) }, (*tree).readPackage},
		{"compound file", ofType("ole msg"), (*tree).readCompound},
		{"pdf", ofType("pdf"), (*tree).readPDF},
		{"rtf", ofType("rtf"), (*tree).readRichText},
		{"onenote", ofType("onenote"), (*tree).readNotes},
	}
}

func (t *tree) readPDF(n *node) error {
	codes := t.newCodeSearch(n)
	document, claims, err := pdf.Walk(t.load(n, pdf.MaxSize), values(n.passwords), &codes.Sink, func(part layout.Part) error {
		if part.Role == layout.Prose {
			part.Content = io.MultiReader(part.Content, strings.NewReader("\n"))
		}
		return t.visitPart(n, part)
	})
	n.claims.Claims = append(n.claims.Claims, claims...)
	t.addGap(n, document.Unread...)
	if err != nil {
		return err
	}
	if document.Locked {
		return archive.ErrLocked
	}
	t.notePassword(n, document.Password)
	for _, attachment := range document.Attachments {
		n.claim(coverage.Piece, attachment.Stored)
		if err := t.visit(n, pieceOf(attachment.Name, bytes.NewReader(attachment.Data), member)); err != nil {
			return err
		}
	}
	return t.visitCodes(n, codes)
}

func startsAsText(content io.ReaderAt, size int64) bool {
	_, isText := text.Read(extent.Extent{Size: size}.Bytes(content, text.SniffBytes))
	return isText
}

func (t *tree) readRichText(n *node) error {
	// minDigits leaves a few digits among other text to be searched with it.
	const minDigits = 64
	data := t.load(n, rtf.MaxSize)
	document := rtf.Parse(data)
	t.addGap(n, document.Unread...)
	n.claims.Claim(coverage.Content, 0, document.End)
	for _, digits := range document.Decoded {
		if whole := withoutSharedLines(data, digits); whole.Size >= minDigits {
			n.claim(coverage.Piece, whole)
		}
	}
	var pieces []piece
	for i, object := range document.Objects {
		name := fmt.Sprintf("object-%d", i+1)
		if object.Name != "" {
			pieces = append(pieces, pieceOf(object.Name, bytes.NewReader(object.Data), member))
		} else {
			pieces = append(pieces, pieceOf(name, bytes.NewReader(object.Data), spare))
		}
		pieces = append(pieces, pieceOf(name+", its wrapping", around(object.Whole, object.Data), spare))
	}
	for i, picture := range document.Pictures {
		pieces = append(pieces, pieceOf(fmt.Sprintf("picture-%d", i+1), bytes.NewReader(picture), spare))
	}
	for _, p := range pieces {
		if err := t.visit(n, p); err != nil {
			return err
		}
	}
	return t.visitProse(n, document.Text)
}

// withoutSharedLines leaves out a first or last line whose digits belong to a longer word, which may be in another encoding.
func withoutSharedLines(data []byte, digits extent.Extent) extent.Extent {
	isInWord := func(at int64) bool {
		return at >= 0 && at < int64(len(data)) && data[at] > ' ' && !strings.ContainsRune(`{}\`, rune(data[at]))
	}
	if isInWord(digits.End()) {
		digits.Size = int64(bytes.LastIndexByte(data[digits.Offset:digits.End()], '\n') + 1)
	}
	if isInWord(digits.Offset - 1) {
		skipped := int64(bytes.IndexByte(data[digits.Offset:digits.End()], '\n') + 1)
		digits = extent.Extent{Offset: digits.Offset + skipped, Size: digits.Size - skipped}
	}
	return digits
}

const maxNoteSize = 256 << 20

// readNotes finds the files in a OneNote section by the GUID that precedes each. Its text is among its strings.
func (t *tree) readNotes(n *node) error {
	const mark, fieldsLen = "\xe7\x16\xe3\xbd\x65\x26\x11\x45\xa4\xc4\x8d\x4d\x0b\x7a\x9e\xac", 20
	data := t.load(n, maxNoteSize)
	n.isIrregular = true // nothing checks the lengths of its files
	n.claim(coverage.Content, n.whole())
	for i, rest := 1, data; ; i++ {
		_, rest, _ = bytes.Cut(rest, []byte(mark))
		if len(rest) < fieldsLen {
			return nil
		}
		length := min(binary.LittleEndian.Uint64(rest), uint64(len(rest)-fieldsLen))
		n.claims.Claim(coverage.Piece, int64(len(data)-len(rest)+fieldsLen), int64(length))
		if err := t.visit(n, pieceOf(fmt.Sprintf("file-%d", i), bytes.NewReader(rest[fieldsLen:fieldsLen+length]), member)); err != nil {
			return err
		}
	}
}
