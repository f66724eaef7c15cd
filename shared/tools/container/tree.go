package container

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"

	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/sample"
	"tribunal/shared/tools"
	"tribunal/shared/tools/document"
)

const maxListed = 1000

type tree struct {
	Unpacked
	ctx      context.Context
	limits   limits
	readers  []reader
	spool    *spool
	root     *node
	scanner  scanner
	choice   choice
	wrapper  wrapper
	account  account
	pictures *pictures
	// seen holds how each digest has been read, since a name or a role can make more of the same bytes.
	seen map[string][]reading
	// engines is nil in a host that has none, and unpackings counts the files that went there.
	engines    Engines
	unpackings int
	// pictureWords holds what the engine has read, by the digest of the pixels.
	pictureWords map[[sha256.Size]byte]string
	// examined counts pieces, listed or not.
	examined int
	// onPiece is set when the pieces are all that is wanted.
	onPiece PieceVisitor
	fatal   error
}

type reading struct {
	fileType string
	role     role
}

func newTree(ctx context.Context, file *tools.File, bounds limits, all []reader) *tree {
	allowance := min(max(bounds.ratio*file.Size, bounds.floor), bounds.bytes)
	t := &tree{
		ctx: ctx, limits: bounds, readers: all, seen: map[string][]reading{file.SHA256: {{file.FileType, member}}},
		spool:   &spool{ctx: ctx, inputs: file.Inputs, allowance: allowance, left: allowance},
		root:    &node{File: file, passwords: rootPasswords(file.Passwords), loose: true},
		scanner: newScanner(file.Home, bounds.text), choice: newChoice(bounds),
	}
	t.account.add(t.root)
	return t
}

// errStop ends a walk whose reason for ending is already recorded.
var errStop = errors.New("stopped")

// open has a file's reader claim what it can, and takes the rest down the one path for leftovers.
func (t *tree) open(n *node) {
	for _, step := range []func(*node) error{t.visitManifests, t.readFormat, t.visitFlatWords, t.visitComputed, t.carveOut, t.visitLeftovers, t.readStrings, t.searchPictures} {
		err := step(n)
		if err == nil {
			continue
		}
		n.isDamaged = true
		if !errors.Is(err, errStop) {
			t.miss(n, err)
		}
		if errors.Is(err, errStop) || errors.Is(err, errTreeLimit) {
			break
		}
	}
	t.noteSiblings(n)
	t.settle(n)
}

var errFalseGuess = errors.New("it is no stream")

// errTreeLimit marks the limits past which no piece of a file is taken.
var errTreeLimit = fmt.Errorf("%w", archive.ErrLimit)

// visit takes one piece: it is extracted, routed, opened in its turn, scanned, and offered for a pack.
func (t *tree) visit(parent *node, p piece) error {
	if t.fatal == nil {
		t.fatal = t.ctx.Err()
	}
	t.examined++
	switch {
	case t.fatal != nil || t.spool.left < 0:
		return errStop
	case parent.depth >= t.limits.depth:
		return fmt.Errorf("what it holds is %w of %d levels", errTreeLimit, t.limits.depth)
	case t.examined > t.limits.files:
		return fmt.Errorf("the rest of it is %w of %d files", errTreeLimit, t.limits.files)
	}
	content, used, err := t.spool.extract(p.Entry)
	defer content.release()
	if t.spool.failure != nil {
		t.fatal = t.spool.failure
		return errStop
	}
	n := t.newNode(parent, p, content)
	if p.isGuess && err != nil && !errors.Is(err, archive.ErrLimit) && !isFile(n.Identity) {
		return errFalseGuess
	}
	listing := Entry{
		Path: n.Path, Size: n.Size, SHA256: n.SHA256, FileType: n.FileType,
		Hidden: p.Hidden, Link: shorten(p.Link), OpenedWith: t.notePassword(n, used),
	}
	if err != nil {
		listing.Problem = t.miss(n, err)
		parent.isDamaged, n.isDamaged = true, true
		t.wrapper.noteGap(parent)
	}
	isListed := t.list(n, p.Entry, listing)
	if n.Size > 0 {
		t.admit(n, content, listing, isListed)
	}
	if t.spool.left < 0 || t.fatal != nil {
		return errStop
	}
	return nil
}

func (t *tree) newNode(parent *node, p piece, content *spooled) *node {
	if p.Name == "" {
		p.Name = streamName(parent)
	}
	inner := sample.Sample{Name: shorten(p.Name)}
	inner.Path = append(slices.Clone(parent.Path), inner.Name)
	if content.size > 0 {
		inner.Size, inner.SHA256, inner.Identity = content.size, content.digest, identify(p, content)
	}
	n := &node{
		File: t.root.Within(inner, content), parent: parent, role: p.role, mediaBytes: min(p.mediaBytes, inner.Size),
		passwords: parent.passwords, depth: parent.depth + 1, loose: parent.loose && isPlainArchive(parent.Identity),
	}
	n.Passwords = values(n.passwords)
	if oneOf(n.FileType, p.interpretedAs) {
		n.role = interpreted
	}
	if isPackage(parent.Identity) && p.role == member {
		n.role = roleInPackage(n)
	}
	return n
}

func identify(p piece, content *spooled) sample.Identity {
	switch {
	case p.mediaBytes > 0:
		return sample.Identity{FileType: sample.Unknown, Platform: sample.Neutral, Description: "pixels or samples"}
	case p.role == prose:
		return sample.Identity{FileType: "text", Subtype: cmp.Or(p.subtype, document.ProseSubtype), Platform: sample.Neutral, MIME: "text/plain", Description: "a document's text"}
	case p.extension != "":
		return filetype.Proposed(sample.Identity{FileType: "text", Platform: sample.Neutral, MIME: "text/plain", Description: "text"}, p.extension)
	case p.isDrawing && startsAsText(content, content.size):
		return sample.Identity{FileType: "text", Platform: sample.Neutral, MIME: "text/plain", Description: "drawing commands"}
	case p.role == member:
		return filetype.Proposed(filetype.Identify(content, content.size), extensionOf(p.Name))
	}
	return filetype.Identify(content, content.size)
}

// list counts a piece that a user would call a file, and reports whether it is among the entries.
func (t *tree) list(n *node, entry archive.Entry, listing Entry) bool {
	if (n.role == member || isPackage(n.parent.Identity)) && escapes(entry.Name) {
		t.trait("container.path_traversal", n, n.Name)
	}
	if !n.isWholeFile() {
		return false
	}
	t.noteName(n, entry)
	t.Files++
	if t.Files <= maxListed {
		t.Entries = append(t.Entries, listing)
	}
	return t.Files <= maxListed
}

// admit reads a file, once for each way in which its bytes are met.
func (t *tree) admit(n *node, content *spooled, listing Entry, isListed bool) {
	earlier := t.seen[n.SHA256]
	if slices.ContainsFunc(earlier, func(r reading) bool { return r.fileType == n.FileType && r.role <= n.role }) {
		t.wrapper.noteCopy(n)
		return
	}
	t.seen[n.SHA256] = append(earlier, reading{n.FileType, n.role})
	t.account.add(n)
	t.gatherWords(n)
	if t.onPiece != nil {
		if earlier == nil {
			t.fatal = t.onPiece(n.Sample, io.NewSectionReader(content, 0, n.Size))
		}
		t.open(n)
		return
	}
	isFirst := t.wrapper.note(n)
	t.open(n)
	offered := t.weigh(n)
	offered.listing, offered.isListed = listing, isListed
	t.offer(offered, content, isFirst)
}
