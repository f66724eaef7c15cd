package container

import (
	"fmt"
	"slices"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/carve"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/lnk"
	"tribunal/shared/formats/media"
	"tribunal/shared/sample"
)

// reader claims what it understands of one kind of file, and visits its pieces. An error is a gap.
type reader struct {
	name    string
	accepts func(*node) bool
	read    func(*tree, *node) error
}

// readers lists them all. The first that accepts a file is its main one. The others get their turn at what it leaves
// over, and at whatever is found inside what it claims.
func readers() []reader {
	pixels := []reader{{"pixels", func(n *node) bool { return n.mediaBytes > 0 }, (*tree).readPixels}}
	rest := []reader{
		{"property list", isBinaryPropertyList, (*tree).readBinaryPropertyList},
		{"unsupported", func(n *node) bool { return unsupportedFormat(n, n.whole()) != "" }, (*tree).readUnsupported},
		{"text", isText, (*tree).readText},
		{"other", func(*node) bool { return true }, (*tree).readOther},
	}
	return slices.Concat(pixels, mailReaders(), installerReaders(), documentReaders(), programReaders(), archiveReaders(), rest)
}

func ofType(fileTypes string) func(*node) bool {
	return func(n *node) bool { return oneOf(n.FileType, fileTypes) }
}

func (t *tree) readFormat(n *node) error {
	for _, r := range t.readers {
		if r.accepts(n) {
			return r.read(t, n)
		}
	}
	return nil
}

func (t *tree) readShortcut(n *node) error {
	shortcut, err := lnk.Read(n, n.Size)
	if err == nil {
		n.claims.Claim(coverage.Content, 0, shortcut.End)
	}
	return err
}

func (t *tree) readPixels(n *node) error {
	n.claims.Claim(coverage.Media, 0, n.mediaBytes)
	return nil
}

// readOther reads media, and bytes of no known type that a decompressor or a key of one byte opens.
func (t *tree) readOther(n *node) error {
	if file, ok := media.Read(n, n.Size); ok {
		return t.takeMedia(n, file)
	}
	if n.FileType != sample.Unknown {
		n.claim(coverage.Content, n.whole())
		return nil
	}
	if format := carve.Unsigned(n, n.Size); format != "" {
		return t.walk(n, format, spare)
	}
	return t.visitUnmasked(n)
}

// takeMedia has the file's parts searched as they are stored too, since joining or decrypting one garbles what does not belong.
func (t *tree) takeMedia(n *node, file media.File) error {
	n.isMedia, n.isIrregular = true, true
	return t.takeLayout(n, file.Layout)
}

func (t *tree) takeLayout(n *node, taken layout.Layout) error {
	n.claims.Claims = append(n.claims.Claims, taken.Claims...)
	t.addGap(n, taken.Gaps...)
	for _, part := range taken.Parts {
		if err := t.visitPart(n, part); err != nil {
			return err
		}
	}
	return nil
}

var roles = map[layout.Role]role{layout.Spare: spare, layout.Interpreted: interpreted, layout.Prose: prose, layout.Member: member}

func (t *tree) visitPart(n *node, part layout.Part) error {
	n.claim(coverage.Piece, part.Stored)
	if part.Content == nil {
		part.Content = part.Stored.Reader(n)
	}
	p := pieceOf(part.Name, part.Content, roles[part.Role])
	p.mediaBytes, p.isDrawing = part.MediaBytes, part.IsDrawing
	return t.visit(n, p)
}

// load reads a document whose parser needs it in memory.
func (t *tree) load(n *node, limit int64) []byte {
	if n.Size > limit {
		n.claims.Claim(coverage.Unread, limit, n.Size-limit)
		t.addGap(n, coverage.NewGap(coverage.Limit, fmt.Sprintf("the last %d bytes are past the limit of %d MiB", n.Size-limit, limit>>20)))
	}
	return n.read(0, limit)
}
